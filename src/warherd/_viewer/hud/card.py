"""The selected herds: who they are, how they fare, and the orders that they take."""

from collections.abc import Collection

import numpy as np

from warherd._scenario.formations import lay_out
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import Formation, Order
from warherd._schema.units import METRE
from warherd._viewer import theme
from warherd._viewer.controls import commanding, placing
from warherd._viewer.session import Session
from warherd._viewer.theme import BAR_HEIGHT, MARGIN, Icon
from warherd._viewer.widgets import CENTRE, RIGHT, Box, Widgets, panel

_WIDTH = 330
_DOINGS = ("Holding", "Advancing", "Attacking", "Marching", "Withdrawing", "Skirmishing", "Retiring")
_ORDERS = (
    (Order.HOLD, Icon.HOLD, "Stand, and strike what comes (H)"),
    (Order.ADVANCE, Icon.ADVANCE, "March straight ahead (V)"),
    (Order.ATTACK, Icon.ATTACK, "Seek the nearest enemy (C)"),
    (Order.SKIRMISH, Icon.SKIRMISH, "Shoot, and keep out of reach (N). Ctrl+right-click names the enemy"),
    (Order.RETIRE, Icon.RETIRE, "Give ground, facing the enemy and fighting (B). Ctrl+right-click names the place"),
)
_PICTURED = {Formation.LINE: (14, 7), Formation.COLUMN: (10, 2), Formation.SQUARE: (16, 4), Formation.MOB: (13, None)}
_PICTOGRAMS = {
    each: lay_out(each, *_PICTURED.get(each, (21 if each == Formation.CIRCLE else 16, None))) for each in Formation
}


def draw_card(session: Session, left: float) -> None:
    if not session.selected:
        return
    is_live, takes_orders = session.timeline is not None, session.takes_orders and bool(session.commanded)
    height = 106 + 34 * is_live + 80 * takes_orders + 72 * session.is_setting_up
    box = (left, session.lens.size[1] - 2 * MARGIN - BAR_HEIGHT - height, _WIDTH, height)
    with panel(session.fonts, "card", box) as widgets:
        _draw_heading(session, widgets)
        _draw_meters(session, widgets)
        if is_live:
            _draw_stats(session, widgets, 112)
        if takes_orders:
            _draw_orders(session, widgets, 138)
        elif session.is_setting_up:
            _draw_edits(session, widgets, 138)
    top = box[1] - 36
    if reason := _reason(session):
        _draw_reason(session, *reason, (left, top, _WIDTH, 30))
        top -= 36
    if effects := _effects(session):
        _draw_effects(session, effects, (left, top, _WIDTH, 30))


def formation_buttons(widgets: Widgets, y: float, width: float, chosen: Collection[Formation]) -> Formation | None:
    clicked, pitch = None, (width - 20) / len(Formation)
    for formation, places in _PICTOGRAMS.items():
        x, is_chosen = 12 + pitch * formation, set(chosen) == {formation}
        tip = f"{formation.name.capitalize()} ({formation + 1})"
        if widgets.button(formation.name.lower(), (x, y, pitch - 4, 30), tip=tip, chosen=is_chosen):
            clicked = formation
        for across, ahead in zip(places.left.tolist(), places.forward.tolist(), strict=True):
            ink = theme.INK if is_chosen else theme.PARCHMENT
            widgets.dot(x + pitch / 2 - 2 + 2.1 * across, y + 15 - 2.1 * ahead, 1.4, ink)
    return clicked


def _draw_heading(session: Session, widgets: Widgets) -> None:
    herds = [session.scenery.herds[herd] for herd in session.selected]
    kinds = [session.scenery.kinds[kind] for kind in dict.fromkeys(herd.kind for herd in herds)]
    color = session.color(session.selected[0])
    widgets.fill((12, 12, 42, 42), color, 1, 7)
    widgets.icon(33, 33, theme.kind_icon(kinds[0]) if len(kinds) == 1 else Icon.FLAG, theme.ink_on(color), 20)
    widgets.text(64, 23, herds[0].name if len(herds) == 1 else f"{len(herds)} herds", size=17, face="heading", room=215)
    used = widgets.text(64, 44, kinds[0].name if len(kinds) == 1 else f"{len(kinds)} kinds", theme.FADED, 13, room=100)
    used += widgets.text(64 + used, 44, "  \u00b7  ", theme.FADED, 13)
    doing, tone = _doing(session)
    widgets.text(64 + used, 44, doing, tone, 13, room=218 - used)
    is_followed = session.rig.following == session.selected[0]
    if widgets.button("follow", (_WIDTH - 42, 12, 30, 30), icon=Icon.FOLLOW, tip="Follow (F)", chosen=is_followed):
        session.toggle_follow()


def _doing(session: Session) -> tuple[str, theme.Rgb]:
    rows = session.moment.frame.herds[session.selected]
    if not rows["alive"].any():
        return "Comes later", theme.PARCHMENT
    if rows["routing"].any():
        return "Routing", theme.BLOOD
    if fighting := int(rows["fighting"].sum()):
        return f"{fighting:,} fighting", theme.BLOOD
    if len(set(rows["order"].tolist())) > 1:
        return "Various orders", theme.PARCHMENT
    order, target = int(rows["order"][0]), int(rows["target"][0])
    if order in (Order.ATTACK, Order.SKIRMISH) and target >= 0 and (rows["target"] == target).all():
        doing = "Attacking" if order == Order.ATTACK else "Skirmishing with"
        return f"{doing} {session.scenery.herds[target].name}", theme.PARCHMENT
    is_there = np.hypot(rows["goal_x"] - rows["x"], rows["goal_y"] - rows["y"]).max() < 2 * METRE
    return "In position" if order in commanding.MARCH_COLORS and is_there else _DOINGS[order], theme.PARCHMENT


def _reason(session: Session) -> tuple[str, str] | None:
    """The role and the reason that the selected herds share."""
    reasons = session.moment.reasons
    shared = {reasons[herd] for herd in session.selected} if reasons else set()
    return next((each for each in shared if each[1] and len(shared) == 1), None)


def _draw_reason(session: Session, role: str, reason: str, box: Box) -> None:
    with panel(session.fonts, "reason", box) as widgets:
        widgets.icon(20, 15, Icon.REASONS, theme.BRASS, 13)
        widgets.caption(_WIDTH - 14, 15, role, RIGHT)
        widgets.text(34, 15, reason[:1].upper() + reason[1:], room=_WIDTH - 112)


def _draw_meters(session: Session, widgets: Widgets) -> None:
    rows, start = session.moment.frame.herds[session.selected], int(session.full_strength()[session.selected].sum())
    alive = start if session.is_setting_up else int(rows["alive"].sum())
    morale = rows["morale"][rows["morale"] >= 0]
    spirit = float(morale.min()) / 100 if len(morale) else 1
    strength = f"{alive:,}" if session.is_risen[session.selected].all() else f"{alive:,} / {start:,}"
    meters = (
        ("Strength", alive / max(start, 1), strength, theme.legible(session.color(session.selected[0]))),
        (
            "Morale",
            spirit,
            f"{spirit:.0%}" if len(morale) else "fearless",
            theme.BRASS if spirit > 0.3 else theme.BLOOD,
        ),
    )
    room = max(62, widgets.measure(meters[0][2], 13).x)
    for y, (title, share, figure, color) in zip((70, 90), meters, strict=True):
        widgets.text(14, y, title, theme.FADED, 13)
        widgets.meter((72, y - 4, _WIDTH - 96 - room, 8), share, color)
        widgets.text(_WIDTH - 14, y, figure, size=13, align=RIGHT)


def _effects(session: Session) -> list[tuple[int, float]]:
    """The commonest tints of the selected herds, with the share of their soldiers that each colours."""
    crowd, names = session.moment.crowd, session.scenery.tint_names
    if not names or not len(tints := crowd.tint[np.isin(crowd.herd, session.selected)]):
        return []
    shares = np.bincount(tints, minlength=len(names) + 1)[1 : min(len(names), len(session.scenery.tints)) + 1] / len(
        tints
    )
    return [(tint, float(shares[tint])) for tint in sorted(np.argsort(-shares)[:3].tolist()) if shares[tint]]


def _draw_effects(session: Session, effects: list[tuple[int, float]], box: Box) -> None:
    pitch = (_WIDTH - 20) / len(effects)
    with panel(session.fonts, "effects", box) as widgets:
        for index, (tint, share) in enumerate(effects):
            x = 14 + pitch * index
            widgets.dot(x + 4, 15, 4.5, theme.legible(session.scenery.tints[tint]))
            used = widgets.text(x + 14, 15, session.scenery.tint_names[tint], size=13, room=pitch - 52)
            widgets.text(x + 19 + used, 15, f"{max(share, 0.01):.0%}", theme.FADED, 13)


def _draw_stats(session: Session, widgets: Widgets, y: float) -> None:
    assert session.timeline
    kinds = compiled_of(session.timeline.battle.scenario).plan.kinds
    figures = [
        {
            "health": stats.health,
            "damage": stats.ranged.damage if stats.ranged else stats.damage,
            "armor": stats.armor,
            "speed": stats.speed,
            "range": stats.ranged.range if stats.ranged else stats.reach,
        }
        for stats in (kinds[kind].stats for kind in {session.scenery.herds[herd].kind for herd in session.selected})
    ]
    for index, title in enumerate(figures[0]):
        least, most = (pick(kind[title] for kind in figures) for pick in (min, max))
        x, figure = 44 + 60.5 * index, f"{least:g}" if least == most else f"{least:g}\u2013{most:g}"
        widgets.text(x, y, figure, size=14, face="bold", align=CENTRE, room=58)
        widgets.text(x, y + 14, title, theme.FADED, 12, align=CENTRE)


def _draw_orders(session: Session, widgets: Widgets, y: float) -> None:
    given = set(session.moment.frame.herds["order"][session.commanded].tolist())
    for index, (order, icon, tip) in enumerate(_ORDERS):
        name, x, is_chosen = order.name.lower(), 12 + 62 * index, given == {order}
        is_offered = order != Order.SKIRMISH or bool(commanding.shooters(session))
        if widgets.button(name, (x, y, 58, 38), tip=tip, chosen=is_chosen, enabled=is_offered):
            commanding.give(session, order)
        ink, alpha = theme.INK if is_chosen and is_offered else theme.PARCHMENT, 1 if is_offered else 0.35
        widgets.icon(x + 29, y + 12, icon, ink, 13, alpha)
        widgets.text(x + 29, y + 28, name.capitalize(), ink, 13, align=CENTRE, alpha=alpha)
    assert session.moment.herd_rows is not None
    formations = set(map(Formation, session.moment.herd_rows["formation"][session.commanded].tolist()))
    if (formation := formation_buttons(widgets, y + 42, _WIDTH, formations)) is not None:
        commanding.form(session, formation)


def _draw_edits(session: Session, widgets: Widgets, y: float) -> None:
    draft, herds = session.draft, session.selected
    assert draft and draft.scenario
    plan = compiled_of(draft.scenario).plan
    climbs = all(plan.kinds[plan.herds[herd].kind].stats.climbs for herd in herds)
    tip = "They can climb ramparts"
    if widgets.button("ladders", (12, y, 151, 30), icon=Icon.LADDER, label="Ladders", tip=tip, chosen=climbs):
        session.edit(lambda draft: draft.give_ladders(herds, not climbs), keeps_selection=True)
    holds, tip = all(map(draft.holds, herds)), "Their first order is to hold, and not to attack"
    if widgets.button("holds", (167, y, 151, 30), icon=Icon.HOLD, label="Hold", tip=tip, chosen=holds):
        session.edit(lambda draft: draft.hold(herds, not holds), keeps_selection=True)
    y += 34
    if widgets.button("turn left", (12, y, 99, 30), label="Turn left", tip=","):
        placing.turn(session, placing.TURN_STEP)
    if widgets.button("turn right", (115, y, 99, 30), label="Turn right", tip="."):
        placing.turn(session, -placing.TURN_STEP)
    if widgets.button("remove", (218, y, 100, 30), icon=Icon.TRASH, label="Remove", tip="Delete"):
        placing.remove(session, session.selected)
