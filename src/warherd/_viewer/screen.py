"""Getting what Dear ImGui has drawn onto the window."""

import ctypes
from typing import Any

import wgpu
from imgui_bundle import imgui
from wgpu.utils.imgui import ImguiWgpuBackend

from warherd._gpu.device import Gpu
from warherd._render.camera import Size
from warherd._render.program import COLOR_FORMAT
from warherd._render.store import Readback, Store
from warherd._schema.errors import DeviceError
from warherd._viewer.window import Window

import glfw  # isort: skip
from rendercanvas.glfw import get_glfw_present_info  # isort: skip

_GL_RGBA, _GL_UNSIGNED_BYTE = 0x1908, 0x1401
_NO_CONTEXT: Any = None


def needs_opengl_window(gpu: Gpu) -> bool:
    return gpu.adapter.backend == "OpenGL"


class Screen:
    def __init__(self, window: Window, gpu: Gpu) -> None:
        self._window, self._gpu = window, gpu
        with gpu.guarded():
            self._target = _Blitter(window, gpu) if needs_opengl_window(gpu) else _Surface(window, gpu)
            self._backend = ImguiWgpuBackend(gpu.device, self._target.format)

    def close(self) -> None:
        with self._gpu.guarded():
            self._target.close()
            del self._backend

    def register(self, texture: Any) -> imgui.ImTextureRef:
        with self._gpu.guarded():
            reference: imgui.ImTextureRef = self._backend.register_texture(texture.create_view())
            return reference

    def forget(self, reference: imgui.ImTextureRef) -> None:
        self._backend.unregister_texture(reference)

    def skip(self) -> None:
        """End Dear ImGui's frame unseen."""
        imgui.render()
        self._window.missed_a_frame = True

    def present(self, size: Size) -> None:
        """End Dear ImGui's frame, and show it."""
        imgui.render()
        with self._gpu.guarded():
            try:
                texture: Any = self._target.texture(size)
            except wgpu.DrawCancelled:
                texture = None
            # The size differs while the window is being resized.
            self._window.missed_a_frame = texture is None or tuple(texture.size[:2]) != size
            if self._window.missed_a_frame:
                return
            encoder = self._gpu.device.create_command_encoder()
            color = {"view": texture.create_view(), "load_op": "clear", "store_op": "store"}
            commands = encoder.begin_render_pass(color_attachments=[color | {"clear_value": (0.05, 0.06, 0.07, 1)}])
            self._backend.render(imgui.get_draw_data(), commands)
            commands.end()
            self._gpu.queue.submit([encoder.finish()])
            self._target.present()


class _Surface:
    def __init__(self, window: Window, gpu: Gpu) -> None:
        self._context = wgpu.gpu.get_canvas_context(get_glfw_present_info(window.handle) | {"vsync": True})
        self._context.set_physical_size(*window.pixels)
        try:
            # The picture holds sRGB values already.
            self.format = self._context.get_preferred_format(gpu.adapter.handle).removesuffix("-srgb")
            self._context.configure(device=gpu.device, format=self.format)
        except (RuntimeError, ValueError) as error:
            raise DeviceError(
                f"{gpu.adapter.label} cannot draw on this display ({error}); try --device gpu:opengl"
            ) from error

    def texture(self, size: Size) -> Any:
        self._context.set_physical_size(*size)
        return self._context.get_current_texture()

    def present(self) -> None:
        self._context.present()

    def close(self) -> None:
        # The surface must go before its window does, so it cannot wait for the collector.
        self._context.unconfigure()
        self._context._release()  # noqa: SLF001 - wgpu has no public way


class _Blitter:
    """On OpenGL, wgpu aborts the process when it presents. So it draws off screen, and glfw's own context copies."""

    format = COLOR_FORMAT

    def __init__(self, window: Window, gpu: Gpu) -> None:
        self._window, self._store = window, Store(gpu)
        self._size: Size | None = None
        function: Any = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)
        whole, real = ctypes.c_int, ctypes.c_float
        signatures: dict[str, tuple[Any, ...]] = {
            "glViewport": (whole,) * 4,
            "glWindowPos2i": (whole,) * 2,
            "glPixelZoom": (real,) * 2,
            "glDrawPixels": (*(whole,) * 4, ctypes.c_void_p),
        }
        glfw.make_context_current(window.handle)
        self._gl = {name: function(None, *types)(glfw.get_proc_address(name)) for name, types in signatures.items()}
        glfw.swap_interval(1)
        glfw.make_context_current(_NO_CONTEXT)

    def texture(self, size: Size) -> Any:
        if size != self._size:
            self._store.close()
            self._size, self._texture = size, self._store.texture(*size)
            self._readback = Readback(self._store, self._texture)
        return self._texture

    def present(self) -> None:
        pixels = self._readback.pixels()
        height, width = pixels.shape[:2]
        glfw.make_context_current(self._window.handle)
        try:
            self._gl["glViewport"](0, 0, width, height)
            self._gl["glWindowPos2i"](0, height)
            self._gl["glPixelZoom"](1, -1)
            self._gl["glDrawPixels"](width, height, _GL_RGBA, _GL_UNSIGNED_BYTE, pixels.ctypes.data)
            glfw.swap_buffers(self._window.handle)
        finally:
            # wgpu cannot make its own context current while this one is.
            glfw.make_context_current(_NO_CONTEXT)

    def close(self) -> None:
        self._store.close()
