"""The CPU's side of a dispatch: threads claim runs of invocations from a shared ticket until none is left."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from warherd._engine.cpu_stages import STAGED, THREAD_WORDS, Run
from warherd._kernel.checker import Checker
from warherd._kernel.language import Table, Words, atomic_add, entry, kernel
from warherd._kernel.native import Bound, Program
from warherd._kernel.target import Buffer, Target, lay_out
from warherd._rules.core.grid import set_starts, total_of
from warherd._rules.layouts import Layouts
from warherd._rules.races import check_races
from warherd._rules.schedule import ACT, EXPORT, SCAN, Pass
from warherd._rules.tick.soldier import finish

MOST_STRETCHES = 16
# A row for each pass of a batch: which it is, its items, how many to claim at once, how many make a stretch, and how
# many are done; which of OVER its items are. Then for each stretch, how many are claimed.
JOB = ("number", "count", "claim", "stretch", "done", "over", "tickets")
OVER = ("soldiers", "chunks", "herds", "worlds")
jobs = Table("job")
# How many blocks of worlds are claimed. Then for each block, and for the end of the last, its first of each of OVER.
blocks = Words("blocks")
_BLOCK_WORDS = len(OVER)

Choice = Callable[[int, int, int, int], None]


def _one_by_one(each: Pass) -> Run:
    first_kernel, finishes = each.kernel, each is ACT
    if span := each.span:

        @entry(each.name)
        def run_span(first: int, end: int, own: int) -> None:
            span(first, end)

        return run_span

    @entry(each.name)
    def run(first: int, end: int, own: int) -> None:
        for item in range(first, end):
            first_kernel(item)
        # Apart, because its atomic would stop the processor from overlapping one soldier with the next.
        if finishes:
            for item in range(first, end):
                finish(item)

    return run


@kernel
def _no_pass(number: int, first: int, end: int, own: int) -> None:
    pass


def _or_else(wanted: int, run: Run, others: Choice) -> Choice:
    @kernel
    def choose(number: int, first: int, end: int, own: int) -> None:
        if number == wanted:
            run(first, end, own)
        else:
            others(number, first, end, own)

    return choose


@functools.cache
def _choice_of(passes: tuple[Pass, ...], wide: bool) -> Choice:
    choose: Choice = _no_pass
    for number, each in enumerate(passes):
        choose = _or_else(number, STAGED[each] if wide and each in STAGED else _one_by_one(each), choose)
    return choose


@kernel
def _scan_block(first: int, end: int, start: int) -> None:
    """A block keeps its neighbours in its own soldiers' share of the records."""
    for chunk in range(first, end):
        total = total_of(chunk)
        set_starts(chunk, start, total == 0)
        start += total


def _block_runner(passes: tuple[Pass, ...], *, wide: bool) -> object:
    choose, scanning = _choice_of(passes, wide), passes.index(SCAN)

    @entry("run_blocks")
    def run_blocks(thread: int, rows: int, count: int) -> None:
        """Worlds have nothing in common, so a thread takes a few through every pass, while they are in its cache."""
        block = atomic_add(blocks[0], 1)
        while block < count:
            own = 1 + block * _BLOCK_WORDS
            for row in range(rows):
                job = jobs[row]
                first = blocks[own + job.over]
                end = blocks[own + _BLOCK_WORDS + job.over]
                if job.number == scanning:
                    _scan_block(first, end, blocks[own])
                elif job.count != 0:
                    choose(job.number, first, end, thread * THREAD_WORDS)
            block = atomic_add(blocks[0], 1)

    return run_blocks


def job_runner(passes: Sequence[Pass], *, wide: bool) -> object:
    choose = _choice_of(tuple(passes), wide)

    @entry("run_jobs")
    def run_jobs(thread: int, rows: int, patience: int) -> int:
        """Threads may join in at any time. It returns the rows done: all, unless it spun for long.

        Each starts on a stretch of its own, whose soldiers are then still in its cache from the last pass.
        """
        for row in range(rows):
            job = jobs[row]
            stretches = (job.count + job.stretch - 1) // job.stretch
            for turn in range(stretches if job.done < job.count else 0):
                stretch = (thread + turn) % stretches
                start = stretch * job.stretch
                size = min(job.stretch, job.count - start)
                while job.tickets[stretch] < size:
                    first = atomic_add(job.tickets[stretch], job.claim)
                    if first >= size:
                        break
                    end = min(first + job.claim, size)
                    choose(job.number, start + first, start + end, thread * THREAD_WORDS)
                    atomic_add(job.done, end - first)
            spins = 0
            while job.done < job.count:
                spins += 1
                if spins > patience:
                    return row
        return rows

    return run_jobs


def target_for(layouts: Layouts) -> Target:
    buffer = Buffer("jobs", "ordered")
    tables = {**layouts.target.tables, "job": lay_out("job", buffer, JOB, lengths={"tickets": MOST_STRETCHES})}
    return replace(
        layouts.target,
        buffers=[*layouts.target.buffers, buffer, Buffer("lists"), Buffer("blocks", "atomic")],
        tables=tables,
    )


@functools.cache
def _program(layouts: Layouts, passes: tuple[Pass, ...], wide: bool, checked: bool) -> Program:
    what = None if passes == EXPORT else "this mix of rules"
    checker = Checker(target_for(layouts))
    vet = functools.partial(check_races, checker, passes)
    runners = [job_runner(passes, wide=wide), *([_block_runner(passes, wide=wide)] if SCAN in passes else [])]
    return Program(runners, checker, what, checked=checked, vet=vet, by_recipe=True, wide=wide)


def runner_for(layouts: Layouts, passes: tuple[Pass, ...], *, wide: bool = False, by_blocks: bool = False) -> Bound:
    """It runs so many rows of the buffer `jobs`, which know these passes by their number."""
    program = _program(layouts, passes, wide, Program.checked)
    return Bound(program, list(program.entries)[by_blocks])
