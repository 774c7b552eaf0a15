"""The "Passages" of docs/works.md."""

from math import inf, isqrt
from typing import NamedTuple

from oracle import ways
from oracle.arithmetic import NARROW_METRE, bearing, clamped, divided, minus, narrowed, plus, polar, times, within
from oracle.charts import HERE, WAIT, shuns_stairs
from oracle.floors import Door, Floor
from oracle.heights import distance
from oracle.ladders import own_tick
from oracle.missiles import is_too_near, is_within_range


class Lead(NamedTuple):
    how: str  # at, toward, stuck or unled
    spot: tuple[int, int]


def through(man, spot):
    far = max(distance(man.spot, spot), (10 * man.kind.step >> 8) + NARROW_METRE)
    return Lead("at", plus(man.spot, polar(far, bearing(*minus(spot, man.spot)))))


def abreast(man, door, spot):
    (c, s), (x, y) = polar(16384, door.heading), minus(man.spot, spot)
    aside = clamped(times(y, c) - times(x, s), door.half_width)
    return spot[0] - times(aside, s), spot[1] + times(aside, c)


def out_of_the_gate(battle, man, place):
    floor = man.herd.map.floor_at(place)
    if not floor or floor.type != "gate" or floor.section.is_broken:
        return place
    if man.is_at_post:
        man.leave_post()
    man.loose = True
    battle.events["place in a gate"] += 1
    return man.herd.map.opened(place)


def lead(battle, man, goal, *, shoots, is_his_turn):
    herd, land, attacks = man.herd, man.herd.map, man.order == "attack"
    if man.climbing or man.aloft:
        man.diverted = True
        is_going_up = man.climbing and not man.descending
        return Lead("at", plus(man.spot, polar(2 * NARROW_METRE * is_going_up, man.ladder)))
    if man.diverted and man.blocked and man.passage and man.waypoint is None and not is_his_turn(4):
        battle.events["waiting in a queue"] += 1
        return Lead("at", narrowed(man.aim))
    man.diverted = False
    if man.bombards:
        man.bombards, man.mark = False, None
    floor, has_goal = land.floor_at(man.spot), not attacks or man.foe is not None
    has_shot = shoots and has_goal and man.kind.step and ways.can_go_straight(battle.ground, man, goal)
    if not has_goal or (has_shot and floor) or (not has_decoy(battle, man, goal) and herd.can_walk(man.spot, goal)):
        man.take_passage(None)
        return Lead("at" if has_goal and not has_shot and not land.is_clear(man.spot, goal) else "unled", goal)
    if floor:
        return lead_on_floor(battle, man, floor, goal)
    if not man.passage or is_his_turn(8) or not is_still_good(man):
        choose_passage(battle, man, goal)
    if not man.passage:
        return Lead("stuck" if attacks and not man.has_shots and land.floor_at(goal) else "unled", goal)
    return lead_to_passage(battle, man, goal, has_shot=has_shot)


def has_decoy(battle, man, goal):
    if man.order != "attack" or man.foe is None or within(minus(goal, man.spot), 4 * NARROW_METRE):
        return False
    foes = battle.seen[man.foe].herd
    return foes is not man.herd.target if man.herd.hunted() else foes.routing or not man.kind.feels_pain


def lead_on_floor(battle, man, floor, goal):
    herd, chart, attacks = man.herd, man.herd.chart, man.order == "attack"
    on_top = floor.type == "stairs" or herd.map.level_at(man.spot) > 0
    follows, on_rampart = chart.follows[floor, on_top], on_top and floor.type == "rampart"
    man.take_passage(None)
    man.diverted = attacks
    if attacks and not follows:
        lines_the_edge = on_rampart and within(minus(goal, man.spot), 16 * NARROW_METRE)
        battle.events["lining the edge" if lines_the_edge else "stuck on a floor"] += 1
        return Lead("at" if lines_the_edge else "stuck", goal)
    if follows in (None, HERE):
        return Lead("at", goal)
    if on_rampart and not attacks and not herd.routing:
        is_near = chart.way[floor, on_top] <= herd.extent + 12 * NARROW_METRE
        if man.foe is not None or (is_near and herd.map.level_at(chart.goal)):
            battle.events["keeping to the rampart"] += 1
            return Lead("at", goal)
    man.diverted = True
    if isinstance(follows, Door):
        spots = abreast(man, follows, follows.spot), follows.spot, follows.inner
        battle.events[f"out of a {floor.type}"] += 1
        if on_rampart:
            man.take_passage(floor, follows, by_top=True)
    else:
        spots = follows.heart, floor.links[follows, on_top][0], floor.heart
        battle.events["along the top" if on_top else "on from floor to floor"] += 1
        if not on_top and chart.toll[follows, False]:
            man.take_passage(follows)
            return through(man, spots[1])
    for spot in spots[:2]:
        bars = herd.what_bars(man.spot, spot)
        if bars is None or (man.passage and not isinstance(bars, Floor)):
            return through(man, spot)
    return through(man, spots[1]) if own_tick(battle, man) & 64 else Lead("at", spots[2])


def is_still_good(man):
    chart, door = man.herd.chart, man.door
    if door is None:
        return False
    (c, s), (x, y) = polar(16384, door.heading), minus(man.spot, door.inner)
    return times(x, c) + times(y, s) < 0 and chart.way_in(man.passage, man.by_top, door) < chart.own_way[door]


def direct_way(man, goal):
    herd, land, chart = man.herd, man.herd.map, man.herd.chart
    home, last, direct = land.home_of(man.spot), land.home_of(goal), inf
    if land.has_way(home, last):
        direct = 0 if herd.routing else land.by(land.next(home, last), man.spot, home, goal, last)
    if man.order not in ("attack", None):
        direct = min(direct, chart.cost(home, land.home_of(chart.goal)))
    return direct


def can_bombard(man):
    return man.has_shots and man.kind.bombarding


def can_break(man, door):
    if can_bombard(man) and not is_too_near(man, door.spot):
        return bool(man.kind.step) or within(minus(door.spot, man.spot), man.kind.bow.range)
    return bool(man.kind.battering)


def choose_passage(battle, man, goal):
    land, chart, had = man.herd.map, man.herd.chart, man.passage
    home, least = land.home_of(man.spot), inf if has_decoy(battle, man, goal) else direct_way(man, goal)
    battle.events["decoy"] += has_decoy(battle, man, goal)
    battle.events["a way round"] += least < inf
    if not had and least < inf:
        least -= least >> 3
    man.take_passage(None)
    for floor, door in ((each, door) for each in land.floors for door in each.doors):
        walk, below, above = (
            chart.cost(door.waypoint, home),
            chart.way_in(floor, False, door),
            chart.way_in(floor, True, door),
        )
        onward = min(below, above) + door.depth
        if walk == inf or onward >= chart.own_way[door]:
            continue
        if walk + onward - distance(man.spot, land.spot_of(home)) >= 2 * least:
            continue
        if chart.toll.get((floor, False)) and not can_break(man, door):
            below = inf
        away = distance(man.spot, door.spot)
        walk += away - distance(land.spot_of(home), door.spot)
        before = isqrt(chart.queues[floor]) * min(away, 16 * NARROW_METRE) // (16 * NARROW_METRE)
        below, above = below + WAIT[False] * before, above + WAIT[True] * before
        cost = walk + door.depth + min(below, above) - (3 * NARROW_METRE + (walk >> 4) if floor is had else 0)
        if cost < least:
            least = cost
            man.take_passage(floor, door, by_top=above < below)
    if man.passage:
        how = "up" if man.by_top else "to break" if chart.toll[man.passage, False] else "through"
        battle.events[f"{how} a {man.passage.type}"] += 1
        battle.events["change of passage"] += had not in (None, man.passage)


def lead_to_passage(battle, man, goal, *, has_shot):
    herd, kind, floor, door = man.herd, man.kind, man.passage, man.door
    must_break = not man.by_top and herd.chart.toll[floor, False] != 0
    if man.order == "attack" and must_break and can_bombard(man) and (kind.is_engine or man.mark is None):
        man.mark, is_in_sight = None, kind.bow.arc or battle.ground.is_clear_for_blows(man.spot, door.spot)
        if is_within_range(man, door.spot) and is_in_sight:
            man.bombards, man.mark = True, tuple(divided(part, 256) * 256 for part in man.bombarded_spot)
            return Lead("at", man.spot)
    if has_shot and not (kind.is_engine and must_break):
        man.take_passage(None)
        battle.events["a shot in place of a passage"] += 1
        return Lead("unled", goal)
    if floor.type == "stairs" and shuns_stairs(herd):
        man.take_passage(None)
        return Lead("stuck", goal)
    man.diverted = True
    inner = abreast(man, door, door.inner)
    inner = inner if herd.map.floor_at(inner) else door.inner
    if herd.what_bars(man.spot, inner) in (None, floor):
        return through(man, inner)
    return through(man, door.inner) if within(minus(door.spot, man.spot), NARROW_METRE) else Lead("toward", door.spot)
