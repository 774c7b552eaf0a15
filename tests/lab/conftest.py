import pytest
from lab.skirmish import SKIRMISH

from warherd._scenario.kinds import built_in_kinds
from warherd._scenario.stat_sheet import read_stat_sheet


@pytest.fixture
def skirmish(tmp_path, monkeypatch):
    """The name of a tiny scenario in the working folder, which is empty otherwise."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "skirmish.toml").write_text(SKIRMISH)
    return "skirmish.toml"


@pytest.fixture
def read(tmp_path):
    """The kinds in a stat sheet of this content."""

    def read(content):
        (tmp_path / "units.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_stat_sheet(tmp_path / "units.csv", built_in_kinds())

    return read
