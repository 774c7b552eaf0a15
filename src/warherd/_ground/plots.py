"""The maps that the survey makes, and the kernels that read them. Positions are narrowed.

A map lies in the buffer `tables`, and is known by its first word. After its header comes a word for each plot, row by
row from the south-west. The ground's then has x, y and an outward heading for each waypoint, and the ways between them.
"""

from typing import NamedTuple

from warherd._kernel.arithmetic import Vec, clamped, is_within, length_of, signed_like, slope_of, times_unit
from warherd._kernel.language import Packed, Switch, Table, Words, kernel
from warherd._kernel.target import Buffer, lay_out
from warherd._schema.layout import Bits

MAP_HEADER = (
    "x",  # of the south-west corner
    "y",
    "shift",  # a plot's side is 1 << shift
    "columns",
    "rows",
    "walls",  # whether it has any wall or rock
    "woods",  # whether it has any forest
    "berth",  # half the narrowest gap that is sure to be open
    "waypoints",  # how many
    "first_waypoint",  # the word, counted from the map's first
    "waypoints_before",  # how many the world's earlier maps have
    "floors",  # how many, where there are works. Their hearts are the last waypoints
    "first_site",  # the word, counted from the map's first
    "first_floor",
    "skin",  # how far a body keeps from what it cannot step on
)
MAP_WORDS = len(MAP_HEADER)
# A plot of the relief is a height. In one of the ground, room and sky are plots to the nearest obstacle, and to the
# nearest wall or rock, and waypoint is the nearest, counted from 1. A solid one's low bits index the nearest open one.
PLOT = Bits("plot", room=8, waypoint=14, sky=8, forest=1, solid=1)
PLOT_INDEX_MASK = (1 << 22) - 1
# Where there are works, each plot also has a site. `floor` is the nearest. `beside` and `also` are other floors within
# the skin, `is_sheer` says that the ground is, and `is_hemmed` that something hard is. `clearance` is plots to the
# nearest that differs in those. But an open plot's `beside` is plots to its floor, and a hard one's its height.
SITE = Bits("site", floor=8, beside=8, also=8, kind=2, is_sheer=1, is_hemmed=1, clearance=4)
BARE, BUILT, HARD = range(3)
WITH_WORKS = Switch()
TRACE_STEPS = 2048
WAY_BITS, COST_SHIFT = 12, 6  # a way's word has the next waypoint in its low bits, and above them its cost >> this
NO_WAY = 1 << 29
NO_LANES = -1  # in place of the outward heading of a waypoint that is off no corner
EFFORT_PIECES, PIECE_SHIFT = 16, 9  # a line has at most so many pieces, of at least 1 << this
MOST_EFFORT = NO_WAY >> 4

TABLES = Buffer("tables", "read")
FIELDS = {"map": lay_out("map", TABLES, MAP_HEADER, by_word=True), "plot": lay_out("plot", TABLES, ["plot"], [PLOT])}
FIELDS["site"] = lay_out("site", TABLES, ["site"], [SITE])
tables, maps, plot, site = Words("tables"), Table("map"), Packed("plot", "plot"), Packed("site", "site")


class Raster(NamedTuple):
    """A map's shape, read once for many spots."""

    first_word: int
    x: int
    y: int
    shift: int
    columns: int
    rows: int


@kernel
def raster_of(ground: int) -> Raster:
    shape = maps[ground]
    return Raster(ground + MAP_WORDS, shape.x, shape.y, shape.shift, shape.columns, shape.rows)


@kernel
def word_of_plot(raster: Raster, spot: Vec) -> int:
    """Where a spot's plot is in `tables`. Outside the map, which ends a little past the features, it is the nearest."""
    column = clamped((spot.x - raster.x) >> raster.shift, 0, raster.columns - 1)
    row = clamped((spot.y - raster.y) >> raster.shift, 0, raster.rows - 1)
    return raster.first_word + row * raster.columns + column


@kernel
def plot_on(raster: Raster, spot: Vec) -> int:
    return tables[word_of_plot(raster, spot)]


@kernel
def plot_at(ground: int, spot: Vec) -> int:
    return plot_on(raster_of(ground), spot)


@kernel
def site_on(ground: int, raster: Raster, spot: Vec) -> int:
    return tables[word_of_plot(raster, spot) - MAP_WORDS + maps[ground].first_site]


@kernel
def floor_at(ground: int, spot: Vec) -> int:
    """Or 0, off the works."""
    raster = raster_of(ground)
    word = site_on(ground, raster, spot) if maps[ground].floors != 0 and plot.solid(plot_on(raster, spot)) else 0
    return site.floor(word) if site.kind(word) == BUILT else 0


@kernel
def room_at(raster: Raster, spot: Vec, in_flight: bool) -> int:
    """Plots to the nearest that stops feet or, in flight, the nearest wall or rock. Zero inside one."""
    word = plot_on(raster, spot)
    if in_flight:
        return plot.sky(word)
    return 0 if plot.solid(word) else plot.room(word)


@kernel
def slope_to(offset: Vec) -> Vec:
    """How far a line goes on each axis, in 1/UNIT of its longer."""
    span = max(abs(offset.x), abs(offset.y))
    x = signed_like(slope_of(abs(offset.x), span), offset.x)
    return Vec(x, signed_like(slope_of(abs(offset.y), span), offset.y))


@kernel
def is_clear(ground: int, start: Vec, end: Vec, in_flight: bool) -> bool:
    """Whether a straight line is open. It strides as far as the room allows, so it cannot jump a thin wall."""
    if in_flight and maps[ground].walls == 0:
        return True
    dx = end.x - start.x
    dy = end.y - start.y
    span = max(abs(dx), abs(dy))
    raster = raster_of(ground)
    shift = raster.shift
    room = room_at(raster, start, in_flight)
    if span < (room - 1) << shift:
        return True
    slope = slope_to(Vec(dx, dy))
    travelled = 0
    for _ in range(TRACE_STEPS):
        if room == 0:
            return False
        travelled += (room << shift) - 2
        if travelled >= span:
            return room_at(raster, end, in_flight) != 0
        spot = Vec(start.x + times_unit(travelled, slope.x), start.y + times_unit(travelled, slope.y))
        room = room_at(raster, spot, in_flight)
    return False


@kernel
def open_spot(ground: int, spot: Vec) -> Vec:
    """The spot itself or, inside an obstacle, the nearest open one."""
    raster = raster_of(ground)
    word = plot_on(raster, spot)
    if not plot.solid(word):
        return spot
    nearest = word & PLOT_INDEX_MASK
    row = nearest // raster.columns
    column = nearest - row * raster.columns
    x = raster.x + ((2 * column + 1) << (raster.shift - 1))
    return Vec(x, raster.y + ((2 * row + 1) << (raster.shift - 1)))


@kernel
def waypoint_spot(ground: int, waypoint: int) -> Vec:
    word = ground + maps[ground].first_waypoint + 3 * (waypoint - 1)
    return Vec(tables[word], tables[word + 1])


@kernel
def home_of(ground: int, spot: Vec) -> int:
    """The waypoint by which a spot is reached, or zero if it lies too deep in an obstacle."""
    floor = floor_at(ground, spot) if WITH_WORKS else 0
    if floor != 0:
        return maps[ground].waypoints - maps[ground].floors + floor
    opened = open_spot(ground, spot)
    if not is_within(opened.x - spot.x, opened.y - spot.y, 3 * maps[ground].berth >> 1):
        return 0
    return plot.waypoint(plot_at(ground, opened))


@kernel
def _way(ground: int, waypoint: int, last: int) -> int:
    if waypoint == 0 or last == 0:
        return 0
    waypoints = maps[ground].waypoints
    return tables[ground + maps[ground].first_waypoint + waypoints * (last + 2) + waypoint - 1]


@kernel
def next_waypoint(ground: int, waypoint: int, last: int) -> int:
    """The one after `waypoint` on the way to `last`. Zero where no way leads there."""
    return _way(ground, waypoint, last) & ((1 << WAY_BITS) - 1)


@kernel
def cost_between(ground: int, waypoint: int, last: int) -> int:
    way = _way(ground, waypoint, last)
    return way >> WAY_BITS << COST_SHIFT if way != 0 else NO_WAY


@kernel
def height_at(heights: Raster, spot: Vec) -> int:
    shift = heights.shift
    columns = heights.columns
    x = clamped(spot.x - heights.x, 0, ((columns - 1) << shift) - 1)
    y = clamped(spot.y - heights.y, 0, ((heights.rows - 1) << shift) - 1)
    corner = heights.first_word + (y >> shift) * columns + (x >> shift)
    east = (x >> (shift - 8)) & 255
    north = (y >> (shift - 8)) & 255
    lower = (tables[corner] * (256 - east) + tables[corner + 1] * east) >> 8
    upper = (tables[corner + columns] * (256 - east) + tables[corner + columns + 1] * east) >> 8
    return (lower * (256 - north) + upper * north) >> 8


@kernel
def hindrance(length: int, rise: int, word: int) -> int:
    """What a piece of a line adds to its effort, if it ends in the plot that has this word."""
    climb = max(2 * rise, -rise >> 1)
    return climb + 2 * (length + climb) // 3 * int(plot.forest(word))


@kernel
def effort(ground: int, relief: int, start: Vec, end: Vec) -> int:
    """The length of level, open ground that takes as long to walk as a straight line does."""
    length = length_of(end.x - start.x, end.y - start.y)
    if maps[ground].woods == 0 and relief == 0:
        return length
    pieces = clamped(length >> PIECE_SHIFT, 1, EFFORT_PIECES)
    total = length
    plots = raster_of(ground)
    heights = raster_of(relief)
    height = height_at(heights, start) if relief != 0 else 0
    for piece in range(1, pieces + 1):
        part = (piece << 14) // pieces
        spot = Vec(start.x + times_unit(end.x - start.x, part), start.y + times_unit(end.y - start.y, part))
        rise = height_at(heights, spot) - height if relief != 0 else 0
        height += rise
        total += hindrance(length // pieces, rise, plot_on(plots, spot))
    return min(total, MOST_EFFORT)
