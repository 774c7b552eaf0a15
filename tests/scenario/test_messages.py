"""Faults that are hard to see, or that show late."""

import copy
import datetime
import re

import pytest
from pydantic import BaseModel, ValidationError
from scenario.test_errors import GOOD, changed
from scenario.test_reading import ODD

import warherd as wh
from warherd._film import keyframes
from warherd._scenario import spec
from warherd._scenario.checking import checked
from warherd._scenario.text import decode_text
from warherd._storage import manifest


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "a.toml").write_text(text, encoding="utf-8")
        return wh.Scenario.load(tmp_path / "a.toml", **options)

    return load


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("count = 20", "count\u00a0= 20", r"line 6, column 6.*U\+00A0 \(no-break space\): type a plain space"),
        ("count = 20", "count = 2\u200b0", r"line 6, column 10.*U\+200B \(zero width space\): delete it"),
        ("count = 20", "count = tr\u00adue", r"line 6.*U\+00AD \(soft hyphen\)"),
        ("[[herds]]", "\ufeff[[herds]]", r"line 2, column 1.*U\+FEFF"),
        ("[-10, 0]", "[-10,\u3000 0]", r"line 7.*U\+3000"),
        ("count = 20", "count = 20 # \x1b", r"line 6.*U\+001B \(control code\)"),
        ("swordsman", "swordsman\u200e", r"herds\.left\.kind: .*U\+200E \(left-to-right mark\)"),
        ("swordsman", "swordsman\u034f", r"U\+034F \(combining grapheme joiner\)"),
        ("count", '"count\u2060"', r"unknown key.*U\+2060 \(word joiner\)"),
        ("[[herds]]", "field.heightmap = '\u202ahill.png'\n[[herds]]", r"no such heightmap.*U\+202A"),
    ],
)
def test_an_invisible_character_is_named(load, old, new, cause):
    with pytest.raises(wh.InputError, match=cause) as refusal:
        load(changed(old, new))
    assert str(refusal.value).count("U+") == 1


def test_an_invisible_character_is_named_in_a_setting_and_in_keyframes(cli, tmp_path):
    assert "U+200B" in cli("run", "clash", "--set", "seed=9\u200b").err
    (tmp_path / "path.toml").write_text("[[keyframes]]\ntime\u202f= 1", encoding="utf-8")
    with pytest.raises(wh.InputError, match=r"line 2.*U\+202F"):
        keyframes.read_keyframes(tmp_path / "path.toml")


@pytest.mark.parametrize(
    "line",
    [
        "run clash --set field.size=[900,?900]",
        "sweep clash --vary herds.1.count=10:2?0:5",
        "sweep clash --vary herds.1.at=[1,?2]",
        "run clash --seed 1?",
        "run clash --device cpu?",
        "run clash?",
        "run ?wars/a.toml",
        "run clash --csv ?wars/a.csv",
        "new clash?",
        "matchups --kind archer?",
    ],
)
def test_one_that_was_pasted_into_a_command_is_named(cli, line):
    outcome = cli(*line.replace("?", "\u202a").split())
    assert outcome.status == 2 and outcome.err.count("U+202A (left-to-right embedding): delete it") == 1


def test_one_in_a_changed_value_is_warned_of_once(load):
    with pytest.warns(wh.BattleWarning, match=r"U\+200B") as caught:
        load(GOOD).with_values({"herds.left.side": "blue\u200b"}).with_values({"seed": 2})
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run clash --seed 1.5", "'--seed': must be a whole number, not '1.5'"),
        ("run clash --ticks -1", "'--ticks': must be at least 0, not '-1'"),
        ("render clash -o a.png --at 3s", "'--at': must be a number, not '3s'"),
    ],
)
def test_a_bad_option_is_described_in_our_own_words(cli, line, message):
    outcome = cli(*line.split())
    assert outcome.status == 2 and outcome.err.endswith(f"{message}\n")


def test_one_that_does_no_harm_is_not_blamed(load):
    with pytest.raises(wh.InputError, match="line 6") as refusal:
        load(changed("count = 20", "count 20 # twenty\u00a0men"))
    assert "U+" not in str(refusal.value)


def test_one_that_would_make_a_further_side_or_kind_gets_a_warning(load):
    with pytest.warns(wh.BattleWarning, match=r"U\+200B") as caught:
        load(
            changed('"blue"', '"red\u200b"') + '[kinds."zombie\u200b"]\n[kinds."\u0646\u06cc\u0632\u0647\u200c\u062f"]'
        )
    assert [str(each.message).split("'")[1] for each in caught] == ["red\\u200b", "zombie\\u200b"]


@pytest.mark.parametrize("name", ["騎兵", "Ü", "€", "x\u200b", "ÄÖÜ", "Сражение" * 9])
def test_a_short_table_is_not_taken_for_another_encoding(name):
    text = f"name;speed\n{name};1,5\n{name};200\n"
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"):
        if b"?" not in (content := text.encode(encoding, "replace")) or encoding != "cp1252":
            assert decode_text(content) == text


def test_text_with_no_nul_is_not_taken_for_utf_16():
    assert decode_text(b"name\n\xa0\n\xa0") == "name\n\xa0\n\xa0"
    assert decode_text("name='騎兵'".encode()) == "name='騎兵'"


def test_what_is_not_text_is_refused():
    for content in (GOOD.encode() + b"\0", GOOD.encode() + b"\0\0", b"\x81\x8d\x00"):
        with pytest.raises(wh.InputError, match="not text"):
            decode_text(content)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"description": "x" * 2001}, "description: may be at most 2,000 characters long, not 2,001"),
        ({"kinds.archer.model": ""}, "kinds.archer.model: may not be empty"),
        ({"time_limit": 10**400}, "time_limit: is too large"),
        (
            {"kinds.archer.model": {"file": "archer", "clips": {"run": {"a": 1}}}},
            "kinds.archer.model.clips.run: must be text in quotes or a whole number, not a table",
        ),
        ({"seed": datetime.date(2020, 1, 1)}, "seed: must be a whole number, not the date or time 2020-01-01"),
        ({"seed": True}, "seed: must be a whole number, not true"),
        ({"field": [{"size": [1, 2]}]}, "field: must be a table, not a list of tables"),
        ({"kinds.archer.model": 3}, "kinds.archer.model: must be text in quotes or a table, not 3"),
        ({"kinds.archer.ranged": 3}, "kinds.archer.ranged: must be a table or false, not 3"),
        ({"sides": {"": {}}}, 'sides."": a name needs 1 to 200 characters'),
    ],
)
def test_a_bad_value_is_described_in_our_own_words(load, values, message):
    with pytest.raises(wh.InputError, match=f"toml: {re.escape(message)}$"):
        load(GOOD, values=values)


def test_of_two_spellings_that_are_as_near_the_usual_one_is_offered(load):
    with pytest.raises(wh.InputError, match=r"did you mean '\+z'"):
        load(GOOD, values={"kinds.archer.model": {"file": "archer", "forward": "z"}})


def test_no_key_of_any_file_gives_pydantics_words():
    tables = {
        each for module in (spec, manifest, keyframes) for each in vars(module).values() if isinstance(each, type)
    }
    values = [*ODD, "x" * 3000, [1.5], [""], [{"a": 1}], {"": 1}, {"idle": {"a": 1}}, 10**5000]
    kinds = set()
    for table in (each for each in tables if issubclass(each, BaseModel) and each is not BaseModel):
        for key, field in table.model_fields.items():
            # With the other keys left out, so that none is missing.
            alone = type(
                "Alone", (table.__mro__[-3],), {"__annotations__": {key: field.annotation}, key: copy.copy(field)}
            )
            for value in values:
                try:
                    alone.model_validate({key: value})
                except ValidationError as failure:
                    kinds.add(failure.errors()[0]["type"])
                    with pytest.raises(wh.InputError) as refusal:
                        checked(alone, {key: value})
                    assert not re.search(r"should|input|instance|\[key\]|\.(str|int)\b|value error", str(refusal.value))
    assert {"bool_type", "string_pattern_mismatch", "string_too_long", "string_unicode", "invalid_key"} <= kinds


ROCKS = "".join(f"[[field.features]]\ntype='rock'\ncircle=[{n % 17 * 8},{n // 17 * 8 + 30},0.6]\n" for n in range(289))
LAKE = "[field]\nsize = [60, 60]\n[[field.features]]\ntype = 'water'\nrect = [-40, {}, 40, 40]\n"
IN_A_ROW = GOOD.replace(", 0]", ", -29.6]\nwidth = 20\nfacing = 90\nspacing = 0.7")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GOOD + "[kinds.zombie]\nranged = { range = 2000, speed = 1, interval = 0.05 }", "shots in the air"),
        (
            changed("count = 20\nat = [10, 0]", "count = 200_000\nat = [900, 0]")
            + "[kinds.zombie]\nranged = { range = 200, speed = 1, interval = 1 }",
            "arrows could be in the air",
        ),
        (GOOD + "[field]\nsize = [340, 340]\n" + ROCKS, "2,312 outer corners"),
        (GOOD.replace("count", "arrives = 5\ncount") + LAKE.format(-40), "cover the whole field"),
        (IN_A_ROW + LAKE.format(-29.5), "no room"),
    ],
    ids=["shots", "arrows", "corners", "covered", "room"],
)
def test_loading_refuses_what_a_battle_would(load, text, cause, monkeypatch):
    with pytest.raises(wh.InputError, match=cause) as at_loading:
        load(text)
    monkeypatch.setattr("warherd._scenario.scenario.FURTHER_CHECKS", [])
    unchecked = load(text)
    with pytest.raises(wh.InputError) as in_battle:
        wh.Battle(unchecked, device="cpu")
    assert str(in_battle.value) == str(at_loading.value)
