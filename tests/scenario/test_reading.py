import copy
import pickle
import random
import tomllib
import unicodedata
import warnings

import numpy as np
import pytest
from PIL import Image
from staging import herd, scenario

import warherd as wh
from warherd._scenario.catalogue import built_in_scenarios
from warherd._scenario.scenario import compiled_of

CLEAN = """name = "Сражение"
[kinds."garde à pied"]
base = "spearman"
armor = 10

[[herds]]
name = "左翼"
side = "red"
kind = "garde à pied"
count = 20
at = [-6, 0]
formation = "wedge"

[[herds]]
side = "blue"
kind = "swordsman"
count = 20
at = [6, 0]

[[orders]]
time = 1
herd = "左翼"
order = "hold"
"""


def digest(source, ticks=100):
    with wh.Battle(source, device="cpu") as battle:
        return battle.run(ticks=ticks).digest


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        *(CLEAN.replace("\n", "\r\n").encode(codec) for codec in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        CLEAN.replace("swordsman", "Swordsman ").replace("hold", "HOLD").replace("wedge", "Wedge").encode(),
        CLEAN.replace('kind = "garde à', unicodedata.normalize("NFD", 'kind = "Garde à')).encode(),
        CLEAN.replace("= 20", "= 20.0").encode(),
    ],
    ids=range(10),
)
def test_a_file_reads_the_same_however_it_was_saved(content, tmp_path):
    (tmp_path / "a.toml").write_bytes(content)
    loaded = wh.Scenario.load(tmp_path / "a.toml")
    assert (loaded.name, loaded.herds, loaded.sides) == ("Сражение", ("左翼", "blue-1"), ("red", "blue"))
    assert digest(loaded) == digest(wh.Scenario.from_dict(tomllib.loads(CLEAN)))


def test_values_change_a_copy():
    first = wh.Scenario.from_dict(tomllib.loads(CLEAN))
    values = {"herds.左翼.count": np.int64(9), 'kinds."garde à pied".armor': 50, "kinds.swordsman.ranged.range": 9}
    second = first.with_values(values | {"herds.2.at": (7, 1), "herds.左翼.formation": None})
    assert first.to_dict() == tomllib.loads(CLEAN)
    assert [(h.count, h.formation) for h in compiled_of(second).plan.herds] == [(9, 0), (20, 0)]
    guard, swordsman = (kind.stats for kind in compiled_of(second).plan.kinds)
    assert (guard.armor, guard.reach, swordsman.ranged.range, swordsman.shield) == (50, 1.5, 9, 60)


def test_a_scenario_travels_without_its_files(tmp_path):
    Image.fromarray(np.array([[0, 9000], [65_535, 500]], np.uint16)).save(tmp_path / "h.png")
    herds = herd("a", "man", 5, (-9, 0)), herd("b", "man", 5, (9, 0))
    staged = scenario(*herds, field={"heightmap": "h.png", "height": 100}, folder=tmp_path)
    np.testing.assert_allclose(compiled_of(staged).scenery.heights, [[100, 0.763], [0, 13.733]], atol=1e-3)
    (tmp_path / "h.png").unlink()
    assert (
        digest(pickle.loads(pickle.dumps(staged)).with_values({"seed": 1}))
        == digest(staged)
        != digest(scenario(*herds))
    )


def test_defaults_are_the_documented_ones():
    with wh.Battle(scenario(herd("a", "man", 512, (-60, 0)), herd("b", "man", 3, (-60, 80))), device="cpu") as battle:
        soldiers = battle.soldiers()
    np.testing.assert_allclose(np.ptp(soldiers.position[:512], axis=0), [45 * 1.05, 11 * 1.05], atol=0.01)
    np.testing.assert_allclose(soldiers.direction[[0, -1]], [[0, 1], [0, -1]], atol=1e-9)
    np.testing.assert_allclose(soldiers.position[512:].mean(axis=0), [-60, 80])


def test_the_most_herds_and_sides_fight():
    herds = [herd(f"side {n % 16}", "man", 1, (n % 64 * 3 - 96, n // 64 * 3 - 96)) for n in range(4096)]
    digests = set()
    for device in ("cpu", "gpu"):
        with wh.Battle(scenario(*herds), device=device) as battle:
            result = battle.run(ticks=110)
        digests.add(result.digest)
    assert len(digests) == 1
    assert all(side["dead"] > 0 for side in result.sides.values())


ODD = [
    0,
    -1,
    1,
    0.5,
    1e-9,
    1e9,
    1e308,
    2**63,
    10**400,
    float("nan"),
    "",
    " ",
    "red",
    "\0",
    "\ud800",
    True,
    [],
    [0],
    [0, 0],
]
ODD += [
    [[0, 0]] * 3,
    [[0, 0], [5, 0], [9, 0]],
    [-9000, -9000, 9000, 9000],
    {},
    {"file": "x"},
    {1: 2},
    b"x",
    "attack",
    "mob",
]


def paths(node, prefix=()):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield (*prefix, key)
        yield from paths(value, (*prefix, key))


def test_mangled_scenarios_run_or_are_refused(sized):
    seedbed = tomllib.loads(built_in_scenarios()["bridge"].read_text())
    seedbed["herds"] = [each | {"count": 3} for each in seedbed["herds"]]
    seedbed["kinds"] = {"archer": {"base": "archer", "ranged": {"range": 9}, "bonus": {"giant": 2}, "model": "giant"}}
    seedbed["orders"] = [
        {"time": 0.1, "herd": "relief", "order": "move", "to": [0, 0], "width": 2, "formation": "wedge"}
    ]
    seedbed["sides"], seedbed["field"]["features"] = {"red": {"color": "red"}}, seedbed["field"]["features"][2::2]
    chance, ran = random.Random(1), 0
    for _ in range(sized(600, 10_000)):
        data = copy.deepcopy(seedbed)
        *parents, last = chance.choice(list(paths(data)))
        node = data
        for key in parents:
            node = node[key]
        if chance.random() < 0.1 and isinstance(node, dict):
            node[chance.choice([1, "", "x.y", "\ud800"])] = node.pop(last)
        else:
            node[last] = chance.choice(ODD)
        try:
            with warnings.catch_warnings(action="ignore", category=wh.BattleWarning):
                ran += bool(digest(wh.Scenario.from_dict(data), 4))
        except wh.InputError:
            continue
    assert ran > 20


def test_mangled_files_load_or_are_refused(sized, tmp_path):
    chance, loaded = random.Random(2), 0
    picture = built_in_scenarios()["pass"].with_suffix(".png").read_bytes()
    for _ in range(sized(300, 10_000)):
        files = {"a.toml": bytearray((CLEAN + "[field]\nheightmap = 'h.png'").encode()), "h.png": bytearray(picture)}
        content = chance.choice(list(files.values()))
        spot = chance.randrange(min(len(content), 400))
        content[spot : spot + chance.choice([0, 1, 1, 9, 10**6])] = chance.randbytes(chance.randrange(3))
        for name, each in files.items():
            (tmp_path / name).write_bytes(each)
        try:
            loaded += bool(wh.Scenario.load(tmp_path / "a.toml"))
        except wh.InputError:
            continue
    assert loaded > 5
