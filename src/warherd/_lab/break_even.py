"""Where a noisy share crosses a target, with no model of the curve but that it is monotonic nearby."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from warherd._lab.axes import Axis
from warherd._lab.statistics import wilson

SCAN_VALUES = 7
MOST_ROUNDS = 10
_DIGITS = 3  # of the range
_EDGE_PRECISION = 1 / 6  # of the interval's width

Wins = Callable[[list[float]], list[int]]
Pair = tuple[float, float]


@dataclass(frozen=True)
class Crossing:
    """`low` and `high` are the nearest values at which the Wilson interval excludes the target; None if none does."""

    value: float
    low: float | None
    high: float | None
    others: int  # further clear crossings in the range


def find_crossing(axis: Axis, wins_at: Wins, runs: int, target: float) -> Crossing | None:
    """Scan the range, then bisect three things at once: the crossing and the two edges of its interval."""
    assert axis.span
    first, last = axis.span
    wins: dict[float, int] = {}

    def fight(values: Sequence[float]) -> bool:
        fresh = sorted({axis.rounded(value, _DIGITS) for value in values} - wins.keys())
        wins.update(zip(fresh, wins_at(fresh) if fresh else [], strict=True))
        return bool(fresh)

    def verdict(value: float) -> int:
        low, high = wilson(wins[value], runs)
        return (low > target) - (high < target)

    def excess(value: float) -> float:
        return wins[value] / runs - target

    def clear_crossings() -> list[Pair]:
        return [(a, b) for a, b in pairwise(filter(verdict, sorted(wins))) if verdict(a) != verdict(b)]

    def locate() -> tuple[Pair, float | None, float | None] | None:
        values = sorted(wins)
        start, end = (clear_crossings() or [(first, last)])[0]
        pairs = [(a, b) for a, b in pairwise(values) if start <= a and b <= end and excess(a) * excess(b) <= 0]
        if not pairs:
            return None
        a, b = pairs[len(pairs) // 2]
        low = max((value for value in values if value <= a and verdict(value)), default=None)
        return (a, b), low, min((value for value in values if value >= b and verdict(value)), default=None)

    fight([first + (last - first) * step / (SCAN_VALUES - 1) for step in range(SCAN_VALUES)])
    for _ in range(MOST_ROUNDS):
        if (found := locate()) is None:
            return None
        pair, low, high = found
        precision = _EDGE_PRECISION * ((last if high is None else high) - (first if low is None else low))
        gaps = [(a, b) for a, b in pairwise(sorted(wins)) if (a, b) == pair or a == low or b == high]
        if not fight([(a + b) / 2 for a, b in gaps if b - a > precision]):
            break
    found = locate()
    assert found
    (a, b), low, high = found
    part = 0.5 if excess(a) == excess(b) else excess(a) / (excess(a) - excess(b))
    return Crossing(axis.rounded(a + part * (b - a), _DIGITS), low, high, max(len(clear_crossings()) - 1, 0))
