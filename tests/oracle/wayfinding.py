"""Where the rules ask the way of docs/terrain.md, on behalf of a man."""

from functools import partial

from oracle import ways
from oracle.arithmetic import bearing, length, minus, mix, turn
from oracle.passages import lead


def is_his_turn(battle, man, one_in):
    return (battle.tick // 10 + mix(battle.dice.key ^ man.id >> 6)) % one_in == 0


def choose_by_the_way(battle, man, nearest, hunted, enemies):
    """The foe of a man who looks."""
    if not battle.ground.has_map or man.herd.routing or not man.kind.step:
        return nearest
    last_foe = next((other for other in hunted or enemies if other.id == man.foe), None)
    return ways.choose_foe(battle.ground, man, nearest, last_foe, enemies, bool(hunted), battle.events)


def find_way(battle, man, goal, *, shoots=False):
    """Notes his waypoint and whether he is cut off, and returns the spot to aim at.

    An attacker `shoots` if he need only come within range of the goal.
    """
    how = "unled"
    if battle.ground.has_works:
        how, goal = lead(battle, man, goal, shoots=shoots, is_his_turn=partial(is_his_turn, battle, man))
        shoots &= how == "unled"
    way = ways.Way(goal, cut_off=how == "stuck")
    if how in ("unled", "toward") and battle.ground.has_map and not attacks_straight(battle, man, goal, shoots):
        if shoots and man.mark is None:
            goal = ways.firing_spot(battle.ground, man.herd.map, man.spot, goal, man.kind.bow, battle.events)
        measures = battle.tick == 0 or is_his_turn(battle, man, 8)
        way = ways.find_way(man.herd.map, man.spot, goal, man.kind.step, man.waypoint, measures, battle.events)
    if man.herd.routing and leads_past_his_foe(battle, man, way.waypoint):
        way = ways.Way(man.herd.map.opened(goal))
        battle.events["dead end"] += 1
    man.waypoint, man.cut_off = way.waypoint, way.cut_off
    battle.events["way round a bare hill"] += way.waypoint is not None and not battle.ground.features
    return way.aim


def leads_past_his_foe(battle, man, waypoint):
    if waypoint is None or man.foe is None:
        return False
    to_waypoint = minus(man.herd.map.spot_of(waypoint), man.spot)
    to_foe = minus(battle.seen[man.foe].spot, man.spot)
    return length(*to_waypoint) > length(*to_foe) and abs(turn(bearing(*to_foe), bearing(*to_waypoint))) < 10922


def attacks_straight(battle, man, goal, shoots):
    if man.order != "attack":
        return False
    if man.foe is None:
        return True
    return shoots and ways.can_go_straight(battle.ground, man, goal)
