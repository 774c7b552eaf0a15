"""Between the field, in metres, and the window, in points."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._render import Camera, Ground, Works
from warherd._render.camera import Size
from warherd._render.outlines import contains
from warherd._viewer.playback.crowd import Crowd

Spot = tuple[float, float]
Floats = NDArray[np.float64]

_CHEST_HEIGHT = 1.0
_PICK_POINTS = 10.0
_STEP = np.array([[np.cos(angle), np.sin(angle)] for angle in np.arange(12) * np.pi / 6])


class Hit(NamedTuple):
    place: Floats
    height: float
    feature: int | None  # a wall or one of the works


@dataclass(frozen=True)
class Lens:
    camera: Camera
    works: Works
    size: Size
    sections: NDArray[Any] | None = None  # the frame's

    @property
    def ground(self) -> Ground:
        return self.works.ground

    def lift(self, points: ArrayLike) -> Floats:
        """How far above the ground a man stands at (n, 2) places."""
        x, y = np.reshape(points, (-1, 2)).T
        return self.works.lift(x, y, self.sections)

    def project(self, points: ArrayLike, lift: ArrayLike = 0.0) -> Floats:
        """(n, 2) places on the field, so many metres above the ground, to x, y and depth. Behind the eye, NaN."""
        places = np.asarray(points, np.float64).reshape(-1, 2)
        spots = np.empty((len(places), 3))
        spots[:, :2], spots[:, 2] = places, lift
        if not self.ground.flat:
            spots[:, 2] += self.ground.levels[0].height(*places.T)
        return self.camera.project(spots, self.size)

    def hit(self, spot: Spot) -> Hit | None:
        """What a spot of the window shows, or None for the sky. On a wall's face or edge, it is a step inside it."""
        if (found := self.works.pick(self.camera, spot, self.size, self.sections)) is None:
            return None
        (x, y, z), feature = found
        place = np.array([x, y])
        if (
            feature is not None
            and (inside := contains(self.works.scenery.features[feature].outline, place + _STEP)).any()
        ):
            place += _STEP[inside].mean(axis=0)
        return Hit(place, z, feature)

    def under(self, spot: Spot) -> Floats | None:
        hit = self.hit(spot)
        return None if hit is None else hit.place

    def ground_under(self, spot: Spot) -> Floats | None:
        """Through whatever stands on it."""
        place = self.ground.under(self.camera, spot, self.size)
        return None if place is None else np.array(place[:2])

    def level_with(self, spot: Spot, height: float) -> Floats | None:
        """Where the ray through a spot is at that height."""
        eye, ray = np.array(self.camera.eye), self.camera.ray(spot, self.size)
        return (eye + ray * (height - eye[2]) / ray[2])[:2] if (height - eye[2]) * ray[2] > 0 else None

    def metres(self, points: float, place: Floats) -> float:
        """That so many points of the window span there."""
        return points * max(float(np.nan_to_num(self.project(place)[0, 2])), 1) / self.camera.focal(self.size)

    def herd_at(self, spot: Spot, crowd: Crowd, gaps: Floats) -> int | None:
        """The herd of the nearest soldier. `gaps` are the metres between each herd's soldiers in the crowd."""
        seen = self.project(crowd.position, _CHEST_HEIGHT + crowd.lift)
        away = np.hypot(*(seen[:, :2] - spot).T)
        reach = np.maximum(_PICK_POINTS, gaps[crowd.herd] * self.camera.focal(self.size) / np.maximum(seen[:, 2], 0.1))
        near = np.flatnonzero(away < reach)
        return int(crowd.herd[near[away[near].argmin()]]) if len(near) else None

    def herds_in(self, corner: Spot, other: Spot, crowd: Crowd) -> list[int]:
        seen = self.project(crowd.position, _CHEST_HEIGHT + crowd.lift)[:, :2]
        inside = ((seen >= np.minimum(corner, other)) & (seen <= np.maximum(corner, other))).all(axis=1)
        return [int(herd) for herd in np.unique(crowd.herd[inside])]
