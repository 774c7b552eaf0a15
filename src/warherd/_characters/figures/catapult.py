"""A mangonel on four wheels. Two men wind its arm down against a skein of rope, load it, and push it along."""

import numpy as np

from warherd._characters.character import Action
from warherd._characters.figures import machines, moves, palette
from warherd._characters.figures.acting import GONE, Act, Curves, Frames, Key, Pose, assemble, key, keyed, scaled, wave
from warherd._characters.figures.biped import between_shoulders, reach_for
from warherd._characters.figures.machines import CREWMAN, STILL, WHEEL, Machine, Piece
from warherd._characters.figures.sculpting import SIDES, UPRIGHT, Ring, Sculpture, Vector, placed
from warherd._characters.model import Floats, Model
from warherd._characters.transforms import affine, moved, rotated, rotation_from_angles

_BED, _HALF_WIDTH = 0.56, 0.52  # the height of the side beams, and how far each is from the middle
_SKEIN, _WINCH, _BUCKET = (0.35, 0, 0.62), (-1.05, 0, 0.92), (-1.55, 0, 0.78)  # the arm is sculpted lying level
_POSTS, _CROSSBAR, _NOSE = 0.6, 1.9, 1.42
_CRANK, _HANDLE = 0.2, 0.9  # its radius, and how far its handle is from the middle
_COCKED, _THROWN = (0, 20, 0), (0, 89, 0)

_PIECES = {
    "frame": Piece((0.95, 0, WHEEL), None),  # it bucks about the front axle
    **{
        f"{side}_{end}_wheel": Piece((x, sign * 0.76, WHEEL))
        for end, x in (("front", 0.95), ("rear", -0.5))
        for side, sign in SIDES
    },
    "posts": Piece((_POSTS, 0, _BED + 0.1)),
    "flag": Piece((_POSTS, _HALF_WIDTH, 2.53), "posts"),
    "apron": Piece((_NOSE, 0, _BED + 0.1)),
    "winch": Piece(_WINCH),
    "arm": Piece(_SKEIN),
    "stone": Piece(_BUCKET, "arm"),
}


def model() -> Model:
    man = machines.crewman()
    man.beam("right_grip", palette.ASH, (-0.12, 0, 0), (0.72, 0, 0), 0.04)
    man.beam("right_grip", palette.OAK, (0.68, 0, -0.13), (0.68, 0, 0.13), 0.14, sides=6)
    engine, clay = Machine(_PIECES, ("loader", "gunner"), man), Sculpture()
    _frame(clay)
    _posts(clay)
    _arm(clay)
    _winch(clay)
    engine.sculpt_wheels_and_crew(clay)

    def solve(clay: Sculpture, curves: Curves) -> Frames:
        frames = engine.solve(clay, curves)
        carried, size = curves["load"].T[:2, :, None]
        at = frames["stone"][:, :3, 3] * (1 - carried) + curves["carried_at"] * carried
        return frames | {"stone": scaled(affine(frames["stone"][:, :3, :3], at), np.maximum(size, GONE))}

    # `load` is how far the stone is in the loader's hands, and its size.
    rest = {**engine.at_rest(), "arm": _COCKED, "flag": (62, 0, 0), "load": (0, 1, 0), "carried_at": STILL}
    acts = [_idle(engine, rest), _roll(engine, rest), *(_defend(engine, rest, way) for way in (1, -1))]
    acts += [_collapse(engine, rest), _burst(engine, rest), _shudder(engine, rest), _shoot(engine, rest)]
    return assemble("catapult", clay, engine.bones(), solve, acts, height=2.3)


def _frame(clay: Sculpture) -> None:
    for _, sign in SIDES:
        y = sign * _HALF_WIDTH
        clay.box("frame", palette.TIMBER, (0.13, y, _BED), (2.85, 0.17, 0.22))
        clay.box("frame", palette.SIDE, (0.13, y + sign * 0.08, _BED), (2.5, 0.025, 0.13))
        for x in (-1.2, 1.46):
            clay.box("frame", palette.IRON, (x, y, _BED), (0.08, 0.195, 0.245))
        cheek = [(-0.24, 0), (0.24, 0), (0.1, 0.38), (-0.1, 0.38)]
        clay.plate("frame", palette.OAK, cheek, 0.12, placed((_WINCH[0], y - 0.06, _BED + 0.1), (90, 0, 0)))
        washer = [Ring(_SKEIN[0], y + sign * out, _SKEIN[2], r, r) for out, r in ((0, 0.19), (0.12, 0.19), (0.15, 0.1))]
        clay.tube("frame", palette.IRON, *washer, sides=6)
    for x in (-0.8, _NOSE):
        clay.box("frame", palette.OAK, (x, 0, _BED - 0.01), (0.16, 1.0, 0.17))
    for x in (0.95, -0.5):
        clay.beam("frame", palette.OAK, (x, -0.7, WHEEL - 0.02), (x, 0.7, WHEEL - 0.02), 0.12)
    clay.box("frame", palette.OAK, (-1.42, 0, _BED - 0.08), (0.5, 1.1, 0.06))
    clay.box("frame", palette.TIMBER, (-1.67, 0, _BED - 0.02), (0.05, 1.14, 0.16))
    for number, y in enumerate((-0.35, 0.01, 0.36)):
        _stone(clay, "frame", placed((-1.46, y, _BED + 0.1), (70 * number, 30 * number, 20)))
    turns = [(-0.44, 0.1), (-0.3, 0.135), (-0.15, 0.165), (0, 0.175), (0.15, 0.165), (0.3, 0.135), (0.44, 0.1)]
    skein = (Ring(_SKEIN[0], y, _SKEIN[2], radius, radius) for y, radius in turns)
    clay.tube(
        "frame", palette.ROPE, *skein, pattern=lambda turn, side: palette.QUILT_SEAM if (turn + side) % 2 else None
    )


def _posts(clay: Sculpture) -> None:
    """They stop the arm. A painted apron, on the braces in front, shields the crew."""
    for _, sign in SIDES:
        y = sign * _HALF_WIDTH
        clay.beam("posts", palette.TIMBER, (_POSTS, y, _BED + 0.1), (_POSTS, y, _CROSSBAR + 0.16), 0.16)
        clay.box("posts", palette.IRON, (_POSTS, y, _CROSSBAR - 0.2), (0.185, 0.185, 0.07))
        clay.spike("posts", palette.IRON, (_POSTS, y, _CROSSBAR + 0.16), (_POSTS, y, _CROSSBAR + 0.28), 0.09)
        clay.beam("apron", palette.TIMBER, (_NOSE, y, _BED + 0.08), (_POSTS + 0.1, y, _CROSSBAR - 0.12), 0.13)
    clay.beam("posts", palette.OAK, (_POSTS, -0.72, _CROSSBAR), (_POSTS, 0.72, _CROSSBAR), 0.18)
    pad = [(-0.3, 0.11), (-0.22, 0.16), (-0.17, 0.16), (0.17, 0.16), (0.22, 0.16), (0.3, 0.11)]
    rings = (Ring(_POSTS, y, _CROSSBAR, radius, radius) for y, radius in pad)
    clay.tube("posts", palette.SIDE, *rings, pattern=lambda turn, side: palette.ROPE if turn % 2 else None)
    slope = placed((_NOSE + 0.05, 0, _BED + 0.13), (0, -32, 0))
    clay.plate("apron", palette.OAK, [(-0.64, 0), (0.64, 0), (0.64, 1.12), (-0.64, 1.12)], 0.04, slope)
    board = [(-0.58, 0.06), (0.58, 0.06), (0.58, 1.06), (-0.58, 1.06)]
    clay.plate("apron", palette.SIDE, board, 0.075, slope @ placed((-0.015, 0, 0)), back=palette.SIDE_DULL)
    chevron = [(0, 0.6), (0.58, 0.16), (0.58, 0.4), (0, 0.84), (-0.58, 0.4), (-0.58, 0.16)]
    clay.plate("apron", palette.LINEN, chevron, 0.012, slope @ placed((0.06, 0, 0)))
    clay.begin("flag")
    clay.beam("posts", palette.ASH, (_POSTS, _HALF_WIDTH, _CROSSBAR + 0.2), (_POSTS, _HALF_WIDTH, 2.72), 0.03)
    flag = [(0.36, 0), (0.62, 0.15), (0, 0.17), (0, -0.17), (0.62, -0.15)]
    clay.plate("flag", palette.SIDE, flag, 0.01, placed(_PIECES["flag"].pivot))
    clay.begin("body")


def _arm(clay: Sculpture) -> None:
    x, _, z = _SKEIN
    clay.tube("arm", palette.ASH, Ring(x + 0.2, 0, z, 0.085, 0.075), Ring(-1.35, 0, z, 0.055, 0.055), sides=4)
    for at, dye in ((-0.15, palette.IRON), (-0.5, palette.ROPE), (-1.16, palette.IRON)):
        clay.box("arm", dye, (at, 0, z), (0.1, 0.165 + 0.02 * at, 0.18 + 0.035 * at))
    bowl = [(-0.1, 0.12, None), (-0.03, 0.23, None), (0.07, 0.27, palette.IRON), (0.13, 0.28, None)]
    bowl += [(0.13, 0.235, palette.DARK_LEATHER), (0, 0.15, None)]
    clay.tube("arm", palette.OAK, *(Ring(_BUCKET[0], 0, z + up, r, r, dye) for up, r, dye in bowl), axis=UPRIGHT)
    _stone(clay, "stone", placed(_BUCKET, (20, 14, 10)))
    rope = Ring(-1.16, 0, z, 0.018, 0.018), Ring(*_WINCH, 0.018, 0.018, binding="winch")
    clay.tube("arm", palette.ROPE, *rope, sides=4, axis=(1, 0, -1))


def _stone(clay: Sculpture, bone: str, place: Floats) -> None:
    lumps = [(0, -0.17, 0.08), (0.015, -0.08, 0.17), (-0.01, 0.06, 0.18), (0.02, 0.17, 0.09)]
    rings = (Ring(off, -off, up, radius, 0.95 * radius) for off, up, radius in lumps)
    clay.tube(bone, palette.STONE, *rings, sides=7, axis=UPRIGHT, place=place)


def _winch(clay: Sculpture) -> None:
    x, _, z = _WINCH
    clay.beam("winch", palette.OAK, (x, -0.45, z), (x, 0.45, z), 0.15, sides=6)
    clay.beam("winch", palette.ROPE, (x, -0.17, z), (x, 0.17, z), 0.21, sides=6)
    clay.beam("winch", palette.IRON, (x, -0.68, z), (x, 0.68, z), 0.06)
    for _, sign in SIDES:
        clay.beam("winch", palette.IRON, (x, sign * 0.59, z), (x, sign * 0.63, z), 0.3, sides=8)
        clay.box("winch", palette.IRON, (x, sign * 0.67, z + _CRANK / 2), (0.07, 0.04, _CRANK + 0.09))
        clay.beam("winch", palette.ASH, (x, sign * 0.66, z + _CRANK), (x, sign * 1.12, z + _CRANK), 0.05)


def _crew() -> list[Pose]:
    """Each stands behind a crank."""
    return [{**CREWMAN, "station": (-1.68, sign * _HANDLE, 0), "hips": (0, 0, 0.885)} for _, sign in SIDES]


def _hold_crank(his: Curves, turn: Floats, share: Floats | float = 1.0) -> Curves:
    handle = np.add(_WINCH, rotated(rotation_from_angles(turn), (0, 0, _CRANK)))
    middle = np.sign(his["station"][0, 1]) * _HANDLE
    for side, sign in SIDES:
        reach_for(his, side, machines.seen_by(his, handle + np.array((0, middle + sign * 0.13, 0))), share)
    return his


def _idle(engine: Machine, rest: Pose) -> Act:
    curves = keyed(rest)
    curves["flag"] += wave((12, 0, 0), cycles=2)
    akimbo = {"left_hand": (0.03, 0.26, -0.38), "right_hand": (0.03, -0.27, -0.38), "chest": (-6, 0, 0)}
    akimbo |= {"left_elbow": (-0.3, 1, 0), "right_elbow": (-0.3, -1, 0)}
    loader, gunner = _crew()
    leaning = machines.delayed(moves.breathe({**gunner, "chest": (0, 18, 0), "hips": (0.04, 0, 0.88)}).curves, 20)
    men = moves.breathe({**loader, **akimbo}).curves, _hold_crank(leaning, curves["winch"])
    return Act(Action.IDLE, "idle", 3.6, engine.manned(curves, *men))


def _roll(engine: Machine, rest: Pose) -> Act:
    curves = keyed(rest)
    engine.roll(curves)
    curves["flag"] += wave((9, 0, 0))
    curves["arm"] += wave((0, 0.7, 0), cycles=2)
    men = [machines.trudge({**man, "station": (-1.86, man["station"][1], 0)}, 19 * n) for n, man in enumerate(_crew())]
    men = [_hold_crank(his, curves["winch"]) for his in men]
    return Act(Action.RUN, "run", 1.25, engine.manned(curves, *men), stride=machines.STRIDE)


def _at(pose: int, **controls: Vector) -> Key:
    return key(pose / 48, **controls)


def _shoot(engine: Machine, rest: Pose) -> Act:
    """Keyed by pose, since the throw is over in two. Sprites change at the tenth, at every quality."""
    curves = keyed(
        rest,
        _at(9, arm=_COCKED, winch=STILL, frame=STILL),
        _at(10, arm=(0, 72, 0), load=(0, 1, 0), frame=(0, -0.5, 0), posts=STILL),
        _at(11, arm=_THROWN, load=STILL, frame=(0, 5, 0), posts=(0, 2, 0)),
        _at(12, arm=(0, 83, 0), frame=(0, 1.5, 0), posts=STILL),
        _at(13, arm=_THROWN, frame=STILL),
        _at(15, arm=_THROWN, winch=STILL),
        _at(31, arm=_COCKED, winch=(0, 720, 0)),
        _at(34, load=STILL),
        _at(35, load=(1, 0, 0)),
        _at(36, load=(1, 1, 0)),
        _at(42, load=(1, 1, 0)),
        _at(43, load=(0, 1, 0)),
        _at(48, winch=(0, 720, 0)),
    )
    curves["flag"] += wave((12, 0, 0), cycles=5)
    # Whether their hands are on the cranks.
    winding = keyed({"on": STILL}, _at(12, on=STILL), _at(15, on=(1, 1, 1)), _at(31, on=(1, 1, 1)), _at(33, on=STILL))
    share = winding["on"][:, :1]
    swing = np.radians(curves["winch"][:, 1:2])
    loader, gunner = (keyed(man, *keys) for man, keys in zip(_crew(), (_loading(), _signalling()), strict=True))
    for his in (loader, gunner):
        his["hips"] += share * ((0.1, 0, -0.07) + np.sin(swing) * (0.07, 0, 0) + np.cos(swing) * (0, 0, 0.04))
        his["chest"] += share * ((10, 26, 0) + (np.sin(swing) - np.cos(swing)) * (0, 10, 0))
        his["pelvis"] += share * (12, 12, 0)
        _hold_crank(his, curves["winch"], share)
    hands = between_shoulders(loader) + (loader["left_hand"] + loader["right_hand"]) / 2
    curves["carried_at"] = moved(machines.station_of(loader), hands + np.array((0.04, 0, 0.04)))
    return Act(Action.SHOOT, "shoot", 10.0, engine.manned(curves, loader, gunner), strike=10.25 / 48)


def _loading() -> list[Key]:
    """He turns to the bucket, stoops for a stone from the tray, and heaves it in."""
    stance = _crew()[0]
    upright = {name: stance[name] for name in ("hips", "pelvis", "chest", "head", "left_hand", "right_hand")}

    def holding(x: float, z: float) -> Pose:
        return {"left_hand": (x, 0.19, z), "right_hand": (x, -0.19, z)}

    return [
        _at(8, **upright),
        _at(10, chest=(6, -6, -8), head=(-10, -26, 0), hips=(-0.05, 0.02, 0.87)),
        _at(13, **{**upright, "head": (0, -14, 0)}),
        _at(31, **upright, bearing=STILL),
        _at(35, hips=(-0.12, 0, 0.74), pelvis=(0, 36, 0), chest=(0, 54, 0), head=(0, 44, 0), **holding(0.22, -0.44)),
        _at(35, bearing=(-66, 0, 0)),
        _at(36, hips=(-0.12, 0, 0.74), chest=(0, 52, 0), **holding(0.22, -0.42)),
        _at(39, hips=(-0.02, 0, 0.86), pelvis=(0, 0, 0), chest=(0, -6, 0), head=(0, 4, 0), **holding(0.3, -0.26)),
        _at(40, bearing=(-72, 0, 0)),
        _at(42, hips=(0.14, 0, 0.88), pelvis=(0, 8, 0), chest=(0, 12, 0), **holding(0.54, 0.14)),
        _at(43, hips=(0.15, 0, 0.88), bearing=(-72, 0, 0), **holding(0.54, 0.08)),
        _at(47, **upright, bearing=STILL),
    ]


def _signalling() -> list[Key]:
    """He raises an arm, and the shot goes as it drops."""
    stance = _crew()[1]
    down = {name: stance[name] for name in ("right_hand", "right_elbow", "head", "chest")}
    raised = {"right_hand": (0.06, -0.34, 0.54), "right_elbow": (0, -1, 0), "chest": (-10, -3, -4)}
    return [
        _at(1, **down),
        _at(4, **raised),
        _at(8, **raised, head=STILL),
        _at(10, right_hand=(0.56, -0.26, 0.08), chest=(8, 10, 0), head=(8, -24, 0)),
        _at(13, **{**down, "head": (0, -14, 0)}),
        _at(33, **down),
        _at(40, head=(50, 6, 0)),
    ]


def _defend(engine: Machine, rest: Pose, way: int) -> Act:
    """For a kind that is given blows: the crew come forward with their mallets, and one of them strikes."""
    men = []
    for _, sign in SIDES:
        stance = {**CREWMAN, "station": (1.05, sign * 1.3, 0), "armed": (1, 0, 0), "left_hand": (0.2, 0.28, -0.3)}
        blow = keyed(
            stance,
            *moves.LUNGE,
            key(0.35, pelvis=(-32, -2, 0), chest=(-46, -9, -5), right_hand=(-0.16, -0.3, 0.36), right_aim=(0, -170, 0)),
            key(0.44, right_hand=(0.24, -0.26, 0.44), right_aim=(2, -96, 0), right_elbow=(0.2, -1, -0.3)),
            key(0.5, pelvis=(4, 10, 0), chest=(24, 19, 4), right_hand=(0.6, -0.1, 0), right_aim=(6, -12, 0)),
            key(0.62, chest=(34, 28, 6), right_hand=(0.44, 0, -0.38), right_aim=(20, 30, 0)),
        )
        men.append(blow if sign == way else moves.breathe(stance).curves)
    return Act(Action.ATTACK, "attack_left" if way > 0 else "attack_right", 1.2, engine.manned(keyed(rest), *men))


def _shudder(engine: Machine, rest: Pose) -> Act:
    curves = keyed(rest, key(0.35, frame_at=(-0.03, 0, 0), arm=(0, 22, 0), posts=(0, -1.5, 0)))
    return Act(Action.PAIN, "pain", 0.3, engine.manned(curves, *(moves.flinch(man).curves for man in _crew())))


def _falling_crew(way: int) -> list[Curves]:
    men = []
    for number, (man, (_, sign)) in enumerate(zip(_crew(), SIDES, strict=True)):
        is_thrown_back = (number == 0) == (way > 0)
        ending = key(0.7, bearing=(sign * (-40 if is_thrown_back else 105), 0, 0), station=(-1.7, sign * 1.05, 0))
        men.append(moves.deaths(man, ending=(ending,))[not is_thrown_back].curves)
    return men


def _collapse(engine: Machine, rest: Pose) -> Act:
    """It goes down on its left, and the posts fall back on the bed."""
    curves = keyed(
        rest,
        *engine.shed_wheels(0.04, 1),
        key(0.08, frame=STILL, frame_at=STILL),
        key(0.36, frame=(2, 0, -17), frame_at=(0, 0.06, -0.18), arm=(0, 26, 0), stone_at=STILL, winch=STILL),
        key(0.6, frame=(5, 0, -2), frame_at=(0, 0.1, -0.42)),
        key(0.26, posts=STILL, posts_at=STILL, apron=STILL),
        key(0.55, posts=(4, -30, 0), apron=(0, 40, 0)),
        key(0.78, flag=STILL, posts=(14, -88, 0), posts_at=(0, 0.1, 0.16), apron=(-12, 128, 0), apron_at=(-0.2, 0, 0)),
        key(0.86, posts=(14, -82, 0)),
        key(0.95, posts=(15, -88, 0)),
        key(0.7, arm=(24, -3, 20), winch=(0, 100, 0), arm_at=(0, 0, 0.06)),
        key(0.6, stone_at=(-0.15, 0.2, 0.1)),
        key(0.9, stone_at=(-0.55, 0.25, -0.3), stone=(0, -160, 0)),
        returns=False,
    )
    return Act(Action.DEATH, "death_collapse", 1.7, engine.manned(curves, *_falling_crew(1)))


def _burst(engine: Machine, rest: Pose) -> Act:
    """The arm flies up and carries the posts away."""
    curves = keyed(
        rest,
        *engine.shed_wheels(0.2, -1),
        key(0.06, arm=_COCKED, frame=STILL, load=(0, 1, 0)),
        key(0.18, arm=_THROWN, posts=STILL, posts_at=STILL, apron=STILL, apron_at=STILL, frame_at=STILL),
        key(0.28, frame=(0, 9, 0), arm=(0, 104, 0), posts=(0, 22, 0), apron=(0, -8, 0), stone_at=STILL),
        key(0.52, frame=(-3, 0, 14), frame_at=(0, -0.05, -0.2), arm=(-20, 70, 0), winch=STILL),
        key(0.72, frame=(-6, 0, 2), frame_at=(0, -0.1, -0.42), winch=(0, -95, 0)),
        key(0.66, posts=(-16, 88, 0), posts_at=(-0.1, 0, 0.16), apron=(8, -56, 0), apron_at=(0.35, 0, 0)),
        key(0.66, flag=STILL),
        key(0.84, arm=(-32, -2, -30), stone_at=(0.2, -0.3, -0.5)),
        key(0.91, arm=(-33, 3, -30)),
        key(1, arm=(-34, -2, -30)),
        returns=False,
    )
    return Act(Action.DEATH, "death_burst", 1.9, engine.manned(curves, *_falling_crew(-1)))
