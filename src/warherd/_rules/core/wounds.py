"""Damage: sent to the victim's inbox during a tick, and taken all together at its end."""

from warherd._kernel.arithmetic import scaled
from warherd._kernel.language import atomic_add, atomic_max, atomic_or, kernel, wrapping
from warherd._kernel.semantics import LEAST, MOST
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.blame import blame_striker, claim_of, note_claim
from warherd._rules.tables import counters, herds, inboxes, look, soldiers, tables, tallies, worlds

# The bits of an inbox's `blows` on either side of the sum: it overflowed, and somebody pressed on him.
OVERKILL, JOSTLED = LEAST, 1


@kernel
def tick_of(h: int) -> int:
    """The tick being fought, or NONE while the herd's world is halted."""
    return worlds[h].now


@kernel
def set_state(i: int, word: int, state: int, tick: int) -> None:
    """Store his look with a state. Pain shows over any state but death."""
    shown = c.PAIN if look.pain(word) > c.SECOND - c.PAIN_TICKS and state != c.DEATH else state
    if look.state(word) != shown:
        soldiers[i].since = tick + 1
    soldiers[i].look = look.with_state(word, shown)


@kernel
def herd_of(h: int, number: int) -> int:
    """The herd of another soldier of the same world. It never changes, so it is safe to read at any time."""
    return soldiers[herds[h].world_first + number].herd


@kernel
def note_action(h: int, tick: int) -> None:
    """Put off a stalemate."""
    world = worlds[h]
    if world.busy <= tick:
        atomic_max(world.busy, tick + 1)


@kernel
def against(h: int, victims: int, damage: int, weapon: int) -> int:
    """What is left of herd h's damage when it reaches one of the herd `victims`."""
    left = scaled(hooks.before_armor(damage, h, victims, weapon), herds[victims].unarmored)
    return hooks.after_armor(left, h, victims, weapon)


@kernel
def by_weapon(weapon: int, of_blow: int, of_shot: int, of_death: int) -> int:
    return of_blow if weapon == c.BLOW else (of_shot if weapon == c.SHOT else of_death)


@kernel
def wound(h: int, victim: int, damage: int, striker: int, tick: int) -> None:
    """Herd h's `striker` wounds a soldier. Both go by their ids in the world."""
    if damage == 0:
        return
    inbox = inboxes[herds[h].world_first + victim]
    # Whoever carries the sum past MAX_DAMAGE then sets the bit above it, so the bit ends up set in any order.
    if ((wrapping(atomic_add(inbox.blows, damage << 1)) >> 1) & c.MAX_DAMAGE) > c.MAX_DAMAGE - damage:
        atomic_or(inbox.blows, OVERKILL)
    claim = claim_of(h, striker, tick)
    atomic_max(inbox.killer, ((claim + 1) << 10) | herds[h].troop)
    note_claim(h, victim, striker, claim)


@kernel
def land_hit(i: int, h: int, victim: int, damage: int, weapon: int, tick: int) -> None:
    """Soldier i's hit lands on the one with this id. The damage is what `against` left."""
    first = herds[h].world_first
    taken = hooks.damage_taken(damage, first + victim, h)
    hooks.after_hit(i, h, victim, taken, weapon)
    wound(h, victim, taken, i - first, tick)


@kernel
def leave_the_fight(h: int) -> None:
    herd = herds[h]
    atomic_add(tallies[h].alive, -1)
    if herd.routing == 0:
        atomic_add(worlds[h].standing[herd.team], -1)


@kernel
def die(i: int, h: int, killer: int, tick: int) -> None:
    """`killer` is a troop, or NONE if it is his own doing."""
    herd = herds[h]
    troop = herd.troop if killer == c.NONE else killer
    soldiers[i].health = 0
    set_state(i, soldiers[i].look, c.DEATH, tick)
    leave_the_fight(h)
    atomic_add(tallies[h].dead, 1)
    atomic_add(counters[herd.kills + troop * herd.troops + herd.troop], 1)
    if herd.troop_teams != 0 and killer != c.NONE and tables[herd.troop_teams + troop] == herd.team:
        atomic_add(tallies[h].friendly_fire, 1)
    hooks.when_killed(i, h, troop, tick)


@kernel
def take_wounds(i: int, h: int, tick: int) -> bool:
    """Whether he lives."""
    me = soldiers[i]
    blows = inboxes[i].blows
    health = 0 if blows < 0 else max(0, me.health - (blows >> 1))
    if me.pain == 0 and herds[h].is_stolid == 0:
        me.pain = c.SECOND
    if health == 0:
        killer = inboxes[i].killer & 1023
        blame_striker(i, h, killer, tick)
        die(i, h, killer, tick)
    else:
        me.health = health
        set_state(i, me.look, me.state, tick)
        hooks.when_wounded(i, h, tick)
    return health != 0


@kernel
def heal(i: int, h: int, amount: int) -> None:
    """Up to his kind's health."""
    me = soldiers[i]
    gain = min(amount, herds[h].health - me.health)
    me.health += gain
    me.healed += min(gain, MOST - me.healed)
