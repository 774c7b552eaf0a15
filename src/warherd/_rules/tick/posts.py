"""Keeping a place. A man leaves it only to give way or to hit back, and then returns to it."""

from warherd._kernel.arithmetic import Vec, clamped, is_within, narrowed, pair_of, unpaired
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules.core.grid import grid_of, spot_of, weight_of
from warherd._rules.core.neighbours import ENEMIES, EVERYONE, near, position_of, tie_of, ties_at
from warherd._rules.formations import is_loose, place_now
from warherd._rules.manoeuvres import is_evading
from warherd._rules.tables import herds, manner, neighbours, soldiers
from warherd._rules.terrain import can_walk
from warherd._rules.tick.contact import goes_first
from warherd._rules.works import storey_of

GIVING_UP = 2 * c.NEAR_METRE
FARTHEST = 0x7FFF
AT_HAND = 5 * c.NEAR_METRE // 2  # a ladder
LEASH = 2 * c.NEAR_METRE  # beyond his alarm


@kernel
def leave_post(i: int, h: int) -> None:
    me = soldiers[i]
    if herds[h].order == c.HOLD and not me.loose:
        me.aim_x = me.x
        me.aim_y = me.y
        me.place = 0
    me.loose = True


@kernel
def is_swinging(i: int, h: int) -> bool:
    """Whether he goes for an enemy, and not for a place."""
    herd = herds[h]
    seeks = is_loose(i, h) and not is_evading(i, h)
    return herd.routing == 0 and (seeks if herd.order == c.ATTACK else soldiers[i].foe != 0)


@kernel
def walking_to(i: int, h: int) -> Vec:
    return Vec(soldiers[i].aim_x, soldiers[i].aim_y) if is_loose(i, h) else place_now(i, h)


@kernel
def _is_place_taken(i: int, h: int) -> bool:
    herd = herds[h]
    goal = walking_to(i, h)
    place = Vec(narrowed(goal.x), narrowed(goal.y))
    way = Vec(place.x - spot_of(i).x, place.y - spot_of(i).y)
    has_arrived = is_within(way.x, way.y, c.NEAR_ENOUGH >> 8) and soldiers[i].settled
    if has_arrived or not is_within(way.x, way.y, GIVING_UP + 4 * herd.radius):
        return False
    weight = weight_of(i, h)
    own_number = i - herd.world_first
    for other in near(grid_of(h), place, herd.radius + herd.bulky_radius, EVERYONE):
        contact = herd.radius + other.radius
        # One who is a little off his own place only needs a nudge.
        is_on_it = is_within(other.x, other.y, max(contact - (c.NEAR_ENOUGH >> 8), contact >> 1))
        number = neighbours[other.n].id
        if is_on_it and number != own_number:
            is_nearer = other.x * other.x + other.y * other.y < way.x * way.x + way.y * way.y
            stays = not manner.blocked(other.manner) if manner.settled(other.manner) else is_nearer
            if stays or goes_first(neighbours[other.n].weight, number, weight, own_number):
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
    has_place = has_place and not is_evading(i, h) and not me.diverted
    if has_place and _is_place_taken(i, h):
        me.settled = True
        me.blocked = True
    elif me.blocked:
        me.settled = False


@kernel
def _attacker_near(i: int, h: int, tick: int) -> int:
    """The nearest neighbour who is an enemy and at blows, or near the top of a ladder to his walkway; or NONE."""
    storey = storey_of(i)
    ties = ties_at(h, tick)
    best = c.NONE
    best_tie = 0
    least = c.FAR
    for other in near(grid_of(h), spot_of(i), herds[h].alarm, ENEMIES):
        square = other.x * other.x + other.y * other.y
        is_coming_up = storey > 1 and neighbours[other.n].climbing and neighbours[other.n].storey + 3 >= storey
        if (manner.engaged(other.manner) or (is_coming_up and square <= AT_HAND * AT_HAND)) and square <= least:
            tie = tie_of(ties, other.n)
            if square < least or tie < best_tie:
                best = other.n
                best_tie = tie
                least = square
    return best


@kernel
def post_of(i: int) -> Vec:
    me = soldiers[i]
    back = unpaired(me.place)
    return Vec(me.aim_x + (back.x << 8), me.aim_y + (back.y << 8)) if me.loose else Vec(me.x, me.y)


@kernel
def guard(i: int, h: int, place: Vec, tick: int) -> Vec:
    """The spot of an attacker near his place, who becomes his foe; or else the place."""
    herd = herds[h]
    n = _attacker_near(i, h, tick) if herd.damage != 0 and herd.step != 0 else c.NONE
    if n != c.NONE:
        enemy = position_of(n)
        is_near = is_within(enemy.x - place.x, enemy.y - place.y, herd.alarm + LEASH)
        if is_near and ((neighbours[n].climbing and storey_of(i) > 1) or can_walk(h, spot_of(i), enemy)):
            soldiers[i].foe = neighbours[n].id + 1
            soldiers[i].in_range = soldiers[i].in_range and not neighbours[n].climbing
            leave_post(i, h)
            return enemy
    return place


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
