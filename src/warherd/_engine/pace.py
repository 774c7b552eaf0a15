"""How many ticks to give an engine at once. It goes by the clock, since battles of one size differ 200-fold."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter


class Pace:
    def __init__(self, seconds: float, first_ticks: int = 1) -> None:
        """A batch should last about `seconds`, or one tick if that is longer."""
        self._seconds = seconds
        self.ticks = self._first_ticks = first_ticks

    def start_again(self) -> None:
        """For when past ticks say nothing of those to come."""
        self.ticks = min(self.ticks, self._first_ticks)

    @contextmanager
    def timing(self, ticks: int) -> Iterator[None]:
        """Time a batch. The next may be any amount shorter, but only twice as long, since a few ticks can mislead."""
        start = perf_counter()
        yield
        affordable = int(ticks * self._seconds / max(perf_counter() - start, 1e-9))
        self.ticks = max(1, min(affordable, max(self.ticks, 2 * ticks)))
