"""Putting other battles in an arena's slots, while the rest go on."""

import numpy as np
import pytest
from staging import ENGINES

import warherd as wh
from warherd._battle import store
from warherd._battle.arena import Arena
from warherd._battle.result import strength_table_of
from warherd._battle.world import World
from warherd._engine import cpu
from warherd._gpu.adapters import adapter_for_simulation
from warherd._rules import constants as c
from warherd._scenario.plan import OrderPlan
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import Order
from warherd._state.orders import rows_of_orders


def plan_of(*counts, gap=4, kind="man", seconds=20, **more):
    herds = [
        {"side": "ab"[n % 2], "kind": "man" if n else kind, "count": count, "at": [gap * (n % 2 * 2 - 1), n // 2 * 12]}
        for n, count in enumerate(counts)
    ]
    data = {"field": {"size": [100, 100]}, "time_limit": seconds, "kinds": {"man": {}}, "herds": herds}
    return compiled_of(wh.Scenario.from_dict(data | more)).plan


def run(arena, ticks):
    """Until every world has gone so many more, or is decided."""
    ends = [tick + ticks for tick in arena.ticks]
    while left := [ends[w] - arena.ticks[w] for w in arena.running if arena.ticks[w] < ends[w]]:
        arena.advance(min(left))


def finish(arena):
    while arena.running:
        arena.advance(1000)


def assert_as_alone(arena):
    for world in arena.worlds:
        alone = Arena(None, [World.opening(world.plan, world.seed)])
        finish(alone)
        expected = alone.worlds[0].result
        assert (world.result.digest, world.result.ticks) == (expected.digest, expected.ticks)
        assert (world.result.winner, world.result.reason) == (expected.winner, expected.reason)
        np.testing.assert_array_equal(strength_table_of(world.result), strength_table_of(expected))


def arena_of(device, plans):
    return Arena(adapter_for_simulation(device), [World.opening(plan, seed) for seed, plan in enumerate(plans)])


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize("tick", [70, 73])
def test_a_battle_of_the_same_sizes_is_written_in_place(device, tick):
    arena = arena_of(device, [plan_of(6, 5, seconds=seconds) for seconds in (6, 1, 6, 6)])
    engine = arena.engine
    run(arena, tick)
    assert arena.running == [0, 2, 3]
    arena.restart({1: World.opening(plan_of(5, 6, gap=3, seconds=6), 11), 2: World.opening(arena.worlds[2].plan, 12)})
    assert arena.engine is engine
    assert (arena.running, arena.ticks) == ([0, 1, 2, 3], [tick, 0, 0, tick])
    finish(arena)
    assert_as_alone(arena)


@pytest.mark.parametrize("device", ENGINES)
def test_battles_of_other_sizes_move_their_neighbours(device):
    later = [{"time": 4, "herd": "a-1", "order": "move", "to": [-20, 5]}]
    arena = arena_of(device, [plan_of(6, 5, seconds=seconds, orders=later) for seconds in (6, 6, 1, 6, 6)])
    run(arena, 70)
    arena.restart({1: World.opening(plan_of(60, 70, 2, seconds=4, field={"size": [300, 200]}), 11)})
    run(arena, 25)
    arena.restart(
        {0: World.opening(plan_of(1, 1, seconds=3), 12), 4: World.opening(plan_of(2, 9, 3, 1, seconds=3), 13)}
    )
    finish(arena)
    assert_as_alone(arena)


def test_a_battle_may_bring_other_rules_and_ground_and_a_plain_one_may_follow_it():
    wall = {"size": [100, 100], "features": [{"type": "wall", "rect": [-0.5, -3, 0.5, 3]}]}
    arena = arena_of("cpu", [plan_of(6, 5, seconds=seconds) for seconds in (20, 20, 1)])
    run(arena, 70)
    arena.restart({0: World.opening(plan_of(6, 5, kind="archer", gap=9, field=wall), 11)})
    run(arena, 100)
    arena.restart({1: World.opening(plan_of(6, 5, kind="archer", gap=9), 12)})
    run(arena, 100)
    arena.restart({1: World.opening(plan_of(6, 5), 13)})
    finish(arena)
    assert_as_alone(arena)


def test_an_arena_whose_battles_are_all_decided_starts_again_and_takes_orders():
    arena = arena_of("cpu", [plan_of(3, 3, seconds=0.35)] * 2)
    finish(arena)
    plan, order = plan_of(4, 2, 1), OrderPlan(0, 2, Order.MOVE, (0, 1 << 20))
    arena.restart({1: World.opening(plan, 5)})
    arena.give(rows_of_orders([order], arena.slots[1].herds.start))
    alone = Arena(None, [World.opening(plan, 5)])
    alone.order(order)
    for each in (arena, alone):
        run(each, 50)
    assert arena.ticks == [7, 50]
    assert arena.state(1).digest() == alone.state(0).digest()


def test_the_lookups_of_battles_that_have_gone_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(store, "_SPARE_LOOKUPS", 0)
    arena, sizes = arena_of("cpu", [plan_of(3, 3, seconds=4)] * 2), []
    for number in range(20):
        arena.restart({0: World.opening(plan_of(3, 3, seconds=1, field={"size": [100 + 16 * number, 100]}), 1)})
        sizes.append(len(arena.engine.on_host["tables"]))
    needed = len(arena_of("cpu", [world.plan for world in arena.worlds]).engine.on_host["tables"])
    assert max(sizes) <= 3 * needed
    finish(arena)
    assert_as_alone(arena)


def test_a_slot_that_is_not_there_is_refused():
    with pytest.raises(IndexError, match="no slot -1 among 1"):
        arena_of("cpu", [plan := plan_of(1, 1)]).restart({-1: World.opening(plan, 1)})


def test_a_battle_that_enters_late_is_the_same_after_its_coarse_maps_stamps_start_again():
    period = c.STAMPS * c.MUSTER_TICKS
    herds = [
        {"side": side, "kind": "man", "count": 3, "at": [x, 0], "order": "hold"} for side, x in (("a", -9), ("b", 9))
    ]
    plan = plan_of(herds=herds, seconds=1100, orders=[{"time": period / c.SECOND, "herd": "a-1", "order": "attack"}])
    arena = arena_of("cpu", [plan] * 2)
    run(arena, 500)
    arena.restart({1: World.opening(plan, 11)})
    finish(arena)
    assert all(world.result.ticks > period and world.result.winner for world in arena.worlds)
    assert_as_alone(arena)


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_that_each_take_whole_worlds_fight_the_same_battles(monkeypatch, threads):
    monkeypatch.setenv("WARHERD_THREADS", str(threads))
    monkeypatch.setattr(cpu, "_SOLDIERS_PER_THREAD", 8)
    monkeypatch.setattr(cpu, "_BLOCK_BYTES", 8000)
    arena = arena_of("cpu", [plan_of(20 + number, 25, gap=3, seconds=2 + number % 3) for number in range(20)])
    assert arena.engine.threads == threads and len(arena.engine._blocks) > 20
    finish(arena)
    assert_as_alone(arena)
