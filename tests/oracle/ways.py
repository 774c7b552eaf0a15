"""The "Choosing by the way" and "Finding the way" of docs/terrain.md.

Throughout, `ground` is the `Ground`, `land` is the man's own map from `ground.map_for`, and `spot` is where he stands.
A waypoint is a number from 0, so that having none is None.
"""

from typing import NamedTuple

from oracle.arithmetic import NARROW_METRE, bearing, length, minus, plus, polar, times, within
from oracle.heights import distance


class Way(NamedTuple):
    aim: tuple[int, int]
    waypoint: int | None = None
    cut_off: bool = False

    @property
    def is_straight(self):
        return self.waypoint is None and not self.cut_off


def can_go_straight(ground, man, target):
    if man.has_shots and ground.lets_by(man.kind.bow, man.spot, target):
        offset = minus(target, man.spot)
        target = plus(man.spot, polar(max(length(*offset) - 15 * man.kind.bow.range // 16, 0), bearing(*offset)))
    return man.herd.can_walk(man.spot, target)


def walk_to(man, target):
    """None if there is no way."""
    land, spot = man.herd.map, man.spot
    if man.herd.can_walk(spot, target):
        return distance(spot, target)
    home, last = land.home_of(spot), land.home_of(target)
    return land.by(land.next(home, last), spot, home, target, last) if land.has_way(home, last) else None


def stand_in_for(land, spot, enemies):
    def rank(enemy):
        return max(127 - (distance(enemy.spot, land.spot_of(land.home_of(enemy.spot))) >> 8), 1), enemy.id

    home, groups = land.home_of(spot), {}
    for enemy in enemies:
        if not enemy.is_seen_to_rout and land.has_way(home, waypoint := land.home_of(enemy.spot)):
            groups.setdefault((land.cost(home, waypoint), waypoint, enemy.team), []).append(enemy)
    return max(groups[min(groups)], key=rank) if groups else None


def choose_foe(ground, man, nearest, last_foe, enemies, hunting, events):
    """The foe of a man who looks, is not routing and has a `step`.

    `nearest` is whom he would take on open ground. `last_foe` is None unless that man is still on the field and, if he
    is `hunting`, of the target. `enemies` are all the living ones.
    """
    if can_go_straight(ground, man, nearest.spot):
        return nearest
    walks = []

    def weigh(enemy, event, *, favoured=False):
        if enemy is not None and (walk := walk_to(man, enemy.spot)) is not None:
            walks.append((walk - (walk >> 2) if favoured else walk, enemy, event))

    weigh(last_foe, "foe kept by the way", favoured=True)
    weigh(nearest, "nearest by the way")
    if not (hunting and walks):
        weigh(stand_in_for(man.herd.map, man.spot, enemies), "stand-in")
    _, foe, event = min(walks, key=lambda each: each[0], default=(0, nearest, "no way to any foe"))
    events[event] += 1
    return foe


def firing_spot(ground, land, spot, foe, bow, events):
    """The goal of an attacker who has shots left and is not in range, and whose foe is at the spot `foe`."""

    def could_hit_from(there):
        return within(minus(foe, there), bow.range) and ground.lets_by(bow, there, foe)

    home = land.home_of(spot)
    if land.has_way(home, land.home_of(foe)):
        return foe
    facing = plus(foe, polar(max(bow.range - NARROW_METRE // 2, 0), bearing(*minus(spot, foe))))
    if land.is_clear(spot, facing) and could_hit_from(facing):
        events["firing spot at full range"] += 1
        return facing
    reached = (each for each in range(len(land.waypoints)) if land.has_way(home, each))
    stands = [each for each in reached if could_hit_from(land.spot_of(each))]
    if not stands:
        return foe
    events["firing spot at a waypoint"] += 1
    return land.spot_of(min(stands, key=lambda each: land.cost(home, each)))


def find_way(land, spot, goal, step, had, measures, events):
    """The `Way` to the spot `goal`, for a man whose `step` is in fine units and who `had` a waypoint, or None.

    `measures` is whether it is tick 0 or his turn in 8. An attacker takes `Way(goal)` instead if he has no foe, or has
    shots left and `can_go_straight` to him.
    """
    if step == 0:
        return Way(goal)
    end, last = land.opened(goal), land.home_of(goal)
    direct = None
    if land.is_clear(spot, end) and (last is not None or end == tuple(goal)):
        direct = land.effort(spot, end) if had is not None or measures else distance(spot, end)
        if direct <= with_margin(distance(spot, end), had):
            return Way(end)
    waypoint = first_waypoint(land, spot, end, had, last, events)
    if not land.has_way(waypoint, last):
        events["cut off"] += direct is None
        return Way(end, cut_off=direct is None)
    waypoint = skipping_ahead(land, spot, waypoint, last, events)
    if is_straight_after_all(land, spot, end, had, direct, waypoint, last):
        events["grazing last leg" if direct is None else "straight after all"] += 1
        return Way(end)
    events["waypoint"] += 1
    events["round slow ground"] += direct is not None
    leg_end = end if waypoint == last else land.spot_of(land.next(waypoint, last))
    return Way(aim_along(land, spot, step, land.spot_of(waypoint), leg_end, events), waypoint)


def with_margin(amount, had):
    """A man who goes straight needs a good reason to turn aside."""
    return amount + (amount >> 3 if had is None else 0)


def first_waypoint(land, spot, end, had, last, events):
    if had is not None and land.is_clear(spot, land.spot_of(had)):
        return had
    home = land.home_of(spot)
    if not land.has_way(home, last):
        return home
    events["waypoint lost"] += had is not None
    linked = (each for each in range(len(land.waypoints)) if each != home and land.next(home, each) == each)
    in_sight = (each for each in linked if land.is_clear(spot, land.spot_of(each)))
    return min(in_sight, key=lambda each: land.by(each, spot, home, end, last), default=home)


def spent(land, spot, waypoint, last):
    return land.effort(spot, land.spot_of(waypoint)) + land.cost(waypoint, last)


def skipping_ahead(land, spot, waypoint, last, events):
    for _ in range(4):
        if waypoint == last:
            break
        onward, away = land.next(waypoint, last), distance(spot, land.spot_of(waypoint))
        if away > NARROW_METRE // 8 and not land.is_clear(spot, land.spot_of(onward)):
            break
        dearer = spent(land, spot, onward, last) - spent(land, spot, waypoint, last)
        if away > 2 * NARROW_METRE and dearer > 2 * NARROW_METRE:
            events["short cut too slow"] += 1
            break
        waypoint = onward
    return waypoint


def is_straight_after_all(land, spot, end, had, direct, waypoint, last):
    if direct is None:
        there = land.spot_of(waypoint)
        is_on_the_leg = distance(spot, there) + distance(spot, end) <= distance(there, end) + NARROW_METRE // 2
        return waypoint == last and is_on_the_leg and not land.is_clear(there, end)
    if waypoint == last and distance(spot, land.spot_of(waypoint)) <= 2 * NARROW_METRE:
        return True
    final = land.next(last, waypoint)
    from_final = land.effort(land.spot_of(final), end) - land.cost(final, last)
    round_about = spent(land, spot, waypoint, last) + min(land.effort(land.spot_of(last), end), from_final)
    return direct <= with_margin(round_about, had)


def aim_along(land, spot, step, start, leg_end, events):
    leg, offset = minus(leg_end, start), minus(spot, start)
    heading, walk = bearing(*leg), (10 * step >> 8) + NARROW_METRE
    east, north = polar(16384, heading)
    done = max(times(offset[0], east) + times(offset[1], north), 0)
    if within(minus(plus(start, polar(done, heading)), spot), 2 * walk):
        for j in range(5):
            aim = plus(start, polar(min(done + (walk >> j), length(*leg)), heading))
            if land.is_clear(spot, aim):
                events["along the leg"] += 1
                return aim
    return start
