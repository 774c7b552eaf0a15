"""The colours, type and icons of the panels: dark slate, parchment and brass."""

import functools
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from imgui_bundle import imgui

from warherd._schema.scenery import SceneryKind
from warherd._support.fonts import dejavu, further_fonts, package_folder

Rgb = tuple[int, int, int]

INK: Rgb = (10, 12, 15)
SLATE: Rgb = (21, 25, 31)
RAISED: Rgb = (44, 50, 60)
LIT: Rgb = (66, 74, 87)
PARCHMENT: Rgb = (238, 232, 218)
FADED: Rgb = (158, 160, 162)
BRASS: Rgb = (226, 184, 98)
BLOOD: Rgb = (240, 96, 80)
FROST: Rgb = (140, 200, 240)
AMBER: Rgb = (255, 160, 50)
WHITE: Rgb = (255, 255, 255)

MARGIN = 12  # points between a panel and the window's edge, or the next panel
BAR_HEIGHT = 56


class Icon(StrEnum):
    """Font Awesome's code points."""

    PLAY = "\uf04b"
    PAUSE = "\uf04c"
    STEP = "\uf051"
    STEP_BACK = "\uf048"
    RESTART = "\uf2ea"
    UNDO = "\uf3e5"
    PLUS = "\uf067"
    MINUS = "\uf068"
    SAVE = "\uf0c7"
    CAMERA = "\uf030"
    FILM = "\uf03d"
    SOUND = "\uf028"
    MUTED = "\uf6a9"
    HELP = "\uf059"
    SET_UP = "\uf439"
    FLAG = "\uf024"
    CROWN = "\uf521"
    FOLLOW = "\uf06e"
    TRASH = "\uf2ed"
    HOLD = "\uf256"
    ADVANCE = "\uf102"
    ATTACK = "\uf6de"
    SKIRMISH = "\uf70c"
    RETIRE = "\uf103"
    REASONS = "\uf4ad"
    DICE = "\uf522"
    SHIELD = "\uf3ed"
    SPEAR = "\uf176"
    BOW = "\uf05b"
    HORSE = "\uf6f0"
    SKULL = "\uf54c"
    GIANT = "\uf6e3"
    CLOSE = "\uf00d"
    REDO = "\uf064"
    SELECT = "\uf245"
    WALL = "\uf00a"
    RAMPART = "\ue58a"
    TOWER = "\uf447"
    GATE = "\uf6d9"
    STAIRS = "\ue289"
    WATER = "\uf773"
    FOREST = "\uf1bb"
    ROCK = "\uf6fc"
    LADDER = "\uf5c5"
    MAP = "\uf279"
    CATAPULT = "\uf753"
    RAM = "\uf362"
    MUSKET = "\ue19b"


_FIGURE_ICONS = {"spearman": Icon.SPEAR, "cavalry": Icon.HORSE, "zombie": Icon.SKULL, "giant": Icon.GIANT}
_FIGURE_ICONS |= {"catapult": Icon.CATAPULT, "ram": Icon.RAM, "musketeer": Icon.MUSKET}


def figure_icon(figure: object, *, shoots: bool) -> Icon:
    icon = _FIGURE_ICONS.get(str(figure), Icon.SHIELD)
    return Icon.BOW if shoots and icon not in (Icon.CATAPULT, Icon.MUSKET) else icon


def kind_icon(kind: SceneryKind) -> Icon:
    return figure_icon(kind.model.source, shoots=kind.shot_interval is not None)


@functools.lru_cache(maxsize=512)
def packed(color: Rgb, alpha: float = 1.0) -> int:
    return color[0] | color[1] << 8 | color[2] << 16 | round(255 * alpha) << 24


def mixed(color: Rgb, other: Rgb, share: float) -> Rgb:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
    return red, green, blue


def brightness(color: Rgb) -> float:
    return (0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2]) / 255


def legible(color: Rgb) -> Rgb:
    """A side's colour, lightened until it stands out from a panel."""
    return mixed(color, WHITE, max(0.0, 0.44 - brightness(color)))


def ink_on(color: Rgb) -> Rgb:
    return INK if brightness(color) > 0.62 else WHITE


def rgb_of(code: str) -> Rgb:
    red, green, blue = bytes.fromhex(code[1:])
    return red, green, blue


@dataclass(frozen=True)
class Fonts:
    plain: imgui.ImFont
    bold: imgui.ImFont
    heading: imgui.ImFont
    icons: imgui.ImFont


def install_theme(names: str) -> Fonts:
    """Style the current Dear ImGui context, with type for the letters of the `names`."""
    bundled, fallbacks = package_folder("imgui_bundle") / "assets/fonts", (dejavu(), *further_fonts(names))
    atlas = imgui.get_io().fonts

    def font(file: Path) -> imgui.ImFont:
        loaded = atlas.add_font_from_file_ttf(str(file), 15)
        more_scripts = imgui.ImFontConfig()
        more_scripts.merge_mode = True
        for fallback in fallbacks:
            atlas.add_font_from_file_ttf(str(fallback), 15, more_scripts)
        return loaded

    fonts = Fonts(
        plain=font(bundled / "Roboto/Roboto-Regular.ttf"),
        bold=font(bundled / "Roboto/Roboto-Bold.ttf"),
        heading=font(dejavu("Serif-Bold")),
        icons=atlas.add_font_from_file_ttf(str(bundled / "Font_Awesome_6_Free-Solid-900.otf"), 15),
    )
    style = imgui.get_style()
    style.window_padding, style.frame_padding = imgui.ImVec2(9, 6), imgui.ImVec2(9, 7)
    style.window_min_size = imgui.ImVec2(1, 1)
    style.window_rounding = style.frame_rounding = style.popup_rounding = 5
    style.window_border_size = 0
    colors = {
        imgui.Col_.text: packed(PARCHMENT),
        imgui.Col_.popup_bg: packed(INK, 0.96),
        imgui.Col_.border: packed(BRASS, 0.3),
        imgui.Col_.frame_bg: packed(INK),
        imgui.Col_.frame_bg_hovered: packed(INK),
        imgui.Col_.frame_bg_active: packed(INK),
        imgui.Col_.slider_grab: packed(BRASS, 0.6),
        imgui.Col_.slider_grab_active: packed(BRASS, 0.8),
        imgui.Col_.text_selected_bg: packed(BRASS, 0.35),
        imgui.Col_.nav_cursor: packed(BRASS, 0.6),
    }
    for role, color in colors.items():
        style.set_color_(role, imgui.color_convert_u32_to_float4(color))
    return fonts
