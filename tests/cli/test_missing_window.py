"""A machine that has a display but not the window's package, as macOS 13 does."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import warherd as wh


@pytest.fixture(autouse=True)
def hidden(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DISPLAY", ":never-opened")
    monkeypatch.setitem(sys.modules, "imgui_bundle", None)


@pytest.mark.parametrize(
    ("platform", "release", "wanted"),
    [
        ("darwin", "21.6.0", False),
        ("darwin", "22.6.0", False),
        ("darwin", "23.0.0", True),
        ("darwin", "25.2.0", True),
        ("linux", "6.1.0-18-amd64", True),
        ("linux", "5.14.21-150500.55.22.1-default", True),
        ("win32", "10", True),
        ("win32", "2022Server", True),
    ],
)
def test_a_plain_install_has_the_window_wherever_it_has_a_wheel(platform, release, wanted):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (imgui,) = (each for each in map(Requirement, project["dependencies"]) if each.name == "imgui-bundle")
    assert imgui.marker.evaluate({"sys_platform": platform, "platform_release": release}) == wanted


def test_view_says_what_it_lacks(cli, monkeypatch):
    outcome = cli("view", "clash")
    assert outcome.status == 1 and "pip install imgui-bundle" in outcome.err and "warherd render" in outcome.err
    assert "macOS" not in outcome.err or sys.platform == "darwin"
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(wh.DeviceError, match=r"imgui-bundle, which is not installed.*compiler before macOS 14"):
        wh.view("clash", device="cpu")


def test_a_package_that_will_not_load_is_not_called_missing(monkeypatch, tmp_path):
    (tmp_path / "imgui_bundle.py").write_text("raise ImportError('libX11.so.6: cannot open shared object file')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "imgui_bundle")
    with pytest.raises(wh.DeviceError, match=r"imgui-bundle, which is installed but does not load \(libX11"):
        wh.view("clash")


def test_demo_films_instead_and_says_why(cli, monkeypatch):
    filmed = []
    monkeypatch.setattr("warherd._api.render.render", lambda scenario, output, **_: filmed.append(output))
    outcome = cli("demo")
    assert outcome.status == 0 and "imgui-bundle, which is not installed" in outcome.err
    assert filmed == [Path("battle.mp4")]


def test_nothing_but_the_window_needs_it():
    program = """
import importlib, pathlib, sys
sys.modules["imgui_bundle"] = sys.modules["glfw"] = None
import warherd
root = pathlib.Path(warherd.__file__).parent
for file in root.rglob("*.py"):
    parts = file.relative_to(root).with_suffix("").parts
    if parts[0] not in ("_viewer", "__main__"):
        importlib.import_module(".".join(["warherd", *parts]).removesuffix(".__init__"))
        # Nor may a function import it later.
        assert "import imgui" not in (text := file.read_text("utf-8")) and "from imgui" not in text, file
        assert "warherd._viewer" not in text or parts == ("_api", "view"), file
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
