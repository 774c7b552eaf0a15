"""Work that a frame skips must not show."""

import numpy as np
import pytest
from render.pixels import changed
from render.staging import block, frame, scenery, soldiers

from warherd._render import Camera, landscape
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


# Round a corner of the grain's tile: close by, along the ground to the horizon, from above, and from far above.
OVER_THE_LAND = [
    Camera.orbit((32, 32, 0), distance, facing=facing, pitch=pitch)
    for distance, facing, pitch in [(3, 20, 60), (40, 200, 6), (300, 90, 35), (2500, 130, 80)]
]


def test_patches_are_left_out_only_where_none_shows(meadow, monkeypatch):
    usual = [meadow.picture(frame(), camera) for camera in OVER_THE_LAND]
    monkeypatch.setattr(View, "sees_boxes", lambda _, middles, extents: np.ones(len(middles), bool))
    assert np.array_equal(usual, [meadow.picture(frame(), camera) for camera in OVER_THE_LAND])


def test_packed_mips_look_as_a_samplers_do(gpu, with_signposts, monkeypatch):
    pictures = []
    for packing in (False, True):
        monkeypatch.setattr(landscape, "packs_mips", lambda *_, packing=packing: packing)
        with with_signposts(gpu, scenery([10_000, 10_000]), (320, 240)) as renderer:
            renderer._landscape._far = None
            pictures.append([renderer.picture(frame(), camera) for camera in OVER_THE_LAND])
    difference = np.abs(np.subtract(*pictures, dtype=int))
    # The line where one mip gives way to the next may move by a pixel. The first and last pictures have none.
    assert difference[[0, -1]].max() <= 1
    assert difference.mean(axis=(1, 2, 3)).max() < 0.05


def test_far_land_keeps_its_colour_and_its_grain(meadow, monkeypatch):
    if meadow._landscape._far is None:
        pytest.skip("only a software adapter has far maps")
    camera = Camera.orbit((0, 0, 0), 220, facing=90, pitch=40)
    far = meadow.picture(frame(), camera)[..., :3].astype(float)
    monkeypatch.setattr(meadow._landscape, "_far", None)
    near = meadow.picture(frame(), camera)[..., :3].astype(float)
    assert changed(far, near, by=0).mean() > 0.3
    assert np.abs((far - near).reshape(30, 8, 40, 8, 3).mean(axis=(1, 3))).max() < 2
    assert np.abs(np.diff(far, axis=1)).mean() == pytest.approx(np.abs(np.diff(near, axis=1)).mean(), rel=0.15)


def test_no_mesh_lingers_when_the_camera_draws_back(meadow):
    army, afar = frame(soldiers(block((0, 0), 9, 9))), Camera.orbit((0, 0, 0), 150, facing=90, pitch=60)
    meadow.picture(frame(), Camera.orbit((0, 0, 1), 4, facing=90, pitch=10))
    before = meadow.picture(army, afar)
    meadow.picture(army, Camera.orbit((0, 0, 1), 4, facing=90, pitch=10))
    assert np.array_equal(meadow.picture(army, afar), before)
