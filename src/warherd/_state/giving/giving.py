"""One order, carried out. `h` counts herds through all worlds, and `row` is the first word of a herd's row."""

from typing import NamedTuple

from warherd._kernel.arithmetic import Vec, bearing, direction_of, turn_between
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules.core.grid import is_standing, mend_neighbour
from warherd._rules.manoeuvres import PLAIN, RETIRING, SKIRMISHING
from warherd._rules.tables import herds, look, soldiers
from warherd._schema.enums import Formation
from warherd._state.giving.exact import Sum, is_shorter, is_under, mean_of, plus
from warherd._state.giving.places import find_shape, rotated, take_places
from warherd._state.giving.reach import reachable, region_at
from warherd._state.giving.tables import (
    CHANGED,
    DONE,
    HAS_GRID,
    IS_LIVE,
    MAY_BE_CUT_OFF,
    NEEDS_SHAPE,
    REDIRECTED,
    SPOILT_GRID,
    WARNS,
    fronts,
    herd_words,
    orders,
    queries,
    settings,
    shapes,
    stations,
    worlds,
)

_MOB = int(Formation.MOB)


class Men(NamedTuple):
    """A herd's living."""

    alive: int
    leader: int  # the first
    loose: int
    centre: Vec


@kernel
def _row_of(h: int) -> int:
    return (h - settings[0].first_herd) * settings[0].herd_words


@kernel
def _world_of(h: int) -> int:
    return stations[h].world * settings[0].world_words


@kernel
def _is(manner: int) -> bool:
    return (settings[0].manner & manner) != 0


@kernel
def _mends_grid(h: int) -> bool:
    """At a muster nobody rests, so the grid needs only what an order changes. A halted world is not in it."""
    now = worlds[_world_of(h)].now
    return _is(HAS_GRID) and now != c.NONE and now % c.MUSTER_TICKS == 0


@kernel
def _note_change(h: int, spoils_grid: bool) -> None:
    world = worlds[_world_of(h)]
    if _is(IS_LIVE):
        world.busy = max(world.busy, world.ticks)
    settings[0].effects |= CHANGED | (SPOILT_GRID if spoils_grid else 0)


@kernel
def _men_of(h: int) -> Men:
    count = 0
    leader = 0
    loose = 0
    x = Sum(0, 0)
    y = Sum(0, 0)
    for i in range(stations[h].first, stations[h].first + stations[h].count):
        me = soldiers[i]
        if is_standing(me.look):
            leader = i if count == 0 else leader
            count += 1
            loose += int(me.loose)
            x = plus(x, me.x)
            y = plus(y, me.y)
    return Men(count, leader, loose, Vec(mean_of(x, max(count, 1)), mean_of(y, max(count, 1))))


@kernel
def _word_of(order: int) -> int:
    return c.ATTACK if order == c.SKIRMISH else (c.MOVE if order == c.RETIRE else order)


@kernel
def _stance_of(order: int) -> int:
    return SKIRMISHING if order == c.SKIRMISH else (RETIRING if order == c.RETIRE else PLAIN)


@kernel
def _reshapes(n: int) -> bool:
    return orders[n].formation != c.NONE or orders[n].width != 0


@kernel
def _has_already(n: int, row: int, men: Men, goal: Vec) -> bool:
    """What the order leaves unsaid does not make it another. `goal` is where it would lead."""
    order = orders[n]
    herd = herds[row]
    if herd.quarry != order.target + 1 or herd.stance != _stance_of(order.order):
        return False
    if order.width != herd.width and (order.width != 0 or order.formation != c.NONE):
        return False
    if order.formation != c.NONE and order.formation != herd.formation:
        return False
    if order.facing != c.NONE and order.facing != herd.goal_heading:
        return False
    if order.order == c.HOLD and _reshapes(n):
        away = Vec(herd.goal_x - men.centre.x, herd.goal_y - men.centre.y)
        return herd.order == c.MOVE and is_under(away, (herd.extent >> 1) + c.NEAR_METRE + 1)
    if herd.order != _word_of(order.order):
        return False
    is_as_asked = order.x == herd.goal_x and order.y == herd.goal_y
    return herd.order <= c.ATTACK or is_as_asked or (goal.x == herd.goal_x and goal.y == herd.goal_y)


@kernel
def _first_foe(n: int) -> int:
    return fronts[stations[orders[n].herd].world].first_herd + max(orders[n].target, 0)


@kernel
def _foes_end(n: int) -> int:
    return _first_foe(n) + (fronts[stations[orders[n].herd].world].herds if orders[n].target == c.NONE else 1)


@kernel
def _is_foe(h: int, other: int) -> bool:
    is_enemy = stations[other].team != stations[h].team and stations[other].risen == 0
    return is_enemy and herds[_row_of(other)].wiped_out == 0


@kernel
def _toward_enemy(n: int, centre: Vec, otherwise: int) -> int:
    h = orders[n].herd
    tick = worlds[_world_of(h)].ticks
    nearest = Vec(c.FAR, 0)
    for other in range(_first_foe(n), _foes_end(n)):
        if stations[other].arrives <= tick and _is_foe(h, other):
            foe = herds[_row_of(other)]
            offset = Vec((foe.centre_x - centre.x) >> 8, (foe.centre_y - centre.y) >> 8)
            if is_shorter(offset, nearest):
                nearest = offset
    return otherwise if nearest.x == c.FAR else bearing(nearest.x, nearest.y)


@kernel
def _may_be_cut_off(n: int, leader: int) -> bool:
    """It goes by one man. If he has no way to a foe, the host looks at the rest."""
    h = orders[n].herd
    if not _is(WARNS) or stations[h].regions == c.NONE or stations[h].walks_to_blows == 0:
        return False
    own = region_at(h, soldiers[leader].x, soldiers[leader].y)
    has_foes = False
    for other in range(_first_foe(n), _foes_end(n)):
        if _is_foe(h, other):
            theirs = region_at(h, herds[_row_of(other)].centre_x, herds[_row_of(other)].centre_y)
            if theirs == 0 or theirs == own:
                return False
            has_foes = True
    return has_foes


@kernel
def _or_reverse(heading: int, wanted: int) -> int:
    is_nearer = abs(turn_between(heading, wanted)) <= c.TURN // 4 + c.WHEEL_SLACK
    return heading if is_nearer else (heading + c.TURN // 2) % c.TURN


@kernel
def _anchor_of(shape: int, centre: Vec, heading: int) -> Vec:
    """A wedge's anchor is not at its men's mean."""
    balance = Vec(shapes[shape].balance_ahead, shapes[shape].balance_left)
    if balance.x == 0 and balance.y == 0:
        return centre
    offset = rotated(balance, direction_of(heading))
    return Vec(centre.x - offset.x, centre.y - offset.y)


@kernel
def _set_goal(n: int, row: int, centre: Vec, start: Vec, goal: Vec) -> int:
    """Returns the way to face as it sets out."""
    herd = herds[row]
    journey = Vec(goal.x - start.x, goal.y - start.y)
    way = herd.heading if is_under(journey, c.NEAR_METRE + 1) else bearing(journey.x, journey.y)
    wanted = orders[n].facing
    if wanted == c.NONE:
        wanted = _toward_enemy(n, centre, herd.heading) if herd.stance == RETIRING else way
    herd.goal_x = goal.x
    herd.goal_y = goal.y
    herd.goal_heading = wanted
    if herd.stance == RETIRING or is_under(journey, 2 * herd.extent + 2 * c.CONTACT):
        return wanted
    return _or_reverse(way, wanted)


@kernel
def _form_up(n: int, row: int, men: Men, shape: int, goal: Vec, is_afresh: bool, is_routing: bool) -> None:
    """A block that is in order wheels, after facing about if that is shorter. Any other forms up afresh."""
    herd = herds[row]
    herd.extent = shapes[shape].extent
    wanted = orders[n].facing
    if herd.order == c.ATTACK:
        wanted = _toward_enemy(n, men.centre, herd.heading) if wanted == c.NONE else wanted
        herd.goal_heading = wanted
        herd.course = herd.course if is_routing else wanted
    else:
        start = men.centre if is_afresh else _anchor_of(shape, men.centre, herd.heading)
        wanted = _set_goal(n, row, men.centre, start, goal)
    is_round = herd.formation == c.CIRCLE or (herd.formation == _MOB and herd.width == 0)
    heading = wanted if is_afresh or is_round else _or_reverse(herd.heading, wanted)
    take_places(orders[n].herd, shape, men.centre, heading, men.leader)
    anchor = _anchor_of(shape, men.centre, heading)
    herd.heading = heading
    herd.anchor_x = anchor.x
    herd.anchor_y = anchor.y


@kernel
def _tell_men(n: int, row: int, is_routing: bool) -> None:
    station = stations[orders[n].herd]
    takes_places = herds[row].order >= c.ATTACK
    facing = c.NONE if takes_places else orders[n].facing
    mends_grid = _mends_grid(orders[n].herd)
    for i in range(station.first, station.first + station.count):
        me = soldiers[i]
        if not is_standing(me.look):
            continue
        word = look.with_stall(look.with_settled(look.with_blocked(me.look, False), False), 0)
        word = word if facing == c.NONE else look.with_heading(word, facing)
        if word != me.look:
            me.look = word
            if mends_grid:
                mend_neighbour(i, row)
        if not is_routing:
            me.loose = False
            me.via = 0
            me.foe = 0
            if takes_places:
                me.aim_x = me.x
                me.aim_y = me.y


@kernel
def _note_redirection(asked: Vec, goal: Vec) -> int:
    if not _is(WARNS) or (goal.x == asked.x and goal.y == asked.y):
        return DONE
    query = queries[0]
    query.asked_x = asked.x
    query.asked_y = asked.y
    query.goal_x = goal.x
    query.goal_y = goal.y
    return REDIRECTED


@kernel
def _give(n: int) -> int:
    """Nothing is changed until the host has laid out the shape that it needs."""
    order = orders[n]
    station = stations[order.herd]
    row = _row_of(order.herd)
    herd = herds[row]
    men = _men_of(order.herd)
    if men.alive == 0:
        _note_change(order.herd, False)
        return DONE
    word = c.MOVE if order.order == c.HOLD and _reshapes(n) else _word_of(order.order)
    asked = men.centre if order.order == c.HOLD else Vec(order.x, order.y)
    goal = reachable(order.herd, asked, Vec(herd.half_x, herd.half_y)) if word > c.ATTACK else asked
    if station.is_new == 0 and _has_already(n, row, men, goal):
        return DONE
    formation = herd.formation if order.formation == c.NONE else order.formation
    width = order.width if _reshapes(n) else herd.width
    shape = find_shape(formation, men.alive, width, herd.half_spacing) if word >= c.ATTACK else c.NONE
    if shape == 0:
        queries[0].formation = formation
        queries[0].count = men.alive
        queries[0].width = width
        queries[0].half_spacing = herd.half_spacing
        return NEEDS_SHAPE

    is_routing = settings[0].routing != c.NONE and herd_words[row + settings[0].routing] != 0
    is_afresh = _reshapes(n) or herd.loose != 0 or 2 * men.loose > men.alive
    _note_change(order.herd, not _mends_grid(order.herd))
    station.is_new = 0
    herd.formation = formation
    herd.width = width
    herd.order = word
    herd.stance = _stance_of(order.order)
    herd.quarry = order.target + 1
    herd.halted = 0
    herd.drag = 0
    herd.marching = 0
    herd.loose = int(is_routing or (word == c.ATTACK and formation == _MOB))
    _tell_men(n, row, is_routing)
    if word < c.ATTACK:
        herd.heading = herd.heading if order.facing == c.NONE else order.facing
        herd.goal_heading = herd.heading
        return DONE
    _form_up(n, row, men, shape, goal, is_afresh, is_routing)
    if word == c.ATTACK:
        return MAY_BE_CUT_OFF if _may_be_cut_off(n, men.leader) else DONE
    return _note_redirection(asked, goal)


@kernel
def give_all(first: int, end: int, manner: int) -> int:
    """Returns the order at which the host is needed, or else `end`."""
    settings[0].manner = manner
    for n in range(first, end):
        reason = _give(n)
        if reason != DONE:
            queries[0].reason = reason
            return n
    return end
