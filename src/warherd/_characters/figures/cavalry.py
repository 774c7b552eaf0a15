"""A knight on a warhorse, with great helm, cloak and lance."""

import numpy as np

from warherd._characters.character import Action
from warherd._characters.figures import anatomy, armoury, horse, palette
from warherd._characters.figures.acting import Act, Curves, Frames, Key, Pose, assemble, key, keyed, wave
from warherd._characters.figures.anatomy import MAN
from warherd._characters.figures.biped import GUARD
from warherd._characters.figures.sculpting import SIDES, UPRIGHT, Ring, Sculpture
from warherd._characters.model import Model
from warherd._characters.transforms import affine, rotated, rotation_from_angles

_CLASP = (-0.12, 0, 1.48)
_CROSS = [
    [(-0.04, -0.39), (0.04, -0.39), (0.04, 0.3), (-0.04, 0.3)],
    [(-0.255, 0.04), (-0.04, 0.04), (-0.04, 0.12), (-0.26, 0.12)],
    [(0.255, 0.04), (0.04, 0.04), (0.04, 0.12), (0.26, 0.12)],
]

# The rider is posed as if the horse stood still, and then carried along with it for as long as he keeps his seat.
_MOUNTED: Pose = {
    **GUARD,
    **horse.STANDING,
    "seat": (1, 0, 0),
    "cloak": (0, 10, 0),
    "hips": (0, 0, 1.55),
    "pelvis": (0, 0, 0),
    "chest": (0, 2, 0),
    "knees": (0.6, 1.3, 0),
    "left_toe": (0.38, 0.43, 0.8),
    "left_foot": (14, -8, 0),
    "right_toe": (0.38, -0.43, 0.8),
    "right_foot": (-14, -8, 0),
    "left_hand": (0.22, 0.27, -0.3),
    "left_aim": (52, -4, 0),
    "right_hand": (0.22, -0.38, -0.3),
    "right_aim": (0, -82, 0),
}
_FIGHTING: Pose = {**_MOUNTED, "chest": (-12, 8, 0), "right_hand": (0.02, -0.38, -0.26), "right_aim": (2, 8, 0)}


def model() -> Model:
    clay = Sculpture()
    anatomy.legs(clay, palette.MAIL, palette.IRON, palette.STEEL, greave=palette.STEEL)
    anatomy.arms(clay, palette.MAIL, palette.STEEL, palette.IRON)
    anatomy.pauldrons(clay, palette.STEEL, palette.BRASS)
    anatomy.torso(clay, palette.STEEL, palette.MAIL, palette.SIDE)
    anatomy.skirt(clay, palette.SIDE_DULL, palette.SIDE_DULL, palette.BRASS, bottom=0.78)
    anatomy.belt(clay)
    cloak = Ring(-0.1, 0, 1.51, 0.03, 0.13), Ring(-0.16, 0, 1.4, 0.03, 0.22, binding=("chest", "cloak", 0.6))
    clay.tube(
        "chest", palette.SIDE, *cloak, Ring(-0.19, 0, 0.98, 0.025, 0.3, binding="cloak"), axis=UPRIGHT, ragged=0.05
    )
    _great_helm(clay)
    armoury.polearm(clay, "lance", -0.85, 2.25, palette.LINEN, pennon=0.42)
    clay.tube("right_grip", palette.STEEL, Ring(0.08, 0, 0, 0.085, 0.085), Ring(0.24, 0, 0, 0.02, 0.02), sides=6)
    armoury.heater_shield(clay, _CROSS, size=0.88)
    horse.sculpt(clay)
    acts = [_idle(), _charge(), _lance(), _trample(), _fall("death_left", 1), _fall("death_right", -1), _shy()]
    return assemble("cavalry", clay, MAN.bones() | horse.bones() | {"cloak": _CLASP}, _solve, acts, height=2.45)


def _solve(clay: Sculpture, curves: Curves) -> Frames:
    seat, rest = curves["seat"][:, :1], np.array(horse.STANDING["barrel_at"])
    turn = rotation_from_angles(curves["barrel"] * seat)
    carried = affine(turn, rest + (curves["barrel_at"] - rest) * seat - rotated(turn, rest))
    rider = MAN.solve(clay, curves)
    rider["cloak"] = rider["chest"] @ affine(rotation_from_angles(curves["cloak"]), np.subtract(_CLASP, (0, 0, 1.05)))
    return horse.solve(curves) | {bone: carried @ frame for bone, frame in rider.items()}


def _great_helm(clay: Sculpture) -> None:
    clay.begin("helmet")
    clay.tube(
        "head",
        palette.STEEL,
        Ring(0.02, 0, 1.52, 0.118, 0.102),
        Ring(0.018, 0, 1.655, 0.13, 0.112),
        Ring(0.016, 0, 1.682, 0.128, 0.112),
        Ring(0.01, 0, 1.76, 0.116, 0.104, palette.BRASS),
        Ring(0.008, 0, 1.785, 0.112, 0.1, palette.STEEL),
        Ring(0.005, 0, 1.81, 0.06, 0.055),
        axis=UPRIGHT,
        pattern=lambda segment, side: palette.SHADOW if segment == 1 and side in (7, 0, 1) else None,
    )
    clay.box("head", palette.BRASS, (0.14, 0, 1.635), (0.022, 0.024, 0.22))
    for (_, sign), dye in zip(SIDES, (palette.SIDE, palette.LINEN), strict=True):
        clay.tube(
            "head",
            dye,
            Ring(0, 0, 1.8, 0.015, 0.015),
            Ring(-0.03, sign * 0.02, 1.93, 0.045, 0.03),
            Ring(-0.14, sign * 0.04, 1.99, 0.052, 0.036),
            Ring(-0.27, sign * 0.05, 1.92, 0.036, 0.026),
            Ring(-0.33, sign * 0.05, 1.78, 0, 0),
            sides=4,
        )


def _idle() -> Act:
    curves = keyed(_MOUNTED)
    curves["neck"] += wave((4, 5, 0), 0.25)
    curves["muzzle"] += wave((7, 5, 0), 0.4)
    curves["tail"] += wave((0, 3, 16), 0.1, 2)
    curves["barrel_at"] += wave((0.015, 0, 0.004), 0.3)
    curves["head"] += wave((12, 0, 0), 0.7)
    return Act(Action.IDLE, "idle", 4.0, curves)


def _charge() -> Act:
    couched = key(0, chest=(-8, 20, 0), head=(0, 6, 0), right_hand=(0.08, -0.34, -0.26), right_aim=(3, -7, 0))
    curves = keyed({**_MOUNTED, "cloak": (0, 44, 0), "left_aim": (34, 6, 0), **couched[1]})
    horse.gallop(curves)
    # He rides out the horse's pitching, so that his head and his lance stay level.
    for control in ("chest", "head", "right_aim"):
        curves[control] -= 0.85 * curves["barrel"]
    curves["hips"] += wave((0.02, 0, 0.025), 0.95) + np.array((0.02, 0, 0.025))
    curves["cloak"] += wave((0, 10, 5), 0.15)
    return Act(Action.RUN, "run", 0.61, curves, stride=horse.STRIDE)


def _lance() -> Act:
    paw = horse.STANDING["right_fore_toe"]
    curves = keyed(
        _FIGHTING,
        key(0.34, chest=(-46, -8, -4), right_hand=(-0.42, -0.34, 0.06), right_aim=(4, 13, 0), head=(-8, 10, 0)),
        key(0.34, barrel_at=(-0.08, 0, 1.12), barrel=(0, -3, 0), neck=(8, -10, 0), muzzle=(10, -8, 0)),
        key(0.1, right_fore_toe=paw, right_fore_hoof=(0, 0, 0)),
        key(0.34, right_fore_toe=(0.66, paw[1], 0.34), right_fore_hoof=(0, 80, 0)),
        key(0.5, right_fore_toe=paw, right_fore_hoof=(0, 0, 0), barrel_at=(0.07, 0, 1.11), barrel=(0, 2, 0)),
        key(0.5, chest=(16, 28, 8), right_hand=(0.46, -0.34, -0.26), right_aim=(4, 19, 0), neck=(16, 12, 0)),
        key(0.62, chest=(22, 33, 10), right_hand=(0.52, -0.32, -0.3), right_aim=(4, 21, 0), head=(0, 18, 0)),
        key(0.62, cloak=(0, 22, 0), tail=(0, 24, 12), muzzle=(20, 6, 0)),
    )
    return Act(Action.ATTACK, "attack_lance", 1.2, curves)


def _rearing(phase: float) -> tuple[Key, ...]:
    return (
        key(phase, barrel_at=(-0.24, 0, 1.3), barrel=(0, -31, 0), neck=(0, 4, 0), muzzle=(8, 6, 0), tail=(0, 42, 0)),
        key(phase, left_fore_toe=(0.82, 0.17, 1.08), right_fore_toe=(0.56, -0.17, 0.92)),
        key(phase, left_fore_hoof=(0, 50, 0), right_fore_hoof=(0, 90, 0)),
    )


def _trample() -> Act:
    planted = {name: value for name, value in horse.STANDING.items() if "fore" in name}
    curves = keyed(
        _FIGHTING,
        key(0.06, **planted, barrel_at=(-0.04, 0, 1.1), barrel=(0, 0, 0)),
        *_rearing(0.32),
        key(0.32, chest=(-24, 24, 0), head=(0, 30, 0), right_hand=(-0.06, -0.42, 0.24), right_aim=(4, 36, 0)),
        key(0.42, barrel=(0, -19, 0), left_fore_toe=(0.98, 0.17, 0.6), right_fore_toe=(0.86, -0.17, 0.56)),
        key(0.5, **planted, barrel_at=(0.04, 0, 1.1), barrel=(0, 2, 0), neck=(0, 16, 0)),
        key(0.5, chest=(12, 24, 6), head=(0, 12, 0), right_hand=(0.46, -0.36, -0.1), right_aim=(4, 21, 0)),
        key(0.6, barrel_at=(0.06, 0, 1.07), barrel=(0, 4, 0), neck=(0, 24, 0), chest=(16, 32, 6), cloak=(0, 30, 0)),
    )
    return Act(Action.ATTACK, "attack_trample", 1.2, curves)


def _shy() -> Act:
    jolt = key(0.35, chest=(-20, -16, 6), head=(-14, -22, 0), left_hand=(0.2, 0.3, -0.14), right_aim=(0, -6, 0))
    toss = key(0.35, barrel_at=(-0.07, 0, 1.11), barrel=(0, -3, 0), neck=(8, -16, 0), muzzle=(12, -28, 0))
    return Act(Action.PAIN, "pain", 0.3, keyed(_FIGHTING, jolt, toss))


def _fall(name: str, way: int) -> Act:
    """The horse goes down on its left (`way` 1) from its knees, or on its right from rearing. The rider is thrown."""
    under, over = ("left", "right") if way > 0 else ("right", "left")
    buckling = (
        key(0.3, barrel_at=(0.08, 0.03, 0.86), barrel=(0, 20, -8), neck=(0, -14, 0), muzzle=(0, -34, 0)),
        key(0.3, left_fore_toe=(0.28, 0.15, 0.04), right_fore_toe=(0.22, -0.17, 0.04)),
        key(0.3, left_fore_hoof=(0, 120, 0), right_fore_hoof=(0, 120, 0)),
    )
    hind = {name: value for name, value in horse.STANDING.items() if "hind" in name}
    sprawl = {
        f"{under}_fore_toe": (0.86, -way * 0.88, 0.09),
        f"{over}_fore_toe": (0.42, -way * 0.7, 0.1),
        f"{under}_hind_toe": (-0.86, -way * 0.82, 0.09),
        f"{over}_hind_toe": (-0.42, -way * 0.84, 0.1),
    }
    hooves = {f"{side}_{pair}_hoof": (0, 0, -way * 84) for side, _ in SIDES for pair in ("fore", "hind")}
    kick = {name: (x, y, z + (0.5 if over in name else 0.1)) for name, (x, y, z) in sprawl.items()}
    curves = keyed(
        _FIGHTING,
        *(buckling if way > 0 else _rearing(0.26)),
        key(0.34, **hind),
        key(0.52, barrel_at=(0, way * 0.08, 0.7), barrel=(0, 6 if way > 0 else -10, -way * 42)),
        key(0.68, barrel_at=(0, way * 0.14, 0.33), barrel=(0, 0, -way * 86), neck=(-way * 16, 6, 0), **hooves),
        key(0.74, barrel=(0, 0, -way * 96), **kick),
        key(0.92, barrel=(0, 0, -way * 88), neck=(way * 13, 26, 0), muzzle=(way * 3, -8, 0), **sprawl),
        key(0.92, tail=(0, 30, way * 22)),
        *_thrown(way),
        returns=False,
    )
    return Act(Action.DEATH, name, 1.7, curves)


def _thrown(way: int) -> tuple[Key, ...]:
    """He lands on his back, alongside the horse's."""
    y = way * 1.02
    seated = {name: _FIGHTING[name] for name in ("seat", "hips", "left_toe", "right_toe", "knees", "pelvis")}
    return (
        key(0.3, **seated, chest=(0, -22, 0), head=(0, -30, 0), left_slip=(0, 0, 0), right_slip=(0, 0, 0)),
        key(0.3, left_hand=(0.2, 0.5, 0), right_hand=(0.1, -0.55, 0.1), right_aim=(0, -40, 0)),
        key(0.52, seat=(0, 0, 0), hips=(-0.12, 0.68 * y, 1.0), pelvis=(0, -44, -way * 22), chest=(0, -52, -way * 22)),
        key(0.52, left_toe=(0.56, 0.5 * y + 0.24, 1.0), right_toe=(0.56, 0.5 * y - 0.24, 1.0), knees=(1, 0.2, 0)),
        key(0.58, left_slip=(0, 0, 0), right_slip=(0, 0, 0), left_hand=(0.1, 0.55, 0.3), right_hand=(0, -0.55, 0.3)),
        key(0.72, hips=(-0.2, y, 0.16), pelvis=(0, -88, 0), chest=(0, -88, 0), head=(0, -84, 0), cloak=(0, -6, 0)),
        key(0.72, left_toe=(0.62, y + 0.2, 0.5), right_toe=(0.56, y - 0.2, 0.36), left_foot=(10, -70, 0)),
        key(0.8, right_aim=(way * 8, 0, 90), left_aim=(30, -90, 0), left_elbow=(0, 0.4, 1), right_elbow=(0, -0.7, -1)),
        key(0.86, left_hand=(0.1, 0.6, -0.3), right_hand=(-0.24, -0.56, -0.3), head=(0, -88, 0)),
        key(0.86, left_slip=(0, 0.1, -0.3), right_slip=(0, 0, -0.3)),
        key(0.92, left_toe=(0.72, y + 0.26, 0.21), right_toe=(0.6, y - 0.24, 0.1), right_foot=(-28, -28, 0)),
    )
