"""What the mouse is about to do to the field, for one frame."""

from dataclasses import dataclass, field

from warherd._render.noise import Floats
from warherd._viewer.field.heights import Stroke


@dataclass
class Preview:
    ghosts: list[tuple[Floats, Floats | float]] = field(default_factory=list)  # outlines, and their corners' heights
    hovered: int | None = None  # a feature
    anchor: Floats | None = None  # where a drag would start
    trail: Floats | None = None  # of a freehand outline that is no shape yet
    ring: tuple[Floats, float] | None = None  # the brush's centre and radius
    stroke: Stroke | None = None
    label: str = ""  # beside the pointer
