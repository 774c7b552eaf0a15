"""How an attacker closes in, from the "Aims" of docs/rules.md."""

from oracle.arithmetic import NARROW_METRE, bearing, length, like, minus, plus, polar, turn
from oracle.armies import CLOSE
from oracle.ending import strength_of


def close_in(battle, man, aim):
    """The aim of one who has a foe, and a straight way to `aim`."""
    herd, foe = man.herd, battle.seen[man.foe]
    offset, events = minus(aim, man.spot), []
    if not herd.fighters and (aside := man.kind.radius * man.quirks[3] // 128):
        offset = plus(offset, polar(aside, herd.course + 16384))
        events.append("aiming aside")
    if foe.is_running and abs(turn(bearing(*offset), foe.heading)) < 16384:
        offset = plus(offset, polar(10 * foe.kind.step >> 8, foe.heading))
        events.append("leading a runner")
    off = turn(herd.course, bearing(*offset))
    swing, event = swing_of(battle, man, foe, abs(off), length(*offset))
    if swing:
        offset = polar(length(*offset), bearing(*offset) - like(swing, off))
        events.append(event)
    if not herd.map.is_clear(man.spot, plus(man.spot, offset)):
        return aim
    battle.events.update(events)
    return plus(man.spot, offset)


def swing_of(battle, man, foe, off, distance):
    """With the name of its reason."""
    if man.herd.gap is None or man.herd.gap > CLOSE or distance > 64 * NARROW_METRE:
        return 0, None
    if man.blocked and strength_of(battle, man.herd.team) >= 3 * strength_of(battle, foe.herd.team):
        return 16384, "swing of a crowd"
    if man.blocked and off > 10922:
        return 10922, "swing when blocked"
    if 5461 < off < 16384 and distance > 4 * NARROW_METRE:
        return off, "wing"
    return 0, None
