"""Panels, and the few things that they are drawn with. All sizes are in points."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import numpy as np
from imgui_bundle import imgui
from numpy.typing import ArrayLike

from warherd._viewer import theme
from warherd._viewer.theme import Fonts, Icon, Rgb, packed

Box = tuple[float, float, float, float]  # left, top, width, height
Face = Literal["plain", "bold", "heading", "icons"]
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0

_BARE = imgui.WindowFlags_.no_decoration | imgui.WindowFlags_.no_move | imgui.WindowFlags_.no_background
_BARE |= imgui.WindowFlags_.no_nav | imgui.WindowFlags_.no_scroll_with_mouse
_TYPED: dict[str, str] = {}  # so far, in the box that has the keyboard


@dataclass(frozen=True)
class Widgets:
    """Draws from an origin. Text goes straight to the draw list, so nothing in users' names is taken for markup."""

    fonts: Fonts
    lines: imgui.ImDrawList
    left: float = 0
    top: float = 0

    def fill(self, box: Box, color: Rgb, alpha: float = 1, rounding: float = 0) -> None:
        self.lines.add_rect_filled(*self.corners(box), packed(color, alpha), rounding)

    def border(self, box: Box, color: Rgb, alpha: float = 1, rounding: float = 0, thickness: float = 1) -> None:
        self.lines.add_rect(*self.corners(box), packed(color, alpha), rounding=rounding, thickness=thickness)

    def meter(self, box: Box, share: float, color: Rgb) -> None:
        x, y, width, height = box
        self.fill(box, theme.INK, 0.9, height / 2)
        if share > 0:
            self.fill((x, y, max(2, width * min(share, 1)), height), color, 1, height / 2)

    def dot(self, x: float, y: float, radius: float, color: Rgb, alpha: float = 1) -> None:
        self.lines.add_circle_filled((self.left + x, self.top + y), radius, packed(color, alpha))

    def path(self, points: ArrayLike, color: Rgb, alpha: float = 1, thickness: float = 1, closed: bool = False) -> None:
        flags = imgui.ImDrawFlags_.closed if closed else 0
        self.lines.add_polyline(self._moved(points), packed(color, alpha), thickness=thickness, flags=flags)

    def polygon(self, points: ArrayLike, color: Rgb, alpha: float = 1) -> None:
        self.lines.add_convex_poly_filled(self._moved(points), packed(color, alpha))

    def patch(self, points: ArrayLike, color: Rgb, alpha: float = 1) -> None:
        """A polygon that need not be convex."""
        self.lines.add_concave_poly_filled(self._moved(points), packed(color, alpha))

    def measure(self, text: str, size: float = 14, face: Face = "plain", wrap: float = -1) -> imgui.ImVec2:
        imgui.push_font(getattr(self.fonts, face), size)
        extent = imgui.calc_text_size(text, wrap_width=wrap)
        imgui.pop_font()
        return extent

    def text(
        self,
        x: float,
        y: float,
        text: str,
        color: Rgb = theme.PARCHMENT,
        size: float = 14,
        face: Face = "plain",
        *,
        align: float = LEFT,
        room: float = np.inf,
        alpha: float = 1,
    ) -> float:
        """One line, centred on `y` and cut to fit `room`. Returns its width."""
        text = text.replace("\n", " ")
        while (width := self.measure(text, size, face).x) > room and len(text) > 1:
            text = text[: max(0, min(len(text) - 2, int(len(text) * room / width)))] + "\u2026"
        corner = (self.left + x - align * width, self.top + y - size / 2)
        self.lines.add_text(getattr(self.fonts, face), size, corner, packed(color, alpha), text)
        return width

    def paragraph(self, x: float, y: float, text: str, color: Rgb, room: float, alpha: float = 1) -> None:
        self.lines.add_text(self.fonts.plain, 14, (self.left + x, self.top + y), packed(color, alpha), text, room)

    def caption(self, x: float, y: float, text: str, align: float = LEFT) -> None:
        self.text(x, y, text.upper(), theme.BRASS, 11, "bold", align=align, alpha=0.9)

    def icon(self, x: float, y: float, icon: Icon, color: Rgb, size: float = 14, alpha: float = 1) -> None:
        self.text(x, y, icon, color, size, "icons", align=CENTRE, alpha=alpha)

    def area(self, name: str, box: Box, flags: int = 0) -> bool:
        """Something to click, which the `imgui.is_item_...` calls then speak of."""
        imgui.set_cursor_screen_pos(self.corners(box)[0])
        return imgui.invisible_button(name, box[2:], flags)

    def button(
        self,
        name: str,
        box: Box,
        *,
        icon: Icon | None = None,
        label: str = "",
        tip: str = "",
        chosen: bool = False,
        enabled: bool = True,
        size: float = 14,
    ) -> bool:
        clicked = self.area(name, box)
        hovered = imgui.is_item_hovered()
        if hovered and tip and not imgui.is_item_active():
            imgui.set_tooltip(tip)
        hovered &= enabled
        if chosen and enabled:
            self.fill(box, theme.mixed(theme.BRASS, theme.WHITE, 0.25 * hovered), 1, 5)
        else:
            self.fill(box, theme.LIT if hovered else theme.RAISED, 1 if enabled else 0.45, 5)
        x, y, width, height = box
        ink, alpha = theme.INK if chosen and enabled else theme.PARCHMENT, 1 if enabled else 0.35
        face: Face = "bold" if chosen else "plain"
        lead = (14 + min(7, 3 * (size - 11)) * bool(label)) * (icon is not None)
        room = width - lead - (8 if size >= 14 else 1)
        start = x + (width - lead - (min(self.measure(label, size, face).x, room) if label else 0)) / 2
        if icon:
            self.icon(start + 7, y + height / 2, icon, ink, size - 1, alpha)
        if label:
            self.text(start + lead, y + height / 2, label, ink, size, face, room=room, alpha=alpha)
        return clicked and enabled

    def entry(self, name: str, box: Box, text: str, hint: str = "") -> str | None:
        """A box to type in. Returns what was typed, once, when the user leaves it."""
        imgui.set_cursor_screen_pos(self.corners(box)[0])
        imgui.set_next_item_width(box[2])
        is_edited, typed = imgui.input_text_with_hint(f"##{name}", hint, text, imgui.InputTextFlags_.auto_select_all)
        if is_edited:
            _TYPED[name] = typed
        typed = _TYPED.pop(name, text) if imgui.is_item_deactivated() else text
        return None if typed == text else typed

    def slider(self, name: str, box: Box, value: float, bounds: tuple[float, float], wording: str) -> float:
        imgui.set_cursor_screen_pos(self.corners(box)[0])
        imgui.set_next_item_width(box[2])
        flags = imgui.SliderFlags_.logarithmic | imgui.SliderFlags_.always_clamp
        return imgui.slider_float(f"##{name}", value, *bounds, wording, flags)[1]

    def pointer(self) -> tuple[float, float]:
        spot = imgui.get_mouse_pos()
        return spot.x - self.left, spot.y - self.top

    def corners(self, box: Box) -> tuple[imgui.ImVec2, imgui.ImVec2]:
        x, y = self.left + box[0], self.top + box[1]
        return imgui.ImVec2(x, y), imgui.ImVec2(x + box[2], y + box[3])

    def _moved(self, points: ArrayLike) -> list[imgui.ImVec2Like]:
        moved: list[imgui.ImVec2Like] = np.add(points, (self.left, self.top)).tolist()
        return moved


@contextmanager
def panel(fonts: Fonts, name: str, box: Box, *, in_front: bool = False, modal: bool = False) -> Iterator[Widgets]:
    """A slate that keeps the mouse from the field behind it. A `modal` one dims and covers everything else."""
    left, top, width, height = (round(value) for value in box)
    whole = imgui.get_io().display_size
    imgui.set_next_window_pos((0, 0) if modal else (left, top))
    imgui.set_next_window_size(whole if modal else (width, height))
    behind = imgui.WindowFlags_.no_bring_to_front_on_focus | imgui.WindowFlags_.no_focus_on_appearing
    imgui.begin(name, flags=_BARE | (0 if in_front or modal else behind))
    widgets = Widgets(fonts, imgui.get_window_draw_list(), left, top)
    imgui.push_clip_rect((0, 0), whole, False)
    try:
        if modal:
            widgets.fill((-left, -top, whole.x, whole.y), theme.INK, 0.45)
        widgets.border((-1, 0, width + 2, height + 2), theme.INK, 0.16, 9, 3)
        widgets.fill((0, 0, width, height), theme.SLATE, 0.985 if in_front or modal else 0.93, 8)
        widgets.border((0, 0, width, height), theme.BRASS, 0.28, 8)
        yield widgets
    finally:
        imgui.pop_clip_rect()
        imgui.end()
