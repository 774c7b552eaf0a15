import numpy as np
import pytest
from render.staging import circle, rect, scenery

from warherd._render import Camera, Ground
from warherd._render.outlines import area, contains, trapezoids
from warherd._render.rivers import find_crossings, find_outflows
from warherd._render.scatter import Scatter
from warherd._render.structures import build_structures

# Rises 12 m to the east and 6 m to the north.
RAMP = np.array([[0, 12], [6, 18]], np.float32)


@pytest.fixture(scope="module")
def slope():
    return Ground(scenery([1], size=(120, 60), heights=RAMP))


def test_a_field_without_a_heightmap_is_flat_and_the_country_round_it_is_not():
    ground = Ground(scenery([1], size=(300, 200)))
    assert not ground.height(*np.meshgrid(np.linspace(-150, 150, 31), np.linspace(-100, 100, 21))).any()
    assert ground.height(np.linspace(-20_000, 20_000, 99), 15_000).max() > 100


def test_heights_follow_the_heightmap(slope):
    x, y = np.random.default_rng(0).uniform((-58, -28), (58, 28), (200, 2)).T
    assert slope.height(x, y) == pytest.approx(9 + x / 10 + y / 10, abs=0.01)


def test_the_land_has_no_step_between_its_levels(slope):
    for level in slope.levels[:-1]:
        along = np.linspace(-level.half, level.half, 101)
        assert slope.height(level.half - 1e-3, along) == pytest.approx(slope.height(level.half + 1e-3, along), abs=0.02)


def test_the_ground_under_a_pixel(slope):
    camera, size, point = Camera((-50, -70, 40), (0, 0, 9), fov=70), (640, 360), (20, 10, 12)
    assert slope.under(camera, camera.project(point, size)[:2], size) == pytest.approx(point, abs=0.05)
    assert slope.under(Camera((0, 0, 30), (0, 10, 50)), (320, 180), size) is None


def test_a_gap_in_a_river_is_a_bridge_and_the_river_flows_on():
    river = scenery([1], features=[rect("water", -5, -60, 5, -2), rect("water", -5, 4, 5, 60)])
    (bridge,) = find_crossings(river)
    assert bridge.straight
    assert (*bridge.middle, bridge.width, bridge.length, abs(bridge.along[0])) == pytest.approx(
        (0, 1, 6, 10, 1), abs=0.3
    )
    assert sorted(outflow.outward[1] for outflow in find_outflows(river)) == [-1, 1]


@pytest.mark.parametrize(
    "other", [rect("water", -5, 0, 5, 30), circle("water", 0, -10, 2), circle("water", 45, -10, 5)]
)
def test_waters_that_touch_or_lie_far_apart_have_no_crossing(other):
    assert find_crossings(scenery([1], features=[rect("water", -5, -30, 5, 0), other])) == []


def test_trapezoids_fill_a_concave_outline():
    horseshoe = np.array([[0, 0], [9, 1], [9, 6], [7, 6], [7, 2], [2, 2], [3, 7], [0, 6]], float)
    pieces = trapezoids(horseshoe)
    assert sum(abs(area(piece)) for piece in pieces) == pytest.approx(area(horseshoe))
    assert contains(horseshoe, pieces.mean(axis=1)).all()


@pytest.mark.parametrize("type", ["wall", "rock"])
def test_a_structure_keeps_within_its_outline(type):
    staged = scenery([1], features=[circle(type, 10, 5, 8)])
    x, y, z = build_structures(staged, Ground(staged), []).vertices[:, :3].T
    assert np.hypot(x - 10, y - 5).max() == pytest.approx(8, abs=0.01)
    assert z.max() > 3


def test_on_the_field_trees_stand_only_in_forests():
    staged = scenery([1], features=[rect("forest", -50, -50, 0, 50), rect("water", -50, -50, 0, 0)])
    x, y = Scatter(staged, Ground(staged)).rows[:, :2].T
    on_field = np.maximum(np.abs(x), np.abs(y)) < 60
    assert on_field.sum() > 10
    assert (x[on_field] < 0).all() and (y[on_field] > 0).all()
