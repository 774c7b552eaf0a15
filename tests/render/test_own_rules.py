"""Tints, blasts, and the dead who rise."""

import dataclasses

import numpy as np
import pytest
from render.pixels import centroid, changed, hue_mask
from render.signpost import MARKER
from render.staging import arrows, blasts, block, frame, scenery, soldiers

from warherd._render import Camera
from warherd._schema.enums import Presence, State
from warherd._schema.frame import BLAST_TICKS, RISING_TICKS, OnDevice

RED = (1, 0, 0)
ABOVE = Camera((0, 0, 40), (0, 0, 0))
BESIDE = Camera.orbit((0, 0, 1), 14, facing=90, pitch=8)


@pytest.fixture(scope="module")
def tinted(swordsmen):
    """The second tint is pink."""
    plain = scenery([400, 400])
    swordsmen.recast(dataclasses.replace(plain, tints=((0, 255, 255), (255, 0, 255))))
    yield swordsmen
    swordsmen.recast(plain)


@pytest.mark.parametrize(
    ("tier", "pixels"), [("mesh", 60), ("billboard", 30), ("small", 12), ("stamp", 8), ("splat", 4)]
)
def test_a_tint_shows_on_the_living_and_so_does_their_side(tinted, draw_as, tier, pixels):
    draw_as(tinted, tier, alone=True)
    camera = Camera.orbit((0, 0, 1), 1.8 * 330 / pixels, facing=180, pitch=20)

    def shares(**fields):
        # Outside the rows of their herd, so that they fly no banner.
        men = soldiers(block((0, 0), 1, 24, 1.3), herd=0, age=99, **fields)
        absent = soldiers(np.zeros((400, 2)), presence=Presence.WAITING)
        picture = tinted.picture(frame(absent, men), camera).astype(int)
        red, green, blue = picture[picture[..., :3].max(axis=-1) > 40][:, :3].T
        return (blue > 1.6 * green + 10).mean(), ((red > 1.6 * green) & (red > 1.6 * blue)).mean()

    pink, red = shares(tint=2)
    assert pink > 0.25 and red > 0.15
    assert shares(tint=0)[0] == shares(tint=1)[0] == shares(tint=31)[0] == shares(tint=2, state=State.DEATH)[0] == 0


def blast(renderer, camera, radius, flown, fraction=1.0):
    return renderer.picture(frame(flying=blasts((0, 0), radius, flown), tick=100 + flown), camera, fraction)


@pytest.mark.parametrize("radius", [5, 12])
def test_a_blast_flashes_runs_out_to_its_radius_and_is_gone(meadow, radius):
    empty = meadow.picture(frame(), ABOVE)
    assert blast(meadow, ABOVE, radius, 0)[120, 160, :3].min() > 170
    early, late = (changed(blast(meadow, ABOVE, radius, flown), empty) for flown in (4, 10))
    assert centroid(late) == pytest.approx((160, 120), abs=10)
    assert early.sum() < late.sum()
    assert np.sqrt(late.sum() / np.pi) == pytest.approx(radius * 330 / 40, rel=0.15)
    for flown, fraction in ((0, 0), (BLAST_TICKS - 1, 1), (BLAST_TICKS, 0.5), (-1, 0.5)):
        assert np.array_equal(blast(meadow, ABOVE, radius, flown, fraction), empty)


def test_a_small_blast_is_only_dust_and_moves_between_ticks(meadow):
    empty = meadow.picture(frame(tick=102), BESIDE)
    start, middle, end = (blast(meadow, BESIDE, 1.5, 2, fraction) for fraction in (0, 0.5, 1))
    assert not changed(start, blast(meadow, BESIDE, 1.5, 1), 1).any()
    assert changed(start, middle, 3)[100:].any() and changed(middle, end, 3)[100:].any()
    assert changed(end, empty).sum() > 200 and end[changed(end, empty)][:, 0].max() < 225


@pytest.mark.parametrize("tier", ["mesh", "billboard"])
def test_smoke_hides_a_man_behind_it_and_not_one_before_it(meadow, draw_as, tier):
    draw_as(meadow, tier)

    def share_seen(y):
        man = soldiers((0, y))
        alone, in_smoke = (meadow.picture(frame(man, flying=rows), BESIDE) for rows in (None, blasts((0, 0), 5, 8)))
        return hue_mask(in_smoke, RED).sum() / hue_mask(alone, RED).sum()

    assert share_seen(-6) > 0.85 and share_seen(4) < 0.1


def test_thousands_of_blasts_are_thinned_out_the_same_way_every_time(gpu, meadow):
    chance, count = np.random.default_rng(0), 20_000
    rows = blasts(chance.uniform(-50, 50, (count, 2)), chance.choice([1.5, 6, 50], count), np.arange(count) % 20)
    host = frame(flying=np.concatenate([arrows([(-9, 0)], [(9, 0)], 5, 10), rows]))
    on_device = dataclasses.replace(host, arrows=OnDevice(gpu.storage("rows", host.arrows), count + 1))
    camera = Camera.orbit((0, 0, 0), 200, facing=60, pitch=30)
    assert np.array_equal(meadow.picture(host, camera), meadow.picture(on_device, camera))
    found, kept = gpu.read(meadow._armies._resources["blasting"], np.uint32, 2)
    assert found == count and 500 < kept < 3000


@pytest.mark.parametrize("tier", ["mesh", "billboard"])
def test_the_raised_play_their_death_backward(meadow, draw_as, tier):
    draw_as(meadow, tier, alone=True)

    def picture(age, rising, fraction=1.0):
        man = soldiers((0, 0), facing=270, state=State.DEATH, age=age, rising=rising)
        return meadow.picture(frame(man), BESIDE, fraction)

    assert np.array_equal(picture(RISING_TICKS, 1), picture(99, 0))
    assert np.array_equal(picture(RISING_TICKS // 2, 1), picture(10, 0))  # his clip takes 20 ticks
    assert np.array_equal(picture(0, 1), picture(0, 0))
    assert np.array_equal(picture(7, 1, 0.0), picture(8, 1))
    assert centroid(hue_mask(picture(18, 1), MARKER))[1] < centroid(hue_mask(picture(6, 1), MARKER))[1]


def test_a_herd_of_the_raised_shows_nothing_until_they_rise_and_no_banner_until_they_stand(meadow):
    camera, places = Camera((0, -16, 3), (0, 0, 3)), block((0, 0), 100, 100, 0.05)
    unraised = frame(soldiers(places, presence=Presence.UNRAISED))
    rising = frame(soldiers(places, state=State.DEATH, age=2, rising=1))
    assert not hue_mask(meadow.picture(rising, camera)[:110], RED).any()
    assert np.array_equal(meadow.picture(unraised, camera), meadow.picture(frame(), camera))
