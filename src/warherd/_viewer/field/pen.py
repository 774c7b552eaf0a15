"""The tool in hand for drawing the field, its settings, and the features that are selected."""

from dataclasses import dataclass, field
from typing import Any, Literal

from warherd._viewer.field.heights import Stroke

Shape = Literal["line", "box", "round", "freehand"]

BRUSHES = ("raise", "lower", "smooth", "level")
SHAPES: dict[str, tuple[Shape, ...]] = {
    "wall": ("line", "box"),
    "rampart": ("line", "box"),
    "water": ("line", "round", "box", "freehand"),
    "forest": ("round", "box", "line", "freehand"),
    "rock": ("round", "box", "line", "freehand"),
}
THINNEST = {"wall": 0.5, "rampart": 2, "tower": 3, "gate": 2, "stairs": 1.5}
WIDEST = 200
BRUSH_SIZES = (6, 2000)  # metres across


@dataclass
class Nib:
    """How one tool draws."""

    width: float  # of a line, a gate or stairs; across a round thing that is clicked and not dragged
    keys: dict[str, Any] = field(default_factory=dict)  # `height` and `health`, as in the file
    shape: Shape = "line"


def _nibs() -> dict[str, Nib]:
    return {
        "wall": Nib(1.5, {"height": 3.2, "health": 3000}),
        "rampart": Nib(4, {"height": 6, "health": 6000}),
        # Near enough to a rampart's height for men to step from one to the other.
        "tower": Nib(10, {"height": 7, "health": 9000}, "round"),
        "gate": Nib(6, {"health": 5000}),
        "stairs": Nib(3),
        "water": Nib(10),
        "forest": Nib(30, shape="round"),
        "rock": Nib(8, shape="round"),
    }


@dataclass
class Pen:
    is_in_hand: bool = False  # or else the mouse places herds
    selected: list[int] = field(default_factory=list)
    tool: str | None = "rampart"  # one of the nibs or the brushes. None selects
    nibs: dict[str, Nib] = field(default_factory=_nibs)
    brush_size: float = 50
    strength: float = 0.5  # of the brush, up to 1
    # Drawing new land takes a second or so. It waits for a pause in the brushing, and the last stroke stands in for it.
    unshown: Stroke | None = None
    shown_at: float = 0  # by `time.perf_counter`

    def widen(self, factor: float) -> None:
        if self.tool in BRUSHES:
            self.brush_size = min(max(round(self.brush_size * factor), BRUSH_SIZES[0]), BRUSH_SIZES[1])
        elif self.tool:
            nib = self.nibs[self.tool]
            step = max(round(2 * abs(factor - 1) * nib.width) / 2, 0.5)
            nib.width = min(max(nib.width + (step if factor > 1 else -step), THINNEST.get(self.tool, 1)), WIDEST)
