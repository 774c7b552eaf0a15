"""The "Aims" of docs/rules.md."""

from oracle.arithmetic import NARROW_METRE, bearing, length, like, minus, narrowed, plus, polar, turn, widened, within
from oracle.armies import CLOSE
from oracle.foes import is_lookout
from oracle.holding import aim_from_post
from oracle.morale import refuge_of
from oracle.ranks import place_about, place_now
from oracle.wayfinding import find_way


def take_aim(battle, man, enemies):
    herd = man.herd
    if herd.routing:
        man.loose = False
        man.aim = widened(find_way(battle, man, refuge_of(battle, man, enemies)))
    elif herd.order == "hold" and man.kind.step:
        aim_from_post(battle, man, enemies)
    elif herd.order in ("move", "withdraw"):
        man.aim = widened(find_way(battle, man, narrowed(place_about(man, herd.goal, herd.facing))))
        break_ranks(battle, man)
    elif herd.order == "attack":
        aim = find_way(battle, man, goal_in_attack(battle, man))
        break_ranks(battle, man)
        man.aim = widened(man.spot if man.cut_off else swung(battle, man, aim))


def goal_in_attack(battle, man):
    if man.foe is not None:
        return battle.seen[man.foe].spot
    if man.is_in_ranks and not is_lookout(man) and man.herd.gap is not None:
        battle.events["following the lookouts"] += 1
        return plus(man.spot, polar(CLOSE, man.herd.course))
    return man.spot


def break_ranks(battle, man):
    if not man.is_in_ranks:
        return
    herd, place = man.herd, narrowed(place_now(man))
    reasons = {"cut off from his place": not herd.map.is_clear(man.spot, place)}
    if herd.order != "attack":
        reasons["leaving the ranks to go round"] = man.cut_off or man.waypoint is not None
    else:
        reasons["left behind"] = not within(minus(place, man.spot), 10 * NARROW_METRE)
        if man.kind.bow:
            reasons["out of shots"] = not man.has_shots
            reasons["seeking a mark"] = man.mark is None and herd.halted and herd.gap is not None
    man.loose = any(reasons.values())
    battle.events.update(reasons)


def swung(battle, man, aim):
    herd, offset = man.herd, minus(aim, man.spot)
    way, distance = bearing(*offset), length(*offset)
    is_close = herd.gap is not None and herd.gap <= CLOSE and distance <= 64 * NARROW_METRE
    if not man.is_loose or man.waypoint is not None or not is_close:
        return aim
    off_course = turn(herd.course, way)
    if abs(off_course) > 10922 and man.blocked:
        swing, event = like(10922, off_course), "swing when blocked"
    elif 5461 < abs(off_course) < 16384 and distance > 4 * NARROW_METRE:
        swing, event = off_course, "wing"
    else:
        return aim
    wide = plus(man.spot, polar(distance, way - swing))
    if not herd.map.is_clear(man.spot, wide):
        return aim
    battle.events[event] += 1
    return wide
