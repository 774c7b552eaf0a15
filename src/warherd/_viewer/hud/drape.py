"""Lines on the field."""

import numpy as np
from numpy.typing import ArrayLike

from warherd._viewer import theme
from warherd._viewer.lens import Floats, Lens
from warherd._viewer.theme import Rgb
from warherd._viewer.widgets import Widgets

NEAREST_DEPTH = 0.5  # metres
_LINE_LIFT = 0.4  # metres


def drape(
    lens: Lens, widgets: Widgets, points: Floats, color: Rgb, alpha: float, *, closed: bool = False, lift: ArrayLike = 0
) -> None:
    """A line that follows the ground, with a dark edge so that it shows on any. Each point may have its own `lift`."""
    points = np.column_stack([points, np.broadcast_to(lift, len(points))])
    points = np.vstack([points, points[:1]]) if closed else points
    along = np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())
    stations = np.union1d(along, np.linspace(0, along[-1], int(np.clip(along[-1] / 4, 24, 240))))
    line = np.column_stack([np.interp(stations, along, axis) for axis in points.T])
    seen = lens.project(line[:, :2], line[:, 2] + _LINE_LIFT)
    # Points that nearly coincide would give the line spikes.
    for run in runs_of(seen[np.append(True, ~(np.abs(np.diff(seen[:, :2], axis=0)).max(axis=1) < 0.05))]):
        widgets.path(run, theme.INK, 0.3 * alpha, 4)
        widgets.path(run, color, alpha, 2)


def runs_of(seen: Floats) -> list[Floats]:
    """The stretches of a projected line that are in front of the eye."""
    runs = (run[run[:, 2] >= NEAREST_DEPTH, :2] for run in np.split(seen, np.flatnonzero(seen[:, 2] < NEAREST_DEPTH)))
    return [run for run in runs if len(run) > 1]
