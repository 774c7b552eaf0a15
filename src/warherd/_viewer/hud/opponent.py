"""Who plays whom: the panel beside set-up, with the budget, and the briefing before a match."""

from dataclasses import replace

from imgui_bundle import imgui

from warherd._scenario.checking import folded
from warherd._schema.enums import Skill
from warherd._viewer import theme
from warherd._viewer.controls import placing
from warherd._viewer.draft import Draft
from warherd._viewer.hud.top import MENU_HEIGHT, SIDE_WIDTH
from warherd._viewer.match import SKILLS, Match
from warherd._viewer.session import Session
from warherd._viewer.theme import MARGIN, Icon
from warherd._viewer.widgets import RIGHT, Widgets, panel
from warherd._viewer.wording import money

_INNER = SIDE_WIDTH - 24
_MOST_PURSES = 4
_LARGEST_BUDGET = 1e15


def draw_opponent(session: Session, draft: Draft, match: Match) -> None:
    worths = {side: draft.worth(side) for side in sorted(draft.sides, key=lambda side: not match.is_own(side))}
    usual = (match.side, session.brush.side, draft.opponent_of(match.side))
    purses = [(side, worth) for side, worth in worths.items() if worth or side in usual][:_MOST_PURSES]
    box = (session.lens.size[0] - MARGIN - SIDE_WIDTH, MARGIN, SIDE_WIDTH, 204 + 34 * len(purses))
    with panel(session.fonts, "opponent", box) as widgets:
        _draw_heading(widgets, match, SIDE_WIDTH - 60)
        if widgets.button("no match", (SIDE_WIDTH - 38, 11, 26, 26), icon=Icon.CLOSE, tip="Command every side instead"):
            session.set_match(None)
        _draw_budget(draft, widgets, 46)
        for index, (side, worth) in enumerate(purses):
            _draw_purse(draft, widgets, side, worth, max(worths.values()), 94 + 34 * index)
        y = 96 + 34 * len(purses)
        _draw_skills(session, match, widgets, y)
        allies = draft.allies_of(match.side)
        has_enemy = any(worth and folded(side) not in allies for side, worth in worths.items())
        label = "Raise another enemy" if has_enemy else "Raise an enemy"
        tip = "The computer buys and places an army of the same worth as yours"
        is_next = bool(draft.worth(match.side)) and not has_enemy
        if widgets.button(
            "raise enemy", (12, y + 58, _INNER, 36), icon=Icon.DICE, label=label, tip=tip, chosen=is_next
        ):
            placing.raise_enemy(session)


def draw_briefing(session: Session, match: Match) -> None:
    with panel(session.fonts, "briefing", (MARGIN, 2 * MARGIN + MENU_HEIGHT, SIDE_WIDTH, 208)) as widgets:
        _draw_heading(widgets, match, _INNER)
        advice = (
            "Your herds hold until they get orders. Click one, then right-click the ground or an enemy, now or later."
        )
        widgets.paragraph(14, 44, advice, theme.FADED, _INNER - 4)
        _draw_skills(session, match, widgets, 106)
        if widgets.button("begin", (12, 160, _INNER, 36), icon=Icon.PLAY, label="Begin", tip="Space", chosen=True):
            session.toggle_play()


def _draw_heading(widgets: Widgets, match: Match, room: float) -> None:
    widgets.text(14, 24, f"You command {match.side}", size=17, face="heading", room=room)


def _draw_skills(session: Session, match: Match, widgets: Widgets, y: float) -> None:
    assert session.timeline
    in_use = {match.skill} if match.skill else set(filter(None, session.timeline.battle.world.plan.generals))
    # With no enemy yet, it is the one that he will have.
    in_use = in_use or ({Skill.NORMAL} if session.is_setting_up else set())
    widgets.caption(14, y, "the enemy's general")
    pitch = (_INNER + 4) / len(SKILLS)
    for index, (name, skill) in enumerate(SKILLS.items()):
        box = (12 + pitch * index, y + 12, pitch - 4, 30)
        if widgets.button(name, box, label=name.capitalize(), chosen=in_use == {skill}):
            session.set_match(replace(match, skill=skill))


def _draw_budget(draft: Draft, widgets: Widgets, y: float) -> None:
    widgets.caption(14, y + 14, "budget a side")
    imgui.set_cursor_screen_pos(widgets.corners((126, y, 0, 0))[0])
    imgui.set_next_item_width(SIDE_WIDTH - 138)
    is_edited, budget = imgui.input_double("##budget", draft.budget or 0, format="%.10g" if draft.budget else "none")
    if is_edited:
        draft.budget = min(budget, _LARGEST_BUDGET) if budget > 0 else None


def _draw_purse(draft: Draft, widgets: Widgets, side: str, worth: float, most: float, y: float) -> None:
    figure, ink, color = money(worth), theme.PARCHMENT, theme.legible(theme.rgb_of(draft.sides[side]))
    if draft.budget is not None:
        left = draft.budget - worth
        figure += f" spent, {money(abs(left))} {'left' if left >= 0 else 'over'}"
        ink = ink if left >= 0 else theme.BLOOD
    used = widgets.text(SIDE_WIDTH - 14, y, figure, ink, 13, align=RIGHT, room=190)
    widgets.text(14, y, side, theme.mixed(color, theme.WHITE, 0.3), 13, "bold", room=_INNER - 12 - used)
    widgets.meter((14, y + 10, _INNER - 4, 6), worth / (draft.budget or most or 1), color)
