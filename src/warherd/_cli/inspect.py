from typing import Annotated

import typer

from warherd._cli import options
from warherd._cli.terminal import show, show_json, show_table

ModelName = Annotated[str, typer.Argument(metavar="MODEL", help="A .glb or .gltf file, or a built-in figure's name.")]


def inspect(
    model: ModelName,
    clip: Annotated[str | None, typer.Option(metavar="INDEX|NAME", help="Also measure a pose of this clip.")] = None,
    time: Annotated[float | None, typer.Option(metavar="S", help="The pose's time in the clip. Default: 0.")] = None,
    as_json: options.Json = False,
) -> None:
    """List a model's clips, parts and size."""
    from warherd._characters.description import describe
    from warherd._characters.loading import load_model

    found = describe(load_model(model), clip=clip, time=time)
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
    if missing := [state for state, indices in found["guess"].items() if not indices and state != "shoot"]:
        show(f"No clip found for {', '.join(missing)}; a kind's `clips` can name them")
    if pose := found.get("pose"):
        show("Pose: " + "; ".join(f"{name} ({triple(pose[name])})" for name in ("min", "max", "centroid")))
