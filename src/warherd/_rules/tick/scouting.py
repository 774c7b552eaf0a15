"""Twice a second each soldier looks about him: for the enemy, for a way there, and at the ground under his feet."""

from warherd._rules import constants as c
from warherd._rules.core.arithmetic import (
    bearing,
    clamped,
    direction_of,
    divided,
    hash_of,
    is_within,
    length_of,
    narrowed,
    pair_of,
    polar,
    root,
    scramble,
    signed_like,
    turn_between,
)
from warherd._rules.core.grid import is_standing, offset_to, spot_of, ties_at
from warherd._rules.core.sighting import (
    enemy_spot,
    hunted_herd,
    is_plain_about,
    least_distance,
    search_close,
    sight_enemy,
    square_in_range,
)
from warherd._rules.core.squares import Sighting, nearest_square, square_of
from warherd._rules.core.wounds import tick_of
from warherd._rules.formations import close_gap, is_loose, keeps_ranks, place_about, place_now
from warherd._rules.jit import Buffers, Vec, atomic_add, atomic_max, look, route, scratch, twin, vec
from warherd._rules.ranged import enemy_by_lot, has_ammo, mark_of
from warherd._rules.terrain import drag_at, find_way, is_clear, lane_spot, open_spot


@twin
def refuge_of(s: Buffers, h: int, spot: Vec) -> Vec:
    """Where the field ends, straight away from what routed the herd."""
    herd = s.herds[h]
    way = direction_of(herd.course)
    edge = vec(signed_like(herd.half_x >> 8, way.x), signed_like(herd.half_y >> 8, way.y))
    to_side = (abs(edge.x - spot.x) << 7) // max(abs(way.x) >> 7, 1)
    to_end = (abs(edge.y - spot.y) << 7) // max(abs(way.y) >> 7, 1)
    flight = polar(min(to_side, to_end) + c.SQUARE, herd.course)
    x = clamped(spot.x + flight.x, -abs(edge.x), abs(edge.x))
    return vec(x, clamped(spot.y + flight.y, -abs(edge.y), abs(edge.y)))


@twin
def take_aim(s: Buffers, i: int, h: int, goal: Vec) -> None:
    """Point him at a narrowed goal, or at the next waypoint on the way there."""
    mind = s.minds[i]
    herd = s.herds[h]
    spot = spot_of(s, i)
    aim = goal
    waypoint = 0
    if c.USES_GROUND and herd.ground != 0 and herd.step != 0:
        aim = open_spot(s, herd.ground, goal)
        waypoint = find_way(s, herd.ground, spot, aim, route.waypoint(mind.route))
    if c.USES_GROUND and waypoint != 0:
        lane = (scramble(i - herd.first) & 255) * min(root(herd.count) >> 1, c.WIDEST_LANE)
        aim = lane_spot(s, h, spot, aim, waypoint, lane)
        # Far enough past it that he is still walking at the next muster.
        beyond = polar((herd.step * c.MUSTER_TICKS) >> 8, bearing(aim.x - spot.x, aim.y - spot.y))
        aim = vec(aim.x + beyond.x, aim.y + beyond.y)
    mind.route = route.with_waypoint(mind.route, waypoint)
    mind.aim_x = aim.x << 8
    mind.aim_y = aim.y << 8


@twin
def must_break_ranks(s: Buffers, i: int, h: int, goal: Vec) -> bool:
    herd = s.herds[h]
    spot = spot_of(s, i)
    fine = place_now(s, i, h)
    place = vec(narrowed(fine.x), narrowed(fine.y))
    end = goal
    if herd.order == c.ATTACK:
        if not is_within(place.x - spot.x, place.y - spot.y, c.STRAY):
            return True
        if c.USES_RANGED and herd.shot_range != 0 and not has_ammo(s, i, h):
            return True
        if c.USES_RANGED and herd.shot_range != 0 and herd.ground != 0 and is_clear(s, herd.ground, spot, goal, True):
            # Water between them is no matter to an archer, if he can get in range on this bank.
            walk = max(length_of(goal.x - spot.x, goal.y - spot.y) - 3 * herd.shot_range // 4, 0)
            ahead = polar(walk, bearing(goal.x - spot.x, goal.y - spot.y))
            end = vec(spot.x + ahead.x, spot.y + ahead.y)
    return not (is_clear(s, herd.ground, spot, end, False) and is_clear(s, herd.ground, spot, place, False))


@twin
def envelop(s: Buffers, i: int, h: int, enemy: Vec) -> None:
    """Wings that overlap the enemy go on past his corner, rather than pile up on it."""
    spot = spot_of(s, i)
    distance = length_of(enemy.x - spot.x, enemy.y - spot.y)
    way = bearing(enemy.x - spot.x, enemy.y - spot.y)
    inward = turn_between(s.herds[h].course, way)
    blocked = look.blocked(s.bodies[i].look)
    outward = 0
    if blocked and abs(inward) > c.VEER:
        outward = min(abs(inward), 2 * c.VEER)
    elif distance > c.CLOSE and abs(inward) < c.TURN // 4:
        outward = abs(inward)
    if outward != 0:
        aim = polar(distance << 8, way - signed_like(outward, inward))
        s.minds[i].aim_x = s.bodies[i].x + aim.x
        s.minds[i].aim_y = s.bodies[i].y + aim.y


@twin
def take_detour(s: Buffers, i: int, h: int, tick: int) -> None:
    """Walk any way at all until the next muster."""
    me = s.bodies[i]
    mind = s.minds[i]
    way = polar(c.SQUARE << 8, hash_of(s.herds[h].seed, tick, i - s.herds[h].world_first, c.STREAM_DETOUR) & 0xFFFF)
    mind.aim_x = me.x + way.x
    mind.aim_y = me.y + way.y
    mind.route = route.with_loose(mind.route, True)
    me.look = look.with_blocked(me.look, False)


@twin
def choose_goal(s: Buffers, i: int, h: int, enemy: Vec, tick: int) -> None:
    herd = s.herds[h]
    mind = s.minds[i]
    spot = spot_of(s, i)
    goal = enemy
    if c.USES_MORALE and herd.routing != 0:
        goal = refuge_of(s, h, spot)
    elif herd.order < c.ATTACK:
        return
    elif herd.order != c.ATTACK:
        place = place_about(s, i, h, vec(herd.goal_x, herd.goal_y), direction_of(herd.goal_heading))
        goal = vec(narrowed(place.x), narrowed(place.y))
    if herd.detouring != 0 and look.blocked(s.bodies[i].look):
        take_detour(s, i, h, tick)
        return
    if keeps_ranks(s, i, h) and must_break_ranks(s, i, h, goal):
        mind.route = route.with_loose(mind.route, True)
    if is_loose(s, i, h):
        take_aim(s, i, h, goal)
        engaged = herd.order == c.ATTACK and herd.routing == 0 and herd.gap <= c.CONTACT
        if engaged and route.waypoint(mind.route) == 0 and is_within(goal.x - spot.x, goal.y - spot.y, c.ENVELOP):
            envelop(s, i, h, goal)
    else:
        mind.aim_x = goal.x << 8
        mind.aim_y = goal.y << 8


@twin
def choose_mark(s: Buffers, i: int, h: int, enemy: Vec, sighting: Sighting, quarry: int, tick: int) -> None:
    herd = s.herds[h]
    mind = s.minds[i]
    spot = spot_of(s, i)
    mark = enemy
    ready = sighting.apart != c.FAR and has_ammo(s, i, h)
    in_range = ready and is_within(enemy.x - spot.x, enemy.y - spot.y, herd.shot_range)
    if ready and not in_range and quarry == c.NONE and least_distance(sighting) <= herd.shot_range:
        # The nearest square need not hold the nearest man. One more at each muster keeps the cost bounded.
        lot = hash_of(herd.seed, tick, i - herd.world_first, c.STREAM_SECOND_LOOK)
        about = mark_of(s, i) if route.in_range(mind.route) else square_in_range(s, h, spot, lot, tick)
        other = c.NONE
        if about.x != c.FAR:
            other = enemy_by_lot(s, h, spot, about, c.SQUARE >> 1, ties_at(s, h, tick))
        in_range = other != c.NONE
        if in_range:
            mark = offset_to(s, other, vec(0, 0))
    in_range = in_range and is_clear(s, herd.ground, spot, mark, True)
    mind.route = route.with_in_range(mind.route, in_range)
    mind.mark = pair_of(divided(mark.x, c.NEAR_METRE), divided(mark.y, c.NEAR_METRE)) if in_range else 0


@twin
def scout_soldier(s: Buffers, i: int, h: int, nearest: Sighting, hunted: Sighting, plain: bool, tick: int) -> Vec:
    """Returns the offset to his enemy, or zero if he knows of none."""
    me = s.bodies[i]
    mind = s.minds[i]
    herd = s.herds[h]
    spot = spot_of(s, i)
    quarry = hunted_herd(s, h)
    close = search_close(s, i, h, nearest, plain, tick)
    enemy = spot
    if close != c.NONE and quarry == c.NONE:
        enemy = offset_to(s, close, vec(0, 0))
    elif hunted.apart != c.FAR and (herd.order == c.ATTACK or herd.shot_range != 0 or herd.morale != 0):
        enemy = enemy_spot(s, i, h, hunted, quarry, tick)
    offset = vec(enemy.x - spot.x, enemy.y - spot.y)
    if c.USES_RANGED and herd.shot_range != 0:
        choose_mark(s, i, h, enemy, hunted, quarry, tick)
    if (c.USES_GROUND and herd.ground != 0) or (c.USES_RELIEF and herd.relief != 0):
        mind.route = route.with_drag(mind.route, drag_at(s, h, spot, look.heading(me.look)))
    if scratch.steps_up(me.scratch):
        close_gap(s, i, h)
        me.scratch = scratch.with_steps_up(me.scratch, False)
    choose_goal(s, i, h, enemy, tick)
    return offset


@twin
def report_sightings(s: Buffers, h: int, way: Vec, gap: int, in_range: int) -> None:
    tally = s.herds[h].tally
    if gap != c.FAR:
        atomic_add(s.counters, tally + c.TALLY_WAY_X, way.x)
        atomic_add(s.counters, tally + c.TALLY_WAY_Y, way.y)
        atomic_max(s.counters, tally + c.TALLY_NEARNESS, c.FAR - gap)
    if in_range != 0:
        atomic_add(s.counters, tally + c.TALLY_IN_RANGE, in_range)


@twin
def scout(s: Buffers, group: int) -> None:
    """A few soldiers at a time: they mostly share a square, and so one search of the map."""
    h = c.NONE
    home = vec(c.FAR, c.FAR)
    nearest = Sighting(0, 0, c.FAR)
    hunted = nearest
    plain = False
    way = vec(0, 0)
    gap = c.FAR
    in_range = 0
    for i in range(group * c.SCOUT_GROUP, min((group + 1) * c.SCOUT_GROUP, s.tables[c.SOLDIER_COUNT])):
        me = s.bodies[i]
        tick = tick_of(s, me.herd)
        if tick == c.NONE or not is_standing(me.look):
            continue
        square = square_of(spot_of(s, i))
        if me.herd != h and h != c.NONE:
            report_sightings(s, h, way, gap, in_range)
            way = vec(0, 0)
            gap = c.FAR
            in_range = 0
        if me.herd != h or square.x != home.x or square.y != home.y:
            h = me.herd
            home = square
            plain = is_plain_about(s, h, home, tick)
            nearest = sight_enemy(s, h, home, tick)
            hunted = nearest
            quarry = hunted_herd(s, h)
            if quarry != c.NONE:
                hunted = nearest_square(s, h, home, 1 << s.herds[quarry].side, 4096, quarry, tick)
        offset = scout_soldier(s, i, h, nearest, hunted, plain, tick)
        distance = length_of(offset.x, offset.y)
        if distance != 0:
            gap = min(gap, distance)
            way = vec(
                way.x + divided(offset.x * c.WAY_UNIT, distance), way.y + divided(offset.y * c.WAY_UNIT, distance)
            )
        in_range += int(route.in_range(s.minds[i].route))
    if h != c.NONE:
        report_sightings(s, h, way, gap, in_range)
