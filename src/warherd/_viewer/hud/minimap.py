"""The field from above. Click to look there; right-click to send the selected herds."""

import numpy as np
from imgui_bundle import imgui

from warherd._film.boundaries import bright
from warherd._film.standings import claimants
from warherd._render.castle.works import castle_features
from warherd._viewer import theme
from warherd._viewer.controls import commanding
from warherd._viewer.lens import Floats, Lens
from warherd._viewer.session import Session
from warherd._viewer.theme import BAR_HEIGHT, MARGIN
from warherd._viewer.widgets import Widgets, panel

_LONGER_SIDE = 184
_RIM = 6
_CELL = 2  # points; soldiers in one cell are drawn as one
_MOST_CELLS = 1500
_STONE = {"wall": (170, 166, 156), "rampart": (214, 208, 194), "stairs": (150, 146, 138), "gate": (150, 100, 50)}


def draw_minimap(session: Session) -> None:
    field = np.array(session.scenery.size)
    extent = np.maximum(field * _LONGER_SIDE / field.max(), 24).round()
    scale, middle = extent / field * (1, -1), _RIM + extent / 2
    width, height = (extent + 2 * _RIM).tolist()
    left, top = session.lens.size[0] - MARGIN - width, session.lens.size[1] - 2 * MARGIN - BAR_HEIGHT - height
    with panel(session.fonts, "minimap", (left, top, width, height)) as widgets:
        box = (_RIM, _RIM, extent[0], extent[1])
        widgets.area("map", box)
        pointed = (widgets.pointer() - middle) / scale
        if imgui.is_item_active():
            session.rig.look_at(pointed)
        elif imgui.is_item_clicked(1):
            commanding.march_to(session, pointed)
        assert session.stage.map is not None
        widgets.lines.add_image(session.stage.map, *widgets.corners(box), col=theme.packed((165, 165, 165)))
        imgui.push_clip_rect(*widgets.corners(box), True)
        _draw_works(session, widgets, scale, middle)
        crowd = session.moment.crowd
        cells = ((crowd.position * scale + middle) // _CELL).astype(np.int64)
        _, firsts = np.unique(cells @ (1, _LONGER_SIDE), return_index=True)
        firsts = firsts[:: len(firsts) // _MOST_CELLS + 1]
        colors = [theme.packed(theme.mixed(side.color, theme.WHITE, 0.2)) for side in session.scenery.sides]
        paint = np.array(colors)[session.side_of]
        paint[session.selected] = theme.packed(theme.WHITE)
        corners = cells[firsts] * _CELL + (widgets.left, widgets.top)
        for (x, y), color in zip(corners.tolist(), paint[crowd.herd[firsts]].tolist(), strict=True):
            widgets.lines.add_rect_filled((x, y), (x + _CELL, y + _CELL), color)
        _draw_breaches(session, widgets, scale, middle)
        objectives = session.standings.objectives(session.moment.frame)
        for number, place in enumerate(session.scenery.places):
            sides = claimants(objectives, number)[0]
            ink = bright(session.scenery.sides[sides[0]].color) if len(sides) == 1 else theme.PARCHMENT
            widgets.path(place.outline * scale + middle, theme.INK, 0.5, 3.5, closed=True)
            widgets.path(place.outline * scale + middle, ink, 1, 1.5, closed=True)
        seen = _footprint(session.lens, 2 * field.max()) * scale + middle
        widgets.polygon(seen, theme.WHITE, 0.08)
        widgets.path(seen, theme.PARCHMENT, 0.8, 1.2, closed=True)
        imgui.pop_clip_rect()


def _draw_works(session: Session, widgets: Widgets, scale: Floats, middle: Floats) -> None:
    """With a gate in its side's colour."""
    scenery = session.scenery
    works = [scenery.features[number] for number in castle_features(scenery)]
    for feature in sorted(works, key=lambda feature: list(_STONE).index(feature.type)):
        corners = feature.outline[:: len(feature.outline) // 16 or 1] * scale + middle
        is_owned = feature.type == "gate" and feature.side is not None
        color = bright(scenery.sides[feature.side or 0].color) if is_owned else _STONE[feature.type]
        widgets.patch(corners, color)
        widgets.path(corners, color, 1, 1, closed=True)


def _draw_breaches(session: Session, widgets: Widgets, scale: Floats, middle: Floats) -> None:
    scenery, rows = session.scenery, session.lens.sections
    for section in () if rows is None else np.flatnonzero(rows["broken_at"]):
        heart = scenery.sections[section].heart * scale + middle
        widgets.dot(heart[0], heart[1], 3.5, theme.INK)
        for arm in ((2.5, 2.5), (2.5, -2.5)):
            widgets.path([heart - arm, heart + arm], theme.AMBER, 1, 1.3)


def _footprint(lens: Lens, farthest: float) -> Floats:
    """The ground that the corners of the picture show, taking it to be level."""
    camera, (width, height) = lens.camera, lens.size
    rays = np.array([camera.ray(corner, lens.size) for corner in ((0, 0), (width, 0), (width, height), (0, height))])
    drop = max(camera.eye[2] - float(lens.ground.height(*camera.target[:2])), 1)
    reach = drop / np.maximum(-rays[:, 2], drop / (farthest + camera.distance))
    return np.asarray(camera.eye[:2] + rays[:, :2] * reach[:, None])
