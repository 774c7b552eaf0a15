"""The shape of the land: the field, and the country round it as far as the horizon."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._render.camera import Camera, Point, Size
from warherd._render.noise import Floats, bilinear, cell_and_fraction, ramp, rolling
from warherd._render.outlines import outside_field
from warherd._render.rivers import find_outflows
from warherd._schema.scenery import Scenery

LEVEL_RATIO = 4
_OUTER_CELLS = 256
_NEAREST_HORIZON = 30_000.0


@dataclass(frozen=True)
class Level:
    """A square of heights centred on the origin. Each level is LEVEL_RATIO times as wide as the one inside it."""

    half: float
    heights: NDArray[np.float32]  # [row, column], with the outer samples on the edges

    @property
    def cells(self) -> int:
        return len(self.heights) - 1

    @property
    def cell(self) -> float:
        return 2 * self.half / self.cells

    def height(self, x: Floats, y: Floats) -> Floats:
        """On the triangles that are drawn, exactly as `ground_height` in the shaders."""
        column, across = cell_and_fraction((x + self.half) / self.cell, self.cells)
        row, up = cell_and_fraction((y + self.half) / self.cell, self.cells)
        start, end = self.heights[row, column], self.heights[row + 1, column + 1]
        corner = np.where(across > up, self.heights[row, column + 1], self.heights[row + 1, column])
        return np.asarray(start + (corner - start) * np.maximum(across, up) + (end - corner) * np.minimum(across, up))


class Ground:
    """The land as it is drawn. It needs no device."""

    def __init__(self, scenery: Scenery) -> None:
        self.size = scenery.size
        self.outflows = find_outflows(scenery)
        self.flat = scenery.heights is None
        halves = [0.56 * float(max(scenery.size)) + 60]
        while halves[-1] < max(_NEAREST_HORIZON, 16 * halves[0]):
            halves.append(halves[-1] * LEVEL_RATIO)
        cells = _OUTER_CELLS if self.flat else 512 if halves[0] < 400 else 1024
        self._field = np.zeros((2, 2)) if scenery.heights is None else _smoothed(scenery.heights)
        self.levels: list[Level] = []
        for half in reversed(halves):
            self.levels.insert(0, self._level(half, cells if half == halves[0] else _OUTER_CELLS))

    @property
    def horizon(self) -> float:
        return self.levels[-1].half

    def height(self, x: ArrayLike, y: ArrayLike) -> Floats:
        east, north = np.broadcast_arrays(np.asarray(x, np.float64), np.asarray(y, np.float64))
        reach = np.maximum(np.abs(east), np.abs(north))
        heights = self.levels[0].height(east, north)
        for inner, level in zip(self.levels, self.levels[1:], strict=False):
            if not (reach > inner.half).any():
                break
            heights = np.where(reach > inner.half, level.height(east, north), heights)
        return heights

    def under(self, camera: Camera, pixel: tuple[float, float], size: Size) -> Point | None:
        """Where the ray through a pixel first meets the land, or None for the sky."""
        eye, ray = np.array(camera.eye), camera.ray(pixel, size)
        distances = np.geomspace(0.01, 2 * self.horizon + np.linalg.norm(eye), 4096)
        for _ in range(2):
            x, y, z = (eye + distances[:, None] * ray).T
            below = z <= self.height(x, y)
            if not below.any():
                return None
            first = int(below.argmax())
            distances = np.linspace(distances[max(first - 1, 0)], distances[first], 4096)
        return float(x[first]), float(y[first]), float(self.height(x[first], y[first]))

    def _level(self, half: float, cells: int) -> Level:
        steps = np.linspace(-half, half, cells + 1)
        x, y = np.meshgrid(steps, steps)
        heights = self._land(x, y, 2 * half / cells)
        if self.levels:
            # The rim takes on the shape of the coarser level round it, so the two meet.
            rim = ramp(0.92, 1.0, np.maximum(np.abs(x), np.abs(y)) / half)
            heights += (self.levels[0].height(x, y) - heights) * rim
        return Level(half, heights.astype(np.float32))

    def _land(self, x: Floats, y: Floats, cell: float) -> Floats:
        heights = self._field_height(x, y)
        away = outside_field(self.size, x, y)
        beyond = away > 0
        x, y, away = x[beyond], y[beyond], away[beyond]
        valley = np.ones_like(away)
        for outflow in self.outflows:
            valley *= ramp(0, 1, outflow.distance(x, y) / (80 + 0.3 * away))
        if not self.flat:
            # What the field's edge cuts through wanders on, and sinks to the level of the plain.
            reach = 200 + 0.5 * max(self.size)
            wander = 0.2 * np.minimum(away, reach) * ramp(0, 60, away) * valley
            edge = self._field_height(x + wander * rolling(x, y, reach, 1), y + wander * rolling(x, y, reach, 2))
            heights[beyond] = edge + (self._field.min() - edge) * ramp(0, 2 * reach, away)
        heights[beyond] += _hills(x, y, away, cell, max(self.size)) * valley
        return heights

    def _field_height(self, x: Floats, y: Floats) -> Floats:
        rows, columns = self._field.shape
        return bilinear(self._field, (x / self.size[0] + 0.5) * (columns - 1), (y / self.size[1] + 0.5) * (rows - 1))


def _hills(x: Floats, y: Floats, away: Floats, cell: float, field_width: float) -> Floats:
    """Low near the field, so that they never hide it, and mountains at the horizon."""
    hills = np.zeros_like(away)
    for seed, (wavelength, height, start, full) in enumerate(
        ((170, 1.3, 20, 200), (520, 8, 30, 800), (1900, 30, 200, 3000))
    ):
        if wavelength > 3 * cell:
            hills += height * rolling(x, y, wavelength, seed + 3) * ramp(start, full, away)
        hills += height * ramp(start, full, away)
    ranges = ramp(3500 + field_width / 2, 11_000 + field_width, away)
    if ranges.any():
        ridges = np.zeros_like(away)
        for seed, wavelength in enumerate((12_000, 5300, 2300, 1000)):
            ridge = np.exp(-1.2 * np.abs(rolling(x, y, wavelength, seed + 7))) if wavelength > 4 * cell else 0.5
            ridges += ridge * wavelength / 12_000
        hills += 520 * ranges * ridges**1.6
    return hills


def _smoothed(heights: NDArray[np.float32]) -> Floats:
    """A heightmap without the terraces of 8-bit greys or the creases between coarse samples."""
    grid = np.asarray(heights, np.float64)
    for _ in range(2):
        grid = np.repeat(grid, 2, axis=0) if len(grid) == 1 else grid
        rounds = 2
        while True:
            for _ in range(rounds):
                grid = (
                    np.concatenate([grid[:1], (grid[:-2] + 2 * grid[1:-1] + grid[2:]) / 4, grid[-1:]])
                    if len(grid) > 96
                    else grid
                )
            if len(grid) > 256:
                break
            doubled = np.repeat(grid, 2, axis=0)[:-1]
            doubled[1::2] = (grid[:-1] + grid[1:]) / 2
            grid = doubled
        grid = grid.T
    return grid
