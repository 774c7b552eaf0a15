"""The GPU's part of baking: skin a figure into the cells of one band, and read the band back."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._characters.character import FIGURE_SHADER, PAGE_WIDTH, Figure, vertex_buffer_layout
from warherd._characters.packing import BAND_HEIGHT
from warherd._gpu.device import Gpu
from warherd._schema.layout import Layout, wgsl_constants

# Samples along each side of a pixel. With two, a spear's shaft breaks into dashes.
OVERSIZE = 3

SHOT = Layout(
    "Shot",
    pose="u32",
    joints="u32",
    morphed="u32",
    x="f32",  # the figure's origin in the band, in pixels
    y="f32",
    scale="f32",
    depth_scale="f32",
    right_x="f32",
    right_y="f32",
    toward_x="f32",
    toward_y="f32",
    toward_z="f32",
)

_CONSTANTS = wgsl_constants({"PAGE_WIDTH": PAGE_WIDTH, "BAND_HEIGHT": BAND_HEIGHT, "OVERSIZE": OVERSIZE})
_TARGETS = [{"format": "rgba8unorm"}] * 2
_TRIANGLES_PER_SUBMISSION = 20_000_000


class Studio:
    """A figure on a device, with the targets to draw it into. Close it to free them."""

    def __init__(self, gpu: Gpu, figure: Figure, most_shots: int) -> None:
        self._gpu = gpu
        self._owned: list[Any] = []
        self._corners = figure.triangles.size
        with gpu.guarded():
            self._vertices = self._buffer(figure.vertices, "VERTEX")
            self._triangles = self._buffer(figure.triangles, "INDEX")
            self._shots = self._buffer(SHOT.zeros(most_shots))
            large = PAGE_WIDTH * OVERSIZE, BAND_HEIGHT * OVERSIZE
            self._captured = [self._texture(large, "rgba8unorm", "RENDER_ATTACHMENT|TEXTURE_BINDING") for _ in _TARGETS]
            self._depth = self._texture(large, "depth32float", "RENDER_ATTACHMENT")
            small = PAGE_WIDTH, BAND_HEIGHT
            self._resolved = [self._texture(small, "rgba8unorm", "RENDER_ATTACHMENT|COPY_SRC") for _ in _TARGETS]
            self._capture = self._capture_stage(figure)
            module = gpu.shader(_CONSTANTS, Path(__file__).with_name("resolve.wgsl"))
            self._resolve = self._stage(module, [texture.create_view() for texture in self._captured], [])

    def shoot(self, shots: NDArray[Any]) -> list[NDArray[np.uint8]]:
        """The band's colour and surface."""
        gpu = self._gpu
        with gpu.guarded():
            batch = max(1, 3 * _TRIANGLES_PER_SUBMISSION // self._corners)
            for first in range(0, len(shots), batch):
                self._draw(shots[first : first + batch], "load" if first else "clear")
            encoder = gpu.device.create_command_encoder()
            resolve = self._begin(encoder, self._resolve, self._resolved, "clear")
            resolve.draw(3)
            resolve.end()
            gpu.queue.submit([encoder.finish()])
            layout = {"bytes_per_row": PAGE_WIDTH * 4}
            images = [gpu.queue.read_texture({"texture": target}, layout, target.size) for target in self._resolved]
        return [np.frombuffer(image, np.uint8).reshape(BAND_HEIGHT, PAGE_WIDTH, 4) for image in images]

    def close(self) -> None:
        with self._gpu.guarded():
            for resource in self._owned:
                resource.destroy()

    def _draw(self, shots: NDArray[Any], load: str) -> None:
        self._gpu.write(self._shots, shots)
        encoder = self._gpu.device.create_command_encoder()
        depth = {
            "view": self._depth.create_view(),
            "depth_clear_value": 1.0,
            "depth_load_op": load,
            "depth_store_op": "store",
        }
        capture = self._begin(encoder, self._capture, self._captured, load, depth_stencil_attachment=depth)
        capture.set_vertex_buffer(0, self._vertices)
        capture.set_index_buffer(self._triangles, "uint32")
        capture.draw_indexed(self._corners, len(shots))
        capture.end()
        self._gpu.queue.submit([encoder.finish()])

    def _capture_stage(self, figure: Figure) -> tuple[Any, Any]:
        gpu = self._gpu
        height, width = figure.texture.shape[:2]
        texture = self._texture((width, height), "rgba8unorm-srgb", "TEXTURE_BINDING|COPY_DST")
        gpu.queue.write_texture({"texture": texture}, figure.texture, {"bytes_per_row": width * 4}, texture.size)
        resources = [
            {"buffer": self._buffer(figure.joints)},
            {"buffer": self._buffer(figure.morphs)},
            texture.create_view(),
            gpu.device.create_sampler(min_filter="linear", mag_filter="linear"),
            {"buffer": self._shots},
        ]
        return self._stage(
            gpu.shader(_CONSTANTS, SHOT.wgsl(), FIGURE_SHADER, Path(__file__).with_name("capture.wgsl")),
            resources,
            [vertex_buffer_layout()],
            primitive={"cull_mode": "back" if figure.closed else "none"},
            depth_stencil={"format": "depth32float", "depth_write_enabled": True, "depth_compare": "less"},
        )

    def _stage(self, module: Any, resources: list[Any], buffers: list[Any], **state: Any) -> tuple[Any, Any]:
        device = self._gpu.device
        with self._gpu.compiling():
            pipeline = device.create_render_pipeline(
                layout="auto",
                vertex={"module": module, "buffers": buffers},
                fragment={"module": module, "targets": _TARGETS},
                **state,
            )
        entries = [{"binding": binding, "resource": resource} for binding, resource in enumerate(resources)]
        return pipeline, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)

    @staticmethod
    def _begin(encoder: Any, stage: tuple[Any, Any], targets: list[Any], load: str, **depth: Any) -> Any:
        attachments = [
            {"view": target.create_view(), "clear_value": (0, 0, 0, 0), "load_op": load, "store_op": "store"}
            for target in targets
        ]
        render = encoder.begin_render_pass(color_attachments=attachments, **depth)
        render.set_pipeline(stage[0])
        render.set_bind_group(0, stage[1])
        return render

    def _buffer(self, content: NDArray[Any], usage: str = "STORAGE") -> Any:
        self._owned.append(self._gpu.storage("a figure's mesh and poses", content, usage))
        return self._owned[-1]

    def _texture(self, size: tuple[int, int], texel: str, usage: str) -> Any:
        self._owned.append(self._gpu.device.create_texture(size=(*size, 1), format=texel, usage=usage))
        return self._owned[-1]
