"""Along the bottom: play, step, speed and the timeline."""

import numpy as np
from imgui_bundle import imgui

from warherd._schema.units import TICKS_PER_SECOND
from warherd._viewer import theme
from warherd._viewer.hud.top import clock
from warherd._viewer.playback.transport import SPEEDS
from warherd._viewer.session import Session
from warherd._viewer.theme import BAR_HEIGHT, MARGIN, Icon
from warherd._viewer.widgets import CENTRE, Box, Widgets, panel

_GROWTH = 30 * TICKS_PER_SECOND  # a live timeline lengthens by doubling this
_COLUMNS = 160


def bar_box(session: Session) -> Box:
    width, height = session.lens.size
    return MARGIN, height - MARGIN - BAR_HEIGHT, width - 2 * MARGIN, BAR_HEIGHT


def timeline_span(session: Session) -> int:
    """The ticks from one end of the timeline to the other."""
    length = max(1, session.moment.last - session.transport.course.first)
    return _GROWTH << ((length - 1) // _GROWTH).bit_length() if session.timeline else length


def draw_bar(session: Session) -> None:
    transport, box = session.transport, bar_box(session)
    with panel(session.fonts, "bar", box) as widgets:
        if widgets.button("restart", (12, 13, 30, 30), icon=Icon.RESTART, tip="Back to the start (R)"):
            session.restart()
        if widgets.button("step back", (46, 13, 30, 30), icon=Icon.STEP_BACK, tip="One tick back (,)"):
            transport.step(-1)
        icon, tip = (Icon.PAUSE, "Pause (Space)") if transport.playing else (Icon.PLAY, "Play (Space)")
        if widgets.button("play", (80, 10, 48, 36), icon=icon, tip=tip, chosen=not transport.playing):
            session.toggle_play()
        if widgets.button("step", (132, 13, 30, 30), icon=Icon.STEP, tip="One tick on (.)"):
            transport.step(1)
        widgets.text(202, 28, clock(session.moment.tick), size=20, face="bold", align=CENTRE)
        icon, tip = (Icon.SOUND, "Mute (O)") if session.speaker.is_on else (Icon.MUTED, "Sound on (O)")
        if widgets.button("sound", (box[2] - 42, 13, 30, 30), icon=icon, tip=tip):
            session.toggle_sound()
        right = box[2] - 178
        _draw_timeline(session, widgets, (246, 8, right - 262, 40))
        is_slowest, is_fastest = transport.speed == SPEEDS[0], transport.speed == SPEEDS[-1]
        if widgets.button("slower", (right, 13, 30, 30), icon=Icon.MINUS, tip="Slower (-)", enabled=not is_slowest):
            transport.change_speed(-1)
        if widgets.button("faster", (right + 96, 13, 30, 30), icon=Icon.PLUS, tip="Faster (+)", enabled=not is_fastest):
            transport.change_speed(1)
        lags = transport.playing and transport.reached_speed < 0.8 * transport.speed
        widgets.text(right + 63, 28 - 6 * lags, f"{transport.speed:g}\u00d7", size=17, face="bold", align=CENTRE)
        if lags:
            widgets.text(right + 63, 39, f"at {transport.reached_speed:.2g}\u00d7", theme.BLOOD, 11, align=CENTRE)


def _draw_timeline(session: Session, widgets: Widgets, box: Box) -> None:
    transport, moment = session.transport, session.moment
    left, top, width, height = box
    first, span, depth = transport.course.first, timeline_span(session), height - 12

    def x_of(tick: float) -> float:
        return left + width * (tick - first) / span

    widgets.area("timeline", (left - 6, top, width + 12, height))
    pointed = min(max(round(first + span * (widgets.pointer()[0] - left) / width), first), moment.last)
    if imgui.is_item_active() or imgui.is_item_deactivated():
        transport.play(False)
        if pointed != (moment.tick if transport.heading_for is None else transport.heading_for):
            transport.seek(pointed)
    elif imgui.is_item_hovered():
        imgui.set_tooltip(clock(pointed))
    widgets.fill((left, top, width, depth), theme.INK, 0.9, 3)
    _draw_strength(session, widgets, (left, top + 2, x_of(moment.last) - left, depth - 2))
    widgets.fill((x_of(moment.tick), top, x_of(moment.last) - x_of(moment.tick), depth), theme.INK, 0.55)
    step = TICKS_PER_SECOND * next((s for s in (5, 10, 30, 60, 300, 600) if span <= 240 * s), span // 12_000 * 60 + 60)
    for tick in range(-(-first // step) * step, first + span + 1, step):
        widgets.fill((x_of(tick), top + depth - 3, 1, 5), theme.FADED, 0.6)
        widgets.text(x_of(tick), top + depth + 9, clock(tick), theme.FADED, 11, align=CENTRE)
    for x in {x_of(order.tick) // 1 for order in moment.orders if order.tick >= first}:
        widgets.polygon([(x - 4, top), (x + 4, top), (x, top + 7)], theme.WHITE)
    for key in session.keyframes:
        if first <= key.time * TICKS_PER_SECOND <= first + span:
            x, y = x_of(key.time * TICKS_PER_SECOND), top + depth / 2
            widgets.polygon([(x, y - 5), (x + 5, y), (x, y + 5), (x - 5, y)], theme.FROST)
    head = x_of(moment.tick if transport.heading_for is None else transport.heading_for)
    widgets.fill((head - 2.5, top - 3, 5, depth + 6), theme.BRASS, 1, 2.5)


def _draw_strength(session: Session, widgets: Widgets, box: Box) -> None:
    """What is left of each side, stacked, so that the fighting can be found at a glance."""
    left, top, width, height = box
    seconds = session.moment.strength[session.transport.course.first // TICKS_PER_SECOND :]
    if not seconds:
        return
    living = session.by_side(seconds[:: len(seconds) * len(session.scenery.sides) // (2 * _COLUMNS) + 1])
    heights = (living / session.standings.full).clip(max=1) * height / len(session.scenery.sides)
    tops, scale = top + height - heights.cumsum(axis=1), session.stage.window.scale
    # On whole pixels, or the columns would show their seams.
    edges = (np.linspace(left, left + width, len(living) + 1) + widgets.left) * scale // 1 / scale - widgets.left
    for index, side in enumerate(session.scenery.sides):
        color = theme.legible(side.color)
        for x, y, wide, tall in np.column_stack(
            [edges[:-1], tops[:, index], np.diff(edges), heights[:, index]]
        ).tolist():
            widgets.fill((x, y, wide, tall), color, 0.7)
