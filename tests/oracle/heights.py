"""The "Heights" of docs/terrain.md."""

from functools import cache

from oracle.arithmetic import METRE, clamped, length, minus, times


def along(start, end, part):
    return start[0] + times(end[0] - start[0], part), start[1] + times(end[1] - start[1], part)


def distance(start, end):
    return length(*minus(end, start))


def blend(a, b, f):
    return a * (256 - f) + b * f >> 8


def doubled_if_single(pixels):
    return list(pixels) * (2 if len(pixels) == 1 else 1)


class Heights:
    def __init__(self, greys, metres, half):
        """`greys` are the rows of a 16-bit image, north first, or None."""
        self.greys = None if greys is None else [doubled_if_single(row) for row in doubled_if_single(greys)]
        self.white, self.half = round(metres * METRE) >> 8, half
        self.k = next(k for k in range(8, 32) if 512 << k >= max(half))
        self.last_samples = [(part >> self.k) + 1 << self.k for part in half]
        self.sample = cache(self.sample)

    def weights(self, coordinate, axis, pixels):
        half = self.half[axis]
        p = (clamped(coordinate, half) + half) * (pixels - 1) * 256 // (2 * half)
        i = min(p >> 8, pixels - 2)
        return (i, 256 - (p - 256 * i)), (i + 1, p - 256 * i)

    def sample(self, column, row):
        total = sum(
            int(self.greys[-1 - j][i]) * east * north
            for i, east in self.weights(column << self.k, 0, len(self.greys[0]))
            for j, north in self.weights(row << self.k, 1, len(self.greys))
        )
        return (total >> 16) * self.white // 65535

    def at(self, spot):
        if self.greys is None:
            return 0
        k, (east_end, north_end) = self.k, self.last_samples
        x, y = min(max(spot[0], -east_end), east_end - 1), min(max(spot[1], -north_end), north_end - 1)
        column, row, east, north = x >> k, y >> k, x >> k - 8 & 255, y >> k - 8 & 255
        lower = blend(self.sample(column, row), self.sample(column + 1, row), east)
        upper = blend(self.sample(column, row + 1), self.sample(column + 1, row + 1), east)
        return blend(lower, upper, north)

    def has_ridge(self, start, end):
        if self.greys is None:
            return False
        span, base, rise = distance(start, end), self.at(start), self.at(end) - self.at(start)
        return any(
            self.at(along(start, end, p)) > base + 384 + times(span, p * (16384 - p) >> 14) + times(rise, p)
            for p in range(1024, 16384, 1024)
        )

    def effort(self, start, end, is_forest):
        effort = span = distance(start, end)
        n, before = min(max(span >> 9, 1), 16), self.at(start)
        for j in range(1, n + 1):
            spot = along(start, end, (j << 14) // n)
            rise = self.at(spot) - before
            before += rise
            climb = 2 * rise if rise > 0 else -rise >> 1
            effort += climb + (2 * (span // n + climb) // 3 if is_forest(spot) else 0)
        return min(effort, 2**25)
