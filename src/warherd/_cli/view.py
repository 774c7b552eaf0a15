from typing import Annotated

import typer

from warherd._cli import options


def view(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[SCENARIO|RECORDING]", help="Or a built-in name, or a snapshot. With none, a blank field."
        ),
    ] = None,
    play: Annotated[
        str | None, typer.Option(metavar="SIDE", help="Command this side, and give the others to generals.")
    ] = None,
    general: Annotated[
        str | None, typer.Option(metavar="SKILL", help="easy, normal or hard. Default: as the file says, or normal.")
    ] = None,
    setup: Annotated[bool, typer.Option("--setup", help="Open in set-up mode, to arrange the armies.")] = False,
    paused: Annotated[bool, typer.Option("--paused", help="Wait at the first tick.")] = False,
    sound: Annotated[bool, typer.Option(help="Start with it on. O turns it off and on.")] = True,
    size: Annotated[str, typer.Option(metavar="WxH", help="Of the window.")] = "1280x720",
    quality: Annotated[str | None, typer.Option(help="low, medium or high. Default: as suits the adapter.")] = None,
    seed: options.Seed = None,
    device: options.Device = "auto",
    settings: options.Settings = None,
) -> None:
    """Watch, play and rewind a battle in a window."""
    from warherd._api.view import view
    from warherd._cli.run import show_result
    from warherd._scenario.settings import parse_settings

    values = parse_settings(settings)
    result = view(
        source,
        play=play,
        general=general,
        setup=setup,
        paused=paused,
        sound=sound,
        size=size,
        quality=quality,
        seed=seed,
        values=values,
        device=device,
    )
    if result:
        show_result(result)
