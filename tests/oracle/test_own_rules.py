"""Battles staged for the edges of users' own rules, which chance seldom reaches."""

from random import Random

import pytest
from oracle.staged import fight, herd

POST = {"health": 5000, "damage": 0, "speed": 0}
FRAIL = {"health": 1, "damage": 0}
BOW = {"range": 80, "damage": 30, "interval": 0.33, "hit_chance": 0.5}
MOST = 1_000_000


def test_a_chain_of_blasts_puts_off_the_end():
    bomb = FRAIL | {"on_death": {"damage": 40, "splash": {"radius": 1.5, "friendly_fire": True}}}
    fuse = herd("blue", 6, [3.7, 0], 180, "hold", kind="bomb", width=1)
    events = fight(herd("red", 1, [0, 0], 0, "hold"), fuse, ticks=25, bomb=bomb, man={"health": 500})
    assert events["friendly fire"] >= 5 and events["end put off by a blast"] and events["annihilation"]


def test_the_widest_blasts_and_auras_end_where_they_should():
    """Men stand in every direction, on both sides of the edge."""
    bow = BOW | {"speed": 200, "splash": {"radius": 50, "knockback": 20, "friendly_fire": True}}
    gun = POST | {"ranged": bow, "aura": {"effect": "dread", "radius": 50, "on": "enemies"}}
    crowd = herd("blue", 81, [3, -2], 10, "hold", formation="square", spacing=12)
    guns, effects = herd("red", 2, [9, 4], 0, "hold", kind="gun"), {"dread": {"damage": 3}}
    events = fight(guns, crowd, ticks=32, gun=gun, more={"effects": effects})
    assert events["blast of a shot"] > 200 and events["knocked back"] and events["dose by aura"] > 200


def test_the_greatest_numbers_stop_at_their_limits():
    most = dict.fromkeys(("speed", "damage", "hit_chance", "damage_taken"), 20) | {"attack_interval": 0.05}
    effects = {f"boon {n}": {"damage": -MOST, "multiply": most, "morale": 1000} for n in range(8)}
    effects |= {f"bane {n}": {"damage": MOST, "damage_type": "melee", "morale": -1000} for n in range(8)}
    titan = {"health": MOST, "damage": MOST, "lifesteal": 20, "cleave": 8, "resist": {"melee": -1000}, "morale": 1000}
    titan |= {"splash": {"radius": 50, "knockback": 20}, "bonus": {"cursed": 20, "big": 20}, "tags": ["big"]}
    blessed = titan | {"traits": [{"effect": f"boon {n}"} for n in range(8)]}
    cursed = titan | {"traits": [{"effect": f"bane {n}", "after_fighting": 0.05} for n in range(8)]}
    herds = [herd("red", 6, [-2, 0], 0, kind="blessed"), herd("blue", 9, [2, 0], 180, kind="cursed")]
    herds += [herd(side, 4, [x, 90], 0, kind="cursed") for side, x in (("red", -1), ("blue", 1))]
    herds += [herd("red", 4, [0, -90], 0, "move", kind="blessed", to=[90, -90])]
    events = fight(*herds, ticks=40, blessed=blessed, cursed=cursed, more={"effects": effects})
    assert events["blast of a blow"] and events["killed by his own trait"] and events["marching under an effect"]


def test_poison_raises_the_dead_after_the_last_poisoner_has_fallen():
    """The about to rise keep their team standing, and then take orders and meet conditions."""
    snake = {"health": 30, "damage": 1, "inflicts": "venom", "raises": {"kind": "ghoul", "delay": 1.5}}
    pairs = herd("green", 3, [-0.6, 0], 0, "hold", kind="snake", width=3), herd("blue", 3, [0.6, 0], 180, width=3)
    raised, ghoul = "green raised ghoul", {"raises": {"delay": 0}, "morale": 1}
    orders = [
        {"time": 0.5, "herd": raised, "order": "hold"},
        {"time": 0.5, "herd": raised, "order": "attack", "target": "herd 2", "when": {"herd": raised, "dead": False}},
        {"time": 0, "herd": "herd 2", "order": "attack", "when": {"side": "green", "dead": True}},
        {"time": 1, "herd": "herd 2", "order": "attack", "target": raised, "when": {"herd": "herd 1", "dead": True}},
    ]
    more = {"effects": {"venom": {"damage": 90}}}
    watch = herd("blue", 2, [9, 0], 180, "hold", kind="frail")
    events = fight(*pairs, watch, ticks=150, orders=orders, more=more, snake=snake, ghoul=ghoul, frail=FRAIL)
    assert events["killed by a dose"] == 3 and events["raised by the raised"] and events["annihilation"]


@pytest.mark.filterwarnings("ignore:nothing can break")
@pytest.mark.parametrize(
    ("when", "is_awaited"),
    [
        ({"broken": "gate"}, False),
        ({"herd": "herd 1", "engaged": True, "seconds": 5}, False),
        ({"herd": "herd 1", "inside": {"circle": [50, 0, 1]}}, False),
        ({"all": [{"after": 9}, {"herd": "herd 1", "routing": True}]}, False),
        ({"any": [{"after": 9}, {"broken": "gate"}]}, True),
        ({"herd": "herd 0", "alive_below": 0.5}, True),
    ],
)
@pytest.mark.filterwarnings("ignore:.*lies off the field")
def test_a_herd_that_can_never_come_keeps_nobody_standing(when, is_awaited):
    frail = FRAIL | {"health": 30}  # so that he outlives the first judging
    duel = herd("red", 1, [0, 0], 0, "hold"), herd("blue", 1, [1, 0], 180, "hold", kind="frail")
    ground = {"features": [{"type": "wall", "name": "gate", "rect": [5, 5, 6, 6]}]}
    events = fight(*duel, herd("blue", 1, [9, 0], 0, when=when), ticks=31, size=(30, 30), ground=ground, frail=frail)
    assert events["death"] and events["annihilation"] != is_awaited


@pytest.mark.parametrize(
    "shape",
    [{"rect": [4, 3, -4, -3]}, {"circle": [0, 0, 5]}, {"polygon": [[-4, -3], [4, -3], [4, 0], [0, 3], [-4, 3]]}],
)
def test_men_on_the_edges_of_a_shape(shape):
    """Each who counts as inside is ordered to turn."""
    spots = [[x, y] for x in (-4.004, -4, 0, 2, 4, 4.004) for y in (-3, 0, 1.5, 3)]
    spots = [[x, y] for x, y in spots if abs(x) < 4.001] + [[-4.004, -1.5], [4.004, -1.5], [1, -3.004], [-2, 3.004]]
    herds = [herd("red", 1, at, 0, "hold", kind="post") for at in spots]
    turn = {"time": 0, "order": "hold", "facing": 90}
    orders = [turn | {"herd": f"herd {n}", "when": {"herd": f"herd {n}", "inside": shape}} for n in range(len(herds))]
    events = fight(*herds, herd("blue", 1, [30, 0], 0, "hold"), ticks=12, orders=orders, post=POST)
    assert events["when inside"] >= 8


@pytest.mark.parametrize("rival", ["green", "blue"])
def test_two_objectives_met_together(rival):
    herds = [herd(side, 1, [9 * n, 0], 0, "hold") for n, side in enumerate(("red", "green", "blue"))]
    objectives = [{"side": side, "when": {"after": 0.3, "seconds": 0.45}} for side in ("red", rival)]
    events = fight(*herds, ticks=22, more={"sides": {"green": {"team": "red"}}, "objectives": objectives})
    assert events["objective"]


def test_a_shot_bursts_although_the_next_is_loosed_as_it_lands():
    bow = {"range": 10, "damage": 1, "interval": 0.25, "hit_chance": 1, "speed": 40, "splash": {"radius": 2}}
    pair = herd("red", 1, [0, 0], 0, "hold", kind="gun"), herd("blue", 1, [10, 0], 0, "hold")
    assert fight(*pair, ticks=30, gun={"ranged": bow})["blast of a shot"] >= 3


def test_gunners_back_off_round_a_pond_and_shoot_from_beside_it():
    gun = {"ranged": BOW | {"range": 20, "min_range": 14, "damage": 1}, "damage": 0}
    guns = [herd("red", 1, [0, y], 0, kind="gun", formation="mob") for y in (0, 40)]
    posts = [herd("blue", 1, at, 0, "hold", kind="post") for at in ([3, 0], [3, 40], [19, 40.7])]
    ponds = [{"type": "water", "rect": rect} for rect in ([-6, -2, -3, 3], [-9, 41.5, 2, 43])]
    events = fight(*guns, *posts, ticks=45, size=(50, 100), ground={"features": ponds}, gun=gun, post=POST)
    assert events["backing off"] and events["waypoint"] and events["bullet"]


def test_a_brace_meets_the_charger_but_inflicts_and_steals_nothing():
    rider = {"speed": 9, "mass": 5, "charge": 1, "health": 900, "block": {"pike": 7}, "tags": ["mounted"]}
    pike = {"brace": 1, "damage_type": "pike", "bonus": {"mounted": 1.5}, "lifesteal": 1, "inflicts": "maimed"}
    pair = herd("red", 1, [-12, 0], 0, kind="rider"), herd("blue", 1, [0, 0], 180, "hold", kind="pike")
    effects = {"maimed": {"multiply": {"damage_taken": 2}}}
    events = fight(*pair, ticks=45, rider=rider, pike=pike | {"health": 900}, more={"effects": effects})
    assert events["braced"] and events["dose by hit"] and events["life stolen"]


def test_the_kill_is_that_of_the_last_poisoner_until_a_man_is_free_of_harm():
    """In each lane an aura ends at another time, round the tick in which a trait begins to kill."""
    effects = {"miasma": {"damage": 1}, "wasting": {"damage": 150}}
    witch = POST | {"health": 20, "aura": {"effect": "miasma", "radius": 3, "on": "enemies"}, "raises": {"delay": 9}}
    herds, kinds = [], {"witch": witch}
    for lane in range(12):
        wasting = {"effect": "wasting", "after_fighting": (7 + lane) / 20}
        kinds[f"man {lane}"] = {"traits": [wasting], "hit_chance": 1}
        herds += [herd("red", 1, [0, 9 * lane], 0, "hold", kind=f"man {lane}")]
        herds += [herd("blue", 1, [1, 9 * lane], 0, "hold", kind="witch")]
        herds += [herd("green", 1, [-1.2, 9 * lane], 0, "hold", kind="post")]
    events = fight(*herds, ticks=32, more={"effects": effects}, post=POST, **kinds)
    assert events["killed by a dose"] and events["killed by his own trait"]


def test_fear_routs_a_herd_and_its_allies_see_it():
    allies = [herd(side, 3, [0, y], 0, "hold", kind="timid") for side, y in (("blue", 0), ("green", 20))]
    ghost = POST | {"aura": {"effect": "fear", "on": "enemies"}}
    more = {"sides": {"green": {"team": "blue"}}, "effects": {"fear": {"morale": -60}}}
    ghosts = herd("red", 1, [5, 0], 0, "hold", kind="ghost")
    events = fight(*allies, ghosts, ticks=42, timid={"morale": 50}, ghost=ghost, more=more)
    assert events["rout by fear"] == 1 and events["panic"]


def test_allies_behind_a_wall_have_one_stand_in():
    dice = Random(5)
    sides = enumerate(["blue", "green", "blue", "green", "green"])
    allies = [herd(side, 1, [2 + 2 * n + dice.random(), dice.uniform(-13, 13)], 0, "hold") for n, side in sides]
    raiders = herd("red", 4, [-4, dice.uniform(-6, 6)], 0, formation="mob")
    ground, more = {"features": [{"type": "wall", "rect": [-0.5, -9, 0.5, 9]}]}, {"sides": {"green": {"team": "blue"}}}
    assert fight(*allies, raiders, ticks=22, size=(60, 60), ground=ground, more=more)["stand-in"]


def test_the_dead_rise_on_the_very_spot_of_the_living():
    duel = herd("green", 1, [0, 0], 0, "hold", kind="ghoul"), herd("blue", 1, [1, 0], 180, "hold", kind="frail")
    newcomer = herd("blue", 1, [1, 0], 180, "hold", arrives=1)
    events = fight(*duel, newcomer, ticks=45, ghoul={"raises": {"delay": 1}, "health": 900}, frail=FRAIL)
    assert events["risen"] and events["on one spot"]


def test_a_wall_shelters_from_a_blast():
    bomb = FRAIL | {"on_death": {"damage": 40, "splash": {"radius": 9}}}
    killers = [herd(side, 1, [-1, y], 0, "hold") for side, y in (("red", 0.5), ("green", -0.5))]
    bystanders = herd("red", 8, [4, 0], 0, "hold", width=8, spacing=1.5)
    ground = {"features": [{"type": "wall", "rect": [2, 0, 2.5, 9]}, {"type": "water", "rect": [2, -9, 2.5, 0]}]}
    herds = *killers, herd("blue", 1, [0, 0], 0, "hold", kind="bomb"), bystanders
    more = {"sides": {"green": {"team": "red"}}}
    events = fight(*herds, ticks=12, size=(30, 30), ground=ground, bomb=bomb, man={"hit_chance": 1}, more=more)
    assert events["kill disputed"] and events["blast walled off"] and events["blast of a death"] > 2


def test_a_reserve_comes_when_the_centre_wavers_and_takes_its_orders_in_turn():
    wavers = {"all": [{"herd": "herd 0", "alive_below": 0.75}, {"side": "red", "routing": True, "seconds": 0.5}]}
    lines = herd("red", 4, [-0.6, 0], 0, "hold", kind="timid", width=4), herd("blue", 2, [0.6, 0], 180, "hold", width=2)
    reserve = herd("red", 4, [-9, 9], 0, "hold", when=wavers, arrives=0.25)
    turn = {"herd": "herd 2", "order": "hold"}
    orders = [turn | {"time": 0.25, "facing": 10, "when": wavers}, turn | {"time": 0.5, "facing": 20}]
    orders += [turn | {"time": 0, "facing": 30, "when": {"after": 1}}]
    events = fight(
        *lines, reserve, ticks=45, orders=orders, timid={"health": 9, "morale": 20}, man={"cleave": 2, "health": 500}
    )
    assert events["when alive_below"] and events["when all"] and events["order that waited"] == 3


def test_the_last_man_is_a_king_whose_death_is_an_objective():
    duel = herd("red", 1, [0, 0], 0, "hold"), herd("blue", 1, [1, 0], 180, "hold", kind="frail")
    objectives = [{"side": "red", "when": {"herd": "herd 1", "dead": True}}]
    events = fight(*duel, ticks=12, frail=FRAIL, more={"objectives": objectives})
    assert events["end put off until a judging"] and events["when dead"] and events["objective"]


@pytest.mark.parametrize(("after", "wins"), [(0.5, True), (1, False)])
def test_a_fallen_team_meets_an_objective_only_as_it_falls(after, wins):
    duel = herd("red", 1, [0, 0], 0, "hold"), herd("blue", 1, [1, 0], 180, "hold", kind="frail")
    more = {"objectives": [{"side": "blue", "when": {"after": after}}]}
    events = fight(*duel, herd("green", 1, [20, 0], 0, "hold"), ticks=32, frail=FRAIL, more=more)
    assert events["death"] and events["when after"] and bool(events["objective"]) == wins
