"""The solid of ramparts, walls and stairs. Each section is closed all round, so any may fall and leave no hole."""

from typing import NamedTuple

import numpy as np

from warherd._render.castle.battlements import Run
from warherd._render.castle.faces import FOOTING, STONE, Faces, Stuff, rightward, upright
from warherd._render.castle.pieces import Convex, Piece, diced, sliced
from warherd._render.castle.works import Numbers, Works, rise_of
from warherd._render.noise import Floats
from warherd._schema.scenery import Feature

_DRAPE = 1.5  # the longest edge on uneven ground
_LONGEST_EDGE = 3.0  # so that a falling wall can bend
_RISER = 0.22
_MOST_STEPS = 200
_PROBE = 0.05
_FLAGSTONE = np.array([0.25, 0.228, 0.19])


class Sides(NamedTuple):
    """Short edges of a feature's sections."""

    starts: Floats
    ends: Floats
    own: Numbers  # sections
    beyond: Numbers
    height: float


def build_wall(
    faces: Faces, works: Works, number: int, pieces: list[Piece], runs: list[Run], coarseness: float
) -> Sides:
    feature, flat = works.scenery.features[number], works.ground.flat
    parts = [(section, each) for section, part in pieces for each in _draped(part, flat, coarseness)]
    longest = max(runs, key=lambda run: run.length)
    stuff, color = (Stuff.PAVING, _FLAGSTONE) if feature.type == "rampart" else (Stuff.MASONRY, STONE)
    sections = np.array([section for section, _ in parts])
    faces.tops([part for _, part in parts], feature.height, stuff, color, sections, rightward(longest.edges[0]))

    starts, ends, own = _edges(pieces, coarseness * (_LONGEST_EDGE if flat else _DRAPE))
    middles = (starts + ends) / 2
    others, beyond, _ = works.at(middles + _PROBE * rightward(ends - starts))
    inward, onward = -_PROBE * rightward(ends - starts), 0.1 * (ends - starts)
    past = works.at(np.concatenate([starts - onward + inward, ends + onward + inward]))[1].reshape(2, -1).T
    is_cut = np.ones(len(starts), bool)
    for run in runs:
        found, along = _on_run(run, starts, ends)
        is_cut[found] = False
        quads = upright(starts[found], ends[found], -FOOTING, feature.height)
        along = along[:, [0, 1, 1, 0]]
        normals = np.pad(run.normals(along.ravel()), ((0, 0), (0, 1))).reshape(-1, 4, 3)
        grain = np.stack([along, np.full_like(along, np.nan)], axis=2)
        beside = past[found][:, [0, 1, 1, 0]]
        faces.quads(quads, Stuff.MASONRY, STONE, own[found], normal=normals, grain=grain, beside=beside)
    is_inner = is_cut & (others == number) & (beyond == own)
    cut = is_cut & ~is_inner
    # A little short, or its edge would glint through the walkway.
    faces.quads(upright(starts[cut], ends[cut], -FOOTING, feature.height - 0.01), Stuff.CORE, 0.9 * STONE, own[cut])
    return Sides(starts[~is_inner], ends[~is_inner], own[~is_inner], beyond[~is_inner], feature.height)


def build_stairs(faces: Faces, feature: Feature, pieces: list[Piece]) -> None:
    """The middle of each tread lies on the ramp that men walk."""
    assert feature.ramp is not None
    foot, head = np.array(feature.ramp.foot), np.array(feature.ramp.head)
    length = float(np.linalg.norm(head - foot))
    way = (head - foot) / length if length else np.array([1.0, 0.0])
    rise = feature.height - feature.ramp.low
    count = int(np.clip(round(min(rise / _RISER, length / 0.2)), 1, _MOST_STEPS))
    cuts = foot @ way + (np.arange(count) + 0.5) / count * length
    treads = [(step, Piece(own, each)) for own, part in pieces for step, each in sliced(part, tuple(way), cuts)]
    # The lowest is a hair above what it lies on.
    levels = np.maximum(rise_of(feature, foot + np.outer([step for step, _ in treads], way) * length / count), 0.03)
    levels = np.maximum(levels, feature.ramp.low + 0.03)
    steps = [piece for _, piece in treads]
    sections = np.array([piece.section for piece in steps])
    faces.tops([piece.corners for piece in steps], levels, Stuff.DRESSED, 1.25 * _FLAGSTONE, sections, way)
    starts, ends, which = _edges([Piece(index, piece.corners) for index, piece in enumerate(steps)], np.inf)
    facing = rightward(ends - starts) @ way
    for shown, stuff, color in ((facing < -0.99, Stuff.DRESSED, 0.85 * STONE), (facing >= -0.99, Stuff.MASONRY, STONE)):
        quads = upright(starts[shown], ends[shown], -FOOTING, levels[which[shown]])
        faces.quads(quads, stuff, color, sections[which[shown]])


def _draped(part: Convex, flat: bool, coarseness: float) -> list[Convex]:
    return [part] if flat else diced(part, _DRAPE * coarseness)


def _edges(pieces: list[Piece], longest: float) -> tuple[Floats, Floats, Numbers]:
    starts = np.array([corner for _, part in pieces for corner in part])
    runs = np.array([corner for _, part in pieces for corner in (*part[1:], part[0])]) - starts
    sections = np.array([section for section, part in pieces for _ in part])
    counts = (np.linalg.norm(runs, axis=1) // longest).astype(int) + 1
    edge = np.arange(len(starts)).repeat(counts)
    nth = np.arange(len(edge)) - (counts.cumsum() - counts)[edge]
    steps = (runs / counts[:, None])[edge]
    starts = starts[edge] + steps * nth[:, None]
    return starts, starts + steps, sections[edge]


def _on_run(run: Run, starts: Floats, ends: Floats) -> tuple[Numbers, Floats]:
    """Which edges lie on a run, and how far along it their two ends are."""
    offsets = np.stack([starts, ends], axis=1)[:, :, None] - run.points[:-1]
    out, along = (offsets * run.edges).sum(axis=3), (offsets * -rightward(run.edges)).sum(axis=3)
    middle = along.mean(axis=1)
    found, edge = np.nonzero((np.abs(out) < 0.002).all(axis=1) & (middle >= 0) & (middle < np.diff(run.marks)))
    return found, run.marks[edge, None] + along[found, :, edge]
