"""The "Plots" of docs/terrain.md. A plot is its number in map order, and a layer is a list with an item for each."""

from collections import Counter, deque
from functools import cached_property
from math import ceil

import numpy as np
from oracle.arithmetic import METRE, NARROW_METRE, clamped, minus, narrowed, plus, polar, ratio, squared, times, widened

OBSTACLES = "wall", "rock", "water", "rampart", "stairs", "gate"
WALLS, FORESTS = ("wall", "rock"), ("forest",)
NOT_OPEN = -1


def fine(metres):
    return [round(part * METRE) for part in metres]


def fine_outline_of(feature):
    if "circle" in feature:
        *centre, radius = fine(feature["circle"])
        return [plus(centre, polar(radius + ceil(radius / 700), 1024 * j)) for j in range(64)]
    if "rect" in feature:
        x0, y0, x1, y1 = fine(feature["rect"])
        return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    return [tuple(fine(corner)) for corner in feature["polygon"]]


def outline_of(feature):
    return list(map(narrowed, fine_outline_of(feature)))


def edges_of(outline):
    """From each corner back to the one before it."""
    return [(corner, outline[j - 1]) for j, corner in enumerate(outline)]


def room_from(covered, most=255):
    room, reached = np.where(covered, 0, most), covered
    for moves in range(1, most if covered.any() else 0):
        wider = np.pad(reached, 1)
        wider = wider[:-2] | wider[1:-1] | wider[2:]
        wider = wider[:, :-2] | wider[:, 1:-1] | wider[:, 2:]
        room[wider & ~reached] = moves
        reached = wider
        if reached.all():
            break
    return room.ravel().tolist()


def box_of(features, half):
    if not features:
        return (-half[0], -half[1]), half
    xs, ys = zip(*(corner for feature in features for corner in outline_of(feature)), strict=True)
    margin = 32 * NARROW_METRE
    low = clamped(min(xs) - margin, half[0]), clamped(min(ys) - margin, half[1])
    return low, (clamped(max(xs) + margin, half[0]), clamped(max(ys) + margin, half[1]))


class Plots:
    def __init__(self, features, half, girth):
        self.features, self.half = features, half
        self.low, self.high = box_of(features, half)
        for k in range(7 if girth >= 307 else 6, 32):
            self.k, self.west, self.south = k, self.low[0] >> k, self.low[1] >> k
            self.columns, self.rows = (self.high[0] >> k) - self.west + 1, (self.high[1] >> k) - self.south + 1
            if self.columns * self.rows < (2**22 if features else 2**14):
                break
        self.slack = 3 * 2**self.k >> 2
        self.room = room_from(self.lay_obstacles(girth))
        self.forest = self.under(FORESTS).ravel().tolist()

    def lay_obstacles(self, girth):
        self.berth = max(girth, 2 * self.slack)
        return self.under(OBSTACLES)

    @cached_property
    def room_for_blows(self):
        return room_from(self.under(WALLS))

    def centres(self):
        xs = 2 * (self.west + np.arange(self.columns)) + 1 << self.k - 1
        return xs, 2 * (self.south + np.arange(self.rows)) + 1 << self.k - 1

    def under(self, types):
        xs, ys = self.centres()
        covered = np.zeros((self.rows, self.columns), bool)
        for feature in self.features:
            if feature["type"] in types:
                edges = edges_of(outline_of(feature))
                covered |= self.inside(edges, xs, ys)
                if feature["type"] in OBSTACLES:
                    covered |= self.beside(edges, xs, ys, self.berth - self.slack)
        return covered

    def inside(self, edges, xs, ys):
        odd = np.zeros((self.rows, self.columns), bool)
        for (x0, y0), (x1, y1) in edges:
            if y0 != y1:
                rows = (y0 > ys) != (y1 > ys)
                # A crossing is strictly west of a whole number just when it is so rounded down.
                odd[rows] ^= (x0 + (ys[rows] - y0) * (x1 - x0) // (y1 - y0))[:, None] < xs
        return odd

    def beside(self, edges, xs, ys, skin):
        near = np.zeros((self.rows, self.columns), bool)
        for (x0, y0), (x1, y1) in edges:
            n = max(abs(x1 - x0), abs(y1 - y0)) // 2 ** (self.k - 2) + 1
            for j in range(n + 1):
                x, y = x0 + (x1 - x0) * j // n, y0 + (y1 - y0) * j // n
                columns = slice(*xs.searchsorted([x - skin, x + skin + 1]))
                rows = slice(*ys.searchsorted([y - skin, y + skin + 1]))
                near[rows, columns] |= (xs[columns] - x) ** 2 + (ys[rows, None] - y) ** 2 <= skin**2
        return near

    def plot_of(self, spot):
        column = min(max((spot[0] >> self.k) - self.west, 0), self.columns - 1)
        row = min(max((spot[1] >> self.k) - self.south, 0), self.rows - 1)
        return row * self.columns + column

    def centre_of(self, plot):
        row, column = divmod(plot, self.columns)
        return 2 * (self.west + column) + 1 << self.k - 1, 2 * (self.south + row) + 1 << self.k - 1

    def is_forest(self, spot):
        return self.forest[self.plot_of(spot)]

    def is_under_obstacle(self, spot):
        return self.room[self.plot_of(spot)] == 0

    def is_narrow_place(self, spot):
        return self.room[self.plot_of(spot)] << self.k < 3 * NARROW_METRE

    def is_clear(self, start, end):
        return self.is_clear_by(self.room, start, end)

    def is_clear_for_blows(self, start, end):
        return self.is_clear_by(self.room_for_blows, start, end)

    def is_clear_by(self, rooms, start, end):
        offset = minus(end, start)
        span = max(map(abs, offset))
        east, north = (ratio(abs(part), span) * (-1 if part < 0 else 1) for part in offset)
        t = 0
        for _ in range(2048):
            room = rooms[self.plot_of((start[0] + times(t, east), start[1] + times(t, north)))]
            if room == 0:
                return False
            t += (room << self.k) - 2
            if t >= span:
                return rooms[self.plot_of(end)] != 0
        return False

    def flood(self, labels, seeds, *, through_obstacles=False, anywhere=False):
        """Spread the labels of `seeds` in a layer, in which an unlabelled plot is None."""
        queue, columns, count = deque(sorted(seeds)), self.columns, len(labels)
        while queue:
            here = queue.popleft()
            east = here + 1 if (here + 1) % columns else -1
            west = here - 1 if here % columns else -1
            for there in (east, west, here + columns, here - columns):
                if (
                    0 <= there < count
                    and labels[there] is None
                    and (anywhere or (not self.room[there]) == through_obstacles)
                ):
                    labels[there] = labels[here]
                    queue.append(there)
        return labels

    @cached_property
    def nearest_open(self):
        labels = [plot if room else None for plot, room in enumerate(self.room)]
        return self.flood(labels, [plot for plot in labels if plot is not None], through_obstacles=True)

    def opened(self, spot):
        return self.centre_of(self.nearest_open[self.plot_of(spot)]) if self.is_under_obstacle(spot) else tuple(spot)

    @cached_property
    def regions(self):
        """For each open plot, the first of its region, and NOT_OPEN for the others."""
        labels = [None if room else NOT_OPEN for room in self.room]
        for plot in range(len(labels)):
            if labels[plot] is None:
                labels[plot] = plot
                self.flood(labels, [plot], through_obstacles=False)
        return labels

    def reachable(self, goal, spots):
        """Where an order to go to the fine position `goal` leads men who stand at `spots`."""
        held = Counter(self.regions[self.plot_of(spot)] for spot in spots if not self.is_under_obstacle(spot))
        if not held or self.regions[self.plot_of(narrowed(goal))] in held:
            return tuple(goal)
        fullest = max(sorted(held), key=held.get)
        centres = (widened(self.centre_of(plot)) for plot, region in enumerate(self.regions) if region == fullest)
        nearest = min(centres, key=lambda centre: squared([part >> 8 for part in minus(centre, goal)]))
        return clamped(nearest[0], self.half[0] << 8), clamped(nearest[1], self.half[1] << 8)
