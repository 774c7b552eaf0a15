"""The shader engine."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from warherd._engine.gpu_buffers import Buffers, pages_for
from warherd._engine.gpu_phases import DONE_WORDS, WORKGROUPS_DONE
from warherd._engine.gpu_pipelines import Stage, bind_group, check_bindings, stages_for
from warherd._engine.gpu_reads import Reads
from warherd._engine.gpu_shapes import UNIFORM_BYTES, herd_row, shape_for
from warherd._engine.pace import Pace
from warherd._gpu.adapters import Adapter
from warherd._gpu.device import Gpu, Part, open_gpu, workgroups
from warherd._gpu.forking import driver_is_inherited
from warherd._kernel.paging import Pages
from warherd._rules.schedule import EXPORT, PASSES, Pass
from warherd._schema.frame import Frame, FrameStrip, OnDevice
from warherd._state.packing import Packed
from warherd._state.records import converted
from warherd._support.interruption import Interruption

_BATCH_SECONDS = 0.03  # a desktop's watchdog may end work that keeps it from drawing


def _gpu_for(adapter: Adapter, packed: Packed, paged: tuple[Pages, ...]) -> Gpu:
    """A battle in pages may need more bindings than WebGPU promises, which the usual device does not ask for."""
    gpu = open_gpu(adapter)
    if not paged:
        return gpu
    pages = {each.buffer: each.count for each in paged}
    needed = sum(pages.get(name, 1) for name in packed.buffers)
    check_bindings(gpu, "this battle", needed)
    # A frame's shaders bind its own buffers, and not the grid.
    for_frames = needed - pages.get("grid_words", 1) + sum(pages.get(name, 1) for name in packed.arrangement.frame_rows)
    return gpu if max(needed, for_frames) <= adapter.bindings else gpu.with_most_bindings


class GpuEngine:
    on_host: Mapping[str, NDArray[Any]] | None = None

    def __init__(self, adapter: Adapter, packed: Packed) -> None:
        self.pace = Pace(_BATCH_SECONDS)
        self._layouts, self._totals = packed.layouts, packed.arrangement.totals
        self._frame_rows = packed.arrangement.frame_rows
        extents = {name: (rows.dtype, len(rows)) for name, rows in packed.buffers.items()}
        extents |= {name: (layout.dtype, count) for name, (layout, count) in self._frame_rows.items()}
        self._dtypes = {name: dtype for name, (dtype, _) in extents.items()}
        self._extents = extents | {"herds": (herd_row(packed.layouts), packed.arrangement.totals["herds"])}
        paged = pages_for(self._extents, open_gpu(adapter).max_binding)
        self._shape = shape_for(adapter.software, packed, paged)
        self._gpu = _gpu_for(adapter, packed, paged)
        self._use(Buffers(self._gpu, self._extents, paged))
        # Not from 0, which is what a read that is itself dropped would show.
        self._workgroups_given = packed.buffers["counters"][WORKGROUPS_DONE] = 1
        try:
            if self._shape.uniform_herds:
                self._buffers.make("herds", UNIFORM_BYTES, "STORAGE|UNIFORM")
            for name, rows in packed.buffers.items():
                self._buffers.make(name)
                self.write(name, 0, rows)
        except BaseException:
            self.close()
            raise

    def copy(self) -> Self:
        """Nothing comes to the host."""
        twin = copy.copy(self)
        twin.pace = copy.copy(self.pace)
        twin._use(self._buffers.copy(but=self._frame_rows))  # noqa: SLF001
        return twin

    def _use(self, buffers: Buffers) -> None:
        self._reads, self._buffers = Reads(self._gpu), buffers
        self._groups: dict[Stage, Any] = {}

    def _encode(self, encoder: Any, passes: Sequence[Pass], stages: Mapping[Pass, Sequence[Stage]]) -> int:
        """It returns how many workgroups that gives."""
        compute, given = encoder.begin_compute_pass(), 0
        for each in passes:
            for stage in stages[each]:
                if stage not in self._groups:
                    self._groups[stage] = bind_group(self._gpu, stage, self._buffers.pages)
                compute.set_pipeline(stage.pipeline)
                compute.set_bind_group(0, self._groups[stage])
                columns, rows = workgroups(self._totals[stage.dispatch.over], stage.dispatch.items)
                compute.dispatch_workgroups(columns, rows)
                given += columns * rows
        compute.end()
        return given

    def _hand_over(self, encoder: Any, given: int) -> None:
        with Interruption():
            self._gpu.queue.submit([encoder.finish()])
            self._workgroups_given += given

    def _submit(self, passes: Sequence[Pass], among: tuple[Pass, ...]) -> None:
        stages = stages_for(self._gpu, self._layouts, among, self._shape)
        with self._gpu.guarded():
            encoder = self._gpu.device.create_command_encoder()
            self._hand_over(encoder, self._encode(encoder, passes, stages))

    def run(self, passes: Sequence[Pass]) -> None:
        self._submit(passes, PASSES)

    def run_filmed(self, ticks: Sequence[Sequence[Pass]]) -> FrameStrip:
        """The frames wait on the device, so that there is one submission and one read for them all."""
        self._make_frame_buffers()
        running, exporting = (stages_for(self._gpu, self._layouts, among, self._shape) for among in (PASSES, EXPORT))
        frame = np.dtype([(name, layout.dtype, (count,)) for name, (layout, count) in self._frame_rows.items()])
        strip = self._buffers.pages["strip"] = self._gpu.storage("the battle's frames", len(ticks) * frame.itemsize)
        with self._gpu.guarded():
            encoder, given, end = self._gpu.device.create_command_encoder(), 0, 0
            for passes in ticks:
                given += self._encode(encoder, passes, running) + self._encode(encoder, EXPORT, exporting)
                for name, (_, count) in self._frame_rows.items():
                    for page, offset, size in self._buffers.parts(name, slice(0, count)):
                        encoder.copy_buffer_to_buffer(page, offset, strip, end, size)
                        end += size
            self._hand_over(encoder, given)
        frames = self._ask((strip, 0, end), frame)()
        with self._gpu.guarded():
            self._buffers.pages.pop("strip").destroy()
        return FrameStrip(*(frames[name] for name in self._frame_rows))

    def read(self, buffer: str, rows: slice) -> NDArray[Any]:
        return self.read_later(buffer, rows)()

    def read_later(self, buffer: str, rows: slice) -> Callable[[], NDArray[Any]]:
        """Each page comes back by itself, since all together may be more than one buffer can hold."""
        pages = [self._ask(part, self._extents[buffer][0]) for part in self._buffers.parts(buffer, rows)]

        def joined() -> NDArray[Any]:
            held = [page() for page in pages]
            whole = held[0] if len(held) == 1 else np.concatenate([each.view(np.int32) for each in held])
            return converted(whole.view(held[0].dtype), self._dtypes[buffer])

        return joined

    def _ask(self, part: Part, dtype: np.dtype[Any]) -> Callable[[], NDArray[Any]]:
        (done,) = self._buffers.parts("counters", slice(WORKGROUPS_DONE, WORKGROUPS_DONE + DONE_WORDS))
        return self._reads.ask(part, dtype, done, self._workgroups_given)

    def look_at(self, buffers: Sequence[str]) -> dict[str, NDArray[Any]]:
        asked = {name: self.read_later(name, slice(0, self._extents[name][1])) for name in buffers}
        return {name: rows() for name, rows in asked.items()}

    def write(self, buffer: str, first_row: int, rows: NDArray[Any]) -> None:
        self._buffers.write(buffer, first_row, converted(rows, self._extents[buffer][0]))

    def _make_frame_buffers(self) -> None:
        for name in self._frame_rows:
            self._buffers.make(name)

    def frame(self, tick: int, gpu: Gpu | None) -> Frame:
        self._make_frame_buffers()
        self._submit(EXPORT, EXPORT)

        def rows(name: str) -> Callable[[], Any]:
            layout, count = self._frame_rows[name]
            stays = name != "frame_herds" and (count or name != "frame_lifts")
            if gpu is self._gpu and stays and not self._buffers.is_paged(name):
                return lambda: OnDevice(self._buffers.pages[name], count)
            return self.read_later(name, slice(0, count)) if count else lambda: layout.zeros(0)

        asked = list(map(rows, self._frame_rows))
        return Frame(tick, *(table() for table in asked))

    def close(self) -> None:
        if driver_is_inherited():
            return  # the buffers are the parent's
        with self._gpu.guarded():
            self._reads.close()
            self._groups.clear()
            self._buffers.close()
