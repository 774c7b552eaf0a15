"""Set-up mode's panels for the field: the tools, their settings, the field's size, and the selected features."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from warherd._scenario.checking import folded
from warherd._schema import limits
from warherd._viewer import field_edits, theme
from warherd._viewer.controls import drawing
from warherd._viewer.controls.placing import TURN_STEP
from warherd._viewer.draft import Draft
from warherd._viewer.field.pen import BRUSH_SIZES, BRUSHES, SHAPES, THINNEST, WIDEST, Pen
from warherd._viewer.hud.muster import draw_swatches
from warherd._viewer.hud.top import MENU_HEIGHT, SIDE_WIDTH
from warherd._viewer.session import Session
from warherd._viewer.theme import MARGIN, Icon
from warherd._viewer.widgets import CENTRE, Box, Widgets, panel

_INNER = SIDE_WIDTH - 20
_TOOLS = {
    None: (Icon.SELECT, "Select, move and change what is there (Esc)"),
    "wall": (Icon.WALL, "Stops feet and shots. Nobody stands on it"),
    "rampart": (Icon.RAMPART, "A wall to stand on"),
    "tower": (Icon.TOWER, "A round rampart"),
    "gate": (Icon.GATE, "Open to its side's team, and shut to others"),
    "stairs": (Icon.STAIRS, "The way up to a rampart"),
    "water": (Icon.WATER, "Stops feet, but not shots"),
    "forest": (Icon.FOREST, "Slows men, and covers them from shots"),
    "rock": (Icon.ROCK, "Stops feet and shots, and never breaks"),
}
_BOUNDS = {"height": (limits.LOWEST_WORK, limits.HIGHEST_WORK), "health": (1, limits.MAX_HEALTH)}
_VARIOUS = object()
_UNSET = {"height": "usual", "health": "endless"}


def draw_tools(session: Session, draft: Draft) -> None:
    pen = session.pen
    with panel(session.fonts, "tools", (MARGIN, 2 * MARGIN + MENU_HEIGHT, SIDE_WIDTH, 402)) as widgets:
        y = 12
        for index, (tool, (icon, tip)) in enumerate(_TOOLS.items()):
            box, name = (12 + _INNER / 3 * (index % 3), y + 34 * (index // 3), _INNER / 3 - 4, 30), tool or "select"
            if widgets.button(name, box, icon=icon, label=name.capitalize(), tip=tip, chosen=pen.tool == tool, size=13):
                pen.tool, pen.selected = tool, []
        widgets.caption(14, y + 112, "ground")
        for index, brush in enumerate(BRUSHES):
            box = (12 + _INNER / 4 * index, y + 124, _INNER / 4 - 4, 30)
            if widgets.button(brush, box, label=brush.capitalize(), chosen=pen.tool == brush, size=13):
                pen.tool, pen.selected = brush, []
        widgets.fill((12, y + 164, _INNER - 4, 1), theme.WHITE, 0.1)
        if pen.tool in BRUSHES:
            _draw_brush(pen, widgets, y + 180)
        elif pen.tool:
            _draw_nib(session, draft, pen.tool, widgets, y + 174)
        elif pen.selected:
            _draw_selected(session, draft, pen.selected, widgets, y + 172)
        else:
            advice = "Click a feature to change it, or drag a box round several. Choose a tool to draw."
            widgets.paragraph(14, y + 176, advice, theme.FADED, _INNER - 8)
        widgets.fill((12, y + 342, _INNER - 4, 1), theme.WHITE, 0.1)
        _draw_size(session, widgets, y + 351)


def _draw_brush(pen: Pen, widgets: Widgets, y: float) -> None:
    widgets.caption(14, y, "size")
    pen.brush_size = widgets.slider("size", (12, y + 10, _INNER - 4, 29), pen.brush_size, BRUSH_SIZES, "%.0f m across")
    widgets.caption(14, y + 56, "strength")
    pen.strength = (
        widgets.slider("strength", (12, y + 66, _INNER - 4, 29), 100 * pen.strength, (5, 100), "%.0f%%") / 100
    )


def _draw_nib(session: Session, draft: Draft, tool: str, widgets: Widgets, y: float) -> None:
    nib = session.pen.nibs[tool]
    for index, shape in enumerate(offered := SHAPES.get(tool, ())):
        box = (12 + _INNER / len(offered) * index, y, _INNER / len(offered) - 4, 28)
        if widgets.button(shape, box, label=shape.capitalize(), chosen=nib.shape == shape, size=13):
            nib.shape = shape
    y += 44 if offered else 8
    if nib.shape in ("line", "round") or nib.keys:
        widgets.caption(14, y, "width, m")
        keep = partial(setattr, nib, "width")
        _draw_number(session, widgets, "width", (12, y + 10, 79, 29), nib.width, (THINNEST.get(tool, 1), WIDEST), keep)
    for index, key in enumerate(_BOUNDS if tool in ("wall", "rampart", "tower", "gate") else (), 1):

        def put(value: float | None, key: str = key) -> None:
            nib.keys = {name: each for name, each in (nib.keys | {key: value}).items() if each is not None}

        _draw_key(session, widgets, key, (12 + _INNER / 3 * index, y + 10, 79, 29), nib.keys.get(key), put)
    if tool == "gate":
        widgets.caption(14, y + 56, "open to")
        session.brush.side = draw_swatches(widgets, draft, y + 68, session.brush.side) or session.brush.side


def _draw_size(session: Session, widgets: Widgets, y: float) -> None:
    widgets.caption(14, y + 15, "field, m")
    widgets.text(175, y + 15, "\u00d7", theme.FADED, align=CENTRE)
    for axis, name in enumerate(("field width", "field depth")):

        def put(value: Any, axis: int = axis) -> None:
            def resize(draft: Draft) -> None:
                size = [int(side) if side.is_integer() else round(side, 2) for side in draft.scenery.size]
                size[axis] = value
                field_edits.resize(draft, *size)

            session.edit(resize, keeps_selection=True)

        bounds = field_edits.SMALLEST_FIELD, limits.MAX_FIELD
        _draw_number(session, widgets, name, (92 + 92 * axis, y, 74, 29), session.scenery.size[axis], bounds, put)


def _draw_selected(session: Session, draft: Draft, numbers: Sequence[int], widgets: Widgets, y: float) -> None:
    tables = [draft.features[number] for number in numbers]

    def put(key: str, value: object) -> None:
        session.edit(lambda draft: field_edits.set_keys(draft, numbers, {key: value}), keeps_selection=True)

    title = folded(tables[0]["type"]).capitalize() if len(tables) == 1 else f"{len(tables)} features"
    widgets.text(14, y + 14, title, size=15, face="heading", room=100)
    name = _shared("name", tables)
    text, hint = ("", "various names") if name is _VARIOUS else (name or "", "a name")
    if (typed := widgets.entry("name", (120, y, SIDE_WIDTH - 132, 29), text, hint)) is not None:
        put("name", typed.strip() or None)
    if built := [table for table in tables if "health" in field_edits.keys_of(table)]:
        for index, key in enumerate(_BOUNDS):
            box = (12 + _INNER / 2 * index, y + 50, _INNER / 2 - 4, 29)
            _draw_key(session, widgets, key, box, _shared(key, built), partial(put, key))
        side = side if isinstance(side := _shared("side", built), str) else ""
        widgets.caption(14, y + 90, "side" if side else "side: none")
        if clicked := draw_swatches(widgets, draft, y + 99, side, limits.MAX_SIDES):
            put("side", None if folded(clicked) == folded(side) else clicked)
    for index, (name, tip, degrees) in enumerate((("Turn left", ",", TURN_STEP), ("Turn right", ".", -TURN_STEP))):
        box = (12 + _INNER / 3 * index, y + 134, _INNER / 3 - 4, 29)
        if widgets.button(name.lower(), box, label=name, tip=tip, size=13):
            drawing.turn(session, degrees)
    box = (12 + _INNER / 3 * 2, y + 134, _INNER / 3 - 4, 29)
    if widgets.button("remove", box, icon=Icon.TRASH, label="Remove", tip="Delete", size=13):
        drawing.remove(session, numbers)


def _shared(key: str, tables: Sequence[dict[str, Any]]) -> Any:
    return tables[0].get(key) if len({table.get(key) for table in tables}) == 1 else _VARIOUS


def _draw_key(
    session: Session, widgets: Widgets, key: str, box: Box, value: Any, put: Callable[[float | None], object]
) -> None:
    widgets.caption(box[0] + 2, box[1] - 10, "height, m" if key == "height" else key)
    value, hint = (None, "various") if value is _VARIOUS else (value, _UNSET[key])
    _draw_number(session, widgets, key, box, value, _BOUNDS[key], put, hint)


def _draw_number(
    session: Session,
    widgets: Widgets,
    name: str,
    box: Box,
    value: float | None,
    bounds: tuple[float, float],
    put: Callable[[Any], object],
    hint: str = "",
) -> None:
    """One with a `hint` may be left empty."""
    if (typed := widgets.entry(name, box, "" if value is None else f"{value:.7g}", hint)) is None:
        return
    try:
        number = float(typed)
    except ValueError:
        number = math.nan
    if hint and not typed.strip():
        put(None)
    elif bounds[0] <= number <= bounds[1]:
        put(int(number) if number.is_integer() else number)
    else:
        session.tell(f"The {name} must be a number from {bounds[0]:,} to {bounds[1]:,}", is_trouble=True)
