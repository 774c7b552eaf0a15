"""The GPU's side of a dispatch: a shader for each pass, in the shape that an adapter wants."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from warherd._engine import gpu_combining, gpu_notes, gpu_phases
from warherd._engine.gpu_phases import Work
from warherd._engine.gpu_shapes import HARDWARE, UNIFORM_BYTES, Shape, device_target, herd_row
from warherd._kernel import tree
from warherd._kernel.checker import Checker
from warherd._kernel.language import name_of
from warherd._kernel.own_rows import OwnRows
from warherd._kernel.paging import Pager
from warherd._kernel.rewriting import Substituter, changed_words
from warherd._kernel.target import Buffer
from warherd._kernel.tree import Function
from warherd._kernel.wgsl import Binding, Shader, Variable
from warherd._rules import terrain
from warherd._rules.core.wounds import note_action
from warherd._rules.layouts import Layouts
from warherd._rules.races import check_races
from warherd._rules.schedule import ACT, EXPORT, MUSTER, REGRID, SCAN, SCOUT, SETTLE, TICK, Pass
from warherd._rules.tick.scouting import SPANS_IN_TURN, SPANS_WITH_WORKS
from warherd._rules.works import rule as works_rule

ENTRY_POINT = "run"
_ENTRY = """
@compute @workgroup_size({lanes})
fn run(
    @builtin(workgroup_id) place: vec3u,
    @builtin(num_workgroups) size: vec3u,
    @builtin(local_invocation_index) index: u32,
) {{
    // Large dispatches have two dimensions.
    let group = i32(place.x + place.y * size.x);
    let groups = i32(size.x * size.y);
    let lane = i32(index);
{steps}}}
"""
_BY_HAND = (ENTRY_POINT, "place", "size", "index", "group", "groups", "lane", "storageBarrier", "workgroupBarrier")


@dataclass(frozen=True)
class Dispatch:
    name: str
    text: str
    bindings: tuple[tuple[str, Binding], ...]  # each with the name of its buffer, or of a page of it
    over: str  # the column of `totals` that counts its items
    items: int  # to a workgroup


@dataclass(frozen=True, eq=False)
class Shaders:
    dispatches: dict[Pass, list[Dispatch]]  # none for a pass that no rule in use has anything for

    @property
    def text(self) -> str:
        return "\n".join(dispatch.text for dispatches in self.dispatches.values() for dispatch in dispatches)


@functools.cache
def shaders_for(layouts: Layouts, passes: Sequence[Pass], shape: Shape = HARDWARE) -> Shaders:
    works = [(each, work) for each in passes for work in _works_of(each, layouts, shape)]
    variables = [variable for _, work in works for variable in work.variables]
    target = device_target(layouts)
    checker = Checker(replace(target, buffers=[*target.buffers, *variables, *gpu_combining.VARIABLES]))
    check_races(checker, passes)
    noting = gpu_phases.for_each_item("take_notes", gpu_notes.take_notes, "herds", layouts, shape.lanes)
    take_notes = _dispatch(noting, list(map(checker.check, noting.phases)), checker, layouts, shape)
    dispatches: dict[Pass, list[Dispatch]] = {each: [] for each in passes}
    for each, work in works:
        phases = list(map(checker.check, work.phases))
        if not any(phase.writes for phase in phases):
            continue
        if each.over == "soldiers" and each not in EXPORT:
            reader = gpu_notes.NoteReader(target, phases)
            phases = list(map(OwnRows("soldier").function, map(reader.function, phases)))
            # These two come before the pass that notes the tick.
            if reader.read - (set() if each in (*REGRID, *MUSTER) else {"now"}):
                dispatches[each].append(take_notes)
        if each.over == "soldiers" and shape.combines:
            unguarded = Substituter({checker.check(note_action): checker.check(gpu_notes.note_action_unseen)})
            phases = list(map(unguarded.function, phases))
            phases = gpu_combining.with_atomics_combined(
                checker, phases, "frame_herds" if each in EXPORT else "counters"
            )
        dispatches[each].append(_dispatch(work, phases, checker, layouts, shape))
    return Shaders(dispatches)


def _works_of(each: Pass, layouts: Layouts, shape: Shape) -> list[Work]:
    """llvmpipe's compile grows as the square of a shader, and with terrain `scout` is by far the largest."""
    has_works = works_rule in layouts.uses
    if each is SCOUT and (has_works or (shape.splits and terrain.rule in layouts.uses)):
        parts = {name_of(span): replace(each, span=span) for span in (SPANS_WITH_WORKS if has_works else SPANS_IN_TURN)}
        return [replace(_work_of(part, layouts, shape), name=name) for name, part in parts.items()]
    return [_work_of(each, layouts, shape)]


def _work_of(each: Pass, layouts: Layouts, shape: Shape) -> Work:
    if each is ACT:
        return gpu_phases.acting(shape.lanes, shape.turns)
    if each is SETTLE and shape.turns > 1:
        return gpu_phases.settling(shape.lanes, shape.turns)
    if each is SCAN and shape.scanned:
        return gpu_phases.scanning(shape.lanes, shape.scanned)
    if each.group > 1:
        length = shape.scouts if each.name == SCOUT.name else shape.span or each.group
        return gpu_phases.for_each_span(each, length, layouts, shape.lanes)
    run = gpu_notes.after_noting_tick(each.kernel) if each is TICK[0] else each.kernel
    return gpu_phases.for_each_item(each.name, run, each.over, layouts, shape.lanes)


def _dispatch(work: Work, phases: list[Function], checker: Checker, layouts: Layouts, shape: Shape) -> Dispatch:
    held = (each for phase in phases for each in phase.buffers if isinstance(each, Variable))
    sums = sorted({each for each in held if each.is_atomic}, key=lambda each: each.name)
    clearings = [checker.check(gpu_phases.clearing(each)) for each in sums]
    guards = [gpu_phases.check_loops_ran] * any(phase.loops for phase in phases) + [gpu_phases.sign_off]
    steps = [*clearings, *phases, *map(checker.check, guards)]
    if shape.paged:
        steps = list(map(Pager(shape.paged).function, steps))
    bindings = _bindings(steps, UNIFORM_BYTES // herd_row(layouts).itemsize if shape.uniform_herds else 0)
    shader = Shader(steps, checker.target, _BY_HAND, bindings)
    lines: list[str] = []
    for number, step in enumerate(steps, -len(clearings)):
        if lines and 0 <= number < len(phases):
            # One lane may go on with a soldier whom another began.
            lines += ["storageBarrier();"] * (work.name == ACT.name and 0 < number < len(work.phases))
            lines.append("workgroupBarrier();")
        lines.append(f"{shader.name_of(step)}(group, lane, groups);")
    entry = _ENTRY.format(lanes=shape.lanes, steps="".join(f"    {line}\n" for line in lines))
    named = tuple((buffer.name, binding) for buffer, binding in bindings.items())
    return Dispatch(work.name, shader.text + entry, named, work.over, work.items)


def _bindings(steps: Sequence[Function], uniform_herds: int) -> dict[Buffer, Binding]:
    """A buffer that a shader does not change is bound as read-only, so that a driver may merge and cache its loads."""
    changed = {word.field.buffer for function in tree.reachable(steps) for word in changed_words(function)}
    used = {buffer for step in steps for buffer in step.buffers if not isinstance(buffer, Variable)}
    bindings = {}
    for number, buffer in enumerate(sorted(used, key=lambda each: each.name)):
        writes = buffer in changed or buffer.is_atomic
        bindings[buffer] = Binding(number, writes, uniform_herds if buffer.name == "herds" and not writes else 0)
    return bindings
