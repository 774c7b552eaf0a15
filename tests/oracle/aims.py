"""The "Aims" of docs/rules.md."""

from oracle.arithmetic import NARROW_METRE, bearing, minus, narrowed, plus, polar, widened, within
from oracle.armies import CLOSE
from oracle.closing import close_in
from oracle.foes import is_lookout
from oracle.holding import aim_from_post, rouse
from oracle.missiles import is_too_near
from oracle.morale import refuge_of
from oracle.passages import out_of_the_gate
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
        goal = out_of_the_gate(battle, man, narrowed(place_about(man, herd.goal, herd.facing)))
        if herd.order == "move" and not herd.is_falling_back:
            goal = rouse(battle, man, goal, enemies)
        man.aim = widened(find_way(battle, man, goal))
        break_ranks(battle, man)
    elif herd.order == "attack":
        is_backing_off = backs_off(battle, man)
        if not is_backing_off:
            clear_narrow_place(battle, man)
        goal = spot_back_from_foe(battle, man) if is_backing_off else goal_in_attack(battle, man)
        aim = find_way(battle, man, goal, shoots=man.has_shots and not is_backing_off)
        break_ranks(battle, man)
        if man.cut_off:
            aim = man.spot
        elif man.foe is not None and man.waypoint is None and not (is_backing_off or man.diverted or man.bombards):
            aim = close_in(battle, man, aim)
        man.aim = widened(aim)


def clear_narrow_place(battle, man):
    land = man.herd.map
    if not (man.mark and man.is_loose and man.kind.step and land.is_narrow_place(man.spot)) or man.foe is None:
        return
    foe = battle.seen[man.foe].spot
    if not within(minus(foe, man.spot), man.kind.bow.range >> 1) and land.is_clear(man.spot, foe):
        man.mark = None
        battle.events["no shooting from a narrow place"] += 1


def backs_off(battle, man):
    return man.foe is not None and not man.kind.damage and man.has_shots and is_too_near(man, battle.seen[man.foe].spot)


def spot_back_from_foe(battle, man):
    foe = battle.seen[man.foe].spot
    away = polar(man.kind.bow.min_range + 2 * NARROW_METRE, bearing(*minus(man.spot, foe)))
    battle.events["backing off"] += 1
    return man.herd.spot_on_field(plus(foe, away))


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
        reasons["leaving the ranks to go round"] = man.cut_off or man.waypoint is not None or man.diverted
    else:
        reasons["left behind"] = not within(minus(place, man.spot), 10 * NARROW_METRE)
        if man.kind.bow:
            reasons["out of shots"] = not man.has_shots
            reasons["seeking a mark"] = man.mark is None and herd.halted and herd.gap is not None
            is_too_close = herd.gap is not None and herd.gap < man.kind.bow.min_range
            reasons["too near for the ranks"] = man.mark is None and is_too_close
    man.loose = any(reasons.values())
    battle.events.update(reasons)
