"""The floors of a map: which plots each covers, and what is beside each plot. Lengths are narrow."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._ground import rasters, sites
from warherd._ground.plots import BARE, BUILT, HARD, SITE
from warherd._ground.waypoints import narrowed_outline
from warherd._scenario.plan import FeaturePlan, GroundPlan
from warherd._schema.angles import Integers, bearing, cosine, sine, times_unit
from warherd._schema.errors import InputError
from warherd._schema.units import METRE

Words = NDArray[np.int32]
Mask = NDArray[np.bool_]
Window = tuple[slice, slice]
_SORTS = {"rampart": sites.RAMPART, "stairs": sites.STAIRS, "wall": sites.WALL, "gate": sites.GATE}
_ENDLESS = 255  # metres: the top of a rock
_MOST_CLEARANCE = 15


@dataclass(frozen=True)
class Plots:
    """Where a map lies."""

    origin: Integers
    shift: int
    shape: tuple[int, int]

    def window(self, low: Integers, high: Integers, margin: int) -> Window:
        """The plots between two corners, and so many more each way."""
        first, last = ((corner - self.origin) >> self.shift for corner in (low, high))
        (west, south), (east, north) = np.maximum(first - margin, 0), np.maximum(last + margin + 1, 0)
        return slice(south, north), slice(west, east)

    def centres(self, mask: Mask, window: Window) -> Integers:
        """Of the plots of a window's mask, in map order."""
        rows, columns = np.nonzero(mask)
        plots = np.stack([columns + window[1].start, rows + window[0].start], axis=1)
        return np.asarray((2 * plots + 1 << self.shift - 1) + self.origin)

    def cover(self, labels: Words, feature: FeaturePlan, margin: int, label: int) -> Window:
        outline = narrowed_outline(feature)
        window = self.window(outline.min(axis=0), outline.max(axis=0), 2)
        covered = np.zeros(labels[window].shape, np.int32)
        corner = self.origin + (np.array([window[1].start, window[0].start]) << self.shift)
        if covered.size:
            rasters.paint(covered, outline - corner, self.shift, margin)
        labels[window][covered != 0] = label
        return window


def _priority(feature: FeaturePlan) -> tuple[int, int, bool]:
    """Where two overlap, the greater is on top."""
    layer = {"water": 0, "wall": 1, "rock": 2, "gate": 5}.get(feature.type, 4)
    return 3 if layer == 1 and feature.is_work else layer, feature.height, feature.type == "rampart"


class Floors:
    def __init__(self, ground: GroundPlan, plots: Plots, skin: int) -> None:
        """`skin` is how many plots a body keeps from what it cannot step on."""
        self.plots, self.skin = plots, skin
        covering, windows = self._cover(ground)
        self.labels = np.zeros(plots.shape, np.int32)
        self.windows: list[Window] = []
        self.seeds: list[Integers] = []  # the heart of each one's section
        rows: list[dict[str, int]] = []
        for number, window in windows.items():
            if ground.features[number].is_work:
                rows += self._cut(ground, number, covering[window] == number + 1, window)
        if len(rows) > sites.MOST_FLOORS:
            raise InputError(
                f"field.features: the works fall into more than {sites.MOST_FLOORS} pieces; use fewer, or smaller ones"
            )
        self.rows = np.zeros(len(rows) + 1, [(name, "<i4") for name in sites.FLOOR_ROW])  # by floor, from 1
        self.rows["run"] = 1
        for floor, row in enumerate(rows, 1):
            for name, value in row.items():
                self.rows[name][floor] = value
        self.is_built = self.labels != 0
        self.is_hard = (covering != 0) & ~self.is_built
        self._tops = np.array([0, *map(_top_of, ground.features)], np.int32)[covering]
        self.stops_shots = self.is_built | (self._tops != 0)
        self._find_neighbours()
        self.solid = (covering != 0) | self.is_hemmed | (self.beside != 0)
        self.nearest, self.gaps = self.labels.copy(), rasters.room_from(self.is_built)
        rasters.spread_labels(self.nearest, ~self.is_built)

    def _cover(self, ground: GroundPlan) -> tuple[Words, dict[int, Window]]:
        """For each plot, the feature on top, counted from 1. Even a thin one covers plots all along it."""
        covering, windows = np.zeros(self.plots.shape, np.int32), {}
        solid = [number for number, feature in enumerate(ground.features) if feature.type != "forest"]
        for margin in (3 << self.plots.shift >> 2, 0):
            for number in sorted(solid, key=lambda number: _priority(ground.features[number])):
                if not (margin and ground.features[number].type in ("rampart", "stairs")):
                    windows[number] = self.plots.cover(covering, ground.features[number], margin, number + 1)
        self._join_gates(ground, covering, windows)
        return covering, dict(sorted(windows.items()))

    def _join_gates(self, ground: GroundPlan, covering: Words, windows: dict[int, Window]) -> None:
        """A pocket between two, with no room in it for doors, goes to the first. Else no way would lead through."""
        gates = [number for number, feature in enumerate(ground.features) if feature.type == "gate"]
        if len(gates) < 2:
            return
        pockets = rasters.regions_of(covering == 0)
        roomy = {0, *np.unique(pockets[rasters.room_from(covering != 0) > self.skin + 1]).tolist()}
        touched: dict[int, list[int]] = {}
        for number in gates:
            window = windows[number]
            for pocket in set(pockets[window][sides_of(covering[window] == number + 1)].tolist()) - roomy:
                touched.setdefault(pocket, []).append(number)
        for pocket, (first, *others) in touched.items():
            if others:
                covering[pockets == pocket] = first + 1
                spots = self.plots.centres(covering == first + 1, (slice(0, None), slice(0, None)))
                windows[first] = self.plots.window(spots.min(axis=0), spots.max(axis=0), 2)

    def _cut(self, ground: GroundPlan, number: int, covered: Mask, window: Window) -> list[dict[str, int]]:
        own = [section for section, each in enumerate(ground.sections) if each.feature == number]
        hearts = np.array([ground.sections[section].heart for section in own], np.int64) + 128 >> 8
        centres = self.plots.centres(covered, window)
        least, nearest = np.full(len(centres), 1 << 62), np.zeros(len(centres), np.int32)
        for index, heart in enumerate(hearts):
            square = ((centres - heart) ** 2).sum(axis=1)
            nearest[square < least], least = index, np.minimum(least, square)
        rows = []
        for index in np.unique(nearest).tolist():
            spots = centres[nearest == index]
            around = self.plots.window(spots.min(axis=0), spots.max(axis=0), self.skin + 3)
            column, row = (((spots - self.plots.origin) >> self.plots.shift) - [around[1].start, around[0].start]).T
            part = np.zeros(self.labels[around].shape, bool)
            part[row, column] = True
            pieces = rasters.regions_of(part)
            for piece in np.unique(pieces[part]):
                self.windows.append(around)
                self.seeds.append(hearts[index])
                self.labels[around][pieces == piece] = len(self.windows)
                rows.append(_row_of(ground.features[number]) | {"section": own[index]})
        return rows

    def _find_neighbours(self) -> None:
        self.beside, self.also = np.zeros((2, *self.plots.shape), np.int32)
        self.is_hemmed = rasters.room_from(self.is_hard) <= self.skin
        self.is_sheer = self.is_built & (rasters.room_from(~self.is_built) <= self.skin)
        for floor, window in enumerate(self.windows, 1):
            room = rasters.room_from(self.labels[window] == floor)
            near = (room > 0) & (room <= self.skin) & ~self.is_hard[window]
            beside, also = self.beside[window], self.also[window]
            self.is_hemmed[window] |= near & (also != 0)
            also[near & (beside != 0) & (also == 0)] = floor
            beside[near & (beside == 0)] = floor

    def tops(self, floors: Words | int, spots: Integers) -> Integers:
        """As `sites.top_of`, and 0 for no floor."""
        row: Any = self.rows[floors]
        along = sum(times_unit(spots[:, n] - row[f"foot_{axis}"], row[f"way_{axis}"]) for n, axis in enumerate("xy"))
        ramp = row["low"] + (row["high"] - row["low"]) * (np.clip(along, 0, row["run"]) * 256 // row["run"]) // 256
        return np.asarray(np.where(row["sort"] == sites.STAIRS, ramp, row["high"]))

    def walkway(self) -> Mask:
        """The plots on top where a body has room, while everything stands."""
        sorts = self.rows["sort"][self.labels]
        roomy: Mask = (
            self.is_built & ~self.is_hemmed & ((sorts == sites.STAIRS) | (sorts == sites.RAMPART) & ~self.is_sheer)
        )
        spots = self.plots.centres(roomy, (slice(0, None), slice(0, None)))
        level, is_even = self.tops(self.labels[roomy], spots), np.ones(len(spots), bool)
        for near in (self.beside[roomy], self.also[roomy]):
            is_step = (self.rows["sort"][near] < sites.WALL) & (np.abs(self.tops(near, spots) - level) <= sites.STEP)
            is_even &= (near == 0) | is_step
        roomy[roomy] = is_even
        return roomy

    def site_words(self) -> Words:
        kind = np.where(self.is_built, BUILT, np.where(self.is_hard, HARD, BARE))
        beside = np.where(self.is_hard, self._tops, self.beside)
        near = {"beside": beside, "also": self.also, "is_sheer": self.is_sheer, "is_hemmed": self.is_hemmed}
        alike = np.pad(SITE.pack(floor=self.labels, kind=kind, **near), 1, mode="edge")
        rows, columns = self.plots.shape
        is_border = np.zeros(self.plots.shape, bool)
        for row, column in np.ndindex(3, 3):
            is_border |= alike[row : row + rows, column : column + columns] != alike[1:-1, 1:-1]
        clearance = np.minimum(rasters.room_from(is_border) + 1, _MOST_CLEARANCE)
        near["beside"] = np.where(self.solid, beside, self.gaps)
        return SITE.pack(floor=self.nearest, kind=kind, clearance=clearance, **near).view(np.int32)


def sides_of(mask: Mask) -> Mask:
    """The plots that have one of these at a side."""
    wider = np.pad(mask, 1)
    return np.asarray(wider[:-2, 1:-1] | wider[2:, 1:-1] | wider[1:-1, :-2] | wider[1:-1, 2:])


def _top_of(feature: FeaturePlan) -> int:
    """In whole metres, for shots."""
    return {"rock": _ENDLESS, "wall": -(-feature.height // METRE)}.get(feature.type, 0)


def _row_of(feature: FeaturePlan) -> dict[str, int]:
    row = {"sort": _SORTS[feature.type], "high": feature.height + 128 >> 8}
    if not feature.ramp:
        return row
    foot, head = (np.array(end, np.int64) + 128 >> 8 for end in (feature.ramp.foot, feature.ramp.head))
    heading = bearing(*(head - foot))
    way = {"way_x": int(cosine(heading)), "way_y": int(sine(heading)), "run": rasters.length_of(head - foot)}
    return row | way | {"low": feature.ramp.low + 128 >> 8, "foot_x": foot[0], "foot_y": foot[1]}
