"""Setting up a scenario that has teams, conditions, objectives and the raised."""

from dataclasses import replace

import numpy as np
import pytest
from archive.battles import herd

import warherd as wh
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import Formation
from warherd._viewer.blocks import Block
from warherd._viewer.draft import Draft
from warherd._viewer.scenario_file import write_scenario

BLOCK = Block(np.array([0.0, 40.0]), 270, 4, 1.05, Formation.LINE, None)
KING, GUARD, BOWS, PIKES, DEAD, RESERVE = range(6)
HILL = {"side": "red", "when": {"side": "red", "inside": {"polygon": [[0, 0], [9, 0], [0, 9.5]]}, "seconds": 5}}
REGICIDE = {"side": "green", "when": {"any": [{"herd": "Red-1", "dead": True}, {"after": 90}]}}
SCENARIO = {
    "format": 2,
    "sides": {"red": {"team": "north"}, "yellow": {"team": "red"}, "blue": {"team": "yellow"}},
    "effects": {"rot": {"duration": 3, "damage": 1, "color": "#40c040"}},
    "kinds": {"zombie": {"raises": {}, "inflicts": "rot", "traits": [{"effect": "rot", "health_below": 0.5}]}},
    "herds": [
        herd("red-1", "red", "swordsman", 1, -30, 0),
        herd("guard", "red", "swordsman", 4, -20, 0),
        herd("bows", "yellow", "archer", 4, -20, 20, target="green raised zombie"),
        herd("pikes", "blue", "spearman", 4, -20, -20),
        herd("dead", "green", "zombie", 4, 20, 0),
        herd("reserve", "green", "swordsman", 4, 20, 0, when={"herd": "pikes", "engaged": True}),
    ],
    "orders": [{"herd": "green raised zombie", "order": "hold", "when": {"side": "yellow", "routing": True}}],
    "objectives": [HILL, REGICIDE],
}


@pytest.fixture
def draft():
    return Draft(wh.Scenario.from_dict(SCENARIO), 1)


def test_all_of_it_is_kept_through_a_change_and_a_save(draft, tmp_path):
    before = compiled_of(wh.Scenario.from_dict(SCENARIO)).plan
    draft.arrange({GUARD: draft.block(GUARD)})
    write_scenario(tmp_path / "a.toml", draft.scenario, 1)
    saved = wh.Scenario.load(tmp_path / "a.toml")
    for key in ("teams", "team_of", "effects", "clauses", "objectives", "orders", "first_orders"):
        assert getattr(compiled_of(saved).plan, key) == getattr(before, key)
    assert saved.to_dict()["format"] == 2 and not draft.set_aside
    assert 'when = { herd = "pikes", engaged = true }\n' in (tmp_path / "a.toml").read_text()


def test_what_names_a_herd_that_has_gone_is_set_aside_and_names_no_newcomer(draft):
    draft.remove([KING])
    draft.add("red", "archer", BLOCK)
    assert draft.set_aside == ["an objective that names the herd 'Red-1'"]
    assert draft.scenario.to_dict()["objectives"] == [HILL]
    draft.undo()
    draft.undo()
    assert draft.scenario.to_dict()["objectives"] == [HILL, REGICIDE] and not draft.set_aside


def test_a_side_s_objectives_and_allies_return_with_it(draft):
    draft.remove(range(6))
    draft.add("red", "archer", BLOCK)
    assert compiled_of(draft.scenario).plan.teams == ("red",)
    draft.add("blue", "archer", replace(BLOCK, at=np.zeros(2)))
    assert compiled_of(draft.scenario).plan.teams == ("north",)
    assert draft.scenario.to_dict()["objectives"] == [HILL]


def test_allies_stay_allies_when_the_side_that_joined_them_goes(draft):
    draft.remove([BOWS])
    assert compiled_of(draft.scenario).plan.team_of == (0, 0, 1)
    assert draft.set_aside == ["an order that names the side 'yellow'"]


def test_the_raised_go_with_those_who_raise_them(draft):
    draft.remove([DEAD])
    assert draft.set_aside == ["an order that names the herd 'green raised zombie'"]
    assert "target" not in draft.scenario.to_dict()["herds"][BOWS]


def test_a_herd_that_another_waits_on_stays(draft):
    with pytest.raises(wh.InputError, match=r"^'reserve' comes on a condition about the herd 'pikes'; remove it first"):
        draft.remove([PIKES])
    assert draft.is_saved
    draft.remove([PIKES, RESERVE])
