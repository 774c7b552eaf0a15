"""The passes' shaders, compiled for a device."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from warherd._engine.gpu_dispatch import Dispatch, shaders_for
from warherd._gpu.device import Gpu
from warherd._kernel.target import Buffer
from warherd._rules.layouts import BUFFERS, FRAME_BUFFERS, Layouts
from warherd._rules.schedule import Pass

_BINDINGS = (*BUFFERS, *FRAME_BUFFERS)


@dataclass(frozen=True)
class Stage:
    """One dispatch of a pass."""

    pipeline: Any
    buffers: frozenset[Buffer]
    is_queued: bool


@functools.cache
def stages_for(
    gpu: Gpu, layouts: Layouts, passes: tuple[Pass, ...], held: frozenset[Buffer]
) -> dict[Pass, list[Stage]]:
    """`held` are the battle's buffers."""
    shaders = shaders_for(layouts, passes)

    def compiled(dispatch: Dispatch) -> Stage:
        # A frame's buffers with all the battle's would be more than a shader may bind.
        buffers = held if dispatch.buffers <= held else dispatch.buffers
        with gpu.compiling("the battle"):
            layout = gpu.device.create_pipeline_layout(bind_group_layouts=[_group_layout(gpu, buffers)])
            entry = {"module": gpu.shader(shaders.text), "entry_point": dispatch.entry_point}
            stage = Stage(gpu.device.create_compute_pipeline(layout=layout, compute=entry), buffers, dispatch.is_queued)
            _rehearse(gpu, stage)
        return stage

    return {each: list(map(compiled, dispatches)) for each, dispatches in shaders.dispatches.items()}


def bind_group(gpu: Gpu, buffers: frozenset[Buffer], by_name: Mapping[str, Any]) -> Any:
    entries = [{"binding": _BINDINGS.index(each), "resource": {"buffer": by_name[each.name]}} for each in buffers]
    return gpu.device.create_bind_group(layout=_group_layout(gpu, buffers), entries=entries)


@functools.cache
def _group_layout(gpu: Gpu, buffers: frozenset[Buffer]) -> Any:
    types = {_BINDINGS.index(each): "read-only-storage" if each.access == "read" else "storage" for each in buffers}
    entries = [
        {"binding": binding, "visibility": "COMPUTE", "buffer": {"type": types[binding]}} for binding in sorted(types)
    ]
    return gpu.device.create_bind_group_layout(entries=entries)


def _rehearse(gpu: Gpu, stage: Stage) -> None:
    """Some drivers put off compiling until the first dispatch. This one is over a battle of nobody."""
    with gpu.guarded():
        empty = {each.name: gpu.storage(each.name, 0) for each in stage.buffers}
        encoder = gpu.device.create_command_encoder()
        compute = encoder.begin_compute_pass()
        compute.set_pipeline(stage.pipeline)
        compute.set_bind_group(0, bind_group(gpu, stage.buffers, empty))
        compute.dispatch_workgroups(1)
        compute.end()
        gpu.queue.submit([encoder.finish()])
        gpu.read(empty["counters"], np.int32, 1)
        for buffer in empty.values():
            buffer.destroy()
