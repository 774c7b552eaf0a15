import numpy as np
import pytest
from archive.battles import with_column
from rules.dummies import FIRST_HIT, club, duel, gun, holding, is_accounted_for, soldiers_after
from staging import ENGINES, herd, results, scenario, standing

import warherd as wh
from warherd._api.battle import fight_of
from warherd._schema.frame import BADGE, LOOK

pytestmark = pytest.mark.filterwarnings("ignore:.*this alone makes him raise")

RISEN = "red raised zombie"


def necromancy(**raises):
    """Another enemy stands far off, so that the battle goes on."""
    kinds = {"mage": gun(100, range=15) | {"raises": {"kind": "zombie"} | raises}, "zombie": {"speed": 0}}
    herds = holding("red", "mage", (0, 0)), holding("blue", "man", (10, 3), facing=40), holding("blue", "man", (90, 0))
    return scenario(*herds, kinds=kinds)


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize(("delay", "up_at"), [(0, 10), (3, 70), (3.2, 70), (3.25, 80)])
def test_he_gets_up_where_he_fell_by_the_first_muster_after_the_delay(delay, up_at, device):
    with wh.Battle(necromancy(delay=delay), device=device) as battle:
        before = battle.run(ticks=up_at - 1)
        after, soldiers = battle.run(ticks=1), battle.soldiers()
    assert [(each.sides["red"]["start"], each.sides["red"]["raised"]) for each in (before, after)] == [(1, 0), (2, 1)]
    assert after.sides["blue"]["dead"] == 1 and after.herds[RISEN]["alive"] == 1
    assert is_accounted_for(before) and is_accounted_for(after)
    assert soldiers.presence[3:].tolist() == [wh.Presence.ON_FIELD, wh.Presence.UNRAISED]
    assert (soldiers.position[3].tolist(), soldiers.health[3], soldiers.side[3]) == ([10, 3], 70, 0)


def test_a_frame_shows_one_body_throughout_and_it_gets_up_smoothly():
    with wh.Battle(necromancy(delay=3), device="cpu") as battle:
        ages = []
        for _ in range(75):
            battle.step()
            rows = fight_of(battle).frame().soldiers[[1, 3]]
            assert (LOOK.read(rows["look"], "presence") == wh.Presence.ON_FIELD).sum() == 1
            ages += BADGE.read(rows["badge"], "age")[LOOK.read(rows["look"], "rising") == 1].tolist()
    assert ages == list(range(24, -1, -1))


def test_the_chance_is_for_each_body():
    kinds = {"mage": gun(1e6, splash={"radius": 50}) | {"raises": {"kind": "zombie", "chance": 0.25, "delay": 0}}}
    staged = scenario(holding("red", "mage", (-30, 0)), holding("blue", "man", (0, 0), 400, width=20), kinds=kinds)
    raised = standing(soldiers_after(staged, 20))[401:].sum()
    assert abs(raised - 100) < 4 * np.sqrt(400 * 0.25 * 0.75)


def test_a_side_stands_while_its_dead_are_about_to_rise():
    kinds = {"ghoul": gun(100, range=15) | {"raises": {"delay": 70}}, "victim": gun(100), "far": {"damage": 0}}
    herds = holding("red", "ghoul", (0, 0)), holding("blue", "victim", (9, 0)), holding("blue", "far", (40, 0))
    (result,) = results(scenario(*herds, kinds=kinds), 1)
    assert (result.winner, result.sides["red"]["dead"], result.sides["red"]["raised"]) == ("red", 1, 1)


def test_those_killed_by_his_poison_rise_but_not_his_own_side():
    biter = club(1, inflicts="plague", raises={"delay": 0})
    assert standing(soldiers_after(duel(biter, effects={"plague": {"damage": 500}}), 80)).tolist() == [1, 0, 1]
    kinds = {"mage": gun(1000, splash={"radius": 5, "friendly_fire": True}) | {"raises": {"delay": 0}}}
    herds = holding("red", "mage", (0, 0)), holding("blue", "man", (20, 0)), holding("red", "man", (20, 1))
    assert standing(soldiers_after(scenario(*herds, kinds=kinds), FIRST_HIT + 14)).tolist() == [1, 0, 0, 1]


def test_one_zombie_takes_a_whole_town(sized, checked_build):
    count = sized(300, 5000)
    kinds = {"zombie": {"damage": 100, "hit_chance": 1, "speed": 3, "raises": {"delay": 0}}, "man": {"damage": 0}}
    staged = scenario(herd("red", "zombie", 1, (-45, 0)), holding("blue", "man", (0, 0), count), kinds=kinds)
    ends = set()
    for device in ENGINES:
        with wh.Battle(staged, device=device) as battle:
            assert is_accounted_for(battle.run())
            battle.step(11)
            ends.add(battle.digest())
            assert np.bincount(battle.soldiers().side[standing(battle.soldiers())]).tolist() == [count + 1]
    assert len(ends) == 1


def rival_necromancers():
    kinds = {
        "lich": {"raises": {"kind": "ghoul", "delay": 1}, "hit_chance": 0.5},
        "ghoul": {"raises": {"kind": "lich"}},
    }
    herds = herd("red", "lich", 20, (-8, 0)), herd("blue", "ghoul", 20, (8, 0)), herd("green", "man", 20, (0, 14))
    return scenario(*herds, kinds=kinds)


def test_between_rivals_a_body_rises_only_once(checked_build):
    for result in results(rival_necromancers(), 4):
        fallen = sum(each["dead"] for name, each in result.herds.items() if "raised" not in name)
        assert result.winner and is_accounted_for(result)
        assert 10 < sum(side["raised"] for side in result.sides.values()) <= fallen


def test_a_snapshot_keeps_those_who_are_about_to_rise(tmp_path):
    with wh.Battle(rival_necromancers(), device="cpu") as battle:
        while not fight_of(battle).arena.state(0).tallies["rising"].any():
            battle.step(7)
        battle.save(tmp_path / "a")
        with wh.Battle.load(tmp_path / "a", device="gpu") as resumed:
            assert resumed.run() == battle.run()
    with pytest.raises(wh.InputError, match=r"herd\.rising does not agree"):
        wh.Battle.load(with_column(tmp_path / "a", tmp_path / "b", "soldier.rises_at", lambda words: words.fill(0)))


def test_the_raised_take_orders():
    with wh.Battle(necromancy(delay=0).with_values({"kinds.zombie.speed": 2}), device="cpu") as battle:
        battle.order(RISEN, "hold")
        battle.step(20)
        battle.order(RISEN, "move", to=(10, -9))
        battle.step(200)
        assert battle.soldiers().position[3] == pytest.approx([10, -9], abs=0.3)
