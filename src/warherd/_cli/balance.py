from typing import Annotated

import typer

from warherd._cli import options
from warherd._cli.sweep import Budget, Scheduler, Seeds
from warherd._cli.terminal import progress_bar, show, show_json, show_table


def balance(
    scenario: options.ScenarioName,
    vary: Annotated[list[str], typer.Option(metavar="KEY=FROM:TO", help="The key, and the range to search.")],
    side: Annotated[
        str | None, typer.Option(help="The side or team whose wins count. Default: the first herd's.")
    ] = None,
    share: Annotated[float, typer.Option(help="The share of its battles that the side should win.")] = 0.5,
    budget: Budget = None,
    seeds: Seeds = 200,
    scheduler: Scheduler = None,
    seed: options.Seed = None,
    device: options.Device = "auto",
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Find the value of one key at which a side wins a given share."""
    from warherd._lab import balance as balancing
    from warherd._lab.axes import parse_variations
    from warherd._lab.points import Subject
    from warherd._scenario.settings import parse_settings

    subject = Subject.of(scenario, parse_settings(settings))
    with progress_bar(subject.scenario.name) as progress:
        found = balancing.balance(
            subject,
            parse_variations(vary),
            side=side,
            share=share,
            budget=budget,
            seeds=seeds,
            seed=seed,
            device=device,
            scheduler=scheduler,
            progress=progress,
        )
    if as_json:
        show_json(found.to_dict())
        return
    show_table(*found.tried.table())
    show("\n".join(["", *found.statement()]))
