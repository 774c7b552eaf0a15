"""Each format has its own built-in kinds."""

import pickle
import tomllib

import numpy as np
import pytest

import warherd as wh
from warherd._scenario.catalogue import built_in_scenarios, copy_built_in
from warherd._scenario.kinds import built_in_kinds
from warherd._scenario.scenario import compiled_of

ADDED = ("catapult", "ram", "musketeer")


def tables(kind, **more):
    herds = [("red", kind, -30), ("blue", "zombie", 30)]
    return {"herds": [{"side": side, "kind": its, "count": 2, "at": [x, 0]} for side, its, x in herds], **more}


def stats(scenario):
    return compiled_of(scenario).plan.kinds[0].stats


def test_format_2_adds_three_kinds_and_changes_none():
    assert list(built_in_kinds(2)) == [*built_in_kinds(1), *ADDED]
    assert all(built_in_kinds(2)[name] == table for name, table in built_in_kinds(1).items())


@pytest.mark.parametrize("name", ADDED)
def test_in_format_1_a_kind_of_that_name_inherits_nothing(name):
    own = {name: {"health": 7}}
    assert stats(wh.Scenario.from_dict(tables(name, kinds=own))).model_fields_set == {"health"}
    changed = stats(wh.Scenario.from_dict(tables(name, kinds=own, format=2)))
    assert (changed.health, changed.cost) == (7, built_in_kinds(2)[name]["cost"])


@pytest.mark.parametrize(
    "values",
    [
        {"herds.1.kind": "Catapult"},
        {"kinds.mine.base": "ram", "herds.1.kind": "mine"},
        {"kinds.archer.bonus.ram": 2},
        {"kinds.archer.raises.kind": "musketeer"},
        {"kinds.catapult.health": 5},
    ],
)
def test_format_1_tells_of_format_2(values):
    scenario = wh.Scenario.from_dict(tables("archer"))
    with pytest.raises(wh.InputError, match="write `format = 2`"):
        scenario.with_values(values)
    assert scenario.with_values(values | {"format": np.int64(2)}).to_dict()["format"] == 2


@pytest.mark.parametrize("number", [1, None])
def test_lowering_the_format_takes_its_kinds_away(number):
    scenario = pickle.loads(pickle.dumps(wh.Scenario.from_dict(tables("ram", format=2))))
    with pytest.raises(wh.InputError, match="write `format = 2`"):
        scenario.with_values({"format": number})


@pytest.mark.parametrize("number", [0, 3, "two", [2], 1.5])
def test_a_format_that_does_not_exist_is_named_first(number):
    with pytest.raises(wh.InputError, match=r"^format"):
        wh.Scenario.from_dict(tables("ram") | {"format": number})
    with pytest.raises(wh.InputError, match=r"^format"):
        wh.Scenario.from_dict(tables("archer")).with_values({"kinds.ram.health": 5, "format": number})


def test_a_sheet_changes_the_kinds_of_its_scenarios_format(tmp_path):
    (tmp_path / "units.csv").write_text("name,health\ncatapult,9\n")
    plain = wh.Scenario.from_dict(tables("archer"), folder=tmp_path)
    values = {"kinds_file": "units.csv", "herds.1.kind": "catapult"}
    own, built_in = (stats(plain.with_values(values | {"format": number})) for number in (1, 2))
    assert (own.health, own.ranged) == (9, None)
    assert (built_in.health, built_in.ranged.projectile) == (9, "stone")


def test_a_stored_scenario_keeps_the_kinds_that_it_was_made_with(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("warherd._scenario.kinds.built_in_kinds", lambda number: built_in_kinds(1))
        scenario = wh.Scenario.from_dict(tables("catapult", kinds={"catapult": {"health": 7}}, format=2))
    with wh.Battle(scenario, device="cpu") as battle:
        battle.save(tmp_path / "old")
    with wh.Battle.load(tmp_path / "old", device="cpu") as battle:
        assert stats(battle.scenario.with_values({"seed": 4})).model_fields_set == {"health"}


@pytest.mark.parametrize("name", built_in_scenarios())
def test_new_writes_the_same_scenario_in_format_2(name, tmp_path):
    written, *_ = copy_built_in(name, tmp_path / "mine.toml")
    built_in = tomllib.loads(built_in_scenarios()[name].read_text(encoding="utf-8"))
    assert tomllib.loads(written.read_text(encoding="utf-8")) == built_in | {"format": 2}
    # It would start to inherit, and the battle would be another.
    assert built_in["format"] == 2 or set(built_in.get("kinds", ())).isdisjoint(ADDED)
