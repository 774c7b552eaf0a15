"""Opening the window's parts in order, and closing them in the reverse."""

import warnings
from contextlib import ExitStack, closing
from typing import Any

from warherd._battle.checkpoint import Checkpoint
from warherd._battle.fight import Fight
from warherd._battle.result import Result
from warherd._gpu.device import Gpu
from warherd._render.camera import Size
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema.errors import BattleWarning
from warherd._storage.recording import RecordingFile
from warherd._storage.sources import Source
from warherd._support.announcements import announcements
from warherd._viewer.draft import Draft
from warherd._viewer.loop import Loop
from warherd._viewer.match import Match
from warherd._viewer.playback.reel import Reel
from warherd._viewer.playback.timeline import Timeline
from warherd._viewer.screen import Screen, needs_opengl_window
from warherd._viewer.session import Session
from warherd._viewer.speaker import NO_DEVICE, Speaker
from warherd._viewer.stage import Stage
from warherd._viewer.window import Window, connect_to_display


def show(
    source: Source | Fight,
    gpu: Gpu,
    seed: int | None,
    device: str,
    size: Size,
    quality: str | None,
    match: Match | None,
    *,
    paused: bool,
    setup: bool,
    blank: bool,
    sound: bool,
) -> Result | None:
    if isinstance(source, RecordingFile):
        scenery = source.scenery
    else:
        scenery = compiled_of(source if isinstance(source, Scenario) else source.scenario).scenery
    named: tuple[Any, ...] = (scenery, *scenery.sides, *scenery.kinds, *scenery.herds)
    names = "".join([*(each.name for each in named), *scenery.teams, *scenery.tint_names])
    names += "".join(each.text for each in scenery.objectives)
    draft = None
    if match and isinstance(source, Scenario):
        draft = Draft(source, source.seed if seed is None else seed, blank=blank)
        source = match.staged(draft.scenario or source)
    connect_to_display()
    with ExitStack() as stack:

        def open_course() -> Timeline | Reel:
            if isinstance(source, RecordingFile):
                return Reel(source)
            if isinstance(source, Fight):
                return Timeline(source)
            if isinstance(source, Checkpoint):
                return Timeline(stack.enter_context(Fight.resume(source, device)))
            return Timeline(stack.enter_context(Fight.begin(source, seed=seed, device=device)))

        title = f"{scenery.name} - warherd"
        window = stack.enter_context(closing(Window(title, size, opengl=needs_opengl_window(gpu))))
        stack.enter_context(gpu.while_kept_waiting(window.poll))
        stack.enter_context(announcements(window.announce))
        screen = stack.enter_context(closing(Screen(window, gpu)))
        stage = stack.enter_context(closing(Stage(window, screen, gpu, quality, names)))
        course = stage.work(open_course, "Mustering the armies")
        if isinstance(source, Fight) and isinstance(course, Timeline):
            stack.callback(course.leave_the_pursuit)
        speaker = stack.enter_context(closing(Speaker(sound)))
        lacks_sound = sound and not stage.work(speaker.open, "Mustering the armies")
        session = stack.enter_context(closing(Session(stage, speaker, course, device, match, draft)))
        stack.callback(speaker.close)  # at once, whatever else has to be waited for
        stack.callback(window.hide)  # the battle's thread may have a long compile to finish
        stack.enter_context(warnings.catch_warnings())
        _show_warnings_in(session)
        if lacks_sound:
            session.tell(NO_DEVICE)
        if draft and blank:
            session.enter_setup()
            session.take_in_hand(next(iter(draft.kinds)))
            session.tell("Click the field to buy your herds, or press F3 to draw it. Then raise an enemy", seconds=12)
        elif setup:
            session.enter_setup()
        elif match and session.timeline:
            if not session.is_briefing:
                session.tell(f"You command {match.side}. Space goes on")
        else:
            session.transport.play(not paused)
            hint = "Click a herd, then right-click to command it" if session.timeline else "Drag the timeline to seek"
            session.tell(f"{hint}. F1 lists the controls")
        Loop(session).run()
    return session.transport.course.result


def _show_warnings_in(session: Session) -> None:
    show_elsewhere = warnings.showwarning

    def show_warning(message: Warning | str, category: type[Warning], *rest: Any, **options: Any) -> None:
        if issubclass(category, BattleWarning):
            session.tell(message, is_trouble=True)
        show_elsewhere(message, category, *rest, **options)

    warnings.showwarning = show_warning
