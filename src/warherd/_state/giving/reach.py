"""Where a herd can walk to. `tables` holds the maps of regions, and a plot of an obstacle is in region 0."""

from warherd._ground.plots import Raster, plot_at, raster_of, tables
from warherd._ground.regions import RUN
from warherd._kernel.arithmetic import Vec, clamped, narrowed
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules.core.grid import is_standing
from warherd._rules.tables import soldiers
from warherd._state.giving.exact import is_shorter
from warherd._state.giving.places import sort_pairs
from warherd._state.giving.tables import runs, stations, work

_RUN_WORDS = len(RUN)


@kernel
def region_at(h: int, x: int, y: int) -> int:
    return plot_at(stations[h].regions, Vec(narrowed(x), narrowed(y)))


@kernel
def _commonest(count: int) -> int:
    """Of the keys of so many pairs of `work`; of equals, the least."""
    sort_pairs(0, count, count)
    found = 0
    most = 0
    first = 0
    for pair in range(count):
        first = first if work[2 * pair] == work[2 * first] else pair
        if pair - first >= most:
            found = work[2 * pair]
            most = pair - first + 1
    return found


@kernel
def _first_run_from(first: int, count: int, region: int, row: int) -> int:
    low = 0
    high = count
    while low < high:
        middle = (low + high) >> 1
        run = runs[first + middle * _RUN_WORDS]
        if run.region < region or (run.region == region and run.row < row):
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _offset_to_run(raster: Raster, word: int, spot: Vec) -> Vec:
    """To the centre of its nearest plot. A spot on the side between two is as near to the western one."""
    column = clamped((spot.x - 1) >> raster.shift, runs[word].first, runs[word].last)
    half = raster.shift - 1
    return Vec(((2 * column + 1) << half) - spot.x, ((2 * runs[word].row + 1) << half) - spot.y)


@kernel
def nearest_in_region(ground: int, region: int, spot: Vec) -> Vec:
    """The centre of its nearest plot; of equals, the first in map order. It looks north from the spot, then south."""
    raster = raster_of(ground)
    first = raster.first_word + raster.columns * raster.rows + 1
    count = tables[first - 1]
    on_map = Vec(spot.x - raster.x, spot.y - raster.y)
    start = _first_run_from(first, count, region, (on_map.y - 1) >> raster.shift)
    nearest = Vec(c.FAR, 0)
    for side in range(2):
        run = start - side
        while run >= 0 and run < count and runs[first + run * _RUN_WORDS].region == region:
            offset = _offset_to_run(raster, first + run * _RUN_WORDS, on_map)
            if is_shorter(nearest, Vec(0, offset.y)):
                break
            if is_shorter(offset, nearest) if side == 0 else not is_shorter(nearest, offset):
                nearest = offset
            run += 1 - 2 * side
    return Vec(spot.x + nearest.x, spot.y + nearest.y)


@kernel
def reachable(h: int, goal: Vec, half_field: Vec) -> Vec:
    """The goal itself if any of its men can walk there, or else the nearest place to it that most can."""
    station = stations[h]
    if station.regions == c.NONE:
        return goal
    wanted = region_at(h, goal.x, goal.y)
    count = 0
    for i in range(station.first, station.first + station.count):
        # A snapshot from other rules can leave men in the edge of an obstacle.
        region = region_at(h, soldiers[i].x, soldiers[i].y) if is_standing(soldiers[i].look) else 0
        if region != 0:
            if region == wanted:
                return goal
            work[2 * count] = region
            count += 1
    if count == 0:
        return goal
    # It is offsets from the goal that round down, so the goal rounds up.
    spot = nearest_in_region(station.regions, _commonest(count), Vec(-(-goal.x >> 8), -(-goal.y >> 8)))
    half = Vec(half_field.x >> 8, half_field.y >> 8)
    return Vec(clamped(spot.x, -half.x, half.x) << 8, clamped(spot.y, -half.y, half.y) << 8)
