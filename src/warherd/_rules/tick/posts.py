"""Keeping a place. Under `hold` a man leaves his post only to give way or to hit back, and then returns to it."""

from warherd._kernel.arithmetic import Vec, clamped, is_within, narrowed, pair_of, unpaired
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules.core.grid import grid_of, spot_of
from warherd._rules.core.neighbours import ENEMIES, EVERYONE, near, tie_of, ties_at
from warherd._rules.formations import is_loose, place_now
from warherd._rules.tables import herds, manner, soldiers
from warherd._rules.terrain import can_walk

GIVING_UP = 2 * c.NEAR_METRE
FARTHEST = 0x7FFF
LEASH = 8 * c.NEAR_METRE


@kernel
def leave_post(i: int) -> None:
    me = soldiers[i]
    if not me.loose:
        me.loose = True
        me.aim_x = me.x
        me.aim_y = me.y
        me.place = 0


@kernel
def is_swinging(i: int, h: int) -> bool:
    """Whether he goes for an enemy, and not for a place."""
    herd = herds[h]
    is_roused = herd.order == c.HOLD and soldiers[i].loose and soldiers[i].place != 0 and soldiers[i].via == 0
    return herd.routing == 0 and (is_roused or (herd.order == c.ATTACK and is_loose(i, h)))


@kernel
def walking_to(i: int, h: int) -> Vec:
    return Vec(soldiers[i].aim_x, soldiers[i].aim_y) if is_loose(i, h) else place_now(i, h)


@kernel
def _is_place_taken(i: int, h: int) -> bool:
    herd = herds[h]
    goal = walking_to(i, h)
    place = Vec(narrowed(goal.x), narrowed(goal.y))
    way = Vec(place.x - spot_of(i).x, place.y - spot_of(i).y)
    if is_within(way.x, way.y, c.NEAR_ENOUGH >> 8) or not is_within(way.x, way.y, GIVING_UP + 4 * herd.radius):
        return False
    for other in near(grid_of(h), place, herd.radius + herd.bulky_radius, EVERYONE):
        square = other.x * other.x + other.y * other.y
        contact = herd.radius + other.radius
        has_given_up = manner.settled(other.manner) and manner.blocked(other.manner)
        if square < min(contact * contact, way.x * way.x + way.y * way.y) and not has_given_up:
            return True
    return False


@kernel
def mind_his_place(i: int, h: int) -> None:
    """A man who finds his place taken gives up, and waits beside it. Else the two would shove each other for ever."""
    herd = herds[h]
    me = soldiers[i]
    has_place = (
        me.loose if herd.order == c.HOLD else (herd.order >= c.ATTACK and (is_loose(i, h) or herd.marching == 0))
    )
    has_place = has_place and herd.routing == 0 and me.via == 0 and not me.engaged and not is_swinging(i, h)
    if has_place and _is_place_taken(i, h):
        me.settled = True
        me.blocked = True
    elif me.blocked:
        me.settled = False


@kernel
def _attacker_near(i: int, h: int, tick: int) -> Vec:
    """The offset to the nearest enemy who is at blows, or FAR."""
    ties = ties_at(h, tick)
    best = Vec(c.FAR, c.FAR)
    best_tie = 0
    least = c.FAR
    for other in near(grid_of(h), spot_of(i), c.ALARM, ENEMIES):
        square = other.x * other.x + other.y * other.y
        if manner.engaged(other.manner) and square <= least:
            tie = tie_of(ties, other.n)
            if square < least or tie < best_tie:
                best = Vec(other.x, other.y)
                best_tie = tie
                least = square
    return best


@kernel
def post_of(i: int) -> Vec:
    me = soldiers[i]
    back = unpaired(me.place)
    return Vec(me.aim_x + (back.x << 8), me.aim_y + (back.y << 8)) if me.loose else Vec(me.x, me.y)


@kernel
def guard_post(i: int, h: int, is_threatened: bool, tick: int) -> Vec:
    """The spot of an attacker near his post, or else of the post."""
    spot = spot_of(i)
    fine = post_of(i)
    post = Vec(narrowed(fine.x), narrowed(fine.y))
    offset = _attacker_near(i, h, tick) if is_threatened and herds[h].damage != 0 else Vec(c.FAR, c.FAR)
    if offset.x != c.FAR:
        enemy = Vec(spot.x + offset.x, spot.y + offset.y)
        if is_within(enemy.x - post.x, enemy.y - post.y, LEASH) and can_walk(h, spot, enemy):
            leave_post(i)
            return enemy
    return post


@kernel
def aim_from_post(i: int, aim: Vec) -> None:
    """Aim at a spot, and keep the way back from there."""
    me = soldiers[i]
    post = post_of(i)
    x = clamped(aim.x - narrowed(post.x), -FARTHEST, FARTHEST)
    y = clamped(aim.y - narrowed(post.y), -FARTHEST, FARTHEST)
    me.aim_x = post.x + (x << 8)
    me.aim_y = post.y + (y << 8)
    me.place = pair_of(-x, -y)
