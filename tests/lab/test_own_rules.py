"""The laboratory on scenarios with effects, the raised, teams and conditions."""

import tomllib
from pathlib import Path

import pytest
from lab.skirmish import SKIRMISH, fought_alone, json_of, read_rows
from lab.test_report import Page

import warherd as wh
from warherd._battle.arena import Arena
from warherd._kernel.native import Program
from warherd._lab import batches
from warherd._lab.axes import axes_of
from warherd._lab.points import Subject
from warherd._scenario.scenario import compiled_of
from warherd._scenario.settings import parse_settings

pytestmark = pytest.mark.filterwarnings("error::warherd.BattleWarning")

WAR = """
time_limit = 40
sides = { red = { team = "<b>living" }, green = { team = "<b>living" } }
herds = [
    { name = "line", side = "red", kind = "man", count = 8, at = [-3, 0] },
    { name = "reserve", side = "green", kind = "bomber", count = 2, at = [-9, 0], order = "hold" },
    { name = "horde", side = "blue", kind = "ghoul", count = 8, at = [3, 0] },
    { name = "end", side = "blue", kind = "ghoul", count = 1, at = [9, 0], when = {herd = "horde", alive_below = 0.9} },
]
orders = [{ herd = "reserve", order = "attack", when = { herd = "line", alive_below = 0.8 } }]
objectives = [{ side = "blue", when = { herd = "line", dead = true, seconds = 0.5 } }]

[effects]
poisoned = { duration = 2, damage = 4, multiply = { speed = 0.7 } }
rage = { multiply = { damage = 1.5 } }

[kinds.mortal]
health = 50
hit_chance = 0.5
attack_interval = 0.5
traits = [{ effect = "rage", health_below = 0.5 }]

[kinds]
man = { base = "mortal", inflicts = "poisoned", tags = ["living"], lifesteal = 0.2 }
bomber = { base = "mortal", speed = 5, damage = 60, splash = { radius = 2.5, friendly_fire = true } }
ghoul = { base = "mortal", raises = { delay = 0.5, chance = 0.5 } }
"""
LIVING = "<b>living"


@pytest.fixture
def war(skirmish):
    Path("war.toml").write_text(WAR)
    return "war.toml"


@pytest.mark.parametrize(
    "variation",
    [
        "effects.poisoned.damage=0:4:4",
        "effects.poisoned.duration=1,3",
        "effects.rage.multiply.speed=0,2",
        "effects.rage.affects=living,ghoul",
        "effects.rage.morale=-5,5",
        'kinds.ghoul.tags=["a"],["a","b"]',
        "kinds.ghoul.tags.1=a,b --set kinds.mortal.tags=c",
        "kinds.man.damage_type=slash,fire",
        "kinds.man.block.melee=0,3",
        "kinds.ghoul.resist.poisoned=-50,50",
        "kinds.ghoul.bonus.living=1,2",
        "kinds.man.inflicts=rage,false",
        "kinds.man.splash.knockback=0,2",
        "kinds.bomber.splash.friendly_fire=true,false",
        "kinds.bomber.splash=false,{radius=2}",
        "kinds.man.ranged.focus=true,false",
        "kinds.man.ranged.splash.radius=1,2",
        "kinds.man.aura.radius=2,4 --set kinds.man.aura.effect=rage",
        "kinds.man.on_death.splash.radius=1,2",
        "kinds.ghoul.raises.kind=man,zombie",
        "kinds.mortal.traits.1.health_below=0.2,0.4",
        "kinds.man.traits.1.health_below=0.2,0.4",
        "kinds.man.traits.2.after_fighting=1,2 --set kinds.man.traits.2.effect=poisoned",
        "herds.end.when.alive_below=0.2,0.4",
        "orders.1.when.alive_below=0.2,0.4",
        "objectives.1.when.seconds=1,2",
        "objectives.1.when.dead=true,false",
        "objectives.1.side=red,blue",
        "sides.green.team=blue,green",
    ],
)
def test_each_key_can_be_varied(war, variation):
    varied, *settings = variation.split(" --set ")
    (axis,) = axes_of(dict([varied.split("=", 1)]))
    subject = Subject.of(war, parse_settings(settings))
    assert len({subject.point({axis.key: value}, None).content for value in axis.values}) == 2


def test_an_inherited_trait_changes_for_the_heir_alone(war):
    plan = compiled_of(wh.Scenario.load(war, values={"kinds.Man.traits.1.health_below": 0.1})).plan
    assert [(t.effect, t.health_below) for kind in plan.kinds for t in kind.stats.traits] == [
        ("rage", share) for share in (0.1, 0.5, 0.5)
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sweep --vary effects.poisned.damage=1,2", "did you mean 'poisoned'"),
        ("sweep --vary kinds.man.traits.3.health_below=0.1,0.2", "there is 1 item"),
        ("sweep --vary kinds.man.traits.health_below=0.1,0.2", "go by number"),
        ("sweep --vary kinds.man.ranged.focus=yes,no", "true or false"),
        ("balance --vary effects.poisoned.damage=0:9 --side livin", "no side or team 'livin'; did you mean"),
    ],
)
def test_slips_are_named(cli, war, arguments, cause):
    outcome = cli(*arguments.split(), war)
    assert (outcome.status, cause in outcome.err) == (2, True), outcome.err


def test_colours_and_unused_effects_do_not_make_another_sweep(war):
    effects = tomllib.loads(WAR)["effects"] | {"x": {}}
    with pytest.warns(wh.BattleWarning, match="no kind gives it"):
        subject = Subject.of(war, {"effects.poisoned.color": "green", "effects": effects})
    assert subject.point({"effects.rage.color": "red"}, None).content == Subject.of(war).point({}, None).content


def test_a_sweep_over_an_effects_numbers_compiles_nothing_after_its_first_point(
    skirmish, own_mix, hasty_build, monkeypatch
):
    built, by_battle, build = [], [], Program.__init__
    monkeypatch.setattr(Program, "__init__", lambda *given, **named: built.append(1) or build(*given, **named))
    monkeypatch.setattr(batches, "MOST_SOLDIERS", 1)  # or every point would share the first one's kernels
    numbers = {"damage": [0, 20, -5], "duration": [0, 3], "morale": [0, -10]}
    numbers |= {"multiply.speed": [1, 0], "multiply.attack_interval": [1, 2], "multiply.damage_taken": [1, 1.5]}
    rows = wh.sweep(
        skirmish,
        seeds=1,
        values={"kinds.foe.inflicts": "hex", "effects.hex.multiply": {"damage": 1, "hit_chance": 1}},
        vary={f"effects.hex.{key}": values for key, values in numbers.items()},
        device="cpu",
        progress=lambda *_: by_battle.append(len(built)),
    ).rows
    assert by_battle == by_battle[:1] * 96
    assert len({row["digest"] for row in rows}) > 20


def test_each_battle_of_a_sweep_with_conditions_is_the_one_fought_alone(war, sized, monkeypatch):
    vary = {"orders.1.when.alive_below": [0.3, 1], "objectives.1.when.seconds": [0, 30]}
    rows = wh.sweep(war, seeds=sized(4, 20), vary=vary, device="cpu").rows
    for row in rows:
        scenario = wh.Scenario.load(war, values={key: row[key] for key in vary})
        alone = wh.Battle(scenario, seed=row["seed"], device="cpu").run()
        assert (alone.digest, alone.winner, alone.reason) == (row["digest"], row["winner"], row["reason"])
        for side, counts in alone.sides.items():
            assert all(row[f"{side}.{key}"] == count for key, count in counts.items() if key != "waiting")
    assert {"objective", "annihilation"} <= {row["reason"] for row in rows}
    first, _, third, _ = ({row["digest"] for row in rows if row["point"] == point} for point in range(1, 5))
    assert first != third

    # A GPU runs long legs, in which every world may halt. The CPU can do the same, with no shaders to compile.
    monkeypatch.setattr(Arena, "advance", lambda arena, most: arena.advance_far(min(most, 300)))
    for device in sized(["cpu"], ["cpu", "gpu"]):
        assert wh.sweep(war, seeds=sized(4, 20), vary=vary, device=device).rows == rows, device


def test_teams_win_and_sides_are_counted(cli, war):
    arguments = ["sweep", war, "--seeds", 12, "--vary", "sides.green.team=<b>living,blue", "-o", "s.csv"]
    first = cli(*arguments, "--report", "r.html")
    assert first.status == 0, first.err
    header = " ".join(first.out.splitlines()[0].split())
    assert f"{LIVING} wins (95%) blue wins (95%) draws" in header and "red wins" not in header
    assert header.endswith("green survivors blue survivors raised friendly fire healed seconds")

    summary, rows = json_of(cli(*arguments, "--json")), read_rows("s.csv")
    assert (len(rows), cli(*arguments).out) == (24, first.out)
    for number, point in enumerate(summary["points"], 1):
        own = [row for row in rows if row["point"] == str(number)]
        assert point["wins"] == {team: sum(row["winner"] == team for row in own) for team in (LIVING, "blue")}
        for count in ("raised", "friendly_fire", "healed"):
            means = {side: sum(int(row[f"{side}.{count}"]) for row in own) / 12 for side in ("red", "green", "blue")}
            assert point[f"mean_{count}"] == pytest.approx(means)
    assert summary["points"][0]["wins"][LIVING] > summary["points"][1]["wins"][LIVING]
    assert all(int(row["blue.start"]) == 9 + int(row["blue.raised"]) for row in rows)
    for battle in filter(None, summary["notable"].values()):
        assert fought_alone(cli, battle["command"])["digest"] == battle["digest"]

    page = Page("r.html")
    assert {f"{LIVING} (red + green)", "blue (green + blue)", "raised from the dead"} <= set(page.texts)
    assert "<b>living" not in Path("r.html").read_text()


def test_an_objective_may_be_won_by_the_dead_or_by_nobody(cli, skirmish):
    goal = '[[objectives]]\nside = "{}"\nwhen = {{ {} }}\n'
    third = '[[herds]]\nside = "green"\nkind = "man"\ncount = 1\nat = [0, 90]\norder = "hold"\n'
    Path(skirmish).write_text(SKIRMISH + third + goal.format("red", 'side = "red", dead = true'))
    martyrs = cli("sweep", skirmish, "--seeds", 2, "--set", "herds.left.count=1").out
    assert "red wins by objective" in martyrs and "with 0 of 1 on the field" in martyrs
    Path(skirmish).write_text(SKIRMISH + "".join(goal.format(side, "after = 1") for side in ("red", "blue")))
    assert "No winner: two teams met their objectives together" in cli("sweep", skirmish, "--seeds", 2).out


def test_a_budget_buys_none_of_the_raised(war):
    assert Subject.of(war).point({}, 18).values == {
        f"herds.{herd}.count": count for herd, count in {"line": 18, "reserve": 18, "horde": 16, "end": 2}.items()
    }


def test_balance_counts_the_wins_of_a_sides_team(cli, war):
    found = json_of(cli("balance", war, "--vary", "herds.horde.count=2:20", "--side", "green", "--seeds", 6, "--json"))
    assert (found["side"], 2 < found["value"] < 20) == (LIVING, True)


def test_run_shows_teams_and_further_counts_only_where_there_are_some(cli, war):
    headers = [" ".join(cli("run", name).out.splitlines()[1].split()) for name in (war, "skirmish.toml")]
    assert headers[0] == "side team start alive dead fled waiting raised friendly fire healed"
    assert headers[1] == "side start alive dead fled waiting"


def test_matchups_of_kinds_that_poison_raise_heal_and_blow_up(cli, skirmish):
    Path("units.csv").write_text(
        "name,speed,health,damage,cost,inflicts,raises.delay,regeneration,on_death.damage,on_death.splash.radius\n"
        "plain,9,50,25,1\nviper,9,50,1,1,venom\nghoul,9,200,50,1,,0\ntroll,9,500,0,1,,,900\nbomb,9,1,1,1,,,,9000,9\n"
    )
    assert "give a scenario that has them" in cli("matchups", "units.csv").err
    rules = 'kinds_file = "units.csv"\ntime_limit = 12\neffects.venom = { damage = 500, multiply.damage = 0 }\n'
    Path(skirmish).write_text(rules + '[[herds]]\nside = "red"\nkind = "plain"\ncount = 1\nat = [0, 0]')
    arguments = ["matchups", skirmish, "--budget", 4, "--seeds", 2]
    pairs = {(pair["kind"], pair["against"]): pair for pair in json_of(cli(*arguments, "--json"))["matchups"]}
    assert (pairs["viper", "plain"]["wins"], pairs["ghoul", "plain"]["edge"]) == (2, 1)
    assert (pairs["troll", "plain"]["draws"], pairs["bomb", "plain"]["wins"]) == (2, 2)
    assert all(abs(pair["edge"]) <= 1 for pair in pairs.values())
    assert "wins for neither: plain and troll (100%)" in cli(*arguments).out
