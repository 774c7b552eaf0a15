"""Means and lengths that need more than 32 bits on the way."""

from typing import NamedTuple

from warherd._kernel.arithmetic import Vec
from warherd._kernel.language import kernel

_LOW_BITS, _DIGIT_BITS = 24, 11
_LOW, _DIGIT = (1 << _LOW_BITS) - 1, (1 << _DIGIT_BITS) - 1


class Sum(NamedTuple):
    """`(high << 24) + low`, of fewer than 2**24 numbers that are each within 2**30 of 0."""

    high: int
    low: int


@kernel
def plus(total: Sum, number: int) -> Sum:
    low = total.low + number
    return Sum(total.high + (low >> _LOW_BITS), low & _LOW)


@kernel
def mean_of(total: Sum, count: int) -> int:
    """Rounded to the nearest, with halves upward. It is long division, by six bits."""
    if count == 1:
        return (total.high << _LOW_BITS) + total.low
    mean = total.high // count
    rest = total.high % count
    for digit in range(4):
        rest = rest * 64 + ((total.low >> (18 - 6 * digit)) & 63)
        mean = mean * 64 + rest // count
        rest %= count
    return mean + int(2 * rest >= count)


@kernel
def _square_digit(number: int, place: int) -> int:
    """One of the five digits of a square, before any carry."""
    low = abs(number) & _DIGIT
    middle = (abs(number) >> _DIGIT_BITS) & _DIGIT
    high = abs(number) >> (2 * _DIGIT_BITS)
    if place < 2:
        return low * low if place == 0 else 2 * low * middle
    if place == 2:
        return middle * middle + 2 * low * high
    return 2 * middle * high if place == 3 else high * high


@kernel
def is_shorter(first: Vec, second: Vec) -> bool:
    span = max(abs(first.x), abs(first.y))
    other = max(abs(second.x), abs(second.y))
    if max(span, other) < 1 << 15:
        return first.x * first.x + first.y * first.y < second.x * second.x + second.y * second.y
    if span >> 1 > other or other >> 1 > span:
        return span < other
    excess = 0
    for place in range(5):
        excess = (excess >> _DIGIT_BITS) + _square_digit(first.x, place) + _square_digit(first.y, place)
        excess -= _square_digit(second.x, place) + _square_digit(second.y, place)
    return excess < 0


@kernel
def is_under(fine: Vec, narrow: int) -> bool:
    """Whether a vector is shorter than a length. No two points of a field are 2**23 narrow steps apart."""
    return narrow >= 1 << 23 or is_shorter(fine, Vec(narrow << 8, 0))
