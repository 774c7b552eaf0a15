"""The "Muster" of docs/rules.md. Every man weighs every enemy."""

from oracle.arithmetic import NARROW_METRE, bearing, clamped, divided, length, minus, narrow, plus, polar, squared, turn
from oracle.armies import ATTACK, RUN
from oracle.ranks import close_up, place_about, place_now

SQUARE = 8 * NARROW_METRE
CONTACT = 12 * NARROW_METRE


def square_of(man):
    return man.spot[0] // SQUARE, man.spot[1] // SQUARE


def narrowed(point):
    return narrow(point[0]), narrow(point[1])


def widened(spot):
    return spot[0] << 8, spot[1] << 8


def muster(battle, herd):
    men = herd.living()
    herd.wiped_out = bool(herd.order) and not men
    if not men:
        return
    herd.centre = tuple(sum(divided(man.position[axis], len(men)) for man in men) for axis in (0, 1))
    if herd.order in ("hold", "advance") or herd.loose:
        lagging = 0
    else:
        offsets = [narrowed(minus(place_now(man), man.position)) for man in men if not man.loose]
        lagging = sum(squared(offset) > (herd.half_spacing >> 7) ** 2 for offset in offsets)
        battle.events["closing up"] += close_up(men)
    herd.pace = 80 if 8 * lagging > len(men) else 100
    if herd.order == "attack":
        seek(battle, herd, men)
    elif herd.order in ("move", "withdraw"):
        gather(battle, herd, men)


def gather(battle, herd, men):
    astray = sum(man.blocked or not man.settled for man in men)
    quiet = all(man.state not in (RUN, ATTACK) for man in men)
    detouring = quiet and 0 < 2 * astray < len(men) and herd.detours < 24
    herd.detours += detouring
    for man in men:
        if detouring and man.blocked:
            man.aim = plus(man.position, polar(SQUARE << 8, battle.dice.hash(battle.tick, man.id, 4) & 65535))
            man.loose, man.blocked = True, False
            battle.events["detour"] += 1
        else:
            man.aim = widened(narrowed(place_about(man, herd.goal, herd.facing)))


def seek(battle, herd, men):
    enemies = [man for other in battle.herds if other.side != herd.side for man in other.living()]
    distances, total = [], (0, 0)
    for man in men:
        enemy = find_enemy(battle, man, enemies) if enemies else man.spot
        offset = minus(enemy, man.spot)
        if distance := length(*offset):
            distances.append(distance)
            total = plus(total, [divided(128 * part, distance) for part in offset])
        if not man.is_loose and squared(minus(narrowed(place_now(man)), man.spot)) > (10 * NARROW_METRE) ** 2:
            man.loose = True
            battle.events["stray"] += 1
        man.aim = widened(enemy)
        if man.is_loose and herd.gap is not None and herd.gap <= CONTACT:
            go_round(battle, man, offset)
    herd.gap = min(distances, default=None)
    herd.course = bearing(*total) if distances else herd.heading
    herd.halted = not distances
    if distances:
        at_odds = length(*total) < 64 * len(men) or abs(turn(herd.heading, herd.course)) > 21845
        herd.loose |= herd.gap <= CONTACT or at_odds or any(man.state == ATTACK for man in men)


def find_enemy(battle, man, enemies):
    hunted = man.herd.target.living() if man.herd.target else []
    nearest = man.nearest(enemies, battle.dice, battle.tick)
    if not hunted and squared(minus(nearest.spot, man.spot)) <= (4 * NARROW_METRE) ** 2:
        return nearest.spot
    squares = {square_of(enemy) for enemy in enemies}
    if hunted:
        columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*map(square_of, hunted), strict=True))
        squares = {square_of(enemy) for enemy in enemies if enemy.herd.side == man.herd.target.side}
        squares = {(x, y) for x, y in squares if x in columns and y in rows}
        battle.events["hunt"] += 1

    def remoteness(square):
        lot = battle.dice.hash(battle.tick >> 7, square[0] & 65535 | square[1] << 16, 10)
        return squared(minus(square, square_of(man))), lot

    square = min(squares, key=remoteness)
    if remoteness(square)[0] > 2:
        battle.events["far enemy"] += 1
        return tuple(
            min(max(man.spot[axis], square[axis] * SQUARE), (square[axis] + 1) * SQUARE - 1) for axis in (0, 1)
        )
    inside = [enemy for enemy in enemies if square_of(enemy) == square]
    return man.nearest([enemy for enemy in inside if enemy in hunted] or inside, battle.dice, battle.tick).spot


def go_round(battle, man, offset):
    way, distance = bearing(*offset), length(*offset)
    inward = turn(man.herd.course, way)
    if squared(offset) > (64 * NARROW_METRE) ** 2:
        return
    if man.blocked and abs(inward) > 5461:
        way -= clamped(inward, 10922)
    elif distance > 4 * NARROW_METRE and 0 < abs(inward) < 16384:
        way -= inward
    else:
        return
    man.aim = plus(man.position, polar(distance << 8, way))
    battle.events["wing"] += 1
