"""The "Missiles" of docs/rules.md. Every shooter weighs every enemy."""

from oracle.arithmetic import NARROW_METRE, bearing, clamped, divided, length, minus, mix, plus, scaled, within
from oracle.armies import ATTACK, SQUARE, TICK
from oracle.blows import against, quarter_hit


def take_mark(battle, man, enemy, enemies):
    """`enemy` is a spot, or None. A man with no mark is not in range."""
    last_mark, man.mark = man.mark, None
    if not man.has_shots or enemy is None:
        return
    bow = man.herd.kind.bow
    if not within(minus(enemy, man.spot), bow.range):
        about = None if man.herd.hunted() else last_mark or square_by_lot(battle, man, enemies)
        near = [other for other in enemies if about and max(map(abs, minus(other.spot, about))) <= SQUARE // 2]
        in_range = [other for other in near if within(minus(other.spot, man.spot), bow.range)]
        if not in_range:
            return
        enemy = min(in_range, key=lambda other: battle.dice.tie(battle.tick, other.id)).spot
        battle.events["second look"] += 1
    if battle.plots.is_clear(man.spot, enemy, feet=False):
        man.mark = divided(enemy[0], 256) * 256, divided(enemy[1], 256) * 256
    else:
        battle.events["mark behind a wall"] += 1


def square_by_lot(battle, man, enemies):
    """Its centre, or None."""
    lot, reach = battle.dice.hash(battle.tick, man.id, 11), man.herd.kind.bow.range
    squares = {other.square for other in enemies if within(minus(man.nearest_spot_in(other.square), man.spot), reach)}
    square = min(squares, key=lambda square: mix(lot ^ (square[0] & 65535 | square[1] << 16)), default=None)
    return square and [part * SQUARE + SQUARE // 2 for part in square]


def is_free_to_shoot(man):
    herd = man.herd
    if man.mark is None or not man.has_shots or herd.routing or man.stagger or herd.order == "withdraw":
        return False
    seeking = herd.order == "attack" and man.is_loose
    return herd.order in ("hold", "advance") or seeking or (man.settled and not herd.moved)


def shoot(battle, man, others):
    bow = man.herd.kind.bow
    man.shooting = man.settled = True
    man.heading = bearing(*minus(man.mark, man.spot))
    man.timer -= TICK
    if man.timer > 0:
        return ATTACK
    is_true = battle.dice.roll(battle.tick, man.id, 6) < bow.hit_chance
    if is_true or bow.step:
        victim = throw_darts(battle, man, others)
        if not victim:
            man.timer, man.mark = man.timer + TICK, None
            battle.events["no victim"] += 1
            return ATTACK
        flight = max((length(*minus(victim.spot, man.spot)) << 8) // bow.step, 1) if bow.step else 0
        if is_true:
            battle.landing[battle.tick + flight][victim.id] += damage_of(battle, man, victim)
            battle.events["arrow" if flight else "bullet"] += 1
    man.timer += bow.interval
    man.shots += 1
    battle.events["last shot"] += not man.has_shots
    return ATTACK


def throw_darts(battle, man, others):
    herd, bow = man.herd, man.herd.kind.bow
    enemies = [other for other, offset in others if other.herd.side != herd.side and within(offset, bow.range)]
    toss, lot = (battle.dice.hash(battle.tick, man.id, stream) for stream in (7, 8))
    scatter = 8 * NARROW_METRE if herd.target else min(bow.range >> 1, 64 * NARROW_METRE)
    for n in range(13):
        toss = mix(toss + n)
        spread, window = (max(scatter >> n // 3, 2 * NARROW_METRE) >> 6, 2) if n < 12 else (0, 16)
        dart = plus(man.mark, [spread * (2 * (bits & 63) - 63) for bits in (toss, toss >> 8)])
        near = [other for other in enemies if max(map(abs, minus(other.spot, dart))) <= window * NARROW_METRE]
        victim = min(near, key=lambda other: mix(lot ^ other.id), default=None)
        if victim and battle.plots.is_clear(man.spot, victim.spot, feet=False):
            battle.events["last dart"] += n == 12
            return victim
    return None


def damage_of(battle, man, victim):
    in_forest, above = battle.plots.is_forest(victim.spot), battle.heights.above(man, victim)
    chance = 2**24 - victim.herd.kind.shield * (quarter_hit(man, victim) == "front") >> in_forest
    if battle.dice.roll(battle.tick, man.id, 9) >= chance:
        battle.events["cover" if in_forest else "shield"] += 1
        return 0
    battle.events["shot from a height"] += above != 0
    return against(battle, man, victim, scaled(man.herd.kind.bow.damage, 10000 + clamped(above, 5000)))
