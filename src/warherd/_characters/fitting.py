"""From a model to a figure: scaled, stood on the ground, facing ahead, marked with its side, and posed."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._characters import limits, motion
from warherd._characters.casting import Cast, clip_name
from warherd._characters.character import Action, Clip, Figure, skinned, whole_stride
from warherd._characters.facing import AXES
from warherd._characters.marking import side_marking
from warherd._characters.meshing import faceted, merge_parts, middle_of_surface, unmirrored, with_backs
from warherd._characters.model import Animation, Floats, Model
from warherd._characters.posing import joint_matrices, morph_weights, posed_parts
from warherd._characters.preparing import prepare
from warherd._characters.quality import POSES
from warherd._characters.transforms import affine, moved
from warherd._schema.errors import InputError
from warherd._schema.scenery import ModelSpec

DEFAULT_HEIGHT = 1.8
PAIN_SECONDS = 0.3

_CARRIED = re.compile(
    r"(?<![a-z])(sword|spear|lance|pike|staff|axe|bow|crossbow|shield|weapon|banner|flag|handslot)s?(?![a-z])", re.I
)
_SAMPLED_VERTICES = 3000


@dataclass(frozen=True)
class Notes:
    """What the user should hear about a fitting, whether it is fresh or cached."""

    cast: str | None
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class _Take:
    """An action, and the times of an animation that play it."""

    action: Action
    name: str
    animation: Animation | None
    times: Floats
    stand_in: bool = False


def fit_figure(model: Model, spec: ModelSpec) -> tuple[Figure, Notes]:
    prepared = prepare(model, spec)
    model, cast = with_backs(faceted(prepared.model)), prepared.cast
    takes = _takes(model, cast)
    joint_bytes = sum(len(take.times) for take in takes) * len(model.joint_nodes) * 48
    if joint_bytes > limits.POSE_BYTES:
        raise limits.exceeded(model.name, "bytes of joint matrices in these clips", joint_bytes, limits.POSE_BYTES)
    vertices, triangles, texture = merge_parts(model)
    in_body = _body(model, triangles)
    standing = np.concatenate(posed_parts(model, takes[0].animation, takes[0].times[0]))
    height = spec.height or model.height or DEFAULT_HEIGHT
    placement = _placement(model, standing[triangles[in_body[triangles[:, 0]]]], prepared.facing.forward, height)
    standing = moved(placement, standing)
    vertices["marking"] = side_marking(model, spec.marking, _stance(cast), placement, standing, in_body)
    morphs = _apply_morphs(model, takes, vertices)
    joints, clips = _poses(model, takes, placement, vertices, morphs, standing, in_body)
    bound = _bound(vertices, joints, morphs)
    if not bound < 100 * height:
        raise InputError(f"{model.name}: reaches more than 100 times its height from its feet; `hide` the far parts")
    footprint = tuple((np.ptp(np.quantile(standing[in_body, :2], (0.02, 0.98), axis=0), axis=0) / 2).tolist())
    closed = not any(part.two_sided for part in model.parts)
    triangles = unmirrored(triangles, vertices, joints[0])
    figure = Figure(vertices, triangles, closed, texture, joints, morphs, clips, height, footprint, bound)
    warnings = tuple(
        f"has no {take.action.name.lower()} clip, so it {motion.STAND_INS[take.action]}; `clips` can name one"
        for take in takes
        if take.stand_in
    )
    return figure, Notes(None if model.height else str(prepared), prepared.warnings + warnings)


def _stance(cast: Cast) -> int | None:
    return next(iter(cast[Action.IDLE] + cast[Action.RUN]), None)


def _takes(model: Model, cast: Cast) -> list[_Take]:
    """The first take starts in the standing pose."""
    stance = None if (first := _stance(cast)) is None else model.animations[first]
    takes = []
    for action, indices in cast.items():
        for index in indices:
            animation = model.animations[index]
            times = np.linspace(animation.start, animation.end, POSES[action])
            takes.append(_Take(action, clip_name(model, index), animation, times))
        if not indices and action is not Action.SHOOT:
            times = np.full(POSES[action], stance.start if stance else 0.0)
            takes.append(_Take(action, action.name.lower(), stance, times, stand_in=True))
    return takes


def _body(model: Model, triangles: NDArray[np.uint32]) -> NDArray[np.bool_]:
    """The vertices that are drawn, less those of what he carries: a raised spear does not make him taller."""
    carried = [any(_CARRIED.search(name) for name in model.lineage(part)[:4]) for part in model.parts]
    counts = [len(part.positions) for part in model.parts]
    drawn = np.zeros(sum(counts), bool)
    drawn[triangles] = True
    # Such as a collider, which its material makes invisible.
    unseen = [bool((part.colors[:, 3] < 0.5).all()) for part in model.parts]
    body = drawn & ~np.repeat(carried, counts) & ~np.repeat(unseen, counts)
    return body if body.sum() > 0.2 * drawn.sum() else drawn


def _placement(model: Model, body: Floats, forward: str, height: float) -> Floats:
    """From the model's scene to figure space, given the corners of the standing body's triangles."""
    ahead, up = np.array(AXES[forward]), np.array((0, 1, 0))
    axes = np.array([ahead, np.cross(up, ahead), up], np.float64)
    if model.height is not None:
        return affine(axes * height / model.height)
    points = body.reshape(-1, 3) @ axes.T
    floor, tall = points[:, 2].min(), np.ptp(points[:, 2])
    if not tall > max(1e-3 * np.ptp(points, axis=0).max(), 1e-9):
        raise InputError(f"{model.name}: has no height; in glTF, y is up")
    origin = np.append(axes[:2] @ middle_of_surface(body), floor)
    return affine(axes * height / tall, -origin * height / tall)


def _apply_morphs(model: Model, takes: list[_Take], vertices: NDArray[Any]) -> NDArray[np.float32]:
    """Move the vertices to their first pose's morphs, link those that change later, and return the changes."""
    poses = sum(len(take.times) for take in takes)
    columns = [np.zeros((poses, 0, 4), np.float32)]
    start = linked = 0
    for part in model.parts:
        rows = vertices[start : start + len(part.positions)]
        start += len(rows)
        if part.targets is None:
            continue
        weights = np.concatenate([morph_weights(part, take.animation, take.times) for take in takes])
        rows["position"] += np.tensordot(weights[0], part.targets, 1)
        changing = np.flatnonzero(np.ptp(weights, axis=0) > 1e-4)
        moving = np.flatnonzero(part.targets[changing].any(axis=(0, 2)))
        rows["links"][moving, 1] = linked + np.arange(len(moving))
        linked += len(moving)
        if linked * poses * 16 > limits.POSE_BYTES:
            raise limits.exceeded(model.name, "vertices with animated morphs", linked, limits.POSE_BYTES // poses // 16)
        column = np.zeros((poses, len(moving), 4), np.float32)
        column[..., :3] = np.tensordot((weights - weights[0])[:, changing], part.targets[changing][:, moving], 1)
        columns.append(column)
    return np.concatenate(columns, axis=1)


def _poses(
    model: Model,
    takes: list[_Take],
    placement: Floats,
    vertices: NDArray[Any],
    morphs: NDArray[np.float32],
    standing: Floats,
    in_body: NDArray[np.bool_],
) -> tuple[NDArray[np.float32], tuple[Clip, ...]]:
    sampled = np.union1d(_spread(np.flatnonzero(in_body)), _spread(np.flatnonzero(~in_body)))
    sample, is_body = vertices[sampled], in_body[sampled]
    body = standing[sampled][is_body]
    size = float(np.ptp(body, axis=0).max())
    blocks: list[Floats] = []
    clips: list[Clip] = []
    first = 0
    for take in takes:
        poses = len(take.times)
        matrices = placement @ joint_matrices(model, take.animation, take.times)
        strike, stride = 0.5, 0.8 * size
        if take.stand_in:
            matrices = motion.stand_in(take.action, poses, body)[:, None] @ matrices
        elif take.animation and model.height is not None:
            strike = take.animation.strike or strike
            stride = (take.animation.stride or model.height) * float(np.linalg.norm(placement[0, :3]))
        else:
            track = np.array([skinned(sample, matrices[i, :, :3], morphs[first + i]) for i in range(poses)], float)
            shift = motion.root_correction(track[:, is_body], body.mean(0), take.action, size)
            if take.animation and take.animation.foreign and take.action is not Action.ATTACK:  # which may be a leap
                shift[:, 2] -= motion.flight_correction(track[:, is_body] + shift[:, None], np.ptp(body[:, 2]))
            matrices[..., :3, 3] += shift[:, None]
            strike = (take.animation and take.animation.strike) or motion.measure_strike(track + shift[:, None])
            stride = motion.measure_stride(track[:, is_body], size)
        seconds = PAIN_SECONDS if take.action is Action.PAIN else float(np.ptp(take.times)) or 1.0
        strikes, runs = take.action in (Action.ATTACK, Action.SHOOT), take.action is Action.RUN
        clips.append(Clip(take.action, take.name, seconds, strike * strikes, whole_stride(stride) * runs, first, poses))
        blocks.append(matrices[..., :3, :])
        first += poses
    if clips[-1].action is not Action.SHOOT:
        clips.append(replace(next(clip for clip in clips if clip.action is Action.ATTACK), action=Action.SHOOT))
    return np.concatenate(blocks).astype(np.float32), tuple(clips)


def _spread(indices: NDArray[np.intp]) -> NDArray[np.intp]:
    return indices[:: len(indices) // _SAMPLED_VERTICES + 1]


def _bound(vertices: NDArray[Any], joints: NDArray[np.float32], morphs: NDArray[np.float32]) -> float:
    """A skinned vertex lies among its images under its joints, so boxes round what each joint moves bound it."""
    rows, slots = np.nonzero(vertices["weights"])
    owners, points = vertices["joints"][rows, slots], vertices["position"][rows]
    low, high = np.full((joints.shape[1], 3), np.inf), np.full((joints.shape[1], 3), -np.inf)
    np.minimum.at(low, owners, points)
    np.maximum.at(high, owners, points)
    used, slack = np.unique(owners), np.abs(morphs).max(initial=0)
    matrices = joints[:, used].astype(np.float64)
    corners = (np.where(corner, high[used] + slack, low[used] - slack) for corner in np.ndindex(2, 2, 2))
    return max(float(np.linalg.norm(moved(matrices, corner), axis=-1).max()) for corner in corners)
