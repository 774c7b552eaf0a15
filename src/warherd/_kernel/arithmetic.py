"""Hashes, scaling and trigonometry in integers, for all kernels.

Only what is not negative is divided or shifted for scale: both round down, which would favour a side.
"""

from typing import NamedTuple

from warherd._kernel.language import kernel, root, wrapping
from warherd._schema.angles import ARCTAN_1, ARCTAN_3, ARCTAN_5, ARCTAN_7, SINE_1, SINE_3, SINE_5
from warherd._schema.units import CERTAIN, MAX_DAMAGE, TURN, UNIT, WHOLE


class Vec(NamedTuple):
    x: int
    y: int


@kernel
def scramble(word: int) -> int:
    """A one-to-one hash of 32 bits. The masks make the shifts unsigned."""
    bits = wrapping((word ^ ((word >> 16) & 0xFFFF)) * 0x21F0AAAD)
    bits = wrapping((bits ^ ((bits >> 15) & 0x1FFFF)) * 0x735A2D97)
    return bits ^ ((bits >> 15) & 0x1FFFF)


@kernel
def hash_of(seed: int, tick: int, number: int, stream: int) -> int:
    """32 random bits. Two numbers never get the same ones."""
    return scramble(scramble(scramble(seed ^ (stream << 24)) ^ tick) ^ number)


@kernel
def roll_of(seed: int, tick: int, number: int, stream: int) -> int:
    """A number below CERTAIN."""
    return hash_of(seed, tick, number, stream) & (CERTAIN - 1)


@kernel
def clamped(value: int, lowest: int, highest: int) -> int:
    return min(max(value, lowest), highest)


@kernel
def signed_like(size: int, model: int) -> int:
    return -size if model < 0 else size


@kernel
def divided(value: int, divisor: int) -> int:
    """Rounded to the nearest, with halves away from zero."""
    return signed_like((abs(value) + (divisor >> 1)) // divisor, value)


@kernel
def scaled(amount: int, factor: int) -> int:
    """`amount * factor / WHOLE`, which stops at MAX_DAMAGE. The factor is at most 20 wholes."""
    if factor == WHOLE:
        return amount
    wholes = amount // WHOLE
    if wholes > MAX_DAMAGE // max(factor, 1):
        return MAX_DAMAGE
    return min(wholes * factor + (amount - wholes * WHOLE) * factor // WHOLE, MAX_DAMAGE)


@kernel
def share_of(part: int, total: int) -> int:
    """`part / total` in 1/WHOLE, for a part that is no more than the total."""
    shift = 6 if total > 200_000 else 0
    return (part >> shift) * WHOLE // (total >> shift)


@kernel
def narrowed(fine: int) -> int:
    return (fine + 128) >> 8


@kernel
def pair_of(low: int, high: int) -> int:
    return (low & 0xFFFF) | (high << 16)


@kernel
def unpaired(word: int) -> Vec:
    return Vec(((word & 0xFFFF) ^ 0x8000) - 0x8000, word >> 16)


@kernel
def times_unit(size: int, component: int) -> int:
    """`size * component / UNIT`, rounded toward zero."""
    magnitude = (abs(size) >> 14) * abs(component) + (((abs(size) & 0x3FFF) * abs(component)) >> 14)
    return signed_like(magnitude, size ^ component)


@kernel
def sine(heading: int) -> int:
    t = UNIT - abs((heading & 0x7FFF) - UNIT)
    square = (t * t) >> 14
    inner = SINE_3 - ((SINE_5 * square) >> 14)
    size = min(((SINE_1 - ((inner * square) >> 14)) * t) >> 14, UNIT)
    return size if (heading & 0x8000) == 0 else -size


@kernel
def direction_of(heading: int) -> Vec:
    return Vec(sine(heading + TURN // 4), sine(heading))


@kernel
def polar(size: int, heading: int) -> Vec:
    way = direction_of(heading)
    return Vec(times_unit(size, way.x), times_unit(size, way.y))


@kernel
def slope_of(rise: int, span: int) -> int:
    """`rise / span` in 1/UNIT, for 0 <= rise <= span."""
    shift = 14 if span >= 1 << 23 else (7 if span >= 1 << 17 else 0)
    return ((rise >> shift) << 14) // max(span >> shift, 1)


@kernel
def bearing(dx: int, dy: int) -> int:
    """The heading of a vector; 0 for none."""
    t = slope_of(min(abs(dx), abs(dy)), max(abs(dx), abs(dy)))
    square = (t * t) >> 14
    inner = ARCTAN_3 - (((ARCTAN_5 - ((ARCTAN_7 * square) >> 14)) * square) >> 14)
    angle = ((ARCTAN_1 - ((inner * square) >> 14)) * t) >> 16
    if abs(dy) > abs(dx):
        angle = TURN // 4 - angle
    if dx < 0:
        angle = TURN // 2 - angle
    return signed_like(angle, dy) & 0xFFFF


@kernel
def turn_between(start: int, end: int) -> int:
    """The shorter turn, positive to the left."""
    return ((end - start + 0x8000) & 0xFFFF) - 0x8000


@kernel
def length_of(dx: int, dy: int) -> int:
    """Rounded down, and exact while both parts are below 32,768."""
    span = max(abs(dx), abs(dy))
    shift = 0 if span < 1 << 15 else (5 if span < 1 << 20 else (10 if span < 1 << 25 else 16))
    x = abs(dx) >> shift
    y = abs(dy) >> shift
    return root(x * x + y * y) << shift


@kernel
def square_of_short(dx: int, dy: int) -> int:
    """The squared length of a vector under 64 m. A longer one gives at least that of 64 m, and does not overflow."""
    x = min(abs(dx), 1 << 14)
    y = min(abs(dy), 1 << 14)
    return x * x + y * y


@kernel
def is_within(dx: int, dy: int, limit: int) -> bool:
    """Never true of a vector longer than the limit, which is below 2**20."""
    if max(abs(dx), abs(dy)) > limit:
        return False
    shift = 0 if limit < 1 << 15 else 5
    x = (abs(dx) + (1 << shift) - 1) >> shift
    y = (abs(dy) + (1 << shift) - 1) >> shift
    return x * x + y * y <= (limit >> shift) * (limit >> shift)
