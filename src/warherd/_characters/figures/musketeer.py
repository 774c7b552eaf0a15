"""A musketeer, known by his broad plumed hat, his bandolier and his matchlock. Up close he clubs with it."""

import numpy as np

from warherd._characters.character import Action
from warherd._characters.figures import anatomy, moves, palette
from warherd._characters.figures.acting import GONE, Act, Curves, Frames, Key, Pose, assemble, key, keyed, scaled, wave
from warherd._characters.figures.anatomy import MAN
from warherd._characters.figures.biped import GUARD, between_shoulders, reach_for
from warherd._characters.figures.sculpting import LENGTHWISE, SIDES, UPRIGHT, Ring, Sculpture, placed
from warherd._characters.model import Model
from warherd._characters.transforms import affine, rotated, rotation_from_angles

_BUTT, _MUZZLE, _BORE = -0.32, 1.15, 0.05  # from the grip: along the musket, and up to the barrel's axis

# While the musket is wielded it is posed itself, and the hands follow it.
_BARE: Pose = {
    **GUARD,
    "musket": (0, 0, 0),  # where its `balance` is
    "balance": (0, 0, 0),  # a point of it, as are the holds
    "left_hold": (0.36, 0, -0.015),
    "right_hold": (-0.02, 0, -0.01),
    "holding": (1, 1, 0),  # with the left hand, and the right
    "ramrod": (0, 0, 0),  # from where it is stowed
    "flash": (0, 0, 0),  # its size, each way
}
_SHOULDERED: Pose = {
    **_BARE,
    "hips": (0, 0, 0.895),
    "pelvis": (-10, 0, 0),
    "chest": (-4, 0, 0),
    "left_hand": (0.04, 0.27, -0.38),
    "left_elbow": (-0.3, 1, 0),
    "musket": (0.27, -0.23, 1.12),
    "balance": (-0.24, 0, -0.04),
    "right_hold": (-0.27, 0, -0.06),
    "right_aim": (0, -121, 0),
    "right_elbow": (-0.6, -0.3, -1),
    "holding": (0, 1, 0),
}
_PORT: Pose = {**_BARE, "chest": (-22, 5, 0), "musket": (0.2, -0.2, 1.06), "right_aim": (52, -40, 0)}
_READY: Pose = {
    **_PORT,
    "hips": (0, 0, 0.885),
    "pelvis": (-45, 0, 0),
    "chest": (-42, 3, 0),
    "left_toe": (0.38, 0.04, 0),
    "left_foot": (-18, 0, 0),
    "right_toe": (-0.16, -0.28, 0),
    "right_foot": (-75, 0, 0),
    "musket": (0.14, -0.2, 1.14),
    "right_aim": (10, -36, 0),
}
_CLUBBED: Pose = {
    **_BARE,
    "musket": (0.34, -0.16, 1.2),
    "balance": (0.86, 0, _BORE),
    "left_hold": (0.95, 0, _BORE),
    "right_hold": (0.78, 0, _BORE),
    "right_aim": (-10, 100, 0),
}


def model() -> Model:
    clay = Sculpture()
    anatomy.legs(clay, palette.QUILT_SEAM, palette.DARK_LEATHER, palette.TAN)
    anatomy.arms(clay, palette.SIDE, palette.LINEN, palette.TAN)
    anatomy.torso(clay, palette.SIDE, palette.SIDE_DULL, palette.LINEN)
    anatomy.skirt(clay, palette.SIDE, palette.SIDE_DULL, palette.BRASS, bottom=0.7)
    anatomy.belt(clay)
    anatomy.face(clay, palette.BROWN_HAIR, beard=False)
    _finery(clay)
    _hat(clay)
    _bandolier(clay)
    _musket(clay)
    carried = {**_BARE, "right_hand": (0.2, -0.3, -0.34), "right_aim": (30, -42, 0)}
    acts = [_idle(), _run(), _club(), _butt(), *moves.deaths(carried, girth=0.17), _flinch(), _shoot()]
    bones = MAN.bones() | {"ramrod": (0, 0, 0), "flash": (_MUZZLE, 0, _BORE)}
    return assemble("musketeer", clay, bones, _solve, acts, height=1.8)


def _solve(clay: Sculpture, curves: Curves) -> Frames:
    frames = MAN.solve(clay, curves)
    musket = frames["right_grip"]
    return frames | {
        "ramrod": musket @ affine(np.eye(3), curves["ramrod"]),
        "flash": scaled(musket @ placed((_MUZZLE, 0, _BORE)), np.maximum(curves["flash"], GONE)),
    }


def _wielding(curves: Curves) -> Curves:
    aim = rotation_from_angles(curves["right_aim"])
    grip = curves["musket"] - rotated(aim, curves["balance"])
    for (side, _), share in zip(SIDES, curves["holding"].T, strict=False):
        reach_for(curves, side, grip + rotated(aim, curves[f"{side}_hold"]), share)
    curves["right_slip"] = grip - between_shoulders(curves) - curves["right_hand"]
    return curves


def _finery(clay: Sculpture) -> None:
    collar = Ring(0.005, 0, 1.555, 0.085, 0.09), Ring(0.008, 0, 1.5, 0.125, 0.17), Ring(0.012, 0, 1.44, 0.152, 0.2)
    clay.tube("chest", palette.LINEN, *collar, axis=UPRIGHT)
    locks = Ring(-0.035, 0, 1.71, 0.08, 0.108), Ring(-0.045, 0, 1.6, 0.082, 0.122), Ring(-0.05, 0, 1.56, 0.07, 0.11)
    clay.tube("head", palette.BROWN_HAIR, *locks, axis=UPRIGHT)
    clay.spike("head", palette.BROWN_HAIR, (0.095, 0, 1.565), (0.12, 0, 1.495), 0.017)
    for side, sign in SIDES:
        clay.spike("head", palette.BROWN_HAIR, (0.116, 0, 1.603), (0.112, sign * 0.075, 1.612), 0.011)
        y = sign * MAN.hips
        top = Ring(0, y, 0.33, 0.068, 0.064), Ring(0.004, y, 0.46, 0.098, 0.09)
        clay.tube(f"{side}_shin", palette.TAN, *top, sides=6, axis=UPRIGHT)


def _hat(clay: Sculpture) -> None:
    clay.begin("hat")
    worn = placed((0.005, 0, 1.715), (0, -8, 7))
    clay.tube(
        "head",
        palette.FELT,
        Ring(0, 0, 0, 0.11, 0.1),
        Ring(0, 0, 0.022, 0.235, 0.225),
        Ring(0, 0, 0.034, 0.235, 0.225),
        Ring(0, 0, 0.024, 0.122, 0.114, palette.SIDE),
        Ring(0, 0, 0.072, 0.114, 0.106, palette.FELT),
        Ring(0, 0, 0.16, 0.092, 0.086),
        sides=10,
        place=worn,
    )
    for dye, y, top in ((palette.SIDE, 0.12, 0.19), (palette.LINEN, 0.16, 0.11)):
        clay.tube(
            "head",
            dye,
            Ring(0.08, 0.09, 0.05, 0.012, 0.012),
            Ring(0, y, 0.85 * top, 0.036, 0.03),
            Ring(-0.13, y, top, 0.045, 0.042),
            Ring(-0.26, 0.7 * y, 0.7 * top, 0.03, 0.032),
            Ring(-0.33, 0.5 * y, top - 0.17, 0, 0),
            sides=4,
            place=worn,
        )


def _bandolier(clay: Sculpture) -> None:
    """From his left shoulder, hung with a wooden flask for each charge."""
    clay.begin("bandolier")
    for x, lean in ((0.15, 4), (-0.137, -1)):
        clay.box("chest", palette.DARK_LEATHER, (x, 0, 1.26), (0.035, 0.055, 0.46), (0, lean, -36))
    for y in (-0.11, -0.04, 0.03, 0.1):
        x, z = 0.182 + 0.1 * y, 1.23 + 1.35 * y
        flask = Ring(x, y, z, 0.012, 0.012, palette.BRASS), Ring(x, y, z - 0.025, 0.017, 0.017, palette.ASH)
        clay.tube("chest", palette.ASH, *flask, Ring(x, y, z - 0.11, 0.02, 0.02), sides=4)
    horn = Ring(-0.02, -0.22, 0.98, 0.045, 0.03), Ring(-0.06, -0.25, 0.86, 0.03, 0.022), Ring(-0.14, -0.25, 0.8, 0, 0)
    clay.tube("pelvis", palette.BONE, *horn, sides=4)


def _musket(clay: Sculpture) -> None:
    clay.begin("musket")
    grip = "right_grip"
    clay.tube(
        grip,
        palette.BRASS,
        Ring(_BUTT, 0, -0.05, 0.078, 0.026),
        Ring(_BUTT + 0.02, 0, -0.048, 0.076, 0.026, palette.OAK),
        Ring(-0.1, 0, -0.008, 0.045, 0.024),
        Ring(-0.02, 0, 0.008, 0.026, 0.021),
        Ring(0.1, 0, 0.018, 0.036, 0.027),
        Ring(0.95, 0, 0.028, 0.02, 0.022),
        sides=4,
        axis=LENGTHWISE,
    )
    barrel = Ring(0.06, 0, _BORE, 0.023, 0.023), Ring(_MUZZLE - 0.05, 0, _BORE, 0.017, 0.017)
    clay.tube(grip, palette.STEEL, *barrel, Ring(_MUZZLE, 0, _BORE, 0.024, 0.024, palette.SHADOW), sides=6)
    for x in (0.52, 0.9):
        clay.box(grip, palette.BRASS, (x, 0, 0.036), (0.03, 0.056, 0.076))
    clay.box(grip, palette.IRON, (0.09, -0.03, 0.03), (0.15, 0.012, 0.04))
    clay.spike(grip, palette.IRON, (0.14, -0.03, 0.04), (0.08, -0.03, 0.13), 0.012)
    clay.spike(grip, palette.IRON, (0.06, 0, -0.01), (-0.02, 0, -0.08), 0.009)
    clay.beam("ramrod", palette.ASH, (0.5, 0, 0.006), (_MUZZLE - 0.03, 0, 0.012), 0.014, sides=3)
    flame = [(0, 0.02, palette.LINEN), (0.12, 0.075, palette.FLAME), (0.26, 0.05, None), (0.62, 0, None)]
    clay.tube("flash", palette.FLAME, *(Ring(_MUZZLE + x, 0, _BORE, r, r, dye) for x, r, dye in flame), sides=5)
    for y, z in ((0.17, 0.1), (-0.17, 0.1), (0, -0.19)):
        clay.spike("flash", palette.FLAME, (_MUZZLE + 0.06, 0, _BORE), (_MUZZLE + 0.3, y, _BORE + z), 0.035)


def _idle() -> Act:
    act = moves.breathe(_SHOULDERED)
    act.curves["musket"] += act.curves["hips"] - _SHOULDERED["hips"]
    _wielding(act.curves)
    return act


def _run() -> Act:
    carriage = {**_PORT, **moves.UPRIGHT_RUN, "musket": (0.34, -0.2, 1.08), "right_aim": (66, -42, 0)}
    act = moves.stride_out(carriage, stride=1.6, seconds=0.8, arm_swing=(0, 0))
    act.curves["musket"] += act.curves["hips"] - carriage["hips"] + wave((0.025, 0.03, 0), -0.04)
    act.curves["right_aim"] += wave((8, 0, 0), -0.04)
    _wielding(act.curves)
    return act


def _flinch() -> Act:
    act = moves.flinch(_PORT)
    act.curves["musket"] += (act.curves["hips"] - _PORT["hips"]) * (2, 1, -2)
    _wielding(act.curves)
    return act


def _shoot() -> Act:
    """Keyed by pose, since the shot is over in one. Sprites change at the tenth, at every quality."""

    def at(pose: int, **controls: tuple[float, float, float]) -> Key:
        return key(pose / 48, **controls)

    aiming = at(0, musket=(0.22, -0.15, 1.45), right_aim=(2, 0, 0), chest=(-52, 7, -3), head=(-8, 10, 15))[1]
    grounded = at(0, musket=(0.3, -0.14, 0.34), right_aim=(-10, -82, 0), left_hold=(0.76, 0.02, 0.02))[1]
    none, stowed, at_grip = (0, 0, 0), _READY["ramrod"], _READY["right_hold"]

    def ramming(pose: int, out: float) -> Key:
        return at(pose, ramrod=(out, 0, _BORE - 0.012), right_hold=(_MUZZLE + out - 0.06, -0.02, _BORE))

    curves = keyed(
        _READY,
        at(4, **aiming, right_elbow=(-0.2, -1, -0.3), left_elbow=(0, 0.2, -1), hips=(0.03, 0, 0.87)),
        at(9, flash=none),
        at(10, **aiming, flash=(1, 1, 1), hips=(0.03, 0, 0.87)),
        at(11, musket=(0.09, -0.16, 1.49), right_aim=(3, -13, 0), chest=(-60, -5, 4), head=(-8, -6, 8), flash=none),
        at(11, hips=(-0.03, 0, 0.87)),
        at(13, musket=(0.16, -0.16, 1.44), right_aim=(3, -8, 0), chest=(-52, 2, 0), head=(-4, 0, 2)),
        at(13, left_hold=_READY["left_hold"], right_elbow=(-0.2, -1, -0.3), left_elbow=(0, 0.2, -1)),
        at(16, musket=(0.24, -0.17, 0.94), right_aim=(4, -62, 0), holding=(1, 1, 0), right_hold=at_grip),
        at(16, right_elbow=_READY["right_elbow"], left_elbow=_READY["left_elbow"], hips=_READY["hips"]),
        at(19, **grounded, holding=(1, 0, 0), right_hand=(0.16, -0.18, -0.3), chest=(-34, 7, 0), head=(-24, 24, 0)),
        at(21, holding=(1, 0, 0), right_hand=(0.16, -0.1, -0.16), right_hold=(_MUZZLE + 0.05, -0.02, _BORE)),
        at(24, holding=(1, 1, 0), head=(-14, 2, 0), right_elbow=(0, -1, -0.5), chest=(-28, 2, 0)),
        at(25, ramrod=stowed, right_hold=(_MUZZLE, -0.02, _BORE)),
        *(ramming(pose, out) for pose, out in ((28, 0.4), (31, 0.1), (33, 0.36), (35, 0.1), (37, 0.36))),
        at(28, head=(-14, -14, 0), chest=(-26, -1, -4)),
        at(35, head=(-14, 0, 0), chest=(-28, 4, 0)),
        at(39, **grounded, ramrod=stowed, right_hold=(_MUZZLE - 0.04, -0.02, 0), right_elbow=(0, -1, -0.5)),
        at(43, musket=(0.18, -0.2, 1.06), right_aim=(14, -44, 0), right_hold=(0.1, -0.04, 0.09), head=(-26, 26, 0)),
        at(43, left_hold=_READY["left_hold"], right_elbow=_READY["right_elbow"]),
        at(45, right_hold=(0.08, -0.04, 0.06), head=(-24, 24, 0)),
    )
    return Act(Action.SHOOT, "shoot", 8.0, _wielding(curves), strike=10 / 48)


def _club() -> Act:
    curves = keyed(
        _CLUBBED,
        *moves.LUNGE,
        key(0.35, pelvis=(-32, -2, 0), chest=(-44, -10, -4), musket=(0.02, -0.32, 1.62), right_aim=(-6, 28, 0)),
        key(0.35, right_elbow=(0, -1, -0.4), left_elbow=(0.6, 0.4, -0.7)),
        key(0.44, musket=(0.42, -0.22, 1.62), right_aim=(-2, 92, 0)),
        key(0.5, pelvis=(2, 10, 0), chest=(12, 20, 2), musket=(0.76, -0.06, 1.2), right_aim=(4, 164, 0)),
        key(0.62, chest=(22, 30, 4), head=(4, 12, 0), musket=(0.7, 0, 0.92), right_aim=(14, 196, 0)),
        key(0.8, musket=(0.52, -0.1, 1.02), right_aim=(2, 140, 0)),
    )
    return Act(Action.ATTACK, "attack_club", 1.5, _wielding(curves))


def _butt() -> Act:
    stance = {**_BARE, "chest": (-30, 5, 0), "musket": (0.24, -0.24, 1.42), "right_aim": (-8, 150, 0)}
    stance |= {"balance": (0.3, 0, 0), "left_hold": (0.08, 0, 0), "right_hold": (0.5, 0, 0.02)}
    curves = keyed(
        stance | {"right_elbow": (0, -1, -0.7), "left_elbow": (0.4, 0.4, -1)},
        *moves.LUNGE,
        key(0.35, pelvis=(-38, -2, 0), chest=(-62, -6, -4), musket=(-0.16, -0.3, 1.5), right_aim=(4, 178, 0)),
        key(0.5, pelvis=(-6, 12, 0), chest=(-14, 20, 0), musket=(0.66, -0.16, 1.38), right_aim=(6, 178, 0)),
        key(0.62, chest=(-8, 25, 0), head=(0, 8, 0), musket=(0.72, -0.14, 1.3), right_aim=(6, 182, 0)),
    )
    return Act(Action.ATTACK, "attack_butt", 1.5, _wielding(curves))
