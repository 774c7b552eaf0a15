"""The "Blasts" of docs/rules.md. Every blast weighs every soldier."""

from math import isqrt
from typing import NamedTuple

from oracle.arithmetic import as_seen, bearing, divided, length, minus, plus, polar, scaled, squared
from oracle.armies import Man
from oracle.breaking import blast_works
from oracle.damage import meet, push
from oracle.kinds import Weapon


class Blast(NamedTuple):
    cause: str
    owner: Man  # himself, and not a copy
    weapon: Weapon
    centre: tuple[int, int]
    damage: int
    target: int | None = None  # the id of a blow's


def stray_spot(battle, man, spot):
    """Where a shot lands that is not true."""
    toss = battle.dice.hash(battle.tick, man.id, 10)
    wide = 256 + ((toss >> 16 & 255) * (length(*minus(spot, man.spot)) // 10) >> 8)
    battle.events["stray shot"] += 1
    return man.herd.spot_on_field(plus(spot, polar(wide, toss & 65535)))


def go_off(battle, blast):
    owner, splash = blast.owner, blast.weapon.splash
    storey = battle.ground.first_map.level_at(blast.centre) >> 8
    if battle.ground.has_works:
        blast_works(battle, blast)
    for victim in battle.standing:
        offset = minus(victim.spot, blast.centre)
        apart = isqrt(squared(offset) + (victim.storey - storey << 8) ** 2)
        if apart >= splash.radius or (blast.cause == "blow" and victim.id == owner.id):
            continue
        if not (splash.friendly_fire or victim.is_enemy_of(owner)):
            battle.events["friend spared"] += 1
            continue
        if not battle.ground.is_clear_for_blows(blast.centre, victim.spot):
            battle.events["blast walled off"] += 1
            continue
        share = (splash.radius - apart) * 10000 // splash.radius
        if victim.id != blast.target:
            battle.hits[battle.tick].append(meet(battle, owner, victim, scaled(blast.damage, share), blast.weapon))
            battle.events[f"blast of a {blast.cause}"] += 1
            battle.events["friendly fire"] += not victim.is_enemy_of(owner)
        ticks = divided(scaled(splash.knockback, share) * 10 // max(victim.kind.mass, 10), 9830)
        way = bearing(*offset) if any(offset) else owner.heading
        if push(battle, owner, victim, ticks, as_seen(way)):
            battle.events["knocked back" if any(offset) else "knocked from the centre"] += 1
