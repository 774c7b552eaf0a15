"""A *deck* is what a herd can spread over from one spot of a rampart: it, and those of about its height that join it.

Only + - * / and square roots touch the floats, so all machines agree.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warherd._scenario.outlines import Floats, Outline, cross, crossings, dot, edges_of, gap_between, holds
from warherd._scenario.plan import FeaturePlan
from warherd._schema.angles import cosine, sine
from warherd._schema.units import METRE

Point = tuple[int, int]

_STEP = 3 * METRE // 2  # up or down, between ramparts
_TOUCH = METRE // 50
_FINEST, _MOST_LINES = METRE // 32, 256  # of a plot, to each side


class Plot(NamedTuple):
    """The room round a spot, on lines square to a heading. Lengths are from the spot."""

    ahead: Floats  # each line, evenly spaced from back to front
    right: Floats  # where its room ends, below 0
    left: Floats


def way_of(heading: int) -> Floats:
    way = np.array([cosine(heading), sine(heading)], np.float64)
    return np.asarray(way / np.sqrt(dot(way, way)))


class Ramparts:
    """Those of one field."""

    def __init__(self, features: Sequence[FeaturePlan], half_size: Point | None) -> None:
        self.features, self._half_size = features, half_size
        self.numbers = [number for number, feature in enumerate(features) if feature.type == "rampart"]
        boxes = [[np.min(each.outline, axis=0), np.max(each.outline, axis=0)] for each in features if self.numbers]
        self._boxes = np.array(boxes).reshape(-1, 2, 2)
        self._decks: dict[int, Deck] = {}

    def near(self, low: Floats, high: Floats) -> list[int]:
        """The features whose boxes reach this one."""
        reach = (self._boxes[:, 0] <= high + _TOUCH) & (self._boxes[:, 1] >= low - _TOUCH)
        return np.flatnonzero(reach.all(axis=1)).tolist()

    def under(self, at: Point) -> list[int]:
        """All the features there, the highest first."""
        point = np.array(at, np.float64)
        found = (n for n in self.near(point, point) if holds(self.features[n].outline, point[None])[0])
        return sorted(found, key=lambda n: (-self.features[n].height, self.features[n].type != "rampart"))

    def deck_at(self, at: Point) -> "Deck | None":
        under = [n for n in self.under(at) if self.features[n].type in ("rampart", "stairs", "gate")]
        types = [self.features[n].type for n in under]
        if "gate" in types or types[:1] != ["rampart"]:
            return None
        if under[0] not in self._decks:
            self._decks[under[0]] = Deck(self, self._joined_to(under[0]), self._half_size)
        return self._decks[under[0]]

    def _joined_to(self, first: int) -> list[int]:
        joined, features = [first], self.features
        for each in joined:
            joined += [
                other
                for other in self.near(*self._boxes[each])
                if features[other].type == "rampart"
                and other not in joined
                and max(abs(features[other].height - features[n].height) for n in (first, each)) <= _STEP
                and gap_between(features[each].outline, features[other].outline) <= _TOUCH
            ]
        return joined

    def closes_in(self, at: Point, way: Floats) -> bool:
        """Whether another wall lies that way, as it does across a yard."""
        point = np.array([at], np.float64)
        for feature in (each for each in self.features if each.type in ("wall", "rampart", "gate")):
            far = crossings(point, way[None], feature.outline)[0]
            if np.isfinite(far).any() and np.isfinite(far).sum() > holds(feature.outline, point)[0]:
                return True
        return False


class Deck:
    def __init__(self, ramparts: Ramparts, joined: Sequence[int], half_size: Point | None) -> None:
        self.ramparts, self.joined, self.number = ramparts, joined, joined[0]
        features, height = ramparts.features, ramparts.features[joined[0]].height
        self._floors = [features[number].outline for number in joined]
        corners = np.concatenate(self._floors).astype(np.float64)
        self.middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
        others = (features[n] for n in ramparts.near(corners.min(axis=0), corners.max(axis=0)) if n not in joined)
        self._bars = [
            each.outline
            for each in others
            if each.type in ("gate", "rock") or (each.type in ("rampart", "stairs") and each.height > height + _STEP)
        ]
        x, y = half_size or (1 << 40, 1 << 40)
        self._edges = [_edges_of(each) for each in (self._floors, self._bars, [[(-x, -y), (x, -y), (x, y), (-x, y)]])]

    def holds(self, points: Floats) -> NDArray[np.bool_]:
        on, barred = np.zeros(len(points), bool), np.zeros(len(points), bool)
        for found, outlines in ((on, self._floors), (barred, self._bars)):
            for outline in outlines:
                near = ((points >= np.min(outline, axis=0)) & (points <= np.max(outline, axis=0))).all(axis=1)
                found[near] |= holds(outline, points[near])
        return on & ~barred

    def plot(self, at: Point, heading: int, taken: Sequence[Outline] = ()) -> Plot:
        """It has no lines if the spot itself is taken."""
        way, edges = way_of(heading), [*self._edges, _edges_of(taken)]
        (back,), (front,) = _room(edges, at, way[::-1] * [1, -1], np.zeros(1))
        step = max(_FINEST, max(-back, front) // _MOST_LINES)
        ahead = np.arange(-(-back // step), front // step + 1 if front > back else 0) * step
        return Plot(ahead, *_room(edges, at, way, ahead))


def _edges_of(outlines: Sequence[Outline]) -> Floats:
    """`[starts or runs, edge, axis]`."""
    return np.concatenate([np.zeros((2, 0, 2)), *(np.array(edges_of(outline)) for outline in outlines)], axis=1)


def _room(edges: Sequence[Floats], at: Point, way: Floats, ahead: Floats) -> tuple[Floats, Floats]:
    """How far right and left each line is free, from straight ahead of a spot. `edges` are of floors, bars, the field
    and herds. Crossing an edge adds or takes 1, and the sum must be at least 1 for floors and field and 0 for the rest.
    """
    starts, runs = np.concatenate(edges, axis=1)
    sort = np.arange(len(edges)).repeat([each.shape[1] for each in edges])
    starts = starts - at
    begin, rise = dot(starts, way), dot(runs, way)
    is_crossed = (begin <= ahead[:, None]) != (dot(starts + runs, way) <= ahead[:, None])
    kept = is_crossed.any(axis=0)
    starts, runs, sort, begin, rise = (each[kept] for each in (starts, runs, sort, begin, rise))
    turns = np.where(rise > 0, 1, -1)
    left = cross(way, starts) + cross(way, runs) * (ahead[:, None] - begin) / rise - turns * (sort == 0) * (_TOUCH // 2)
    left = np.where(is_crossed[:, kept], left, np.inf)
    order = np.argsort(left, axis=1, kind="stable")
    left = np.take_along_axis(left, order, axis=1)
    floor, bar, field, herd = (np.cumsum((turns * (sort == each))[order], axis=1) for each in range(len(edges)))
    is_shut = (floor < 1) | (bar > 0) | (field < 1) | (herd > 0)  # from each crossing to the next
    ends = np.concatenate([left[:, 1:], np.full((len(left), 1), np.inf)], axis=1)[:, : left.shape[1]]
    first = left.min(axis=1, initial=np.inf)
    right = np.maximum(np.where(is_shut & (left <= 0), ends, -np.inf).max(axis=1, initial=-np.inf), first)
    leftmost = np.where(is_shut & (left > 0), left, np.inf).min(axis=1, initial=np.inf)
    is_free = (right <= 0) & np.isfinite(leftmost)
    return np.where(is_free, right + _TOUCH // 2, 0), np.where(is_free, leftmost - _TOUCH // 2, 0)
