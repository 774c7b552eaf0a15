"""The body and clothes that the men share."""

from warherd._characters.figures import palette
from warherd._characters.figures.biped import KNEE, Biped
from warherd._characters.figures.palette import Dye
from warherd._characters.figures.sculpting import SIDES, UPRIGHT, Binding, Blend, Ring, Sculpture
from warherd._characters.model import Floats

MAN = Biped()
WAIST_BLEND: Blend = ("pelvis", "chest", 0.5)


def draped(share: float) -> Binding:
    """Cloth that follows the nearer thigh by a share."""

    def blend(point: Floats) -> Blend:
        return "pelvis", "left_thigh" if point[1] > 0 else "right_thigh", share

    return blend


def legs(clay: Sculpture, hose: Dye, boot: Dye, cuff: Dye, greave: Dye | None = None) -> None:
    for side, sign in SIDES:
        thigh, shin, y = f"{side}_thigh", f"{side}_shin", sign * MAN.hips
        clay.tube(
            thigh,
            hose,
            Ring(0, y, 0.92, 0.085, 0.08),
            Ring(0.005, y, 0.66, 0.083, 0.078),
            Ring(0.008, y, KNEE, 0.066, 0.062, binding=(thigh, shin, 0.5)),
            Ring(0, y, 0.42, 0.064, 0.06, cuff, shin),
            Ring(0, y, 0.42, 0.079, 0.074),
            Ring(0, y, 0.35, 0.071, 0.066, greave or boot),
            Ring(0, y, 0.1, 0.05, 0.047),
            sides=6,
            axis=UPRIGHT,
        )
        foot(clay, side, y, boot)
        if greave:
            rings = Ring(0.02, y, KNEE, 0.075, 0.07), Ring(0.095, y, KNEE, 0.04, 0.036)
            clay.tube(shin, greave, *rings, sides=6)


def foot(clay: Sculpture, side: str, y: float, dye: Dye, width: float = 0.058) -> None:
    clay.tube(
        f"{side}_foot",
        dye,
        Ring(-0.07, y, 0.06, 0.06, 0.8 * width),
        Ring(0.04, y, 0.065, 0.065, width),
        Ring(0.11, y, 0.036, 0.036, width),
        Ring(0.18, y, 0.02, 0.02, 0.6 * width),
        sides=4,
        axis=(1, 0, 0),
    )


def arms(clay: Sculpture, sleeve: Dye, bracer: Dye, glove: Dye) -> None:
    for side, sign in SIDES:
        arm, forearm, y = f"{side}_arm", f"{side}_forearm", sign * MAN.shoulders
        clay.tube(
            arm,
            sleeve,
            Ring(0, y - sign * 0.02, 1.48, 0.045, 0.04),
            Ring(0, y, 1.4, 0.074, 0.068),
            Ring(0, y, 1.21, 0.06, 0.056),
            Ring(0, y, 1.13, 0.055, 0.053, binding=(arm, forearm, 0.5)),
            Ring(0, y, 1.05, 0.063, 0.06, bracer, forearm),
            Ring(0, y, 0.89, 0.042, 0.04, glove),
            Ring(0, y, 0.84, 0.058, 0.048),
            Ring(0, y, 0.765, 0.046, 0.038),
            sides=6,
            axis=UPRIGHT,
        )


def pauldrons(clay: Sculpture, plate: Dye, rim: Dye) -> None:
    for side, sign in SIDES:
        y = sign * MAN.shoulders
        clay.tube(
            (f"{side}_arm", "chest", 0.25),
            rim,
            Ring(0, y + sign * 0.022, 1.31, 0.1, 0.088),
            Ring(0, y + sign * 0.018, 1.335, 0.104, 0.094, plate),
            Ring(0, y, 1.45, 0.106, 0.098),
            Ring(0, y - sign * 0.03, 1.52, 0.055, 0.05),
            axis=UPRIGHT,
        )


def torso(clay: Sculpture, front: Dye, flanks: Dye, collar: Dye) -> None:
    clay.tube(
        WAIST_BLEND,
        front,
        Ring(0, 0, 1.03, 0.122, 0.158),
        Ring(0.008, 0, 1.17, 0.14, 0.178, binding="chest"),
        Ring(0.014, 0, 1.33, 0.155, 0.205),
        Ring(0, 0, 1.45, 0.125, 0.21),
        Ring(0, 0, 1.505, 0.095, 0.12, collar),
        Ring(0, 0, 1.56, 0.08, 0.085),
        axis=UPRIGHT,
        pattern=lambda segment, side: flanks if side in (2, 6) and segment < 3 else None,
    )


def skirt(clay: Sculpture, cloth: Dye, flanks: Dye, hem: Dye, bottom: float = 0.62) -> None:
    clay.tube(
        WAIST_BLEND,
        cloth,
        Ring(0, 0, 1.04, 0.122, 0.16),
        Ring(0, 0, 0.9, 0.148, 0.205, binding=draped(0.35)),
        Ring(0, 0, bottom + 0.045, 0.158, 0.228, hem, draped(0.85)),
        Ring(0, 0, bottom, 0.162, 0.233, palette.SHADOW),
        Ring(0, 0, 0.88, 0.04, 0.06, binding="pelvis"),
        axis=UPRIGHT,
        pattern=lambda segment, side: flanks if side in (2, 6) and segment < 3 else None,
    )


def belt(clay: Sculpture, strap: Dye = palette.DARK_LEATHER) -> None:
    clay.tube(WAIST_BLEND, strap, Ring(0, 0, 1.0, 0.14, 0.182), Ring(0, 0, 1.07, 0.137, 0.174))
    clay.box(WAIST_BLEND, palette.BRASS, (0.14, 0, 1.035), (0.02, 0.075, 0.075))


def face(clay: Sculpture, hair: Dye, *, beard: bool) -> None:
    clay.tube(
        "head",
        palette.SKIN,
        Ring(0.035, 0, 1.53, 0.06, 0.055),
        Ring(0.014, 0, 1.585, 0.098, 0.088),
        Ring(0.01, 0, 1.72, 0.102, 0.096),
        axis=UPRIGHT,
        pattern=lambda segment, side: hair if side in (3, 4, 5) else None,
    )
    clay.tube("head", palette.SKIN, Ring(0.116, 0, 1.615, 0.02, 0.018), Ring(0.11, 0, 1.68, 0.004, 0.008), sides=4)
    for _, sign in SIDES:
        clay.box("head", palette.SHADOW, (0.108, sign * 0.04, 1.662), (0.012, 0.022, 0.02))
        clay.box("head", hair, (0.11, sign * 0.041, 1.686), (0.016, 0.046, 0.013), (0, 0, sign * 14))
    if beard:
        rings = Ring(0.04, 0, 1.608, 0.082, 0.094), Ring(0.055, 0, 1.55, 0.075, 0.074), Ring(0.1, 0, 1.49, 0.025, 0.025)
        clay.tube("head", hair, *rings, axis=UPRIGHT)
    else:
        clay.box("head", palette.LEATHER, (0.11, 0, 1.585), (0.008, 0.044, 0.008))
