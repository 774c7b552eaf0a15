"""Which way a herd looks when its file does not say."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from warherd._scenario.plan import HerdPlan
from warherd._schema.angles import Integers, bearing


def face_the_enemy(herds: Sequence[HerdPlan], unfaced: Sequence[bool], arrivals: Sequence[int]) -> list[HerdPlan]:
    """The unfaced look the way from their army's centre to the enemy's, so that a line stays a line.

    A herd counts those who arrive no later than it does or, if no enemy is among them, also the first enemies to come.
    """
    at, arrives = np.array([herd.at for herd in herds]), np.array(arrivals)
    side, count = np.array([(herd.team, herd.count) for herd in herds]).T
    faced = list(herds)
    for each in set(side.tolist()):
        ours, theirs = np.flatnonzero(side == each), np.flatnonzero(side != each)
        if not len(theirs):
            break
        their_at, their_arrivals = at[theirs], arrives[theirs]
        horizons = np.maximum(arrives[ours], their_arrivals.min())
        our_centres = _centres(at[ours], count[ours], arrives[ours], arrives[ours])
        their_centres = _centres(their_at, count[theirs], their_arrivals, horizons)
        ways, directs = (their_centres - our_centres) >> 8, (their_centres - at[ours]) >> 8
        # Not so for a herd that stands beside, behind or amid the enemy.
        astray = 2 * (ways * directs).sum(axis=1) <= np.abs(ways).max(axis=1) * np.abs(directs).max(axis=1)
        turning = np.array(unfaced)[ours]
        for row in np.flatnonzero(astray & turning):
            offsets = (their_at[their_arrivals <= horizons[row]] - at[ours[row]]) >> 8
            ways[row] = offsets[np.argmin((offsets**2).sum(axis=1))]
        for number, facing in zip(ours[turning].tolist(), bearing(*ways[turning].T).tolist(), strict=True):
            faced[number] = replace(herds[number], facing=facing)
    return faced


def _centres(at: Integers, count: Integers, arrives: Integers, ticks: Integers) -> Integers:
    """For each tick, the centre of the soldiers who have arrived by then. Some must have."""
    by_arrival = np.argsort(arrives)
    last = np.searchsorted(arrives[by_arrival], ticks, side="right") - 1
    weights = count[by_arrival, None]
    return np.asarray(np.cumsum(weights * at[by_arrival], axis=0)[last] // np.cumsum(weights, axis=0)[last])
