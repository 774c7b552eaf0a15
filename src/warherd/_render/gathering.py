"""Chosen rows of a frame's table, wherever that table is."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._gpu.device import WORKGROUP, Gpu, workgroups
from warherd._render.program import Program
from warherd._render.store import Store
from warherd._schema.frame import OnDevice
from warherd._schema.layout import Layout, wgsl_constants


def row_count(rows: NDArray[Any] | OnDevice) -> int:
    return rows.count if isinstance(rows, OnDevice) else len(rows)


class Gatherer:
    def __init__(self, gpu: Gpu, most: int) -> None:
        """No more than `most` rows are asked for at once."""
        self._gpu, self._store, self._most = gpu, Store(gpu), most
        self._steps: dict[Layout, tuple[Program, Any, dict[str, Any]]] = {}

    def close(self) -> None:
        with self._gpu.guarded():
            self._store.close()

    def take(self, rows: NDArray[Any] | OnDevice, layout: Layout, ids: NDArray[np.integer]) -> NDArray[Any]:
        if not isinstance(rows, OnDevice):
            return rows.take(ids)
        gpu, count = self._gpu, len(ids)
        if count == 0:
            return layout.zeros(0)
        with gpu.guarded():
            if layout not in self._steps:
                declarations = f"{layout.wgsl()}alias Row = {layout.name};\n{wgsl_constants({'WORKGROUP': WORKGROUP})}"
                program = Program(gpu, declarations, Path(__file__).with_name("gather.wgsl"))
                buffers = {
                    "ids": self._store.buffer("sampled rows", 4 * self._most),
                    "gathered": self._store.buffer("sampled rows", self._most * layout.dtype.itemsize),
                }
                self._steps[layout] = program, program.compute("gather"), buffers
            program, pipeline, buffers = self._steps[layout]
            gpu.write(buffers["ids"], ids.astype(np.uint32))
            encoder = gpu.device.create_command_encoder()
            compute = encoder.begin_compute_pass()
            compute.set_pipeline(pipeline)
            compute.set_bind_group(0, program.bind(buffers | {"rows": rows.buffer}))
            compute.dispatch_workgroups(*workgroups(count))
            compute.end()
            gpu.queue.submit([encoder.finish()])
        return gpu.read(buffers["gathered"], layout.dtype, count)
