import numpy as np
import pytest
from engines import battles
from staging import ENGINES, herd, least_separation, results, scenario

import warherd as wh

DUMMY = {"dummy": {"health": 1e6, "damage": 0, "speed": 0}}


def fought(staged, ticks, device="cpu"):
    with wh.Battle(staged, device=device) as battle:
        battle.step(ticks)
        return battle.soldiers()


@pytest.mark.parametrize("counts", [(1, 500), (500, 1), (63, 65)])
@pytest.mark.parametrize("formation", ["line", "column", "wedge", "square", "circle", "mob"])
def test_any_count_spawns_exactly(counts, formation):
    herds = [herd(s, "man", n, (x, 0), formation=formation) for s, n, x in zip("ab", counts, (-40, 40), strict=True)]
    soldiers = fought(scenario(*herds), 0)
    np.testing.assert_array_equal(soldiers.herd, np.repeat([0, 1], counts))
    assert (soldiers.presence == wh.Presence.ON_FIELD).all()
    assert (soldiers.health == 100).all()
    assert least_separation(soldiers, [0.35, 0.35]) >= 1


@pytest.mark.parametrize("order", ["advance", "move", "attack"])
@pytest.mark.parametrize("speed", [0.05, 1.5, 7, 40])
def test_speed_is_the_stat_in_every_direction(order, speed):
    for degrees in range(0, 360, 23):
        way = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        goal = {"to": (300 * way).tolist()} if order == "move" else {}
        runner = herd("red", "runner", 1, (0, 0), order=order, facing=degrees, **goal)
        staged = scenario(runner, herd("blue", "dummy", 1, 400 * way), kinds=DUMMY | {"runner": {"speed": speed}})
        soldiers = fought(staged, 100)
        assert np.hypot(*soldiers.position[0]) == pytest.approx(5 * speed, rel=0.01)
        assert soldiers.position[0] @ way == pytest.approx(5 * speed, rel=0.01)
        assert soldiers.direction[0] @ way > 0.999


@pytest.mark.parametrize("interval", [0.05, 0.07, 0.13, 0.777, 1.01])
@pytest.mark.parametrize("armor", [0, 33])
def test_damage_per_second_follows_the_stats(interval, armor):
    kinds = {"striker": {"attack_interval": interval, "damage": 1.7}, "dummy": DUMMY["dummy"] | {"armor": armor}}
    staged = scenario(herd("red", "striker", 1, (0, 0)), herd("blue", "dummy", 1, (1.2, 0)), kinds=kinds)
    lost = 1e6 - fought(staged, 300 * 20).health[1]
    assert lost / 300 == pytest.approx(1.7 * (1 - armor / 100) / interval, rel=0.01)


def test_hit_chance_is_the_share_of_blows_that_land():
    kinds = DUMMY | {"striker": {"attack_interval": 0.05, "damage": 1, "hit_chance": 0.3}}
    staged = scenario(herd("red", "striker", 1, (0, 0)), herd("blue", "dummy", 1, (1.2, 0)), kinds=kinds)
    # Past the tick at which the coarse map's stamps start over.
    assert (1e6 - fought(staged, 60_000).health[1]) / 60_000 == pytest.approx(0.3, abs=0.006)


@pytest.mark.parametrize(("gap", "struck"), [(0.99, True), (1.01, False)])
def test_reach_is_the_gap_between_bodies(gap, struck):
    staged = scenario(herd("a", "man", 1, (0, 0), order="hold"), herd("b", "dummy", 1, (0.7 + gap, 0)), kinds=DUMMY)
    assert (fought(staged, 40).health[1] < 1e6) == struck


@pytest.mark.parametrize("device", ENGINES)
def test_two_men_can_kill_each_other(device):
    (result,) = results(scenario(herd("red", "man", 1, (-3, 0)), herd("blue", "man", 1, (3, 0))), 1, device)
    assert (result.winner, result.reason) == (None, "annihilation")


def test_pain_is_short_and_rare_and_stops_no_blow():
    kinds = {"quick": {"attack_interval": 0.05, "damage": 1, "health": 1e6}, "slow": {"health": 1e6}}
    with wh.Battle(scenario(herd("a", "quick", 1, (0, 0)), herd("b", "slow", 1, (1, 0)), kinds=kinds)) as battle:
        states = [battle.step() or battle.soldiers().state[1] for _ in range(200)]
        assert battle.soldiers().health[0] == 1e6 - 10 * 25
    assert states == ([wh.State.PAIN] * 6 + [wh.State.ATTACK] * 14) * 10


def test_the_dead_stay_and_block_nobody():
    herds = herd("a", "ogre", 1, (-3, 0), order="advance", facing=0), herd("b", "man", 1, (0, 0), order="hold")
    soldiers = fought(scenario(*herds, kinds={"ogre": {"damage": 100}}), 200)
    assert (soldiers.state[1], soldiers.health[1], *soldiers.position[1]) == (wh.State.DEATH, 0, 0, 0)
    assert soldiers.position[0, 0] > 5
    assert soldiers.state_time[1] > 8


def test_advancing_men_wait_behind_a_standing_ally():
    herds = herd("a", "man", 1, (-3, 0), order="advance", facing=0), herd("a", "man", 1, (0, 0), order="hold")
    soldiers = fought(scenario(*herds), 100)
    assert soldiers.state[0] == wh.State.IDLE
    assert -0.8 < soldiers.position[0, 0] <= -0.69
    assert soldiers.position[0, 1] == 0


def test_a_side_is_beaten_only_when_all_its_herds_are():
    herds = (
        herd("red", "man", 30, (0, 0)),
        herd("blue", "man", 2, (10, 0)),
        herd("blue", "man", 1, (150, 90), order="hold"),
    )
    with wh.Battle(scenario(*herds)) as battle:
        battle.step(600)
        assert battle.result is None
        assert battle.run(ticks=0).herds["blue-1"]["alive"] == 0
        assert (battle.run().winner, battle.result.reason) == ("red", "annihilation")


def test_armies_find_the_last_stragglers(sized):
    spots = np.random.default_rng(3).uniform(-150, 150, (8, 2))
    stragglers = [herd("blue", "man", 1, spot, order="hold") for spot in spots.tolist()]
    staged = scenario(herd("red", "man", 60, (0, 170)), *stragglers, time_limit=2000)
    assert {(each.winner, each.reason) for each in results(staged, sized(3, 20))} == {("red", "annihilation")}


def test_three_sides_fight_until_one_is_left():
    spots = {"a": (-15, 0), "b": (15, 0), "c": (0, 25)}
    (result,) = results(scenario(*(herd(s, "man", 60 if s == "c" else 20, at) for s, at in spots.items())), 1)
    assert result.winner == "c"
    assert [result.sides[side]["alive"] for side in "ab"] == [0, 0]


def test_stalemate_waits_for_what_is_scheduled():
    herds = herd("red", "man", 4, (-20, 0), order="hold"), herd("blue", "man", 4, (20, 0), order="hold")
    assert [(r.reason, r.winner, r.seconds) for r in results(scenario(*herds), 1)] == [("stalemate", None, 60)]
    later = scenario(*herds, orders=[{"time": 100, "herd": "red-1", "order": "hold"}])
    assert results(later, 1)[0].seconds == 160
    assert [(r.reason, r.ticks) for r in results(scenario(*herds, time_limit=7.35), 1)] == [("time_limit", 147)]


@pytest.mark.parametrize("device", ENGINES)
def test_the_result_is_latched_however_ticks_are_batched(device):
    staged = scenario(herd("red", "man", 9, (-4, 0)), herd("blue", "man", 3, (4, 0)))
    with wh.Battle(staged, device=device) as whole, wh.Battle(staged, device=device) as past:
        result = whole.run()
        assert (whole.tick, whole.digest()) == (result.ticks, result.digest)
        past.step(result.ticks + 333)
        assert past.tick == result.ticks + 333
        assert past.run() == result
        whole.step(333)
        assert whole.digest() == past.digest()


def test_mirrored_armies_win_equally_often(sized):
    seeds, outcomes = sized(250, 500), []
    for number, (swapped, turned) in enumerate([(False, False), (False, True), (True, False), (True, True)]):
        herds = [herd(s, "even", 50, (0, x) if turned else (x, 0)) for s, x in (("red", -8), ("blue", 8))]
        staged = scenario(*herds[:: -1 if swapped else 1], kinds={"even": {"hit_chance": 0.5}})
        outcomes += [(each.winner, swapped) for each in results(staged, range(seeds * number, seeds * (number + 1)))]
    decided = [(winner, swapped) for winner, swapped in outcomes if winner]
    assert len(decided) >= 0.95 * len(outcomes)
    assert np.mean([winner == "red" for winner, _ in decided]) == pytest.approx(0.5, abs=0.035)
    assert np.mean([(winner == "red") != swapped for winner, swapped in decided]) == pytest.approx(0.5, abs=0.035)


def test_mirrored_armies_win_equally_often_with_every_rule(tmp_path, sized):
    seeds, outcomes = sized(250, 500), []
    for number, (swapped, turned) in enumerate([(False, False), (False, True), (True, False), (True, True)]):
        staged = battles.mirrored_with_every_rule(tmp_path, swapped, turned)
        outcomes += [(each.winner, swapped) for each in results(staged, range(seeds * number, seeds * (number + 1)))]
    decided = [(winner, swapped) for winner, swapped in outcomes if winner]
    assert len(decided) >= 0.95 * len(outcomes)
    assert np.mean([winner == "red" for winner, _ in decided]) == pytest.approx(0.5, abs=0.035)
    assert np.mean([(winner == "red") != swapped for winner, swapped in decided]) == pytest.approx(0.5, abs=0.035)


def test_angle_index_counts_round_to_his_left():
    soldiers = fought(scenario(herd("red", "man", 1, (5, 5), facing=90)), 0)
    cameras = [(5, 50, 9), (-40, 50, 9), (-40, 5, 9), (5, -50, 9), (50, 5, 9)]
    assert [soldiers.angle_index(camera)[0] for camera in cameras] == [0, 1, 2, 4, 6]
    assert soldiers.angle_index((-40, 5, 0), directions=16)[0] == 4
