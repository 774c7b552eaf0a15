"""The public `view`."""

import os
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from warherd._api.battle import Battle, fight_of
from warherd._api.recording import Recording
from warherd._api.sources import opened_source
from warherd._battle.fight import Fight
from warherd._battle.result import Result
from warherd._characters.quality import quality_named
from warherd._film.display import why_no_window
from warherd._film.request import parse_size
from warherd._gpu.adapters import adapter_for_drawing, check_device
from warherd._gpu.device import open_gpu
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema import limits
from warherd._schema.errors import DeviceError, Error, InputError
from warherd._storage.recording import RecordingFile
from warherd._storage.sources import Source
from warherd._support.arguments import whole_number
from warherd._viewer.match import Match, blank_field, check_goes_on, match_for


def view(
    source: Scenario | Battle | Recording | str | os.PathLike[str] | None = None,
    *,
    seed: int | None = None,
    values: Mapping[str, Any] | None = None,
    device: str = "auto",
    size: Sequence[int] | str = (1280, 720),
    quality: str | None = None,
    paused: bool = False,
    setup: bool = False,
    play: str | None = None,
    general: str | None = None,
    sound: bool = True,
) -> Result | None:
    """Open the window, and return when it closes: with the result, if the battle on show has one.

    `source` may also name a built-in scenario, or a scenario, snapshot or recording file. With none, the field is
    blank. A `Battle` is fought on where it is, and left open at the tick last shown, or the one that decided it.
    `play` names your side. The others go to generals, whose skill is `general`: "easy", "normal" or "hard".
    Without `sound` it starts muted.
    """
    width, height = parse_size(size)
    if not (160 <= width <= 8192 and 90 <= height <= 8192):
        raise InputError(f"a window may be from 160x90 to 8192x8192, not {width}x{height}")
    with ExitStack() as stack:
        loaded: Source | Fight
        if source is None:
            loaded = blank_field(values)
            play = loaded.sides[0] if play is None else play
        elif isinstance(source, Battle):
            loaded = fight_of(source)
        else:
            loaded = stack.enter_context(opened_source(source, values))
        _check(loaded, seed, values, setup)
        match = _match(loaded, play, general, setup)
        if quality is not None:
            quality_named(quality)
        check_device(device)
        if lack := why_no_window():
            raise DeviceError(f"{lack}; `warherd render` makes a video without one")
        if sys.platform == "darwin" and threading.current_thread() is not threading.main_thread():
            raise Error("on macOS a window can be opened only from the main thread")
        adapter = adapter_for_drawing(device)
        if isinstance(loaded, Fight) and device == "auto":
            adapter = loaded.adapter or adapter

        from warherd._viewer.opening import show

        start = {"paused": paused, "setup": setup, "blank": source is None, "sound": bool(sound)}
        return show(loaded, open_gpu(adapter), seed, device, (width, height), quality, match, **start)


def _match(source: Source | Fight, play: str | None, general: str | None, setup: bool) -> Match | None:
    if play is None:
        if general is not None:
            raise InputError("general: is the skill of your opponent, so say which side you `play`")
        return None
    plan = compiled_of(source if isinstance(source, Scenario) else source.scenario).plan
    match = match_for(plan, play, general)
    if not isinstance(source, Scenario):
        check_goes_on(match, plan)
    elif len(plan.teams) == 1 and not plan.objectives and not setup:
        raise InputError(f"play: {match.side!r} has no enemy; open it in set-up, and raise one")
    return match


def _check(source: object, seed: int | None, values: object, setup: bool) -> None:
    if seed is not None:
        whole_number("the seed", seed, limits.MAX_SEED)
        if not isinstance(source, Scenario):
            raise InputError("a seed is for a scenario; a battle that has begun keeps its own")
    if setup and isinstance(source, RecordingFile):
        raise InputError("a recording cannot be set up; open it, and take command first")
    if values and isinstance(source, Fight):
        raise InputError("only a scenario's keys can be set, and this battle has begun")
