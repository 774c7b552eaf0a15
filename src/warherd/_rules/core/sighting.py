"""Finding the nearest enemy. The coarse map and the grid say where to look, and never change who is found."""

from typing import NamedTuple

from warherd._kernel.arithmetic import Vec, clamped, length_of, scramble
from warherd._kernel.language import kernel, root
from warherd._rules import constants as c
from warherd._rules.base import BULK
from warherd._rules.core.grid import Grid, grid_of, spot_of
from warherd._rules.core.neighbours import ENEMIES, in_box, ties_at
from warherd._rules.core.squares import (
    BULKY_BIT,
    any_square_near,
    corner_of,
    holds,
    map_origin,
    node_after,
    nodes_about,
    offset_to_node,
)
from warherd._rules.tables import herds, neighbours, scratch, soldiers, tallies

ANYWHERE = 2 * c.NARROW_LIMIT


class Found(NamedTuple):
    """The nearest neighbour so far or, while `n` is NONE, how far off one may be."""

    n: int
    distance: int
    tie: int


class Search(NamedTuple):
    grid: Grid
    ties: int
    first: int  # the ids that are wanted start here, and span so many
    span: int
    only_threats: bool
    world_first: int


@kernel
def enemy_teams(h: int) -> int:
    return 0xFFFF ^ (1 << herds[h].team)


@kernel
def _with_slack(distance: int) -> int:
    """Long lengths are rounded, so a box can seem a little further off than a man in it."""
    return distance + (distance >> 8) + 1


@kernel
def _search_for(h: int, quarry: int, only_threats: bool, tick: int) -> Search:
    first = 0 if quarry == c.NONE else herds[quarry].first - herds[h].world_first
    span = c.FAR if quarry == c.NONE else herds[quarry].count
    return Search(grid_of(h), ties_at(h, tick), first, span, only_threats, herds[h].world_first)


@kernel
def is_threat(h: int) -> bool:
    """Whether the men of a herd could come and strike."""
    herd = herds[h]
    return herd.damage != 0 and herd.step != 0 and herd.routing == 0 and herd.order != c.WITHDRAW


@kernel
def _nearest_in(search: Search, spot: Vec, low: Vec, high: Vec, so_far: Found) -> Found:
    grid = search.grid
    best = so_far
    south = low.y >> grid.shift
    north = high.y >> grid.shift
    middle = clamped(spot.y >> grid.shift, south, north)
    # From his own row northward and then southward, so that the nearest so far narrows what is left to search.
    for turn in range(north - south + 1):
        row = middle + turn if middle + turn <= north else north - turn
        aside = max(max((row << grid.shift) - spot.y, spot.y - ((row + 1) << grid.shift)), 0)
        bound = _with_slack(best.distance)
        if aside > bound:
            continue
        coarse = 0 if bound < 1 << 15 else (4 if bound < 1 << 19 else 8)
        leeway = (root((((bound - aside) >> coarse) + 1) * (((bound + aside) >> coarse) + 1) >> 2) + 1) << (coarse + 1)
        west = Vec(max(low.x, spot.x - leeway), max(low.y, row << grid.shift))
        east = Vec(min(high.x, spot.x + leeway), min(high.y, ((row + 1) << grid.shift) - 1))
        if west.x > east.x:
            continue
        for other in in_box(grid, spot, west, east, ENEMIES):
            distance = length_of(other.x, other.y)
            number = neighbours[other.n].id
            if distance > best.distance or number < search.first or number - search.first >= search.span:
                continue
            if search.only_threats and not is_threat(soldiers[search.world_first + number].herd):
                continue
            tie = scramble(search.ties ^ number)
            if distance < best.distance or best.n == c.NONE or tie < best.tie:
                best = Found(other.n, distance, tie)
    return best


@kernel
def _nearest(h: int, spot: Vec, within: int, quarry: int, only_threats: bool, tick: int) -> Found:
    bits = enemy_teams(h)
    low = Vec(-c.FAR, -c.FAR)
    high = Vec(c.FAR, c.FAR)
    if quarry != c.NONE:
        hunted = herds[quarry]
        bits = 1 << hunted.team
        low = Vec(hunted.west, hunted.south)
        high = Vec(hunted.east, hunted.north)
    best = Found(c.NONE, within, 0)
    origin = map_origin(h)
    search = _search_for(h, quarry, only_threats, tick)
    for top in nodes_about(h, spot, _with_slack(within)):
        node = top
        while node.level != c.NONE:
            corner = spot
            far = spot
            is_square = False
            # The descent has a loop of its own, or a software adapter would pay for a search at every node.
            while node.level != c.NONE and not is_square:
                corner = corner_of(origin, node)
                far = Vec(corner.x + (c.SQUARE << node.level) - 1, corner.y + (c.SQUARE << node.level) - 1)
                offset = offset_to_node(origin, node, spot)
                is_open = corner.x <= high.x and corner.y <= high.y and far.x >= low.x and far.y >= low.y
                is_open = is_open and length_of(offset.x, offset.y) <= _with_slack(best.distance)
                is_open = is_open and holds(h, node, bits, tick)
                is_square = is_open and node.level == 0
                node = node_after(origin, node, spot, is_open, top.level)
            if is_square:
                best = _nearest_in(search, spot, corner, far, best)
    return best


@kernel
def nearest_enemy(h: int, spot: Vec, within: int, quarry: int, tick: int) -> Found:
    """The nearest who is at most so far off, and of herd `quarry` unless that is NONE."""
    return _nearest(h, spot, within, quarry, False, tick)


@kernel
def nearest_threat(h: int, spot: Vec, within: int, tick: int) -> Found:
    return _nearest(h, spot, within, c.NONE, True, tick)


@kernel
def hunted_herd(h: int) -> int:
    """The herd that its order names, while any of that herd is on the field."""
    herd = herds[h]
    quarry = herd.world_herd + herd.quarry - 1
    if herd.quarry == 0 or herd.routing != 0 or tallies[quarry].alive == 0:
        return c.NONE
    return quarry


@kernel
def widest_near(i: int, h: int) -> int:
    """The largest radius that he can meet, so that one giant does not widen everybody's search."""
    if BULK and not soldiers[i].plain:
        return herds[h].bulky_radius
    return herds[h].plain_radius


@kernel
def _closing_distance(h: int, plain: bool, ticks: int) -> int:
    """From how far another can come into his reach in so many ticks."""
    herd = herds[h]
    other = herd.plain_radius if plain else herd.bulky_radius
    closing = herd.top_step + (herd.plain_step if plain else herd.bulky_step)
    return herd.radius + herd.reach + other + ((ticks * closing) >> 8) + c.CORE_MARGIN


@kernel
def _wary_distance(h: int, plain: bool) -> int:
    return _closing_distance(h, plain, c.MUSTER_TICKS - 1)


@kernel
def is_out_of_reach(h: int, notes: int, tick: int) -> bool:
    """True only if no enemy can yet have come in reach, from where they were at the muster. `notes` is his scratch."""
    at_least = (scratch.likely(notes) << 6) - 96
    return scratch.calm(notes) or at_least > _closing_distance(
        h, not BULK or scratch.plain(notes), tick % c.MUSTER_TICKS
    )


@kernel
def is_plain_about(h: int, spot: Vec, tick: int) -> bool:
    herd = herds[h]
    if not BULK or (herd.bulky_radius == herd.plain_radius and herd.bulky_step == herd.plain_step):
        return True
    distance = _wary_distance(h, False) + herd.radius + herd.bulky_radius + (herd.top_step >> 7) + c.NEAR_METRE
    return not any_square_near(h, spot, BULKY_BIT, distance, tick)


@kernel
def is_lonely(h: int, spot: Vec, plain: bool, tick: int) -> bool:
    """True only if no enemy is close by."""
    notice = c.CLOSE if herds[h].order == c.ATTACK else herds[h].alarm
    return not any_square_near(h, spot, enemy_teams(h), max(_wary_distance(h, plain), notice), tick)


@kernel
def search_close(i: int, h: int, lonely: bool, plain: bool, tick: int) -> int:
    """The nearest enemy within CLOSE, if any. Also notes whether he can skip looking for one until the next muster."""
    me = soldiers[i]
    calm = lonely
    found = Found(c.NONE, 0, 0)
    if not lonely:
        spot = spot_of(i)
        wary = _wary_distance(h, plain)
        window = clamped(wary, c.CLOSE, 2 * c.CLOSE)
        # Whoever is fighting has an enemy much nearer, as a rule, and a small search finds the same man.
        span = c.CLOSE >> 1 if me.engaged else window
        search = _search_for(h, c.NONE, False, tick)
        while True:
            low = Vec(spot.x - span, spot.y - span)
            found = _nearest_in(search, spot, low, Vec(spot.x + span, spot.y + span), Found(c.NONE, span, 0))
            if found.n != c.NONE or span == window:
                break
            span = window
        calm = found.distance > wary if found.n != c.NONE else wary <= window
    likely = min(((found.distance + 32) >> 6) + 1, 15) if found.n != c.NONE else 0
    me.scratch = scratch.with_likely(scratch.with_plain(scratch.with_calm(me.scratch, calm), plain), likely)
    return found.n if found.distance <= c.CLOSE else c.NONE
