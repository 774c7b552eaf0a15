"""The "Charts" of docs/works.md. A node is a floor, and whether it is on top. No way is infinity."""

from collections import Counter
from math import inf, isqrt

from oracle.arithmetic import NARROW_METRE, narrowed

HERE = "here"
WAIT = 3 * NARROW_METRE, 4 * NARROW_METRE  # below, and on top


class Chart:
    def __init__(self, battle, herd):
        self.herd, self.land, self.alive = herd, herd.map, len(herd.living())
        self.goal = goal_of(herd)
        steady = [other for other in battle.standing if not other.is_seen_to_rout]
        enemies = [other.spot for other in steady if other.team != herd.team]
        self.queues = Counter(other.passage for other in steady if other.team == herd.team and herd.kind.feels_pain)
        homes = [self.home_of(self.goal)] if self.goal else map(self.land.home_of, enemies)
        self.homes = set(homes) - {None}
        self.own_way = {door: self.way_from(door) for floor in self.land.floors for door in floor.doors}
        tolls = {(floor, on_top): self.toll_of(floor, on_top) for floor in self.land.floors for on_top in (False, True)}
        self.toll = {node: toll for node, toll in tolls.items() if toll is not None}
        self.way, self.follows = dict.fromkeys(tolls, inf), dict.fromkeys(tolls)
        self.pending = list(self.toll)
        self.make_first_offers()
        while self.pending and self.way[node := min(self.pending, key=self.way.get)] < inf:
            self.pending.remove(node)
            self.spread_from(*node)

    def home_of(self, spot):
        return self.land.home_of(spot if self.land.floor_at(spot) else self.land.opened(spot))

    def cost(self, start, last):
        return self.land.cost(start, last) if self.land.has_way(start, last) else inf

    def way_from(self, door):
        if self.herd.routing:
            return 0 if door.is_outer else inf
        return min((self.cost(door.waypoint, home) for home in self.homes), default=inf)

    def walked_in(self, seconds):
        return min(seconds * max(self.herd.kind.step * 20 >> 8, NARROW_METRE), 2**24)

    def toll_of(self, floor, on_top):
        """None if the node does not exist."""
        herd, kind, section = self.herd, self.herd.kind, floor.section
        if on_top:
            if section.is_broken or not floor.has_top:
                return None
            if floor.type == "stairs":
                return self.walked_in(600) if shuns_stairs(herd) else 0
            waited = min(2 + (self.alive >> 5), 6) * floor.top_at(floor.heart)
            return self.walked_in(waited // (20 * kind.climb) + 1) if kind.climb else inf
        if section.is_open_to(herd.team):
            return 0 if floor.has_passage else None
        rate = min(max(kind.battering * min(self.alive, 6), kind.bombarding * self.alive), 2**30 - 1)
        if herd.routing or not (rate and section.may_be_harmed_by(herd.team)):
            return None
        seconds = min(max(section.health - section.damage, 0) // rate + 1, 6000)
        if not (kind.is_engine or (seconds <= 600 and floor.has_passage)):
            return None
        if floor.type != "gate" and kind.battering > kind.bombarding:
            return self.walked_in(3 * seconds)
        return self.walked_in(seconds) >> 2 * kind.is_engine

    def entry(self, floor, on_top):
        return self.way[floor, on_top] + self.toll.get((floor, on_top), inf)

    def way_in(self, floor, on_top, door):
        return inf if self.follows[floor, on_top] is door else self.entry(floor, on_top)

    def offer(self, node, way, follows):
        if way < self.way[node] and node in self.pending:
            self.way[node], self.follows[node] = way, follows

    def make_first_offers(self):
        for node, toll in self.toll.items():
            floor, on_top = node
            may_end_here = on_top or toll == 0 or self.herd.order == "attack"
            if not self.herd.routing and floor.waypoint in self.homes and may_end_here:
                self.offer(node, 0, HERE)
            for door in floor.doors:
                self.offer(node, door.depth + self.own_way[door] + (toll if on_top else 0), door)

    def spread_from(self, floor, on_top):
        entry = self.entry(floor, on_top)
        for (other, is_on_top), (_, length) in floor.links.items():
            if is_on_top == on_top:
                self.offer((other, on_top), length + (self.way[floor, on_top] if on_top else entry), floor)
        for node in self.pending if entry < inf else ():
            walks = [
                (cost + first.depth + second.depth & ~1, first)
                for first in node[0].doors
                for second in floor.doors
                if (cost := self.cost(first.waypoint, second.waypoint)) < inf
            ]
            walk, door = min(walks, key=lambda each: each[0], default=(inf, None))
            self.offer(
                node,
                entry + walk + WAIT[on_top] * isqrt(self.queues[floor]) + (self.toll[node] if node[1] else 0),
                door,
            )


def shuns_stairs(herd):
    return herd.order == "attack" and not herd.kind.feels_pain


def goal_of(herd):
    """None for any enemy."""
    if herd.order == "attack":
        return narrowed(herd.target.centre) if herd.hunted() else None
    return narrowed(herd.centre if herd.order in ("hold", "advance") else herd.goal)
