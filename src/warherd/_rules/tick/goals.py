"""Where a soldier is to walk until the next muster."""

from warherd._ground.plots import open_spot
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
from warherd._rules.formations import is_loose, keeps_ranks, place_about, place_now
from warherd._rules.ranged import has_ammo
from warherd._rules.tables import herds, soldiers
from warherd._rules.terrain import can_walk, ground_of
from warherd._rules.tick.flight import choose_refuge
from warherd._rules.tick.foes import DULL, can_go_straight, is_his_turn, needs_foe
from warherd._rules.tick.posts import aim_from_post, guard_post
from warherd._rules.ways import CUT_OFF, STRAIGHT, aim_by, find_way

STRAY = 10 * c.NEAR_METRE
ENVELOP = 64 * c.NEAR_METRE


@kernel
def _must_break_ranks(i: int, h: int) -> bool:
    herd = herds[h]
    spot = spot_of(i)
    fine = place_now(i, h)
    place = Vec(narrowed(fine.x), narrowed(fine.y))
    if herd.order == c.ATTACK:
        if not is_within(place.x - spot.x, place.y - spot.y, STRAY):
            return True
        # A shooter who is left out of range when the ranks halt walks up by himself.
        left_out = herd.halted != 0 and herd.gap != c.FAR and not soldiers[i].in_range
        if herd.shot_range != 0 and (left_out or not has_ammo(i, h)):
            return True
    return not can_walk(h, spot, place)


@kernel
def _envelop(i: int, h: int, enemy: Vec) -> Vec:
    """Wings that overlap the enemy go on past his corner, rather than pile up on it."""
    spot = spot_of(i)
    distance = length_of(enemy.x - spot.x, enemy.y - spot.y)
    way = bearing(enemy.x - spot.x, enemy.y - spot.y)
    inward = turn_between(herds[h].course, way)
    outward = 0
    if soldiers[i].blocked and abs(inward) > 2 * c.VEER:
        outward = 2 * c.VEER
    elif distance > c.CLOSE and abs(inward) > c.VEER and abs(inward) < c.TURN // 4:
        outward = abs(inward)
    if outward == 0 or distance > ENVELOP:
        return enemy
    ahead = polar(distance, way - signed_like(outward, inward))
    aim = Vec(spot.x + ahead.x, spot.y + ahead.y)
    return aim if can_walk(h, spot, aim) else enemy


@kernel
def choose_goal(i: int, h: int, enemy: int, is_threatened: bool, tick: int) -> int:
    """Returns his way, as `find_way` gives it."""
    me = soldiers[i]
    herd = herds[h]
    spot = spot_of(i)
    attacks = herd.order == c.ATTACK and herd.routing == 0
    holds = herd.order < c.ATTACK and herd.routing == 0
    if holds and (herd.order == c.ADVANCE or herd.step == 0):
        return STRAIGHT
    goal = spot
    if herd.routing != 0:
        goal = choose_refuge(i, h, enemy, tick)
    elif holds:
        goal = guard_post(i, h, is_threatened, tick)
        if not me.loose:
            return STRAIGHT
    elif not attacks:
        place = place_about(i, h, Vec(herd.goal_x, herd.goal_y), direction_of(herd.goal_heading))
        goal = Vec(narrowed(place.x), narrowed(place.y))
    elif enemy != c.NONE:
        goal = spot_of(enemy)
    elif herd.gap != c.FAR and not needs_foe(i, h):
        # In case the ranks break at this muster.
        onward = polar(c.CONTACT, herd.course)
        goal = Vec(spot.x + onward.x, spot.y + onward.y)
    way = STRAIGHT
    aim = goal
    is_plain = herd.atlas == 0 or herd.step == 0 or (attacks and enemy == c.NONE)
    if not is_plain and not (attacks and has_ammo(i, h) and can_go_straight(i, h, goal)):
        way = find_way(h, spot, goal, me.via, is_his_turn(i, h, DULL, tick) or tick == 0)
        aim = aim_by(h, spot, way, goal) if way > 0 else open_spot(ground_of(h), goal)
    is_cut_off = attacks and way == CUT_OFF
    if keeps_ranks(i, h) and ((way != STRAIGHT and not attacks) or _must_break_ranks(i, h)):
        me.loose = True
    me.via = max(way, 0)
    if is_cut_off:
        aim = spot
    elif attacks and is_loose(i, h) and herd.gap <= c.CONTACT and way == STRAIGHT:
        aim = _envelop(i, h, aim)
    if holds:
        aim_from_post(i, aim if way > 0 else goal)
    else:
        me.aim_x = aim.x << 8
        me.aim_y = aim.y << 8
    return way
