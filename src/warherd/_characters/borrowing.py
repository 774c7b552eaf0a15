"""The built-in figures' clips, lent to a humanoid who would otherwise fight in his rest pose."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from warherd._characters.casting import Cast
from warherd._characters.character import Action
from warherd._characters.facing import AXES
from warherd._characters.figures import built_in_model
from warherd._characters.figures.anatomy import MAN
from warherd._characters.figures.biped import ANKLE, HIP, KNEE
from warherd._characters.model import Model
from warherd._characters.retargeting import limb_for_limb
from warherd._characters.skeleton import Humanoid, Limb, find_humanoid


def with_borrowed(model: Model, cast: Cast, forward: str, chosen: Collection[str]) -> tuple[Model, Cast]:
    """One with a stance and a clip of his own keeps his own style. `chosen` are the states that the user has cast."""
    has_own = any(clip.moves and not clip.attached for clip in model.animations)
    if has_own and cast[Action.IDLE] + cast[Action.RUN]:
        return model, cast
    lacking = [
        action
        for action, indices in cast.items()
        if action.name.lower() not in chosen and not any(model.animations[index].moves for index in indices)
    ]
    # With no clip for shooting he plays his attack, if that is his own.
    lacking = [action for action in lacking if action is not Action.SHOOT or Action.ATTACK in lacking]
    if not lacking or (body := find_humanoid(model)) is None:
        return model, cast
    ahead = np.array(AXES[forward], float)
    turn = np.column_stack([np.cross((0, 1, 0), ahead), (0, 1, 0), ahead])
    clips, cast = list(model.animations), dict(cast)
    for name, actions in (
        ("swordsman", set(lacking) - {Action.SHOOT}),
        ("archer", {Action.SHOOT}.intersection(lacking)),
    ):
        if actions:
            lender = built_in_model(name)
            retargeting = limb_for_limb(lender, _skeleton(lender), model, body, turn)
            for action in sorted(actions):
                lent = [
                    replace(clip, name=f"{name}|{clip.name}") for clip in lender.animations if clip.action is action
                ]
                cast[action] = tuple(range(len(clips), len(clips) + len(lent)))
                clips += [retargeting.applied(lender, clip, model) for clip in lent]
    return replace(model, animations=tuple(clips)), cast


def _skeleton(figure: Model) -> Humanoid:
    """A built-in figure's bones all hang from its root, and its limbs rest straight down."""
    nodes = {node.name: index for index, node in enumerate(figure.nodes)}

    def limbs(bones: str, *lengths: float) -> tuple[Limb, ...]:
        down = np.outer(lengths, (0, -1, 0))
        return tuple(Limb(tuple(nodes[f"{side}_{bone}"] for bone in bones.split()), down) for side in ("left", "right"))

    arms, legs = limbs("arm forearm", MAN.upper_arm, MAN.forearm), limbs("thigh shin foot", HIP - KNEE, KNEE - ANKLE)
    return Humanoid(nodes["pelvis"], (nodes["chest"],), nodes["head"], arms, legs, named=True)
