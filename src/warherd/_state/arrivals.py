"""Bringing a herd onto the field: each man on his spot or, if that is taken, beside whoever stands there."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._ground.survey import map_for
from warherd._rules import constants as c
from warherd._rules.layouts import LOOK
from warherd._scenario.checking import dotted
from warherd._scenario.placement import Positions, box_of, crowded, touching, within
from warherd._scenario.plan import Plan
from warherd._schema.angles import Integers
from warherd._schema.errors import InputError
from warherd._state.records import is_standing, put


class Arrivals:
    """Those of one tick. It changes the world's `bodies` in place."""

    def __init__(self, plan: Plan, bodies: NDArray[Any], tick: int) -> None:
        self._plan, self._bodies, self._tick = plan, bodies, tick
        self._radii = np.array([herd.radius for herd in plan.herds])

    def bring_on(self, number: int) -> None:
        own = self._rows(number)
        spots = own["x"].astype(np.int64), own["y"].astype(np.int64)
        # The herds that start the battle are known not to overlap.
        displaced = ~(self._is_free(number, spots) if self._tick else self._is_open(number, spots))
        own["look"][~displaced] = put(own["look"][~displaced], LOOK, presence=c.ON_FIELD)
        own["since"] = self._tick
        if displaced.any():
            own["x"][displaced], own["y"][displaced] = self._nearest_free(number, spots, int(displaced.sum()))
            own["look"] = put(own["look"], LOOK, presence=c.ON_FIELD)
            self._boxes[number] = box_of((own["x"], own["y"]))

    def _rows(self, number: int) -> NDArray[Any]:
        return self._bodies[slice(*self._plan.offsets[number : number + 2])]

    @cached_property
    def _boxes(self) -> Integers:
        """Of each herd, so that thousands can arrive at once without each looking at every soldier."""
        firsts, ends = self._plan.offsets[:-1], (np.minimum, np.maximum)
        return np.array([end.reduceat(self._bodies[axis], firsts) for end in ends for axis in "xy"], np.int64).T

    def _nearest_free(self, number: int, taken: Positions, wanted: int) -> Positions:
        herd, ground = self._plan.herds[number], map_for(self._plan, number)
        spacing = max(2 * herd.half_spacing, 1)
        regions = ground.region_at(*taken) if ground else np.zeros(1, np.int32)
        half = math.isqrt(herd.count) + 2
        while True:
            east, north = (axis.ravel() * spacing for axis in np.mgrid[-half : half + 1, -half : half + 1])
            order = np.argsort((east >> 8) ** 2 + (north >> 8) ** 2, kind="stable")
            spots = east[order] + herd.at[0], north[order] + herd.at[1]
            free = self._is_free(number, spots)
            if ground and regions.any():
                free &= np.isin(ground.region_at(*spots), regions)
            chosen = np.flatnonzero(free)[:wanted]
            if len(chosen) == wanted:
                return spots[0][chosen], spots[1][chosen]
            if half * spacing > 2 * max(self._plan.ground.half_size) or half > 4096:
                when = f"{self._tick / c.SECOND:g} s"
                raise InputError(f"{dotted(['herds', herd.name])}: there is no room for it at {when}")
            half *= 2

    def _is_open(self, number: int, spots: Positions) -> NDArray[np.bool_]:
        (x, y), (half_x, half_y) = spots, self._plan.ground.half_size
        on_field = (np.abs(x) <= half_x) & (np.abs(y) <= half_y)
        ground = map_for(self._plan, number)
        return np.asarray(on_field & (ground.region_at(x, y) != 0) if ground else on_field)

    def _is_free(self, number: int, spots: Positions) -> NDArray[np.bool_]:
        free = self._is_open(number, spots)
        contacts = self._radii + self._radii[number]
        box = box_of(spots) + contacts.max() * np.array([-1, -1, 1, 1])
        near = np.flatnonzero(touching(self._boxes, box))
        for contact in np.unique(contacts[near]).tolist():
            others = np.concatenate([self._standing(other, number) for other in near[contacts[near] == contact]])
            positions = others["x"].astype(np.int64), others["y"].astype(np.int64)
            free &= ~crowded(spots, within(positions, box), contact - c.METRE // 256)
        return free

    def _standing(self, other: int, arriving: int) -> NDArray[Any]:
        """At the start, the room of herds that are still to be brought on counts as taken."""
        rows = self._rows(other)
        is_due = self._tick == 0 and other != arriving and self._plan.herds[other].arrives == 0
        return rows if is_due else rows[is_standing(rows)]
