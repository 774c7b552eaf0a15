"""The "Muster" of docs/rules.md. Every man weighs every enemy."""

from oracle.arithmetic import (
    NARROW_METRE,
    bearing,
    clamped,
    divided,
    length,
    minus,
    narrowed,
    plus,
    polar,
    squared,
    turn,
    within,
)
from oracle.armies import RUN, SQUARE
from oracle.ground import drag_of
from oracle.missiles import take_mark
from oracle.morale import count_beset, refuge_of
from oracle.ranks import close_up, place_about, place_now

CONTACT = 12 * NARROW_METRE


def widened(spot):
    return spot[0] << 8, spot[1] << 8


def muster(battle, herd):
    """All but the test of morale."""
    men = herd.living()
    herd.wiped_out = bool(herd.order) and not men
    herd.was_routing = herd.routing and bool(men)
    if not men:
        return
    fighters = [man for man in men if man.is_fighting]
    herd.beset, herd.runners = count_beset(herd, fighters), sum(man.state == RUN for man in men)
    herd.centre = tuple(sum(divided(man.position[axis], len(men)) for man in men) for axis in (0, 1))
    herd.box = [(min(axis), max(axis)) for axis in zip(*(man.spot for man in men), strict=True)]
    in_ranks = [man for man in men if man.is_in_ranks]
    lagging = sum(not within(narrowed(minus(place_now(man), man.position)), herd.half_spacing >> 7) for man in in_ranks)
    herd.pace = 100 - sum(man.drag for man in in_ranks) // len(men)
    if 8 * lagging > len(men):
        herd.pace = herd.pace * 80 // 100
    travelling = herd.order in ("move", "withdraw")
    if travelling or (herd.order == "attack" and not herd.loose):
        battle.events["closing up"] += close_up(men)
    astray = sum(man.blocked or not man.settled for man in men)
    quiet = not (herd.routing or herd.runners or fighters)
    detouring = travelling and quiet and 0 < 2 * astray < len(men) and herd.detours < 24
    herd.detours += detouring

    enemies = [man for other in battle.herds if other.side != herd.side for man in other.living()]
    offsets = []
    for man in men:
        enemy = find_enemy(battle, man, enemies) if enemies else None
        offsets.append(minus(enemy or man.spot, man.spot))
        take_mark(battle, man, enemy, enemies)
        man.drag = drag_of(battle, man)
        battle.events["drag"] += man.drag > 0
        if detouring and man.blocked:
            man.aim = plus(man.position, polar(SQUARE << 8, battle.dice.hash(battle.tick, man.id, 4) & 65535))
            man.loose, man.blocked = True, False
            battle.events["detour"] += 1
        elif herd.routing:
            take_aim(battle, man, refuge_of(man))
        elif travelling:
            take_aim(battle, man, narrowed(place_about(man, herd.goal, herd.facing)))
        elif herd.order == "attack":
            take_aim(battle, man, enemy or man.spot)
            if man.is_loose and not man.waypoint and herd.gap is not None and herd.gap <= CONTACT:
                go_round(battle, man, offsets[-1])
    if herd.order == "attack" or herd.kind.morale:
        set_course(battle, herd, [offset for offset in offsets if any(offset)])


def take_aim(battle, man, goal):
    if man.is_in_ranks and breaks_ranks(battle, man, goal):
        man.loose = True
        battle.events["stray"] += 1
    man.aim = widened(battle.ways.aim_for(man, goal, battle.events) if man.is_loose else goal)


def breaks_ranks(battle, man, goal):
    bow, place, is_clear = man.herd.kind.bow, narrowed(place_now(man)), battle.plots.is_clear
    if man.herd.order == "attack":
        if not within(minus(place, man.spot), 10 * NARROW_METRE) or (bow and not man.has_shots):
            return True
        if bow and is_clear(man.spot, goal, feet=False):
            offset = minus(goal, man.spot)
            goal = plus(man.spot, polar(max(length(*offset) - 3 * bow.range // 4, 0), bearing(*offset)))
    return not is_clear(man.spot, place) or not is_clear(man.spot, goal)


def set_course(battle, herd, offsets):
    men, bow = herd.living(), herd.kind.bow
    total = [sum(divided(128 * offset[axis], length(*offset)) for offset in offsets) for axis in (0, 1)]
    herd.gap = min((length(*offset) for offset in offsets), default=None)
    if not herd.routing:
        herd.course = bearing(*total) if offsets else herd.heading
    if herd.order != "attack" or herd.loose:
        return
    in_range = sum(man.mark is not None for man in men)
    enough = 10 * in_range >= (5 if herd.halted else 9) * len(men)
    herd.halted = not offsets or enough or (in_range > 0 and 2 * herd.gap <= bow.range)
    if offsets:
        at_odds = length(*total) < 64 * len(men) or abs(turn(herd.heading, herd.course)) > 21845
        herd.loose = herd.gap <= CONTACT or any(man.is_fighting for man in men) or (at_odds and not herd.halted)
        battle.events["halted in range"] += herd.halted and not herd.loose


def find_enemy(battle, man, enemies):
    """A spot, or None."""
    herd, hunted = man.herd, man.herd.hunted()

    def nearest_of(others, shift=0):
        def remoteness(other):
            offset = [abs(part) >> shift for part in minus(other.spot, man.spot)]
            return squared(offset), battle.dice.tie(battle.tick, other.id)

        return min(others, key=remoteness).spot

    if not hunted and within(minus(nearest := nearest_of(enemies), man.spot), 4 * NARROW_METRE):
        return nearest
    squares = {enemy.square for enemy in enemies}
    if hunted:
        columns, rows = (
            range(min(axis), max(axis) + 1) for axis in zip(*(enemy.square for enemy in hunted), strict=True)
        )
        squares = {enemy.square for enemy in enemies if enemy.herd.side == herd.target.side}
        squares = {(x, y) for x, y in squares if x in columns and y in rows}
        battle.events["hunt"] += 1

    def remoteness(square):
        lot = battle.dice.hash(battle.tick >> 7, square[0] & 65535 | square[1] << 16, 10)
        return squared(minus(square, man.square)), lot

    square = min(squares, key=remoteness)
    apart, own_range = remoteness(square)[0], herd.kind.bow.range if herd.kind.bow else 0
    lookout = max((battle.longest_range if herd.shock else own_range) + 4944 >> 11, 10)
    if herd.order != "attack" and apart > lookout**2:
        return None
    corner = square[0] * SQUARE, square[1] * SQUARE
    edge = man.nearest_spot_in(square)
    at_range = 0 <= own_range - length(*minus(edge, man.spot)) <= 2896
    if apart > 2 and not at_range and not (apart < 128**2 and battle.plots.is_near_obstacle(edge)):
        battle.events["far enemy"] += 1
        return edge
    inside = [enemy for enemy in enemies if enemy.square == square]
    is_far = max(map(abs, minus(corner, man.spot))) >= 32 * NARROW_METRE
    return nearest_of([enemy for enemy in inside if enemy in hunted] or inside, 6 if is_far else 0)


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
