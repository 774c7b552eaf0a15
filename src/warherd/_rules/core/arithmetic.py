"""Integer arithmetic that gives the same bits on every backend.

Only what is not negative is divided or shifted for scale: backends differ on the rest, and it would favour a side.
"""

import math

import numpy as np

from warherd._rules import constants as c
from warherd._rules.jit import Vec, twin, vec


@twin
def scramble(word: int) -> int:
    """A one-to-one hash of 32 bits."""
    bits = word & 0xFFFFFFFF
    bits = (bits ^ bits >> 16) * 0x21F0AAAD & 0xFFFFFFFF
    bits = (bits ^ bits >> 15) * 0x735A2D97 & 0xFFFFFFFF
    return int(np.int32(bits ^ bits >> 15))


@twin
def root(square: int) -> int:
    """The square root, rounded down. A float's is only a first guess on a GPU."""
    return int(math.sqrt(square))


@twin
def hash_of(seed: int, tick: int, number: int, stream: int) -> int:
    """32 random bits. Two numbers never get the same ones."""
    return scramble(scramble(scramble(seed ^ (stream << 24)) ^ tick) ^ number)


@twin
def roll_of(seed: int, tick: int, number: int, stream: int) -> int:
    """A number below CERTAIN."""
    return hash_of(seed, tick, number, stream) & (c.CERTAIN - 1)


@twin
def clamped(value: int, lowest: int, highest: int) -> int:
    return min(max(value, lowest), highest)


@twin
def signed_like(size: int, model: int) -> int:
    return -size if model < 0 else size


@twin
def divided(value: int, divisor: int) -> int:
    """Rounded to the nearest, with halves away from zero."""
    return signed_like((abs(value) + (divisor >> 1)) // divisor, value)


@twin
def scaled(amount: int, factor: int) -> int:
    """`amount * factor / WHOLE`, which stops at MAX_DAMAGE. The factor is at most 20 wholes."""
    if factor == c.WHOLE:
        return amount
    wholes = amount // c.WHOLE
    if wholes > c.MAX_DAMAGE // max(factor, 1):
        return c.MAX_DAMAGE
    return min(wholes * factor + (amount - wholes * c.WHOLE) * factor // c.WHOLE, c.MAX_DAMAGE)


@twin
def share_of(part: int, total: int) -> int:
    """`part / total` in 1/WHOLE, for a part that is no more than the total."""
    shift = 6 if total > 200_000 else 0
    return (part >> shift) * c.WHOLE // (total >> shift)


@twin
def narrowed(fine: int) -> int:
    return (fine + 128) >> 8


@twin
def pair_of(low: int, high: int) -> int:
    return (low & 0xFFFF) | (high << 16)


@twin
def unpaired(word: int) -> Vec:
    return vec(((word & 0xFFFF) ^ 0x8000) - 0x8000, word >> 16)


@twin
def times_unit(size: int, component: int) -> int:
    """`size * component / UNIT`, rounded toward zero."""
    magnitude = (abs(size) >> 14) * abs(component) + (((abs(size) & 0x3FFF) * abs(component)) >> 14)
    return signed_like(magnitude, size ^ component)


@twin
def sine(heading: int) -> int:
    t = c.UNIT - abs((heading & 0x7FFF) - c.UNIT)
    square = (t * t) >> 14
    inner = c.SINE_3 - ((c.SINE_5 * square) >> 14)
    size = min(((c.SINE_1 - ((inner * square) >> 14)) * t) >> 14, c.UNIT)
    return size if (heading & 0x8000) == 0 else -size


@twin
def direction_of(heading: int) -> Vec:
    return vec(sine(heading + c.TURN // 4), sine(heading))


@twin
def polar(size: int, heading: int) -> Vec:
    way = direction_of(heading)
    return vec(times_unit(size, way.x), times_unit(size, way.y))


@twin
def slope_of(rise: int, span: int) -> int:
    """`rise / span` in 1/UNIT, for 0 <= rise <= span."""
    shift = 14 if span >= 1 << 23 else (7 if span >= 1 << 17 else 0)
    return ((rise >> shift) << 14) // max(span >> shift, 1)


@twin
def bearing(dx: int, dy: int) -> int:
    """The heading of a vector; 0 for none."""
    t = slope_of(min(abs(dx), abs(dy)), max(abs(dx), abs(dy)))
    square = (t * t) >> 14
    inner = c.ARCTAN_3 - (((c.ARCTAN_5 - ((c.ARCTAN_7 * square) >> 14)) * square) >> 14)
    angle = ((c.ARCTAN_1 - ((inner * square) >> 14)) * t) >> 16
    if abs(dy) > abs(dx):
        angle = c.TURN // 4 - angle
    if dx < 0:
        angle = c.TURN // 2 - angle
    return signed_like(angle, dy) & 0xFFFF


@twin
def turn_between(start: int, end: int) -> int:
    """The shorter turn, positive to the left."""
    return ((end - start + 0x8000) & 0xFFFF) - 0x8000


@twin
def length_of(dx: int, dy: int) -> int:
    """Rounded down, and exact while both parts are below 32,768."""
    span = max(abs(dx), abs(dy))
    shift = 0 if span < 1 << 15 else (5 if span < 1 << 20 else (10 if span < 1 << 25 else 16))
    x = abs(dx) >> shift
    y = abs(dy) >> shift
    return root(x * x + y * y) << shift


@twin
def square_of_short(dx: int, dy: int) -> int:
    """The squared length of a vector under 64 m. A longer one gives at least that of 64 m, and does not overflow."""
    x = min(abs(dx), 1 << 14)
    y = min(abs(dy), 1 << 14)
    return x * x + y * y


@twin
def is_within(dx: int, dy: int, limit: int) -> bool:
    """Never true of a vector longer than the limit, which is below 2**20."""
    if max(abs(dx), abs(dy)) > limit:
        return False
    shift = 0 if limit < 1 << 15 else 5
    x = (abs(dx) + (1 << shift) - 1) >> shift
    y = (abs(dy) + (1 << shift) - 1) >> shift
    return x * x + y * y <= (limit >> shift) * (limit >> shift)
