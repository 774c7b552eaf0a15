"""The ground as the kernels read it: a map of plots with its flow fields, and the relief. Lengths are narrowed."""

import math
import threading
import warnings
from collections import OrderedDict
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from warherd._ground import rasters
from warherd._ground.plots import MAP_HEADER, MAP_WORDS, PLOT, PLOT_INDEX_MASK
from warherd._ground.waypoints import narrowed_outline, spots_around
from warherd._scenario.plan import GroundPlan
from warherd._schema.angles import Integers
from warherd._schema.errors import BattleWarning, InputError
from warherd._schema.limits import MAX_WAYPOINTS
from warherd._schema.units import NEAR_METRE

Words = NDArray[np.int32]
_FINEST_SHIFT = 7  # plots of half a metre
_MARGIN = 32 * NEAR_METRE
_SKIN = NEAR_METRE // 4 - 1  # keeps centres a little off every obstacle
_WIDE_BERTH = 2 * NEAR_METRE
_TIGHT_PENALTY = 3 * NEAR_METRE
_RELIEF_SAMPLES = 1024
_KEPT_SURVEYS = 4


class GroundMap:
    """Obstacles and forest. Every waypoint knows its next toward every other, so a moving goal costs no new search."""

    def __init__(self, ground: GroundPlan) -> None:
        self._half_field = np.array(ground.half_size) >> 8
        corners = np.concatenate([narrowed_outline(feature) for feature in ground.features])
        low = np.clip(corners.min(axis=0) - _MARGIN, -self._half_field, self._half_field)
        high = np.clip(corners.max(axis=0) + _MARGIN, -self._half_field, self._half_field)
        self.shift = _FINEST_SHIFT
        while ((high >> self.shift) - (low >> self.shift) + 1).prod() > PLOT_INDEX_MASK:
            self.shift += 1
        if self.shift > _FINEST_SHIFT + 1:
            metres = (1 << self.shift) // NEAR_METRE
            message = f"the features lie so far apart that they are mapped in plots of {metres} m"
            warnings.warn(f"{message}; gaps under {2 * metres} m may be closed", BattleWarning, stacklevel=2)
        self.origin = low >> self.shift << self.shift
        columns, rows = ((high - self.origin) >> self.shift) + 1

        def painted(*types: str) -> NDArray[np.bool_]:
            plots = np.zeros((rows, columns), np.int32)
            for feature in ground.features:
                if feature.type in types:
                    skin = 0 if feature.type == "forest" else _SKIN
                    rasters.paint(plots, narrowed_outline(feature) - self.origin, self.shift, skin)
            return np.asarray(plots != 0)

        walls = painted("wall", "rock")
        self.solid = walls | painted("water")
        if self.solid.all():
            raise InputError("field.features: they cover the whole field")
        wide = self._waypoints(ground, _WIDE_BERTH + (1 << self.shift))
        if len(wide) > MAX_WAYPOINTS:
            raise InputError(
                f"field.features: the obstacles have {len(wide):,} outer corners, and the limit is {MAX_WAYPOINTS:,} "
                "(a small circle counts 8)"
            )
        self._nearest_open = np.where(self.solid, 0, np.arange(rows * columns).reshape(rows, columns) + 1).astype("i4")
        rasters.spread_labels(self._nearest_open, self.solid)
        plots = PLOT.pack(
            room=rasters.room_from(self.solid), sky=rasters.room_from(walls), forest=painted("forest"), solid=self.solid
        )
        plots |= np.where(self.solid, self._nearest_open - 1, 0).astype(np.uint32)
        header = np.array([*self.origin, self.shift, columns, rows, walls.any(), 0, MAP_WORDS + plots.size], np.int32)
        self.words = self._with_flow_fields(ground, wide, np.concatenate([header, plots.view(np.int32).ravel()]))

    def _with_flow_fields(self, ground: GroundPlan, wide: Integers, words: Words) -> Words:
        # Tight ones lead through narrow gates. They cost extra, so that elsewhere men keep off the corners.
        tight = self._waypoints(ground, _SKIN + (3 << self.shift) // 4)[: MAX_WAYPOINTS - len(wide)]
        waypoint_rows = np.concatenate([wide, tight])
        spots = waypoint_rows[:, :2]
        penalty = np.where(np.arange(len(spots)) < len(wide), 0, _TIGHT_PENALTY)
        squares = ((spots[:, None] - spots[None]) ** 2).sum(axis=2)
        # The square root of a float is exact to the last bit on every platform.
        distance = (np.sqrt(squares).astype(np.int64) + penalty[:, None] + penalty[None]).astype(np.int32)
        np.fill_diagonal(distance, 0)
        onward = rasters.shortest_ways(words, spots, distance)

        nearest = np.zeros(self.solid.shape, np.int32)
        in_use = np.setdiff1d(onward[: len(wide), : len(wide)], 0)
        for waypoints in (in_use, np.arange(len(spots)) + 1):
            plots = self._plots(*spots[waypoints - 1].T)
            nearest[plots] = np.where(nearest[plots] == 0, waypoints, nearest[plots])
            rasters.spread_labels(nearest, ~self.solid)
        words[MAP_WORDS:] |= PLOT.pack(waypoint=nearest).view(np.int32).ravel()
        words[MAP_HEADER.index("waypoints")] = self.waypoints = len(spots)
        return np.concatenate([words, waypoint_rows.ravel().astype(np.int32), onward.ravel()])

    def _waypoints(self, ground: GroundPlan, berth: int) -> Integers:
        obstacles = [feature for feature in ground.features if feature.type != "forest"]
        spots = np.array([spot for feature in obstacles for spot in spots_around(feature, berth)], np.int64)
        spots = spots.reshape(-1, 3)
        spots = spots[(np.abs(spots[:, :2]) < self._half_field).all(axis=1)]
        spots = spots[~self.solid[self._plots(spots[:, 0], spots[:, 1])]]
        rows, columns = self._plots(spots[:, 0], spots[:, 1])
        return np.asarray(spots[np.sort(np.unique(rows * self.solid.shape[1] + columns, return_index=True)[1])])

    def _plots(self, x: Integers, y: Integers) -> tuple[Integers, Integers]:
        rows, columns = self.solid.shape
        return (
            np.clip((y - self.origin[1]) >> self.shift, 0, rows - 1),
            np.clip((x - self.origin[0]) >> self.shift, 0, columns - 1),
        )

    @property
    def narrowest_gap(self) -> float:
        """In metres: one that the map keeps open, however it lies."""
        return 1.5 * ((2 << self.shift) / NEAR_METRE + 0.5)  # two plots and two skins, on the diagonal

    @cached_property
    def _regions(self) -> Words:
        return rasters.regions_of(~self.solid)

    def region_at(self, x: Integers, y: Integers) -> Words:
        """For fine positions, a label shared by all that can be walked between. Zero in an obstacle."""
        return self._regions[self._plots((x + 128) >> 8, (y + 128) >> 8)]

    def nearest_in_region(self, region: int, x: int, y: int) -> tuple[int, int]:
        """The fine position in a region that is nearest to another."""
        rows, columns = np.nonzero(self._regions == region)
        xs, ys = (
            ((2 * i + 1 << self.shift - 1) + start) << 8 for i, start in zip((columns, rows), self.origin, strict=True)
        )
        nearest = np.argmin(((xs - x) >> 8) ** 2 + ((ys - y) >> 8) ** 2)
        limit = self._half_field << 8
        return int(np.clip(xs[nearest], -limit[0], limit[0])), int(np.clip(ys[nearest], -limit[1], limit[1]))


def _relief_words(ground: GroundPlan, greys: NDArray[np.uint16]) -> Words:
    """The heightmap, resampled to a spacing that is a power of two and symmetric about the origin."""
    half_field = np.maximum(np.array(ground.half_size) >> 8, 1)
    shift = max(8, math.ceil(2 * int(half_field.max()) / _RELIEF_SAMPLES - 1).bit_length())
    half_samples = (half_field >> shift) + 1
    heights = greys
    for axis, half, count in zip((1, 0), half_field, half_samples, strict=True):
        pixels = greys.shape[axis] - 1
        position = np.clip((np.arange(-count, count + 1) << shift) + half, 0, 2 * half) * pixels * 256 // (2 * half)
        pixel = np.minimum(position >> 8, pixels - 1)
        weight = np.expand_dims(position - (pixel << 8), 1 - axis)
        heights = heights.take(pixel, axis) * (256 - weight) + heights.take(pixel + 1, axis) * weight
    narrowed = (heights >> 16) * (ground.height >> 8) // 65_535
    header = [*(-half_samples << shift), shift, heights.shape[1], heights.shape[0], 0, 0, 0]
    return np.concatenate([header, narrowed.ravel()]).astype(np.int32)


class Survey:
    def __init__(self, ground: GroundPlan) -> None:
        self.map = GroundMap(ground) if ground.features else None
        self.plots = self.map.words if self.map else None
        self.relief = None if ground.greys is None else _relief_words(ground, ground.greys)


_surveys: OrderedDict[object, Survey] = OrderedDict()
_surveying = threading.Lock()


def survey_of(ground: GroundPlan) -> Survey:
    with _surveying:
        if ground.key not in _surveys:
            _surveys[ground.key] = Survey(ground)
        _surveys.move_to_end(ground.key)
        if len(_surveys) > _KEPT_SURVEYS:
            _surveys.popitem(last=False)
        return _surveys[ground.key]
