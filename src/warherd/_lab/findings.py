"""What a study found, as its tables and its report need it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from warherd._battle.result import FURTHER_COUNTS
from warherd._lab.notable import Notable, notable_battles
from warherd._lab.notation import label_of, printable
from warherd._lab.statistics import Outcomes, rate_text
from warherd._lab.study import Design


@dataclass(frozen=True)
class Findings:
    design: Design
    outcomes: Sequence[Outcomes]  # by point

    @cached_property
    def notable(self) -> dict[str, Notable | None]:
        return notable_battles(self.design.subject, self.outcomes)

    def table(self) -> tuple[list[str], list[list[Any]]]:
        """Wins by team, and survivors by side. A further count is for all sides together, and only if there are any."""
        teams, sides, keys = self.design.team_colors, self.design.colors, [axis.key for axis in self.design.axes]
        totals = [{count: sum(means.values()) for count, means in each.further_means.items()} for each in self.outcomes]
        further = [count for count in FURTHER_COUNTS if any(each.get(count) for each in totals)]
        header = [*keys, *(f"{printable(team)} wins (95%)" for team in teams), "draws"]
        header += [f"{printable(side)} survivors" for side in sides]
        header += [*(count.replace("_", " ") for count in further), "seconds"]
        rows = [
            [
                *(label_of(each.point.values[key]) for key in keys),
                *(rate_text(each.wins[team], each.runs) if team in each.wins else "" for team in teams),
                each.draws,
                *(round(float(each.survivors(side).mean()), 1) if side in each.sides else "" for side in sides),
                *(round(total[count], 1) for count in further),
                round(float(each.seconds.mean()), 1),
            ]
            for each, total in zip(self.outcomes, totals, strict=True)
        ]
        return header, rows
