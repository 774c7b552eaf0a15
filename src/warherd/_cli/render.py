from pathlib import Path
from typing import Annotated

import typer

from warherd._cli import options
from warherd._cli.terminal import progress_bar, show, show_json


def render(
    source: Annotated[str, typer.Argument(metavar="SCENARIO|RECORDING", help="Or a built-in name, or a snapshot.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="F", help="An .mp4, .gif or .png.")],
    at: Annotated[float | None, typer.Option(metavar="S", help="The second of the battle to start at.")] = None,
    duration: Annotated[float | None, typer.Option(metavar="S", help="Of the film. Default: to the end.")] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="Default: 1280x720, or 640x360 for a .gif.")] = None,
    camera: Annotated[str, typer.Option(help="auto, cinema, overview, follow:HERD, or a keyframe file.")] = "auto",
    speed: Annotated[float, typer.Option(help="Under 1 is slow motion, and over 1 a time lapse.")] = 1.0,
    fps: Annotated[float | None, typer.Option(help="Frames a second. Default: 30, or 20 for a .gif.")] = None,
    overlay: Annotated[bool | None, typer.Option(help="Show the sides' strength. Default: not on a .png.")] = None,
    sound: Annotated[bool | None, typer.Option(help="Default: on for an .mp4, which alone can have it.")] = None,
    quality: Annotated[str | None, typer.Option(help="low, medium or high. Default: as suits the adapter.")] = None,
    seed: options.Seed = None,
    device: options.Device = "auto",
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Film a battle, or take its picture."""
    from warherd._api.render import render
    from warherd._scenario.settings import parse_settings

    with progress_bar(output.name) as progress:
        result = render(
            source,
            output,
            at=at,
            duration=duration,
            size=size,
            camera=camera,
            speed=speed,
            fps=fps,
            overlay=overlay,
            sound=sound,
            quality=quality,
            seed=seed,
            values=parse_settings(settings),
            device=device,
            progress=progress,
        )
    if as_json:
        show_json(result.to_dict())
    else:
        show(f"Wrote {output}")
