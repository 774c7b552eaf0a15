"""Win rates over a sweep's points: a curve, a heat map, or a panel for each key."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from warherd._lab.axes import Axis, is_number
from warherd._lab.drawing import FAINT, NEUTRAL, as_svg, ink_on, new_figure, shortened
from warherd._lab.notation import label_of, value_text
from warherd._lab.statistics import Outcomes, wilson

WIDTH = 10.4  # inches, which the page shows at about their own size
_MOST_TICKS = 16
_BINS = 8


def positions(axis: Axis, outcomes: Sequence[Outcomes]) -> NDArray[np.float64]:
    """Numbers stand at their values, and anything else at its place in the list."""
    values = [each.point.values[axis.key] for each in outcomes]
    return np.array(values if _is_numeric(axis) else _places(axis.values, values), float)


def label_axis(axes: Axes, axis: Axis) -> None:
    axes.set_xlabel(shortened(axis.key, 48))
    if not _is_numeric(axis):
        axes.set_xticks(*_ticks(axis.values))
        axes.set_xlim(-0.5, len(axis.values) - 0.5)
    elif axis.whole:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def win_curve(axis: Axis, outcomes: Sequence[Outcomes], colors: Mapping[str, str]) -> str:
    x = positions(axis, outcomes)
    order = np.argsort(x)
    with new_figure(WIDTH, 3.9) as figure:
        axes = figure.subplots()
        for number, (team, color) in enumerate(colors.items()):
            share = np.array([each.share(team) for each in outcomes])[order]
            low, high = np.array([wilson(each.wins.get(team, 0), each.runs) for each in outcomes])[order].T
            if _is_numeric(axis):
                axes.fill_between(x[order], low, high, color=color, alpha=0.15, linewidth=0)
                axes.plot(x[order], share, "o-" if len(x) <= 40 else "-", color=color, linewidth=2, ms=5, clip_on=False)
            else:
                beside = x[order] + (number - (len(colors) - 1) / 2) * 0.25 / len(colors)
                axes.errorbar(beside, share, (share - low, high - share), fmt="o", color=color, ms=7, clip_on=False)
        if any(each.draws for each in outcomes):
            draws = np.array([each.draws / each.runs for each in outcomes])[order]
            axes.plot(x[order], draws, ":" if _is_numeric(axis) else "x", color=FAINT, clip_on=False)
        _frame_shares(axes, axis)
        return as_svg(figure)


def win_map(across: Axis, up: Axis, outcomes: Sequence[Outcomes], colors: Mapping[str, str]) -> str:
    """Each cell takes the colour of its favourite, the deeper the further ahead he is. Further keys are pooled."""
    columns, rows = (sorted(axis.values) if _is_numeric(axis) else axis.values for axis in (across, up))
    x, y = (_places(listed, [e.point.values[a.key] for e in outcomes]) for a, listed in ((across, columns), (up, rows)))
    shares = np.zeros((len(rows), len(columns), len(colors)))
    np.add.at(shares, (y, x), [[each.share(team) for team in colors] for each in outcomes])
    shares *= len(rows) * len(columns) / len(outcomes)
    cells = _tints(shares, colors)
    with new_figure(WIDTH, min(max(0.5 * len(rows) + 0.9, 2.6), 7)) as figure:
        axes = figure.subplots()
        if max(len(rows), len(columns)) <= _MOST_TICKS:
            edges = (np.arange(len(listed) + 1) - 0.5 for listed in (columns, rows))
            axes.pcolormesh(*edges, cells, edgecolors="white", linewidth=2)
            for (row, column), share in np.ndenumerate(shares[..., 0]):
                axes.text(column, row, f"{share:.0%}", ha="center", va="center", color=ink_on(cells[row, column]))
        else:
            axes.imshow(cells, origin="lower", aspect="auto", interpolation="nearest")
        axes.set_xticks(*_ticks(columns))
        axes.set_yticks(*_ticks(rows))
        axes.set(xlabel=shortened(across.key, 48), ylabel=shortened(up.key, 32 if len(rows) > 3 else 26))
        axes.grid(False)
        axes.tick_params(length=0)
        axes.spines["bottom"].set_visible(False)
        return as_svg(figure)


def win_scatter(across: Axis, up: Axis, outcomes: Sequence[Outcomes], colors: Mapping[str, str]) -> str:
    tints = _tints(np.array([[each.share(team) for team in colors] for each in outcomes]), colors)
    with new_figure(WIDTH, 4.6) as figure:
        axes = figure.subplots()
        size = min(max(12_000 / len(outcomes), 10), 130)
        axes.scatter(
            positions(across, outcomes), positions(up, outcomes), size, tints, edgecolors=FAINT, linewidths=0.4
        )
        label_axis(axes, across)
        axes.set_ylabel(shortened(up.key, 40))
        if not _is_numeric(up):
            axes.set_yticks(*_ticks(up.values))
        return as_svg(figure)


def win_panels(keys: Sequence[Axis], outcomes: Sequence[Outcomes], colors: Mapping[str, str]) -> str:
    """Dots are the points, for the first team. Lines are each team's mean over the other keys."""
    columns = min(len(keys), 3 if len(keys) != 4 else 2)
    rows = -(-len(keys) // columns)
    with new_figure(WIDTH, 3.1 * rows) as figure:
        for number, axis in enumerate(keys, 1):
            axes = figure.add_subplot(rows, columns, number)
            x = positions(axis, outcomes)
            bins = min(_BINS, max(len(x) // 4, 1))
            group = np.argsort(np.argsort(x)) * bins // len(x) if axis.span else np.unique(x, return_inverse=True)[1]
            sizes = np.bincount(group)
            for order, (team, color) in enumerate(colors.items()):
                share = np.array([each.share(team) for each in outcomes])
                if order == 0:
                    axes.plot(x, share, "o", color=color, alpha=0.25, ms=3.5, mew=0, rasterized=len(x) > 500)
                axes.plot(np.bincount(group, x) / sizes, np.bincount(group, share) / sizes, "o-", color=color, ms=4)
            _frame_shares(axes, axis)
        return as_svg(figure)


def _frame_shares(axes: Axes, axis: Axis) -> None:
    axes.axhline(0.5, color=FAINT, linewidth=0.8, linestyle=(0, (4, 4)), zorder=1)
    axes.set(ylim=(-0.02, 1.02), yticks=np.linspace(0, 1, 5))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    label_axis(axes, axis)


def _tints(shares: NDArray[np.float64], colors: Mapping[str, str]) -> NDArray[np.float64]:
    ranked = np.sort(shares, axis=-1)
    lead = ranked[..., -1:] - (ranked[..., -2:-1] if len(colors) > 1 else 0)
    favourite = np.array([to_rgb(color) for color in colors.values()])[shares.argmax(axis=-1)]
    return np.asarray(np.clip(lead * favourite + (1 - lead) * np.array(to_rgb(NEUTRAL)), 0, 1))


def _is_numeric(axis: Axis) -> bool:
    return all(map(is_number, axis.values))


def _places(listed: Sequence[Any], values: Sequence[Any]) -> list[int]:
    places = {value_text(value): place for place, value in enumerate(listed)}
    return [places[value_text(value)] for value in values]


def _ticks(values: Sequence[Any]) -> tuple[range, list[str]]:
    places = range(0, len(values), -(-len(values) // _MOST_TICKS))
    return places, [shortened(label_of(values[place]), max(8, min(110 // len(places), 24))) for place in places]
