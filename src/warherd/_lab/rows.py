"""What a sweep keeps of one battle."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from warherd._battle.result import FURTHER_COUNTS, Result
from warherd._schema.units import TICKS_PER_SECOND

STRENGTH_SAMPLES = 25
FIRST_COUNTS = ("start", "alive", "dead", "fled")


class Tally(NamedTuple):
    """One side of one battle."""

    start: int  # with the raised
    alive: int
    dead: int
    fled: int
    strength: str  # its living at even steps from the start to the end, parted by spaces
    further: tuple[int, ...] = ()  # the FURTHER_COUNTS, which a CSV of format 1 lacks

    @property
    def first(self) -> tuple[int, int, int, int]:
        return self.start, self.alive, self.dead, self.fled

    @property
    def counts(self) -> dict[str, int]:
        return dict(zip((*FIRST_COUNTS, *FURTHER_COUNTS), (*self.first, *self.further), strict=False))

    @property
    def survivors(self) -> int:
        """All who were not killed, wherever they are."""
        return self.start - self.dead

    @property
    def standing(self) -> int:
        return self.start - self.dead - self.fled


@dataclass(frozen=True, slots=True)
class Row:
    """The bulky parts stay text, as in the CSV: a sweep may hold a million rows."""

    point: int  # from 0
    seed: int
    winner: str | None  # a team
    reason: str
    ticks: int
    digest: str
    sides: dict[str, Tally]
    kills: str  # JSON: a list of [side, kind, victim's side, victim's kind, count]

    @classmethod
    def of(cls, point: int, result: Result) -> "Row":
        times = result.times
        samples = np.linspace(0, times[-1], STRENGTH_SAMPLES)
        sides = {}
        for side, counts in result.sides.items():
            living = np.sum([result.strength[name] for name, herd in result.herds.items() if herd["side"] == side], 0)
            strength = " ".join(map(str, np.rint(np.interp(samples, times, living)).astype(int).tolist()))
            further = tuple(counts[count] for count in FURTHER_COUNTS)
            sides[side] = Tally(counts["start"], counts["alive"], counts["dead"], counts["fled"], strength, further)
        kills = json.dumps([list(kill.values()) for kill in result.kills], separators=(",", ":"))
        return cls(point, result.seed, result.winner, str(result.reason), result.ticks, result.digest, sides, kills)

    def total(self, sides: Iterable[str], count: str) -> int:
        """One attribute of these sides' tallies, summed."""
        return sum(getattr(self.sides[side], count) for side in sides)

    @property
    def seconds(self) -> float:
        return self.ticks / TICKS_PER_SECOND
