"""What stands on the field already, as new things are fitted to it."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from warherd._render.noise import Floats
from warherd._scenario.outlines import crossings, edges_of, gap_between, holds, inward
from warherd._schema.scenery import Feature
from warherd._viewer.field.shapes import nearest_on, spine_of

WALLS = ("wall", "rampart")
_ON_TOP = ("water", "forest", "rock", "wall", "rampart", "stairs", "gate")
_TOUCH = 0.02
_WAYS = np.array([[math.cos(angle), math.sin(angle)] for angle in 0.1 + np.arange(32) * math.tau / 32])


class Face(NamedTuple):
    """An edge of a feature, and a point on it."""

    start: Floats
    end: Floats
    point: Floats
    inward: Floats


class Site:
    def __init__(self, features: Sequence[Feature]) -> None:
        self.features = features
        self._outlines = [[(x, y) for x, y in feature.outline.tolist()] for feature in features]
        boxes = [(feature.outline.min(axis=0), feature.outline.max(axis=0)) for feature in features]
        self._boxes = np.reshape(boxes, (-1, 2, 2))

    def near(self, place: Floats, reach: float, types: Collection[str]) -> list[int]:
        """Those within reach, nearest first."""
        is_near = ((self._boxes[:, 0] - reach <= place) & (place <= self._boxes[:, 1] + reach)).all(axis=1)
        gaps = {n: self.gap(n, place) for n in np.flatnonzero(is_near).tolist() if self.features[n].type in types}
        return sorted((n for n in gaps if gaps[n] <= reach), key=gaps.__getitem__)

    def at(self, place: Floats, reach: float = 0) -> int | None:
        """The one on top, or else the nearest within reach."""
        here = self.near(place, 0, _ON_TOP) or self.near(place, reach, _ON_TOP)[:1]
        return max(here, key=lambda n: (_ON_TOP.index(self.features[n].type), self.features[n].height, n), default=None)

    def is_rampart(self, place: Floats) -> bool:
        return (number := self.at(place)) is not None and self.features[number].type == "rampart"

    def is_in_castle(self, place: Floats) -> bool:
        """Whether it is on a rampart, or has walls on every side."""
        is_open = np.ones(len(_WAYS), bool)
        for feature, outline in zip(self.features, self._outlines, strict=True):
            if feature.type in (*WALLS, "gate") and is_open.any():
                is_open &= np.isinf(crossings(np.tile(place, (len(_WAYS), 1)), _WAYS, outline)).all(axis=1)
        return not is_open.any() or self.is_rampart(place)

    def gap(self, number: int, place: Floats) -> float:
        if holds(self._outlines[number], place[None])[0]:
            return 0
        return math.dist(self.faces(number, place, 1)[0].point, place)

    def touch(self, one: int, other: int) -> bool:
        (low, high), (other_low, other_high) = self._boxes[one], self._boxes[other]
        are_near = (low <= other_high + _TOUCH).all() and (other_low <= high + _TOUCH).all()
        return bool(are_near and gap_between(self._outlines[one], self._outlines[other]) <= _TOUCH)

    def faces(self, number: int, place: Floats, most: int = 4) -> list[Face]:
        """The nearest, and the nearest point on each."""
        starts, runs = edges_of(self._outlines[number])
        points, normals = nearest_on(starts, starts + runs, place), inward(runs)
        nearest = np.argsort(np.hypot(*(points - place).T), kind="stable")[:most]
        return [Face(starts[n], starts[n] + runs[n], points[n], normals[n]) for n in nearest]

    def depth(self, number: int, face: Face) -> float:
        """Straight through it from a face."""
        inside = face.point + 0.01 * (face.inward + ((face.start + face.end) / 2 - face.point) / 1000)
        across = float(crossings(inside[None], face.inward[None], self._outlines[number]).min())
        return across + 0.01 if math.isfinite(across) else 0

    def joint(self, place: Floats, reach: float, but: Collection[int] = ()) -> Floats | None:
        """Where a wall that comes here should end: at another's end, in a tower, or on a wall's middle line."""
        near = [n for n in self.near(place, reach, WALLS) if n not in but]
        spines = np.reshape([*filter(None, (spine_of(self.features[n].outline) for n in near))], (-1, 2, 2))
        if not len(spines):
            return None
        onto = nearest_on(spines[:, 0], spines[:, 1], place)
        point = onto[np.hypot(*(onto - place).T).argmin()]
        ends = spines.reshape(-1, 2)
        end = ends[np.hypot(*(ends - point).T).argmin()]
        return np.asarray(end if math.dist(end, point) <= max(reach, 2.5) else point)

    def hangers_on(self, numbers: Collection[int]) -> set[int]:
        """The stairs that lead up to these and to no other, and the gates that are set in them."""
        walls = [n for n in numbers if self.features[n].type in WALLS]
        found = set()
        for number, feature in enumerate(self.features if walls else ()):
            if feature.type == "gate":
                if any(self.gap(n, feature.outline.mean(axis=0)) == 0 for n in walls):
                    found.add(number)
            elif feature.type == "stairs" and any(self.touch(number, n) for n in walls):
                heads = (n for n, other in enumerate(self.features) if other.type == "rampart")
                if all(
                    n in walls for n in heads if self.features[n].height == feature.height and self.touch(number, n)
                ):
                    found.add(number)
        return found - set(numbers)
