"""The columns of stored frames, and reading them a chunk at a time. docs/formats.md gives the layout.

Each value is stored as the number of whole steps by which a forecast from the tick before misses it. So a soldier
who marches or stands costs nothing.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._schema.enums import Order, Presence, State
from warherd._schema.errors import InputError
from warherd._schema.frame import (
    BADGE,
    BEAT,
    FEW_MEN,
    FLIGHT,
    FRAME_ARROW,
    FRAME_HERD,
    FRAME_LIFT,
    FRAME_SOLDIER,
    LADDER,
    LIFT,
    LOOK,
    MOTION,
    PROJECTILES,
    UNKNOWN_HEALTH,
    Frame,
)
from warherd._schema.limits import HIGHEST_WORK, MAX_FIELD
from warherd._schema.units import METRE, NEAR_METRE, WHOLE

Words = NDArray[np.int32]
Columns = dict[str, Words]

_MOST_TICKS, _FEWEST_TICKS = 80, 8
_SOLDIER_TICKS = 16_000_000  # in a chunk, at most, which bounds its memory and the time to seek
_PLACE_SHIFT = 10
_HIGHEST_LIFT = 2 * HIGHEST_WORK * NEAR_METRE
_SEEN = ("state", "presence")
MOTION_SHIFT = 3  # from steps of motion to steps of position


@dataclass(frozen=True)
class Column:
    name: str
    shift: int = 0  # a step is 2 to this power
    wraps: bool = False  # at 65,536
    forecast: Callable[[Columns, Columns], Words] | None = None  # from the last tick and this; None: no change


def _age(last: Columns, now: Columns) -> Words:
    return np.where((last["manner"] ^ now["manner"]) & 7, np.int32(0), np.minimum(last["age"] + 1, 65_535))


def _odometer(last: Columns, now: Columns) -> Words:
    stride = np.sqrt(now["step_x"].astype(np.float64) ** 2 + now["step_y"].astype(np.float64) ** 2)
    return np.asarray(last["odometer"] + (stride.astype(np.int64).astype(np.int32) + 16 >> 5))


SOLDIER_COLUMNS = (
    Column("manner"),  # the look, above its heading
    Column("age", forecast=_age),
    Column("heading", 8, wraps=True),
    Column("step_x", 4),
    Column("step_y", 4),
    Column("x", _PLACE_SHIFT, forecast=lambda last, now: last["x"] + (now["step_x"] << MOTION_SHIFT)),
    Column("y", _PLACE_SHIFT, forecast=lambda last, now: last["y"] + (now["step_y"] << MOTION_SHIFT)),
    Column("odometer", 5, wraps=True, forecast=_odometer),
    Column("swing_rate", 5, wraps=True),
    Column("swing", 10, wraps=True, forecast=lambda last, now: last["swing"] + now["swing_rate"]),
)
ARROW_COLUMNS = (
    Column("flight"),
    Column("flown", forecast=lambda last, now: np.where(now["flight"] != 0, last["flown"] + 1, np.int32(0))),
    *(Column(name, 14) for name in ("from_x", "from_y", "to_x", "to_y")),
)
HERD_COLUMNS = (
    *(Column(name, 8) for name in ("x", "y")),
    *map(Column, ("heading", "alive", "fighting", "order", "goal_x", "goal_y", "target", "morale", "routing")),
    Column("health"),  # last, since older recordings lack it
)
LIFT_COLUMNS = (
    Column("rung"),
    Column("rise"),
    Column("height", forecast=lambda last, now: last["height"] + now["rise"]),
)
TABLES = (SOLDIER_COLUMNS, ARROW_COLUMNS, HERD_COLUMNS, LIFT_COLUMNS)


def stored_tables(rows: Sequence[int]) -> Sequence[tuple[Column, ...]]:
    """`rows` counts soldiers, arrows, herds and lifts. With no lifts, not even their columns are stored."""
    return TABLES if rows[3] else TABLES[:3]


def chunk_ticks(rows: int) -> int:
    """The most frames in a chunk, for so many soldiers and arrows."""
    return max(_FEWEST_TICKS, min(_MOST_TICKS, _SOLDIER_TICKS // rows))


def largest_chunk(rows: int, frames: int) -> int:
    """More bytes than any chunk needs."""
    return frames * (48 * rows + 1024)


def shows_the_same(stored: Frame, true: Frame) -> bool:
    """Whether every soldier is in the same state and, to within a step, the same place; and all else agrees."""
    ours, theirs = np.asarray(stored.soldiers), np.asarray(true.soldiers)
    health = stored.herds["health"]
    return (
        len(ours) == len(theirs)
        and stored.held_since == true.held_since
        and np.array_equal(np.asarray(stored.sections), np.asarray(true.sections))
        and np.array_equal(_heights_in(stored), _heights_in(true))
        and bool(np.all((health == true.herds["health"]) | (health == UNKNOWN_HEALTH)))
        and all(np.abs(ours[axis] - theirs[axis]).max() <= 1 << _PLACE_SHIFT for axis in "xy")
        and all((LOOK.read(ours["look"], field) == LOOK.read(theirs["look"], field)).all() for field in _SEEN)
    )


def _heights_in(frame: Frame) -> Words:
    return LIFT.read(np.asarray(frame.lifts)["lift"], "height")


def _blank(rows: Sequence[int]) -> list[Columns]:
    tables = zip(stored_tables(rows), rows, strict=False)
    return [{c.name: np.zeros(count, np.int32) for c in table} for table, count in tables]


def _corrected(column: Column, forecast: Words, where: NDArray[np.intp], misses: Words) -> Words:
    values = forecast.copy()
    values[where] += misses << column.shift
    return values & 0xFFFF if column.wraps else values


def _forecast(column: Column, last: Columns, now: Columns) -> Words:
    return column.forecast(last, now) if column.forecast else last[column.name]


class ChunkReader:
    """Unpacks a tick at a time, so it holds two ticks however long the chunk."""

    def __init__(
        self, content: bytes, first_tick: int, counts: Sequence[int], arrows: int, lifts: int = 0, health: bool = True
    ) -> None:
        """`counts` are the herds' sizes, and `health` is whether they have that column."""
        self._tables = TABLES if health else (SOLDIER_COLUMNS, ARROW_COLUMNS, HERD_COLUMNS[:-1], LIFT_COLUMNS)
        self.tick = first_tick - 1
        self._first_tick = first_tick
        self._counts = np.array(counts, np.int32)
        self._rows = (int(self._counts.sum()), arrows, len(counts), lifts)
        self._last = self._now = _blank(self._rows)
        self._inflater = zlib.decompressobj()
        self._content, self._offset, self._unread = memoryview(content), 0, b""

    def advance(self) -> None:
        self._last, self._now = self._now, [{} for _ in self._now]
        for table, rows, last, now in zip(self._tables, self._rows, self._last, self._now, strict=False):
            for column in table:
                now[column.name] = _corrected(column, _forecast(column, last, now), *self._misses(rows))
        self.tick += 1

    def frame(self) -> Frame:
        (now, flying, summaries, *lifted), last = self._now, self._last[0]
        layouts = FRAME_SOLDIER, FRAME_ARROW, FRAME_HERD, FRAME_LIFT
        soldiers, arrows, herds, lifts = (layout.zeros(rows) for layout, rows in zip(layouts, self._rows, strict=True))
        soldiers["x"], soldiers["y"] = now["x"], now["y"]
        steps = {axis: now[f"step_{axis}"] for axis in "xy"}
        if self.tick > self._first_tick:
            # From where he was last shown, so that a correction is a glide and not a hop.
            was_shown = LOOK.read(last["manner"] << 16, "presence") != Presence.UNRAISED
            moves = ((steps["x"] | steps["y"]) != 0) & was_shown
            steps = {axis: (now[axis] - last[axis] >> MOTION_SHIFT) * moves for axis in "xy"}
        soldiers["motion"] = MOTION.pack(**steps)
        soldiers["look"] = now["heading"] | now["manner"] << 16
        soldiers["badge"] = BADGE.pack(herd=np.repeat(np.arange(len(herds)), self._counts), age=now["age"])
        soldiers["beat"] = BEAT.pack(odometer=now["odometer"], swing=now["swing"])
        herds["health"] = UNKNOWN_HEALTH
        for rows, columns in ((arrows, flying), (herds, summaries)):
            for name, values in columns.items():
                rows[name] = values
        for columns in lifted:
            lifts["lift"], lifts["rung"] = LIFT.pack(height=columns["height"], rise=columns["rise"]), columns["rung"]
        self._check(soldiers, herds)
        return Frame(self.tick, soldiers, arrows, herds, lifts)

    def _check(self, soldiers: NDArray[Any], herds: NDArray[Any]) -> None:
        places = (rows[axis] for rows in (self._now[0], herds) for axis in "xy")
        bounded: list[tuple[Words, int, int | Words]] = [
            *((values, -MAX_FIELD * METRE, MAX_FIELD * METRE) for values in places),
            (LOOK.read(soldiers["look"], "state"), 0, max(State)),
            (LOOK.read(soldiers["look"], "presence"), 0, max(Presence)),
            (herds["order"], 0, max(Order)),
            (herds["target"], -1, len(herds) - 1),
            (herds["alive"], 0, self._counts),
            (herds["health"], UNKNOWN_HEALTH, np.minimum(herds["alive"], FEW_MEN) * WHOLE),
        ]
        flights = self._now[1]["flight"]
        if max(flights.max(initial=0), -int(flights.min(initial=0))) > 0xFFFF:
            bounded.append((FLIGHT.read(np.abs(flights), "projectile"), 0, len(PROJECTILES) - 1))
            bounded.append((FLIGHT.read(np.abs(flights), "trace"), 0, LADDER))
        bounded += [(lifted["height"], 0, _HIGHEST_LIFT) for lifted in self._now[3:]]
        if any(((values < least) | (values > most)).any() for values, least, most in bounded):
            raise InputError(f"is damaged: its frame at tick {self.tick:,} is impossible")

    def _misses(self, rows: int) -> tuple[NDArray[np.intp], Words]:
        width = int(self._take(1)[0])
        if width == 0:
            return np.zeros(0, np.intp), np.zeros(0, np.int32)
        if width > 4:
            raise self._damaged()
        where = np.flatnonzero(np.unpackbits(self._take(-(-rows // 8)), count=rows).view(np.bool_))
        folded = np.zeros(len(where), np.uint32)
        for place, plane in enumerate(self._take(width * len(where)).reshape(width, len(where))):
            folded |= plane.astype(np.uint32) << np.uint32(8 * place)
        return where, (folded >> 1).view(np.int32) ^ -(folded & 1).view(np.int32)

    def _take(self, count: int) -> NDArray[np.uint8]:
        parts = []
        while count:
            # In small bites, since the inflater copies whatever it is given and does not use.
            if not self._unread:
                self._unread = bytes(self._content[self._offset : self._offset + 16_384])
                self._offset += len(self._unread)
            try:
                parts.append(self._inflater.decompress(self._unread, count))
            except zlib.error:
                raise self._damaged() from None
            if not parts[-1] and (self._inflater.eof or not self._unread):
                raise self._damaged()
            self._unread, count = self._inflater.unconsumed_tail, count - len(parts[-1])
        return np.frombuffer(b"".join(parts), np.uint8)

    def _damaged(self) -> InputError:
        return InputError(f"is damaged: its frame at tick {self.tick + 1:,} cannot be unpacked")
