"""The CPU's side of a dispatch: threads claim runs of invocations from a shared ticket until none is left."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from warherd._kernel.checker import Checker
from warherd._kernel.language import Table, atomic_add, entry, kernel
from warherd._kernel.native import Bound, Program
from warherd._kernel.target import Buffer, lay_out
from warherd._rules.layouts import Layouts
from warherd._rules.races import check_races
from warherd._rules.schedule import ACT, EXPORT, Pass
from warherd._rules.tick.soldier import finish

# A row for each pass of a batch: which it is, its invocations, how many to claim at once, and those claimed and done.
JOB = ("number", "count", "claim", "ticket", "done")
jobs = Table("job")

Run = Callable[[int, int], None]
Choice = Callable[[int, int, int], None]


def _over_range(each: Pass) -> Run:
    first_kernel, finishes = each.kernel, each is ACT

    @entry(each.name)
    def run(first: int, end: int) -> None:
        for item in range(first, end):
            first_kernel(item)
        # Apart, because its atomic would stop the processor from overlapping one soldier with the next.
        if finishes:
            for item in range(first, end):
                finish(item)

    return run


@kernel
def _no_pass(number: int, first: int, end: int) -> None:
    pass


def _or_else(own: int, run: Run, others: Choice) -> Choice:
    @kernel
    def choose(number: int, first: int, end: int) -> None:
        if number == own:
            run(first, end)
        else:
            others(number, first, end)

    return choose


def _job_runner(passes: Sequence[Pass]) -> object:
    choose: Choice = _no_pass
    for number, each in enumerate(passes):
        choose = _or_else(number, _over_range(each), choose)

    @entry("run_jobs")
    def run_jobs(rows: int, patience: int) -> int:
        """Any number of threads may join in at any time. It returns the rows done: all, unless it spun for long."""
        for row in range(rows):
            job = jobs[row]
            count = job.count
            while job.ticket < count:
                first = atomic_add(job.ticket, job.claim)
                if first >= count:
                    break
                end = min(first + job.claim, count)
                choose(job.number, first, end)
                atomic_add(job.done, end - first)
            spins = 0
            while job.done < count:
                spins += 1
                if spins > patience:
                    return row
        return rows

    return run_jobs


@functools.cache
def _program(layouts: Layouts, passes: tuple[Pass, ...], checked: bool) -> Program:
    buffer = Buffer("jobs", "ordered")
    tables = {**layouts.target.tables, "job": lay_out("job", buffer, JOB)}
    target = replace(layouts.target, buffers=[*layouts.target.buffers, buffer], tables=tables)
    what = None if passes == EXPORT else "this mix of rules"
    checker = Checker(target)
    vet = functools.partial(check_races, checker, passes)
    return Program([_job_runner(passes)], checker, what, checked=checked, vet=vet, by_recipe=True)


def runner_for(layouts: Layouts, passes: tuple[Pass, ...]) -> Bound:
    """It runs so many rows of the buffer `jobs`, which know these passes by their number."""
    program = _program(layouts, passes, Program.checked)
    (run_jobs,) = program.entries
    return Bound(program, run_jobs)
