"""Every kind against every other, at equal cost, on open ground."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from warherd._battle.outputs import check_outputs_of
from warherd._lab.axes import MAX_POINTS
from warherd._lab.cluster import open_venue
from warherd._lab.matchup_table import Matchup, Matchups
from warherd._lab.points import Point, affordable, check_budget
from warherd._lab.statistics import Outcomes
from warherd._lab.study import fight_points, seeds_from
from warherd._scenario.checking import folded
from warherd._scenario.kinds import Kind, find_kind, resolve_kinds
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema.errors import InputError
from warherd._support.arguments import Progress

_SHEETS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
_SIDES = ("red", "blue")
_LEAST_GAP = 40  # metres: room for a charge
_FEWEST_OF_THE_DEAREST, _FEWEST_OF_THE_CHEAPEST = 8, 100


def matchups(
    source: str | None,
    settings: Mapping[str, Any],
    *,
    names: Sequence[str],
    budget: float | None,
    seeds: int,
    plot: Path | None,
    seed: int | None,
    device: str,
    scheduler: str | None,
    progress: Progress,
) -> Matchups:
    scenario, kinds = _kinds_of(source, settings, names)
    check_outputs_of(scenario, [plot])
    costs = {kind.name: kind.stats.cost for kind in kinds}
    check_budget(budget, [])
    if budget is None:
        budget = max(_FEWEST_OF_THE_DEAREST * max(costs.values()), _FEWEST_OF_THE_CHEAPEST * min(costs.values()))
    counts = {name: affordable(budget / cost) for name, cost in costs.items()}
    for name, count in counts.items():
        if not count:
            raise InputError(f"a budget of {budget:g} buys no {name}, who costs {costs[name]:g}")
    if (pairings := math.comb(len(kinds), 2)) > MAX_POINTS:
        raise InputError(f"{len(kinds):,} kinds make {pairings:,} pairs, and the limit is {MAX_POINTS:,}; use --kind")
    seed_range = seeds_from(scenario.seed if seed is None else seed, seeds, pairings)
    duos = list(itertools.combinations(kinds, 2))
    points = [_meeting(scenario, duo, counts) for duo in duos]
    with open_venue(device, scheduler, None) as venue:
        outcomes = fight_points(points, seed_range, venue, progress=progress)
    pairs = {}
    for (first, second), each in zip(duos, outcomes, strict=True):
        pairs[first.name, second.name] = _seen_by(each, *_SIDES)
        pairs[second.name, first.name] = _seen_by(each, *reversed(_SIDES))
    table = Matchups(budget, counts, costs, {pair: pairs[pair] for pair in itertools.permutations(counts, 2)})
    if plot:
        from warherd._lab.matchup_chart import write_matchup_chart

        write_matchup_chart(plot, table)
    return table


def _kinds_of(source: str | None, settings: Mapping[str, Any], names: Sequence[str]) -> tuple[Scenario, list[Kind]]:
    """The named kinds; or else those that the source defines or fields; or else the built-in ones."""
    fielded: list[str] = []
    if source is None or Path(source).suffix.lower() in _SHEETS:
        stand_in = {"side": "red", "kind": "swordsman", "count": 1, "at": [0, 0]}
        try:
            scenario = Scenario.from_dict({"herds": [stand_in]}).with_values({"kinds_file": source, **settings})
        except InputError as error:
            if source is None or "there is no effect" not in str(error):
                raise
            raise InputError(
                f"{error}; a sheet defines no effects, so give a scenario that has them and the sheet as its kinds_file"
            ) from None
    else:
        scenario = Scenario.load(source, values=settings)
        plan = compiled_of(scenario).plan
        fielded = [plan.kinds[herd.kind].name for herd in plan.listed_herds]
    sources = compiled_of(scenario).sources
    own = sources.data.get("kinds", {})
    known = resolve_kinds(own, sources.built_in_kinds)
    wanted = [find_kind(name, (kind.name for kind in known.values()), "--kind") for name in names]
    kinds = [known[key] for key in dict.fromkeys(map(folded, wanted or ([*own, *fielded] if source else known)))]
    if len(kinds) < 2:
        raise InputError(f"matchups need two kinds or more, and there is only {kinds[0].name!r}; name them with --kind")
    return scenario, kinds


def _meeting(scenario: Scenario, duo: tuple[Kind, Kind], counts: Mapping[str, int]) -> Point:
    """Two lines that attack from just beyond the longer range."""
    gap = max([_LEAST_GAP, *(kind.stats.ranged.range + 10 for kind in duo if kind.stats.ranged)])
    herds = []
    for side, kind, way in zip(_SIDES, duo, (-1, 1), strict=True):
        depth = math.sqrt(counts[kind.name]) / 2 * 3 * kind.stats.radius
        at = [way * round(gap / 2 + depth / 2 + kind.stats.radius, 2), 0]
        herds.append({"side": side, "kind": kind.name, "count": counts[kind.name], "at": at})
    sources = compiled_of(scenario).sources
    data = {key: value for key, value in sources.data.items() if key in ("format", "kinds", "effects", "time_limit")}
    label = f"{duo[0].name} against {duo[1].name}"
    return Point.of(Scenario(replace(sources, data=data | {"herds": herds}, heightmap=None, label=label)), {})


def _seen_by(outcomes: Outcomes, side: str, foe: str) -> Matchup:
    def standing(name: str) -> float:
        # The beaten may still be on the field, running. The raised make up for losses, but were not paid for.
        kept = [row.sides[name] for row in outcomes.rows if row.winner in (name, None)]
        return sum(min(each.standing / (each.start - each.counts["raised"]), 1) for each in kept) / outcomes.runs

    return Matchup(outcomes.wins[side], outcomes.runs, outcomes.draws, standing(side) - standing(foe))
