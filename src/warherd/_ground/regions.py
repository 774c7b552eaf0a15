"""The regions of a map: open plots that join by their sides. Lengths are narrowed, from the map's corner."""

import numpy as np
from numpy.typing import NDArray

from warherd._ground import rasters
from warherd._schema.angles import Integers


class Regions:
    """Each is also kept as its runs, the stretches of it along rows, which are far fewer than its plots."""

    def __init__(self, solid: NDArray[np.bool_], shift: int) -> None:
        self.labels = rasters.regions_of(~solid)
        self._shift = shift
        changes = np.diff(solid, axis=1, prepend=True, append=True)
        rows, columns = np.divmod(np.flatnonzero(changes), changes.shape[1])
        runs = np.stack([rows[::2], columns[::2], columns[1::2] - 1])
        labels = self.labels[runs[0], runs[1]]
        order = np.argsort(labels, kind="stable")
        self._runs, self._run_labels = runs[:, order], labels[order]

    def runs_of(self, region: int) -> Integers:
        """Their rows, first columns and last columns, in map order."""
        return self._runs[:, slice(*np.searchsorted(self._run_labels, np.array([region, region + 1], np.int32)))]

    def nearest(self, region: int, x: int, y: int) -> tuple[int, int]:
        """The centre of the region's nearest plot; of equals, the first in map order."""
        rows, firsts, lasts = self.runs_of(region)
        # A point on the side between two plots is as near to the western one.
        columns = np.clip(x - 1 >> self._shift, firsts, lasts)
        xs, ys = (2 * number + 1 << self._shift - 1 for number in (columns, rows))
        nearest = np.argmin((xs - x) ** 2 + (ys - y) ** 2)
        return int(xs[nearest]), int(ys[nearest])
