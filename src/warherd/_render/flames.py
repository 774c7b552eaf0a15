"""Torches, braziers, and burning wrecks and breaches; and the light that they and fiery shots throw.

kindle   finds where each flame is, and adds its light to the marks
glow     adds the light of shots and blasts
flame    a halo, a stick, a tongue of fire, and smoke
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._gpu.device import workgroups
from warherd._render.billow import Billow
from warherd._render.cast import TEMPER, Cast
from warherd._render.castle.works import Sections, Works
from warherd._render.light import light_of
from warherd._render.marks import ADDING
from warherd._render.program import Program, Resources, Steps
from warherd._render.quality import Detail
from warherd._render.rows import one_in_each
from warherd._render.store import Store
from warherd._schema.layout import Layout, wgsl_constants

_TORCH, _WRECK, _BRAZIER = range(3)
# A soldier's id, or a place. `since`: the tick at which its section broke, or 0.
_SOURCE = Layout("Source", kind="u32", id="u32", x="f32", y="f32", lift="f32", since="f32")
_MEN_TO_A_TORCH = 48
_MOST_WRECKS = _MOST_BRAZIERS = 128
_MOST_GLOWING = 65_536  # rows of shots looked at
_TORCH_QUADS, _FIRE_QUADS = 3, 12


class Flames:
    def __init__(
        self,
        store: Store,
        program: Callable[..., Program],
        soldiers: tuple[str, ...],
        cast: Cast,
        works: Works,
        detail: Detail,
        billow: Billow,
    ) -> None:
        self._gpu, self._billow = store.gpu, billow
        scenery = works.scenery
        is_dark = light_of(scenery.scene).has_torches
        torches = (
            one_in_each(cast.herds, _MEN_TO_A_TORCH, detail.torches, fewest=3) if is_dark else np.zeros(0, np.uint32)
        )
        self._sections = _lit_sections(works) if is_dark else np.zeros(0, np.intp)
        fires = [_braziers(works, self._sections), _borne(_WRECK, _engines(cast.herds))]
        self.fires, self._sources = sum(map(len, fires)), np.concatenate([*fires, _borne(_TORCH, torches)])
        self.count = len(self._sources)
        self._steps = steps = Steps(detail.samples)
        constants = wgsl_constants({"TORCH": _TORCH, "WRECK": _WRECK, "BRAZIER": _BRAZIER})
        shapes = {"TORCH_QUADS": _TORCH_QUADS, "FIRE_QUADS": _FIRE_QUADS, "MOST_GLOWING": _MOST_GLOWING}
        shared = constants + wgsl_constants(shapes) + _SOURCE.wgsl(), "flame.wgsl"
        if self.count:
            steps.add_compute("kindle", program(*soldiers, *ADDING, *shared, "kindle.wgsl"))
            steps.add_render("flame", program(*shared, "flames.wgsl"), blend=True)
        if is_dark and (scenery.blasts or any(kind.projectile in ("fire", "bullet") for kind in scenery.kinds)):
            steps.add_compute("glow", program(*ADDING, *shared, "arrow_flight.wgsl", "glow.wgsl"))
        self._resources = {
            "sources": store.buffer("flames", self._sources),
            "flames": store.buffer("flames", 32 * self.count),
        }

    def bind(self, resources: Resources) -> None:
        self._steps.bind({**resources, **self._resources, **self._billow.resources})

    def kindle(self, commands: Any, sections: Sections, arrows: int) -> None:
        since = self._sources["since"][: len(self._sections)]
        broken_at = 0 if sections is None else sections["broken_at"][self._sections]
        if (since != broken_at).any():
            since[:] = broken_at
            self._gpu.write(self._resources["sources"], self._sources[: len(since)])
        if self.count:
            self._steps.begin("kindle", commands).dispatch_workgroups(*workgroups(self.count))
        if "glow" in self._steps and arrows:
            self._steps.begin("glow", commands).dispatch_workgroups(*workgroups(min(arrows, _MOST_GLOWING)))

    def draw(self, commands: Any) -> None:
        if quads := _FIRE_QUADS * self.fires + _TORCH_QUADS * (self.count - self.fires):
            self._steps.begin("flame", commands).draw(6 * quads)


def _borne(kind: int, ids: NDArray[Any]) -> NDArray[Any]:
    sources = _SOURCE.zeros(len(ids))
    sources["kind"], sources["id"] = kind, ids
    return sources


def _engines(herds: NDArray[Any]) -> NDArray[Any]:
    engines = herds[TEMPER.read(herds["temper"], "engine") != 0][:_MOST_WRECKS]
    ids = [herd["first"] + np.arange(min(herd["count"], _MOST_WRECKS // len(engines))) for herd in engines]
    return np.concatenate([np.zeros(0, np.intp), *ids])


def _lit_sections(works: Works) -> NDArray[np.intp]:
    scenery = works.scenery
    numbers = [n for n, each in enumerate(scenery.sections) if scenery.features[each.feature].type != "stairs"]
    return np.array(numbers[:: len(numbers) // (_MOST_BRAZIERS + 1) + 1], np.intp)


def _braziers(works: Works, sections: NDArray[np.intp]) -> NDArray[Any]:
    """Only a rampart has one while it stands."""
    features = [works.scenery.features[works.scenery.sections[number].feature] for number in sections]
    sources = _borne(_BRAZIER, sections)
    sources["x"], sources["y"] = works.hearts[sections].reshape(-1, 2).T
    sources["lift"] = [each.height * (each.type == "rampart") for each in features]
    return sources
