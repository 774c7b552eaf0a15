"""Giving a model the clips of other files, as Mixamo and Ready Player Me deliver them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from warherd._characters import limits
from warherd._characters.footing import Build
from warherd._characters.gltf.container import open_container
from warherd._characters.gltf.reader import read_clips
from warherd._characters.model import Animation, Model
from warherd._characters.names import plain_joint_name
from warherd._characters.retargeting import KEYS, Retargeting, joint_for_joint, limb_for_limb
from warherd._characters.skeleton import find_humanoid
from warherd._schema.errors import InputError

# What exporters call a clip that nobody has named.
_NAMELESS = re.compile(
    r"(.*\|)?(|.*mixamo[._ ]?com.*|(unreal )?take|(base ?)?layer|scene|anim(ation)?|clip|\w*action|armature)[\W\d_]*",
    re.I,
)


def with_animations(model: Model, files: Sequence[Path]) -> Model:
    if not files:
        return model
    if model.height is not None:
        raise InputError(f"{model.name}: a built-in figure takes no `animations`; they are for a model from a file")
    # A character is often downloaded with one clip in it, and named after that.
    clips = [_aliased(clip, model) for clip in model.animations]
    numbers = 0
    for file in dict.fromkeys(files):
        source = read_clips(open_container(file))
        source = replace(source, animations=tuple(_worth_having(source)))
        retargeting = _retargeting(source, model)
        numbers += len(source.animations) * len(retargeting.links) * KEYS * 10
        if numbers > limits.NUMBERS:
            raise limits.exceeded(model.name, "or more numbers in the clips of `animations`", numbers, limits.NUMBERS)
        for clip in source.animations:
            named = replace(clip, name=file.stem) if _NAMELESS.fullmatch(clip.name) else _aliased(clip, source)
            clips.append(retargeting.applied(source, replace(named, attached=True), model))
    return replace(model, animations=tuple(clips))


def _aliased(clip: Animation, owner: Model) -> Animation:
    is_alone = clip.moves and sum(each.moves for each in owner.animations) == 1
    return replace(clip, alias=Path(owner.name).stem) if is_alone else clip


def _worth_having(source: Model) -> list[Animation]:
    """Without the empty take that FBX leaves beside the real one."""
    clips = [clip for clip in source.animations if clip.channels]
    if not clips:
        raise InputError(f"{source.name}: is listed in `animations`, but has no clip that moves a joint")
    return [clip for clip in clips if clip.moves or not _NAMELESS.fullmatch(clip.name)] or clips


def _retargeting(source: Model, target: Model) -> Retargeting:
    joints = target.movers()
    pairs = max((_pairs(source, target, joints, key) for key in (str, plain_joint_name, _unnumbered)), key=len)
    _drop_wrappers(target, pairs)
    actor, body = find_humanoid(source), find_humanoid(target)
    if actor and body and actor.named and body.named:
        limbs = zip(body.arms + body.legs, actor.arms + actor.legs, strict=True)
        if any(pairs.get(a) != b for own, other in limbs for a, b in zip(own.nodes[:2], other.nodes, strict=False)):
            return limb_for_limb(source, actor, target, body)
    animated = sorted({channel.node for clip in source.animations for channel in clip.channels})
    felt = {node for paired in pairs.values() for node in source.ancestry(paired)}.intersection(animated)
    if 2 * len(felt) < min(len(animated), len(set(target.owners().tolist()))) or not felt:
        own, others = [node for node in joints if node not in pairs], [node for node in animated if node not in felt]
        raise InputError(
            f"{source.name}: its clips do not fit {Path(target.name).name}: {len(felt) or 'none'} of the "
            f"{len(animated)} joints that they move match by name. It has {_some(source, others)}, "
            f"and the model has {_some(target, own or joints)}"
        )
    retargeting = joint_for_joint(source, target, pairs)
    if actor and body and all(leg.nodes[-1] in pairs for leg in body.legs):
        return replace(retargeting, builds=(Build.of(source, actor), Build.of(target, body)))
    return retargeting


def _unnumbered(name: str) -> str:
    """Sketchfab adds a count to each joint's name."""
    return plain_joint_name(re.sub(r"_0\d+$", "", name))


def _pairs(source: Model, target: Model, joints: list[int], key: Callable[[str], str]) -> dict[int, int]:
    """A mesh often has the name of the joint that it hangs from, and the joint comes first."""
    sources = {key(node.name): index for index, node in reversed(list(enumerate(source.nodes)))}
    targets = {key(target.nodes[index].name): index for index in reversed(joints)}
    return {index: sources[name] for name, index in targets.items() if name and name in sources}


def _drop_wrappers(target: Model, pairs: dict[int, int]) -> None:
    """The nodes above a skeleton carry each file's own units and axes. What they do is seen in the joints below."""
    owners, joints = set(target.owners().tolist()), set(target.joint_nodes.tolist())
    children = Counter(node.parent for node in target.nodes)
    for node in sorted(pairs):
        is_bare = node not in owners and (node not in joints or children[node] == 1)
        if is_bare and pairs.keys().isdisjoint(target.ancestry(node)[1:]) and target.below(node)[[*pairs]].sum() > 1:
            del pairs[node]


def _some(model: Model, nodes: list[int]) -> str:
    names = [model.nodes[node].name for node in nodes if model.nodes[node].name]
    return ", ".join(repr(name) for name in names[len(names) // 4 :][:3]) or "joints with no names"
