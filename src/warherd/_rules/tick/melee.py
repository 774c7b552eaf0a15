"""Blows: who is in reach, and when they fall."""

from warherd._kernel.arithmetic import bearing, roll_of
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.base import BULK, STREAM_BLOW, STREAM_CLEAVE
from warherd._rules.core.grid import grid_of, spot_of
from warherd._rules.core.neighbours import ENEMIES, exposure_of, near, offset_to, position_of, tie_of, ties_at
from warherd._rules.core.wounds import against, herd_of, note_action, set_state, wound
from warherd._rules.tables import herds, look, neighbours, soldiers
from warherd._rules.terrain import can_hit

WALLED_OFF = 8  # enemies behind walls that he passes over


@kernel
def widest_near(i: int, h: int) -> int:
    """The largest radius that he can meet, so that one giant does not widen everybody's search."""
    if BULK and not soldiers[i].plain:
        return herds[h].bulky_radius
    return herds[h].plain_radius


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
    for other in near(grid_of(h), spot, arm + widest_near(i, h), ENEMIES):
        square = other.x * other.x + other.y * other.y
        limit = arm + other.radius
        if square > min(least, limit * limit) or square < passed:
            continue
        tie = tie_of(ties, other.n)
        if (square > passed or tie > passed_tie) and (square < least or tie < best_tie):
            best = other.n
            best_tie = tie
            least = square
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
    herd = herds[h]
    offset = offset_to(n, spot_of(i))
    victim = neighbours[n].id
    victims = herd_of(h, victim)
    dealt = hooks.blow_lands(damage, i, h, victims, offset, exposure_of(n, offset))
    wound(h, victim, against(h, victims, dealt), i - herd.world_first, tick)


@kernel
def face_enemy(i: int, h: int, enemy: int, tick: int) -> bool:
    """Turn to an enemy in reach. True if a blow falls due."""
    me = soldiers[i]
    herd = herds[h]
    word = me.look
    offset = offset_to(enemy, spot_of(i))
    timer = hooks.time_to_blow(min(me.timer, herd.interval) - c.TIMER_TICK, i, h)
    me.timer = timer
    word = look.with_blocked(look.with_settled(word, False), False)
    set_state(i, look.with_heading(word, bearing(offset.x, offset.y)), c.STRIKE, tick)
    return timer <= 0


@kernel
def swing(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    herd = herds[h]
    me.timer += herd.interval
    note_action(h, tick)
    victim = c.NONE
    for hit in range(1 + herd.further_hits):
        victim = enemy_in_reach(i, h, tick, victim)
        if victim == c.NONE:
            break
        stream = STREAM_BLOW if hit == 0 else STREAM_CLEAVE + hit - 1
        damage = herd.damage if roll_of(herd.seed, tick, i - herd.world_first, stream) < herd.hit_chance else 0
        damage = hooks.blow_struck(damage, i, h, victim, hit, tick)
        if damage != 0:
            land_blow(i, h, victim, damage, tick)
