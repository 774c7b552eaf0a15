"""Bringing a herd onto the field: each man on his spot or, if that is taken, beside whoever stands there."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._ground.survey import map_for
from warherd._rules import constants as c
from warherd._rules.layouts import LOOK
from warherd._scenario.checking import dotted
from warherd._scenario.placement import Positions
from warherd._scenario.plan import Plan
from warherd._schema.errors import InputError
from warherd._state.crowd import Crowd, Lattice
from warherd._state.records import is_standing, put

_MOST_STEPS = 4096


class _Search:
    """For the free spots of a lattice that are nearest its middle. Each goes on from where the last one stopped."""

    def __init__(self, crowd: Crowd, lattice: Lattice, is_open: Callable[[Positions], NDArray[np.bool_]]) -> None:
        self._crowd, self._lattice, self._is_open = crowd, lattice, is_open
        corner = max(-lattice.west, lattice.east), max(-lattice.south, lattice.north)
        self._ring, self._last_ring = 0, math.isqrt(corner[0] ** 2 + corner[1] ** 2) + 1
        self._spare = np.zeros((0, 2), np.int64)  # the steps to all in the rings so far that were free when last tried

    def nearest(self, wanted: int) -> Positions | None:
        lattice, enough = self._lattice, wanted
        if len(self._spare):
            self._spare = self._spare[self._crowd.is_free(lattice.spots(self._spare), lattice.radius)]
        while self._ring <= self._last_ring and self._sure() < wanted:
            steps, self._ring = self._crowd.free_in_rings(lattice, self._ring, self._last_ring, enough)
            self._spare = np.concatenate([self._spare, steps[self._is_open(lattice.spots(steps))]])
            enough *= 2
        if len(self._spare) < wanted:
            return None
        east, north = self._spare.T * lattice.spacing
        return lattice.spots(self._spare[np.lexsort((north, east, (east >> 8) ** 2 + (north >> 8) ** 2))[:wanted]])

    def _sure(self) -> int:
        """How many are nearer than any still to be tried. Nearness is rounded, so those of the last ring may not be."""
        return int(np.count_nonzero((self._spare**2).sum(axis=1) <= (self._ring - 2) ** 2)) if self._ring > 1 else 0


class Arrivals:
    """Those of one tick. It changes the world's `bodies` in place."""

    def __init__(self, plan: Plan, bodies: NDArray[Any], tick: int) -> None:
        self._plan, self._bodies, self._tick = plan, bodies, tick
        self._crowd: Crowd | None = None
        self._present = np.zeros(0, np.intp)  # the ids of the crowd's first bodies
        self._searches: dict[tuple[Lattice, tuple[int, ...]], _Search] = {}

    def bring_on(self, number: int) -> None:
        herd, first = self._plan.herds[number], self._plan.offsets[number]
        own = self._bodies[first : first + herd.count]
        x, y = own["x"].astype(np.int64), own["y"].astype(np.int64)
        placed = self._is_open(number, (x, y))
        # The herds that start the battle are known not to overlap, and the room of each is taken from the first.
        if self._tick:
            placed &= self._gathered().is_free((x, y), herd.radius)
            self._gathered().add((x[placed], y[placed]), herd.radius)
        elif not placed.all():
            self._gathered().remove(np.searchsorted(self._present, first + np.flatnonzero(~placed)))
            self._searches.clear()
        if not placed.all():
            spots = self._nearest_free(number, (x, y), int(np.count_nonzero(~placed)))
            own["x"][~placed], own["y"][~placed] = spots
            self._gathered().add(spots, herd.radius)
        own["look"] = put(own["look"], LOOK, presence=c.ON_FIELD)
        own["since"] = self._tick

    def _gathered(self) -> Crowd:
        if self._crowd is None:
            plan, counts = self._plan, np.diff(self._plan.offsets)
            is_due = np.repeat(plan.arrivals == 0, counts) if self._tick == 0 else False
            self._present = np.flatnonzero(is_standing(self._bodies) | is_due)
            radii = np.repeat([herd.radius for herd in plan.herds], counts)[self._present]
            self._crowd = Crowd(len(self._present) + plan.soldiers)
            self._crowd.add((self._bodies["x"][self._present], self._bodies["y"][self._present]), radii)
        return self._crowd

    def _nearest_free(self, number: int, taken: Positions, wanted: int) -> Positions:
        """Within the first of some squares, each twice as wide as the last, that has room for them all."""
        herd, ground = self._plan.herds[number], map_for(self._plan, number)
        (x, y), (half_x, half_y) = herd.at, self._plan.ground.half_size
        spacing = max(2 * herd.half_spacing, 1)
        regions = tuple(sorted(set(ground.region_at(*taken).tolist()) - {0})) if ground else ()

        def is_open(spots: Positions) -> NDArray[np.bool_]:
            return np.isin(ground.region_at(*spots), regions) if ground and regions else self._is_open(number, spots)

        half = math.isqrt(herd.count) + 2
        while True:
            west, south, east, north = (
                min(room // spacing, half) for room in (half_x + x, half_y + y, half_x - x, half_y - y)
            )
            lattice = Lattice(x, y, spacing, herd.radius, -west, -south, east, north)
            if (lattice, regions) not in self._searches:
                self._searches[lattice, regions] = _Search(self._gathered(), lattice, is_open)
            if spots := self._searches[lattice, regions].nearest(wanted):
                return spots
            if half * spacing > 2 * max(half_x, half_y) or half > _MOST_STEPS:
                when = f"{self._tick / c.SECOND:g} s"
                raise InputError(f"{dotted(['herds', herd.name])}: there is no room for it at {when}")
            half *= 2

    def _is_open(self, number: int, spots: Positions) -> NDArray[np.bool_]:
        (x, y), (half_x, half_y) = spots, self._plan.ground.half_size
        on_field = (np.abs(x) <= half_x) & (np.abs(y) <= half_y)
        ground = map_for(self._plan, number)
        return np.asarray(on_field & (ground.region_at(x, y) != 0) if ground else on_field)
