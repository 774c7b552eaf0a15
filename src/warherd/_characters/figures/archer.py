"""A longbowman, known by his pointed hood, his quiver and a bow as tall as he is. Up close he draws a short sword."""

import numpy as np

from warherd._characters.character import Action
from warherd._characters.figures import anatomy, armoury, moves, palette
from warherd._characters.figures.acting import GONE, Act, Curves, Frames, Pose, assemble, key, keyed, scaled
from warherd._characters.figures.anatomy import MAN
from warherd._characters.figures.biped import GUARD
from warherd._characters.figures.sculpting import LENGTHWISE, SIDES, UPRIGHT, Ring, Sculpture, placed
from warherd._characters.model import Model
from warherd._characters.transforms import affine, inverse, moved, rotation_from_angles

_BRACE, _LIMB = 0.17, 0.84  # from the grip back to the string, and up to a tip

_EASY: Pose = {
    **GUARD,
    "hips": (0, 0, 0.89),
    "chest": (-12, 2, 0),
    "left_hand": (0.22, 0.33, -0.4),
    "left_aim": (-10, 14, -6),
    "right_hand": (0.04, -0.32, -0.56),
    "right_aim": (0, 40, 0),
    "tools": (0, 0, 0),  # whether his fingers hold the string, an arrow, his sword
}
_AT_BAY: Pose = {**GUARD, "left_hand": (0.26, 0.36, -0.3), "left_aim": (20, 8, -10), "tools": (0, 0, 1)}
_SIDE_ON: Pose = {
    **_EASY,
    "pelvis": (-55, 0, 0),
    "chest": (-50, 3, 0),
    "left_toe": (0.36, -0.06, 0),
    "left_foot": (-35, 0, 0),
    "right_toe": (-0.2, -0.22, 0),
    "right_foot": (-85, 0, 0),
    "left_hand": (0.5, 0.04, -0.26),
    "left_aim": (0, 16, 12),
    "right_hand": (-0.06, -0.34, -0.3),
}


def model() -> Model:
    clay = Sculpture()
    anatomy.legs(clay, palette.HODDEN, palette.LEATHER, palette.TAN)
    anatomy.arms(clay, palette.LINEN, palette.DARK_LEATHER, palette.SKIN)
    anatomy.torso(clay, palette.TAN, palette.LEATHER, palette.SIDE)
    anatomy.skirt(clay, palette.SIDE, palette.SIDE_DULL, palette.SIDE_DARK, bottom=0.73)
    anatomy.belt(clay)
    anatomy.face(clay, palette.FAIR_HAIR, beard=False)
    _hood(clay)
    _quiver(clay)
    _bow(clay)
    armoury.sword(clay, 0.56, guard=0.13)
    carriage = {**_EASY, **moves.UPRIGHT_RUN, "left_hand": (0.12, 0.34, -0.36), "left_aim": (0, 42, 0)}
    carriage |= {"right_hand": (0.1, -0.3, -0.36)}
    # The bow's limbs lie across its aim, so it falls flat when rolled, not when tipped up like a shield.
    falls = moves.deaths(_EASY, girth=0.17, ending=tuple(key(at, left_aim=(80, 0, -90)) for at in (0.5, 0.84)))
    acts = [moves.breathe(_EASY), moves.stride_out(carriage, arm_swing=(0.1, 0.18)), _slash(), _stab(), *falls]
    bones = MAN.bones() | {"string": (-_BRACE, 0, 0), "arrow": (0, 0, 0)}
    return assemble("archer", clay, bones, _solve, [*acts, moves.flinch(_EASY), _shoot()], height=1.8)


def _solve(clay: Sculpture, curves: Curves) -> Frames:
    frames = MAN.solve(clay, curves)
    hooked, arrow, sword = curves["tools"].T[..., None] > 0.5
    bow, hand = frames["left_grip"], frames["right_grip"][:, :3, 3]
    pull = np.maximum(-moved(inverse(bow), hand)[:, :1] - _BRACE, 0) * hooked
    bent = scaled(bow, 1 + pull * (1.7, 0, -0.17))
    shaft = bow[:, :3, 3] - hand
    nocked = np.degrees([np.arctan2(shaft[:, 1], shaft[:, 0]), -np.arctan2(shaft[:, 2], np.hypot(*shaft[:, :2].T))])
    aim = np.where(hooked, np.column_stack([*nocked, np.zeros(len(hand))]), curves["right_aim"])
    return frames | {
        "left_grip": bent,
        "right_grip": scaled(frames["right_grip"], np.where(sword, 1, GONE)),
        "string": affine(bow[:, :3, :3], np.where(hooked, hand, moved(bow, (-_BRACE, 0, 0)))),
        "arrow": scaled(affine(rotation_from_angles(aim), hand), np.where(arrow, 1, GONE)),
    }


def _hood(clay: Sculpture) -> None:
    clay.begin("hood")
    mantle = Ring(0, 0, 1.56, 0.095, 0.105), Ring(0, 0, 1.48, 0.145, 0.285), Ring(0.005, 0, 1.35, 0.182, 0.33)
    clay.tube("chest", palette.SIDE, *mantle, sides=12, ragged=0.08)
    clay.tube(
        "head",
        palette.SIDE,
        Ring(0.05, 0, 1.655, 0.11, 0.1, palette.SHADOW),
        Ring(0.085, 0, 1.665, 0.118, 0.104, palette.SIDE_DULL),
        Ring(0.095, 0, 1.67, 0.138, 0.124, palette.SIDE),
        Ring(-0.05, 0, 1.675, 0.145, 0.128),
        Ring(-0.15, 0, 1.71, 0.085, 0.075),
        Ring(-0.27, 0, 1.69, 0.028, 0.026),
        Ring(-0.33, 0, 1.57, 0, 0),
        axis=LENGTHWISE,
    )
    peak = Ring(0.02, 0, 1.765, 0.055, 0.1), Ring(0.11, 0, 1.76, 0.042, 0.085), Ring(0.17, 0, 1.735, 0.006, 0.02)
    clay.tube("head", palette.SIDE, *peak, sides=6, axis=LENGTHWISE)


def _quiver(clay: Sculpture) -> None:
    clay.begin("quiver")
    slung = placed((-0.185, -0.05, 1.25), (0, -3, 26))
    case = Ring(0, 0, -0.32, 0.036, 0.05), Ring(0, 0, 0.18, 0.046, 0.072, palette.BRASS), Ring(0, 0, 0.23, 0.05, 0.076)
    clay.tube("chest", palette.DARK_LEATHER, *case, sides=6, place=slung)
    for x, y, top in ((0.02, 0.035, 0.47), (-0.025, 0, 0.5), (0.02, -0.035, 0.45)):
        shaft = Ring(x, y, 0.2, 0.007, 0.007), Ring(x, 1.3 * y, top - 0.14, 0.007, 0.007, palette.LINEN)
        clay.tube("chest", palette.ASH, *shaft, Ring(x, 1.6 * y, top, 0.02, 0.02), sides=3, place=slung)
    clay.box("chest", palette.DARK_LEATHER, (0.138, 0.02, 1.2), (0.03, 0.045, 0.3), (0, 7, 36))


def _bow(clay: Sculpture) -> None:
    clay.begin("bow")
    for _, sign in SIDES:
        clay.tube(
            "left_grip",
            palette.DARK_LEATHER,
            Ring(0, 0, 0, 0.024, 0.022),
            Ring(0, 0, sign * 0.08, 0.024, 0.022, palette.ASH),
            Ring(-0.025, 0, sign * 0.35, 0.02, 0.021),
            Ring(-0.085, 0, sign * 0.6, 0.016, 0.018),
            Ring(-0.15, 0, sign * 0.79, 0.012, 0.013, palette.BONE),
            Ring(-_BRACE, 0, sign * (_LIMB + 0.03), 0.006, 0.006),
            sides=4,
        )
        string = Ring(-_BRACE, 0, 0, 0.004, 0.004), Ring(-_BRACE, 0, sign * _LIMB, 0.004, 0.004, binding="left_grip")
        clay.tube("string", palette.LINEN, *string, sides=3, axis=UPRIGHT)
    clay.tube(
        "arrow",
        palette.LINEN,
        Ring(0, 0, 0, 0.022, 0.022),
        Ring(0.15, 0, 0, 0.008, 0.008, palette.ASH),
        Ring(0.8, 0, 0, 0.008, 0.008, palette.STEEL),
        Ring(0.8, 0, 0, 0.02, 0.012),
        Ring(0.9, 0, 0, 0, 0),
        sides=3,
    )


def _shoot() -> Act:
    drawn = key(0.74, left_hand=(0.76, -0.1, 0.4), right_hand=(0.05, -0.14, 0.13), left_aim=(3, -21, 7))[1]
    curves = keyed(
        _SIDE_ON,
        key(0.14, right_hand=(-0.28, -0.06, 0.26), right_elbow=(0.6, -0.8, 0.6), right_aim=(60, 66, 0)),
        key(0.14, tools=(0, 0, 0), head=(-10, 4, 0)),
        key(0.16, tools=(0, 1, 0)),
        key(0.25, right_hand=(0.04, -0.34, 0.22), right_aim=(20, 20, 0)),
        key(0.32, tools=(0, 1, 0)),
        key(0.33, right_hand=(0.26, -0.12, -0.14), left_hand=(0.46, -0.1, -0.2), left_aim=(4, 14, 14)),
        key(0.33, tools=(1, 1, 0), head=(-6, 20, 0), chest=(-42, 8, 4), right_elbow=(-0.2, -1, -0.4)),
        key(
            0.48, right_hand=(0.26, -0.15, 0.14), left_hand=(0.64, -0.1, 0.24), left_aim=(6, -15, 9), head=(-8, -10, 0)
        ),
        key(0.64, **drawn, chest=(-78, 0, -13), head=(-16, -18, -5), right_elbow=(0.1, -1, 0.1), hips=(-0.03, 0, 0.88)),
        key(0.74, **drawn, chest=(-82, 0, -14), tools=(1, 1, 0)),
        key(0.75, tools=(0, 0, 0)),
        key(0.79, right_hand=(-0.2, -0.2, 0.12), left_aim=(3, -12, 7), right_elbow=(-0.2, -1, -0.2)),
        key(0.87, left_hand=(0.74, -0.06, 0.28), chest=(-76, 0, -10), head=(-10, -16, 0)),
    )
    return Act(Action.SHOOT, "shoot", 4.0, curves, strike=0.75)


def _slash() -> Act:
    curves = keyed(
        _AT_BAY,
        *moves.LUNGE,
        key(0.34, pelvis=(-32, 0, 0), chest=(-52, -4, -6), right_hand=(-0.24, -0.44, 0.22), right_aim=(-60, -130, 0)),
        key(0.44, right_hand=(0.3, -0.5, 0.16), right_aim=(-50, -48, -30)),
        key(0.5, pelvis=(4, 10, 0), chest=(24, 18, 2), right_hand=(0.66, -0.12, -0.04), right_aim=(0, -10, -60)),
        key(0.52, left_hand=(-0.14, 0.46, -0.32), left_aim=(30, 24, -14)),
        key(0.62, chest=(42, 24, 5), right_hand=(0.42, 0.22, -0.28), right_aim=(60, 16, -60)),
    )
    return Act(Action.ATTACK, "attack_slash", 1.2, curves)


def _stab() -> Act:
    curves = keyed(
        _AT_BAY,
        *moves.LUNGE,
        key(0.35, pelvis=(-36, 2, 0), chest=(-48, 8, 0), right_hand=(-0.3, -0.32, -0.36), right_aim=(6, -12, 0)),
        key(0.35, left_hand=(0.5, 0.16, -0.06), left_aim=(0, -4, 24)),
        key(0.5, pelvis=(8, 12, 0), chest=(34, 22, 0), right_hand=(0.68, -0.1, -0.14), right_aim=(4, -14, 0)),
        key(0.54, left_hand=(-0.12, 0.42, -0.3), left_aim=(24, 22, -12)),
        key(0.62, chest=(40, 25, 0), right_hand=(0.7, -0.08, -0.06), right_aim=(4, -22, 0)),
    )
    return Act(Action.ATTACK, "attack_stab", 1.2, curves)
