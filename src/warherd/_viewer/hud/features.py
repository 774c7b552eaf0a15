"""Marks on features and on the ground: what is being drawn or is selected, the brush, and a section's damage."""

import numpy as np

from warherd._render.outlines import area
from warherd._scenario.scenario import compiled_of
from warherd._schema.scenery import Feature
from warherd._viewer import theme
from warherd._viewer.field.heights import Stroke
from warherd._viewer.field.shapes import outline_of
from warherd._viewer.hud.drape import NEAREST_DEPTH, drape, runs_of
from warherd._viewer.lens import Floats, Lens, Spot
from warherd._viewer.session import Session
from warherd._viewer.theme import Rgb
from warherd._viewer.widgets import Widgets

_MOST_MARKED = 60
_MESH_LINES = 36
_UPRIGHTS = 8
_COLORS = {"water": theme.FROST, "forest": (150, 225, 130)}


def draw_features(session: Session, widgets: Widgets) -> None:
    if session.is_drawing:
        _draw_preview(session, widgets)
    elif session.pointer and not session.is_setting_up and session.scenery.sections:
        _draw_damage(session, widgets, session.pointer)


def _draw_preview(session: Session, widgets: Widgets) -> None:
    lens, shown, features = session.lens, session.preview, session.scenery.features
    for number in session.pen.selected[:_MOST_MARKED]:
        _draw_solid(lens, widgets, features[number].outline, _heights_of(features[number]), theme.BRASS, 1)
    if shown.hovered is not None and shown.hovered not in session.pen.selected:
        _draw_solid(
            lens, widgets, features[shown.hovered].outline, _heights_of(features[shown.hovered]), theme.WHITE, 0.6
        )
    color = _COLORS.get(session.pen.tool or "", theme.WHITE)
    for outline, height in shown.ghosts[:_MOST_MARKED]:
        _draw_solid(lens, widgets, outline, np.full(len(outline), height), color, 1)
    if shown.trail is not None:
        drape(lens, widgets, shown.trail, color, 1)
    if shown.anchor is not None:
        x, y, depth = lens.project(shown.anchor, lens.works.at(shown.anchor[None])[2])[0]
        if depth > NEAREST_DEPTH:
            widgets.dot(x, y, 6, theme.INK, 0.6)
            widgets.dot(x, y, 4.5, theme.BRASS)
    if shown.stroke:
        _draw_mesh(lens, widgets, shown.stroke)
    if shown.ring:
        centre, radius = shown.ring
        for share, alpha in ((1, 1), (0.5, 0.4)):
            ring = outline_of({"circle": [*centre, share * radius]})
            drape(
                lens,
                widgets,
                ring,
                theme.BRASS,
                alpha,
                closed=True,
                lift=shown.stroke.rise(ring) if shown.stroke else 0,
            )
    if shown.label and session.pointer:
        _draw_label(widgets, session.pointer, shown.label)


def _heights_of(feature: Feature) -> Floats:
    """At its corners."""
    if ramp := feature.ramp:
        run = np.subtract(ramp.head, ramp.foot)
        return np.interp((feature.outline - ramp.foot) @ run, (0, float(run @ run)), (ramp.low, feature.height))
    return np.full(len(feature.outline), feature.height * (feature.type in ("wall", "rampart", "gate")))


def _draw_solid(lens: Lens, widgets: Widgets, outline: Floats, heights: Floats, color: Rgb, alpha: float) -> None:
    feet, tops = lens.project(outline), lens.project(outline, heights)
    if (np.minimum(feet, tops)[:, 2] > NEAREST_DEPTH).all():
        if len(outline) <= 64:
            widgets.patch(tops[:: 1 if area(tops[:, :2]) > 0 else -1, :2], color, 0.25 * alpha)
        for corner in range(0, len(outline), max(1, len(outline) // _UPRIGHTS)) if heights.any() else ():
            widgets.path([feet[corner, :2], tops[corner, :2]], color, 0.6 * alpha, 1.5)
    if heights.any():
        drape(lens, widgets, outline, color, 0.5 * alpha, closed=True, lift=-0.4)
    drape(lens, widgets, outline, color, alpha, closed=True, lift=heights - 0.4)


def _draw_mesh(lens: Lens, widgets: Widgets, stroke: Stroke) -> None:
    """The ground as the stroke would leave it. The land itself follows when the brush rests."""
    low, high = stroke.box
    pitch = stroke.radius / 4 * np.ceil((high - low).max() / _MESH_LINES / (stroke.radius / 4))
    x, y = (np.arange(low[n] // pitch, high[n] // pitch + 2) * pitch for n in range(2))
    places = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    rise = stroke.rise(places)
    seen = lens.project(places, rise).reshape(len(y), len(x), 3)
    is_moved = np.pad(np.abs(rise).reshape(len(y), len(x)) > 0.01, 1)
    is_shown = is_moved[:-2, 1:-1] | is_moved[2:, 1:-1] | is_moved[1:-1, :-2] | is_moved[1:-1, 2:]
    seen[~is_shown, 2] = 0
    for line in (*seen, *seen.swapaxes(0, 1)):
        for run in runs_of(line):
            widgets.path(run, theme.PARCHMENT, 0.7, 1.2)


def _draw_damage(session: Session, widgets: Widgets, spot: Spot) -> None:
    lens, scenery = session.lens, session.scenery
    left, top, width, height = session.badges.get(-1 if session.hovered is None else session.hovered, (0, 0, 0, 0))
    if (left < spot[0] < left + width and top < spot[1] < top + height) or (hit := lens.hit(spot)) is None:
        return
    number = int(lens.works.at(hit.place[None])[0][0]) if hit.feature is None else hit.feature
    if number < 0 or (section := int(lens.works.nearest_section(number, hit.place[None])[0])) < 0:
        return
    feature, rows = scenery.features[number], lens.sections
    if feature.type == "stairs":
        return
    name = session.timeline and compiled_of(session.timeline.battle.scenario).plan.ground.features[number].name
    owner = "" if feature.side is None else f" of {scenery.sides[feature.side].name}"
    title = name or f"{feature.type.capitalize()}{owner}"
    damage, is_broken = (0, False) if rows is None else (int(rows["damage"][section]), rows["broken_at"][section] != 0)
    if not scenery.sections[section].breaks:
        _draw_label(widgets, spot, f"{title}  \u00b7  never breaks")
    elif is_broken:
        _draw_label(widgets, spot, f"{title}  \u00b7  broken")
    else:
        _draw_label(widgets, spot, f"{title}  \u00b7  {f'{damage}% damaged' if damage else 'whole'}", 1 - damage / 100)


def _draw_label(widgets: Widgets, spot: Spot, text: str, share: float | None = None) -> None:
    x, y, room = spot[0] + 16, spot[1] + 14, min(widgets.measure(text, 13).x, 300)
    widgets.fill((x, y, room + 16, 21 if share is None else 30), theme.INK, 0.85, 5)
    widgets.text(x + 8, y + 10.5, text, size=13, room=300)
    if share is not None:
        widgets.fill((x + 8, y + 21, room, 4), theme.LIT, 1, 2)
        widgets.fill((x + 8, y + 21, room * share, 4), theme.BRASS if share > 0.3 else theme.BLOOD, 1, 2)
