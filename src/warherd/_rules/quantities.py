"""From a scenario's decimals to integers. Only + - * / and rounding touch them, so all machines agree."""

from warherd._rules import constants as c
from warherd._schema.units import HEALTH_POINT


def points(health: float) -> int:
    return min(max(round(health * HEALTH_POINT), int(health > 0)), c.MAX_DAMAGE)


def timer(seconds: float) -> int:
    return max(round(seconds * c.SECOND * c.TIMER_TICK), c.TIMER_TICK)


def factor(times: float) -> int:
    return round(times * c.WHOLE)


def chance(probability: float) -> int:
    return round(probability * c.CERTAIN)
