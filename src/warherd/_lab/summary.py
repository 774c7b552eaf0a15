"""What `sweep` returns."""

import html
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from warherd._lab.notable import Notable, notable_battles
from warherd._lab.notation import label_of, printable
from warherd._lab.rows import Row
from warherd._lab.statistics import Outcomes, rate_text
from warherd._lab.study import Design


class SweepResult:
    """`points` and `notable` are the keys of `warherd sweep --json`, and `rows` has every battle."""

    def __init__(self, design: Design, outcomes: Sequence[Outcomes]) -> None:
        self._design, self._outcomes = design, outcomes

    @cached_property
    def points(self) -> list[dict[str, Any]]:
        return [each.to_dict() for each in self._outcomes]

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """By point and seed, with the CSV's columns up to the sides' counts. `pandas.DataFrame` takes them."""
        return [self._flat(row) for each in self._outcomes for row in each.rows]

    @cached_property
    def notable(self) -> dict[str, dict[str, Any] | None]:
        """The typical, closest and upset battles. There is no upset if the favourite always won."""
        return {
            name: None
            if battle is None
            else {
                "values": dict(self._design.points[battle.row.point].values),
                "seed": battle.row.seed,
                "winner": battle.row.winner,
                "digest": battle.row.digest,
                "command": battle.command,
            }
            for name, battle in self._notable.items()
        }

    def to_dict(self) -> dict[str, Any]:
        return {"points": self.points, "notable": self.notable}

    def __repr__(self) -> str:
        name, seeds = self._design.subject.scenario.name, len(self._design.seeds)
        return f"<SweepResult {name!r}: {len(self._outcomes):,} points of {seeds:,} seeds>"

    @cached_property
    def _notable(self) -> dict[str, Notable | None]:
        return notable_battles(self._design.subject, self._outcomes)

    def _flat(self, row: Row) -> dict[str, Any]:
        outcome = {key: getattr(row, key) for key in ("seed", "winner", "reason", "ticks", "seconds", "digest")}
        counts = {
            f"{side}.{count}": getattr(tally, count)
            for side, tally in row.sides.items()
            for count in tally._fields[:-1]
        }
        return {"point": row.point + 1} | self._design.points[row.point].values | outcome | counts

    def _table(self) -> tuple[list[str], list[list[Any]]]:
        sides, keys = list(self._design.colors), [axis.key for axis in self._design.axes]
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
            for each in self._outcomes
        ]
        return header, rows

    def _repr_html_(self) -> str:
        header, rows = self._table()
        lines = [("th", header), *(("td", row) for row in rows)]
        cells = ("".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in line) for tag, line in lines)
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in cells)}</table>"
