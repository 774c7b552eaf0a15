"""The public sweep."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from warherd._battle.outputs import check_outputs_of
from warherd._lab.cluster import open_venue
from warherd._lab.findings import Findings
from warherd._lab.points import Subject
from warherd._lab.study import Design, design_sweep, fight_points
from warherd._lab.summary import SweepResult
from warherd._scenario.scenario import Scenario
from warherd._schema.errors import InputError
from warherd._support.arguments import Progress, check_progress
from warherd._support.files import check_outputs

if TYPE_CHECKING:
    from warherd._battle.commanders import Commander


def sweep(
    scenario: Scenario | str | os.PathLike[str],
    *,
    seeds: int = 100,
    vary: Mapping[str, Iterable[Any] | str] | None = None,
    samples: int | None = None,
    budget: float | None = None,
    seed: int | None = None,
    values: Mapping[str, Any] | None = None,
    commander: "Mapping[str, Commander] | None" = None,
    device: str = "auto",
    output: str | os.PathLike[str] | None = None,
    report: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    client: Any = None,
    progress: Progress | None = None,
) -> SweepResult:
    """Fight `seeds` battles, from `seed` on, at every point.

    `vary` gives each dotted key its values: a list, or text as `--vary` takes it. The points are their grid, or a Latin
    hypercube of so many `samples`. With a `budget`, each side's herds are resized to cost that much. `output` is a CSV
    to append to and go on from, and `report` an HTML page. A Dask `scheduler` address or `client` takes the battles to
    a cluster. `values` changes keys at every point, as `--set` does.

    `commander` gives sides a `function(view) -> orders`, asked twice a second. All battles share a function, by turns;
    one that needs memory should be a class, of which each battle makes its own instance.
    """
    check_progress(progress)
    subject = Subject.of(scenario, values).led_by(commander)
    design = design_sweep(subject, vary, seeds=seeds, seed=seed, samples=samples, budget=budget)
    findings = run_sweep(
        design, device=device, output=output, report=report, scheduler=scheduler, client=client, progress=progress
    )
    return SweepResult(findings)


def run_sweep(
    design: Design,
    *,
    device: str,
    output: str | os.PathLike[str] | None,
    report: str | os.PathLike[str] | None,
    scheduler: str | None,
    client: Any = None,
    progress: Progress | None,
) -> Findings:
    check_outputs_of(design.subject.scenario, [output, report])
    table, page = (None if path is None else Path(path) for path in (output, report))
    check_outputs([table, page], inputs={point.sources.sheet for point in design.points if point.sources.sheet})
    if table and table.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{table}: a sweep's table is a .csv file")
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page}: a report is an .html file")
    with open_venue(device, scheduler, client) as venue:
        findings = Findings(design, fight_points(design.points, design.seeds, venue, output=table, progress=progress))
    if page:
        from warherd._lab.report.page import write_report

        write_report(page, findings)
    return findings
