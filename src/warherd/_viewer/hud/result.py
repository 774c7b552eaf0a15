"""How the battle ended. It stands at the side, under the menu, so that the pursuit can be seen."""

from warherd._battle.result import Result
from warherd._film.standings import team_color
from warherd._schema.scenery import Scenery
from warherd._viewer import theme
from warherd._viewer.hud.top import MENU_HEIGHT, SIDE_WIDTH, clock
from warherd._viewer.session import Session
from warherd._viewer.theme import MARGIN, Icon
from warherd._viewer.widgets import RIGHT, Widgets, panel

_MOST_ROWS = 8
_LONGEST_REASON = 36  # letters
_ROW = 22


def draw_result(session: Session, result: Result) -> None:
    scenery = session.scenery
    # Figures of six digits need wider columns.
    pitch = max(42, 8 * len(f"{max(counts['start'] for counts in result.sides.values()):,}"))
    keys = [
        "start",
        *["raised"] * any(counts.get("raised") for counts in result.sides.values()),
        "alive",
        "dead",
        "fled",
    ]
    width, height = max(SIDE_WIDTH, 102 + pitch * len(keys)), 148 + _ROW * min(len(scenery.sides), _MOST_ROWS)
    with panel(session.fonts, "result", (MARGIN, 2 * MARGIN + MENU_HEIGHT, width, height), in_front=True) as widgets:
        color = theme.BRASS if result.winner is None else theme.legible(team_color(scenery, result.winner))
        headline, detail = _words(session, result)
        widgets.icon(26, 28, Icon.FLAG if result.winner is None else Icon.CROWN, color, 18)
        widgets.text(46, 28, headline, size=24, face="heading", room=width - 92)
        if widgets.button("look round", (width - 38, 14, 26, 26), icon=Icon.CLOSE, tip="Hide this (Esc)"):
            session.shows_result = False
        widgets.text(14, 56, detail, theme.FADED, room=width - 28)
        columns = {key: width - 14 - pitch * place for place, key in enumerate(reversed(keys))}
        _draw_table(scenery, widgets, result, columns, width)
        y = height - 44
        if session.match and session.timeline:
            tip = "Back to the start, without your orders. R keeps them, to watch it again"
            if widgets.button(
                "try again", (12, y, width - 116, 32), icon=Icon.RESTART, label="Try again", tip=tip, chosen=True
            ):
                session.try_again()
        elif widgets.button(
            "watch again", (12, y, width - 116, 32), icon=Icon.RESTART, label="Watch again", chosen=True
        ):
            session.restart()
            session.transport.play()
        if widgets.button(
            "keep", (width - 100, y, 88, 32), icon=Icon.SAVE, label="Save", enabled=session.timeline is not None
        ):
            session.dialog = "save"


def _draw_table(scenery: Scenery, widgets: Widgets, result: Result, columns: dict[str, int], width: float) -> None:
    teams = sorted(
        ((team, [scenery.sides[number] for number in numbers]) for team, numbers in scenery.teams.items()),
        key=lambda team: (team[0] != result.winner, -sum(result.sides[side.name]["alive"] for side in team[1])),
    )
    sides = [(side, index == 0) for _, own in teams for index, side in enumerate(own)][:_MOST_ROWS]
    for key, x in columns.items():
        widgets.caption(x, 82, key, RIGHT)
    for index, (side, leads_team) in enumerate(sides):
        y = 104 + _ROW * index
        if leads_team:
            widgets.fill((14, y - 11, width - 28, 1), theme.WHITE, 0.08)
        else:
            widgets.fill((18, y - 17, 2, 12), theme.FADED, 0.6)
        widgets.dot(19, y, 4.5, theme.legible(side.color))
        widgets.text(30, y, side.name, size=13, face="bold", room=60)
        for key, x in columns.items():
            widgets.text(x, y, f"{result.sides[side.name].get(key, 0):,}", size=13, align=RIGHT)


def _words(session: Session, result: Result) -> tuple[str, str]:
    """The headline, and the line under it."""
    scenery, match = session.scenery, session.match
    how = f"{_reason(scenery, result)}, after {clock(result.ticks)}"
    if result.winner is None:
        return "No winner", how
    wins = f"{result.winner[:1].upper()}{result.winner[1:]} wins"
    if match is None:
        return wins, how
    has_won = any(match.is_own(scenery.sides[side].name) for side in scenery.teams[result.winner])
    return "Victory" if has_won else "Defeat", f"{wins} {how}"


def _reason(scenery: Scenery, result: Result) -> str:
    if result.winner is None:
        return "objectives met together" if result.reason == "objective" else (result.reason or "").replace("_", " ")
    own = [each.text for each in scenery.objectives if each.side in scenery.teams[result.winner]]
    if result.reason == "objective" and len(set(own)) == 1 and len(own[0]) <= _LONGEST_REASON:
        return f"by objective ({own[0]})"
    return f"by {(result.reason or '').replace('_', ' ')}"
