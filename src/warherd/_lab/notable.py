"""The battles of a sweep that are worth filming."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from warherd._lab.notation import command, percent, printable, team_text
from warherd._lab.points import Point, Subject
from warherd._lab.rows import Row
from warherd._lab.statistics import Outcomes
from warherd._scenario.checking import folded

TITLES = {"typical": "The typical battle", "closest": "The closest battle", "upset": "The biggest upset"}
_DRAWS = {
    "annihilation": "the last on every side fell together",
    "rout": "the last to stand broke together",
    "objective": "two teams met their objectives together",
    "stalemate": "the fighting had stopped",
    "time_limit": "time ran out",
}
UNSAVED_SCENARIO = "scenario.toml"  # the report offers it for download


@dataclass(frozen=True)
class Notable:
    row: Row
    story: str
    command: str | None  # None if it has commanders, whom no command can call
    recipe: Sequence[str]  # the command, or else lines of Python that does the same


def most_contested(outcomes: Sequence[Outcomes]) -> int:
    """The point whose runner-up comes nearest to its favourite, in wins and then in survivors."""

    def lead(index: int) -> tuple[int, int, float]:
        each = outcomes[index]
        wins = sorted([0, *each.wins.values()])
        kept = sorted([0, *(_share_surviving(each, sides) for sides in each.point.teams.values())])
        return wins[-1] == 0, wins[-1] - wins[-2], kept[-1] - kept[-2]

    return min(range(len(outcomes)), key=lead)


def _share_surviving(outcomes: Outcomes, sides: Sequence[str]) -> float:
    survivors, start = (sum(row.total(sides, count) for row in outcomes.rows) for count in ("survivors", "start"))
    return survivors / start


def notable_battles(subject: Subject, outcomes: Sequence[Outcomes]) -> dict[str, Notable | None]:
    rows = [row for each in outcomes for row in each.rows]
    chosen = {
        "typical": _typical(outcomes[most_contested(outcomes)]),
        "closest": min(rows, key=lambda row: _margin(row, outcomes[row.point].point)),
        "upset": _upset(outcomes),
    }
    notables: dict[str, Notable | None] = dict.fromkeys(chosen)
    for name, row in chosen.items():
        if row:
            each = outcomes[row.point]
            story = _story(row, each.point)
            if name == "upset":
                wins = each.wins[str(row.winner)]
                story += f" It won {wins:,} of {each.runs:,} such battles ({percent(wins / each.runs)})."
            settings = subject.settings_at(each.point.values)
            source, film = subject.name or UNSAVED_SCENARIO, f"{name}.mp4"
            line = None if subject.commanders else command("render", source, settings, "--seed", row.seed, "-o", film)
            recipe = [line] if line else _program(source, settings, row.seed, subject, each.point, film)
            notables[name] = Notable(row, printable(story), line, recipe)
    return notables


def _program(
    source: str, settings: Mapping[str, Any], seed: int, subject: Subject, point: Point, film: str
) -> list[str]:
    """It needs `wh`, and the sweep's `commander`."""
    keys = {folded(key): key for key in subject.commanders}
    functions = (
        f"commander[{keys[folded(side)]!r}]" + "()" * isinstance(each, type) for side, each in point.commanders.items()
    )
    return [
        f"scenario = wh.Scenario.load({source!r}{f', values={dict(settings)!r}' if settings else ''})",
        f"functions = [{', '.join(functions)}]",
        f"with wh.Battle(scenario, seed={seed}) as battle:",
        "    while battle.result is None:",
        "        battle.orders([order for function in functions for order in function(battle.herds()) or ()])",
        "        battle.step(10)",
        f"    wh.render(battle, {film!r}, at=0)",
    ]


def _typical(outcomes: Outcomes) -> Row:
    """Of those with the commonest winner, the nearest to their median survivors and duration."""
    ((winner, _),) = Counter(row.winner for row in outcomes.rows).most_common(1)
    rows = [row for row in outcomes.rows if row.winner == winner]
    measures = np.array([[row.ticks, *(tally.survivors for tally in row.sides.values())] for row in rows], float)
    deviations = (measures - np.median(measures, axis=0)) / np.maximum(measures.std(axis=0), 1)
    return rows[int(np.argmin((deviations**2).sum(axis=1)))]


def _margin(row: Row, point: Point) -> tuple[bool, float]:
    """The share of its armies that the winner has left. Battles that merely ran out come after all those fought out."""
    shares = {team: row.total(sides, "standing") / row.total(sides, "start") for team, sides in point.teams.items()}
    if row.winner:
        return False, shares[row.winner]
    if row.reason == "objective":  # a dead heat
        return False, 0
    *_, second, first = sorted([0, *shares.values()])
    return row.reason in ("stalemate", "time_limit"), first - second


def _upset(outcomes: Sequence[Outcomes]) -> Row | None:
    """The win against the longest odds; of several, the most crushing."""
    upsets = [
        ((each.wins[row.winner] / favourite, -_margin(row, each.point)[1]), row)
        for each in outcomes
        for favourite in [max(each.wins.values())]
        for row in each.rows
        if row.winner and each.wins[row.winner] < favourite
    ]
    return min(upsets, key=lambda upset: upset[0])[1] if upsets else None


def _story(row: Row, point: Point) -> str:
    if row.winner is None:
        return f"No winner: {_DRAWS[row.reason]} after {row.seconds:.0f} s."
    sides = point.teams[row.winner]
    alive, standing, start = (row.total(sides, count) for count in ("alive", "standing", "start"))
    left = f"{alive:,} of {start:,} on the field" + f" and {standing - alive:,} yet to arrive" * (standing > alive)
    return f"{team_text(row.winner, sides)} wins by {row.reason} after {row.seconds:.0f} s, with {left}."
