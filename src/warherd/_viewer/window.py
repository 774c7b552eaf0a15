"""The desktop's window, and Dear ImGui's context in it."""

import warnings
from typing import Any

# First, since it points pyGLFW at the glfw that it has loaded itself.
from imgui_bundle import imgui  # isort: skip
import glfw

from warherd._render.camera import Size
from warherd._schema.errors import DeviceError
from warherd._viewer.inbox import Inbox

_LEAST_LAYOUT = (1120, 630)  # points; in a smaller window the panels shrink
_SETTLING_FRAMES = 2  # after input, before the panels show all that it did


def connect_to_display() -> None:
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        if not glfw.init():
            reason = complaints[-1].message if complaints else "glfw gave no reason"
            raise DeviceError(f"the display cannot be opened ({reason}); `warherd render` makes a video without one")


class Window:
    def __init__(self, title: str, size: Size, *, opengl: bool) -> None:
        glfw.default_window_hints()
        glfw.window_hint(glfw.CLIENT_API, glfw.OPENGL_API if opengl else glfw.NO_API)
        glfw.window_hint(glfw.SCALE_TO_MONITOR, True)
        self.handle = glfw.create_window(*size, title, None, None)
        if not self.handle:
            raise DeviceError("the desktop refused to open a window; `warherd render` makes a video without one")
        glfw.set_window_size_limits(self.handle, 160, 90, glfw.DONT_CARE, glfw.DONT_CARE)
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        self._io = imgui.get_io()
        self._io.set_ini_filename("")
        self.inbox = Inbox()
        self._windowed: tuple[int, int, int, int] | None = None
        self.frames_owed = _SETTLING_FRAMES
        self.missed_a_frame = False  # the desktop would not take it, as while the window is covered
        self.status: str | None = None  # why the battle stands still
        self._title = self._shown_title = title
        monitor = glfw.get_primary_monitor()
        self.refresh_rate: int = max(60, glfw.get_video_mode(monitor).refresh_rate) if monitor else 60
        glfw.set_cursor_pos_callback(self.handle, self._on_move)
        glfw.set_cursor_enter_callback(self.handle, self._on_enter)
        glfw.set_mouse_button_callback(
            self.handle, lambda _, button, action, __: self.inbox.button(button, bool(action))
        )
        glfw.set_scroll_callback(self.handle, lambda _, x, y: self.inbox.scroll(x, y))
        glfw.set_key_callback(self.handle, self._on_key)
        glfw.set_char_callback(self.handle, lambda _, code: self.inbox.character(code))
        glfw.set_window_refresh_callback(self.handle, self._on_change)
        glfw.set_framebuffer_size_callback(self.handle, self._on_change)
        glfw.set_window_content_scale_callback(self.handle, self._on_change)
        glfw.set_window_iconify_callback(self.handle, self._on_change)

    def close(self) -> None:
        imgui.destroy_context(self._context)
        glfw.destroy_window(self.handle)
        glfw.poll_events()

    @property
    def pixels(self) -> Size:
        width, height = glfw.get_framebuffer_size(self.handle)
        return width, height

    @property
    def scale(self) -> float:
        """Pixels to a point, the unit in which panels are laid out."""
        width, height = self.pixels
        desktop = float(glfw.get_window_content_scale(self.handle)[0])
        return max(0.1, min(max(desktop, height / 1080), width / _LEAST_LAYOUT[0], height / _LEAST_LAYOUT[1]))

    @property
    def is_hidden(self) -> bool:
        return 0 in self.pixels or bool(glfw.get_window_attrib(self.handle, glfw.ICONIFIED))

    @property
    def is_in_use(self) -> bool:
        return bool(self.frames_owed or self.inbox or self.inbox.held) or imgui.is_any_mouse_down()

    def was_asked_to_close(self) -> bool:
        asked = bool(glfw.window_should_close(self.handle))
        glfw.set_window_should_close(self.handle, False)
        return asked

    def poll(self, wait: float = 0) -> None:
        """Take in what has happened, waiting so many seconds at most for something to."""
        if wait > 0:
            glfw.wait_events_timeout(wait)
        else:
            glfw.poll_events()
        # The title can say it even while nothing can be drawn.
        title = f"{self.status} {self._title}" if self.status else self._title
        if title != self._shown_title:
            glfw.set_window_title(self.handle, title)
            self._shown_title = title
            self._on_change()

    def announce(self, status: str) -> None:
        """Any thread may call it."""
        self.status = status
        self.wake()

    def hide(self) -> None:
        glfw.hide_window(self.handle)

    def wake(self) -> None:
        """End a wait. Any thread may call it."""
        glfw.post_empty_event()

    def begin_frame(self, seconds: float, *, listening: bool = True) -> Size:
        """Returns the size in pixels that the frame is laid out for."""
        (width, height), scale = self.pixels, self.scale
        # A hair more keeps the product of size and scale from rounding down to a pixel less.
        self._io.display_size = imgui.ImVec2((width + 0.01) / scale, (height + 0.01) / scale)
        self._io.display_framebuffer_scale = imgui.ImVec2(scale, scale)
        self._io.delta_time = max(seconds, 1e-4)
        if listening:
            self.frames_owed = _SETTLING_FRAMES if self.inbox else max(0, self.frames_owed - 1)
            self.inbox.deliver()
        imgui.new_frame()
        return width, height

    def toggle_full_screen(self) -> None:
        if self._windowed:
            no_monitor: Any = None
            glfw.set_window_monitor(self.handle, no_monitor, *self._windowed, glfw.DONT_CARE)
            self._windowed = None
        elif monitor := glfw.get_primary_monitor():
            self._windowed = (*glfw.get_window_pos(self.handle), *glfw.get_window_size(self.handle))
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(self.handle, monitor, 0, 0, *mode.size, mode.refresh_rate)

    def _on_change(self, *_: Any) -> None:
        self.frames_owed = _SETTLING_FRAMES

    def _on_move(self, _: Any, x: float, y: float) -> None:
        # The pointer is measured in pixels on some desktops, and in larger units on others.
        points = self.pixels[0] / max(1, glfw.get_window_size(self.handle)[0]) / self.scale
        self.inbox.move(x * points, y * points)

    def _on_enter(self, handle: Any, entered: int) -> None:
        if entered:
            self._on_move(handle, *glfw.get_cursor_pos(self.handle))
        elif not any(glfw.get_mouse_button(self.handle, button) for button in range(3)):
            self.inbox.move(-imgui.FLT_MAX, -imgui.FLT_MAX)

    def _on_key(self, _: Any, key: int, __: int, action: int, ___: int) -> None:
        if action == glfw.REPEAT:
            self.inbox.repeat(key)
        else:
            self.inbox.key(key, action == glfw.PRESS)
