"""Sweeps in which users' functions, and generals, lead sides."""

import html
import re
from pathlib import Path

import numpy as np
import pytest
from lab.skirmish import fought_alone, json_of, read_rows
from staging import ENGINES, herd, scenario

import warherd as wh
from warherd._battle.arena import Arena

KINDS = {"man": {"health": 40, "hit_chance": 0.5, "attack_interval": 0.5, "speed": 4}}
HURT = {"herd": "right", "alive_below": 0.8}


@pytest.fixture(scope="module")
def war():
    """Its conditions halt each world at a time of its own, and one herd gets orders before it has come."""
    return scenario(
        herd("red", "man", 8, (-6, 0), name="left", order="hold"),
        herd("red", "man", 4, (-6, 9), name="late", when=HURT, arrives=0.35),
        herd("blue", "man", 10, (6, 0), name="right"),
        herd("green", "man", 5, (0, -12), name="third"),
        kinds=KINDS,
        orders=[{"herd": "third", "order": "hold", "when": HURT, "time": 0.15}],
        sides={"green": {"general": "normal"}},
        size=(80, 80),
        time_limit=14,
    )


def hunter(side):
    """Its orders hang on every column that moves."""

    def hunt(view):
        foes = view[(view.side != side) & (view.alive > 0)]
        for each in view[view.side == side] if len(foes) else ():
            foe = foes[np.hypot(*(foes.centre - each.centre).T).argmin()]
            if each.engaged and each.health < foe.health and each.seconds % 2 == 0:
                yield {"herd": each.name, "order": "retire", "to": each.centre * 0.5}
            elif each.order != "attack" or each.target != foe.name:
                yield {"herd": each.name, "order": "attack", "target": foe.name}

    return hunt


class Patient:
    """It counts its turns, and gives no list but once."""

    def __init__(self):
        self.turns = 0

    def __call__(self, view):
        assert view.seconds[0] == self.turns / 2
        self.turns += 1
        return [{"herd": "right", "order": "hold"}] if self.turns == 4 else None


def digest_alone(staged, seed, *functions):
    with wh.Battle(staged, seed=seed, device="cpu") as battle:
        while battle.result is None:
            for orders in [function(battle.herds()) for function in functions]:
                battle.orders(orders)
            battle.step(10)
        return battle.result.digest


@pytest.mark.parametrize("device", ENGINES)
def test_each_battle_is_the_one_commanded_alone_though_all_share_an_arena(war, device, sized, monkeypatch):
    sizes, build = [], Arena.__init__
    monkeypatch.setattr(Arena, "__init__", lambda *given: sizes.append(len(given[2])) or build(*given))
    seeds, vary = sized(4, 20), {"herds.right.count": [7, 12]}
    rows = wh.sweep(war, seeds=seeds, vary=vary, commander={"blue": Patient, " RED": hunter("red")}, device=device).rows
    assert sizes[0] == len(rows) == 2 * seeds and len(sizes) > 1
    for row in rows:
        staged = war.with_values({key: row[key] for key in vary})
        assert row["digest"] == digest_alone(staged, row["seed"], hunter("red"), Patient())
    plain = wh.sweep(war, seeds=seeds, vary=vary, device="cpu").rows
    assert not {row["digest"] for row in plain} & {row["digest"] for row in rows}


def test_commanders_see_the_same_field_and_cannot_spoil_each_others_view(skirmish):
    def vandal(view):
        view.alive[:] = -1
        return [{"herd": "left", "order": "hold"}]

    seen = []
    wh.sweep(skirmish, seeds=1, commander={"red": vandal, "blue": lambda view: seen.append(view[0])})
    assert [(each.alive, each.order) for each in seen[:2]] == [(8, "attack"), (seen[1].alive, "hold")]
    assert seen[1].alive > 0


def test_one_who_gives_no_orders_changes_nothing(skirmish):
    plain = wh.sweep(skirmish, seeds=3).rows
    for commander in ({}, {"red": lambda _: None, "blue": lambda _: []}):
        assert wh.sweep(skirmish, seeds=3, commander=commander).rows == plain


@pytest.mark.parametrize(
    ("orders", "cause"),
    [
        ([{"herd": "right", "order": "hold"}], "orders.1.herd: 'right' belongs to 'blue'"),
        ([{"herd": "left", "order": "hold"}, {"herd": "lefft", "order": "hold"}], "orders.2.herd: .*mean 'left'"),
        ([{"herd": "left", "order": "move"}], "orders.1.to: is required"),
        ({"herd": "left", "order": "hold"}, "orders: must be a list of tables"),
        (0, "orders: must be a list of tables"),
    ],
)
def test_a_wrong_order_names_the_side_the_battle_and_the_time(skirmish, orders, cause):
    commander = {"red": lambda view: orders if view.seconds[0] == 1.5 else None}
    with pytest.raises(wh.InputError, match=rf"of 'red' \(herds.left.count = 7, seed 5, at 1.5 s\): {cause}"):
        wh.sweep(skirmish, seeds=1, seed=5, vary={"herds.left.count": [7]}, commander=commander)


def test_a_functions_own_error_keeps_its_type(skirmish):
    with pytest.raises(ZeroDivisionError, match=r"from the commander of 'blue' \(seed 1, at 2 s\)"):
        wh.sweep(skirmish, seeds=2, commander={"blue": lambda view: [] * int(1 / (2 - float(view.seconds[0])))})


@pytest.mark.parametrize(
    ("commander", "cause"),
    [
        (print, "commander must be a dict such as"),
        ({"rde": print}, "there is no side 'rde'; did you mean 'red'"),
        ({0: print}, "its keys are the names of sides"),
        ({"red": "hard"}, "needs a function of the view, not 'hard'; for a general, set sides.red.general"),
        ({"red": print, "Red": print}, "name one side twice"),
        ({"red": dict}, "dict is a class, so it needs a method __call__"),
    ],
)
def test_what_is_no_commander_is_refused(skirmish, commander, cause):
    with pytest.raises(wh.InputError, match=cause):
        wh.sweep(skirmish, seeds=1, commander=commander)


def test_a_commanded_csv_is_written_but_never_added_to(skirmish):
    commander = {"red": hunter("red")}
    rows = wh.sweep(skirmish, seeds=2, commander=commander, output="led.csv").rows
    wh.sweep(skirmish, seeds=2, output="plain.csv")
    assert {row["digest"] for row in read_rows("led.csv")} == {row["digest"] for row in rows}
    for file, options, cause in (
        ("led.csv", {"commander": commander}, "nothing shows whether their commander was this one"),
        ("led.csv", {}, "holds a different sweep"),
        ("plain.csv", {"commander": commander}, "holds a different sweep"),
    ):
        before = Path(file).read_bytes()
        with pytest.raises(wh.InputError, match=cause):
            wh.sweep(skirmish, seeds=3, output=file, **options)
        assert Path(file).read_bytes() == before


def test_a_report_gives_the_python_that_films_a_commanded_battle(skirmish, monkeypatch):
    commander, filmed = {"Red": hunter("red"), "blue": Patient}, []
    result = wh.sweep(skirmish, seeds=4, values={"herds.left.count": 9}, commander=commander, report="r.html")
    notable, page = [each for each in result.notable.values() if each], Path("r.html").read_text()
    assert [each["command"] for each in notable] == [None] * len(notable)
    assert "warherd render" not in page and "Red by hunt, blue by Patient" in page
    monkeypatch.setitem(vars(wh), "render", lambda battle, *_, **__: filmed.append(battle.result.digest))
    for program in re.findall(r"<code>(.*?)</code>", page, re.DOTALL):
        exec(html.unescape(program), {"wh": wh, "commander": commander})
    assert filmed == [each["digest"] for each in notable]


@pytest.mark.filterwarnings("error")
def test_generals_can_be_set_and_varied(skirmish, cli):
    options = "sweep", skirmish, "--seeds", 2, "--device", "cpu", "--json", "-o", "s.csv"
    vary = "--vary", "sides.red.general=false,easy,hard"
    first = cli(*options, *vary, "--set", "sides.blue.general=normal", "--report", "r.html")
    assert "same battles" not in first.err and "sides.red.general" in Path("r.html").read_text()
    rows = read_rows("s.csv")
    assert sorted(row["sides.red.general"] for row in rows) == ["easy", "easy", "false", "false", "hard", "hard"]
    for notable in filter(None, json_of(first)["notable"].values()):
        assert fought_alone(cli, notable["command"])["digest"] == notable["digest"]
    assert json_of(cli(*options, *vary, "--set", "sides.blue.general=normal")) == json_of(first)
    other = cli(*options, *vary, "--set", "sides.blue.general=easy")
    assert other.status == 2 and "holds a different sweep" in other.err


def test_a_recording_with_generals_verifies_on_the_other_engine(war, tmp_path):
    made_on, checked_on = ENGINES
    with wh.Battle(war.with_values({"sides.red.general": "hard"}), device=made_on) as battle:
        battle.step(25)
        battle.order("left", "hold")
        assert any(battle.herds().reason)
        battle.run(record=tmp_path / "a")
    with wh.Recording.load(tmp_path / "a") as recording:
        assert recording.orders == [{"time": 1.25, "herd": "left", "order": "hold"}]
        assert recording.verify(device=checked_on)
