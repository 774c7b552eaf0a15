"""The budget, and the army that the computer raises."""

import os
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import warherd as wh
from warherd._battle.many import fight_many
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import Formation
from warherd._viewer.blocks import Block
from warherd._viewer.draft import Draft
from warherd._viewer.match import blank_field

ARMIES = {
    "swords": [("swordsman", 100)] * 4,
    "spears": [("spearman", 110)] * 4,
    "bows": [("archer", 100)] * 4,
    "horse": [("cavalry", 38)] * 4,
    "giants": [("giant", 5)] * 2,
    "zombies": [("zombie", 330)] * 4,
    "swords and bows": [("swordsman", 100), ("archer", 100), ("archer", 100), ("swordsman", 100)],
    "all arms": [("cavalry", 20), ("spearman", 100), ("swordsman", 120), ("archer", 90), ("cavalry", 20)],
}


def army(herds, y=-70, facing=90, **more):
    """Red's, in a row from west to east."""
    pitch = 42 if herds[0][0] == "zombie" else 30
    tables = [
        {"side": "red", "kind": kind, "count": count, "at": [(n + 0.5 - len(herds) / 2) * pitch, y], "facing": facing}
        for n, (kind, count) in enumerate(herds)
    ]
    return wh.Scenario.from_dict({"field": {"size": [600, 500]}, "herds": tables} | more)


def met(scenario, seed):
    draft = Draft(scenario, seed)
    draft.recruit("blue", "red", seed)
    return draft


def blues(draft):
    return [herd for herd in draft.scenario.to_dict()["herds"] if herd["side"] == "blue"]


def shares(draft):
    spent = Counter()
    for herd in blues(draft):
        spent[herd["kind"]] += herd["count"] * draft.kinds[herd["kind"]].stats.cost / draft.worth("blue")
    return spent


def test_the_budget_is_kept_to_the_last_man():
    draft = Draft(blank_field(None), 1, blank=True)
    block = Block(np.zeros(2), 90, 900, 1.05, Formation.LINE, None)
    draft.add("red", "swordsman", block)
    with pytest.raises(wh.InputError, match=r"costs 1,014, and red has 1,000 left\. Place 38 at most"):
        draft.add("red", "cavalry", replace(block, at=np.array([0, 50]), count=39))
    draft.add("red", "archer", replace(block, at=np.array([0, 50]), count=100))
    assert (draft.worth("red"), draft.affordable("red", "zombie"), draft.affordable("blue", "giant")) == (10_000, 0, 26)


@pytest.mark.parametrize("name", ARMIES)
def test_the_enemy_is_of_the_same_worth_and_of_all_arms(name):
    draft = met(army(ARMIES[name]), 1)
    assert 0.99 * draft.worth("red") < draft.worth("blue") <= draft.worth("red")
    assert len(shares(draft)) >= 3 and max(shares(draft).values()) < 0.62


def test_it_counters():
    assert shares(met(army(ARMIES["horse"]), 1))["spearman"] > 0.2 > shares(met(army(ARMIES["bows"]), 1))["spearman"]
    own = {
        "kinds": {
            "slayer": {"base": "swordsman", "bonus": {"zombie": 5}, "damage": 20, "armor": 70},
            "mule": {"damage": 0},
        }
    }
    assert (bought := shares(met(army(ARMIES["zombies"], **own), 1)))["slayer"] > 0.2 and "mule" not in bought


def test_a_kind_with_no_price_is_bought_only_against_its_like():
    own = {"kinds": {"hero": {"health": 900}}}
    assert "hero" not in shares(met(army(ARMIES["swords"], **own), 1))
    assert "hero" in shares(met(army([("hero", 100)], **own), 1))


def test_it_faces_you_out_of_bowshot_with_shooters_behind_and_horse_on_the_wings():
    herds = blues(met(army(ARMIES["all arms"]), 2))
    bows, horse = (np.array([herd["at"] for herd in herds if herd["kind"] == kind]) for kind in ("archer", "cavalry"))
    foot = np.array([herd["at"] for herd in herds if herd["kind"] not in ("archer", "cavalry")])
    assert {herd["facing"] for herd in herds} == {270}
    assert 100 < foot[:, 1].min() + 70 < 130
    assert foot[:, 1].min() < bows[:, 1].min() and bows[:, 1].max() < foot[:, 1].max(), "the last is the reserve"
    assert horse[:, 0].min() < foot[:, 0].min() < 0 < foot[:, 0].max() < horse[:, 0].max()


def test_another_press_gives_another_army_and_undo_brings_back_the_last():
    draft = met(army(ARMIES["swords"]), 1)
    first = blues(draft)
    draft.recruit("blue", "red", 2)
    assert blues(draft) != first and draft.worth("blue") <= draft.worth("red")
    draft.undo()
    assert blues(draft) == first


def test_it_stands_where_it_fits_and_can_get_at_you():
    moat = {"size": [600, 500], "features": [{"type": "water", "rect": [-300, 20, 300, 30]}]}
    assert max(herd["at"][1] for herd in blues(met(army(ARMIES["swords"], field=moat), 1))) < 20
    assert len(blues(met(army(ARMIES["swords"], y=240), 1))) > 5, "they face the field's edge"
    with pytest.raises(wh.InputError, match="no room"):
        met(army(ARMIES["swords"], y=0, field={"size": [130, 30]}), 1)


@pytest.mark.parametrize("name", ["bridge", "pass", "king-of-the-hill"])
def test_it_finds_room_in_a_scenario(name):
    draft = Draft(scenario := wh.Scenario.load(name), 1)
    enemy = draft.opponent_of(own := scenario.sides[0])
    draft.recruit(enemy, own, 1)
    ours, theirs = (sum(map(draft.worth, draft.allies_of(side))) for side in (own, enemy))
    assert theirs == pytest.approx(ours, rel=0.01)
    assert compiled_of(draft.scenario).plan.herds != compiled_of(scenario).plan.herds


def test_one_man_is_met_by_one_man_and_nobody_by_a_refusal():
    assert [(herd["kind"], herd["count"]) for herd in blues(met(army([("zombie", 1)]), 1))] == [("zombie", 1)]
    with pytest.raises(wh.InputError, match="your own first"):
        Draft(blank_field(None), 1, blank=True).recruit("blue", "red", 1)


@pytest.mark.skipif(os.environ.get("WARHERD_ACCEPTANCE") != "1", reason="80 battles")
def test_under_equal_generals_it_is_a_fair_match_or_better():
    generals = {"sides.red.general": "normal", "sides.blue.general": "normal"}
    battles = [(met(army(herds), n).scenario.with_values(generals), n) for herds in ARMIES.values() for n in range(10)]
    wins = Counter(index // 10 for index, result in fight_many(battles, device="cpu") if result.winner == "blue")
    assert wins.total() >= 48 and min(wins[index] for index in range(len(ARMIES))) >= 3, wins
