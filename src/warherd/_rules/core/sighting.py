"""Finding the enemy: the nearest square of the coarse map, then the nearest man in it."""

from warherd._ground.plots import is_near_obstacle
from warherd._kernel.arithmetic import Vec, clamped, length_of, scramble, square_of_short
from warherd._kernel.language import kernel, root
from warherd._rules import constants as c
from warherd._rules.base import BULK
from warherd._rules.core.grid import grid_of, is_fighting, spot_of
from warherd._rules.core.neighbours import ENEMIES, in_box, offset_to, position_of, ties_at
from warherd._rules.core.squares import BULKY_BIT, Sighting, nearest_square
from warherd._rules.tables import herds, neighbours, scratch, soldiers, tallies

SQUARE_DIAGONAL = 2897
LOOKOUT_SQUARES = 10  # as far as anybody is wary, so that the sizes of other kinds do not matter


@kernel
def nearest_enemy(h: int, spot: Vec, corner: Vec, span: int, quarry: int, tick: int) -> int:
    """The nearest enemy in a box given by its south-west corner. Those of herd `quarry`, if any, come first."""
    herd = herds[h]
    grid = grid_of(h)
    ties = ties_at(h, tick)
    coarse = 0 if max(abs(corner.x - spot.x), abs(corner.y - spot.y)) < 8192 else 6
    first_hunted = 0
    hunted = c.FAR
    if quarry != c.NONE:
        first_hunted = herds[quarry].first - herd.world_first
        hunted = herds[quarry].count
    best = c.NONE
    best_tie = 0
    least = 2 * c.FAR
    south = corner.y >> grid.shift
    north = (corner.y + span) >> grid.shift
    middle = clamped(spot.y >> grid.shift, south, north)
    # From his own row northward and then southward, so that the nearest so far narrows what is left to search.
    for turn in range(north - south + 1):
        row = middle + turn if middle + turn <= north else north - turn
        aside = max(max((row << grid.shift) - spot.y, spot.y - ((row + 1) << grid.shift)), 0) >> coarse
        if aside * aside > least:
            continue
        leeway = (root(least - aside * aside) + 1) << coarse if least < c.FAR else c.FAR
        low = Vec(max(corner.x, spot.x - leeway), max(corner.y, row << grid.shift))
        high = Vec(min(corner.x + span, spot.x + leeway), min(corner.y + span, ((row + 1) << grid.shift) - 1))
        for other in in_box(grid, spot, low, high, ENEMIES):
            dx = abs(other.x) >> coarse
            dy = abs(other.y) >> coarse
            number = neighbours[other.n].id
            square = dx * dx + dy * dy + (0 if number >= first_hunted and number - first_hunted < hunted else c.FAR)
            if square > least:
                continue
            tie = scramble(ties ^ number)
            if square < least or tie < best_tie:
                best = other.n
                best_tie = tie
                least = square
    return best


@kernel
def hunted_herd(h: int) -> int:
    """The herd that its order names, while any of that herd is on the field."""
    herd = herds[h]
    quarry = herd.world_herd + herd.quarry - 1
    if herd.quarry == 0 or herd.routing != 0 or tallies[quarry].alive == 0:
        return c.NONE
    return quarry


@kernel
def wary_distance(h: int, plain: bool) -> int:
    """From how far another can come into his reach, or his way, before the next muster."""
    herd = herds[h]
    other = herd.plain_radius if plain else herd.bulky_radius
    closing = max(herd.step, herd.pushable * c.PUSH_STEP) + (herd.plain_step if plain else herd.bulky_step)
    return herd.radius + herd.reach + other + (((c.MUSTER_TICKS - 1) * closing) >> 8) + c.CORE_MARGIN


@kernel
def squares_in(distance: int) -> int:
    """The most squares, centre to centre, between two soldiers this far apart."""
    return (distance + SQUARE_DIAGONAL + c.SQUARE - 1) >> c.SQUARE_SHIFT


@kernel
def least_distance(sighting: Sighting) -> int:
    """No soldier of the sighted kind is nearer than this."""
    return (root(min(sighting.apart, 1 << 16) << 12) << (c.SQUARE_SHIFT - 6)) - SQUARE_DIAGONAL


@kernel
def sight_enemy(h: int, home: Vec, tick: int) -> Sighting:
    herd = herds[h]
    within = squares_in(max(wary_distance(h, False), herd.shot_range))
    if herd.order == c.ATTACK:
        within = 4096
    elif herd.morale != 0:
        within = max(max(within, LOOKOUT_SQUARES), squares_in(herd.longest_range) if herd.shock != 0 else 0)
    return nearest_square(h, home, 0xFFFF ^ (1 << herd.side), within, c.NONE, tick)


@kernel
def is_plain_about(h: int, home: Vec, tick: int) -> bool:
    herd = herds[h]
    if not BULK or (herd.bulky_radius == herd.plain_radius and herd.bulky_step == herd.plain_step):
        return True
    distance = wary_distance(h, False) + (herd.step >> 7) + 2 * c.WAKING_PROBE
    return least_distance(nearest_square(h, home, BULKY_BIT, squares_in(distance), c.NONE, tick)) > distance


@kernel
def search_close(i: int, h: int, sighting: Sighting, plain: bool, tick: int) -> int:
    """The nearest enemy within CLOSE, if any. Also notes whether he can skip looking for one until the next muster."""
    me = soldiers[i]
    spot = spot_of(i)
    wary = wary_distance(h, plain)
    nearest = least_distance(sighting)
    calm = nearest > wary
    enemy = c.NONE
    if nearest <= max(wary, c.CLOSE):
        window = clamped(wary, c.CLOSE, 2 * c.CLOSE)
        calm = wary <= window
        # Whoever is fighting has an enemy much nearer, as a rule, and a small search finds the same man.
        span = c.CLOSE >> 1 if is_fighting(me.look) else window
        while True:
            found = nearest_enemy(h, spot, Vec(spot.x - span, spot.y - span), 2 * span, c.NONE, tick)
            square = c.FAR
            if found != c.NONE:
                offset = offset_to(found, spot)
                square = square_of_short(offset.x, offset.y)
            if square <= span * span:
                calm = square > wary * wary
                enemy = found if square <= c.CLOSE * c.CLOSE else c.NONE
            if square <= span * span or span == window:
                break
            span = window
    me.scratch = scratch.with_plain(scratch.with_calm(me.scratch, calm), plain)
    return enemy


@kernel
def enemy_spot(i: int, h: int, sighting: Sighting, quarry: int, tick: int) -> Vec:
    """The nearest man in a sighted square where it matters which, and otherwise the square's nearest point."""
    spot = spot_of(i)
    corner = Vec(sighting.x << c.SQUARE_SHIFT, sighting.y << c.SQUARE_SHIFT)
    edge = Vec(clamped(spot.x, corner.x, corner.x + c.SQUARE - 1), clamped(spot.y, corner.y, corner.y + c.SQUARE - 1))
    slack = herds[h].shot_range - length_of(edge.x - spot.x, edge.y - spot.y)
    # The edge of a square may lie across a wall from the men in it.
    ground = herds[h].ground
    walled = ground != 0 and is_near_obstacle(ground, edge, c.SQUARE) and sighting.apart < 1 << 14
    if sighting.apart <= 2 or walled or (slack >= 0 and slack < SQUARE_DIAGONAL):
        enemy = nearest_enemy(h, spot, corner, c.SQUARE - 1, quarry, tick)
        if enemy != c.NONE:
            return position_of(enemy)
    return edge
