"""Draws what flies, and what else a frame's arrows hold but blasts. Only what a scenery can need is compiled.

find_arrows  lists the rows that are in view, and finds how high each shot must go
arrow        arrows, bolts, and bullets' streaks
stone        boulders, slingstones and cannonballs
ladder       ladders
cloud        flashes, smoke, flames and trails
"""

from collections.abc import Callable
from typing import Any

from warherd._render.billow import TEXELS, Billow
from warherd._render.blasts import FINDING
from warherd._render.program import Program, Resources, Steps
from warherd._render.quality import Detail
from warherd._schema.layout import wgsl_constants
from warherd._schema.scenery import Scenery

_RUNGS, _BEAM_VERTICES = 32, 18
_SHAPES = wgsl_constants(
    {
        "STONE_VERTICES": 6 * 4 * 6,
        "RUNGS": float(_RUNGS),
        "BEAM_VERTICES": _BEAM_VERTICES,
        "LADDER_VERTICES": (2 + _RUNGS) * _BEAM_VERTICES,
        "CLOUD_VERTICES": 6 * 6,
        "BILLOW_TEXELS": float(TEXELS),
    }
)
COMMANDS = {"arrow": "ARROW_DRAW", "stone": "STONE_DRAW", "ladder": "LADDER_DRAW", "cloud": "CLOUD_DRAW"}


def has_more_than_arrows(scenery: Scenery) -> bool:
    return bool(scenery.sections) or any(kind.arc or kind.projectile != "arrow" for kind in scenery.kinds)


class Shots:
    def __init__(self, program: Callable[..., Program], scenery: Scenery, detail: Detail, billow: Billow) -> None:
        self._billow = billow
        finding, reading = (
            ("find_shots.wgsl", "shot_rises.wgsl") if has_more_than_arrows(scenery) else ("no_shots.wgsl",) * 2
        )
        self._steps = steps = Steps(detail.samples)
        steps.add_compute("find_arrows", program(*FINDING, _SHAPES, "append.wgsl", finding, "find_arrows.wgsl"))
        steps.add_render("arrow", program("arrow_flight.wgsl", reading, "arrows.wgsl"), blend=True)
        projectiles = {kind.projectile for kind in scenery.kinds}
        for name in ["stone"] * bool(projectiles & {"stone", "bullet"}) + ["ladder"] * bool(scenery.sections):
            steps.add_render(name, program(_SHAPES, "arrow_flight.wgsl", reading, "solids.wgsl"))
        if projectiles & {"stone", "bullet", "fire"}:
            steps.add_render("cloud", program(_SHAPES, "arrow_flight.wgsl", reading, "clouds.wgsl"), blend=True)

    def bind(self, resources: Resources) -> None:
        self._steps.bind({**resources, **self._billow.resources})

    def find(self, commands: Any, groups: tuple[int, int]) -> None:
        self._steps.begin("find_arrows", commands).dispatch_workgroups(*groups)

    def draw(self, commands: Any, names: tuple[str, ...], command: Callable[[str], tuple[Any, int]]) -> None:
        for name in names:
            if name in self._steps:
                self._steps.begin(name, commands).draw_indirect(*command(COMMANDS[name]))
