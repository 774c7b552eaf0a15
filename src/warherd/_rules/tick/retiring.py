"""The order `retire`: the steps of a man who backs away, and goes on fighting."""

from warherd._kernel.arithmetic import length_of
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules.core.quirks import dragged_step
from warherd._rules.formations import is_loose
from warherd._rules.manoeuvres import CATCHING_UP, RETIRING_PACE
from warherd._rules.tables import soldiers
from warherd._rules.tick.posts import walking_to


@kernel
def backward_step(i: int, h: int) -> int:
    """In ranks the anchor sets the pace, and he has some to spare for what blows and shots cost him."""
    return dragged_step(i, h) * (RETIRING_PACE if is_loose(i, h) else CATCHING_UP) >> 3


@kernel
def yielding_stride(i: int, h: int) -> int:
    """Of one who is at blows."""
    goal = walking_to(i, h)
    remaining = length_of(goal.x - soldiers[i].x, goal.y - soldiers[i].y)
    return min(max(remaining - c.NEAR_ENOUGH, 0), backward_step(i, h))
