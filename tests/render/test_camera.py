import math

import numpy as np
import pytest

from warherd._render import Camera
from warherd._schema.errors import InputError

SIZE = (640, 360)


def test_looking_north_puts_east_on_the_right_and_up_at_the_top():
    camera = Camera((0, -10, 0), (0, 0, 0), fov=90)
    pixels = camera.project([(0, 0, 0), (5, 0, 0), (0, 0, 10)], SIZE)
    assert pixels == pytest.approx(np.array([(320, 180, 10), (410, 180, 10), (320, 0, 10)]))


def test_looking_straight_down_puts_north_at_the_top():
    x, y, _ = Camera((0, 0, 50), (0, 0, 0)).project((0, 5, 0), SIZE)
    assert x == pytest.approx(320)
    assert y < 180


def test_a_point_behind_the_eye_has_no_pixel():
    x, y, depth = Camera((0, 0, 0), (1, 0, 0)).project((-3, 1, 1), SIZE)
    assert math.isnan(x) and math.isnan(y) and depth == -3


def test_a_ray_leads_back_to_its_pixel():
    camera = Camera.orbit((4, -7, 2), 60, facing=217, pitch=28)
    assert camera.project(camera.eye + 9 * camera.ray((51, 333), SIZE), SIZE)[:2] == pytest.approx((51, 333))


def test_orbit_stands_back_from_where_it_looks():
    assert Camera.orbit((1, 2, 3), 10, facing=90, pitch=30).eye == pytest.approx((1, 2 - 75**0.5, 8))


@pytest.mark.parametrize("facing", [0, 70, 200])
def test_framing_shows_every_point_and_wastes_little(facing):
    points = np.random.default_rng(1).uniform((-300, 40, 0), (100, 90, 20), (50, 3))
    pixels = Camera.framing(points, SIZE, facing=facing).project(points, SIZE)[:, :2]
    assert 0.9 < np.abs(pixels / SIZE * 2 - 1).max() < 1


@pytest.mark.parametrize(
    ("eye", "fov", "cause"),
    [((0, 0, 0), 40, "differ"), ((math.nan, 0, 1), 40, "eye"), ((1, 2), 40, "three"), ((0, 0, 1), 180, "fov")],
)
def test_a_bad_camera_is_refused(eye, fov, cause):
    with pytest.raises(InputError, match=cause):
        Camera(eye, (0, 0, 0), fov)
