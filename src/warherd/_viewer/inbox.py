"""The mouse and keyboard, on their way from glfw to Dear ImGui."""

import string
from collections import deque
from collections.abc import Callable
from functools import partial

# First, since it points pyGLFW at the glfw that it has loaded itself.
from imgui_bundle import imgui  # isort: skip
import glfw

_SAME_NAMES = (
    *string.ascii_lowercase,
    *(f"f{number}" for number in range(1, 13)),
    *("space", "tab", "enter", "escape", "backspace", "delete", "home", "end", "page_up", "page_down"),
    *("minus", "equal", "comma", "period", "slash"),
)
_KEY_NAMES = {
    **{name: name for name in _SAME_NAMES},
    **{digit: f"_{digit}" for digit in string.digits},
    **{way: f"{way}_arrow" for way in ("left", "right", "up", "down")},
    "kp_add": "equal",
    "kp_subtract": "minus",
    "kp_enter": "enter",
}
_KEYS = {getattr(glfw, f"KEY_{theirs.upper()}"): getattr(imgui.Key, ours) for theirs, ours in _KEY_NAMES.items()}
_MODIFIERS = {
    imgui.Key.mod_shift: (glfw.KEY_LEFT_SHIFT, glfw.KEY_RIGHT_SHIFT),
    imgui.Key.mod_ctrl: (glfw.KEY_LEFT_CONTROL, glfw.KEY_RIGHT_CONTROL),
    imgui.Key.mod_alt: (glfw.KEY_LEFT_ALT, glfw.KEY_RIGHT_ALT),
    imgui.Key.mod_super: (glfw.KEY_LEFT_SUPER, glfw.KEY_RIGHT_SUPER),
}
_SHORTCUT_KEYS = (*_MODIFIERS[imgui.Key.mod_ctrl], *_MODIFIERS[imgui.Key.mod_super])


class Inbox:
    """Hands over one press a frame, with the pointer and modifiers as they were when it was made.

    So no click or shortcut is lost or misread, however slow the frames are.
    """

    def __init__(self) -> None:
        self.held: set[int] = set()
        self.repeated: imgui.Key | None = None  # in this frame
        self.path: list[tuple[float, float]] = []  # of the pointer since the last frame
        self._io = imgui.get_io()
        self._io.config_input_trickle_event_queue = False
        self._events: deque[Callable[[], None] | None] = deque()  # None ends a frame's share
        self._has_let_go = False

    def __bool__(self) -> bool:
        return bool(self._events)

    def deliver(self) -> None:
        self.repeated, self.path = None, []
        while self._events and (event := self._events.popleft()):
            event()
        self._has_let_go &= bool(self._events)

    def move(self, x: float, y: float) -> None:
        self._events.append(partial(self._point_at, x, y))

    def _point_at(self, x: float, y: float) -> None:
        self._io.add_mouse_pos_event(x, y)
        self.path.append((x, y))

    def scroll(self, x: float, y: float) -> None:
        self._events.append(partial(self._io.add_mouse_wheel_event, x, y))

    def character(self, code: int) -> None:
        self._events.append(partial(self._io.add_input_character, code))

    def button(self, button: int, is_down: bool) -> None:
        if button < 3:
            self._events += (partial(self._io.add_mouse_button_event, button, is_down), None)

    def repeat(self, key: int) -> None:
        """The desktop's repeats, since ImGui's own take a tap in a slow frame for a long press. None waits its turn."""
        if not self._events:
            self._events.append(partial(setattr, self, "repeated", _KEYS.get(key)))

    def key(self, key: int, is_down: bool) -> None:
        (self.held.add if is_down else self.held.discard)(key)
        is_modifier = any(key in keys for keys in _MODIFIERS.values())
        is_typing = self._io.want_text_input and key <= glfw.KEY_GRAVE_ACCENT and self.held.isdisjoint(_SHORTCUT_KEYS)
        if is_down and is_typing:
            return
        if self._events and self._events[-1] and (is_modifier or (is_down and self._has_let_go)):
            self._events.append(None)
        for modifier, keys in _MODIFIERS.items():
            if key in keys:
                self._events.append(partial(self._io.add_key_event, modifier, not self.held.isdisjoint(keys)))
        if key in _KEYS:
            self._events.append(partial(self._io.add_key_event, _KEYS[key], is_down))
            self._has_let_go = not is_down
            if is_down:
                self._events.append(None)
