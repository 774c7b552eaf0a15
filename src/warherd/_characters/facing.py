"""Which way a model faces in its file. Each clue votes for a direction, and glTF's own +z breaks a tie."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from warherd._characters.casting import Cast, going_ahead, is_named_run
from warherd._characters.character import Action
from warherd._characters.meshing import middle_of_surface
from warherd._characters.model import Animation, Floats, Model
from warherd._characters.names import LEFT, RIGHT, has_word, side_of, without_side
from warherd._characters.posing import node_matrices, part_tracks, posed_parts
from warherd._characters.transforms import unit

AXES = {"+z": (0, 0, 1), "-z": (0, 0, -1), "+x": (1, 0, 0), "-x": (-1, 0, 0)}

_LEVEL = np.array([1, 0, 1])
_UP = np.array([0, 1, 0])
_POSES = 25
_SAMPLED_VERTICES = 3000
_CONVENTION = 1.0  # the weight of +z, which a clue must outdo
_CONVINCING = 1.3
_DECLARED_TRUST = 6


@dataclass(frozen=True)
class Facing:
    forward: str
    clues: tuple[str, ...]  # for it
    doubts: tuple[str, ...]  # for other ways
    sure: bool

    def __str__(self) -> str:
        return self.forward + (f", by {' and '.join(self.clues[:2])}" if self.clues else "")

    def warnings(self) -> tuple[str, ...]:
        against = f", but {' and '.join(self.doubts)}" if self.doubts else ""
        text = f"is taken to face {self}{against}. That is unsure: if it runs backward or sideways, set `forward`"
        return () if self.sure else (text,)


@dataclass(frozen=True)
class _Clue:
    name: str
    direction: Floats
    weight: float

    def votes(self) -> Floats:
        return np.asarray(self.weight * np.maximum(np.array([*AXES.values()]) @ unit(self.direction * _LEVEL), 0) ** 2)


def guess_facing(model: Model, cast: Cast) -> Facing:
    if model.height is not None:
        return Facing("+z", (), (), sure=True)
    clues = sorted(_clues(model, cast), key=lambda clue: -clue.weight) or list(_long_axis(model))
    votes = sum((clue.votes() for clue in clues), np.zeros(len(AXES)))
    best = int(np.argmax(votes + _CONVENTION * (np.array([*AXES]) == "+z")))
    ways = [(clue.name, [*AXES][clue.votes().argmax()]) for clue in clues]
    forward = [*AXES][best]
    # A VRM's version always wins, but it is only said, and the figure may have been turned since.
    against = np.delete(votes, best).max()
    return Facing(
        forward,
        tuple(name for name, way in ways if way == forward),
        tuple(f"{way} by {name}" for name, way in ways if way != forward),
        sure=bool(
            votes[best] > _CONVINCING
            and against < 0.49 * (min(votes[best], _DECLARED_TRUST) if model.vrm else votes[best])
        ),
    )


def _clues(model: Model, cast: Cast) -> Iterator[_Clue]:
    if model.vrm:
        yield _Clue(f"its VRM version ({model.vrm.version})", np.array([0, 0, 1 if model.vrm.version else -1]), 20)
    ahead = going_ahead(model)
    runs = [model.animations[index] for index in cast[Action.RUN] if ahead[index]]
    # A clip may turn the whole body from its rest pose, and a guard stands sidelong. Over a run, he is square.
    clip = next(iter(runs + [model.animations[index] for index in cast[Action.IDLE]]), None)
    times = np.linspace(clip.start, clip.end, _POSES) if clip else np.zeros(1)
    sample, posed = _sampled(model), posed_parts(model, clip, times[0])
    size = float(np.ptp(np.concatenate(posed), axis=0).max())
    # A sprinter's feet may barely touch the ground, and then a walk tells more.
    others = [each for index, each in enumerate(model.animations) if ahead[index] and is_named_run(each)]
    yield from islice((clue for run in (runs + others)[:4] for clue in _gait(sample, run, size)), 1)
    matrices = node_matrices(model, clip, times)
    places = matrices[..., :3, 3]
    yield from _sides(model, places.mean(0), np.linalg.det(matrices[0]) < 0, size)
    yield from _features(model, posed, size)
    yield from list(_toes(model, places, size)) or _soles(np.concatenate(posed_parts(model, None, 0)))


def has_gait(model: Model, clip: Animation) -> bool:
    sample = _sampled(model)
    return any(_gait(sample, clip, float(np.ptp(np.concatenate(posed_parts(sample, clip, clip.start)), axis=0).max())))


def _sampled(model: Model) -> Model:
    step = sum(len(part.positions) for part in model.parts) // _SAMPLED_VERTICES + 1
    parts = (
        replace(
            part,
            positions=part.positions[::step],
            joints=part.joints[::step],
            weights=part.weights[::step],
            targets=None if part.targets is None else part.targets[:, ::step],
        )
        for part in model.parts
    )
    return replace(model, parts=tuple(parts))


def _gait(model: Model, run: Animation, size: float) -> Iterator[_Clue]:
    """A run either travels, or stays on the spot while whatever touches the ground (feet, tracks) slides back."""
    track = np.concatenate(part_tracks(model, run, np.linspace(run.start, run.end, _POSES)), axis=1)
    weight = 4 if is_named_run(run) else 2.5
    travel = (track[-1] - track[0]).mean(0) * _LEVEL
    if np.linalg.norm(travel) > 0.2 * size:
        yield _Clue("its root motion", travel, weight)
        return
    heights = track[..., 1]
    low = heights < np.quantile(heights.min(1), 0.3) + 0.025 * np.ptp(heights[0])
    steps = (np.diff(track, axis=0) * _LEVEL)[low[1:] & low[:-1]]
    lengths = np.linalg.norm(steps, axis=1)
    # A foot is slower on the ground than when it swings past just above it, so each moment counts alike.
    ways = unit(steps[lengths > 0.05 * size / _POSES])
    if len(ways) > 0.25 * len(steps) and np.linalg.norm(ways.mean(0)) > 0.4:
        yield _Clue("its planted feet", -ways.mean(0), weight)


def _sides(model: Model, places: Floats, mirrored: Floats, size: float) -> Iterator[_Clue]:
    nodes = {(side_of(node.name), without_side(node.name)): i for i, node in reversed(list(enumerate(model.nodes)))}
    pairs = [
        (left, nodes[RIGHT, name]) for (side, name), left in nodes.items() if side == LEFT and (RIGHT, name) in nodes
    ]
    spans = [(places[a] - places[b]) * (-1 if mirrored[a] and mirrored[b] else 1) * _LEVEL for a, b in pairs]
    ways = [unit(span) for span in spans if np.linalg.norm(span) > 0.02 * size]
    if ways and np.linalg.norm(np.mean(ways, 0)) > 0.6:
        yield _Clue("its left and right joints", np.cross(np.mean(ways, 0), _UP), 1.5)


def _toes(model: Model, places: Floats, size: float) -> Iterator[_Clue]:
    def called(node: int, words: str) -> bool:
        return node >= 0 and has_word(model.nodes[node].name, words) and not has_word(model.nodes[node].name, "ik roll")

    # Each when its ankle is lowest: a lifted foot points down, or even back.
    spans = [
        (places[:, index] - places[:, node.parent])[places[:, node.parent, 1].argmin()] * _LEVEL
        for index, node in enumerate(model.nodes)
        if called(index, "toe toes ball") and called(node.parent, "foot ankle")
    ]
    if spans and np.linalg.norm(np.mean(spans, 0)) > 0.01 * size:
        yield _Clue("its toes", np.mean(spans, 0), 3)


def _soles(points: Floats) -> Iterator[_Clue]:
    """Two feet stick out from under the shins on one side only."""
    width, height, depth = np.ptp(points, axis=0)
    rise = (points[:, 1] - points[:, 1].min()) / max(height, 1e-30)
    soles, shins = points[rise < 0.06], points[(rise > 0.1) & (rise < 0.4)]
    if height < max(0.8 * max(width, depth), 2 * min(width, depth)) or not len(shins):
        return
    for axis in np.array([*AXES.values()]):
        front, back = ((soles @ way).max() - (shins @ way).max() for way in (axis, -axis))
        tips = soles[soles @ axis > (soles @ axis).max() - 0.02 * height] @ np.cross(axis, _UP)
        if front > 0.02 * height + 2 * max(back, 0) and np.ptp(tips) > 0.08 * height:
            yield _Clue("the shape of its feet", axis, 1.25)


def _features(model: Model, posed: list[Floats], size: float) -> Iterator[_Clue]:
    """Parts and joints that are named as things of the front, against those of the back or else the middle."""
    owners, points = model.owners(), np.concatenate(posed)
    corners = np.concatenate([each[part.triangles] for part, each in zip(model.parts, posed, strict=True)])
    if not len(corners):
        return
    meshes = np.repeat(np.arange(len(model.parts)), [len(part.positions) for part in model.parts])

    def middle(words: str) -> Floats | None:
        by_node = np.array([has_word(node.name, words) for node in model.nodes])
        by_mesh = np.array([has_word(part.name, words) or by_node[part.node] for part in model.parts])
        found = points[by_node[owners] | by_mesh[meshes]]
        return (found.min(0) + found.max(0)) / 2 * _LEVEL if len(found) else None

    centre, head, tail = middle_of_surface(corners) * _LEVEL, middle("head"), middle("tail")
    # A man holds a gun any way, but a vehicle's points ahead.
    gun = middle("gun barrel cannon") if size > 1.5 * np.ptp(points[:, 1]) else None
    for name, front, back, least in (
        ("its face", middle("nose snout beak jaw eye eyes"), head, 0.025),
        ("its head", head, tail, 0.2),
        ("its gun", gun, None, 0.15),
    ):
        span = None if front is None else front - (centre if back is None else back)
        if span is not None and np.linalg.norm(span) > least * size:
            yield _Clue(name, span, 1.5)
            return


def _long_axis(model: Model) -> Iterator[_Clue]:
    """A beast or a vehicle is long, and the same on its two sides but not at its two ends. Its high end leads."""
    points = np.concatenate(posed_parts(model, None, 0))
    length, height, width = np.ptp(points, axis=0)
    if not length > max(1.3 * width, height) or not width > 0.05 * length:
        return
    centred = points - (points.min(0) + points.max(0)) / 2

    def mismatch(mirror: tuple[int, int, int]) -> float:
        images = centred[:: len(centred) // 60 + 1] * mirror
        return float(np.quantile([np.abs(centred - image).max(1).min() for image in images], 0.8) / length)

    if mismatch((1, 1, -1)) < 0.004 and mismatch((-1, 1, 1)) > 0.02:
        top = centred[centred[:, 1] > 0.4 * height, 0].mean()
        yield _Clue("its length", np.array([1 if top > 0 else -1, 0, 0]), 1.1)
