"""The public `render`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from warherd._api.battle import Battle
from warherd._api.recording import Recording
from warherd._api.sources import opened_source
from warherd._battle.outputs import check_outputs_of
from warherd._battle.result import Result
from warherd._film.render import film
from warherd._film.request import Output, Span
from warherd._gpu.adapters import adapter_for_drawing
from warherd._scenario.scenario import Scenario
from warherd._scenario.scenes import scene_values
from warherd._storage.recording import RecordingFile
from warherd._support.arguments import Progress, check_progress
from warherd._support.files import check_outputs


def render(
    source: Scenario | Battle | Recording | str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    at: float | None = None,
    duration: float | None = None,
    size: Sequence[int] | str | None = None,
    camera: str | os.PathLike[str] = "auto",
    speed: float = 1.0,
    fps: float | None = None,
    overlay: bool | None = None,
    quality: str | None = None,
    seed: int | None = None,
    values: Mapping[str, Any] | None = None,
    device: str = "auto",
    progress: Progress | None = None,
    sound: bool | None = None,
) -> Result:
    """Write an .mp4, .gif or .png, and return how the battle ended or how it stood when the film did.

    The film starts at the battle's second `at` and lasts `duration` seconds, in each of which `speed` seconds pass.
    `camera` is "auto", "cinema", "overview", "follow:HERD" or a keyframe file. An .mp4 has `sound` unless that is
    False. A `Battle` is filmed on a copy, and does not move.
    """
    check_progress(progress)
    file = Output.checked(output, size, fps, overlay, sound)
    check_outputs([file.path], inputs=[Path(each) for each in (source, camera) if isinstance(each, str | os.PathLike)])
    span = Span.checked(file, at, duration, speed)
    adapter = adapter_for_drawing(device)
    scene, values = scene_values(values)
    with opened_source(source, values) as loaded:
        if not isinstance(loaded, RecordingFile):
            check_outputs_of(loaded if isinstance(loaded, Scenario) else loaded.scenario, [file.path])
        return film(
            loaded,
            file,
            span,
            scene=scene,
            camera=camera,
            quality=quality,
            seed=seed,
            device=device,
            adapter=adapter,
            progress=progress,
        )
