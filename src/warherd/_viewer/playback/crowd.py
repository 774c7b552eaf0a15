"""A few thousand soldiers who stand for them all, in picking, outlines and the minimap."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._gpu.device import WORKGROUP, Gpu, workgroups
from warherd._render.program import Program
from warherd._render.store import Store
from warherd._scenario.formations import scramble
from warherd._schema.enums import Presence, State
from warherd._schema.frame import BADGE, FRAME_SOLDIER, LOOK, Frame, OnDevice
from warherd._schema.layout import wgsl_constants
from warherd._schema.scenery import Scenery
from warherd._schema.units import METRE

_SAMPLE = 8192
_FEWEST_OF_A_HERD = 8


@dataclass(frozen=True)
class Crowd:
    position: NDArray[np.float64]  # (n, 2) metres; only the living
    herd: NDArray[np.int32]  # ascending
    tint: NDArray[np.int32]  # as in a frame's look

    def of(self, herd: int) -> NDArray[np.float64]:
        return self.position[slice(*np.searchsorted(self.herd, [herd, herd + 1]))]

    def emptied(self) -> "Crowd":
        return Crowd(self.position[:0], self.herd[:0], self.tint[:0])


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
        self._gpu, self._store = gpu, Store(gpu)
        self._buffers: dict[str, Any] = {}

    def close(self) -> None:
        with self._gpu.guarded():
            self._store.close()

    def take(self, frame: Frame) -> Crowd:
        soldiers = frame.soldiers
        rows = self._gather(soldiers) if isinstance(soldiers, OnDevice) else soldiers[self._ids]
        look = rows["look"]
        rows = rows[(LOOK.read(look, "presence") == Presence.ON_FIELD) & (LOOK.read(look, "state") != State.DEATH)]
        position = np.stack([rows["x"], rows["y"]], axis=1) / METRE
        return Crowd(position, BADGE.read(rows["badge"], "herd"), LOOK.read(rows["look"], "tint"))

    def _gather(self, soldiers: OnDevice) -> NDArray[Any]:
        gpu, count = self._gpu, len(self._ids)
        with gpu.guarded():
            if not self._buffers:
                declarations = FRAME_SOLDIER.wgsl() + wgsl_constants({"WORKGROUP": WORKGROUP})
                self._program = Program(gpu, declarations, Path(__file__).with_name("gather.wgsl"))
                self._pipeline = self._program.compute("gather")
                self._buffers = {
                    "ids": self._store.buffer("sampled soldiers", self._ids),
                    "gathered": self._store.buffer("sampled soldiers", count * FRAME_SOLDIER.dtype.itemsize),
                }
            encoder = gpu.device.create_command_encoder()
            compute = encoder.begin_compute_pass()
            compute.set_pipeline(self._pipeline)
            compute.set_bind_group(0, self._program.bind(self._buffers | {"soldiers": soldiers.buffer}))
            compute.dispatch_workgroups(*workgroups(count))
            compute.end()
            gpu.queue.submit([encoder.finish()])
        return gpu.read(self._buffers["gathered"], FRAME_SOLDIER.dtype, count)
