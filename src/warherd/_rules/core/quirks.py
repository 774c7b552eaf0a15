"""Small differences between the men of a herd, from the seed, so that they are never quite in step."""

from warherd._kernel.arithmetic import hash_of, signed_like
from warherd._kernel.language import kernel
from warherd._rules import hooks
from warherd._rules.base import STREAM_QUIRK
from warherd._rules.tables import herds, soldiers


@kernel
def quirk_of(i: int, h: int, shift: int) -> int:
    """Within 127 of zero. Pairs of men have opposite quirks, and an odd man none, so a herd's mean is its kind's."""
    herd = herds[h]
    member = i - herd.first
    if (member | 1) >= herd.count:
        return 0
    bits = hash_of(herd.seed, 0, herd.first - herd.world_first + (member | 1), STREAM_QUIRK) >> shift
    return signed_like(bits & 127, -(((bits >> 7) ^ member) & 1))


@kernel
def dragged_step(i: int, h: int) -> int:
    """His stride in ranks: less what the ground takes."""
    return hooks.his_step(herds[h].step, i) * (100 - soldiers[i].drag) // 100


@kernel
def own_step(i: int, h: int) -> int:
    """His stride when he keeps no ranks: within a sixteenth of the rest's."""
    step = dragged_step(i, h)
    return step + (step * quirk_of(i, h, 0) >> 11)
