"""The shader engine."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._engine.gpu_dispatch import WORKGROUPS_DONE
from warherd._engine.gpu_pipelines import Stage, bind_group, stages_for
from warherd._engine.gpu_reads import Reads
from warherd._engine.pace import Pace
from warherd._gpu.adapters import Adapter
from warherd._gpu.device import Gpu, open_gpu, workgroups
from warherd._gpu.forking import driver_is_inherited
from warherd._kernel.target import Buffer
from warherd._rules.layouts import BUFFERS
from warherd._rules.schedule import EXPORT, PASSES, Pass
from warherd._schema.frame import Frame, FrameStrip, OnDevice
from warherd._state.packing import Packed
from warherd._support.interruption import Interruption

_BATCH_SECONDS = 0.03  # a desktop's watchdog may end work that keeps it from drawing


class GpuEngine:
    def __init__(self, adapter: Adapter, packed: Packed) -> None:
        self._gpu = open_gpu(adapter)
        self._reads = Reads(self._gpu)
        self.pace = Pace(_BATCH_SECONDS)
        self._dtypes = {name: rows.dtype for name, rows in packed.buffers.items()}
        self._layouts, self._totals, self._frame_rows = packed.layouts, packed.totals, packed.frame_rows
        self._all = frozenset(each for each in BUFFERS if each.name in packed.buffers)
        # An invocation that finds its queue empty is free on a GPU. On llvmpipe it is not, so there each takes several.
        self._queue_share = 16 if adapter.software else 1
        self._buffers: dict[str, Any] = {}
        self._groups: dict[frozenset[Buffer], Any] = {}
        # Not from 0, which is what a read that is itself dropped would show.
        self._workgroups_given = packed.buffers["counters"][WORKGROUPS_DONE] = 1
        try:
            for name, rows in packed.buffers.items():
                self._buffers[name] = self._gpu.storage(f"the battle's {name}", rows)
        except BaseException:
            self.close()
            raise

    def _encode(self, encoder: Any, passes: Sequence[Pass], stages: Mapping[Pass, Sequence[Stage]]) -> int:
        """It returns how many workgroups that gives."""
        compute = encoder.begin_compute_pass()
        bound, given = None, 0
        for each in passes:
            for stage in stages[each]:
                if stage.buffers is not bound:
                    compute.set_bind_group(0, self._group(stage.buffers))
                    bound = stage.buffers
                compute.set_pipeline(stage.pipeline)
                group = self._queue_share if stage.is_queued else each.group
                columns, rows = workgroups(-(-self._totals[each.over] // group))
                compute.dispatch_workgroups(columns, rows)
                given += columns * rows
        compute.end()
        return given

    def _hand_over(self, encoder: Any, given: int) -> None:
        with Interruption():
            self._gpu.queue.submit([encoder.finish()])
            self._workgroups_given += given

    def _submit(self, passes: Sequence[Pass], among: tuple[Pass, ...]) -> None:
        stages = stages_for(self._gpu, self._layouts, among, self._all)
        with self._gpu.guarded():
            encoder = self._gpu.device.create_command_encoder()
            self._hand_over(encoder, self._encode(encoder, passes, stages))

    def _group(self, buffers: frozenset[Buffer]) -> Any:
        if buffers not in self._groups:
            self._groups[buffers] = bind_group(self._gpu, buffers, self._buffers)
        return self._groups[buffers]

    def run(self, passes: Sequence[Pass]) -> None:
        self._submit(passes, PASSES)

    def run_filmed(self, ticks: Sequence[Sequence[Pass]]) -> FrameStrip:
        """The frames wait on the device, so that there is one submission and one read for them all."""
        self._make_frame_buffers()
        running, exporting = (stages_for(self._gpu, self._layouts, among, self._all) for among in (PASSES, EXPORT))
        frame = np.dtype([(name, layout.dtype, (count,)) for name, (layout, count) in self._frame_rows.items()])
        self._buffers["strip"] = self._gpu.storage("the battle's frames", len(ticks) * frame.itemsize)
        with self._gpu.guarded():
            encoder, given, end = self._gpu.device.create_command_encoder(), 0, 0
            for passes in ticks:
                given += self._encode(encoder, passes, running) + self._encode(encoder, EXPORT, exporting)
                for name in self._frame_rows:
                    encoder.copy_buffer_to_buffer(
                        self._buffers[name], 0, self._buffers["strip"], end, frame[name].itemsize
                    )
                    end += frame[name].itemsize
            self._hand_over(encoder, given)
        frames = self._read_later("strip", frame, slice(0, len(ticks)))()
        with self._gpu.guarded():
            self._buffers.pop("strip").destroy()
        return FrameStrip(*(frames[name] for name in self._frame_rows))

    def read(self, buffer: str, rows: slice) -> NDArray[Any]:
        return self.read_later(buffer, rows)()

    def read_later(self, buffer: str, rows: slice) -> Callable[[], NDArray[Any]]:
        return self._read_later(buffer, self._dtypes[buffer], rows)

    def _read_later(self, buffer: str, dtype: np.dtype[Any], rows: slice) -> Callable[[], NDArray[Any]]:
        wanted = self._buffers[buffer], rows.start * dtype.itemsize, (rows.stop - rows.start) * dtype.itemsize
        done = self._buffers["counters"], 4 * WORKGROUPS_DONE, 4
        return self._reads.ask(wanted, dtype, done, self._workgroups_given)

    def write(self, buffer: str, first_row: int, rows: NDArray[Any]) -> None:
        self._gpu.write(self._buffers[buffer], rows, first_row * rows.dtype.itemsize)

    def _make_frame_buffers(self) -> None:
        for name, (layout, count) in self._frame_rows.items():
            if name not in self._buffers:
                self._buffers[name] = self._gpu.storage("the battle's frames", count * layout.dtype.itemsize)

    def frame(self, tick: int, gpu: Gpu | None) -> Frame:
        self._make_frame_buffers()
        self._submit(EXPORT, EXPORT)

        def rows(name: str) -> Callable[[], Any]:
            layout, count = self._frame_rows[name]
            if gpu is self._gpu and name != "frame_herds":
                return lambda: OnDevice(self._buffers[name], count)
            return self._read_later(name, layout.dtype, slice(0, count)) if count else lambda: layout.zeros(0)

        soldiers, arrows, herds = map(rows, ("frame_soldiers", "frame_arrows", "frame_herds"))
        return Frame(tick, soldiers(), arrows(), herds())

    def close(self) -> None:
        if driver_is_inherited():
            return  # the buffers are the parent's
        with self._gpu.guarded():
            self._reads.close()
            self._groups.clear()
            while self._buffers:
                self._buffers.popitem()[1].destroy()
