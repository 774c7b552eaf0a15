"""A ram under a roof of hides, on four wheels. Four men push it along, and swing its log on chains."""

import numpy as np

from warherd._characters.character import Action
from warherd._characters.figures import machines, moves, palette
from warherd._characters.figures.acting import Act, Curves, Pose, assemble, key, keyed, wave
from warherd._characters.figures.biped import reach_for
from warherd._characters.figures.machines import CREWMAN, STILL, WHEEL, Machine, Piece
from warherd._characters.figures.sculpting import LENGTHWISE, SIDES, Ring, Sculpture, placed
from warherd._characters.model import Floats, Model

_BACK, _FRONT, _HALF_WIDTH = -1.65, 1.05, 0.84  # of the frame
_SILL, _PLATE, _RIDGE = 0.54, 1.56, 2.42  # the heights of its beams
_PITCH, _SLOPE = 45, 1.52  # of the roof: its angle, and its length from ridge to eaves
_LOG, _NOSE = 1.02, 1.74  # the height of its axis, and where its head ends
_BARS = (0.62, -0.62)  # the crew's handles, along the log
_CHAIN = _RIDGE - _LOG

_PIECES = {
    "frame": Piece((0, 0, WHEEL), None),
    **{
        f"{side}_{end}_wheel": Piece((x, sign * (_HALF_WIDTH + 0.17), WHEEL))
        for end, x in (("front", _FRONT - 0.42), ("rear", _BACK + 0.42))
        for side, sign in SIDES
    },
    **{f"{side}_wall": Piece((0, sign * _HALF_WIDTH, _SILL + 0.08)) for side, sign in SIDES},
    **{f"{side}_roof": Piece((0, 0, _RIDGE + 0.1)) for side, _ in SIDES},
    "ridge": Piece((0, 0, _RIDGE)),
    "gable": Piece((_FRONT, 0, _PLATE)),
    "log": Piece((0, 0, _LOG)),
}


def model() -> Model:
    crew = tuple(f"{side}_{end}" for end in ("front", "rear") for side, _ in SIDES)
    engine, clay = Machine(_PIECES, crew, machines.crewman()), Sculpture()
    _frame(clay)
    _log(clay)
    _roof(clay)
    engine.sculpt_wheels_and_crew(clay)
    acts = [_idle(engine), _roll(engine), _batter(engine, "attack_swing", 22), _batter(engine, "attack_heave", 36)]
    acts += [_collapse(engine, "death_left", 1), _collapse(engine, "death_right", -1), _shudder(engine)]
    return assemble("ram", clay, engine.bones(), engine.solve, acts, height=2.6)


def _frame(clay: Sculpture) -> None:
    middle, length = (_BACK + _FRONT) / 2, _FRONT - _BACK
    for side, sign in SIDES:
        wall, y = f"{side}_wall", sign * _HALF_WIDTH
        clay.box("frame", palette.TIMBER, (middle, y, _SILL), (length + 0.3, 0.15, 0.18))
        clay.box(wall, palette.TIMBER, (middle, y, _PLATE), (length + 0.2, 0.13, 0.13))
        for x, inward in ((_BACK, 1), (_FRONT, -1)):
            clay.beam(wall, palette.TIMBER, (x, y, _SILL + 0.08), (x, y, _PLATE), 0.14)
            clay.beam(wall, palette.OAK, (x, y, _PLATE - 0.5), (x + inward * 0.5, y, _PLATE), 0.09)
            clay.box("frame", palette.IRON, (x, y, _SILL), (0.17, 0.175, 0.205))
        for x in (middle - 0.74, middle, middle + 0.74):
            clay.tube(
                wall,
                palette.OAK,
                Ring(0, 0, 0, 0.25, 0.25),
                Ring(0.03, 0, 0, 0.25, 0.25, palette.STEEL),
                Ring(0.04, 0, 0, 0.215, 0.215, palette.SIDE),
                Ring(0.07, 0, 0, 0.07, 0.07, palette.STEEL),
                Ring(0.11, 0, 0, 0.03, 0.03),
                sides=10,
                place=placed((x, y + sign * 0.07, 1.24), (sign * 90, 0, 0)),
            )
    clay.beam("frame", palette.OAK, (_FRONT, -_HALF_WIDTH, _SILL), (_FRONT, _HALF_WIDTH, _SILL), 0.14)


def _roof(clay: Sculpture) -> None:
    """Courses of hide overlap down each slope, and cloths in the side's colour are battened over them."""
    clay.begin("roof")
    back, front = _BACK - 0.18, _FRONT + 0.16
    edges = np.linspace(back, front, 6)
    for side, sign in SIDES:
        roof = f"{side}_roof"
        # On the slope, z runs up to the ridge, x stands out of it, and y runs along the shed.
        slope = placed((0, 0, _RIDGE + 0.1), (sign * 90, -(90 - _PITCH), 0))

        def patch(start: float, end: float, top: float, bottom: float, sign: int = sign) -> list[tuple[float, float]]:
            return [(-sign * start, -top), (-sign * end, -top), (-sign * end, -bottom), (-sign * start, -bottom)]

        clay.plate(roof, palette.OAK, patch(back, front, 0, _SLOPE - 0.12), 0.04, slope @ placed((-0.04, 0, 0)))
        for bay in range(5):
            start, end = edges[bay : bay + 2]
            if bay % 2:
                hides = (palette.HIDE, palette.TAN, palette.LEATHER)
                for course in range(3):
                    lap = slope @ placed((0.005, 0, -0.46 * course), (0, -4, 0))
                    clay.plate(roof, hides[(course + bay // 2) % 3], patch(start, end, 0, 0.54), 0.02, lap)
            else:
                tip = (-sign * (start + end) / 2, -_SLOPE - 0.06)
                cloth = patch(start, end, 0, _SLOPE - 0.12)
                clay.plate(roof, palette.SIDE, [*cloth[:3], tip, cloth[3]], 0.035, slope, back=palette.SIDE_DARK)
        for x in edges:
            clay.plate(roof, palette.TIMBER, patch(x - 0.045, x + 0.045, -0.16, _SLOPE - 0.04), 0.085, slope)
        for x in (_BACK, _FRONT):
            rafter = patch(x - 0.06, x + 0.06, 0.04, _SLOPE - 0.2)
            clay.plate(roof, palette.TIMBER, rafter, 0.11, slope @ placed((-0.15, 0, 0)))
    clay.beam("ridge", palette.OAK, (back - 0.08, 0, _RIDGE + 0.06), (front + 0.08, 0, _RIDGE + 0.06), 0.2, sides=6)
    gable = [(0, _RIDGE - _PLATE - 0.02), (0.84, 0), (-0.84, 0)]
    clay.plate("gable", palette.SIDE, gable, 0.04, placed((_FRONT + 0.05, 0, _PLATE)), back=palette.OAK)
    lozenge = [(0, 0.14), (0.16, 0.35), (0, 0.56), (-0.16, 0.35)]
    clay.plate("gable", palette.LINEN, lozenge, 0.012, placed((_FRONT + 0.09, 0, _PLATE)))
    clay.beam("gable", palette.TIMBER, (_FRONT + 0.06, -0.92, _PLATE), (_FRONT + 0.06, 0.92, _PLATE), 0.13)


def _log(clay: Sculpture) -> None:
    clay.begin("log")
    trunk = Ring(-1.8, 0, _LOG, 0.14, 0.14, palette.ASH), Ring(-1.78, 0, _LOG, 0.155, 0.155, palette.OAK)
    clay.tube("log", palette.OAK, *trunk, Ring(_NOSE - 0.55, 0, _LOG, 0.18, 0.18))
    for x in (-1.25, 0.2, 0.85):
        clay.beam("log", palette.IRON, (x - 0.04, 0, _LOG), (x + 0.04, 0, _LOG), 0.36 + 0.018 * x, sides=8)
    for x in (-1.25, 0.85):
        chain = Ring(x, 0, _LOG + 0.1, 0.022, 0.022), Ring(x, 0, _RIDGE, 0.022, 0.022, binding="ridge")
        clay.tube("log", palette.IRON, *chain, sides=4)
    for x in _BARS:
        clay.beam("log", palette.ASH, (x, -0.68, _LOG + 0.04), (x, 0.68, _LOG + 0.04), 0.055)
    # Its iron head is a ram's, lowered to butt.
    clay.tube(
        "log",
        palette.BRASS,
        Ring(-0.62, 0, 0, 0.21, 0.21),
        Ring(-0.54, 0, 0, 0.215, 0.215, palette.IRON),
        Ring(-0.5, 0, 0.01, 0.2, 0.19, palette.MAIL),
        Ring(-0.3, 0, 0.04, 0.225, 0.2),
        Ring(-0.14, 0, -0.02, 0.2, 0.15),
        Ring(-0.03, 0, -0.09, 0.13, 0.11, palette.IRON),
        Ring(0, 0, -0.1, 0.09, 0.08),
        axis=LENGTHWISE,
        place=placed((_NOSE, 0, _LOG)),
    )
    for _, sign in SIDES:
        clay.box("log", palette.SHADOW, (_NOSE - 0.17, sign * 0.15, _LOG + 0.06), (0.07, 0.04, 0.04), (0, 20, 0))
        curl = np.linspace(0, 1, 10)
        angles, radii = np.radians(60 + 400 * curl), 0.22 - 0.12 * curl
        path = np.column_stack([_NOSE - 0.4 + radii * np.cos(angles), 0.1 + 0.27 * curl**0.7, radii * np.sin(angles)])
        path = path * (1, sign, 1) + (0, 0, _LOG + 0.06)
        for start, end, girth in zip(path[:-1], path[1:], 0.075 - 0.06 * curl, strict=False):
            lap = 0.15 * (end - start)
            clay.beam("log", palette.BRASS, tuple(start - lap), tuple(end + lap), 2 * girth - 0.01, sides=5)


def _crew() -> list[Pose]:
    stooping = {**CREWMAN, "hips": (0, 0, 0.85), "pelvis": (0, 8, 0), "chest": (0, 16, 0)}
    stooping |= {"left_toe": (0.4, 0.11, 0), "right_toe": (-0.06, -0.12, 0), "right_foot": (-10, 0, 0)}
    stooping |= {"left_elbow": (-1, 0.2, -0.5), "right_elbow": (-1, -0.2, -0.5)}
    return [{**stooping, "station": (x - 0.5, sign * 0.46, 0)} for x in _BARS for _, sign in SIDES]


def _at_the_bars(engine: Machine, curves: Curves, men: list[Curves]) -> Curves:
    for his, x in zip(men, np.repeat(_BARS, 2), strict=True):
        for side, sign in SIDES:
            handle = curves["log_at"] + (x, his["station"][0, 1] + sign * 0.16, _LOG + 0.04)
            reach_for(his, side, machines.seen_by(his, handle))
    return engine.manned(curves, *men)


def _swung(curves: Curves, degrees: Floats) -> Curves:
    """The log stays level as its chains swing."""
    angle = np.radians(degrees[:, :1])
    return curves | {"log_at": _CHAIN * (np.sin(angle) * (1, 0, 0) + (1 - np.cos(angle)) * (0, 0, 1))}


def _idle(engine: Machine) -> Act:
    men = [machines.delayed(moves.breathe(man, sway=0.6).curves, 13 * n) for n, man in enumerate(_crew())]
    return Act(Action.IDLE, "idle", 3.2, _at_the_bars(engine, _swung(keyed(engine.at_rest()), wave((0.8, 0, 0))), men))


def _roll(engine: Machine) -> Act:
    curves = _swung(keyed(engine.at_rest()), wave((1.2, 0, 0), cycles=2) + np.array((7, 0, 0)))
    engine.roll(curves)
    men = [machines.trudge(man, behind) for man, behind in zip(_crew(), (0, 22, 5, 28), strict=True)]
    return Act(Action.RUN, "run", 0.92, _at_the_bars(engine, curves, men), stride=machines.STRIDE)


def _batter(engine: Machine, name: str, drawn_back: float) -> Act:
    swing = keyed(
        {"chains": STILL},
        key(0.3, chains=(-drawn_back, 0, 0)),
        key(0.36, chains=(-0.92 * drawn_back, 0, 0)),
        key(0.46, chains=(2, 0, 0)),
        key(0.5, chains=(20, 0, 0)),
        key(0.56, chains=(15, 0, 0)),
        key(0.64, chains=(14, 0, 0)),
    )["chains"]
    # The blow jolts the whole shed back.
    jolt = key(0.5, frame_at=STILL), key(0.55, frame_at=(-0.06, 0, 0)), key(0.8, frame_at=STILL)
    curves = _swung(keyed(engine.at_rest(), *jolt), swing)
    ahead = curves["log_at"][:, :1]
    men = [keyed({**man, "left_toe": (0.52, 0.11, 0), "right_toe": (-0.26, -0.12, 0)}) for man in _crew()]
    for his in men:
        his["hips"] += ahead * (0.5, 0, 0) - (0, 0, 0.06) - np.abs(ahead) * (0, 0, 0.1)
        his["pelvis"] += ahead * (0, 24, 0)
        his["chest"] += ahead * (0, 40, 0)
    return Act(Action.ATTACK, name, 2.5, _at_the_bars(engine, curves, men))


def _shudder(engine: Machine) -> Act:
    curves = keyed(engine.at_rest(), key(0.35, frame_at=(-0.02, 0, 0), log_at=(0.03, 0, 0)))
    return Act(Action.PAIN, "pain", 0.3, _at_the_bars(engine, curves, [moves.flinch(man).curves for man in _crew()]))


def _collapse(engine: Machine, name: str, way: int) -> Act:
    """It leans to its left (`way` 1) or its right until the walls fold, and the roof comes down on the crew."""
    low, high = ("left", "right")[::way]
    upper = ("left_roof", "right_roof", "ridge")
    leaning = {f"{piece}_at": (0, way * 0.42, -0.12) for piece in (*upper, "gable")}
    fallen = {
        f"{low}_roof": (way * 7, 0, way * (_PITCH - 14)),
        f"{low}_roof_at": (0.1, way * 0.42, -1.46),
        f"{high}_roof": (-way * 9, 3, -way * (_PITCH - 6)),
        f"{high}_roof_at": (-0.25, way * 0.1, -1.58),
        "ridge": (way * 13, 3, 0),
        "ridge_at": (0, way * 0.3, -1.5),
    }
    curves = keyed(
        engine.at_rest(),
        *engine.shed_wheels(0.1, way),
        key(0.14, frame=STILL, frame_at=STILL),
        key(0.42, frame=(0, 0, -way * 8), frame_at=(0, 0, -0.14), left_wall=(0, 0, -way * 26), **leaning),
        key(0.42, right_wall=(0, 0, -way * 26), gable=(0, 8, 0), **dict.fromkeys(upper, STILL)),
        key(0.66, frame=STILL, frame_at=(0, 0, -0.42), left_wall=(0, 0, -way * 86), right_wall=(0, 0, -way * 86)),
        key(0.72, **fallen),
        key(0.8, ridge_at=(0, way * 0.3, -1.42)),
        key(0.9, ridge_at=fallen["ridge_at"]),
        key(0.8, gable=(way * 40, 88, 0), gable_at=(0.3, way * 0.75, -1.2)),
        key(0.24, log=STILL, log_at=STILL),
        key(0.46, log=(-way * 4, 13, 0), log_at=(0.2, 0, -0.36)),
        key(0.66, log=(-way * 10, 0, way * 24), log_at=(0.42, 0, -0.36)),
        returns=False,
    )
    men = []
    for number, man in enumerate(_crew()):
        x, y, _ = man["station"]
        is_rear = number > 1
        ending = key(0.7, station=(x - 0.3 * is_rear, 1.2 * y, 0), bearing=(y * (-50 if is_rear else 110), 0, 0))
        fall = moves.deaths(man, ending=(ending,))[not is_rear].curves
        # They are down before the roof is.
        men.append({control: curve[np.minimum(np.arange(49) * 3 // 2, 48)] for control, curve in fall.items()})
    return Act(Action.DEATH, name, 1.9, engine.manned(curves, *men))
