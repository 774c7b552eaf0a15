import contextlib
import csv
import io
import random
import re

import pytest

import warherd as wh

ROWS = [
    ["name", "base", "health", "speed", "hit_chance", "armor", "ranged.range", "bonus.cavalry"],
    ["pikeman", "spearman", "110", "1.8", "0.45", "20", "", "2.5"],
    ["élite, old", "", "1200", "2.125", "", "", "70", ""],
]
CLEAN = {
    "pikeman": {
        "base": "spearman",
        "health": 110,
        "speed": 1.8,
        "hit_chance": 0.45,
        "armor": 20,
        "bonus": {"cavalry": 2.5},
    },
    "élite, old": {"health": 1200, "speed": 2.125, "ranged": {"range": 70}},
}


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def with_decimal_commas(rows):
    return [[re.sub(r"(\d)\.", r"\1,", cell) for cell in row] for row in rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("rows", [ROWS, with_decimal_commas(ROWS)])
def test_every_country_and_program(read, encoding, delimiter, rows):
    assert read(written(rows, delimiter=delimiter).encode(encoding)) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        written([["Units; by name, 2nd draft"], ["Name", "Spring"], [], [""] * 8, *ROWS]),
        "sep=;\n" + written(ROWS, delimiter=";"),
        written([ROWS[0], [], ROWS[1], [""] * 8, ["# light troops"], ROWS[0], ROWS[2], ["Total", "", "1310", "", "9"]]),
        written([[f" {cell}\u00a0" for cell in row] for row in ROWS], quoting=csv.QUOTE_ALL, lineterminator="\r"),
        written([["", *row, "", ""] for row in ROWS]),
        written([[number, *row] for number, row in zip(("", 0, 1), ROWS, strict=True)]),
        written([[*row[::-1], note] for row, note in zip(ROWS, ("Notes", 'two\n"lines"', ""), strict=True)]),
        written(
            [
                [
                    "NAME",
                    "Base",
                    "Health (HP)",
                    "Speed [m/s]",
                    "Hit Chance",
                    "Armour %",
                    "Ranged range",
                    "Bonus Cavalry",
                ],
                *ROWS[1:],
            ]
        ),
        written(
            [
                ROWS[0],
                ["pikeman", "spearman", "1.1E+02", "\uff11.8", "45%", "20 %", "-", "250%"],
                [ROWS[2][0], "n/a", "1,200", "2.125", "", "", "70 m"],
            ]
        ),
        written(with_decimal_commas(ROWS), delimiter=";").replace("1200", "1.200"),
        written(with_decimal_commas(ROWS), delimiter=";").replace("1200", "1\u202f200,00"),
    ],
)
def test_untidy_sheets_read_as_the_clean_one(read, text):
    assert read(text) == CLEAN


def test_false_takes_away_morale_and_a_weapon(read):
    kinds = read("name,morale,ranged,ranged.range\na,FALSE,false,\nb,30,,70\n")
    assert kinds == {"a": {"morale": False, "ranged": False}, "b": {"morale": 30, "ranged": {"range": 70}}}


def test_titles_and_totals_that_are_read_as_kinds_get_a_warning(read):
    with pytest.warns(wh.BattleWarning, match=r"'Foot' \(row 2\), 'Max' \(row 4\); start a row"):
        assert [*read("name,health\nFoot,\npike,90\nMax,90\nTotal,90")] == ["Foot", "pike", "Max"]


@pytest.mark.filterwarnings("error::warherd.BattleWarning")
def test_fractions_under_a_key_in_percent_get_a_warning(read):
    with pytest.warns(wh.BattleWarning, match="armor is in percent.* 0.35; if that means 35%"):
        assert read("name,armor\na,0.35\nb,0")["a"] == {"armor": 0.35}
    for plain in ("name,armor (%)\na,0.35", "name,armor\na,0.35%", "name,armor,hit_chance\na,0.5,0.5\nb,20,0.5"):
        read(plain)


def test_text_stays_text(read):
    kinds = read("name,base,model,model.hide,model.clips.run\n007,1,Knight.glb,,\n'=1+1,,giant,Cape; 2,Trot;3\n")
    assert kinds == {
        "007": {"base": "1", "model": "Knight.glb"},
        "=1+1": {"model": {"file": "giant", "hide": ["Cape", "2"], "clips": {"run": ["Trot", 3]}}},
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name;health\na;1,200", r"row 2, column B \(health\): '1,200' could be 1200 or 1.2"),
        ("title\n\nname;health\na;1.200", r"row 4, column B \(health\): '1.200' could be"),
        ('name,health\na,"1,200"', "row 2, column B .* could be"),
        ("name;health;speed\na;1,5;1.5\nb;1.200;", "row 3, column B .* could be"),
        ("name,speed\na,1,5", "row 2, column C: .* decimal comma"),
        ("name,speed,armor\na,1,5,\nb,2,3", "row 2, column D: .* decimal comma"),
        ("name,speed\na,01.Mai", "row 2, column B .* not a number"),
        ("name,speed\na,NaN", "row 2, column B .* not a number"),
        ("name,speed\na,10\u00b2", "row 2, column B .* not a number"),
        ("name,speed\na,5%", "row 2, column B .* not a number"),
        ("name,health\na,1e999", "row 2, column B .* finite"),
        ("name,hit_chance\na,45", "row 2, column B .* at most 1"),
        ("name,cleave\na,1.5", "row 2, column B .* whole number"),
        ("name,helth\na,1", "row 1, column B .* did you mean 'health'"),
        ("name,Range\na,1", "did you mean 'ranged.range'"),
        ("name,speed (km/h)\na,5", "row 1, column B .* is in m/s"),
        ("name,armor,Armour\na,1,2", "row 1, column C .* already in column B"),
        ("name,,speed\na,1,2", "row 2, column B: '1' is in a column with no heading"),
        ("name,speed\na,1\nA,2", "row 3, column A .* already in row 2"),
        ("name,speed\n,1", "row 2, column A .* must name a kind"),
        ('name,notes\na,"open\nb,', "row 2, column B: a quotation mark"),
        ("unit,speed\na,1", "`name` column"),
        ("name,speed\n", "no kinds"),
        ("", "is empty"),
        ("name;speed\r\nÉpéiste;1\r\n".encode("cp850"), "in an encoding other than"),
        ("name;speed\n鋼兵;5\n".encode("shift_jis"), "in an encoding other than"),
        ("name,health\na,FALSE", "row 2, column B .* not a number"),
        ("name,ranged\na,TRUE", "row 2, column B .* only be FALSE"),
        ("name,ranged,ranged.range\na,FALSE,5", "row 2, column C .* ranged is FALSE"),
        ("name,ranged.range,ranged\na,5,FALSE", "row 2, column C .* ranged is FALSE"),
        (b"PK\x03\x04", "save the sheet as CSV"),
        pytest.param("name\n" + "\n".join(map(str, range(1025))), "limit is 1,024", id="kinds"),
        pytest.param("name" + ",x" * 300, "at most 256 columns", id="columns"),
        pytest.param("name" + "\n" * 70_000, "at most 65,536 rows", id="rows"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, message):
    with pytest.raises(wh.InputError, match=message):
        read(content)


def test_a_sheet_gives_the_battle_of_the_same_kinds_in_toml(read, tmp_path):
    read(written(with_decimal_commas(ROWS), delimiter=";").encode("cp1252"))
    herds = [{"side": kind, "kind": kind, "count": 4, "at": [8 * n, 0]} for n, kind in enumerate(CLEAN)]
    scenarios = [
        wh.Scenario.from_dict({"herds": herds} | k, folder=tmp_path)
        for k in ({"kinds": CLEAN}, {"kinds_file": "units.csv"})
    ]
    assert len({wh.Battle(scenario, device="cpu").run().digest for scenario in scenarios}) == 1


@pytest.mark.filterwarnings("ignore::warherd.BattleWarning")
def test_mangled_sheets_are_read_or_refused(read, tmp_path, sized):
    dice = random.Random(1)
    scraps = [
        *(bytes([byte]) for byte in b",;\t\"'\n\r\0\xff%.-#( "),
        b"name",
        b"model.",
        b"bonus.",
        b"1e400",
        b"9" * 500,
    ]
    herds = [{"side": "red", "kind": "zombie", "count": 1, "at": [0, 0]}]
    accepted = 0
    for _ in range(rounds := sized(800, 30_000)):
        content = bytearray(
            written(ROWS, delimiter=dice.choice(",;\t")).encode(dice.choice(["utf-8"] * 5 + ["utf-16"]))
        )
        for _ in range(dice.randint(1, 4)):
            at = dice.randrange(len(content))
            content[at : at + dice.choice([0, 0, 1, 6])] = dice.choice([*scraps, b""])
        with contextlib.suppress(wh.InputError):
            read(bytes(content))
            wh.Scenario.from_dict({"kinds_file": "units.csv", "herds": herds}, folder=tmp_path)
            accepted += 1
    assert 0.02 * rounds < accepted < 0.9 * rounds
