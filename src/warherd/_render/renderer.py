"""One picture of a battle, from a frame and a camera."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from warherd._characters.quality import default_quality, quality_named
from warherd._gpu.device import Gpu
from warherd._render.armies import Armies
from warherd._render.camera import Camera, Size
from warherd._render.cast import Cast
from warherd._render.castle.drawing import Castle
from warherd._render.castle.works import Works, castle_features
from warherd._render.character_cache import CharacterCache
from warherd._render.ground import Ground
from warherd._render.landscape import Landscape, same_land, same_shape
from warherd._render.light import light_of
from warherd._render.marks import SIDE, marks_resources, place_marks
from warherd._render.program import DEPTH_FORMAT
from warherd._render.quality import QUALITIES
from warherd._render.smoothing import Smoothing
from warherd._render.store import Readback, Store
from warherd._render.view import VIEW, View
from warherd._schema.errors import InputError
from warherd._schema.frame import Frame
from warherd._schema.scenery import Scenery
from warherd._schema.units import TICKS_PER_SECOND

LONGEST_SIDE = 8192
MOST_PIXELS = 4096 * 4096

# No land is drawn behind the middle of a billboard, so this is what smoothing finds there: grass in shade.
_BACKDROP = (0.21, 0.27, 0.18, 1)


class Renderer:
    def __init__(
        self,
        gpu: Gpu,
        scenery: Scenery,
        size: Size,
        quality: str | None = None,
        *,
        announce: Callable[[str], None] | None = None,
    ) -> None:
        """`announce` is told what is being done while a model is loaded and baked."""
        _check_size(size)
        self.gpu = gpu
        self.quality = default_quality(gpu.adapter) if quality is None else quality
        quality_named(self.quality)
        self.ground = Ground(scenery)
        self.works = Works(scenery, self.ground)
        self._detail = QUALITIES[self.quality]
        self._store, self._land_store, self._castle_store, self._targets = (Store(gpu) for _ in range(4))
        self._character_cache = CharacterCache(gpu, self.quality, announce)
        with gpu.guarded():
            # First, so that a bad model is reported at once.
            cast = Cast(self._character_cache, scenery)
            self._view = self._store.buffer("the view", VIEW.itemsize, "UNIFORM")
            self._shared = {"view": self._view, **marks_resources(self._store)}
            self._landscape = Landscape(self._land_store, scenery, self.ground, self._detail, self._shared)
            self._castle = self._castle_of(self.works, self._castle_store)
            self._armies = Armies(gpu, cast, self._landscape.field, self.works, self._detail)
            self._smoothing = Smoothing(self._store, self._view) if self._detail.samples == 1 else None
            self.resize(size)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self.gpu.guarded():
            self._armies.close()
            self._character_cache.close()
            self._targets.close()
            self._castle_store.close()
            self._land_store.close()
            self._store.close()

    def recast(self, scenery: Scenery) -> None:
        """Take on another scenery, and keep what it has in common with the last. If that fails, nothing changes."""
        last = self.works.scenery
        with self.gpu.guarded(), ExitStack() as undoing:
            cast = Cast(self._character_cache, scenery)
            ground = self.ground if same_shape(last, scenery) else Ground(scenery)
            land_store, landscape = self._land_store, self._landscape
            if not same_land(last, scenery):
                land_store = Store(self.gpu)
                undoing.callback(land_store.close)
                landscape = Landscape(land_store, scenery, ground, self._detail, self._shared)
            works, castle_store = Works(scenery, ground), Store(self.gpu)
            undoing.callback(castle_store.close)
            castle = self._castle_of(works, castle_store)
            armies = Armies(self.gpu, cast, landscape.field, works, self._detail)
            undoing.pop_all()
            self._armies.close()
            self._castle_store.close()
            self._castle_store, self._castle = castle_store, castle
            if land_store is not self._land_store:
                self._land_store.close()
            self.ground, self.works, self._armies = ground, works, armies
            self._land_store, self._landscape = land_store, landscape
            armies.resize(self.size)

    def resize(self, size: Size) -> None:
        _check_size(size)
        width, height = self.size = (int(size[0]), int(size[1]))
        samples = self._detail.samples
        with self.gpu.guarded():
            self._targets.close()
            self._texture = self._targets.texture(width, height)
            self._readback: Readback | None = None
            self._finished = self._texture.create_view()
            self._depth = self._targets.texture(width, height, DEPTH_FORMAT, samples=samples).create_view()
            self._colors = {"view": self._finished}
            if self._smoothing:
                self._smoothing.aim_at(self._targets, self._texture, self._depth)
            else:
                many = self._targets.texture(width, height, samples=samples).create_view()
                self._colors = {"view": many, "resolve_target": self._finished}
            self._armies.resize(self.size)

    def draw(self, frame: Frame, camera: Camera, fraction: float = 1.0, selected: Collection[int] = ()) -> Any:
        """Start drawing, and return the texture: rgba8unorm, holding sRGB values, and the same until a resize.

        A `fraction` of 0 shows the tick before the frame's, and 1 the frame's own. `selected` herds stand in rings.
        """
        view = View(camera, self.size, camera.eye[2] - float(self.ground.height(*camera.eye[:2])))
        seconds = (frame.tick - 1 + fraction) / TICKS_PER_SECOND
        sight = light_of(self.works.scenery.scene).air.sight_from(view.altitude)
        *corner, cell = place_marks(view, self.ground.size)
        row = view.row(seconds, fraction, self.ground.horizon, sight)
        row["marks"] = (*(corner - view.eye[:2]), 1 / (SIDE * cell), 0)
        with self.gpu.guarded():
            self.gpu.write(self._view, row)
            # The device sorts the soldiers while the host gets on with the rest.
            self._armies.prepare(frame, view, selected, cell)
            self._landscape.prepare(view)

            encoder = self.gpu.device.create_command_encoder()
            if self._castle:
                self._castle.prepare(encoder, frame.sections, seconds)
            commands = self._begin(encoder, "clear")
            self._draw_solids(commands)
            if self._smoothing:
                commands.end()
                self._smoothing.prepare(encoder)
                commands = self._begin(encoder, "load")
                self._smoothing.draw(commands)
            self._armies.draw_blended(commands)
            if self._castle:
                self._castle.draw_dust(commands)
            self._armies.draw_weather(commands)
            commands.end()
            self.gpu.queue.submit([encoder.finish()])
        return self._texture

    def picture(
        self, frame: Frame, camera: Camera, fraction: float = 1.0, selected: Collection[int] = ()
    ) -> NDArray[np.uint8]:
        """What `draw` draws, as (height, width, 4) RGBA."""
        with self.gpu.guarded():
            self.draw(frame, camera, fraction, selected)
            self._readback = self._readback or Readback(self._targets, self._texture)
            return self._readback.pixels()

    def map_picture(self, width: int) -> NDArray[np.uint8]:
        """The field from above with north up and no soldiers, as (height, width, 3) RGB."""
        with self.gpu.guarded():
            return self._landscape.map_picture(width)

    def _castle_of(self, works: Works, store: Store) -> Castle | None:
        return Castle(store, works, self._detail, self._shared) if castle_features(works.scenery) else None

    def _draw_solids(self, commands: Any) -> None:
        """Soldiers come first where they can, so that the land they hide is never shaded."""
        # Shadows are lifted clear of uneven ground, and there they would cover the feet of meshes drawn before them.
        if self.ground.flat:
            self._armies.draw_solids(commands)
        self._armies.draw_occluders(commands)
        if self._castle and self.ground.flat:
            self._castle.draw_solids(commands)
        self._landscape.draw_ground(commands)
        if self._castle:
            self._castle.draw_apron(commands)
        self._armies.draw_mud(commands)
        if self._castle and not self.ground.flat:
            self._castle.draw_solids(commands)
        self._armies.draw_on_ground(commands)
        self._landscape.draw_trees(commands)
        if not self.ground.flat:
            self._armies.draw_solids(commands)

    def _begin(self, encoder: Any, load: str) -> Any:
        backdrop = (*(_BACKDROP[:3] * light_of(self.works.scenery.scene).dim).tolist(), 1)
        color = {**self._colors, "load_op": load, "store_op": "store", "clear_value": backdrop}
        depth = {"view": self._depth, "depth_load_op": load, "depth_store_op": "store", "depth_clear_value": 0.0}
        return encoder.begin_render_pass(color_attachments=[color], depth_stencil_attachment=depth)


def _check_size(size: Size) -> None:
    width, height = size
    if not (1 <= width <= LONGEST_SIDE and 1 <= height <= LONGEST_SIDE and width * height <= MOST_PIXELS):
        raise InputError(
            f"a picture cannot be {width}x{height}: each side may be from 1 to {LONGEST_SIDE:,} pixels, "
            f"and the whole at most {MOST_PIXELS:,}"
        )
