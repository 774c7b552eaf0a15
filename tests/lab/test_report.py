import base64
import csv
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
import tomli_w
from lab.skirmish import fought_alone, json_of, read_rows
from PIL import Image

import warherd as wh
from warherd._lab.notation import key_text

SCRIPT, FORMULA, CONTROL = "<script>alert(1)</script>", "=1+1", "[red]$x^$\x1b[2J\n</style>&amp;"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def embedded(self, key):
        found = [attributes for _, attributes in self.elements if key in attributes]
        assert all(attributes[key].startswith("data:") for attributes in found)
        return [(attributes, base64.b64decode(attributes[key].partition(",")[2])) for attributes in found]

    def charts(self):
        return [ElementTree.fromstring(content) for _, content in self.embedded("src")]

    def commands(self):
        return [text for text in self.texts if text.startswith("warherd render")]


def test_names_stay_text_everywhere(cli, skirmish):
    herds = [
        {"name": name, "side": name, "kind": name, "count": 6, "at": at}
        for name, at in ((SCRIPT, [-3, 0]), (FORMULA, [3, 0]), (CONTROL, [0, 6]))
    ]
    kinds = {name: {"health": 50, "hit_chance": 0.5} for name in (SCRIPT, FORMULA, CONTROL)}
    Path("odd.toml").write_text(tomli_w.dumps({"name": SCRIPT, "kinds": kinds, "herds": herds}))
    varied = f"{key_text(['herds', CONTROL, 'kind'])}={SCRIPT},{FORMULA}"
    arguments = ["sweep", "odd.toml", "--seeds", 12, "--vary", varied, "-o", "s.csv"]
    first = cli(*arguments, "--report", "r.html")
    assert first.status == 0, first.err
    assert all(text in first.out for text in (SCRIPT, FORMULA, "[red]$x^$\\u001b"))
    assert "\x1b" not in first.out + first.err

    with Path("s.csv").open(newline="") as file:
        table = list(csv.reader(file))
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in table for cell in row)
    assert len(table) == len(Path("s.csv").read_text().splitlines()) == 25
    assert "'=1+1" in {row["winner"] for row in read_rows("s.csv")}
    again = cli(*arguments)
    assert (again.out, "already holds 24" in again.err) == (first.out, True)

    page = Page("r.html")
    assert {SCRIPT, FORMULA} <= set(page.texts)
    assert "script" not in {tag for tag, _ in page.elements}
    assert not any(element.tag.endswith("script") for chart in page.charts() for element in chart.iter())
    assert FORMULA in page.charts()[0].itertext()
    notable = json_of(cli(*arguments, "--json"))["notable"].values()
    assert [fought_alone(cli, line)["digest"] for line in page.commands()] == [
        battle["digest"] for battle in notable if battle
    ]


@pytest.mark.parametrize(
    ("options", "caption"),
    [
        ({}, "of the battles; the 95% interval"),
        (
            {"vary": {"herds.left.count": [16, 3]}, "seeds": 8},
            "passes from blue to red as herds.left.count goes from 3 to 16",
        ),
        ({"vary": {"time_limit": [0.05, 0.1], "herds.left.order": ["hold", "attack"]}}, "No battle had a winner"),
        ({"vary": {"herds.right.side": ["red", "green"]}}, "Wilson"),
        (
            {"vary": {"herds.left.count": "4:9", "herds.left.formation": "line,mob"}, "samples": 2},
            "Each dot is a point",
        ),
    ],
)
def test_each_shape_of_sweep_has_a_report(skirmish, options, caption):
    wh.sweep(skirmish, **{"seeds": 3} | options, report="r.html")
    page = Page("r.html")
    assert any(caption in text for text in page.texts)
    assert {"Who killed whom", "The typical battle", "The closest battle", "The biggest upset"} <= set(page.texts)
    assert "Soldiers on the field" in page.charts()[-1].itertext()
    assert "http" not in Path("r.html").read_text().replace("http-equiv", "").partition("<body>")[0]


def test_who_killed_whom_is_the_mean_of_the_battles(skirmish):
    rows = wh.sweep(skirmish, seeds=10, report="r.html").rows
    texts = Page("r.html").texts
    red = next(i for i in range(len(texts)) if texts[i : i + 4] == ["red", " man", "blue", " foe"])
    assert float(texts[red + 4]) == pytest.approx(sum(row["blue.dead"] for row in rows) / 10)


def test_the_report_carries_a_scenario_made_in_python(cli, skirmish, tmp_path, monkeypatch):
    Path("maps").mkdir()
    Image.linear_gradient("L").save("maps/hills.png")
    scenario = wh.Scenario.load(skirmish).with_values({"field.heightmap": "maps/hills.png"})
    result = wh.sweep(scenario, seeds=2, report="r.html")
    page = Page("r.html")
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    for attributes, content in page.embedded("href"):
        Path(attributes["download"]).write_bytes(content)
    assert fought_alone(cli, page.commands()[0])["digest"] == result.notable["typical"]["digest"]
