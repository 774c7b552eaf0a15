"""Matching men to a formation's places, in order along its length and then across it, so that few paths cross."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from warherd._kernel.arithmetic import Vec, direction_of, times_unit, unpaired
from warherd._kernel.language import kernel
from warherd._rules.core.grid import is_standing
from warherd._rules.tables import soldiers
from warherd._scenario.formations import lay_out
from warherd._schema.enums import Formation
from warherd._state.giving.tables import SHAPE_WORDS, SHELVES, shape_words, shapes, stations, work

WORK_WORDS = 4  # for each man: a key and his row, twice over for merging
_SHORT_RUN = 12
_MOST_MEN_REMEMBERED = 4096


def _shape_of(formation: int, count: int, width: int, half_spacing: int) -> NDArray[np.int32]:
    places = lay_out(Formation(formation), count, width or None)
    forward, left = places.forward, places.left
    extent = math.isqrt(int((forward**2 + left**2).max())) * half_spacing >> 8
    balance = ((2 * int(axis.sum()) * half_spacing + count) // (2 * count) for axis in (forward, left))
    is_wide = left.max() - left.min() >= forward.max() - forward.min()
    by_place = np.lexsort((forward, left) if is_wide else (left, forward))
    turns = np.full(count + 1, -1)
    turns[by_place] = np.arange(count)
    words = np.empty(SHAPE_WORDS + 2 * count, np.int32)
    words[:SHAPE_WORDS] = 0, formation, count, width, half_spacing, extent, *balance, is_wide
    words[SHAPE_WORDS::2] = (left << 16 | forward & 0xFFFF)[by_place]
    words[SHAPE_WORDS + 1 :: 2] = turns[places.men_ahead()[by_place]]
    return words


_remembered = functools.lru_cache(maxsize=1024)(_shape_of)


def shape_of(formation: int, count: int, width: int, half_spacing: int) -> NDArray[np.int32]:
    """Its row and then, for each place in the order of matching, a soldier's `place` and the turn of the one ahead."""
    return (_remembered if count <= _MOST_MEN_REMEMBERED else _shape_of)(formation, count, width, half_spacing)


@kernel
def find_shape(formation: int, count: int, width: int, half_spacing: int) -> int:
    """Its first word, or 0."""
    found = shape_words[count & (SHELVES - 1)]
    while found != 0:
        shape = shapes[found]
        is_alike = shape.formation == formation and shape.width == width and shape.half_spacing == half_spacing
        if is_alike and shape.count == count:
            return found
        found = shape.next
    return 0


@kernel
def rotated(offset: Vec, way: Vec) -> Vec:
    x = times_unit(offset.x, way.x) - times_unit(offset.y, way.y)
    return Vec(x, times_unit(offset.x, way.y) + times_unit(offset.y, way.x))


@kernel
def _move_pair(source: int, into: int) -> None:
    work[2 * into] = work[2 * source]
    work[2 * into + 1] = work[2 * source + 1]


@kernel
def _sort_short(first: int, end: int) -> None:
    for pair in range(first + 1, end):
        key = work[2 * pair]
        man = work[2 * pair + 1]
        hole = pair
        while hole > first and work[2 * hole - 2] > key:
            _move_pair(hole - 1, hole)
            hole -= 1
        work[2 * hole] = key
        work[2 * hole + 1] = man


@kernel
def _merge(first: int, middle: int, end: int, spare: int) -> None:
    if work[2 * middle - 2] <= work[2 * middle]:
        return
    for pair in range(first, middle):
        _move_pair(pair, spare + pair)
    left = spare + first
    right = middle
    into = first
    while into < right:
        takes_right = right < end and work[2 * right] < work[2 * left]
        _move_pair(right if takes_right else left, into)
        right += int(takes_right)
        left += int(not takes_right)
        into += 1


@kernel
def sort_pairs(first: int, end: int, spare: int) -> None:
    """Pairs of `work`, by their keys. Equals keep their order. Those from `spare` on are overwritten."""
    start = first
    while start < end:
        _sort_short(start, min(start + _SHORT_RUN, end))
        start += _SHORT_RUN
    run = _SHORT_RUN
    while run < end - first:
        start = first
        while start + run < end:
            _merge(start, start + run, min(start + 2 * run, end), spare)
            start += 2 * run
        run *= 2


@kernel
def _offset_of(i: int, centre: Vec, way: Vec, is_sideways: bool) -> int:
    offset = rotated(Vec(soldiers[i].x - centre.x, soldiers[i].y - centre.y), way)
    return offset.y if is_sideways else offset.x


@kernel
def _along(shape: int, turn: int) -> int:
    place = unpaired(shape_words[shape + SHAPE_WORDS + 2 * turn])
    return place.y if shapes[shape].is_wide != 0 else place.x


@kernel
def _line_up(h: int, shape: int, centre: Vec, heading: int) -> None:
    """Leaves the living in `work`, in the order of the shape's places."""
    way = direction_of(-heading)
    is_wide = shapes[shape].is_wide != 0
    count = 0
    for i in range(stations[h].first, stations[h].first + stations[h].count):
        if is_standing(soldiers[i].look):
            work[2 * count] = _offset_of(i, centre, way, is_wide)
            work[2 * count + 1] = i
            count += 1
    sort_pairs(0, count, count)
    first = 0
    for turn in range(count):
        work[2 * turn] = _offset_of(work[2 * turn + 1], centre, way, not is_wide)
        if turn + 1 == count or _along(shape, turn + 1) != _along(shape, turn):
            sort_pairs(first, turn + 1, count)
            first = turn + 1


@kernel
def take_places(h: int, shape: int, centre: Vec, heading: int, leader: int) -> None:
    """`leader` is the first of the living."""
    count = shapes[shape].count
    if count == 1:
        work[1] = leader
    else:
        _line_up(h, shape, centre, heading)
    to_id = stations[h].first_id - stations[h].first
    for turn in range(count):
        man = soldiers[work[2 * turn + 1]]
        ahead = shape_words[shape + SHAPE_WORDS + 2 * turn + 1]
        man.place = shape_words[shape + SHAPE_WORDS + 2 * turn]
        man.ahead = 0 if ahead < 0 else work[2 * ahead + 1] + to_id + 1
