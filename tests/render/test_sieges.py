"""Men on works, ladders, and shots of every kind, from frames made by hand."""

import dataclasses

import numpy as np
import pytest
from render.pixels import centroid, changed
from render.staging import arrows, blasts, frame, lifts, rect, scenery, soldiers

from warherd._render import Camera
from warherd._schema.enums import State
from warherd._schema.frame import (
    FRAME_SECTION,
    LADDER,
    LADDER_TICKS,
    PROJECTILES,
    RAISING_TICKS,
    SMOKE,
    SMOKE_TICKS,
    OnDevice,
)
from warherd._schema.scenery import ScenerySection
from warherd._viewer.playback.crowd import Sampler

SIZE = 240, 180
FROM_ABOVE = Camera((0, -0.5, 24), (0, 0, 6))
ALONG_THE_FACE = Camera((-3, -22, 4), (-3, 0, 4))


@pytest.fixture(scope="module")
def castle(gpu, with_signposts):
    """A rampart 6 m high and 4 m thick, from south to north."""
    rampart = dataclasses.replace(rect("rampart", -2, -10, 2, 10), height=6)
    plain = scenery([1, 1], models=("swordsman",) * 2, features=[rampart], blasts=True)
    kinds = [
        dataclasses.replace(kind, projectile=shot) for kind, shot in zip(plain.kinds, ("stone", "fire"), strict=True)
    ]
    staged = dataclasses.replace(plain, kinds=tuple(kinds), sections=(ScenerySection(0, (0, 0), True),))
    with with_signposts(gpu, staged, SIZE) as renderer:
        yield renderer


def added(renderer, shown, camera, fraction=1.0, by=12):
    """The pixels that its men and shots change."""
    empty = frame(sections=shown.sections)
    return changed(renderer.picture(shown, camera, fraction), renderer.picture(empty, camera, fraction), by)


def pixel(camera, point):
    right, up, forward = camera.axes() @ np.subtract(point, camera.eye)
    return np.array(SIZE) / 2 + np.array([right, -up]) * camera.focal(SIZE) / forward


@pytest.mark.parametrize("tier", ["mesh", "billboard", "small", "stamp", "splat"])
def test_a_man_is_drawn_at_his_lift_and_glides_to_it(castle, draw_as, tier):
    draw_as(castle, tier)
    camera, falling = Camera((-45, 0, 4), (0, 0, 4)), frame(soldiers((-6, 0)), lifts=lifts([4], rise=-1.5))
    before, now = (centroid(added(castle, falling, camera, fraction)) for fraction in (0, 1))
    assert now == pytest.approx(pixel(camera, (-6, 0, 4.9)), abs=2.5)
    assert before - now == pytest.approx(pixel(camera, (-6, 0, 6.4)) - pixel(camera, (-6, 0, 4.9)), abs=1.2)


@pytest.mark.parametrize("tier", ["stamp", "splat"])
def test_far_men_do_not_show_through_a_wall_until_it_falls(castle, draw_as, tier):
    draw_as(castle, tier)
    camera, broken = Camera((-280, 0, 4), (0, 0, 4), fov=6), FRAME_SECTION.zeros(1)
    broken["broken_at"] = 1
    assert not added(castle, frame(soldiers((2.6, 0))), camera).any()
    assert added(castle, frame(soldiers((2.6, 0)), sections=broken), camera).any()


def test_battlements_hide_as_much_of_a_billboard_as_of_a_mesh(castle, draw_as):
    camera, manned = Camera((-14, 0, 2), (-2, 0, 6.8), fov=20), frame(soldiers((-1.6, 0), facing=180), lifts=lifts([6]))
    lowest = [np.argwhere(added(draw_as(castle, tier), manned, camera))[:, 0].max() for tier in ("mesh", "billboard")]
    assert lowest[1] == pytest.approx(lowest[0], abs=4)
    assert lowest[1] < pixel(camera, (-1.6, 0, 6.4))[1]


def test_his_shadow_lies_on_the_walkway_and_not_beyond_its_edge(castle, draw_as):
    """The sun is in the south-west."""
    draw_as(castle, "billboard")
    inner, outer = (added(castle, frame(soldiers((x, 0)), lifts=lifts([6])), FROM_ABOVE) for x in (-1, 1.4))
    assert np.argwhere(inner)[:, 1].max() > pixel(FROM_ABOVE, (0.2, 0, 6))[0]
    assert np.argwhere(outer)[:, 1].max() < pixel(FROM_ABOVE, (2.4, 0, 6))[0]


def test_a_ladder_goes_up_stands_against_the_wall_and_falls(castle):
    def top_at(ticks):
        ladder = arrows([(-2.4, 0)], [(0, 0)], ticks, LADDER_TICKS, trace=LADDER, ends_at=(0, 6))
        return np.argwhere(added(castle, frame(flying=ladder), camera))[:, 0].min()

    camera = Camera((-20, 0, 3), (0, 0, 3))
    wall = pixel(camera, (-2, 0, 6))[1]
    assert top_at(RAISING_TICKS) < wall < top_at(2)
    assert top_at(RAISING_TICKS + 20) == top_at(RAISING_TICKS)
    assert top_at(LADDER_TICKS - 5) > pixel(camera, (-3, 0, 1.5))[1]


def test_every_projectile_looks_unlike_every_other(castle):
    def shown(projectile):
        shot = arrows([(-32, 0)], [(-28, 0)], 6, 10, projectile=projectile, heavy=projectile == "stone")
        return castle.picture(frame(flying=shot), camera)

    camera = Camera((-30, -5, 1.4), (-30, 0, 1.4))
    pictures = [castle.picture(frame(), camera), *map(shown, PROJECTILES)]
    assert min(changed(one, other).sum() for n, one in enumerate(pictures) for other in pictures[:n]) > 25
    red, _, blue = pictures[-1][changed(pictures[-1], pictures[0], 60)][:, :3].astype(int).T
    assert (red - blue).max() > 150


def test_an_arc_clears_the_wall_and_a_flat_shot_goes_from_lift_to_lift(castle):
    camera = Camera((0, -45, 8), (0, 0, 8))
    lobbed = arrows([(-20, 0)] * 40, [(4, 0)] * 40, np.arange(40), 40, projectile="stone", arc=1, heavy=1)
    rows, columns = np.argwhere(added(castle, frame(flying=lobbed), camera, by=40)).T
    is_over = np.abs(columns - pixel(camera, (1.7, 0, 7))[0]) < 2
    assert is_over.any()
    assert rows[is_over].max() < pixel(camera, (0, 0, 7.2))[1]
    down = arrows([(-1, 0)], [(-21, 0)], 4, 10, projectile="bolt", heavy=1, ends_at=(6, 0))
    assert centroid(added(castle, frame(flying=down), camera)) == pytest.approx(pixel(camera, (-10, 0, 4.4)), abs=3)


def test_a_gun_flashes_and_its_smoke_outlasts_that(castle):
    def reddest(ticks):
        shown = frame(flying=arrows([(-31, 0)], [(0, 0)], ticks, SMOKE_TICKS, projectile="bullet", trace=SMOKE))
        red, _, blue = castle.picture(shown, camera, 0.5)[added(castle, shown, camera, 0.5, 40)][:, :3].astype(int).T
        return (red - blue).max()

    camera = Camera((-29, -3, 7), (-29, 0, 1.4))
    assert reddest(0) > 130 > 70 > reddest(12)


def test_a_stone_raises_dust_on_the_rampart_and_no_fire(castle):
    camera = Camera((-25, 0, 10), (0, 0, 6))
    stone, fire = (frame(flying=blasts((0, 0), 5, 3, lift=6, projectile=each)) for each in ("stone", "fire"))
    dust = added(castle, stone, camera)
    assert centroid(dust)[1] < pixel(camera, (0, 0, 7))[1]
    warmth = [np.subtract(*castle.picture(each, camera)[dust][:, [0, 2]].astype(int).T).max() for each in (stone, fire)]
    assert warmth[0] < 70 < 130 < warmth[1]


def test_lifts_on_the_device_are_drawn_and_sampled_as_those_on_the_host(castle, gpu):
    host = frame(
        soldiers([(-1, 0), (-2.4, 3)], herd=[0, 1]), lifts=np.concatenate([lifts([6]), lifts([2.5], ladder=6)])
    )
    on_device = dataclasses.replace(host, lifts=OnDevice(gpu.storage("lifts", host.lifts), 2))
    assert np.array_equal(castle.picture(on_device, ALONG_THE_FACE), castle.picture(host, ALONG_THE_FACE))
    sampler = Sampler(gpu, castle.works.scenery)
    assert sampler.take(on_device).lift.tolist() == sampler.take(host).lift.tolist() == [6, 2.5]
    sampler.close()


@pytest.mark.parametrize("facing", [0, 35, 180])
def test_the_dead_by_a_walls_edge_lie_along_it(castle, facing):
    castle.picture(frame(soldiers((1.5, 0), facing=facing, state=State.DEATH, age=99), lifts=lifts([6])), FROM_ABOVE)
    east, north = castle.gpu.read(castle._armies._resources["picks"], np.int16, 32)[30:] / 32767
    assert abs(east) < 0.05 and abs(north) > 0.99
