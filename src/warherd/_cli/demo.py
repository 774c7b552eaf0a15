from pathlib import Path
from typing import Annotated

import typer

from warherd._cli import options
from warherd._cli.terminal import progress_bar, say, show
from warherd._schema.errors import InputError

SECONDS = 20
FPS = 24


def demo(
    context: typer.Context,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="F", help="Film it to this file, even with a display.")
    ] = None,
    seed: options.Seed = None,
    device: options.Device = "gpu",
    settings: options.Settings = None,
) -> None:
    """See a battle: in a window, or in battle.mp4 where none can be opened."""
    from warherd._film.display import why_no_window
    from warherd._gpu.adapters import adapter_for_drawing, adapter_for_simulation
    from warherd._scenario.scenario import compiled_of

    if output and output.suffix.lower() not in (".mp4", ".gif"):
        raise InputError(f"{output}: name an .mp4 or a .gif to write")
    scenario = options.load_scenario("clash", settings)
    drawing = adapter_for_drawing(device)
    if drawing.backend == "D3D12" and options.is_left_out(context, "device"):
        device = "auto"  # a first look should not wait minutes for Direct3D's compiler
    plan = compiled_of(scenario).plan
    fighting = adapter_for_simulation(device, plan.soldiers)
    engine = f"in compute shaders on {fighting.label}" if fighting else f"on the CPU engine, drawn by {drawing.label}"
    show(f"{scenario.name}: {plan.listed_soldiers:,} soldiers, simulated {engine}")
    if output is None:
        if not (lack := why_no_window()):
            from warherd._api.view import view

            view(scenario, seed=seed, device=device)
            return
        say(lack)

    from warherd._api.render import render

    output = output or Path("battle.mp4")
    say(f"filming {SECONDS} s of it" + ("; without a GPU this takes a minute or two" if drawing.software else ""))
    with progress_bar(output.name) as progress:
        render(
            scenario, output, camera="cinema", duration=SECONDS, fps=FPS, seed=seed, device=device, progress=progress
        )
    show(f"Wrote {output}")
