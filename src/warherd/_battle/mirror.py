"""The host's copy of an engine's rows, so that many worlds can be read for one wait."""

import functools
from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from warherd._engine.engine import Engine
from warherd._state.records import words_of

Later = Callable[[], NDArray[Any]]


class Mirror:
    """Reads and writes as the engine does. It holds a stretch of any buffer, until `forget`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._held: dict[str, tuple[slice, Later]] = {}

    def hold(self, buffer: str, rows: slice) -> None:
        if not self._holds(buffer, rows):
            # An engine may make a new array at each call, and `write` must change the one that is read next.
            self._held[buffer] = rows, functools.cache(self._engine.read_later(buffer, rows))

    def forget(self) -> None:
        """Before any pass runs."""
        self._held.clear()

    def read_later(self, buffer: str, rows: slice) -> Later:
        if not self._holds(buffer, rows):
            return self._engine.read_later(buffer, rows)
        span, held = self._held[buffer]

        def copy() -> NDArray[Any]:
            part = held()[rows.start - span.start : rows.stop - span.start]
            return part.view("i4").copy().view(part.dtype)

        return copy

    def write(self, buffer: str, first_row: int, rows: NDArray[Any]) -> None:
        self._engine.write(buffer, first_row, rows)
        if buffer in self._held:
            span, held = self._held[buffer]
            start, stop = max(first_row, span.start), min(first_row + len(rows), span.stop)
            if start < stop:
                into = words_of(held())[start - span.start : stop - span.start]
                into[:] = words_of(rows)[start - first_row : stop - first_row]

    def _holds(self, buffer: str, rows: slice) -> bool:
        span = self._held[buffer][0] if buffer in self._held else None
        return span is not None and span.start <= rows.start and rows.stop <= span.stop
