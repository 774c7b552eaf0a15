"""A result's strength over time, as a spreadsheet and as a chart."""

import csv
from pathlib import Path
from typing import Any

from warherd._battle.result import Result, headline_of, strength_table_of
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema.errors import InputError
from warherd._support.charts import save_chart
from warherd._support.files import replacing
from warherd._support.spreadsheet import text_cell

_MOST_KILL_BARS = 12


def write_strength_csv(path: Path, result: Result) -> None:
    """A row for each herd at each second."""
    labels = [[text_cell(text) for text in (name, herd["side"], herd["kind"])] for name, herd in result.herds.items()]
    with replacing(path) as temporary, temporary.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["seconds", "herd", "side", "kind", "alive"])
        for time, living in zip(result.times.tolist(), strength_table_of(result).tolist(), strict=True):
            writer.writerows([time, *label, alive] for label, alive in zip(labels, living, strict=True))


def check_chart_path(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: a chart is a .png, .svg or .pdf file")


def write_casualty_chart(path: Path, result: Result, scenario: Scenario) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    colors = dict(zip(scenario.sides, compiled_of(scenario).plan.colors, strict=True))
    style: Any = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
    with matplotlib.rc_context(style):
        figure = Figure(figsize=(11, 4.5), layout="constrained")
        figure.suptitle(f"{scenario.name}: {headline_of(result)}")
        strength, kills = figure.subplots(1, 2, width_ratios=(3, 2))
        lines = []
        for side, color in colors.items():
            herds = [result.strength[name] for name, herd in result.herds.items() if herd["side"] == side]
            lines += strength.plot(result.times, sum(herds), color=color, linewidth=2.5)
        strength.legend(lines, list(colors), frameon=False)
        strength.set(xlabel="seconds", ylabel="soldiers on the field", ylim=(0, None), xlim=(0, result.seconds or 1))
        strength.grid(axis="y", alpha=0.3)
        rows = sorted(result.kills, key=lambda row: row["count"])[-_MOST_KILL_BARS:]
        bars = kills.barh(range(len(rows)), [row["count"] for row in rows], color=[colors[row["side"]] for row in rows])
        kills.bar_label(bars, fmt="{:,.0f}", padding=3)
        pairs = [f"{r['side']:.16} {r['kind']:.16} \u2192 {r['victim_side']:.16} {r['victim_kind']:.16}" for r in rows]
        kills.set_yticks(range(len(rows)), pairs)
        kills.set(xlabel="kills")
        kills.margins(x=0.15)
        save_chart(figure, path)
