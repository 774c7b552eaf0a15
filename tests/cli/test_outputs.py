"""Where a command may write, and what becomes of the file that was there."""

import os
import sys
from pathlib import Path

import pytest
from characters.modelling import dummy
from PIL import Image

import warherd as wh
from warherd._support.files import replacing

SCENARIO = """
kinds_file = "units.csv"
field.heightmap = "hills.png"
kinds.guard.model = "knight.gltf"
herds = [
    { side = "red", kind = "guard", count = 2, at = [-3, 0] },
    { side = "blue", kind = "zombie", count = 2, at = [3, 0] },
]
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes and named pipes")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ford.toml").write_text(SCENARIO)
    Path("units.csv").write_text("name,health\nguard,50\n")
    Image.new("L", (4, 4), 10).save("hills.png")
    dummy().save(tmp_path / "knight.gltf", "knight.bin")
    Path("knight.bin").write_bytes(dummy().binary)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "run ford.toml --plot hills.png",
        "run ford.toml --csv ./units.csv",
        "run ford.toml --record ford.toml",
        "run ford.toml --record knight.gltf",
        "run ford.toml --record knight.bin",
        "run ford.toml --record a --csv a",
        "render ford.toml -o hills.png",
        "sweep ford.toml -o units.csv",
        "matchups ford.toml --plot hills.png",
    ],
)
def test_no_output_takes_the_place_of_an_input(cli, line):
    before, outcome = contents(), cli(*line.split())
    assert (outcome.status, contents()) == (2, before)
    assert "is already an input or an output" in outcome.err


def test_nor_from_python():
    before = contents()
    with wh.Battle("ford.toml", device="cpu") as battle:
        for write in (battle.save, lambda path: battle.run(record=path)):
            for path, cause in (("hills.png", "already an input"), (3, "not int")):
                with pytest.raises(wh.InputError, match=cause):
                    write(path)
    assert contents() == before


@posix
def test_a_link_is_written_through_and_a_mode_is_kept(cli):
    Path("real.csv").touch(0o600)
    Path("link.csv").symlink_to("real.csv")
    assert cli("run", "ford.toml", "--ticks", 1, "--device", "cpu", "--csv", "link.csv").status == 0
    assert Path("link.csv").is_symlink() and Path("real.csv").read_text().startswith("seconds,")
    assert Path("real.csv").stat().st_mode & 0o777 == 0o600


@posix
def test_what_is_not_a_file_is_not_replaced(cli):
    os.mkfifo("pipe")
    outcome = cli("run", "ford.toml", "--record", "pipe")
    assert (outcome.status, Path("pipe").is_fifo()) == (2, True) and "not an ordinary file" in outcome.err


def test_finished_work_is_kept_when_the_old_file_is_held_open(monkeypatch):
    def refuse(*_):
        raise PermissionError

    Path("film.mp4").write_text("old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(wh.Error, match="the new file is") as refusal, replacing("film.mp4") as temporary:
        temporary.write_text("new")
    assert [Path(name).read_text() for name in ("film.mp4", str(refusal.value).split()[-1])] == ["old", "new"]
