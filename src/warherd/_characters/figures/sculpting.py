"""Low-poly modelling: closed tubes through rings, boxes and plates, shaded flat and bound to named bones."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from warherd._characters.colors import to_linear
from warherd._characters.figures.palette import Dye
from warherd._characters.model import Floats, Part
from warherd._characters.transforms import affine, moved, rotation_from_angles, unit

Vector = tuple[float, float, float]
# One bone, or two with the second one's share, or a rule that gives those for a point.
Blend = tuple[str, str, float]
Binding = str | Blend | Callable[[Floats], Blend]

SIDES = (("left", 1), ("right", -1))
UPRIGHT, LENGTHWISE = (0, 0, 1), (1, 0, 0)

# A square with cut corners reads as sturdier than a regular octagon, and leaves a flat front for faces and emblems.
_CHAMFERED = np.array([(1, -0.52), (1, 0.52), (0.52, 1), (-0.52, 1), (-1, 0.52), (-1, -0.52), (-0.52, -1), (0.52, -1)])


class Ring(NamedTuple):
    """A cross-section. Its dye and binding hold until a later ring changes them."""

    x: float
    y: float
    z: float
    depth: float  # half its size in x, for an upright tube, or in z for one that lies lengthwise
    width: float  # half its size in y
    dye: Dye | None = None
    binding: Binding | None = None


class _Face(NamedTuple):
    points: Floats
    blends: list[Blend]
    dye: Dye


def placed(at: Vector, angles: Vector = (0, 0, 0)) -> Floats:
    return affine(rotation_from_angles(angles), at)


class Sculpture:
    def __init__(self) -> None:
        self._parts: dict[str, list[_Face]] = {}
        self.begin("body")

    def begin(self, part: str) -> None:
        """What is added from now on belongs to this part."""
        self._faces = self._parts.setdefault(part, [])

    def tube(
        self,
        binding: Binding,
        dye: Dye,
        *rings: Ring,
        sides: int = 8,
        axis: Vector | None = None,
        pattern: Callable[[int, int], Dye | None] = lambda segment, side: None,
        place: Floats | None = None,
        ragged: float = 0,
        hollow: bool = False,
    ) -> None:
        """Rings stand across `axis`, or else across their path. Side 0 is the front, or the top.

        `ragged` pulls every other corner of the last ring further along. A `hollow` one has no ends, and its last ring
        must be its first again.
        """
        centres = np.array([ring[:3] for ring in rings], float)
        course = unit(axis or centres[-1] - centres[0])
        tangents = np.tile(course, (len(rings), 1)) if axis else unit(np.gradient(centres, axis=0))
        reference = np.array((0, 0, 1) if abs(course[1]) > 0.8 else (0, 1, 0))
        across = unit(reference - tangents * (tangents @ reference)[:, None])
        front = np.cross(across, tangents) * (1 if np.cross(reference, course) @ (1, 0, 1) >= 0 else -1)
        turns = (np.arange(sides) - 0.5) * 2 * np.pi / sides
        outline = _CHAMFERED if sides == 8 else np.column_stack([np.cos(turns), np.sin(turns)]) / np.cos(np.pi / sides)
        loops, dyes, bindings = [], [], []
        for index, ring in enumerate(rings):
            dye, binding = ring.dye or dye, ring.binding or binding
            loops.append(centres[index] + outline @ np.array([front[index] * ring.depth, across[index] * ring.width]))
            dyes.append([pattern(index, side) or dye for side in range(sides)])
            bindings.append(binding)
        loops[-1][::2] += ragged * unit(centres[-1] - centres[0])
        self._skin(np.array(loops), bindings, dyes, None if hollow else (rings[0].dye or dyes[0][0], dye), place)

    def beam(self, binding: Binding, dye: Dye, start: Vector, end: Vector, thickness: float, sides: int = 4) -> None:
        self.tube(binding, dye, *(Ring(*at, thickness / 2, thickness / 2) for at in (start, end)), sides=sides)

    def box(self, binding: Binding, dye: Dye, at: Vector, size: Vector, angles: Vector = (0, 0, 0)) -> None:
        depth, width, half = (extent / 2 for extent in size)
        rings = Ring(0, 0, -half, depth, width), Ring(0, 0, half, depth, width)
        self.tube(binding, dye, *rings, sides=4, place=placed(at, angles))

    def spike(self, binding: Binding, dye: Dye, base: Vector, tip: Vector, radius: float) -> None:
        self.tube(binding, dye, Ring(*base, radius, radius), Ring(*tip, 0, 0), sides=4)

    def plate(
        self,
        binding: Binding,
        dye: Dye,
        outline: Sequence[tuple[float, float]],
        thickness: float,
        place: Floats,
        back: Dye | None = None,
    ) -> None:
        """An outline in y and z, all in sight of its first corner, that stands out along x."""
        loops = np.array([[(x, y, z) for y, z in outline] for x in (0, thickness)])
        self._skin(loops, [binding] * 2, [[dye] * len(outline)], (back or dye, dye), place)

    def _skin(
        self,
        loops: Floats,
        bindings: list[Binding],
        dyes: list[list[Dye]],
        ends: tuple[Dye, Dye] | None,
        place: Floats | None,
    ) -> None:
        count, sides = loops.shape[:2]
        points = loops.reshape(-1, 3) if place is None else moved(place, loops.reshape(-1, 3))
        blends = [_blend(bindings[index // sides], point) for index, point in enumerate(points)]
        caps = list(range(sides))[::-1], list(range(len(points) - sides, len(points)))
        polygons = list(zip(caps, ends, strict=True)) if ends else []
        for ring, side in np.ndindex(count - 1, sides):
            here, after = ring * sides + side, ring * sides + (side + 1) % sides
            polygons.append(([here, after, after + sides, here + sides], dyes[ring][side]))
        fans = [(corners[0], b, c) for corners, _ in polygons for b, c in pairwise(corners[1:])]
        outward = 1 if np.linalg.det((points - points.mean(0))[np.array(fans)]).sum() > 0 else -1
        spots = [tuple(point) for point in points.round(6).tolist()]
        for corners, dye in polygons:
            distinct = list({spots[corner]: corner for corner in corners}.values())
            if len(distinct) > 2:
                start = distinct.index(min(distinct))
                distinct = [distinct[(start + outward * step) % len(distinct)] for step in range(len(distinct))]
                self._faces.append(_Face(points[distinct], [blends[corner] for corner in distinct], dye))

    def faces(self) -> list[_Face]:
        return [face for faces in self._parts.values() for face in faces]

    def include(self, other: "Sculpture", prefix: str) -> None:
        """Add a copy of all of another to this part, on bones whose names have a prefix."""
        for face in other.faces():
            blends = [(prefix + first, prefix + second, share) for first, second, share in face.blends]
            self._faces.append(face._replace(blends=blends))

    def points(self, bone: str) -> Floats:
        """The corners of the faces that hang wholly on a bone."""
        faces = (face for face in self.faces() if face.blends[0][0] == bone)
        owned = [face.points for face in faces if all(blend[:2] == (bone, bone) for blend in face.blends)]
        return np.concatenate(owned) if owned else np.zeros((1, 3))

    def parts(self, bones: Mapping[str, int]) -> tuple[Part, ...]:
        return tuple(_part(name, faces, bones) for name, faces in self._parts.items() if faces)


def _blend(binding: Binding, point: Floats) -> Blend:
    if isinstance(binding, str):
        return binding, binding, 0.0
    return binding(point) if callable(binding) else binding


def _part(name: str, faces: list[_Face], bones: Mapping[str, int]) -> Part:
    sizes = np.array([len(face.points) for face in faces])
    starts = np.cumsum(sizes) - sizes
    positions = np.concatenate([face.points for face in faces])
    fans = zip(starts.tolist(), sizes.tolist(), strict=True)
    triangles = np.array([(start, start + i, start + i + 1) for start, size in fans for i in range(1, size - 1)])
    a, b, c = positions[triangles.T]
    normals = unit(np.add.reduceat(np.cross(b - a, c - a), np.cumsum(sizes - 2) - (sizes - 2)))
    # Facets differ a little, as if worn, and those that face down are grimy.
    tone = 0.93 + 0.07 * np.cos(np.arange(len(faces)) * 2.4) + 0.15 * np.minimum(normals[:, 2], 0)
    tone[[not face.dye.worn for face in faces]] = 0.93
    colors = to_linear([list(face.dye.srgb.to_bytes(3)) for face in faces]) * tone[:, None]
    blends = [blend for face in faces for blend in face.blends]
    return Part(
        name,
        node=-1,
        positions=positions,
        normals=np.repeat(normals, sizes, 0),
        colors=np.repeat(np.column_stack([colors, np.ones(len(faces))]), sizes, 0),
        triangles=triangles,
        joints=np.array([(bones[first], bones[second]) for first, second, _ in blends]),
        weights=np.array([(1 - share, share) for *_, share in blends]),
        dyed=np.repeat([face.dye.side for face in faces], sizes),
    )
