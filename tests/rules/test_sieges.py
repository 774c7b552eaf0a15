"""Who wins a siege, and what walls, gates, ladders and engines do for the men at them."""

import numpy as np
import pytest
from rules.watching import ENDLESS, Stage
from staging import herd, results, standing

import warherd as wh
from warherd._api.battle import fight_of

KINDS = {
    "raider": {"base": "swordsman", "climbs": 0.5},
    "post": {"health": ENDLESS, "damage": 0, "speed": 0},
    "pike": {"health": ENDLESS, "reach": 5, "hit_chance": 1},
    "sniper": {"speed": 0, "ranged": {"range": 40, "damage": 10, "interval": 0.5, "hit_chance": 1}},
}
MOST = 0.8  # of the seeds


def staged(features, *herds, size=(300, 120), kinds=None):
    field = {"size": list(size), "features": features}
    return wh.Scenario.from_dict({"format": 2, "field": field, "kinds": KINDS | (kinds or {}), "herds": list(herds)})


def wall(half=60, **keys):
    return [{"type": "rampart", "rect": [-2, -half, 2, half]} | keys, {"type": "stairs", "rect": [2, 8, 10, 11]}]


def castle(stage, health=None, gate=None):
    """Its gate is at 0, 0, and looks west."""
    sides = (-2, -24, 2, 24), (2, 20, 36, 24), (2, -24, 36, -20), (36, -24, 40, 24)
    return [
        *(stage.block("rampart", *side) | ({"health": health} if health else {}) for side in sides),
        stage.block("gate", -2, -3, 2, 3) | {"side": "blue"} | ({"health": gate} if gate else {}),
        stage.block("stairs", 2, 8, 10, 11),
    ]


def besieged(degrees, *engines, **health):
    stage = Stage(degrees)
    return staged(
        castle(stage, **health),
        stage.herd("blue", "archer", 20, (0, 13), order="hold"),
        stage.herd("blue", "swordsman", 60, (20, 0), order="hold"),
        stage.herd("red", "swordsman", 300, (-110, 0)),
        *(stage.herd("red", kind, count, at) for kind, count, at in engines),
        size=(340, 340),
    )


def after(scenario, seconds):
    with wh.Battle(scenario, device="cpu") as battle:
        battle.step(20 * seconds)
        return battle.soldiers()


def harm_to(number, scenario, seconds=20):
    soldiers = after(scenario, seconds)
    return (ENDLESS - soldiers.health[soldiers.herd == number]).sum()


@pytest.mark.parametrize(("features", "winner"), [(wall(), "blue"), ([], "red")], ids=["on a rampart", "in the open"])
def test_two_hundred_against_six_hundred_with_ladders(features, winner, sized):
    garrison = herd("blue", "swordsman", 200, (0, 0), order="hold")
    fought = results(staged(features, garrison, herd("red", "raider", 600, (-50, 0))), sized(2, 20))
    assert np.mean([each.winner == winner for each in fought]) >= MOST
    assert all(each.sides["blue"]["dead"] > 0 and each.sides["red"]["dead"] > 30 for each in fought)


@pytest.mark.parametrize(
    ("degrees", "engines", "health"),
    [(0, ("ram", 1, (-60, 0)), {"gate": 5000}), (140, ("catapult", 4, (-140, 0)), {"health": 6000})],
    ids=["a ram", "catapults"],
)
def test_engines_get_an_army_into_a_closed_castle(degrees, engines, health, sized):
    fought = results(besieged(degrees, engines, **health), sized(2, 20))
    assert np.mean([each.winner == "red" and each.reason in ("annihilation", "rout") for each in fought]) >= MOST


def test_with_no_way_in_it_is_a_stalemate(sized):
    with pytest.warns(wh.BattleWarning, match="this gate has no `health`"):
        fought = results(besieged(25, ("ram", 1, (-60, 0))), sized(1, 20))
    assert {(each.reason, each.sides["blue"]["dead"]) for each in fought} == {("stalemate", 0)}


def test_a_gate_passes_its_own_team_and_no_other():
    features = [*wall(), {"type": "gate", "side": "blue", "rect": [-2, -3, 2, 3]}]
    herds = [
        herd(side, "swordsman", 9, (20, y), order="withdraw", to=[-20, y]) for side, y in (("blue", 20), ("red", -20))
    ]
    soldiers = after(staged(features, *herds), 60)
    assert (soldiers.position[:9, 0] < -15).all() and (soldiers.position[9:, 0] > -2).all()


def test_men_go_up_by_the_stairs_and_come_down_again():
    scenario = staged(wall(), herd("blue", "swordsman", 20, (20, 0), order="move", to=[0, -20]))
    with wh.Battle(scenario, device="cpu") as battle:
        battle.step(1200)
        assert (battle.soldiers().elevation == 6).all()
        battle.order("blue-1", "move", to=[20, 0])
        battle.step(1200)
        assert (battle.soldiers().elevation == 0).all() and (battle.soldiers().health == 100).all()


def test_nobody_strikes_between_the_top_and_the_foot():
    pikes = herd("blue", "pike", 1, (-1.5, 0), order="hold"), herd("red", "pike", 1, (-3, 0), order="hold")
    assert (after(staged(wall(), *pikes), 10).health == ENDLESS).all()
    assert (after(staged([], *pikes), 10).health < ENDLESS).all()


def test_height_gives_range_and_damage_and_battlements_give_cover():
    def shot(features, sniper, post):
        return harm_to(1, staged(features, herd("blue", "sniper", 1, (sniper, 0)), herd("red", "post", 1, (post, 0))))

    on_the_flat = shot([], 0, -30)
    assert shot(wall(), 0, -30) == pytest.approx(on_the_flat * (1 + 0.0256 * 6), rel=0.01)
    assert shot(wall(), 0, -45) > 0 == shot([], 0, -45)
    assert 0 < shot(wall(), -30, 0) < on_the_flat / 2.5


@pytest.mark.parametrize("arc", [False, True])
def test_only_an_arcing_shot_clears_a_wall(arc):
    kinds = {"mortar": {"base": "sniper", "ranged": {"arc": arc}}}
    herds = herd("red", "mortar", 1, (-15, 0)), herd("blue", "post", 1, (15, 0))
    assert (harm_to(1, staged(wall(), *herds, kinds=kinds)) > 0) == arc


@pytest.mark.parametrize(("half", "climbs"), [(6, False), (120, True)])
def test_attackers_go_round_a_short_wall_and_climb_a_long_one(half, climbs):
    herds = herd("red", "raider", 4, (-12, 0)), herd("blue", "post", 1, (12, 0))
    scenario = staged(wall(half)[:1], *herds, size=(100, 260))
    frames = []
    with wh.Battle(scenario, device="cpu") as battle:
        for _ in range(60):
            battle.step(20)
            frames.append(battle.soldiers())
    assert (max(frame.elevation.max() for frame in frames) > 5) == climbs
    assert frames[-1].health[-1] < ENDLESS and standing(frames[-1]).all()


def test_a_section_falls_alone_and_takes_those_on_it():
    kinds = {"sapper": {"siege": 10}}
    herds = [herd("blue", "swordsman", 1, (0, y), order="hold") for y in (0, 16)]
    herds += [herd("blue", "post", 1, (12, 0)), herd("red", "sapper", 4, (-8, 0), target="blue-3")]
    soldiers = after(staged(wall(health=2000), *herds, kinds=kinds), 30)
    assert soldiers.elevation[:2].tolist() == [0, 6] and soldiers.health[0] < 100 == soldiers.health[1]
    assert soldiers.health[2] < ENDLESS


def test_nobody_stops_in_a_gateway_to_hack_at_its_jambs():
    features = [wall(health=6000)[0], {"type": "gate", "side": "blue", "rect": [-2, -3, 2, 3], "health": 300}]
    herds = [herd("red", "swordsman", 80, (-20, y), order="move", to=[25, y], facing=0, width=10) for y in (-14, 0, 14)]
    soldiers = after(staged(features, *herds, herd("blue", "post", 1, (100, 50))), 150)
    assert (soldiers.position[:-1, 0] > 10).all()


def test_a_ram_takes_the_stairs_only_when_it_is_sent_up():
    sentry = herd("blue", "post", 1, (0, 14))
    for order, lift in ({}, 0), ({"order": "move", "to": [0, 2]}, 6):
        assert after(staged(wall(), sentry, herd("red", "ram", 1, (20, 10), **order)), 60).elevation[1] == lift


def test_a_gate_is_shown_open_while_its_men_fight_in_it():
    features = [wall()[0], {"type": "gate", "side": "blue", "rect": [-2, -3, 2, 3], "health": ENDLESS}]
    herds = herd("blue", "pike", 1, (8, 0)), herd("red", "pike", 1, (-3, 0), order="hold")
    with wh.Battle(staged(features, *herds, kinds={"pike": {"health": ENDLESS}}), device="cpu") as battle:
        battle.step(400)
        assert battle.soldiers().position[0, 0] < 2 and (battle.soldiers().health < ENDLESS).all()
        assert fight_of(battle).frame().sections["shuts_at"].max() > battle.tick


def test_a_ram_breaks_in_to_a_garrison_that_is_all_on_the_wall_and_lets_the_rest_by():
    features = [*wall(), {"type": "gate", "side": "blue", "rect": [-2, -3, 2, 3], "health": 2000}]
    herds = herd("blue", "post", 1, (0, 20)), herd("red", "ram", 2, (-12, 0)), herd("red", "swordsman", 30, (-60, 0))
    soldiers = after(staged(features, *herds), 90)
    assert soldiers.health[0] < ENDLESS and (soldiers.position[1:, 0] > -2).all() and not soldiers.elevation[1:3].any()
