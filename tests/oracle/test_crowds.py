"""Battles staged for the rules of contact, ranks and holding that chance seldom reaches."""

from oracle.staged import fight, herd

FAR_ENEMY = herd("blue", 1, [90, 0], 0, "hold")


def test_files_close_up_as_a_column_passes_the_enemy():
    column = herd("red", 18, [-8, 0], 0, "withdraw", width=3, to=[12, 0])
    events = fight(column, herd("blue", 1, [0, 2], 270, "hold", kind="axe"), ticks=90, axe={"damage": 90})
    assert events["closing up"] and events["moving up"]


def test_friends_pass_head_on_and_find_their_places():
    west = herd("red", 16, [-3, 0], 0, "move", width=4, spacing=0.7, to=[3, 0])
    east = herd("red", 16, [3, 0], 180, "move", width=4, spacing=0.7, to=[-3, 0])
    events = fight(west, east, FAR_ENEMY, ticks=120)
    assert events["slipping past"] and events["giving way"] and events["foiled"] and events["push cut"]


def test_friends_cross_at_right_angles():
    east = herd("red", 16, [-4, 0], 0, "move", width=4, spacing=0.8, to=[6, 0])
    north = herd("red", 16, [0, -4], 90, "move", width=4, spacing=0.8, to=[0, 6])
    assert fight(east, north, FAR_ENEMY, ticks=60)["passing behind"]


def test_a_herd_is_sent_to_where_another_stands():
    herds = herd("red", 12, [-4, 0], 0, "move", to=[0.2, 0.1]), herd("red", 3, [0, 0], 0, "hold")
    assert fight(*herds, FAR_ENEMY, ticks=70)["giving up to the settled"]


def test_two_herds_are_sent_to_one_spot_at_the_edge():
    herds = [herd("red", 16, [x, 0], 90, "move", width=4, spacing=0.9, to=[0, 5.9]) for x in (-2, 2)]
    events = fight(*herds, herd("blue", 1, [20, 0], 0, "hold"), ticks=90, size=(44, 12))
    assert events["giving up to the nearer"] and events["giving up by weight"] and events["arriving while jostled"]
    assert events["no slide after giving up"] and events["idle after giving up"]


def test_the_fast_push_through_those_who_advance_and_those_who_hold():
    fast = herd("red", 4, [-5, 0.2], 0, "move", kind="fast", width=2, to=[16, 0])
    slow = herd("red", 6, [0, 0], 0, "advance", kind="slow", width=3, spacing=0.8)
    ring = herd("red", 7, [8, 0], 0, "hold", formation="circle", spacing=0.8)
    events = fight(fast, slow, ring, FAR_ENEMY, ticks=100, fast={"speed": 6, "mass": 3}, slow={"speed": 0.5})
    assert events["overtaking"] and events["pushed while advancing"]
    assert events["pushed off his post"] and events["back at his post"]


def test_sentries_are_drawn_only_so_far_from_their_posts():
    """Once the sentry has run out and killed one man, he is within call of another who is too far from his post."""
    sentries = herd("red", 1, [0, 0], 0, "hold"), herd("red", 1, [7, 1], 0, "hold", kind="post")
    enemies = herd("blue", 1, [5.9, 1], 0, "hold", kind="frail"), herd("blue", 1, [9.5, 1], 180, "hold", kind="pike")
    kinds = {"post": {"health": 5000, "damage": 0, "speed": 0}, "frail": {"health": 1}, "pike": {"reach": 2}}
    events = fight(*sentries, *enemies, ticks=140, **kinds)
    assert events["roused"] and events["too far from his post"] and events["back at his post"]


def test_men_who_have_formed_up_go_for_a_long_weapon():
    line = herd("red", 6, [0, 0], 0, "move", width=3, to=[1, 0]), herd("blue", 1, [10, 0], 180, "hold", kind="pike")
    # One stands near the edge of his alarm, and one just past it.
    line += herd("red", 1, [10, 11.6], 0, "hold"), herd("red", 1, [10, -11.8], 0, "hold")
    events = fight(*line, ticks=90, pike={"reach": 8, "damage": 5})
    assert events["roused under move"] and events["long alarm"] and events["roused"] and events["death"]


def test_why_ranks_break_before_they_meet_the_enemy():
    between = herd("red", 6, [0, -150], 90), *(herd("blue", 1, [x, -150], 0, "hold") for x in (-30, 30))
    turned = herd("red", 4, [0, 0], 0), herd("blue", 1, [40, 0], 0, "hold")
    snagged = herd("red", 8, [-20, 150], 0, kind="fast", width=8), herd("blue", 1, [60, 150], 0, "hold")
    stumps = herd("red", 3, [-17, 153], 0, "hold", kind="stump", width=3, spacing=0.7)
    orders = [{"time": 0.3, "herd": "herd 3", "order": "attack", "facing": 180}]
    kinds = {"fast": {"speed": 20}, "stump": {"speed": 0}}
    events = fight(*between, *turned, *snagged, stumps, ticks=45, orders=orders, **kinds)
    assert events["loose among foes"] and events["loose to turn about"] and events["left behind"]


def test_an_order_that_a_herd_has_changes_nothing():
    herds = herd("red", 9, [-9, 0], 0, "move", to=[0, 9]), herd("red", 6, [0, -9], 0), herd("red", 2, [9, 9], 0, "hold")
    words = {"order": "move", "to": [0, 9]}, {"order": "attack"}, {"order": "hold"}
    orders = [word | {"time": 0.65, "herd": f"herd {number}"} for number, word in enumerate(words)]
    orders += [order | {"time": time, "facing": 200} for time in (1.1, 1.6) for order in orders]
    events = fight(*herds, FAR_ENEMY, ticks=50, orders=orders)
    assert events["repeated order"] == 6 and events["late order"] == 3


def test_an_order_waits_for_its_herd():
    orders = [{"time": 0.2, "herd": "herd 0", "order": "move", "to": [0, 9]}]
    events = fight(herd("red", 6, [0, 0], 0, "hold", arrives=0.75), FAR_ENEMY, ticks=30, orders=orders)
    assert events["order that waited"] and events["marching"]


def test_men_keep_to_the_field():
    herds = herd("red", 6, [-2, 3], 90, "advance"), herd("blue", 9, [4, 0], 0, "move", width=3, to=[8, 6])
    events = fight(*herds, ticks=70, size=(16, 12))
    assert events["edge"] and events["slide"]


def test_men_who_cannot_get_at_a_lone_enemy_swing_wide():
    line = herd("red", 24, [-3, 0], 0, width=12, spacing=0.8), herd("blue", 1, [0, 0], 180, "hold", kind="post")
    post = {"health": 5000, "damage": 0, "speed": 0}
    # With nine more far off, the enemy is no longer outnumbered three to one.
    reserve = herd("blue", 9, [150, 0], 0, "hold")
    assert fight(*line, ticks=50, post=post)["swing of a crowd"]
    assert fight(*line, reserve, ticks=70, post=post)["swing when blocked"]
