"""Along the top: the menu, the casualty plot, and notices."""

import math
import time

import numpy as np

from warherd._schema.units import TICKS_PER_SECOND
from warherd._viewer import saving, theme
from warherd._viewer.hud.teams import teams_height
from warherd._viewer.session import Notice, Session
from warherd._viewer.theme import MARGIN, Icon
from warherd._viewer.widgets import CENTRE, RIGHT, Widgets, panel

SIDE_WIDTH = 270  # of the panels at the left and the right
MENU_HEIGHT = 84
_PLOT_POINTS = 100


def clock(tick: float) -> str:
    minutes, seconds = divmod(int(tick) // TICKS_PER_SECOND, 60)
    return f"{minutes}:{seconds:02}"


def draw_menu(session: Session) -> None:
    with panel(session.fonts, "menu", (MARGIN, MARGIN, SIDE_WIDTH, MENU_HEIGHT)) as widgets:
        widgets.text(14, 23, session.scenery.name, size=19, face="heading", room=165)
        mode = "set-up" if session.is_setting_up else "battle" if session.timeline else "recording"
        widgets.caption(SIDE_WIDTH - 14, 24, mode, RIGHT)
        has_reasons = bool(session.moment.reasons) and not session.is_setting_up
        first = (12, 43, 110 - 34 * has_reasons, 30)
        if session.timeline is None:
            if widgets.button("take command", first, label="Take command", tip="Fight on from here, live"):
                session.chores.append(session.take_command)
        elif session.is_setting_up:
            for index, (label, tip) in enumerate((("Armies", "Place herds (F3)"), ("Field", "Draw the field (F3)"))):
                box = (12 + 74 * index, 43, 70, 30)
                if widgets.button(label.lower(), box, label=label, tip=tip, chosen=session.is_drawing == index):
                    session.take_up_pen(bool(index))
        elif widgets.button(
            "set up", first, icon=Icon.SET_UP, label="Set up", tip="Reset, and arrange the armies (F2)"
        ):
            session.chores.append(session.enter_setup)
        tip = "The generals' reasons, on the field (G)"
        if has_reasons and widgets.button(
            "reasons", (92, 43, 30, 30), icon=Icon.REASONS, tip=tip, chosen=session.shows_reasons
        ):
            session.toggle_reasons()
        x = 160 if session.is_setting_up else 126
        if widgets.button("save", (x, 43, 30, 30), icon=Icon.SAVE, tip="Save (Ctrl+S)"):
            session.dialog = "save"
        if widgets.button("screenshot", (x + 34, 43, 30, 30), icon=Icon.CAMERA, tip="Screenshot (P)"):
            saving.take_screenshot(session)
        tip = "Set a camera keyframe (K)"
        if not session.is_setting_up and widgets.button("keyframe", (194, 43, 30, 30), icon=Icon.FILM, tip=tip):
            saving.add_keyframe(session)
        if widgets.button("help", (228, 43, 30, 30), icon=Icon.HELP, tip="Controls (F1)"):
            session.toggle_dialog("help")


def draw_casualties(session: Session) -> None:
    moment, height = session.moment, 152
    with panel(
        session.fonts, "casualties", (session.lens.size[0] - MARGIN - SIDE_WIDTH, MARGIN, 270, height)
    ) as widgets:
        widgets.caption(14, 19, "casualties")
        history = moment.strength[: -(-moment.tick // TICKS_PER_SECOND)]
        stride = len(history) // _PLOT_POINTS + 1
        living = np.array([*history[::stride], moment.alive])
        # Measured from each herd's most so far, so that reinforcements are not counted before they come.
        lost = np.where(np.maximum.accumulate(living) > 0, session.counts, 0) - living
        # The living alone do not tell how many of the raised have fallen.
        lost = session.by_side(lost * ~session.is_risen)
        ticks = np.append(np.arange(len(living) - 1) * stride * TICKS_PER_SECOND, moment.tick)
        span, most = max(moment.tick, 10 * TICKS_PER_SECOND), _round_up(lost.max())
        left, top, width, depth = 14, 36, SIDE_WIDTH - 28, 72
        for share in (0, 0.5, 1):
            widgets.fill((left, top + depth * share, width, 1), theme.WHITE, 0.25 if share == 1 else 0.08)
        widgets.text(left, top + 9, f"{most:,}", theme.FADED, 11)
        widgets.text(left, top + depth + 9, "0:00", theme.FADED, 11)
        widgets.text(left + width, top + depth + 9, clock(span), theme.FADED, 11, align=RIGHT)
        if session.is_risen.any():
            widgets.text(left + width / 2, top + depth + 9, "not counting the raised", theme.FADED, 11, align=CENTRE)
        widgets.text(left + width, 19, f"{lost[-1].sum():,.0f} dead or fled", theme.FADED, 12, align=RIGHT)
        for side, losses in zip(session.scenery.sides, lost.T, strict=True):
            points = np.column_stack([left + width * ticks / span, top + depth * (1 - losses / most)])
            widgets.path(points, theme.legible(side.color), 1, 2)
            widgets.dot(points[-1, 0], points[-1, 1], 3, theme.legible(side.color))
        _draw_timing(session, widgets, height - 15)


def draw_notices(session: Session, widgets: Widgets) -> None:
    now, y = time.perf_counter(), 2 * MARGIN + teams_height(session.scenery)
    while session.notices and session.notices[0].until < now:
        session.notices.popleft()
    status = session.stage.window.status
    for notice in [*([Notice(status, False, math.inf)] if status else []), *session.notices]:
        if notice.until < now:
            continue
        width, height = widgets.measure(notice.text, wrap=440)
        x, alpha = (session.lens.size[0] - width) / 2, min(1, 3 * (notice.until - now))
        box = (x - 14, y, width + 28, height + 16)
        widgets.fill(box, theme.INK, 0.9 * alpha, 6)
        widgets.border(box, theme.BLOOD if notice.is_trouble else theme.BRASS, 0.7 * alpha, 6)
        widgets.paragraph(x, y + 8, notice.text, theme.PARCHMENT, 440, alpha)
        y += round(height) + 22


def _draw_timing(session: Session, widgets: Widgets, y: float) -> None:
    tick = f"tick {session.moment.tick:,}"
    tick += f" in {1000 * session.transport.tick_seconds:.1f} ms" if session.timeline else ""
    text = f"{tick}   \u00b7   frame in {1000 * session.frame_seconds:.0f} ms"
    widgets.text(SIDE_WIDTH / 2, y, text, theme.FADED, 12, align=CENTRE)


def _round_up(value: float) -> int:
    power = 10 ** (len(str(int(max(value, 10)))) - 1)
    return int(next(step * power for step in (1, 2, 3, 5, 10) if step * power >= value))
