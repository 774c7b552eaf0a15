"""Men who stand far from anything that stirs are left out of the ticks, and of the grid, from one muster to the next.

It changes no result: their ticks would change nothing, and nobody can come near enough to see that they are missing.
"""

from warherd._kernel.arithmetic import length_of
from warherd._kernel.language import kernel, root
from warherd._rules import constants as c
from warherd._rules import hooks, raising
from warherd._rules.core.grid import is_standing, spot_of, spot_on_field
from warherd._rules.core.squares import STIRRING_BIT, any_square_near, mark_square, square_of
from warherd._rules.core.wounds import tick_of
from warherd._rules.formations import is_loose
from warherd._rules.ranged import mark_of
from warherd._rules.tables import MEN_MAY_REST, herds, look, soldiers
from warherd._rules.tick.contact import HEADWAY
from warherd._rules.tick.posts import walking_to
from warherd._rules.tick.walking import heading_in_place


@kernel
def _is_still(i: int, h: int) -> bool:
    """Whether his ticks would change nothing until the next muster, if he were left alone."""
    me = soldiers[i]
    herd = herds[h]
    word = me.look
    if look.state(word) != c.IDLE or not look.settled(word) or look.pain(word) != 0 or not me.calm:
        return False
    if look.routing(word) or look.shooting(word) or herd.routing != 0 or me.timer != herd.windup:
        return False
    if me.moved or me.jostled or me.engaged or me.in_range:
        return False
    if herd.step == 0 or look.blocked(word) or (herd.order == c.HOLD and not me.loose):
        return True
    if herd.order < c.ATTACK or me.via != 0 or not (is_loose(i, h) or herd.marching == 0):
        return False
    goal = walking_to(i, h)
    return length_of(goal.x - me.x, goal.y - me.y) < c.NEAR_ENOUGH and look.heading(word) == heading_in_place(i, h)


@kernel
def note_stirring(i: int) -> None:
    me = soldiers[i]
    h = me.herd
    tick = tick_of(h)
    if not is_standing(me.look):
        me.resting = True
    elif MEN_MAY_REST and tick != c.NONE:
        is_still = hooks.may_rest(_is_still(i, h), i, h)
        me.resting = is_still
        if not is_still:
            mark_square(h, square_of(spot_of(i)), STIRRING_BIT, tick)
        if me.in_range:
            # He will choose a victim from those about his mark.
            mark_square(h, square_of(spot_on_field(h, mark_of(i))), STIRRING_BIT, tick)


@kernel
def _stirring_spreads(h: int) -> int:
    """How far from one who stirs anybody may be seen before the next muster.

    Each tick, a jostle can pass on by one body and one step. The last to get it looks about him, or strikes.
    """
    herd = herds[h]
    hop = 2 * herd.bulky_radius + (herd.bulky_step >> 8) + c.CORE_MARGIN
    return max((c.MUSTER_TICKS + 3) * hop + herd.alarm + root(HEADWAY * herd.bulky_step), c.STIRRING_REACH)


@kernel
def keep_awake(i: int) -> None:
    me = soldiers[i]
    h = me.herd
    tick = tick_of(h)
    if MEN_MAY_REST and tick != c.NONE and me.resting and is_standing(me.look):
        me.resting = not any_square_near(h, spot_of(i), STIRRING_BIT, _stirring_spreads(h), tick)


@kernel
def wake_up(i: int) -> None:
    """In the tick before a muster, whose searches must find everybody in the grid."""
    if MEN_MAY_REST and soldiers[i].resting and is_standing(soldiers[i].look):
        soldiers[i].resting = False


@kernel
def wake_early(i: int) -> None:
    """A tick sooner where the dead can rise: they act in the tick before a muster, and may be anywhere."""
    if raising.rule:
        wake_up(i)
