"""What is in the air, and the small change of a fight. None has any state, and each has a fixed number of quads.

haze     puffs of dust, on grids that are fixed to the land, as thick as the marks say
fleck    for each of the nearest soldiers: sparks, clods, blood, and the arrows round one who was shot
stain    blood under the dead
fall     rain or snow, in boxes that repeat round the camera
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from warherd._render.billow import TEXELS, Billow
from warherd._render.program import Program, Resources, Steps, grid_triangles
from warherd._render.quality import Detail
from warherd._render.store import Store
from warherd._render.view import View
from warherd._schema.layout import wgsl_constants
from warherd._schema.scenery import Scene

_GRID = 32  # puffs a side
_RINGS = 4
_FINEST_CELL, _CELL_RATIO = 3.5, 2.6
_NEAREST, _FARTHEST = 6.5, 21.0  # cells from the camera, at which a ring shows
FLECKS = 6  # for each soldier


class Particles:
    def __init__(
        self,
        store: Store,
        program: Callable[..., Program],
        soldiers: tuple[str, ...],
        scene: Scene,
        detail: Detail,
        billow: Billow,
    ) -> None:
        self._billow, self._detail = billow, detail
        constants = {
            "DUST_RINGS": _RINGS,
            "DUST_GRID": _GRID,
            "DUST_CELL": _FINEST_CELL,
            "DUST_RATIO": _CELL_RATIO,
            "DUST_NEAREST": _NEAREST,
            "DUST_FARTHEST": _FARTHEST,
            "DUST_SHARE": detail.dust,
            "BILLOW_TEXELS": float(TEXELS),
        }
        self._steps = steps = Steps(detail.samples)
        steps.add_render("haze", program(wgsl_constants(constants), "noise.wgsl", "dust.wgsl"), blend=True)
        for name in ("fleck", "stain") if scene.blood else ("fleck",):
            steps.add_render(name, program(*soldiers, "flecks.wgsl"), blend=True)
        if scene.weather in ("rain", "snow"):
            snowing = wgsl_constants({"SNOWING": scene.weather == "snow"})
            steps.add_render("fall", program(snowing, "weather.wgsl"), blend=True)
        most = max(_RINGS * _GRID**2, FLECKS * detail.flecked, detail.drops)
        quads = grid_triangles(2, 2).ravel() + 4 * np.arange(most, dtype=np.uint32)[:, None]
        self._quads = store.buffer("particles", quads, "INDEX")

    def bind(self, resources: Resources) -> None:
        self._steps.bind({**resources, **self._billow.resources})

    def draw_dust(self, commands: Any, view: View, field: tuple[float, float]) -> None:
        """The farthest ring first. Those that end above the ground, or begin beyond the field, are left out."""
        farthest = np.hypot(np.linalg.norm(np.abs(view.eye[:2]) + np.divide(field, 2)), view.altitude)
        cells = _FINEST_CELL * _CELL_RATIO ** np.arange(_RINGS)[::-1]
        rings = np.flatnonzero((_FARTHEST * cells > view.altitude) & (_NEAREST * cells < farthest))
        if len(rings):
            self._begin(commands, "haze").draw_indexed(6 * len(rings) * _GRID**2, 1, 6 * int(rings[0]) * _GRID**2)

    def draw_near(self, commands: Any, name: str, command: tuple[Any, int]) -> None:
        if name in self._steps:
            self._begin(commands, name).draw_indexed_indirect(*command)

    def draw_weather(self, commands: Any) -> None:
        if "fall" in self._steps:
            self._begin(commands, "fall").draw_indexed(6 * self._detail.drops)

    def _begin(self, commands: Any, name: str) -> Any:
        commands.set_index_buffer(self._quads, "uint32")
        return self._steps.begin(name, commands)
