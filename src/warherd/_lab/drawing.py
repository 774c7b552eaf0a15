"""The look that the laboratory's charts share."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure

INK, FAINT, RULE, NEUTRAL = "#1f242b", "#667080", "#e3e6ea", "#f3f1ec"
_STYLE: Any = {
    "text.parse_math": False,
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": FAINT,
    "axes.edgecolor": "#b9bfc8",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": RULE,
    "xtick.color": "#b9bfc8",
    "xtick.labelcolor": FAINT,
    "ytick.labelcolor": FAINT,
    "ytick.left": False,
    "legend.frameon": False,
    "svg.hashsalt": "warherd",
}


@contextmanager
def new_figure(width: float, height: float) -> Iterator[Figure]:
    """Draw and save within the block. The user's own matplotlib settings neither apply nor change."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield Figure(figsize=(width, height), layout="constrained")


def as_svg(figure: Figure) -> str:
    """Text stays text, in the reader's own fonts, so that names in any script show."""
    text = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return re.sub("'DejaVu Sans'[^;\"]*", "system-ui, sans-serif", text.getvalue())


def lightness(color: Any) -> float:
    return float(np.dot(to_rgb(color), (0.299, 0.587, 0.114)))


def legible(color: str) -> str:
    """A side's colour, darkened if it would be lost on white."""
    red, green, blue = np.array(to_rgb(color)) * min(1, 0.66 / max(lightness(color), 0.01))
    return to_hex((red, green, blue))


def ink_on(color: Any) -> str:
    return INK if lightness(color) > 0.55 else "white"


def shortened(text: str, most: int = 24) -> str:
    return text if len(text) <= most else f"{text[: most // 2 - 1]}\u2026{text[-(most // 2) :]}"
