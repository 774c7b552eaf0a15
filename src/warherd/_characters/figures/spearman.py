"""A levy in a quilted coat, known by his broad kettle hat, his round shield and a spear half again his height."""

from warherd._characters.character import Action
from warherd._characters.figures import anatomy, armoury, moves, palette
from warherd._characters.figures.acting import Act, Pose, assemble, key, keyed
from warherd._characters.figures.anatomy import MAN
from warherd._characters.figures.biped import GUARD
from warherd._characters.figures.sculpting import UPRIGHT, Ring, Sculpture, placed
from warherd._characters.model import Model

_AT_REST: Pose = {
    **GUARD,
    "hips": (0, 0, 0.89),
    "chest": (-8, 1, 0),
    "left_hand": (0.27, 0.22, -0.33),
    "right_hand": (0.24, -0.37, -0.27),
    "right_aim": (0, -87, 0),
}
_LEVELLED: Pose = {**GUARD, "chest": (-24, 7, 0), "right_hand": (0.02, -0.33, -0.36), "right_aim": (4, -9, 0)}
_OVERARM: Pose = {
    **_LEVELLED,
    "right_hand": (-0.04, -0.36, 0.26),
    "right_aim": (5, 4, 0),
    "right_elbow": (0.1, -1, -0.6),
}


def model() -> Model:
    clay = Sculpture()
    anatomy.legs(clay, palette.HODDEN, palette.LEATHER, palette.TAN)
    anatomy.arms(clay, palette.QUILT, palette.LEATHER, palette.SKIN)
    anatomy.pauldrons(clay, palette.SIDE, palette.LINEN)
    anatomy.torso(clay, palette.SIDE, palette.QUILT, palette.MAIL)
    anatomy.skirt(clay, palette.SIDE, palette.QUILT, palette.QUILT_SEAM, bottom=0.66)
    anatomy.belt(clay, palette.LEATHER)
    anatomy.face(clay, palette.BROWN_HAIR, beard=True)
    breastplate = Ring(0.05, 0, 1.08, 0.098, 0.16), Ring(0.07, 0, 1.32, 0.118, 0.195), Ring(0.05, 0, 1.45, 0.095, 0.185)
    clay.tube("chest", palette.STEEL, *breastplate, axis=UPRIGHT)
    for tilt in (-38, 38):
        strap = [(-0.02, -0.21), (0.02, -0.21), (0.02, 0.21), (-0.02, 0.21)]
        clay.plate("chest", palette.LEATHER, strap, 0.02, placed((-0.148, 0, 1.28), (0, 0, tilt)))
    _kettle_hat(clay)
    armoury.polearm(clay, "spear", -1.08, 1.72, palette.ASH, pennon=0.3)
    armoury.round_shield(clay, 0.33)
    carriage = {**GUARD, **moves.UPRIGHT_RUN, "left_hand": (0.26, 0.24, -0.3), "left_aim": (24, 4, 0)}
    carriage |= {"right_hand": (0.16, -0.34, -0.3), "right_aim": (0, -52, 0)}
    run = moves.stride_out(carriage, stride=1.6, seconds=0.8, arm_swing=(0.05, 0.06))
    acts = [moves.breathe(_AT_REST, sway=0.8), run, _underarm(), _overarm(), *moves.deaths(_LEVELLED)]
    return assemble("spearman", clay, MAN.bones(), MAN.solve, [*acts, moves.flinch(_LEVELLED)], height=1.8)


def _kettle_hat(clay: Sculpture) -> None:
    clay.begin("helmet")
    coif = Ring(-0.03, 0, 1.53, 0.1, 0.115), Ring(-0.025, 0, 1.72, 0.085, 0.108)
    clay.tube("head", palette.MAIL, *coif, axis=UPRIGHT)
    clay.tube(
        "head",
        palette.IRON,
        Ring(0, 0, 0, 0.215, 0.205, palette.IRON),
        Ring(0, 0, 0.012, 0.22, 0.21, palette.STEEL),
        Ring(0, 0, 0.052, 0.126, 0.118, palette.SIDE),
        Ring(0, 0, 0.09, 0.12, 0.112, palette.STEEL),
        Ring(0, 0, 0.145, 0.082, 0.076),
        Ring(0, 0, 0.19, 0, 0),
        sides=10,
        place=placed((0.005, 0, 1.69), (0, -9, 0)),
    )


def _underarm() -> Act:
    curves = keyed(
        _LEVELLED,
        *moves.LUNGE,
        key(0.35, pelvis=(-38, 0, 0), chest=(-56, -2, 0), right_hand=(-0.4, -0.28, -0.26), right_aim=(5, -6, 0)),
        key(0.35, left_hand=(0.44, 0.08, -0.16), left_aim=(0, -8, 0)),
        key(0.5, pelvis=(2, 12, 0), chest=(24, 20, 0), right_hand=(0.46, -0.2, -0.2), right_aim=(5, -2, 0)),
        key(0.52, left_hand=(0.14, 0.38, -0.26), left_aim=(42, 0, 0)),
        key(0.62, chest=(30, 25, 0), head=(2, 6, 0), right_hand=(0.54, -0.17, -0.2), right_aim=(5, 0, 0)),
    )
    return Act(Action.ATTACK, "attack_underarm", 1.3, curves)


def _overarm() -> Act:
    curves = keyed(
        _OVERARM,
        *moves.LUNGE,
        key(0.35, pelvis=(-36, -2, 0), chest=(-52, -9, -6), right_hand=(-0.42, -0.26, 0.32), right_aim=(5, 2, 0)),
        key(0.35, left_hand=(0.44, 0.08, -0.14), left_aim=(0, -10, 0)),
        key(0.5, pelvis=(2, 10, 0), chest=(18, 18, 4), right_hand=(0.46, -0.24, 0.24), right_aim=(6, 11, 0)),
        key(0.52, left_hand=(0.18, 0.34, -0.32), left_aim=(34, 4, 0)),
        key(0.62, chest=(26, 25, 5), head=(2, 8, 0), right_hand=(0.58, -0.2, 0.16), right_aim=(6, 14, 0)),
    )
    return Act(Action.ATTACK, "attack_overarm", 1.3, curves)
