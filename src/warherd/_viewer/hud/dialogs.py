"""What stands in the middle of the window: help, saving, and leaving."""

import os
from pathlib import Path

from imgui_bundle import imgui

from warherd._schema.errors import InputError, WriteError
from warherd._support.files import check_output
from warherd._viewer import saving, theme
from warherd._viewer.session import Session
from warherd._viewer.theme import Icon
from warherd._viewer.widgets import CENTRE, Box, Widgets, panel

CONTROLS = {
    "Camera": (
        ("W A S D", "Move; faster with Shift"),
        ("Middle-drag", "Orbit; or Alt+drag"),
        ("Wheel", "Zoom at the pointer"),
        ("Q E", "Turn"),
        ("Z X", "Zoom in, out"),
        ("PgUp PgDn", "Tilt"),
        ("F", "Follow the selected herd"),
        ("L", "Eye level"),
        ("Home", "The armies"),
        ("M", "The whole field"),
    ),
    "Command": (
        ("Click", "Select; Shift adds"),
        ("Drag", "Select in a box"),
        ("Tab", "Next herd"),
        ("Ctrl+A", "The whole side"),
        ("Right-click", "Move, or attack"),
        ("Right-drag", "Draw the front, left to right"),
        ("Shift", "With either: withdraw"),
        ("Ctrl", "With either: retire"),
        ("Ctrl", "On an enemy: skirmish"),
        ("H V C", "Hold, advance, attack"),
        ("N B", "Skirmish, retire"),
        ("1\u20136", "Formations"),
        ("G", "The generals' reasons"),
        ("Esc", "Let go"),
    ),
    "Time": (
        ("Space", "Play, pause"),
        (", .", "A tick; a second with Shift"),
        ("\u2212 +", "Slower, faster"),
        ("R", "Back to the start"),
    ),
    "Set-up": (
        ("F2", "Set up, and fight"),
        ("Click", "Place, or select"),
        ("Drag", "Move; the knob turns"),
        ("Right-click", "Remove; or Delete"),
        ("Ctrl+Z Y", "Undo, redo"),
    ),
    "Drawing the field": (
        ("F3", "The field, or the armies"),
        ("Drag", "Draw; Shift: no snapping"),
        ("Shift+wheel", "Wider, narrower"),
        ("Esc", "Put the tool down, to select"),
    ),
    "Window": (
        ("Ctrl+S", "Save"),
        ("P", "Screenshot"),
        ("K", "Camera keyframe"),
        ("O", "Sound off, on"),
        ("U", "Hide the panels"),
        ("F11", "Full screen"),
        ("Ctrl+Q", "Quit"),
    ),
}
_HELP_COLUMNS = (("Camera", "Window"), ("Command",), ("Set-up", "Drawing the field", "Time"))


def draw_help(session: Session) -> None:
    with panel(session.fonts, "help", _middle(session, 900, 548), modal=True) as widgets:
        _draw_title(session, widgets, "Controls", 900)
        for column, titles in enumerate(_HELP_COLUMNS):
            x, y = 26 + 292 * column, 74
            for title in titles:
                widgets.caption(x, y, title)
                for keys, meaning in CONTROLS[title]:
                    y += 24
                    _draw_keys(widgets, x, y, keys)
                    widgets.text(x + 100, y, meaning)
                y += 38


def draw_quit(session: Session) -> None:
    with panel(session.fonts, "quit", _middle(session, 440, 148), modal=True) as widgets:
        _draw_title(session, widgets, "Leave without saving?", 440)
        widgets.text(24, 68, "What you set up is not in a file yet.", theme.FADED)
        if widgets.button("save first", (24, 96, 126, 32), icon=Icon.SAVE, label="Save", chosen=True):
            session.dialog = "save"
        if widgets.button("leave", (157, 96, 126, 32), label="Leave"):
            session.is_closing = True
        if widgets.button("stay", (290, 96, 126, 32), label="Stay"):
            session.dialog = None


class SaveDialog:
    """Made when it opens. It replaces a file only on a second, deliberate click."""

    name: str
    _wants_focus: bool

    def __init__(self, session: Session) -> None:
        session.transport.play(False)
        offered = [each for each in saving.FORMATS if each.is_offered(session)] or [saving.CAMERA_PATH]
        has_new_armies = session.draft and not session.draft.is_saved
        self._choose(session, saving.SCENARIO if has_new_armies else offered[0])

    def draw(self, session: Session) -> None:
        with panel(session.fonts, "saving", _middle(session, 520, 268), modal=True) as widgets:
            _draw_title(session, widgets, "Save", 520)
            for index, each in enumerate(saving.FORMATS):
                box, is_offered = (24 + 119 * index, 56, 115, 32), each.is_offered(session)
                if widgets.button(each.title, box, label=each.title, chosen=each is self.format, enabled=is_offered):
                    self._choose(session, each)
            widgets.paragraph(24, 100, self.format.purpose, theme.FADED, 472)
            imgui.set_cursor_screen_pos(widgets.corners((24, 140, 0, 0))[0])
            imgui.set_next_item_width(472)
            if self._wants_focus:
                imgui.set_keyboard_focus_here()
            is_edited, self.name = imgui.input_text("##name", self.name, imgui.InputTextFlags_.auto_select_all)
            self._wants_focus = False
            if is_edited:
                self.trouble, self.would_replace = "", False
            if self.trouble:
                widgets.paragraph(24, 178, self.trouble, theme.BLOOD, 472)
            else:
                widgets.text(24, 185, f"in {self._path().absolute().parent}", theme.FADED, 13, room=472)
            is_ready = bool(self.name.strip()) and self.format.is_offered(session)
            if widgets.button("cancel", (262, 216, 115, 32), label="Cancel"):
                session.dialog = None
            label = "Replace" if self.would_replace else "Save"
            is_clicked = widgets.button("confirm", (381, 216, 115, 32), label=label, chosen=True, enabled=is_ready)
            if is_clicked or (is_ready and not self.would_replace and imgui.is_key_pressed(imgui.Key.enter, False)):
                session.chores.append(lambda: self._save(session))

    def _choose(self, session: Session, chosen: saving.Format) -> None:
        last = session.scenario_file if chosen is saving.SCENARIO else None
        self.format, self.name = chosen, str(last or saving.free_name(session, chosen.ending))
        self.trouble, self.would_replace, self._wants_focus = "", False, True

    def _path(self) -> Path:
        name = os.path.expanduser(self.name.strip())  # noqa: PTH111 - it never raises
        return Path(name if Path(name).suffix or os.path.isdir(name) else name + Path(f"x{self.format.ending}").suffix)  # noqa: PTH112

    def _save(self, session: Session) -> None:
        try:
            path = check_output(self._path())
            if os.path.lexists(path) and not self.would_replace:
                self.trouble, self.would_replace = f"{path.name} is there already. Replace it?", True
                return
            self.format.write(session, path)
        except (InputError, WriteError, OSError) as error:
            self.trouble, self.would_replace, self._wants_focus = str(error), False, True
        else:
            session.dialog = None
            session.tell(f"Saved {path.absolute()}")


def _middle(session: Session, width: float, height: float) -> Box:
    return (session.lens.size[0] - width) / 2, (session.lens.size[1] - height) / 2 - 12, width, height


def _draw_title(session: Session, widgets: Widgets, title: str, width: float) -> None:
    widgets.text(24, 32, title, size=22, face="heading")
    if widgets.button("close", (width - 44, 16, 28, 28), icon=Icon.CLOSE, tip="Esc"):
        session.dialog = None


def _draw_keys(widgets: Widgets, x: float, y: float, keys: str) -> None:
    for key in keys.split():
        width = max(19, widgets.measure(key, 12, "bold").x + 10)
        widgets.fill((x, y - 9.5, width, 19), theme.RAISED, 1, 4)
        widgets.text(x + width / 2, y, key, size=12, face="bold", align=CENTRE)
        x += width + 3
