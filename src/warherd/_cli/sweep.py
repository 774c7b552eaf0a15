from pathlib import Path
from typing import Annotated

import typer

from warherd._cli import options
from warherd._cli.terminal import progress_bar, show, show_json, show_table

Seeds = Annotated[int, typer.Option(help="Battles at each point: seed to seed + N - 1.", metavar="N")]
Budget = Annotated[float | None, typer.Option(help="Resize each side's herds so that the side costs this much.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Fight on this Dask scheduler's workers.")]


def sweep(
    scenario: options.ScenarioName,
    seeds: Seeds = 100,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUES", help="A key with a,b,c or from:to:step; with --samples, from:to. Repeatable."
        ),
    ] = None,
    samples: Annotated[int | None, typer.Option(metavar="N", help="A Latin hypercube of N points, not a grid.")] = None,
    budget: Budget = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A CSV with a row for each battle. The sweep goes on from it.")
    ] = None,
    report: Annotated[Path | None, typer.Option(help="Write an HTML report.")] = None,
    scheduler: Scheduler = None,
    seed: options.Seed = None,
    device: options.Device = "auto",
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Fight many battles, and give win rates with their intervals."""
    from warherd._lab.axes import parse_variations
    from warherd._lab.notable import TITLES
    from warherd._lab.points import Subject
    from warherd._lab.study import design_sweep
    from warherd._lab.summary import SweepResult
    from warherd._lab.sweep import run_sweep
    from warherd._scenario.settings import parse_settings

    subject = Subject.of(scenario, parse_settings(settings))
    with progress_bar(subject.scenario.name) as progress:
        design = design_sweep(subject, parse_variations(vary), seeds=seeds, seed=seed, samples=samples, budget=budget)
        findings = run_sweep(
            design, device=device, output=output, report=report, scheduler=scheduler, progress=progress
        )
    if as_json:
        show_json(SweepResult(findings).to_dict())
        return
    show_table(*findings.table())
    for name, battle in findings.notable.items():
        if battle:
            show(f"\n{TITLES[name]}: {battle.story}\n  {battle.command}")
