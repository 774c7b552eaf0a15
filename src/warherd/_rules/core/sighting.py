"""Finding the enemy: the nearest square of the coarse map, then the nearest man in it."""

from warherd._rules import constants as c
from warherd._rules.core.arithmetic import (
    clamped,
    is_within,
    length_of,
    pair_of,
    root,
    scramble,
    square_of_short,
)
from warherd._rules.core.grid import (
    enemy_run_at,
    friends_of,
    grid_of,
    offset_to,
    seen_from,
    spot_of,
    ties_at,
)
from warherd._rules.core.squares import Sighting, is_marked, map_origin, map_word, nearest_square, stamp_of
from warherd._rules.jit import Buffers, Vec, identity, look, manner, scratch, twin, vec
from warherd._rules.terrain import is_near_obstacle


@twin
def nearest_enemy(s: Buffers, h: int, spot: Vec, corner: Vec, span: int, quarry: int, tick: int) -> int:
    """The nearest enemy in a box given by its south-west corner. Those of herd `quarry`, if any, come first."""
    herd = s.herds[h]
    side = herd.side
    grid = grid_of(s, h)
    friends = friends_of(s, h)
    ties = ties_at(s, h, tick)
    coarse = 0 if max(abs(corner.x - spot.x), abs(corner.y - spot.y)) < 8192 else 6
    first_hunted = 0
    hunted = c.FAR
    if quarry != c.NONE:
        first_hunted = s.herds[quarry].first - herd.world_first
        hunted = s.herds[quarry].count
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
        column = max(corner.x, spot.x - leeway) >> grid.shift
        last_column = min(corner.x + span, spot.x + leeway) >> grid.shift
        while column <= last_column:
            run = enemy_run_at(s, grid, column, last_column, row, friends)
            column += run.cells
            for n in range(run.begin, run.end):
                other = seen_from(s, n, corner)
                if manner.side(other.manner) == side:
                    continue
                if min(other.x, other.y) < 0 or max(other.x, other.y) > span or other.radius == 0:
                    continue
                dx = abs(other.x + corner.x - spot.x) >> coarse
                dy = abs(other.y + corner.y - spot.y) >> coarse
                number = identity.id(s.neighbours[n].identity)
                square = dx * dx + dy * dy + (0 if number >= first_hunted and number - first_hunted < hunted else c.FAR)
                if square > least:
                    continue
                tie = scramble(ties ^ number)
                if square < least or tie < best_tie:
                    best = n
                    best_tie = tie
                    least = square
    return best


@twin
def hunted_herd(s: Buffers, h: int) -> int:
    """The herd that its order names, while any of that herd is on the field."""
    herd = s.herds[h]
    quarry = herd.world_herd + herd.quarry - 1
    if herd.quarry == 0 or herd.routing != 0 or s.counters[s.herds[quarry].tally + c.TALLY_ALIVE] == 0:
        return c.NONE
    return int(quarry)


@twin
def wary_distance(s: Buffers, h: int, plain: bool) -> int:
    """From how far another can come into his reach, or his way, before the next muster."""
    herd = s.herds[h]
    other = herd.plain_radius if plain else herd.bulky_radius
    closing = max(herd.step, herd.pushable * c.PUSH_STEP) + (herd.plain_step if plain else herd.bulky_step)
    return int(herd.radius + herd.reach + other + (((c.MUSTER_TICKS - 1) * closing) >> 8) + c.CORE_MARGIN)


@twin
def squares_in(distance: int) -> int:
    """The most squares, centre to centre, between two soldiers this far apart."""
    return (distance + c.SQUARE_DIAGONAL + c.SQUARE - 1) >> c.SQUARE_SHIFT


@twin
def least_distance(sighting: Sighting) -> int:
    """No soldier of the sighted kind is nearer than this."""
    return (root(min(sighting.apart, 1 << 16) << 12) << (c.SQUARE_SHIFT - 6)) - c.SQUARE_DIAGONAL


@twin
def sight_enemy(s: Buffers, h: int, home: Vec, tick: int) -> Sighting:
    herd = s.herds[h]
    within = squares_in(max(wary_distance(s, h, False), herd.shot_range))
    if herd.order == c.ATTACK:
        within = 4096
    elif herd.morale != 0:
        within = max(max(within, c.LOOKOUT_SQUARES), squares_in(herd.longest_range) if herd.shock != 0 else 0)
    return nearest_square(s, h, home, 0xFFFF ^ (1 << herd.side), within, c.NONE, tick)


@twin
def is_plain_about(s: Buffers, h: int, home: Vec, tick: int) -> bool:
    herd = s.herds[h]
    if not c.USES_BULK or (herd.bulky_radius == herd.plain_radius and herd.bulky_step == herd.plain_step):
        return True
    distance = wary_distance(s, h, False) + int(herd.step >> 7) + 2 * c.WAKING_PROBE
    return least_distance(nearest_square(s, h, home, c.BULKY_BIT, squares_in(distance), c.NONE, tick)) > distance


@twin
def search_close(s: Buffers, i: int, h: int, sighting: Sighting, plain: bool, tick: int) -> int:
    """The nearest enemy within CLOSE, if any. Also notes whether he can skip looking for one until the next muster."""
    me = s.bodies[i]
    spot = spot_of(s, i)
    wary = wary_distance(s, h, plain)
    nearest = least_distance(sighting)
    calm = nearest > wary
    enemy = c.NONE
    if nearest <= max(wary, c.CLOSE):
        window = clamped(wary, c.CLOSE, 2 * c.CLOSE)
        calm = wary <= window
        # Whoever is fighting has an enemy much nearer, as a rule, and a small search finds the same man.
        span = c.CLOSE >> 1 if look.state(me.look) == c.STRIKE and not look.shooting(me.look) else window
        while True:
            found = nearest_enemy(s, h, spot, vec(spot.x - span, spot.y - span), 2 * span, c.NONE, tick)
            square = c.FAR
            if found != c.NONE:
                offset = offset_to(s, found, spot)
                square = square_of_short(offset.x, offset.y)
            if square <= span * span:
                calm = square > wary * wary
                enemy = found if square <= c.CLOSE * c.CLOSE else c.NONE
            if square <= span * span or span == window:
                break
            span = window
    me.scratch = scratch.with_plain(scratch.with_calm(me.scratch, calm), plain)
    return enemy


@twin
def enemy_spot(s: Buffers, i: int, h: int, sighting: Sighting, quarry: int, tick: int) -> Vec:
    """The nearest man in a sighted square where it matters which, and otherwise the square's nearest point."""
    spot = spot_of(s, i)
    corner = vec(sighting.x << c.SQUARE_SHIFT, sighting.y << c.SQUARE_SHIFT)
    edge = vec(clamped(spot.x, corner.x, corner.x + c.SQUARE - 1), clamped(spot.y, corner.y, corner.y + c.SQUARE - 1))
    slack = s.herds[h].shot_range - length_of(edge.x - spot.x, edge.y - spot.y)
    # The edge of a square may lie across a wall from the men in it.
    walled = (
        c.USES_GROUND
        and s.herds[h].ground != 0
        and is_near_obstacle(s, s.herds[h].ground, edge)
        and sighting.apart < 1 << 14
    )
    if sighting.apart <= 2 or walled or (slack >= 0 and slack < c.SQUARE_DIAGONAL):
        enemy = nearest_enemy(s, h, spot, corner, c.SQUARE - 1, quarry, tick)
        if enemy != c.NONE:
            return offset_to(s, enemy, vec(0, 0))
    return edge


@twin
def square_in_range(s: Buffers, h: int, spot: Vec, lot: int, tick: int) -> Vec:
    """The centre of an enemy's square that is partly in range, by lot; or FAR. It is for when there are few."""
    herd = s.herds[h]
    origin = map_origin(s, h)
    best = vec(c.FAR, c.FAR)
    least = 0
    level = herd.top_level
    column = 0
    row = 0
    while True:
        corner = vec(((column << level) - origin.x) << c.SQUARE_SHIFT, ((row << level) - origin.y) << c.SQUARE_SHIFT)
        span = (c.SQUARE << level) - 1
        dx = clamped(spot.x, corner.x, corner.x + span) - spot.x
        holds = is_within(dx, clamped(spot.y, corner.y, corner.y + span) - spot.y, herd.shot_range)
        holds = holds and is_marked(s, map_word(s, h, level, column, row), stamp_of(tick), 0xFFFF ^ (1 << herd.side))
        if holds and level > 0:
            level -= 1
            column *= 2
            row *= 2
            continue
        draw = scramble(lot ^ pair_of(column - origin.x, row - origin.y))
        if holds and (best.x == c.FAR or draw < least):
            best = vec(corner.x + (c.SQUARE >> 1), corner.y + (c.SQUARE >> 1))
            least = draw
        while (column & row & 1) != 0:
            level += 1
            column >>= 1
            row >>= 1
        if level == herd.top_level:
            break
        row ^= column & 1
        column ^= 1
    return best
