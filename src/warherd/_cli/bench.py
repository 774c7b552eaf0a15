from typing import Annotated

import typer

from warherd._cli import options
from warherd._cli.terminal import progress_bar, show, show_json, show_table

_SHOWN_PASSES = ("scout", "act", "scan", "settle")


def bench(
    soldiers: Annotated[
        list[int] | None, typer.Option(min=128, max=4_000_000, help="Repeatable. Default: 8192 and 100000.")
    ] = None,
    scene: Annotated[
        list[str] | None,
        typer.Option(help="marching, engaged, mixed, melee or combined. Repeatable. Default: the first three."),
    ] = None,
    device: Annotated[list[str] | None, typer.Option(help="Repeatable. Default: cpu, and gpu if there is one.")] = None,
    rounds: Annotated[int, typer.Option(min=1, help="Each figure is the median of so many.")] = 3,
    frames: Annotated[bool, typer.Option("--frames", help="Time a 720p overview too.")] = False,
    as_json: options.Json = False,
) -> None:
    """Measure speed on this machine."""
    from warherd._gpu.adapters import list_adapters
    from warherd._lab.bench.timing import benchmark

    devices = device or ["cpu", *["gpu"] * bool(list_adapters())]
    scenes = scene or ["marching", "engaged", "mixed"]
    with progress_bar("timing") as report:
        rows = benchmark(scenes, soldiers or [8192, 100_000], devices, rounds, frames=frames, report=report)
    if as_json:
        show_json({"results": rows})
        return
    header = ["scene", "soldiers", "device", "ms/tick", "ns/soldier", *_SHOWN_PASSES, "other", *["ms/frame"] * frames]
    table = []
    for row in rows:
        tick, passes = row["seconds_per_tick"], {each["name"]: each["seconds"] for each in row["passes"]}
        shares = [passes[name] / sum(passes.values()) for name in _SHOWN_PASSES]
        cells = [row["scene"], row["soldiers"], row["device"]["adapter"] or "CPU engine", round(tick * 1e3, 2)]
        cells += [round(tick / row["soldiers"] * 1e9, 1), *(f"{share:.0%}" for share in (*shares, 1 - sum(shares)))]
        table.append([*cells, round(row["frame"]["seconds"] * 1e3, 1)] if frames else cells)
    show_table(header, table)
    show("Real time is 50 ms a tick. Every round, on every device, ended on the same digest.")
