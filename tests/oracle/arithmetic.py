"""The "Numbers" of docs/rules.md, in Python's unbounded integers."""

from math import isqrt

WORD = 2**32 - 1
METRE, NARROW_METRE = 65536, 256
MOST_DAMAGE = 2**30 - 1


def narrowed(fine):
    return fine[0] + 128 >> 8, fine[1] + 128 >> 8


def as_seen(heading):
    return ((heading + 128) >> 8 & 255) << 8


def scaled(amount, factor):
    return min(amount * factor // 10000, MOST_DAMAGE)


def sine(heading):
    t = 16384 - abs((heading & 32767) - 16384)
    q = t * t >> 14
    size = min((25728 - ((10519 - (1175 * q >> 14)) * q >> 14)) * t >> 14, 16384)
    return -size if heading & 32768 else size


def toward_zero(amount, divisor):
    return amount // divisor if amount >= 0 else -(-amount // divisor)


def times(amount, unit):
    return toward_zero(amount * unit, 16384)


def polar(size, heading):
    return times(size, sine(heading + 16384)), times(size, sine(heading))


def ratio(short, long):
    shift = 14 if long >= 2**23 else 7 if long >= 2**17 else 0
    return (short >> shift << 14) // max(long >> shift, 1)


def bearing(x, y):
    t = ratio(min(abs(x), abs(y)), max(abs(x), abs(y)))
    q = t * t >> 14
    angle = (41689 - ((13400 - ((6102 - (1623 * q >> 14)) * q >> 14)) * q >> 14)) * t >> 16
    if abs(y) > abs(x):
        angle = 16384 - angle
    if x < 0:
        angle = 32768 - angle
    if y < 0:
        angle = -angle
    return angle % 65536


def turn(start, end):
    return (end - start + 32768) % 65536 - 32768


def length(x, y):
    long = max(abs(x), abs(y))
    k = 0 if long < 2**15 else 5 if long < 2**20 else 10 if long < 2**25 else 16
    return isqrt((abs(x) >> k) ** 2 + (abs(y) >> k) ** 2) << k


def divided(amount, divisor):
    size = (2 * abs(amount) + divisor) // (2 * divisor)
    return size if amount >= 0 else -size


def rotate(forward, left, heading):
    (east, north), (left_north, left_west) = polar(forward, heading), polar(left, heading)
    return east - left_west, north + left_north


def into(offset, heading):
    (x, y), (c, s) = offset, polar(16384, heading)
    return x * c + y * s + 8192 >> 14, y * c - x * s + 8192 >> 14


def like(amount, sign):
    return -amount if sign < 0 else amount


def widened(spot):
    return spot[0] << 8, spot[1] << 8


def rounded_up(fine):
    """In narrow units."""
    return fine + 255 >> 8


def kept_within(amount, least, most):
    return max(least, min(amount, most))


def minus(end, start):
    return end[0] - start[0], end[1] - start[1]


def plus(start, offset):
    return start[0] + offset[0], start[1] + offset[1]


def squared(offset):
    return offset[0] ** 2 + offset[1] ** 2


def within(offset, limit):
    unit = 1 if limit < 2**15 else 32
    return squared([-(-abs(part) // unit) for part in offset]) <= (limit // unit) ** 2


def clamped(amount, most):
    return max(-most, min(amount, most))


def mix(word):
    word &= WORD
    word = (word ^ word >> 16) * 0x21F0AAAD & WORD
    word = (word ^ word >> 15) * 0x735A2D97 & WORD
    return signed(word ^ word >> 15)


def signed(word):
    return (word + 2**31) % 2**32 - 2**31


class Dice:
    def __init__(self, seed):
        word = seed
        for _ in range(2):
            word = (word ^ word >> 16) * 0x45D9F3B & WORD
        self.key = word ^ word >> 16 ^ 2**31

    def hash(self, tick, number, stream):
        return mix(mix(mix(self.key ^ stream << 24) ^ tick) ^ number)

    def roll(self, tick, number, stream):
        return self.hash(tick, number, stream) & 2**24 - 1

    def tie(self, tick, number):
        return mix(self.hash(tick >> 5, 0, 1) ^ number)
