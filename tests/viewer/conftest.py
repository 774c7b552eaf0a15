import pytest
import tomli_w
from viewer.desktop import User, virtual_display
from viewer.skirmish import SKIRMISH


@pytest.fixture(scope="package")
def display():
    with virtual_display() as name:
        yield name


@pytest.fixture
def open_window(display, tmp_path):
    """`with open_window(*arguments) as user`, in a folder that holds skirmish.toml."""
    (tmp_path / "skirmish.toml").write_text(tomli_w.dumps(SKIRMISH))
    return lambda *arguments, **options: User(display, tmp_path, *arguments, "--size", "640x360", **options)
