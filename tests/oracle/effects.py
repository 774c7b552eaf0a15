"""The "Effects" of docs/rules.md. A man's factors are with the rest of him, in armies.py."""

from math import inf
from typing import NamedTuple

from oracle.arithmetic import MOST_DAMAGE, like, minus, scaled, within
from oracle.armies import MOST_FACTOR, Herd
from oracle.kinds import Effect


class Dose(NamedTuple):
    effect: Effect
    source: str
    giver: Herd | None = None

    @property
    def ticks(self):
        if self.source == "hit":
            return self.effect.duration or inf
        return max(self.effect.duration or 0, 10)


def spread_auras(battle):
    for bearer in battle.standing:
        aura = bearer.kind.aura
        for man in battle.standing if aura and aura.radius else ():
            if man.is_enemy_of(bearer) == aura.on_enemies and within(minus(man.spot, bearer.spot), aura.radius):
                battle.doses[man.id].append(Dose(aura.effect, "aura", bearer.herd))


def weigh_effects(battle, herd, men):
    herd.cheer, herd.speed_factor = 0, 10000
    for effect in battle.effects.values():
        share = sum(effect in man.effects for man in men) * 10000 // len(men)
        haste = effect.multiply["speed"] - 10000
        herd.cheer += like(scaled(abs(effect.morale), share), effect.morale)
        factor = 10000 + like(scaled(abs(haste), share), haste)
        herd.speed_factor = min(scaled(herd.speed_factor, factor), MOST_FACTOR)


def suffer(battle, man):
    """Step 1. Returns a herd of the troop that gets the kill, if he dies."""

    def part_of(amount):
        amount, k = min(amount, MOST_DAMAGE), battle.tick % 20
        return amount * (k + 1) // 20 - amount * k // 20

    harmful = [effect for effect in man.effects if effect.damage > 0]
    harm = sum(scaled(effect.damage, 10000 - man.kind.resist.get(effect.damage_type, 0)) for effect in harmful)
    harm = scaled(min(harm, MOST_DAMAGE), man.factor("damage_taken"))
    harm, healing = part_of(harm), part_of(sum(-effect.damage for effect in man.effects if effect.damage < 0))
    battle.events["harmed by an effect"] += harm > healing
    if man.health + healing > harm:
        man.health -= harm
        battle.events["healed by an effect"] += man.heal(healing) > 0
        return None
    man.health = 0
    battle.events["killed by a dose" if man.poisoner else "killed by his own trait"] += 1
    return man.poisoner or man.herd


def take_doses(battle, man):
    """Steps 2 and 3."""
    left = {effect: ticks - 1 for effect, ticks in man.effects.items() if ticks > 1}
    battle.events["effect wore off"] += len(left) < len(man.effects)
    givers = []
    for dose in battle.doses[man.id] + doses_of_traits(man):
        effect = dose.effect
        if effect.affects and effect.affects.isdisjoint(man.kind.lineage + man.kind.tags):
            battle.events["immune"] += 1
            continue
        left[effect] = max(left.get(effect, 0), dose.ticks)
        battle.events[f"dose by {dose.source}"] += 1
        if effect.damage > 0 and dose.giver:
            givers.append(dose.giver)
    man.poisoner = max(givers, key=lambda herd: herd.troop, default=man.poisoner)
    if not any(effect.damage > 0 for effect in left):
        man.poisoner = None
    # A new dict, since the copies that others see share the old one.
    man.effects = {effect: left[effect] for effect in battle.effects.values() if effect in left}


def doses_of_traits(man):
    def holds(trait):
        is_low = trait.health_below is None or man.health < scaled(man.kind.health, trait.health_below)
        return is_low and man.fought >= trait.after_fighting

    return [Dose(trait.effect, "trait") for trait in man.kind.traits if holds(trait)]
