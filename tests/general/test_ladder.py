import importlib
from pathlib import Path

import pytest


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("generals")


@pytest.mark.parametrize("rung", range(3))
def test_each_skill_beats_the_one_below(benchmark, rung, sized, tmp_path):
    if rung and not sized(False, True):
        pytest.skip("it takes hundreds of battles to tell two generals apart, so this is left to `make acceptance`")
    skill, opponent, least = benchmark.LADDER[rung]
    numbers = range(benchmark.FIRST, benchmark.FIRST + sized(8, 100))
    fights = benchmark.wins(skill, opponent, numbers, tmp_path, budget=sized(1500, 3000))
    assert 100 * sum(is_won for _, is_won in fights) >= sized(65, least) * len(fights)
