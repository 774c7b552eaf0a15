"""What the siege engines share: a rig of rigid pieces, wheels, and a crew.

Each piece has two controls: its angles, under its own name, and under `NAME_at` a shift from where it was sculpted.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from warherd._characters.figures import anatomy, moves, palette
from warherd._characters.figures.acting import GONE, PHASES, Curves, Frames, Key, Pose, key, scaled
from warherd._characters.figures.anatomy import MAN
from warherd._characters.figures.biped import GUARD
from warherd._characters.figures.sculpting import UPRIGHT, Ring, Sculpture, Vector, placed
from warherd._characters.model import Floats
from warherd._characters.transforms import affine, inverse, moved, rotation_from_angles

WHEEL = 0.48  # its radius
STRIDE = 2 * np.pi * WHEEL / 3  # a wheel looks the same after a third of a turn, in which the crew takes two steps
STILL = (0, 0, 0)

# `station` is where he is, and `bearing` how he is turned. His other controls are as if he were alone.
CREWMAN: Pose = {**GUARD, "station": STILL, "bearing": STILL, "armed": STILL}
LEANING: Pose = {"hips": (0.16, 0, 0.84), "pelvis": (0, 16, 0), "chest": (0, 27, 0), "head": (0, 6, 0)}


class Piece(NamedTuple):
    pivot: Vector
    parent: str | None = "frame"


@dataclass(frozen=True)
class Machine:
    pieces: Mapping[str, Piece]  # each after its parent
    crew: tuple[str, ...]
    man: Sculpture

    def bones(self) -> dict[str, Vector]:
        men = {f"{name}.{bone}": at for name in self.crew for bone, at in MAN.bones().items()}
        return {name: piece.pivot for name, piece in self.pieces.items()} | men

    def at_rest(self) -> Pose:
        return {control: STILL for name in self.pieces for control in (name, f"{name}_at")}

    def wheels(self) -> list[str]:
        return [name for name in self.pieces if name.endswith("wheel")]

    def sculpt_wheels_and_crew(self, clay: Sculpture) -> None:
        clay.begin("wheels")
        for name in self.wheels():
            _wheel(clay, name, self.pieces[name].pivot)
        clay.begin("crew")
        for name in self.crew:
            clay.include(self.man, f"{name}.")

    def manned(self, curves: Curves, *men: Curves) -> Curves:
        """The engine's curves, and those of each of its crew."""
        named = zip(self.crew, men, strict=True)
        return curves | {f"{name}.{control}": curve for name, his in named for control, curve in his.items()}

    def roll(self, curves: Curves) -> None:
        for name in self.wheels():
            curves[name] = np.outer(PHASES, (0, np.degrees(STRIDE / WHEEL), 0))

    def shed_wheels(self, first: float, way: int) -> list[Key]:
        """One after another they lean out and fall flat, those on the left first if `way` is 1."""
        keys = []
        for number, name in enumerate(self.wheels()):
            x, y, _ = self.pieces[name].pivot
            out, start = np.sign(y), first + 0.04 * number + 0.14 * (y * way < 0)
            fallen = {name: (14 * np.sign(x) * way, 0, -88 * out), f"{name}_at": (0.15 * x, 0.5 * out, -0.1)}
            keys += [key(start, **{name: STILL, f"{name}_at": STILL}), key(start + 0.4, **fallen)]
        return keys

    def solve(self, clay: Sculpture, curves: Curves) -> Frames:
        frames: Frames = {}
        for name, (pivot, parent) in self.pieces.items():
            home = np.subtract(pivot, self.pieces[parent].pivot if parent else STILL)
            frame = affine(rotation_from_angles(curves[name]), home + curves[f"{name}_at"])
            frames[name] = frame = frames[parent] @ frame if parent else frame
            # The ground stops whatever falls.
            lowest = (frame[:, 2, :3] @ (clay.points(name) - pivot).T).min(1) + frame[:, 2, 3]
            frame[:, 2, 3] -= np.minimum(lowest, 0)
        for name in self.crew:
            his = {control: curves[f"{name}.{control}"] for control in CREWMAN}
            bones = MAN.solve(self.man, his)
            bones["right_grip"] = scaled(bones["right_grip"], np.maximum(his["armed"][:, :1], GONE))
            frames |= {f"{name}.{bone}": station_of(his) @ frame for bone, frame in bones.items()}
        return frames


def station_of(his: Curves) -> Floats:
    return affine(rotation_from_angles(his["bearing"]), his["station"])


def seen_by(his: Curves, points: Floats) -> Floats:
    """Points of the engine's space, in a crewman's own."""
    return moved(inverse(station_of(his)), points)


def delayed(curves: Curves, poses: int) -> Curves:
    """A loop that is so many poses behind."""
    order = (np.arange(len(PHASES)) - poses) % (len(PHASES) - 1)
    return {control: curve[order] for control, curve in curves.items()}


def trudge(stance: Pose, behind: int) -> Curves:
    walk = moves.stride_out({**stance, **LEANING}, stride=STRIDE, duty=0.6, lift=0.1, arm_swing=(0, 0))
    return delayed(walk.curves, behind)


def crewman() -> Sculpture:
    """A labourer in his shirt sleeves and an iron cap."""
    clay = Sculpture()
    anatomy.legs(clay, palette.HODDEN, palette.LEATHER, palette.TAN)
    anatomy.arms(clay, palette.LINEN, palette.SKIN, palette.SKIN)
    anatomy.torso(clay, palette.SIDE, palette.SIDE_DULL, palette.LEATHER)
    anatomy.skirt(clay, palette.SIDE, palette.SIDE_DULL, palette.SIDE_DARK, bottom=0.74)
    anatomy.belt(clay)
    anatomy.face(clay, palette.BROWN_HAIR, beard=True)
    cap = Ring(0.008, 0, 1.7, 0.118, 0.11), Ring(0.008, 0, 1.73, 0.118, 0.11, palette.STEEL)
    crown = Ring(0.006, 0, 1.785, 0.09, 0.084), Ring(0.004, 0, 1.815, 0.03, 0.03)
    clay.tube("head", palette.LEATHER, *cap, *crown, axis=UPRIGHT)
    return clay


def _wheel(clay: Sculpture, bone: str, hub: Vector) -> None:
    # Wear on its facets would jump when the clip starts again.
    oak, ash, iron = (dye._replace(worn=False) for dye in (palette.OAK, palette.ASH, palette.IRON))
    tyre = WHEEL * np.cos(np.pi / 12)  # to its flats
    profile = [(0.055, tyre - 0.11, oak), (0.055, tyre - 0.025, iron), (0.06, tyre, iron), (-0.06, tyre, iron)]
    profile += [(-0.055, tyre - 0.025, oak), (-0.055, tyre - 0.11, oak), profile[0]]
    rim = (Ring(0, y, 0, radius, radius, dye) for y, radius, dye in profile)
    clay.tube(bone, oak, *rim, sides=12, axis=(0, 1, 0), place=placed(hub), hollow=True)
    for angle in (0, 60, 120):
        clay.box(bone, ash, hub, (0.07, 0.06, 2 * tyre - 0.2), (0, angle, 0))
    nave = [(-0.11, 0.06, iron), (-0.06, 0.105, oak), (0.06, 0.105, iron), (0.11, 0.06, iron)]
    clay.tube(bone, iron, *(Ring(0, y, 0, radius, radius, dye) for y, radius, dye in nave), sides=6, place=placed(hub))
