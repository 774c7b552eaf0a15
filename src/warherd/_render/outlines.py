"""Questions about polygons. An outline is (n, 2), closed by its last edge."""

import numpy as np
from numpy.typing import NDArray

from warherd._render.noise import Floats

_PAIRS_AT_ONCE = 1 << 20


def contains(outline: Floats, points: Floats) -> NDArray[np.bool_]:
    inside = np.zeros(len(points), np.bool_)
    edges = np.hstack([outline, np.roll(outline, -1, axis=0)])
    x0, y0, x1, y1 = edges[edges[:, 1] != edges[:, 3]].T[..., None]
    batch = max(1, _PAIRS_AT_ONCE // 16 // len(outline))
    for start in range(0, len(points), batch):
        x, y = points[start : start + batch].T
        crossed = ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
        inside[start : start + batch] = np.logical_xor.reduce(crossed)
    return inside


def nearest_on(outline: Floats, points: Floats) -> tuple[Floats, Floats]:
    """For each point, the nearest point of the outline and the distance to it."""
    edges = np.roll(outline, -1, axis=0) - outline
    squares = np.maximum((edges**2).sum(axis=1), 1e-12)
    nearest = np.empty_like(points)
    batch = max(1, _PAIRS_AT_ONCE // len(outline))
    for start in range(0, len(points), batch):
        offsets = points[start : start + batch, None] - outline
        along = np.clip((offsets * edges).sum(axis=2) / squares, 0, 1)[..., None] * edges
        edge = ((offsets - along) ** 2).sum(axis=2).argmin(axis=1)
        nearest[start : start + batch] = outline[edge] + along[np.arange(len(edge)), edge]
    return nearest, np.linalg.norm(nearest - points, axis=1)


def perimeter(outline: Floats) -> float:
    return float(np.linalg.norm(np.roll(outline, -1, axis=0) - outline, axis=1).sum())


def area(outline: Floats) -> float:
    """Positive where the outline runs counter-clockwise."""
    x, y = outline.T
    return float((x * np.roll(y, -1) - y * np.roll(x, -1)).sum() / 2)


def subdivided(outline: Floats, longest: float) -> Floats:
    """The same polygon, with no edge longer than `longest`."""
    ends = np.roll(outline, -1, axis=0)
    counts = np.ceil(np.linalg.norm(ends - outline, axis=1) / longest).astype(int).clip(1)
    return np.concatenate([np.linspace(*edge, endpoint=False) for edge in zip(outline, ends, counts, strict=True)])


def trapezoids(outline: Floats) -> Floats:
    """(n, 4, 2) pieces that fill the polygon, cut across its longer side at every corner."""
    turned = bool(np.ptp(outline[:, 1]) > np.ptp(outline[:, 0]))
    starts = outline[:, ::-1] if turned else outline
    ends = np.roll(starts, -1, axis=0)
    cuts = np.unique(starts[:, 0].round(4))
    pieces = [np.empty((0, 4, 2))]
    for span in np.stack([cuts[:-1], cuts[1:]], axis=1):
        crossing = (starts[:, 0] < span.mean()) != (ends[:, 0] < span.mean())
        start, run = starts[crossing], (ends - starts)[crossing]
        ys = start[:, 1:] + (span - start[:, :1]) * run[:, 1:] / run[:, :1]
        ys = ys[ys.sum(axis=1).argsort()].reshape(-1, 4)[:, [0, 1, 3, 2]]
        pieces.append(np.stack([np.broadcast_to(span[[0, 1, 1, 0]], ys.shape), ys], axis=2))
    filled = np.concatenate(pieces)
    return filled[..., ::-1] if turned else filled


def outside_field(size: tuple[float, float], x: Floats, y: Floats) -> Floats:
    """How far beyond the field's edge; 0 on the field."""
    return np.asarray(np.hypot(np.maximum(np.abs(x) - size[0] / 2, 0), np.maximum(np.abs(y) - size[1] / 2, 0)))
