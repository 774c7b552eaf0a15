"""The "Waypoints" and "Finding the way" of docs/terrain.md."""

from itertools import permutations, product
from math import inf, isqrt
from typing import NamedTuple

from oracle.arithmetic import NARROW_METRE, bearing, minus, mix, plus, polar, sine, squared, within
from oracle.ground import OBSTACLES, flood, outline_of


class Waypoint(NamedTuple):
    spot: tuple[int, int]
    outward: int
    tight: bool


def fan(centre, radius, start, angle, n):
    for j in range(n):
        outward = (start + angle * (2 * j + 1) // (2 * n)) % 65536
        yield plus(centre, polar(radius * 16384 // sine(angle // n // 2 + 16384), outward)), outward


def corners_of(feature, berth):
    outline = outline_of(feature)
    if "circle" in feature:
        xs, ys = zip(*outline, strict=True)
        radius = (max(xs) - min(xs)) // 2
        n = 8 if radius < 10 * NARROW_METRE else 16 if radius < 40 * NARROW_METRE else 32
        yield from fan((sum(xs) // 64, sum(ys) // 64), radius + berth, 0, 65536, n)
        return
    outline = [corner for j, corner in enumerate(outline) if corner != outline[j - 1]]
    if sum(outline[j - 1][0] * y - outline[j - 1][1] * x for j, (x, y) in enumerate(outline)) < 0:
        outline.reverse()
    for j, corner in enumerate(outline):
        edges = minus(corner, outline[j - 1]), minus(outline[(j + 1) % len(outline)], corner)
        before, after = (bearing(y, -x) for x, y in edges)
        angle = (after - before) % 65536
        if 0 < angle <= 32768:
            yield from fan(corner, berth, before, angle, 1 if angle <= 18204 else 2)


class Ways:
    def __init__(self, plots):
        self.plots = plots
        wide = self.stand_off(512 + 2**plots.k, tight=False)
        waypoints = wide + self.stand_off(63 + 3 * 2**plots.k // 4, tight=True)
        self.next, cost = {(a, a): a for a in waypoints}, {(a, a): 0 for a in waypoints}
        for a, b in permutations(waypoints, 2):
            if plots.is_clear(a.spot, b.spot) and plots.is_clear(b.spot, a.spot):
                self.next[a, b] = b
                cost[a, b] = isqrt(squared(minus(b.spot, a.spot))) + 3 * NARROW_METRE * (a.tight + b.tight)
        for via, a, b in product(waypoints, repeat=3):
            round_about = cost.get((a, via), inf) + cost.get((via, b), inf)
            if round_about < cost.get((a, b), inf):
                self.next[a, b], cost[a, b] = self.next[a, via], round_about
        between_wide = {self.next.get(pair) for pair in product(wide, repeat=2)}
        self.homes = {}
        for chosen in (between_wide, waypoints):
            seeds = {plots.plot_of(waypoint.spot): waypoint for waypoint in waypoints if waypoint in chosen}
            self.homes = flood(seeds | self.homes, plots.open)

    def stand_off(self, berth, *, tight):
        waypoints = {}
        for feature in self.plots.features:
            for spot, outward in corners_of(feature, berth) if feature["type"] in OBSTACLES else ():
                if self.is_inside(spot) and self.plots.plot_of(spot) in self.plots.open:
                    waypoints.setdefault(self.plots.plot_of(spot), Waypoint(spot, outward, tight))
        return list(waypoints.values())

    def is_inside(self, spot):
        return all(abs(part) < half for part, half in zip(spot, self.plots.half, strict=True))

    def home_of(self, spot):
        return self.homes.get(self.plots.plot_of(spot))

    def waypoint_for(self, man, goal):
        is_clear, waypoint, last = self.plots.is_clear, man.waypoint, self.home_of(goal)
        if is_clear(man.spot, goal):
            return None
        if not waypoint or not is_clear(man.spot, waypoint.spot):
            waypoint = self.home_of(man.spot)
        if (waypoint, last) not in self.next:
            return None
        for _ in range(3):
            reached = has_reached(man, waypoint.spot)
            if waypoint == last:
                return None if reached else waypoint
            if not reached and not is_clear(man.spot, self.next[waypoint, last].spot):
                break
            waypoint = self.next[waypoint, last]
        return waypoint

    def aim_for(self, man, goal, events):
        """The spot that a loose man aims at."""
        herd, is_clear = man.herd, self.plots.is_clear
        if herd.kind.step == 0:
            return goal
        goal = self.plots.opened(goal)
        waypoint = man.waypoint = self.waypoint_for(man, goal)
        if not waypoint:
            return goal
        lane = (mix(man.id - herd.men[0].id) & 255) * min(isqrt(len(herd.men)) >> 1, 24)
        outer, last = plus(waypoint.spot, polar(lane, waypoint.outward)), self.home_of(goal)
        onward = goal if waypoint == last else self.next[waypoint, last].spot
        in_lane = self.is_inside(outer) and not has_reached(man, outer)
        in_lane = in_lane and is_clear(man.spot, outer) and is_clear(outer, onward)
        events["lane" if in_lane else "waypoint"] += 1
        point = outer if in_lane else waypoint.spot
        return plus(point, polar(10 * herd.kind.step >> 8, bearing(*minus(point, man.spot))))


def has_reached(man, spot):
    return within(minus(spot, man.spot), NARROW_METRE)
