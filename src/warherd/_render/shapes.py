"""Faceted meshes for the scenery. Faces take their normals from the picture, so vertices are shared."""

import functools
import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._render.noise import Floats
from warherd._render.program import grid_triangles
from warherd._render.scatter import FORMS


class Material(IntEnum):
    PLAIN = 0
    LEAVES = 1
    CRAG = 2
    MASONRY = 3


@dataclass(frozen=True)
class Mesh:
    vertices: NDArray[np.float32]  # position, Material; linear colour, and height above the ground
    triangles: NDArray[np.uint32]


def mesh(points: Floats, triangles: ArrayLike, material: Material, color: ArrayLike, above: ArrayLike = 9.0) -> Mesh:
    vertices = np.empty((len(points), 8), np.float32)
    vertices[:, :3], vertices[:, 3], vertices[:, 4:7], vertices[:, 7] = points, material, color, above
    return Mesh(vertices, np.asarray(triangles, np.uint32).reshape(-1, 3))


def joined(meshes: Iterable[Mesh]) -> Mesh:
    parts = [mesh(np.empty((0, 3)), [], Material.PLAIN, 0), *meshes]
    firsts = np.cumsum([0] + [len(part.vertices) for part in parts], dtype=np.uint32)
    triangles = [part.triangles + first for part, first in zip(parts, firsts, strict=False)]
    return Mesh(np.concatenate([part.vertices for part in parts]), np.concatenate(triangles))


def _ball(form: int) -> tuple[Floats, list[tuple[int, ...]]]:
    """Of 80 or 20 faces, counter-clockwise from outside."""
    golden = (1 + 5**0.5) / 2
    points = np.array([np.roll([0, a, b * golden], turn) for a in (-1, 1) for b in (-1, 1) for turn in range(3)])
    if form == 0:
        pairs = [(a + b) / 2 for a, b in itertools.combinations(points, 2) if np.linalg.norm(a - b) < 2.1]
        points = np.concatenate([points, pairs])
    points = points / np.linalg.norm(points, axis=1, keepdims=True)
    linked = np.linalg.norm(points[:, None] - points, axis=2) < (0.7, 1.1)[form]
    faces: list[tuple[int, ...]] = [
        (a, b, c) if np.linalg.det(points[[a, b, c]]) > 0 else (a, c, b)
        for a, b, c in itertools.combinations(range(len(points)), 3)
        if linked[a, b] and linked[b, c] and linked[a, c]
    ]
    # The fewer its faces, the less of the sphere it fills.
    return points * (1.0, 1.09)[form], faces


def _lump(form: int, middle: ArrayLike, radii: ArrayLike, material: Material, color: ArrayLike) -> Mesh:
    points, faces = _ball(form)
    dents = 1 + 0.1 * np.sin(points @ [7.1, 5.3, 9.7] + 40 * np.sum(middle))[:, None]
    light = 0.85 + 0.3 * points[:, 2:] if material == Material.LEAVES else 1.0
    return mesh(points * dents * np.asarray(radii) + np.asarray(middle), faces, material, np.asarray(color) * light)


def _spun(sides: int, profile: list[tuple[float, float]], material: Material, color: ArrayLike) -> Mesh:
    """Rings of (radius, height), from the bottom up."""
    turn = np.linspace(0, 2 * np.pi, sides + 1) + 9 * profile[0][1]
    points = np.array([[radius * np.cos(t), radius * np.sin(t), z] for radius, z in profile for t in turn])
    triangles = grid_triangles(len(profile), sides + 1).reshape(-1, 3)
    a, b, c = points[triangles].transpose(1, 0, 2)
    return mesh(points, triangles[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-9], material, color)


_BARK = (0.10, 0.062, 0.035)
_LEAF = (0.105, 0.185, 0.035)
_NEEDLE = (0.040, 0.105, 0.040)


def _broadleaf(form: int) -> Mesh:
    trunk = _spun((6, 4, 3)[form], [(0.036, -0.08), (0.0 if form == 2 else 0.018, 0.7)], Material.PLAIN, _BARK)
    if form == 2:
        return joined([trunk, _spun(5, [(0, 0.38), (0.33, 0.56), (0.22, 0.9), (0, 1.0)], Material.LEAVES, _LEAF)])
    boughs = [((0, 0, 0.79), 0.22), ((0.15, 0.03, 0.6), 0.18), ((-0.1, 0.13, 0.63), 0.17), ((-0.07, -0.14, 0.57), 0.17)]
    return joined([trunk, *(_lump(form, at, (r, r, 0.9 * r), Material.LEAVES, _LEAF) for at, r in boughs)])


def _conifer(form: int) -> Mesh:
    if form == 2:
        return _spun(5, [(0.22, 0.16), (0.0, 1.12)], Material.LEAVES, _NEEDLE)
    tiers = [(0.22, 0.26, 0.68), (0.17, 0.5, 0.9), (0.115, 0.74, 1.14)]
    trunk = _spun(5, [(0.03, -0.08), (0.018, 0.4)], Material.PLAIN, _BARK)
    cones = (_spun(7, [(0, low + 0.04), (r, low), (0, high)], Material.LEAVES, _NEEDLE) for r, low, high in tiers)
    return joined([trunk, *cones])


def _boulder(form: int) -> Mesh:
    return _lump(1, (0, 0, 0.15), (0.7, 0.55, 0.55), Material.PLAIN, (0.25, 0.24, 0.215))


@functools.cache
def scattered_meshes() -> list[Mesh]:
    """One metre tall, by species and then by form."""
    return [species(form) for species in (_broadleaf, _conifer, _boulder) for form in range(FORMS)]
