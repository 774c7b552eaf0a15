"""Playing one skeleton's clips on another.

Each linked joint turns from its rest pose as its source does from its own, in the scene's axes. So the two may differ
in their units, their proportions and the axes of their bones.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import permutations, product

import numpy as np

from warherd._characters.footing import Build
from warherd._characters.model import Animation, Channel, Floats, Indices, Model
from warherd._characters.names import side_of
from warherd._characters.posing import node_matrices, rest_matrices
from warherd._characters.quality import POSES
from warherd._characters.skeleton import Humanoid
from warherd._characters.transforms import (
    affine,
    inverse,
    moved,
    quaternion_from_rotation,
    rotated,
    rotation_between,
    unit,
)

KEYS = max(POSES)  # of a clip that is made here. Every pose falls on one

_SQUARE = [np.eye(3)[list(order)] * signs for order in permutations(range(3)) for signs in product((1, -1), repeat=3)]
_QUARTER_TURNS = np.array([matrix for matrix in _SQUARE if np.linalg.det(matrix) > 0])  # the first is no turn


@dataclass(frozen=True)
class _Link:
    source: int
    leader: int | None  # the linked joint that carries this one
    swing: Floats  # turns it from its own rest pose to its source's


@dataclass(frozen=True)
class Retargeting:
    links: Mapping[int, _Link]  # by the target's node, leaders first
    turn: Floats  # from the source's scene to the target's
    scale: float
    # For a humanoid, the middle of the hips in the source and in the target. His other joints only turn.
    pivots: tuple[Floats, Floats] | None = None
    builds: tuple[Build, Build] | None = None  # of the source and the target, where both are humanoids

    def applied(self, source: Model, clip: Animation, target: Model) -> Animation:
        times = np.linspace(clip.start, clip.end, KEYS)
        source_rest, rest = rest_matrices(source), rest_matrices(target)
        acted = node_matrices(source, clip, times) @ _undoing(source_rest)
        moves: dict[int, Floats] = {}  # from where a thing is at rest to where it is in the clip
        for node, link in self.links.items():
            own = source_rest[link.source, :3, 3], rest[node, :3, 3]
            source_pivot, pivot = self.pivots if self.pivots and link.leader is None else own
            place, carried = pivot, source_pivot
            if link.leader is not None:
                place = moved(moves[link.leader], pivot)
                carried = moved(acted[:, self.links[link.leader].source], source_pivot)
            if link.leader is None or not self.pivots:
                place = place + self.scale * (moved(acted[:, link.source], source_pivot) - carried) @ self.turn.T
            linear = self.turn @ acted[:, link.source, :3, :3] @ self.turn.T @ link.swing
            moves[node] = affine(linear, place - rotated(linear, pivot))
        if self.builds:
            actor, body = self.builds
            wanted = actor.clearance([acted[:, foot] for foot in actor.feet])
            lift = body.leg * (wanted - body.clearance([moves[foot] for foot in body.feet]))
            for move in moves.values():
                move[:, 1, 3] += lift
            clip = replace(clip, foreign=not body.is_like(actor))
        channels: list[Channel] = []
        for node, move in moves.items():
            parent, above = target.nodes[node].parent, _leader(target, node, moves)
            frame = np.eye(4) if parent < 0 else rest[parent] if above is None else moves[above] @ rest[parent]
            channels += _channels(node, times, _undoing(frame) @ move @ rest[node])
        return replace(clip, channels=tuple(channels))


def _channels(node: int, times: Floats, local: Floats) -> list[Channel]:
    sizes = np.linalg.norm(local[:, :3, :3], axis=1)
    sizes[np.linalg.det(local) < 0, 0] *= -1
    rotations = quaternion_from_rotation(local[:, :3, :3] / np.where(sizes == 0, 1, sizes)[:, None])
    return [
        Channel(node, "translation", times, local[:, :3, 3]),
        Channel(node, "rotation", times, rotations),
        Channel(node, "scale", times, sizes),
    ]


def _undoing(matrices: Floats) -> Floats:
    """A part that is shrunk to nothing has no inverse, and none is needed."""
    return inverse(np.where(np.linalg.det(matrices)[..., None, None] == 0, np.eye(4), matrices))


def _leader(model: Model, node: int, linked: Mapping[int, object]) -> int | None:
    return next((above for above in model.ancestry(node)[1:] if above in linked), None)


@dataclass(frozen=True)
class _Rig:
    """One side of the paired joints, in some pose. Each has a bone from its leader, which for a root is nothing."""

    axes: Floats  # (joints, 3, 3)
    bones: Floats  # (joints, 3)

    @classmethod
    def of(cls, matrices: Floats, leaders: Indices) -> "_Rig":
        axes = unit(matrices[:, :3, :3].swapaxes(1, 2)).swapaxes(1, 2)
        return cls(axes, (matrices - matrices[leaders])[:, :3, 3])

    @property
    def lengths(self) -> Floats:
        lengths = np.linalg.norm(self.bones, axis=1)
        return np.where(lengths > 1e-3 * lengths.max(), lengths, 0)


def joint_for_joint(source: Model, target: Model, pairs: Mapping[int, int]) -> Retargeting:
    """`pairs` gives the source's node for each of the target's."""
    nodes = sorted(pairs)
    above = [_leader(target, node, pairs) for node in nodes]
    leaders = np.searchsorted(nodes, [node if at is None else at for node, at in zip(nodes, above, strict=True)])
    paired = [pairs[node] for node in nodes]
    rig, actor = _Rig.of(rest_matrices(target)[nodes], leaders), _Rig.of(rest_matrices(source)[paired], leaders)
    real = rig.lengths * actor.lengths > 0
    scale = float(rig.lengths[real].sum() / actor.lengths[real].sum()) if real.any() else 1.0

    # The bones of the trunk point much the same way in any pose.
    in_limb = np.array([side_of(target.nodes[node].name) != 0 for node in nodes])
    trunk = real & ~in_limb[leaders]
    turn = _quarter_turn(actor.bones[trunk], rig.bones[trunk])
    if turn[1, 1] < 1:
        # A rest pose may lie on its back, and leave it to each clip to stand it up.
        acting = _Rig.of(node_matrices(source, source.animations[0], np.zeros(1))[0, paired], leaders)
        if (acted := _quarter_turn(acting.bones[trunk], rig.bones[trunk]))[1, 1] == 1:
            turn = acted

    # Each joint can take its source's axes, or else only point its bone the same way.
    copied = turn @ actor.axes @ rig.axes.swapaxes(1, 2)
    aimed = np.tile(np.eye(3), (len(nodes), 1, 1))
    for joint, leader in enumerate(leaders):
        own = np.flatnonzero(real & (leaders == joint))
        is_bone = len(own) == 1 and in_limb[joint]
        aimed[joint] = rotation_between(rig.bones[own[0]], turn @ actor.bones[own[0]]) if is_bone else aimed[leader]
    # The first trusts no rest pose, but suits only copies of one rig. There it leaves few bones astray; and where the
    # two rest alike, few that are rolled about their length.
    astray = _cosines(rotated(copied[leaders], rig.bones), actor.bones @ turn.T)[real] < 0.85
    rest_alike = np.all(_cosines(rig.bones, actor.bones @ turn.T)[trunk] > 0.5) and real.any()
    rolled = (_degrees(aimed) < 50) & (_degrees(copied @ aimed.swapaxes(1, 2)) > 60)
    swings = aimed if astray.sum() > 0.2 * len(astray) or (rest_alike and rolled.mean() > 0.2) else copied
    return Retargeting(dict(zip(nodes, map(_Link, paired, above, swings), strict=True)), turn, scale)


def _cosines(these: Floats, those: Floats) -> Floats:
    return np.asarray((unit(these) * unit(those)).sum(-1))


def _degrees(rotations: Floats) -> Floats:
    return np.asarray(np.degrees(np.arccos(np.clip((np.trace(rotations, axis1=1, axis2=2) - 1) / 2, -1, 1))))


def limb_for_limb(
    source: Model, actor: Humanoid, target: Model, body: Humanoid, turn: Floats | None = None
) -> Retargeting:
    """For skeletons that share only a shape. With no `turn`, both must know their left from their right."""
    rest = rest_matrices(target)
    source_sockets, sockets = (
        matrices[[limb.nodes[0] for limb in each.arms + each.legs]]
        for matrices, each in ((rest_matrices(source), actor), (rest, body))
    )
    source_roots, roots = source_sockets[:, :3, 3], sockets[:, :3, 3]
    if turn is None:
        turn = _quarter_turn(_bearings(source_sockets), _bearings(sockets))
    left = turn @ (source_roots[0] - source_roots[1])
    # The trunk and the feet are taken to rest alike. Arms do not: they may be in a T, in an A, or hanging.
    pairs = {body.hips: (actor.hips, np.eye(3))}
    for rank, node in enumerate(body.spine if actor.spine else (), 1):
        pairs[node] = actor.spine[max(round(rank * len(actor.spine) / len(body.spine)) - 1, 0)], np.eye(3)
    # A head that does not hang from the trunk may have a face that does not hang from it, and would leave it behind.
    owners = set(target.owners().tolist())
    carries_head = body.head is not None and _leader(target, body.head, pairs) in {*body.spine, *owners}
    if body.head is not None and actor.head is not None and carries_head:
        pairs[body.head] = actor.head, np.eye(3)
    carriers: dict[int, int] = {}
    for limbs, acting, span in (
        (body.arms, actor.arms, roots[0] - roots[1]),
        (body.legs, actor.legs, roots[2] - roots[3]),
    ):
        for limb, other in zip(limbs if span @ left >= 0 else limbs[::-1], acting, strict=True):
            for rank, node in enumerate(limb.nodes):
                swing = rotation_between(_nth(limb.bones, rank), turn @ _nth(other.bones, rank))
                is_foot = rank == 2 and limbs is body.legs
                pairs[node] = other.nodes[min(rank, len(other.nodes) - 1)], np.eye(3) if is_foot else swing
            carriers |= dict(zip(limb.nodes[1:], limb.nodes, strict=False))
    links: dict[int, _Link] = {}
    for node, (source_node, swing) in pairs.items():
        links[node] = _Link(source_node, carriers.get(node, _leader(target, node, links)), swing)
    # Rigify holds its trunk's flesh to its skeleton by constraints, which no file keeps.
    places, trunk = rest[:, :3, 3], [body.hips, *body.spine]
    for node in sorted(owners - {part.node for part in target.parts}):
        if pairs.keys().isdisjoint(target.ancestry(node)):
            nearest = trunk[np.linalg.norm(places[trunk] - places[node], axis=1).argmin()]
            links[node] = replace(links[nearest], leader=nearest)
    builds = Build.of(source, actor), Build.of(target, body)
    return Retargeting(
        links, turn, builds[1].leg / builds[0].leg, (source_roots[2:].mean(0), roots[2:].mean(0)), builds
    )


def _bearings(sockets: Floats) -> Floats:
    """To his left at the shoulders and at the hips, and up. In a mirror, what is named left is on the right."""
    spans = sockets[[0, 2, 0], :3, 3] - sockets[[1, 3, 2], :3, 3]
    return np.asarray(spans * [[-1], [-1], [1]] if (np.linalg.det(sockets) < 0).all() else spans)


def _nth(bones: Floats, rank: int) -> Floats:
    return np.asarray(bones[min(rank, len(bones) - 1)])


def _quarter_turn(these: Floats, those: Floats) -> Floats:
    """The turn about the axes that points these as those point. It is none unless that is plainly better."""
    misses = ((unit(these) @ _QUARTER_TURNS.swapaxes(1, 2) - unit(those)) ** 2).sum((1, 2))
    # Of those that fit equally, the least.
    best = np.argmin(misses - 1e-6 * np.trace(_QUARTER_TURNS, axis1=1, axis2=2))
    return np.asarray(_QUARTER_TURNS[best if misses[best] < 0.5 * misses[0] else 0])
