"""Making a move: what the ground, the field's edge and others' cores leave of it."""

from typing import NamedTuple

from warherd._ground.plots import open_spot
from warherd._ground.sites import STEP
from warherd._kernel.arithmetic import Vec, bearing, direction_of, narrowed, pair_of, polar, times_unit
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules.charges import is_staggering
from warherd._rules.core.grid import spot_of
from warherd._rules.tables import herds, soldiers
from warherd._rules.terrain import ground_of, is_open_ground
from warherd._rules.tick.contact import press_through
from warherd._rules.tick.posts import leave_post
from warherd._rules.works import CLEAR, barrier_between, has_works, level_under

SLIDE = 5 * c.TURN // 64
SLIDES = 6


class Allowed(NamedTuple):
    shift: Vec  # fine
    share: int  # how much of the move others leave him, in 256ths; 0 if he cannot move


@kernel
def _times(move: Vec, part: int) -> Vec:
    return Vec(times_unit(move.x, part), times_unit(move.y, part))


@kernel
def _rotated(move: Vec, way: Vec) -> Vec:
    x = times_unit(move.x, way.x) - times_unit(move.y, way.y)
    return Vec(x, times_unit(move.x, way.y) + times_unit(move.y, way.x))


@kernel
def limited(move: Vec, most: int) -> Vec:
    size = abs(move.x) + abs(move.y)
    return _times(move, (most << 10) // size << 4) if size > most else move


@kernel
def _leaps_from(i: int, h: int) -> int:
    """His lift if he may cross an edge: thrown, or between a ladder and the walkway. Otherwise NONE."""
    me = soldiers[i]
    may_leap = me.at_top or (me.descending and me.aloft == 0) or is_staggering(i, h)
    if not may_leap or me.lift <= STEP:
        return c.NONE
    # One who has begun to fall cannot be knocked back on.
    return me.lift - STEP if me.falling != 0 else me.lift


@kernel
def _is_passable(i: int, h: int, move: Vec) -> bool:
    end = Vec(soldiers[i].x + move.x, soldiers[i].y + move.y)
    if abs(end.x) > herds[h].half_x or abs(end.y) > herds[h].half_y:
        return False
    if soldiers[i].afield:
        return True
    there = Vec(narrowed(end.x), narrowed(end.y))
    if has_works(h):
        leaps_from = _leaps_from(i, h)
        is_held = leaps_from == c.NONE and (soldiers[i].aloft != 0 or soldiers[i].climbing)
        return not is_held and barrier_between(h, spot_of(i), there, leaps_from) == CLEAR
    return is_open_ground(h, spot_of(i), there)


@kernel
def _along_the_ground(i: int, h: int, move: Vec, size: int, slides: bool) -> Vec:
    """The move, or the part of it that slides along an obstacle or the field's edge."""
    me = soldiers[i]
    for attempt in range(SLIDES + 1 if slides else 1):
        is_left = ((attempt & 1) != 0) == me.veers_left
        slide = move
        if attempt != 0:
            turn = direction_of(((attempt + 1) >> 1) * SLIDE)
            slide = _rotated(_times(move, max(turn.x, c.UNIT // 2)), Vec(turn.x, turn.y if is_left else -turn.y))
        if _is_passable(i, h, slide):
            if attempt != 0:
                me.veers_left = is_left
            return slide
    if herds[h].atlas != 0 and not has_works(h):
        # A snapshot from other rules can leave a man nearer to a wall than he could now walk.
        spot = spot_of(i)
        free = open_spot(ground_of(h), spot)
        if free.x != spot.x or free.y != spot.y:
            return polar(size >> 1, bearing(free.x - spot.x, free.y - spot.y))
    return Vec(0, 0)


@kernel
def allowed_of(i: int, h: int, wanted: Vec, way: Vec, nearest: int, slides: bool) -> Allowed:
    """`wanted` goes ahead and to the left of the direction `way`. No core is nearer than `nearest`."""
    size = abs(wanted.x) + abs(wanted.y)
    if size == 0:
        return Allowed(wanted, 0)
    move = _along_the_ground(i, h, _rotated(wanted, way), size, slides)
    share = 256
    if (move.x | move.y) != 0 and 2 * ((size >> 8) + 2) > nearest:
        share = press_through(i, h, move, (size >> 8) + 2)
        if share < 256:
            move = _times(move, share << 6)
            share = share if _is_passable(i, h, move) else 0
    return Allowed(move, share if (move.x | move.y) != 0 else 0)


@kernel
def shift(i: int, h: int, move: Vec) -> None:
    me = soldiers[i]
    if herds[h].order == c.HOLD and herds[h].routing == 0:
        leave_post(i, h)
    leaps = has_works(h) and _leaps_from(i, h) != c.NONE
    me.x += move.x
    me.y += move.y
    if leaps:
        above = me.lift - level_under(i, h)
        me.aloft = above if above > STEP else 0
    me.moved = True
    me.motion = pair_of(move.x >> 3, move.y >> 3)
