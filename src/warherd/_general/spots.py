"""Plane geometry in whole numbers. Lengths are narrow, and a direction is a spot at a length of UNIT."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from warherd._schema.angles import cosine, sine
from warherd._schema.units import NEAR_METRE, UNIT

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

    def along(self, way: "Spot") -> int:
        return (self.x * way.x + self.y * way.y) // UNIT

    def across(self, way: "Spot") -> int:
        """How far it is to the left of a direction."""
        return (self.y * way.x - self.x * way.y) // UNIT


EAST = Spot(UNIT, 0)
_HEADINGS = np.arange(1024) << 6
_DIRECTIONS = list(map(Spot, cosine(_HEADINGS).tolist(), sine(_HEADINGS).tolist()))


def direction(heading: int) -> Spot:
    return _DIRECTIONS[(heading + 32) >> 6 & 1023]


def middle(weighted: Iterable[tuple[Spot, int]]) -> Spot:
    x = y = total = 0
    for spot, weight in weighted:
        x, y, total = x + spot.x * (weight + 1), y + spot.y * (weight + 1), total + weight + 1
    return Spot(x // total, y // total)
