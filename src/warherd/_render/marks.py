"""A coarse map of what the armies do to the field: mud, dust and torchlight. It is made afresh from each frame.

tread    a sample of the soldiers adds mud and dust to the cells round each
settle   turns the sums into a texture
mud      darkens the ground, in the tiles that have any
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from warherd._gpu.device import workgroups
from warherd._render.light import Light
from warherd._render.program import MULTIPLY, Program, Resources, Steps
from warherd._render.quality import Detail
from warherd._render.store import Store, sampler
from warherd._render.view import View
from warherd._schema.layout import wgsl_constants

SIDE = 256  # cells
_FINEST_CELL, _ROVING_CELL = 2.0, 3.0  # metres
_RIM = 12  # cells, over which it fades out
_FEWEST_SAMPLES = 12_288
_SAMPLE_SPACING = 1.1  # metres: in a packed crowd, about one man of each cell is sampled
_MUD_TILE = 4  # cells
_MUD_TILES = SIDE // _MUD_TILE
_FIRST_MUDDY = 4 + _MUD_TILES**2
_SIZES = wgsl_constants(
    {
        "MARKS_SIDE": SIDE,
        "MARKS_RIM": float(_RIM),
        "MARK_STEPS": 4096.0,
        "MUD_TILE": float(_MUD_TILE),
        "MUD_TILES": _MUD_TILES,
        "FIRST_MUDDY": _FIRST_MUDDY,
    }
)
ADDING = _SIZES, "add_marks.wgsl"  # for a program that adds to the marks


def marks_resources(store: Store) -> dict[str, Any]:
    """They outlast a scenery, since the land and the castle read them too."""
    usage = "STORAGE_BINDING|TEXTURE_BINDING|COPY_SRC"
    view = store.hold(store.gpu.device.create_texture(size=(SIDE, SIDE, 1), format="rgba8unorm", usage=usage))
    sums = store.buffer("marks on the field", 12 * SIDE * SIDE)
    return {"marks": view.create_view(), "marks_sampler": sampler(store.gpu), "mark_sums": sums}


def place_marks(view: View, field: tuple[float, float]) -> tuple[float, float, float]:
    """The map's south-west corner, and its cell. On a large field it goes with the camera, by whole cells."""
    whole = max(max(field) / (SIDE - 2 * _RIM), _FINEST_CELL)
    wanted = max(5 * view.altitude, 2.5 * view.distance) / SIDE
    cell = _ROVING_CELL * 2 ** math.ceil(math.log2(max(wanted / _ROVING_CELL, 1)))
    if whole <= 1.4 * cell:
        return -whole * SIDE / 2, -whole * SIDE / 2, whole
    middle = view.eye[:2] + view.axes[2][:2] * 0.36 * SIDE * cell
    x, y = (np.round(middle / cell) - SIDE / 2) * cell
    return x, y, cell


def sampling_step(soldiers: int, cell: float) -> int:
    """One man is taken from each run of so many."""
    return max(min(soldiers // _FEWEST_SAMPLES, int((cell / _SAMPLE_SPACING) ** 2)), 1)


class Marks:
    def __init__(
        self, store: Store, program: Callable[..., Program], soldiers: tuple[str, ...], light: Light, detail: Detail
    ) -> None:
        self._tiles = store.buffer("muddy tiles", 8 * _FIRST_MUDDY, "STORAGE|INDIRECT")
        self._steps = steps = Steps(detail.samples)
        steps.add_compute("tread", program(*soldiers, *ADDING, "tread.wgsl"))
        torches = wgsl_constants({"TORCHES": light.has_torches})
        steps.add_compute("settle", Program(store.gpu, _SIZES, torches, "settle_marks.wgsl"))
        steps.add_render("mud", program(_SIZES, "noise.wgsl", "mud.wgsl"), blend=MULTIPLY)

    def bind(self, resources: Resources) -> None:
        self._sums = resources["mark_sums"]
        self._steps.bind({**resources, "mud_tiles": self._tiles})

    def clear(self, encoder: Any) -> None:
        encoder.clear_buffer(self._sums)
        encoder.clear_buffer(self._tiles)

    def tread(self, commands: Any, samples: int) -> None:
        self._steps.begin("tread", commands).dispatch_workgroups(*workgroups(samples))

    def settle(self, commands: Any) -> None:
        self._steps.begin("settle", commands).dispatch_workgroups(SIDE // 64, SIDE)

    def draw_mud(self, commands: Any) -> None:
        self._steps.begin("mud", commands).draw_indirect(self._tiles, 0)
