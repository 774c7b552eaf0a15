"""The "Damage" and "Wounds" of docs/rules.md: how a hit meets its victim, how it lands, and who gets a kill."""

from math import prod
from typing import NamedTuple

from oracle.arithmetic import scaled
from oracle.armies import Man
from oracle.effects import Dose
from oracle.kinds import Effect, factor_of

POINT = 1024


class Hit(NamedTuple):
    """One that has met its victim, and has yet to land."""

    attacker: Man
    victim: int  # an id
    damage: int
    inflicts: Effect | None
    steals: bool = True


def bonus_of(battle, attacker, victim):
    nearest = [name for name in victim.lineage if name in attacker.bonus][:1]
    tags = [tag for tag in victim.tags if tag in attacker.bonus and tag not in victim.lineage]
    battle.events["bonus"] += bool(nearest)
    battle.events["bonus for a tag"] += bool(tags)
    return factor_of(min(prod(attacker.bonus[name] for name in nearest + tags), 20))


def meet(battle, attacker, victim, damage, weapon):
    kind = victim.kind
    block, resist = kind.block.get(weapon.damage_type, 0), kind.resist.get(weapon.damage_type, 0)
    damage = scaled(damage, bonus_of(battle, attacker.kind, kind))
    if block:
        battle.events["block" if damage - block > POINT else "block down to a point"] += 1
    damage = max(damage - block, min(damage, POINT))
    if resist:
        battle.events["resist" if resist > 0 else "weakness"] += 1
    return Hit(attacker, victim.id, scaled(scaled(damage, kind.exposure), 10000 - resist), weapon.inflicts)


def land(battle, hit):
    attacker, victim = hit.attacker, battle.seen[hit.victim]
    if not victim.is_on_field:
        return
    damage = scaled(hit.damage, victim.factor("damage_taken"))
    battle.events["damage taken changed"] += damage != hit.damage
    if damage:
        battle.wounds[victim.id].append((attacker, damage))
    if hit.inflicts:
        battle.doses[victim.id].append(Dose(hit.inflicts, "hit", attacker.herd))
    if hit.steals and attacker.is_enemy_of(victim):
        battle.stolen[attacker.id] += scaled(min(damage, victim.health), attacker.kind.lifesteal)


def push(battle, attacker, victim, ticks, heading):
    """Returns whether he staggers."""
    if not (ticks and victim.kind.step):
        return False
    battle.wounds[victim.id].append((attacker, 1))
    battle.pushes[victim.id].append((ticks, heading))
    return True


def take_wounds(battle, man):
    """Returns a herd of the troop that gets the kill, if he dies."""
    wounds = battle.wounds[man.id]
    if not wounds:
        return None
    man.health = max(man.health - sum(damage for _, damage in wounds), 0)
    best_claim = max((attacker for attacker, _ in wounds), key=lambda attacker: claim_of(battle, attacker)).herd
    if man.health == 0:
        battle.events["kill disputed"] += len({attacker.herd.troop for attacker, _ in wounds}) > 1
        return best_claim
    if man.pain == 0 and man.kind.feels_pain:
        man.pain = 20
    battle.events["no flinching"] += not man.kind.feels_pain
    if man.lift and (man.id in battle.toppled or battle.pushes[man.id]):
        man.felled_by = best_claim
        if man.climbing:
            man.leave_ladder()
    if pushes := battle.pushes[man.id]:
        man.stagger, man.stagger_heading = max(pushes)
    return None


def claim_of(battle, attacker):
    return battle.dice.roll(battle.tick, attacker.id, 3) >> 4, attacker.herd.troop
