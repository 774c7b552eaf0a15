"""The ground as a general reads it: where men can stand, how high it is, and where a way is narrow."""

from collections.abc import Iterator

from warherd._general.spots import M, Spot
from warherd._ground.plots import MAP_WORDS, PLOT, WAY_BITS
from warherd._ground.survey import survey_of
from warherd._rules.constants import FAR
from warherd._scenario.plan import Plan

_EDGE = 4 * M
_MOST_STRIDES = 256


class Land:
    """By the map for the smallest bodies."""

    def __init__(self, plan: Plan) -> None:
        ground = plan.ground
        self.half = Spot(*(max((half >> 8) - _EDGE, 0) for half in ground.half_size))
        survey = None if ground.key is None else survey_of(ground)
        has_obstacles = any(feature.type != "forest" for feature in ground.features)
        self._map = survey.map(0) if survey and has_obstacles else None
        self._relief = survey.relief if survey else None
        if self._map:
            self._corner, self._shape = self._map.origin.tolist(), self._map.solid.shape

    @property
    def has_hills(self) -> bool:
        return self._relief is not None

    def on_field(self, spot: Spot) -> Spot:
        return Spot(min(max(spot.x, -self.half.x), self.half.x), min(max(spot.y, -self.half.y), self.half.y))

    def height(self, spot: Spot) -> int:
        if self._relief is None:
            return 0
        west, south, shift, columns, rows = self._relief[:5].tolist()
        column = min(max((spot.x - west + (1 << shift - 1)) >> shift, 0), columns - 1)
        row = min(max((spot.y - south + (1 << shift - 1)) >> shift, 0), rows - 1)
        return int(self._relief.item(MAP_WORDS + row * columns + column))

    def _plot(self, spot: Spot) -> tuple[int, int]:
        assert self._map
        (west, south), (rows, columns), shift = self._corner, self._shape, self._map.shift
        return min(max((spot.y - south) >> shift, 0), rows - 1), min(max((spot.x - west) >> shift, 0), columns - 1)

    def _read(self, spot: Spot, field: str) -> int:
        """0 inside an obstacle."""
        assert self._map
        row, column = self._plot(spot)
        word, (shift, mask) = self._map.words.item(MAP_WORDS + row * self._shape[1] + column), PLOT.spans[field]
        return 0 if word < 0 else int(word >> shift & mask)

    def room(self, spot: Spot) -> int:
        """How far off the nearest obstacle is, at least."""
        return self._read(spot, "room") << self._map.shift if self._map else FAR

    def region(self, spot: Spot) -> int:
        """The same for all that can be walked between, and 0 in an obstacle."""
        return int(self._map.regions.labels.item(self._plot(spot))) if self._map else 1

    def is_joined(self, start: Spot, end: Spot) -> bool:
        """Whether a walk may join them. A herd's middle may lie in an obstacle, which tells nothing."""
        here, there = self.region(start), self.region(end)
        return here == there or not here or not there

    def clear_for(self, start: Spot, way: Spot, length: int) -> int:
        """How far a straight line is open, up to a length."""
        gone = 0
        for _ in range(_MOST_STRIDES if self._map else 0):
            if not (room := self.room(start.step(way, gone))):
                return gone
            if (gone := gone + room) >= length:
                break
        return length

    def is_clear(self, start: Spot, end: Spot) -> bool:
        return not self._map or self.clear_for(start, start.toward(end), length := start.distance(end)) == length

    def short_of(self, start: Spot, wanted: Spot) -> Spot:
        """As far toward a spot as the field and a straight line allow."""
        wanted = self.on_field(wanted)
        if not self._map or not self.room(start):
            return wanted
        way, length = start.toward(wanted), start.distance(wanted)
        clear = self.clear_for(start, way, length)
        return wanted if clear == length else start.step(way, max(clear - _EDGE, 0))

    def breadth(self, spot: Spot, way: Spot, most: int) -> int:
        """Of the open ground across a way, looking at most so far to each side."""
        return self.clear_for(spot, Spot(-way.y, way.x), most) + self.clear_for(spot, Spot(way.y, -way.x), most)

    def way(self, start: Spot, end: Spot) -> Iterator[Spot]:
        """The corners of the walk from one to the other, with the last. None, if there is no way."""
        if not self._map or self.is_clear(start, end):
            yield end
            return
        words, count = self._map.words, self._map.waypoints
        first = MAP_WORDS + self._shape[0] * self._shape[1]
        waypoint, last = self._read(start, "waypoint"), self._read(end, "waypoint")
        for _ in range(count if waypoint and last else 0):
            if not (following := words.item(first + count * (last + 2) + waypoint - 1) & (1 << WAY_BITS) - 1):
                return
            yield Spot(*words[first + 3 * (waypoint - 1) :][:2].tolist())
            if waypoint == last:
                yield end
                return
            waypoint = following
