"""The coarse map: a pyramid of 8 m squares, each with a bit for every team in it.

A word carries the muster that wrote it, so the map is never cleared and costs nothing where nobody stands.
"""

from collections.abc import Iterator
from typing import NamedTuple

from warherd._kernel.arithmetic import Vec, clamped
from warherd._kernel.language import Table, atomic_max, atomic_or, kernel
from warherd._rules import constants as c
from warherd._rules.sizes import LEVEL
from warherd._rules.tables import counters, herds

BULKY_BIT, STIRRING_BIT, AURA_BIT = 1 << 16, 1 << 17, 1 << 18
STAMP_SHIFT = 20
LEVEL_WORDS = len(LEVEL)

levels = Table("level")


class Node(NamedTuple):
    """A square of the pyramid, on a walk through it. The walk is over at a level of NONE."""

    level: int
    column: int
    row: int


@kernel
def stamp_of(tick: int) -> int:
    return tick // c.MUSTER_TICKS % c.STAMPS + 1


@kernel
def square_of(spot: Vec) -> Vec:
    return Vec(spot.x >> c.SQUARE_SHIFT, spot.y >> c.SQUARE_SHIFT)


@kernel
def map_origin(h: int) -> Vec:
    """The map's column and row of square 0, 0."""
    finest = levels[herds[h].levels]
    return Vec(finest.columns >> 1, finest.rows >> 1)


@kernel
def map_word(h: int, level: int, column: int, row: int) -> int:
    shape = levels[herds[h].levels + level * LEVEL_WORDS]
    columns = shape.columns
    if column >= columns or row >= shape.rows:
        return c.NONE
    return herds[h].squares + shape.first + row * columns + column


@kernel
def is_marked(word: int, stamp: int, bits: int) -> bool:
    marks = counters[word] if word != c.NONE else 0
    return marks >> STAMP_SHIFT == stamp and (marks & bits) != 0


@kernel
def mark_square(h: int, square: Vec, bits: int, tick: int) -> None:
    herd = herds[h]
    origin = map_origin(h)
    stamp = stamp_of(tick)
    for level in range(herd.top_level + 1):
        word = map_word(h, level, (square.x + origin.x) >> level, (square.y + origin.y) >> level)
        seen = counters[word]
        if seen >> STAMP_SHIFT == stamp and (seen & bits) == bits:
            break  # whoever set these bits is on his way up
        atomic_max(counters[word], stamp << STAMP_SHIFT)
        if (atomic_or(counters[word], bits) & bits) == bits:
            break  # on a GPU, thousands may find it unmarked at the same moment


@kernel
def corner_of(origin: Vec, node: Node) -> Vec:
    """Its south-west spot."""
    column = (node.column << node.level) - origin.x
    return Vec(column << c.SQUARE_SHIFT, ((node.row << node.level) - origin.y) << c.SQUARE_SHIFT)


@kernel
def offset_to_node(origin: Vec, node: Node, spot: Vec) -> Vec:
    """To its nearest spot."""
    corner = corner_of(origin, node)
    span = (c.SQUARE << node.level) - 1
    return Vec(clamped(spot.x, corner.x, corner.x + span) - spot.x, clamped(spot.y, corner.y, corner.y + span) - spot.y)


@kernel
def holds(h: int, node: Node, bits: int, tick: int) -> bool:
    return is_marked(map_word(h, node.level, node.column, node.row), stamp_of(tick), bits)


@kernel
def node_after(origin: Vec, node: Node, spot: Vec, descends: bool, top: int) -> Node:
    """Depth first below level `top`, and the child nearest the spot first. It needs no stack."""
    here = Vec((spot.x >> c.SQUARE_SHIFT) + origin.x, (spot.y >> c.SQUARE_SHIFT) + origin.y)
    level = node.level
    column = node.column
    row = node.row
    if descends and level > 0:
        level -= 1
        return Node(level, 2 * column + int(here.x >> level > 2 * column), 2 * row + int(here.y >> level > 2 * row))
    while level < top:
        was_far_column = (column & 1) != int(here.x >> level > column & ~1)
        was_far_row = (row & 1) != int(here.y >> level > row & ~1)
        if not (was_far_column and was_far_row):
            return Node(level, column ^ 1, row ^ int(was_far_column))
        level += 1
        column >>= 1
        row >>= 1
    return Node(c.NONE, 0, 0)


@kernel
def nodes_about(h: int, spot: Vec, distance: int) -> Iterator[Node]:
    """A few of one level, which cover all within a distance of a spot."""
    level = 0
    while distance >> level > c.SQUARE and level < herds[h].top_level:
        level += 1
    for node in level_about(h, spot, distance, level):  # noqa: UP028 (kernels have no `yield from`)
        yield node


@kernel
def level_about(h: int, spot: Vec, distance: int, level: int) -> Iterator[Node]:
    origin = map_origin(h)
    low = Vec(((spot.x - distance) >> c.SQUARE_SHIFT) + origin.x, ((spot.y - distance) >> c.SQUARE_SHIFT) + origin.y)
    high = Vec(((spot.x + distance) >> c.SQUARE_SHIFT) + origin.x, ((spot.y + distance) >> c.SQUARE_SHIFT) + origin.y)
    shape = levels[herds[h].levels + level * LEVEL_WORDS]
    west = max(low.x >> level, 0)
    south = max(low.y >> level, 0)
    columns = min(high.x >> level, shape.columns - 1) - west + 1
    rows = min(high.y >> level, shape.rows - 1) - south + 1
    for row in range(south, south + rows):
        for column in range(west, west + columns):
            yield Node(level, column, row)


@kernel
def any_square_near(h: int, spot: Vec, bits: int, distance: int, tick: int) -> bool:
    """Whether a square with any of the bits may hold somebody within a distance of a spot, on both axes."""
    for node in nodes_about(h, spot, distance):  # noqa: SIM110 (kernels have no `any`)
        if holds(h, node, bits, tick):
            return True
    return False
