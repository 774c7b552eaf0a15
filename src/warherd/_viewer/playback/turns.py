"""A device does one thing at a time. So when ticks are slow, the battle and the picture take turns at it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_PATIENCE = 0.1  # seconds, for a window that may not be drawing at all


class Turns:
    def __init__(self) -> None:
        self._device = threading.Lock()
        self._drawn = threading.Event()

    def owe_a_picture(self) -> None:
        self._drawn.clear()

    @contextmanager
    def for_the_battle(self) -> Iterator[None]:
        self._drawn.wait(_PATIENCE)
        self._drawn.set()
        with self._device:
            yield

    @contextmanager
    def for_a_picture(self) -> Iterator[bool]:
        """Whether the device is free. It never waits, so that the window can get on with the mouse and the keys."""
        if not self._device.acquire(blocking=False):
            yield False
            return
        try:
            yield True
        finally:
            self._drawn.set()
            self._device.release()
