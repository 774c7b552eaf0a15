"""Blows: who is in reach, and what facing, height and a charge make of them."""

from warherd._rules import constants as c
from warherd._rules.core.arithmetic import bearing, roll_of, scaled, square_of_short, turn_between
from warherd._rules.core.grid import (
    enemy_run_at,
    friends_of,
    grid_of,
    offset_to,
    seen_from,
    spot_of,
    tie_of,
    ties_at,
)
from warherd._rules.core.wounds import against, herd_of, inbox_of, note_action, set_state, wound
from warherd._rules.jit import Buffers, Vec, atomic_add, atomic_max, identity, look, manner, route, scratch, twin, vec
from warherd._rules.terrain import height_factor, is_clear


@twin
def widest_near(s: Buffers, i: int, h: int) -> int:
    """The largest radius that he can meet, so that one giant does not widen everybody's search."""
    if c.USES_BULK and not scratch.plain(s.bodies[i].scratch):
        return int(s.herds[h].bulky_radius)
    return int(s.herds[h].plain_radius)


@twin
def next_in_reach(s: Buffers, i: int, h: int, tick: int, after: int) -> int:
    """The nearest enemy in reach, or the next nearest `after` a neighbour."""
    herd = s.herds[h]
    spot = spot_of(s, i)
    side = herd.side
    arm = herd.radius + herd.reach
    window = arm + widest_near(s, i, h)
    grid = grid_of(s, h)
    friends = friends_of(s, h)
    ties = ties_at(s, h, tick)
    passed = -1
    passed_tie = 0
    if after != c.NONE:
        last = offset_to(s, after, spot)
        passed = last.x * last.x + last.y * last.y
        passed_tie = tie_of(s, ties, after)
    best = c.NONE
    best_tie = 0
    least = c.FAR
    last_column = (spot.x + window) >> grid.shift
    for row in range((spot.y - window) >> grid.shift, ((spot.y + window) >> grid.shift) + 1):
        column = (spot.x - window) >> grid.shift
        while column <= last_column:
            run = enemy_run_at(s, grid, column, last_column, row, friends)
            column += run.cells
            for n in range(run.begin, run.end):
                other = seen_from(s, n, spot)
                if manner.side(other.manner) == side:
                    continue
                square = square_of_short(other.x, other.y)
                limit = arm + other.radius
                if square > min(least, limit * limit) or square < passed or other.radius == 0:
                    continue
                tie = tie_of(s, ties, n)
                if (square > passed or tie > passed_tie) and (square < least or tie < best_tie):
                    best = n
                    best_tie = tie
                    least = square
    return best


@twin
def enemy_in_reach(s: Buffers, i: int, h: int, tick: int, after: int) -> int:
    """As `next_in_reach`, passing over those behind a wall."""
    enemy = after
    for _ in range(c.WALLED_OFF + 1):
        enemy = next_in_reach(s, i, h, tick, enemy)
        if enemy == c.NONE or is_clear(s, s.herds[h].ground, spot_of(s, i), offset_to(s, enemy, vec(0, 0)), True):
            return enemy
    return c.NONE


@twin
def exposure_of(s: Buffers, n: int, offset: Vec) -> int:
    """How far from a neighbour's front an attack comes, given the offset to him."""
    return abs(turn_between(identity.heading(s.neighbours[n].identity) << 8, bearing(-offset.x, -offset.y)))


@twin
def land_blow(s: Buffers, i: int, h: int, n: int, damage: int, tick: int) -> None:
    herd = s.herds[h]
    spot = spot_of(s, i)
    offset = offset_to(s, n, spot)
    victim = identity.id(s.neighbours[n].identity)
    victims = herd_of(s, h, victim)
    exposure = exposure_of(s, n, offset)
    dealt = damage
    if exposure > c.FRONT_ARC:
        dealt = scaled(dealt, s.herds[victims].rear if exposure > c.FLANK_ARC else s.herds[victims].flank)
        if c.USES_MORALE and s.herds[victims].morale != 0:
            atomic_add(s.counters, s.herds[victims].tally + c.TALLY_SHAKEN, 1)
    dealt = scaled(dealt, height_factor(s, herd.relief, spot, offset, c.BLOW_PER_HEIGHT, c.WHOLE // 4))
    wound(s, h, victim, against(s, h, victims, dealt), i - herd.world_first, tick)


@twin
def charge_home(s: Buffers, i: int, h: int, n: int, tick: int) -> int:
    """Push a neighbour back and return the impact on him. If he is braced, it falls on the charger instead."""
    herd = s.herds[h]
    mind = s.minds[i]
    offset = offset_to(s, n, spot_of(s, i))
    victim = identity.id(s.neighbours[n].identity)
    victims = herd_of(s, h, victim)
    vigour = route.momentum(mind.route) * (100 - route.drag(mind.route)) * 100 // c.FULL_MOMENTUM
    impact = scaled(herd.impact, vigour)
    mind.route = route.with_momentum(mind.route, route.momentum(mind.route) >> 1)
    stands_firm = not manner.running(s.neighbours[n].y_manner) and exposure_of(s, n, offset) <= c.FRONT_ARC
    if stands_firm and s.herds[victims].brace != 0:
        returned = against(s, victims, h, scaled(impact, s.herds[victims].brace))
        wound(s, victims, i - herd.world_first, returned, victim, tick)
        mind.route = route.with_momentum(mind.route, 0)
        return 0
    if s.herds[victims].morale != 0:
        atomic_add(s.counters, s.herds[victims].tally + c.TALLY_SHAKEN, 1)
    speed = scaled(herd.step, vigour) * c.SECOND >> 8
    push_ticks = min(speed * herd.mass // (herd.mass + s.herds[victims].mass) >> 7, 15)
    # A push is read with the wound that it comes with, so there must be one.
    if push_ticks != 0 and s.herds[victims].step != 0:
        push = (push_ticks << 8) | (((bearing(offset.x, offset.y) + 128) >> 8) & 255)
        atomic_max(s.counters, inbox_of(s, h, victim) + c.INBOX_PUSH, push)
        wound(s, h, victim, 1, i - herd.world_first, tick)
    return impact


@twin
def face_enemy(s: Buffers, i: int, h: int, enemy: int, tick: int) -> bool:
    """Turn to an enemy in reach. True if a blow falls due, as it does at once for a charge."""
    me = s.bodies[i]
    herd = s.herds[h]
    word = me.look
    offset = offset_to(s, enemy, spot_of(s, i))
    timer = min(me.timer, herd.interval) - c.TIMER_TICK
    if c.USES_CHARGES and herd.impact != 0:
        charging = look.state(word) == c.RUN and route.momentum(s.minds[i].route) >= c.CHARGE_MOMENTUM
        me.scratch = scratch.with_charging(me.scratch, charging)
        timer = 0 if charging else timer
    me.timer = timer
    word = look.with_blocked(look.with_settled(word, False), False)
    set_state(s, i, look.with_heading(word, bearing(offset.x, offset.y)), c.STRIKE, tick)
    return bool(timer <= 0)


@twin
def swing(s: Buffers, i: int, h: int, tick: int) -> None:
    me = s.bodies[i]
    herd = s.herds[h]
    me.timer += herd.interval
    note_action(s, h, tick)
    victim = c.NONE
    for hit in range(herd.cleave):
        victim = enemy_in_reach(s, i, h, tick, victim)
        if victim == c.NONE:
            break
        stream = c.STREAM_BLOW if hit == 0 else c.STREAM_CLEAVE + hit - 1
        damage = herd.damage if roll_of(herd.seed, tick, i - herd.world_first, stream) < herd.hit_chance else 0
        if c.USES_MORALE and herd.at_bay != 0:
            damage >>= 1
        if c.USES_CHARGES and hit == 0 and scratch.charging(me.scratch):
            damage = min(damage + charge_home(s, i, h, victim, tick), c.MAX_DAMAGE)
        if damage != 0:
            land_blow(s, i, h, victim, damage, tick)
