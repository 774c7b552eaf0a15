"""The Numba side of a dispatch: threads claim runs of invocations from a shared ticket until none is left."""

from typing import Any

from warherd._rules import constants as c
from warherd._rules import schedule
from warherd._rules.compiling import Compiled
from warherd._rules.core.grid import recount, rewrite, scan
from warherd._rules.formations import march
from warherd._rules.jit import Buffers, atomic_add, buffers_at, published, publishing_add, twin
from warherd._rules.morale import update_morale
from warherd._rules.tick.export import export_centres, export_herd, export_soldier
from warherd._rules.tick.muster import command, count_herds, sum_up
from warherd._rules.tick.outcome import judge
from warherd._rules.tick.scouting import scout
from warherd._rules.tick.soldier import begin, engage, finish, go, settle, strike
from warherd._schema.frame import FRAME_ARROW, FRAME_SOLDIER

_PATIENCE = 150_000  # spins, which last about as long as a small claim

_number = schedule.PASSES.index
UPDATE_MORALE, COUNT_HERDS, SUM_UP = (
    _number(schedule.UPDATE_MORALE),
    _number(schedule.COUNT_HERDS),
    _number(schedule.SUM_UP),
)
SCOUT, COMMAND, MARCH = _number(schedule.SCOUT), _number(schedule.COMMAND), _number(schedule.MARCH)
ACT, SCAN, SETTLE = _number(schedule.ACT), _number(schedule.SCAN), _number(schedule.SETTLE)
JUDGE, RECOUNT = _number(schedule.JUDGE), _number(schedule.RECOUNT)


@twin
def act(s: Buffers, i: int) -> None:
    stage = begin(s, i)
    if stage == c.STAGE_ENGAGE:
        stage = engage(s, i)
    if stage == c.STAGE_STRIKE:
        strike(s, i)
    elif stage == c.STAGE_WALK:
        go(s, i)


def _run_passes(addresses: Any, passes: Any, ticket: Any, done: Any) -> bool:
    """Each row of `passes` is a kernel, its invocations and how many to claim at once.

    Any number of threads may join in at any time. False if another is slow to finish its claim: rest, and call again.
    """
    s = buffers_at(addresses)
    for row in range(len(passes)):
        kernel, count, claim = passes[row, 0], passes[row, 1], passes[row, 2]
        while published(ticket, row) < count:
            first = atomic_add(ticket, row, claim)
            if first >= count:
                break
            end = min(first + claim, count)
            if kernel == ACT:
                for i in range(first, end):
                    act(s, i)
                # Apart, because its atomic would stop the processor from overlapping one soldier with the next.
                for i in range(first, end):
                    finish(s, i)
            elif kernel == SETTLE:
                for i in range(first, end):
                    settle(s, i)
            else:
                for i in range(first, end):
                    if kernel == SCAN:
                        scan(s, i)
                    elif kernel == SCOUT:
                        scout(s, i)
                    elif kernel == COUNT_HERDS:
                        count_herds(s, i)
                    elif kernel == MARCH:
                        march(s, i)
                    elif kernel == JUDGE:
                        judge(s, i)
                    elif kernel == UPDATE_MORALE:
                        update_morale(s, i)
                    elif kernel == SUM_UP:
                        sum_up(s, i)
                    elif kernel == COMMAND:
                        command(s, i)
                    elif kernel == RECOUNT:
                        recount(s, i)
                    else:
                        rewrite(s, i)
            publishing_add(done, row, end - first)
        spins = 0
        while published(done, row) < count:
            spins += 1
            if spins > _PATIENCE:
                return False
    return True


def _export_frame(addresses: Any, frame_soldiers: Any, frame_arrows: Any, frame_herds: Any) -> None:
    s = buffers_at(addresses)
    for h in range(s.tables[c.HERD_COUNT]):
        export_herd(s, frame_herds, h)
    for group in range(len(frame_soldiers) // c.COUNT_GROUP + 1):
        export_centres(s, frame_herds, group)
    for i in range(len(frame_soldiers)):
        export_soldier(s, frame_soldiers, frame_arrows, i)


run_passes = Compiled(_run_passes, ["i8[::1]", "i8[:, ::1]", "i4[::1]", "i4[::1]"], "the CPU engine", calls_twins=True)
export_frame = Compiled(_export_frame, ["i8[::1]", FRAME_SOLDIER, FRAME_ARROW, "i4[::1]"])
