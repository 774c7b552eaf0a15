import contextlib
import datetime
import io
import json
import random
import zipfile

import pytest
from lab.test_stat_sheet import CLEAN, ROWS
from lab.workbooks import Cell, ods, xlsx

import warherd as wh
from warherd._scenario.kinds import built_in_kinds
from warherd._scenario.stat_sheet import read_stat_sheet

pytestmark = pytest.mark.filterwarnings("error::warherd.BattleWarning")
both = pytest.mark.parametrize("write", [xlsx, ods])

HEADER = ROWS[0]
PIKEMAN = ["pikeman", "spearman", 110, 1.8, 0.45, 20, None, 2.5]
ELITE = ["élite, old", None, 1200, 2.125, None, None, 70]
UNITS = [HEADER, PIKEMAN, ELITE]


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "units").write_bytes(content)
        return read_stat_sheet(tmp_path / "units", built_in_kinds())

    return read


def with_cells(row, **cells):
    return [cells.get(key, cell) for key, cell in zip(HEADER, row, strict=False)]


UNTIDY = {
    "clean": UNITS,
    "numbers as text": ROWS,
    "title, margins and total": [
        [None, Cell("Spring draft", across=8), *[None] * 7, datetime.date(2024, 5, 1)],
        [],
        [],
        *([None, *row] for row in UNITS),
        [None, "Total", None, Cell(formula=True), Cell("#DIV/0!", error=True)],
    ],
    "percentages": [
        HEADER,
        [*with_cells(PIKEMAN, hit_chance=Cell(0.45, "0%"), armor=Cell(0.2, "0.0%"))[:-1], Cell(2.5, "0%")],
        ELITE,
    ],
    "percent headings": [
        with_cells(HEADER, hit_chance="Hit chance (%)", armor="Armour %"),
        with_cells(PIKEMAN, hit_chance=Cell(0.45, "0%"), armor=Cell(20, '0"%"')),
        ELITE,
    ],
    "formulas": [HEADER, with_cells(PIKEMAN, health=Cell(1.1 * 100, formula=True)), ELITE],
    "text among numbers": [HEADER, with_cells(PIKEMAN, speed="1,8\u00a0"), with_cells(ELITE, health="1.200")],
    "total in the margin": [*([None, *row] for row in UNITS), ["Total", None, None, 1310]],
    "units below the headings": [
        HEADER,
        [None, None, "hp", "(m/s)", "%", "-"],
        with_cells(PIKEMAN, hit_chance=45),
        ELITE,
    ],
    "full-width brackets": [with_cells(HEADER, speed="Speed\uff08m/s\uff09"), PIKEMAN, ELITE],
    "faults in notes": [[*HEADER, "Notes"], [*PIKEMAN, Cell("#REF!", error=True)], ELITE],
}


@both
@pytest.mark.parametrize("name", UNTIDY)
def test_a_workbook_reads_as_the_clean_sheet(read, write, name):
    assert read(write({"Units": UNTIDY[name]})) == CLEAN


@both
def test_merged_cells_hold_for_each_row_and_a_number_may_be_a_name(read, write):
    rows = [["name", "base", "armor", "shield"], [7, Cell("giant", down=2), Cell(0.07, "0%", down=2, across=2)], ["b"]]
    stats = {"base": "giant", "armor": 7, "shield": 7}
    with pytest.warns(wh.BattleWarning, match=r"totals: 'c' \(row 4\);"):
        assert read(write({"Units": [*rows, ["c"]]})) == {"7": stats, "b": stats, "c": {}}


@both
def test_the_sheet_of_kinds_is_found_among_others(read, write):
    old = [HEADER, with_cells(PIKEMAN, health=1)]
    sheets = {"Empty": [], "Authors": [["Name", "Town"], ["Ann", "Ely"]], "Old": old, "Units & more": UNITS}
    assert read(write(sheets, hidden=["Old"])) == CLEAN
    with pytest.warns(wh.BattleWarning, match="from the sheet 'New', and not from 'Old'"):
        assert read(write({"New": UNITS, "Old": old})) == CLEAN


@both
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[], ["name", "speed"], ["a", Cell("#DIV/0!", error=True)]], r"'Units': row 3, column B \(speed\): .*#DIV/0!"),
        ([["name", "speed"], ["a", Cell(formula=True)]], "row 2, column B .* never worked out"),
        ([["name", "speed"], [Cell(formula=True), 1]], "row 2, column A .* never worked out"),
        ([["name", "speed"], ["a", datetime.date(2024, 5, 1)]], "row 2, column B .* date or time 2024-05-01"),
        ([["name", "speed"], ["a", Cell(0.05, "0%")]], "'5%' is not a number"),
        ([["name", "health", "speed"], ["a", "1,200", 1.5]], "could be 1200 or 1.2"),
        ([["name", "speed"], [None, "km/h"], ["a", 1]], "is in m/s, not 'km/h'"),
        ([["name"], ["a", 1]], "column B: '1' is in a column with no heading"),
        ([["unit", "speed"], ["a", 1]], "`name` column.*'Units'"),
        ([["name"], ["a", *[None] * 300, 1]], "at most 256 columns"),
        ([["name"], *[[]] * 5000, [*[None] * 5000, 1]], "reaches cell GJI5002"),
    ],
)
def test_what_cannot_be_read_is_named(read, write, rows, message):
    with pytest.raises(wh.InputError, match=message):
        read(write({"Units": rows}))


def test_files_that_only_look_like_workbooks_are_named(read):
    for content, message in [
        (xlsx({"Units": [["name", "armor"], ["a", Cell(0, formula=True)]]}, stale=True), "never worked out"),
        (xlsx({"Units": [["name"], ["x" * (17 << 20)]]}), "expands to more than 16 MiB"),
        (xlsx({"Units": UNITS})[:-99], "is damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "an .xls workbook, or has a password"),
    ]:
        with pytest.raises(wh.InputError, match=message):
            read(content)


@both
def test_mangled_workbooks_are_read_or_refused(read, write, sized):
    dice, accepted = random.Random(1), 0
    whole = zipfile.ZipFile(io.BytesIO(write({"Units": UNTIDY["title, margins and total"]})))
    for _ in range(rounds := sized(60, 3000)):
        victim, file = max(dice.sample(whole.infolist(), 2), key=lambda each: each.file_size), io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name in whole.namelist():
                parts = whole.read(name).split(b'"')
                if name == victim.filename and len(parts) > 1:
                    parts[dice.randrange(1, len(parts), 2)] = dice.choice(
                        [b"", b"0", b"-1", b"9" * 11, b"Z9", b"e", b"s"]
                    )
                archive.writestr(name, b'"'.join(parts))
        with contextlib.suppress(wh.InputError):
            accepted += bool(read(file.getvalue()))
    assert 0.02 * rounds < accepted < rounds


@pytest.mark.parametrize(("write", "name"), [(xlsx, "units.xlsx"), (ods, "UNITS.ODS")])
def test_matchups_takes_a_workbook(cli, write, name, tmp_path):
    (tmp_path / name).write_bytes(write({"Units": [["name", "cost"], ["a", 5], ["b", 10]]}))
    options = "--budget", "10", "--seeds", "1", "--set", "time_limit=1", "--device", "cpu", "--json"
    kinds = json.loads(cli("matchups", tmp_path / name, *options).out)["kinds"]
    assert kinds == {"a": {"cost": 5, "count": 2}, "b": {"cost": 10, "count": 1}}


@both
def test_a_cell_that_is_false_is_not_zero(read, write):
    assert read(write({"units": [["name", "morale"], ["a", False]]}))["a"]["morale"] is False
