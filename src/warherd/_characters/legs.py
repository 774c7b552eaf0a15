"""Finding a beast's legs from what its joints move, whatever they are called."""

import numpy as np
from numpy.typing import NDArray

from warherd._characters.model import Floats, Model


def find_legs(model: Model, points: Floats, in_body: NDArray[np.bool_]) -> list[NDArray[np.bool_]]:
    """The vertices of each branch of the skeleton that keeps to one side and reaches down toward the ground.

    `points` are all the vertices, in figure space.
    """
    low, high = points[in_body].min(0), points[in_body].max(0)
    height, owners = high[2] - low[2], model.owners()
    on_left = points[:, 1] > np.median(points[in_body, 1])
    # Children come after their parents, so one pass backward adds up every branch.
    counts, lefts = (np.bincount(owners[some], minlength=len(model.nodes)) for some in (in_body, in_body & on_left))
    bottoms, tops = np.full(len(counts), np.inf), np.full(len(counts), -np.inf)
    np.minimum.at(bottoms, owners[in_body], points[in_body, 2])
    np.maximum.at(tops, owners[in_body], points[in_body, 2])
    for node in reversed(range(len(counts))):
        if (parent := model.nodes[node].parent) >= 0:
            counts[parent] += counts[node]
            lefts[parent] += lefts[node]
            bottoms[parent], tops[parent] = min(bottoms[parent], bottoms[node]), max(tops[parent], tops[node])
    is_leg = (np.minimum(lefts, counts - lefts) < 0.1 * counts) & (counts < 0.3 * in_body.sum())
    is_leg &= (bottoms < low[2] + 0.25 * height) & (tops - bottoms > 0.15 * height)
    roots = [node for node in np.flatnonzero(is_leg).tolist() if not is_leg[model.ancestry(node)[1:]].any()]
    return [model.below(node)[owners] & in_body for node in roots]
