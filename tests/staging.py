"""Short ways to stage a battle and measure it."""

import numpy as np

import warherd as wh
from warherd._battle.many import fight_many
from warherd._lab.golden.staging import herd as herd
from warherd._lab.golden.staging import scenario as scenario

DEVICES = ("cpu", "gpu:vulkan", "gpu:opengl")
ENGINES = ("cpu", "gpu:vulkan")


def results(staged, seeds, device="cpu"):
    battles = [(staged, seed) for seed in (range(1, seeds + 1) if isinstance(seeds, int) else seeds)]
    return [result for _, result in sorted(fight_many(battles, device=device), key=lambda pair: pair[0])]


def win_share(staged, side, seeds):
    return np.mean([result.winner == side for result in results(staged, seeds)])


def standing(soldiers):
    return (soldiers.presence == wh.Presence.ON_FIELD) & (soldiers.state != wh.State.DEATH)


def least_separation(soldiers, radii):
    """The least distance between two living centres, as a share of the sum of their radii."""
    living = standing(soldiers)
    position, radius = soldiers.position[living], np.asarray(radii)[soldiers.herd[living]]
    axis = np.ptp(position, axis=0).argmax()
    order = np.argsort(position[:, axis])
    position, radius = position[order], radius[order]
    least = np.inf
    for apart in range(1, len(order)):
        offset = position[apart:] - position[:-apart]
        if offset[:, axis].min() > 2 * radius.max():
            break
        least = min(least, (np.hypot(*offset.T) / (radius[apart:] + radius[:-apart])).min())
    return least


def inside(position, rect):
    x, y = position.T
    return (x > rect[0]) & (x < rect[2]) & (y > rect[1]) & (y < rect[3])


def plain_counts(**given):
    """A side's, in a battle with no raising, friendly fire or healing."""
    return given | {"raised": 0, "friendly_fire": 0, "healed": 0}
