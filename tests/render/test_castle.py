"""Pictures of a castle. After a deliberate change, run with WARHERD_UPDATE_SNAPSHOTS=1 and look."""

from itertools import pairwise

import numpy as np
import pytest
from render.castles import FEATURES, castle, moment
from render.stored import assert_as_stored

from warherd._render import Camera

SIZE = (256, 144)
OUTSIDE = Camera.orbit((0, -6, 3), 26, facing=15, pitch=10)
BREACH = (0, -12)


@pytest.fixture(scope="module")
def shared(gpu, with_signposts):
    with with_signposts(gpu, castle(), SIZE) as renderer:
        yield renderer, renderer.works.scenery


@pytest.fixture
def renderer(shared):
    renderer, scenery = shared
    if renderer.works.scenery is not scenery:
        renderer.recast(scenery)
    return renderer


def picture(renderer, camera, *changes, tick=1000):
    return renderer.picture(moment(renderer.works, *changes, tick=tick), camera)[..., :3].astype(int)


def color_at(renderer, camera, point, *changes):
    x, y = camera.project(point, SIZE)[:2].astype(int)
    return picture(renderer, camera, *changes)[y - 1 : y + 2, x - 1 : x + 2].mean(axis=(0, 1))


def test_the_castle_is_as_stored(renderer, tmp_path):
    views = [
        picture(renderer, OUTSIDE, (BREACH, {"damage": 100, "broken_at": 982}), ((0, 0), {"damage": 80})),
        picture(renderer, OUTSIDE, (BREACH, {"damage": 100, "broken_at": 5}), ((0, -5), {"damage": 80})),
        picture(
            renderer, Camera.orbit((4, 4, 3), 48, facing=160, pitch=25), ((0, 0), {"opened_at": 9, "shuts_at": 2000})
        ),
    ]
    assert_as_stored(np.hstack(views).astype(np.uint8), "castle", tmp_path)


def test_a_seek_shows_what_playing_would_and_builds_nothing(renderer, monkeypatch):
    falling = BREACH, {"damage": 100, "broken_at": 1000}
    picture(renderer, OUTSIDE)
    monkeypatch.setattr(renderer.gpu, "storage", None)
    played = [picture(renderer, OUTSIDE, falling, tick=tick) for tick in (1004, 1012, 1020, 1060)]
    assert all(np.abs(one - other).mean() > 0.5 for one, other in pairwise(played))
    picture(renderer, OUTSIDE)
    assert np.array_equal(picture(renderer, OUTSIDE, falling, tick=1012), played[1])


def test_a_wall_s_shadow_falls_with_it(renderer):
    camera, spot = Camera.orbit((6.5, -8, 0), 20, facing=180, pitch=60), (6.8, -7, 0)
    assert color_at(renderer, camera, spot)[1] < 0.65 * color_at(renderer, camera, spot, (BREACH, {"broken_at": 5}))[1]


def test_rubble_is_no_higher_than_a_man_s_hip(renderer):
    camera = Camera((-30, -12, 0.9), (0, -12, 0.9), 8)
    fallen = [((0, y), {"broken_at": 5}) for y in (-5, -12, -20)]
    drawn = picture(renderer, camera, *fallen)
    renderer.recast(castle(FEATURES[1:3] + FEATURES[4:]))
    bare = picture(renderer, camera)
    differs = np.abs(drawn - bare).max(axis=2) > 30
    assert not differs[: SIZE[1] // 2].any() and differs[SIZE[1] // 2 + 20 : SIZE[1] // 2 + 30].mean() > 0.5


def test_a_gate_shows_its_side_and_opens(renderer):
    camera = Camera((-14, 0, 3), (0, 0, 3))
    red, _, blue = color_at(renderer, camera, (-3.3, 0, 5.4))
    assert blue > red + 60
    red, green, _ = color_at(renderer, camera, (-3, 0.5, 1.3))
    assert red > green + 20
    red, green, _ = color_at(renderer, camera, (-3, 0.5, 1.3), ((0, 0), {"opened_at": 9, "shuts_at": 2000}))
    assert red < green + 10


def test_recasting_takes_on_new_works_and_land_and_bakes_only_for_land(renderer):
    before, landscape, ground = picture(renderer, OUTSIDE), renderer._landscape, renderer.ground
    renderer.recast(castle(FEATURES[:1]))
    assert renderer._landscape is landscape and not np.array_equal(picture(renderer, OUTSIDE), before)
    renderer.recast(castle([*FEATURES, {"type": "rock", "circle": [-10, -8, 3]}]))
    assert renderer.ground is ground and (np.abs(picture(renderer, OUTSIDE) - before) > 20).mean() > 0.01


def test_recasting_takes_on_hills(renderer):
    camera = Camera.orbit((0, 0, 10), 20, facing=0, pitch=0)
    red, green, _ = color_at(renderer, camera, (-2, -6, 9.5))
    assert red < green
    renderer.recast(castle(hilly=True))
    red, green, _ = color_at(renderer, camera, (-2, -6, 9.5))
    assert renderer.works.top(0, -6) > 12 and red > green
