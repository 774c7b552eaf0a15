"""What is derived from the rules' declarations."""

import dataclasses
import gc
import json
import os
import re
import shutil
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
from archive.battles import repack
from engines import battles, golden
from kernel.running import module_of
from staging import herd, scenario

import warherd as wh
from warherd._engine.gpu_dispatch import shaders_for
from warherd._ground.survey import atlas_of
from warherd._kernel.checker import Checker
from warherd._kernel.tree import KernelError
from warherd._rules import hooks
from warherd._rules.catalogue import RULES, check_apart
from warherd._rules.core.wounds import wound
from warherd._rules.declaring import Rule, derived, of_kind, stored
from warherd._rules.layouts import COLUMNS, EVERY_RULE, LOOK, PARTS
from warherd._rules.races import check_races
from warherd._rules.schedule import EXPORT, MUSTER, PASSES
from warherd._rules.tables import inboxes, soldiers, tallies
from warherd._rules.tick.export import FRAME_LOOK_MASK
from warherd._scenario.scenario import compiled_of
from warherd._schema import frame
from warherd._state.arrangement import world_bytes
from warherd._state.packing import pack
from warherd._state.quantise import constants_of
from warherd._state.state import WorldState

pytestmark = pytest.mark.usefixtures("own_mix", "hasty_build")

ROOT = Path(__file__).parents[2]


@pytest.fixture
def plans(tmp_path_factory, own_mix):
    """A scenario settles its mix as it is loaded."""
    return {name: compiled_of(each).plan for name, each in golden.staged(tmp_path_factory.mktemp("ground")).items()}


def test_every_column_has_a_unit_and_a_meaning():
    assert [each.name for each in COLUMNS if not (each.column.unit and each.column.meaning.endswith("."))] == []


def test_every_part_is_in_some_golden_battle_and_out_of_another(plans):
    uses = [constants_of(plan).layouts.uses for plan in (*plans.values(), plans["effects"].with_death_log)]
    assert [part.name for part in PARTS if not any(part in each for each in uses)] == []
    assert [part.name for part in PARTS if all(part in each for each in uses)] == ["base", "formations", "manoeuvres"]


def test_the_columns_of_an_unused_rule_take_no_memory(plans):
    for plan in plans.values():
        packed = pack([(plan, 1, WorldState.waiting(plan))])
        held = {word for dtype in packed.layouts.dtypes.values() for word in dtype.names}
        assert held == {each.word for each in COLUMNS if each.owner in packed.layouts.uses}
        sizes = {name: rows.nbytes for name, rows in packed.buffers.items() if name not in ("tables", "counters")}
        assert sizes.items() <= world_bytes(plan).items()
    plain = plans["melee 1001"]
    assert pack([(plain, 1, WorldState.waiting(plain))]).buffers.keys().isdisjoint({"extras", "arrows"})
    assert world_bytes(plans["ranged"])["extras"] == (8 + 4) * plans["ranged"].soldiers  # shooting, and impacts


def test_the_kernels_of_an_unused_rule_are_not_compiled(plans):
    for name, used in (("melee 63", False), ("every rule", True)):
        shaders = shaders_for(constants_of(plans[name]).layouts, PASSES)
        functions = set(re.findall(r"^fn (\w+)", shaders.text, re.MULTILINE))
        some = {"shoot", "choose_mark", "charge_home", "update_morale", "refuge_of", "is_clear", "height_at"}
        assert functions & some == (some if used else set())
        assert bool(shaders.dispatches[MUSTER[0]]) == used


def test_plans_do_not_keep_their_maps_alive():
    """A sweep of a feature holds a plan for each point, and only the last few surveys should stay."""
    rocks = ([{"type": "rock", "circle": [9, 9, 1 + n / 8]}] for n in range(8))
    staged = [scenario(herd("red", "man", 1, (0, 0)), features=rock, size=[40, 40]) for rock in rocks]
    maps = []
    for each in staged:
        wh.Battle(each, device="cpu").close()
        maps.append(weakref.ref(atlas_of(compiled_of(each).plan)))
    gc.collect()
    assert [each() is None for each in maps] == [True] * 4 + [False] * 4


def test_no_shader_binds_more_than_webgpu_promises():
    for each in (*PASSES, *EXPORT):
        assert len(Checker(EVERY_RULE.target).check(each.kernel).buffers) <= 8, each.name


def test_a_look_begins_as_a_frames_does():
    copied = {name: span for name, span in frame.LOOK.spans.items() if FRAME_LOOK_MASK >> span[0]}
    assert copied.items() <= LOOK.spans.items() and frame.LOOK.spans.keys() - copied.keys() == {
        "tint",
        "rising",
        "impact",
    }


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda rule: rule.stream(15, count=2), "stream 16 belongs to the rule base, so new cannot"),
        (lambda rule: rule.columns(soldiers, mark=derived("m", ".")), "column soldier.mark belongs to the rule ranged"),
        (lambda rule: rule.columns(soldiers, wear=derived("m", ".")), "column soldier.wear belongs to the rule base"),
        (lambda rule: rule.columns(soldiers, a=derived("m", ".").within("x", 1)), "column soldier.x belongs to"),
        (lambda rule: rule.columns(soldiers, a=derived("m", ".").within("look", 1)), "new: a does not fit"),
        (lambda rule: rule.columns(tallies, order=stored("m", ".", (0, 1))), "stored name herd.order belongs to"),
        (lambda rule: rule.columns(inboxes, a=stored("m", ".", (0, 1))), "new: a is stored, so its table must be"),
        (lambda rule: rule.columns(tallies, damage=of_kind("m", ".", int)), "new: damage is a constant"),
        (lambda rule: stored("m", ".", None), "bounds are the least and the most"),
        (lambda rule: stored("m", ".", (10, 0)), "bounds are the least and the most"),
        (lambda rule: rule.runs(wound), "takes one of `hooks`"),
    ],
)
def test_a_faulty_declaration_is_refused(declare, message):
    rule = Rule("new", revision=1, in_use=bool)
    with pytest.raises((ValueError, TypeError), match=re.escape(message)):
        declare(rule)
        check_apart([*RULES, rule])


@pytest.mark.parametrize(
    ("hook", "statement", "message"),
    [
        ("after_wounds", "soldiers[i].health += position_of(0).x", "neighbour.x_radius is being written"),
        ("after_wounds", "wound(h, 0, 1, 0, tick)", "inbox.place_high is being written"),
        ("after_wounds", "herds[h].gap += 1", "herd.gap is shared"),
        ("when_scouting", "tallies[h].dead += 1", "tally.dead is shared"),
        ("after_wounds", "soldiers[i].health = tallies[h].dead", "tally.dead is being added up"),
        ("before_acting", "soldiers[i].health = inboxes[i].blows", "inbox.blows is being added up"),
    ],
)
def test_a_kernel_whose_order_would_matter_is_refused(hook, statement, message, tmp_path):
    source = f"""
from warherd._rules.core.neighbours import position_of
from warherd._rules.core.wounds import wound
from warherd._rules.tables import *
@kernel
def racing(i: int, h: int, tick: int) -> None:
    {statement}
"""
    target = dataclasses.replace(EVERY_RULE.target, hooks={getattr(hooks, hook): [module_of(tmp_path, source).racing]})
    with pytest.raises(KernelError, match=rf"\.py:\d+: racing runs in \w+, where {message}"):
        check_races(Checker(target), PASSES)


def test_the_manuals_rule_needs_only_its_module_and_its_line(tmp_path):
    """In a copy of the package. It also has the only inbox column that is written without a wound."""
    shutil.copytree(Path(wh.__file__).parent, tmp_path / "warherd")
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "warherd/_rules/medics.py").write_text(example)
    for file, old, new in (
        ("_rules/catalogue.py", '    "regeneration",\n', '    "medics",\n'),
        (
            "_scenario/spec.py",
            '    armor: Percent = Field(0, description="Percent of damage stopped.")\n',
            "    aid: float = 0\n",
        ),
    ):
        path = tmp_path / "warherd" / file
        path.write_text(path.read_text("utf-8").replace(old, old + new), "utf-8")
    program = """
import warherd as wh
from staging import herd, scenario
kinds = {"medic": {"aid": 2}, "gun": {"ranged": {"damage": 90, "hit_chance": 1, "ammo": 1, "range": 20}}}
men = ("a", "man", 0), ("a", "medic", -2), ("b", "gun", 19)
herds = [herd(side, kind, 1, (x, 0), order="hold") for side, kind, x in men]
for device in ("cpu", "gpu"):
    with wh.Battle(scenario(*herds, kinds=kinds), device=device) as battle:
        battle.step(200)
        print(battle.soldiers().health.tolist(), battle.digest())
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT / "tests")])}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    on_cpu, on_gpu = done.stdout.splitlines()
    # Of the 19 musters since he was shot, about half.
    assert on_cpu == on_gpu and json.loads(on_cpu.rpartition(" ")[0])[0] in range(10 + 2 * 4, 10 + 2 * 16, 2)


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
    text = (tmp_path / "software.act.wgsl").read_text(encoding="utf-8")
    assert "// Put off a stalemate.\nfn note_action(h: i32, tick: i32) {" in text
    assert "const STALL_TICKS: i32 = 3;" in text
