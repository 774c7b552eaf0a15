"""The "Waypoints" of docs/terrain.md: where they stand, and the cheapest ways between them."""

from itertools import combinations
from math import isqrt

import numpy as np
from oracle.arithmetic import NARROW_METRE, bearing, minus, plus, polar, sine
from oracle.plots import FORESTS, NOT_OPEN, OBSTACLES, outline_of

MOST_WAYPOINTS = 2048
TOLL, TIGHT_TOLL = 64, 768


def fan(centre, radius, start, angle, n):
    reach = radius * 16384 // sine(angle // n // 2 + 16384)
    return [plus(centre, polar(reach, start + angle * (2 * j + 1) // (2 * n))) for j in range(n)]


def spots_off(feature, off):
    outline = outline_of(feature)
    if "circle" in feature:
        xs, ys = zip(*outline, strict=True)
        radius = (max(xs) - min(xs)) // 2
        n = 8 if radius < 10 * NARROW_METRE else 16 if radius < 40 * NARROW_METRE else 32
        yield from fan((sum(xs) // 64, sum(ys) // 64), radius + off, 0, 65536, n)
        return
    outline = [corner for j, corner in enumerate(outline) if corner != outline[j - 1]]
    if sum(outline[j - 1][0] * y - outline[j - 1][1] * x for j, (x, y) in enumerate(outline)) < 0:
        outline.reverse()
    for j, corner in enumerate(outline):
        edges = minus(corner, outline[j - 1]), minus(outline[(j + 1) % len(outline)], corner)
        before, after = (bearing(y, -x) for x, y in edges)
        angle = (after - before) % 65536
        if 0 < angle <= 32768:
            yield from fan(corner, off, before, angle, 1 if angle <= 18204 else 2)


def lattice(low, high):
    sizes = minus(high, low)
    spacing = max(isqrt(sizes[0] * sizes[1] // 96), 16 * NARROW_METRE)

    def steps(axis):
        n = max(sizes[axis] // spacing, 1)
        return [low[axis] + sizes[axis] * (2 * j + 1) // (2 * n) for j in range(n)]

    return [(x, y) for y in steps(1) for x in steps(0)]


def usable(plots, group):
    kept = {}
    for spot in group:
        if abs(spot[0]) < plots.half[0] and abs(spot[1]) < plots.half[1] and not plots.is_under_obstacle(spot):
            kept.setdefault(plots.plot_of(spot), spot)
    return list(kept.values())


def waypoints_of(plots, doors=()):
    """The spot and the toll of each, in order, but for hearts. Each door learns its number."""

    def off(types, by):
        return [spot for feature in plots.features if feature["type"] in types for spot in spots_off(feature, by)]

    groups = (
        (off(OBSTACLES, 512 + plots.berth), TOLL),
        (off(OBSTACLES, plots.berth), TIGHT_TOLL),
        (off(FORESTS, 512), TOLL),
        (lattice(plots.low, plots.high), TOLL),
    )
    waypoints = [(spot, toll) for group, toll in groups for spot in usable(plots, group)]
    most = MOST_WAYPOINTS - len(plots.floors)
    del waypoints[most - len(doors) :]
    for door in doors:
        door.waypoint = len(waypoints)
        waypoints.append((door.spot, TIGHT_TOLL))
    served = {plots.regions[plots.plot_of(spot)] for spot, _ in waypoints}
    waypoints += [(plots.centre_of(first), TOLL) for first in sorted(set(plots.regions) - served - {NOT_OPEN})]
    return waypoints[:most]


def cheapest_ways(waypoints, is_clear, effort):
    """`next` and `cost`, by pairs of waypoints. A pair that no way joins is in neither."""
    count = len(waypoints)
    onward, cost = np.tile(np.arange(count), (count, 1)), np.full((count, count), np.inf)
    np.fill_diagonal(cost, 0)
    for (a, (here, toll)), (b, (there, other_toll)) in combinations(enumerate(waypoints), 2):
        if is_clear(here, there) and is_clear(there, here):
            cost[a, b], cost[b, a] = effort(here, there) + toll + other_toll, effort(there, here) + toll + other_toll
    for via in range(count):
        round_about = cost[:, [via]] + cost[[via]]
        onward, cost = np.where(round_about < cost, onward[:, [via]], onward), np.minimum(round_about, cost)
    joined = [(a, b) for a, b in np.argwhere(cost < np.inf).tolist()]
    costs = {pair: min(int(cost[pair]) >> 6, 2**19 - 1) << 6 for pair in joined}
    return {pair: int(onward[pair]) for pair in joined}, costs
