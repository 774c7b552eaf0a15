"""What a workgroup does for each pass, as kernels. A dispatch is a few of them, with a barrier between each two."""

from collections.abc import Callable
from dataclasses import dataclass

from warherd._kernel.language import Words, atomic_add, entry, kernel, wrapping
from warherd._kernel.wgsl import Variable
from warherd._rules import constants as c
from warherd._rules.core.grid import COUNT_MASK, START_MASK
from warherd._rules.layouts import Layouts
from warherd._rules.schedule import Pass
from warherd._rules.tables import counters, grid_words, tables, totals, worlds
from warherd._rules.tick.soldier import (
    DONE,
    STAGE_ENGAGE,
    STAGE_STRIKE,
    STAGE_WALK,
    begin,
    decide,
    engage,
    finish,
    may_act,
    may_settle,
    settle,
    strike,
)
from warherd._rules.tick.walking import go

DONE_WORDS = 4  # of `counters`, which share the count of workgroups
WORKGROUPS_DONE = c.CURSOR_WORDS - DONE_WORDS  # the first of them
Phase = Callable[[int, int, int], None]  # takes its workgroup, its lane within that, and how many workgroups there are

queue, waiting = Words("queue"), Words("waiting")
cell_sums, lane_sums, chunk_starts, claimed = map(Words, ("cell_sums", "lane_sums", "chunk_starts", "claimed"))


@dataclass(frozen=True)
class Work:
    name: str
    phases: tuple[Phase, ...]
    over: str  # the column of `totals` that counts its items
    items: int  # to a workgroup
    variables: tuple[Variable, ...] = ()


def for_each_item(name: str, run: Callable[[int], None], over: str, layouts: Layouts, lanes: int) -> Work:
    count = layouts.target.tables["total"][over].offset

    @entry(f"invoke_{name}")
    def invoke(group: int, lane: int, groups: int) -> None:
        if group * lanes + lane < tables[count]:
            run(group * lanes + lane)

    return Work(name, (invoke,), over, lanes)


def for_each_span(each: Pass, length: int, layouts: Layouts, lanes: int) -> Work:
    count, run = layouts.target.tables["total"][each.over].offset, each.span
    assert run

    @entry(f"invoke_{each.name}")
    def invoke(group: int, lane: int, groups: int) -> None:
        first = (group * lanes + lane) * length
        end = min(first + length, tables[count])
        if first < end:
            run(first, end)

    return Work(each.name, (invoke,), each.over, lanes * length)


@kernel
def _place_of(bit: int) -> int:
    """Of one of the low 16."""
    return int((bit & 0xAAAA) != 0) + 2 * int((bit & 0xCCCC) != 0) + 4 * int((bit & 0xF0F0) != 0) + 8 * int(bit > 0xFF)


def _sifting(lanes: int, is_wanted: Callable[[int], bool], run: Callable[[int], None]) -> Phase:
    """A lane first asks which of its soldiers are wanted, at most 16, since llvmpipe spends a whole turn on any other.

    They come from all over the battle, so that no workgroup gets a whole front rank.
    """

    @kernel
    def sift(group: int, lane: int, groups: int) -> None:
        count = totals[0].soldiers
        first = group * lanes + lane
        wanted = 0
        bit = 1
        i = first
        while i < count:
            wanted |= bit if is_wanted(i) else 0
            bit <<= 1
            i += groups * lanes
        while wanted != 0:
            bit = wanted & -wanted
            wanted ^= bit
            run(first + _place_of(bit) * groups * lanes)

    return sift


def settling(lanes: int, turns: int) -> Work:
    return Work("settle", (_sifting(lanes, may_settle, settle),), "soldiers", lanes * turns)


@kernel
def _begin(i: int) -> bool:
    begin(i)
    return may_act(i)


def acting(lanes: int, turns: int) -> Work:
    """A workgroup queues its own soldiers for each stage, so that those who do the same thing do it side by side."""
    most = lanes * turns

    @kernel
    def queue_word(stage: int, place: int) -> int:
        """Nobody both strikes and walks, so those two queues grow toward each other in one stretch."""
        return place if stage == STAGE_ENGAGE else (2 * most - 1 - place if stage == STAGE_STRIKE else most + place)

    @kernel
    def pass_on(i: int, stage: int) -> None:
        if stage == DONE:
            finish(i)
        else:
            queue[queue_word(stage, atomic_add(waiting[stage], 1))] = i

    @kernel
    def decide_one(i: int) -> None:
        pass_on(i, decide(i))

    @kernel
    def engage_one(i: int) -> None:
        pass_on(i, engage(i))

    @kernel
    def strike_one(i: int) -> None:
        strike(i)
        finish(i)

    @kernel
    def walk_one(i: int) -> None:
        go(i)
        finish(i)

    def taking(name: str, stage: int, run: Callable[[int], None]) -> Phase:
        @entry(name)
        def take(group: int, lane: int, groups: int) -> None:
            count = waiting[stage]
            place = lane
            while place < count:
                run(queue[queue_word(stage, place)])
                place += lanes

        return take

    engage_all = taking("engage_all", STAGE_ENGAGE, engage_one)
    strike_all, walk_all = taking("strike_all", STAGE_STRIKE, strike_one), taking("walk_all", STAGE_WALK, walk_one)

    @kernel
    def strike_or_walk(group: int, lane: int, groups: int) -> None:
        # From the other end, so that a few strikers and a few walkers do not fall to the same lanes.
        strike_all(group, lanes - 1 - lane, groups)
        walk_all(group, lane, groups)

    variables = (
        Variable("queue", space="workgroup", length=2 * most),
        Variable("waiting", "atomic", space="workgroup", length=STAGE_WALK + 1),
    )
    return Work("act", (_sifting(lanes, _begin, decide_one), engage_all, strike_or_walk), "soldiers", most, variables)


def scanning(lanes: int, cells: int) -> Work:
    """As `grid.scan`, but each lane takes a few cells, and a workgroup claims room once for all its chunks."""
    per_chunk = c.CHUNK // cells  # lanes
    chunks = lanes // per_chunk

    @kernel
    def sum_cells(group: int, lane: int, groups: int) -> None:
        """A sum has the form of a start: the count of odd-numbered sides is in its top byte."""
        first = totals[0].counts + (group * lanes + lane) * cells
        total = 0
        if group * chunks + lane // per_chunk < totals[0].chunks:
            for cell in range(cells):
                count = counters[first + cell]
                if count != 0:
                    counters[first + cell] = 0
                total = wrapping(total + (count & COUNT_MASK) + ((count >> 20) << 24))
                cell_sums[cell] = total
        lane_sums[lane] = total

    @kernel
    def sum_lanes(group: int, lane: int, groups: int) -> None:
        before = 0
        for other in range(lane & -per_chunk, lane):
            before = wrapping(before + lane_sums[other])
        cell_sums[cells] = before
        if (lane & (per_chunk - 1)) == per_chunk - 1:
            chunk_starts[lane // per_chunk] = atomic_add(claimed[0], wrapping(before + lane_sums[lane]) & START_MASK)

    @kernel
    def claim_room(group: int, lane: int, groups: int) -> None:
        if lane == 0 and claimed[0] != 0:
            claimed[0] = atomic_add(counters[c.CURSOR], claimed[0])

    @kernel
    def write_starts(group: int, lane: int, groups: int) -> None:
        chunk = group * chunks + lane // per_chunk
        first = totals[0].starts + chunk + (group * lanes + lane) * cells
        if chunk < totals[0].chunks:
            start = wrapping(claimed[0] + chunk_starts[lane // per_chunk] + cell_sums[cells])
            if (lane & (per_chunk - 1)) == 0:
                grid_words[first] = start
            for cell in range(cells):
                grid_words[first + cell + 1] = wrapping(start + cell_sums[cell])

    variables = (
        Variable("cell_sums", length=cells + 1),
        Variable("lane_sums", space="workgroup", length=lanes),
        Variable("chunk_starts", space="workgroup", length=chunks),
        Variable("claimed", "atomic", space="workgroup", length=1),
    )
    return Work("scan", (sum_cells, sum_lanes, claim_room, write_starts), "chunks", chunks, variables)


def clearing(variable: Variable) -> Phase:
    """WebGPU promises that a workgroup's memory starts at zero, but Mesa 22 leaves what the last one wrote."""
    words, length = Words(variable.name), variable.length

    @entry(f"clear_{variable.name}")
    def clear_words(group: int, lane: int, groups: int) -> None:
        if lane < length:
            words[lane] = 0

    return clear_words


@kernel
def check_loops_ran(group: int, lane: int, groups: int) -> None:
    """llvmpipe silently ends all loops once a shader run has gone round 65,535 times. Then this one ends too."""
    trail = 1
    for _ in range(min(totals[0].soldiers, 1) + 2):
        trail = trail * 3 + 1
    if trail != 40:
        worlds[0].cut_short = 1


@kernel
def sign_off(group: int, lane: int, groups: int) -> None:
    """A driver may drop work that takes too long, and report success. So each workgroup is counted."""
    if lane == 0:
        atomic_add(counters[WORKGROUPS_DONE + (group & (DONE_WORDS - 1))], 1)
