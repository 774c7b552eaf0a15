"""A coarse map of what the armies do to the field: mud, dust and torchlight. It is made afresh from each frame.

tread    a sample of the soldiers adds mud and dust to the cells round each
settle   turns the sums into a texture, and clears them
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from warherd._gpu.device import workgroups
from warherd._render.program import Program, Resources
from warherd._render.store import Store, sampler
from warherd._render.view import View
from warherd._schema.layout import wgsl_constants

SIDE = 256  # cells
_FINEST_CELL, _ROVING_CELL = 2.0, 3.0  # metres
_RIM = 12  # cells, over which it fades out
_FEWEST_SAMPLES = 12_288
_SAMPLE_SPACING = 1.1  # metres: in a packed crowd, about one man of each cell is sampled
ADDING = wgsl_constants({"MARKS_SIDE": SIDE, "MARKS_RIM": float(_RIM), "MARK_STEPS": 4096.0}), "add_marks.wgsl"


def marks_resources(store: Store) -> dict[str, Any]:
    """They outlast a scenery, since the land and the castle read them too."""
    usage = "STORAGE_BINDING|TEXTURE_BINDING|COPY_SRC"
    view = store.hold(store.gpu.device.create_texture(size=(SIDE, SIDE, 1), format="rgba8unorm", usage=usage))
    sums = store.buffer("marks on the field", 16 * SIDE * SIDE)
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
    def __init__(self, program: Callable[..., Program], soldiers: tuple[str, ...]) -> None:
        self._treading = program(*soldiers, *ADDING, "tread.wgsl")
        self._settling = Program(self._treading.gpu, ADDING[0], "settle_marks.wgsl")
        self._pipelines = self._treading.compute("tread"), self._settling.compute("settle")

    def bind(self, resources: Resources) -> None:
        self._tread = self._treading.step(self._pipelines[0], resources)
        self._settle = self._settling.step(self._pipelines[1], resources)

    def tread(self, commands: Any, samples: int) -> None:
        self._tread.begin(commands).dispatch_workgroups(*workgroups(samples))

    def settle(self, commands: Any) -> None:
        self._settle.begin(commands).dispatch_workgroups(SIDE // 64, SIDE)
