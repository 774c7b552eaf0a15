import dataclasses
from unittest import mock

import pytest
from render.signpost import signpost
from render.staging import scenery

from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._render import Renderer

TIERS = {
    "mesh": {
        "mesh_pixels": 0.01,
        "small_pixels": 0.01,
        "stamp_pixels": 0.01,
        "splat_pixels": 0.01,
        "mesh_triangles": 10**6,
    },
    "billboard": {"mesh_pixels": 1e6, "small_pixels": 0.01, "stamp_pixels": 0.01, "splat_pixels": 0.01},
    "small": {"mesh_pixels": 1e6, "small_pixels": 1e6, "stamp_pixels": 0.01, "splat_pixels": 0.01},
    "stamp": {"mesh_pixels": 1e6, "small_pixels": 1e6, "stamp_pixels": 1e6, "splat_pixels": 0.01},
    "splat": {"splat_pixels": 1e6},
}


@pytest.fixture(scope="session")
def gpu():
    return open_gpu(adapter_for_drawing("gpu"))


@pytest.fixture(scope="session")
def with_signposts():
    """Makes a renderer in which every soldier is a signpost, so that no test depends on the built-in figures' art."""

    def make(gpu, scenery, size, quality="low"):
        with mock.patch("warherd._render.character_cache.load_character", lambda *_, **__: signpost(gpu, quality)):
            return Renderer(gpu, scenery, size, quality)

    return make


@pytest.fixture(scope="session")
def meadow(gpu, with_signposts):
    """Two herds, red and blue, on flat ground."""
    with with_signposts(gpu, scenery([10_000, 10_000], blasts=True), (320, 240)) as renderer:
        yield renderer


@pytest.fixture(scope="session")
def swordsmen(gpu):
    with Renderer(gpu, scenery([400, 400]), (320, 240), "low") as renderer:
        yield renderer


@pytest.fixture
def draw_as(monkeypatch):
    """Forces one level of detail on a renderer. `alone` leaves only the soldiers, on black."""

    def force(renderer, tier=None, *, alone=False, **changes):
        detail = dataclasses.replace(renderer._detail, **TIERS.get(tier, {}), **changes)
        monkeypatch.setattr(renderer._armies, "_detail", detail)
        if alone:
            monkeypatch.setattr("warherd._render.renderer._BACKDROP", (0, 0, 0, 1))
            monkeypatch.setattr(renderer._landscape, "draw_ground", lambda _: None)
            monkeypatch.setattr(renderer._landscape, "draw_trees", lambda _: None)
            monkeypatch.setattr(renderer._armies, "draw_mud", lambda _: None)
            monkeypatch.setattr(renderer._armies, "draw_on_ground", lambda _: None)
        return renderer

    return force
