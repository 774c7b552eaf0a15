"""When generals think, and what passes between them and a world."""

from collections.abc import Iterable

from warherd._general.general import command
from warherd._rules import constants as c
from warherd._scenario.plan import OrderPlan, Plan
from warherd._schema.enums import Task
from warherd._state.records import Rows

_PERIOD = 2 * c.SECOND
_FIRST = c.MUSTER_TICKS  # so that the opening state is the same with any general


def ticks_to_council(tick: int) -> int:
    """To the next after this tick."""
    return (_FIRST - tick - 1) % _PERIOD + 1


def is_council(tick: int) -> bool:
    return tick % _PERIOD == _FIRST


def hold_council(plan: Plan, view: Rows, herds: Rows, tick: int) -> list[OrderPlan]:
    """The orders of all a world's generals, who see the same view. Their memory in `herds` is changed."""
    return command(plan, view, herds, tick)


def note_others_orders(plan: Plan, herds: Rows, ordered: Iterable[int], tick: int) -> None:
    """A general leaves a herd alone for a while after anybody else has given it an order."""
    for h in ordered:
        if plan.generals[plan.herds[h].side]:
            herds["task"][h], herds["task_since"][h], herds["task_foe"][h] = Task.OBEY, tick, 0
