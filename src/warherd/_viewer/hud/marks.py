"""What is drawn on the field itself: selection, orders, herds about to be placed, and a badge over each herd."""

import math
from dataclasses import replace

import numpy as np

from warherd._film.boundaries import bright, label_spot
from warherd._film.standings import claimants
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import Order
from warherd._schema.units import METRE, TURN
from warherd._viewer import theme
from warherd._viewer.blocks import Block, bearing, direction, outline
from warherd._viewer.controls.commanding import MARCH_COLORS
from warherd._viewer.controls.placing import handle
from warherd._viewer.hud.drape import NEAREST_DEPTH, drape
from warherd._viewer.hud.reasons import draw_reasons
from warherd._viewer.lens import Floats, Lens
from warherd._viewer.session import Session
from warherd._viewer.theme import Icon, Rgb
from warherd._viewer.widgets import CENTRE, Box, Widgets

_MOST_BADGES = 48
_MOST_MARKED = 40
_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
_BADGE = (24, 24)
_BADGE_LIFT = 4.5  # metres, to clear the banner
_ATTACK_COLORS = {Order.ATTACK: theme.BLOOD, Order.SKIRMISH: theme.AMBER}


def draw_marks(session: Session, widgets: Widgets) -> None:
    if session.is_setting_up or session.ghosts:
        drape(session.lens, widgets, _CORNERS * session.scenery.size, theme.PARCHMENT, 0.45, closed=True)
    _draw_places(session, widgets)
    hovered = session.hovered
    if hovered is not None and hovered not in session.selected:
        is_foe = session.takes_orders and any(session.are_enemies(herd, hovered) for herd in session.commanded)
        _encircle(session, widgets, hovered, theme.BLOOD if is_foe else theme.WHITE, 0.75)
    for herd in session.selected[:_MOST_MARKED]:
        _encircle(session, widgets, herd, theme.BRASS, 1)
        if session.is_setting_up:
            _draw_handle(session, widgets, session.block(herd))
        else:
            _draw_order(session, widgets, herd)
    for block, color in session.ghosts[:_MOST_MARKED]:
        _draw_block(
            session.lens, widgets, block, theme.mixed(color, theme.WHITE, 0.3), has_dots=len(session.ghosts) <= 4
        )
    _draw_badges(session, widgets)
    draw_reasons(session, widgets, _draw_name(session, widgets))
    if session.box:
        widgets.fill(session.box, theme.BRASS, 0.12)
        widgets.border(session.box, theme.BRASS, 0.9, thickness=1.5)


def _draw_places(session: Session, widgets: Widgets) -> None:
    """Dashed in the colours of those who want them, and unbroken while somebody's time runs."""
    lens, objectives = session.lens, session.standings.objectives(session.moment.frame)
    alpha = float(np.interp(lens.camera.distance, (15, 45), (0.35, 1)))
    for number, place in enumerate(session.scenery.places):
        sides, is_held = claimants(objectives, number)
        colors = [bright(session.scenery.sides[side].color) for side in sides] or [theme.WHITE]
        points, dashes = session.boundaries.line(number, solid=is_held)
        seen = lens.camera.project(points, lens.size)
        for dash, run in enumerate(np.split(seen, np.flatnonzero(np.diff(dashes)) + 1)):
            if (run[:, 2] > NEAREST_DEPTH).all():
                widgets.path(run[:, :2], theme.INK, 0.3 * alpha, 5.5)
                widgets.path(run[:, :2], colors[dash % len(colors)], alpha, 3)
        x, y, depth = lens.project(label_spot(place.outline))[0]
        if place.label and depth > NEAREST_DEPTH:
            widgets.dot(x, y, 12, colors[0] if len(colors) == 1 else theme.PARCHMENT)
            widgets.dot(x, y, 10, theme.INK, 0.9)
            widgets.text(x, y, place.label[:2], size=13, face="bold", align=CENTRE)


def _encircle(session: Session, widgets: Widgets, herd: int, color: Rgb, alpha: float) -> None:
    # Nothing hides a line, so among the soldiers it would cut through them.
    alpha *= min(1, session.lens.camera.distance / 15 - 1)
    if alpha <= 0:
        return
    if session.is_setting_up:
        block = session.block(herd)
        drape(session.lens, widgets, block.ring(), color, alpha, closed=True, lift=session.lens.lift(block.at))
    elif len(points := session.moment.crowd.of(herd)):
        lift = np.median(session.moment.crowd.lift[session.moment.crowd.herd == herd])
        drape(session.lens, widgets, outline(points, session.gaps[herd]), color, alpha, closed=True, lift=lift)


def _draw_order(session: Session, widgets: Widgets, herd: int) -> None:
    moment, lens = session.moment, session.lens
    row, centre = moment.frame.herds[herd], moment.centres[herd]
    if row["routing"]:
        return
    order = Order(row["order"])
    if order in MARCH_COLORS:
        goal = np.array([row["goal_x"], row["goal_y"]]) / METRE
        color = MARCH_COLORS[order]
        if np.linalg.norm(goal - centre) > 2:
            _arrow(lens, widgets, centre, goal, color)
            if moment.herd_rows is not None:
                facing = int(moment.herd_rows["goal_heading"][herd]) * 360 / TURN
                _draw_block(lens, widgets, replace(session.block(herd), at=goal, facing=facing), color, has_dots=False)
    elif order in _ATTACK_COLORS and row["target"] >= 0 and moment.alive[row["target"]]:
        _arrow(lens, widgets, centre, moment.centres[row["target"]], _ATTACK_COLORS[order])
        _encircle(session, widgets, int(row["target"]), _ATTACK_COLORS[order], 0.9)
    elif order != Order.HOLD and len(points := moment.crowd.of(herd)):
        ahead = direction(int(row["heading"]) * 360 / TURN)
        front = centre + ahead * (((points - centre) @ ahead).max() + session.gaps[herd])
        _pointer(lens, widgets, front, ahead, _ATTACK_COLORS.get(order, theme.WHITE), lens.lift(centre))


def _draw_block(lens: Lens, widgets: Widgets, block: Block, color: Rgb, *, has_dots: bool) -> None:
    ring, lift = block.ring(), lens.lift(block.at)
    seen = lens.project(ring, lift)
    if (seen[:, 2] > NEAREST_DEPTH).all():
        widgets.polygon(seen[::-1, :2], color, 0.16)
    drape(lens, widgets, ring, color, 0.95, closed=True, lift=lift)
    ahead = direction(block.facing)
    _pointer(lens, widgets, block.at + ahead * block.half_depth, ahead, color, lift)
    size = 0.25 * block.spacing * lens.camera.focal(lens.size)
    for x, y, depth in lens.project(block.dots(), lift).tolist() if has_dots else ():
        if depth > NEAREST_DEPTH and size / depth > 0.6:
            widgets.dot(x, y, min(size / depth, 5), color, 0.85)


def _draw_handle(session: Session, widgets: Widgets, block: Block) -> None:
    knob, lift = handle(session, block), session.lens.lift(block.at)
    stem = np.array([block.at + direction(block.facing) * block.half_depth, knob])
    drape(session.lens, widgets, stem, theme.BRASS, 1, lift=lift)
    x, y, depth = session.lens.project(knob, lift)[0]
    if depth > NEAREST_DEPTH:
        widgets.dot(x, y, 10, theme.INK, 0.6)
        widgets.dot(x, y, 9, theme.BRASS)
        widgets.icon(x, y, Icon.RESTART, theme.INK, 10)


def _arrow(lens: Lens, widgets: Widgets, start: Floats, end: Floats, color: Rgb) -> None:
    way = direction(bearing(end - start))
    neck = end - way * min(_head_length(lens, end), float(np.linalg.norm(end - start)))
    lifts = lens.lift([start, end])
    drape(lens, widgets, np.array([start, neck]), color, 0.9, lift=lifts)
    _pointer(lens, widgets, neck, way, color, lifts[1])


def _pointer(lens: Lens, widgets: Widgets, base: Floats, way: Floats, color: Rgb, lift: Floats) -> None:
    ahead = way * _head_length(lens, base)
    left = 0.7 * np.array([-ahead[1], ahead[0]])
    seen = lens.project([base + ahead, base - left, base + left], lift)
    if (seen[:, 2] > NEAREST_DEPTH).all():
        widgets.polygon(seen[:, :2], color, 0.95)


def _head_length(lens: Lens, place: Floats) -> float:
    return max(0.5, 16 * math.dist(lens.camera.eye, (*place, lens.camera.target[2])) / lens.camera.focal(lens.size))


def _draw_badges(session: Session, widgets: Widgets) -> None:
    moment, scenery = session.moment, session.scenery
    alive, centres, full = moment.alive, moment.centres, session.full_strength()
    if session.is_setting_up and session.draft and session.draft.scenario:
        # Reinforcements too, where they will come on.
        alive, centres = (
            full,
            np.array([herd.at for herd in compiled_of(session.draft.scenario).plan.herds]) / METRE,
        )
    seen = session.lens.project(centres, _BADGE_LIFT + session.lens.lift(centres))
    shown = np.flatnonzero((alive > 0) & (seen[:, :2] > 0).all(axis=1) & (seen[:, :2] < session.lens.size).all(axis=1))
    if len(shown) > _MOST_BADGES:
        shown = shown[np.isin(shown, session.selected[:_MOST_BADGES]) | (shown == session.hovered)]
    width, height = _BADGE
    session.badges = {}
    for herd in shown[np.argsort(-seen[shown, 2])].tolist():
        about, color = scenery.herds[herd], session.color(herd)
        x, bottom = seen[herd, 0], seen[herd, 1] - 8
        box = session.badges[herd] = (x - width / 2, bottom - height, width, height)
        is_routing, is_marked = moment.frame.herds["routing"][herd], herd in session.selected or herd == session.hovered
        edge = theme.BRASS if herd in session.selected else theme.WHITE if is_marked else theme.INK
        widgets.polygon([(x - 4, bottom), (x + 4, bottom), (x, bottom + 6)], edge, 0.85)
        widgets.fill(box, theme.PARCHMENT if is_routing else color, 0.95 if moment.alive[herd] else 0.45, 5)
        widgets.border(box, edge, 1 if is_marked else 0.7, 5, 2 if is_marked else 1)
        ink = theme.mixed(color, theme.INK, 0.3) if is_routing else theme.ink_on(color)
        widgets.icon(x, bottom - 14, Icon.FLAG if is_routing else theme.kind_icon(scenery.kinds[about.kind]), ink, 12)
        widgets.fill((x - 9, bottom - 6, 18, 3), theme.INK, 0.35)
        widgets.fill((x - 9, bottom - 6, 18 * alive[herd] / full[herd], 3), ink)


def _draw_name(session: Session, widgets: Widgets) -> Box | None:
    """Of the hovered herd, over its badge."""
    herd = session.hovered
    if herd is None or herd not in session.badges:
        return None
    left, top, width, _ = session.badges[herd]
    alive = session.full_strength() if session.is_setting_up else session.moment.alive
    text, x = f"{session.scenery.herds[herd].name}  \u00b7  {alive[herd]:,}", left + width / 2
    room = min(widgets.measure(text, 13).x, 240)
    widgets.fill(box := (x - room / 2 - 8, top - 26, room + 16, 21), theme.INK, 0.85, 5)
    widgets.text(x, top - 15.5, text, size=13, align=CENTRE, room=240)
    return box
