"""The order `retire`: the steps of a man who backs away, and goes on fighting."""

from warherd._kernel.arithmetic import Vec, bearing, clamped, length_of, turn_between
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
def way_back(i: int, h: int) -> Vec:
    goal = walking_to(i, h)
    return Vec(goal.x - soldiers[i].x, goal.y - soldiers[i].y)


@kernel
def yielding_stride(i: int, h: int) -> int:
    """Of one who is at blows. He does not push on into the enemy, or this would be the best way to attack."""
    back = way_back(i, h)
    if abs(turn_between(soldiers[i].heading, bearing(back.x, back.y))) <= c.FRONT_ARC:
        return 0
    return clamped(length_of(back.x, back.y) - c.NEAR_ENOUGH, 0, backward_step(i, h))
