"""A hill giant with a tree for a club, known by his bulk, his horns and his beard. Sculpted man-high, then enlarged."""

import numpy as np

from warherd._characters.character import Action
from warherd._characters.figures import anatomy, moves, palette
from warherd._characters.figures.acting import Act, Pose, assemble, key, keyed
from warherd._characters.figures.anatomy import WAIST_BLEND, draped
from warherd._characters.figures.biped import GUARD, KNEE, Biped
from warherd._characters.figures.palette import Dye
from warherd._characters.figures.sculpting import LENGTHWISE, SIDES, UPRIGHT, Ring, Sculpture, placed
from warherd._characters.model import Model

_HIDE, _BEARD, _FUR, _PALE_FUR = Dye(0xC99C7C), Dye(0xB0562A), Dye(0x5A4A3E), Dye(0x968673)
_HULK = Biped(shoulders=0.37, hips=0.15, upper_arm=0.33, forearm=0.39)
_LOOMING: Pose = {
    **GUARD,
    "hips": (0, 0, 0.86),
    "pelvis": (-12, 2, 0),
    "chest": (-8, 10, 0),
    "head": (0, 6, 0),
    "left_toe": (0.32, 0.26, 0),
    "left_foot": (14, 0, 0),
    "right_toe": (0.02, -0.33, 0),
    "left_hand": (0.12, 0.5, -0.64),
    "right_hand": (0.38, -0.44, -0.14),
    "right_aim": (6, -138, 0),
}
_READY: Pose = {**_LOOMING, "right_hand": (0.24, -0.52, -0.42), "right_aim": (-8, -50, 0)}


def model() -> Model:
    clay = Sculpture()
    _trunk(clay)
    _head(clay)
    for side, sign in SIDES:
        _leg(clay, side, sign)
        _arm(clay, side, sign)
    _club(clay)
    carriage = {**_LOOMING, "hips": (0.02, 0, 0.865), "pelvis": (0, 4, 0), "chest": (0, 13, 0)}
    walk = moves.stride_out(
        carriage, stride=1.22, seconds=1.5, duty=0.56, lift=0.13, track=0.17, roll=4, arm_swing=(0.22, 0.03)
    )
    ending = (
        key(0.82, left_hand=(0.1, 0.86, -0.4), right_hand=(-0.2, -0.84, -0.4)),
        key(0.85, left_hand=(0.1, 0.86, -0.4), right_hand=(-0.2, -0.84, -0.4), right_aim=(-25, -5, 90)),
    )
    falls = moves.deaths(_READY, seconds=1.9, girth=0.225, ending=ending)
    acts = [moves.breathe(_LOOMING, 4.4, sway=1.3), walk, _smash(), _sweep(), *falls, moves.flinch(_READY)]
    return assemble("giant", clay, _HULK.bones(), _HULK.solve, acts, height=1.8, scale=5 / 1.8)


def _trunk(clay: Sculpture) -> None:
    rings = (
        Ring(0.02, 0, 0.98, 0.2, 0.245),
        Ring(0.04, 0, 1.12, 0.235, 0.275, binding=("pelvis", "chest", 0.85)),
        Ring(0.01, 0, 1.26, 0.2, 0.28, binding="chest"),
        Ring(0.01, 0, 1.38, 0.225, 0.335),
        Ring(-0.02, 0, 1.52, 0.185, 0.31),
        Ring(-0.02, 0, 1.63, 0.11, 0.14),
    )
    clay.tube(WAIST_BLEND, _HIDE, *rings, axis=UPRIGHT)
    # A plaid over the left shoulder, so that his side shows from the front, the back and above.
    sash = Ring(0, 0, -0.075, 0.272, 0.4), Ring(0, 0, 0.075, 0.255, 0.39)
    clay.tube("chest", palette.SIDE, *sash, place=placed((0.015, -0.02, 1.3), (0, 0, 50)))
    pelt = (
        Ring(-0.04, 0, 1.67, 0.11, 0.15),
        Ring(-0.05, 0, 1.62, 0.17, 0.27, palette.SIDE),
        Ring(-0.07, 0, 1.55, 0.195, 0.37),
    )
    clay.tube("chest", _PALE_FUR, *pelt, Ring(-0.11, 0, 1.42, 0.18, 0.37), sides=12, axis=UPRIGHT, ragged=0.1)
    clay.tube(
        "pelvis",
        palette.SIDE,
        Ring(0.01, 0, 0.98, 0.2, 0.262),
        Ring(0.01, 0, 0.86, 0.22, 0.32, palette.SIDE_DULL, draped(0.4)),
        Ring(0.01, 0, 0.81, 0.224, 0.33, palette.SIDE, draped(0.55)),
        Ring(0.01, 0, 0.68, 0.23, 0.345, palette.SIDE_DARK, draped(0.85)),
        sides=12,
        axis=UPRIGHT,
        ragged=0.07,
    )
    clay.tube(WAIST_BLEND, palette.DARK_LEATHER, Ring(0.02, 0, 0.93, 0.22, 0.275), Ring(0.025, 0, 1.03, 0.228, 0.275))
    skull = Ring(0.27, 0, 0.89, 0.022, 0.03), Ring(0.27, 0, 0.96, 0.034, 0.058), Ring(0.265, 0, 1.04, 0.03, 0.046)
    clay.tube(WAIST_BLEND, palette.BONE, *skull, axis=UPRIGHT)
    for _, sign in SIDES:
        clay.box(WAIST_BLEND, palette.SHADOW, (0.3, sign * 0.024, 0.975), (0.012, 0.026, 0.028))


def _head(clay: Sculpture) -> None:
    clay.tube("head", _HIDE, Ring(0.11, 0, 1.52, 0.115, 0.112), Ring(0.11, 0, 1.72, 0.11, 0.102), axis=UPRIGHT)
    clay.tube("head", _HIDE, Ring(0.235, 0, 1.605, 0.028, 0.03), Ring(0.22, 0, 1.68, 0.006, 0.012), sides=4)
    beard = Ring(0.135, 0, 1.6, 0.1, 0.122), Ring(0.2, 0, 1.5, 0.085, 0.125), Ring(0.26, 0, 1.37, 0.04, 0.06)
    clay.tube("head", _BEARD, *beard, axis=UPRIGHT, ragged=0.07)
    clay.box("head", palette.SHADOW, (0.252, 0, 1.56), (0.02, 0.08, 0.018))
    mane = Ring(0.06, 0, 1.72, 0.08, 0.115), Ring(0.02, 0, 1.6, 0.09, 0.13)
    clay.tube("head", _BEARD, *mane, axis=UPRIGHT)
    cap = Ring(0.1, 0, 1.7, 0.132, 0.122), Ring(0.1, 0, 1.73, 0.13, 0.12, palette.MAIL), Ring(0.1, 0, 1.79, 0.09, 0.085)
    clay.tube("head", palette.IRON, *cap, Ring(0.1, 0, 1.82, 0.02, 0.02))
    for _, sign in SIDES:
        clay.box("head", palette.SHADOW, (0.217, sign * 0.047, 1.655), (0.014, 0.028, 0.018))
        clay.box("head", _BEARD, (0.222, sign * 0.05, 1.68), (0.03, 0.068, 0.022), (0, 0, sign * 20))
        clay.spike("head", palette.BONE, (0.262, sign * 0.04, 1.55), (0.275, sign * 0.05, 1.61), 0.011)
        clay.tube(
            "head",
            palette.BONE,
            Ring(0.1, sign * 0.1, 1.745, 0.034, 0.034),
            Ring(0.11, sign * 0.21, 1.77, 0.03, 0.03),
            Ring(0.14, sign * 0.27, 1.85, 0.02, 0.02),
            Ring(0.19, sign * 0.25, 1.96, 0, 0),
            sides=5,
        )


def _leg(clay: Sculpture, side: str, sign: int) -> None:
    thigh, shin, y = f"{side}_thigh", f"{side}_shin", sign * _HULK.hips
    clay.tube(
        thigh,
        _HIDE,
        Ring(0, y, 0.9, 0.125, 0.115),
        Ring(0.01, y, 0.66, 0.125, 0.118),
        Ring(0.012, y, KNEE, 0.098, 0.094, binding=(thigh, shin, 0.5)),
        Ring(-0.01, y, 0.4, 0.105, 0.1, _PALE_FUR, shin),
        Ring(-0.01, y, 0.38, 0.128, 0.122),
        Ring(-0.01, y, 0.3, 0.118, 0.112, _FUR),
        Ring(0, y, 0.22, 0.098, 0.094, palette.TAN),
        Ring(0, y, 0.19, 0.096, 0.092, _FUR),
        Ring(0, y, 0.09, 0.08, 0.08),
        axis=UPRIGHT,
    )
    anatomy.foot(clay, side, y, palette.DARK_LEATHER, 0.1)


def _arm(clay: Sculpture, side: str, sign: int) -> None:
    arm, forearm, y = f"{side}_arm", f"{side}_forearm", sign * _HULK.shoulders
    clay.tube(
        arm,
        _HIDE,
        Ring(0, y - sign * 0.04, 1.54, 0.07, 0.06),
        Ring(0, y, 1.44, 0.128, 0.12),
        Ring(0, y, 1.31, 0.105, 0.1, palette.SIDE),
        Ring(0.005, y, 1.24, 0.115, 0.102, _HIDE),
        Ring(0, y, 1.09, 0.084, 0.082, binding=(arm, forearm, 0.5)),
        Ring(0, y, 0.98, 0.104, 0.098, palette.DARK_LEATHER, forearm),
        Ring(0, y, 0.85, 0.086, 0.082, palette.IRON),
        Ring(0, y, 0.8, 0.082, 0.078, _HIDE),
        Ring(0, y, 0.79, 0.062, 0.058),
        Ring(0, y, 0.72, 0.092, 0.076),
        Ring(0, y, 0.62, 0.074, 0.06),
        axis=UPRIGHT,
    )


def _club(clay: Sculpture) -> None:
    clay.begin("club")
    clay.tube(
        "right_grip",
        palette.OAK,
        Ring(-0.17, 0, 0, 0.04, 0.04),
        Ring(0.12, 0, 0, 0.036, 0.036),
        Ring(0.48, 0.01, 0.01, 0.062, 0.06),
        Ring(0.7, 0, 0, 0.098, 0.096, palette.IRON),
        Ring(0.76, 0, 0, 0.106, 0.104, palette.OAK),
        Ring(1.0, -0.01, 0, 0.122, 0.12),
        Ring(1.1, 0, 0, 0.07, 0.07),
        sides=7,
        axis=LENGTHWISE,
    )
    for index, turn in enumerate(np.arange(8) * np.pi / 4):
        x, y, z = 0.84 + 0.13 * (index % 2), float(np.cos(turn)), float(np.sin(turn))
        clay.spike("right_grip", palette.STEEL, (x, 0.1 * y, 0.1 * z), (x, 0.2 * y, 0.2 * z), 0.024)


def _smash() -> Act:
    curves = keyed(
        _READY,
        key(0.18, right_hand=(0.12, -0.62, 0.12), right_aim=(-4, -115, 0)),
        key(0.36, hips=(-0.08, -0.05, 0.89), pelvis=(-22, -6, 0), chest=(-30, -16, -8), head=(0, 8, 0)),
        key(0.36, right_hand=(-0.16, -0.36, 0.58), right_aim=(0, -196, 0), right_elbow=(0.5, -1, 0)),
        key(0.36, left_hand=(0.5, 0.44, -0.1), left_toe=(0.38, 0.26, 0.16)),
        key(0.2, left_toe=_READY["left_toe"]),
        key(0.44, right_hand=(0.34, -0.3, 0.52), right_aim=(4, -92, 0)),
        key(0.5, hips=(0.08, 0, 0.72), pelvis=(6, 24, 0), chest=(24, 46, 6), head=(0, 22, 0), left_toe=(0.46, 0.26, 0)),
        key(0.5, right_hand=(0.2, -0.2, -0.56), right_aim=(14, 17, 0), left_hand=(-0.3, 0.6, -0.3)),
        key(0.52, right_elbow=_READY["right_elbow"]),
        key(0.66, hips=(0.08, 0, 0.71), chest=(24, 48, 6), right_hand=(0.19, -0.2, -0.55), right_aim=(14, 16, 0)),
        key(0.78, left_toe=(0.46, 0.26, 0)),
        key(0.88, left_toe=(0.39, 0.26, 0.05)),
    )
    return Act(Action.ATTACK, "attack_smash", 2.5, curves)


def _sweep() -> Act:
    curves = keyed(
        _READY,
        key(0.34, hips=(-0.05, -0.09, 0.82), pelvis=(-36, 6, 0), chest=(-66, 14, 0), head=(-14, 14, 0)),
        key(0.34, right_hand=(-0.62, -0.5, -0.14), right_aim=(-160, -24, 0), left_hand=(0.52, -0.04, -0.36)),
        key(0.43, right_hand=(0.06, -0.68, -0.46), right_aim=(-78, 10, 0), right_foot=_READY["right_foot"]),
        key(0.5, hips=(0.06, 0.02, 0.74), pelvis=(4, 18, 0), chest=(22, 38, 8), head=(4, 20, 0)),
        key(0.5, right_hand=(0.42, -0.14, -0.56), right_aim=(4, 13, 0), left_hand=(-0.1, 0.68, -0.34)),
        key(0.64, hips=(0.08, 0.08, 0.78), pelvis=(26, 12, 0), chest=(62, 24, 6), right_foot=(-6, 28, 0)),
        key(0.64, right_hand=(0.4, 0.42, -0.24), right_aim=(100, -14, 0), left_hand=(-0.5, 0.36, -0.44)),
        key(0.82, right_hand=(0.5, -0.14, -0.32), right_aim=(44, -42, 0)),
    )
    return Act(Action.ATTACK, "attack_sweep", 2.5, curves)
