"""Along the bottom in set-up: undo, what the mouse will do, and the way to the fight."""

from warherd._viewer import theme
from warherd._viewer.controls import drawing, placing
from warherd._viewer.draft import Draft
from warherd._viewer.field.pen import BRUSHES
from warherd._viewer.hud.bar import bar_box
from warherd._viewer.match import Match
from warherd._viewer.session import Session
from warherd._viewer.theme import Icon
from warherd._viewer.widgets import panel

_HINTS = {
    "gate": "Click a wall or a rampart, or drag along it to set the gate's width.",
    "stairs": "Click beside a rampart, or drag out from it to set their length.",
    "line": "Drag from end to end. With Shift, nothing snaps.",
    "box": "Drag from corner to corner.",
    "round": "Click, or drag from the middle outward.",
    "freehand": "Hold the button, and go round it.",
}


def draw_setup_bar(session: Session, draft: Draft) -> None:
    box = bar_box(session)
    with panel(session.fonts, "set-up bar", box) as widgets:
        if widgets.button("undo", (12, 13, 84, 30), icon=Icon.UNDO, label="Undo", tip="Ctrl+Z", enabled=draft.can_undo):
            session.edit(Draft.undo)
        if widgets.button("redo", (100, 13, 30, 30), icon=Icon.REDO, tip="Redo (Ctrl+Y)", enabled=draft.can_redo):
            session.edit(Draft.redo)
        everything = range(len(draft.features) if session.is_drawing else int((~session.is_risen).sum()))
        what, is_offered = ("feature", bool(everything)) if session.is_drawing else ("herd", bool(draft.scenario))
        tip = f"Remove every {what}"
        if widgets.button("clear", (134, 13, 86, 30), icon=Icon.TRASH, label="Clear", tip=tip, enabled=is_offered):
            (drawing if session.is_drawing else placing).remove(session, everything)
        tip = "Command the side in hand, and give the others to generals"
        if not session.match and widgets.button(
            "play a side", (224, 13, 116, 30), icon=Icon.FLAG, label="Play a side", tip=tip
        ):
            session.set_match(Match(session.brush.side))
        left = 238 if session.match else 358
        widgets.text(left, 28, _hint(session), theme.FADED, room=box[2] - 262 - left)
        if widgets.button("save scenario", (box[2] - 250, 13, 104, 30), icon=Icon.SAVE, label="Save", tip="Ctrl+S"):
            session.dialog = "save"
        if widgets.button(
            "fight", (box[2] - 140, 10, 128, 36), icon=Icon.PLAY, label="Fight", tip="Enter", chosen=True
        ):
            session.fight()


def _hint(session: Session) -> str:
    pen = session.pen
    if session.is_drawing and pen.tool in BRUSHES:
        return "Hold the button, and brush the ground. Shift+wheel sets the size."
    if session.is_drawing and pen.tool:
        return _HINTS.get(pen.tool) or f"{_HINTS[pen.nibs[pen.tool].shape]} Right-click removes a feature."
    if session.is_drawing:
        return "Click to select; Shift adds. Drag to move. Right-click to remove."
    if session.selected:
        return "Drag to move. Drag the knob to turn. Right-drag to draw a new front. Click the grass to let go."
    if session.brush.kind:
        return "Click to place, or drag to draw the front rank. Shift+wheel turns. Right-click a herd to remove it."
    return "Choose a kind to place, or click a herd to change it."
