"""Each herd's banner, and the further standards that men of a large herd carry."""

from collections.abc import Callable
from typing import Any

from warherd._gpu.device import workgroups
from warherd._render.cast import Cast
from warherd._render.program import Program, Resources
from warherd._render.quality import Detail
from warherd._render.rows import one_in_each
from warherd._render.store import Store
from warherd._schema.layout import wgsl_constants

_VERTICES = 6 * 7
_MEN_TO_A_STANDARD = 600


class Banners:
    def __init__(
        self, store: Store, program: Callable[..., Program], soldiers: tuple[str, ...], cast: Cast, detail: Detail
    ) -> None:
        bearers = one_in_each(cast.herds, _MEN_TO_A_STANDARD, detail.standards)
        self.count = len(cast.herds) + len(bearers)
        self.resources = {
            "banners": store.buffer("banners", 32 * self.count),
            "bearers": store.buffer("banners", bearers),
        }
        shared = wgsl_constants({"BANNER_VERTICES": _VERTICES}), "banner.wgsl"
        self._raising = program(*soldiers, *shared, "raise_banners.wgsl")
        self._drawing = program(*shared, "banners.wgsl")
        self._pipelines = self._raising.compute("raise_banners"), self._drawing.render("banner", detail.samples)

    def bind(self, resources: Resources) -> None:
        self._raise = self._raising.step(self._pipelines[0], {**resources, **self.resources})
        self._draw = self._drawing.step(self._pipelines[1], {**resources, **self.resources})

    def place(self, commands: Any) -> None:
        self._raise.begin(commands).dispatch_workgroups(*workgroups(self.count))

    def draw(self, commands: Any) -> None:
        self._draw.begin(commands).draw(_VERTICES * self.count)
