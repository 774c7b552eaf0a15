import json
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import jsonschema
import pytest

import warherd as wh
from warherd._cli import COMMANDS
from warherd._scenario.catalogue import built_in_scenarios

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def test_the_tutorial_runs(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, text in blocks(DOCS / "tutorial.md"):
        if language == "toml":
            with Path("ford.toml").open("a") as file:
                file.write(text)
        for line in text.splitlines() if language == "sh" else ():
            outcome = cli(*shlex.split(line)[1:])
            assert outcome.status == 0, (line, outcome.err)
    made = {path.name for path in tmp_path.iterdir()}
    assert made >= {"casualties.png", "ford.png", "ford.mp4", "ford.html", "ford.recording", "end.png"}


@pytest.mark.parametrize("page", [ROOT / "README.md", DOCS / "python.md"], ids=lambda page: page.name)
def test_the_python_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (example,) = (text for language, text in blocks(page) if language == "python")
    exec(example, {})
    assert re.search("annihilation|rout", capsys.readouterr().out)


def test_the_examples_of_films_and_recordings_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = [*blocks(DOCS / "film.md"), *blocks(DOCS / "formats.md")]
    for language, text in examples:
        if language == "python":
            exec(text, {})
    Path("path.toml").write_text(dict(examples)["toml"])
    wh.render("clash.recording", "path.png", at=6, size=(160, 90), camera="path.toml")
    assert {path.name for path in tmp_path.iterdir()} == {"now.png", "clash.recording", "path.toml", "path.png"}


def test_the_example_of_a_siege_is_fought_out():
    ((_, text),) = blocks(DOCS / "sieges.md")
    with wh.Battle(wh.Scenario.from_dict(tomllib.loads(text)), device="cpu") as battle:
        assert battle.run().reason in ("annihilation", "rout")


def test_the_commander_turns_a_defeat_into_a_victory():
    done = subprocess.run([sys.executable, ROOT / "examples/commander.py"], capture_output=True, text=True, check=True)
    assert re.findall(r"(\w+) wins", done.stdout) == ["blue", "red"]


def test_the_reference_is_up_to_date():
    for name, text in runpy.run_path(DOCS / "make_reference.py")["files"]().items():
        assert (DOCS / name).read_text(encoding="utf-8") == text, "run `make reference`"


def test_the_json_schema_accepts_what_warherd_does():
    validator = jsonschema.Draft202012Validator(json.loads((DOCS / "scenario.schema.json").read_text()))
    for path in built_in_scenarios().values():
        validator.validate(data := tomllib.loads(path.read_text()))
    for model in ("Knight.glb", {"file": "a.glb", "hide": "cape", "clips": {"idle": "Idle", "attack": ["A", 2]}}):
        validator.validate(data | {"kinds": {"knight": {"model": model}}})
    for wrong in ({"sead": 1}, {"seed": -1}, {"kinds": {"a": {"hit_chance": 2}}}, {"herds": [{"side": "red"}]}):
        assert not validator.is_valid(data | wrong)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_readme_names_every_command_and_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [name for name in COMMANDS if not re.search(rf"`(warherd )?{name}\b", readme)] == []
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
