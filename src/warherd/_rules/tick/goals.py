"""Where a soldier is to walk until the next muster."""

from warherd._ground.plots import open_spot
from warherd._kernel.arithmetic import (
    Vec,
    direction_of,
    is_within,
    narrowed,
    polar,
)
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules.core.grid import spot_of
from warherd._rules.formations import keeps_ranks, place_about, place_now
from warherd._rules.manoeuvres import is_falling_back
from warherd._rules.ranged import has_ammo
from warherd._rules.tables import herds, soldiers
from warherd._rules.terrain import ground_of, is_open_ground
from warherd._rules.tick.closing import close_in, holds_up_the_rest, must_back_off, spot_back_from
from warherd._rules.tick.flight import choose_refuge, leads_past
from warherd._rules.tick.foes import DULL, can_go_straight, firing_spot, is_his_turn, needs_foe
from warherd._rules.tick.passages import STAYS, STUCK, TOWARD, UNLED, Goal
from warherd._rules.tick.posts import aim_from_post, guard, leave_post, post_of
from warherd._rules.ways import CUT_OFF, STRAIGHT, aim_by, find_way, is_joined
from warherd._rules.works import is_in_gate

STRAY = 10 * c.NEAR_METRE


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
        is_too_near = herd.min_range != 0 and herd.gap < herd.min_range
        left_out = ((herd.halted != 0 and herd.gap != c.FAR) or is_too_near) and not soldiers[i].in_range
        if herd.shot_range != 0 and (left_out or not has_ammo(i, h)):
            return True
    return not is_open_ground(h, spot, place)


@kernel
def _is_plain(h: int, enemy: int) -> bool:
    """He needs no way."""
    herd = herds[h]
    return herd.atlas == 0 or herd.step == 0 or (herd.order == c.ATTACK and herd.routing == 0 and enemy == c.NONE)


@kernel
def choose_goal(i: int, h: int, enemy: int, is_threatened: bool, tick: int) -> Goal:
    me = soldiers[i]
    herd = herds[h]
    spot = spot_of(i)
    attacks = herd.order == c.ATTACK and herd.routing == 0
    holds = herd.order < c.ATTACK and herd.routing == 0
    if holds and (herd.order == c.ADVANCE or herd.step == 0):
        return Goal(spot, STAYS, False, False)
    goal = spot
    backs_off = attacks and enemy != c.NONE and must_back_off(i, h, spot_of(enemy))
    if herd.routing != 0:
        goal = choose_refuge(i, h, enemy, tick)
    elif not attacks:
        centre = Vec(herd.goal_x, herd.goal_y)
        place = post_of(i) if holds else place_about(i, h, centre, direction_of(herd.goal_heading))
        goal = Vec(narrowed(place.x), narrowed(place.y))
        if is_in_gate(h, goal):
            # Nobody could get at him there.
            goal = open_spot(ground_of(h), goal)
            leave_post(i, h)
        if is_threatened and herd.order != c.WITHDRAW and not is_falling_back(h):
            goal = guard(i, h, goal, tick)
        if holds and not me.loose:
            return Goal(spot, STAYS, False, False)
    elif enemy != c.NONE:
        goal = spot_back_from(i, h, spot_of(enemy)) if backs_off else spot_of(enemy)
    elif herd.gap != c.FAR and not needs_foe(i, h):
        # In case the ranks break at this muster.
        onward = polar(c.CONTACT, herd.course)
        goal = Vec(spot.x + onward.x, spot.y + onward.y)
    shoots = attacks and has_ammo(i, h) and not backs_off and not _is_plain(h, enemy)
    if shoots and holds_up_the_rest(i, h, goal):
        me.in_range = False
    return Goal(goal, UNLED, shoots and can_go_straight(i, h, goal), backs_off)


@kernel
def head_for(i: int, h: int, enemy: int, goal: Goal, tick: int) -> int:
    """Take aim. Returns his way, as `find_way` gives it."""
    me = soldiers[i]
    herd = herds[h]
    if goal.how == STAYS:
        return STRAIGHT
    spot = spot_of(i)
    attacks = herd.order == c.ATTACK and herd.routing == 0
    way = CUT_OFF if goal.how == STUCK else STRAIGHT
    aim = goal.spot
    if not _is_plain(h, enemy) and (goal.how == TOWARD or (goal.how == UNLED and not goal.has_shot)):
        end = goal.spot
        shoots = attacks and has_ammo(i, h) and not goal.backs_off
        if goal.how == UNLED and shoots and not me.in_range and not is_joined(ground_of(h), spot, end):
            end = firing_spot(h, spot, end)
        way = find_way(h, spot, end, me.via, is_his_turn(i, h, DULL, tick) or tick == 0)
        if herd.routing != 0 and way > 0 and enemy != c.NONE and leads_past(h, spot, way, spot_of(enemy)):
            way = STRAIGHT
        aim = aim_by(h, spot, way, end) if way > 0 else open_spot(ground_of(h), end)
    is_cut_off = attacks and way == CUT_OFF
    if keeps_ranks(i, h) and (((way != STRAIGHT or me.diverted) and not attacks) or _must_break_ranks(i, h)):
        me.loose = True
    me.via = max(way, 0)
    if is_cut_off:
        aim = spot
    elif attacks and enemy != c.NONE and way == STRAIGHT and not goal.backs_off and not (me.diverted or me.bombards):
        aim = close_in(i, h, enemy, aim)
    if herd.order < c.ATTACK and herd.routing == 0:
        aim_from_post(i, aim if way > 0 or me.diverted else goal.spot)
    else:
        me.aim_x = aim.x << 8
        me.aim_y = aim.y << 8
    return way
