"""The battles of one point, summed up."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._battle.result import FURTHER_COUNTS
from warherd._lab.notation import percent
from warherd._lab.points import Point
from warherd._lab.rows import Row

_Z = 1.959963984540054  # 95%


def wilson(wins: int, runs: int) -> tuple[float, float]:
    """The 95% Wilson score interval of a share."""
    centre = (wins + _Z**2 / 2) / (runs + _Z**2)
    half = _Z * math.sqrt(wins * (runs - wins) / runs + _Z**2 / 4) / (runs + _Z**2)
    return 0.0 if wins == 0 else centre - half, 1.0 if wins == runs else centre + half


def rate_text(wins: int, runs: int) -> str:
    low, high = wilson(wins, runs)
    return f"{percent(wins / runs)} ({percent(low)[:-1]} to {percent(high)[:-1]})"


@dataclass(frozen=True)
class Outcomes:
    point: Point
    rows: Sequence[Row]  # by seed

    @property
    def runs(self) -> int:
        return len(self.rows)

    @cached_property
    def wins(self) -> dict[str, int]:
        """By team."""
        winners = Counter(row.winner for row in self.rows)
        return {team: winners[team] for team in self.point.teams}

    @property
    def sides(self) -> list[str]:
        return list(self.point.colors)

    @property
    def draws(self) -> int:
        return self.runs - sum(self.wins.values())

    def share(self, team: str) -> float:
        return self.wins.get(team, 0) / self.runs

    def survivors(self, side: str) -> NDArray[np.int64]:
        return np.array([row.sides[side].survivors for row in self.rows])

    @cached_property
    def further_means(self) -> dict[str, dict[str, float]]:
        """By count and side. There are none for the rows of a CSV of format 1."""
        means = {side: np.mean([row.sides[side].further for row in self.rows], axis=0) for side in self.sides}
        known = FURTHER_COUNTS[: len(means[self.sides[0]])]
        return {count: {side: float(means[side][n]) for side in means} for n, count in enumerate(known)}

    @cached_property
    def seconds(self) -> NDArray[np.float64]:
        return np.array([row.seconds for row in self.rows])

    def strength(self, side: str, times: NDArray[np.float64]) -> NDArray[np.float64]:
        """[battle, time]. One that has ended keeps its last count."""
        courses = [np.array(row.sides[side].strength.split(), float) for row in self.rows]
        pairs = zip(courses, self.seconds, strict=True)
        return np.array([np.interp(times, np.linspace(0, end, len(course)), course) for course, end in pairs])

    def mean_kills(self) -> list[tuple[tuple[str, ...], float]]:
        """By side, kind, victim's side and victim's kind; most first."""
        totals: Counter[tuple[str, ...]] = Counter()
        for row in self.rows:
            for *who, count in json.loads(row.kills):
                totals[tuple(who)] += count
        return [(who, count / self.runs) for who, count in totals.most_common()]

    def to_dict(self) -> dict[str, Any]:
        return {
            "values": dict(self.point.values),
            "runs": self.runs,
            "wins": dict(self.wins),
            "draws": self.draws,
            "intervals": {team: list(wilson(wins, self.runs)) for team, wins in self.wins.items()},
            "mean_survivors": {side: float(self.survivors(side).mean()) for side in self.sides},
            "mean_seconds": float(self.seconds.mean()),
        } | {f"mean_{count}": dict(means) for count, means in self.further_means.items()}


def outcomes_by_point(points: Sequence[Point], rows: Sequence[Row]) -> list[Outcomes]:
    grouped: list[list[Row]] = [[] for _ in points]
    for row in sorted(rows, key=lambda row: row.seed):
        grouped[row.point].append(row)
    return [Outcomes(point, group) for point, group in zip(points, grouped, strict=True)]
