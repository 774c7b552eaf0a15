"""Who stands where, kept so that a spot can be tried without a look at anybody far from it. Lengths are fine.

Bodies are sorted by size, each up to twice the last, and each size has its own grid of cells in one hash table.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warherd._kernel.arithmetic import Vec
from warherd._kernel.checker import Checker
from warherd._kernel.language import Table, Words, kernel, root, wrapping
from warherd._kernel.native import Bound, Program
from warherd._kernel.target import Buffer, Target, lay_out
from warherd._scenario.placement import Positions
from warherd._schema.angles import Integers
from warherd._schema.units import METRE

HAIR = METRE // 256  # spacing is rounded, so bodies set edge to edge may cross by so much
GONE = -METRE << 4  # a radius that touches nothing
CELL_SHIFT = 2  # a cell's side is so many doublings of the greatest radius in it

_BODY = "x", "y", "radius", "next"  # which is the one before it in its bucket, counted from 1
bodies, lattices = Table("body"), Table("lattice")
buckets, sizes, pairs = Words("buckets"), Words("sizes"), Words("pairs")


class Lattice(NamedTuple):
    """Spots for bodies of a radius, `spacing` apart from `x, y`, within so many steps of it each way."""

    x: int
    y: int
    spacing: int
    radius: int
    west: int
    south: int
    east: int
    north: int

    def spots(self, steps: Integers) -> Positions:
        return self.x + steps[:, 0] * self.spacing, self.y + steps[:, 1] * self.spacing


@kernel
def _bucket(column: int, row: int, size: int, mask: int) -> int:
    return wrapping(column + row * 0x9E3779 + size * 0x632BE5AB) & mask


@kernel
def _file(first: int, end: int, mask: int) -> None:
    """`sizes` counts the sizes that there are, and then lists them."""
    for number in range(first, end):
        body = bodies[number]
        size = 12
        while body.radius > 1 << size:
            size += 1
        listed = 1
        while listed <= sizes[0] and sizes[listed] != size:
            listed += 1
        sizes[listed] = size
        sizes[0] = max(sizes[0], listed)
        bucket = _bucket(body.x >> size + CELL_SHIFT, body.y >> size + CELL_SHIFT, size, mask)
        body.next = buckets[bucket]
        buckets[bucket] = number + 1


@kernel
def _is_shorter(x: int, y: int, length: int) -> bool:
    """Exactly, for lengths up to 16 m. The squares do not fit, so they go by ten bits."""
    if max(x, y) >= length:
        return False
    high = (x >> 10) * (x >> 10) + (y >> 10) * (y >> 10) - (length >> 10) * (length >> 10)
    middle = (x >> 10) * (x & 1023) + (y >> 10) * (y & 1023) - (length >> 10) * (length & 1023)
    low = (x & 1023) * (x & 1023) + (y & 1023) * (y & 1023) - (length & 1023) * (length & 1023)
    return high + (middle + (low >> 11) >> 9) < 0


@kernel
def _touches(spot: Vec, radius: int, bucket: int) -> bool:
    number = buckets[bucket]
    while number != 0:
        body = bodies[number - 1]
        if _is_shorter(abs(body.x - spot.x), abs(body.y - spot.y), body.radius + radius - HAIR):
            return True
        number = body.next
    return False


@kernel
def _is_taken(spot: Vec, radius: int, mask: int) -> bool:
    for listed in range(sizes[0]):
        size = sizes[listed + 1]
        shift = size + CELL_SHIFT
        # In a crowd, his own cell is mostly the end of it.
        if _touches(spot, radius, _bucket(spot.x >> shift, spot.y >> shift, size, mask)):
            return True
        reach = radius + (1 << size)
        for row in range(spot.y - reach >> shift, (spot.y + reach >> shift) + 1):
            for column in range(spot.x - reach >> shift, (spot.x + reach >> shift) + 1):
                if _touches(spot, radius, _bucket(column, row, size, mask)):
                    return True
    return False


@kernel
def _try_spots(count: int, radius: int, mask: int) -> None:
    """Each pair is a spot, and its x becomes whether it is taken."""
    for number in range(count):
        pairs[2 * number] = int(_is_taken(Vec(pairs[2 * number], pairs[2 * number + 1]), radius, mask))


@kernel
def _try_row(row: int, west: int, east: int, found: int, mask: int) -> int:
    lattice = lattices[0]
    for column in range(max(west, lattice.west), min(east, lattice.east) + 1):
        spot = Vec(lattice.x + column * lattice.spacing, lattice.y + row * lattice.spacing)
        if not _is_taken(spot, lattice.radius, mask):
            pairs[2 * found + 2] = column
            pairs[2 * found + 3] = row
            found += 1
    return found


@kernel
def _try_rings(ring: int, last: int, enough: int, mask: int) -> int:
    """The first pair becomes the next ring and how many are free, and their steps follow. It stops a ring late."""
    found = 0
    while ring <= last:
        last = ring if found >= enough else last
        for row in range(max(-ring, lattices[0].south), min(ring, lattices[0].north) + 1):
            outer = root(ring * ring - row * row)
            inner = root((ring - 1) * (ring - 1) - row * row) + 1 if abs(row) < ring else 0
            found = _try_row(row, -outer, -max(inner, 1), found, mask)
            found = _try_row(row, inner, outer, found, mask)
        ring += 1
    pairs[0] = ring
    return found


@functools.cache
def _program(checked: bool) -> Program:
    rows = {"body": (Buffer("bodies"), _BODY), "lattice": (Buffer("lattices"), Lattice._fields)}
    buffers = [*(buffer for buffer, _ in rows.values()), *(Buffer(words.name) for words in (buckets, sizes, pairs))]
    target = Target(buffers, {name: lay_out(name, *row) for name, row in rows.items()})
    return Program(
        (_file, _try_spots, _try_rings), Checker(target), "the placing of arrivals", checked=checked, by_recipe=True
    )


class Crowd:
    def __init__(self, most: int) -> None:
        """`most` bodies may be added."""
        self._bodies, self._count = np.zeros((most, len(_BODY)), np.int32), 0
        self._mask = (1 << most.bit_length()) - 1
        arrays = {
            "bodies": self._bodies,
            "buckets": np.zeros(self._mask + 1, np.int32),
            "sizes": np.zeros(32, np.int32),
        }
        program = _program(Program.checked)
        self._file, self._try_spots, self._try_rings = (Bound(program, step).use(arrays) for step in program.entries)

    def add(self, spots: Positions, radius: int | Integers) -> None:
        """They are numbered on from the last."""
        first, self._count = self._count, self._count + len(spots[0])
        for column, values in enumerate((*spots, radius)):
            self._bodies[first : self._count, column] = values
        self._file(first, self._count, self._mask)

    def remove(self, numbers: Integers) -> None:
        self._bodies[numbers, _BODY.index("radius")] = GONE

    def is_free(self, spots: Positions, radius: int) -> NDArray[np.bool_]:
        tried = np.empty((len(spots[0]), 2), np.int32)
        tried[:, 0], tried[:, 1] = spots
        self._try_spots.use({"pairs": tried})(len(tried), radius, self._mask)
        return np.asarray(tried[:, 0] == 0)

    def free_in_rings(self, lattice: Lattice, first: int, last: int, enough: int) -> tuple[Integers, int]:
        """The steps to a lattice's free spots, from ring `first` on, and the first ring that was not tried.

        Ring n is what lies over n - 1 steps from the middle, and at most n. It stops a ring after it has `enough`.
        """
        found = np.empty((1 + enough + 16 * (last + 1), 2), np.int32)  # no ring has more than 8 (n + 1)
        arrays = {"pairs": found, "lattices": np.array(lattice, np.int32)}
        count = self._try_rings.use(arrays)(first, last, enough, self._mask)
        return found[1 : 1 + count].astype(np.int64), int(found[0, 0])
