"""In the middle of the top: each team's strength, and the objectives."""

from collections.abc import Sequence

from imgui_bundle import imgui

from warherd._film.standings import ObjectiveStanding, TeamStanding, foremost
from warherd._schema.scenery import Scenery
from warherd._viewer import theme
from warherd._viewer.session import Session
from warherd._viewer.theme import MARGIN
from warherd._viewer.widgets import RIGHT, Widgets, panel

_WIDTH, _PADDING = 480, 16
_OBJECTIVE_HEIGHT, _TIMER_WIDTH = 21, 96
_MOST_OBJECTIVES = 4


def teams_height(scenery: Scenery) -> int:
    """With the objectives."""
    rows = min(len(scenery.objectives), _MOST_OBJECTIVES + 1)
    return _strength_height(scenery) + (rows and 12 + _OBJECTIVE_HEIGHT * rows)


def draw_teams(session: Session) -> None:
    scenery, frame = session.scenery, session.moment.frame
    columns = _columns(scenery)
    box, cell = ((session.lens.size[0] - _WIDTH) / 2, MARGIN, _WIDTH, teams_height(scenery)), (_WIDTH - 16) / columns
    with panel(session.fonts, "strength", box) as widgets:
        for index, team in enumerate(session.standings.teams(frame)):
            x, y = _PADDING + cell * (index % columns), 21 + _row_height(scenery) * (index // columns)
            _draw_team(widgets, team, x, y, cell - 16, 17 if columns <= 2 else 14)
        if scenery.objectives:
            _draw_objectives(scenery, widgets, session.standings.objectives(frame))


def _draw_team(widgets: Widgets, team: TeamStanding, x: float, y: float, width: float, size: int) -> None:
    room = width - 8 - min(widgets.measure(team.name, size, "heading").x, 0.45 * width)
    figure = team.figure_within(room, lambda text: widgets.measure(text, size, "bold").x)
    used = widgets.text(x + width, y, figure, size=size, face="bold", align=RIGHT)
    ink = theme.mixed(theme.legible(team.color), theme.WHITE, 0.3)
    widgets.text(x, y, team.name, ink, size, "heading", room=width - 8 - used)
    start = x
    for side in team.sides:
        pitch = (width + 2) * side.room
        widgets.meter((start, y + 13, pitch - 2, 8), side.left, theme.legible(side.color))
        start += pitch
    if team.is_one_side:
        return
    labels = [f"{side.name} {side.figure}" for side in team.sides]
    fits = sum(widgets.measure(label, 12).x + 20 for label in labels) <= width + 8
    start = x
    for number, (side, label) in enumerate(zip(team.sides, labels, strict=True)):
        room = (x + width - start) / (len(labels) - number)
        widgets.dot(start + 4, y + 32, 3.5, theme.legible(side.color))
        if fits:
            start += 20 + widgets.text(start + 12, y + 32, label, theme.FADED, 12)
        else:
            start += (
                20 + widgets.text(start + 12, y + 32, side.name, theme.FADED, 12, room=room - 16) if room > 40 else room
            )
    _explain(widgets, f"team at {x} {y}", (x, y - 10, width, 48), labels)


def _draw_objectives(scenery: Scenery, widgets: Widgets, objectives: Sequence[ObjectiveStanding]) -> None:
    top, right = _strength_height(scenery), _WIDTH - _PADDING
    widgets.fill((_PADDING, top - 1, right - _PADDING, 1), theme.WHITE, 0.1)
    shown = foremost(objectives, _MOST_OBJECTIVES + (len(objectives) == _MOST_OBJECTIVES + 1))
    y = top + 5 + _OBJECTIVE_HEIGHT / 2
    for each in shown:
        color, end = theme.legible(scenery.sides[each.side].color), right - (_TIMER_WIDTH + 8.0) * bool(each.timers)
        if each.figure:
            end -= 8 + widgets.text(
                end, y, each.figure, theme.PARCHMENT if each.progress else theme.FADED, 13, align=RIGHT
            )
        widgets.icon(_PADDING + 6, y, theme.Icon.CROWN, color, 11)
        widgets.text(_PADDING + 20, y, each.text, room=end - _PADDING - 20)
        for number, (held, needed) in enumerate(each.timers):
            pitch = (_TIMER_WIDTH + 2) / len(each.timers)
            widgets.meter((right - _TIMER_WIDTH + number * pitch, y - 4, pitch - 2, 8), held / needed, color)
        y += _OBJECTIVE_HEIGHT
    if more := len(objectives) - len(shown):
        widgets.text(_PADDING + 20, y, f"and {more} more", theme.FADED, 13)
    _explain(widgets, "objectives", (0, top, _WIDTH, teams_height(scenery) - top), [each.text for each in objectives])


def _explain(widgets: Widgets, name: str, box: tuple[float, float, float, float], lines: Sequence[str]) -> None:
    """Under the pointer, all that there may have been no room for."""
    widgets.area(name, box)
    if imgui.is_item_hovered() and imgui.begin_tooltip():
        imgui.push_text_wrap_pos(_WIDTH)
        imgui.text_unformatted("\n".join(lines))
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def _columns(scenery: Scenery) -> int:
    teams = len(scenery.teams)
    return 2 if teams in (2, 4) else min(teams, 3 if teams <= 6 else 4)


def _row_height(scenery: Scenery) -> int:
    return 38 + 16 * any(side.team for side in scenery.sides)


def _strength_height(scenery: Scenery) -> int:
    return 16 + _row_height(scenery) * -(-len(scenery.teams) // _columns(scenery))
