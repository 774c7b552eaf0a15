"""Plane geometry in whole numbers. Lengths are narrow, and a direction is a spot at a length of UNIT."""

import bisect
import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from warherd._schema.angles import cosine, sine
from warherd._schema.units import NEAR_METRE, TURN, UNIT

M = NEAR_METRE


class Spot(NamedTuple):
    x: int
    y: int

    def to(self, other: "Spot") -> "Spot":
        return Spot(other.x - self.x, other.y - self.y)

    def distance(self, other: "Spot") -> int:
        return math.isqrt((other.x - self.x) ** 2 + (other.y - self.y) ** 2)

    def toward(self, other: "Spot") -> "Spot":
        """A direction: east, if they are the same."""
        length = self.distance(other)
        return Spot((other.x - self.x) * UNIT // length, (other.y - self.y) * UNIT // length) if length else EAST

    def step(self, way: "Spot", ahead: int, left: int = 0) -> "Spot":
        return Spot(self.x + (ahead * way.x - left * way.y) // UNIT, self.y + (ahead * way.y + left * way.x) // UNIT)

    def heading(self) -> int:
        """Of a direction, in whole steps of the table below."""
        quarter = bisect.bisect(_FIRST_QUARTER, False, key=lambda way: way.y * abs(self.x) > way.x * abs(self.y)) - 1
        turn = _STEPS // 2 - quarter if self.x < 0 else quarter
        return (-turn if self.y < 0 else turn) % _STEPS * (TURN // _STEPS)

    def along(self, way: "Spot") -> int:
        return (self.x * way.x + self.y * way.y) // UNIT

    def across(self, way: "Spot") -> int:
        """How far it is to the left of a direction."""
        return (self.y * way.x - self.x * way.y) // UNIT


EAST = Spot(UNIT, 0)
_STEPS = 1024
_HEADINGS = np.arange(_STEPS) * (TURN // _STEPS)
_DIRECTIONS = list(map(Spot, cosine(_HEADINGS).tolist(), sine(_HEADINGS).tolist()))
_FIRST_QUARTER = _DIRECTIONS[: _STEPS // 4 + 1]


def direction(heading: int) -> Spot:
    return _DIRECTIONS[heading * _STEPS // TURN]


def middle(weighted: Iterable[tuple[Spot, int]]) -> Spot:
    x = y = total = 0
    for spot, weight in weighted:
        x, y, total = x + spot.x * (weight + 1), y + spot.y * (weight + 1), total + weight + 1
    return Spot(x // total, y // total)
