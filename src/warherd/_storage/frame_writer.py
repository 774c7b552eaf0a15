"""Frames to bytes, in compiled code, since a small battle's tick takes less time than a few calls of NumPy.

It makes the forecasts of `frames` from what the reader will have, so errors never add up.
"""

import functools
import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from warherd._kernel.arithmetic import unpaired
from warherd._kernel.checker import Checker
from warherd._kernel.language import Table, Words, kernel, root, wrapping
from warherd._kernel.native import Bound, Program
from warherd._kernel.target import Buffer, Target, lay_out
from warherd._schema.frame import (
    BADGE,
    BEAT,
    FRAME_ARROW,
    FRAME_HERD,
    FRAME_LIFT,
    FRAME_SOLDIER,
    LIFT,
    LOOK,
    FrameStrip,
)
from warherd._storage.frames import (
    ARROW_COLUMNS,
    HERD_COLUMNS,
    MOTION_SHIFT,
    SOLDIER_COLUMNS,
    TABLES,
    largest_chunk,
    stored_tables,
)

MANNER, AGE, HEADING, STEP_X, STEP_Y, X, Y, ODOMETER, SWING_RATE, SWING = range(len(SOLDIER_COLUMNS))
FLIGHT, FLOWN = SWING + 1, SWING + 2
FIRST_OF_ARROWS, FIRST_OF_HERDS = len(SOLDIER_COLUMNS), len(SOLDIER_COLUMNS + ARROW_COLUMNS)
RUNG, RISE, LIFTED = range(FIRST_OF_HERDS + len(HERD_COLUMNS), sum(map(len, TABLES)))
ARROW_WORDS, HERD_WORDS = FRAME_ARROW.words, FRAME_HERD.words

# Where its rows start in `values` and `misses`, and for an arrow's or a herd's, its word of a frame's row.
_COLUMN = "first", "rows", "shift", "wraps", "word"
columns, soldiers, arrows, herds = Table("column"), Table("soldier"), Words("arrows"), Words("herds")
lifts = Table("lift")
values, misses, true_swings, packed, ends = map(Words, ("values", "misses", "true_swings", "packed", "ends"))


@kernel
def _last(number: int, row: int) -> int:
    return values[columns[number].first + row]


@kernel
def _note(number: int, row: int, true: int, forecast: int) -> int:
    """Note the miss, zigzag-coded. It returns the value as it will be read."""
    column = columns[number]
    error = wrapping(true - forecast) if column.wraps == 0 else unpaired(true - forecast).x
    miss = wrapping(error + (1 << column.shift >> 1)) >> column.shift
    value = wrapping(forecast + (miss << column.shift)) & (-1 if column.wraps == 0 else 0xFFFF)
    values[column.first + row] = value
    misses[column.first + row] = wrapping(miss << 1) ^ miss >> 31
    return value


@kernel
def _follow(number: int, row: int, true: int, drift: int) -> int:
    return _note(number, row, true, wrapping(_last(number, row) + drift))


@kernel
def _note_soldier(i: int, row: int, is_first: bool) -> None:
    me = soldiers[row]
    manner = me.look >> 16 & 0xFFFF
    _note(AGE, i, me.age, 0 if (_last(MANNER, i) ^ manner) & 7 != 0 else min(_last(AGE, i) + 1, 0xFFFF))
    _follow(MANNER, i, manner, 0)
    _follow(HEADING, i, me.heading, 0)
    east = _follow(STEP_X, i, unpaired(me.motion).x, 0)
    north = _follow(STEP_Y, i, unpaired(me.motion).y, 0)
    _follow(X, i, me.x, east << MOTION_SHIFT)
    _follow(Y, i, me.y, north << MOTION_SHIFT)
    # Both are multiples of 16, and their own squares may not fit.
    _follow(ODOMETER, i, me.odometer, root((east >> 4) * (east >> 4) + (north >> 4) * (north >> 4)) + 1 >> 1)
    _follow(SWING, i, me.swing, _follow(SWING_RATE, i, 0 if is_first else me.swing - true_swings[i], 0))
    true_swings[i] = me.swing


@kernel
def _note_frame(frame: int, is_first: bool) -> None:
    for i in range(columns[X].rows):
        _note_soldier(i, frame * columns[X].rows + i, is_first)
    for number in range(FIRST_OF_ARROWS, FIRST_OF_HERDS):
        column = columns[number]
        for row in range(column.rows):
            forecast = _last(number, row)
            if number == FLOWN:
                forecast = forecast + 1 if _last(FLIGHT, row) != 0 else 0
            _note(number, row, arrows[(frame * column.rows + row) * ARROW_WORDS + column.word], forecast)
    for number in range(FIRST_OF_HERDS, RUNG):
        column = columns[number]
        for row in range(column.rows):
            _follow(number, row, herds[(frame * column.rows + row) * HERD_WORDS + column.word], 0)
    for i in range(columns[LIFTED].rows):
        his = lifts[frame * columns[LIFTED].rows + i]
        _follow(RUNG, i, his.rung, 0)
        _follow(LIFTED, i, his.height, _follow(RISE, i, unpaired(his.lift).y, 0))


@kernel
def _put(place: int, byte: int) -> None:
    packed[place >> 2] |= wrapping((byte & 255) << 8 * (place & 3))


@kernel
def _pack_column(first: int, rows: int, start: int) -> int:
    """It returns where its bytes end."""
    bits = 0
    for row in range(rows):
        bits |= misses[first + row]
    width = int(bits != 0) + int(bits >> 8 != 0) + int(bits >> 16 != 0) + int(bits >> 24 != 0)
    _put(start, width)
    if width == 0:
        return start + 1
    missed = 0
    for row in range(rows):
        miss = misses[first + row]
        if miss != 0:
            _put(start + 1 + (row >> 3), 128 >> (row & 7))
            misses[first + missed] = miss
            missed += 1
    planes = start + 1 + (rows + 7 >> 3)
    for plane in range(width):
        for number in range(missed):
            _put(planes + plane * missed + number, misses[first + number] >> 8 * plane)
    return planes + width * missed


@kernel
def _pack(frames: int, earlier: int, stored: int) -> None:
    end = 0
    for frame in range(frames):
        _note_frame(frame, earlier + frame == 0)
        for number in range(stored):
            end = _pack_column(columns[number].first, columns[number].rows, end)
        ends[frame + 1] = end


@functools.cache
def _program(checked: bool) -> Program:
    described, shown, lifted = (Buffer(name, "read") for name in ("columns", "soldiers", "lifts"))
    buffers = [Buffer(words.name) for words in (arrows, herds, values, misses, true_swings, packed, ends)]
    tables = {
        "column": lay_out("column", described, _COLUMN),
        "soldier": lay_out("soldier", shown, FRAME_SOLDIER.fields, [LOOK, BADGE, BEAT]),
        "lift": lay_out("lift", lifted, FRAME_LIFT.fields, [LIFT]),
    }
    target = Target([described, shown, lifted, *buffers], tables)
    return Program([_pack], Checker(target), checked=checked, by_recipe=True)


class ChunkWriter:
    """One chunk after another."""

    def __init__(self, rows: Sequence[int]) -> None:
        """`rows` counts soldiers, arrows, herds and lifts."""
        self._rows, described, first = rows, [], 0
        for table, layout, count in zip(TABLES, (None, FRAME_ARROW, FRAME_HERD, None), rows, strict=True):
            for column in table:
                word = list(layout.fields).index(column.name) if layout else 0
                described.append((first, count, column.shift, column.wraps, word))
                first += count
        self._stored = sum(map(len, stored_tables(rows)))
        self._values = np.zeros(first, np.int32)
        own = {"values": self._values, "misses": np.zeros(first, np.int32), "true_swings": np.zeros(rows[0], np.int32)}
        self._pack = Bound(_program(Program.checked), _pack).use(own | {"columns": np.array(described, np.int32)})
        self._start_chunk()

    def add(self, strip: FrameStrip) -> None:
        words = np.zeros(largest_chunk(sum(self._rows), strip.frames) // 4, "<i4")
        places = np.zeros(strip.frames + 1, np.int32)
        tables = {name: np.ascontiguousarray(table) for name, table in zip(strip._fields, strip, strict=True)}
        self._pack.use(tables | {"packed": words, "ends": places})(strip.frames, self.frames, self._stored)
        self.frames += strip.frames
        # A frame at a time, so that the bytes cannot depend on how the frames came.
        content = words.view(np.uint8).data
        self._parts += [self._deflater.compress(content[start:end]) for start, end in pairwise(places.tolist())]

    def finish_chunk(self) -> bytes:
        content = b"".join([*self._parts, self._deflater.flush()])
        self._start_chunk()
        return content

    def _start_chunk(self) -> None:
        self.frames = 0
        self._values[:] = 0
        self._deflater = zlib.compressobj(6 if self._rows[0] < 100_000 else 2)
        self._parts: list[bytes] = []
