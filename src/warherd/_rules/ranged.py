"""Missiles. A shooter throws darts at the map round his mark until one finds a man, so a shot's cost is bounded."""

from warherd._rules import constants as c
from warherd._rules.core.arithmetic import (
    bearing,
    hash_of,
    is_within,
    length_of,
    roll_of,
    scaled,
    scramble,
    unpaired,
)
from warherd._rules.core.grid import enemy_run_at, friends_of, grid_of, offset_to, seen_from, spot_of, tie_of
from warherd._rules.core.wounds import against, herd_of, note_action, wound
from warherd._rules.jit import Buffers, Vec, identity, look, manner, route, timing, twin, vec, wear
from warherd._rules.terrain import height_factor, in_forest, is_clear
from warherd._rules.tick.melee import exposure_of


@twin
def has_ammo(s: Buffers, i: int, h: int) -> bool:
    herd = s.herds[h]
    return bool(herd.shot_range != 0 and (herd.ammo == c.NONE or wear.shots(s.minds[i].wear) < herd.ammo))


@twin
def mark_of(s: Buffers, i: int) -> Vec:
    metres = unpaired(s.minds[i].mark)
    return vec(metres.x * c.NEAR_METRE, metres.y * c.NEAR_METRE)


@twin
def enemy_by_lot(s: Buffers, h: int, spot: Vec, dart: Vec, window: int, lot: int) -> int:
    """One of the enemies in range within a window round a dart, each as likely as the next."""
    herd = s.herds[h]
    grid = grid_of(s, h)
    friends = friends_of(s, h)
    side = herd.side
    limit = herd.shot_range
    best = c.NONE
    least = 0
    last_column = (dart.x + window) >> grid.shift
    for row in range((dart.y - window) >> grid.shift, ((dart.y + window) >> grid.shift) + 1):
        column = (dart.x - window) >> grid.shift
        while column <= last_column:
            run = enemy_run_at(s, grid, column, last_column, row, friends)
            column += run.cells
            for n in range(run.begin, run.end):
                other = seen_from(s, n, dart)
                if max(abs(other.x), abs(other.y)) > window or manner.side(other.manner) == side or other.radius == 0:
                    continue
                draw = tie_of(s, lot, n)
                in_range = is_within(other.x + dart.x - spot.x, other.y + dart.y - spot.y, limit)
                if in_range and (best == c.NONE or draw < least):
                    best = n
                    least = draw
    return best


@twin
def choose_victim(s: Buffers, i: int, h: int, tick: int) -> int:
    herd = s.herds[h]
    spot = spot_of(s, i)
    mark = mark_of(s, i)
    lot = hash_of(herd.seed, tick, i - herd.world_first, c.STREAM_VICTIM)
    toss = hash_of(herd.seed, tick, i - herd.world_first, c.STREAM_DART)
    # A named target is not to be lost among its neighbours.
    scatter = min(herd.shot_range >> 1, c.WIDEST_SCATTER) if herd.quarry == 0 else c.SQUARE
    for darts in range(c.DARTS + 1):
        toss = scramble(toss + darts)
        spread = max(scatter >> (darts // 3), c.DART_WINDOW) >> 6 if darts < c.DARTS else 0
        dart = vec(mark.x + (2 * (toss & 63) - 63) * spread, mark.y + (2 * ((toss >> 8) & 63) - 63) * spread)
        victim = enemy_by_lot(s, h, spot, dart, c.DART_WINDOW if darts < c.DARTS else c.LAST_DART_WINDOW, lot)
        if victim != c.NONE and is_clear(s, herd.ground, spot, offset_to(s, victim, vec(0, 0)), True):
            return victim
    return c.NONE


@twin
def shot_damage(s: Buffers, i: int, h: int, n: int, tick: int) -> int:
    """What a well-aimed shot does: nothing if a shield or a tree is in its way."""
    herd = s.herds[h]
    spot = spot_of(s, i)
    offset = offset_to(s, n, spot)
    victims = herd_of(s, h, identity.id(s.neighbours[n].identity))
    exposed = c.CERTAIN - s.herds[victims].shield if exposure_of(s, n, offset) <= c.FRONT_ARC else c.CERTAIN
    if in_forest(s, herd.ground, offset_to(s, n, vec(0, 0))):
        exposed >>= 1
    if roll_of(herd.seed, tick, i - herd.world_first, c.STREAM_COVER) >= exposed:
        return 0
    height = height_factor(s, herd.relief, spot, offset, c.SHOT_PER_HEIGHT, c.WHOLE // 2)
    return against(s, h, victims, scaled(herd.shot_damage, height))


@twin
def arrows_of(s: Buffers, i: int, h: int) -> int:
    return int(s.herds[h].arrow_first + (i - s.herds[h].first) * s.herds[h].arrow_slots)


@twin
def release_shot(s: Buffers, i: int, h: int, tick: int) -> bool:
    """False if he finds nobody to shoot at."""
    herd = s.herds[h]
    number = i - herd.world_first
    hits = roll_of(herd.seed, tick, number, c.STREAM_SHOT) < herd.shot_chance
    if not hits and herd.arrow_step == 0:
        return True  # a miss that nobody sees needs no victim
    n = choose_victim(s, i, h, tick)
    if n == c.NONE:
        return False
    victim = identity.id(s.neighbours[n].identity)
    damage = 0
    if hits:
        damage = shot_damage(s, i, h, n, tick)
    if herd.arrow_step == 0:
        wound(s, h, victim, damage, number, tick)
        return True
    offset = offset_to(s, n, spot_of(s, i))
    arrow = s.arrows[arrows_of(s, i, h) + (wear.shots(s.minds[i].wear) & (herd.arrow_slots - 1))]
    arrow.x = s.bodies[i].x
    arrow.y = s.bodies[i].y
    arrow.victim = victim
    arrow.damage = damage
    arrow.timing = timing.with_flight(0, max(1, (length_of(offset.x, offset.y) << 8) // herd.arrow_step))
    return True


@twin
def draw_bow(s: Buffers, i: int) -> bool:
    """Face the mark. True if a shot falls due."""
    me = s.bodies[i]
    spot = spot_of(s, i)
    mark = mark_of(s, i)
    me.look = look.with_heading(me.look, bearing(mark.x - spot.x, mark.y - spot.y))
    timer = me.timer - c.TIMER_TICK
    me.timer = timer
    return bool(timer <= 0)


@twin
def shoot(s: Buffers, i: int, h: int, tick: int) -> None:
    me = s.bodies[i]
    mind = s.minds[i]
    if release_shot(s, i, h, tick):
        me.timer += s.herds[h].shot_interval
        mind.wear = wear.with_shots(mind.wear, wear.shots(mind.wear) + 1)
        note_action(s, h, tick)
    else:
        me.timer += c.TIMER_TICK
        mind.route = route.with_in_range(mind.route, False)


@twin
def fly_arrows(s: Buffers, i: int, h: int, tick: int) -> None:
    """His arrows fly on, whether or not he lives."""
    first = arrows_of(s, i, h)
    for slot in range(s.herds[h].arrow_slots):
        arrow = s.arrows[first + slot]
        if arrow.timing == 0:
            continue
        arrow.timing = timing.with_flown(arrow.timing, timing.flown(arrow.timing) + 1)
        if timing.flown(arrow.timing) == timing.flight(arrow.timing):
            wound(s, h, arrow.victim, arrow.damage, i - s.herds[h].world_first, tick)
            arrow.timing = 0
