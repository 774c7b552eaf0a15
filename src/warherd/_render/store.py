"""The buffers and textures of one renderer, freed together."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._gpu.device import Gpu
from warherd._render.program import COLOR_FORMAT, Program, Step

_ROW_ALIGNMENT = 256
_DRAWN_AND_READ = "RENDER_ATTACHMENT|TEXTURE_BINDING|COPY_SRC|COPY_DST"


class Store:
    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        self._held: list[Any] = []

    def close(self) -> None:
        while self._held:
            self._held.pop().destroy()

    def hold(self, resource: Any) -> Any:
        self._held.append(resource)
        return resource

    def buffer(self, what: str, content: NDArray[Any] | int, usage: str = "STORAGE") -> Any:
        return self.hold(self.gpu.storage(what, content, usage))

    def texture(
        self, width: int, height: int, texel: str = COLOR_FORMAT, *, layers: int = 1, mips: int = 1, samples: int = 1
    ) -> Any:
        usage = "RENDER_ATTACHMENT|TEXTURE_BINDING" if texel.startswith("depth") else _DRAWN_AND_READ
        usage = "RENDER_ATTACHMENT" if samples > 1 else usage
        return self.hold(
            self.gpu.device.create_texture(
                size=(width, height, layers), format=texel, usage=usage, mip_level_count=mips, sample_count=samples
            )
        )

    def image(self, pixels: NDArray[Any], texel: str = COLOR_FORMAT) -> Any:
        """A texture of [row, column] pixels in that format."""
        height, width = pixels.shape[:2]
        texture = self.texture(width, height, texel)
        content = np.ascontiguousarray(pixels)
        self.gpu.queue.write_texture(
            {"texture": texture}, content, {"bytes_per_row": content.nbytes // height}, texture.size
        )
        return texture

    def mipmapped(self, source: Any) -> Any:
        """A view of a square texture's copy, with every halving."""
        texture = self.texture(source.width, source.height, source.format, mips=source.width.bit_length())
        fill_mips(self.gpu, source, texture)
        return texture.create_view()


def paint(encoder: Any, step: Step, texture: Any) -> None:
    """Run a fragment shader over a whole texture."""
    attachment = {"view": texture.create_view(), "load_op": "clear", "store_op": "store", "clear_value": (0, 0, 0, 0)}
    commands = step.begin(encoder.begin_render_pass(color_attachments=[attachment]))
    commands.draw(3)
    commands.end()


class Readback:
    """Brings a texture's pixels to the host, through one buffer that is used again for each picture."""

    def __init__(self, store: Store, texture: Any) -> None:
        self._gpu, self._texture = store.gpu, texture
        self._row_bytes = -(-4 * texture.width // _ROW_ALIGNMENT) * _ROW_ALIGNMENT
        size = self._row_bytes * texture.height
        self._buffer = store.hold(store.gpu.device.create_buffer(size=size, usage="COPY_DST|MAP_READ"))

    def pixels(self) -> NDArray[np.uint8]:
        """(height, width, 4), once all submitted work is done."""
        width, height, _ = self._texture.size
        encoder = self._gpu.device.create_command_encoder()
        target = {"buffer": self._buffer, "bytes_per_row": self._row_bytes}
        encoder.copy_texture_to_buffer({"texture": self._texture}, target, self._texture.size)
        self._gpu.queue.submit([encoder.finish()])
        self._buffer.map_sync("READ")
        try:
            return (
                np.frombuffer(self._buffer.read_mapped(copy=False), np.uint8).reshape(height, -1, 4)[:, :width].copy()
            )
        finally:
            self._buffer.unmap()


@functools.cache
def _mip_step(gpu: Gpu, name: str, texel: str) -> tuple[Program, Any]:
    program = Program(gpu, "screen.wgsl", "halve.wgsl")
    return program, program.render(name, depth=None, color_format=texel)


def fill_mips(gpu: Gpu, source: Any, target: Any, layer: int = 0) -> None:
    """Copy a texture and its halvings into one layer of another.

    Premultiplied sRGB is halved in linear light, then stored as the square root of its colour times its coverage:
    a software adapter filters a plain format twice as fast.
    """
    # Each halving has a texture to itself, since OpenGL cannot read one level of an array while it draws another.
    scratch = Store(gpu)
    encoder = gpu.device.create_command_encoder()

    def derived(name: str, texture: Any, divisor: int, texel: str) -> Any:
        program, pipeline = _mip_step(gpu, name, texel)
        result = scratch.texture(texture.width // divisor, texture.height // divisor, texel)
        paint(encoder, Step(pipeline, program.bind({"source": texture.create_view()})), result)
        return result

    for level in range(target.mip_level_count):
        if level:
            source = derived("halve", source, 2, source.format)
        stored = source if source.format == target.format else derived("root", source, 1, target.format)
        place = {"texture": target, "mip_level": level, "origin": (0, 0, layer)}
        encoder.copy_texture_to_texture({"texture": stored}, place, source.size)
    gpu.queue.submit([encoder.finish()])
    scratch.close()


def sampler(gpu: Gpu, *, repeat: str = "", between_mips: bool = True, anisotropy: int = 1) -> Any:
    """`repeat` names the axes, of u and v, along which the texture repeats."""
    return gpu.device.create_sampler(
        address_mode_u="repeat" if "u" in repeat else "clamp-to-edge",
        address_mode_v="repeat" if "v" in repeat else "clamp-to-edge",
        min_filter="linear",
        mag_filter="linear",
        mipmap_filter="linear" if between_mips else "nearest",
        max_anisotropy=anisotropy,
    )


def floats(*values: float | Sequence[float]) -> NDArray[np.float32]:
    return np.hstack(values).astype(np.float32)
