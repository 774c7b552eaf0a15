"""The *works* of a field: its ramparts, stairs, gates, and walls that break. How they join, and their sections."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from warherd._scenario.outlines import Floats, crossings, distances, dot, edges_of, gap_between, holds, inward, length
from warherd._scenario.plan import FeaturePlan, Ramp, Section
from warherd._schema import limits
from warherd._schema.errors import InputError
from warherd._schema.units import METRE

SECTION_LENGTH = 8 * METRE
_TOUCH = METRE // 50
_LANDING = METRE // 2  # level, at each end of stairs
_SHORTEST_STAIRS = 3 * METRE // 2
_THINNEST = {"rampart": 3 * METRE // 2, "stairs": METRE}


def with_works_joined(features: Sequence[FeaturePlan]) -> tuple[FeaturePlan, ...]:
    """Stairs get their slope, a gate its height, and works that touch each other share their owners."""
    joined = list(features)
    works = [number for number, feature in enumerate(features) if feature.is_work]
    if len(works) > limits.MAX_SECTIONS:
        raise InputError(
            f"field.features: there are {len(works):,} ramparts, stairs, gates and walls with health; "
            f"the limit is {limits.MAX_SECTIONS}"
        )
    for number in works:
        _check_thickness(features[number], number)
    touched = _touched(features, works)
    for number in works:
        feature, others = features[number], [features[other] for other in touched[number]]
        if feature.type == "stairs":
            ramp = _ramp_of(feature, others, features, f"field.features.{number + 1}")
            joined[number] = replace(feature, ramp=ramp, height=ramp.high)
        elif feature.type == "gate" and not feature.height:
            heights = (other.height for other in others if other.type in ("wall", "rampart"))
            joined[number] = replace(feature, height=max(heights, default=round(limits.WALL_HEIGHT * METRE)))
    for number in works:
        if (side := features[number].side) is not None:
            for other in _reached_from(number, touched):
                if other == number or features[other].side is None:
                    joined[other] = replace(joined[other], owners=joined[other].owners | {side})
    return tuple(joined)


def _touched(features: Sequence[FeaturePlan], works: Sequence[int]) -> dict[int, list[int]]:
    """For each of the works, the others and the plain walls that it touches."""
    built = [number for number, feature in enumerate(features) if works and (feature.is_work or feature.type == "wall")]
    boxes = np.array([[np.min(features[n].outline, axis=0), np.max(features[n].outline, axis=0)] for n in built])
    touched = {}
    for number in works:
        low, high = boxes[built.index(number)]
        near = (
            built[n] for n in np.flatnonzero(((boxes[:, 0] <= high + _TOUCH) & (boxes[:, 1] >= low - _TOUCH)).all(1))
        )
        outline = features[number].outline
        touched[number] = [n for n in near if n != number and gap_between(outline, features[n].outline) <= _TOUCH]
    return touched


def _reached_from(number: int, touched: dict[int, list[int]]) -> list[int]:
    reached = [number]
    for each in reached:
        reached += [other for other in touched[each] if other in touched and other not in reached]
    return reached


def _depths(feature: FeaturePlan, points: Floats, ways: Floats) -> Floats:
    """From points on its edges, straight across it. Zero where an outline that crosses itself is inside out."""
    across = crossings(points + ways, ways, feature.outline).min(axis=1) + 1
    return np.where(np.isfinite(across), across, 0)


def _check_thickness(feature: FeaturePlan, number: int) -> None:
    starts, runs = edges_of(feature.outline)
    depths = _depths(feature, starts + runs / 2, inward(runs))
    thickness = depths[np.argmax(length(runs))] if len(runs) > 2 else 0
    if thickness + _TOUCH < (least := _THINNEST.get(feature.type, 2 * _TOUCH)):
        raise InputError(
            f"field.features.{number + 1}: the {feature.type} would be {thickness / METRE:.2g} m across, "
            f"and must be at least {least / METRE:.2g} m"
        )


def _ramp_of(stairs: FeaturePlan, touched: Sequence[FeaturePlan], every: Sequence[FeaturePlan], key: str) -> Ramp:
    """They rise straight toward the highest rampart that they touch, from the ground or from a lower one."""
    corners = np.array(stairs.outline, np.float64)
    centre = (corners.min(axis=0) + corners.max(axis=0))[None] / 2
    ramparts = [other for other in touched if other.type == "rampart"]
    if not ramparts:
        gaps = [gap_between(stairs.outline, other.outline) for other in every if other.type == "rampart"]
        hint = f"the nearest is {min(gaps) / METRE:.2f} m off" if gaps else "there is none, and nobody stands on a wall"
        raise InputError(f"{key}: these stairs lead nowhere; they must touch a rampart, and {hint}")
    head = min(ramparts, key=lambda other: (-other.height, distances(centre, other.outline).min()))
    starts, runs = edges_of(head.outline)
    # The edge that they reach furthest out from, among those that they touch.
    is_touched = [gap_between(stairs.outline, _segment(*edge)) <= _TOUCH for edge in zip(starts, runs, strict=True)]
    out = dot(starts - centre, inward(runs))
    edge = int(np.argmax(np.where(is_touched, out, -np.inf)))
    way = inward(runs)[edge]
    run = dot(starts[edge] - corners, way).max() if any(is_touched) else 0
    if run + _TOUCH < _SHORTEST_STAIRS:
        raise InputError(
            f"{key}: these stairs lead nowhere; they must stand out at least {_SHORTEST_STAIRS / METRE:g} m "
            f"from their rampart, and stand out {max(run, 0) / METRE:.2g} m"
        )
    top = centre[0] + way * (out[edge] - _LANDING)
    foot = top - way * (run - 2 * _LANDING)
    before = (foot - 2 * _LANDING * way)[None]
    low = max((other.height for other in ramparts if other is not head and holds(other.outline, before)[0]), default=0)
    return Ramp(_whole(foot), _whole(top), low, head.height)


def _segment(start: Floats, run: Floats) -> list[tuple[int, int]]:
    return [_whole(start), _whole(start + run)]


def _whole(point: Floats) -> tuple[int, int]:
    x, y = point.tolist()
    return round(x), round(y)


def sections_of(features: Sequence[FeaturePlan]) -> tuple[Section, ...]:
    """They are as long as they must be to stay within the limit. A gate, or a flight of stairs, is one."""
    works = {number: feature for number, feature in enumerate(features) if feature.is_work}
    total = math.fsum(math.fsum(length(edges_of(feature.outline)[1])) for feature in works.values())
    spacing = max(SECTION_LENGTH, total / 2 / limits.MAX_SECTIONS)
    while True:
        sections = [Section(number, heart) for number in works for heart in _hearts(works[number], spacing)]
        if len(sections) <= limits.MAX_SECTIONS:
            return tuple(sections)
        spacing *= 1.25


def _hearts(feature: FeaturePlan, spacing: float) -> list[tuple[int, int]]:
    """Along its edges, longest first, and halfway across it. One that is near an earlier one is left out."""
    if feature.type in ("gate", "stairs"):
        return [_whole((np.min(feature.outline, axis=0) + np.max(feature.outline, axis=0)) / 2)]
    starts, runs = edges_of(feature.outline)
    hearts = np.zeros((0, 2))
    for edge in np.argsort(-length(runs), kind="stable"):
        pieces = max(round(float(length(runs[edge])) / spacing), 1)
        points = starts[edge] + runs[edge] * (np.arange(pieces)[:, None] + 0.5) / pieces
        ways = np.tile(inward(runs[edge]), (pieces, 1))
        for point in points + ways * np.minimum(_depths(feature, points, ways), spacing)[:, None] / 2:
            if (length(hearts - point) > 0.7 * spacing).all():
                hearts = np.vstack([hearts, point])
    return list(map(_whole, hearts))
