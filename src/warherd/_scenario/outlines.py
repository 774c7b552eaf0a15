"""How outlines lie to each other. Only + - * / and square roots touch the floats, so all machines agree."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Outline = Sequence[tuple[int, int]]


def edges_of(outline: Outline) -> tuple[Floats, Floats]:
    """Where each starts, and its run, anticlockwise. Those of no length are left out."""
    turning = sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in zip(outline, [*outline[1:], outline[0]], strict=True))
    starts = np.array(outline if turning >= 0 else outline[::-1], np.float64)
    runs = np.roll(starts, -1, axis=0) - starts
    return starts[runs.any(axis=1)], runs[runs.any(axis=1)]


def dot(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


def cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def inward(runs: Floats) -> Floats:
    """The unit normals of edges."""
    return runs[..., ::-1] * [-1, 1] / length(runs)[..., None]


def distances(points: Floats, outline: Outline) -> Floats:
    """`[point, edge]`."""
    starts, runs = edges_of(outline)
    offsets = points[:, None] - starts
    return length(offsets - np.clip(dot(offsets, runs) / dot(runs, runs), 0, 1)[..., None] * runs)


def crossings(points: Floats, ways: Floats, outline: Outline) -> Floats:
    """`[point, edge]`: how many times its way takes each point to each edge, or infinity if it never does."""
    starts, runs = edges_of(outline)
    offsets, slant = starts - points[:, None], cross(ways[:, None], runs)
    with np.errstate(divide="ignore", invalid="ignore"):
        far, along = cross(offsets, runs) / slant, cross(offsets, ways[:, None]) / slant
    return np.where((far >= 0) & (along >= 0) & (along <= 1), far, np.inf)


def holds(outline: Outline, points: Floats) -> NDArray[np.bool_]:
    starts, runs = edges_of(outline)
    offsets = points[:, None] - starts
    is_level = (offsets[..., 1] < 0) != (offsets[..., 1] < runs[:, 1])
    return np.asarray((is_level & ((cross(runs, offsets) > 0) == (runs[:, 1] > 0))).sum(axis=1) % 2 == 1)


def gap_between(one: Outline, other: Outline) -> float:
    """Zero if they touch or overlap."""
    (corners, runs), (others, _) = edges_of(one), edges_of(other)
    if holds(other, corners[:1])[0] or holds(one, others[:1])[0] or (crossings(corners, runs, other) <= 1).any():
        return 0
    return float(min(distances(corners, other).min(), distances(others, one).min()))
