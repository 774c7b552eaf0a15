"""The part of the rule `terrain` that finds ways round obstacles and slow ground. Positions here are narrowed."""

from warherd._ground.plots import (
    NO_WAY,
    cost_between,
    effort,
    home_of,
    is_clear,
    maps,
    next_waypoint,
    open_spot,
    waypoint_spot,
)
from warherd._ground.survey import ALL_WAYPOINTS, GIRTHS
from warherd._kernel.arithmetic import Vec, bearing, direction_of, is_within, length_of, polar, times_unit
from warherd._kernel.language import atomic_max, kernel, seldom
from warherd._rules import constants as c
from warherd._rules.charts import forget_news, join_queue, sighting_word, spread_news
from warherd._rules.core.grid import spot_of
from warherd._rules.tables import counters, herds, tables
from warherd._rules.terrain import can_walk, ground_of
from warherd._rules.works import has_works

REACHED = c.NEAR_METRE // 8
SHORTCUT_SLACK = 2 * c.NEAR_METRE
ON_THE_LEG = c.NEAR_METRE // 2
GLANCES = 5
STRAIGHT, CUT_OFF = 0, -1
SHORTCUTS = 4
MAPS = len(GIRTHS)
ID_BITS = 24


@kernel
def _apart(ground: int, spot: Vec, waypoint: int) -> int:
    there = waypoint_spot(ground, waypoint)
    return length_of(there.x - spot.x, there.y - spot.y)


@kernel
def _cost_by(ground: int, spot: Vec, home: int, first: int, last: int, goal: Vec) -> int:
    """The way between two homes by a first waypoint, with its ends moved to the spot and the goal."""
    final = next_waypoint(ground, last, first)
    if final == 0:
        return NO_WAY
    cost = cost_between(ground, home, first) + cost_between(ground, first, last)
    cost += _apart(ground, spot, first) - _apart(ground, waypoint_spot(ground, home), first)
    return cost + _apart(ground, goal, final) - _apart(ground, waypoint_spot(ground, last), final)


@seldom
def is_joined(ground: int, spot: Vec, goal: Vec) -> bool:
    return cost_between(ground, home_of(ground, spot), home_of(ground, goal)) != NO_WAY


@kernel
def way_round(ground: int, spot: Vec, goal: Vec) -> int:
    home = home_of(ground, spot)
    last = home_of(ground, goal)
    return _cost_by(ground, spot, home, next_waypoint(ground, home, last), last, goal)


@kernel
def walking_distance(h: int, spot: Vec, goal: Vec) -> int:
    """Near enough to choose between goals, or NO_WAY."""
    if can_walk(h, spot, goal):
        return length_of(goal.x - spot.x, goal.y - spot.y)
    return way_round(ground_of(h), spot, goal)


@kernel
def _linked_after(ground: int, home: int, after: int, count: int) -> int:
    """The next of the waypoints that are linked to `home`, or 0."""
    for other in range(after + 1, count + 1):
        if other != home and next_waypoint(ground, home, other) == other:
            return other
    return 0


@kernel
def _first_waypoint(ground: int, spot: Vec, last: int, goal: Vec) -> int:
    """The best of those that he can see and that are linked to his home; or else his home."""
    home = home_of(ground, spot)
    best = home
    least = NO_WAY
    count = maps[ground].waypoints if next_waypoint(ground, home, last) != 0 else 0
    first = _linked_after(ground, home, 0, count)
    while first != 0:
        cost = _cost_by(ground, spot, home, first, last, goal)
        if cost < least and is_clear(ground, spot, waypoint_spot(ground, first), False):
            best = first
            least = cost
        first = _linked_after(ground, home, first, count)
    return best


@seldom
def find_way(h: int, spot: Vec, goal: Vec, current: int, weighs: bool) -> int:
    """The waypoint to walk to; STRAIGHT; or CUT_OFF.

    He keeps his `current` one, so he never turns back. Only if he `weighs` does he leave a clear line.
    """
    ground = ground_of(h)
    relief = herds[h].relief
    end = open_spot(ground, goal)
    last = home_of(ground, goal)
    straight = NO_WAY
    if is_clear(ground, spot, end, False) and (last != 0 or (end.x == goal.x and end.y == goal.y)):
        length = length_of(end.x - spot.x, end.y - spot.y)
        straight = effort(ground, relief, spot, end) if weighs or current != 0 else length
        if straight <= length + (length >> 3 if current == 0 else 0):
            return STRAIGHT
    waypoint = current
    if waypoint == 0 or not is_clear(ground, spot, waypoint_spot(ground, waypoint), False):
        waypoint = _first_waypoint(ground, spot, last, end)
    if next_waypoint(ground, waypoint, last) == 0:
        return CUT_OFF if straight == NO_WAY else STRAIGHT
    cost = NO_WAY
    trying = waypoint
    for _ in range(SHORTCUTS + 1):
        there = waypoint_spot(ground, trying)
        if cost != NO_WAY and _apart(ground, spot, waypoint) > REACHED and not is_clear(ground, spot, there, False):
            break
        by_there = effort(ground, relief, spot, there) + cost_between(ground, trying, last)
        if by_there > cost + SHORTCUT_SLACK and _apart(ground, spot, waypoint) > SHORTCUT_SLACK:
            break
        waypoint = trying
        cost = by_there
        if trying == last:
            break
        trying = next_waypoint(ground, trying, last)
    there = waypoint_spot(ground, last)
    if straight != NO_WAY:
        final = next_waypoint(ground, last, waypoint)
        by_final = effort(ground, relief, waypoint_spot(ground, final), end) - cost_between(ground, final, last)
        cost += min(effort(ground, relief, there, end), by_final)
        # It takes a clear gain to leave the straight line, so that he does not dither.
        is_done = waypoint == last and _apart(ground, spot, last) <= SHORTCUT_SLACK
        return STRAIGHT if is_done or straight <= cost + (cost >> 3 if current == 0 else 0) else waypoint
    # The last leg may graze an obstacle. Once he is on it he goes on, and slides along that.
    detour = _apart(ground, spot, last) + length_of(end.x - spot.x, end.y - spot.y) - _apart(ground, end, last)
    if waypoint == last and detour <= ON_THE_LEG and not is_clear(ground, there, end, False):
        return STRAIGHT
    return waypoint


@seldom
def aim_by(h: int, spot: Vec, waypoint: int, goal: Vec) -> Vec:
    """At the waypoint or, once he is near the leg that starts there, as far along that as he can see."""
    ground = ground_of(h)
    point = waypoint_spot(ground, waypoint)
    walk = ((herds[h].step * c.MUSTER_TICKS) >> 8) + c.NEAR_METRE
    last = home_of(ground, goal)
    onward = open_spot(ground, goal)
    if waypoint != last:
        onward = waypoint_spot(ground, next_waypoint(ground, waypoint, last))
    leg = Vec(onward.x - point.x, onward.y - point.y)
    heading = bearing(leg.x, leg.y)
    way = direction_of(heading)
    done = max(times_unit(spot.x - point.x, way.x) + times_unit(spot.y - point.y, way.y), 0)
    foot = polar(done, heading)
    for glance in range(GLANCES if is_within(point.x + foot.x - spot.x, point.y + foot.y - spot.y, 2 * walk) else 0):
        shift = polar(min(done + (walk >> glance), length_of(leg.x, leg.y)), heading)
        by = Vec(point.x + shift.x, point.y + shift.y)
        if is_clear(ground, spot, by, False):
            return by
    return point


@kernel
def forget_whereabouts(h: int) -> None:
    """Each herd clears its share of its world's sightings."""
    herd = herds[h]
    if herd.atlas != 0:
        word = h - herd.world_herd
        while word < tables[herd.atlas + ALL_WAYPOINTS] * herd.teams:
            counters[herd.sightings + word] = 0
            word += herd.world_herds
    if has_works(h):
        forget_news(h)


@kernel
def note_whereabouts(i: int, h: int) -> None:
    """Of each team's men who have one home, the nearest to it stands for all."""
    herd = herds[h]
    if herd.atlas == 0 or (has_works(h) and herd.routing != 0):
        return
    spot = spot_of(i)
    join_queue(i, h)
    for girth in range(MAPS):
        ground = herd.atlas + tables[herd.atlas + girth]
        home = home_of(ground, spot) if (herd.enemy_maps >> girth) & 1 != 0 else 0
        if home != 0:
            nearness = max(127 - (_apart(ground, spot, home) >> 8), 1)
            claim = (nearness << ID_BITS) | (i - herd.world_first)
            word = sighting_word(h, ground, home, herd.team)
            if counters[word] >= claim:
                continue
            if not has_works(h):
                atomic_max(counters[word], claim)
            elif atomic_max(counters[word], claim) == 0:
                spread_news(h, girth, ground, home)


@kernel
def enemy_by_way(h: int, spot: Vec) -> int:
    """The soldier who stands for the enemy at the waypoint that is cheapest to reach, or NONE."""
    herd = herds[h]
    ground = ground_of(h)
    home = home_of(ground, spot)
    least = NO_WAY
    best = c.NONE
    for word in range(maps[ground].waypoints * herd.teams):
        claim = counters[sighting_word(h, ground, 1, 0) + word]
        if claim != 0 and word % herd.teams != herd.team:
            cost = cost_between(ground, home, word // herd.teams + 1)
            if cost < least:
                least = cost
                best = herd.world_first + (claim & ((1 << ID_BITS) - 1))
    return best
