from pathlib import Path
from typing import Annotated

import typer

from warherd._cli import options
from warherd._cli.sweep import Scheduler, Seeds
from warherd._cli.terminal import progress_bar, show, show_json, show_table

_MOST_DRAWN = 8


def matchups(
    source: Annotated[
        str | None, typer.Argument(metavar="[SHEET|SCENARIO]", help="Where the kinds are. Default: the built-in ones.")
    ] = None,
    kinds: Annotated[list[str] | None, typer.Option("--kind", help="Compare only these kinds. Repeatable.")] = None,
    budget: Annotated[float | None, typer.Option(help="What each side spends. Default: enough for every kind.")] = None,
    seeds: Seeds = 20,
    plot: Annotated[Path | None, typer.Option(help="Write a heat map: .png, .svg or .pdf.")] = None,
    scheduler: Scheduler = None,
    seed: options.Seed = None,
    device: options.Device = "auto",
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Fight every kind against every other, at equal cost."""
    from warherd._battle.statistics import check_chart_path
    from warherd._lab import matchups as matching
    from warherd._scenario.settings import parse_settings

    if plot:
        check_chart_path(plot)
    with progress_bar("matchups") as progress:
        table = matching.matchups(
            source,
            parse_settings(settings),
            names=kinds or [],
            budget=budget,
            seeds=seeds,
            plot=plot,
            seed=seed,
            device=device,
            scheduler=scheduler,
            progress=progress,
        )
    if as_json:
        show_json(table.to_dict())
        return
    show_table(*table.table())
    show("\nHow often each row beats each column, with the 95% interval below.")
    show(f"Each side spends {table.budget:,.10g}, to the nearest soldier.")
    if drawn := table.drawn():
        more = f", and {len(drawn) - _MOST_DRAWN:,} more pairs" if len(drawn) > _MOST_DRAWN else ""
        show(f"Draws are wins for neither: {', '.join(drawn[:_MOST_DRAWN])}{more}.")
