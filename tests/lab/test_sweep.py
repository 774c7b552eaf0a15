import shlex
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from lab.skirmish import SKIRMISH, fought_alone, json_of, read_rows

import warherd as wh
from warherd._lab import batches
from warherd._lab.axes import axes_of, grid, latin_hypercube
from warherd._lab.notation import command, key_text
from warherd._lab.statistics import wilson
from warherd._scenario.settings import key_path, parse_settings


@pytest.mark.parametrize(("sweeping", "alone"), [("cpu", "gpu"), ("gpu", "cpu")])
def test_any_row_is_the_battle_that_run_fights(cli, skirmish, sweeping, alone):
    varied = ["--vary", "herds.left.count=5,9", "--vary", "herds.right.at=[4,0],[3,2.5]"]
    fixed = ["--set", "kinds.foe.armor=10"]
    assert (
        cli("sweep", skirmish, "--seeds", 2, "--seed", 40, *varied, *fixed, "-o", "s.csv", "--device", sweeping).status
        == 0
    )
    rows = read_rows("s.csv")
    assert Counter(row["seed"] for row in rows) == {"40": 4, "41": 4}
    for row in rows:
        settings = [word for key in ("herds.left.count", "herds.right.at") for word in ("--set", f"{key}={row[key]}")]
        result = json_of(cli("run", skirmish, *fixed, *settings, "--seed", row["seed"], "--device", alone, "--json"))
        assert (result["digest"], result["winner"] or "", str(result["ticks"])) == (
            row["digest"],
            row["winner"],
            row["ticks"],
        )
        assert row["blue.dead"] == str(result["sides"]["blue"]["dead"])


@pytest.mark.parametrize("soldiers", [1, 50, 170])
def test_batch_size_changes_nothing(skirmish, monkeypatch, soldiers):
    options = {"seeds": 7, "vary": {"herds.left.count": [4, 8, 13]}, "device": "cpu"}
    together = wh.sweep(skirmish, **options).rows
    monkeypatch.setattr(batches, "MOST_SOLDIERS", soldiers)
    assert wh.sweep(skirmish, **options).rows == together
    assert len({row["digest"] for row in together}) == 21


def test_json_sums_up_the_rows(cli, skirmish):
    summary = json_of(
        cli("sweep", skirmish, "--seeds", 40, "--vary", "herds.left.count=4:12:4", "-o", "s.csv", "--json")
    )
    assert [point["values"] for point in summary["points"]] == [{"herds.left.count": count} for count in (4, 8, 12)]
    for number, point in enumerate(summary["points"], 1):
        rows = [row for row in read_rows("s.csv") if row["point"] == str(number)]
        winners = Counter(row["winner"] for row in rows)
        assert point["runs"] == len(rows) == 40
        assert (point["wins"], point["draws"]) == ({"red": winners["red"], "blue": winners["blue"]}, winners[""])
        assert point["intervals"]["red"] == list(wilson(winners["red"], 40))
        assert point["mean_survivors"]["red"] == pytest.approx(np.mean([int(row["red.alive"]) for row in rows]))
        assert point["mean_seconds"] == pytest.approx(np.mean([float(row["seconds"]) for row in rows]))
    assert summary["points"][0]["wins"]["red"] < 5 < 35 < summary["points"][2]["wins"]["red"]


@pytest.mark.parametrize(
    ("wins", "runs", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))]
)
def test_wilson_interval(wins, runs, interval):
    assert wilson(wins, runs) == pytest.approx(interval, abs=1e-4)
    for end in filter(None, wilson(wins, runs)):
        assert abs(wins / runs - end) / np.sqrt(end * (1 - end) / runs) == pytest.approx(1.96, abs=1e-3)


def test_notable_battles_are_what_they_claim(cli, skirmish):
    result = wh.sweep(skirmish, seeds=60, vary={"herds.left.count": [8, 9, 30]}, device="cpu")
    for battle in result.notable.values():
        assert fought_alone(cli, battle["command"])["digest"] == battle["digest"]
    rows = {row["digest"]: row for row in result.rows}
    typical, closest, upset = (rows[result.notable[name]["digest"]] for name in ("typical", "closest", "upset"))
    assert typical["herds.left.count"] == 8
    assert typical["winner"] == max(result.points[0]["wins"], key=result.points[0]["wins"].get)

    def left(row):
        return max(row[f"{side}.alive"] / row[f"{side}.start"] for side in ("red", "blue"))

    assert left(closest) == min(map(left, rows.values()))
    assert (upset["herds.left.count"], upset["winner"]) == (9, "blue")
    assert left(upset) == max(left(row) for row in rows.values() if (row["point"], row["winner"]) == (2, "blue"))


def test_a_foregone_conclusion_has_no_upset(skirmish):
    assert wh.sweep(skirmish, seeds=5, vary={"herds.left.count": [30]}).notable["upset"] is None


def test_a_budget_buys_each_sides_herds(cli, skirmish):
    result = wh.sweep(skirmish, seeds=2, vary={"kinds.foe.cost": [0.5, 2.6]}, budget=12)
    assert [(row["red.start"], row["blue.start"]) for row in result.rows[::2]] == [(12, 24), (12, 5)]
    assert fought_alone(cli, result.notable["closest"]["command"])["digest"] == result.notable["closest"]["digest"]


def test_stat_sheets_can_be_compared(cli, skirmish):
    for name, armor in (("a", 0), ("b", 60)):
        Path(f"{name}.csv").write_text(f"name,armor\nfoe,{armor}\n")
    Path(skirmish).write_text('kinds_file = "a.csv"\n' + SKIRMISH)
    row = wh.sweep(skirmish, seeds=1, vary={"kinds_file": ["a.csv", "b.csv"]}).rows[1]
    assert json_of(cli("run", skirmish, "--set", "kinds_file=b.csv", "--json"))["digest"] == row["digest"]
    assert json_of(cli("run", skirmish, "--json"))["digest"] != row["digest"]


def test_commands_name_the_file_only_while_the_scenario_is_the_files(skirmish):
    loaded = wh.Scenario.load(skirmish)
    changed = loaded.with_values({"herds.left.count": 5})
    names = [shlex.split(wh.sweep(each, seeds=1).notable["typical"]["command"])[2] for each in (loaded, changed)]
    assert names == [skirmish, "scenario.toml"]


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ("0.1:0.3:0.1", (0.1, 0.2, 0.3)),
        ("10:0:-5", (10, 5, 0)),
        ("1:10:4", (1, 5, 9)),
        ("line, wedge", ("line", "wedge")),
        ("[1,2],[3,4]", ([1, 2], [3, 4])),
        ("\"a,b\",king's men,'c'", ("a,b", "king's men", "c")),
        (np.linspace(0, 1, 3), (0, 0.5, 1)),
        (range(2), (0, 1)),
        ([(1, 2)], ([1, 2],)),
    ],
)
def test_values(given, values):
    assert tuple(point["name"] for point in grid(axes_of({"name": given}))) == values


def test_a_latin_hypercube_uses_each_part_of_each_axis_once():
    axes = axes_of({"kinds.a.hit_chance": "0:1", "herds.b.count": "1:100", "herds.b.formation": "line,wedge"})
    chances, counts, formations = zip(*(point.values() for point in latin_hypercube(axes, 50)), strict=True)
    assert sorted(int(chance * 50) for chance in chances) == list(range(50))
    assert sorted((count - 1) // 2 for count in counts) == list(range(50))
    assert Counter(formations) == {"line": 25, "wedge": 25}
    assert abs(np.corrcoef(chances, counts)[0, 1]) < 0.35


@pytest.mark.parametrize(
    "text",
    ["old guard", "it's", 'a"b', "$(touch hit)`touch hit`", "a\\", "a=b.c", "12", "true", "a\nb\x1b", "弓兵", "-o"],
)
def test_a_shell_hands_over_exactly_the_settings(tmp_path, text):
    settings = {key_text(["kinds", text, "base"]): text, "herds.1.at": [1e-7, -2], "sides": {text: {"color": text}}}
    line = command("render", "-a b;c.toml", settings)
    script = f"warherd() {{ printf '%s\\0' \"$@\"; }}; {line}"
    words = (
        subprocess.run(["sh", "-c", script], cwd=tmp_path, capture_output=True, check=True).stdout.decode().split("\0")
    )
    assert words[:2] == ["render", "./-a b;c.toml"]
    assert parse_settings(words[3::2]) == settings
    assert key_path(next(iter(settings))) == ["kinds", text, "base"]
    assert line.isprintable()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--seeds 0", "seeds must be"),
        ("--seeds 1000001", "1,000,000"),
        ("--seeds 1000 --vary time_limit=1:2000:1", "limit of 1,000,000 battles"),
        ("--vary time_limit=1:1e12:1e-300", "limit of 10,000"),
        ("--vary time_limit=1:9000:1 --vary kinds.man.health=1:9000:1", "81,000,000 points"),
        ("--samples 10001 --vary time_limit=1:9", "10,000"),
        ("--samples 5", "at least one key"),
        ("--seed 4294967295 --seeds 2", "last seed"),
        ("--seed -1", "the seed"),
        ("--vary seed=1,2", "--seeds"),
        ("--vary time_limit", "key=value"),
        ("--vary time_limit=", "lacks a value"),
        ("--vary time_limit=1:9", "give a step"),
        ("--vary time_limit=1:9:0", "never get"),
        ("--vary time_limit=9:1:1", "never get"),
        ("--vary time_limit=1:inf:1", "finite"),
        ("--vary time_limit=0,5:2,5:0,5", "not a range"),
        ("--vary time_limit=1,nan", "finite"),
        ("--vary time_limit=5,5.0", "listed twice"),
        ("--vary time_limit=5 --vary Time_Limit=6", "varied twice"),
        ("--vary herds.lefty.count=1,2", "did you mean 'left'"),
        ("--vary herds.left.count=4,4.5,5", "at herds.left.count = 4.5"),
        ("--vary herds.left.at=[-3,0],[3,0],[-4,0]", "overlaps"),
        ("--vary kinds.man.cost=1,2", "--budget"),
        ("--budget 9 --vary herds.left.count=1,2", "cannot be varied"),
        ("--budget 0.1", "buys no soldier"),
        ("--budget nan", "finite"),
        ("--report missing/r.html", "does not exist"),
        ("--report r.png", ".html"),
        ("--report s.csv", "already"),
        ("--device cpo", "did you mean"),
    ],
)
def test_bad_input_is_found_before_the_work(cli, skirmish, monkeypatch, arguments, cause):
    monkeypatch.delattr(batches.Batch, "fight")
    outcome = cli("sweep", skirmish, "-o", "s.csv", *arguments.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err
    assert not Path("s.csv").exists()


@pytest.mark.parametrize(
    "options",
    [
        {"vary": ["time_limit"]},
        {"vary": {"time_limit": 5}},
        {"vary": {"time_limit": []}},
        {"vary": {"time_limit": [None]}},
        {"vary": {"time_limit": range(10**15)}},
        {"seeds": 2.5},
        {"budget": "9"},
        {"client": object()},
        {"client": object(), "scheduler": "unused"},
    ],
)
def test_bad_arguments_from_python(skirmish, options):
    with pytest.raises(wh.InputError):
        wh.sweep(skirmish, **options)
