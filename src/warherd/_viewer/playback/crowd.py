"""A few thousand soldiers who stand for them all, in picking, outlines and the minimap."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from warherd._gpu.device import Gpu
from warherd._render.gathering import Gatherer, row_count
from warherd._scenario.formations import scramble
from warherd._schema.enums import Presence, State
from warherd._schema.frame import BADGE, FRAME_LIFT, FRAME_SOLDIER, LIFT, LOOK, Frame
from warherd._schema.scenery import Scenery
from warherd._schema.units import METRE, NEAR_METRE

_SAMPLE = 8192
_FEWEST_OF_A_HERD = 8


@dataclass(frozen=True)
class Crowd:
    position: NDArray[np.float64]  # (n, 2) metres; only the living
    herd: NDArray[np.int32]  # ascending
    tint: NDArray[np.int32]  # as in a frame's look
    lift: NDArray[np.float64]  # metres above the ground

    def of(self, herd: int) -> NDArray[np.float64]:
        return self.position[slice(*np.searchsorted(self.herd, [herd, herd + 1]))]

    def emptied(self) -> "Crowd":
        return Crowd(self.position[:0], self.herd[:0], self.tint[:0], self.lift[:0])


class Sampler:
    def __init__(self, gpu: Gpu, scenery: Scenery) -> None:
        counts = np.array([herd.count for herd in scenery.herds])
        # The living never outnumber the file's soldiers, however many rows are kept for the raised.
        listed = sum(herd.count for herd in scenery.herds if not herd.risen)
        self.stride = -(-max(listed, int(counts.sum()) // 4, 1) // _SAMPLE)
        ids = []
        for first, count in zip(counts.cumsum() - counts, counts, strict=True):
            stride = min(self.stride, max(1, count // _FEWEST_OF_A_HERD))
            starts = np.arange(0, count, stride)
            # An even stride could pick the same file from every rank.
            ids.append(first + np.minimum(starts + scramble(starts) % stride, count - 1))
        self._ids = np.concatenate(ids).astype(np.uint32)
        self._gatherer = Gatherer(gpu, len(self._ids))

    def close(self) -> None:
        self._gatherer.close()

    def take(self, frame: Frame) -> Crowd:
        rows = self._gatherer.take(frame.soldiers, FRAME_SOLDIER, self._ids)
        look, lifts = rows["look"], frame.lifts
        is_living = (LOOK.read(look, "presence") == Presence.ON_FIELD) & (LOOK.read(look, "state") != State.DEATH)
        rows, lift = rows[is_living], np.zeros(is_living.sum())
        if row_count(lifts):
            lift = (
                LIFT.read(self._gatherer.take(lifts, FRAME_LIFT, self._ids)["lift"][is_living], "height") / NEAR_METRE
            )
        position = np.stack([rows["x"], rows["y"]], axis=1) / METRE
        return Crowd(position, BADGE.read(rows["badge"], "herd"), LOOK.read(rows["look"], "tint"), lift)
