"""Whole pictures against stored ones. After a deliberate change, run with WARHERD_UPDATE_SNAPSHOTS=1 and look."""

import numpy as np
import pytest
from render.staging import arrows, block, circle, frame, rect, scenery, soldiers
from render.stored import assert_as_stored

from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._render import Camera

SIZE = (256, 144)
CAMERAS = (
    Camera.orbit((-12, -8, 1.5), 4.5, facing=50, pitch=6),
    Camera.orbit((-8, 0, 1), 38, facing=40, pitch=15),
    Camera.orbit((0, 0, 0), 190, facing=110, pitch=35),
)
FEATURES = (
    rect("water", -4, -60, 4, -3),
    rect("water", -4, 3, 4, 60),
    rect("wall", 26, -20, 28, 20),
    circle("rock", -22, 26, 7),
    circle("forest", 35, 40, 20),
)


@pytest.mark.parametrize(("backend", "quality"), [(b, q) for q in ("low", "medium") for b in ("vulkan", "opengl")])
def test_the_picture_is_as_stored(with_signposts, backend, quality, tmp_path, sized):
    if sized((backend, quality) == ("opengl", "medium"), False):
        pytest.skip("it is slow, so it waits for `make acceptance`")
    x, y = np.meshgrid(*[np.linspace(-60, 60, 49)] * 2)
    hill = (12 * np.exp(-((x + 42) ** 2 + (y + 35) ** 2) / 200)).astype(np.float32)
    battle = frame(
        soldiers(block((-18, 0), 10, 12, 1.5), state=np.arange(120) % 5, age=30),
        soldiers(block((16, 0), 10, 12, 1.5), herd=1, facing=180),
        flying=arrows(block((-18, 0), 1, 9), block((16, 0), 1, 9), np.arange(4, 13), 20),
    )
    gpu = open_gpu(adapter_for_drawing(f"gpu:{backend}"))
    with with_signposts(gpu, scenery([120, 120], heights=hill, features=FEATURES), SIZE, quality) as renderer:
        drawn = np.hstack([renderer.picture(battle, camera, 0.5, [1])[..., :3] for camera in CAMERAS])

    assert_as_stored(drawn, quality, tmp_path, may_update=backend == "vulkan")
