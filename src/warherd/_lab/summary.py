"""What `sweep` returns."""

import html
from functools import cached_property
from typing import Any

from warherd._lab.findings import Findings
from warherd._lab.rows import Row


class SweepResult:
    """`points` and `notable` are the keys of `warherd sweep --json`, and `rows` has every battle."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    @cached_property
    def points(self) -> list[dict[str, Any]]:
        return [each.to_dict() for each in self._findings.outcomes]

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """By point and seed, with the CSV's columns but for `sweep`. `kills` and the strengths are text, as there."""
        return [self._flat(row) for each in self._findings.outcomes for row in each.rows]

    @cached_property
    def notable(self) -> dict[str, dict[str, Any] | None]:
        """The typical, closest and upset battles. There is no upset if the favourite always won."""
        return {
            name: None
            if battle is None
            else {
                "values": dict(self._findings.design.points[battle.row.point].values),
                "seed": battle.row.seed,
                "winner": battle.row.winner,
                "digest": battle.row.digest,
                "command": battle.command,
            }
            for name, battle in self._findings.notable.items()
        }

    def to_dict(self) -> dict[str, Any]:
        return {"points": self.points, "notable": self.notable}

    def __repr__(self) -> str:
        name, seeds = self._findings.design.subject.scenario.name, len(self._findings.design.seeds)
        return f"<SweepResult {name!r}: {len(self._findings.outcomes):,} points of {seeds:,} seeds>"

    def _flat(self, row: Row) -> dict[str, Any]:
        outcome = {key: getattr(row, key) for key in ("seed", "winner", "reason", "ticks", "seconds", "digest")}
        counts = {f"{side}.{count}": n for side, tally in row.sides.items() for count, n in tally.counts.items()}
        texts = {f"{side}.strength": tally.strength for side, tally in row.sides.items()} | {"kills": row.kills}
        return {"point": row.point + 1} | self._findings.design.points[row.point].values | outcome | counts | texts

    def _repr_html_(self) -> str:
        header, rows = self._findings.table()
        lines = [("th", header), *(("td", row) for row in rows)]
        cells = ("".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in line) for tag, line in lines)
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in cells)}</table>"
