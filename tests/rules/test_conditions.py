import numpy as np
import pytest
from rules.dummies import DUMMY, club, gun, holding, is_accounted_for
from staging import ENGINES, herd, results, scenario

import warherd as wh
from warherd._api.battle import fight_of
from warherd._battle.arena import Arena
from warherd._battle.many import fight_many
from warherd._battle.world import World
from warherd._scenario.scenario import compiled_of

KINDS = {
    "gun": gun(100, range=25, ammo=4, interval=2, focus=True),
    "sheep": {"damage": 0},
    "walker": DUMMY | {"speed": 2},
    "fencer": club(1, speed=2),
    "dummy": DUMMY,
}


def range_day(when, **more):
    """Four sheep die, in ticks 6, 46, 86 and 126. A walker goes east from x = -20, at 2 m/s, along y = 100."""
    herds = [
        holding("red", "gun", (0, 0)),
        holding("blue", "sheep", (20, 0), 4, name="sheep"),
        herd("red", "walker", 1, (-20, 100), order="advance", facing=0, name="walker"),
        holding("blue", "dummy", (40, 104), name="guard"),
        herd("red", "fencer", 1, (0, -100), order="advance", facing=0, name="fencer"),
        holding("blue", "dummy", (8.5, -100)),
    ]
    objectives = [{"side": "red", "when": when}] if when else []
    return scenario(*herds, *more.pop("herds", ()), kinds=KINDS, objectives=objectives, size=[400, 400], **more)


def walker_in(**shape):
    return {"herd": "walker", "inside": shape}


SHEEP_DEAD = {"herd": "sheep", "dead": True}
MET_AT = {
    "half is not below half": ({"herd": "sheep", "alive_below": 0.5}, 90),
    "just over half": ({"herd": "sheep", "alive_below": 0.51}, 50),
    "a side": ({"side": "blue", "alive_below": 0.9}, 10),
    "dead": (SHEEP_DEAD, 130),
    "engaged": ({"herd": "fencer", "engaged": True}, 70),
    "a side engaged": ({"side": "red", "engaged": True}, 70),
    "after": ({"after": 70.2}, 1410),
    "rect": (walker_in(rect=[5, 90, -9.5, 110]), 110),
    "circle": (walker_in(circle=[0, 103, 5.2]), 160),
    "polygon": (walker_in(polygon=[[-8000, -7903.5], [8000, 8096.5], [8000, 8090]]), 240),
    "seconds": (walker_in(rect=[-9.5, 90, 5, 110]) | {"seconds": 5}, 210),
    "a break starts it again": (
        {"any": [walker_in(rect=[-15.5, 90, -12, 110]), walker_in(rect=[-0.5, 90, 30, 110])], "seconds": 4},
        280,
    ),
    "all": ({"all": [SHEEP_DEAD, {"after": 2}]}, 130),
    "any": ({"any": [SHEEP_DEAD, {"after": 2}]}, 40),
    "false": ({"all": [{"herd": "guard", "dead": False}, {"after": 3}]}, 60),
}


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize("case", MET_AT)
def test_an_objective_is_met_at_the_first_judging_at_which_it_holds(case, device):
    when, tick = MET_AT[case]
    with wh.Battle(range_day(when), device=device) as battle:
        result = battle.run()
    assert (result.winner, result.reason, result.ticks) == ("red", "objective", tick)


def test_a_place_is_not_held_while_an_enemy_is_in_it():
    (result,) = results(range_day({"side": "red", "inside": {"circle": [40, 100, 5]}}, time_limit=60), 1)
    assert result.reason == "time_limit"


def test_a_rout_is_a_condition():
    when = {"herd": "sheep", "routing": True}
    (result,) = results(range_day(when).with_values({"kinds.sheep.morale": 30}), 1)
    assert (result.reason, result.ticks) == ("objective", 20)


def test_a_king_who_is_the_last_of_his_men_dies_as_an_objective():
    herds = holding("red", "gun", (0, 0)), holding("blue", "sheep", (20, 0), name="sheep")
    (result,) = results(scenario(*herds, kinds=KINDS, objectives=[{"side": "red", "when": SHEEP_DEAD}]), 1)
    assert (result.winner, result.reason, result.ticks) == ("red", "objective", 10)


def test_nobody_wins_if_two_teams_meet_theirs_together():
    objectives = [{"side": side, "when": SHEEP_DEAD} for side in ("red", "blue")]
    (result,) = results(range_day(None).with_values({"objectives": objectives}), 1)
    assert (result.winner, result.reason) == (None, "objective")


@pytest.mark.parametrize("device", ENGINES)
def test_an_order_and_an_arrival_count_from_the_moment_and_go_as_timed_ones_do(device):
    def staged(order, arrival):
        late = herd("blue", "man", 3, (-60, 0), name="late", facing=0, **arrival)
        orders = [{"herd": "guard", "order": "attack"} | order, {"herd": "late", "order": "move", "to": [-60, 30]}]
        return range_day(None, herds=[late], orders=orders)

    timed = staged({"time": 6.5 + 1.15}, {"arrives": 6.5 + 2})
    conditional = staged({"when": SHEEP_DEAD, "time": 1.15}, {"when": SHEEP_DEAD, "arrives": 2})
    with wh.Battle(timed, device=device) as first, wh.Battle(conditional, device=device) as second:
        first.step(300), second.step(300)
        assert np.array_equal(first.soldiers().position, second.soldiers().position)
        assert second.soldiers().position[-1, 1] > 5


def standoff(when, *, timed=0, lone=False):
    """Nothing happens, once the one sheep is shot."""
    herds = [holding("red", "gun", (0, 0)), holding("blue", "sheep", (20, 0), name="sheep")]
    herds += [] if lone else [holding("blue", "dummy", (90, 0))]
    herds += [holding("blue", "dummy", (90, 20), when=when, arrives=timed)]
    return results(scenario(*herds, kinds=KINDS), 1)[0]


@pytest.mark.parametrize(
    ("when", "timed", "seconds"),
    [
        ({"herd": "sheep", "engaged": True}, 0, 60.3),
        ({"side": "red", "dead": True}, 0, 60.3),
        ({"after": 9000}, 0, 60.3),
        ({"all": [{"after": 200}, {"herd": "sheep", "routing": True}]}, 0, 60.3),
        ({"after": 200}, 0, 260),
        (SHEEP_DEAD | {"seconds": 100}, 0, 160.5),
        (SHEEP_DEAD, 100, 160.5),
    ],
)
@pytest.mark.filterwarnings("ignore:a condition needs 9000 s")
def test_only_what_time_alone_will_bring_holds_off_a_stalemate(when, timed, seconds):
    result = standoff(when, timed=timed)
    assert (result.reason, result.seconds) == ("stalemate", seconds) and is_accounted_for(result)


@pytest.mark.parametrize(
    ("when", "ending"),
    [
        ({"herd": "sheep", "engaged": True}, ("red", "annihilation", 0.5)),
        ({"side": "red", "inside": {"circle": [50, 50, 5]}}, ("red", "annihilation", 60.3)),
        ({"side": "blue", "dead": True}, (None, "stalemate", 60.5)),
    ],
)
def test_a_herd_that_waits_keeps_its_side_standing_only_while_it_may_come(when, ending):
    result = standoff(when, lone=True)
    assert (result.winner, result.reason, result.seconds) == ending


def test_a_herd_that_never_came_wins_nothing():
    herds = holding("red", "gun", (0, 0)), holding("blue", "gun", (20, 0), name="enemy")
    ambush = holding("red", "gun", (90, 0), when={"herd": "enemy", "inside": {"circle": [90, 0, 5]}})
    (result,) = results(scenario(*herds, ambush, kinds=KINDS), 1)
    assert (result.winner, result.reason) == (None, "annihilation")


def lost_garrison(*others, **more):
    """Blue's one sheep is shot in tick 6."""
    herds = holding("red", "gun", (0, 0), name="gun"), holding("blue", "sheep", (20, 0)), *others
    return scenario(*herds, kinds=KINDS, **more)


RELIEF = holding("blue", "dummy", (90, 0), when={"herd": "gun", "dead": True})
UNTIL_DAWN = [{"side": "blue", "when": {"after": 100}}]


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize(
    ("staged", "ending"),
    [
        (lambda: lost_garrison(RELIEF, objectives=UNTIL_DAWN), ("red", "annihilation", 60.5)),
        (
            lambda: lost_garrison(RELIEF, objectives=[{"side": "blue", "when": {"after": 9}}]),
            ("red", "annihilation", 60.5),
        ),
        (lambda: lost_garrison(RELIEF, time_limit=20.15), ("red", "annihilation", 20.15)),
        (lambda: lost_garrison(holding("green", "dummy", (90, 0)), objectives=UNTIL_DAWN), (None, "stalemate", 60.5)),
        (lambda: lost_garrison(RELIEF | {"when": {"after": 5}}, objectives=UNTIL_DAWN), ("blue", "objective", 100)),
    ],
    ids=["relief never comes", "dawn comes first", "time is up", "others are left", "relief comes"],
)
def test_a_team_that_was_wiped_out_neither_wins_nor_draws(staged, ending, device):
    with wh.Battle(staged(), device=device) as battle:
        result = battle.run()
    assert (result.winner, result.reason, result.seconds) == ending


def test_a_last_man_wins_as_he_dies_and_so_may_a_team_that_has_yet_to_come():
    duel = holding("red", "gun", (0, 0), name="gun"), holding("blue", "gun", (20, 0)), holding("red", "dummy", (-90, 0))
    regicide = [{"side": "blue", "when": {"herd": "gun", "dead": True}}]
    never = RELIEF | {"when": {"side": "red", "dead": True}}
    (result,) = results(scenario(*duel, never, kinds=KINDS, objectives=regicide), 1)
    assert (result.winner, result.reason, result.sides["blue"]["alive"]) == ("blue", "objective", 0)
    (result,) = results(scenario(duel[0], never, kinds=KINDS, objectives=UNTIL_DAWN), 1)
    assert (result.winner, result.reason, result.seconds) == ("blue", "objective", 100)


def test_a_snapshot_keeps_who_has_fallen(tmp_path):
    with wh.Battle(lost_garrison(RELIEF, objectives=[{"side": "blue", "when": {"after": 1}}]), device="cpu") as battle:
        battle.step(15)
        battle.save(tmp_path / "fallen.snapshot")
    with wh.Battle.load(tmp_path / "fallen.snapshot", device="cpu") as battle:
        assert battle.run().winner == "red"


def eventful():
    """Each seed meets its conditions at other ticks."""
    herds = [
        herd("red", "swordsman", 14, (-8, 0), name="centre"),
        herd("blue", "swordsman", 16, (8, 0), name="line"),
        holding("red", "swordsman", (-25, 8), 6, name="reserve"),
        herd("blue", "zombie", 5, (0, 20), when={"herd": "line", "alive_below": 0.6}, arrives=0.35),
    ]
    orders = [
        {"herd": "reserve", "order": "attack", "when": {"herd": "centre", "alive_below": 0.8}, "time": 1.05},
        {"herd": "line", "order": "attack", "target": "centre", "time": 14.15},
    ]
    return scenario(*herds, orders=orders, size=[80, 60], time_limit=40)


@pytest.mark.parametrize("device", ENGINES)
def test_in_a_sweep_each_battle_is_as_alone_and_rows_come_in_order_of_their_end(device, sized):
    staged, seeds = eventful(), range(sized(8, 40))
    together = list(fight_many([(staged, seed) for seed in seeds], device=device))
    assert [(result.ticks, index) for index, result in together] == sorted((r.ticks, i) for i, r in together)
    for index, result in together:
        with wh.Battle(staged, seed=seeds[index], device="cpu") as battle:
            while not battle.result:
                battle.step(7)
            assert result == battle.result
            assert all(np.array_equal(result.strength[name], battle.result.strength[name]) for name in result.herds)


def test_a_world_whose_condition_is_met_does_not_stop_the_others():
    plans = [
        compiled_of(range_day(None, orders=[{"herd": "guard", "order": "attack", "when": {"after": after}}])).plan
        for after in (1, 3, 99)
    ]
    arena = Arena(None, [World.opening(plan, 1) for plan in plans])
    arena.advance_far(200)
    assert arena.ticks == [20, 60, 200]
    arena.advance_far(100)
    assert arena.ticks == [120, 160, 300]


def test_a_world_keeps_its_musters_when_all_the_rest_have_ended():
    staged = eventful()
    plans = [compiled_of(each).plan for each in (staged, range_day(None, time_limit=14.05))]
    arena = Arena(None, [World.opening(plan, 1) for plan in plans])
    while arena.running:
        arena.advance_far(2000)
    assert arena.worlds[0].result == results(staged, 1)[0]


def test_snapshots_and_rewinds_go_on_the_same_from_any_tick(tmp_path):
    with wh.Battle(eventful(), device="cpu") as battle:
        fight, checkpoints, last = fight_of(battle), [], None
        battle.order("blue-2", "move", to=(0, -20))
        while not battle.result:
            battle.step(5)
            if (now := (len(fight.world.met), len(fight.world.pending))) != last:
                battle.save(tmp_path / str(len(checkpoints)))
                checkpoints.append(fight.checkpoint())
            last = now
        ending = battle.result
        assert len(fight.world.met) == 2 and len(checkpoints) >= 5
        for number, checkpoint in enumerate(checkpoints):
            fight.go_to(checkpoint)
            with wh.Battle.load(tmp_path / str(number), device="cpu") as resumed:
                assert battle.run() == resumed.run() == ending
