"""Shaping the ground with a brush, and keeping it as a heightmap."""

import io
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from warherd._render.noise import Floats, bilinear
from warherd._scenario.pixels import WHITE
from warherd._schema.errors import InputError
from warherd._schema.limits import MAX_HEIGHT
from warherd._schema.scenery import Scenery

Size = tuple[float, float]

_MOST_CELLS = 1024  # along a side, and none under a metre: a battle samples the ground no finer
_DAB_SPACING = 0.25  # of the radius
_DABS_A_SECOND = 4  # while the brush is held still
_DAB_RISE = 0.04  # of the radius, at full strength


def heights_on(scenery: Scenery, size: Size) -> Floats:
    """Its ground, on a grid for a field of this size. Hills stay where they are, and the edges carry on outward."""
    cell = max(1, max(size) / _MOST_CELLS)
    x, y = (np.linspace(-side / 2, side / 2, min(math.ceil(side / cell), _MOST_CELLS) + 1) for side in size)
    if scenery.heights is None:
        return np.zeros((len(y), len(x)))
    rows, columns = scenery.heights.shape
    across, up = np.meshgrid((x / scenery.size[0] + 0.5) * (columns - 1), (y / scenery.size[1] + 0.5) * (rows - 1))
    return bilinear(scenery.heights, across.clip(0, columns - 1), up.clip(0, rows - 1)).astype(np.float64)


def as_heightmap(heights: Floats) -> tuple[bytes, dict[str, Any]]:
    """A 16-bit PNG, and the keys of `[field]` that give it its meaning. The lowest ground is black."""
    span = max(math.ceil(np.ptp(heights) - 0.001), 1)
    if span > MAX_HEIGHT:
        raise InputError(f"The ground would span {span:,} m from lowest to highest, and the limit is {MAX_HEIGHT:,}")
    greys = np.rint((heights[::-1] - heights.min()) * (WHITE / span)).clip(max=WHITE).astype(np.uint16)
    image = io.BytesIO()
    Image.fromarray(greys).save(image, "PNG", compress_level=1)
    return image.getvalue(), {"heightmap_unit": "grey", "height": span}


class Stroke:
    """One press of the brush. It works on its own copy of the ground, and only under the ring."""

    def __init__(
        self, scenery: Scenery, brush: str, size: float, strength: float, place: Floats, after: "Stroke | None" = None
    ) -> None:
        """It may come `after` another, which the scenery does not show yet."""
        self.shown: Floats = after.shown if after else heights_on(scenery, scenery.size)
        self._before: Floats = after.heights if after else self.shown
        self.heights: Floats = self._before.copy()
        self._half = np.array(scenery.size) / 2
        self._cell = 2 * self._half / (np.array(self.heights.shape[::-1]) - 1)
        self._brush, self._strength, self._place = brush, strength, place
        self.radius = max(size / 2, 1.5 * float(self._cell.max()))
        self._level = float(self._sample(self.heights, place[None])[0])
        self.box: Floats = after.box if after else np.array([place, place])  # of all that differs from what is shown
        self._dab(place, 1)

    @property
    def has_changed(self) -> bool:
        return bool(np.abs(self.heights - self._before).max() > 0.002)

    def rise(self, places: Floats) -> Floats:
        """How far each is above the ground that is shown."""
        return self._sample(self.heights, places) - self._sample(self.shown, places)

    def carry_to(self, place: Floats, seconds: float) -> None:
        """It does as much along a line whether that comes in one step or in many."""
        dabs = max(math.dist(place, self._place) / (_DAB_SPACING * self.radius), seconds * _DABS_A_SECOND)
        steps = min(math.ceil(dabs), 256)
        for point in np.linspace(self._place, place, steps + 1)[1:]:
            self._dab(point, dabs / steps)
        self._place = place

    def _dab(self, place: Floats, amount: float) -> None:
        self.box = np.array(
            [np.minimum(self.box[0], place - self.radius), np.maximum(self.box[1], place + self.radius)]
        )
        shape = self.heights.shape[::-1]
        low = np.floor((place - self.radius + self._half) / self._cell).astype(int).clip(0, shape)
        high = (np.ceil((place + self.radius + self._half) / self._cell).astype(int) + 1).clip(0, shape)
        under = self.heights[low[1] : high[1], low[0] : high[0]]
        if not under.size:
            return
        x, y = (np.arange(low[n], high[n]) * self._cell[n] - self._half[n] - place[n] for n in range(2))
        weight = amount * self._strength * np.maximum(1 - (x**2 + y[:, None] ** 2) / self.radius**2, 0) ** 2
        if self._brush == "smooth":
            under += (_blurred(under, math.ceil(self.radius / self._cell[0] / 4)) - under) * np.minimum(2 * weight, 1)
        elif self._brush == "level":
            under += (self._level - under) * np.minimum(4 * weight, 1)
        else:
            under += weight * self.radius * (_DAB_RISE if self._brush == "raise" else -_DAB_RISE)

    def _sample(self, grid: Floats, places: Floats) -> Floats:
        x, y = ((places.clip(-self._half, self._half) + self._half) / self._cell).T
        return bilinear(grid, x, y)


def _blurred(grid: NDArray[np.float64], reach: int) -> Floats:
    """The mean of a square round each cell. Past its edges a slope carries on, so that it is left as it is."""
    for _ in range(2):
        sums = np.pad(grid, ((reach + 1, reach), (0, 0)), "reflect", reflect_type="odd").cumsum(axis=0)
        grid = ((sums[2 * reach + 1 :] - sums[: -2 * reach - 1]) / (2 * reach + 1)).T
    return grid
