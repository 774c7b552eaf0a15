"""How a field's walls part its ground into *yards*, when all are whole and every gate is shut."""

import functools
from typing import NamedTuple

import numpy as np

from warherd._general.spots import M, Spot
from warherd._ground import rasters
from warherd._scenario.outlines import distances, edges_of, inward, length
from warherd._scenario.plan import FeaturePlan, Section
from warherd._schema.units import UNIT

_MARGIN = 8 * M
_MOST_PLOTS = 1 << 20
_THICKEST = 24 * M  # of a wall that has two sides
_BUILT = "wall", "rampart", "gate", "stairs"


class Side(NamedTuple):
    """The ground at the foot of a wall."""

    yard: int  # 0 if there is none
    at: Spot


class Stretch(NamedTuple):
    """A section of a wall, a rampart or a gate."""

    number: int
    feature: int
    at: Spot
    out: Spot  # square to it
    outer: Side
    inner: Side

    def reversed(self) -> "Stretch":
        return self._replace(out=Spot(-self.out.x, -self.out.y), outer=self.inner, inner=self.outer)


class Yards:
    def __init__(self, features: tuple[FeaturePlan, ...], sections: tuple[Section, ...], half: tuple[int, int]) -> None:
        self._features, self._sections = features, sections
        outlines, edge = [np.array(each.outline, np.int64) >> 8 for each in features], np.array(half) >> 8
        corners = np.concatenate(outlines)
        low, high = (np.clip(each, -edge, edge) for each in (corners.min(0) - _MARGIN, corners.max(0) + _MARGIN))
        self._shift = 7
        while (((high - low) >> self._shift) + 1).prod() > _MOST_PLOTS:
            self._shift += 1
        self._low, (self._columns, self._rows) = (
            Spot(*low.tolist()),
            np.maximum((high - low) >> self._shift, 1).tolist(),
        )

        def painted(*types: str) -> np.ndarray:
            plots = np.zeros((self._rows, self._columns), np.int32)
            for feature, outline in zip(features, outlines, strict=True):
                if feature.type in types:
                    rasters.paint(plots, outline - low, self._shift, 3 << self._shift >> 2)
            return np.asarray(plots != 0)

        self._yards = rasters.regions_of(~painted("wall", "rampart", "gate", "rock", "water"))
        self._masonry = rasters.regions_of(painted(*_BUILT))
        self._tops = painted("rampart")
        self.sizes: list[int] = np.bincount(self._yards.ravel()).tolist()

    def _plot(self, spot: Spot) -> tuple[int, int]:
        row, column = (spot.y - self._low.y) >> self._shift, (spot.x - self._low.x) >> self._shift
        return min(max(row, 0), self._rows - 1), min(max(column, 0), self._columns - 1)

    def yard(self, spot: Spot) -> int:
        """0 on or in anything."""
        return int(self._yards.item(self._plot(spot)))

    def masonry(self, spot: Spot) -> int:
        """The same for all that is built together, and 0 elsewhere."""
        return int(self._masonry.item(self._plot(spot)))

    def is_on_top(self, spot: Spot) -> bool:
        return bool(self._tops.item(self._plot(spot)))

    def surrounds(self, yard: int) -> bool:
        """Whether it goes round all the features, or round three sides of them."""
        return int((self._yards[[0, 0, -1, -1], [0, -1, 0, -1]] == yard).sum()) > 2

    def side(self, start: Spot, way: Spot) -> Side:
        for gone in range(0, _THICKEST, M // 2):
            if yard := self.yard(spot := start.step(way, gone)):
                return Side(yard, spot)
        return Side(0, start)

    @functools.cached_property
    def stretches(self) -> list[Stretch]:
        """Which of their sides is the outer one is yet to be told."""
        found = []
        for number, section in enumerate(self._sections):
            if (feature := self._features[section.feature]).type != "stairs":
                at = Spot(section.heart[0] >> 8, section.heart[1] >> 8)
                ways = (
                    Stretch(number, section.feature, at, way, self.side(at, way), self.side(at, Spot(-way.x, -way.y)))
                    for way in _ways_across(feature, section)
                )
                found.append(min(ways, key=_awkwardness))
        return found


def _ways_across(feature: FeaturePlan, section: Section) -> list[Spot]:
    runs = edges_of(feature.outline)[1]
    remoteness = distances(np.array([section.heart], np.float64), feature.outline)[0] - length(runs) / 16
    normals = inward(runs)[np.argsort(remoteness, kind="stable")[:4]]
    return [Spot(round(x * UNIT), round(y * UNIT)) for x, y in normals.tolist()]


def _awkwardness(stretch: Stretch) -> tuple[int, bool, int]:
    outer, inner = stretch.outer, stretch.inner
    return (not outer.yard) + (not inner.yard), outer.yard == inner.yard, outer.at.distance(inner.at) // M


yards_of = functools.lru_cache(4)(Yards)
