"""A map with works on it, and the "Levels" of docs/works.md."""

from copy import copy
from functools import cached_property
from math import inf

import numpy as np
from oracle.arithmetic import minus, ratio, times
from oracle.floors import BARE, BUILT, HARD, STEP, WALKED_ON, Sites
from oracle.ground import SOMETHING, GroundMap
from oracle.plots import Plots, room_from
from oracle.waypoints import cheapest_ways, waypoints_of

SHUT = inf


def level_for(team, floor, spot):
    """For feet."""
    if floor is None or floor.section.is_open_to(team):
        return 0
    return floor.top_at(spot) if floor.type in WALKED_ON else SHUT


class WorksMap(GroundMap):
    has_works = True

    def __init__(self, features, half, girth, heights, pieces, sections):
        self.works = pieces, sections
        super().__init__(features, half, girth, heights)
        self.sites.furnish()
        self.floors = self.sites.floors
        doors = [door for floor in self.floors for door in floor.doors]
        self.linked_waypoints = waypoints_of(self, doors)
        for number, floor in enumerate(self.floors, len(self.linked_waypoints)):
            floor.waypoint = number

    def lay_obstacles(self, girth):
        self.skin = max(girth >> self.k, 1)
        self.berth = (self.skin << self.k) + 2 * self.slack
        self.sites = Sites(self, *self.works)
        return self.sites.obstacles

    @cached_property
    def room_for_blows(self):
        return room_from((self.sites.kind == BUILT) | (self.sites.hard_top > 0))

    @cached_property
    def outer_regions(self):
        regions = np.reshape(self.regions, (self.rows, self.columns))
        return {*regions[0], *regions[-1], *regions[:, 0], *regions[:, -1]}

    @cached_property
    def waypoints(self):
        return self.linked_waypoints + [(floor.heart, 0) for floor in self.floors]

    @cached_property
    def ways(self):
        onward, costs = cheapest_ways(self.linked_waypoints, self.is_clear, self.effort)
        hearts = [floor.waypoint for floor in self.floors]
        return onward | {(each, each): each for each in hearts}, costs | {(each, each): 0 for each in hearts}

    def home_of(self, spot):
        return floor.waypoint if (floor := self.floor_at(spot)) else super().home_of(spot)

    @cached_property
    def with_works_open(self):
        plots = copy(self)
        plots.room = room_from(self.sites.hemmed & (self.sites.kind != BUILT))
        del plots.regions
        return plots

    def reachable(self, goal, spots):
        return Plots.reachable(self.with_works_open, goal, spots)

    def floor_at(self, spot):
        return self.sites.numbered(self.sites.floor.flat[self.plot_of(spot)])

    def is_bare(self, spot):
        return self.sites.kind.flat[self.plot_of(spot)] == BARE

    def level_at(self, spot):
        floor = self.floor_at(spot)
        return floor.top_at(spot) if floor and floor.type in WALKED_ON and not floor.section.is_broken else 0

    def spots_along(self, rooms, start, end):
        """Those that the walk of a clear line looks at before its end, and None if it never gets there."""
        offset = minus(end, start)
        span = max(map(abs, offset))
        east, north = (ratio(abs(part), span) * (-1 if part < 0 else 1) for part in offset)
        t = 0
        for _ in range(2048):
            spot = start[0] + times(t, east), start[1] + times(t, north)
            yield spot
            plot = self.plot_of(spot)
            t += ((rooms[plot] or self.sites.clearance[plot]) << self.k) - 2
            if t >= span:
                return
        yield None

    def what_bars(self, team, start, end, highest_leap=None):
        before, was_cramped, is_first = None, True, True
        for spot in (*self.spots_along(self.room, start, end), end):
            if spot is None or self.sites.kind.flat[self.plot_of(spot)] == HARD:
                return SOMETHING
            floor = self.floor_at(spot)
            level = level_for(team, floor, spot)
            if highest_leap is not None:
                if level > highest_leap:
                    return floor
                continue
            if level == SHUT:
                return floor
            cramped = self.what_cramps(team, spot, floor, level)
            if cramped and not was_cramped:
                return cramped
            if not is_first and abs(level_for(team, before, spot) - level) > STEP:
                return floor or SOMETHING
            before, was_cramped, is_first = floor, bool(cramped), False
        return None

    def what_cramps(self, team, spot, floor, level):
        sites, plot = self.sites, self.plot_of(spot)
        if self.room[plot]:
            return None
        for other in sites.floors_beside(plot):
            if abs(level_for(team, other, spot) - level) > STEP:
                return other
        is_at_the_edge = sites.sheer.flat[plot] and floor.type != "stairs" and level > STEP
        return SOMETHING if sites.hemmed.flat[plot] or is_at_the_edge else None

    def is_clear_for_blows(self, start, end):
        eye, held = max(self.level_at(start), self.level_at(end)) + STEP, (self.floor_at(start), self.floor_at(end))
        for spot in self.spots_along(self.room_for_blows, start, end):
            if spot is None or self.sites.hard_top.flat[self.plot_of(spot)] << 8 > eye:
                return False
            floor = self.floor_at(spot)
            stands = floor and not floor.section.is_broken and not (floor.type == "gate" and floor in held)
            if stands and floor.top_at(spot) > eye:
                return False
        return True
