"""Between the field, in metres, and the window, in points."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._render import Camera, Ground
from warherd._render.camera import Size
from warherd._viewer.playback.crowd import Crowd

Spot = tuple[float, float]
Floats = NDArray[np.float64]

_CHEST_HEIGHT = 1.0
_PICK_POINTS = 10.0


@dataclass(frozen=True)
class Lens:
    camera: Camera
    ground: Ground
    size: Size

    def project(self, points: ArrayLike, lift: float = 0.0) -> Floats:
        """(n, 2) places on the field, so many metres above the ground, to x, y and depth. Behind the eye, NaN."""
        places = np.asarray(points, np.float64).reshape(-1, 2)
        spots = np.full((len(places), 3), lift, np.float64)
        spots[:, :2] = places
        if not self.ground.flat:
            spots[:, 2] += self.ground.levels[0].height(*places.T)
        return self.camera.project(spots, self.size)

    def under(self, spot: Spot) -> Floats | None:
        """The place that a spot of the window shows, or None for the sky."""
        place = self.ground.under(self.camera, spot, self.size)
        return None if place is None else np.array(place[:2])

    def herd_at(self, spot: Spot, crowd: Crowd, gaps: Floats) -> int | None:
        """The herd of the nearest soldier. `gaps` are the metres between each herd's soldiers in the crowd."""
        seen = self.project(crowd.position, _CHEST_HEIGHT)
        away = np.hypot(*(seen[:, :2] - spot).T)
        reach = np.maximum(_PICK_POINTS, gaps[crowd.herd] * self.camera.focal(self.size) / np.maximum(seen[:, 2], 0.1))
        near = np.flatnonzero(away < reach)
        return int(crowd.herd[near[away[near].argmin()]]) if len(near) else None

    def herds_in(self, corner: Spot, other: Spot, crowd: Crowd) -> list[int]:
        seen = self.project(crowd.position, _CHEST_HEIGHT)[:, :2]
        inside = ((seen >= np.minimum(corner, other)) & (seen <= np.maximum(corner, other))).all(axis=1)
        return [int(herd) for herd in np.unique(crowd.herd[inside])]
