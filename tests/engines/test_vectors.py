"""The CPU engine's two builds: in stages of vectors, and man by man."""

import runpy
from pathlib import Path

import pytest
from kernel import running
from staging import herd, scenario

import warherd as wh
from warherd._api.battle import fight_of
from warherd._engine import cpu, cpu_stages
from warherd._kernel.tree import KernelError
from warherd._lab.golden import digests


def is_wide(battle):
    return fight_of(battle).arena.engine.is_wide


def test_man_by_man_gives_the_golden_battles(tmp_path, monkeypatch, sized):
    monkeypatch.setattr(cpu, "repays_vectors", lambda *_: False)
    staged = digests.staged(tmp_path)
    for name in sized(["every rule", "ranged", "shock"], staged):
        with wh.Battle(staged[name], device="cpu") as battle:
            battle.step(digests.TICKS)
            assert not is_wide(battle)
            assert battle.digest() == digests.expected()[name]["digest"]


@pytest.mark.parametrize(("herds", "count", "wide"), [(2, 1, True), (300, 1, False), (300, 6, True)])
def test_only_many_tiny_herds_go_man_by_man(herds, count, wide):
    spots = [(10 * (n % 20), 10 * (n // 20)) for n in range(herds)]
    staged = scenario(*(herd(("red", "blue")[n % 2], "swordsman", count, at) for n, at in enumerate(spots)))
    with wh.Battle(staged, device="cpu") as battle:
        assert is_wide(battle) == wide


def test_a_claim_may_fill_several_lists(tmp_path, monkeypatch, checked_build):
    monkeypatch.setattr(cpu, "_SOLDIERS_PER_CLAIM", (4 * cpu_stages.MOST_LISTED,) * 2)
    assert digests.entry(digests.staged(tmp_path)["melee 8191"], "cpu") == digests.expected()["melee 8191"]


def test_a_write_to_anothers_row_is_refused(tmp_path):
    module = running.module_of(tmp_path, "@kernel\ndef start(n: int) -> None:\n    rows[n ^ 1].whole = n\n")
    with pytest.raises(KernelError, match=r"\.py:\d+: write only its own row"):
        running.run("wide", module.start, running.target_of(module), {"rows": [0] * 40}, 8)


def test_lanes_that_change_one_word_do_it_together(tmp_path):
    source = """
@kernel
def start(n: int) -> None:
    if n % 3 != 0:
        atomic_add(shared[0], n)
        atomic_max(shared[1], -n)
        atomic_or(shared[2], 1 << n)
        atomic_add(shared[3], 1)
"""
    module, taken = running.module_of(tmp_path, source), [n for n in range(29) if n % 3]
    found = running.run("wide", module.start, running.target_of(module), {"shared": [0, -99, 0, 0]}, 29)
    assert found["shared"].tolist() == [sum(taken), -1, sum(1 << n for n in taken), len(taken)]


def test_an_idle_lane_reads_nothing_outside_a_buffer(tmp_path):
    source = """
@kernel
def start(n: int) -> None:
    far = (n & 1) * 400_000_000
    if far == 0:
        results[n] = given[far] + rows[far + 1].whole
    if n < 0:
        results[n] = memory[n] + given[400_000_000]
"""
    module, arrays = running.module_of(tmp_path, source), {"given": [5], "rows": [7] * 50, "memory": []}
    found = running.run("wide", module.start, running.target_of(module), arrays | {"results": [0] * 10}, 10)
    assert found["results"].tolist() == [12, 0] * 5


def test_the_hot_stages_are_vector_code_on_other_processors_too(long_check):
    tool = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "vector_code.py"))
    text = tool["melee_text"](wide=True)
    for processor in tool["PROCESSORS"]:
        counts = tool["counts"](tool["listing"](text, processor), processor)
        for stage in ("go_abreast", "engage_abreast", "scout_alone_abreast"):
            vectors, total = counts[stage]
            assert 2 * vectors > total, (processor, stage)
