"""Set-up mode: drawing, selecting, moving and removing features, and brushing the ground."""

import math
import time
from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui

from warherd._schema.errors import InputError
from warherd._viewer import field_edits
from warherd._viewer.controls.gesture import LEFT, Gesture, on_field
from warherd._viewer.draft import Draft
from warherd._viewer.field import shapes
from warherd._viewer.field.heights import Stroke
from warherd._viewer.field.pen import BRUSHES
from warherd._viewer.field.site import WALLS, Site
from warherd._viewer.field.sketch import Drag, anchor, sketch
from warherd._viewer.lens import Floats, Spot
from warherd._viewer.session import Session

_SNAP_POINTS = 12
_PICK_POINTS = 4
_LONGEST_FRAME = 0.25  # seconds that the brush counts
_REST = 0.8  # seconds
_MOST_STEPS = 32  # of the pointer that count in one frame
_BUILT = (*WALLS, "stairs", "gate")


def preview(session: Session, gesture: Gesture | None) -> None:
    tool = session.pen.tool
    if gesture and gesture.button != LEFT:
        return
    if tool in BRUSHES:
        _preview_brush(session, gesture)
    elif tool:
        _preview_sketch(session, tool, gesture)
    elif gesture is None:
        session.preview.hovered = None if session.pointer is None else _feature_at(session, session.pointer)
    elif moving := _moving(session, gesture):
        numbers, shift = moving
        features = (_site(session).features[n] for n in {*numbers, *_site(session).hangers_on(numbers)})
        session.preview.ghosts = [(each.outline + shift, each.height * (each.type in _BUILT)) for each in features]
    elif gesture.is_drag:
        session.box = gesture.box


def finish(session: Session, gesture: Gesture) -> None:
    pen = session.pen
    if gesture.button != LEFT:
        if (
            not gesture.is_drag
            and pen.tool not in BRUSHES
            and (number := _feature_at(session, gesture.spot)) is not None
        ):
            remove(session, [number])
    elif pen.tool in BRUSHES:
        if (stroke := _brush(session, gesture)) and stroke.has_changed:
            session.chores.append(lambda: _keep(session, stroke))
            session.preview.stroke = stroke
    elif pen.tool:
        if drag := _drag(session, gesture):
            tool, side = pen.tool, session.brush.side
            session.edit(lambda draft: field_edits.add(draft, sketch(tool, pen.nibs[tool], drag, draft.site, side)))
    elif moving := _moving(session, gesture):
        pen.selected = moving[0]
        session.edit(lambda draft: field_edits.move(draft, *moving), keeps_selection=True)
    else:
        _select(session, gesture)


def show_brushwork(session: Session, gesture: Gesture | None) -> None:
    """As a net, and as land once the brush has rested or been put down."""
    pen = session.pen
    session.preview.stroke = session.preview.stroke or pen.unshown
    is_due = time.perf_counter() > pen.shown_at or not (session.is_drawing and pen.tool in BRUSHES)
    if pen.unshown and is_due and not (gesture or session.chores):
        pen.unshown = None
        session.edit(lambda _: None, keeps_selection=True)


def remove(session: Session, numbers: Sequence[int]) -> None:
    def change(draft: Draft) -> None:
        if stairs := field_edits.remove(draft, numbers):
            session.tell(f"{'The stairs' if stairs == 1 else f'{stairs} flights of stairs'} that led up went too")

    if numbers:
        session.edit(change)


def turn(session: Session, degrees: float) -> None:
    if numbers := session.pen.selected:
        session.edit(lambda draft: field_edits.move(draft, numbers, np.zeros(2), degrees), keeps_selection=True)


def roll(session: Session, notches: float) -> None:
    """The wheel, under Shift."""
    if session.pen.selected:
        turn(session, 15 * notches)
    else:
        session.pen.widen(1.15**notches)


def select_all(session: Session) -> None:
    session.pen.tool, session.pen.selected = None, list(range(len(session.scenery.features)))


def _site(session: Session) -> Site:
    assert session.draft
    return session.draft.site


def _feature_at(session: Session, spot: Spot) -> int | None:
    if (hit := session.lens.hit(spot)) is None or hit.feature is not None:
        return hit and hit.feature
    return _site(session).at(hit.place, session.lens.metres(_PICK_POINTS, hit.place))


def _select(session: Session, gesture: Gesture) -> None:
    """A box takes what lies wholly in it."""
    pen = session.pen
    if gesture.is_drag:
        low, high = np.minimum(gesture.start, gesture.spot), np.maximum(gesture.start, gesture.spot)
        seen = (session.lens.project(feature.outline)[:, :2] for feature in session.scenery.features)
        taken = [number for number, corners in enumerate(seen) if ((low <= corners) & (corners <= high)).all()]
    else:
        taken = [] if (number := _feature_at(session, gesture.spot)) is None else [number]
        if gesture.shift and number in pen.selected:
            pen.selected = [each for each in pen.selected if each != number]
            return
    pen.selected = list(dict.fromkeys([*(pen.selected if gesture.shift else ()), *taken]))


def _moving(session: Session, gesture: Gesture) -> tuple[list[int], Floats] | None:
    """The features that a drag carries, and how far. A wall's end or a tower snaps to another."""
    lens, site = session.lens, _site(session)
    if not gesture.is_drag or (number := _feature_at(session, gesture.start)) is None:
        return None
    hit = lens.hit(gesture.start)
    assert hit
    start, end = (lens.level_with(spot, hit.height) for spot in (gesture.start, gesture.spot))
    if start is None or end is None:
        return None
    numbers = session.pen.selected if number in session.pen.selected else [number]
    shift = on_field(session, end) - start
    if imgui.get_io().key_shift:
        return numbers, shift
    if site.features[number].type in WALLS:
        for point in shapes.spine_of(site.features[number].outline) or ():
            joint = site.joint(point + shift, lens.metres(_PICK_POINTS, end), numbers)
            if joint is not None:
                return numbers, joint - point
    return numbers, (2 * shift).round() / 2


def _drag(session: Session, gesture: Gesture) -> Drag | None:
    if gesture.place is None:
        return None
    gesture.trail = gesture.trail or [on_field(session, gesture.place)]
    is_freehand = session.pen.nibs[session.pen.tool or ""].shape == "freehand"
    spots = [] if not gesture.is_drag else _steps(session, gesture) if is_freehand else [gesture.spot]
    for place in map(session.lens.under, spots):
        if place is not None and math.dist(place := on_field(session, place), gesture.trail[-1]) > 0.01:
            gesture.trail.append(place)
    return _drag_along(session, gesture.trail)


def _steps(session: Session, gesture: Gesture) -> list[Spot]:
    """Where the pointer has been since the last frame, so that a curve stays one however slow that was."""
    path = [spot for spot in session.stage.window.inbox.path[:-1] if imgui.is_mouse_pos_valid(spot)]
    return (
        [*path[:: len(path) // _MOST_STEPS + 1], gesture.spot] if not imgui.is_mouse_clicked(LEFT) else [gesture.spot]
    )


def _drag_along(session: Session, trail: Sequence[Floats]) -> Drag:
    return Drag(np.array(trail), session.lens.metres(_SNAP_POINTS, trail[-1]), imgui.get_io().key_shift)


def _preview_sketch(session: Session, tool: str, gesture: Gesture | None) -> None:
    shown, nib, site = session.preview, session.pen.nibs[tool], _site(session)
    if gesture:
        drag = _drag(session, gesture)
    else:
        place = None if session.pointer is None else session.lens.under(session.pointer)
        drag = None if place is None else _drag_along(session, [on_field(session, place)])
    if drag is None:
        return
    try:
        tables = sketch(tool, nib, drag, site, None)
    except InputError:
        shown.anchor = anchor(tool, drag.trail[0], drag, site)
        shown.trail = drag.trail if nib.shape == "freehand" and not drag.is_click else None
        return
    outlines = [shapes.outline_of(table) for table in tables]
    height = nib.keys.get("height", 0)
    if tool == "gate":
        hosts = site.near(outlines[0].mean(axis=0), 1, WALLS)
        height = height or max((site.features[number].height for number in hosts), default=3.2)
    shown.ghosts = [(outline, session.lens.lift(outline) if tool == "stairs" else height) for outline in outlines]
    if not drag.is_click:
        shown.label = _size_of(outlines)


def _size_of(outlines: Sequence[Floats]) -> str:
    corners = np.vstack(outlines)
    sides = np.hypot(*np.diff(corners[:3], axis=0).T) if len(corners) == 4 else np.ptp(corners, axis=0)
    return " \u00d7 ".join(f"{round(side, 1):g}" for side in sorted(sides, reverse=True)) + " m"


def _brush(session: Session, gesture: Gesture) -> Stroke | None:
    pen, spots = session.pen, _steps(session, gesture)
    assert pen.tool and session.draft
    for place in map(session.lens.ground_under, spots):
        if gesture.stroke and place is not None:
            gesture.stroke.carry_to(place, min(imgui.get_io().delta_time, _LONGEST_FRAME) / len(spots))
        elif place is not None:
            gesture.stroke = Stroke(session.draft.scenery, pen.tool, pen.brush_size, pen.strength, place, pen.unshown)
    return gesture.stroke


def _keep(session: Session, stroke: Stroke) -> None:
    assert session.draft
    field_edits.shape_ground(session.draft, stroke.heights)
    session.pen.unshown, session.pen.shown_at = stroke, time.perf_counter() + _REST


def _preview_brush(session: Session, gesture: Gesture | None) -> None:
    shown, spot = session.preview, gesture.spot if gesture else session.pointer
    shown.stroke = (gesture and _brush(session, gesture)) or shown.stroke
    if spot and (place := session.lens.ground_under(spot)) is not None:
        shown.ring = place, session.pen.brush_size / 2
        if gesture and shown.stroke:
            shown.label = f"{shown.stroke.rise(place[None])[0]:+.1f} m"
