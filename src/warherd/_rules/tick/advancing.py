"""The order `advance`: straight on, and a whole step or none."""

from typing import NamedTuple

from warherd._kernel.arithmetic import polar
from warherd._kernel.language import kernel, root
from warherd._rules import works
from warherd._rules.core.grid import grid_of, spot_of
from warherd._rules.core.neighbours import OTHERS, near
from warherd._rules.core.quirks import dragged_step
from warherd._rules.core.sighting import widest_near
from warherd._rules.tables import herds, manner
from warherd._rules.tick.contact import core_of
from warherd._rules.works import can_touch, storey_of

SHORTEST_PROBE = 16
BY_RUNNER, BY_STANDER, BY_ENEMY = 1, 2, 4


class Step(NamedTuple):
    stride: int
    is_free: bool
    is_behind_runners: bool


@kernel
def _barred(i: int, h: int, size: int) -> int:
    """By whom a step of a narrow size is barred."""
    herd = herds[h]
    probe = polar(size, herd.heading)
    widest = herd.radius + widest_near(i, h)
    barred = 0
    for other in near(grid_of(h), spot_of(i), max(widest + size, core_of(widest) + 2 * size), OTHERS):
        if works.rule and not can_touch(i, h, storey_of(i), other.n):
            continue
        square = other.x * other.x + other.y * other.y
        contact = herd.radius + other.radius
        notice = max(contact + size, core_of(contact) + 2 * size)
        apart = root(square)
        allowance = min(size * size + max(0, square - contact * contact), apart * (apart - core_of(contact)))
        if square < notice * notice and 2 * (other.x * probe.x + other.y * probe.y) > allowance:
            barred |= BY_RUNNER if manner.running(other.manner) else BY_STANDER
            barred |= BY_ENEMY if manner.team(other.manner) != herd.team else 0
    return barred


@kernel
def advancing_step(i: int, h: int) -> Step:
    herd = herds[h]
    stride = dragged_step(i, h)
    size = max((stride + 255) >> 8, SHORTEST_PROBE)
    barred = 0
    while True:
        barred = _barred(i, h, size)
        if herd.damage == 0 or (barred & BY_ENEMY) == 0 or size == SHORTEST_PROBE:
            break
        # A stride longer than his reach would never bring him to blows.
        size = max(size >> 1, SHORTEST_PROBE)
        stride = min(stride, size << 8)
    return Step(stride, barred == 0, (barred & (BY_RUNNER | BY_STANDER)) == BY_RUNNER)
