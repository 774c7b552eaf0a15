"""A sweep waits for the device a few times in all, however fast that is."""

import itertools
import runpy
from pathlib import Path

import numpy as np
import pytest

from warherd._battle import arena, many
from warherd._battle.many import fight_many
from warherd._battle.result import strength_table_of

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "read_backs.py"))
skirmish, read_backs = BENCHMARK["skirmish"], BENCHMARK["read_backs"]


def assert_as_on_the_cpu_engine(battles, results):
    expected = list(fight_many(battles, device="cpu"))
    assert results == expected
    for (_, result), (_, other) in zip(results, expected, strict=True):
        np.testing.assert_array_equal(strength_table_of(result), strength_table_of(other))


def test_a_sweep_makes_few_read_backs_on_a_fast_device_or_a_slow_one(monkeypatch, sized):
    small = [skirmish(2 + n, 4, 6 + 20 * n, order_at=1 + n % 2, reserve_at=3) for n in range(4)]
    reduced = {"small": [(each, seed) for each in small for seed in range(6)]}
    for battles in sized(reduced, BENCHMARK["sweeps"]()).values():
        counts = []
        for seconds in (0, 1000):
            monkeypatch.setattr("warherd._engine.pace.perf_counter", itertools.count(0, seconds).__next__)
            count, results = read_backs(battles)
            counts.append(count)
            assert_as_on_the_cpu_engine(battles, results)
        assert 0 < counts[0] == counts[1] <= 20


@pytest.mark.parametrize(("small_state", "expected"), [(1000, 2), (0, 4)])
def test_the_states_of_a_large_sweep_are_read_together_and_only_when_needed(monkeypatch, small_state, expected):
    monkeypatch.setattr(arena, "_SMALL_STATE", small_state)
    battles = [(skirmish(3, 3, order_at=0.5).with_values({"time_limit": 1}), seed) for seed in range(5)]
    count, results = read_backs(battles)
    assert count == expected  # for the order, and for the end
    assert_as_on_the_cpu_engine(battles, results)


@pytest.mark.parametrize("event", ["order_at", "reserve_at"])
def test_what_happens_as_a_sweep_moves_to_a_smaller_arena_is_not_lost(event):
    brief = skirmish(3, 3).with_values({"time_limit": 0.5})
    battles = [(brief, 0), (skirmish(3, 3, **{event: 1}).with_values({"time_limit": 3}), 0)]
    assert_as_on_the_cpu_engine(battles, read_backs(battles)[1])


def test_a_large_sweep_on_a_slow_device_is_read_often_enough_to_be_stopped(monkeypatch):
    monkeypatch.setattr(many, "_SMALL_ARENA", 0)
    monkeypatch.setattr("warherd._engine.pace.perf_counter", itertools.count(0, 1000).__next__)
    count, _ = read_backs([(skirmish(3, 3).with_values({"time_limit": 0.5}), seed) for seed in range(2)])
    assert count == 10
