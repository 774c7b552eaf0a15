"""Survivors and casualties."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from warherd._lab.axes import Axis
from warherd._lab.drawing import as_svg, new_figure
from warherd._lab.report.win_charts import WIDTH, label_axis, positions
from warherd._lab.statistics import Outcomes

_BINS = 30


def point_charts(outcomes: Outcomes, colors: Mapping[str, str]) -> str:
    """Casualty bands beside the distributions of survivors."""
    with new_figure(WIDTH, 3.5) as figure:
        bands, spread = figure.subplots(1, 2, gridspec_kw={"wspace": 0.07})
        times = np.linspace(0, np.quantile(outcomes.seconds, 0.95), 61)
        most = max(tally.start for row in outcomes.rows for tally in row.sides.values())
        step = -(-(most + 1) // _BINS)
        edges = np.arange(0, most + step + 1, step)
        for side in outcomes.sides:
            color = colors[side]
            least, low, median, high, top = np.quantile(
                outcomes.strength(side, times), [0.05, 0.25, 0.5, 0.75, 0.95], 0
            )
            bands.fill_between(times, least, top, color=color, alpha=0.12, linewidth=0)
            bands.fill_between(times, low, high, color=color, alpha=0.2, linewidth=0)
            bands.plot(times, median, color=color, linewidth=2)
            shares = np.histogram(outcomes.survivors(side), edges)[0] / outcomes.runs
            spread.stairs(shares, edges - 0.5, color=color, alpha=0.28, fill=True)
            spread.stairs(shares, edges - 0.5, color=color, linewidth=1.3)
        bands.set(title="Soldiers on the field", xlabel="seconds", xlim=(0, times[-1]), ylim=(0, None))
        spread.set(title="Survivors, by share of battles", xlabel="survivors")
        spread.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        spread.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        for soldiers in (bands.yaxis, spread.xaxis):
            soldiers.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
            soldiers.set_major_formatter("{x:,.0f}")
        return as_svg(figure)


def trend_charts(axis: Axis, outcomes: Sequence[Outcomes], colors: Mapping[str, str]) -> str:
    """Survivors and duration along one key, as medians with the middle 90% of battles."""
    x = positions(axis, outcomes)
    series: list[tuple[int, str, list[tuple[float, Any]]]] = [
        (
            0,
            color,
            [(place, each.survivors(side)) for place, each in zip(x, outcomes, strict=True) if side in each.sides],
        )
        for side, color in colors.items()
    ]
    series.append((1, "#4b5563", [(place, each.seconds) for place, each in zip(x, outcomes, strict=True)]))
    with new_figure(WIDTH, 3.2) as figure:
        panels = figure.subplots(1, 2, gridspec_kw={"wspace": 0.07})
        for panel, color, samples in series:
            places, low, median, high = np.array(sorted([p, *np.quantile(s, [0.05, 0.5, 0.95])] for p, s in samples)).T
            panels[panel].fill_between(places, low, high, color=color, alpha=0.15, linewidth=0)
            panels[panel].plot(places, median, "o-" if len(x) <= 40 else "-", color=color, linewidth=2, ms=4)
        for axes, title in zip(panels, ("Survivors", "Duration in seconds"), strict=True):
            axes.set(title=title, ylim=(0, None))
            label_axis(axes, axis)
        return as_svg(figure)
