"""What a scenario's water implies: rivers that flow on past the field, and crossings between two waters."""

from dataclasses import dataclass

import numpy as np

from warherd._render.noise import Floats, ramp
from warherd._render.outlines import contains, nearest_on, perimeter, subdivided
from warherd._schema.scenery import Scenery

_MOST_OUTFLOWS = 12
_MOST_CROSSINGS = 64
_WIDEST_CROSSING = 40.0
_WIDEST_FORD = 20.0
_POND_PERIMETER = 100.0


@dataclass(frozen=True)
class Outflow:
    """Water that leaves by an edge of the field and winds on to the horizon."""

    mouth: Floats
    outward: Floats
    half_width: float

    @property
    def sideways(self) -> Floats:
        return np.array([-self.outward[1], self.outward[0]])

    def _drift(self, along: Floats) -> Floats:
        bend = 40 + 5 * self.half_width
        turn = along / bend
        return np.asarray(bend * ramp(0, 3, turn) * (0.45 * np.sin(0.9 * turn) + 1.3 * np.sin(0.23 * turn)))

    def outline(self, length: float) -> Floats:
        along = np.concatenate([[-1.0], np.geomspace(40, length + 40, 1200) - 40])
        middle = self.mouth + along[:, None] * self.outward + self._drift(along)[:, None] * self.sideways
        bank = self.half_width * (1 + 0.5 * ramp(0, 600, along))[:, None] * self.sideways
        return np.concatenate([middle + bank, (middle - bank)[::-1]])

    def distance(self, x: Floats, y: Floats) -> Floats:
        """Roughly how far points are from its banks."""
        east, north = x - self.mouth[0], y - self.mouth[1]
        along = east * self.outward[0] + north * self.outward[1]
        across = east * self.sideways[0] + north * self.sideways[1] - self._drift(along)
        return np.asarray(np.hypot(np.maximum(np.abs(across) - 1.5 * self.half_width, 0), np.minimum(along, 0)))


@dataclass(frozen=True)
class Crossing:
    """The dry gap between two waters."""

    middle: Floats
    along: Floats  # the way that soldiers cross
    length: float
    width: float
    straight: bool  # its two sides are parallel, so a bridge fits

    @property
    def across(self) -> Floats:
        return np.array([-self.along[1], self.along[0]])


def waters(scenery: Scenery) -> list[Floats]:
    return [feature.outline for feature in scenery.features if feature.type == "water"]


def find_outflows(scenery: Scenery) -> list[Outflow]:
    found = []
    half = np.array(scenery.size) / 2
    for outward in np.array([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]]):
        edge = np.abs(outward[::-1]) * half
        points = np.linspace(-edge, edge, 4097) * 0.9999 + outward * (half - 0.5)
        wet = np.zeros(len(points), np.bool_)
        for outline in waters(scenery):
            if (outline @ outward).max() >= points[0] @ outward:
                wet |= contains(outline, points)
        for first, after in np.flatnonzero(np.diff(wet, prepend=False, append=False)).reshape(-1, 2):
            one, other = points[first], points[after - 1]
            found.append(Outflow((one + other) / 2, outward, float(np.linalg.norm(other - one)) / 2))
    return sorted(found, key=lambda outflow: -outflow.half_width)[:_MOST_OUTFLOWS]


def find_crossings(scenery: Scenery) -> list[Crossing]:
    outlines = waters(scenery)
    if len(outlines) < 2:
        return []
    low = np.array([outline.min(axis=0) for outline in outlines])
    high = np.array([outline.max(axis=0) for outline in outlines])
    close = np.triu(
        (low[:, None] - high < _WIDEST_CROSSING).all(2) & (low - high[:, None] < _WIDEST_CROSSING).all(2), 1
    )
    found = []
    for one, other in np.argwhere(close)[: 4 * _MOST_CROSSINGS]:
        crossing = _gap(outlines[one], outlines[other])
        if crossing and not any(contains(outline, crossing.middle[None])[0] for outline in outlines):
            found.append(crossing)
    return found[:_MOST_CROSSINGS]


def _gap(one: Floats, other: Floats) -> Crossing | None:
    shore = subdivided(one, max(0.25, perimeter(one) / 4000))
    facing, distance = nearest_on(other, shore)
    width = float(distance.min())
    if not 1 <= width <= _WIDEST_CROSSING or contains(other, shore[:1])[0]:
        return None
    across = (facing - shore)[distance.argmin()] / width
    along = np.array([across[1], -across[0]])
    narrow = (distance < width * 1.01 + 0.02) & ((facing - shore) @ across > 0.98 * width)
    middles = (shore + facing)[narrow] / 2
    reach = middles @ along
    length = float(np.ptp(reach))
    straight = length > max(3.0, 0.4 * width)
    ford = width <= _WIDEST_FORD and min(perimeter(one), perimeter(other)) > _POND_PERIMETER
    # Otherwise it is only a strip of land between two streams, or the meadow between two ponds.
    if length > 20 * width + 40 or not (straight or ford):
        return None
    middle = (middles[reach.argmin()] + middles[reach.argmax()]) / 2
    return Crossing(middle, along, length, width, straight)
