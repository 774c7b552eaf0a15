"""What the passes that share out their work among threads decide, against one loop that decides the same."""

import numpy as np
import pytest
from render.staging import frame, scenery, soldiers

from warherd._render import Camera, armies
from warherd._render.tables import write_table

CAMERA = Camera.orbit((0, 0, 1), 70, facing=60, pitch=20)
COUNTS = [3000, 3000, 3000]
TRIANGLES = np.array([900, 350, 60])
NO_SPRITE = 0xFFFFFFFF


def crowd():
    places = np.random.default_rng(0).uniform(-25, 25, (sum(COUNTS), 2))
    return frame(soldiers(places, herd=np.repeat(range(len(COUNTS)), COUNTS)))


@pytest.fixture(scope="module")
def three_figures(gpu, with_signposts):
    """Its soldiers are listed a workgroup at a time, as on a GPU."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(armies, "appends_together", lambda _: True)
        renderer = with_signposts(gpu, scenery(COUNTS, models=("swordsman", "archer", "spearman")), (160, 120))
    with renderer:
        herds = renderer._armies._cast.herds
        herds["triangles"] = TRIANGLES
        write_table(renderer._store, renderer._armies._resources["herds"], herds)
        yield renderer


def words(renderer, name):
    buffer = renderer._armies._resources[name]
    return renderer.gpu.read(buffer, np.uint32, buffer.size // 4).astype(int)


def meshes_in_turn(sizes, costs, budget):
    spare, last = budget, 63
    while last and costs[sizes == last].sum() <= spare:
        spare, last = spare - costs[sizes == last].sum(), last - 1
    chosen = sizes > last
    for rank in np.flatnonzero((sizes == last) & (sizes > 0)):
        if costs[rank] <= spare or spare == budget:
            chosen[rank], spare = True, max(spare - costs[rank], 0)
    return chosen


@pytest.mark.parametrize(
    ("budget", "pixels"), [(1, 1), (500, 0.01), (21_990, 0.01), (90_000, 1), (400_000, 2), (10**6, 7)]
)
def test_the_largest_soldiers_are_meshes_while_the_triangles_last(three_figures, draw_as, budget, pixels):
    draw_as(
        three_figures,
        small_pixels=0.01,
        stamp_pixels=0.01,
        splat_pixels=0.01,
        mesh_pixels=pixels,
        mesh_triangles=budget,
    )
    three_figures.picture(crowd(), CAMERA)
    picks = words(three_figures, "picks").reshape(-1, armies._PICK_BYTES // 4)[:8192]
    sprites, sizes, figures = picks[:, 4], picks[:, 6], picks[:, 12]
    chosen = meshes_in_turn(sizes, np.maximum(TRIANGLES[figures], budget // 2048 + 1), budget)
    assert chosen.any()
    assert np.array_equal(sprites == NO_SPRITE, chosen)
    instances = words(three_figures, "commands")[armies._COMMANDS["MESH_DRAWS"] + 1 :: armies._DRAW_WORDS]
    for figure, listed in enumerate(words(three_figures, "meshed").reshape(3, -1)):
        assert np.array_equal(listed[: instances[figure]], np.flatnonzero(chosen & (figures == figure)))


def test_listing_by_workgroup_draws_the_same_picture(three_figures, with_signposts, draw_as):
    with with_signposts(three_figures.gpu, scenery(COUNTS), three_figures.size) as singly:
        one, other = (draw_as(each, splat_pixels=4.2).picture(crowd(), CAMERA) for each in (singly, three_figures))
        assert 1000 < words(singly, "sorting")[armies.BINS] < sum(COUNTS) - 1000
    assert np.array_equal(one, other)


def test_drawing_never_waits_for_the_device(meadow, monkeypatch):
    monkeypatch.setattr("wgpu.backends.wgpu_native.GPUBuffer.map_async", lambda *_: pytest.fail("a buffer was read"))
    meadow.draw(frame(soldiers((0, 0))), CAMERA, selected=[0])
