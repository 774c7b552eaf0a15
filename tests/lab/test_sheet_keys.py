"""The keys for users' own rules, as columns of a stat sheet."""

import typing

import pytest
from lab.test_stat_sheet import with_decimal_commas, written
from lab.workbooks import Cell, ods, xlsx

import warherd as wh
from warherd._scenario.checking import table_within
from warherd._scenario.scenario import compiled_of
from warherd._scenario.spec import KindSpec

pytestmark = pytest.mark.filterwarnings("error::warherd.BattleWarning")

SPLASH = {"radius": 2.5, "friendly_fire": True, "knockback": 4}
EVERYTHING = {
    "tags": ["mounted", "living dead"],
    "damage_type": "slash",
    "block": {"missile": 2},
    "resist": {"slash": 30, "fire": -50.5},
    "bonus": {"mounted": 1.5},
    "lifesteal": 0.2,
    "inflicts": "poisoned",
    "splash": SPLASH,
    "aura": {"effect": "inspired", "radius": 12, "on": "enemies"},
    "on_death": {"damage": 80, "damage_type": "fire", "splash": SPLASH, "inflicts": "burning"},
    "raises": {"kind": "zombie", "delay": 2, "chance": 0.5},
    "traits": [{"effect": "rage", "health_below": 0.3}, {"effect": "tired", "after_fighting": 40}],
    "ranged": {"min_range": 30, "focus": True, "damage_type": "fire", "inflicts": "burning", "splash": SPLASH},
}


def flat(node, above=()):
    if isinstance(node, list) and isinstance(node[0], dict):
        node = dict(enumerate(node, 1))
    if not isinstance(node, dict):
        return {".".join(map(str, above)): "; ".join(node) if isinstance(node, list) else node}
    return {key: cell for name, inner in node.items() for key, cell in flat(inner, (*above, name)).items()}


def keys_of(spec, above=""):
    for key, field in spec.model_fields.items():
        origin, inner = typing.get_origin(field.annotation), table_within(field.annotation)
        if inner:
            yield from keys_of(inner, f"{above}{key}.{'8.' * (origin is list)}")
        else:
            yield f"{above}{key}{'.any' * (origin is dict)}"


@pytest.mark.parametrize("form", ["commas", "semicolons", xlsx, ods])
def test_every_key_reads_as_it_does_in_toml(read, form):
    cells = flat(EVERYTHING)
    rows = [["name", *cells], ["knight", *cells.values()]]
    texts = [list(map(str, row)) for row in rows]
    saved = {
        "commas": written(texts),
        "semicolons": written([texts[0], *with_decimal_commas(texts[1:])], delimiter=";"),
    }
    assert read(saved[form] if form in saved else form({"Units": rows})) == {"knight": EVERYTHING}


def test_no_key_of_a_kind_lacks_a_column(read):
    keys = list(keys_of(KindSpec))
    assert read(written([["name", *keys], ["a", *["-"] * len(keys)]])) == {"a": {}}


@pytest.mark.parametrize(
    ("heading", "cell", "table"),
    [
        ("Tags", "mounted,  heavy foot;\nliving;", {"tags": ["mounted", "heavy foot", "living"]}),
        ("Tags", "7", {"tags": ["7"]}),
        ("Damage Type", "Fire", {"damage_type": "Fire"}),
        ("Block missile", "2 hp", {"block": {"missile": 2}}),
        ("Block vs. Missile (HP)", "2", {"block": {"missile": 2}}),
        ("resist fire (%)", "-50", {"resist": {"fire": -50}}),
        ("Resist: holy fire", "\u201350 %", {"resist": {"holy fire": -50}}),
        ("resist_fire", "'-50", {"resist": {"fire": -50}}),
        ("Bonus against heavy foot", "150%", {"bonus": {"heavy foot": 1.5}}),
        ("Bonus vs cavalry", "+50%", {"bonus": {"cavalry": 1.5}}),
        ("Bonus vs cavalry (%)", "+7", {"bonus": {"cavalry": 1.07}}),
        ("Bonus vs cavalry", "\u221225 %", {"bonus": {"cavalry": 0.75}}),
        ("Bonus vs cavalry", "X2", {"bonus": {"cavalry": 2}}),
        ("Rear", "1.5\u00d7", {"rear": 1.5}),
        ("Flank", "+20%", {"flank": 1.2}),
        ("Lifesteal", "+20%", {"lifesteal": 0.2}),
        ("Life steal (%)", "20", {"lifesteal": 0.2}),
        ("Ranged min range (m)", "30", {"ranged": {"min_range": 30}}),
        ("On death splash radius", "4 m", {"on_death": {"splash": {"radius": 4}}}),
        ("Aura on", "Enemies", {"aura": {"on": "Enemies"}}),
        ("Raises delay (s)", "0", {"raises": {"delay": 0}}),
        ("Trait 3 effect", "rage", {"traits": [{"effect": "rage"}]}),
        ("Trait effect", "rage", {"traits": [{"effect": "rage"}]}),
    ],
)
def test_as_people_type_them(read, heading, cell, table):
    assert read(written([["name", heading], ["a", cell]])) == {"a": table}


def test_ticks_and_their_opposites(read):
    cells = {True: ["TRUE", "yes", "Y", "1", "1.0", "x", "\u2713", "WAHR"], False: ["FALSE", "No", "n", "0", "FAUX"]}
    for meaning, spellings in cells.items():
        kinds = read(written([["name", "ranged.range", "ranged.focus"], *([n, 9, c] for n, c in enumerate(spellings))]))
        assert [kind["ranged"]["focus"] for kind in kinds.values()] == [meaning] * len(spellings)


@pytest.mark.parametrize("write", [xlsx, ods])
def test_tick_boxes_and_zeros_arm_nobody(read, write):
    header = ["name", "base", "ranged.range", "ranged.focus", "ranged.min_range", "ranged.splash.radius"]
    header += ["splash.friendly_fire", "on_death.damage", "on_death.splash.radius", "resist.fire"]
    rows = [
        ["foot", None, None, False, 0, 0, False, 0, 0, Cell(-0.5, "0%")],
        ["heir", "engine", None, False, 0, 0, False, 0, 0],
        ["engine", None, 90, True, 20, 3, False, 50, 0],
    ]
    kinds = read(write({"Units": [header, *rows]}))
    assert kinds["foot"] == {"resist": {"fire": -50}}
    assert kinds["engine"] == {
        "ranged": {"range": 90, "focus": True, "min_range": 20, "splash": {"radius": 3}},
        "on_death": {"damage": 50, "splash": {"radius": 0}},
    }
    assert kinds["heir"] == {
        "base": "engine",
        "ranged": {"focus": False, "min_range": 0, "splash": {"radius": 0}},
        "on_death": {"damage": 0, "splash": {"radius": 0}},
    }


@pytest.mark.parametrize(
    "keys",
    [
        ["tags", "traits", "inflicts", "splash", "aura", "on_death", "raises", "ranged"],
        ["ranged.inflicts", "ranged.splash", "on_death.inflicts"],
    ],
)
def test_false_takes_away_what_a_base_gives(read, tmp_path, keys):
    cells = flat(EVERYTHING)
    cells = dict.fromkeys(keys, "") | cells
    heir = [{"name": "heir", "base": "knight"}.get(key, "FALSE" * (key in keys)) for key in ("name", "base", *cells)]
    read(written([["name", "base", *cells], ["knight", "", *cells.values()], heir]))
    effects = {name: {} for name in ("poisoned", "inspired", "burning", "rage", "tired")}
    herds = [{"side": "red", "kind": "heir", "count": 1, "at": [0, 0]}]
    scenario = wh.Scenario.from_dict({"kinds_file": "units.csv", "effects": effects, "herds": herds}, folder=tmp_path)
    stats = compiled_of(scenario).plan.kinds[0].stats
    assert stats.lifesteal == 0.2
    for key in keys:
        *tables, last = key.split(".")
        assert not getattr(getattr(stats, tables[0]) if tables else stats, last), key


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,resist.fire\na,-0.5\nb,0.25", r"resist.fire is in percent.* if that means 50%"),
        ("name,speed,bonus.cavalry\na,1,-\nb,1,+3", r"bonus.cavalry multiplies damage, so \+3 means 3 times"),
        ("name,bonus.cavalry\na,2\nb,0", "the 0 of 'b' means none at all"),
        ("name,lifesteal\na,15", r"15 is 1500%; if it means 15%, head it 'lifesteal \(%\)'"),
        ("name,base,ranged.focus\na,elsewhere,FALSE", "ranged.focus, which is skipped, since its base 'elsewhere'"),
    ],
)
def test_doubts_get_a_warning(read, content, message):
    with pytest.warns(wh.BattleWarning, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,ranged.focus\na,maybe", "row 2, column B .* neither TRUE nor FALSE"),
        ("name,resist.fire\na,150", "row 2, column B .* resist.fire: must be at most 100"),
        ("name,block.fire\na,-1", "row 2, column B .* at least 0"),
        ("name,block fire (%)\na,1", "row 1, column B .* block.fire is in hp"),
        ("name,block\na,1", "say against what, as in 'block.NAME'"),
        ("name,Fire resistance\na,1", "did you mean 'resist.fire'"),
        ("name,Min range\na,1", "did you mean 'ranged.min_range'"),
        ("name,knockback\na,1", "did you mean 'splash.knockback'"),
        ("name,aura.radius\na,9999", "row 2, column B .* aura.radius: must be at most"),
        ("name,aura.on\na,enemys", "did you mean 'enemies'"),
        ("name,splash\na,3", "row 2, column B .* such as splash.radius"),
        ("name,traits\na,rage", "row 2, column B .* such as traits.1.effect"),
        ("name,traits.9.effect\na,rage", "row 1, column B .* no such key"),
        ("name,traits.2.health_below\na,30%", "row 2: traits.2.effect: is required"),
        ("name,traits.2.health_below\na,30", "row 2, column B .* traits.2.health_below: must be at most 1"),
        ("name,trait effect,traits.1.effect\na,b,c", "already in column B"),
        ("name,traits,traits.1.effect\na,FALSE,rage", "row 2, column C .* traits is FALSE"),
        ("name,ranged.splash.radius,ranged.splash\na,3,no", "row 2, column C .* ranged.splash is FALSE"),
        ("name,tags\na," + ";".join(map(str, range(33))), "at most 32 items"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, message):
    with pytest.raises(wh.InputError, match=message):
        read(content)
