"""The value of one key at which a team wins a given share of its battles."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from warherd._lab.axes import Axis, axes_of
from warherd._lab.break_even import MOST_ROUNDS, SCAN_VALUES, Crossing, find_crossing
from warherd._lab.cluster import open_venue
from warherd._lab.findings import Findings
from warherd._lab.notation import describe, percent, printable
from warherd._lab.points import Point, Subject, check_budget, teams_of
from warherd._lab.statistics import Outcomes, wilson
from warherd._lab.study import Design, fight_points, seeds_from
from warherd._scenario.checking import find_name
from warherd._scenario.scenario import compiled_of
from warherd._schema.errors import InputError
from warherd._support.arguments import Progress

_MOST_VALUES = SCAN_VALUES + 3 * MOST_ROUNDS
_USUAL_VALUES = 16


@dataclass(frozen=True)
class Balance:
    axis: Axis
    team: str
    share: float
    crossing: Crossing | None
    even: Point | None  # the scenario at the crossing
    tried: Findings

    def to_dict(self) -> dict[str, Any]:
        return {
            "key": self.axis.key,
            "side": self.team,
            "share": self.share,
            "value": self.crossing.value if self.crossing else None,
            "interval": [self.crossing.low, self.crossing.high] if self.crossing else None,
            "points": [each.to_dict() for each in self.tried.outcomes],
        }

    def statement(self) -> list[str]:
        assert self.axis.span
        key, (first, last), crossing = self.axis.key, self.axis.span, self.crossing
        goal = f"{printable(self.team)} wins {self.share * 100:g}% of its battles"
        outcomes = self.tried.outcomes
        if crossing is None:
            shares = [each.share(self.team) for each in outcomes]
            lines = [
                f"The range {first} to {last} holds no value of {key} at which {goal}: "
                f"at the {len(shares)} values tried it wins from {percent(min(shares))} to {percent(max(shares))}."
            ]
            intervals = [(each.point.values[key], wilson(each.wins[self.team], each.runs)) for each in outcomes]
            if near := [str(value) for value, (low, high) in intervals if low <= self.share <= high]:
                lines.append(f"It comes within the error at {', '.join(near)}; try a wider range or more seeds.")
            return lines
        low = f"{first} or less" if crossing.low is None else crossing.low
        high = f"{last} or more" if crossing.high is None else crossing.high
        lines = [f"{goal} at {key} = {crossing.value} (95% interval {low} to {high})."]
        if self.even and (counts := {name: value for name, value in self.even.values.items() if name != key}):
            lines.append(f"The budget then buys {describe(counts)}.")
        if crossing.others:
            lines.append("The share crosses that mark again further on; narrow the range to find that value.")
        nearest = min(outcomes, key=lambda each: abs(each.point.values[key] - crossing.value))
        if nearest.draws > nearest.runs / 10:
            lines.append(
                f"Near there {percent(nearest.draws / nearest.runs)} of the battles are draws, which are no wins."
            )
        return lines


def _team_named(subject: Subject, name: str | None) -> str:
    """A side wins when its team does."""
    teams = teams_of(compiled_of(subject.scenario).plan)
    team_of = {each: team for team, sides in teams.items() for each in (*sides, team)}
    what = "side" if tuple(teams) == subject.scenario.sides else "side or team"
    return next(iter(teams)) if name is None else team_of[find_name(name, team_of, what, "--side")]


def balance(
    subject: Subject,
    vary: Mapping[str, str],
    *,
    side: str | None,
    share: float,
    budget: float | None,
    seeds: int,
    seed: int | None,
    device: str,
    scheduler: str | None,
    progress: Progress,
) -> Balance:
    axes = axes_of(vary)
    if len(axes) != 1 or axes[0].span is None:
        raise InputError("balance searches one key over a range with no step, as in --vary herds.left.count=500:900")
    axis, span = axes[0], axes[0].span
    if not 0 < share < 1:
        raise InputError(f"--share must be between 0 and 1, as 0.5 is for half, not {share:g}")
    chosen = _team_named(subject, side)
    check_budget(budget, [axis.key])
    seed_range = seeds_from(subject.scenario.seed if seed is None else seed, seeds, _MOST_VALUES)
    for end in span:
        subject.point({axis.key: axis.rounded(end, digits=15)}, budget)
    tried: dict[float, Outcomes] = {}
    fought: dict[str, Outcomes] = {}  # by content: prices that buy the same armies give the same battles

    def report(done: float, total: float) -> None:
        before = len(fought) * seeds
        progress(before + done, max(before + total, _USUAL_VALUES * seeds))

    with open_venue(device, scheduler, None) as venue:

        def wins_at(values: list[float]) -> list[int]:
            points = [subject.point({axis.key: value}, budget) for value in values]
            fresh = {point.content: point for point in points if point.content not in fought}
            outcomes = fight_points(list(fresh.values()), seed_range, venue, progress=report)
            fought.update(zip(fresh, outcomes, strict=True))
            tried.update({v: replace(fought[p.content], point=p) for v, p in zip(values, points, strict=True)})
            return [tried[value].wins[chosen] for value in values]

        crossing = find_crossing(axis, wins_at, seeds, share)
    outcomes = [tried[value] for value in sorted(tried)]
    design = Design(subject, axes, False, budget, [each.point for each in outcomes], seed_range)
    even = subject.point({axis.key: crossing.value}, budget) if crossing else None
    return Balance(axis, chosen, share, crossing, even, Findings(design, outcomes))
