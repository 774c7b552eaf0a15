"""Where waypoints stand: off each outer corner of a feature, and across the open ground. Positions are narrowed."""

import math
from collections.abc import Iterator

import numpy as np

from warherd._ground.plots import NO_LANES
from warherd._scenario.plan import FeaturePlan
from warherd._schema.angles import Integers, bearing, cosine, sine, times_unit
from warherd._schema.units import NEAR_METRE, TURN, UNIT

_LATTICE_POINTS, _LEAST_SPACING = 96, 16 * NEAR_METRE


def narrowed_outline(feature: FeaturePlan) -> Integers:
    return (np.array(feature.outline, np.int64) + 128) >> 8


def spots_around(feature: FeaturePlan, berth: int) -> Iterator[tuple[int, int, int]]:
    """The corners of an outline that keeps a berth from the feature, each with its outward heading."""
    outline = narrowed_outline(feature)
    if feature.round:
        radius = int(np.ptp(outline[:, 0])) // 2
        corners = 8 if radius < 10 * NEAR_METRE else 16 if radius < 40 * NEAR_METRE else 32
        yield from _fan(outline.sum(axis=0) // len(outline), radius + berth, 0, TURN, corners)
        return
    outline = outline[(outline != np.roll(outline, 1, axis=0)).any(axis=1)]
    following = np.roll(outline, -1, axis=0)
    if (outline[:, 0] * following[:, 1] - outline[:, 1] * following[:, 0]).sum() < 0:
        outline = outline[::-1]
    edges = np.roll(outline, -1, axis=0) - outline
    normals = bearing(edges[:, 1], -edges[:, 0])
    for corner, before, after in zip(outline, np.roll(normals, 1).tolist(), normals.tolist(), strict=True):
        turn = (after - before) % TURN
        if 0 < turn <= TURN // 2:
            yield from _fan(corner, berth, before, turn, 1 if turn <= TURN * 5 // 18 else 2)


def _fan(centre: Integers, berth: int, start: int, turn: int, corners: int) -> Iterator[tuple[int, int, int]]:
    distance = berth * UNIT // int(cosine(turn // corners // 2))
    outward = (start + turn * (2 * np.arange(corners) + 1) // (2 * corners)) % TURN
    x, y = centre[0] + times_unit(distance, cosine(outward)), centre[1] + times_unit(distance, sine(outward))
    yield from zip(x.tolist(), y.tolist(), outward.tolist(), strict=True)


def lattice(low: Integers, high: Integers) -> list[tuple[int, int, int]]:
    """Spread evenly over a box, so that no spot is far from a waypoint, and so that ways can bend round hills."""
    sizes = (high - low).tolist()
    spacing = max(math.isqrt(math.prod(sizes) // _LATTICE_POINTS), _LEAST_SPACING)
    counts = [max(size // spacing, 1) for size in sizes]
    xs, ys = (
        [start + size * (2 * number + 1) // (2 * count) for number in range(count)]
        for start, size, count in zip(low.tolist(), sizes, counts, strict=True)
    )
    return [(x, y, NO_LANES) for y in ys for x in xs]
