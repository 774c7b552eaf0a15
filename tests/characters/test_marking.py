"""Where a figure wears its side's colour, and which of its faces are drawn."""

import json

import numpy as np
import pytest
from characters.mannequin import BONES, Mannequin, numbered
from characters.modelling import Gltf, about, dummy
from numpy.testing import assert_allclose
from PIL import Image

from warherd._characters.baking import bake_atlas
from warherd._characters.fitting import fit_figure
from warherd._characters.loading import load_model
from warherd._characters.quality import QUALITIES, Quality
from warherd._schema.scenery import ModelSpec

COARSE = Quality(24, 2, (0.0,), (1, 1, 1, 2, 2, 1))


@pytest.fixture
def fit(tmp_path):
    def run(model, **options):
        path = model.save(tmp_path / "model.glb")
        return fit_figure(load_model(path), ModelSpec(path, **options))[0]

    return run


@pytest.mark.parametrize("name", [str, numbered])
def test_the_sash_is_on_the_chest_of_a_man_who_stoops_and_reaches(fit, name):
    model = Mannequin(name).walk().swing("Walk", "Spine", "x", 35, 35)
    figure = fit(model.swing("Walk", "LeftArm", "y", -90, -90).swing("Walk", "RightArm", "y", 90, 90))
    distances = figure.vertices["marking"][:, 0].reshape(-1, 8)
    crossed = [bone for bone, box in zip(BONES, distances, strict=True) if box.min() < 0 < box.max()]
    reached = [bone for bone, box in zip(BONES, distances, strict=True) if box.min() < 1 and box.max() > -1]
    assert crossed == ["Spine", "Spine1"]
    assert set(reached) <= {"Hips", "Spine", "Spine1"}


@pytest.mark.parametrize("rest", [0, 180], ids=["rests-as-it-runs", "rests-upside-down"])
def test_a_beast_wears_it_between_its_legs_though_they_cross_there_in_its_only_clip(fit, rest):
    model = Gltf()
    parts = [model.box("", (-0.3, 1, -1), (0.3, 1.6, 1)), model.box("", (-0.1, 1.3, -3), (0.1, 1.5, -1))]
    for x, z in np.ndindex(2, 2):
        hip = [0.4 * x - 0.2, 1.1, 1.6 * z - 0.8]
        parts.append(model.box("", (-0.08, -1.1, -0.08), (0.08, 0, 0.08), translation=hip))
        model.animate("Run", parts[-1], "rotation", [0, 1], [about("x", 90 * z - 45), about("x", 0)])
    root = model.node(children=parts, rotation=about("z", rest))
    model.animate("Run", root, "rotation", [0, 1], [about("z", 0)] * 2)
    figure = fit(model, forward="+z")
    distance, owners = figure.vertices["marking"][:, 0], figure.vertices["joints"][:, 0]
    trunk, tail, *legs = (distance[owners == owner] for owner in dict.fromkeys(owners.tolist()))
    assert trunk.min() == pytest.approx(-trunk.max()) and 2 < trunk.max() < 3.5
    assert tail.max() < -1
    assert [set(leg.tolist()) for leg in legs] == [{-4}, {4}, {-4}, {4}]


def test_what_has_no_limbs_wears_it_on_what_is_named_its_chest(fit):
    model = Gltf()
    model.box("Stalk", (-1, 0, -1), (1, 10, 1))
    model.box("Chest", (-1, 2, -1), (1, 4, 1))
    figure = fit(model, height=10)
    place, distance = figure.posed(0), figure.vertices["marking"][:, 0]
    assert_allclose(place[:, 2] - 0.35 * place[:, 1] - 0.75 * distance, 3, atol=1e-4)


def test_bake_takes_a_marking_and_guesses_forward(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(QUALITIES, "low", COARSE)
    model = dummy()
    model.tree["nodes"][4]["rotation"] = [0, 1, 0, 0]
    path, shares = model.save(tmp_path / "dummy.glb"), {}
    for marking in ("tint", "none"):
        outcome = cli("bake", path, "-o", tmp_path / "sheet.png", "--quality", "low", "--marking", marking)
        assert "forward = -z, by its root motion" in outcome.err
        x, y, width, height, *_ = json.loads((tmp_path / "sheet.json").read_text())["clips"][0]["frames"][0][0][1]
        shares[marking] = (
            np.array(Image.open(tmp_path / "sheet.side.png"))[y + 8 : y + height - 1, x + width // 2] / 255
        )
    assert not shares["none"].any()
    assert_allclose(shares["tint"], 0.9, atol=0.02)
    assert "marking is 'belt'" in cli("bake", path, "-o", tmp_path / "sheet.png", "--marking", "belt").err


def test_a_built_in_figure_can_go_without_its_colours():
    plain, dressed = (
        fit_figure(load_model("zombie"), ModelSpec("zombie", marking=each))[0] for each in ("none", "sash")
    )
    assert (dressed.vertices["marking"][:, 0] == 0).any()
    assert (plain.vertices["marking"] == (4, 0)).all()


def test_each_material_shows_the_faces_that_it_asks_for(gpu, fit):
    """Side by side: a box in an inside-out shell, a mirrored box round a black one, and two kinds of flag."""
    model = Gltf()
    model.box("Inner", (0.2, 0.2, -0.3), (0.8, 0.8, 0.3), (1, 0, 0, 1))
    model.box("Outline", (1, 0, -0.5), (0, 1, 0.5), (0, 0, 0, 1))
    model.box("Mirrored", (-2, 0, -0.5), (-1, 1, 0.5), (0, 1, 0, 1), scale=[-1, 1, 1])
    model.box("Core", (1.2, 0.2, -0.3), (1.8, 0.8, 0.3), (0, 0, 0, 1))
    for x, both in ((2, True), (3, False)):
        material = model.material((0, 0, 1, 1), doubleSided=both)
        model.node(mesh=model.mesh([(x, 0, 0), (x + 1, 0, 0), (x, 1, 0), (x + 1, 1, 0)], mode=5, material=material))
    figure = fit(model, height=1, forward="+z", marking="none")
    atlas, west = bake_atlas(figure, gpu, COARSE), figure.posed(0)[:, 1].min()

    def seen(direction):
        sprite = atlas.sprites[0, 0, direction]
        metres = (west + np.arange(4) + 0.5) * (1, -1)[direction] - sprite["left"]
        return atlas.color[sprite["page"], sprite["y"] + 12, sprite["x"] + np.floor(metres * 24).astype(int)].tolist()

    red, green, blue = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]
    assert seen(0) == [red, green, blue, blue]
    assert seen(1)[:3] == [red, green, blue]
    assert atlas.sprites[0, 0]["area"] == pytest.approx([4, 3], rel=0.02)
