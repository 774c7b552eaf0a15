"""Bringing a herd onto the field: each man on his spot or, if that is taken, beside whoever stands there."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._rules import constants as c
from warherd._rules.layouts import LOOK
from warherd._rules.state import is_standing, put
from warherd._rules.survey import GroundMap
from warherd._scenario.checking import dotted
from warherd._scenario.placement import Positions, crowded, within
from warherd._scenario.plan import Plan
from warherd._schema.errors import InputError


def arrive(plan: Plan, number: int, bodies: NDArray[Any], ground: GroundMap | None, tick: int) -> None:
    """Change the world's `bodies` in place."""
    herd = plan.herds[number]
    own = bodies[slice(*plan.offsets[number : number + 2])]
    x, y = own["x"].astype(np.int64), own["y"].astype(np.int64)
    # The herds that start the battle are known not to overlap.
    displaced = ~_is_free(plan, number, (x, y), bodies if tick else bodies[:0], ground)
    own["look"][~displaced] = put(own["look"][~displaced], LOOK, presence=c.ON_FIELD)
    own["since"] = tick
    if not displaced.any():
        return
    spacing = max(2 * herd.half_spacing, 1)
    if tick == 0:
        bodies = bodies.copy()
        starts = np.repeat([other.arrives == 0 for other in plan.herds], np.diff(plan.offsets))
        starts[slice(*plan.offsets[number : number + 2])] = ~displaced
        bodies["look"] = LOOK.pack(presence=starts * c.ON_FIELD)
    regions = ground.region_at(x, y) if ground else np.zeros(1, np.int32)
    half = int(np.sqrt(herd.count)) + 2
    while True:
        east, north = (axis.ravel() * spacing for axis in np.mgrid[-half : half + 1, -half : half + 1])
        order = np.argsort((east >> 8) ** 2 + (north >> 8) ** 2, kind="stable")
        spots = east[order] + herd.at[0], north[order] + herd.at[1]
        free = _is_free(plan, number, spots, bodies, ground)
        if ground and regions.any():
            free &= np.isin(ground.region_at(*spots), regions)
        chosen = np.flatnonzero(free)[: displaced.sum()]
        if len(chosen) == displaced.sum():
            break
        if half * spacing > 2 * max(plan.ground.half_size) or half > 4096:
            raise InputError(f"{dotted(['herds', herd.name])}: there is no room for it at {tick / c.SECOND:g} s")
        half *= 2
    own["x"][displaced], own["y"][displaced] = spots[0][chosen], spots[1][chosen]
    own["look"] = put(own["look"], LOOK, presence=c.ON_FIELD)


def _is_free(
    plan: Plan, number: int, spots: Positions, bodies: NDArray[Any], ground: GroundMap | None
) -> NDArray[np.bool_]:
    x, y = spots
    free = (np.abs(x) <= plan.ground.half_size[0]) & (np.abs(y) <= plan.ground.half_size[1])
    if ground:
        free &= ground.region_at(x, y) != 0
    if not len(bodies):
        return np.asarray(free)
    standing = np.flatnonzero(is_standing(bodies))
    radii = np.array([herd.radius for herd in plan.herds])[np.searchsorted(plan.offsets, standing, "right") - 1]
    for radius in np.unique(radii).tolist():
        others = bodies[standing[radii == radius]]
        contact = radius + plan.herds[number].radius
        box = np.array([x.min() - contact, y.min() - contact, x.max() + contact, y.max() + contact])
        near = within((others["x"].astype(np.int64), others["y"].astype(np.int64)), box)
        free &= ~crowded(spots, near, contact - c.METRE // 256)
    return np.asarray(free)
