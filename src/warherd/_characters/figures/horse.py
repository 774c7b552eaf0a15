"""A warhorse in its trapper: its shape, its skeleton and its gallop."""

import numpy as np

from warherd._characters.figures import palette
from warherd._characters.figures.acting import Curves, Frames, Pose, footfall, limb, wave
from warherd._characters.figures.palette import Dye
from warherd._characters.figures.sculpting import LENGTHWISE, SIDES, UPRIGHT, Ring, Sculpture, Vector, placed
from warherd._characters.transforms import affine, inverse, moved, rotated, rotation_from_angles

STRIDE = 4.27

_COAT, _MANE, _SOCK, _HOOF = Dye(0x7B4A2B), Dye(0x2A211D), Dye(0xE9E2D2), Dye(0x38322E)
_CENTRE = np.array((0, 0, 1.14))
_WITHERS, _POLL, _DOCK = (0.5, 0, 1.27), (1.0, 0, 1.86), (-0.84, 0, 1.36)
_FETLOCK, _TOE, _TRACK = 0.14, 0.1, 0.17
# Where along the body each pair of legs hangs, how high, how high its middle joint is, and which way that bends.
_PAIRS = {"fore": (0.52, 1.1, 0.56, 1), "hind": (-0.58, 1.17, 0.58, -1)}
_LEGS = [(f"{side}_{pair}", sign, *shape) for pair, shape in _PAIRS.items() for side, sign in SIDES]

STANDING: Pose = {
    "barrel_at": (0, 0, 1.135),
    "barrel": (0, 0, 0),
    "neck": (0, 0, 0),  # these three are in the barrel's axes
    "muzzle": (0, 0, 0),
    "tail": (0, 0, 0),
    "left_fore_toe": (0.68, _TRACK, 0),
    "right_fore_toe": (0.58, -_TRACK, 0),
    "left_hind_toe": (-0.62, _TRACK, 0),
    "right_hind_toe": (-0.44, -_TRACK, 0),
    **{f"{leg}_hoof": (0, 0, 0) for leg, *_ in _LEGS},
}


def bones() -> dict[str, Vector]:
    places: dict[str, Vector] = {"barrel": (0, 0, _CENTRE[2]), "neck": _WITHERS, "muzzle": _POLL, "tail": _DOCK}
    for leg, sign, x, top, middle, _ in _LEGS:
        heights = {"upper": top, "cannon": middle, "hoof": _FETLOCK}
        places |= {f"{leg}_{bone}": (x, sign * _TRACK, z) for bone, z in heights.items()}
    return places


def solve(curves: Curves) -> Frames:
    turn = rotation_from_angles(curves["barrel"])
    barrel = affine(turn, curves["barrel_at"])
    neck = barrel @ affine(rotation_from_angles(curves["neck"]), _WITHERS - _CENTRE)
    frames = {
        "barrel": barrel,
        "neck": neck,
        "muzzle": affine(turn @ rotation_from_angles(curves["muzzle"]), moved(neck, np.subtract(_POLL, _WITHERS))),
        "tail": barrel @ affine(rotation_from_angles(curves["tail"]), _DOCK - _CENTRE),
    }
    for leg, sign, x, top, middle, front in _LEGS:
        sole = rotation_from_angles(curves[f"{leg}_hoof"])
        fetlock = curves[f"{leg}_toe"] + rotated(sole, (-_TOE, 0, _FETLOCK))
        # The shoulder blade and the hip swing with the leg, which is where a horse finds its reach.
        ahead = moved(inverse(barrel), fetlock)[:, :1] - x
        slide = np.clip(ahead, -0.6, 0.6) * (0.22, 0, 0) - np.minimum(ahead**2, 0.3) * (0, 0, 0.3)
        root = moved(barrel, (x, sign * _TRACK, top) - _CENTRE + slide)
        hinge_bend = np.cross(turn[..., 1], root - fetlock) * front
        upper, cannon, hoof = limb(root, fetlock, hinge_bend, (top - middle, middle - _FETLOCK), front)
        frames |= {f"{leg}_upper": upper, f"{leg}_cannon": cannon, f"{leg}_hoof": affine(sole, hoof[:, :3, 3])}
    return frames


def gallop(curves: Curves) -> None:
    """Four beats, hind feet first, and then a moment with every hoof gathered off the ground."""
    beats = {"right_hind": 0, "left_hind": 0.12, "right_fore": 0.3, "left_fore": 0.44}
    for leg, sign, x, _, _, front in _LEGS:
        home = x + (0.08 if front > 0 else 0.05), sign * 0.13, 0
        steps = footfall(home, beats[leg], 0.23, STRIDE, 0.4 if front > 0 else 0.3, 115 if front > 0 else 85)
        curves[f"{leg}_toe"], curves[f"{leg}_hoof"] = steps
    curves["barrel_at"] += wave((0, 0, 0.055), 0.85) + np.array((0, 0, -0.025))
    curves["barrel"] += wave((0, 5.5, 0), 0.58)
    curves["neck"] += wave((0, 7, 0), 0.5) + np.array((0, 17, 0))
    curves["muzzle"] += wave((0, -5, 0), 0.62) + np.array((0, -10, 0))
    curves["tail"] += wave((5, 12, 0), 0.1) + np.array((0, 48, 0))


def sculpt(clay: Sculpture) -> None:
    clay.begin("horse")
    clay.tube(
        "barrel",
        _COAT,
        Ring(-0.86, 0, 1.18, 0.11, 0.11),
        Ring(-0.72, 0, 1.17, 0.21, 0.2),
        Ring(-0.45, 0, 1.16, 0.26, 0.25),
        Ring(0, 0, 1.1, 0.29, 0.265),
        Ring(0.42, 0, 1.14, 0.32, 0.255),
        Ring(0.68, 0, 1.14, 0.24, 0.21),
        Ring(0.79, 0, 1.13, 0.12, 0.12),
        axis=LENGTHWISE,
    )
    _neck_and_head(clay)
    for leg, sign, x, _, _, front in _LEGS:
        _leg(clay, leg, x, sign * _TRACK, front)
    tail = Ring(-0.82, 0, 1.37, 0.04, 0.04), Ring(-0.98, 0, 1.31, 0.06, 0.055), Ring(-1.07, 0, 1.0, 0.095, 0.075)
    clay.tube("tail", _MANE, *tail, Ring(-1.06, 0, 0.7, 0.05, 0.04), sides=6, ragged=0.14)
    _tack(clay)


def _neck_and_head(clay: Sculpture) -> None:
    clay.tube(
        ("barrel", "neck", 0.3),
        _COAT,
        Ring(0.52, 0, 1.22, 0.25, 0.18),
        Ring(0.72, 0, 1.5, 0.185, 0.125, binding="neck"),
        Ring(0.87, 0, 1.73, 0.13, 0.092),
        Ring(1.02, 0, 1.84, 0.1, 0.08, binding=("neck", "muzzle", 0.6)),
    )
    clay.tube(
        ("barrel", "neck", 0.5),
        _MANE,
        Ring(0.36, 0, 1.44, 0.03, 0.02),
        Ring(0.56, 0, 1.63, 0.075, 0.036, binding="neck"),
        Ring(0.77, 0, 1.85, 0.075, 0.036),
        Ring(0.98, 0, 1.97, 0.05, 0.03, binding=("neck", "muzzle", 0.6)),
        Ring(1.11, 0, 1.93, 0.01, 0.01, binding="muzzle"),
        sides=4,
    )
    face = placed(_POLL, (0, 48, 0))
    clay.tube(
        "muzzle",
        _COAT,
        Ring(-0.06, 0, 0, 0.07, 0.065),
        Ring(0.06, 0, -0.02, 0.125, 0.098),
        Ring(0.22, 0, -0.025, 0.125, 0.094),
        Ring(0.4, 0, 0.005, 0.076, 0.064, palette.DARK_LEATHER),
        Ring(0.435, 0, 0.005, 0.076, 0.064, _COAT),
        Ring(0.5, 0, 0, 0.076, 0.066, _HOOF),
        Ring(0.57, 0, -0.005, 0.048, 0.046),
        axis=LENGTHWISE,
        place=face,
    )
    chanfron = Ring(0.02, 0, 0.09, 0.022, 0.06), Ring(0.18, 0, 0.095, 0.026, 0.078), Ring(0.44, 0, 0.078, 0.014, 0.034)
    clay.tube("muzzle", palette.STEEL, *chanfron, sides=6, axis=LENGTHWISE, place=face)
    for _, sign in SIDES:
        eye = Ring(0.16, sign * 0.08, 0.035, 0.024, 0.018), Ring(0.16, sign * 0.103, 0.035, 0.016, 0.012)
        clay.tube("muzzle", palette.SHADOW, *eye, sides=4, place=face)
        clay.spike("muzzle", _COAT, (0.99, sign * 0.06, 1.91), (0.99, sign * 0.085, 2.07), 0.028)
        bit = Ring(1.27, sign * 0.072, 1.52, 0.012, 0.006)
        slack = Ring(0.8, sign * 0.15, 1.52, 0.012, 0.006, binding="neck")
        pommel = Ring(0.28, sign * 0.06, 1.62, 0.012, 0.006, binding="barrel")
        clay.tube("muzzle", palette.DARK_LEATHER, bit, slack, pommel, sides=4)


def _leg(clay: Sculpture, leg: str, x: float, y: float, front: int) -> None:
    upper, cannon, hoof = f"{leg}_upper", f"{leg}_cannon", f"{leg}_hoof"
    if front > 0:
        muscle = Ring(x, y, 1.12, 0.13, 0.075), Ring(x, y, 0.86, 0.11, 0.085), Ring(x, y, 0.64, 0.064, 0.058)
    else:
        muscle = Ring(x, y, 1.2, 0.19, 0.085), Ring(x + 0.06, y, 0.93, 0.165, 0.092), Ring(x, y, 0.68, 0.076, 0.06)
    clay.tube(
        upper,
        _COAT,
        *muscle,
        Ring(x - 0.01 * (front < 0), y, 0.57, 0.07, 0.063, _MANE, (upper, cannon, 0.5)),
        Ring(x, y, 0.48, 0.048, 0.045, binding=cannon),
        Ring(x, y, 0.27, 0.046, 0.043, _SOCK),
        Ring(x, y, _FETLOCK, 0.062, 0.058, binding=(cannon, hoof, 0.5)),
        Ring(x + 0.015, y, 0.06, 0.076, 0.072, _HOOF, hoof),
        Ring(x + 0.025, y, 0, 0.075, 0.068),
        sides=6,
        axis=UPRIGHT,
    )


def _tack(clay: Sculpture) -> None:
    clay.begin("trapper")
    for x, depth, top in ((-0.5, 0.42, 1.475), (0.47, 0.35, 1.46)):
        clay.tube(
            "barrel",
            palette.SIDE,
            Ring(x, 0, top, 0.62 * depth, 0.14),
            Ring(x, 0, 1.33, 0.92 * depth, 0.275),
            Ring(x, 0, 1.1, depth + 0.015, 0.305),
            Ring(x, 0, 0.93, depth + 0.03, 0.315, palette.LINEN),
            Ring(x, 0, 0.87, depth + 0.035, 0.32, palette.SHADOW),
            Ring(x, 0, 0.98, 0.5 * depth, 0.1),
            axis=UPRIGHT,
        )
        for _, sign in SIDES:
            lozenge = [(0, -0.11), (0.085, 0), (0, 0.11), (-0.085, 0)]
            clay.plate("barrel", palette.LINEN, lozenge, 0.03, placed((x, sign * 0.282, 1.14), (sign * 90, -6, 0)))
    cloth = Ring(-0.22, 0, 1.22, 0.225, 0.288), Ring(0.22, 0, 1.22, 0.225, 0.288)
    clay.tube("barrel", palette.SIDE_DARK, *cloth)
    clay.tube("barrel", palette.LEATHER, Ring(-0.03, 0, 1.12, 0.335, 0.294), Ring(0.05, 0, 1.12, 0.335, 0.294))
    clay.box("barrel", palette.LEATHER, (-0.22, 0, 1.53), (0.05, 0.3, 0.22), (0, -16, 0))
    clay.box("barrel", palette.LEATHER, (0.25, 0, 1.53), (0.05, 0.22, 0.2), (0, 12, 0))
