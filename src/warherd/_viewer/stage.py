"""The window with the battle's picture behind its panels, and what it shows while something slow is done."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from imgui_bundle import imgui

from warherd._gpu.device import Gpu
from warherd._render import Camera, Renderer
from warherd._render.camera import Size
from warherd._render.landscape import same_land
from warherd._render.renderer import LONGEST_SIDE, MOST_PIXELS
from warherd._render.store import Store
from warherd._schema.scenery import Scenery
from warherd._viewer import theme
from warherd._viewer.playback.moment import Moment
from warherd._viewer.screen import Screen
from warherd._viewer.widgets import CENTRE, Widgets, panel
from warherd._viewer.window import Window

_MAP_PIXELS = 384
_PATIENCE = 0.3  # seconds before a wait is shown

T = TypeVar("T")


class Stage:
    renderer: Renderer

    def __init__(self, window: Window, screen: Screen, gpu: Gpu, quality: str | None, names: str) -> None:
        self.window, self.screen, self.gpu = window, screen, gpu
        self.fonts = theme.install_theme(names)
        self.progress: float | None = None  # of what is being waited for, from 0 to 1
        self.map: imgui.ImTextureRef | None = None
        self.fraction = 1.0  # how far between ticks the picture is
        self._quality = quality
        self._store = Store(gpu)
        self._picture: imgui.ImTextureRef | None = None
        self._drawn: object = None
        self._is_abandoned = False

    def close(self) -> None:
        with self.gpu.guarded():
            self._store.close()
            if self.map is not None:
                self.renderer.close()

    def set_scenery(self, scenery: Scenery, title: str) -> None:
        if self.map is None:
            size, has_new_land = self._picture_size(), True
            self.renderer = self.work(
                lambda: Renderer(self.gpu, scenery, size, self._quality), title, holds_device=True
            )
        else:
            self._drawn, has_new_land = None, not same_land(scenery, self.renderer.works.scenery)
            self.work(lambda: self.renderer.recast(scenery), title, holds_device=True)
        if has_new_land:
            width, depth = scenery.size
            across = max(1, round(_MAP_PIXELS * min(1, width / depth)))
            land = self.work(lambda: self.renderer.map_picture(across), title, holds_device=True)
            with self.gpu.guarded():
                if self.map is not None:
                    self.screen.forget(self.map)
                self._store.close()
                self.map = self.screen.register(self._store.image(np.dstack([land, np.full_like(land[..., 0], 255)])))

    def rehearse(self, moment: Moment, camera: Camera, title: str) -> None:
        """Some drivers put off compiling until the first picture, which would hold up the window."""

        def picture() -> None:
            with self.gpu.compiling():
                self.renderer.picture(moment.frame, camera)

        self.work(picture, title, holds_device=True)

    def fit(self) -> None:
        """Follow the window's size. Call it between frames."""
        if self.renderer.size != self._picture_size():
            self.renderer.resize(self._picture_size())
            if self._picture is not None:
                self.screen.forget(self._picture)
            self._picture = self._drawn = None

    def draw(self, moment: Moment, camera: Camera, selected: Sequence[int]) -> None:
        """Draw the battle, unless that would give the same picture again."""
        self.fraction = moment.fraction(time.perf_counter())
        wanted = (moment, camera, self.fraction, tuple(selected))
        if wanted != self._drawn:
            texture = self.renderer.draw(moment.frame, *wanted[1:])
            self._drawn = wanted
            if self._picture is None:
                self._picture = self.screen.register(texture)

    def backdrop(self) -> Widgets:
        """Lay the picture down, and return the widgets that draw on it, under the panels."""
        lines = imgui.get_background_draw_list()
        if self._picture is not None:
            # Half a texel in, since the sampler wraps round.
            across, down = (0.5 / side for side in self.renderer.size) if self._is_stretched() else (0, 0)
            lines.add_image(self._picture, (0, 0), imgui.get_io().display_size, (across, down), (1 - across, 1 - down))
        return Widgets(self.fonts, lines)

    def work(self, job: Callable[[], T], title: str, *, holds_device: bool = False) -> T:
        """Do something slow on another thread, while the window keeps answering the desktop."""
        if self._picture is None:
            self._show_wait(title)
        with ThreadPoolExecutor(1, "warherd-loading") as thread:
            return self.wait_for(thread.submit(job), None if holds_device else title)

    def wait_for(self, future: Future[T], title: str | None) -> T:
        future.add_done_callback(lambda _: self.window.wake())
        start, self.progress = time.perf_counter(), None
        try:
            while not future.done():
                self.window.poll(0.1)
                if title and not future.done() and time.perf_counter() - start > _PATIENCE:
                    self._show_wait(self.window.status or title)
        except BaseException:
            self._is_abandoned = True
            raise
        self.window.status = None
        return future.result()

    def report(self, done: float, total: float) -> None:
        """A progress callback for `work`, which also ends the work after Ctrl-C."""
        if self._is_abandoned:
            raise CancelledError
        self.progress = done / max(total, 1)

    def _show_wait(self, title: str) -> None:
        if self.window.is_hidden:
            return
        size = self.window.begin_frame(0.1, listening=False)
        self.backdrop()
        width, height = imgui.get_io().display_size
        with panel(self.fonts, "waiting", (width / 2 - 190, height / 2 - 36, 380, 72), modal=True) as widgets:
            if self._picture is None:
                widgets.text(190, -48, "WARHERD", theme.BRASS, 46, "heading", align=CENTRE)
            widgets.text(190, 26, title, size=16, align=CENTRE, room=340)
            widgets.meter((24, 48, 332, 6), self.progress or 0, theme.BRASS)
            if self.progress is None:
                widgets.fill((24 + 136 * (1 + math.sin(2.5 * time.perf_counter())), 48, 60, 6), theme.BRASS, 1, 3)
        self.screen.present(size)

    def _is_stretched(self) -> bool:
        return self.renderer.size != self.window.pixels

    def _picture_size(self) -> Size:
        width, height = (max(1, side) for side in self.window.pixels)
        shrink = min(1, LONGEST_SIDE / max(width, height), math.sqrt(MOST_PIXELS / (width * height)))
        return max(1, int(width * shrink)), max(1, int(height * shrink))
