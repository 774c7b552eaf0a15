"""The field's features, quantised."""

import math

import numpy as np
from numpy.typing import NDArray

from warherd._scenario.plan import FeaturePlan, steps
from warherd._scenario.spec import FeatureSpec, ShapeSpec
from warherd._schema import limits
from warherd._schema.angles import Integers, cosine, sine, times_unit
from warherd._schema.units import TURN

CIRCLE_CORNERS = 64


def plan_feature(feature: FeatureSpec, side: int | None = None) -> FeaturePlan:
    height = feature.height or {"wall": limits.WALL_HEIGHT, "rampart": limits.RAMPART_HEIGHT}.get(feature.type, 0)
    return FeaturePlan(
        feature.type,
        outline_of(feature),
        round=bool(feature.circle),
        height=steps(height),
        is_work=feature.type in ("rampart", "stairs", "gate") or feature.health is not None,
        name=feature.name,
        health=feature.health,
        side=side,
    )


def outline_of(feature: ShapeSpec) -> tuple[tuple[int, int], ...]:
    if feature.circle:
        x, y, radius = map(steps, feature.circle)
        angles = np.arange(CIRCLE_CORNERS) * (TURN // CIRCLE_CORNERS)
        radius += math.ceil(radius / 700)  # the polygon holds the circle
        xs, ys = x + times_unit(radius, cosine(angles)), y + times_unit(radius, sine(angles))
        return tuple(zip(xs.tolist(), ys.tolist(), strict=True))
    corners = feature.polygon or []
    if feature.rect:
        x0, y0, x1, y1 = feature.rect
        corners = [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]
    return tuple((steps(x), steps(y)) for x, y in corners)


def lies_inside(feature: FeaturePlan, x: Integers, y: Integers) -> NDArray[np.bool_]:
    """Which points a feature covers, by the even-odd rule."""
    inside = np.zeros(len(x), bool)
    corners = [(cx >> 4, cy >> 4) for cx, cy in feature.outline]
    x, y = x >> 4, y >> 4
    for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
        inside ^= ((y0 > y) != (y1 > y)) & (((x - x0) * (y1 - y0) < (y - y0) * (x1 - x0)) == (y1 > y0))
    return inside
