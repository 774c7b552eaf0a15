"""The "Heights" and "Plots" of docs/terrain.md."""

from collections import Counter, deque
from functools import cache
from math import ceil

from oracle.arithmetic import METRE, NARROW_METRE, clamped, minus, narrowed, plus, polar, ratio, squared, toward_zero
from oracle.armies import fine

OBSTACLES, WALLS = ("wall", "rock", "water"), ("wall", "rock")


class Heights:
    def __init__(self, greys, metres, half):
        """`greys` are the rows of a 16-bit image, north first, or None."""
        self.greys, self.white, self.half = greys, round(metres * METRE) >> 8, half
        self.k = next(k for k in range(8, 32) if 512 << k >= max(half))
        self.sample = cache(self.sample)

    def weights(self, coordinate, axis, pixels):
        half = self.half[axis]
        p = (clamped(coordinate, half) + half) * (pixels - 1) * 256 // (2 * half)
        i = min(p >> 8, pixels - 2)
        return (i, 256 - (p - 256 * i)), (i + 1, p - 256 * i)

    def sample(self, column, row):
        total = sum(
            self.greys[-1 - j][i] * east * north
            for i, east in self.weights(column << self.k, 0, len(self.greys[0]))
            for j, north in self.weights(row << self.k, 1, len(self.greys))
        )
        return (total >> 16) * self.white // 65535

    def at(self, spot):
        if self.greys is None:
            return 0
        ends = [(half >> self.k) + 1 << self.k for half in self.half]
        x, y = (min(max(part, -end), end - 1) for part, end in zip(spot, ends, strict=True))

        def blend(a, b, coordinate):
            f = coordinate >> self.k - 8 & 255
            return a * (256 - f) + b * f >> 8

        column, row = x >> self.k, y >> self.k
        return blend(*(blend(self.sample(column, row + j), self.sample(column + 1, row + j), x) for j in (0, 1)), y)

    def above(self, attacker, victim):
        return self.at(attacker.spot) - self.at(victim.spot)


def drag_of(battle, man):
    ahead = polar(256, man.heading)
    rise = battle.heights.at(plus(man.spot, ahead)) - battle.heights.at(minus(man.spot, ahead))
    speed = 60 if battle.plots.is_forest(man.spot) else 100
    return min(100 - speed * 256 // (256 + (rise if rise > 0 else -rise >> 2)), 80)


def outline_of(feature):
    if "circle" in feature:
        centre, radius = fine(feature["circle"]), round(feature["circle"][2] * METRE)
        return [narrowed(plus(centre, polar(radius + ceil(radius / 700), 1024 * j))) for j in range(64)]
    if "rect" in feature:
        x0, y0, x1, y1 = feature["rect"]
        return [narrowed(fine(corner)) for corner in ((x0, y0), (x1, y0), (x1, y1), (x0, y1))]
    return [narrowed(fine(corner)) for corner in feature["polygon"]]


def flood(labels, plots):
    """Plots are (row, column), so that they sort in map order."""
    queue = deque(sorted(labels))
    while queue:
        row, column = here = queue.popleft()
        for there in ((row, column + 1), (row, column - 1), (row + 1, column), (row - 1, column)):
            if there in plots and there not in labels:
                labels[there] = labels[here]
                queue.append(there)
    return labels


class Plots:
    def __init__(self, features, half):
        self.features, self.half = features, half
        corners = [corner for feature in features for corner in outline_of(feature)] or [(0, 0)]
        box = [
            (clamped(min(axis) - 32 * NARROW_METRE, most), clamped(max(axis) + 32 * NARROW_METRE, most))
            for axis, most in zip(zip(*corners, strict=True), half, strict=True)
        ]
        for k in range(7, 32):
            self.k, (self.columns, self.rows) = k, (range(low >> k, (high >> k) + 1) for low, high in box)
            if len(self.columns) * len(self.rows) < 2**22:
                break
        self.solid, self.walls, self.forest = (self.under(types) for types in (OBSTACLES, WALLS, ("forest",)))
        self.open = {(row, column) for row in self.rows for column in self.columns if self.solid} - self.solid
        self.nearest_open = flood({plot: plot for plot in self.open}, self.solid)
        self.room_of = cache(self.room_of)

    def under(self, types):
        plots = {plot for feature in self.features if feature["type"] in types for plot in self.covered_by(feature)}
        return {(row, column) for row, column in plots if row in self.rows and column in self.columns}

    def covered_by(self, feature):
        outline = outline_of(feature)
        edges = list(zip(outline, outline[-1:] + outline[:-1], strict=True))
        columns, rows = (range(min(axis) >> self.k, (max(axis) >> self.k) + 1) for axis in zip(*outline, strict=True))
        for row in rows:
            y = self.centre_of((row, 0))[1]
            crossings = [x0 + (y - y0) * (x1 - x0) / (y1 - y0) for (x0, y0), (x1, y1) in edges if (y0 > y) != (y1 > y)]
            for column in columns:
                if sum(x < self.centre_of((row, column))[0] for x in crossings) % 2:
                    yield row, column
        for (x0, y0), (x1, y1) in edges if feature["type"] in OBSTACLES else ():
            n = max(abs(x1 - x0), abs(y1 - y0)) // 63 + 1
            for j in range(n + 1):
                x, y = x0 + (x1 - x0) * j // n, y0 + (y1 - y0) * j // n
                yield from ((y + dy >> self.k, x + dx >> self.k) for dx in (-63, 63) for dy in (-63, 63))

    def plot_of(self, spot):
        row, column = spot[1] >> self.k, spot[0] >> self.k
        return min(max(row, self.rows[0]), self.rows[-1]), min(max(column, self.columns[0]), self.columns[-1])

    def centre_of(self, plot):
        return 2 * plot[1] + 1 << self.k - 1, 2 * plot[0] + 1 << self.k - 1

    def is_forest(self, spot):
        return self.plot_of(spot) in self.forest

    def room_of(self, plot, feet):
        row, column = plot
        return min([255, *(max(abs(r - row), abs(c - column)) for r, c in (self.solid if feet else self.walls))])

    def is_near_obstacle(self, spot):
        return self.room_of(self.plot_of(spot), True) << self.k < 8 * NARROW_METRE

    def is_clear(self, start, end, *, feet=True):
        if not self.solid:
            return True
        offset = minus(end, start)
        span = max(map(abs, offset))
        slope = [ratio(abs(part), span) * (1 if part > 0 else -1) for part in offset]
        t = 0
        for _ in range(1024):
            room = self.room_of(self.plot_of(plus(start, [toward_zero(t * part, 16384) for part in slope])), feet)
            if room == 0:
                return False
            t += (room << self.k) - 2
            if t >= span:
                return self.room_of(self.plot_of(end), feet) != 0
        return False

    def opened(self, spot):
        plot = self.plot_of(spot)
        return self.centre_of(self.nearest_open[plot]) if plot in self.solid else spot

    def reachable(self, goal, men):
        """Where an order to go to a fine position leads."""
        if not self.solid:
            return goal
        regions, held = {}, Counter()
        for man in men:
            plot = self.plot_of(man.spot)
            if plot not in regions:
                region = flood({plot: plot}, self.open)
                regions |= dict.fromkeys(region, min(region))
            held[regions[plot]] += 1
        if self.plot_of(narrowed(goal)) in regions:
            return goal
        fullest = max(sorted(held), key=held.get)
        centres = [[part << 8 for part in self.centre_of(plot)] for plot in sorted(regions) if regions[plot] == fullest]
        nearest = min(centres, key=lambda centre: squared([part >> 8 for part in minus(centre, goal)]))
        return clamped(nearest[0], self.half[0] << 8), clamped(nearest[1], self.half[1] << 8)
