from pathlib import Path
from typing import Annotated

import typer

from warherd._cli import options
from warherd._cli.inspect import Animations, ModelName
from warherd._cli.terminal import say, show


def bake(
    context: typer.Context,
    model: ModelName,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="F.png", help="The sheet. The rest go beside it.")],
    quality: Annotated[str | None, typer.Option(help="low, medium or high. Default: as suits the adapter.")] = None,
    height: Annotated[float | None, typer.Option(help="In metres. Default: 1.8, or a built-in figure's own.")] = None,
    forward: Annotated[
        str,
        typer.Option(
            help="The way that the model faces: +z, -z, +x or -x. Default: as its file shows.", show_default=False
        ),
    ] = "+z",
    hide: Annotated[list[str] | None, typer.Option(metavar="PART", help="A part to leave out. Repeatable.")] = None,
    clips: Annotated[
        list[str] | None,
        typer.Option("--clip", metavar="STATE=CLIP", help="Replaces a guess, as in run=Walk. Repeat it for variants."),
    ] = None,
    animations: Animations = None,
    marking: Annotated[str, typer.Option(help="How it shows its side's colour: sash, tint or none.")] = "sash",
    color: Annotated[str | None, typer.Option(help="The side's colour, as in '#c0392b'. Default: white.")] = None,
    device: options.Device = "auto",
) -> None:
    """Write a model's sprite sheet, with a JSON index beside it."""
    from warherd._characters.casting import parse_choices
    from warherd._characters.sheet import export_sheet
    from warherd._gpu.adapters import adapter_for_drawing
    from warherd._schema.scenery import ModelSpec

    told = None if options.is_left_out(context, "forward") else forward
    spec = ModelSpec(
        model, height, told, tuple(hide or ()), parse_choices(clips or []), tuple(animations or ()), marking
    )
    written = export_sheet(spec, output, adapter_for_drawing(device), quality=quality, color=color, announce=say)
    show(f"Wrote {', '.join(map(str, written))}")
