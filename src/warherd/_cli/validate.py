from pathlib import Path
from typing import Annotated

import typer

from warherd._cli import options
from warherd._cli.terminal import progress_bar, show, show_json, show_table


def validate(
    plot: Annotated[Path | None, typer.Option(help="Write a figure: .png, .svg or .pdf.")] = None,
    device: options.Device = "auto",
    as_json: options.Json = False,
) -> None:
    """Check the engine against published models of combat, on this machine."""
    from warherd._battle.statistics import check_chart_path
    from warherd._lab.validation.checks import run_trials
    from warherd._schema.errors import Error
    from warherd._support.files import check_outputs

    check_outputs([plot])
    if plot:
        check_chart_path(plot)
    with progress_bar("validating") as progress:
        findings = run_trials(device, progress)
    checks = [check for finding in findings.values() for check in finding.checks]
    missed = [check.name for check in checks if not check.passed]
    if plot:
        from warherd._lab.validation.figure import write_validation_figure

        write_validation_figure(plot, findings)
    if as_json:
        show_json({"passed": not missed, "checks": [check.to_dict() for check in checks]})
    else:
        show_table(("check", "expected", "measured", "tolerance", "verdict"), [check.cells() for check in checks])
        show("\nIwo Jima tests attrition and reinforcement against Engel's equations. It does not test history.")
    if missed:
        raise Error(f"{len(missed)} of {len(checks)} checks missed: {'; '.join(missed)}")
