"""A man-at-arms in mail and surcoat, known by his crest and his heater shield."""

from warherd._characters.character import Action
from warherd._characters.figures import anatomy, armoury, moves, palette
from warherd._characters.figures.acting import Act, assemble, key, keyed
from warherd._characters.figures.anatomy import MAN
from warherd._characters.figures.biped import GUARD
from warherd._characters.figures.sculpting import SIDES, UPRIGHT, Ring, Sculpture, placed
from warherd._characters.model import Model

_CHEVRON = [(0, 0.02), (0.23, -0.145), (0.255, 0.01), (0, 0.2), (-0.255, 0.01), (-0.23, -0.145)]


def model() -> Model:
    clay = Sculpture()
    anatomy.legs(clay, palette.WOOL, palette.DARK_LEATHER, palette.LEATHER, greave=palette.STEEL)
    anatomy.arms(clay, palette.MAIL, palette.STEEL, palette.LEATHER)
    anatomy.pauldrons(clay, palette.STEEL, palette.BRASS)
    anatomy.torso(clay, palette.SIDE, palette.MAIL, palette.MAIL)
    anatomy.skirt(clay, palette.SIDE, palette.MAIL, palette.LINEN)
    anatomy.belt(clay)
    anatomy.face(clay, palette.BROWN_HAIR, beard=False)
    badge = [(0, -0.085), (0.06, 0), (0, 0.085), (-0.06, 0)]
    clay.plate("chest", palette.LINEN, badge, 0.012, placed((0.157, 0, 1.27), (0, 7, 0)))
    scabbard = Ring(0.08, 0.21, 1.0, 0.034, 0.016), Ring(-0.1, 0.28, 0.52, 0.028, 0.014, palette.BRASS)
    clay.tube("pelvis", palette.LEATHER, *scabbard, Ring(-0.13, 0.29, 0.44, 0.008, 0.008), sides=4)
    _helmet(clay)
    armoury.sword(clay, 0.92, guard=0.24)
    armoury.heater_shield(clay, [_CHEVRON])
    carriage = {**GUARD, **moves.UPRIGHT_RUN, "left_hand": (0.27, 0.24, -0.28), "left_aim": (24, 4, 0)}
    carriage |= {"right_hand": (0.14, -0.33, -0.36), "right_aim": (-8, -55, 0)}
    acts = [moves.breathe(GUARD), moves.stride_out(carriage), _cut(), _thrust(), *moves.deaths(GUARD)]
    return assemble("swordsman", clay, MAN.bones(), MAN.solve, [*acts, moves.flinch(GUARD)], height=1.8)


def _helmet(clay: Sculpture) -> None:
    clay.begin("helmet")
    clay.tube(
        "head",
        palette.BRASS,
        Ring(0.008, 0, 1.695, 0.124, 0.114),
        Ring(0.008, 0, 1.722, 0.124, 0.114, palette.STEEL),
        Ring(0.006, 0, 1.785, 0.1, 0.092),
        Ring(0.004, 0, 1.825, 0.045, 0.04),
    )
    nape = Ring(-0.045, 0, 1.7, 0.072, 0.108), Ring(-0.05, 0, 1.6, 0.075, 0.11), Ring(-0.07, 0, 1.55, 0.09, 0.125)
    clay.tube("head", palette.STEEL, *nape, axis=UPRIGHT)
    clay.box("head", palette.STEEL, (0.134, 0, 1.665), (0.012, 0.022, 0.085))
    for _, sign in SIDES:
        cheek = Ring(0.05, sign * 0.1, 1.7, 0.052, 0.01), Ring(0.075, sign * 0.086, 1.565, 0.028, 0.008)
        clay.tube("head", palette.STEEL, *cheek, sides=4, axis=UPRIGHT)
    clay.tube(
        "head",
        palette.SIDE,
        Ring(0.12, 0, 1.85, 0.05, 0.012),
        Ring(0.04, 0, 1.885, 0.068, 0.03),
        Ring(-0.07, 0, 1.87, 0.068, 0.034),
        Ring(-0.15, 0, 1.79, 0.052, 0.028),
        Ring(-0.2, 0, 1.64, 0.006, 0.006),
        sides=4,
    )


def _cut() -> Act:
    curves = keyed(
        GUARD,
        *moves.LUNGE,
        key(0.18, right_hand=(0.08, -0.44, 0.05), right_aim=(-8, -112, 0)),
        key(0.35, pelvis=(-32, -2, 0), chest=(-46, -9, -5), head=(-6, -2, 0), right_elbow=(0.3, -1, -0.2)),
        key(0.35, right_hand=(-0.16, -0.3, 0.36), right_aim=(-4, -172, 0), left_hand=(0.42, 0.06, -0.16)),
        key(0.35, left_aim=(0, -6, 0)),
        key(0.44, right_hand=(0.24, -0.26, 0.44), right_aim=(2, -96, 0)),
        key(0.5, pelvis=(4, 10, 0), chest=(24, 19, 4), right_hand=(0.62, -0.08, 0), right_aim=(6, -12, 0)),
        key(0.52, left_hand=(0.06, 0.44, -0.3), left_aim=(58, 4, 0), right_elbow=(-0.2, -0.7, -0.8)),
        key(0.61, pelvis=(10, 14, 0), chest=(36, 29, 6), head=(6, 12, 0)),
        key(0.61, right_hand=(0.42, 0.06, -0.4), right_aim=(30, 34, 0)),
        key(0.78, right_hand=(0.34, -0.16, -0.44), right_aim=(10, 4, 0), left_hand=(0.16, 0.38, -0.3)),
    )
    return Act(Action.ATTACK, "attack_cut", 1.0, curves)


def _thrust() -> Act:
    curves = keyed(
        GUARD,
        *moves.LUNGE,
        key(0.2, right_aim=(2, -14, 0)),
        key(0.36, pelvis=(-38, 0, 0), chest=(-54, 0, 0), right_hand=(-0.42, -0.34, -0.18), right_aim=(8, -4, 45)),
        key(0.36, left_hand=(0.46, 0.04, -0.12), left_aim=(-4, -8, 0)),
        key(0.5, pelvis=(6, 12, 0), chest=(34, 20, 0), right_hand=(0.68, -0.13, -0.08), right_aim=(6, -2, 80)),
        key(0.52, left_hand=(0.04, 0.42, -0.22), left_aim=(52, 0, 0)),
        key(0.62, chest=(40, 25, 0), head=(4, 6, 0), right_hand=(0.72, -0.1, -0.1), right_aim=(6, 2, 90)),
        key(0.8, right_hand=(0.26, -0.3, -0.3), right_aim=(0, -18, 30)),
    )
    return Act(Action.ATTACK, "attack_thrust", 1.0, curves)
