"""The models as lines, and the battles as dots."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from warherd._lab.drawing import FAINT, INK, RULE, new_figure
from warherd._lab.validation import theory
from warherd._lab.validation.checks import LARGER, SMALLER, Check, Finding
from warherd._support.charts import save_chart

_RED, _BLUE = "#c0392b", "#2a62c9"


def write_validation_figure(path: Path, findings: Mapping[str, Finding]) -> None:
    checks = [check for finding in findings.values() for check in finding.checks if check.tolerance]
    inches = 4, 1 + len(checks) / 4
    with new_figure(11, sum(inches)) as figure:
        rows = figure.add_gridspec(2, 1, hspace=0.05, height_ratios=inches)
        above, below = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
        laws, island = above.subplots(1, 2, gridspec_kw={"wspace": 0.07})
        _laws(laws, findings)
        _island(island, findings["Iwo Jima"])
        _checks(below.subplots(), checks)
        save_chart(figure, path)


def _laws(axes: Axes, findings: Mapping[str, Finding]) -> None:
    smaller = np.linspace(SMALLER, 0, 100)
    laws = (
        ("square law", "aimed fire", theory.square_law, _RED),
        ("linear law", "fixed front", theory.linear_law, _BLUE),
    )
    for name, setting, law, color in laws:
        axes.plot(smaller, law(LARGER, SMALLER, smaller), color=color, linewidth=1.2, label=f"{name}: {setting}")
        axes.plot(*findings[name].curves["red"], "o", color=color, markersize=4.5)
    axes.set(xlabel=f"left of the {SMALLER:,}", ylabel=f"left of the {LARGER:,}", xlim=(SMALLER + 15, -15))
    axes.set_title("Lanchester's laws (lines) and battles (dots)")
    axes.legend(loc="upper right")


def _island(axes: Axes, finding: Finding) -> None:
    days = np.linspace(0, finding.curves["US"][0][-1], 401)
    model = np.array([theory.iwo_jima(day) for day in days])
    for number, (side, color) in enumerate((("US", _BLUE), ("Japan", _RED))):
        axes.plot(days, model[:, number], color=color, linewidth=1.2, label=side)
        axes.plot(*finding.curves[side], "o", color=color, markersize=4.5)
    axes.set(xlabel="days", ylim=(0, None), xticks=range(0, int(days[-1]) + 1, 4))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.set_title("Engel's Iwo Jima (lines) and one battle (dots)")
    axes.legend(loc="center right")


def _checks(axes: Axes, checks: Sequence[Check]) -> None:
    misses = [(check.measured - check.expected) / check.tolerance for check in checks]
    axes.axvspan(-1, 1, color=RULE, alpha=0.55, linewidth=0)
    axes.axvline(0, color=FAINT, linewidth=0.8)
    colors = [INK if check.passed else _RED for check in checks]
    axes.hlines(range(len(checks)), 0, misses, colors=colors, linewidth=1.2)
    axes.scatter(misses, range(len(checks)), color=colors, s=26, zorder=3)
    axes.set_yticks(range(len(checks)), [check.name for check in checks])
    reach = max(1.25, 1.1 * max(map(abs, misses)))
    axes.set(xlabel="measured less expected, in tolerances", xlim=(-reach, reach), ylim=(len(checks) - 0.4, -0.6))
    axes.tick_params(axis="y", length=0)
    axes.grid(False)
    axes.set_title("Each check against its tolerance (shaded)")
