"""A sweep's finding, in a sentence."""

from collections.abc import Sequence
from itertools import pairwise

from warherd._lab.axes import is_number
from warherd._lab.notation import percent
from warherd._lab.statistics import Outcomes, wilson
from warherd._lab.study import Design


def headline(design: Design, outcomes: Sequence[Outcomes]) -> str:
    totals = {team: sum(each.wins.get(team, 0) for each in outcomes) for team in design.team_colors}
    best = max(totals, key=lambda team: totals[team])
    if not totals[best]:
        return "No battle had a winner."
    if len(outcomes) == 1:
        low, high = wilson(totals[best], outcomes[0].runs)
        interval = f"the 95% interval is {percent(low)} to {percent(high)}"
        return f"{best} wins {percent(outcomes[0].share(best))} of the battles; {interval}."
    if len(design.axes) == 1 and not design.sampled and all(map(is_number, design.axes[0].values)):
        key = design.axes[0].key
        ordered = sorted(outcomes, key=lambda each: each.point.values[key])
        led = [(each.point.values[key], leader) for each in ordered if (leader := _leader(each))]
        turns = [(before, after) for before, after in pairwise(led) if before[1] != after[1]]
        if len(turns) == 1:
            (start, first), (end, second) = turns[0]
            return f"The lead passes from {first} to {second} as {key} goes from {start} to {end}."
    shares = [each.share(best) for each in outcomes]
    overall = f"{best} wins {percent(sum(shares) / len(shares))} of all the battles"
    if min(shares) == max(shares):
        return f"{overall}, whatever the values."
    return f"{overall}: from {percent(min(shares))} at its worst point to {percent(max(shares))} at its best."


def _leader(outcomes: Outcomes) -> str | None:
    """The team that is ahead of the next by more than chance."""
    (most, team), *rest = sorted(((wins, team) for team, wins in outcomes.wins.items()), reverse=True)
    return team if most and wilson(most, most + (rest[0][0] if rest else 0))[0] > 0.5 else None
