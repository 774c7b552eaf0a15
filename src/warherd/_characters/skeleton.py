"""Finding a humanoid among a model's nodes: as a VRM declares him, or by his joints' names, or else by their places."""

from dataclasses import dataclass

import numpy as np

from warherd._characters.model import Floats, Model
from warherd._characters.names import LEFT, RIGHT, has_word, side_of
from warherd._characters.posing import node_matrices, posed_parts
from warherd._characters.transforms import unit

Chain = list[int]  # nodes, from the trunk outward


@dataclass(frozen=True)
class _Words:
    """What the joints of a limb are called."""

    socket: str
    upper: str
    lower: str
    end: str
    declared: tuple[str, str, str]


_ARM = _Words(
    "shoulder",
    "arm upperarm uparm shldr bicep humerus",
    "forearm lowerarm lowarm elbow",
    "hand wrist palm",
    ("UpperArm", "LowerArm", "Hand"),
)
_LEG = _Words(
    "hip",
    "leg upperleg upleg thigh femur",
    "lowerleg lowleg shin calf knee",
    "foot ankle",
    ("UpperLeg", "LowerLeg", "Foot"),
)
_HELPERS = "ik pole target control ctrl mch org twist roll pad clavicle collar collarbone scapula"


@dataclass(frozen=True)
class Limb:
    nodes: tuple[int, ...]  # the upper joint, then the lower one and the hand or foot, as far as it has them
    bones: Floats  # (1 or 2, 3): from each joint to the next, or to the tip


@dataclass(frozen=True)
class Humanoid:
    hips: int
    spine: tuple[int, ...]  # from above the hips to where the arms hang
    head: int | None
    arms: tuple[Limb, ...]  # two, as are the legs
    legs: tuple[Limb, ...]
    named: bool  # if so, the left limbs come first


def find_humanoid(model: Model, clip: int | None = None, up: tuple[int, int, int] = (0, 1, 0)) -> Humanoid | None:
    """In the rest pose, or at the start of a clip. None unless he has two arms and two legs, and stands upright."""
    animation = None if clip is None else model.animations[clip]
    time = animation.start if animation else 0.0
    places = node_matrices(model, animation, np.array([time]))[0, :, :3, 3]
    chains = _declared(model) or [_named(model, words, side) for words in (_ARM, _LEG) for side in (LEFT, RIGHT)]
    named = any(chains)
    if not named:
        chains = _shaped(model, places)
        # In any language, most rigs end their names in L and R.
        sides = [side_of(model.nodes[chain[0]].name) for chain in chains]
        if named := sides in ([LEFT, RIGHT] * 2, [RIGHT, LEFT] * 2):
            chains = chains if sides[0] == LEFT else [chains[index] for index in (1, 0, 3, 2)]
    if not (chains and all(chains)):
        return None
    points, owners = np.concatenate([np.zeros((0, 3)), *posed_parts(model, animation, time)]), model.owners()
    limbs = tuple(_limb(chain, places, points[model.below(chain[-1])[owners]]) for chain in chains)
    roots = places[[chain[0] for chain in chains]]
    trunk = unit(roots[:2].mean(0) - roots[2:].mean(0))
    hips = _fork(model, [chain[0] for chain in chains])
    if hips is None or trunk @ up < 0.6 or any(unit(leg.bones.sum(0)) @ up > -0.5 for leg in limbs[2:]):
        return None
    # Some rigs hang the thighs from the spine, and the pelvis is then above that.
    hips = next((node for node in model.ancestry(hips)[::-1] if node in owners), hips)
    chest = _fork(model, [chain[0] for chain in chains[:2]]) or hips
    bears_legs = {node for chain in chains[2:] for node in model.ancestry(chain[0])}
    spine = tuple(node for node in model.ancestry(chest)[::-1] if node not in bears_legs)
    head = _head(model, hips, chains, places, points)
    roles = [hips, *spine, head, *(node for chain in chains for node in chain)]
    return Humanoid(hips, spine, head, limbs[:2], limbs[2:], named) if len(set(roles)) == len(roles) else None


def _declared(model: Model) -> list[Chain]:
    bones = model.vrm.bones if model.vrm else {}
    names = [[side + bone for bone in words.declared] for words in (_ARM, _LEG) for side in ("left", "right")]
    if not all(name in bones for limb in names for name in limb):
        return []
    return [[bones[name] for name in limb] for limb in names]


def _named(model: Model, words: _Words, side: int) -> Chain:
    def called(wanted: str, nodes: list[int]) -> Chain:
        return [node for node in nodes if has_word(model.nodes[node].name, wanted)]

    sided = [node for node in model.movers() if side_of(model.nodes[node].name) == side]
    found = set(called(f"{words.socket} {words.upper} {words.lower} {words.end}", sided)) - set(called(_HELPERS, sided))
    lines = ([node for node in model.ancestry(tip)[::-1] if node in found] for tip in sorted(found))
    line = max(lines, key=lambda nodes: (bool(called(f"{words.upper} {words.lower}", nodes)), len(nodes)), default=[])
    ends = called(words.end, line)
    above = line[: line.index(ends[0])] if ends else line
    if words is _LEG and not ends:
        # Feet that were animated as targets of the legs hang from the root.
        ends = called(words.end, sorted(found))
    lowers = called(words.lower, above)
    # A "shoulder" is the collar bone, unless the elbow comes straight after it.
    uppers = [node for node in called(words.upper, above) if node not in lowers] or above[:1]
    bones = sorted({*uppers[:1], *(lowers or uppers[1:])[:1]})
    return bones + (ends or uppers[2:])[:1] if len(bones) == 2 else bones


def _shaped(model: Model, places: Floats) -> list[Chain]:
    """The legs end in the two lowest tips, and the arms in the two that are furthest to either side."""
    # Not the controls that an animator's rig leaves behind, which move nothing.
    joints = {node for owner in set(model.owners().tolist()) for node in model.ancestry(owner)}
    parents = {model.nodes[node].parent for node in joints}
    tips = sorted(joints - parents, key=lambda node: (places[node, 1], node))
    if len(tips) < 5:
        return []
    floor, height = places[tips[0], 1], np.ptp(places[tips, 1])
    forks = {tip: _fork(model, [tips[0], tip]) for tip in tips[1:]}
    other = next((tip for tip, at in forks.items() if at is not None and places[at, 1] > floor + 0.25 * height), None)
    legs = [] if other is None else _pair(model, tips[0], other, places, height)
    if not legs:
        return []
    in_legs = model.below(legs[0][0]) | model.below(legs[1][0])
    rest = [tip for tip in tips if not in_legs[tip]]
    if not rest or places[rest[0], 1] < floor + 0.15 * height:
        return []
    across = places[rest] @ (places[legs[0][1]] - places[legs[1][1]])
    arms = _pair(model, rest[across.argmax()], rest[across.argmin()], places, height)
    return arms + legs if arms else []


def _pair(model: Model, one: int, other: int, places: Floats, height: float) -> list[Chain]:
    """The longest two bones in a row on the way to each tip, if the limbs are alike."""
    fork = _fork(model, [one, other])
    chains = []
    for tip in (one, other):
        line = [node for node in model.ancestry(tip)[::-1] if fork is not None and node > fork]
        if len(line) < 2:
            return []
        lengths = np.linalg.norm(np.diff(places[line], axis=0), axis=1)
        first = int(np.argmax(lengths[1:] * lengths[:-1])) if len(line) > 2 else 0
        chains.append(line[first : first + 3])
    alike = len(chains[0]) == len(chains[1]) and abs(places[chains[0][0], 1] - places[chains[1][0], 1]) < 0.05 * height
    return chains if alike else []


def _limb(chain: Chain, places: Floats, beyond: Floats) -> Limb:
    """`beyond` are the vertices that its last joint moves."""
    bones = np.diff(places[chain], axis=0)
    if len(chain) < 3:
        last = 2 * (beyond.mean(0) - places[chain[-1]]) if len(beyond) else bones.sum(0)
        bones = np.vstack([bones, last])
    return Limb(tuple(chain), bones)


def _fork(model: Model, nodes: list[int]) -> int | None:
    """The last node that they all hang from."""
    return max(set.intersection(*(set(model.ancestry(node)) for node in nodes)), default=None)


def _head(model: Model, hips: int, chains: list[Chain], places: Floats, points: Floats) -> int | None:
    if model.vrm and "head" in model.vrm.bones:
        return model.vrm.bones["head"]
    in_limbs = np.any([model.below(chain[0]) for chain in chains], axis=0)
    others = [node for node in model.movers() if not in_limbs[node]]
    owners = model.owners()
    sizes = np.bincount(owners, minlength=len(model.nodes))
    for node in others:
        # An animator's control of that name may move nothing.
        is_named = has_word(model.nodes[node].name, "head") and hips in model.ancestry(node)[1:]
        if is_named and (not model.parts or sizes[model.below(node)].any()):
            return node
    joints = {*others} - {part.node for part in model.parts if hips not in model.ancestry(part.node)}
    bears_arms = {node for chain in chains[:2] for node in model.ancestry(chain[0])}
    high = [node for node in sorted(joints - bears_arms) if sizes[node] and places[node, 1] > places[chains[0][0], 1]]
    return max(high, key=lambda node: np.ptp(points[owners == node], axis=0).prod(), default=None)
