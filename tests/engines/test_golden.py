import json

import numba
import pytest
from engines import golden
from staging import DEVICES, herd, scenario

import warherd as wh
from warherd._api.battle import fight_of
from warherd._engine import cpu
from warherd._rules.schedule import REVISIONS, revisions_in_use
from warherd._scenario.scenario import compiled_of

GOLDEN = json.loads(golden.FILE.read_text())


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    return golden.staged(tmp_path_factory.mktemp("ground"))


@pytest.mark.parametrize("name", GOLDEN)
@pytest.mark.parametrize("device", DEVICES)
def test_digest_is_the_golden_one(staged, name, device):
    assert golden.entry(staged[name], device) == GOLDEN[name]


@pytest.mark.parametrize("size", golden.SIZES)
@pytest.mark.parametrize("device", DEVICES)
def test_single_steps_give_the_same_battle(staged, size, device):
    with wh.Battle(staged[f"melee {size}"], device=device) as battle:
        for _ in range(golden.TICKS):
            battle.step()
        assert battle.digest() == GOLDEN[f"melee {size}"]["digest"]
        assert (battle.soldiers().health < 400).sum() >= min(size, 30), "they should have fought"


@pytest.mark.parametrize("name", GOLDEN)
@pytest.mark.parametrize("threads", [1, 2])
def test_cpu_threads_give_the_same_battle(staged, name, threads, monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
    monkeypatch.setattr(cpu, "_SOLDIERS_PER_THREAD", 1)
    monkeypatch.setattr(cpu, "_SOLDIERS_PER_CLAIM", (16, 16))
    with wh.Battle(staged[name], device="cpu") as battle:
        assert fight_of(battle).arena.engine.threads == threads
        battle.step(golden.TICKS)
        assert battle.digest() == GOLDEN[name]["digest"]


def test_every_rule_has_a_golden_battle(staged):
    assert staged.keys() == GOLDEN.keys()
    for rule in REVISIONS:
        assert rule in GOLDEN[rule]["revisions"]
    assert GOLDEN["base"]["revisions"].keys() == {"base"}


def test_forming_up_on_the_spot_uses_the_rule_of_formations():
    for change, used in (({}, False), ({"formation": "square"}, True), ({"width": 2}, True)):
        orders = [{"herd": "red-1", "order": "hold"} | change]
        plan = compiled_of(scenario(herd("red", "man", 4, (0, 0), order="hold"), orders=orders)).plan
        assert ("formations" in revisions_in_use(plan, commanded=False)) == used
