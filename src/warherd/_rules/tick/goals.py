"""Where a soldier is to walk until the next muster."""

from warherd._kernel.arithmetic import (
    Vec,
    bearing,
    direction_of,
    is_within,
    length_of,
    narrowed,
    polar,
    signed_like,
    turn_between,
)
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules.core.grid import spot_of
from warherd._rules.formations import is_loose, keeps_ranks, place_about, place_now, take_detour
from warherd._rules.morale import refuge_of
from warherd._rules.ranged import has_ammo
from warherd._rules.tables import herds, soldiers
from warherd._rules.terrain import can_hit, can_walk, way_round

STRAY = 10 * c.NEAR_METRE
ENVELOP = 64 * c.NEAR_METRE


@kernel
def must_break_ranks(i: int, h: int, goal: Vec) -> bool:
    herd = herds[h]
    spot = spot_of(i)
    fine = place_now(i, h)
    place = Vec(narrowed(fine.x), narrowed(fine.y))
    end = goal
    if herd.order == c.ATTACK:
        if not is_within(place.x - spot.x, place.y - spot.y, STRAY):
            return True
        if herd.shot_range != 0 and not has_ammo(i, h):
            return True
        if herd.shot_range != 0 and herd.ground != 0 and can_hit(h, spot, goal):
            # Water between them is no matter to an archer, if he can get in range on this bank.
            walk = max(length_of(goal.x - spot.x, goal.y - spot.y) - 3 * herd.shot_range // 4, 0)
            ahead = polar(walk, bearing(goal.x - spot.x, goal.y - spot.y))
            end = Vec(spot.x + ahead.x, spot.y + ahead.y)
    return not (can_walk(h, spot, end) and can_walk(h, spot, place))


@kernel
def envelop(i: int, h: int, enemy: Vec) -> None:
    """Wings that overlap the enemy go on past his corner, rather than pile up on it."""
    spot = spot_of(i)
    distance = length_of(enemy.x - spot.x, enemy.y - spot.y)
    way = bearing(enemy.x - spot.x, enemy.y - spot.y)
    inward = turn_between(herds[h].course, way)
    blocked = soldiers[i].blocked
    outward = 0
    if blocked and abs(inward) > c.VEER:
        outward = min(abs(inward), 2 * c.VEER)
    elif distance > c.CLOSE and abs(inward) < c.TURN // 4:
        outward = abs(inward)
    if outward != 0:
        aim = polar(distance << 8, way - signed_like(outward, inward))
        soldiers[i].aim_x = soldiers[i].x + aim.x
        soldiers[i].aim_y = soldiers[i].y + aim.y


@kernel
def choose_goal(i: int, h: int, enemy: Vec, tick: int) -> None:
    me = soldiers[i]
    herd = herds[h]
    spot = spot_of(i)
    goal = enemy
    if herd.routing != 0:
        goal = refuge_of(h, spot)
    elif herd.order < c.ATTACK:
        return
    elif herd.order != c.ATTACK:
        place = place_about(i, h, Vec(herd.goal_x, herd.goal_y), direction_of(herd.goal_heading))
        goal = Vec(narrowed(place.x), narrowed(place.y))
    if herd.detouring != 0 and soldiers[i].blocked:
        take_detour(i, h, tick)
        return
    if keeps_ranks(i, h) and must_break_ranks(i, h, goal):
        me.loose = True
    if is_loose(i, h):
        aim = way_round(i, h, goal)
        me.aim_x = aim.x << 8
        me.aim_y = aim.y << 8
        engaged = herd.order == c.ATTACK and herd.routing == 0 and herd.gap <= c.CONTACT
        if engaged and me.waypoint == 0 and is_within(goal.x - spot.x, goal.y - spot.y, ENVELOP):
            envelop(i, h, goal)
    else:
        me.aim_x = goal.x << 8
        me.aim_y = goal.y << 8
