"""The GPU's side of a dispatch: an entry point for each pass, and the queues between a soldier's stages."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from warherd._gpu.device import WORKGROUP
from warherd._kernel.checker import Checker
from warherd._kernel.language import atomic_add, entry, kernel
from warherd._kernel.target import Buffer
from warherd._kernel.wgsl import Shader
from warherd._rules import constants as c
from warherd._rules.core.grid import scan
from warherd._rules.layouts import Layouts
from warherd._rules.races import check_races
from warherd._rules.schedule import ACT, SCAN, Pass
from warherd._rules.tables import counters, tables, totals, worlds
from warherd._rules.tick.soldier import DONE, STAGE_ENGAGE, STAGE_STRIKE, STAGE_WALK, begin, engage, finish, strike
from warherd._rules.tick.walking import go

_ENTRY_POINT = """
@compute @workgroup_size(WORKGROUP)
fn run_{name}(invocation: Invocation) {{
    {function}(invocation_index(invocation), invocation_count(invocation));
}}
"""
_BY_HAND = ("WORKGROUP", "Invocation", "invocation", "invocation_index", "invocation_count")
WORKGROUPS_DONE = c.CURSOR_WORDS - 1  # a word of `counters`
Invoke = Callable[[int, int], None]  # takes the number of an invocation, and how many there are


@kernel
def queue_word(stage: int, place: int) -> int:
    """Nobody both strikes and walks, so those two queues grow toward each other in one stretch."""
    count = totals[0].soldiers
    shared_place = 2 * count - 1 - place if stage == STAGE_STRIKE else count + place
    return totals[0].queues + (place if stage == STAGE_ENGAGE else shared_place)


@kernel
def pass_on(i: int, stage: int) -> None:
    if stage == DONE:
        finish(i)
    else:
        counters[queue_word(stage, atomic_add(counters[c.CURSOR + stage], 1))] = i


@kernel
def begin_queueing(i: int) -> None:
    pass_on(i, begin(i))


@kernel
def engage_queued(index: int, invocations: int) -> None:
    waiting = counters[c.CURSOR + STAGE_ENGAGE]
    while index < waiting:
        i = counters[queue_word(STAGE_ENGAGE, index)]
        pass_on(i, engage(i))
        index += invocations


@kernel
def strike_or_go(index: int, invocations: int) -> None:
    place = index
    strikers = counters[c.CURSOR + STAGE_STRIKE]
    while place < strikers:
        i = counters[queue_word(STAGE_STRIKE, place)]
        strike(i)
        finish(i)
        place += invocations
    place = index
    walkers = counters[c.CURSOR + STAGE_WALK]
    while place < walkers:
        i = counters[queue_word(STAGE_WALK, place)]
        go(i)
        finish(i)
        place += invocations


@kernel
def scan_and_empty_queues(chunk: int) -> None:
    scan(chunk)
    if chunk == 0:
        counters[c.CURSOR + STAGE_ENGAGE] = 0
        counters[c.CURSOR + STAGE_STRIKE] = 0
        counters[c.CURSOR + STAGE_WALK] = 0


@kernel
def check_loops_ran() -> None:
    """llvmpipe silently ends all loops once a shader run has gone round 65,535 times. Then this one ends too."""
    trail = 1
    for _ in range(min(totals[0].soldiers, 1) + 2):
        trail = trail * 3 + 1
    if trail != 40:
        worlds[0].cut_short = 1


def _for_each_item(run: Callable[[int], None], each: Pass, layouts: Layouts) -> Invoke:
    count, group = layouts.target.tables["total"][each.over].offset, each.group

    @entry(f"invoke_{each.name}")
    def invoke(index: int, invocations: int) -> None:
        if index * group < tables[count]:
            run(index)

    return invoke


def _watched(name: str, invoke: Invoke, loops: bool) -> Invoke:
    """A driver may drop work that takes too long, and report success. So each workgroup signs off."""

    @entry(f"watch_{name}")
    def watch(index: int, invocations: int) -> None:
        invoke(index, invocations)
        if loops:
            check_loops_ran()
        if (index & (WORKGROUP - 1)) == 0:
            atomic_add(counters[WORKGROUPS_DONE], 1)

    return watch


@dataclass(frozen=True)
class Dispatch:
    entry_point: str
    buffers: frozenset[Buffer]
    is_queued: bool  # its invocations share out a queue, so it takes any number of them


@dataclass(frozen=True, eq=False)
class Shaders:
    text: str
    dispatches: dict[Pass, list[Dispatch]]  # none for a pass that no rule in use has anything for


@functools.cache
def shaders_for(layouts: Layouts, passes: Sequence[Pass]) -> Shaders:
    checker, functions = Checker(layouts.target), {}
    check_races(checker, passes)
    dispatches: dict[Pass, list[Dispatch]] = {each: [] for each in passes}
    for each in passes:
        run = {ACT: begin_queueing, SCAN: scan_and_empty_queues}.get(each, each.kernel)
        stages = {each.name: _for_each_item(run, each, layouts)}
        # So that soldiers who do the same thing do it side by side.
        queued = {"engage": engage_queued, "strike_or_go": strike_or_go} if each is ACT else {}
        for name, invoke in (stages | queued).items():
            if (work := checker.check(invoke)).writes:
                function = functions[name] = checker.check(_watched(name, invoke, work.loops))
                dispatches[each].append(Dispatch(f"run_{name}", function.buffers, name in queued))
    shader = Shader(functions.values(), layouts.target, [*_BY_HAND, *(f"run_{name}" for name in functions)])
    entry_points = (_ENTRY_POINT.format(name=name, function=shader.name_of(each)) for name, each in functions.items())
    by_hand = Path(__file__).with_name("dispatch.wgsl").read_text(encoding="utf-8")
    return Shaders("".join([shader.text, f"\nconst WORKGROUP = {WORKGROUP};\n\n", by_hand, *entry_points]), dispatches)
