"""The one picture that all smoke, dust and fire are drawn with: a heap of rounded lumps."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._render.quality import Detail
from warherd._render.store import Store, sampler

TEXELS = 256
_CREASE = 14  # how sharply two lumps meet


class Billow:
    """On the device, from the first frame that needs it."""

    def __init__(self, store: Store, detail: Detail) -> None:
        self._store, self._detail = store, detail

    @functools.cached_property
    def resources(self) -> dict[str, Any]:
        return {
            "billow": self._store.mipmapped(self._store.image(billow())),
            "billow_sampler": sampler(self._store.gpu, between_mips=not self._detail.frugal),
        }


@functools.cache
def billow() -> NDArray[np.uint8]:
    """[row, column] of its two slopes, its thickness, and a grain that fills the square."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, TEXELS, dtype=np.float32)] * 2)
    coarse, middling, fine = (_lumps(x, y, across) for across in (2.3, 5.1, 11.7))
    grain = 0.5 * coarse + 0.32 * middling + 0.18 * fine
    squared = x * x + y * y
    thickness = ((1 - squared) * 1.1 + 0.95 * (grain - 0.85)).clip(0, 1) * (5 - 5 * squared).clip(0, 1)
    up, across = np.gradient(0.13 * coarse + 0.04 * middling + 0.011 * fine - 0.5 * squared, 2 / TEXELS)
    steepness = np.sqrt(1 + across * across + up * up)
    channels = 0.5 - 0.5 * across / steepness, 0.5 - 0.5 * up / steepness, thickness, 1.7 * grain - 0.65
    return np.asarray((np.dstack(channels).clip(0, 1) * 255).round(), np.uint8)


def _lumps(x: NDArray[np.float32], y: NDArray[np.float32], per_unit: float) -> NDArray[np.float32]:
    """From 1 on the top of each lump to about 0 in the creases. There is one in each cell of a grid."""
    x, y = x * per_unit + 16, y * per_unit + 16
    column, row = x.astype(int), y.astype(int)
    jitter = np.random.RandomState(round(10 * per_unit)).rand(2, 32, 32).astype(np.float32)
    closeness = np.zeros_like(x)
    for east, north in np.ndindex(3, 3):
        i, j = column + east - 1, row + north - 1
        closeness += np.exp(-_CREASE * ((i + jitter[0, j, i] - x) ** 2 + (j + jitter[1, j, i] - y) ** 2))
    return np.asarray(0.98 + 1.3 * np.log(closeness) / _CREASE)
