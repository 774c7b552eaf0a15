"""The ground as the kernels read it: maps of plots with the ways between them, and the relief. Lengths are narrowed."""

import bisect
import math
import threading
import warnings
from collections import OrderedDict
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._ground import rasters
from warherd._ground.doors import Doors
from warherd._ground.floors import Floors, Plots
from warherd._ground.links import links_between, transposed
from warherd._ground.plots import MAP_HEADER, MAP_WORDS, NO_LANES, PLOT, PLOT_INDEX_MASK
from warherd._ground.regions import Regions
from warherd._ground.routes import cheapest_ways
from warherd._ground.sites import WALL
from warherd._ground.waypoints import lattice, narrowed_outline, spots_around
from warherd._scenario.plan import GroundPlan, Plan
from warherd._schema.angles import Integers
from warherd._schema.errors import BattleWarning, InputError
from warherd._schema.limits import MAX_WAYPOINTS
from warherd._schema.units import NEAR_METRE

Words = NDArray[np.int32]
GIRTHS = (0, 179, 307, 614)  # bodies of at least each radius have a map of their own
ALL_WAYPOINTS, ATLAS_WORDS = len(GIRTHS), len(GIRTHS) + 1
_OBSTACLES = ("wall", "rock", "water", "rampart", "stairs", "gate")
_MARGIN = 32 * NEAR_METRE
_WIDE_BERTH = 2 * NEAR_METRE
_TOLL, _TIGHT_TOLL = NEAR_METRE // 4, 3 * NEAR_METRE
_MOST_BARE_PLOTS = (1 << 14) - 1
_RELIEF_SAMPLES = 1024
_KEPT_SURVEYS = 4


def girth_of(radius: int) -> int:
    """The number in GIRTHS for a fine radius."""
    return bisect.bisect_right(GIRTHS, (radius + 128) >> 8) - 1


class GroundMap:
    """Obstacles and forest, for bodies of one girth.

    Every waypoint knows its next toward every other, so a moving goal costs no new search.
    """

    def __init__(self, ground: GroundPlan, girth: int, relief: Words | None) -> None:
        self._ground, self._half_field = ground, np.array(ground.half_size) >> 8
        # Hills alone need ways over the whole field, but no detail.
        outlines = [narrowed_outline(feature) for feature in ground.features]
        corners = np.concatenate(outlines) if outlines else np.array([-self._half_field, self._half_field])
        most_plots = PLOT_INDEX_MASK if ground.features else _MOST_BARE_PLOTS
        low = np.clip(corners.min(axis=0) - _MARGIN, -self._half_field, self._half_field)
        high = np.clip(corners.max(axis=0) + _MARGIN, -self._half_field, self._half_field)
        self.shift = 6 if GIRTHS[girth] < NEAR_METRE else 7
        while ((high >> self.shift) - (low >> self.shift) + 1).prod() > most_plots:
            self.shift += 1
        if (metres := (1 << self.shift) // NEAR_METRE) > 1 and girth == 0 and ground.features:
            message = f"the features lie so far apart that they are mapped in plots of {metres} m"
            warnings.warn(f"{message}; gaps under {3 * metres} m may be closed", BattleWarning, stacklevel=2)
        self.origin = low >> self.shift << self.shift
        columns, rows = ((high - self.origin) >> self.shift) + 1
        # No spot is as far as this from its plot's centre.
        slack = 3 << self.shift >> 2
        self._berth = max(GIRTHS[girth], 2 * slack)

        def painted(*types: str) -> NDArray[np.bool_]:
            plots = np.zeros((rows, columns), np.int32)
            for feature in ground.features:
                if feature.type in types:
                    skin = 0 if feature.type == "forest" else self._berth - slack
                    rasters.paint(plots, narrowed_outline(feature) - self.origin, self.shift, skin)
            return np.asarray(plots != 0)

        skin = max(GIRTHS[girth] >> self.shift, 1)
        self._floors = (
            Floors(ground, Plots(self.origin, self.shift, (rows, columns)), skin) if ground.sections else None
        )
        if self._floors:
            self._berth = (skin << self.shift) + 2 * slack
            walls, self.solid = self._floors.stops_shots, self._floors.solid
        else:
            walls = painted("wall", "rock")
            self.solid = walls | painted("water")
        forest, doors = painted("forest"), Doors(self._floors) if self._floors else None
        if self.solid.all():
            whom = f" for bodies {2 * GIRTHS[girth] / NEAR_METRE:.1f} m wide" if girth else ""
            raise InputError(f"field.features: they cover the whole field{whom}")
        nearest_open = np.arange(1, rows * columns + 1, dtype=np.int32).reshape(rows, columns)
        nearest_open[self.solid] = 0
        rasters.spread_labels(nearest_open, self.solid)
        waypoints, tolls, homes, first_door = self._place_waypoints(low, high, girth, doors)
        sky = rasters.room_from(walls) if girth == 0 else 0
        plots = PLOT.pack(room=rasters.room_from(self.solid), waypoint=homes, sky=sky, forest=forest, solid=self.solid)
        plots[self.solid] |= (nearest_open[self.solid] - 1).astype(np.uint32)
        self.waypoints, self.floors = len(waypoints), doors.count if doors else 0
        shape = [*self.origin, self.shift, columns, rows, walls.any(), forest.any(), self._berth]
        first_site = MAP_WORDS + plots.size + waypoints.size + self.waypoints**2
        works = [self.floors, first_site, first_site + plots.size, skin << self.shift]
        header = np.array([*shape, self.waypoints, MAP_WORDS + plots.size, 0, *works], np.int32)
        words = np.concatenate([header, plots.view(np.int32).ravel()])

        maps = (words, 0) if relief is None else (np.concatenate([words, relief]), len(words))
        ways = cheapest_ways(links_between(*maps, waypoints[:, :2], tolls))
        built = [self._floors.site_words().ravel(), doors.words(first_door, ways)] if self._floors and doors else []
        self.words = np.concatenate([words, waypoints.ravel(), transposed(ways).ravel(), *built], dtype=np.int32)

    def _place_waypoints(
        self, low: Integers, high: Integers, girth: int, doors: Doors | None
    ) -> tuple[Integers, Integers, Words, int]:
        """Their rows and tolls, each plot's home, and the number of the first door."""
        entrances = _with_no_lanes(list(doors.spots.values()) if doors else [])
        hearts = _with_no_lanes(doors.hearts if doors else [])
        most = MAX_WAYPOINTS - len(hearts)
        wide = self._off_corners(_OBSTACLES, _WIDE_BERTH + self._berth)
        if len(wide) > MAX_WAYPOINTS and girth == 0:
            raise InputError(
                f"field.features: the obstacles have {len(wide):,} outer corners, and the limit is {MAX_WAYPOINTS:,} "
                "(a small circle counts 8)"
            )
        # Tight ones lead through narrow gates. They cost extra, so that elsewhere men keep off the corners.
        tight = self._off_corners(_OBSTACLES, self._berth)
        others = self._off_corners(("forest",), _WIDE_BERTH), self._usable(lattice(low, high))
        waypoints = np.concatenate([wide, tight, *others])[: most - len(entrances)]
        first_door, waypoints = len(waypoints), np.concatenate([waypoints, entrances])
        homes = self._homes(waypoints)
        if (homeless := ~self.solid & (homes == 0)).any():
            firsts = np.unique(rasters.regions_of(homeless))[1:] - 1
            row, column = np.divmod(firsts, homes.shape[1])
            centres = (2 * np.stack([column, row], axis=1) + 1 << self.shift - 1) + self.origin
            waypoints = np.concatenate([waypoints, _with_no_lanes(centres)])[:most]
            homes = self._homes(waypoints)
        tolls = np.full(len(waypoints) + len(hearts), _TOLL)
        tolls[len(wide) : len(wide) + len(tight)] = tolls[first_door : first_door + len(entrances)] = _TIGHT_TOLL
        return np.concatenate([waypoints, hearts]), tolls, homes, first_door + 1

    def _homes(self, waypoints: Integers) -> Words:
        homes = np.zeros(self.solid.shape, np.int32)
        np.maximum.at(homes, self._plots(waypoints[:, 0], waypoints[:, 1]), np.arange(1, len(waypoints) + 1))
        rasters.spread_labels(homes, ~self.solid)
        return homes

    def _off_corners(self, types: tuple[str, ...], berth: int) -> Integers:
        features = (feature for feature in self._ground.features if feature.type in types)
        return self._usable([spot for feature in features for spot in spots_around(feature, berth)])

    def _usable(self, waypoints: list[tuple[int, int, int]]) -> Integers:
        spots = np.array(waypoints, np.int64).reshape(-1, 3)
        spots = spots[(np.abs(spots[:, :2]) < self._half_field).all(axis=1)]
        spots = spots[~self.solid[self._plots(spots[:, 0], spots[:, 1])]]
        rows, columns = self._plots(spots[:, 0], spots[:, 1])
        return np.asarray(spots[np.sort(np.unique(rows * self.solid.shape[1] + columns, return_index=True)[1])])

    def _plots(self, x: Integers, y: Integers) -> tuple[Integers, Integers]:
        rows, columns = self.solid.shape
        return (
            np.minimum(np.maximum((y - self.origin[1]) >> self.shift, 0), rows - 1),
            np.minimum(np.maximum((x - self.origin[0]) >> self.shift, 0), columns - 1),
        )

    @property
    def narrowest_gap(self) -> float:
        """In metres: one that the map keeps open, however it lies."""
        return round(2 * self._berth / NEAR_METRE, 2)

    @cached_property
    def regions(self) -> Regions:
        """For orders, which take all works to be passable."""
        return Regions(
            self._floors.is_hard | self._floors.is_hemmed & ~self._floors.is_built if self._floors else self.solid
        )

    @cached_property
    def _labels(self) -> Words:
        if not self._floors:
            return self.regions.labels
        is_top = self._floors.is_built & (self._floors.rows["sort"][self._floors.labels] < WALL)
        return rasters.regions_of(~self.solid) + rasters.regions_of(is_top)

    def region_at(self, x: Integers, y: Integers) -> Words:
        """For fine positions, a label shared by all that can be walked between. Zero in an obstacle.

        Works count as whole and shut, and the tops of ramparts and stairs are regions apart from the ground.
        """
        return self._labels[self._plots((x + 128) >> 8, (y + 128) >> 8)]


def _with_no_lanes(spots: ArrayLike) -> Integers:
    return np.insert(np.array(spots, np.int64).reshape(-1, 2), 2, NO_LANES, axis=1)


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
    header = [*(-half_samples << shift), shift, heights.shape[1], heights.shape[0]]
    return np.concatenate([header, [0] * (MAP_WORDS - len(header)), narrowed.ravel()]).astype(np.int32)


class Survey:
    def __init__(self, ground: GroundPlan) -> None:
        self._ground = ground
        self.relief = None if ground.greys is None else _relief_words(ground, ground.greys)
        self._maps: dict[int, GroundMap] = {}
        self._atlases: dict[frozenset[int], Words] = {}
        self._region_atlases: dict[frozenset[int], Words] = {}

    def map(self, girth: int) -> GroundMap:
        with _surveying:
            if girth not in self._maps:
                self._maps[girth] = GroundMap(self._ground, girth, self.relief)
            return self._maps[girth]

    def atlas(self, girths: frozenset[int]) -> Words:
        """For each of GIRTHS the first word of its map, or 0; how many waypoints they all have; and then the maps."""
        if girths not in self._atlases:
            maps = {girth: self.map(girth) for girth in sorted(girths)}
            words = np.concatenate([np.zeros(ATLAS_WORDS, np.int32), *(each.words for each in maps.values())])
            start = ATLAS_WORDS
            for girth, each in maps.items():
                words[girth], words[start + MAP_HEADER.index("waypoints_before")] = start, words[ALL_WAYPOINTS]
                words[ALL_WAYPOINTS] += each.waypoints
                start += len(each.words)
            self._atlases.setdefault(girths, words)
        return self._atlases[girths]

    def region_atlas(self, girths: frozenset[int]) -> Words:
        """For each of GIRTHS the first word of its map, and then the maps: each a header and its regions."""
        if girths not in self._region_atlases:
            parts = [starts := np.zeros(len(GIRTHS), np.int32)]
            for girth in sorted(girths):
                starts[girth] = sum(map(len, parts))
                parts += [self.map(girth).words[:MAP_WORDS], *self.map(girth).regions.words()]
            self._region_atlases.setdefault(girths, np.concatenate(parts))
        return self._region_atlases[girths]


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


def atlas_of(plan: Plan) -> Words | None:
    """The maps that its herds need. The first also tells of walls and forest for all."""
    if plan.ground.key is None:
        return None
    return survey_of(plan.ground).atlas(frozenset([0, *(girth_of(herd.radius) for herd in plan.herds)]))


def waypoints_in(plan: Plan) -> int:
    atlas = atlas_of(plan)
    return 0 if atlas is None else int(atlas[ALL_WAYPOINTS])


def floors_in(plan: Plan) -> int:
    """The most on any of its maps."""
    girths = {0, *(girth_of(herd.radius) for herd in plan.herds)} if plan.ground.sections else set()
    return max((survey_of(plan.ground).map(girth).floors for girth in girths), default=0)


def map_for(plan: Plan, herd: int) -> GroundMap | None:
    return survey_of(plan.ground).map(girth_of(plan.herds[herd].radius)) if plan.ground.key is not None else None
