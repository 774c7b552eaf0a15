"""The shader engine."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._engine.gpu_dispatch import shaders_for
from warherd._gpu.adapters import Adapter
from warherd._gpu.device import Gpu, open_gpu, workgroups
from warherd._kernel.target import Buffer
from warherd._rules.layouts import BUFFERS, FRAME_BUFFERS
from warherd._rules.schedule import EXPORT, PASSES, Pass
from warherd._schema.frame import Frame, OnDevice
from warherd._state.packing import Packed

_BINDINGS = (*BUFFERS, *FRAME_BUFFERS)


@functools.cache
def _group_layout(gpu: Gpu, buffers: frozenset[Buffer]) -> Any:
    types = {_BINDINGS.index(each): "read-only-storage" if each.access == "read" else "storage" for each in buffers}
    entries = [
        {"binding": binding, "visibility": "COMPUTE", "buffer": {"type": types[binding]}} for binding in sorted(types)
    ]
    return gpu.device.create_bind_group_layout(entries=entries)


@functools.cache
def _pipeline(gpu: Gpu, text: str, entry_point: str, buffers: frozenset[Buffer]) -> Any:
    layout = gpu.device.create_pipeline_layout(bind_group_layouts=[_group_layout(gpu, buffers)])
    return gpu.device.create_compute_pipeline(
        layout=layout, compute={"module": gpu.shader(text), "entry_point": entry_point}
    )


class GpuEngine:
    def __init__(self, adapter: Adapter, packed: Packed) -> None:
        self._gpu = open_gpu(adapter)
        # Short enough that a desktop's watchdog stays calm, and that Ctrl-C is heard.
        self.batch_soldier_ticks = 1_000_000 if adapter.software else 20_000_000
        self._dtypes = {name: rows.dtype for name, rows in packed.buffers.items()}
        self._layouts, self._totals, self._frame_rows = packed.layouts, packed.totals, packed.frame_rows
        self._all = frozenset(each for each in BUFFERS if each.name in packed.buffers)
        # An invocation that finds its queue empty is free on a GPU. On llvmpipe it is not, so there each takes several.
        self._queue_share = 16 if adapter.software else 1
        self._buffers: dict[str, Any] = {}
        self._groups: dict[frozenset[Buffer], Any] = {}
        try:
            for name, rows in packed.buffers.items():
                self._buffers[name] = self._gpu.storage(f"the battle's {name}", rows)
        except BaseException:
            self.close()
            raise

    def _submit(self, passes: Sequence[Pass], among: tuple[Pass, ...]) -> None:
        device, shaders = self._gpu.device, shaders_for(self._layouts, among)
        with self._gpu.guarded():
            encoder = device.create_command_encoder()
            compute = encoder.begin_compute_pass()
            bound = None
            for each in passes:
                for dispatch in shaders.dispatches[each]:
                    # A frame's buffers with all the battle's would be more than a shader may bind.
                    buffers = self._all if dispatch.buffers <= self._all else dispatch.buffers
                    if buffers is not bound:
                        compute.set_bind_group(0, self._group(buffers))
                        bound = buffers
                    compute.set_pipeline(_pipeline(self._gpu, shaders.text, dispatch.entry_point, buffers))
                    group = self._queue_share if dispatch.is_queued else each.group
                    compute.dispatch_workgroups(*workgroups(-(-self._totals[each.over] // group)))
            compute.end()
            self._gpu.queue.submit([encoder.finish()])

    def _group(self, buffers: frozenset[Buffer]) -> Any:
        if buffers not in self._groups:
            entries = [{"binding": _BINDINGS.index(b), "resource": {"buffer": self._buffers[b.name]}} for b in buffers]
            layout = _group_layout(self._gpu, buffers)
            self._groups[buffers] = self._gpu.device.create_bind_group(layout=layout, entries=entries)
        return self._groups[buffers]

    def run(self, passes: Sequence[Pass]) -> None:
        self._submit(passes, PASSES)

    def read(self, buffer: str, rows: slice) -> NDArray[Any]:
        dtype = self._dtypes[buffer]
        return self._gpu.read(self._buffers[buffer], dtype, rows.stop - rows.start, rows.start * dtype.itemsize)

    def write(self, buffer: str, first_row: int, rows: NDArray[Any]) -> None:
        self._gpu.write(self._buffers[buffer], rows, first_row * rows.dtype.itemsize)

    def frame(self, tick: int, gpu: Gpu | None) -> Frame:
        for name, (layout, count) in self._frame_rows.items():
            if name not in self._buffers:
                self._buffers[name] = self._gpu.storage("the battle's frames", count * layout.dtype.itemsize)
        self._submit(EXPORT, EXPORT)

        def on_host(name: str) -> NDArray[np.void]:
            layout, count = self._frame_rows[name]
            return self._gpu.read(self._buffers[name], layout.dtype, count)

        def rows(name: str) -> NDArray[np.void] | OnDevice:
            return OnDevice(self._buffers[name], self._frame_rows[name][1]) if gpu is self._gpu else on_host(name)

        return Frame(tick, rows("frame_soldiers"), rows("frame_arrows"), on_host("frame_herds"))

    def close(self) -> None:
        with self._gpu.guarded():
            self._groups.clear()
            while self._buffers:
                self._buffers.popitem()[1].destroy()
