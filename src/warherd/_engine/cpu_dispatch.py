"""The CPU's side of a dispatch: threads claim runs of invocations from a shared ticket until none is left."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from warherd._engine.cpu_stages import STAGED, THREAD_WORDS, Run
from warherd._kernel.checker import Checker
from warherd._kernel.language import Table, atomic_add, entry, kernel
from warherd._kernel.native import Bound, Program
from warherd._kernel.target import Buffer, Target, lay_out
from warherd._rules.layouts import Layouts
from warherd._rules.races import check_races
from warherd._rules.schedule import ACT, EXPORT, Pass
from warherd._rules.tick.soldier import finish

MOST_STRETCHES = 16
# A row for each pass of a batch: which it is, its items, how many to claim at once, how many make a stretch, and how
# many are done. Then for each stretch, how many are claimed.
JOB = ("number", "count", "claim", "stretch", "done", "tickets")
jobs = Table("job")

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


def job_runner(passes: Sequence[Pass], *, wide: bool) -> object:
    choose: Choice = _no_pass
    for number, each in enumerate(passes):
        choose = _or_else(number, STAGED[each] if wide and each in STAGED else _one_by_one(each), choose)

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
    return replace(layouts.target, buffers=[*layouts.target.buffers, buffer, Buffer("lists")], tables=tables)


@functools.cache
def _program(layouts: Layouts, passes: tuple[Pass, ...], wide: bool, checked: bool) -> Program:
    what = None if passes == EXPORT else "this mix of rules"
    checker = Checker(target_for(layouts))
    vet = functools.partial(check_races, checker, passes)
    return Program([job_runner(passes, wide=wide)], checker, what, checked=checked, vet=vet, by_recipe=True, wide=wide)


def runner_for(layouts: Layouts, passes: tuple[Pass, ...], *, wide: bool = False) -> Bound:
    """It runs so many rows of the buffer `jobs`, which know these passes by their number."""
    program = _program(layouts, passes, wide, Program.checked)
    (run_jobs,) = program.entries
    return Bound(program, run_jobs)
