"""The shapes of features, as the keys of their tables."""

import math
from typing import Any

import numpy as np

from warherd._render.noise import Floats

Table = dict[str, Any]
SHAPE_KEYS = ("rect", "circle", "polygon")
_ROUND = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_MOST_CORNERS = 64


def left_of(way: Floats) -> Floats:
    return way[..., ::-1] * [-1, 1]


def unit(vector: Floats) -> Floats:
    length = math.hypot(*vector)
    return vector / length if length else np.array([1.0, 0.0])


def outline_of(table: Table) -> Floats:
    if circle := table.get("circle"):
        return np.asarray(circle[:2] + circle[2] * np.column_stack([np.cos(_ROUND), np.sin(_ROUND)]))
    if rect := table.get("rect"):
        return np.array(rect, np.float64)[[[0, 1], [2, 1], [2, 3], [0, 3]]]
    return np.array(table["polygon"], np.float64)


def circle(centre: Floats, radius: float) -> Table:
    return {"circle": _written([*centre, radius])}


def polygon(corners: Floats) -> Table:
    """A `rect` if it is one."""
    corners = corners.round(2)
    runs = np.roll(corners, -1, axis=0) - corners
    if len(corners) == 4 and ((runs == 0).sum(axis=1) == 1).all():
        return {"rect": _written([*corners.min(axis=0), *corners.max(axis=0)])}
    return {"polygon": [_written(corner) for corner in corners]}


def bar(start: Floats, end: Floats, width: float, *, capped: bool = False) -> Table:
    """A `capped` one reaches half its width past each end, so that two which share an end leave no gap."""
    along = unit(end - start) * width / 2
    start, end = (start - along, end + along) if capped else (start, end)
    aside = left_of(along)
    return polygon(np.array([start - aside, end - aside, end + aside, start + aside]))


def spine_of(outline: Floats) -> tuple[Floats, Floats] | None:
    """The ends from which `bar` would make it, capped. Both are the centre of a circle or a square."""
    centre = outline.mean(axis=0)
    if np.ptp(np.hypot(*(outline - centre).T)) > 0.03:
        return None
    if len(outline) != 4:
        return centre, centre
    short, long = sorted(np.diff(outline[:3], axis=0), key=lambda run: math.hypot(*run))
    half = (long - unit(long) * math.hypot(*short)) / 2
    return centre - half, centre + half


def moved(table: Table, shift: Floats, degrees: float = 0, pivot: Floats | None = None) -> Table:
    """The whole table, turned about the pivot and then shifted."""
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    about = np.zeros(2) if pivot is None else pivot

    def carried(points: Floats) -> Floats:
        return np.asarray((points - about) @ [[cosine, sine], [-sine, cosine]] + about + shift)

    if old := table.get("circle"):
        shape = circle(carried(np.array(old[:2], np.float64)), old[2])
    else:
        shape = polygon(carried(outline_of(table)))
    return {key: value for key, value in table.items() if key not in SHAPE_KEYS} | shape


def simplified(trail: Floats, slack: float) -> Floats:
    """The corners that matter: the one furthest from the line so far is added, until none is `slack` from it."""
    kept = [0, len(trail) - 1]
    while len(kept) < _MOST_CORNERS:
        leg = np.searchsorted(kept, np.arange(len(trail)), side="right").clip(max=len(kept) - 1)
        starts, ends = trail[np.array(kept)[leg - 1]], trail[np.array(kept)[leg]]
        away = np.hypot(*(nearest_on(starts, ends, trail) - trail).T)
        if away.max() <= slack:
            break
        kept = sorted([*kept, int(away.argmax())])
    return trail[kept]


def nearest_on(starts: Floats, ends: Floats, place: Floats) -> Floats:
    """Of each line."""
    runs = ends - starts
    along = ((place - starts) * runs).sum(axis=-1) / np.maximum((runs**2).sum(axis=-1), 1e-12)
    return np.asarray(starts + along.clip(0, 1)[..., None] * runs)


def _written(values: Any) -> list[float]:
    """To the centimetre, and whole numbers without a point."""
    rounded = (round(float(value), 2) for value in values)
    return [int(value) if value.is_integer() else value for value in rounded]
