"""The passes, and their order. Each ends before the next begins, so a pass may read whatever earlier ones wrote."""

from collections.abc import Callable
from dataclasses import dataclass

from warherd._kernel.language import name_of
from warherd._rules import constants as c
from warherd._rules.core import grid
from warherd._rules.tick import export, muster, outcome, resting, scouting, soldier


@dataclass(frozen=True, eq=False)
class Pass:
    kernel: Callable[[int], None]  # it takes the number of an invocation
    over: str  # the column of `totals` that holds the number of its items
    group: int = 1  # items to an invocation
    span: Callable[[int, int], None] | None = None  # a group's work, from any first item to any end

    @property
    def name(self) -> str:
        return name_of(self.kernel)


ACT = Pass(soldier.act, "soldiers")
SCAN = Pass(grid.scan, "chunks")
SETTLE = Pass(soldier.settle, "soldiers")
SCOUT = Pass(scouting.scout, "soldiers", c.SCOUT_GROUP, scouting.scout_span)

NOTE_STIRRING, KEEP_AWAKE = Pass(resting.note_stirring, "soldiers"), Pass(resting.keep_awake, "soldiers")

MUSTER = (
    Pass(muster.start_muster, "herds"),
    Pass(muster.count_herds, "soldiers", c.COUNT_GROUP, muster.count_span),
    Pass(muster.sum_up, "herds"),
    SCOUT,
    Pass(muster.command, "herds"),
)
TICK = (Pass(outcome.start_tick, "herds"), ACT, SCAN, SETTLE, Pass(outcome.judge, "worlds"))
# Who may rest is known only once the herds have taken their first step.
MUSTER_TICK = (*MUSTER, TICK[0], NOTE_STIRRING, KEEP_AWAKE, *TICK[1:])
WAKE_UP = Pass(resting.wake_up, "soldiers")
REGRID = (Pass(grid.recount, "soldiers"), SCAN, Pass(grid.rewrite, "soldiers"))
PASSES = tuple(dict.fromkeys((*MUSTER_TICK, WAKE_UP, *REGRID)))
EXPORT = (
    Pass(export.export_herd, "herds"),
    Pass(export.export_centres, "soldiers", c.COUNT_GROUP, export.centre_span),
    Pass(export.export_soldier, "soldiers"),
)


def passes_for(first_tick: int, ticks: int) -> list[Pass]:
    passes: list[Pass] = []
    for tick in range(first_tick, first_tick + ticks):
        passes += [WAKE_UP] * ((tick + 1) % c.MUSTER_TICKS == 0)
        passes += MUSTER_TICK if tick % c.MUSTER_TICKS == 0 else TICK
    return passes
