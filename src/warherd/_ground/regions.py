"""The regions of a map: open plots that join by their sides."""

import numpy as np
from numpy.typing import NDArray

from warherd._ground import rasters

RUN = ("region", "row", "first", "last")  # the last two are columns


class Regions:
    """Each is also kept as its runs, the stretches of it along rows, which are far fewer than its plots."""

    def __init__(self, solid: NDArray[np.bool_]) -> None:
        self.labels = rasters.regions_of(~solid)
        changes = np.diff(solid, axis=1, prepend=True, append=True)
        rows, columns = np.divmod(np.flatnonzero(changes), changes.shape[1])
        runs = np.stack([self.labels[rows[::2], columns[::2]], rows[::2], columns[::2], columns[1::2] - 1], axis=1)
        self.runs = runs[np.argsort(runs[:, 0], kind="stable")].astype(np.int32)  # by region, and then in map order

    def words(self) -> list[NDArray[np.int32]]:
        """As they follow a map's header: each plot's label, how many runs there are, and the runs."""
        return [self.labels.ravel(), np.array([len(self.runs)], np.int32), self.runs.ravel()]
