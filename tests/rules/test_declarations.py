"""What is derived from the rules' declarations."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from archive.battles import repack
from engines import battles, golden

import warherd as wh
from warherd._engine.gpu_dispatch import shaders_for
from warherd._kernel.checker import Checker
from warherd._rules import tables
from warherd._rules.catalogue import RULES, check_apart
from warherd._rules.declaring import Rule, derived
from warherd._rules.layouts import COLUMNS, EVERY_RULE, LOOK, PARTS
from warherd._rules.schedule import EXPORT, MUSTER, PASSES
from warherd._scenario.scenario import compiled_of
from warherd._schema import frame
from warherd._state.packing import pack, world_bytes
from warherd._state.quantise import constants_of
from warherd._state.state import WorldState

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def plans(tmp_path_factory):
    return {name: compiled_of(each).plan for name, each in golden.staged(tmp_path_factory.mktemp("ground")).items()}


def test_every_column_has_a_unit_and_a_meaning():
    assert [each.name for each in COLUMNS if not (each.column.unit and each.column.meaning.endswith("."))] == []


def test_every_part_is_in_some_golden_battle_and_out_of_another(plans):
    uses = [constants_of(plan).layouts.uses for plan in plans.values()]
    assert [part.name for part in PARTS if not any(part in each for each in uses)] == []
    assert [part.name for part in PARTS if all(part in each for each in uses)] == ["base", "formations"]


def test_the_columns_of_an_unused_rule_take_no_memory(plans):
    for plan in plans.values():
        packed = pack([(plan, 1, WorldState.waiting(plan))])
        held = {word for dtype in packed.layouts.dtypes.values() for word in dtype.names}
        assert held == {each.word for each in COLUMNS if each.owner in packed.layouts.uses}
        sizes = {name: rows.nbytes for name, rows in packed.buffers.items() if name not in ("tables", "counters")}
        assert sizes.items() <= world_bytes(plan).items()
    plain = plans["melee 1001"]
    assert pack([(plain, 1, WorldState.waiting(plain))]).buffers.keys().isdisjoint({"extras", "arrows"})
    assert world_bytes(plans["ranged"])["extras"] == 4 * plans["ranged"].soldiers


def test_the_kernels_of_an_unused_rule_are_not_compiled(plans):
    for name, used in (("melee 63", False), ("every rule", True)):
        shaders = shaders_for(constants_of(plans[name]).layouts, PASSES)
        functions = set(re.findall(r"^fn (\w+)", shaders.text, re.MULTILINE))
        some = {"shoot", "choose_mark", "charge_home", "update_morale", "refuge_of", "is_clear", "height_at"}
        assert functions & some == (some if used else set())
        assert bool(shaders.dispatches[MUSTER[0]]) == used


def test_no_shader_binds_more_than_webgpu_promises():
    for each in (*PASSES, *EXPORT):
        assert len(Checker(EVERY_RULE.target).check(each.kernel).buffers) <= 8, each.name


def test_a_look_begins_as_a_frames_does():
    assert frame.LOOK.spans.items() <= LOOK.spans.items()


def test_two_rules_cannot_share_a_stream_or_a_column():
    first, second = (Rule("new", revision=1, in_use=bool) for _ in range(2))
    first.stream(15, count=2)
    second.columns(tables.soldiers, mark=derived("m", "Taken."))
    with pytest.raises(ValueError, match="stream 16 belongs to the rule base, so new cannot"):
        check_apart([*RULES, first])
    with pytest.raises(ValueError, match=r"column soldier\.mark belongs to the rule ranged"):
        check_apart([*RULES, second])


def test_a_stored_column_of_an_unused_rule_is_refused(tmp_path):
    with wh.Battle(battles.melee(2), device="cpu") as battle:
        battle.save(tmp_path / "a")

    def rename(manifest):
        manifest["state"]["columns"]["soldier.mark"] = manifest["state"]["columns"].pop("soldier.timer")

    with pytest.raises(
        wh.InputError, match=r"is damaged.*soldier\.mark belongs to a rule that the battle does not use"
    ):
        wh.Battle.load(repack(tmp_path / "a", tmp_path / "b", rename))


def test_the_shaders_can_be_written_out_with_the_sources_names(tmp_path):
    subprocess.run([sys.executable, ROOT / "docs/write_shaders.py", tmp_path], check=True, capture_output=True)
    text = (tmp_path / "every_rule.wgsl").read_text(encoding="utf-8")
    assert "// Put off a stalemate.\nfn note_action(h: i32, tick: i32) {" in text
    assert "const STALL_TICKS: i32 = 3;" in text
