"""The "Missiles" of docs/rules.md. Every shooter weighs every enemy."""

from math import inf

from oracle.arithmetic import NARROW_METRE, bearing, clamped, divided, kept_within, length, minus, mix, scaled, within
from oracle.blasts import Blast, stray_spot
from oracle.blows import quarter_hit
from oracle.breaking import against_works
from oracle.damage import meet
from oracle.kinds import TICK

SQUARE = 8 * NARROW_METRE


def is_too_near(man, spot):
    return man.kind.bow.min_range > 0 and within(minus(spot, man.spot), man.kind.bow.min_range - 1)


def range_of(man):
    plain, lift = man.kind.bow.range, man.lift
    return plain + (plain * (min(lift, 16 * NARROW_METRE) >> 4) >> 9)


def is_within_range(man, spot):
    return within(minus(spot, man.spot), range_of(man)) and not is_too_near(man, spot)


def strength_in_focus(battle, man, enemy):
    """The least is the weakest. All are alike to a man with no focus."""
    if not man.kind.bow.focus or enemy.health == enemy.kind.health:
        return inf
    bows = [other.kind.bow for other in battle.men if other.kind.bow and not other.is_enemy_of(man)]
    volley = kept_within(sum(bow.damage * bow.hit_chance >> 24 for bow in bows if bow.focus), 1, 2**30 - 1)
    lot = mix(battle.dice.hash(man.shots, man.id, 12) ^ enemy.id) & 2**31 - 1
    return enemy.health if lot % volley < enemy.health else inf


def can_hit(battle, man, enemy):
    if not is_within_range(man, enemy.spot):
        battle.events["too near to shoot"] += is_too_near(man, enemy.spot)
        return False
    battle.events["range from a height"] += not within(minus(enemy.spot, man.spot), man.kind.bow.range)
    if man.kind.bow.arc:
        battle.events["arc over a wall"] += not battle.ground.is_clear_for_blows(man.spot, enemy.spot)
        battle.events["arc over a ridge"] += battle.ground.has_ridge(man.spot, enemy.spot)
        return True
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
    found = []
    for event, other in drawn_by_lot(battle, man, enemies) if man.has_shots else ():
        if other and other.is_on_field and other.is_enemy_of(man) and can_hit(battle, man, other):
            found.append((event, other))
            if not man.kind.bow.focus:
                break
    if found:
        event, other = min(found, key=lambda each: strength_in_focus(battle, man, each[1]))
        man.mark = tuple(divided(part, 256) * 256 for part in other.spot)
        battle.events[event] += 1
        battle.events["mark on the weakest"] += other is not found[0][1]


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

    squares, most = set(map(square_of, enemies)), range_of(man)
    squares = [square for square in squares if within(minus(nearest_spot_in(square), man.spot), most)]
    square = min(squares, key=lambda square: mix(lot ^ (square[0] & 65535 | square[1] << 16)), default=None)
    inside = [other for other in enemies if square_of(other) == square and is_within_range(man, other.spot)]
    return min(inside, key=lambda other: mix(lot ^ other.id), default=None)


def is_free_to_shoot(man):
    if man.mark is None or not man.has_shots or man.stagger or man.order in (None, "withdraw"):
        return False
    if man.evades or man.herd.is_falling_back:
        return man.timer <= man.halt
    if man.order in ("hold", "advance") or (man.order == "attack" and man.is_loose):
        return True
    return (man.settled or man.blocked) and (man.is_loose or not man.herd.moved)


def shoot(battle, man):
    """Returns whether a shot fell due."""
    bow = man.kind.bow
    man.shooting = man.settled = True
    man.heading = bearing(*minus(man.mark, man.spot))
    man.timer -= man.beat
    if man.timer > 0:
        return False
    is_true = battle.dice.roll(battle.tick, man.id, 6) < scaled(bow.hit_chance, man.factor("hit_chance"))
    if man.bombards and man.passage:
        bombard(battle, man, is_true=is_true)
    elif is_true or bow.step or bow.splash:
        victim = victim_near_mark(battle, man)
        if not victim:
            man.timer, man.mark = man.timer + man.beat, None
            battle.events["no victim"] += 1
            return True
        loose(battle, man, victim, is_true=is_true)
    man.timer = max(man.timer + bow.interval, 0)
    man.shots += 1
    battle.events["last shot"] += not man.has_shots
    battle.events["shot under an effect"] += bool(man.effects)
    return True


def victim_near_mark(battle, man):
    enemies = [each for each in battle.standing if each.is_enemy_of(man) and is_within_range(man, each.spot)]
    lot = battle.dice.hash(battle.tick, man.id, 8)
    for metres in (8, 16) if man.kind.bow.focus else (2, 4, 8, 16):
        near = [other for other in enemies if max(map(abs, minus(other.spot, man.mark))) <= metres * NARROW_METRE]
        victim = min(near, key=lambda other: (strength_in_focus(battle, man, other), mix(lot ^ other.id)), default=None)
        if victim and can_hit(battle, man, victim):
            battle.events["victim away from the mark"] += metres > 2
            return victim
    return None


def send_to(battle, man, spot, *, is_true):
    """Returns its flight and its damage. One with splash needs no more."""
    bow = man.kind.bow
    flight = max((length(*minus(spot, man.spot)) << 8) // bow.step, 1) if bow.step else 0
    damage = scaled(bow.damage, man.factor("damage"))
    if bow.splash:
        centre = spot if is_true else stray_spot(battle, man, spot)
        battle.blasts[battle.tick + flight].append(Blast("shot", man, bow, centre, damage))
    return flight, damage


def bombard(battle, man, *, is_true):
    flight, damage = send_to(battle, man, man.bombarded_spot, is_true=is_true)
    battle.events["bombarding"] += 1
    if is_true and not man.kind.bow.splash:
        shot = man, man.passage.section, against_works(damage, man.kind.shot_siege)
        battle.shots_at_works[battle.tick + flight].append(shot)


def loose(battle, man, victim, *, is_true):
    bow = man.kind.bow
    flight, damage = send_to(battle, man, victim.spot, is_true=is_true)
    if is_true and not bow.splash:
        battle.events["arrow" if flight else "bullet"] += 1
        if not is_covered(battle, man, victim):
            above = battle.ground.above(man.spot, victim.spot)
            battle.events["shot from a height"] += above != 0
            damage = scaled(damage, 10000 + clamped(above, 5000))
            battle.hits[battle.tick + flight].append(meet(battle, man, victim, damage, bow))


def is_covered(battle, man, victim):
    in_forest = battle.ground.is_forest(victim.spot)
    chance = 2**24 - victim.herd.kind.shield * (quarter_hit(man, victim) == "front" and not victim.climbing)
    is_above = victim.storey >= man.storey + 2
    has_battlements = is_above and not (victim.climbing or man.kind.bow.arc)
    chance >>= 2 * has_battlements + in_forest
    covered = battle.dice.roll(battle.tick, man.id, 9) >= chance
    battle.events["shot at a climber"] += victim.climbing
    battle.events["battlements" if has_battlements else "cover" if in_forest else "shield"] += covered
    return covered
