"""A battle or a recording to a video or a picture."""

import logging
import os
from contextlib import ExitStack, closing
from dataclasses import replace

from warherd._battle.checkpoint import opening_of
from warherd._battle.result import Result, headline_of
from warherd._film.clock import tick_showing
from warherd._film.encoder import encoding, encoding_with_sound
from warherd._film.footage import Footage, LiveFootage, RecordedFootage
from warherd._film.overlay import Overlay
from warherd._film.plan import Plan, Planner
from warherd._film.request import Output, Span
from warherd._film.soundtrack import Soundtrack
from warherd._gpu.adapters import Adapter
from warherd._gpu.device import open_gpu
from warherd._render import Renderer
from warherd._scenario.scenario import Scenario
from warherd._scenario.scenes import Values, changed_scene
from warherd._schema import limits
from warherd._schema.errors import InputError
from warherd._schema.frame import Frame
from warherd._storage.recording import RecordingFile
from warherd._storage.sources import Source
from warherd._support.arguments import Progress, whole_number
from warherd._support.interruption import Interruption

_PLANNED = 0.12  # its share of the progress bar


def film(
    source: Source,
    output: Output,
    span: Span,
    *,
    scene: Values,
    camera: str | os.PathLike[str],
    quality: str | None,
    seed: int | None,
    device: str,
    adapter: Adapter,
    progress: Progress | None,
) -> Result:
    """`device` fights the battle, and `adapter` draws it. `scene` changes keys of its own."""
    report = progress or (lambda done, total: None)
    with ExitStack() as stack:
        footage, present = _footage_of(source, seed, device)
        stack.enter_context(closing(footage))
        footage.scenery = replace(footage.scenery, scene=changed_scene(footage.scenery.scene, scene))
        planner = Planner(footage, present, source if isinstance(source, RecordingFile) else None, output, span, camera)
        announce = logging.getLogger("warherd").info
        renderer = stack.enter_context(
            Renderer(open_gpu(adapter), footage.scenery, output.size, quality, announce=announce)
        )
        track = None
        if output.sound:
            track = stack.enter_context(closing(Soundtrack(footage.scenery, renderer.ground, renderer.gpu, output.fps)))
        plan = planner.plan(renderer.ground, lambda share: report(_PLANNED * share, 1))
        _draw(plan, footage, renderer, track, output, report)
        return footage.standing(plan.last_tick)


def _draw(
    plan: Plan, footage: Footage, renderer: Renderer, track: Soundtrack | None, output: Output, progress: Progress
) -> None:
    gpu = renderer.gpu
    overlay = Overlay(footage.scenery, output.size, renderer.ground) if output.overlay else None
    frame: Frame | None = None
    file, hurried = (output.path, output.size, output.fps), gpu.adapter.software
    with Interruption() as stop, ExitStack() as stack:
        if track:
            write, write_sound = stack.enter_context(encoding_with_sound(*file, hurried=hurried))
        else:
            write = stack.enter_context(encoding(*file, hurried=hurried))
        for number in range(plan.frames):
            second = plan.second(number)
            tick, fraction = tick_showing(second)
            if frame is None or frame.tick != tick:
                frame = footage.frame(tick, gpu)
            camera = plan.camera(number)
            picture = renderer.picture(frame, camera, fraction)
            if overlay:
                result = footage.outcome()
                caption = headline_of(result) if result and tick >= result.ticks else ""
                picture = overlay.draw(picture, frame, camera, second, caption)
            write(picture)
            if track:
                write_sound(track.under(plan, number, frame, camera))
            with stop.between_frames():
                progress(_PLANNED + (1 - _PLANNED) * (number + 1) / plan.frames, 1)
            if stop.wanted:
                logging.getLogger("warherd").info(f"stopped; {output.path} gets the {number + 1:,} frames so far")
                break


def _footage_of(source: Source, seed: int | None, device: str) -> tuple[Footage, int]:
    """With the tick at which it stands."""
    if isinstance(source, Scenario):
        seed = source.seed if seed is None else whole_number("the seed", seed, limits.MAX_SEED)
        return LiveFootage(opening_of(source, seed), device), 0
    if seed is not None:
        raise InputError("seed: a battle that has begun keeps its own")
    if isinstance(source, RecordingFile):
        return RecordedFootage(source), source.first_tick
    return LiveFootage(source, device), source.state.tick
