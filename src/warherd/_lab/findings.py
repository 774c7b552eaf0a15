"""What a study found, as its tables and its report need it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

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
        sides, keys = list(self.design.colors), [axis.key for axis in self.design.axes]
        names = [printable(side) for side in sides]
        header = [*keys, *(f"{name} wins (95%)" for name in names), "draws"]
        header += [*(f"{name} survivors" for name in names), "seconds"]
        rows = [
            [
                *(label_of(each.point.values[key]) for key in keys),
                *(rate_text(each.wins[side], each.runs) if side in each.wins else "" for side in sides),
                each.draws,
                *(round(float(each.survivors(side).mean()), 1) if side in each.wins else "" for side in sides),
                round(float(each.seconds.mean()), 1),
            ]
            for each in self.outcomes
        ]
        return header, rows
