import pytest
from lab.skirmish import SKIRMISH


@pytest.fixture
def skirmish(tmp_path, monkeypatch):
    """The name of a tiny scenario in the working folder, which is empty otherwise."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "skirmish.toml").write_text(SKIRMISH)
    return "skirmish.toml"
