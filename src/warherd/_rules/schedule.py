"""The passes, and their order. Each ends before the next begins, so a pass may read whatever earlier ones wrote."""

from collections.abc import Callable
from dataclasses import dataclass

from warherd._kernel.language import Switch, name_of
from warherd._rules import blasts, charts, conditions, manoeuvres, raising, traces, works
from warherd._rules import constants as c
from warherd._rules.core import grid
from warherd._rules.tick import (
    bursting,
    export,
    export_marks,
    export_works,
    muster,
    outcome,
    resting,
    scouting,
    skirmishing,
    soldier,
    storming,
    watching,
)


@dataclass(frozen=True, eq=False)
class Pass:
    kernel: Callable[[int], None]  # it takes the number of an invocation
    over: str  # the column of `totals` that holds the number of its items
    group: int = 1  # items to an invocation
    span: Callable[[int, int], None] | None = None  # a group's work, from any first item to any end
    needs: Switch | None = None  # without which it does nothing

    @property
    def name(self) -> str:
        return name_of(self.kernel)


ACT = Pass(soldier.act, "soldiers")
STORM = Pass(storming.storm, "soldiers", needs=works.rule)
BURST = Pass(bursting.burst, "soldiers", needs=blasts.rule)
SCAN = Pass(grid.scan, "chunks")
SETTLE = Pass(soldier.settle, "soldiers")
SCOUT = Pass(scouting.scout, "soldiers", c.SCOUT_GROUP, scouting.scout_span)

NOTE_STIRRING, KEEP_AWAKE = Pass(resting.note_stirring, "soldiers"), Pass(resting.keep_awake, "soldiers")

MUSTER = (
    Pass(muster.start_muster, "herds"),
    Pass(muster.count_herds, "soldiers", c.COUNT_GROUP, muster.count_span),
    Pass(muster.sum_up, "herds"),
    Pass(charts.chart, "herds", needs=works.rule),
    Pass(skirmishing.mind_threats, "soldiers", needs=manoeuvres.EVASION),
    SCOUT,
    Pass(muster.command, "herds"),
)
TICK = (Pass(outcome.start_tick, "herds"), STORM, ACT, BURST, SCAN, SETTLE, Pass(outcome.judge, "worlds"))
# Who may rest is known only once the herds have taken their first step.
MUSTER_TICK = (*MUSTER, TICK[0], NOTE_STIRRING, KEEP_AWAKE, *TICK[1:])
WAKE_UP = Pass(resting.wake_up, "soldiers")
BEFORE_RISING = (Pass(resting.wake_early, "soldiers", needs=raising.rule), *TICK)
EVE_OF_MUSTER = (WAKE_UP, *TICK[:-1], Pass(watching.watch, "soldiers", needs=conditions.rule), TICK[-1])
REGRID = (Pass(grid.recount, "soldiers"), SCAN, Pass(grid.rewrite, "soldiers"))
PASSES = tuple(dict.fromkeys((*MUSTER_TICK, *BEFORE_RISING, *EVE_OF_MUSTER, *REGRID)))
EXPORT = (
    Pass(export.export_herd, "herds"),
    Pass(export.export_centres, "soldiers", c.COUNT_GROUP, export.centre_span),
    Pass(export.export_soldier, "soldiers"),
    Pass(export_marks.export_marks, "soldiers"),
    Pass(export_works.export_lifts, "soldiers", needs=works.rule),
    Pass(export_works.export_shot_lifts, "soldiers", needs=works.rule),
    Pass(export_works.export_last_shot, "soldiers", needs=traces.LAST_SHOTS),
)


def passes_for(first_tick: int, ticks: int) -> list[Pass]:
    special = {0: MUSTER_TICK, c.MUSTER_TICKS - 2: BEFORE_RISING, c.MUSTER_TICKS - 1: EVE_OF_MUSTER}
    passes: list[Pass] = []
    for tick in range(first_tick, first_tick + ticks):
        passes += special.get(tick % c.MUSTER_TICKS, TICK)
    return passes
