from typing import Annotated, TypeVar

import typer

from warherd._cli import options
from warherd._cli.terminal import progress_bar, say, show, show_json, show_table
from warherd._schema.errors import InputError
from warherd._schema.limits import MAX_SOLDIERS

_SHOWN_PASSES = ("scout", "act", "scan", "settle")

T = TypeVar("T")


def bench(
    soldiers: Annotated[
        list[int] | None,
        typer.Option(
            min=128, max=MAX_SOLDIERS, help="Repeatable. Default: 8192 and 100000. With --gpu-check, the most to try."
        ),
    ] = None,
    scene: Annotated[
        list[str] | None,
        typer.Option(help="marching, engaged, mixed, melee, combined or reserves. Repeatable. Default: the first 3."),
    ] = None,
    device: Annotated[list[str] | None, typer.Option(help="Repeatable. Default: cpu, and gpu if there is one.")] = None,
    rounds: Annotated[int, typer.Option(min=1, help="Each figure is the median of so many.")] = 3,
    frames: Annotated[bool, typer.Option("--frames", help="Time a 720p overview too.")] = False,
    as_json: options.Json = False,
    gpu_check: Annotated[
        bool, typer.Option("--gpu-check", help="Check one GPU's digests and time it, for a bug report.")
    ] = False,
) -> None:
    """Measure speed on this machine."""
    if gpu_check:
        for name, given in (("--scene", scene), ("--frames", frames)):
            if given:
                raise InputError(f"--gpu-check chooses its own scene, and always times frames: leave out {name}")
        _check_gpu(
            _only("--device", device or ["gpu"]), _only("--soldiers", soldiers or [MAX_SOLDIERS]), rounds, as_json
        )
        return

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


def _only(option: str, values: list[T]) -> T:
    if len(values) > 1:
        raise InputError(f"--gpu-check takes only one {option}")
    return values[0]


def _check_gpu(device: str, most: int, rounds: int, as_json: bool) -> None:
    from dataclasses import asdict

    from warherd._lab.bench.gpu_check import Findings, check_gpu
    from warherd._lab.bench.gpu_report import closing_lines, lines_of

    # Each line goes out at once, even beside JSON, since a driver's crash takes the process with it.
    tell, findings = say if as_json else show, Findings.begin()
    steps = check_gpu(findings, device, most, rounds)
    try:
        for finding in steps:
            for line in lines_of(finding):
                tell(line)
    finally:
        for line in closing_lines(findings):
            tell(line)
        if as_json:
            show_json(asdict(findings))
    if findings.verdict != "passed":
        raise typer.Exit(1)
