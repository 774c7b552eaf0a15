"""What a castle means for a camera: how it must rise to see over the walls, and from where a wall is seen."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from warherd._render import Works
from warherd._render.castle.works import NOTHING, castle_features
from warherd._render.noise import Floats, ramp

Fallen = NDArray[np.bool_] | None  # by section, for all views or for each. None: all stand

_ALONG = np.linspace(0.04, 1, 49)  # from the target back to the eye
_PARAPET = 0.5
_HEADROOM = 3.2  # for the eye: over the men on a wall
_GATEHOUSE = 1.5  # over a gate's height
_COMPASS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(24) * np.pi / 12])
_ELBOW_ROOM = 2.5 * _COMPASS[::3]
_STEEPEST = 0.8  # the most that it rises for a better view, as a share of its distance
_STEPS = np.arange(1, 61) * 0.25


class Face(NamedTuple):
    spot: tuple[float, float]  # just before a wall
    facing: float  # toward the wall
    height: float


class CastleSight:
    def __init__(self, works: Works) -> None:
        self.works = works
        self.features = frozenset(castle_features(works.scenery))
        features = works.scenery.features
        # The last of each is for NOTHING.
        self._counts = np.array([number in self.features for number in range(len(features))] + [False])
        self._extra = np.array([_GATEHOUSE * (feature.type == "gate") for feature in features] + [0])

    def lift(self, eyes: Floats, targets: Floats, fallen: Fallen) -> Floats:
        """How far each eye must rise to be clear of the walls, and to see its target over them."""
        if not self.features:
            return np.zeros(len(eyes))
        back = eyes - targets
        distances = np.linalg.norm(back, axis=1)
        sight = targets[:, None] + back[:, None] * _ALONG[:, None]
        tops = self.tops(sight[..., :2], fallen) + _PARAPET + 2 * _ALONG
        # From afar the whole castle is the subject, and no matter if a wall hides the middle of the picture.
        matters = np.where(_ALONG < 0.3, 1 - ramp(40, 90, distances)[:, None], 1)
        seeing = np.minimum((((tops - sight[..., 2]) / _ALONG).clip(0) * matters).max(axis=1), _STEEPEST * distances)
        clear = self.tops(eyes[:, None, :2] + np.vstack([_ELBOW_ROOM, (0, 0)]), fallen).max(axis=1) + _HEADROOM
        return np.asarray(np.maximum(seeing, clear - eyes[:, 2]))

    def tops(self, points: Floats, fallen: Fallen) -> Floats:
        """At [view, point]. Far below any eye where nothing stands."""
        numbers, sections, rises = self._at(points)
        stands = self._counts[numbers]
        if fallen is not None and fallen.size:
            rows = np.broadcast_to(fallen, (len(points), fallen.shape[-1]))
            stands &= ~(np.take_along_axis(rows, sections, axis=1) & (sections != NOTHING))
        return np.where(stands, self.works.ground.height(*points.T).T + rises + self._extra[numbers], -1e6)

    def _at(self, grid: Floats) -> list[NDArray[Any]]:
        return [each.reshape(grid.shape[:2]) for each in self.works.at(grid.reshape(-1, 2))]

    def face_near(self, spot: tuple[float, float]) -> Face:
        """For a spot at a wall's foot, the face that is there. For one within a wall, its outer face."""
        rays = spot + _COMPASS[:, None] * _STEPS[:, None]
        numbers, _, rises = self._at(rays)
        is_open = numbers == NOTHING
        (within,), _, (own,) = self.works.at(np.array([spot]))
        if within == NOTHING:
            near = _STEPS <= 2
            out = _COMPASS.T @ is_open[:, near].sum(axis=1)
            return Face(spot, _facing(-out), float(rises[:, near].max()))
        depths = np.where(is_open.any(axis=1), _STEPS[is_open.argmax(axis=1)], _STEPS[-1])
        # Stairs, and the other walls, are on the inner side.
        inward = self.works.boxes[self._counts[self.works.order]].mean(axis=(0, 1)) - spot
        costs = depths + 0.5 * depths.min() * _COMPASS @ inward / max(float(np.linalg.norm(inward)), 1e-6)
        facing_it = _COMPASS @ _COMPASS[costs.argmin()] > 0.6
        out = _COMPASS.T @ (facing_it / depths**4)
        x, y = (spot + out / np.linalg.norm(out) * (depths[facing_it].min() + 1)).tolist()
        return Face((x, y), _facing(-out), float(own))


def _facing(way: Floats) -> float:
    return float(np.degrees(np.arctan2(way[1], way[0])))
