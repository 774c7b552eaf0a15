from pathlib import Path

import numpy as np
import pytest
from lab.skirmish import json_of
from PIL import Image

from warherd._lab.axes import axes_of
from warherd._lab.break_even import find_crossing

(ARMOR,) = axes_of({"kinds.man.armor": "0:100"})


@pytest.mark.parametrize(("slope", "target"), [(0.1, 0.5), (-0.6, 0.5), (0.2, 0.8)])
@pytest.mark.parametrize("same_seeds", [False, True])
def test_the_interval_holds_the_truth_and_is_not_idly_wide(slope, target, same_seeds):
    random = np.random.default_rng(1)
    truth = 41.3 + np.log(target / (1 - target)) / slope
    found = []
    for _ in range(300):
        luck = random.random(200)

        def wins_at(values, luck=luck):
            shares = 1 / (1 + np.exp(-slope * (np.array(values) - 41.3)))
            return [int(((luck if same_seeds else random.random(200)) < share).sum()) for share in shares]

        found.append(find_crossing(ARMOR, wins_at, 200, target))
    error = 1 / abs(slope) / np.sqrt(200 * target * (1 - target))
    assert np.mean([each.low <= truth <= each.high for each in found]) >= 0.93
    assert np.median([each.high - each.low for each in found]) < 1.3 * 2 * 1.96 * error
    assert np.sqrt(np.mean([(each.value - truth) ** 2 for each in found])) < 1.3 * error


def test_a_step_is_found_closely():
    found = find_crossing(ARMOR, lambda values: [50 * (value > 61.23) for value in values], 50, 0.5)
    assert 61 <= found.low <= 61.23 <= found.high <= 61.4


def test_a_second_crossing_is_counted():
    found = find_crossing(ARMOR, lambda values: [50 * (30 < value < 70) for value in values], 50, 0.5)
    assert (found.value, found.others) == (pytest.approx(30, abs=0.2), 1)


def test_an_interval_that_leaves_the_range_is_open():
    found = find_crossing(ARMOR, lambda values: [round(48 + value / 2) for value in values], 100, 0.5)
    assert found.low is None
    assert found.value < found.high < 30


def test_equal_armies_balance_at_equal_counts(cli, skirmish):
    found = json_of(cli("balance", skirmish, "--vary", "herds.left.count=3:20", "--seeds", 80, "--json"))
    assert (found["value"], found["side"]) == (8, "red")
    assert 6 <= found["interval"][0] <= 8 <= found["interval"][1] <= 10
    stronger = json_of(
        cli(
            "balance",
            skirmish,
            "--vary",
            "herds.left.count=3:20",
            "--seeds",
            80,
            "--side",
            "Blue",
            "--share",
            0.9,
            "--json",
        )
    )
    assert stronger["value"] in (6, 7)


def test_an_equal_kind_is_worth_an_equal_price(cli, skirmish):
    found = json_of(cli("balance", skirmish, "--vary", "kinds.foe.cost=0.5:3", "--budget", 10, "--seeds", 60, "--json"))
    assert 0.8 < found["interval"][0] < 1 < found["interval"][1] < 1.25


def test_a_range_with_no_answer_says_so(cli, skirmish):
    arguments = ["balance", skirmish, "--vary", "herds.left.count=1:3", "--seeds", 20]
    assert "The range 1 to 3 holds no value of herds.left.count" in cli(*arguments).out
    found = json_of(cli(*arguments, "--json"))
    assert (found["value"], found["interval"], len(found["points"])) == (None, None, 3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--vary herds.left.count=1,2", "one key over a range"),
        ("--vary herds.left.count=1:9 --vary time_limit=1:9", "one key over a range"),
        ("--vary herds.left.count=0:9", "at least 1"),
        ("--vary herds.left.count=3:3", "fewer than two"),
        ("--vary herds.left.count=1:9 --share 50", "between 0 and 1"),
        ("--vary herds.left.count=1:9 --side rde", "did you mean 'red'"),
        ("--vary kinds.man.cost=1:9", "--budget"),
    ],
)
def test_bad_balance(cli, skirmish, arguments, cause):
    outcome = cli("balance", skirmish, *arguments.split())
    assert (outcome.status, cause in outcome.err) == (2, True)


def test_matchups_are_at_equal_cost(cli, skirmish):
    Path("units.csv").write_text("name,speed,hit_chance,cost\ncheap,5,0.5,1\n$dear^$,5,0.5,3\ntwin,5,0.5,3\n")
    found = json_of(cli("matchups", "units.csv", "--budget", 14, "--seeds", 30, "--plot", "m.png", "--json"))
    assert {kind: each["count"] for kind, each in found["kinds"].items()} == {"cheap": 14, "$dear^$": 5, "twin": 5}
    pairs = {(pair["kind"], pair["against"]): pair for pair in found["matchups"]}
    assert len(pairs) == 6
    for (kind, foe), pair in pairs.items():
        assert pair["wins"] + pair["draws"] + pairs[foe, kind]["wins"] == 30
        assert pair["edge"] == -pairs[foe, kind]["edge"]
    assert (pairs["cheap", "twin"]["wins"], pairs["cheap", "twin"]["edge"] > 0.6) == (30, True)
    assert 5 < pairs["twin", "$dear^$"]["wins"] < 25
    assert len(Image.open("m.png").getcolors(1 << 24)) > 100


def test_matchups_take_kinds_from_a_scenario_or_the_built_in_ones(cli, skirmish):
    small = ["--seeds", 1, "--json"]
    assert list(json_of(cli("matchups", skirmish, "--budget", 3, *small))["kinds"]) == ["man", "foe"]
    chosen = json_of(
        cli("matchups", "--kind", "Giant", "--kind", "archer", "--set", "kinds.giant.cost=40", "--budget", 80, *small)
    )
    assert (list(chosen["kinds"]), chosen["kinds"]["giant"]["count"]) == (["giant", "archer"], 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("--kind giant", "two kinds"), ("--kind gaint", "did you mean"), ("--budget 5", "buys no"), ("no.csv", "no such")],
)
def test_bad_matchups(cli, skirmish, arguments, cause):
    outcome = cli("matchups", *arguments.split())
    assert (outcome.status, cause in outcome.err) == (2, True)
