"""From a scenario's decimals to integers. Only + - * / and rounding touch them, so all machines agree."""

from collections.abc import Callable

import numpy as np

from warherd._rules import constants as c
from warherd._rules.declaring import Herds
from warherd._scenario.checking import folded
from warherd._scenario.kinds import Kind
from warherd._scenario.plan import Plan
from warherd._schema.angles import Integers
from warherd._schema.units import HEALTH_POINT


def points(health: float) -> int:
    return min(max(round(health * HEALTH_POINT), int(health > 0)), c.MAX_DAMAGE)


def timer(seconds: float) -> int:
    return max(round(seconds * c.SECOND * c.TIMER_TICK), c.TIMER_TICK)


def factor(times: float) -> int:
    return round(times * c.WHOLE)


def chance(probability: float) -> int:
    return round(probability * c.CERTAIN)


def narrow(metres: float) -> int:
    return round(metres * c.NEAR_METRE)


def extreme_factor(plan: Plan, kind: Kind, stat: str, pick: Callable[[int, int], int]) -> int:
    """The greatest or the least that effects can make a kind's factor for a stat."""
    product = c.WHOLE
    for effect in plan.effects:
        if effect.affects(kind):
            product = min(product * pick(factor(getattr(effect.multiply, stat)), c.WHOLE) // c.WHOLE, c.MOST_FACTOR)
    return product


def for_each_herd(plan: Plan, value: Callable[[Kind], int]) -> list[int]:
    values = list(map(value, plan.kinds))
    return [values[herd.kind] for herd in plan.herds]


def arrow_rows(rows: Herds) -> Integers:
    """How many each herd keeps for its shots in the air."""
    return rows["arrow_slots"].astype(np.int64) * rows["count"]


def beat_at(interval_factor: int) -> int:
    """How far a timer runs down in a tick."""
    return c.TIMER_TICK * c.WHOLE // max(interval_factor, c.LEAST_INTERVAL_FACTOR)


def unresisted(kind: Kind, damage_type: str) -> int:
    """The factor that his `resist` puts on a type of damage."""
    percent = next((value for name, value in kind.stats.resist.items() if folded(name) == folded(damage_type)), 0)
    return c.WHOLE - round(percent * 100)
