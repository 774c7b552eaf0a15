"""When generals think, and how they learn of others' orders."""

from collections.abc import Iterable

from warherd._rules import constants as c
from warherd._scenario.plan import Plan
from warherd._schema.enums import Task
from warherd._state.records import Rows

_PERIOD = 2 * c.SECOND
_FIRST = c.MUSTER_TICKS  # so that the opening state is the same with any general


def ticks_to_council(tick: int) -> int:
    """To the next after this tick."""
    return (_FIRST - tick - 1) % _PERIOD + 1


def is_council(tick: int) -> bool:
    return tick % _PERIOD == _FIRST


def note_others_orders(plan: Plan, herds: Rows, ordered: Iterable[int], tick: int) -> None:
    """A general leaves a herd alone for a while after anybody else has given it an order."""
    for h in ordered:
        if plan.generals[plan.herds[h].side]:
            herds["task"][h], herds["task_since"][h], herds["task_foe"][h] = Task.OBEY, tick, 0
