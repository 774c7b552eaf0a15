"""The objectives' timers in a recording: a row for each tick at which any started or stopped."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np

from warherd._schema.errors import InputError
from warherd._schema.frame import Frame
from warherd._storage.container import Reader, Writer
from warherd._storage.manifest import RecordingManifest


class Timers:
    def __init__(self, count: int, rows: Sequence[Sequence[int]] = ()) -> None:
        """A row is a tick, and each timer's `held_since` from then on."""
        self._ticks = [-1, *(row[0] for row in rows)]
        self._starts = [(0,) * count, *(tuple(row[1:]) for row in rows)]

    @classmethod
    def restored(cls, archive: Reader, manifest: RecordingManifest) -> "Timers":
        count, stored = sum(len(each.timers) for each in manifest.scenery.objectives), manifest.timers
        if stored is None:
            return cls(count)
        if stored.rows > manifest.frames.last - manifest.frames.first + 1:
            raise InputError("is damaged: its timers have more rows than it has ticks")
        rows = archive.words(stored.member, stored.rows * (count + 1)).reshape(stored.rows, count + 1)
        if (rows < 0).any() or (rows[:, 1:] > rows[:, :1]).any() or (np.diff(rows[:, 0]) <= 0).any():
            raise InputError("is damaged: its timers are impossible")
        return cls(count, rows.tolist())

    def at(self, tick: int) -> tuple[int, ...]:
        return self._starts[bisect_right(self._ticks, tick) - 1]

    def note(self, frame: Frame) -> None:
        if frame.held_since != self._starts[-1]:
            self._ticks.append(frame.tick)
            self._starts.append(frame.held_since)

    def store(self, archive: Writer) -> dict[str, Any]:
        """Its part of the manifest, which is nothing if no timer ever ran."""
        rows = [(tick, *starts) for tick, starts in zip(self._ticks, self._starts, strict=True)][1:]
        return {"timers": {"rows": len(rows), "member": archive.add_words("timers", np.array(rows))}} if rows else {}
