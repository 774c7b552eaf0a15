"""Each section's footprint as convex pieces, less what stands in its place. Corners run counter-clockwise."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warherd._render.castle.works import NOTHING, Works, overlapping
from warherd._render.noise import Floats
from warherd._render.outlines import area, trapezoids

# Plain tuples: a piece has too few corners for arrays to pay.
Convex = list[tuple[float, float]]
Line = tuple[float, float, float]  # its inner side is where a x + b y + c is above 0

_HAIR = 1e-4


class Piece(NamedTuple):
    section: int
    corners: Convex


def counter_clockwise(outline: Floats) -> Floats:
    """And with no corner twice."""
    outline = outline[np.linalg.norm(np.roll(outline, -1, axis=0) - outline, axis=1) > _HAIR]
    return np.asarray(outline if area(outline) > 0 else outline[::-1])


def pieces_of(works: Works, number: int) -> list[Piece]:
    features, place = works.scenery.features, works.order.index(number)
    parts = _convex_parts(features[number].outline)
    for index in np.flatnonzero(overlapping(works.boxes[:place], works.boxes[place])):
        for cutter in map(_lines, _convex_parts(features[works.order[index]].outline)):
            parts = [rest for part in parts for rest in _without(part, cutter)]
    sections = works.sections_of(number).tolist()
    pieces = [] if sections else [Piece(NOTHING, part) for part in parts]
    for section in sections:
        heart = works.hearts[section]
        others = sorted(works.hearts[sections].tolist(), key=lambda other: math.dist(other, heart))[1:]
        lines = [_line(*(heart - other), *(heart + other) / 2) for other in others]
        pieces += [Piece(section, kept) for part in parts if (kept := _within(part, lines))]
    return pieces


def sliced(part: Convex, way: tuple[float, float], cuts: Floats) -> Iterator[tuple[int, Convex]]:
    """Cut wherever the distance along a unit vector is one of `cuts`, with how many of those lie before each slice."""
    a, b = way
    along = [a * x + b * y for x, y in part]
    first, last = np.searchsorted(cuts, (min(along), max(along))).tolist()
    for index, cut in enumerate(cuts[first:last].tolist(), first):
        if before := _clipped(part, (-a, -b, cut)):
            yield index, before
        part = _clipped(part, (a, b, -cut))
    if part:
        yield last, part


def diced(part: Convex, side: float) -> list[Convex]:
    """In squares, so that it can follow the ground."""
    parts = [part]
    for way, values in zip(((1, 0), (0, 1)), zip(*part, strict=True), strict=True):
        cuts = side * np.arange(min(values) // side, max(values) // side + 1)
        parts = [each for whole in parts for _, each in sliced(whole, way, cuts)]
    return parts


def _convex_parts(outline: Floats) -> list[Convex]:
    outline = counter_clockwise(outline)
    runs = (np.roll(outline, -1, axis=0) - outline) @ np.array([1, 1j])
    turns = np.angle(np.roll(runs, -1) / runs)
    is_convex = (turns > -_HAIR).all() and turns.sum() < 7
    parts = [outline] if is_convex else map(counter_clockwise, trapezoids(_with_crossings(outline, runs)))
    return [[(x, y) for x, y in part.tolist()] for part in parts if len(part) > 2]


def _with_crossings(outline: Floats, runs: NDArray[np.complex128]) -> Floats:
    """With a corner wherever it crosses itself. `runs` are its edges."""
    apart = (outline - outline[:, None]) @ np.array([1, 1j])
    slants = (runs[:, None].conj() * runs).imag
    shares = (apart.conj() * runs).imag / np.where(np.abs(slants) < _HAIR, np.inf, slants)
    is_within = (shares > _HAIR) & (shares < 1 - _HAIR)
    edges, others = np.nonzero(is_within & is_within.T)
    order = np.lexsort((shares[edges, others], edges))
    edges, offsets = edges[order], (runs[edges] * shares[edges, others])[order]
    return np.insert(outline, edges + 1, outline[edges] + np.column_stack([offsets.real, offsets.imag]), axis=0)


def _line(a: float, b: float, x: float, y: float) -> Line:
    """Through (x, y), with (a, b) pointing inward."""
    size = max(math.hypot(a, b), 1e-12)
    return float(a / size), float(b / size), float(-(a * x + b * y) / size)


def _lines(part: Convex) -> list[Line]:
    return [_line(y0 - y1, x1 - x0, x0, y0) for (x0, y0), (x1, y1) in pairwise([*part, part[0]])]


def _clipped(part: Convex, line: Line) -> Convex:
    a, b, c = line
    depths = [a * x + b * y + c for x, y in part]
    if max(depths, default=0) <= _HAIR:
        return []
    if min(depths) >= -_HAIR:
        return part
    kept = []
    (x0, y0), last = part[-1], depths[-1]
    for (x, y), depth in zip(part, depths, strict=True):
        if min(last, depth) < -_HAIR and max(last, depth) > _HAIR:
            share = last / (last - depth)
            kept.append((x0 + (x - x0) * share, y0 + (y - y0) * share))
        if depth >= -_HAIR:
            kept.append((x, y))
        x0, y0, last = x, y, depth
    return kept


def _within(part: Convex, lines: list[Line]) -> Convex:
    for line in lines:
        if not (part := _clipped(part, line)):
            break
    return part


def _without(part: Convex, cutter: list[Line]) -> list[Convex]:
    if not _within(part, cutter):
        return [part]
    rests = []
    for a, b, c in cutter:
        rests.append(_clipped(part, (-a, -b, -c)))
        part = _clipped(part, (a, b, c))
    return [rest for rest in rests if rest]
