"""What stands at each spot, and how high. It needs no device."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._render.camera import Camera, Point, Size
from warherd._render.ground import Ground
from warherd._render.noise import Floats
from warherd._render.outlines import contains
from warherd._schema.scenery import Feature, Scenery

Numbers = NDArray[np.intp]
Sections = NDArray[Any] | None  # of FRAME_SECTION. None: all are whole

NOTHING = -1
_LAYERS = {"wall": 0, "rampart": 2, "stairs": 2, "gate": 3}
_MOST_LONE_WALLS = 128
_RAY_STEPS = 128


def castle_features(scenery: Scenery) -> list[int]:
    """The works, and the plain walls that are drawn as they are: all of those, or of very many the ones near works."""
    features = scenery.features
    walls = {number for number, feature in enumerate(features) if feature.type == "wall"}
    works = {number for number, feature in enumerate(features) if feature.type in _LAYERS} - walls
    works |= {section.feature for section in scenery.sections}
    if not works:
        return []
    if len(walls - works) > _MOST_LONE_WALLS:
        boxes = np.array([box_of(features[number].outline) for number in works])
        walls = {number for number in walls if overlapping(boxes, box_of(features[number].outline)).any()}
    return sorted(works | walls)


def box_of(points: Floats, margin: float = 0.0) -> Floats:
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


def overlapping(boxes: Floats, box: Floats) -> NDArray[np.bool_]:
    return np.asarray(((boxes[:, 0] <= box[1]) & (boxes[:, 1] >= box[0])).all(axis=1))


def rise_of(feature: Feature, points: Floats) -> Floats:
    """The height of its top above the ground, at (n, 2) points."""
    if feature.ramp is None:
        return np.full(len(points), feature.height, float)
    foot, run = np.array(feature.ramp.foot), np.subtract(feature.ramp.head, feature.ramp.foot)
    share = ((points - foot) @ run / max(run @ run, 1e-9)).clip(0, 1)
    return np.asarray(feature.ramp.low + (feature.height - feature.ramp.low) * share)


class Works:
    def __init__(self, scenery: Scenery, ground: Ground) -> None:
        self.scenery, self.ground = scenery, ground
        features = scenery.features
        built = (number for number, feature in enumerate(features) if feature.type in _LAYERS)
        sectioned = {section.feature for section in scenery.sections}

        def priority(number: int) -> tuple[int, float, bool, int]:
            feature = features[number]
            layer = _LAYERS[feature.type] + (number in sectioned and feature.type == "wall")
            return layer, feature.height, feature.type == "rampart", number

        # Where two overlap, the earlier here is on top, as in the rule.
        self.order = sorted(built, key=priority, reverse=True)
        self.boxes = np.array([box_of(features[number].outline) for number in self.order]).reshape(-1, 2, 2)
        self.hearts = np.array([section.heart for section in scenery.sections], float).reshape(-1, 2)
        self._owners = np.array([section.feature for section in scenery.sections], np.intp)
        # The last is for NOTHING.
        self._trodden = np.array([feature.type in ("rampart", "stairs") for feature in features] + [False])

    def sections_of(self, number: int) -> Numbers:
        return np.flatnonzero(self._owners == number)

    def at(self, points: Floats, sections: Sections = None) -> tuple[Numbers, Numbers, Floats]:
        """At (n, 2) points: the feature on top, its section, and its height. NOTHING and 0 on open ground or rubble."""
        numbers, parts, rises = np.full(len(points), NOTHING), np.full(len(points), NOTHING), np.zeros(len(points))
        for index in np.flatnonzero(overlapping(self.boxes, box_of(points))) if len(points) else ():
            number, (low, high) = self.order[index], self.boxes[index]
            feature = self.scenery.features[number]
            near = np.flatnonzero(((points >= low) & (points <= high)).all(axis=1) & (numbers == NOTHING))
            if len(near):
                near = near[contains(feature.outline, points[near])]
                numbers[near], rises[near] = number, rise_of(feature, points[near])
                parts[near] = self.nearest_section(number, points[near])
        if sections is not None and len(sections):
            fallen = (parts != NOTHING) & (sections["broken_at"][parts] != 0)
            numbers[fallen], parts[fallen], rises[fallen] = NOTHING, NOTHING, 0
        return numbers, parts, rises

    def nearest_section(self, number: int, points: Floats) -> Numbers:
        own = self.sections_of(number)
        if not len(own):
            return np.full(len(points), NOTHING)
        return np.asarray(own[((points[:, None] - self.hearts[own]) ** 2).sum(axis=2).argmin(axis=1)])

    def is_trodden(self, numbers: Numbers) -> NDArray[np.bool_]:
        return np.asarray(self._trodden[numbers])

    def lift(self, x: ArrayLike, y: ArrayLike, sections: Sections = None) -> Floats:
        """How far above the ground a man stands."""
        points = np.stack(np.broadcast_arrays(x, y), axis=-1, dtype=float)
        numbers, _, rises = self.at(points.reshape(-1, 2), sections)
        return np.asarray((rises * self._trodden[numbers]).reshape(points.shape[:-1]))

    def level(self, x: ArrayLike, y: ArrayLike, sections: Sections = None) -> Floats:
        """The height of a man's feet."""
        return np.asarray(self.ground.height(x, y) + self.lift(x, y, sections))

    def top(self, x: ArrayLike, y: ArrayLike, sections: Sections = None) -> Floats:
        """As `level`, but walls and gates count too. Battlements do not."""
        points = np.stack(np.broadcast_arrays(x, y), axis=-1, dtype=float)
        rises = self.at(points.reshape(-1, 2), sections)[2]
        return np.asarray(self.ground.height(x, y) + rises.reshape(points.shape[:-1]))

    def pick(
        self, camera: Camera, pixel: tuple[float, float], size: Size, sections: Sections = None
    ) -> tuple[Point, int | None] | None:
        """Where the ray through a pixel first meets something, and which feature that is. None for the sky."""
        land = self.ground.under(camera, pixel, size)
        eye, ray = np.array(camera.eye), camera.ray(pixel, size)
        distances = self._steps_along(eye, ray, float(np.linalg.norm(land - eye)) if land else 2 * self.ground.horizon)
        hit = None
        while len(distances):
            points = eye + distances[:, None] * ray
            numbers, _, rises = self.at(points[:, :2], sections)
            inside = (numbers != NOTHING) & (points[:, 2] <= self.ground.height(*points.T[:2]) + rises)
            if not inside.any():
                break
            first = int(inside.argmax())
            x, y, z = points[first].tolist()
            hit = (x, y, z), int(numbers[first])
            before, after = distances[max(first - 1, 0)], distances[first]
            distances = np.linspace(before, after, _RAY_STEPS if after - before > 0.01 else 0)
        return hit or (land and (land, None))

    def _steps_along(self, eye: Floats, ray: Floats, farthest: float) -> Floats:
        """Distances to try: just to either side of each edge that the ray passes over, and evenly between."""
        if not self.order:
            return np.zeros(0)
        ends = (self.boxes - eye[:2]) / np.where(np.abs(ray[:2]) < 1e-9, 1e-9, ray[:2])
        enters, leaves = ends.min(axis=1).max(axis=1).clip(0), ends.max(axis=1).min(axis=1).clip(max=farthest)
        found = [np.zeros(0)]
        for index in np.flatnonzero(enters < leaves):
            starts = self.scenery.features[self.order[index]].outline - eye[:2]
            aside, ahead = starts @ [ray[1], -ray[0]], starts @ ray[:2] / max(float(ray[:2] @ ray[:2]), 1e-18)
            next_aside, next_ahead = np.roll(aside, -1), np.roll(ahead, -1)
            over = (aside > 0) != (next_aside > 0)
            crossed = ahead[over] + (next_ahead - ahead)[over] * aside[over] / (aside - next_aside)[over]
            found += [crossed - 0.004, crossed + 0.004, np.linspace(enters[index], leaves[index], 16)]
        distances = np.sort(np.concatenate(found))
        return np.asarray(distances[(distances >= 0) & (distances <= farthest)])
