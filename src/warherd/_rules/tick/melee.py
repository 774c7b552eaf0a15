"""Blows: who is in reach, and when they fall."""

from warherd._kernel.arithmetic import bearing, clamped, length_of, roll_of
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules import hooks, works
from warherd._rules.base import STREAM_BLOW, STREAM_CLEAVE
from warherd._rules.blasts import has_splash, prime
from warherd._rules.core.grid import grid_of, spot_of, weight_of
from warherd._rules.core.neighbours import ENEMIES, exposure_of, near, offset_to, position_of, tie_of, ties_at
from warherd._rules.core.quirks import own_step, quirk_of
from warherd._rules.core.sighting import widest_near
from warherd._rules.core.wounds import against, herd_of, land_hit, note_action, set_state
from warherd._rules.manoeuvres import gives_ground
from warherd._rules.tables import herds, look, neighbours, soldiers
from warherd._rules.terrain import can_hit
from warherd._rules.tick.contact import outweighs, pressing_step
from warherd._rules.tick.retiring import yielding_stride
from warherd._rules.works import is_level_with, storey_of

WALLED_OFF = 8  # enemies behind walls that he passes over


@kernel
def next_in_reach(i: int, h: int, tick: int, after: int) -> int:
    """The nearest enemy in reach, or the next nearest `after` a neighbour."""
    herd = herds[h]
    spot = spot_of(i)
    arm = herd.radius + herd.reach
    ties = ties_at(h, tick)
    passed = -1
    passed_tie = 0
    if after != c.NONE:
        last = offset_to(after, spot)
        passed = last.x * last.x + last.y * last.y
        passed_tie = tie_of(ties, after)
    best = c.NONE
    best_tie = 0
    least = c.FAR
    storey = storey_of(i)
    grid = grid_of(h)
    window = arm + widest_near(i, h)
    likely = soldiers[i].likely << 6
    span = min(likely, window) if likely != 0 else window
    while True:
        for other in near(grid, spot, span, ENEMIES):
            square = other.x * other.x + other.y * other.y
            limit = arm + other.radius
            if square > min(least, limit * limit) or square < passed:
                continue
            if works.rule and not is_level_with(storey, other.n):
                continue
            tie = tie_of(ties, other.n)
            if (square > passed or tie > passed_tie) and (square < least or tie < best_tie):
                best = other.n
                best_tie = tie
                least = square
        if best != c.NONE or span == window:
            break
        span = window
    return best


@kernel
def enemy_in_reach(i: int, h: int, tick: int, after: int) -> int:
    """As `next_in_reach`, passing over those behind a wall."""
    enemy = after
    for _ in range(WALLED_OFF + 1):
        enemy = next_in_reach(i, h, tick, enemy)
        if enemy == c.NONE or can_hit(h, spot_of(i), position_of(enemy)):
            return enemy
    return c.NONE


@kernel
def land_blow(i: int, h: int, n: int, damage: int, tick: int) -> None:
    offset = offset_to(n, spot_of(i))
    victim = neighbours[n].id
    victims = herd_of(h, victim)
    dealt = hooks.blow_lands(damage, i, h, victims, offset, exposure_of(n, offset))
    land_hit(i, h, victim, against(h, victims, dealt, c.BLOW), c.BLOW, tick)


@kernel
def face_enemy(i: int, h: int, enemy: int, tick: int) -> bool:
    """Turn to an enemy in reach. True if a blow falls due."""
    me = soldiers[i]
    herd = herds[h]
    word = me.look
    offset = offset_to(enemy, spot_of(i))
    timer = min(me.timer, herd.interval)
    if not me.engaged and timer == herd.windup and herd.order != c.ADVANCE:
        timer += timer * quirk_of(i, h, 8) >> 8
    passing = c.TIMER_TICK
    if me.jostled and herd.order != c.ADVANCE and neighbours[enemy].step != 0:
        # Crushed by a heavier man, he has little room to swing.
        passing = clamped(c.TIMER_TICK * weight_of(i, h) // neighbours[enemy].weight, c.TIMER_TICK >> 3, c.TIMER_TICK)
    timer = hooks.time_to_blow(timer - hooks.his_beat(passing, i), i, h)
    me.timer = timer
    me.engaged = True
    word = look.with_blocked(look.with_settled(word, False), False)
    set_state(i, look.with_heading(word, bearing(offset.x, offset.y)), c.STRIKE, tick)
    return timer <= 0


@kernel
def fighting_stride(i: int, h: int, enemy: int) -> int:
    """An attacker follows a man who runs from him, and presses on one whom he outweighs."""
    herd = herds[h]
    if herd.order != c.ATTACK:
        return yielding_stride(i, h) if gives_ground(i, h) else 0
    offset = offset_to(enemy, spot_of(i))
    stride = 0
    if outweighs(weight_of(i, h), neighbours[enemy].weight):
        stride = pressing_step(i, h)
    if neighbours[enemy].running and exposure_of(enemy, offset) > c.TURN // 4:
        gap = length_of(offset.x, offset.y) - herd.radius - (neighbours[enemy].x_radius & 1023)
        stride = max(stride, min((gap - (herd.reach >> 1)) << 8, own_step(i, h)))
    return stride


@kernel
def swing(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    herd = herds[h]
    me.timer = max(me.timer + herd.interval, 0)
    strength = hooks.his_damage(herd.damage, i, h)
    chance = hooks.his_chance(herd.hit_chance, i, h)
    note_action(h, tick)
    victim = c.NONE
    for hit in range(1 + herd.further_hits):
        victim = enemy_in_reach(i, h, tick, victim)
        if victim == c.NONE:
            break
        stream = STREAM_BLOW if hit == 0 else STREAM_CLEAVE + hit - 1
        hits = roll_of(herd.seed, tick, i - herd.world_first, stream) < chance
        damage = strength if hits else 0
        if hits and hit == 0 and has_splash(h, c.BLOW):
            prime(i, position_of(victim), damage >> herd.at_bay, c.BLOW, neighbours[victim].id)
        damage = hooks.blow_struck(damage, i, h, victim, hit, tick)
        if damage != 0:
            land_blow(i, h, victim, damage, tick)
