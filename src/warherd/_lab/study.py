"""A sweep from its design to its outcomes."""

import logging
import os
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from warherd._lab.axes import MAX_BATTLES, MAX_POINTS, Axis, axes_of, grid, latin_hypercube
from warherd._lab.batches import Fixture, Venue
from warherd._lab.points import Point, Subject, check_budget
from warherd._lab.rows import Row
from warherd._lab.statistics import Outcomes, outcomes_by_point
from warherd._lab.sweep_csv import open_sweep_csv
from warherd._schema import limits
from warherd._schema.errors import BattleWarning, InputError
from warherd._support.arguments import Progress, whole_number

_log = logging.getLogger("warherd")


@dataclass(frozen=True)
class Design:
    subject: Subject
    axes: tuple[Axis, ...]
    sampled: bool  # a Latin hypercube, not a grid
    budget: float | None
    points: list[Point]
    seeds: range

    @property
    def colors(self) -> dict[str, str]:
        """By side, for the sides of every point."""
        return {side: color for point in self.points for side, color in point.colors.items()}

    @property
    def team_colors(self) -> dict[str, str]:
        """By team, for the teams of every point."""
        return {team: color for point in self.points for team, color in point.team_colors.items()}


def design_sweep(
    subject: Subject,
    vary: Mapping[str, Any] | None,
    *,
    seeds: int,
    seed: int | None,
    samples: int | None,
    budget: float | None,
) -> Design:
    axes = axes_of(vary)
    budget = budget.item() if isinstance(budget, np.generic) else budget
    check_budget(budget, [axis.key for axis in axes])
    values = (
        grid(axes) if samples is None else latin_hypercube(axes, whole_number("samples", samples, MAX_POINTS, least=1))
    )
    seed_range = seeds_from(subject.scenario.seed if seed is None else seed, seeds, len(values))
    # A bad value is most often at an end of its range, and so is found at once however many points there are.
    subject.point(values[-1], budget)
    points = [subject.point(each, budget) for each in values]
    _warn_of_idle_keys(axes, points)
    return Design(subject, axes, samples is not None, budget, points, seed_range)


def _warn_of_idle_keys(axes: Sequence[Axis], points: Sequence[Point]) -> None:
    """Such as a stat of a kind that nobody fields."""
    for axis in axes:
        alike: defaultdict[str, list[Point]] = defaultdict(list)
        for point in points:
            alike[repr([point.values[other.key] for other in axes if other is not axis])].append(point)
        if len(alike) < len(points) and all(len({point.content for point in row}) == 1 for row in alike.values()):
            warnings.warn(f"these values of {axis.key} all give the same battles", BattleWarning, stacklevel=4)


def seeds_from(first: int, seeds: int, points: int) -> range:
    first, seeds = whole_number("the seed", first, limits.MAX_SEED), whole_number("seeds", seeds, MAX_BATTLES, least=1)
    if points * seeds > MAX_BATTLES:
        raise InputError(f"{points:,} points of {seeds:,} seeds is more than the limit of {MAX_BATTLES:,} battles")
    if first + seeds - 1 > limits.MAX_SEED:
        raise InputError(f"{seeds:,} seeds from {first:,} would pass the last seed, {limits.MAX_SEED:,}")
    return range(first, first + seeds)


def fight_points(
    points: Sequence[Point],
    seeds: range,
    venue: Venue,
    *,
    output: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> list[Outcomes]:
    """Every seed at every point, but for those that `output` already holds."""
    total = len(points) * len(seeds)
    rows: dict[Fixture, Row] = {}
    with ExitStack() as stack:
        sweep_csv = None if output is None else stack.enter_context(open_sweep_csv(output, points, seeds.start))
        if sweep_csv:
            rows = {(row.point, row.seed): row for row in sweep_csv.recover() if row.seed in seeds}
        if rows:
            _log.info(f"{output} already holds {len(rows):,} of the {total:,} battles")
        fixtures = [(point, seed) for point in range(len(points)) for seed in seeds if (point, seed) not in rows]
        if sweep_csv and sweep_csv.is_of_other_rules:
            cause = f"{output}: was fought under different rules, by another warherd"
            if fixtures:
                lacking = f"it lacks {len(fixtures):,} of these {total:,} battles"
                raise InputError(f"{cause}, and {lacking}; ask for fewer seeds to report on it, or name another file")
            warnings.warn(f"{cause}; its battles may not repeat today", BattleWarning, stacklevel=4)
        try:
            for row in venue.fight(points, fixtures):
                rows[row.point, row.seed] = sweep_csv.append(row) if sweep_csv else row
                if progress:
                    progress(len(rows), total)
        except KeyboardInterrupt:
            if sweep_csv:
                _log.info(f"stopped; {output} keeps the battles so far, and the same command goes on from them")
            raise
    return outcomes_by_point(points, list(rows.values()))
