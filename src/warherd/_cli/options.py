"""Options that several commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from warherd._scenario.scenario import Scenario

ScenarioName = Annotated[str, typer.Argument(metavar="SCENARIO", help="A TOML file, or the name of a built-in one.")]
Seed = Annotated[int | None, typer.Option("--seed", help="Replaces the scenario's seed.")]
Device = Annotated[str, typer.Option("--device", help="auto, cpu, gpu, or gpu:TEXT such as gpu:vulkan.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Changes one key, as in herds.left.count=900. Repeatable."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def load_scenario(name: str, settings: list[str] | None) -> "Scenario":
    from warherd._scenario.scenario import Scenario
    from warherd._scenario.settings import parse_settings

    return Scenario.load(name, values=parse_settings(settings))


def is_left_out(context: typer.Context, option: str) -> bool:
    """For an option whose released default must stay, but means something else when it is typed."""
    source = context.get_parameter_source(option)
    return source is not None and source.name == "DEFAULT"
