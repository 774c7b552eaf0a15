"""The "Advancing" of docs/rules.md."""

from math import isqrt

from oracle.arithmetic import polar, rounded_up, squared
from oracle.contact import Feeling
from oracle.moving import can_step, core_of, move, shift_by
from oracle.walking import stall, step, turn_toward


def advance(battle, man, others):
    """Returns his state."""
    way = man.herd.heading
    feeling = Feeling(battle, man, others, way, 64 if man.is_waiting else 0, walks=True)
    if feeling.is_pushed:
        move(battle, man, others, feeling, way, 0, (0, 0))
        state = stall(battle, man, runs_on=man.is_running)
        battle.events["pushed while advancing"] += 1
    else:
        man.jostled = False
        state = stride_on(battle, man, others, way)
    turn_toward(man, way)
    man.settled, man.blocked = man.has_given_up, False
    return state


def stride_on(battle, man, others, way):
    stride = man.dragged_step
    size = max(rounded_up(stride), 16)
    barring = who_bars(man, others, way, size)
    while size > 16 and man.kind.damage and any(other.is_enemy_of(man) for other in barring):
        size = max(size >> 1, 16)
        stride = min(stride, size << 8)
        barring = who_bars(man, others, way, size)
        battle.events["closing in"] += 1
    battle.events["barred"] += bool(barring)
    shift = polar(stride, way)
    if barring or not any(shift) or not can_step(battle, man, shift):
        return stall(battle, man, runs_on=bool(barring) and all(other.is_running for other in barring))
    shift_by(battle, man, shift)
    return step(man, stride, stride)


def who_bars(man, others, way, size):
    px, py = polar(size, way)

    def bars(other, offset):
        square, contact, core = squared(offset), man.kind.radius + other.kind.radius, core_of(man, other)
        if square >= max(contact + size, core + 2 * size) ** 2:
            return False
        apart = isqrt(square)
        allowance = min(size**2 + max(0, square - contact**2), apart * (apart - core))
        return 2 * (offset[0] * px + offset[1] * py) > allowance

    return [other for other, offset in others if bars(other, offset)]
