"""The CPU engine on a machine that has fewer cores for it than it seems to."""

import os

import pytest
from engines import battles, golden

from warherd._engine import cores, cpu
from warherd._engine.threads import most_threads


def quota_1(folder, quota):
    return {f"cpu/{folder}/cpu.cfs_quota_us": f"{quota}\n", f"cpu/{folder}/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        (None, {}, 24),
        ("0::/\n", {"cpu.max": "max 100000\n"}, 24),
        ("0::/\n", {"cpu.max": "200000 100000\n"}, 2),
        ("0::/\n", {"cpu.max": "250000 100000\n"}, 3),
        ("0::/\n", {"cpu.max": "10000 100000\n"}, 1),
        ("0::/\n", {"cpu.max": "6400000 100000\n"}, 24),
        ("0::/pods/a:b\n", {"pods/cpu.max": "200000 50000\n", "pods/a:b/cpu.max": "max 100000\n"}, 4),
        ("0::/pods/a\n", {"pods/cpu.max": "800000 100000\n", "pods/a/cpu.max": "300000 100000\n"}, 3),
        ("0::/pods/a\n", {"pods/b/cpu.max": "100000 100000\n"}, 24),
        ("3:cpuset:/\n2:cpu,cpuacct:/job\n", quota_1("job", 500_000), 5),
        ("2:cpu,cpuacct:/docker/f00d\n", quota_1(".", 200_000), 2),
        ("2:cpu,cpuacct:/\n0::/\n", quota_1(".", -1), 24),
    ],
)
def test_threads_are_as_many_as_affinity_and_quotas_allow(tmp_path, monkeypatch, membership, files, expected):
    for name, text in (files | ({"self": membership} if membership else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(cores, "_MEMBERSHIP", tmp_path / "self")
    monkeypatch.setattr(cores, "_GROUPS", tmp_path)
    monkeypatch.setattr(os, "cpu_count", lambda: 128)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(24)), raising=False)
    monkeypatch.delenv("WARHERD_THREADS", raising=False)
    monkeypatch.delenv("NUMBA_NUM_THREADS", raising=False)
    assert most_threads() == expected


def test_a_thread_that_is_kept_waiting_spins_less_and_rests_longer(monkeypatch):
    spins, rests, rows_done = [], [], iter([0] * 40 + [1, 2])
    monkeypatch.setattr(cpu.time, "sleep", rests.append)
    cpu._join_in(lambda _, __, patience: spins.append(patience) or next(rows_done), 0, 2)
    assert sum(spins[:41]) < 1.2 * spins[0]
    assert rests[:40] == sorted(rests[:40])
    assert rests[39] == 40 * rests[0]
    assert rests[40] == rests[0]


def test_far_more_threads_than_cores_give_the_same_battle(monkeypatch):
    monkeypatch.setenv("WARHERD_THREADS", "1")
    alone = golden.entry(battles.melee(1001), "cpu")
    monkeypatch.setenv("WARHERD_THREADS", "32")
    monkeypatch.setattr(cpu, "_SOLDIERS_PER_THREAD", 8)
    monkeypatch.setattr(cpu, "_PATIENCE", 8)
    assert golden.entry(battles.melee(1001), "cpu") == alone
