"""Setting up and saving, without a window."""

from dataclasses import replace

import numpy as np
import pytest
from characters.modelling import dummy
from PIL import Image
from viewer.skirmish import SKIRMISH

import warherd as wh
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import Formation
from warherd._viewer.blocks import Block, along_front
from warherd._viewer.draft import Draft
from warherd._viewer.scenario_file import write_scenario

BLOCK = Block(np.array([0.0, 30.0]), 270, 12, 1.05, Formation.WEDGE, None)


def digest_of(scenario):
    with wh.Battle(scenario, device="cpu") as battle:
        return battle.run(ticks=60).digest


def test_an_untouched_draft_is_the_same_battle():
    herds = [
        {"side": "Ælfred", "kind": "archer", "count": 9, "at": [-21, 7]},
        {"side": "b", "kind": "zombie", "count": 9, "at": [13, -5]},
    ]
    scenario = wh.Scenario.from_dict({"herds": herds, "sides": {"B": {}}})
    draft = Draft(scenario, scenario.seed)
    assert digest_of(draft.scenario) == digest_of(scenario)
    assert compiled_of(draft.scenario).plan.colors == compiled_of(scenario).plan.colors


def test_the_others_stay_as_they_were_when_a_herd_comes_or_goes():
    herds = [{key: value for key, value in herd.items() if key != "name"} for herd in SKIRMISH["herds"]]
    orders = [{"herd": "red-1", "order": "hold"}, {"herd": "blue-1", "order": "attack", "target": "RED-1"}]
    scenario = wh.Scenario.from_dict({"herds": herds, "orders": orders})
    draft = Draft(scenario, 1)
    draft.add("yellow", "giant", replace(BLOCK, count=1))
    draft.remove([0])
    assert draft.scenario.herds == ("red-2", "blue-1", "yellow-1")
    assert compiled_of(draft.scenario).plan.herds[:2] == compiled_of(scenario).plan.herds[1:]
    assert compiled_of(draft.scenario).scenery.size == compiled_of(scenario).scenery.size
    assert draft.scenario.to_dict()["orders"] == [{"herd": "blue-1", "order": "attack"}]


@pytest.mark.parametrize(("at", "reason"), [((18, 0), "overlaps 'foe'"), ((70, 0), "off the field")])
def test_a_herd_that_cannot_stand_there_is_refused(at, reason):
    draft = Draft(wh.Scenario.from_dict(SKIRMISH), 1)
    with pytest.raises(wh.InputError, match=reason):
        draft.add("red", "archer", replace(BLOCK, at=np.array(at)))
    assert draft.is_saved
    assert len(draft.scenario.herds) == 3


@pytest.mark.parametrize(
    ("at", "reason"),
    [
        ((70, 0), "Off the field: some of the herd would stand off the field's edge"),
        ((0, -20_000), "Off the field: some of the herd would stand off the field's edge"),
        ((18, 0), "The herd overlaps 'foe'; move one of them, or change its width"),
        ((0, 20), "12 of its soldiers stand in the water"),
    ],
)
def test_a_refusal_names_no_key_of_the_herd_that_never_came_to_be(at, reason):
    field = SKIRMISH["field"] | {"features": [{"type": "water", "circle": [0, 20, 6]}]}
    draft = Draft(wh.Scenario.from_dict(SKIRMISH | {"field": field}), 1)
    draft.sides["old: guard"] = "#102030"
    with pytest.raises(wh.InputError) as refusal:
        draft.add("old: guard", "archer", replace(BLOCK, at=np.array(at)))
    assert str(refusal.value) == reason


def test_a_herd_that_is_dragged_onto_another_is_not_said_to_overlap_itself():
    draft = Draft(wh.Scenario.from_dict(SKIRMISH), 1)
    with pytest.raises(wh.InputError, match=r"^'foe' overlaps 'left'; move one"):
        draft.arrange({0: replace(draft.block(0), at=draft.block(2).at)})


@pytest.fixture
def hilly(tmp_path):
    home = tmp_path / "home"
    (home / "art").mkdir(parents=True)
    Image.linear_gradient("L").save(home / "art/hill.png")
    (home / "art/knight.glb").write_bytes(b"never opened")
    kinds = {"swordsman": {"model": "art\\knight.glb"}, "spare": {"model": {"file": "art/knight.glb", "height": 2}}}
    field = SKIRMISH["field"] | {"heightmap": "art/hill.png"}
    orders = [{"herd": "left", "order": "move", "to": [5, 5]}]
    name = 'The "hill"\n[[herds]]'
    return wh.Scenario.from_dict(
        SKIRMISH | {"name": name, "kinds": kinds, "field": field, "orders": orders}, folder=home
    )


def test_a_scenario_saved_elsewhere_still_finds_its_files(hilly, tmp_path):
    write_scenario(tmp_path / "copy.toml", hilly, 7)
    saved = wh.Scenario.load(tmp_path / "copy.toml")
    assert [kind["model"] for kind in saved.to_dict()["kinds"].values()] == [
        "home/art/knight.glb",
        {"file": "home/art/knight.glb", "height": 2},
    ]
    assert saved.name == hilly.name
    assert digest_of(saved) == digest_of(hilly.with_values({"seed": 7}))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy.toml", "home"]


def test_a_heightmap_that_has_gone_is_written_beside_it_and_replaces_nothing(hilly, tmp_path):
    (tmp_path / "home/art/hill.png").unlink()
    (tmp_path / "copy-heights.png").write_bytes(b"mine")
    for _ in range(2):
        write_scenario(tmp_path / "copy.toml", hilly, 1)
    assert digest_of(wh.Scenario.load(tmp_path / "copy.toml")) == digest_of(hilly)
    assert (tmp_path / "copy-heights.png").read_bytes() == b"mine"
    assert len(list(tmp_path.glob("*.png"))) == 2


def test_models_that_came_in_a_snapshot_are_saved_beside_the_scenario(tmp_path):
    model = dummy().save(tmp_path / "knight.glb")
    with wh.Battle(
        wh.Scenario.from_dict(SKIRMISH | {"kinds": {"swordsman": {"model": model}}}), device="cpu"
    ) as battle:
        battle.save(tmp_path / "a.snapshot")
    (tmp_path / "new").mkdir()
    with wh.Battle.load(tmp_path / "a.snapshot", device="cpu") as battle:
        write_scenario(tmp_path / "new/copy.toml", battle.scenario, 1)
    (copy,) = compiled_of(wh.Scenario.load(tmp_path / "new/copy.toml")).model_files()
    assert copy.resolve().is_relative_to(tmp_path / "new") and copy.read_bytes() == model.read_bytes()


def test_herds_share_a_front_by_size_and_keep_their_order():
    east, west = replace(BLOCK, at=np.array([50, 0]), count=400), replace(BLOCK, at=np.array([-50, 0]), count=100)
    rings = [block.ring() for block in along_front([east, west], np.array([-26, 10]), np.array([26, 10]))]
    spans = np.array([[ring[:, 0].min(), ring[:, 0].max(), ring[:, 1].max()] for ring in rings])
    assert spans == pytest.approx(np.array([[-14, 26, 10], [-26, -16, 10]]), abs=0.7)


def test_a_huge_block_has_the_outline_of_its_soldiers():
    ring = replace(BLOCK, count=1_000_000, spacing=1, formation=Formation.LINE, width=2000).ring()
    assert np.ptp(ring, axis=0) == pytest.approx([2000, 500], rel=0.02)
