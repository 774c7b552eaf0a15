"""What the passes over soldiers are told for each picture, and the distances at which men change how they are drawn."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._render.cast import Cast
from warherd._render.quality import Detail
from warherd._render.view import View
from warherd._schema.layout import Layout

BINS = 16_384
_TALLEST_STAMP = 28  # pixels

SETTINGS = Layout(
    "Settings",
    soldiers="u32",
    arrows="u32",
    herds="u32",
    selected="u32",  # herds
    billboards="u32",
    mesh_triangles="u32",
    splat_pixels="f32",
    mesh_pixels="f32",
    small_distance="f32",
    large_bins="u32",
    drawn_bins="u32",
    nearest="f32",  # the range of the bins, in metres over the ground
    bins_per_metre="f32",
    tick="u32",
    levels_x="f32",  # the corner of the map of works
    levels_y="f32",
    levels_texel="f32",
    banners="u32",
    flames="u32",
    fires="u32",  # the first of the flames, which have smoke
    sampling="u32",  # of the marks
    loser="u32",  # a soldier of the beaten
    straying="f32",  # the most metres by which a far soldier is drawn out of his place
)


def settings_for(view: View, cast: Cast, detail: Detail, field: tuple[float, float]) -> NDArray[Any]:
    """A row with those that follow from the camera and the quality."""
    half, eye = np.array(field) / 2, np.abs(view.eye[:2])
    nearest = float(np.linalg.norm(np.maximum(eye - half, 0)))
    # In the picture's corners a soldier is further off than his depth.
    depth = 1.25 * cast.tallest * view.focal / detail.splat_pixels
    farthest = min(np.linalg.norm(eye + half), depth * np.hypot(1, np.hypot(*view.size) / 2 / view.focal))
    bins_per_metre = BINS / (max(farthest - nearest, 0) + 10)
    small, stamped = cast.usual_height * view.focal / np.array([detail.small_pixels, detail.stamp_pixels])
    stamped = max(stamped, cast.tallest * view.focal / _TALLEST_STAMP)
    over_ground = np.sqrt(np.maximum(np.square([small, stamped]) - view.altitude**2, 0))
    row = SETTINGS.zeros(1)
    row["mesh_triangles"], row["mesh_pixels"] = detail.mesh_triangles, detail.mesh_pixels
    row["splat_pixels"], row["small_distance"] = detail.splat_pixels, small
    row["large_bins"], row["drawn_bins"] = np.clip((over_ground - nearest) * bins_per_metre, 0, BINS)
    row["nearest"], row["bins_per_metre"] = nearest, bins_per_metre
    return row
