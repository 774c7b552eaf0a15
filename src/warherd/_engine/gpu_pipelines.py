"""The passes' shaders, compiled for a device."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from warherd._engine.gpu_dispatch import ENTRY_POINT, Dispatch, shaders_for
from warherd._engine.gpu_shapes import UNIFORM_BYTES, Shape
from warherd._gpu.device import Gpu, NoRoomError
from warherd._kernel.wgsl import Binding
from warherd._rules.layouts import Layouts
from warherd._rules.schedule import Pass


@dataclass(frozen=True, eq=False)
class Stage:
    """One dispatch of a pass."""

    dispatch: Dispatch
    pipeline: Any
    layout: Any  # of its bind group


@functools.cache
def stages_for(gpu: Gpu, layouts: Layouts, passes: tuple[Pass, ...], shape: Shape) -> dict[Pass, list[Stage]]:
    dispatches = shaders_for(layouts, passes, shape).dispatches
    return {each: [_compiled(gpu, dispatch) for dispatch in listed] for each, listed in dispatches.items()}


def check_bindings(gpu: Gpu, what: str, needed: int) -> None:
    if needed > gpu.adapter.most_bindings:
        raise NoRoomError(
            f"{what} needs {needed} buffers in one shader; {gpu.adapter.label} binds {gpu.adapter.most_bindings}, "
            f"and in each it allows {gpu.max_binding / 2**20:,.0f} MiB; try --device cpu"
        )


def bind_group(gpu: Gpu, stage: Stage, by_name: Mapping[str, Any]) -> Any:
    entries = [
        {"binding": binding.number, "resource": {"buffer": by_name[name]}} for name, binding in stage.dispatch.bindings
    ]
    return gpu.device.create_bind_group(layout=stage.layout, entries=entries)


@functools.cache
def _compiled(gpu: Gpu, dispatch: Dispatch) -> Stage:
    check_bindings(gpu, f"this battle's {dispatch.name}", sum(not each.uniform_rows for _, each in dispatch.bindings))
    entries = [
        {"binding": binding.number, "visibility": "COMPUTE", "buffer": {"type": _type_of(binding)}}
        for _, binding in dispatch.bindings
    ]
    with gpu.compiling("the battle"):
        group_layout = gpu.device.create_bind_group_layout(entries=entries)
        layout = gpu.device.create_pipeline_layout(bind_group_layouts=[group_layout])
        entry = {"module": gpu.shader(dispatch.text), "entry_point": ENTRY_POINT}
        stage = Stage(dispatch, gpu.device.create_compute_pipeline(layout=layout, compute=entry), group_layout)
        _rehearse(gpu, stage)
    return stage


def _type_of(binding: Binding) -> str:
    return "uniform" if binding.uniform_rows else "storage" if binding.writes else "read-only-storage"


def _rehearse(gpu: Gpu, stage: Stage) -> None:
    """Some drivers put off compiling until the first dispatch. This one is over a battle of nobody."""
    with gpu.guarded():
        empty = {
            name: gpu.storage(name, UNIFORM_BYTES, "UNIFORM") if binding.uniform_rows else gpu.storage(name, 0)
            for name, binding in stage.dispatch.bindings
        }
        encoder = gpu.device.create_command_encoder()
        compute = encoder.begin_compute_pass()
        compute.set_pipeline(stage.pipeline)
        compute.set_bind_group(0, bind_group(gpu, stage, empty))
        compute.dispatch_workgroups(1)
        compute.end()
        gpu.queue.submit([encoder.finish()])
        gpu.read(empty["counters"], np.int32, 1)
        for buffer in empty.values():
            buffer.destroy()
