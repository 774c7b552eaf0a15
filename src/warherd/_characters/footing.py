"""Keeping a humanoid's feet where an actor of other proportions has his: on the ground, or as far above it."""

from dataclasses import dataclass

import numpy as np

from warherd._characters.model import Floats, Model
from warherd._characters.posing import rest_matrices
from warherd._characters.skeleton import Humanoid
from warherd._characters.transforms import moved


@dataclass(frozen=True)
class Build:
    """A humanoid's measurements, at rest."""

    feet: tuple[int, ...]  # the last joint of each leg
    soles: Floats  # (feet, 2, 3): each ankle, and its toe or else the ankle again
    leg: float
    proportions: Floats  # his trunk, shoulders, hips and arm, in legs

    @classmethod
    def of(cls, model: Model, body: Humanoid) -> "Build":
        places = rest_matrices(model)[:, :3, 3]
        roots = places[[limb.nodes[0] for limb in body.arms + body.legs]]
        arm, leg = (float(np.linalg.norm(limbs[0].bones, axis=1).sum()) for limbs in (body.arms, body.legs))
        spans = np.linalg.norm([roots[:2].mean(0) - roots[2:].mean(0), *(roots[::2] - roots[1::2])], axis=1)
        feet, soles = tuple(limb.nodes[-1] for limb in body.legs), []
        for limb in body.legs:
            ankle = places[limb.nodes[0]] + limb.bones.sum(0)
            toes = places[[node.parent == limb.nodes[-1] for node in model.nodes]]
            soles.append([ankle, min([ankle, *toes], key=lambda place: place[1])])
        return cls(feet, np.array(soles), leg, np.append(spans, arm) / leg)

    def is_like(self, other: "Build") -> bool:
        return bool(np.abs(self.proportions - other.proportions).max() < 0.1)

    def clearance(self, moves: list[Floats]) -> Floats:
        """At each key, how far he is off the ground, in legs. `moves` carry each foot from its rest."""
        heights = [moved(move[:, None], sole)[..., 1] for move, sole in zip(moves, self.soles, strict=True)]
        return np.asarray((heights - self.soles[..., 1].min(0)).min((0, 2)) / self.leg)
