"""A walking corpse in rags, known by his stoop and his reaching arms."""

from warherd._characters.character import Action
from warherd._characters.figures import anatomy, moves, palette
from warherd._characters.figures.acting import Act, Pose, assemble, footfall, key, keyed, wave
from warherd._characters.figures.anatomy import WAIST_BLEND, draped
from warherd._characters.figures.biped import GUARD, KNEE, Biped
from warherd._characters.figures.palette import Dye
from warherd._characters.figures.sculpting import SIDES, UPRIGHT, Ring, Sculpture
from warherd._characters.model import Model

_FLESH, _ROT, _GLARE, _RAGS = Dye(0xAFC0A2), Dye(0x889580), Dye(0xFFF3A0), Dye(0x4A4038)
_WOUNDS = {(0, 0): _ROT, (1, 7): _ROT, (2, 7): palette.BLOOD, (2, 6): palette.BLOOD, (1, 3): palette.SIDE_DARK}
_GAUNT = Biped(shoulders=0.215, hips=0.09, upper_arm=0.31, forearm=0.33)
_STOOP: Pose = {
    **GUARD,
    "hips": (-0.02, 0, 0.86),
    "pelvis": (-12, 6, 3),
    "chest": (4, 30, -9),
    "head": (6, 0, 17),
    "knees": (1, -0.15, 0),
    "left_hand": (0.3, 0.24, -0.48),
    "right_hand": (0.1, -0.27, -0.6),
}
_REACHING: Pose = {**_STOOP, "left_hand": (0.58, 0.2, -0.06), "right_hand": (0.52, -0.2, -0.24)}


def model() -> Model:
    clay = Sculpture()
    _trunk(clay)
    _head(clay)
    for side, sign in SIDES:
        _leg(clay, side, sign)
        _arm(clay, side, sign)
    acts = [moves.breathe(_STOOP, 3.8, sway=2.6), _shamble(), _rake(), _maul(), *moves.deaths(_STOOP, girth=0.13)]
    return assemble("zombie", clay, _GAUNT.bones(), _GAUNT.solve, [*acts, moves.flinch(_REACHING)], height=1.75)


def _trunk(clay: Sculpture) -> None:
    belly = Ring(0, 0, 0.96, 0.1, 0.135), Ring(-0.01, 0, 1.08, 0.078, 0.11, binding=WAIST_BLEND)
    clay.tube("pelvis", _ROT, *belly, Ring(0, 0, 1.22, 0.1, 0.14, binding="chest"), axis=UPRIGHT)
    clay.tube(
        "chest",
        palette.SIDE_DULL,
        Ring(0, 0, 1.51, 0.06, 0.08),
        Ring(-0.025, 0, 1.45, 0.125, 0.195),
        Ring(-0.012, 0, 1.31, 0.142, 0.18),
        Ring(-0.005, 0, 1.15, 0.122, 0.16),
        axis=UPRIGHT,
        ragged=0.13,
        pattern=lambda segment, side: _WOUNDS.get((segment, side)),
    )
    # His right side is torn open to the ribs.
    for z, girth in ((1.29, 1.0), (1.235, 0.97), (1.18, 0.92)):
        rib = ((0.128, -0.06, -0.02), (0.11, -0.125, -0.015), (0.065, -0.182, 0), (-0.07, -0.182, 0.015))
        clay.tube(
            "chest", palette.BONE, *(Ring(x * girth, y * girth, z + up, 0.011, 0.011) for x, y, up in rib), sides=4
        )
    for z, x in ((1.45, -0.145), (1.38, -0.148), (1.31, -0.15)):
        clay.spike("chest", palette.BONE, (x, 0, z), (x - 0.05, 0, z + 0.01), 0.022)
    tatters = Ring(0, 0, 1.0, 0.108, 0.145), Ring(0, 0, 0.83, 0.128, 0.19, binding=draped(0.55))
    clay.tube("pelvis", palette.SIDE_DARK, *tatters, ragged=0.15)
    clay.tube("pelvis", palette.QUILT_SEAM, Ring(0, 0, 0.975, 0.12, 0.16), Ring(0, 0, 1.01, 0.116, 0.153))


def _head(clay: Sculpture) -> None:
    clay.tube("chest", _ROT, Ring(0, 0, 1.48, 0.045, 0.045), Ring(0.04, 0, 1.6, 0.042, 0.042, binding="head"), sides=6)
    clay.tube(
        "head",
        _FLESH,
        Ring(0.075, 0, 1.565, 0.078, 0.062),
        Ring(0.055, 0, 1.62, 0.105, 0.09),
        Ring(0.05, 0, 1.71, 0.115, 0.098),
        Ring(0.04, 0, 1.77, 0.07, 0.06),
        axis=UPRIGHT,
        pattern=lambda segment, side: palette.BONE if segment == 2 and side in (1, 2) else None,
    )
    clay.box("head", palette.BLOOD, (0.095, 0, 1.535), (0.085, 0.08, 0.07), (0, 16, 0))
    clay.box("head", _FLESH, (0.098, 0.006, 1.49), (0.115, 0.1, 0.032), (6, 30, 0))
    clay.box("head", palette.BONE, (0.146, 0, 1.556), (0.014, 0.07, 0.022))
    clay.box("head", palette.BONE, (0.147, 0.008, 1.488), (0.012, 0.056, 0.022), (6, 30, 0))
    clay.box("head", palette.SHADOW, (0.158, 0, 1.612), (0.012, 0.02, 0.026))
    for _, sign in SIDES:
        clay.box("head", palette.SHADOW, (0.153, sign * 0.043, 1.662), (0.024, 0.054, 0.048), (0, 0, sign * 12))
        clay.box("head", _GLARE, (0.163, sign * 0.041, 1.66), (0.012, 0.022, 0.02))
    hair = Ring(0, -0.02, 1.775, 0.05, 0.045), Ring(-0.005, -0.015, 1.72, 0.085, 0.095)
    clay.tube("head", _RAGS, *hair, Ring(-0.015, -0.015, 1.66, 0.075, 0.095), axis=UPRIGHT, ragged=0.09)


def _leg(clay: Sculpture, side: str, sign: int) -> None:
    thigh, shin, y = f"{side}_thigh", f"{side}_shin", sign * _GAUNT.hips
    hem = 0.66 if sign > 0 else 0.6
    clay.tube(thigh, _RAGS, Ring(0, y, 0.92, 0.075, 0.07), Ring(0, y, hem, 0.07, 0.066), sides=6, ragged=0.09)
    clay.tube(
        thigh,
        _FLESH,
        Ring(0, y, 0.68, 0.05, 0.048),
        Ring(0.008, y, KNEE, 0.054, 0.05, binding=(thigh, shin, 0.5)),
        Ring(-0.008, y, 0.37, 0.052, 0.046, _ROT if sign > 0 else palette.QUILT, shin),
        Ring(0, y, 0.1, 0.032, 0.03),
        sides=6,
        axis=UPRIGHT,
    )
    anatomy.foot(clay, side, y, _ROT if sign > 0 else palette.DARK_LEATHER, 0.048)


def _arm(clay: Sculpture, side: str, sign: int) -> None:
    arm, forearm, y = f"{side}_arm", f"{side}_forearm", sign * _GAUNT.shoulders
    sleeve = Ring(0, y, 1.48, 0.04, 0.035), Ring(0, y, 1.42, 0.068, 0.062), Ring(0, y, 1.3 - 0.05 * sign, 0.06, 0.056)
    clay.tube(arm, palette.SIDE_DULL if sign > 0 else _FLESH, *sleeve, sides=6, ragged=0.07)
    clay.tube(
        arm,
        _FLESH,
        Ring(0, y, 1.38, 0.046, 0.044),
        Ring(0, y, 1.11, 0.04, 0.04, binding=(arm, forearm, 0.5)),
        Ring(0, y, 1.03, 0.047, 0.044, None if sign > 0 else palette.BONE, forearm),
        Ring(0, y, 0.86, 0.026, 0.028, _ROT),
        Ring(0, y, 0.77, 0.022, 0.056),
        sides=6,
        axis=UPRIGHT,
    )
    for spread in (-1, 0, 1):
        finger = Ring(0, y + 0.038 * spread, 0.78, 0.013, 0.013), Ring(-0.015, y + 0.056 * spread, 0.7, 0.012, 0.012)
        clay.tube(forearm, _FLESH, *finger, Ring(-0.075, y + 0.06 * spread, 0.655, 0, 0), sides=3)


def _shamble() -> Act:
    carriage = {**_REACHING, "hips": (0, 0, 0.85), "pelvis": (-6, 8, 0), "chest": (4, 25, -7)}
    act = moves.stride_out(carriage, stride=1.16, seconds=0.9, duty=0.56, lift=0.11, roll=5, arm_swing=(0.03, 0.06))
    # The right foot drags, and he lurches over it.
    act.curves["right_toe"], act.curves["right_foot"] = footfall((0.06, -0.13, 0), 0.5, 0.56, 1.16, 0.05, 50)
    act.curves["chest"] += wave((0, 6, 4), 0.7)
    act.curves["head"] += wave((4, 7, 9), 0.85)
    act.curves["left_hand"] += wave((0, 0, 0.06), 0.3)
    return act


def _rake() -> Act:
    curves = keyed(
        _REACHING,
        *moves.LUNGE,
        key(0.34, pelvis=(-30, 0, 0), chest=(-44, 2, -16), head=(-8, -12, 4), left_hand=(0.6, 0.06, -0.16)),
        key(0.34, right_hand=(-0.22, -0.48, 0.42), right_elbow=(-0.2, -1, -0.4)),
        key(0.44, right_hand=(0.3, -0.5, 0.38)),
        key(0.5, pelvis=(4, 14, 0), chest=(24, 32, 6), right_hand=(0.7, -0.08, 0.04), left_hand=(0.06, 0.42, -0.4)),
        key(0.62, chest=(46, 44, 12), head=(14, 16, 22), right_hand=(0.36, 0.3, -0.42), left_hand=(-0.24, 0.36, -0.4)),
        key(0.8, right_hand=(0.3, -0.1, -0.52)),
    )
    return Act(Action.ATTACK, "attack_rake", 1.4, curves)


def _maul() -> Act:
    curves = keyed(
        _REACHING,
        *moves.LUNGE,
        key(0.34, pelvis=(-10, -6, 0), chest=(0, -12, 0), head=(0, -30, 4)),
        key(0.34, left_hand=(0.08, 0.46, 0.48), right_hand=(0.04, -0.46, 0.5)),
        key(0.44, left_hand=(0.46, 0.36, 0.34), right_hand=(0.44, -0.36, 0.36)),
        key(0.5, pelvis=(0, 18, 0), chest=(0, 40, 0), head=(0, -8, -12)),
        key(0.5, left_hand=(0.6, 0.16, 0), right_hand=(0.6, -0.16, 0)),
        key(0.64, chest=(0, 52, 0), head=(0, 24, 22), left_hand=(0.3, 0.12, -0.36), right_hand=(0.3, -0.12, -0.38)),
        key(0.78, head=(0, 8, -14)),
    )
    return Act(Action.ATTACK, "attack_maul", 1.4, curves)
