"""The compiled steps of the survey's maps of plots. They run once on the host, in integers, for both engines."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._kernel.arithmetic import Vec, clamped, is_within
from warherd._kernel.checker import Checker
from warherd._kernel.language import Words, kernel
from warherd._kernel.native import Program
from warherd._kernel.target import Buffer, Target
from warherd._schema.angles import Integers

raster, is_open, work, points = Words("raster"), Words("is_open"), Words("work"), Words("points")


@kernel
def _point(number: int) -> Vec:
    return Vec(points[2 * number], points[2 * number + 1])


@kernel
def _portion(whole: int, part: int, parts: int) -> int:
    """`whole * part // parts`, for 0 <= part <= parts < 2**24. The product may not fit, so it goes by six bits."""
    share = 0
    rest = 0
    for digit in range(4):
        rest = rest * 64 + whole % parts * ((part >> (18 - 6 * digit)) & 63)
        share = share * 64 + rest // parts
        rest %= parts
    return whole // parts * part + share


@kernel
def _fill(rows: int, columns: int, corners: int, shift: int) -> None:
    """`work` notes where the outline crosses a row."""
    lowest = rows
    highest = 0
    for a in range(corners):
        lowest = min(lowest, _point(a).y >> shift)
        highest = max(highest, _point(a).y >> shift)
    for row in range(max(lowest, 0), min(highest + 1, rows)):
        y = (2 * row + 1) << (shift - 1)
        first = columns
        last = 0
        for a in range(corners):
            start = _point(a)
            end = _point(a - 1 if a > 0 else corners - 1)
            if (start.y > y) != (end.y > y):
                x = start.x + _portion(end.x - start.x, abs(y - start.y), abs(end.y - start.y))
                crossing = clamped((x + (1 << (shift - 1))) >> shift, 0, columns)
                work[crossing] ^= 1
                first = min(first, crossing)
                last = max(last, crossing)
        inside = 0
        for column in range(first, last + 1):
            inside ^= work[column]
            work[column] = 0
            if inside != 0:
                raster[row * columns + column] = 1


@kernel
def _trace(rows: int, columns: int, corners: int, shift: int, margin: int) -> None:
    """Set the plots whose centres are within the margin of a point on an edge, four points to a plot."""
    half = 1 << (shift - 1)
    for a in range(corners):
        spot = _point(a)
        end = _point(a - 1 if a > 0 else corners - 1)
        samples = max(abs(end.x - spot.x), abs(end.y - spot.y)) // (half >> 1) + 1
        step = Vec((end.x - spot.x) // samples, (end.y - spot.y) // samples)
        spare = Vec((end.x - spot.x) % samples, (end.y - spot.y) % samples)
        owed = Vec(0, 0)
        for _ in range(samples + 1):
            west = max((spot.x - margin) >> shift, 0)
            for row in range(max((spot.y - margin) >> shift, 0), min(((spot.y + margin) >> shift) + 1, rows)):
                for column in range(west, min(((spot.x + margin) >> shift) + 1, columns)):
                    if is_within((column << shift) + half - spot.x, (row << shift) + half - spot.y, margin):
                        raster[row * columns + column] = 1
            carry = Vec(int(owed.x + spare.x >= samples), int(owed.y + spare.y >= samples))
            owed = Vec(owed.x + spare.x - carry.x * samples, owed.y + spare.y - carry.y * samples)
            spot = Vec(spot.x + step.x + carry.x, spot.y + step.y + carry.y)


@kernel
def _sweep_room(rows: int, columns: int, way: int) -> None:
    for step in range(1, rows - 1):
        row = step if way == 1 else rows - 1 - step
        for across in range(1, columns - 1):
            here = row * columns + (across if way == 1 else columns - 1 - across)
            behind = here - way * columns
            before = min(raster[behind - 1], raster[behind], raster[behind + 1], raster[here - way])
            raster[here] = min(raster[here], before + 1)


@kernel
def _pass_label(here: int, there: int, is_on_map: bool, tail: int) -> int:
    if not is_on_map or is_open[there] == 0 or raster[there] != 0:
        return tail
    raster[there] = raster[here]
    work[tail] = there
    return tail + 1


@kernel
def _drain(rows: int, columns: int, tail: int) -> None:
    """Breadth first from the queue in `work`. The order of the four ways decides ties, and so the battle."""
    head = 0
    while head < tail:
        here = work[head]
        head += 1
        tail = _pass_label(here, here + 1, here % columns < columns - 1, tail)
        tail = _pass_label(here, here - 1, here % columns > 0, tail)
        tail = _pass_label(here, here + columns, here < (rows - 1) * columns, tail)
        tail = _pass_label(here, here - columns, here >= columns, tail)


@kernel
def _spread_labels(rows: int, columns: int) -> None:
    tail = 0
    for here in range(rows * columns):
        if raster[here] != 0:
            work[tail] = here
            tail += 1
    _drain(rows, columns, tail)


@kernel
def _label_regions(rows: int, columns: int) -> None:
    for here in range(rows * columns):
        if is_open[here] != 0 and raster[here] == 0:
            raster[here] = here + 1
            work[0] = here
            _drain(rows, columns, 1)


@functools.cache
def _program(checked: bool) -> Program:
    buffers = [Buffer(words.name) for words in (raster, is_open, work, points)]
    kernels = _fill, _trace, _sweep_room, _spread_labels, _label_regions
    return Program(kernels, Checker(Target(buffers, {})), "the survey of terrain", checked=checked, by_recipe=True)


def _run(step: object, *arguments: int, **arrays: NDArray[Any]) -> None:
    _program(Program.checked).call(step, arrays, *map(int, arguments))


def paint(plots: NDArray[np.int32], outline: Integers, shift: int, margin: int) -> None:
    """Set the plots centred inside an outline, or within a margin of it. Coordinates are from the map's corner."""
    corners, crossings = np.ascontiguousarray(outline, np.int32), np.zeros(plots.shape[1] + 1, np.int32)
    _run(_fill, *plots.shape, len(corners), shift, raster=plots, points=corners, work=crossings)
    if margin:
        _run(_trace, *plots.shape, len(corners), shift, margin, raster=plots, points=corners)


def length_of(offset: Integers) -> int:
    return math.isqrt(int((offset**2).sum()))


def room_from(obstacles: NDArray[np.bool_]) -> NDArray[np.int32]:
    """King's moves from each plot to the nearest obstacle, up to 255."""
    room = np.pad(np.where(obstacles, np.int32(0), np.int32(255)), 1, constant_values=255)
    for way in (1, -1):
        _run(_sweep_room, *room.shape, way, raster=room)
    return room[1:-1, 1:-1]


def _flood(step: object, labels: NDArray[np.int32], plots: NDArray[np.bool_]) -> NDArray[np.int32]:
    _run(step, *labels.shape, raster=labels, is_open=plots.astype(np.int32), work=np.zeros(labels.size, np.int32))
    return labels


def spread_labels(labels: NDArray[np.int32], plots: NDArray[np.bool_]) -> None:
    """Those of the plots that have no label get the nearest."""
    _flood(_spread_labels, labels, plots)


def regions_of(plots: NDArray[np.bool_]) -> NDArray[np.int32]:
    """A label for each connected region of the plots, and 0 elsewhere."""
    return _flood(_label_regions, np.zeros(plots.shape, np.int32), plots)
