from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warherd._cli import options
from warherd._cli.terminal import progress_bar, show, show_json, show_table

if TYPE_CHECKING:
    from warherd._battle.result import Result
    from warherd._scenario.scenario import Scenario


def run(
    scenario: options.ScenarioName,
    ticks: Annotated[int | None, typer.Option(min=0, help="Stop after so many ticks, at 20 a second.")] = None,
    record: Annotated[Path | None, typer.Option(help="Write a recording.")] = None,
    csv: Annotated[Path | None, typer.Option(help="Write each herd's strength, second by second.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Write a casualty chart: .png, .svg or .pdf.")] = None,
    seed: options.Seed = None,
    device: options.Device = "auto",
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Fight a battle without pictures."""
    from warherd._battle.outputs import check_outputs_of
    from warherd._battle.statistics import check_chart_path, write_casualty_chart, write_strength_csv

    if plot:
        check_chart_path(plot)
    loaded = options.load_scenario(scenario, settings)
    check_outputs_of(loaded, [record, csv, plot])

    from warherd._api.battle import Battle, fight_of

    with Battle(loaded, seed=seed, device=device) as battle, progress_bar(loaded.name) as progress:
        if record:
            from warherd._storage.recorder import run_recorded

            result = run_recorded(fight_of(battle), record, ticks, progress)
        else:
            result = battle.run(ticks=ticks, progress=progress)
    if csv:
        write_strength_csv(csv, result)
    if plot:
        write_casualty_chart(plot, result, loaded)
    if as_json:
        show_json(result.to_dict())
    else:
        show_result(result, loaded)


def show_result(result: "Result", scenario: "Scenario | None" = None) -> None:
    from warherd._battle.result import counts_shown, headline_of
    from warherd._scenario.scenario import compiled_of

    columns: dict[str, list[object]] = {"side": [*result.sides]}
    if scenario and (plan := compiled_of(scenario).plan).teams != plan.sides:
        columns["team"] = [plan.teams[team] for team in plan.team_of]
    for key in counts_shown(result):
        columns[key.replace("_", " ")] = [counts[key] for counts in result.sides.values()]
    show(headline_of(result))
    show_table(list(columns), zip(*columns.values(), strict=True))
    show(f"seed {result.seed}, to tick {result.ticks:,}, on {result.device['adapter'] or 'the CPU engine'}")
    show(f"digest {result.digest}")
