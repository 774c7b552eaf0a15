"""What runs along the outside of a wall: its parapet and merlons, its plinth, and arrow slits."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warherd._render.castle.faces import FOOTING, STONE, Faces, Stuff, raised, rightward, upright
from warherd._render.castle.works import NOTHING, Numbers, Works
from warherd._render.noise import Floats

_SHARP = np.cos(np.radians(32))  # a gentler corner is part of a curve
_STEP = 1.5  # men step between ramparts that differ by no more
_PROBE = 0.06
_SAMPLE = 0.1
_SLIT_EVERY = 7.0
_DARK = (0.012, 0.011, 0.01)


class Style(NamedTuple):
    out: float  # how far the parapet stands out from the wall's face
    within: float  # and in
    parapet: float
    merlon: float
    pitch: float  # the width of a merlon, or of the gap between two


# Men keep 0.25 m from the edge, and show from the chest up.
WALKWAY = Style(0.14, 0.22, 0.5, 1.15, 0.92)
CREST = Style(0.08, 0.3, 0.15, 0.75, 0.92)


class Run:
    """A straight or gently curved stretch of an outline."""

    def __init__(self, points: Floats, before: Floats, after: Floats) -> None:
        """`before` and `after` are the normals of the edges that it joins."""
        self.points = points
        runs = np.diff(points, axis=0)
        self.marks = np.append(0, np.linalg.norm(runs, axis=1).cumsum())
        self.length = float(self.marks[-1])
        self.edges = rightward(runs)
        one, other = np.vstack([before, self.edges]), np.vstack([self.edges, after])
        cosines = (one * other).sum(axis=1, keepdims=True)
        self._mitres = (one + other) / np.maximum(1 + cosines, 0.4)
        self._normals = np.where(cosines > _SHARP, self._mitres, np.vstack([self.edges, self.edges[-1]]))

    def normals(self, along: Floats) -> Floats:
        return np.stack([np.interp(along, self.marks, each) for each in self._normals.T], axis=1)

    def at(self, along: Floats, out: float = 0.0) -> Floats:
        ways = self.normals(along)
        ways[along < 1e-6], ways[along > self.length - 1e-6] = self._mitres[[0, -1]]
        return np.asarray(np.stack([np.interp(along, self.marks, each) for each in self.points.T], axis=1) + out * ways)

    def bases(self, starts: Floats, ends: Floats, out: float, within: float) -> Floats:
        corners = self.at(starts, out), self.at(ends, out), self.at(ends, -within), self.at(starts, -within)
        return np.stack(corners, axis=1)


def runs_of(outline: Floats) -> list[Run]:
    normals = rightward(np.roll(outline, -1, axis=0) - outline)
    corners = np.flatnonzero((normals * np.roll(normals, 1, axis=0)).sum(axis=1) <= _SHARP).tolist() or [0]
    count = len(outline)
    return [
        Run(outline[np.arange(first, last + 1) % count], normals[first - 1], normals[last % count])
        for first, last in pairwise([*corners, corners[0] + count])
    ]


def dress(faces: Faces, works: Works, number: int, runs: list[Run], coarseness: float) -> None:
    """A rampart or a wall. `coarseness` is 1, or more where there are so many walls that details must be larger."""
    features = works.scenery.features
    height, is_rampart = features[number].height, features[number].type == "rampart"
    is_gate = np.array([feature.type == "gate" for feature in features] + [False])
    counts = [int(run.length / _SAMPLE / coarseness) + 1 for run in runs]
    samples = [(np.arange(count) + 0.5) / count * run.length for run, count in zip(runs, counts, strict=True)]
    inner, outer = (
        np.concatenate([run.at(along, out) for run, along in zip(runs, samples, strict=True)])
        for out in (-_PROBE / 4, _PROBE)
    )
    shows = works.at(inner)[0] == number
    others, _, rises = works.at(outer)
    if is_rampart:
        is_lower = rises < np.where(works.is_trodden(others), height - _STEP - 0.01, height + WALKWAY.parapet)
    else:
        is_lower = rises < height - CREST.parapet
    is_open = shows & (others == NOTHING)
    is_free = is_open | (shows & is_lower & ~is_gate[others])
    style = WALKWAY if is_rampart else CREST
    style = style._replace(pitch=style.pitch * coarseness)

    def sections(points: Floats) -> Numbers:
        return works.nearest_section(number, points)

    splits = np.cumsum(counts)[:-1]
    for run, free, bare in zip(runs, np.split(is_free, splits), np.split(is_open, splits), strict=True):
        for stretch in _stretches(free, run.length):
            crenellate(faces, run, stretch, height, style, sections)
        for stretch in _stretches(bare, run.length) if height > 2 else ():
            _plinth(faces, run, stretch, min(0.16 * height, 1.3), style.pitch, sections)
            if is_rampart and height >= 4.5:
                _slits(faces, run, stretch, height, sections)


def _stretches(mask: NDArray[np.bool_], length: float) -> Iterator[tuple[float, float]]:
    for start, end in np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2) * length / len(mask):
        if end - start > 0.15:
            yield start, end


def crenellate(
    faces: Faces,
    run: Run,
    stretch: tuple[float, float],
    height: float,
    style: Style,
    sections: Callable[[Floats], Numbers],
) -> None:
    """A merlon stands at each end, so two meet at a corner."""
    is_ring = stretch[1] - stretch[0] > run.length - 1e-6 and np.array_equal(run.points[0], run.points[-1])
    count = 2 * round((stretch[1] - stretch[0]) / style.pitch / 2 - (0 if is_ring else 0.5)) + (not is_ring)
    marks = np.linspace(*stretch, max(count, 1) + 1)
    starts, ends = marks[:-1], marks[1:]
    middles = (starts + ends) / 2
    own = sections(run.at(middles))
    bases = run.bases(starts, ends, style.out, style.within)
    under, sill = height - min(0.25, height / 4), height + style.parapet
    faces.boxes(bases, (under, sill), Stuff.MASONRY, STONE, own, faces=(1, 3))
    faces.boxes(bases, (under, sill), Stuff.DRESSED, 1.1 * STONE, own, faces=(0,))
    corbels = upright(bases[:, 0], bases[:, 1], under, under)
    corbels[:, :2] = raised(run.bases(starts, ends, -0.03, 0)[:, :2], under - 4 * style.out)
    faces.quads(corbels, Stuff.CORBELS, STONE, own, grain=((0, 0), (1, 0), (1, 1), (0, 1)))
    changes = np.diff(own, prepend=-2, append=-2) != 0
    for face, shown in ((4, changes[:-1]), (2, changes[1:])):
        faces.boxes(bases[shown], (under, sill), Stuff.MASONRY, STONE, own[shown], faces=(face,))

    bases, own, middles = bases[::2], own[::2], middles[::2]
    luck = np.sin(bases[:, 0] @ [[12.9, 39.3, 73.1], [78.2, 11.1, 52.7]]) * 4375.85 % 1
    before, after = (sections(run.at(middles + reach)) for reach in (-1.5, 1.5))
    falling = {
        "beside": np.where(before != own, before, np.where(after != own, after, NOTHING))[:, None],
        "frailty": 0.1 + 0.95 * luck[:, :1],
        "drop": (style.merlon - style.parapet) * (0.97 - 0.55 * luck[:, [1, 2, 2, 1]] ** 2),
    }
    top = height + style.merlon
    faces.boxes(bases, (sill, top), Stuff.MASONRY, STONE, own, faces=(1, 2, 3, 4), **falling)
    faces.boxes(bases, (sill, top), Stuff.DRESSED, 1.15 * STONE, own, faces=(0,), **falling)


def _plinth(
    faces: Faces,
    run: Run,
    stretch: tuple[float, float],
    tall: float,
    pitch: float,
    sections: Callable[[Floats], Numbers],
) -> None:
    start, end = stretch
    marks = np.linspace(start, end, int((end - start) / pitch / (2 if len(run.edges) == 1 else 1)) + 2)
    own = sections(run.at((marks[:-1] + marks[1:]) / 2))
    foot, face = run.at(marks, 0.3), run.at(marks, -0.03)
    quads = upright(foot[:-1], foot[1:], -FOOTING, tall)
    quads[:, 2:] = upright(face[:-1], face[1:], 0, tall)[:, 2:]
    faces.quads(quads, Stuff.MASONRY, 0.86 * STONE, own)


def _slits(
    faces: Faces, run: Run, stretch: tuple[float, float], height: float, sections: Callable[[Floats], Numbers]
) -> None:
    start, end = stretch
    count = round((end - start) / _SLIT_EVERY)
    along = start + (np.arange(count) + 0.5) / max(count, 1) * (end - start)
    own = sections(run.at(along))
    for middle in np.arange(height - 2.3, 2, -4.0)[:4]:
        for half, tall, out, stuff, color in (
            (0.26, 0.75, 0.02, Stuff.DRESSED, 1.12 * STONE),
            (0.075, 0.58, 0.035, Stuff.SMOOTH, _DARK),
        ):
            quads = upright(run.at(along - half, out), run.at(along + half, out), middle - tall, middle + tall)
            faces.quads(quads, stuff, color, own)
