from pathlib import Path
from typing import Annotated

import typer

from warherd._cli import options
from warherd._cli.terminal import say, show, show_json, show_table

ModelName = Annotated[str, typer.Argument(metavar="MODEL", help="A .glb or .gltf file, or a built-in figure's name.")]
Animations = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="A further file, whose clips the model gains. Repeatable.")
]


def inspect(
    model: ModelName,
    clip: Annotated[str | None, typer.Option(metavar="INDEX|NAME", help="Also measure a pose of this clip.")] = None,
    time: Annotated[float | None, typer.Option(metavar="S", help="The pose's time in the clip. Default: 0.")] = None,
    animations: Animations = None,
    as_json: options.Json = False,
) -> None:
    """List a model's clips, parts and size, and the way that it faces."""
    from warherd._characters.description import describe
    from warherd._characters.loading import load_model

    description = describe(load_model(model), animations=animations or (), clip=clip, time=time)
    found = description.facts
    for warning in description.warnings:
        say(f"warning: {warning}")
    if as_json:
        show_json(found)
        return

    def triple(values: list[float], between: str = ", ") -> str:
        return between.join(f"{value:.5g}" for value in values)

    def states(index: int) -> str:
        return ", ".join(state for state, indices in found["guess"].items() if index in indices)

    if found["clips"]:
        rows = [
            (each["index"], each["name"], f"{each['seconds']:.2f}", states(each["index"])) for each in found["clips"]
        ]
        show_table(("clip", "name", "seconds", "guessed for"), rows)
        show("")
    show_table(("part", "vertices", "triangles"), [tuple(part.values()) for part in found["parts"]])
    show(f"\n{found['vertices']:,} vertices, {found['triangles']:,} triangles")
    show(f"Size in its own units (x, y up, z): {triple(found['size'], ' x ')}")
    for remark in description.remarks:
        show(remark)
    if pose := found.get("pose"):
        show("Pose: " + "; ".join(f"{name} ({triple(pose[name])})" for name in ("min", "max", "centroid")))
