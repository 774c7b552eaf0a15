"""Work that a frame skips must not show."""

import numpy as np
import pytest
from render.pixels import changed
from render.staging import frame, soldiers

from warherd._render import Camera
from warherd._render.view import View


def test_smoothing_reaches_a_mesh_and_spares_the_open_ground(meadow, draw_as, monkeypatch):
    man, camera = frame(soldiers((0, 0), facing=20)), Camera.orbit((0, 0, 0.9), 30, facing=90, pitch=50, fov=8)
    smooth = draw_as(meadow, "mesh").picture(man, camera)
    monkeypatch.setattr(meadow._smoothing, "draw", lambda _: None)
    touched = changed(smooth, meadow.picture(man, camera), by=0)
    assert touched.sum() > 100
    assert not touched[:, :64].any()


@pytest.mark.parametrize(("distance", "pitch", "skipped"), [(30, 15, False), (30, 30, True), (40_000, 30, False)])
def test_the_sky_is_skipped_only_where_none_shows(meadow, monkeypatch, distance, pitch, skipped):
    camera = Camera.orbit((0, 0, 0), distance, facing=90, pitch=pitch)
    usual = meadow.picture(frame(), camera)
    assert meadow._landscape._sky_shows != skipped
    monkeypatch.setattr(View, "sees_beyond", lambda *_: True)
    assert np.array_equal(usual, meadow.picture(frame(), camera))
