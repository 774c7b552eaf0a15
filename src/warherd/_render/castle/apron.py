"""A sheet over the ground round a castle, on which its shadow and the trodden earth at its foot are drawn."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from warherd._render.castle.gates import Gateway
from warherd._render.castle.works import Works, box_of
from warherd._render.light import light_of
from warherd._render.noise import Floats
from warherd._render.program import grid_triangles

_CELL = 1.5
_MOST_CELLS = 400  # a side
_FINER = 3
_MARGIN = 4.0
_OVER_THE_TOP = 4.5  # what a gate's roof and pennants add
_TRACK = 16.0


def apron_of(
    works: Works, numbers: Sequence[int], gateways: Sequence[Gateway]
) -> tuple[NDArray[np.float32], NDArray[np.uint32]]:
    """Points, each with how worn the ground is there; and triangles."""
    features = [works.scenery.features[number] for number in numbers]
    # Downhill a shadow is longer.
    shadow = light_of(works.scenery.scene).shadow * (1 if works.ground.flat else 2)
    casts = [shadow * (each.height + _OVER_THE_TOP) for each in features]
    reached = [each.outline + offset for each, cast in zip(features, casts, strict=True) for offset in (0, cast)]
    low, high = box_of(np.concatenate(reached), _TRACK + _MARGIN)
    cell = max(_CELL, float((high - low).max()) / _MOST_CELLS)
    columns, rows = np.ceil((high - low) / cell).astype(int) + 1
    worn, shaded = (Image.new("L", (columns * _FINER, rows * _FINER)) for _ in range(2))

    def fill(sheet: Image.Image, outline: Floats, grey: int = 255) -> None:
        corners = ((outline - low) / cell + 0.5) * _FINER - 0.5
        ImageDraw.Draw(sheet).polygon(corners.ravel().tolist(), grey, grey)

    for way in gateways:
        for share in np.linspace(1, 0, 6):
            wide, long = way.span * (1 - 0.45 * share), way.depth + share * _TRACK
            fill(worn, way.bases((-wide, wide), (-long, long))[0], round(200 - 160 * share))
    for feature, cast in zip(features, casts, strict=True):
        fill(worn, feature.outline)
        fill(shaded, feature.outline)
        for one, other in zip(feature.outline, np.roll(feature.outline, -1, axis=0), strict=True):
            fill(shaded, np.array([one, other, other + cast, one + cast]))
    wear = np.asarray(worn.reduce(_FINER).filter(ImageFilter.GaussianBlur(1.5 / cell))).ravel() / 255
    needed = (np.asarray(shaded.reduce(_FINER).filter(ImageFilter.MaxFilter(3))).ravel() > 0) | (wear > 0.02)
    triangles = grid_triangles(rows, columns).reshape(-1, 3)
    used, kept = np.unique(triangles[needed[triangles].any(axis=1)], return_inverse=True)
    x, y = low[0] + used % columns * cell, low[1] + used // columns * cell
    points = np.stack([x, y, works.ground.height(x, y), wear[used]], axis=1)
    return points.astype(np.float32), kept.astype(np.uint32).reshape(-1, 3)
