"""Baking a figure into an atlas: which pictures to take, where each goes, and what each turned out to cover."""

from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._characters.capture import SHOT, Studio
from warherd._characters.character import CELL_ALIGNMENT, PAGE_HEIGHT, PAGE_WIDTH, SPRITE, Atlas, Figure
from warherd._characters.colors import to_linear
from warherd._characters.model import Floats, Indices
from warherd._characters.packing import BAND_HEIGHT, pack
from warherd._characters.quality import Quality
from warherd._characters.thinning import thinned
from warherd._gpu.device import Gpu

MARGIN = 2  # clear pixels round a sprite, within its cell

_MAN = 1.8
_FINEST_DETAIL = 0.7  # pixels
_MOST_PIXELS = 20 * PAGE_WIDTH * PAGE_HEIGHT
_BANDS = PAGE_HEIGHT // BAND_HEIGHT


def view_axes(elevations: tuple[float, ...], directions: int) -> Floats:
    """(elevations, directions, 3, 3): each camera's right, its up and the way toward it, in figure space."""
    pitch, bearing = np.meshgrid(np.radians(elevations), np.arange(directions) * 2 * np.pi / directions, indexing="ij")
    toward = np.stack([np.cos(pitch) * np.cos(bearing), np.cos(pitch) * np.sin(bearing), np.sin(pitch)], -1)
    right = np.stack([-np.sin(bearing), np.cos(bearing), np.zeros_like(bearing)], -1)
    return np.stack([right, np.cross(toward, right), toward], -2)


def bake_atlas(figure: Figure, gpu: Gpu, quality: Quality) -> Atlas:
    figure = thinned(figure, _FINEST_DETAIL / _wanted_scale(figure, quality))
    poses, frames = _frames(figure, quality)
    axes = view_axes(quality.elevations, quality.directions).reshape(-1, 3, 3)
    low, high = _extents(figure, poses, axes)
    scale = min(_wanted_scale(figure, quality), _largest_scale(high - low))
    # The origin falls on a pixel's corner in every cell, so that what stands still does not shimmer between frames.
    origins = MARGIN - np.floor(low * scale).astype(np.int64)
    sizes = origins + np.ceil(high * scale).astype(np.int64) + MARGIN
    sizes += -sizes % CELL_ALIGNMENT
    places = pack(sizes)

    shots = SHOT.zeros(len(places))
    shots["pose"] = np.repeat(poses, len(axes))
    shots["joints"], shots["morphed"] = figure.joints.shape[1], figure.morphs.shape[1]
    shots["x"], shots["y"] = (places[:, 1:] + origins).T
    shots["scale"], shots["depth_scale"] = scale, 0.49 / figure.bound
    shots["right_x"], shots["right_y"] = np.tile(axes[:, 0, :2].T, len(poses))
    shots["toward_x"], shots["toward_y"], shots["toward_z"] = np.tile(axes[:, 2].T, len(poses))

    bands = int(places[:, 0].max()) + 1
    color = np.zeros((bands + -bands % _BANDS, BAND_HEIGHT, PAGE_WIDTH, 4), np.uint8)
    surface = np.zeros_like(color)
    surface[bands:, ..., :3] = 128
    with closing(Studio(gpu, figure, len(shots))) as studio:
        for band in range(bands):
            color[band], surface[band] = studio.shoot(shots[places[:, 0] == band])
    sprites = _measure(color, surface, places, sizes, origins, scale)
    pages = (-1, PAGE_HEIGHT, PAGE_WIDTH, 4)
    sprites = sprites.reshape(len(poses), len(quality.elevations), quality.directions)
    return Atlas(color.reshape(pages), surface.reshape(pages), sprites, quality.elevations, frames, scale)


def _frames(figure: Figure, quality: Quality) -> tuple[list[int], tuple[tuple[int, int], ...]]:
    """The pose of each frame, and each clip's frames. Clips with the same poses share them."""
    poses: list[int] = []
    spans: dict[int, tuple[int, int]] = {}
    for clip in figure.clips:
        if clip.first_pose not in spans:
            count = quality.frames[clip.action]
            spans[clip.first_pose] = len(poses), count
            steps = np.linspace(0, clip.poses - 1, count, endpoint=not clip.loops)
            poses += [clip.first_pose + round(step) for step in steps]
    return poses, tuple(spans[clip.first_pose] for clip in figure.clips)


def _extents(figure: Figure, poses: list[int], axes: Floats) -> tuple[Floats, Floats]:
    """The corners of each picture in metres, rightward and downward from the origin."""
    screen = (axes[:, :2] * [[1], [-1]]).reshape(-1, 3).astype(np.float32)
    drawn = np.unique(figure.triangles)
    low, high = np.empty((2, len(poses), len(screen)))
    for frame, pose in enumerate(poses):
        seen = np.einsum("ai,iv->av", screen, np.ascontiguousarray(figure.posed(pose)[drawn].T))
        low[frame], high[frame] = seen.min(1), seen.max(1)
    return low.reshape(-1, 2), high.reshape(-1, 2)


def _wanted_scale(figure: Figure, quality: Quality) -> float:
    # A giant is seen larger than a man, so he gets more pixels, though fewer to the metre.
    return float(quality.pixels * np.sqrt(np.clip(figure.height / _MAN, 1, 3)) / figure.height)


def _largest_scale(spans: Floats) -> float:
    fits_band = (BAND_HEIGHT - 2 * MARGIN - 2) / max(spans.max(), 1e-9)
    fits_memory = np.sqrt(_MOST_PIXELS / max(spans.prod(1).sum(), 1e-9))
    return float(min(fits_band, fits_memory))


def _measure(
    color: NDArray[np.uint8],
    surface: NDArray[np.uint8],
    places: Indices,
    sizes: Indices,
    origins: Indices,
    scale: float,
) -> NDArray[Any]:
    """Crop each sprite to what it covers, and take its means."""
    rows = []
    for (band, x, y), (width, height), (origin_x, origin_y) in zip(
        places.tolist(), sizes.tolist(), origins.tolist(), strict=True
    ):
        cell = band, slice(y, y + height), slice(x, x + width)
        down, across = np.nonzero(color[cell][..., 3])
        texels = color[cell][down, across]
        coverage = float(texels[:, 3].sum())
        left, top, right, bottom = MARGIN, MARGIN, MARGIN + 1, MARGIN + 1
        if coverage:
            left, top, right, bottom = across.min(), down[0], across.max() + 1, down[-1] + 1
        box = (band // _BANDS, x + left, band % _BANDS * BAND_HEIGHT + y + top, right - left, bottom - top)
        metres = np.array([left - origin_x, right - origin_x, origin_y - bottom, origin_y - top]) / scale
        means = np.append(to_linear(texels[:, :3]).sum(0) * 255, surface[cell][..., 3].sum()) / max(coverage, 1)
        rows.append((*box, *metres, *means, coverage / 255 / scale**2))
    return np.array(rows, SPRITE.dtype)
