"""The two-legged skeleton, and how controls pose it. It is sculpted standing straight, with its arms hanging."""

from dataclasses import dataclass

import numpy as np

from warherd._characters.figures.acting import Curves, Frames, Pose, limb
from warherd._characters.figures.sculpting import SIDES, Sculpture, Vector
from warherd._characters.model import Floats
from warherd._characters.transforms import affine, moved, rotated, rotation_from_angles

ANKLE, KNEE, HIP, WAIST, SHOULDER, NECK = 0.09, 0.5, 0.92, 1.05, 1.42, 1.52
TOE = 0.18  # ahead of the ankle

# Angles are in the figure's axes, not the parent's, so a head stays level however the chest turns.
GUARD: Pose = {
    "hips": (0, 0, 0.87),
    "pelvis": (-18, 2, 0),
    "chest": (-10, 5, 0),
    "head": (0, 0, 0),
    "left_toe": (0.34, 0.17, 0),
    "left_foot": (4, 0, 0),
    "right_toe": (-0.02, -0.27, 0),
    "right_foot": (-32, 0, 0),
    "knees": (1, 0.1, 0),  # the way that the left one bends, in the pelvis's axes
    "left_hand": (0.32, 0.2, -0.3),  # from between the shoulders
    "right_hand": (0.22, -0.34, -0.34),
    "left_elbow": (-0.6, 0.6, -0.7),  # the way that it bends, in the chest's axes
    "right_elbow": (-0.6, -0.6, -0.7),
    "left_aim": (14, -4, 0),  # of what the hand holds, which is sculpted at the origin, pointing along x
    "right_aim": (-6, -58, 0),
    "left_slip": (0, 0, 0),  # from the hand to what it held; the ground stops a fall
    "right_slip": (0, 0, 0),
}


@dataclass(frozen=True)
class Biped:
    shoulders: float = 0.245  # from the middle
    hips: float = 0.1
    upper_arm: float = 0.29
    forearm: float = 0.31  # to the middle of the fist

    def bones(self) -> dict[str, Vector]:
        bones: dict[str, Vector] = {"pelvis": (0, 0, HIP), "chest": (0, 0, WAIST), "head": (0, 0, NECK)}
        for side, sign in SIDES:
            bones |= {
                f"{side}_thigh": (0, sign * self.hips, HIP),
                f"{side}_shin": (0, sign * self.hips, KNEE),
                f"{side}_foot": (0, sign * self.hips, ANKLE),
                f"{side}_arm": (0, sign * self.shoulders, SHOULDER),
                f"{side}_forearm": (0, sign * self.shoulders, SHOULDER - self.upper_arm),
                f"{side}_grip": (0, 0, 0),
            }
        return bones

    def solve(self, clay: Sculpture, curves: Curves) -> Frames:
        pelvis = affine(rotation_from_angles(curves["pelvis"]), curves["hips"])
        chest = affine(rotation_from_angles(curves["chest"]), moved(pelvis, (0, 0, WAIST - HIP)))
        head = affine(rotation_from_angles(curves["head"]), moved(chest, (0, 0, NECK - WAIST)))
        frames = {"pelvis": pelvis, "chest": chest, "head": head}
        for side, sign in SIDES:
            sole = rotation_from_angles(curves[f"{side}_foot"])
            ankle = _above(curves[f"{side}_toe"] + rotated(sole, (-TOE, 0, ANKLE)), 0.08)
            bend = rotated(pelvis, curves["knees"] * (1, sign, 1)) + sole[..., 0]
            hip = moved(pelvis, (0, sign * self.hips, 0))
            thigh, shin, foot = limb(hip, ankle, bend, (HIP - KNEE, KNEE - ANKLE), 1)

            shoulder = moved(chest, (0, sign * self.shoulders, SHOULDER - WAIST))
            target = _above(moved(chest, (0, 0, SHOULDER - WAIST)) + curves[f"{side}_hand"], 0.06)
            bend = rotated(chest, curves[f"{side}_elbow"])
            arm, forearm, fist = limb(shoulder, target, bend, (self.upper_arm, self.forearm), -1)
            aim, held = rotation_from_angles(curves[f"{side}_aim"]), fist[:, :3, 3] + curves[f"{side}_slip"]
            held[:, 2] = np.maximum(held[:, 2], -(aim[:, 2] @ clay.points(f"{side}_grip").T).min(1))
            frames |= {
                f"{side}_thigh": thigh,
                f"{side}_shin": shin,
                f"{side}_foot": affine(sole, foot[:, :3, 3]),
                f"{side}_arm": arm,
                f"{side}_forearm": forearm,
                f"{side}_grip": affine(aim, held),
            }
        return frames


def reach_for(curves: Curves, side: str, points: Floats, share: Floats | float = 1.0) -> None:
    """Take a hand, by a share of the way, to these points in the figure's space."""
    away = points - between_shoulders(curves) - curves[f"{side}_hand"]
    curves[f"{side}_hand"] = curves[f"{side}_hand"] + away * np.reshape(share, (-1, 1))


def between_shoulders(curves: Curves) -> Floats:
    waist = curves["hips"] + rotated(rotation_from_angles(curves["pelvis"]), (0, 0, WAIST - HIP))
    return waist + rotated(rotation_from_angles(curves["chest"]), (0, 0, SHOULDER - WAIST))


def _above(points: Floats, height: float) -> Floats:
    return np.asarray(np.maximum(points, (-np.inf, -np.inf, height)))
