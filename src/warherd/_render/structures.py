"""Meshes for walls, crags and bridges. Each stays within ground where no soldier can stand."""

import numpy as np
from numpy.typing import ArrayLike

from warherd._render.ground import Ground
from warherd._render.noise import Floats, ramp, rolling
from warherd._render.outlines import area, contains, nearest_on, perimeter, subdivided, trapezoids
from warherd._render.program import grid_triangles
from warherd._render.rivers import Crossing
from warherd._render.shapes import Material, Mesh, joined, mesh
from warherd._schema.scenery import Scenery

_FOOTING = 1.0  # how far a structure reaches into the ground
_MOST_MERLONS = 3000
_MOST_CRAG_CELLS = 12_000
_STONE = (0.40, 0.365, 0.30)
_ROCK = (0.225, 0.205, 0.175)
_TIMBER = np.array([0.27, 0.175, 0.09])
_BOX = np.array([[4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]])[:, [0, 1, 2, 0, 2, 3]]


def build_structures(scenery: Scenery, ground: Ground, crossings: list[Crossing]) -> Mesh:
    walls = [feature for feature in scenery.features if feature.type == "wall"]
    crags = [feature.outline for feature in scenery.features if feature.type == "rock"]
    length = sum(perimeter(wall.outline) for wall in walls)
    return joined(
        [
            *(_wall(wall.outline, wall.height, ground, length) for wall in walls),
            *(_crag(outline, ground, min(3000, _MOST_CRAG_CELLS / len(crags))) for outline in crags),
            *(_bridge(crossing, ground) for crossing in crossings if crossing.straight),
        ]
    )


def _blocks(bases: Floats, low: float, high: float, ground: Ground, material: Material, color: ArrayLike) -> Mesh:
    """A prism on each (4, 2) base, between two heights above the ground."""
    corners = np.concatenate([bases, bases], axis=1).reshape(-1, 2)
    above = np.tile(np.repeat([low, high], 4), len(bases))
    points = np.column_stack([corners, ground.height(*corners.T) + above])
    return mesh(points, _BOX + 8 * np.arange(len(bases))[:, None, None], material, color, above)


def _rectangles(middles: Floats, along: Floats, across: Floats) -> Floats:
    return np.stack(
        [middles - along - across, middles + along - across, middles + along + across, middles - along + across], axis=1
    )


def _wall(outline: Floats, height: float, ground: Ground, all_walls: float) -> Mesh:
    outline = outline if area(outline) > 0 else outline[::-1]
    draped = outline if ground.flat else subdivided(outline, max(4.0, all_walls / 4000))
    parts = [_blocks(trapezoids(draped), -_FOOTING, height, ground, Material.MASONRY, _STONE)]
    depth = min(0.5, 2 * abs(area(outline)) / max(perimeter(outline), 1e-6))
    starts = subdivided(outline, max(1.9, all_walls / _MOST_MERLONS))
    runs = np.roll(starts, -1, axis=0) - starts
    lengths = np.linalg.norm(runs, axis=1, keepdims=True)
    starts, runs, lengths = (values[lengths[:, 0] > 0.3] for values in (starts, runs, lengths))
    inward = runs[:, ::-1] * [-1, 1] / lengths * depth / 2
    merlons = _rectangles(starts + runs / 2 + inward, 0.29 * runs, inward)
    return joined([*parts, _blocks(merlons, height - 0.05, height + 0.7, ground, Material.MASONRY, _STONE)])


def crag_height(outline: Floats) -> float:
    half_thickness = 2 * abs(area(outline)) / max(perimeter(outline), 1e-6)
    return float(np.clip(1.5 * half_thickness**0.62, 0.8, 12))


def _crag(outline: Floats, ground: Ground, cells: float) -> Mesh:
    """A jumbled grid that rises inside the outline. Its vertices outside are drawn in to the outline."""
    tall = crag_height(outline)
    low, span = outline.min(axis=0), np.maximum(np.ptp(outline, axis=0), 0.1)
    cell = max(min(tall / 2.6, 3.0), (span.prod() / cells) ** 0.5, span.max() * 4 / cells)
    columns, rows = np.maximum(np.ceil(span / cell).astype(int), 3) + 1
    steps = np.indices((rows, columns))[::-1].reshape(2, -1).T
    chance = np.random.RandomState(rows * columns)
    inner = (steps > 0) & (steps < [columns - 1, rows - 1])
    shaken = steps + np.where(inner, chance.uniform(-0.33, 0.33, steps.shape), np.sign(steps - 1) * 0.01)
    places = low + span * shaken / [columns - 1, rows - 1]
    inside = contains(outline, places)
    rim, depth = nearest_on(outline, places)
    places = np.where(inside[:, None], places, rim)
    x, y = places.T
    ledges = 0.14 * rolling(x, y, 6 * tall, 20) + 0.2 * np.round(rolling(x, y, 2.2 * tall, 21))
    flank = 1 - np.exp(-depth * chance.uniform(0.6, 2.2, len(x)) / tall)
    rise = tall * flank * np.maximum(1.1 + ledges + chance.normal(0, 0.2 * min(cell / tall, 0.5), len(x)), 0.5)
    above = np.where(inside, rise + 0.2, -0.3)
    triangles = grid_triangles(rows, columns).reshape(-1, 3)
    color = np.outer(chance.uniform(0.75, 1.25, len(x)), _ROCK)
    # On a steep hillside, height alone gives no relief: there the rock juts out downhill.
    uphill = np.column_stack(
        [ground.height(x + 1, y) - ground.height(x - 1, y), ground.height(x, y + 1) - ground.height(x, y - 1)]
    )
    jut = (
        np.minimum(0.8 * depth, cell * chance.uniform(0, 1.0, len(x)) + 5 * ramp(-0.3, 0.5, rolling(x, y, 30, 22)))
        * inside
    )
    jutting = places - jut[:, None] * uphill / np.maximum(np.linalg.norm(uphill, axis=1, keepdims=True), 1.5)
    points = np.column_stack([jutting, ground.height(x, y) + above])
    return mesh(points, triangles[inside[triangles].any(axis=1)], Material.CRAG, color, above)


def _bridge(crossing: Crossing, ground: Ground) -> Mesh:
    """Planks flush with the ground, and a rail on each side, over the water."""
    along, across = crossing.along, crossing.across
    reach, side = crossing.length / 2 + 0.8, crossing.width / 2 + 0.25

    def row(spacing: float, offset: float) -> tuple[Floats, float]:
        steps, step = np.linspace(-reach, reach, int(np.clip(2 * reach / spacing, 1, 300)) + 1, retstep=True)
        return crossing.middle + steps[:, None] * along + offset * across, float(step)

    middles, step = row(0.45, 0)
    strips = 1 if ground.flat else 4
    offsets = (np.arange(strips) + 0.5) * 2 / strips - 1
    planks = [
        _rectangles(middles + at * (side + 0.4) * across, 0.47 * step * along, (side + 0.4) / strips * across)
        for at in offsets
    ]
    shades = np.tile(np.random.RandomState(3).uniform(0.8, 1.2, len(middles)).repeat(8), strips)
    parts = [_blocks(np.concatenate(planks), -0.2, 0.04, ground, Material.PLAIN, np.outer(shades, 1.15 * _TIMBER))]
    for offset in (-side, side):
        posts, step = row(2.2, offset)
        parts.append(
            _blocks(_rectangles(posts, 0.12 * along, 0.12 * across), -0.3, 1.3, ground, Material.PLAIN, 0.7 * _TIMBER)
        )
        rails = _rectangles((posts[1:] + posts[:-1]) / 2, step / 2 * along, 0.05 * across)
        parts += [_blocks(rails, low, low + 0.14, ground, Material.PLAIN, 0.8 * _TIMBER) for low in (0.5, 1.0)]
    return joined(parts)
