"""Each herd's banner, and the further standards that men of a large herd carry."""

from collections.abc import Callable
from typing import Any

from warherd._gpu.device import workgroups
from warherd._render.cast import Cast
from warherd._render.program import Program, Resources, Steps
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
        bearers = one_in_each(cast.herds, _MEN_TO_A_STANDARD, detail.standards, fewest=_MEN_TO_A_STANDARD)
        self.count = len(cast.herds) + len(bearers)
        self.resources = {
            "banners": store.buffer("banners", 32 * self.count),
            "bearers": store.buffer("banners", bearers),
        }
        shared = wgsl_constants({"BANNER_VERTICES": _VERTICES}), "banner.wgsl"
        self._steps = Steps(detail.samples)
        self._steps.add_compute("raise_banners", program(*soldiers, *shared, "raise_banners.wgsl"))
        self._steps.add_render("banner", program(*shared, "banners.wgsl"))

    def bind(self, resources: Resources) -> None:
        self._steps.bind({**resources, **self.resources})

    def place(self, commands: Any) -> None:
        self._steps.begin("raise_banners", commands).dispatch_workgroups(*workgroups(self.count))

    def draw(self, commands: Any) -> None:
        self._steps.begin("banner", commands).draw(_VERTICES * self.count)
