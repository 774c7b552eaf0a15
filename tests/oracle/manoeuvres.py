"""The "Skirmishing" and "Retiring" of docs/rules.md."""

from oracle import ways
from oracle.arithmetic import METRE, NARROW_METRE, bearing, divided, length, like, minus, plus, polar, turn, widened
from oracle.foes import nearest_of
from oracle.kinds import TICK
from oracle.missiles import can_hit
from oracle.ranks import place_now

PROBES = [metres * NARROW_METRE for metres in (6, 12, 24, 48, 96)]
TURNS = (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, 8)


def is_threat(enemy):
    return enemy.kind.damage and enemy.kind.step and enemy.order not in (None, "withdraw")


def threat_to(battle, man, enemies):
    """With the distance to him; or None."""
    land, nearest = man.herd.map, nearest_of(battle, man, filter(is_threat, enemies))
    if not nearest or (distance := length(*minus(nearest.spot, man.spot))) > min(man.kind.bow.range, 96 * NARROW_METRE):
        return None
    if man.herd.can_walk(man.spot, nearest.spot):
        return nearest, distance
    others = filter(None, (nearest, ways.stand_in_for(land, man.spot, enemies)))
    walks = [(other, walk) for other in others if (walk := ways.walk_to(man, other.spot)) is not None]
    other, walk = min(walks, key=lambda each: each[1], default=(None, None))
    battle.events["threat by the way" if other is nearest else "nearest threat passed over"] += 1
    return (other, walk) if other and is_threat(other) else None


def evade(battle, man, enemies):
    """Returns whether he does."""
    if man.herd.stance != "skirmish" or man.herd.routing or not man.has_shots or not man.step:
        return False
    if not (found := threat_to(battle, man, enemies)):
        return False
    (threat, distance), bow = found, man.kind.bow
    arm = man.kind.radius + threat.kind.radius + threat.kind.reach + NARROW_METRE
    last = arm + (threat.step * (min(man.halt // TICK, 200) + 20) >> 8)
    near = max(min(last + (200 * threat.step >> 8), 5 * bow.range >> 3), bow.min_range + NARROW_METRE)
    safe = max(min(3 * near >> 1, 7 * bow.range >> 3), near)
    if man.mark is None and distance <= safe + 4 * NARROW_METRE and can_hit(battle, man, threat):
        man.mark = tuple(divided(part, 256) * 256 for part in threat.spot)
        battle.events["mark on a threat"] += 1
    is_pressed = distance <= min(last, bow.range >> 1)
    if is_pressed and (8 * man.step <= 9 * threat.step or man.blocked):
        battle.events["caught"] += 1
        return False
    if distance > (safe if man.evaded else near):
        battle.events["safe again"] += man.evaded
        return False
    threats, chase = list(filter(is_threat, enemies)), min((threat.step << 8) // man.step, 192)
    run = best_run(battle, man, threat, lambda heading: open_run(man, heading, threats, arm, chase))
    if not run:
        battle.events["cornered"] += 1
        return False
    man.aim, man.loose, man.waypoint, man.cut_off = widened(run[-1]), True, None, False
    if is_pressed:
        man.mark = None
    battle.events.update({"evading": 1, "too pressed to shoot": is_pressed})
    return True


def open_run(man, heading, threats, arm, chase):
    """The spots that he can get to first."""
    spots = []
    for far in PROBES:
        there = plus(man.spot, polar(far, heading))
        if there != man.herd.spot_on_field(there) or not man.herd.can_walk(man.spot, there):
            break
        if any(length(*minus(threat.spot, there)) <= arm + (far * chase >> 8) for threat in threats):
            break
        spots.append(there)
    return spots


def best_run(battle, man, threat, run_along):
    start, together = bearing(*minus(man.spot, threat.spot)), man.herd.course + 32768
    if man.evaded:
        start = bearing(*minus(man.aim, man.position))
        battle.events["keeping his course"] += 1
    elif abs(turn(start, together)) < 8192:
        start = together
    notch = like(4096, turn(start, bearing(*minus((0, 0), man.herd.centre))))
    runs = {turns: run_along(start + turns * notch) for turns in TURNS}
    best = max(runs, key=lambda turns: len(runs[turns]))
    battle.events["turning aside"] += best != 0
    if best and len(runs.get(best + like(1, best), ())) == len(PROBES):
        battle.events["a wide berth"] += 1
        return runs[best + like(1, best)]
    return runs[best]


def step_back_in_a_fight(battle, man):
    """His stride, and its way."""
    offset = minus(man.aim if man.is_loose else place_now(man), man.position)
    stride = min(length(*offset) - METRE // 4, man.backward_step)
    if stride <= 0:
        return 0, man.heading
    if abs(turn(man.heading, bearing(*offset))) <= 10922:
        battle.events["enemy in the way back"] += 1
        return 0, man.heading
    battle.events["giving ground in a fight"] += 1
    return stride, bearing(*offset)
