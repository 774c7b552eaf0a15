"""How a battle stands, or ended."""

import html
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._schema.units import TICKS_PER_SECOND

REASONS = (None, "annihilation", "rout", "stalemate", "time_limit", "objective")
COUNTS = ("start", "alive", "dead", "fled", "waiting")
FURTHER_COUNTS = ("raised", "friendly_fire", "healed")  # results from the first release lack them


@dataclass(frozen=True, kw_only=True)
class Result:
    """The attributes are the keys of `warherd run --json`, with `times`, `strength` and `deaths` besides."""

    winner: str | None  # a team, which is a side unless the scenario has allies
    reason: str | None  # None while undecided
    ticks: int
    seed: int
    digest: str
    device: dict[str, str | None] = field(compare=False)  # one battle is equal to itself on any device
    sides: dict[str, dict[str, int]]
    herds: dict[str, dict[str, Any]]  # as `sides`, with each herd's side and kind
    kills: list[dict[str, Any]]  # side, kind, victim_side, victim_kind, count
    strength: dict[str, NDArray[np.int32]] = field(repr=False, compare=False)  # each herd's living at `times`
    # seconds, victim, killer, x, y. None unless the battle was begun with `log_deaths=True`
    deaths: NDArray[Any] | None = field(default=None, repr=False, compare=False)

    @property
    def seconds(self) -> float:
        return self.ticks / TICKS_PER_SECOND

    @property
    def times(self) -> NDArray[np.float64]:
        """Every whole second, and the end."""
        return np.array([*range(0, self.ticks, TICKS_PER_SECOND), self.ticks], np.float64) / TICKS_PER_SECOND

    def to_dict(self) -> dict[str, Any]:
        return {
            "winner": self.winner,
            "reason": self.reason,
            "ticks": self.ticks,
            "seconds": self.seconds,
            "seed": self.seed,
            "digest": self.digest,
            "device": dict(self.device),
            "sides": {name: dict(counts) for name, counts in self.sides.items()},
            "herds": {name: dict(counts) for name, counts in self.herds.items()},
            "kills": [dict(row) for row in self.kills],
        }

    def _repr_html_(self) -> str:
        keys = counts_shown(self)
        header = "".join(f"<th>{title}</th>" for title in ("side", *keys))
        rows = "".join(
            f"<tr><th>{html.escape(name)}</th>{''.join(f'<td>{counts[key]:,}</td>' for key in keys)}</tr>"
            for name, counts in self.sides.items()
        )
        return f"<table><caption>{html.escape(headline_of(self))}</caption><tr>{header}</tr>{rows}</table>"


def counts_shown(result: Result) -> tuple[str, ...]:
    """The keys for a table of its sides: the further ones only where they have something to say."""
    return *COUNTS, *(key for key in FURTHER_COUNTS if any(side.get(key) for side in result.sides.values()))


def strength_table_of(result: Result) -> NDArray[np.int32]:
    """[time, herd]"""
    return np.stack(list(result.strength.values()), axis=1)


def headline_of(result: Result) -> str:
    after = f"after {result.seconds:g} s"
    if result.reason is None:
        return f"Undecided {after}"
    reason = result.reason.replace("_", " ")
    return f"No winner: {reason} {after}" if result.winner is None else f"{result.winner} wins by {reason} {after}"
