"""A model's keys reach the picture from wherever they are written, and through every stored file."""

import pickle
import shutil
from dataclasses import replace

import pytest
from archive.battles import manifest_of, members_of, repack
from characters.modelling import dummy

import warherd as wh
from warherd._api.recording import file_of
from warherd._scenario.scenario import compiled_of
from warherd._scenario.settings import parse_settings
from warherd._viewer.scenario_file import write_scenario

HERDS = [
    {"side": "red", "kind": "hero", "count": 1, "at": [-4, 0]},
    {"side": "blue", "kind": "zombie", "count": 1, "at": [4, 0]},
]
MODEL = {"file": "hero.glb", "animations": ["clips/walk.glb", "clips\\fight.glb"], "marking": "None"}


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home/clips").mkdir(parents=True)
    for name in ("hero.glb", "clips/walk.glb", "clips/fight.glb"):
        dummy().save(tmp_path / "home" / name)
    return tmp_path / "home"


def wearing(model, home):
    return wh.Scenario.from_dict({"herds": HERDS, "kinds": {"hero": {"model": model}}}, folder=home)


def model_of(scenario):
    return compiled_of(scenario).scenery.kinds[0].model


def test_absent_keys_leave_it_to_the_file(home):
    model = model_of(wearing("hero.glb", home))
    assert (model.forward, model.animations, model.marking) == (None, (), "sash")
    assert model_of(wearing({"file": "hero.glb", "forward": "+z"}, home)).forward == "+z"


def test_toml_settings_and_sheets_agree(home):
    model = model_of(wearing(MODEL, home))
    assert (model.animations, model.marking) == ((home / "clips/walk.glb", home / "clips/fight.glb"), "none")
    (home / "units.csv").write_text(
        "name,model,model.animations,model.marking\nhero,hero.glb,clips/walk.glb; clips/fight.glb,none\n"
    )
    assert model_of(wh.Scenario.from_dict({"herds": HERDS, "kinds_file": "units.csv"}, folder=home)) == model
    values = parse_settings(["kinds.hero.model.animations=clips/walk.glb", "kinds.hero.model.marking=none"])
    changed = wearing("hero.glb", home).with_values(values)
    assert model_of(changed) == replace(model, animations=model.animations[:1])
    shutil.rmtree(home)
    assert model_of(pickle.loads(pickle.dumps(changed))) == model_of(changed)


def test_animation_files_must_exist_and_are_never_replaced(home):
    with pytest.raises(wh.InputError, match=r"kinds\.hero\.model\.animations: there is no file .*gone\.glb"):
        wearing(MODEL | {"animations": "gone.glb"}, home)
    with wh.Battle(wearing(MODEL, home), device="cpu") as battle, pytest.raises(wh.InputError, match="an input"):
        battle.save(home / "clips/walk.glb")


def test_stored_and_saved_files_carry_them(home, tmp_path):
    walk = (home / "clips/walk.glb").read_bytes()
    with wh.Battle(wearing(MODEL, home), device="cpu") as battle:
        battle.save(tmp_path / "a")
        battle.run(ticks=1, record=tmp_path / "b")
    shutil.rmtree(home)
    with wh.Battle.load(tmp_path / "a", device="cpu") as battle, wh.Recording.load(tmp_path / "b") as recording:
        write_scenario(tmp_path / "c.toml", battle.scenario, 1)
        scenarios = battle.scenario, recording.scenario, wh.Scenario.load(tmp_path / "c.toml")
        for model in (*map(model_of, scenarios), file_of(recording).scenery.kinds[0].model):
            assert [file.name for file in model.animations] == ["walk.glb", "fight.glb"]
            assert (model.forward, model.marking, model.animations[0].read_bytes()) == (None, "none", walk)
    assert not any(b"home" in members_of(tmp_path / name)["manifest.json"] for name in "ab")

    assert "forward" not in manifest_of(tmp_path / "b")["scenery"]["kinds"][0]["model"]
    older = repack(tmp_path / "b", tmp_path / "d", lambda m: m["scenery"]["kinds"][0]["model"].update(forward="+z"))
    with wh.Recording.load(older) as recording:
        assert file_of(recording).scenery.kinds[0].model.forward == "+z"
    repack(older, older, lambda m: m["scenery"]["kinds"][0]["model"].update(animations=["../walk.glb"]))
    with pytest.raises(wh.InputError, match="animations are not among the files"):
        wh.Recording.load(older)
