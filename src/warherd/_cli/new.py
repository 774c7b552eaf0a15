from pathlib import Path
from typing import Annotated

import typer

from warherd._cli.terminal import say, show_table
from warherd._schema.errors import InputError


def new(
    name: Annotated[str | None, typer.Argument(help="A built-in scenario.")] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="Default: NAME.toml.")] = None,
) -> None:
    """List the built-in scenarios, or write one out to edit."""
    from warherd._scenario.catalogue import copy_built_in, describe_built_ins

    if name is None and output:
        raise InputError(f"name the scenario to write, as in: warherd new clash -o {output}")
    if name is None:
        show_table(("scenario", "soldiers", "shows"), describe_built_ins())
        return
    for path in copy_built_in(name, output):
        say(f"wrote {path}")
