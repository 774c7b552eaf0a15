"""One frame after another, until the window closes."""

import time

from imgui_bundle import imgui

from warherd._schema.errors import Error
from warherd._viewer.controls.keys import read_keys
from warherd._viewer.controls.mouse import Mouse
from warherd._viewer.hud import (
    bar,
    card,
    dialogs,
    features,
    marks,
    minimap,
    muster,
    opponent,
    result,
    setup_bar,
    teams,
    tools,
    top,
)
from warherd._viewer.lens import Lens
from warherd._viewer.session import Session
from warherd._viewer.theme import MARGIN
from warherd._viewer.widgets import Widgets

_IDLE_WAIT = 0.25  # seconds


class Loop:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.mouse = Mouse()
        self.save_dialog: dialogs.SaveDialog | None = None
        self._last_frame = self._due = time.perf_counter()

    def run(self) -> None:
        while not self.session.is_closing:
            self.turn()

    def turn(self) -> None:
        session, window = self.session, self.session.stage.window
        is_resting = window.is_hidden or not self.has_news()
        if is_resting:
            window.poll(_IDLE_WAIT)
            self._last_frame = time.perf_counter() - 1 / window.refresh_rate
        else:
            # Waiting here, and not for the display while presenting, leaves the device free for the battle.
            self._due = max(self._due + 1 / window.refresh_rate, time.perf_counter())
            time.sleep(max(0, self._due - time.perf_counter()))
            window.poll()
        if session.transport.failure:
            raise session.transport.failure
        if window.was_asked_to_close():
            session.ask_to_close()
            window.frames_owed += 2
        if window.is_hidden:
            session.transport.play(False)
        elif self.has_news() or window.missed_a_frame:
            with session.transport.turns.for_a_picture() as can_draw:
                self._frame(can_draw)
        session.speaker.aim(
            session.rig.camera, lambda: session.transport.playing and session.transport.heading_for is None
        )
        while session.chores:
            window.frames_owed += 2
            self.mouse.cancel()  # The herd that it holds may be about to go.
            try:
                session.chores.popleft()()
            except (Error, OSError) as error:
                session.tell(error, is_trouble=True)

    def has_news(self) -> bool:
        """Whether the next frame could differ from the last. A still window costs nothing."""
        session = self.session
        moment = session.latest()
        is_stirring = session.transport.playing or session.rig.is_moving or session.stage.fraction < 1
        is_in_use = session.stage.window.is_in_use or imgui.get_io().want_text_input
        return is_stirring or is_in_use or bool(session.notices or session.pen.unshown) or moment is not session.moment

    def _frame(self, can_draw: bool) -> None:
        """The mouse and the keys are obeyed even while a slow tick has the device."""
        session, stage, now = self.session, self.session.stage, time.perf_counter()
        seconds, self._last_frame = now - self._last_frame, now
        session.refresh()
        is_steered = bool(stage.window.inbox.held or self.mouse.gesture)
        session.transport.camera_is_moving = is_steered or (session.rig.is_moving and session.rig.following is None)
        session.rig.update(seconds)
        if can_draw:
            with stage.gpu.guarded():
                stage.fit()
                stage.draw(session.latest(), session.rig.camera, session.selected)
        pixels = stage.window.begin_frame(seconds)
        width, height = imgui.get_io().display_size
        size = round(width), round(height)
        session.lens = Lens(session.rig.camera, stage.renderer.works, size, session.moment.frame.sections)
        self.mouse.update(session)
        read_keys(session, self.mouse)
        self._draw_panels(stage.backdrop())
        if not can_draw:
            stage.screen.skip()
            return
        stage.screen.present(pixels)
        session.frame_seconds += 0.2 * (time.perf_counter() - now - session.frame_seconds)
        session.transport.frame_seconds = max(session.frame_seconds, 1 / 60)

    def _draw_panels(self, backdrop: Widgets) -> None:
        session = self.session
        if session.shows_panels:
            marks.draw_marks(session, backdrop)
            features.draw_features(session, backdrop)
            top.draw_menu(session)
            teams.draw_teams(session)
            minimap.draw_minimap(session)
            if session.is_setting_up and session.draft:
                (tools.draw_tools if session.is_drawing else muster.draw_muster)(session, session.draft)
                setup_bar.draw_setup_bar(session, session.draft)
                if session.match and not session.is_drawing:
                    opponent.draw_opponent(session, session.draft, session.match)
            else:
                top.draw_casualties(session)
                bar.draw_bar(session)
            card.draw_card(session, MARGIN + (top.SIDE_WIDTH + MARGIN) * session.is_setting_up)
            outcome = session.moment.result
            if outcome and outcome.reason and session.shows_result and not session.dialog:
                result.draw_result(session, outcome)
            elif session.match and session.is_briefing:
                opponent.draw_briefing(session, session.match)
        else:
            session.badges = {}
        self.save_dialog = (self.save_dialog or dialogs.SaveDialog(session)) if session.dialog == "save" else None
        if self.save_dialog:
            self.save_dialog.draw(session)
        elif session.dialog == "help":
            dialogs.draw_help(session)
        elif session.dialog == "quit":
            dialogs.draw_quit(session)
        top.draw_notices(session, Widgets(session.fonts, imgui.get_foreground_draw_list()))
