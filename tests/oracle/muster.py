"""The "Muster" of docs/rules.md, and the backing of its "Weight"."""

from oracle.aims import take_aim
from oracle.arithmetic import as_seen, bearing, divided, into, length, minus, narrowed, turn, within
from oracle.armies import CLOSE
from oracle.charts import Chart
from oracle.effects import weigh_effects
from oracle.foes import choose_foe
from oracle.holding import mind_place
from oracle.manoeuvres import evade
from oracle.missiles import take_mark
from oracle.morale import count_beset
from oracle.ranks import close_up, place_now


def count(battle, herd):
    men = herd.living()
    herd.wiped_out = bool(herd.order) and not men
    herd.was_routing = herd.routing and bool(men)
    if men:
        take_note(herd, men)


def muster(battle, herd):
    """Once every herd is counted."""
    if not (men := herd.living()):
        return
    herd.chart = Chart(battle, herd) if battle.ground.has_works else None
    weigh_effects(battle, herd, men)
    pace = pace_of(battle, herd, men)
    enemies = [other for other in battle.standing if other.herd.team != herd.team]
    for man in men:
        choose_foe(battle, man, enemies)
        take_mark(battle, man, enemies)
        close_up(battle, man)
        man.drag = battle.ground.drag(man.spot, man.heading)
        man.backing = backing_of(battle, man)
        battle.events["drag"] += man.drag > 0
        battle.events["backing"] += man.backing > 0
        man.evaded = evade(battle, man, enemies)
        if not man.evaded:
            take_aim(battle, man, enemies)
        mind_place(battle, man)
    if herd.order == "attack" or herd.kind.morale:
        set_course(battle, herd, men)
    herd.pace = pace


def take_note(herd, men):
    fighters = [man for man in men if man.is_fighting]
    herd.beset = count_beset(herd, fighters)
    herd.fighters, herd.runners = len(fighters), sum(man.is_running for man in men)
    herd.hurt = any(man.health < herd.kind.health for man in men)
    herd.box = [(min(axis), max(axis)) for axis in zip(*(man.spot for man in men), strict=True)]
    herd.centre = tuple(
        centre + sum(divided(man.position[axis] - centre, len(men)) for man in men)
        for axis, centre in enumerate(herd.centre)
    )


def pace_of(battle, herd, men):
    in_ranks = [man for man in men if man.is_in_ranks]
    lagging = sum(not within(narrowed(minus(place_now(man), man.position)), herd.half_spacing >> 7) for man in in_ranks)
    pace = 100 - sum(man.drag for man in in_ranks) // len(men)
    battle.events["slowing for laggards"] += 8 * lagging > len(men)
    return pace * 80 // 100 if 8 * lagging > len(men) else pace


def backing_of(battle, man):
    if man.herd.routing or not man.herd.fighters:
        return 0
    if man.foe is not None and not within(minus(battle.seen[man.foe].spot, man.spot), CLOSE):
        return 0
    weights = [other.weight for other in battle.standing if not other.is_enemy_of(man) and backs(other, man)]
    return min(14 * max(weights, default=0) // man.kind.mass, 127)


def backs(friend, man):
    offset = minus(friend.spot, man.spot)
    if not friend.kind.step or not within(offset, 9 * (man.kind.radius + friend.kind.radius) >> 2):
        return False
    x, y = into(offset, man.heading)
    return abs(y) < -x and abs(turn(man.heading, as_seen(friend.heading))) < 21845


def offset_reported(battle, man):
    if man.diverted and man.waypoint is None and not man.herd.routing:
        return minus(narrowed(man.aim), man.spot)
    return minus(battle.seen[man.foe].spot, man.spot)


def set_course(battle, herd, men):
    counted = [man for man in men if herd.routing or (herd.order == "attack" and not man.cut_off)]
    counted = [man for man in counted if man.foe is not None]
    offsets = {man: offset for man in counted if any(offset := offset_reported(battle, man))}
    total = [sum(divided(128 * offset[axis], length(*offset)) for offset in offsets.values()) for axis in (0, 1)]
    herd.gap = min((length(*offset) for offset in offsets.values()), default=None)
    herd.course = bearing(*total) if offsets else herd.heading
    if herd.order != "attack" or herd.loose:
        return
    in_range = sum(man.mark is not None for man in men)
    enough = 10 * in_range >= (5 if herd.halted else 9) * len(men)
    herd.halted = not offsets or enough or (in_range > 0 and 2 * herd.gap <= herd.kind.bow.range)
    if not offsets:
        return
    reasons = {"loose in contact": herd.gap <= CLOSE or herd.fighters > 0}
    if not herd.halted:
        reasons["loose to turn about"] = abs(turn(herd.heading, herd.course)) > 21845
        reasons["loose among foes"] = length(*total) < 64 * len(offsets)
        reasons["loose to go round"] = 2 * sum(man.waypoint is not None for man in offsets) > len(offsets)
    herd.loose = any(reasons.values())
    battle.events.update(reasons | {"halted in range": herd.halted and not herd.loose})
