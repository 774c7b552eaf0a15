"""A gate: a stone arch with battlements, timber leaves at each face, and its side's shield and pennants."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from warherd._render.castle.battlements import CREST, crenellate, runs_of
from warherd._render.castle.faces import FOOTING, STONE, TIMBER, Faces, Stuff, raised, rightward, upright
from warherd._render.castle.pieces import counter_clockwise
from warherd._render.castle.works import NOTHING, Works
from warherd._render.noise import Floats

_JAMB, _PIER = 0.28, 0.16  # within the gate's end, and beyond it, where its battlements must clear the men on the wall
_PROUD = 0.15  # of the wall's face
_LEAST_CROWN = 3.0  # a rider passes
_VOUSSOIRS = 13
_PLANK = 0.3
_MOST_PLANKS = 24  # to a leaf
_SWING = np.radians(86)
_IRON = (0.035, 0.034, 0.036)
_SHIELD = np.array([(0, -0.62), (0.33, -0.33), (0.45, 0.05), (0.45, 0.5)])


@dataclass(frozen=True)
class Gateway:
    """The box round a gate. `along` runs with the wall, and the way through is square to that."""

    middle: Floats
    along: Floats
    span: float  # both are halves
    depth: float
    height: float

    @property
    def across(self) -> Floats:
        return -rightward(self.along)

    @property
    def opening(self) -> float:
        return max(self.span - _JAMB, 0.6 * self.span)

    @property
    def crown(self) -> float:
        return max(min(0.72 * self.height, 1.5 + 2.2 * self.span), _LEAST_CROWN)

    @property
    def top(self) -> float:
        return max(self.height + 0.7, self.crown + 1.3)

    def at(self, along: ArrayLike, across: ArrayLike) -> Floats:
        return np.asarray(self.middle + np.multiply.outer(along, self.along) + np.multiply.outer(across, self.across))

    def bases(self, along: tuple[ArrayLike, ArrayLike], across: tuple[float, float]) -> Floats:
        left, right = np.sort(np.reshape(np.broadcast_arrays(*along), (2, -1)), axis=0)
        near, far = sorted(across)
        return np.stack([self.at(left, near), self.at(right, near), self.at(right, far), self.at(left, far)], axis=1)

    def arch(self, along: ArrayLike) -> Floats:
        rise = min(0.75 * self.opening, 0.42 * self.crown)
        return np.asarray(self.crown - rise + rise * np.sqrt((1 - (np.asarray(along) / self.opening) ** 2).clip(0)))

    def turned(self) -> "Gateway":
        """As seen from its other face."""
        return Gateway(self.middle, -self.along, self.span, self.depth, self.height)


def gateway_of(works: Works, number: int) -> Gateway:
    """It runs the way in which its ends meet more wall, and otherwise by its longer side."""
    feature = works.scenery.features[number]
    runs = np.roll(feature.outline, -1, axis=0) - feature.outline
    normal = rightward(runs[np.linalg.norm(runs, axis=1).argmax()])
    ways = []
    for along in (normal, rightward(normal)):
        axes = np.array([along, -rightward(along)])
        local = feature.outline @ axes.T
        span, depth = np.ptp(local, axis=0) / 2
        way = Gateway((local.min(axis=0) + local.max(axis=0)) / 2 @ axes, along, span, depth, feature.height)
        ends = [way.at(end * (span + 0.2), np.linspace(-0.95, 0.95, 15) * depth) for end in (-1, 1)]
        walled = works.at(np.concatenate(ends))[0].reshape(2, -1) != NOTHING
        ways.append((walled.any(axis=1).sum(), walled.mean().round(1), span, way))
    return max(ways, key=lambda each: each[:3])[3]


def build_gate(faces: Faces, way: Gateway, section: int, color: ArrayLike) -> None:
    """`color` is its side's, and linear."""
    wide, deep, top = way.span + _PIER, way.depth + _PROUD, way.top
    for face in (way, way.turned()):
        faces.boxes(face.bases((way.opening, wide), (-deep, deep)), (-FOOTING, top), Stuff.MASONRY, STONE, section)
        _arch(faces, face, section)
        _shield(faces, face, section, color)
        _pennant(faces, face.at(way.span - 0.35, 0), top, section, color)
    # Attackers are stopped at its faces, so a deep gateway has leaves at both.
    for face, across in ((way, 0.3 - way.depth), (way.turned(), 0.3 - way.depth)) if way.depth > 0.8 else ((way, 0),):
        for side in (-1, 1):
            _leaf(faces, face, side, across, section)
    roof = way.bases((-way.opening, way.opening), (-deep, deep))
    faces.boxes(roof, (top, top), Stuff.MASONRY, 0.5 * STONE, section, faces=(0,))
    for run in runs_of(counter_clockwise(way.bases((-wide, wide), (-deep, deep))[0])):
        crenellate(faces, run, (0, run.length), top, CREST, lambda points: np.full(len(points), section))


def _arch(faces: Faces, way: Gateway, section: int) -> None:
    """One face of it, and the vault as far as the middle."""
    deep, turn = way.depth + _PROUD, np.linspace(np.pi, 0, _VOUSSOIRS + 1)
    along = way.opening * np.cos(turn)
    curve = way.arch(along)

    def band(one: Floats, other: Floats) -> Floats:
        return np.stack([one[:-1], one[1:], other[1:], other[:-1]], axis=1)

    edge = raised(way.at(along, -deep), curve)
    faces.quads(band(edge, raised(edge[:, :2], way.top)), Stuff.MASONRY, STONE, section)
    inner = raised(way.at(along, -deep - 0.04), curve)
    faces.quads(band(raised(way.at(along, 0), curve), inner), Stuff.DRESSED, 0.6 * STONE, section)
    outer = raised(way.at(along + (_JAMB + _PIER) * np.cos(turn), -deep - 0.04), curve + 0.55 * np.sin(turn))
    tones = 1.17 + 0.13 * (-1) ** np.arange(_VOUSSOIRS)
    faces.quads(band(inner, outer), Stuff.DRESSED, tones[:, None, None] * STONE, section)


def _leaf(faces: Faces, way: Gateway, side: int, across: float, section: int) -> None:
    """Blows break its planks off short, those in the middle first."""
    count = int(np.clip(round(way.opening / _PLANK), 2, _MOST_PLANKS))
    marks = np.linspace(0, way.opening, count + 1)
    luck = np.random.RandomState(7 + side + 3 * (section + 1)).rand(count, 4)
    hung = {"hinge": way.at(side * way.opening, across), "swing": -side * _SWING}
    tall = way.arch(marks[:-1, None])
    faces.boxes(
        way.bases((side * (marks[:-1] + 0.008), side * (marks[1:] - 0.008)), (across - 0.06, across + 0.06)),
        (-0.3, tall),
        Stuff.PLANK,
        (0.75 + 0.5 * luck[:, :1, None]) * TIMBER,
        section,
        frailty=0.15 + 0.65 * luck[:, 1:2] + 0.45 * marks[:-1, None] / way.opening,
        drop=tall * (0.25 + 0.35 * luck[:, 2:3]) + 0.7 * luck[:, [3, 0, 0, 3]] - 0.3,
        **hung,
    )
    strap = way.bases((side * 0.02, side * way.opening), (across - 0.085, across + 0.085))
    for level in np.array([0.14, 0.42, 0.7]) * way.crown:
        faces.boxes(strap, (level - 0.08, level + 0.08), Stuff.SMOOTH, _IRON, section, range(6), **hung)


def _shield(faces: Faces, way: Gateway, section: int, color: ArrayLike) -> None:
    room = way.top - way.crown - 0.8
    size, middle = min(max(room, 0.9), 1.6, way.span), way.crown + 0.35 + room / 2
    for scale, out, paint in ((1.17, 0.17, (0.62, 0.5, 0.2)), (1.0, 0.19, color)):
        x, z = (size * scale * _SHIELD).T
        right, left = (raised(way.at(side * x, -way.depth - _PROUD - out), middle + z) for side in (1, -1))
        faces.quads(np.stack([left[:-1], right[:-1], right[1:], left[1:]], axis=1), Stuff.SMOOTH, paint, section)


def _pennant(faces: Faces, foot: Floats, above: float, section: int, color: ArrayLike) -> None:
    pole = foot + 0.045 * np.array([[(-1, -1), (1, -1), (1, 1), (-1, 1)]])
    faces.boxes(pole, (above, above + 3.6), Stuff.SMOOTH, 0.6 * TIMBER, section)
    out = np.linspace(0, 2.6, 8)
    points, half = foot + np.outer(out, (0.8, -0.6)), 0.5 - 0.18 * out
    cloth = upright(points[:-1], points[1:], 0, 0)
    pairs = np.stack([np.arange(7), np.arange(1, 8)], axis=1)[:, [0, 1, 1, 0]]
    cloth[..., 2] = above + 3 + half[pairs] * (-1, -1, 1, 1)
    grain = np.stack([out[pairs], cloth[..., 2]], axis=2)
    for order in (slice(None), slice(None, None, -1)):
        faces.quads(cloth[:, order], Stuff.CLOTH, color, section, grain=grain[:, order])
