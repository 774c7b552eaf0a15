"""Where hills keep the sun off."""

import numpy as np
from numpy.typing import NDArray

from warherd._render.ground import Level
from warherd._render.noise import Floats

_SOFTNESS = 0.035  # the slope over which the edge of a shadow fades


def hill_shade(level: Level, sun: Floats) -> NDArray[np.uint8]:
    """At each of its samples, from 0 in the sun to 255 in full shadow."""
    heights, across = level.heights, float(np.hypot(*sun[:2]))
    slope, side = sun[2] / across, len(heights)
    farthest = min(float(np.ptp(heights)) / (slope - _SOFTNESS) / level.cell, side - 1)
    skyline = np.zeros_like(heights)
    cells = 2.0
    while cells < farthest:
        east, north = np.round(cells * sun[:2] / across).astype(int)
        here, there = (
            (slice(max(-n, 0), side - max(n, 0)), slice(max(-e, 0), side - max(e, 0)))
            for e, n in ((east, north), (-east, -north))
        )
        rise = (heights[there] - heights[here]) * np.float32(1 / (np.hypot(east, north) * level.cell))
        np.maximum(skyline[here], rise, out=skyline[here])
        cells += 1.5 + 0.04 * cells
    return np.asarray((0.5 + (skyline - slope) / (2 * _SOFTNESS)).clip(0, 1) * 255, np.uint8)
