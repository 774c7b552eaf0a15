"""The ground: what can be crossed and seen, the way round the rest, and heights. Positions here are narrowed."""

from warherd._rules import constants as c
from warherd._rules.core.arithmetic import clamped, is_within, polar, signed_like, slope_of, times_unit
from warherd._rules.jit import Buffers, Vec, plot, twin, vec


@twin
def plot_at(s: Buffers, ground: int, spot: Vec) -> int:
    """The word for a spot's plot. Outside the map, which ends a little past the features, it is the nearest one's."""
    shift = s.tables[ground + c.MAP_SHIFT]
    columns = s.tables[ground + c.MAP_COLUMNS]
    column = clamped((spot.x - s.tables[ground + c.MAP_X]) >> shift, 0, columns - 1)
    row = clamped((spot.y - s.tables[ground + c.MAP_Y]) >> shift, 0, s.tables[ground + c.MAP_ROWS] - 1)
    return int(s.tables[ground + c.MAP_WORDS + row * columns + column])


@twin
def room_at(s: Buffers, ground: int, spot: Vec, in_flight: bool) -> int:
    """Plots to the nearest that stops feet or, in flight, the nearest wall or rock. Zero inside one."""
    word = plot_at(s, ground, spot)
    if in_flight:
        return int(plot.sky(word))
    return 0 if plot.solid(word) else int(plot.room(word))


@twin
def is_near_obstacle(s: Buffers, ground: int, spot: Vec) -> bool:
    return bool(room_at(s, ground, spot, False) << s.tables[ground + c.MAP_SHIFT] < c.SQUARE)


@twin
def is_clear(s: Buffers, ground: int, start: Vec, end: Vec, in_flight: bool) -> bool:
    """Whether a straight line is open. It strides as far as the room allows, so it cannot jump a thin wall."""
    if not c.USES_GROUND or ground == 0 or (in_flight and s.tables[ground + c.MAP_WALLS] == 0):
        return True
    dx = end.x - start.x
    dy = end.y - start.y
    span = max(abs(dx), abs(dy))
    shift = s.tables[ground + c.MAP_SHIFT]
    room = room_at(s, ground, start, in_flight)
    if span < (room - 1) << shift:
        return True
    slope = vec(signed_like(slope_of(abs(dx), span), dx), signed_like(slope_of(abs(dy), span), dy))
    travelled = 0
    for _ in range(c.TRACE_STEPS):
        if room == 0:
            return False
        travelled += (room << shift) - 2
        if travelled >= span:
            return room_at(s, ground, end, in_flight) != 0
        spot = vec(start.x + times_unit(travelled, slope.x), start.y + times_unit(travelled, slope.y))
        room = room_at(s, ground, spot, in_flight)
    return False


@twin
def open_spot(s: Buffers, ground: int, spot: Vec) -> Vec:
    """The spot itself or, inside an obstacle, the nearest open one."""
    word = plot_at(s, ground, spot)
    if not plot.solid(word):
        return spot
    nearest = word & c.PLOT_INDEX_MASK
    shift = s.tables[ground + c.MAP_SHIFT]
    row = nearest // s.tables[ground + c.MAP_COLUMNS]
    column = nearest - row * s.tables[ground + c.MAP_COLUMNS]
    x = s.tables[ground + c.MAP_X] + ((2 * column + 1) << (shift - 1))
    return vec(x, s.tables[ground + c.MAP_Y] + ((2 * row + 1) << (shift - 1)))


@twin
def waypoint_spot(s: Buffers, ground: int, waypoint: int) -> Vec:
    word = ground + s.tables[ground + c.MAP_NODE_FIRST] + 3 * (waypoint - 1)
    return vec(s.tables[word], s.tables[word + 1])


@twin
def next_waypoint(s: Buffers, ground: int, waypoint: int, last: int) -> int:
    """The flow field toward `last`, read at `waypoint`. Zero where no way leads there."""
    if waypoint == 0 or last == 0:
        return 0
    nodes = s.tables[ground + c.MAP_NODES]
    return int(s.tables[ground + s.tables[ground + c.MAP_NODE_FIRST] + nodes * (last + 2) + waypoint - 1])


@twin
def find_way(s: Buffers, ground: int, spot: Vec, goal: Vec, current: int) -> int:
    """The waypoint to walk to, or zero to walk straight. He keeps his `current` one, so he never turns back."""
    if is_clear(s, ground, spot, goal, False):
        return 0
    last = plot.waypoint(plot_at(s, ground, goal))
    waypoint = current
    if waypoint == 0 or not is_clear(s, ground, spot, waypoint_spot(s, ground, waypoint), False):
        waypoint = plot.waypoint(plot_at(s, ground, spot))
    if next_waypoint(s, ground, waypoint, last) == 0:
        return 0
    for _ in range(3):
        here = waypoint_spot(s, ground, waypoint)
        reached = is_within(here.x - spot.x, here.y - spot.y, c.WAYPOINT_REACHED)
        if waypoint == last:
            return 0 if reached else int(waypoint)
        onward = next_waypoint(s, ground, waypoint, last)
        if not reached and not is_clear(s, ground, spot, waypoint_spot(s, ground, onward), False):
            break
        waypoint = onward
    return int(waypoint)


@twin
def lane_spot(s: Buffers, h: int, spot: Vec, goal: Vec, waypoint: int, lane: int) -> Vec:
    """A spot some way further out than a waypoint, if that is as good a way; so a crowd rounds a corner abreast."""
    ground = s.herds[h].ground
    inner = waypoint_spot(s, ground, waypoint)
    shift = polar(lane, s.tables[ground + s.tables[ground + c.MAP_NODE_FIRST] + 3 * waypoint - 1])
    outer = vec(inner.x + shift.x, inner.y + shift.y)
    last = plot.waypoint(plot_at(s, ground, goal))
    onward = goal
    if waypoint != last:
        onward = waypoint_spot(s, ground, next_waypoint(s, ground, waypoint, last))
    is_there = is_within(outer.x - spot.x, outer.y - spot.y, c.WAYPOINT_REACHED)
    if is_there or abs(outer.x) >= s.herds[h].half_x >> 8 or abs(outer.y) >= s.herds[h].half_y >> 8:
        return inner
    return outer if is_clear(s, ground, spot, outer, False) and is_clear(s, ground, outer, onward, False) else inner


@twin
def in_forest(s: Buffers, ground: int, spot: Vec) -> bool:
    return bool(c.USES_GROUND and ground != 0 and plot.forest(plot_at(s, ground, spot)))


@twin
def height_at(s: Buffers, relief: int, spot: Vec) -> int:
    shift = s.tables[relief + c.MAP_SHIFT]
    columns = s.tables[relief + c.MAP_COLUMNS]
    x = clamped(spot.x - s.tables[relief + c.MAP_X], 0, ((columns - 1) << shift) - 1)
    y = clamped(spot.y - s.tables[relief + c.MAP_Y], 0, ((s.tables[relief + c.MAP_ROWS] - 1) << shift) - 1)
    corner = relief + c.MAP_WORDS + (y >> shift) * columns + (x >> shift)
    east = (x >> (shift - 8)) & 255
    north = (y >> (shift - 8)) & 255
    lower = (s.tables[corner] * (256 - east) + s.tables[corner + 1] * east) >> 8
    upper = (s.tables[corner + columns] * (256 - east) + s.tables[corner + columns + 1] * east) >> 8
    return int((lower * (256 - north) + upper * north) >> 8)


@twin
def height_factor(s: Buffers, relief: int, spot: Vec, offset: Vec, per_step: int, most: int) -> int:
    """How much harder he hits for standing higher than his victim, in 1/WHOLE."""
    if not c.USES_RELIEF or relief == 0:
        return c.WHOLE
    above = height_at(s, relief, spot) - height_at(s, relief, vec(spot.x + offset.x, spot.y + offset.y))
    return c.WHOLE + clamped(above * per_step, -most, most)


@twin
def drag_at(s: Buffers, h: int, spot: Vec, heading: int) -> int:
    """The percent of speed that forest and slope take. Going down costs a quarter of going up."""
    herd = s.herds[h]
    pace = 100 - c.FOREST_DRAG if in_forest(s, herd.ground, spot) else 100
    if c.USES_RELIEF and herd.relief != 0:
        ahead = polar(c.NEAR_METRE, heading)
        rise = height_at(s, herd.relief, vec(spot.x + ahead.x, spot.y + ahead.y))
        rise -= height_at(s, herd.relief, vec(spot.x - ahead.x, spot.y - ahead.y))
        pace = pace * c.NEAR_METRE // (c.NEAR_METRE + (rise if rise > 0 else -rise >> 2))
    return min(100 - pace, c.MAX_DRAG)
