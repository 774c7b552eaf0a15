"""The frame on show, kept apart from the engine's, which can then be remade or freed while this is being drawn."""

from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from warherd._gpu.device import Gpu
from warherd._render.store import Store
from warherd._schema.frame import Frame, OnDevice


class HeldFrame:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._store = gpu, Store(gpu)
        self._copies: dict[str, Any] = {}

    def close(self) -> None:
        with self._gpu.guarded():
            self._store.close()

    def replaced_by(self, frame: Frame) -> Frame:
        """The same frame, good until the next. It does not wait for the device. All must be of one battle."""
        return replace(
            frame,
            soldiers=self._kept("soldiers", frame.soldiers),
            arrows=self._kept("arrows", frame.arrows),
            lifts=self._kept("lifts", frame.lifts),
        )

    def _kept(self, name: str, rows: NDArray[Any] | OnDevice) -> NDArray[Any] | OnDevice:
        if not isinstance(rows, OnDevice):
            return rows
        with self._gpu.guarded():
            if name not in self._copies:
                self._copies[name] = self._store.buffer(f"the {name} on show", rows.buffer.size)
            encoder = self._gpu.device.create_command_encoder()
            encoder.copy_buffer_to_buffer(rows.buffer, 0, self._copies[name], 0, rows.buffer.size)
            self._gpu.queue.submit([encoder.finish()])
        return replace(rows, buffer=self._copies[name])
