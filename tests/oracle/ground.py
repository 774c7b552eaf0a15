"""One girth's map in docs/terrain.md: its plots, with the waypoints on them. A waypoint is its number, from 0."""

from functools import cached_property

from oracle.arithmetic import minus, within
from oracle.heights import distance
from oracle.plots import Plots
from oracle.waypoints import cheapest_ways, waypoints_of

SOMETHING = "something"  # that bars a line, and is no floor


class NoWorks:
    """What docs/works.md asks of a map that has none."""

    has_works, floors = False, ()

    def floor_at(self, spot):
        return None

    def level_at(self, spot):
        return 0

    def what_bars(self, team, start, end):
        return None if self.is_clear(start, end) else SOMETHING


class GroundMap(Plots, NoWorks):
    def __init__(self, features, half, girth, heights):
        super().__init__(features, half, girth)
        self.heights = heights

    def effort(self, start, end):
        return self.heights.effort(start, end, self.is_forest)

    @cached_property
    def linked_waypoints(self):
        return waypoints_of(self)

    @cached_property
    def waypoints(self):
        return self.linked_waypoints

    def spot_of(self, waypoint):
        return self.waypoints[waypoint][0]

    @cached_property
    def ways(self):
        return cheapest_ways(self.waypoints, self.is_clear, self.effort)

    def next(self, start, last):
        """None if either is None, or no way joins them."""
        return self.ways[0].get((start, last))

    def cost(self, start, last):
        return self.ways[1][start, last]

    def has_way(self, start, last):
        return self.next(start, last) is not None

    @cached_property
    def homes(self):
        seeds = {self.plot_of(spot): waypoint for waypoint, (spot, _) in enumerate(self.linked_waypoints)}
        return self.flood([seeds.get(plot) for plot in range(len(self.room))], seeds, through_obstacles=False)

    def home_of(self, spot):
        opened = self.opened(spot)
        return self.homes[self.plot_of(opened)] if within(minus(opened, spot), 3 * self.berth >> 1) else None

    def is_joined(self, spot, goal):
        return self.has_way(self.home_of(spot), self.home_of(self.opened(goal)))

    def by(self, first, spot, home, goal, last):
        final = self.spot_of(self.next(last, first))
        setting_out = distance(spot, self.spot_of(first)) - distance(self.spot_of(home), self.spot_of(first))
        arriving = distance(goal, final) - distance(self.spot_of(last), final)
        return self.cost(home, first) + self.cost(first, last) + setting_out + arriving


class NoMap(NoWorks):
    """Stands for a map on a field with neither features nor heights."""

    waypoints = ()

    def __init__(self, features, half, girth, heights):
        self.heights = heights

    def effort(self, start, end):
        return self.heights.effort(start, end, self.is_forest)

    def is_clear(self, start, end):
        return True

    is_clear_for_blows = is_joined = is_clear

    def is_forest(self, spot):
        return False

    is_under_obstacle = is_narrow_place = is_forest

    def opened(self, spot):
        return tuple(spot)

    def reachable(self, goal, spots):
        return tuple(goal)

    def home_of(self, spot):
        return None

    def has_way(self, start, last):
        return False
