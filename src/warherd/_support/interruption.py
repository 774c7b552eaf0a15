"""Ctrl-C during a long write: stop at the next whole frame, so that what is written so far can be kept."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self


class Interruption:
    """Holds back the first Ctrl-C until the block ends. A second is raised at once, wherever it falls."""

    def __init__(self) -> None:
        self.wanted = False
        self._insisted = False

    def __enter__(self) -> Self:
        is_main = threading.current_thread() is threading.main_thread()
        self._listening = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if self._listening:
            signal.signal(signal.SIGINT, self._hear)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._listening:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if self.wanted and kind is None:
            raise KeyboardInterrupt

    @contextmanager
    def between_frames(self) -> Iterator[None]:
        """For the caller's own code, such as a progress function, which may raise KeyboardInterrupt to stop."""
        try:
            yield
        except KeyboardInterrupt:
            if self._insisted:
                raise
            self.wanted = True

    def _hear(self, *_: object) -> None:
        if self.wanted:
            self._insisted = True
            raise KeyboardInterrupt
        self.wanted = True
