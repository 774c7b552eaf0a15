"""The GPU's side of a dispatch: a shader for each pass, in the shape that an adapter wants."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from warherd._engine import gpu_combining, gpu_phases
from warherd._engine.gpu_phases import Work
from warherd._engine.gpu_shapes import HARDWARE, UNIFORM_BYTES, Shape, device_target, herd_row
from warherd._kernel import tree
from warherd._kernel.checker import Checker
from warherd._kernel.own_rows import OwnRows
from warherd._kernel.paging import Pager
from warherd._kernel.rewriting import Substituter, changed_words
from warherd._kernel.target import Buffer
from warherd._kernel.tree import Function
from warherd._kernel.wgsl import Binding, Shader, Variable
from warherd._rules.core.wounds import tick_of
from warherd._rules.layouts import Layouts
from warherd._rules.races import check_races
from warherd._rules.schedule import ACT, EXPORT, MUSTER, SCAN, TICK, Pass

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
    works = {each: list(_works_of(each, layouts, shape)) for each in passes}
    variables = [variable for listed in works.values() for work in listed for variable in work.variables]
    target = device_target(layouts)
    checker = Checker(replace(target, buffers=[*target.buffers, *variables, *gpu_combining.VARIABLES]))
    check_races(checker, passes)
    rewriters = Substituter({checker.check(tick_of): checker.check(gpu_phases.noted_tick)}), OwnRows("soldier")
    dispatches: dict[Pass, list[Dispatch]] = {each: [] for each in passes}
    for each in passes:
        for work in works[each]:
            phases = list(map(checker.check, work.phases))
            if not any(phase.writes for phase in phases):
                continue
            if work.over == "soldiers":
                for rewriter in rewriters:
                    phases = list(map(rewriter.function, phases))
                if shape.combines:
                    buffer = "frame_herds" if each in EXPORT else "counters"
                    phases = gpu_combining.with_atomics_combined(checker, phases, buffer)
            dispatches[each].append(_dispatch(work, phases, checker, layouts, shape))
    return Shaders(dispatches)


def _works_of(each: Pass, layouts: Layouts, shape: Shape) -> Iterator[Work]:
    if each is next(first for first in MUSTER if first.over == "soldiers"):
        yield gpu_phases.for_each_item("note_tick", gpu_phases.note_tick, "herds", layouts, shape.lanes)
    if each is ACT:
        yield gpu_phases.acting(shape.lanes, shape.turns)
    elif each is SCAN and shape.scanned:
        yield gpu_phases.scanning(shape.lanes, shape.scanned)
    elif each.group > 1:
        yield gpu_phases.for_each_span(each, shape.span or each.group, layouts, shape.lanes)
    else:
        run = gpu_phases.after_noting_tick(each.kernel) if each is TICK[0] else each.kernel
        yield gpu_phases.for_each_item(each.name, run, each.over, layouts, shape.lanes)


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
