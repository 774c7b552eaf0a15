from pathlib import Path
from typing import Annotated

import typer

from warherd._cli import options
from warherd._cli.terminal import progress_bar, show, show_json


def verify(
    recording: Annotated[Path, typer.Argument(metavar="RECORDING", help="From `run --record`, or from the window.")],
    device: options.Device = "auto",
    as_json: options.Json = False,
) -> None:
    """Fight a recording again and compare digests. The exit status is 1 if they differ."""
    from warherd._api.recording import Recording
    from warherd._storage.verdict import explanation_of

    with Recording(recording) as opened, progress_bar(opened.name) as progress:
        verdict = opened.verify(device=device, progress=progress)
    if as_json:
        show_json(verdict.to_dict())
    else:
        show(explanation_of(verdict))
    if not verdict.agrees:
        raise typer.Exit(1)
