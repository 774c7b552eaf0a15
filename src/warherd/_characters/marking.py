"""Where a figure wears its side's colour. The result is `marking` in VERTEX, and places are in figure space."""

import numpy as np
from numpy.typing import NDArray

from warherd._characters.legs import find_legs
from warherd._characters.model import Floats, Model
from warherd._characters.names import has_word
from warherd._characters.posing import node_matrices, posed_parts
from warherd._characters.skeleton import Humanoid, find_humanoid
from warherd._characters.transforms import moved, unit

UNMARKED = 4.0  # well outside the band

# Of the side's colour over the whole model. A faint one goes with a sash, so that far figures still show their side.
_TINTS = {"sash": 0.16, "tint": 0.85, "none": 0.0}
_SLANT = 0.35
_SADDLE = 0.09  # half the width of a band round a long body, in its lengths


def side_marking(
    model: Model, style: str, stance: int | None, placement: Floats, standing: Floats, in_body: NDArray[np.bool_]
) -> Floats:
    """`standing` are the vertices at the start of the clip `stance`, and `placement` brought them from the scene."""
    distance, tint = np.full(len(standing), UNMARKED), _TINTS[style]
    if style == "sash" and model.height is not None:
        dyed = [np.zeros(len(part.positions), bool) if part.dyed is None else part.dyed for part in model.parts]
        distance[np.concatenate(dyed)], tint = 0, 0
    elif style == "sash":
        if body := find_humanoid(model) or find_humanoid(model, stance):
            clip = None if stance is None else model.animations[stance]
            places = node_matrices(model, clip, np.array([clip.start if clip else 0.0]))[0, :, :3, 3]
            band = _sash(model, body, moved(placement, places), standing, np.ptp(standing[in_body, 2]))
        else:
            band = _girth(model, _plainest_pose(model, placement, standing, in_body), standing, in_body)
        distance[in_body] = band[in_body]
    return np.column_stack([distance, np.full(len(standing), tint)])


def _sash(model: Model, body: Humanoid, places: Floats, standing: Floats, height: float) -> Floats:
    """Across the chest however he stoops, and never on an arm or a chin that is in front of it."""
    shoulders, hips = (places[[limb.nodes[0] for limb in limbs]] for limbs in (body.arms, body.legs))
    trunk, across = shoulders.mean(0) - hips.mean(0), unit(shoulders[0] - shoulders[1])
    across *= 1 if across[1] >= 0 else -1
    half_width = np.clip(0.25 * np.linalg.norm(trunk), 0.045 * height, 0.075 * height)
    distance = (standing - hips.mean(0) - 0.64 * trunk) @ (unit(trunk) - _SLANT * across) / half_width
    owners = model.owners()
    # Each limb is put wholly on its own side of the band, or a triangle that joins it to the trunk would cross it.
    above = [limb.nodes[0] for limb in body.arms] + ([] if body.head is None else [body.head])
    for node in above:
        distance[model.below(node)[owners]] = UNMARKED
    for node in (node for limb in body.legs for node in limb.nodes):
        distance[model.below(node)[owners]] = -UNMARKED
    return np.asarray(distance)


def _plainest_pose(model: Model, placement: Floats, standing: Floats, in_body: NDArray[np.bool_]) -> Floats:
    """The rest pose, since a stance may be mid-gallop; unless it lies down, or faces another way than the clips."""
    rest = moved(placement, np.concatenate(posed_parts(model, None, 0)))
    these, those = (points[in_body] - points[in_body].mean(0) for points in (rest, standing))
    agrees = (these * those).sum(0) > 0.5 * np.linalg.norm(these, axis=0) * np.linalg.norm(those, axis=0)
    return rest if agrees.all() else standing


def _girth(model: Model, plain: Floats, standing: Floats, in_body: NDArray[np.bool_]) -> Floats:
    """For what is no humanoid: between its fore and hind legs if it has both, and never on a leg."""
    legs = find_legs(model, plain, in_body)
    uppers = [plain[leg & (plain[:, 2] >= np.median(plain[leg, 2])), 0] for leg in legs]
    tops = [(upper.min() + upper.max()) / 2 for upper in uppers]
    length = np.ptp(plain[in_body, 0])
    if len(legs) == 4 and (gap := np.ptp(tops)) > 0.15 * length:
        distance = (plain[:, 0] - min(tops) - gap / 2) / min(0.25 * gap, _SADDLE * length)
    else:
        distance = _band(model, standing, in_body)
    for leg in legs:
        distance[leg] = np.copysign(UNMARKED, distance[leg][plain[leg, 2].argmax()])
    return np.asarray(distance)


def _band(model: Model, standing: Floats, in_body: NDArray[np.bool_]) -> Floats:
    """A saddle cloth on what is long, and a belt on what stands upright."""
    body = standing[in_body]
    length, _, height = np.ptp(body, axis=0)
    owners, is_long = model.owners(), length > 1.2 * height
    # A beast's chest is over its forelegs, and the middle of its back is a better place.
    for words in ("thorax",) if is_long else ("chest thorax", "spine torso"):
        chest = standing[np.array([has_word(node.name, words) for node in model.nodes])[owners] & in_body]
        if len(chest):
            middle = (chest.min(0) + chest.max(0)) / 2
            break
    else:
        middle = np.array([0.027 * length, 0, _chest_level(body, height)])
    if is_long:
        return np.asarray((standing[:, 0] - middle[0]) / (_SADDLE * length))
    return np.asarray((standing[:, 2] - middle[2] - _SLANT * standing[:, 1]) / (0.075 * height))


def _chest_level(body: Floats, height: float) -> float:
    """Toy-like figures are broad for their height, and half of it is head, so their chests are low."""
    top = body[body[:, 2] > 0.75 * height]
    head = float(np.ptp(top[:, 0])) / height
    return float(np.interp(head, (0.2, 0.38), (0.66, 0.36))) * height
