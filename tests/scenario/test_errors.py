import re

import pytest
from PIL import Image

import warherd as wh

GOOD = """
[[herds]]
name = "left"
side = "red"
kind = "swordsman"
count = 20
at = [-10, 0]

[[herds]]
side = "blue"
kind = "zombie"
count = 20
at = [10, 0]
"""


def changed(old, new):
    assert old in GOOD
    return GOOD.replace(old, new, 1)


def order(*lines):
    return GOOD + "\n[[orders]]\ntime = 1\n" + "\n".join(lines)


def many_herds(count, soldiers=1, side=lambda n: "red"):
    tables = (f'[[herds]]\nside="{side(n)}"\nkind="zombie"\ncount={soldiers}\nat=[{n},0]\n' for n in range(count))
    return "".join(tables)


BAD = [
    ("", "is empty"),
    ("name = 'x'", "herds: is required"),
    ("[[herds]\n", "is not valid TOML.*line 1"),
    ("a = " + "[" * 5000 + "]" * 5000, "nested"),
    ("format = 3\nnovelty = 1" + GOOD, "format: this is format 3.*upgrade"),
    (changed("count", "cuont"), r"herds\.left\.cuont: unknown key; did you mean 'count'"),
    (changed("swordsman", "swordman"), r"herds\.left\.kind: .*did you mean 'swordsman'"),
    (changed("= 20", "= -3"), "count: must be at least 1, not -3"),
    (changed("= 20", "= 2.5"), "count: must be a whole number, not 2.5"),
    (changed("= 20", "= true"), "count: must be a whole number"),
    (changed("= 20", '= "20"'), "count: must be a whole number"),
    (changed("[-10, 0]", "[nan, 0]"), r"at\.1: must be a finite number"),
    (changed("[-10, 0]", "[-10]"), "at: needs at least 2"),
    (changed("[-10, 0]", "[9, 1]"), r"herds\.blue-1\.at: the herd overlaps 'left'"),
    (changed("count = 20", "count = 20\nformation = 'wedeg'"), "did you mean 'wedge'"),
    (changed("count = 20", "count = 20\nspacing = 0.5"), "spacing: at 0.5 m its soldiers overlap"),
    (changed("count = 20", "count = 20\norder = 'move'"), r"herds\.left\.to: is required"),
    (changed("count = 20", "count = 90000\nwidth = 30000"), "would span"),
    (changed('side = "blue"', 'side = "blue"\nname = "LEFT"'), "two herds of this name"),
    ("time_limit = inf" + GOOD, "time_limit: must be a finite number"),
    ("seed = -1" + GOOD, "seed: must be at least 0"),
    (GOOD + "[field]\nsize = [15, 100]", r"herds\.left\.at: .*off the field"),
    (GOOD + "[field]\nsize = [16001, 100]", "at most 16,000"),
    (GOOD + "[field]\nheightmap = 'none.png'", "field.heightmap: .*none.png: no such heightmap"),
    (GOOD + "[field]\nheightmap = 'battle.toml'", "field.heightmap: is not a PNG"),
    (GOOD + "[[field.features]]\ntype = 'wall'", "exactly one of rect, circle and polygon"),
    (GOOD + "[[field.features]]\ntype = 'rock'\ncircle = [10, 0, 2]", r"stand in the rock of field\.features\.1"),
    (GOOD + "[sides.red]\ncolor = '#12'", "is not a colour"),
    (GOOD + "[kinds.a]\nbase = 'b'\n[kinds.b]\nbase = 'a'", "cycle: a -> b -> a"),
    (GOOD + "[kinds.a]\nbase = 'gaint'", "did you mean 'giant'"),
    (GOOD + '[kinds."old guard"]\narmour = 5', r'kinds\."old guard"\.armour: unknown key; did you mean \'armor\''),
    (GOOD + "[kinds.a]\nranged = { rang = 5 }", "ranged.rang: unknown key; did you mean 'range'"),
    (GOOD + "[kinds.a]\nhit_chance = 30", "hit_chance: must be at most 1, not 30"),
    (GOOD + "[kinds.a]\nbonus = { cavalery = 2 }", "did you mean 'cavalry'"),
    (GOOD + "[kinds.a]\n[kinds.A]", "two kinds of this name"),
    (GOOD + "[kinds.zombie]\nmodel = 'gone.glb'", "there is no file .*gone.glb"),
    (GOOD + "[kinds.zombie]\nranged = { range = 2000, speed = 1, interval = 0.05 }", "shots in the air"),
    (order("herd = 'lfet'", "order = 'hold'"), r"orders\.1\.herd: .*did you mean 'left'"),
    (order("herd = 'left'", "order = 'hold'", "to = [0, 0]"), "only 'move', 'withdraw' and 'retire'"),
    (order("herd = 'left'", "order = 'attack'", "target = 'left'"), "same side"),
    (order("herd = 'left'", "order = 'move'", "to = [900, 0]", "[field]", "size = [99, 99]"), "off the field"),
    (many_herds(2, 5_000_001), "10,000,002 soldiers is more than the limit of 10,000,000"),
    (many_herds(4097), "at most 4,096 items"),
    (many_herds(17, side=str), "17 sides is more than the limit of 16"),
    (GOOD + "#" * (5 << 20), "at most 4 MiB"),
]


@pytest.mark.parametrize(("text", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_a_bad_scenario_gets_one_message_with_its_cause(text, cause, cli, tmp_path):
    path = tmp_path / "battle.toml"
    path.write_text(text)
    outcome = cli("run", path, "--json", "--device", "cpu")
    assert (outcome.status, outcome.out) == (2, "")
    assert re.fullmatch(f"error: {re.escape(str(path))}: .*{cause}.*\n", outcome.err), outcome.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["clahs"], "did you mean 'clash'"),
        (["gone.toml"], "no such scenario file"),
        (["."], "is a folder"),
        (["x" * 5000], "no such file"),
        (["clash", "--device", "gpuu"], "did you mean 'gpu'"),
        (["clash", "--device", "gpu:voodoo"], "no adapter matches 'voodoo'"),
        (["clash", "--seed", "-1"], "the seed must be"),
        (["clash", "--set", "seed"], "not key=value"),
        (["clash", "--set", "herds.red-9.count=4"], "there is no herd 'red-9'"),
        (["clash", "--set", "herds.99.count=4"], "there are 16 items"),
        (["clash", "--set", "kinds.zombi.armor=4"], "did you mean 'zombie'"),
        (["clash", "--set", "sides.rde.color=blue"], "did you mean 'red'"),
        (["clash", "--set", "seed.x=4"], "seed is a value"),
        (["clash", "--set", "field.size=[1,"], "not a TOML value"),
        (["horde", "--csv", "nowhere/out.csv"], "nowhere does not exist"),
        (["horde", "--plot", "chart.txt"], "a chart is a .png"),
        (["horde", "--csv", "same.png", "--plot", "same.png"], "already an input or an output"),
    ],
)
def test_a_bad_option_is_refused_before_the_work(arguments, cause, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = cli("run", *arguments)
    assert outcome.status == 2
    assert cause in outcome.err
    assert not list(tmp_path.iterdir())


def test_a_huge_heightmap_is_refused_by_its_header(tmp_path):
    Image.new("1", (9000, 9000)).save(tmp_path / "vast.png")
    (tmp_path / "battle.toml").write_text(GOOD + "[field]\nheightmap = 'vast.png'")
    with pytest.raises(wh.InputError, match="9000 by 9000 pixels"):
        wh.Scenario.load(tmp_path / "battle.toml")


def test_a_bad_live_order_changes_nothing():
    with wh.Battle("bridge", device="cpu") as battle:
        before = battle.digest()
        for arguments, options in [
            (("giant", "hold"), {}),
            (("giants", "dance"), {}),
            (("giants", "move"), {}),
            (("giants", "move"), {"to": (float("nan"), 0)}),
            (("giants", "move"), {"to": (0, 0), "width": 0}),
            ((7, "hold"), {}),
        ]:
            with pytest.raises(wh.InputError):
                battle.order(*arguments, **options)
        for ticks in (-1, 1.5, "2"):
            with pytest.raises(wh.InputError, match="ticks must be"):
                battle.step(ticks)
        assert battle.digest() == before
    with pytest.raises(wh.Error, match="closed"):
        battle.step()
