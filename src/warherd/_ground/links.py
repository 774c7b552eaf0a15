"""Which waypoints are linked, and at what cost."""

import functools

import numpy as np
from numpy.typing import NDArray

from warherd._ground import plots
from warherd._ground.plots import (
    EFFORT_PIECES,
    MOST_EFFORT,
    NO_WAY,
    PIECE_SHIFT,
    TRACE_STEPS,
    effort,
    height_at,
    hindrance,
    maps,
    plot,
    raster_of,
    slope_to,
    tables,
    word_of_plot,
)
from warherd._kernel.arithmetic import Vec, length_of, times_unit
from warherd._kernel.checker import Checker
from warherd._kernel.language import Words, kernel
from warherd._kernel.native import Program
from warherd._kernel.target import Buffer, Target
from warherd._schema.angles import Integers
from warherd._schema.units import UNIT

STRIDES_AT_ONCE = 4  # between looks for the lines that have come to an end

xs, ys, tolls, links, clear = (Words(name) for name in ("xs", "ys", "tolls", "links", "clear"))
# A buffer for each thing that is known of the lines being followed, so that loops over them run as vectors.
_OF_LINES = "ends", "spans", "slopes_x", "slopes_y", "offsets_x", "offsets_y"
ends, spans, slopes_x, slopes_y, offsets_x, offsets_y = map(Words, _OF_LINES)
_ON_THE_WAY = "travelled", "underfoot", "heights", "rises", "ended"
travelled, underfoot, heights, rises, ended = map(Words, _ON_THE_WAY)


@kernel
def _point(number: int) -> Vec:
    return Vec(xs[number], ys[number])


@kernel
def _stride(start: Vec, count: int) -> None:
    """Take each line on by the room where it is. One that is through stays so, and one in an obstacle stays there."""
    raster = raster_of(0)
    for line in range(count):
        far = travelled[line]
        spot = Vec(start.x + times_unit(far, slopes_x[line]), start.y + times_unit(far, slopes_y[line]))
        underfoot[line] = word_of_plot(raster, spot)
    for line in range(count):
        underfoot[line] = tables[underfoot[line]]
    for line in range(count):
        word = underfoot[line]
        room = 0 if plot.solid(word) else plot.room(word)
        travelled[line] = min(travelled[line] + max((room << raster.shift) - 2, 0), spans[line])
        underfoot[line] = room


@kernel
def _follow(a: int, count: int, row: int) -> None:
    """The walk of `is_clear` from a waypoint to so many `ends`. It notes in a row of `clear` which it reaches.

    A stride must wait for the plot that the last one came to. So all the lines stride together, and the waits overlap.
    """
    start = _point(a)
    for line in range(count):
        offset = Vec(xs[ends[line]] - start.x, ys[ends[line]] - start.y)
        slope = slope_to(offset)
        spans[line] = max(abs(offset.x), abs(offset.y))
        slopes_x[line] = slope.x
        slopes_y[line] = slope.y
        travelled[line] = 0
    strides = 0
    while count > 0 and strides < TRACE_STEPS:
        for _ in range(STRIDES_AT_ONCE):
            _stride(start, count)
        strides += STRIDES_AT_ONCE
        finished = 0
        for line in range(count):
            ended[finished] = line
            finished += int(underfoot[line] == 0) | int(travelled[line] == spans[line])
        for number in range(finished):
            line = ended[finished - 1 - number]
            clear[row + ends[line]] = int(travelled[line] == spans[line])
            count -= 1
            ends[line] = ends[count]
            spans[line] = spans[count]
            slopes_x[line] = slopes_x[count]
            slopes_y[line] = slopes_y[count]
            travelled[line] = travelled[count]
    for line in range(count):
        clear[row + ends[line]] = 0


@kernel
def _look_back(count: int) -> None:
    for a in range(count):
        for b in range(a):
            ends[b] = b
        _follow(a, a, a * count)


@kernel
def _look_ahead(count: int) -> None:
    """Only along the lines that `clear` says are clear the other way."""
    for a in range(count):
        lines = 0
        for b in range(a + 1, count):
            ends[lines] = b
            lines += clear[a * count + b]
        _follow(a, lines, a * count)


@kernel
def _along(start: Vec, line: int, piece: int) -> Vec:
    part = piece * (UNIT // EFFORT_PIECES)
    return Vec(start.x + times_unit(offsets_x[line], part), start.y + times_unit(offsets_y[line], part))


@kernel
def _weigh(start: Vec, count: int, relief: int) -> None:
    """`effort`, for so many lines that have all its pieces."""
    raster = raster_of(0)
    land = raster_of(relief)
    first_height = height_at(land, start) if relief != 0 else 0
    for line in range(count):
        travelled[line] = spans[line]
        heights[line] = first_height
        rises[line] = 0
    for piece in range(1, EFFORT_PIECES + 1):
        for line in range(count if relief != 0 else 0):
            rises[line] = height_at(land, _along(start, line, piece)) - heights[line]
            heights[line] += rises[line]
        for line in range(count):
            underfoot[line] = word_of_plot(raster, _along(start, line, piece))
        for line in range(count):
            underfoot[line] = tables[underfoot[line]]
        for line in range(count):
            travelled[line] += hindrance(spans[line] // EFFORT_PIECES, rises[line], underfoot[line])


@kernel
def _price(count: int, relief: int) -> None:
    is_level = maps[0].woods == 0 and relief == 0
    for a in range(count):
        start = _point(a)
        lines = 0
        for b in range(count):
            if clear[a * count + b] != 0:
                length = length_of(xs[b] - start.x, ys[b] - start.y)
                if is_level or length >> PIECE_SHIFT < EFFORT_PIECES:
                    links[a * count + b] = tolls[a] + tolls[b] + effort(0, relief, start, _point(b))
                else:
                    ends[lines] = b
                    spans[lines] = length
                    offsets_x[lines] = xs[b] - start.x
                    offsets_y[lines] = ys[b] - start.y
                    lines += 1
        _weigh(start, lines, relief)
        for line in range(lines):
            links[a * count + ends[line]] = tolls[a] + tolls[ends[line]] + min(travelled[line], MOST_EFFORT)
        links[a * count + a] = 0


@functools.cache
def _program(checked: bool) -> Program:
    names = (*(words.name for words in (xs, ys, tolls, links, clear)), *_OF_LINES, *_ON_THE_WAY)
    target = Target([plots.TABLES, *map(Buffer, names)], plots.FIELDS)
    return Program(
        (_look_back, _look_ahead, _price),
        Checker(target),
        "the links between waypoints",
        checked=checked,
        by_recipe=True,
    )


def links_between(words: NDArray[np.int32], relief: int, spots: Integers, toll: Integers) -> NDArray[np.int32]:
    """The cost `[a, b]` of the link from a to b, or NO_WAY.

    `words` holds the ground's map and then, from the word `relief` unless that is 0, the heights'.
    """
    count, program = len(spots), _program(Program.checked)
    arrays = {name: np.zeros(count, np.int32) for name in _OF_LINES + _ON_THE_WAY} | {"tables": words}
    arrays |= {
        name: values.astype(np.int32) for name, values in (("xs", spots[:, 0]), ("ys", spots[:, 1]), ("tolls", toll))
    }
    back = np.zeros((count, count), np.int32)
    program.call(_look_back, arrays | {"clear": back}, count)
    both = transposed(back)
    program.call(_look_ahead, arrays | {"clear": both}, count)
    both |= transposed(both)
    costs = np.full((count, count), NO_WAY, np.int32)
    program.call(_price, arrays | {"clear": both, "links": costs}, count, relief)
    return costs


def transposed(table: NDArray[np.int32]) -> NDArray[np.int32]:
    """A few rows at a time, since a whole column would not stay in the cache."""
    result = np.empty(table.shape[::-1], np.int32)
    for row in range(0, len(table), 16):
        result[:, row : row + 16] = table[row : row + 16].T
    return result
