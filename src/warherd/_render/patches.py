"""The land as a quadtree of square patches, each as fine as its roughness and its distance ask."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from warherd._render.ground import LEVEL_RATIO, Ground, Level
from warherd._render.noise import Floats
from warherd._render.view import View

PATCH_CELLS = 8
_SMOOTH = 0.002  # metres of error that no distance shows

# Haze is worked out at vertices, so no patch may fill the picture. Water is dear, so its patches fit it closely.
# Each is a patch's width over its distance.
_WIDEST_DRY = 1.5
_WIDEST_WET = 0.25

# By level. Nobody stands on the far ones, so their shape matters less.
_LENIENCE = np.array([1, 2, 5])

_NODE = np.dtype(
    [
        ("level", "i4"),
        ("wet", "?"),
        ("patch", "f4", 4),  # first column, first row, cells to a step, and the depth of its skirt
        ("middle", "f4", 3),
        ("extent", "f4", 3),
        ("error", "f4"),
        ("nearest", "f4"),  # any closer, and it is split whatever its error
        ("parent", "i4"),
    ],
    align=True,
)


class Surface(IntEnum):
    DRY = 0
    WET = 1
    FAR = 2  # dry, and drawn from a far map


class Patches:
    def __init__(self, ground: Ground, wet: list[NDArray[np.bool_]]) -> None:
        self._widths = np.array([2 * level.half for level in ground.levels])
        parts: list[NDArray[np.void]] = []
        for index, level in enumerate(ground.levels):
            parts += _nodes(level, wet[index], index, sum(map(len, parts)))
        self._nodes = np.concatenate(parts)
        self._middles, self._extents = self._nodes["middle"].astype(float), self._nodes["extent"].astype(float)
        self._lenience = _LENIENCE[np.minimum(self._nodes["level"], len(_LENIENCE) - 1)]
        self._radii = np.linalg.norm(self._extents, axis=1)

    def __len__(self) -> int:
        return len(self._nodes)

    def choose(
        self, view: View, tolerance: float, far_sides: Sequence[int] = ()
    ) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
        """The patches to draw, sorted by level and Surface, and a table of how many there are of each.

        `far_sides` are the texels across the far maps of the first levels.
        """
        gaps = np.maximum(np.abs(self._middles - view.eye) - self._extents, 0)
        distance = np.sqrt(np.einsum("ij,ij->i", gaps, gaps))
        allowed = tolerance * self._lenience / view.focal
        split = (self._nodes["error"] > allowed * distance + _SMOOTH) | (distance < self._nodes["nearest"])
        chosen = np.flatnonzero(np.append(split, True)[self._nodes["parent"]] & ~split)
        # A skirt hides the crack beside a coarser neighbour.
        skirts = 0.02 + 1.5 * allowed[chosen] * (distance[chosen] + self._radii[chosen])
        seen = view.sees_boxes(self._middles[chosen], self._extents[chosen] + skirts[:, None])
        chosen, skirts = chosen[seen], skirts[seen]

        nodes, distance = self._nodes[chosen], distance[chosen]
        far_texels = np.full(len(self._widths), np.inf)
        far_texels[: len(far_sides)] = self._widths[: len(far_sides)] / far_sides
        far = _finest_pixel(view, self._middles[chosen], self._extents[chosen], distance) >= far_texels[nodes["level"]]
        batches = len(Surface) * nodes["level"] + np.where(nodes["wet"], Surface.WET, far * Surface.FAR)
        patches = nodes["patch"]
        patches[:, 3] = skirts
        counts = np.bincount(batches, minlength=len(Surface) * len(self._widths)).reshape(-1, len(Surface))
        return patches[np.lexsort((distance, batches))], counts


def _finest_pixel(view: View, middles: Floats, extents: Floats, distance: Floats) -> Floats:
    """About the least length of ground, in metres, that a pixel covers on each patch."""
    drop = np.abs(view.eye[2] - middles[:, 2])
    # What is right under the camera may be out of the picture.
    distance = np.maximum(distance, (drop - extents[:, 2]) / view.steepest_descent()) + 1e-6
    slope = 2 * extents[:, 2] / extents[:, 0]
    facing = np.clip((drop + extents[:, 2]) / distance + slope, 1e-3, 1)
    return np.asarray(distance / (view.focal * facing))


def _nodes(level: Level, wet: NDArray[np.bool_], index: int, first: int) -> list[NDArray[np.void]]:
    """A level's nodes, depth by depth. The level inside it leaves a hole."""
    steps = [1 << power for power in range((level.cells // PATCH_CELLS).bit_length())]
    errors: list[Floats] = []
    for step in steps:
        error = _blocks(np.abs(level.heights - _coarsened(level.heights, step)), step * PATCH_CELLS, np.maximum)
        # No child may have a larger error than its parent.
        errors.append(np.maximum(error, errors[-1].reshape(len(error), 2, -1, 2).max(axis=(1, 3))) if errors else error)
    depths = []
    parents = np.array([[-1]])
    wanted = np.array([[True]])
    for step, error in zip(reversed(steps), reversed(errors), strict=True):
        span = step * PATCH_CELLS
        rows, columns = np.indices(error.shape) * span
        nodes = np.zeros(error.shape, _NODE)
        low, high = _blocks(level.heights, span, np.minimum), _blocks(level.heights, span, np.maximum)
        reach = span * level.cell / 2
        x, y = columns * level.cell - level.half + reach, rows * level.cell - level.half + reach
        if index:
            past_hole = np.maximum(np.abs(x), np.abs(y)) - level.half / LEVEL_RATIO
            wanted &= past_hole > -0.99 * reach
            error = np.where(past_hole < 0.99 * reach, np.inf, error)
        watery = wet.reshape(len(error), -1, len(wet)).any(axis=1).reshape(*error.shape, -1).any(axis=2)
        nodes["level"], nodes["wet"], nodes["error"], nodes["parent"] = index, watery, error, parents
        nodes["nearest"] = 2 * reach / np.where(watery & (index < 2), _WIDEST_WET, _WIDEST_DRY) * (step > 1)
        nodes["patch"][..., :3] = np.stack([columns, rows, np.full_like(rows, step)], axis=2)
        nodes["middle"] = np.stack([x, y, (low + high) / 2], axis=2)
        nodes["extent"] = np.stack(np.broadcast_arrays(reach, reach, (high - low) / 2), axis=2)
        depths.append(nodes[wanted])
        parents = (first + wanted.cumsum().reshape(wanted.shape) - 1).repeat(2, 0).repeat(2, 1)
        first += len(depths[-1])
        wanted = wanted.repeat(2, 0).repeat(2, 1)
    return depths


def _coarsened(heights: NDArray[np.float32], step: int) -> NDArray[np.float32]:
    """The heights as every `step`th sample draws them."""
    coarse = heights[::step, ::step]
    cell = np.minimum(np.arange(len(heights)) // step, len(coarse) - 2)
    part = (np.arange(len(heights)) / step - cell).astype(np.float32)
    across, up = part[None, :], part[:, None]
    south, north = coarse[cell], coarse[cell + 1]
    start, end = south[:, cell], north[:, cell + 1]
    corner = np.where(across > up, south[:, cell + 1], north[:, cell])
    return np.asarray(start + (corner - start) * np.maximum(across, up) + (end - corner) * np.minimum(across, up))


def _blocks(grid: NDArray[np.float32], span: int, extreme: np.ufunc) -> Floats:
    """The extreme of each square of `span` cells, its edges included."""
    for _ in range(2):
        grid = extreme(extreme.reduce(grid[:-1].reshape(-1, span, grid.shape[1]), axis=1), grid[span::span]).T
    return grid.astype(np.float64)
