"""The kernels that say where an order leads, called by themselves."""

import functools

import numpy as np

from warherd._kernel.arithmetic import Vec
from warherd._kernel.checker import Checker
from warherd._kernel.language import kernel
from warherd._kernel.native import Program
from warherd._rules import constants as c
from warherd._rules.layouts import COMMON, LOOK
from warherd._state.giving import reach
from warherd._state.giving.places import WORK_WORDS
from warherd._state.giving.tables import STATION, target_for, work


@kernel
def _reachable(x: int, y: int, half_x: int, half_y: int) -> None:
    found = reach.reachable(0, Vec(x, y), Vec(half_x, half_y))
    work[0] = found.x
    work[1] = found.y


@kernel
def _nearest(region: int, x: int, y: int) -> None:
    found = reach.nearest_in_region(0, region, Vec(x, y))
    work[0] = found.x
    work[1] = found.y


@functools.cache
def _program():
    target = target_for(COMMON.words("bodies"), COMMON.words("minds"))
    return Program([_reachable, _nearest], Checker(target), checked=True)


def reachable(goal, men, half_field, survey, girth):
    """For men at fine positions."""
    bodies, station, atlas = (
        np.zeros(len(men), COMMON.dtypes["bodies"]),
        np.zeros(1, STATION),
        survey.region_atlas(frozenset([girth])),
    )
    (bodies["x"], bodies["y"]), bodies["look"] = np.array(men).T, LOOK.pack(presence=c.ON_FIELD)
    station["count"], station["regions"], found = len(men), atlas[girth], np.zeros(WORK_WORDS * len(men), np.int32)
    _program().call(
        _reachable, {"bodies": bodies, "station": station, "tables": atlas, "work": found}, *goal, *half_field
    )
    return tuple(found[:2].tolist())


def nearest_in_region(words, region, x, y):
    found = np.zeros(2, np.int32)
    _program().call(_nearest, {"tables": words, "work": found}, int(region), int(x), int(y))
    return tuple(found.tolist())
