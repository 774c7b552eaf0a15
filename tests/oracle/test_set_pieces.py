"""Battles staged for the rules of missiles, charges, morale and ground that chance seldom reaches."""

from functools import partial

import pytest
from oracle import staged
from oracle.staged import herd
from staging import ENGINES

import warherd as wh

BOW = {"range": 30, "damage": 8, "interval": 0.33, "hit_chance": 0.8}
POST = {"health": 5000, "damage": 0, "speed": 0}
HILLS = {"greys": [[0, 9000, 65535, 300], [40000, 0, 21000, 65535], [700, 52000, 0, 33000]], "height": 9}


@pytest.fixture
def fight(sized):
    """The shaders join in only at full size, since each mix of rules costs a compile."""
    return partial(staged.fight, devices=sized(("cpu",), ENGINES))


def fight_with_every_rule(*herds, ground, **more):
    """On both engines. Level heights and a `tough` kind make the mix of rules one that is compiled anyway."""
    tough = {"health": 5000, "morale": 999, "charge": 1, "ranged": BOW | {"ammo": 0}}
    return staged.fight(*herds, ground={"greys": [[0]]} | ground, tough=tough, **more)


def test_archers_halt_shoot_and_go_on(fight):
    bow = {"ranged": BOW | {"ammo": 9, "speed": 35}, "speed": 6}
    lines = herd("red", 20, [-36, 0], 0, kind="bow", width=5, spacing=2), herd("blue", 6, [0, 0], 180, "hold")
    hunters = herd("red", 4, [-34, 22], 0, kind="bow", target="herd 3")
    events = fight(*lines, hunters, herd("blue", 12, [2, 19], 0, "hold", spacing=3), ticks=130, bow=bow)
    assert events["halted in range"] and events["last shot"] and events["hunt"] and events["death"]
    assert events["out of shots"] and events["seeking a mark"] and events["victim away from the mark"]
    assert events["mark by square"] and events["mark among the hunted"] and events["mark on his foe"]


@pytest.mark.parametrize("reach", [60, 1996.1])
def test_the_edge_of_the_range(fight, reach):
    archers = herd("red", 24, [2, 4], 0, "hold", kind="bow", formation="square", spacing=0.9)
    east = herd("blue", 10, [reach + 3, 0], 90, "advance", width=2, spacing=1.1)
    west = herd("blue", 20, [1.5 - reach, 9], 2, "hold", width=20, spacing=2.1)
    hunters = herd("red", 4, [1.5, 7.3], 0, kind="bow", target="herd 1", width=1, spacing=0.7)
    events = fight(archers, east, west, hunters, ticks=40, size=(4100, 400), bow={"ranged": BOW | {"range": reach}})
    assert events["mark by lot"] and events["mark by square"] and events["bullet"]


def test_riders_strike_one_man_together(fight):
    rider = {"speed": 9, "radius": 0.6, "mass": 5, "charge": 0.3, "cleave": 2}
    riders = [herd("red", 1, at, way, kind="rider", spacing=2) for at, way in (([-12, 0], 0), ([0, -12], 90))]
    riders += [herd("red", 1, [-18, 30], 0, kind="rider", spacing=2)]
    victims = herd("blue", 1, [0, 0], 0, "hold", kind="tough"), herd("blue", 1, [0, 30], 0, "hold", kind="post")
    events = fight(
        *riders, *victims, ticks=60, rider=rider, tough={"health": 900, "ranged": BOW | {"damage": 0}}, post=POST
    )
    assert events["charge"] == 3 and events["stagger"]


def test_the_beset_break_and_a_circle_holds(fight):
    herds = []
    for y, shape in ((0, "square"), (30, "circle")):
        herds += [herd("red", 9, [0, y], 0, "hold", kind="timid", formation=shape)]
        herds += [herd("blue", 5, [x, y], way, kind="tough") for x, way in ((-4, 0), (4, 180))]
    events = fight(*herds, ticks=180, timid={"morale": 20, "health": 3000, "speed": 0}, tough={"health": 3000})
    assert events["beset"] and events["at bay"] and events["blow at bay"]


def test_the_routed_rally_and_take_up_their_orders(fight):
    """One blow in the back routs each herd. One then waits for time to pass, one for distance and one for spirit."""
    kinds = {"timid": {"morale": 9}, "slow": {"morale": 9, "speed": 1.3}, "frail": {"morale": 5.5}}
    kinds["goad"] = {"reach": 20, "attack_interval": 99, "hit_chance": 1, "speed": 0}
    herds = [
        herd("red", 5, [-200, 0], 90, "advance", kind="timid"),
        herd("red", 5, [0, 0], 90, "move", kind="slow", to=[0, 9]),
        herd("red", 5, [200, 0], 90, kind="frail", target="herd 3"),
        *(herd("blue", 1, [x + 5, -18], 0, "hold", kind="goad") for x in (-200, 0, 200)),
        herd("red", 2, [34, 44], 0, "hold", kind="timid", arrives=2),
    ]
    orders = [{"time": 3.3, "herd": "herd 1", "order": "move", "to": [-4, 6]}]
    events = fight(*herds, ticks=380, size=(800, 400), orders=orders, **kinds)
    assert events["rout"] == events["rally"] == 3 and events["order in a rout"] and events["panic"]


def test_ways_round_walls_and_over_water(fight):
    features = [
        {"type": "wall", "polygon": [[-9, -7], [-2, -7], [-2, 6], [-9, 6], [-9, 5.8], [-2.3, 5.7], [-2.3, -6.5]]},
        {"type": "water", "rect": [5, -20, 8, -1.1]},
        {"type": "water", "rect": [8, 20, 5, 1.1]},
        {"type": "rock", "circle": [14, 4, 2]},
        {"type": "forest", "circle": [13, -5, 6]},
    ]
    herds = [
        herd("red", 16, [-6, 0], 0, "move", width=4, to=[14, 4.5]),
        herd("red", 9, [-14, -12], 0, width=3),
        herd("red", 4, [-1, 15], 0, kind="bow"),
        herd("blue", 4, [19, 11], 180, "withdraw", kind="tough", to=[17, -12]),
    ]
    kinds = {"man": {"speed": 7}, "tough": {"health": 400, "morale": 999}, "bow": {"ranged": BOW, "charge": 1}}
    with pytest.warns(wh.BattleWarning, match="cannot reach"):
        events = fight(*herds, ticks=220, size=(50, 40), ground=HILLS | {"features": features}, **kinds)
    assert events["cover"] and events["unreachable"] and events["hit"] and events["slide"] and events["cut off"]
    assert events["leaving the ranks to go round"] and events["loose to go round"] and events["round slow ground"]
    assert events["waypoint lost"] and events["at a waypoint"] and events["along the leg"]
    assert events["straight after all"] and events["short cut too slow"]
    assert events["nearest by the way"] and events["foe kept by the way"]
    assert events["headway"] and events["wedged"] and events["yielding in a narrow place"] and events["wriggle"]


def test_a_blow_passes_over_eight_behind_a_wall_but_not_nine(fight):
    herds, features = [], []
    for y, hidden in ((-12, 8), (12, 9)):
        herds += [herd("red", 1, [-1, y], 0, "hold", kind="pike"), herd("blue", 1, [-6, y], 0, "hold", kind="post")]
        herds += [herd("blue", hidden, [2, y], 0, "hold", kind="post", width=3, spacing=0.7)]
        features += [{"type": "wall", "rect": [0, y - 4, 0.1, y + 4]}]
    pike = {"reach": 6, "hit_chance": 1, "morale": 999, "charge": 1, "ranged": BOW | {"range": 4}}
    events = fight(*herds, ticks=10, size=(40, 40), ground=HILLS | {"features": features}, pike=pike, post=POST)
    assert events["walled off"] == 170 and events["hit"] == 1


def test_charges_on_a_slope_from_every_quarter(fight):
    rider = {"speed": 14, "mass": 9, "charge": 0.5, "damage": 40, "cleave": 2, "bonus": {"pike": 1.7}, "health": 900}
    pike = {"health": 900, "brace": 0.3, "flank": 1.3, "rear": 1.9, "morale": 999, "reach": 0.3, "shield": 50}
    kinds = {"rider": rider, "pike": pike, "heir": pike | {"base": "pike"}, "straw": {"health": 1, "damage": 0}}
    kinds["bow"] = {"ranged": BOW | {"range": 12}, "damage": 0, "health": 900}
    herds = []
    for lane, (way, order) in enumerate([(180, "advance"), *((180 - off, "hold") for off in (57, 63, 117, 123))]):
        herds += [herd("red", 1, [-22, 20 * lane - 60], 0, "advance", kind="rider")]
        herds += [herd("blue", 2, [0, 20 * lane - 60], way, order, kind="heir", spacing=0.7)]
    # One rides through a man and into the next, and one is stung on the way.
    herds += [herd("red", 1, [-22, y], 0, "advance", kind="rider") for y in (40, 60)]
    herds += [herd("blue", 1, [x, 40], 0, "hold", kind=kind) for x, kind in ((0, "straw"), (5, "pike"))]
    herds += [herd("blue", 1, [0, 60], 0, "hold", kind="bow")]
    slope = {"greys": [[0, 65535]] * 2, "height": 12, "features": [{"type": "forest", "rect": [-9, -25, 9, -15]}]}
    events = fight(*herds, ticks=70, size=(90, 150), ground=slope, **kinds)
    assert all(events[each] for each in ("charge", "braced", "bonus", "cleave", "flank", "rear", "drag"))


def test_herds_run_from_what_they_can_see(fight):
    """Under arrows from a cliff, one has time to look for the archers. The other knows only of a man 78 m off."""
    bow = {"ranged": BOW | {"range": 150, "damage": 50, "interval": 0.3, "ammo": 9}, "charge": 1}
    herds = [herd("red", 16, [x, 0], 40, "hold", kind=kind) for x, kind in ((-300, "timid"), (300, "frail"))]
    herds += [herd("blue", 4, [x, 120], 0, "hold", kind="bow") for x in (-300, 300)]
    herds += [herd("blue", 1, [378, 0], 0, "hold"), herd("red", 2, [0, 170], 0, "advance")]
    cliff = {"greys": [[65535] * 2, [0] * 2, [0] * 2, [0] * 2], "height": 300}
    kinds = {"bow": bow, "timid": {"morale": 50}, "frail": {"morale": 1}}
    events = fight(*herds, ticks=70, size=(900, 350), ground=cliff, **kinds)
    assert events["rout"] == 2 and events["shot from a height"]


def test_when_archers_in_ranks_halt(fight):
    """A deep column halts at half its range, and a line stays halted while its enemy backs out of range."""
    bow = {"ranged": BOW | {"damage": 0}, "speed": 5}
    column = herd("red", 16, [-47, -100], 0, kind="bow", width=1, spacing=3), herd("blue", 1, [0, -100], 0, "hold")
    line = herd("red", 12, [-26, 100], 0, kind="bow", width=3, spacing=2), herd("blue", 1, [0, 100], 0, "advance")
    events = fight(*column, *line, ticks=70, bow=bow, man={"speed": 2})
    assert events["halted in range"]


def test_a_ridge_hides_one_line_from_the_archers(fight):
    ridge = {"greys": [[0, 0, 0, 0, 65535, 0, 0, 0, 0]] * 2, "height": 12}
    archers = herd("red", 6, [-9, 0], 0, "hold", kind="bow")
    lines = herd("blue", 4, [9, 0], 180, "hold"), herd("blue", 4, [-12, 14], 180, "hold")
    events = fight(archers, *lines, ticks=30, size=(40, 40), ground=ridge, bow={"ranged": BOW})
    assert events["ridge"] and events["bullet"]


def test_whom_to_attack_when_the_nearest_are_across_the_water(fight):
    """Those on the west bank have a stand-in to go for. Those on the island have nobody."""
    rivers = [{"type": "water", "rect": [x, -15, x + 2, 15]} for x in (0, 12)]
    reds = herd("red", 4, [-3, 0], 0), herd("red", 2, [17, 0], 180, formation="mob")
    blues = herd("blue", 3, [5, 0], 180, "hold"), herd("blue", 3, [-17, 8], 0, "hold")
    with pytest.warns(wh.BattleWarning, match="has no way"):
        events = fight(*reds, *blues, ticks=50, size=(44, 30), ground={"features": rivers})
    assert events["stand-in"] and events["no way to any foe"] and events["cut off"]


def test_the_routed_run_along_a_river_that_they_cannot_cross(fight):
    river = {"features": [{"type": "water", "rect": [-6, -12, -4, 12]}]}
    herds = herd("red", 16, [0, 0], 0, "hold", kind="frail", width=4, spacing=0.7), herd("blue", 5, [3, 0], 180)
    events = fight(*herds, ticks=110, size=(40, 24), ground=river, frail={"morale": 1, "health": 40})
    assert events["refuge out of reach"] and events["refuge to one side"] and events["blocked in flight"]
    assert events["fled"]


def test_a_deep_column_shakes_a_thin_line_but_the_unhurt_never_break(fight):
    column = herd("red", 12, [-3.5, 0], 0, width=2, spacing=0.8), herd("blue", 4, [0, 0], 180, "hold", kind="thin")
    unhurt = herd("red", 1, [-1, 99], 0, "hold"), herd("blue", 1, [0, 99], 0, "hold", kind="iron")
    kinds = {
        "man": {"health": 900},
        "thin": {"health": 900, "morale": 60},
    }
    kinds["iron"] = {"armor": 100, "damage": 0, "morale": 1}
    events = fight(*column, *unhurt, ticks=60, **kinds)
    assert events["thin line shaken"] and events["unhurt and unbroken"]


def test_a_post_cuts_a_man_off_from_his_place(fight):
    post = {"features": [{"type": "rock", "circle": [0, 2, 0.6]}]}
    line = herd("red", 8, [-4, 0], 0, width=8), herd("blue", 1, [28, -3], 180, "hold")
    events = fight(*line, ticks=50, size=(60, 20), ground=post)
    assert events["cut off from his place"]


def test_men_who_are_found_inside_a_rock_climb_out(fight):
    rock = {"features": [{"type": "rock", "circle": [0, 0, 2]}]}
    herds = herd("red", 3, [-6, 0], 0, "move", to=[6, 0]), herd("blue", 1, [0, 9], 0, "hold")
    events = fight(*herds, ticks=40, size=(30, 30), ground=rock, misplaced={0: (-1, 0.5), 2: (0.2, -1.8)})
    assert events["climbing out"]


def test_archers_find_somewhere_to_shoot_from_across_a_river():
    """One enemy is barely in range of the bank, and the other is behind a wall. The rock gives the bank waypoints."""
    features = [{"type": "water", "rect": [0, -15, 3, 15]}, {"type": "wall", "rect": [4, 7, 4.5, 9]}]
    features += [{"type": "rock", "rect": [-4, 1, -3, 2]}]
    herds = [herd("red", 2, [-7, y], 0, kind="bow", formation="mob") for y in (-11, 8)]
    herds += [herd("blue", 1, at, 180, "hold", kind="tough") for at in ([11.2, -11], [6, 8])]
    kinds = {"bow": {"ranged": BOW | {"range": 12}, "speed": 5}}
    events = fight_with_every_rule(*herds, ticks=70, size=(30, 30), ground={"features": features}, **kinds)
    assert events["firing spot at full range"] and events["firing spot at a waypoint"] and events["bullet"]


def test_archers_on_a_causeway_go_on_to_half_their_range():
    banks = [{"type": "water", "rect": [-12, y, 6, y + 5]} for y in (-6, 1)]
    herds = herd("red", 3, [-10, 0], 0, kind="bow", width=1), herd("blue", 1, [4, 0], 180, "hold", kind="tough")
    kinds = {"bow": {"ranged": BOW | {"range": 14}, "speed": 5}}
    events = fight_with_every_rule(*herds, ticks=60, size=(30, 12), ground={"features": banks}, **kinds)
    assert events["no shooting from a narrow place"] and events["bullet"]


def test_the_routed_take_a_dead_end_rather_than_pass_the_enemy():
    pocket = [{"type": "wall", "rect": rect} for rect in ([-8, 2, 8, 3], [-8, -3, 8, -2], [8, -3, 9, 3])]
    herds = herd("red", 4, [5, 0], 0, "hold", kind="frail", width=2), herd("blue", 1, [3, 0], 0, kind="tough")
    frail = {"morale": 1, "health": 20, "damage": 0}
    events = fight_with_every_rule(*herds, ticks=50, size=(30, 16), ground={"features": pocket}, frail=frail)
    assert events["dead end"]


def test_the_last_leg_grazes_a_rock_that_a_man_stands_against():
    rock = {"features": [{"type": "rock", "polygon": [[-7, -3], [7, -3], [7, 4], [-7, 1]]}]}
    herds = herd("red", 3, [-10, -3], 0, formation="mob"), herd("blue", 1, [-0.6, 2.6], 0, "hold", kind="tough")
    events = fight_with_every_rule(*herds, ticks=70, size=(30, 20), ground=rock, man={"speed": 5})
    assert events["grazing last leg"] and events["hit"]


def test_a_way_round_a_hill_on_a_bare_field():
    hill = {"greys": [[65535 * (x == y == 3) for x in range(7)] for y in range(7)], "height": 20}
    herds = herd("red", 4, [-14, 1], 0), herd("blue", 1, [14, 0], 180, "hold", kind="tough")
    events = fight_with_every_rule(*herds, ticks=80, size=(50, 50), ground=hill, man={"speed": 7})
    assert events["way round a bare hill"]


def test_the_foe_of_a_roused_man_gives_his_herd_no_gap():
    """That shows when the herd is then told to attack, between two musters."""
    herds = [
        herd("red", 12, [0, 0], 0, "hold", kind="steady", width=12),
        herd("red", 1, [5, 8], 0, "hold", kind="post"),
    ]
    herds += [herd("blue", 1, [4, 8], 0, "hold", kind="tough")]
    orders = [{"time": 0.65, "herd": "herd 0", "order": "attack"}]
    events = staged.fight(*herds, ticks=40, orders=orders, steady={"morale": 999}, post=POST, tough={"health": 5000})
    assert events["roused"] and events["late order"]
