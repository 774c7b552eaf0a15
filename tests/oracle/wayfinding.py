"""Where the rules ask the way of docs/terrain.md, on behalf of a man."""

from oracle import ways


def is_his_turn(battle, man, one_in):
    return (battle.tick // 10 + (man.id >> 6)) % one_in == 0


def shot_range_of(man):
    return man.kind.bow.range if man.has_shots else None


def choose_by_the_way(battle, man, nearest, hunted, enemies):
    """The foe of a man who looks."""
    if not battle.ground.has_features or man.herd.routing or not man.kind.step:
        return nearest
    last_foe = next((other for other in hunted or enemies if other.id == man.foe), None)
    ground = battle.ground, man.herd.map, man.spot, shot_range_of(man)
    return ways.choose_foe(*ground, nearest, last_foe, enemies, bool(hunted), battle.events)


def find_way(battle, man, goal):
    """Notes his waypoint and whether he is cut off, and returns the spot to aim at."""
    way = ways.Way(goal)
    if battle.ground.has_features and not attacks_straight(battle, man, goal):
        measures = battle.tick == 0 or is_his_turn(battle, man, 8)
        way = ways.find_way(man.herd.map, man.spot, goal, man.kind.step, man.waypoint, measures, battle.events)
    man.waypoint, man.cut_off = way.waypoint, way.cut_off
    return way.aim


def attacks_straight(battle, man, goal):
    if man.order != "attack":
        return False
    if man.foe is None:
        return True
    return man.has_shots and ways.can_go_straight(battle.ground, man.herd.map, man.spot, goal, shot_range_of(man))
