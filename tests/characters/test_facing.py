"""Which way a model is taken to face, by each clue alone and by clues that disagree."""

import json

import numpy as np
import pytest
from characters.mannequin import Mannequin, middles, mixamo, numbered
from characters.modelling import Gltf, about

from warherd._characters.fitting import fit_figure
from warherd._characters.loading import load_model
from warherd._characters.preparing import prepare
from warherd._schema.scenery import ModelSpec

YAWS = [(0, "+z"), (90, "+x"), (180, "-z"), (270, "-x")]


@pytest.fixture
def guess(tmp_path, monkeypatch):
    monkeypatch.setattr("warherd._characters.preparing.with_borrowed", lambda model, cast, *_: (model, cast))

    def run(model, **options):
        path = model.save(tmp_path / "model.glb")
        return prepare(load_model(path), ModelSpec(path, **options)).facing

    return run


def post():
    model = Gltf()
    return model, model.box("Post", (-1, 0, -1), (1, 10, 1))


def toes_alone(bone):
    return bone.removeprefix("Left") if bone in ("LeftFoot", "LeftToeBase") else numbered(bone)


@pytest.mark.parametrize(("yaw", "forward"), YAWS)
@pytest.mark.parametrize(
    ("make", "clue"),
    [
        (lambda yaw: Mannequin(numbered, yaw=yaw).travel("Run", (0, 0, 0), (0, 0, 1.5)), "root motion"),
        (lambda yaw: Mannequin(numbered, yaw=yaw).walk(), "planted feet"),
        (lambda yaw: Mannequin(toes_alone, yaw=yaw), "toes"),
        (lambda yaw: Mannequin(lambda bone: bone if "Arm" in bone else numbered(bone), yaw=yaw), "left and right"),
    ],
)
def test_each_clue_tells_each_way(guess, make, clue, yaw, forward):
    facing = guess(make(yaw))
    assert (facing.forward, facing.sure) == (forward, True)
    assert clue in facing.clues[0]


@pytest.mark.parametrize(("version", "forward"), [(0, "-z"), (1, "+z")])
def test_a_vrm_faces_as_its_version_says(guess, version, forward):
    model, _ = post()
    model.tree["extensions"] = {"VRMC_vrm" if version else "VRM": {}}
    assert (guess(model).forward, guess(model).sure) == (forward, True)


@pytest.mark.parametrize(("yaw", "forward"), YAWS)
def test_a_beast_faces_away_from_its_tail(guess, yaw, forward):
    model = Gltf()
    parts = [model.box(name, (-1, 0, z), (1, 2, z + 2)) for name, z in (("Tail", -3), ("Trunk", -1), ("Head", 1))]
    model.node(children=parts, rotation=about("y", yaw))
    assert guess(model).forward == forward


def test_a_nameless_beast_faces_along_its_length_with_a_warning(guess):
    model = Gltf()
    model.box("a", (-3, 0, -1), (3, 2, 1))
    model.box("b", (-4, 2, -0.5), (-2, 4, 0.5))
    assert (guess(model).forward, guess(model).sure) == ("-x", False)


def test_a_nameless_man_faces_as_his_feet_stick_out_with_a_warning(guess):
    facing = guess(Mannequin(numbered, yaw=180))
    assert (facing.forward, facing.sure) == ("-z", False)


def test_walking_backwards_misleads_nobody(guess):
    model = Mannequin(numbered, yaw=90).walk("Walk_Backwards", -1).walk("Walk")
    assert guess(model).forward == guess(model, clips={"run": ("Walk_Backwards",)}).forward == "+x"


def test_a_mirrored_rig_faces_as_it_did(guess):
    model = Mannequin(mixamo)
    model.tree["nodes"][model.root]["scale"] = [-1, 1, 1]
    assert (guess(model).forward, guess(model).doubts) == ("+z", ())


def test_clues_that_disagree_are_named(guess):
    [warning] = guess(Mannequin(mixamo).travel("Run", (0, 0, 0), (0, 0, -1.5))).warnings()
    assert "+z, by its toes" in warning
    assert "but -z by its root motion" in warning


@pytest.mark.parametrize(("yaw", "sure"), [(180, True), (0, False)])
def test_a_vrm_whose_body_belies_its_version_gets_a_warning(guess, yaw, sure):
    facing = guess(Mannequin(yaw=yaw).declare_vrm(0))
    assert (facing.forward, facing.sure) == ("-z", sure)


def test_what_the_user_says_is_not_questioned(guess):
    facing = guess(Mannequin(mixamo), forward="-x")
    assert (facing.forward, facing.warnings()) == ("-x", ())


def test_the_figure_is_turned_by_the_guess_which_is_told(tmp_path):
    path = Mannequin(mixamo, yaw=270).walk().save(tmp_path / "man.glb")
    figure, notes = fit_figure(load_model(path), ModelSpec(path))
    places = middles(figure.posed(0))
    np.testing.assert_allclose(places["LeftHand"] - places["RightHand"], (0, 1.6, 0), atol=0.05)
    assert "forward = -x, by its planted feet" in notes.cast


def test_inspect_gives_the_guess_and_warns_when_unsure(cli, tmp_path):
    man, plain = Mannequin(yaw=180).walk().save(tmp_path / "man.glb"), post()[0].save(tmp_path / "post.glb")
    sure, unsure = cli("inspect", man, "--json"), cli("inspect", plain, "--json")
    assert (json.loads(sure.out)["forward"], sure.err) == ("-z", "")
    assert json.loads(unsure.out)["forward"] == "+z"
    assert "post.glb is taken to face +z. That is unsure" in unsure.err
    assert "Forward: -z, by its planted feet" in cli("inspect", man).out
