"""The tables that the kernels of observing and acting share, and the program that they make together.

A row of `views`, `traits` and `marks` is a herd of the scenario in one world, whether or not that episode has it.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._ground import plots
from warherd._kernel.checker import Checker
from warherd._kernel.language import Table, Words
from warherd._kernel.native import Bound, Program
from warherd._kernel.target import Buffer, Target, lay_out
from warherd._state.herd_view import VIEW
from warherd._state.orders import ORDER

ONE = 1024  # a feature of 1
OF_KIND = ("speed", "range", "toughness", "damage", "charge", "brace")
LOOKS = ("men", "health", "morale", "routing", "engaged", *OF_KIND)  # what anybody can see of a herd

# What stays the same through an episode. Lengths are narrow.
TRAITS = np.dtype(
    [
        ("number", "<i4"),  # in its world, or NONE if the episode goes without it
        ("team", "<i4"),
        ("count", "<i4"),
        ("health", "<i4"),  # of a whole man
        ("spirit", "<i4"),  # at the start
        ("ammo", "<i4"),  # at the start
        ("stride", "<i4"),  # how far a move leads
        ("walks", "<i4"),
        ("ground", "<i4"),  # the map for its bodies, counted from the atlas; or 0
        ("regions", "<i4"),  # the same, among the maps of regions
        ("has_place", "<i4"),  # whether its objective is a place
        ("place_x", "<i4"),
        ("place_y", "<i4"),
        ("prize", "<i4"),  # the herd that its objective is to kill, or NONE
        ("of_kind", "<i4", (len(OF_KIND),)),
    ]
)
SITE = np.dtype(
    [
        (name, "<i4")
        for name in (
            "first",  # its first herd in the arena
            "clock",  # in 1/ONE of the time limit
            "is_over",
            "half_x",
            "half_y",
            "shift",  # that brings any offset on the field within 15 bits
            "atlas",  # a word of `tables`, or 0
            "relief",
            "regions",
        )
    ]
)
# A living herd in this step. Its looks are the bits of floats, ready to be copied.
MARK = np.dtype([*((name, "<i4") for name in ("x", "y", "ahead_x", "ahead_y")), ("looks", "<i4", (len(LOOKS),))])

views, traits, sites, marks, orders = map(Table, ("view", "trait", "site", "mark", "order"))
# A side's herds, and for each of them in each world: the herds that it sees, enemies first; its features; a bit for
# each action that is open to it; and the one that it takes.
agents, seen, features, masks, actions = map(Words, ("agents", "seen", "features", "masks", "actions"))
floats = Words("floats")  # the language has none, so each feature's bits are looked up
work = Words("work")

_FLOATS = np.arange(-ONE, ONE + 1, dtype=np.float32) / np.float32(ONE)
_RECORDS = {views: VIEW, traits: TRAITS, sites: SITE, marks: MARK, orders: ORDER}


@functools.cache
def _program(kernels: tuple[object, ...], checked: bool) -> Program:
    buffers = [plots.TABLES, *(Buffer(each.name) for each in (agents, seen, features, masks, actions, floats, work))]
    fields = dict(plots.FIELDS)
    for table, dtype in _RECORDS.items():
        buffers.append(Buffer(f"{table.name}s"))
        lengths = {name: dtype[name].itemsize // 4 for name in dtype.names or ()}
        fields[table.name] = lay_out(table.name, buffers[-1], lengths, lengths=lengths)
    return Program(kernels, Checker(Target(buffers, fields)), checked=checked, by_recipe=True)


def bound(kernel: object, **arrays: NDArray[Any]) -> Bound:
    return Bound(_program((kernel,), Program.checked), kernel).use({"floats": _FLOATS, **arrays})
