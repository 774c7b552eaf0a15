import json
from pathlib import Path
from unittest import mock

import pytest
from lab.skirmish import SKIRMISH, read_rows
from PIL import Image

import warherd as wh
from warherd._rules.catalogue import REVISIONS

OPTIONS = {"seeds": 4, "vary": {"herds.left.count": [7, 9]}, "device": "cpu", "output": "s.csv"}
TABLE = Path("s.csv")


def sweep_counting(scenario, **changes):
    """The result, and how many battles it fought."""
    calls = []
    return wh.sweep(scenario, **OPTIONS | changes, progress=lambda *counts: calls.append(counts)), len(calls)


def lines():
    return sorted(TABLE.read_bytes().splitlines(keepends=True))


def test_an_interrupted_sweep_goes_on(skirmish):
    def interrupt(done, total):
        assert (len(read_rows(TABLE)), total) == (done, 8)
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wh.sweep(skirmish, **OPTIONS, progress=interrupt)
    resumed, fought = sweep_counting(skirmish, report="resumed.html")
    unbroken, _ = sweep_counting(skirmish, output=None, report="unbroken.html")
    assert (fought, len(read_rows(TABLE))) == (5, 8)
    assert resumed.rows == unbroken.rows
    assert Path("resumed.html").read_bytes() == Path("unbroken.html").read_bytes()


def test_a_file_cut_anywhere_is_made_whole(skirmish):
    wh.sweep(skirmish, **OPTIONS)
    whole, expected = TABLE.read_bytes(), lines()
    header = whole.index(b"\n")
    for cut in (0, 9, header, header + 1, header + 30, len(whole) // 2, *(len(whole) - n for n in (60, 9, 2, 1))):
        TABLE.write_bytes(whole[:cut])
        wh.sweep(skirmish, **OPTIONS)
        assert lines() == expected, cut


def test_more_seeds_extend_it_and_fewer_leave_it_alone(skirmish):
    wh.sweep(skirmish, **OPTIONS)
    before = TABLE.read_bytes()
    fewer, fought = sweep_counting(skirmish, seeds=2)
    assert (fought, len(fewer.rows), TABLE.read_bytes()) == (0, 4, before)
    more, fought = sweep_counting(skirmish, seeds=6)
    assert fought == 4
    assert TABLE.read_bytes().startswith(before)
    assert more.rows == sweep_counting(skirmish, seeds=6, output=None)[0].rows


def test_what_bears_on_no_battle_may_change(skirmish):
    wh.sweep(skirmish, **OPTIONS)
    edited = 'name = "New" # a remark\n[kinds.unused]\n[sides.red]\ncolor = "pink"\n' + SKIRMISH.replace("50", "50.0")
    Path("moved.toml").write_text(edited)
    TABLE.write_bytes(b"\xef\xbb\xbf" + TABLE.read_bytes().replace(b"\n", b"\r\n"))
    assert sweep_counting("moved.toml")[1] == 0


@pytest.mark.parametrize("change", ["scenario", "sheet", "heightmap", "values", "key", "seed", "rules", "format"])
def test_a_different_sweep_is_refused_and_kept(skirmish, monkeypatch, change):
    text = 'kinds_file = "units.csv"\nfield.heightmap = "hills.png"\n' + SKIRMISH
    Path(skirmish).write_text(text)
    Path("units.csv").write_text("name,armor\nfoe,5\n")
    Image.new("L", (4, 4), 10).save("hills.png")
    wh.sweep(skirmish, **OPTIONS)
    TABLE.write_bytes(TABLE.read_bytes()[:-20])
    options = {
        "values": {"vary": {"herds.left.count": [7, 10]}},
        "key": {"vary": {"herds.right.count": [7, 9]}},
        "seed": {"seed": 2},
    }
    edits = {
        "scenario": lambda: Path(skirmish).write_text(text.replace("[3, 0]", "[4, 0]")),
        "sheet": lambda: Path("units.csv").write_text("name,armor\nfoe,6\n"),
        "heightmap": lambda: Image.new("L", (4, 4), 11).save("hills.png"),
        "rules": lambda: monkeypatch.setitem(REVISIONS, "base", REVISIONS["base"] + 1),
        "format": lambda: TABLE.write_bytes(TABLE.read_bytes().replace(b",v2-", b",v3-")),
    }
    edits.get(change, lambda: None)()
    before = TABLE.read_bytes()
    cause = {"rules": "different rules", "format": "upgrade"}.get(change, "different sweep")
    with pytest.raises(wh.InputError, match=cause):
        wh.sweep(skirmish, **OPTIONS | options.get(change, {}))
    assert TABLE.read_bytes() == before


def test_a_sweep_of_other_rules_is_still_reported_on_but_never_mixed(skirmish, monkeypatch):
    then = wh.sweep(skirmish, **OPTIONS)
    before = TABLE.read_bytes()
    monkeypatch.setitem(REVISIONS, "base", REVISIONS["base"] + 1)
    with pytest.warns(wh.BattleWarning, match="different rules"):
        now = wh.sweep(skirmish, **OPTIONS, report="a.html")
    assert (now.rows, TABLE.read_bytes()) == (then.rows, before) and Path("a.html").exists()

    wh.sweep(skirmish, **OPTIONS | {"output": "new.csv"})
    TABLE.write_bytes(before + Path("new.csv").read_bytes().splitlines(keepends=True)[1])
    with pytest.raises(wh.InputError, match="line 10 is damaged"):
        wh.sweep(skirmish, **OPTIONS)


@pytest.mark.parametrize("content", [b"my only notes", b"a,b\n1,2\n", b"\x89PNG\r\n\0\xff", b"\n\nnotes"])
def test_another_file_is_never_harmed(cli, skirmish, content):
    TABLE.write_bytes(content)
    assert cli("sweep", skirmish, "-o", TABLE).status == 2
    assert TABLE.read_bytes() == content


def test_each_damaged_cell_is_named_by_its_line(skirmish):
    wh.sweep(skirmish, **OPTIONS)
    header, first, second, *rest = TABLE.read_text().splitlines(keepends=True)
    cells = second.split(",")
    for index in {*range(len(cells))} - {header.split(",").index(name) for name in ("herds.left.count", "seconds")}:
        TABLE.write_text("".join([header, first, ",".join([*cells[:index], "?", *cells[index + 1 :]]), *rest]))
        with pytest.raises(wh.InputError, match="line 3 is damaged"):
            wh.sweep(skirmish, **OPTIONS)


def test_two_sweeps_cannot_share_a_file(skirmish):
    def intrude(*_):
        with pytest.raises(wh.InputError, match="another sweep"):
            wh.sweep(skirmish, **OPTIONS)

    wh.sweep(skirmish, **OPTIONS, progress=intrude)
    assert len(read_rows(TABLE)) == 8


def test_rows_have_every_column_of_the_file_but_the_last_even_when_resumed(skirmish):
    wh.sweep(skirmish, seeds=2, output=TABLE)
    rows = wh.sweep(skirmish, seeds=4, output=TABLE).rows
    stored = {line["seed"]: line for line in read_rows(TABLE)}
    for row in rows:
        cells = {key: "" if value is None else str(value) for key, value in row.items()}
        assert cells | {"sweep": mock.ANY} == stored[cells["seed"]]
        assert sum(kill[-1] for kill in json.loads(row["kills"])) == row["red.dead"] + row["blue.dead"]
        assert row["red.strength"].split()[::24] == ["8", str(row["red.alive"])]


def test_a_file_of_format_1_goes_on_in_format_1(skirmish):
    def as_format_1(content):
        cells = (line.split(b",") for line in content.splitlines(keepends=True))
        return b"".join(b",".join([*each[:-7], each[-1].replace(b"v2-", b"v1-")]) for each in cells)

    new = wh.sweep(skirmish, **OPTIONS)
    whole = as_format_1(TABLE.read_bytes())
    assert whole.partition(b"\n")[0].endswith(b"blue.fled,red.strength,blue.strength,kills,sweep")
    TABLE.write_bytes(whole[: len(whole) // 2])
    old = wh.sweep(skirmish, **OPTIONS, report="r.html")
    assert lines() == sorted(whole.splitlines(keepends=True))
    further = ("raised", "friendly_fire", "healed")
    assert old.rows == [{key: cell for key, cell in row.items() if not key.endswith(further)} for row in new.rows]
    assert [key for key in new.points[0] if key not in old.points[0]] == [f"mean_{count}" for count in further]
