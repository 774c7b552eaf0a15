"""The shader engine."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._gpu.adapters import Adapter
from warherd._gpu.device import WORKGROUP, Gpu, open_gpu, workgroups
from warherd._rules import constants as c
from warherd._rules import layouts
from warherd._rules.schedule import ACT, ACT_STAGES, KERNELS, QUEUED_STAGES, Pass
from warherd._schema.frame import FRAME_ARROW, FRAME_HERD, FRAME_SOLDIER, Frame, OnDevice
from warherd._schema.layout import wgsl_constants

_RULES = Path(c.__file__).parent
_FRAME_BUFFERS = {"frame_soldiers": FRAME_SOLDIER, "frame_arrows": FRAME_ARROW, "frame_herds": FRAME_HERD}
_BINDINGS = (*layouts.BUFFERS, *_FRAME_BUFFERS)
_EXPORT_BINDINGS = tuple(name for name in _BINDINGS if name not in ("neighbours", "starts"))
# With the buffers that each needs, since all together are more than a stage may bind.
_EXPORTS = {
    Pass("export_herd", c.HERD_COUNT): ("herds", "tables", "counters", "frame_herds"),
    Pass("export_centres", c.SOLDIER_COUNT, c.COUNT_GROUP): ("bodies", "herds", "tables", "counters", "frame_herds"),
    Pass("export_soldier", c.SOLDIER_COUNT): _EXPORT_BINDINGS[:-1],
}


def _rules_in_use(herds: NDArray[Any]) -> frozenset[str]:
    used = {
        "USES_GROUND": herds["ground"],
        "USES_RELIEF": herds["relief"],
        "USES_RANGED": herds["shot_range"],
        "USES_CHARGES": herds["pushable"],
        "USES_MORALE": herds["morale"],
        "USES_BULK": herds["bulky"],
    }
    return frozenset(name for name, values in used.items() if values.any())


def shader_parts(uses: frozenset[str]) -> list[str | Path]:
    """The generated declarations, the bindings and every kernel: all but the entry points."""
    constants = {name: value for name, value in vars(c).items() if name.isupper() and isinstance(value, int)}
    constants |= {name: name in uses for name in constants if name.startswith("USES_")}
    declared = (*layouts.LAYOUTS, *layouts.FLAGS, FRAME_SOLDIER, FRAME_ARROW)
    kernels = [next(_RULES.rglob(f"{name}.wgsl")) for name in (*KERNELS, "export")]
    declarations = wgsl_constants(constants | {"WORKGROUP": WORKGROUP}) + "".join(each.wgsl() for each in declared)
    return [declarations, _RULES / "bindings.wgsl", *kernels]


@functools.cache
def _group_layout(gpu: Gpu, names: tuple[str, ...]) -> Any:
    types = {name: "read-only-storage" if name == "tables" else "storage" for name in names}
    entries = [{"binding": _BINDINGS.index(n), "visibility": "COMPUTE", "buffer": {"type": types[n]}} for n in names]
    return gpu.device.create_bind_group_layout(entries=entries)


@functools.cache
def _pipeline(gpu: Gpu, uses: frozenset[str], kernel: str, names: tuple[str, ...]) -> Any:
    module = gpu.shader(*shader_parts(uses), Path(__file__).with_name("dispatch.wgsl"))
    layout = gpu.device.create_pipeline_layout(bind_group_layouts=[_group_layout(gpu, names)])
    return gpu.device.create_compute_pipeline(layout=layout, compute={"module": module, "entry_point": f"run_{kernel}"})


class GpuEngine:
    def __init__(self, adapter: Adapter, buffers: dict[str, NDArray[Any]]) -> None:
        self._gpu = open_gpu(adapter)
        # Short enough that a desktop's watchdog stays calm, and that Ctrl-C is heard.
        self.batch_soldier_ticks = 1_000_000 if adapter.software else 20_000_000
        self._dtypes = {name: rows.dtype for name, rows in buffers.items()}
        self._lengths = {name: len(rows) for name, rows in buffers.items()}
        self._sizes = buffers["tables"][: c.WORLD_HERDS].tolist()
        self._uses = _rules_in_use(buffers["herds"])
        # An invocation that finds its queue empty is free on a GPU. On llvmpipe it is not, so there each takes several.
        share = 16 if adapter.software else 1
        self._act = [Pass(name, c.SOLDIER_COUNT, share if name in QUEUED_STAGES else 1) for name in ACT_STAGES]
        self._buffers: dict[str, Any] = {}
        self._groups: dict[tuple[str, ...], Any] = {}
        try:
            for name, rows in buffers.items():
                self._buffers[name] = self._gpu.storage(f"the battle's {name}", rows)
        except BaseException:
            self.close()
            raise

    def _submit(self, passes: Sequence[tuple[Pass, tuple[str, ...]]]) -> None:
        device = self._gpu.device
        with self._gpu.guarded():
            encoder = device.create_command_encoder()
            compute = encoder.begin_compute_pass()
            bound = None
            for each, names in passes:
                if names is not bound:
                    compute.set_bind_group(0, self._group(names))
                    bound = names
                compute.set_pipeline(_pipeline(self._gpu, self._uses, each.name, names))
                compute.dispatch_workgroups(*workgroups(-(-self._sizes[each.count] // each.group)))
            compute.end()
            self._gpu.queue.submit([encoder.finish()])

    def _group(self, names: tuple[str, ...]) -> Any:
        if names not in self._groups:
            entries = [{"binding": _BINDINGS.index(n), "resource": {"buffer": self._buffers[n]}} for n in names]
            layout = _group_layout(self._gpu, names)
            self._groups[names] = self._gpu.device.create_bind_group(layout=layout, entries=entries)
        return self._groups[names]

    def run(self, passes: Sequence[Pass]) -> None:
        names = tuple(layouts.BUFFERS)
        self._submit([(stage, names) for each in passes for stage in (self._act if each is ACT else [each])])

    def read(self, buffer: str, rows: slice) -> NDArray[Any]:
        dtype = self._dtypes[buffer]
        return self._gpu.read(self._buffers[buffer], dtype, rows.stop - rows.start, rows.start * dtype.itemsize)

    def write(self, buffer: str, first_row: int, rows: NDArray[Any]) -> None:
        self._gpu.write(self._buffers[buffer], rows, first_row * rows.dtype.itemsize)

    def frame(self, tick: int, gpu: Gpu | None) -> Frame:
        counts = dict(zip(_FRAME_BUFFERS, (self._lengths[name] for name in ("bodies", "arrows", "herds")), strict=True))
        for name, layout in _FRAME_BUFFERS.items():
            if name not in self._buffers:
                self._buffers[name] = self._gpu.storage("the battle's frames", counts[name] * layout.dtype.itemsize)
        self._submit(list(_EXPORTS.items()))

        def on_host(name: str) -> NDArray[np.void]:
            return self._gpu.read(self._buffers[name], _FRAME_BUFFERS[name].dtype, counts[name])

        def rows(name: str) -> NDArray[np.void] | OnDevice:
            return OnDevice(self._buffers[name], counts[name]) if gpu is self._gpu else on_host(name)

        return Frame(tick, rows("frame_soldiers"), rows("frame_arrows"), on_host("frame_herds"))

    def close(self) -> None:
        with self._gpu.guarded():
            self._groups.clear()
            while self._buffers:
                self._buffers.popitem()[1].destroy()
