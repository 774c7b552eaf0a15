"""Damage: sent to the victim's inbox during a tick, and taken all together at its end."""

from warherd._rules import constants as c
from warherd._rules.core.arithmetic import roll_of, scaled
from warherd._rules.jit import Buffers, atomic_add, atomic_max, file, look, route, twin


@twin
def tick_of(s: Buffers, h: int) -> int:
    """The tick being fought, or NONE while the herd's world is halted."""
    return int(s.counters[s.herds[h].world_tally + c.WORLD_NOW])


@twin
def set_state(s: Buffers, i: int, word: int, state: int, tick: int) -> None:
    """Store his look with a state. Pain shows over any state but death."""
    shown = c.PAIN if look.pain(word) > c.SECOND - c.PAIN_TICKS and state != c.DEATH else state
    if look.state(word) != shown:
        s.bodies[i].since = tick + 1
    s.bodies[i].look = look.with_state(word, shown)


@twin
def inbox_of(s: Buffers, h: int, number: int) -> int:
    return int(s.herds[h].inbox + number * c.INBOX_WORDS)


@twin
def herd_of(s: Buffers, h: int, number: int) -> int:
    """The herd of another soldier of the same world. It never changes, so it is safe to read at any time."""
    return int(s.bodies[s.herds[h].world_first + number].herd)


@twin
def note_action(s: Buffers, h: int, tick: int) -> None:
    """Put off a stalemate."""
    busy = s.herds[h].world_tally + c.WORLD_BUSY
    if s.counters[busy] <= tick:
        atomic_max(s.counters, busy, tick + 1)


@twin
def against(s: Buffers, h: int, victims: int, damage: int) -> int:
    """Damage after herd h's bonus against a herd's kind, and after that kind's armour."""
    dealt = damage
    if s.herds[h].bonus != 0:
        dealt = scaled(dealt, s.tables[s.herds[h].bonus + s.herds[victims].kind])
    return scaled(dealt, s.herds[victims].unarmored)


@twin
def wound(s: Buffers, h: int, victim: int, damage: int, striker: int, tick: int) -> None:
    """Herd h's `striker` wounds a soldier. Both go by their ids in the world."""
    if damage == 0:
        return
    inbox = inbox_of(s, h, victim)
    # A sum on its way to overflow passes MAX_DAMAGE first, in whatever order it is added.
    if (atomic_add(s.counters, inbox + c.INBOX_DAMAGE, damage) & c.MAX_DAMAGE) > c.MAX_DAMAGE - damage:
        atomic_max(s.counters, inbox + c.INBOX_PUSH, c.OVERKILL)
    claim = roll_of(s.herds[h].seed, tick, striker, c.STREAM_KILLER) >> 4
    atomic_max(s.counters, inbox + c.INBOX_KILLER, ((claim + 1) << 10) | s.herds[h].troop)


@twin
def leave_the_fight(s: Buffers, h: int, tally: int) -> None:
    herd = s.herds[h]
    atomic_add(s.counters, herd.tally + c.TALLY_ALIVE, -1)
    atomic_add(s.counters, herd.tally + tally, 1)
    if herd.routing == 0:
        atomic_add(s.counters, herd.world_tally + c.WORLD_STANDING + herd.side, -1)


@twin
def take_wounds(s: Buffers, i: int, h: int, tick: int) -> None:
    me = s.bodies[i]
    herd = s.herds[h]
    inbox = inbox_of(s, h, i - herd.world_first)
    killer = s.counters[inbox + c.INBOX_KILLER]
    if killer == 0:
        return
    push = s.counters[inbox + c.INBOX_PUSH]
    health = 0 if push == c.OVERKILL else max(0, me.health - s.counters[inbox + c.INBOX_DAMAGE])
    me.health = health
    s.counters[inbox + c.INBOX_DAMAGE] = 0
    s.counters[inbox + c.INBOX_KILLER] = 0
    s.counters[inbox + c.INBOX_PUSH] = 0
    word = me.look
    if look.pain(word) == 0:
        word = look.with_pain(word, c.SECOND)
    set_state(s, i, word, c.DEATH if health == 0 else look.state(word), tick)
    if health == 0:
        leave_the_fight(s, h, c.TALLY_DEAD)
        atomic_add(s.counters, herd.kills + (killer & 1023) * herd.troops + herd.troop, 1)
    elif c.USES_CHARGES and push != 0:
        mind = s.minds[i]
        mind.route = route.with_push_ticks(mind.route, push >> 8)
        mind.file = file.with_push_heading(mind.file, push)
