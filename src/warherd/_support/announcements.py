"""Hearing what the library logs, such as that it is compiling."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class _Announcer(logging.Handler):
    def __init__(self, announce: Callable[[str], None]) -> None:
        super().__init__()
        self._announce = announce

    def emit(self, record: logging.LogRecord) -> None:
        self._announce(record.getMessage())


@contextmanager
def announcements(announce: Callable[[str], None]) -> Iterator[None]:
    """`announce` may be called from any thread."""
    logger, handler = logging.getLogger("warherd"), _Announcer(announce)
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
