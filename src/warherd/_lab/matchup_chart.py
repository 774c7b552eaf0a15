"""Matchups as a heat map."""

from pathlib import Path

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import PercentFormatter

from warherd._lab.drawing import NEUTRAL, ink_on, new_figure, shortened
from warherd._lab.matchup_table import Matchups
from warherd._lab.notation import printable
from warherd._support.charts import save_chart

_MOST_LABELLED_KINDS = 16
_COLORS = LinearSegmentedColormap.from_list("matchups", ["#b4531f", NEUTRAL, "#1b6f73"])


def write_matchup_chart(path: Path, table: Matchups) -> None:
    kinds = sorted(table.counts, key=table.overall, reverse=True)
    pairs = [[table.pairs.get((kind, foe)) for foe in kinds] for kind in kinds]
    shares = np.array([[pair.wins / pair.runs if pair else np.nan for pair in row] for row in pairs])
    side = min(max(0.85 * len(kinds), 3.6), 22)
    with new_figure(side + 3.4, side + 1.4) as figure:
        axes = figure.subplots()
        mesh = axes.pcolormesh(shares, cmap=_COLORS, vmin=0, vmax=1, edgecolors="white", linewidth=2)
        for (row, column), share in np.ndenumerate(shares):
            if len(kinds) <= _MOST_LABELLED_KINDS and (pair := pairs[row][column]):
                style = {"ha": "center", "va": "center", "color": ink_on(_COLORS(share))}
                axes.text(column + 0.5, row + 0.42, f"{share:.0%}", style, size=12, weight="bold")
                axes.text(column + 0.5, row + 0.68, f"{pair.edge:+.0%}", style, size=8.5)
        names, middles = [shortened(printable(kind), 18) for kind in kinds], np.arange(len(kinds)) + 0.5
        axes.set_yticks(middles, [f"{table.counts[k]:,} \u00d7 {name}" for k, name in zip(kinds, names, strict=True)])
        axes.set_xticks(middles, names, rotation=30, ha="right", rotation_mode="anchor")
        axes.invert_yaxis()
        axes.grid(False)
        axes.tick_params(length=0)
        axes.spines["bottom"].set_visible(False)
        axes.set_title(f"How often each row beats each column, for {table.budget:,.10g} a side")
        axes.set_xlabel("Small figures: its army left standing, less its foe's")
        bar = figure.colorbar(mesh, format=PercentFormatter(1), shrink=0.6, aspect=25)
        bar.outline.set(visible=False)
        save_chart(figure, path)
