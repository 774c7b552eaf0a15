"""How a map's floors are joined: to the ground by doors, and to each other by links. Lengths are narrow."""

import numpy as np
from numpy.typing import NDArray

from warherd._ground import rasters, sites
from warherd._ground.floors import Floors, Mask, Window, Words, sides_of
from warherd._ground.plots import COST_SHIFT, NO_WAY, WAY_BITS
from warherd._ground.rasters import length_of
from warherd._schema.angles import Integers, bearing, cosine, sine, times_unit
from warherd._schema.units import NEAR_METRE

_RIM = 2  # plots beyond the skin, where a door may be
_WIDEST = 6 * NEAR_METRE  # half of a door


def _nearest(spots: Integers, to: Integers) -> Integers:
    """The first of equals."""
    return np.asarray(spots[np.argmin(((spots - to) ** 2).sum(axis=1))])


class Doors:
    def __init__(self, floors: Floors) -> None:
        self._floors, self._plots, self.count = floors, floors.plots, len(floors.windows)
        self._walkway, self._regions = floors.walkway(), rasters.regions_of(~floors.solid)
        self._outer = {*self._regions[[0, -1]].ravel().tolist(), *self._regions[:, [0, -1]].ravel().tolist()}
        self._rows = np.zeros(2 * self.count, [(name, "<i4") for name in sites.DOOR_ROW])
        self.spots: dict[int, Integers] = {}  # by door
        self.hearts = np.zeros((self.count, 2), np.int64)
        for floor, window in enumerate(floors.windows, 1):
            self._place_heart(floor, window)
            self._place_doors(floor, window)

    def _place_heart(self, floor: int, window: Window) -> None:
        """On its walkway if it has one, as far within it as can be, and then as near to its section's heart."""
        floors, row = self._floors, self._floors.rows[floor]
        own, walkway = floors.labels[window] == floor, self._walkway[window]
        depth = np.where(own & walkway if (own & walkway).any() else own, rasters.room_from(~own), 0)
        heart = _nearest(self._plots.centres(depth == depth.max(), window), floors.seeds[floor - 1])
        self.hearts[floor - 1] = row["heart_x"], row["heart_y"] = heart
        row["has_top"] = (own & walkway).any() and (row["sort"] != sites.STAIRS or depth.max() > floors.skin)
        beside, is_gate = floors.beside[window], floors.rows["sort"] == sites.GATE
        is_roomy = (beside == 0) | (is_gate[floor] & is_gate[beside] & (floors.also[window] == 0))
        row["has_passage"] = (own & is_roomy & ~floors.is_hemmed[window]).any()

    def _place_doors(self, floor: int, window: Window) -> None:
        """One on its longest stretch of open ground, and one on the longest other: in another region, if any is."""
        floors, row, heart = self._floors, self._floors.rows[floor], self.hearts[floor - 1]
        rim = ~floors.solid[window] & (floors.nearest[window] == floor) & (floors.gaps[window] <= floors.skin + _RIM)
        inner = toward = heart
        if row["sort"] == sites.STAIRS:
            rim[rim] = floors.tops(floor, self._plots.centres(rim, window)) <= sites.STEP // 2
            inner = np.array([row["foot_x"], row["foot_y"]], np.int64)
            toward = inner - times_unit(4 * NEAR_METRE, np.array([row["way_x"], row["way_y"]], np.int64))
        stretches = rasters.regions_of(rim)
        labels, sizes = np.unique(stretches[rim], return_counts=True)
        sides = [stretches == label for label in labels[np.argsort(-sizes, kind="stable")]]
        sides[1:] = sorted(sides[1:], key=lambda side: self._region(side, window) == self._region(sides[0], window))
        for door, side in enumerate(sides[:2], 2 * floor - 2):
            spots = self._plots.centres(side, window)
            self.spots[door] = spot = _nearest(spots, toward)
            heading = bearing(*(inner - spot))
            aside = times_unit(spots[:, 1] - spot[1], cosine(heading)) - times_unit(
                spots[:, 0] - spot[0], sine(heading)
            )
            margin = floors.skin + 1 + (floors.skin + _RIM) * (row["sort"] == sites.STAIRS) << self._plots.shift
            half_width = np.clip(min(aside.max(), -aside.min()) - margin, 0, _WIDEST)
            is_outer = self._region(side, window) in self._outer
            self._rows[door] = 0, *inner, heading, half_width, length_of(heart - spot), is_outer

    def _region(self, side: Mask, window: Window) -> int:
        return int(self._regions[window][side][0])

    def _links(self, floor: int) -> list[tuple[int, ...]]:
        """Toward each floor that it touches: one along the top, and one for when both are open."""
        floors, window = self._floors, self._floors.windows[floor - 1]
        labels, walkway, found = floors.labels[window], self._walkway[window], []
        own, sorts = labels == floor, floors.rows["sort"]
        for other in np.unique(labels[sides_of(own) & (labels != 0) & ~own]).tolist():
            on_top = sides_of(own & walkway) & walkway & (labels == other)
            below = sides_of(own) & (labels == other) & (sites.STAIRS not in sorts[[floor, other]])
            for is_on_top, border, least in ((True, on_top, 1), (False, below, 2 * floors.skin + 1)):
                if len(spots := self._plots.centres(border, window)) >= least:
                    spot = _nearest(spots, spots.sum(axis=0) // len(spots))
                    length = sum(length_of(self.hearts[each - 1] - spot) for each in (floor, other))
                    found.append((other, is_on_top, *spot, length))
        return found

    def _walks(self, ways: Words) -> Integers:
        """`[end, start]`, as `sites.walk_between` gives them."""
        waypoints, depths = self._rows["waypoint"], self._rows["depth"].astype(np.int64)
        words = ways[np.ix_(waypoints - 1, waypoints - 1)].astype(np.int64)
        costs = ((words >> WAY_BITS << COST_SHIFT) + depths + depths[:, None] & ~1) + np.arange(len(depths))[
            :, None
        ] % 2
        costs[(words == 0) | (waypoints == 0) | (waypoints == 0)[:, None]] = NO_WAY
        return np.asarray(costs.reshape(self.count, 2, self.count, 2).min(axis=(1, 3)).T)

    def words(self, first_waypoint: int, ways: Words) -> Words:
        """The floors, doors, walks and links. The doors are the waypoints from this one on, and `ways` is `[a, b]`."""
        self._rows["waypoint"][list(self.spots)] = first_waypoint + np.arange(len(self.spots))
        rows, links = self._floors.rows[1:], [self._links(floor) for floor in range(1, self.count + 1)]
        ends = np.cumsum([0, *map(len, links)])
        rows["first_link"], rows["last_link"] = ends[:-1], ends[1:]
        listed = np.array([word for each in links for link in each for word in link], np.int32)
        parts: list[NDArray[np.integer]] = [rows.view(np.int32), self._rows.view(np.int32), self._walks(ways).ravel()]
        return np.concatenate([*parts, listed], dtype=np.int32)
