"""The sections of works in a recording: a row for each change of one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._schema.errors import InputError
from warherd._schema.frame import FRAME_SECTION, Frame
from warherd._storage.container import Reader, Writer
from warherd._storage.manifest import RecordingManifest

_WORDS = 2 + FRAME_SECTION.words  # the tick, the section, and its row from then on


class SectionWriter:
    def __init__(self, count: int) -> None:
        self._last = np.zeros((count, FRAME_SECTION.words), np.int32)
        self._changes: list[NDArray[Any]] = []

    def note(self, frame: Frame) -> None:
        if frame.sections is None:
            return
        now = frame.sections.view(np.int32).reshape(self._last.shape)
        if len(changed := np.flatnonzero((now != self._last).any(axis=1))):
            self._changes.append(np.column_stack([np.full_like(changed, frame.tick), changed, now[changed]]))
            self._last = now.copy()

    def store(self, archive: Writer) -> dict[str, Any]:
        """Its part of the manifest, which is nothing if none ever changed."""
        if not self._changes:
            return {}
        rows = np.concatenate(self._changes)
        return {"sections": {"rows": len(rows), "member": archive.add_words("sections", rows)}}


class SectionReader:
    def __init__(self, archive: Reader, manifest: RecordingManifest) -> None:
        count, stored, frames = len(manifest.scenery.sections), manifest.sections, manifest.frames
        rows = np.zeros((count, _WORDS), np.int32)
        rows[:, 0], rows[:, 1] = -1, np.arange(count)
        if stored:
            if stored.rows > count * (frames.last - frames.first + 1):
                raise InputError("is damaged: its sections change more often than it has ticks")
            changes = archive.words(stored.member, stored.rows * _WORDS).reshape(stored.rows, _WORDS)
            tick, section, damage, broken_at, opened_at, _ = changes.T
            if (
                (changes < 0).any()
                or ((section >= count) | (tick > frames.last) | (damage > 100)).any()
                or (np.maximum(broken_at, opened_at) - 1 > tick).any()
                or (np.diff(tick.astype(np.int64) * count + section) <= 0).any()
            ):
                raise InputError("is damaged: its sections are impossible")
            rows = np.concatenate([rows, changes])
        rows = rows[np.argsort(rows[:, 1], kind="stable")]
        self._firsts = np.arange(count, dtype=np.int64) << 32
        self._keys, self._rows = self._firsts[rows[:, 1]] + rows[:, 0], rows[:, 2:]

    def at(self, tick: int) -> NDArray[Any] | None:
        if not len(self._firsts):
            return None
        latest = np.searchsorted(self._keys, self._firsts + tick, side="right") - 1
        return self._rows[latest].view(FRAME_SECTION.dtype)[:, 0]
