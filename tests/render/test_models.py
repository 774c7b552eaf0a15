"""Models from files in an army: their colours from afar, and the room that they take."""

import colorsys
import warnings
from dataclasses import replace

import numpy as np
import pytest
from characters.modelling import Gltf
from render.conftest import TIERS
from render.pixels import silhouette
from render.staging import SIDES, block, frame, scenery, soldiers

from warherd._characters.quality import QUALITIES, Quality
from warherd._render import Camera, Renderer
from warherd._render.cast import Cast
from warherd._schema.scenery import ModelSpec

RED, BLUE = 5, 219  # the sides' hues


@pytest.fixture(scope="module")
def beasts(gpu, tmp_path_factory):
    """Blue herds of orange beasts, grey ones and unmarked grey ones; orange on red; and tinted white on blue."""
    folder, specs = tmp_path_factory.mktemp("beasts"), []
    for name, color in (("orange", (0.7, 0.22, 0.02, 1)), ("grey", (0.3, 0.3, 0.3, 1)), ("white", (1, 1, 1, 1))):
        model = Gltf()
        model.box("Trunk", (-0.3, 0, -1), (0.3, 1, 1), color)
        specs.append(ModelSpec(model.save(folder / f"{name}.glb"), height=1, forward="+z"))
    orange, grey, white = specs
    models = [orange, grey, replace(grey, marking="none"), orange, replace(white, marking="tint")]
    staged = scenery([100] * 5, models=models, sides=[SIDES[1]] * 3 + [SIDES[0], SIDES[1]])
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.setitem(QUALITIES, "low", Quality(16, 8, (10.0, 35.0), (1, 1, 1, 2, 2, 1)))
        renderer = Renderer(gpu, staged, (320, 240), "low")
    with renderer:
        yield renderer, staged


@pytest.mark.parametrize("tier", ["billboard", "small", "stamp", "splat"])
def test_from_afar_a_figure_has_its_own_colour_or_its_sides_and_never_a_third(beasts, draw_as, tier):
    renderer = draw_as(beasts[0], tier, alone=True)
    camera = Camera.orbit((0, 0, 0), 30, facing=90, pitch=30, fov=100)

    def seen(herd):
        picture = renderer.picture(frame(soldiers(block((0, 0), 3, 2, 3), herd=herd)), camera)
        hue, saturation, _ = colorsys.rgb_to_hsv(*np.median(picture[silhouette(picture)][:, :3], axis=0))
        return 360 * hue, saturation

    orange, grey, unmarked, orange_on_red = map(seen, range(4))
    assert 12 < orange[0] < 40 and orange[1] > 0.45
    assert grey[0] == pytest.approx(BLUE, abs=15) and grey[1] > 0.2
    assert unmarked[1] < 0.15
    assert RED < orange_on_red[0] < 24  # its own is 30


def hues_and_saturations(picture):
    hues, saturations, _ = np.array([colorsys.rgb_to_hsv(*rgb) for rgb in picture[silhouette(picture)][:, :3] / 255]).T
    return 360 * hues, saturations


@pytest.mark.parametrize("tier", TIERS)
def test_a_blue_herd_of_orange_beasts_is_orange_with_some_blue_and_nothing_between(beasts, draw_as, tier):
    renderer = draw_as(beasts[0], tier, alone=True)
    camera = Camera.orbit((0, 0, 0), 30, facing=90, pitch=30, fov=60)
    hues, saturations = hues_and_saturations(renderer.picture(frame(soldiers(block((0, 0), 10, 8, 3))), camera))
    orange, blue = ((np.abs(hues - hue) < 12) & (saturations > 0.6) for hue in (33, BLUE))
    assert orange.mean() > 0.65 and blue.mean() > 0.1
    assert (orange | blue).mean() > 0.9


def test_a_tint_is_strong_on_white_in_full_sun(beasts, draw_as):
    renderer = draw_as(beasts[0], "mesh", alone=True)
    camera = Camera.orbit((0, 0, 0), 10, facing=45, pitch=40, fov=40)
    hues, saturations = hues_and_saturations(renderer.picture(frame(soldiers([(0, 0)], herd=4)), camera))
    assert np.median(hues) == pytest.approx(BLUE, abs=15) and np.quantile(saturations, 0.05) > 0.25


@pytest.mark.parametrize(("radius", "warns"), [(0.14, True), (0.24, True), (0.3, False)])
def test_a_model_much_larger_than_its_radius_gets_a_warning(beasts, radius, warns):
    renderer, staged = beasts
    kinds = (replace(staged.kinds[0], name="fox", radius=radius), *staged.kinds[1:])
    with warnings.catch_warnings(record=True, action="always") as heard:
        Cast(renderer._character_cache, replace(staged, kinds=kinds))
    text = (
        f"kind 'fox': orange.glb is 0.6 m wide and 2.0 m long, but its `radius` is {radius} m, so its soldiers will "
        "overlap; set `radius` to about 0.5, or lower the model's `height`"
    )
    assert [str(each.message) for each in heard] == [text] * warns
