"""Collects the faces of a castle. A corner is x, y and its height above the ground, so all follows the ground."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._render.castle.pieces import Convex
from warherd._render.castle.works import NOTHING, Numbers
from warherd._render.ground import Ground
from warherd._render.noise import Floats

FOOTING = 1.0  # how far a wall reaches into the ground
STONE = np.array([0.40, 0.365, 0.30])
TIMBER = np.array([0.21, 0.118, 0.052])


class Stuff(IntEnum):
    SMOOTH = 0
    CLOTH = 1
    PLANK = 2
    DRESSED = 3  # a single stone. From here on all are stone
    MASONRY = 4
    CORBELS = 5
    PAVING = 6
    CORE = 7  # what a breach lays bare, and rubble


# As `Corner` in castle.wgsl.
VERTEX = np.dtype(
    [
        ("point", "f4", 3),
        ("stuff", "f4"),
        ("normal", "f4", 3),
        ("section", "f4"),
        ("grain", "f4", 2),  # its place in the pattern, in metres
        ("above", "f4"),
        ("beside", "f4"),  # a section whose fall knocks it down
        ("color", "f4", 3),
        ("frailty", "f4"),  # the damage that knocks it down
        ("hinge", "f4", 2),
        ("swing", "f4"),  # radians, when its gate is open
        ("drop", "f4"),  # metres, when it is knocked down
    ]
)
_BOX = np.array([[4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7], [3, 2, 1, 0]])


def raised(points: ArrayLike, above: ArrayLike) -> Floats:
    """(..., 2) points as corners."""
    points = np.asarray(points)
    corners = np.empty((*points.shape[:-1], 3))
    corners[..., :2], corners[..., 2] = points, above
    return corners


def upright(starts: Floats, ends: Floats, low: ArrayLike, high: ArrayLike) -> Floats:
    """Quads that face to the right of the way from start to end."""
    return np.stack([raised(starts, low), raised(ends, low), raised(ends, high), raised(starts, high)], axis=1)


def rightward(runs: Floats) -> Floats:
    """Unit vectors: out of an outline, from its edges."""
    return np.asarray(runs[..., ::-1] * [1, -1] / np.maximum(np.linalg.norm(runs, axis=-1, keepdims=True), 1e-9))


class Faces:
    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        self._quads: list[NDArray[Any]] = [np.zeros((0, 4), VERTEX)]

    def quads(self, corners: Floats, stuff: Stuff, color: ArrayLike, section: ArrayLike, **more: ArrayLike) -> None:
        """(n, 4, 3), counter-clockwise from outside. Other columns of VERTEX are broadcast to (n, 4)."""
        rows = np.zeros(corners.shape[:2], VERTEX)
        rows["point"], rows["above"], rows["stuff"], rows["color"] = corners, corners[..., 2], stuff, color
        rows["section"], rows["beside"], rows["grain"] = np.reshape(section, (-1, 1)), NOTHING, np.nan
        for name, value in more.items():
            rows[name] = value
        self._quads.append(rows)

    def boxes(
        self,
        bases: Floats,
        heights: tuple[ArrayLike, ArrayLike],
        stuff: Stuff,
        color: ArrayLike,
        section: ArrayLike,
        faces: Sequence[int] = range(5),
        **more: ArrayLike,
    ) -> None:
        """On (n, 4, 2) bases. Faces count from the top, round the sides, to the bottom. Only tops have a `drop`."""
        corners = np.concatenate([raised(bases, height) for height in heights], axis=1)
        drop = np.broadcast_to(more.pop("drop", 0), bases.shape[:2])
        drops = np.hstack([np.zeros_like(drop), drop])
        for face in _BOX[list(faces)]:
            self.quads(corners[:, face], stuff, color, section, drop=drops[:, face], **more)

    def tops(
        self, parts: Sequence[Convex], above: ArrayLike, stuff: Stuff, color: ArrayLike, sections: Numbers, way: Floats
    ) -> None:
        """Level, with the pattern's rows along a unit vector."""
        fans = [
            (index, (part[0], part[at], part[at + 1], part[min(at + 2, len(part) - 1)]))
            for index, part in enumerate(parts)
            for at in range(1, len(part) - 1, 2)
        ]
        if fans:
            which, points = map(np.array, zip(*fans, strict=True))
            corners = raised(points, np.broadcast_to(above, len(parts))[which, None])
            self.quads(corners, stuff, color, sections[which], grain=points @ np.array([way, rightward(way)]).T)

    def vertices(self) -> NDArray[Any]:
        """(n, 4), set on the ground. Where no normal or place in the pattern was given, the face's own is used."""
        rows = np.concatenate(self._quads)
        points = rows["point"].astype(float)
        points[..., 2] += self._ground.height(points[..., 0], points[..., 1])
        normals = np.cross(points[:, 2] - points[:, 0], points[:, 3] - points[:, 1])[:, None]
        normals /= np.maximum(np.linalg.norm(normals, axis=2, keepdims=True), 1e-12)
        rows["point"] = points
        rows["normal"] = np.where(rows["normal"].any(axis=2, keepdims=True), rows["normal"], normals)
        along = (points[..., :2] * -rightward(normals[..., :2])).sum(axis=2)
        own = np.where(np.abs(normals[..., 2:]) > 0.8, points[..., :2], np.stack([along, points[..., 2]], axis=2))
        rows["grain"] = np.where(np.isnan(rows["grain"]), own, rows["grain"])
        return rows
