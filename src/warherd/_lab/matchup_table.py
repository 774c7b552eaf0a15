"""How each kind fared against each other."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

from warherd._lab.notation import printable
from warherd._lab.statistics import wilson


@dataclass(frozen=True)
class Matchup:
    """As one of the two kinds sees it."""

    wins: int
    runs: int
    draws: int
    edge: float  # the mean share of its army still standing, less the same for its foe's: from -1 to 1

    def cell(self) -> str:
        """Two short lines, so that six kinds fit a narrow terminal."""
        low, high = wilson(self.wins, self.runs)
        return f"{self.wins / self.runs:.0%}\n{low * 100:.0f}-{high * 100:.0f}"


@dataclass(frozen=True)
class Matchups:
    budget: float
    counts: dict[str, int]  # by kind
    costs: dict[str, float]
    pairs: dict[tuple[str, str], Matchup]  # both ways round

    def overall(self, kind: str) -> float:
        own = [pair for (first, _), pair in self.pairs.items() if first == kind]
        return sum(pair.wins for pair in own) / sum(pair.runs for pair in own)

    def table(self) -> tuple[list[str], list[list[Any]]]:
        rows = [
            [
                printable(kind),
                count,
                *(pair.cell() if (pair := self.pairs.get((kind, foe))) else "" for foe in self.counts),
                f"{self.overall(kind):.0%}",
            ]
            for kind, count in self.counts.items()
        ]
        return ["kind", "count", *map(printable, self.counts), "overall"], rows

    def drawn(self) -> list[str]:
        """The pairs who draw a tenth of their battles or more, as those who heal or blow up may."""
        return [
            f"{printable(kind)} and {printable(foe)} ({pair.draws / pair.runs:.0%})"
            for kind, foe in combinations(self.counts, 2)
            if 10 * (pair := self.pairs[kind, foe]).draws >= pair.runs
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "budget": self.budget,
            "kinds": {kind: {"cost": self.costs[kind], "count": count} for kind, count in self.counts.items()},
            "matchups": [
                {"kind": kind, "against": foe, "runs": pair.runs, "wins": pair.wins, "draws": pair.draws}
                | {"interval": list(wilson(pair.wins, pair.runs)), "edge": pair.edge}
                for (kind, foe), pair in self.pairs.items()
            ],
        }
