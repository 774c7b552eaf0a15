"""Integer sine and rotation for arrays, equal to the kernels' to the bit. The platform's `sin` differs by machine."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._schema.units import TURN, UNIT

# Odd polynomials, in 1/UNIT: a quarter of a sine wave, and the arctangent of 0..1 in quarter steps of heading.
SINE_1, SINE_3, SINE_5 = 25_728, 10_519, 1_175
ARCTAN_1, ARCTAN_3, ARCTAN_5, ARCTAN_7 = 41_689, 13_400, 6_102, 1_623

Integers = NDArray[np.int64]


def heading_of_degrees(degrees: float) -> int:
    return round(degrees % 360 * TURN / 360) % TURN


def sine(heading: ArrayLike) -> Integers:
    angle = np.asarray(heading, np.int64) % TURN
    t = UNIT - np.abs(angle % (TURN // 2) - UNIT)
    square = t * t >> 14
    size = np.minimum((SINE_1 - ((SINE_3 - (SINE_5 * square >> 14)) * square >> 14)) * t >> 14, UNIT)
    return np.asarray(np.where(angle < TURN // 2, size, -size))


def cosine(heading: ArrayLike) -> Integers:
    return sine(np.asarray(heading, np.int64) + TURN // 4)


def times_unit(length: Any, component: Any) -> Integers:
    """`length * component / UNIT`, rounded toward zero so that mirror images stay mirror images."""
    product = np.asarray(length, np.int64) * component
    return np.asarray(np.sign(product) * (np.abs(product) >> 14))


def rotate(forward: Any, left: Any, heading: int) -> tuple[Integers, Integers]:
    """East and north of offsets given ahead of and to the left of a heading."""
    c, s = cosine(heading), sine(heading)
    return times_unit(forward, c) - times_unit(left, s), times_unit(forward, s) + times_unit(left, c)


def bearing(dx: Any, dy: Any) -> Integers:
    """The heading of a vector; 0 for none."""
    dx, dy = np.asarray(dx, np.int64), np.asarray(dy, np.int64)
    long, short = np.maximum(abs(dx), abs(dy)), np.minimum(abs(dx), abs(dy))
    shift = np.where(long >= 1 << 23, 14, np.where(long >= 1 << 17, 7, 0))
    t = ((short >> shift) << 14) // np.maximum(long >> shift, 1)
    square = t * t >> 14
    inner = ARCTAN_3 - ((ARCTAN_5 - (ARCTAN_7 * square >> 14)) * square >> 14)
    angle = (ARCTAN_1 - (inner * square >> 14)) * t >> 16
    angle = np.where(abs(dy) > abs(dx), TURN // 4 - angle, angle)
    angle = np.where(dx < 0, TURN // 2 - angle, angle)
    return np.asarray(np.where(dy < 0, -angle, angle) % TURN)
