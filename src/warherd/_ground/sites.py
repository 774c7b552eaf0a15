"""What a map adds where there are works, and the kernels that read it. Lengths are narrow.

A *floor* is a section's plots that join by their sides. Floors count from 1. After a map's ways come a *site* for
each plot, the floors, their doors, the walks between them, and their links.
"""

from warherd._ground import plots
from warherd._ground.plots import maps, tables
from warherd._kernel.arithmetic import Vec, clamped, times_unit
from warherd._kernel.language import Table, kernel
from warherd._kernel.target import lay_out

MOST_FLOORS = 160  # so that a search of them all stays within a software adapter's allowance of loops
STEP = 384  # the most that a man steps up or down
RAMPART, STAIRS, WALL, GATE = range(4)

FLOOR_ROW = (
    "sort",
    "section",
    "high",  # its level, or that of the head of stairs
    "low",
    "foot_x",  # of stairs
    "foot_y",
    "way_x",  # the direction in which they rise
    "way_y",
    "run",
    "heart_x",
    "heart_y",
    "has_top",  # there is room on it for this map's bodies
    "has_passage",  # and through it, once it is open
    "first_link",
    "last_link",  # one past it
)
DOOR_ROW = (
    "waypoint",  # or 0, where a floor has fewer than two
    "inner_x",  # where a man makes for who goes in by it
    "inner_y",
    "heading",  # inward
    "half_width",
    "depth",  # to the heart
    "is_outer",  # its region reaches the map's edge
)
LINK_ROW = ("floor", "on_top", "x", "y", "length")  # its spot is on the other floor, at the border
FLOOR_WORDS, DOOR_WORDS, LINK_WORDS = map(len, (FLOOR_ROW, DOOR_ROW, LINK_ROW))

FIELDS = {
    name: lay_out(name, plots.TABLES, row, by_word=True)
    for name, row in (("floor", FLOOR_ROW), ("door", DOOR_ROW), ("link", LINK_ROW))
}
floors, doors, links = map(Table, FIELDS)


@kernel
def floor_row(ground: int, floor: int) -> int:
    return ground + maps[ground].first_floor + (floor - 1) * FLOOR_WORDS


@kernel
def door_row(ground: int, door: int) -> int:
    """The doors of floor 1 are 0 and 1, and so on."""
    return floor_row(ground, maps[ground].floors + 1) + door * DOOR_WORDS


@kernel
def walk_between(ground: int, start: int, end: int) -> int:
    """The cost from one floor's heart to another's over the ground. Its lowest bit is the door to leave by."""
    count = maps[ground].floors
    return tables[door_row(ground, 2 * count) + (end - 1) * count + start - 1]


@kernel
def link_row(ground: int, link: int) -> int:
    count = maps[ground].floors
    return door_row(ground, 2 * count) + count * count + link * LINK_WORDS


@kernel
def heart_of(row: int) -> Vec:
    return Vec(floors[row].heart_x, floors[row].heart_y)


@kernel
def top_of(row: int, spot: Vec) -> int:
    """The height of a floor that stands. That of stairs is as if they were as wide as the field."""
    floor = floors[row]
    if floor.sort != STAIRS:
        return floor.high
    along = times_unit(spot.x - floor.foot_x, floor.way_x) + times_unit(spot.y - floor.foot_y, floor.way_y)
    return floor.low + (floor.high - floor.low) * (clamped(along, 0, floor.run) * 256 // floor.run) // 256
