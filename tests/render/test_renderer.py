import dataclasses
from collections import Counter

import numpy as np
import pytest
import wgpu.backends.wgpu_native as native
from render.pixels import centroid, changed, hue_mask
from render.staging import arrows, block, frame, rect, scenery, soldiers

from warherd._render import QUALITIES, Camera, Renderer
from warherd._schema.enums import State
from warherd._schema.errors import InputError
from warherd._schema.frame import OnDevice
from warherd._schema.scenery import ScenerySide

OVERVIEW = Camera.orbit((0, 0, 0), 70, facing=60, pitch=25)
AMONG_THEM = Camera.orbit((0, 0, 1), 12, facing=60, pitch=15, fov=30)


def crowd(count=20_000, seed=0):
    chance = np.random.default_rng(seed)
    places, herd = chance.uniform(-58, 58, (count, 2)), np.arange(count) // 10_000
    return frame(soldiers(places, herd=herd, facing=chance.uniform(0, 360, count), state=chance.integers(0, 5, count)))


def test_the_same_input_gives_the_same_picture(meadow):
    # In ranks, many soldiers tie for distance, and overlap.
    ranks = frame(soldiers(block((0, 0), 100, 100, 0.7)), soldiers(block((0, 0), 100, 100, 0.7), herd=1, facing=90))
    for camera in (AMONG_THEM, Camera.orbit((0, 0, 0), 120, facing=90, pitch=20)):
        first = meadow.picture(ranks, camera, 0.3)
        meadow.picture(crowd(50), OVERVIEW)
        assert np.array_equal(meadow.picture(ranks, camera, 0.3), first)


def test_rows_on_the_device_draw_as_rows_on_the_host(gpu, meadow):
    host = dataclasses.replace(crowd(500), arrows=arrows([(-9, 0)], [(9, 0)], 5, 10))
    rows, flying = (OnDevice(gpu.storage("rows", table), len(table)) for table in (host.soldiers, host.arrows))
    on_device = dataclasses.replace(host, soldiers=rows, arrows=flying)
    assert np.array_equal(meadow.picture(on_device, OVERVIEW), meadow.picture(host, OVERVIEW))


def test_the_number_of_commands_does_not_depend_on_the_number_of_soldiers(meadow, monkeypatch):
    calls = Counter()

    def counting(name, original):
        return lambda *arguments: calls.update([name]) or original(*arguments)

    for encoder in (native.GPURenderPassEncoder, native.GPUComputePassEncoder):
        for name in [name for name in dir(encoder) if name.startswith(("draw", "dispatch"))]:
            monkeypatch.setattr(encoder, name, counting(name, getattr(encoder, name)))
    counts = []
    for soldiers_shown in (2, 200, 20_000):
        calls.clear()
        meadow.picture(crowd(soldiers_shown), AMONG_THEM)
        counts.append(dict(calls))
    assert counts[0] == counts[1] == counts[2]
    assert counts[0]["draw_indexed_indirect"] > 0


def test_rows_split_over_two_buffers_and_past_the_budget_of_billboards(gpu, meadow, with_signposts, monkeypatch):
    army = crowd()
    whole, empty = meadow.picture(army, OVERVIEW), meadow.picture(frame(), OVERVIEW)
    monkeypatch.setattr("warherd._render.rows.rows_per_buffer", lambda _: 12_345)
    monkeypatch.setitem(QUALITIES, "low", dataclasses.replace(QUALITIES["low"], billboards=3000))
    with with_signposts(gpu, scenery([10_000, 10_000]), meadow.size) as renderer:
        picture = renderer.picture(army, OVERVIEW)
        assert np.array_equal(picture, renderer.picture(army, OVERVIEW))
    # The nearest are billboards still, and the rest have become splats rather than vanishing.
    assert np.array_equal(picture[-30:], whole[-30:])
    assert not np.array_equal(picture, whole)
    assert changed(picture, empty).sum() == pytest.approx(changed(whole, empty).sum(), rel=0.04)


@pytest.mark.parametrize("tier", ["mesh", "billboard", "splat"])
def test_only_the_selected_herd_is_marked(meadow, draw_as, tier):
    draw_as(meadow, tier)
    pair = frame(soldiers((-3, 0)), soldiers((3, 0), herd=1))
    camera = Camera.orbit((0, 0, 0), 90 if tier == "splat" else 15, facing=90, pitch=50)
    plain = meadow.picture(pair, camera)
    for herd, x in enumerate((-3, 3)):
        mark = changed(meadow.picture(pair, camera, selected=[herd]), plain)
        assert centroid(mark) == pytest.approx(camera.project((x, 0, 0), meadow.size)[:2], abs=5)
    assert np.array_equal(meadow.picture(pair, camera), plain)


def test_a_shadow_falls_away_from_the_sun(meadow):
    camera = Camera((0, 0, 14), (0, 0, 0))
    darker = meadow.picture(frame(), camera).astype(int) - meadow.picture(frame(soldiers((0, 0))), camera)
    east, south = centroid((darker[..., :3] > 12).all(axis=-1)) - (160, 120)
    assert east > 10 and south < -10


def test_an_arrow_flies_in_an_arc_and_only_while_its_row_is_in_use(meadow):
    camera = Camera((0, -24, 2), (0, 0, 3))
    empty = meadow.picture(frame(), camera)
    shots = [
        meadow.picture(frame(flying=arrows([(-12, 0)], [(12, 0)], flown, 20)), camera) for flown in (2, 9, 17, 20, -1)
    ]
    early, middle, late = (centroid(changed(picture, empty)) for picture in shots[:3])
    assert early[0] < middle[0] < late[0]
    assert middle[1] < min(early[1], late[1]) - 10
    assert np.array_equal(shots[3], empty) and np.array_equal(shots[4], empty)


def test_a_banner_flies_over_a_herd_until_it_is_dead(meadow):
    camera = Camera((0, -16, 3), (0, 0, 3))

    def above_heads(state):
        return hue_mask(
            meadow.picture(frame(soldiers(block((0, 0), 100, 100, 0.05), state=state, age=99)), camera)[:110], (1, 0, 0)
        )

    assert above_heads(State.IDLE).sum() > 100
    assert not above_heads(State.DEATH).any()


@pytest.fixture(scope="module")
def vast(gpu, with_signposts):
    """The largest field, with the most herds and sides, a ridge along x = 0, and a pond."""
    x = np.linspace(-8000, 8000, 801)
    heights = np.tile(200 + 150 * np.exp(-((x / 300) ** 2)) + 0.2 * np.maximum(x - 7000, 0), (2, 1)).astype(np.float32)
    sides = [ScenerySide(str(index), (16 * index + 10, 0, 0)) for index in range(16)]
    pond = rect("water", -6000, 2000, -4000, 4000)
    staged = scenery([1] * 4096, size=(16_000, 16_000), heights=heights, sides=sides, features=[pond])
    with with_signposts(gpu, staged, (320, 240)) as renderer:
        yield renderer


@pytest.mark.parametrize("tier", ["mesh", "billboard"])
def test_a_soldier_stands_on_the_slope_in_the_corner_of_the_largest_field(vast, draw_as, monkeypatch, tier):
    monkeypatch.setattr(draw_as(vast, tier)._armies, "draw_on_ground", lambda _: None)
    feet = np.array([7900, -7900, vast.ground.height(7900, -7900)])
    camera = Camera.orbit(feet + np.array([0, 0, 1]), 9, facing=90, pitch=10)
    picture = vast.picture(frame(soldiers(feet[:2], herd=4095, facing=270)), camera)
    rows = np.flatnonzero(changed(picture, vast.picture(frame(), camera))[:, 160])
    assert rows.max() == pytest.approx(camera.project(feet - (0, 0.25, 0), vast.size)[1], abs=2)
    assert hue_mask(picture, (1, 0, 0)).sum() > 100


@pytest.mark.parametrize("tier", ["billboard", "small", "splat"])
def test_a_ridge_hides_those_behind_it(vast, draw_as, tier):
    draw_as(vast, tier)
    army = frame(soldiers(block((700, 0), 60, 60, 2), herd=15))
    for height, hidden in ((260, True), (900, False)):
        camera = Camera((-700, 0, height), (700, 0, 200), fov=15)
        assert changed(vast.picture(army, camera), vast.picture(frame(), camera)).any() != hidden


def test_the_map_shows_the_field_with_north_up(vast):
    picture = vast.map_picture(64).astype(int)
    assert picture.shape == (64, 64, 3)
    assert centroid(picture[..., 2] > picture[..., 1]) == pytest.approx((12, 20), abs=1)


def test_recasting_changes_the_armies_and_keeps_the_land(swordsmen):
    pair = frame(soldiers((-1, 0)), soldiers((1, 0), herd=1))
    before, empty = swordsmen.picture(pair, AMONG_THEM), swordsmen.picture(frame(), AMONG_THEM)
    swordsmen.recast(scenery([], models=()))
    assert np.array_equal(swordsmen.picture(frame(), AMONG_THEM), empty)
    swordsmen.recast(scenery([1, 1], sides=[ScenerySide("pink", (255, 0, 255))]))
    assert hue_mask(swordsmen.picture(pair, AMONG_THEM), (1, 0, 1)).sum() > 100
    with pytest.raises(InputError, match="missing"):
        swordsmen.recast(scenery([1, 1], models=["missing.glb"]))
    swordsmen.recast(scenery([400, 400]))
    assert np.array_equal(swordsmen.picture(pair, AMONG_THEM), before)


def test_resizing(meadow):
    army, size = crowd(300), meadow.size
    before = meadow.picture(army, OVERVIEW)
    for width, height in [(1, 1), (333, 77), size]:
        meadow.resize((width, height))
        picture = meadow.picture(army, OVERVIEW)
        assert picture.shape == (height, width, 4)
        assert picture[..., 1].min() > 0 and picture[..., 3].min() == 255
    assert np.array_equal(picture, before)


@pytest.mark.parametrize(
    ("size", "quality", "cause"),
    [((0, 10), None, "0x10"), ((8000, 8000), None, "8000x8000"), ((64, 64), "hihg", "did you mean 'high'")],
)
def test_bad_options_are_refused(gpu, size, quality, cause):
    with pytest.raises(InputError, match=cause):
        Renderer(gpu, scenery([1]), size, quality)
