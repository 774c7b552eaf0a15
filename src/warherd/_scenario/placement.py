"""Where herds stand: on the field, out of walls, and clear of each other."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from warherd._scenario.checking import dotted
from warherd._scenario.decks import Ramparts
from warherd._scenario.ground import lies_inside
from warherd._scenario.plan import GroundPlan, HerdPlan
from warherd._schema.angles import Integers
from warherd._schema.errors import InputError
from warherd._schema.limits import MAX_FIELD
from warherd._schema.units import METRE

Positions = tuple[Integers, Integers]
_STOOD_ON = ("forest", "stairs")
_ADVICE = {
    "rampart": "; move it clear or, to man the rampart, put its `at` on it",
    "gate": "; move it clear, or on to the rampart to one side",
}


def bounding_box(herd: HerdPlan, key: str) -> Integers:
    """West, south, east and north of its centres. One that no field could hold is refused."""
    try:
        edges = herd.edges()
        span = max(np.abs(edges.forward).max(), np.abs(edges.left).max()) * herd.half_spacing * 2
        if span > MAX_FIELD * METRE:
            raise InputError(f"the herd would span {span / METRE:,.0f} m; a field is at most {MAX_FIELD:,}")
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
    return box_of(herd.positions(edges))


def box_of(positions: Positions) -> Integers:
    x, y = positions
    return np.array([x.min(), y.min(), x.max(), y.max()])


def check_placement(herds: Sequence[HerdPlan], boxes: Integers, ground: GroundPlan) -> None:
    @functools.cache
    def positions(index: int) -> Positions:
        return herds[index].positions(herds[index].places())

    for herd, box in zip(herds, boxes, strict=True):
        if (np.abs(box) > ground.half_size * 2).any():
            west, south, east, north = box / METRE
            width, depth = (2 * half / METRE for half in ground.half_size)
            raise InputError(
                f"{dotted(['herds', herd.name, 'at'])}: the herd spans x {west:.1f} to {east:.1f} and y {south:.1f} to "
                f"{north:.1f}, which lies off the field of {width:g} by {depth:g} m, centred on 0, 0"
            )
    present = np.array([herd.known_arrival == 0 for herd in herds])
    # Those on ramparts are known to fit them. One on stairs may reach on to theirs.
    ramparts = Ramparts(ground.features, ground.half_size)
    is_up = np.array([bool(ramparts.numbers and ramparts.deck_at(herd.at)) for herd in herds])
    is_on_stairs = np.array([any(ground.features[n].type == "stairs" for n in ramparts.under(h.at)) for h in herds])
    for number, feature in sorted(enumerate(ground.features, 1), key=lambda each: each[1].type != "gate"):
        below = present & ~is_up & ~(is_on_stairs & (feature.type == "rampart"))
        extent = np.concatenate([np.min(feature.outline, axis=0), np.max(feature.outline, axis=0)])
        for index in np.flatnonzero(below & touching(boxes, extent) & (feature.type not in _STOOD_ON)).tolist():
            if caught := int(lies_inside(feature, *within(positions(index), extent)).sum()):
                raise InputError(
                    f"{dotted(['herds', herds[index].name, 'at'])}: {caught:,} of its soldiers stand in the "
                    f"{feature.type} of field.features.{number}{_ADVICE.get(feature.type, '')}"
                )
    bodies = boxes + np.outer([herd.radius for herd in herds], [-1, -1, 1, 1])
    for first in np.flatnonzero(present).tolist():
        for second in np.flatnonzero(present[:first] & touching(bodies[:first], bodies[first])).tolist():
            contact = herds[first].radius + herds[second].radius
            margin = np.array([-contact, -contact, contact, contact])
            near = within(positions(first), boxes[second] + margin), within(positions(second), boxes[first] + margin)
            # Spacing is rounded, so bodies set edge to edge may cross by a hair.
            if crowded(*near, contact - METRE // 256).any():
                raise InputError(
                    f"{dotted(['herds', herds[first].name, 'at'])}: the herd overlaps {herds[second].name!r}; "
                    "move one of them, or change its width"
                )


def touching(boxes: Integers, box: Integers) -> Integers:
    return np.asarray(((boxes[:, :2] <= box[2:]) & (boxes[:, 2:] >= box[:2])).all(axis=1))


def within(positions: Positions, box: Integers) -> Positions:
    x, y = positions
    kept = (x >= box[0]) & (y >= box[1]) & (x <= box[2]) & (y <= box[3])
    return x[kept], y[kept]


def crowded(points: Positions, others: Positions, distance: int) -> NDArray[np.bool_]:
    """Which points are nearer than a distance to any of the others."""
    result = np.zeros(len(points[0]), bool)
    if not (len(result) and len(others[0])):
        return result
    keys, wanted = ((x // distance << 32) + y // distance for x, y in (others, points))
    by_key = np.argsort(keys)
    keys = keys[by_key]
    for east in (0, -1, 1):
        begin, end = (np.searchsorted(keys, wanted + (east << 32) + north) for north in (-1, 2))
        left = np.flatnonzero(~result & (begin < end))
        while len(left):
            other = by_key[begin[left]]
            dx, dy = others[0][other] - points[0][left], others[1][other] - points[1][left]
            result[left] = dx * dx + dy * dy < distance * distance
            begin[left] += 1
            left = left[~result[left] & (begin[left] < end[left])]
    return result
