"""The "Missiles" of docs/rules.md. Every shooter weighs every enemy."""

from oracle.arithmetic import NARROW_METRE, bearing, clamped, divided, length, minus, mix, scaled, within
from oracle.armies import TICK
from oracle.blows import against, quarter_hit

SQUARE = 8 * NARROW_METRE


def is_within_range(man, spot):
    return within(minus(spot, man.spot), man.kind.bow.range)


def can_hit(battle, man, enemy):
    if not is_within_range(man, enemy.spot):
        return False
    if not battle.ground.is_clear_for_blows(man.spot, enemy.spot):
        battle.events["shot stopped by a wall"] += 1
        return False
    if battle.ground.has_ridge(man.spot, enemy.spot):
        battle.events["ridge"] += 1
        return False
    return True


def take_mark(battle, man, enemies):
    if man.has_shots and man.mark and man.timer > 10 * TICK:
        battle.events["mark kept"] += 1
        return
    man.mark = None
    for event, other in drawn_by_lot(battle, man, enemies) if man.has_shots else ():
        if other and other.is_on_field and other.is_enemy_of(man) and can_hit(battle, man, other):
            man.mark = tuple(divided(part, 256) * 256 for part in other.spot)
            battle.events[event] += 1
            return


def drawn_by_lot(battle, man, enemies):
    """Soldiers, or None, each with the name of the way that he was drawn."""
    lots = [mix(battle.dice.hash(battle.tick, man.id, 7) + n) for n in range(17)]
    hunts = bool(man.herd.hunted())
    pool = man.herd.target.men if hunts else battle.men
    for lot in lots[:16]:
        yield "mark among the hunted" if hunts else "mark by lot", battle.seen[pool[(lot & 2**31 - 1) % len(pool)].id]
    if not hunts:
        yield "mark by square", enemy_by_square(man, enemies, lots[16])
    if man.foe is not None:
        yield "mark on his foe", battle.seen[man.foe]


def enemy_by_square(man, enemies, lot):
    def square_of(other):
        return other.spot[0] // SQUARE, other.spot[1] // SQUARE

    def nearest_spot_in(square):
        axes = zip(man.spot, square, strict=True)
        return [min(max(here, part * SQUARE), (part + 1) * SQUARE - 1) for here, part in axes]

    squares = [square for square in set(map(square_of, enemies)) if is_within_range(man, nearest_spot_in(square))]
    square = min(squares, key=lambda square: mix(lot ^ (square[0] & 65535 | square[1] << 16)), default=None)
    inside = [other for other in enemies if square_of(other) == square and is_within_range(man, other.spot)]
    return min(inside, key=lambda other: mix(lot ^ other.id), default=None)


def is_free_to_shoot(man):
    if man.mark is None or not man.has_shots or man.stagger or man.order in (None, "withdraw"):
        return False
    if man.order in ("hold", "advance") or (man.order == "attack" and man.is_loose):
        return True
    return (man.settled or man.blocked) and (man.is_loose or not man.herd.moved)


def shoot(battle, man, others):
    """Returns whether a shot fell due."""
    bow = man.kind.bow
    man.shooting = man.settled = True
    man.heading = bearing(*minus(man.mark, man.spot))
    man.timer -= TICK
    if man.timer > 0:
        return False
    is_true = battle.dice.roll(battle.tick, man.id, 6) < bow.hit_chance
    if is_true or bow.step:
        victim = victim_near_mark(battle, man, others)
        if not victim:
            man.timer, man.mark = man.timer + TICK, None
            battle.events["no victim"] += 1
            return True
        flight = max((length(*minus(victim.spot, man.spot)) << 8) // bow.step, 1) if bow.step else 0
        if is_true:
            battle.landing[battle.tick + flight][victim.id] += damage_of(battle, man, victim)
            battle.events["arrow" if flight else "bullet"] += 1
    man.timer += bow.interval
    man.shots += 1
    battle.events["last shot"] += not man.has_shots
    return True


def victim_near_mark(battle, man, others):
    enemies = [other for other, offset in others if other.is_enemy_of(man) and within(offset, man.kind.bow.range)]
    lot = battle.dice.hash(battle.tick, man.id, 8)
    for metres in (2, 4, 8, 16):
        near = [other for other in enemies if max(map(abs, minus(other.spot, man.mark))) <= metres * NARROW_METRE]
        victim = min(near, key=lambda other: mix(lot ^ other.id), default=None)
        if victim and can_hit(battle, man, victim):
            battle.events["victim away from the mark"] += metres > 2
            return victim
    return None


def damage_of(battle, man, victim):
    in_forest, above = battle.ground.is_forest(victim.spot), battle.ground.above(man.spot, victim.spot)
    chance = 2**24 - victim.herd.kind.shield * (quarter_hit(man, victim) == "front") >> in_forest
    if battle.dice.roll(battle.tick, man.id, 9) >= chance:
        battle.events["cover" if in_forest else "shield"] += 1
        return 0
    battle.events["shot from a height"] += above != 0
    return against(battle, man, victim, scaled(man.herd.kind.bow.damage, 10000 + clamped(above, 5000)))
