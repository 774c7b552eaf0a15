"""Shaders with their pipelines, bound to resources by the names that the WGSL gives them."""

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._gpu.device import Gpu

SHADERS = Path(__file__).with_name("shaders")
# Targets hold sRGB values in a plain format: a software adapter blends and filters that several times faster.
COLOR_FORMAT = "rgba8unorm"
DEPTH_FORMAT = "depth32float"

_BINDING = re.compile(r"^@group\(0\) @binding\((\d+)\) var(?:<([^>]+)>)? (\w+): ([^;]+);", re.MULTILINE)
_LAYOUTS: dict[str, dict[str, Any]] = {
    "uniform": {"buffer": {"type": "uniform"}},
    "storage, read": {"buffer": {"type": "read-only-storage"}},
    "storage, read_write": {"buffer": {"type": "storage"}},
    "sampler": {"sampler": {}},
    "sampler_comparison": {"sampler": {"type": "comparison"}},
    "texture_depth_2d": {"texture": {"sample_type": "depth"}},
    "texture_2d<f32>": {"texture": {}},
    "Depths": {"texture": {"sample_type": "unfilterable-float"}},
    "texture_2d<u32>": {"texture": {"sample_type": "uint"}},
    "texture_storage_2d<rgba8unorm, write>": {"storage_texture": {"access": "write-only", "format": "rgba8unorm"}},
    "texture_2d_array<f32>": {"texture": {"view_dimension": "2d-array"}},
}
OVER = {"src_factor": "one", "dst_factor": "one-minus-src-alpha", "operation": "add"}
MULTIPLY = {"src_factor": "dst", "dst_factor": "zero", "operation": "add"}
_MOST_KEPT = 96  # programs; a renderer has about 40

Resources = Mapping[str, Any]


@functools.lru_cache(_MOST_KEPT)
def _compiled(gpu: Gpu, code: str) -> tuple[Any, Any, Any, dict[str, Any]]:
    """Its module, its layouts, and its pipelines so far. They are kept, so that a changed scenery costs no compile."""
    module = gpu.shader(code)
    visibility = "COMPUTE" if "@compute" in code else "VERTEX|FRAGMENT"
    entries = [
        {"binding": int(number), "visibility": visibility, **_LAYOUTS[space or kind]}
        for number, space, _, kind in _BINDING.findall(code)
    ]
    group_layout = gpu.device.create_bind_group_layout(entries=entries)
    return module, group_layout, gpu.device.create_pipeline_layout(bind_group_layouts=[group_layout]), {}


class Program:
    """One module. Its parts are generated text, names of files in SHADERS (ending in .wgsl), or paths."""

    def __init__(self, gpu: Gpu, *parts: str | Path) -> None:
        self.gpu = gpu
        sources = [SHADERS / part if isinstance(part, str) and part.endswith(".wgsl") else part for part in parts]
        code = "\n".join(part.read_text(encoding="utf-8") if isinstance(part, Path) else part for part in sources)
        self._bindings = {name: (int(number), bool(space)) for number, space, name, _ in _BINDING.findall(code)}
        self.module, self.group_layout, self._layout, self._pipelines = _compiled(gpu, code)

    def bind(self, resources: Resources) -> Any:
        entries = [
            {"binding": number, "resource": {"buffer": resources[name]} if is_buffer else resources[name]}
            for name, (number, is_buffer) in self._bindings.items()
        ]
        return self.gpu.device.create_bind_group(layout=self.group_layout, entries=entries)

    def compute(self, entry: str) -> Any:
        return self._pipeline(
            self.gpu.device.create_compute_pipeline, compute={"module": self.module, "entry_point": entry}
        )

    def _pipeline(self, create: Callable[..., Any], **settings: Any) -> Any:
        if (key := repr(settings)) not in self._pipelines:
            with self.gpu.compiling():
                self._pipelines[key] = create(layout=self._layout, **settings)
        return self._pipelines[key]

    def render(
        self,
        name: str,
        samples: int = 1,
        *,
        blend: bool | Mapping[str, str] = False,
        depth: str | None = "greater-equal",
        buffers: Sequence[Mapping[str, Any]] = (),
        cull: str = "none",
        colors: bool = True,
        color_format: str | None = COLOR_FORMAT,
    ) -> Any:
        """A pipeline of `NAME_vertex` and `NAME_fragment`. What is blended is premultiplied, and writes no depth.

        With no `color_format` it writes depths alone, and needs no fragment shader.
        """
        blending = {"color": OVER if blend is True else blend, "alpha": OVER} if blend else None
        target: dict[str, Any] = {"format": color_format, "blend": blending}
        target |= {"write_mask": 0xF if colors else 0}
        fragment = {"module": self.module, "entry_point": f"{name}_fragment", "targets": [target]}
        writes_depth = not blend and depth != "always"
        return self._pipeline(
            self.gpu.device.create_render_pipeline,
            vertex={"module": self.module, "entry_point": f"{name}_vertex", "buffers": list(buffers)},
            fragment=fragment if color_format else None,
            primitive={"cull_mode": cull},
            depth_stencil=depth
            and {"format": DEPTH_FORMAT, "depth_write_enabled": writes_depth, "depth_compare": depth},
            multisample={"count": samples},
        )


@dataclass(frozen=True)
class Step:
    """A pipeline with its resources."""

    pipeline: Any
    group: Any

    def begin(self, commands: Any) -> Any:
        commands.set_pipeline(self.pipeline)
        commands.set_bind_group(0, self.group)
        return commands


class Steps:
    """Pipelines by the name of their entry points, which are bound to their resources all together."""

    def __init__(self, samples: int) -> None:
        self._samples = samples
        self._pipelines: dict[str, tuple[Program, Any]] = {}
        self._bound: dict[str, Step] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._pipelines

    def add_compute(self, name: str, program: Program) -> None:
        self._pipelines[name] = program, program.compute(name)

    def add_render(self, name: str, program: Program, **settings: Any) -> None:
        self._pipelines[name] = program, program.render(name, self._samples, **settings)

    def bind(self, resources: Resources) -> None:
        groups = {program: program.bind(resources) for program in {each for each, _ in self._pipelines.values()}}
        self._bound = {name: Step(pipeline, groups[each]) for name, (each, pipeline) in self._pipelines.items()}

    def begin(self, name: str, commands: Any) -> Any:
        return self._bound[name].begin(commands)


def vec4_rows(step_mode: str, first_location: int, count: int) -> dict[str, Any]:
    """The layout of a vertex buffer whose rows are `count` vec4f."""
    attributes = [
        {"format": "float32x4", "offset": 16 * index, "shader_location": first_location + index}
        for index in range(count)
    ]
    return {"array_stride": 16 * count, "step_mode": step_mode, "attributes": attributes}


def grid_triangles(rows: int, columns: int) -> NDArray[np.uint32]:
    """(rows - 1, columns - 1, 2, 3) indices of a grid of vertices, cut from south-west to north-east."""
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1, None, None]
    return np.asarray(corner + np.array([[0, 1, columns + 1], [0, columns + 1, columns]]), np.uint32)
