"""The cheapest ways between all waypoints. Tables are `[a, b]`, from a to b, and waypoints count from 0.

It is Floyd and Warshall's method, ties included, with the turns of many waypoints, the vias, taken in one sweep of the
table. A key is a cost with a turn in its low bits, so one minimum finds both the cheapest way and the earliest.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from warherd._ground.plots import COST_SHIFT, NO_WAY, WAY_BITS
from warherd._kernel.checker import Checker
from warherd._kernel.language import Words, kernel
from warherd._kernel.native import Bound, Program
from warherd._kernel.target import Buffer, Target

TURN_BITS = 6
VIAS = 1 << TURN_BITS
BAND = 128  # columns. The vias' keys to so many fit a processor's first cache
AT_ONCE = 8  # vias, whose keys from one row fit its registers
NO_KEY = 2 * NO_WAY - 1  # more than the sum of any two keys, and twice it still fits
MOST_COST = (1 << 31 - WAY_BITS) - 1
DIRECT = -1

links = Words("links")
costs, by_way_of = Words("costs"), Words("by_way_of")  # a band at a time, with rows filled out to `size`
inward, outward = Words("inward"), Words("outward")  # `[via, other]`: costs to each via, and from it
inward_keys, outward_keys = Words("inward_keys"), Words("outward_keys")  # `[a, via]`, and one band's `[via, b]`
least, starts = Words("least"), Words("starts")
_BUFFERS = links, costs, by_way_of, inward, outward, inward_keys, outward_keys, least, starts


@kernel
def _word(a: int, b: int, size: int) -> int:
    return (b & -BAND) * size + a * BAND + (b & BAND - 1)


@kernel
def _lay_out(count: int, size: int) -> int:
    """Fill `costs`. It returns whether every link costs the same both ways."""
    differs = 0
    for band in range(size // BAND):
        for a in range(size):
            linked = min(BAND, count - band * BAND) if a < count else 0
            for b in range(BAND):
                costs[(band * size + a) * BAND + b] = links[a * count + band * BAND + b] if b < linked else NO_WAY
                by_way_of[(band * size + a) * BAND + b] = DIRECT
        for a in range((band + 1) * BAND):
            for b in range(band * BAND, (band + 1) * BAND):
                differs |= costs[_word(a, b, size)] ^ costs[_word(b, a, size)]
    return int(differs == 0)


@kernel
def _take_turns(first: int, size: int, mirrored: int) -> int:
    """Fill `inward` and `outward` with the costs that each via has when its turn comes. It returns the dearest."""
    for other in range(size):
        for via in range(VIAS):
            there = _word(other, first + via, size)
            back = _word(first + via, other, size)
            inward[via * size + other] = costs[back if mirrored != 0 and other < first else there]
            outward[via * size + other] = costs[there if mirrored != 0 and other >= first else back]
    dearest = 0
    for via in range(VIAS):
        row = via * size
        for earlier in range(via):
            to_earlier = outward[row + first + earlier]
            from_earlier = inward[row + first + earlier]
            for other in range(size):
                outward[row + other] = min(outward[row + other], to_earlier + outward[earlier * size + other])
                inward[row + other] = min(inward[row + other], inward[earlier * size + other] + from_earlier)
        for other in range(size):
            dearest = max(dearest, inward[row + other] & NO_WAY - 1, outward[row + other] & NO_WAY - 1)
    return dearest


@kernel
def _key(cost: int, bits: int, turn: int) -> int:
    return cost << bits | turn if cost < NO_WAY else NO_KEY


@kernel
def _shorten(word: int, a: int, first: int, bits: int) -> None:
    """Try a band of one row by way of the vias. Every loop here runs as vectors."""
    for b in range(BAND):
        least[b] = NO_KEY
    for group in range(VIAS // AT_ONCE):
        for b in range(BAND):
            key = least[b]
            for each in range(AT_ONCE):
                via = group * AT_ONCE + each
                key = min(key, inward_keys[a * VIAS + via] + outward_keys[via * BAND + b])
            least[b] = key
    for b in range(BAND):
        known = costs[word + b]
        earlier = by_way_of[word + b]
        cost = least[b] >> bits if least[b] < NO_KEY else NO_WAY
        costs[word + b] = min(cost, known)
        by_way_of[word + b] = first + (least[b] & (1 << bits) - 1) if cost < known else earlier


@kernel
def _sweep(first: int, bits: int, size: int, mirrored: int) -> None:
    """Take the turns of `1 << bits` vias."""
    rows = first % VIAS * size
    for a in range(size):
        for via in range(VIAS):
            cost = inward[rows + via * size + a] if via < 1 << bits else NO_WAY
            inward_keys[a * VIAS + via] = _key(cost, bits, via)
    for band in range(size // BAND):
        for via in range(VIAS):
            for b in range(BAND):
                cost = outward[rows + via * size + band * BAND + b] if via < 1 << bits else NO_WAY
                outward_keys[via * BAND + b] = _key(cost, bits, 0)
        for a in range(band * BAND * mirrored, size):
            _shorten((band * size + a) * BAND, a, first, bits)


@kernel
def _mirror(size: int) -> None:
    for band in range(size // BAND):
        for a in range(band * BAND):
            for b in range(band * BAND, (band + 1) * BAND):
                costs[_word(a, b, size)] = costs[_word(b, a, size)]
                by_way_of[_word(a, b, size)] = by_way_of[_word(b, a, size)]


@kernel
def _write_ways(count: int, size: int) -> None:
    """A way starts as the way to its via does. That has an earlier via, if any, so two passes settle them all."""
    for a in range(count):
        for b in range(count):
            via = by_way_of[_word(a, b, size)]
            starts[b] = b if via == DIRECT else via
        for b in range(count):
            starts[b] = starts[starts[b]]
        for b in range(count):
            cost = costs[_word(a, b, size)]
            way = min(cost >> COST_SHIFT, MOST_COST) << WAY_BITS | starts[starts[b]] + 1
            links[a * count + b] = way if cost < NO_WAY else 0


@functools.cache
def _program(checked: bool) -> Program:
    target = Target([Buffer(words.name) for words in _BUFFERS], {})
    kernels = _lay_out, _take_turns, _sweep, _mirror, _write_ways
    return Program(kernels, Checker(target), "the search for ways", checked=checked, by_recipe=True)


def _aligned(words: int) -> NDArray[np.int32]:
    """Starting on a line of the cache, so that no vector lies across two."""
    spare = np.zeros(words + 16, np.int32)
    return spare[-spare.ctypes.data // 4 % 16 :][:words]


def cheapest_ways(link_costs: NDArray[np.int32]) -> NDArray[np.int32]:
    """The word of each way, in place of the cost of each link or NO_WAY."""
    count, program = len(link_costs), _program(Program.checked)
    size = -(-count // BAND) * BAND
    sizes = dict.fromkeys((costs, by_way_of), size * size) | dict.fromkeys((inward, outward, inward_keys), VIAS * size)
    sizes |= {outward_keys: VIAS * BAND, least: BAND, starts: count}
    arrays = {words.name: _aligned(length) for words, length in sizes.items()} | {"links": link_costs}
    take_turns, sweep = (Bound(program, step).use(arrays) for step in (_take_turns, _sweep))
    # On level ground with no forest, half of the table tells the rest.
    mirrored = program.call(_lay_out, arrays, count, size)
    for first in range(0, count, VIAS):
        dearest = take_turns(first, size, mirrored)
        bits = min(TURN_BITS, (NO_WAY - 1).bit_length() - dearest.bit_length())  # fewer, for ways of over 32 km
        for via in range(first, first + VIAS, 1 << bits):
            sweep(via, bits, size, mirrored)
    if mirrored:
        program.call(_mirror, arrays, size)
    program.call(_write_ways, arrays, count, size)
    return link_costs
