"""A program written against the first release: it uses every public name, flag and JSON key. Never edit it.

It runs in an empty folder. `window` must close each window that opens, and `scheduler` is a Dask scheduler's address.
"""

import contextlib
import io
import json
import shlex
import warnings
from importlib.metadata import entry_points
from pathlib import Path

import warherd as wh

SCENARIO = """
format = 1
name = "Old"
description = "Every key"
seed = 2
time_limit = 60
kinds_file = "units.csv"
field = { size = [120, 90], heightmap = "hill.pgm", height = 2, features = [
    { type = "wall", rect = [-1, 20, 1, 30] }, { type = "rock", circle = [0, -25, 2] },
    { type = "water", polygon = [[40, 30], [50, 30], [50, 40]] }, { type = "forest", circle = [-30, 30, 6] },
] }
sides.red.color = "#c0392b"
orders = [
    { time = 1, herd = "late", order = "move", to = [0, 9], facing = 0, formation = "circle" },
    { time = 3, herd = "left", order = "attack", target = "right", width = 3 },
]

[kinds.guard]
base = "swordsman"
health = 40
speed = 2
radius = 0.3
damage = 30
reach = 1
attack_interval = 0.8
hit_chance = 0.7
armor = 5
cost = 2
morale = 90
mass = 1.5
charge = 0.2
brace = 1
flank = 1.2
rear = 1.4
shield = 10
cleave = 2
bonus = { zombie = 2 }
ranged = { range = 15, damage = 10, interval = 2, hit_chance = 0.3, ammo = 2, speed = 30 }

[kinds.guard.model]
file = "swordsman"
height = 1.8
forward = "+z"
hide = []
clips = { idle = 0, run = 1, attack = [2], death = 4, pain = 0, shoot = 2 }

[kinds.steady]
base = "archer"
morale = false
ranged = false

[[herds]]
name = "left"
side = "red"
kind = "guard"
count = 6
at = [-6, 0]
facing = 0
width = 6
spacing = 1.1
formation = "line"
order = "advance"

[[herds]]
name = "right"
side = "blue"
kind = "militia"
count = 6
at = [6, 0]
target = "left"

[[herds]]
name = "late"
side = "red"
kind = "guard"
count = 1
at = [-20, 0]
order = "withdraw"
to = [-25, 0]
arrives = 0.5
"""
RESULT = "winner reason ticks seconds seed digest device sides herds kills"
COUNTS = "start alive dead fled waiting"
VERDICT = "agrees status last_agreed_tick first_differing_tick rules digest device"
POINT = "values runs wins draws intervals mean_survivors mean_seconds"
ROW = "point seed winner reason ticks seconds digest red.start red.alive red.dead red.fled"
BATTLE = "--seed 3 --device cpu --set herds.left.count=5"


def has(thing, names):
    missing = [
        name for name in names.split() if not (name in thing if isinstance(thing, dict) else hasattr(thing, name))
    ]
    assert not missing, missing
    return thing


def warherd(line, keys=None, status=0):
    (script,) = entry_points(group="console_scripts", name="warherd")
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            script.load()(shlex.split(line))
        except SystemExit as stopped:
            assert (stopped.code or 0) == status, line
    return has(json.loads(printed.getvalue()), keys) if keys else None


def write_files():
    Path("old.toml").write_text(SCENARIO)
    Path("units.csv").write_text(
        "name,base,health,cost,ranged.range\nmilitia,swordsman,60,2,\nslinger,swordsman,30,2,20\n"
    )
    Path("path.toml").write_text("format = 1\n[[keyframes]]\ntime = 0\neye = [0, -30, 9]\ntarget = [0, 0, 1]\n")
    Path("hill.pgm").write_bytes(b"P5 2 2 255\n\x00\x40\x80\xff")


def python_api(window, scheduler, client):
    scenario = has(wh.Scenario.load("old.toml", values={"seed": 4}), "name seed sides herds")
    scenario = wh.Scenario.from_dict(data=scenario.to_dict(), folder=".").with_values(
        {"herds.left.count": 7, "name": None}
    )
    with wh.Battle(scenario, seed=1, device="auto") as battle:
        battle.step()
        battle.step(ticks=10)
        battle.order("left", "move", to=(0, 3), facing=10, formation="square", width=3)
        battle.order(herd="left", order="attack", target="right")
        soldiers = has(battle.soldiers(), "position direction state state_time health herd side presence routing ammo")
        assert isinstance(soldiers, wh.Soldiers)
        assert soldiers.position.shape == (len(soldiers), 2) == (14, 2)
        assert soldiers.angle_index(camera=(0, -80, 30), directions=8).max() < 8
        assert has(battle, "tick seconds seed scenario").result is None
        battle.save(path="old.snapshot")
        wh.render(battle, "battle.png", size="160x90", camera="path.toml")
        result = battle.run(ticks=2000, record="old.recording", progress=lambda done, total: None)
        assert isinstance(has(result, f"{RESULT} times strength"), wh.Result)
        assert has(result.to_dict(), RESULT)["digest"] == battle.digest()
    again = wh.Battle.load("old.snapshot", device="cpu")
    assert again.run().digest == result.digest
    again.close()
    with wh.Recording.load("old.recording") as recording:
        has(recording, "name seed seconds first_tick last_tick result scenario close")
        verdict = has(recording.verify(device="cpu", progress=lambda done, total: None), VERDICT)
        assert verdict and isinstance(verdict, wh.Verdict) and has(verdict.to_dict(), VERDICT)["status"] == "agrees"
        assert wh.render(source=recording, output="recording.png", size=(160, 90)) == recording.result == result
    options = {"seed": 1, "values": {"time_limit": 9}, "device": "auto", "size": (160, 90), "quality": "low"}
    filming = {"at": 1, "duration": 0.2, "camera": "overview", "speed": 2, "fps": 10, "overlay": False}
    has(wh.render("old.toml", "old.gif", progress=lambda done, total: None, **options, **filming), RESULT)
    with window():
        assert wh.view("old.toml", paused=True, setup=False, **options | {"size": (640, 400)}) is None
    with window(), wh.Battle("old.toml") as battle:
        assert battle.run() == wh.view(battle, size=(640, 400))
    sampling = {"vary": {"kinds.guard.cost": "1:3"}, "samples": 2, "budget": 14, "seed": 5, "device": "cpu"}
    swept = wh.sweep(scenario, seeds=2, output="a.csv", report="a.html", progress=lambda done, total: None, **sampling)
    assert isinstance(swept, wh.SweepResult) and len(has(swept, "points notable to_dict").rows) == 4
    has(swept.rows[0], ROW), has(swept.to_dict()["points"][0], POINT)
    assert len(wh.sweep("old.toml", seeds=1, vary={"herds.left.count": [4, 5]}, values={"time_limit": 5}).points) == 2
    assert wh.sweep(scenario, seeds=1, client=client).points == wh.sweep(scenario, seeds=1, scheduler=scheduler).points
    assert [wh.State.IDLE, wh.State.RUN, wh.State.ATTACK, wh.State.DEATH, wh.State.PAIN] == [0, 1, 2, 3, 4]
    assert [wh.Presence.WAITING, wh.Presence.ON_FIELD, wh.Presence.FLED] == [0, 1, 2]
    assert wh.__version__ and wh.Scenario.load("bridge").sides == ("red", "blue")
    assert issubclass(wh.InputError, wh.Error)
    assert issubclass(wh.DeviceError, wh.Error)
    warnings.filterwarnings("default", category=wh.BattleWarning)


def commands(window, scheduler, model):
    warherd("--version")
    warherd("run nowhere.toml", status=2)
    warherd("new")
    warherd("new bridge -o mine.toml")
    warherd("new bridge --output yours.toml")
    info = warherd("info --json", "versions adapters auto cache")
    has(info["adapters"][0], "name backend software"), has(info["auto"], "engine adapter")
    has(info["versions"], "warherd python"), has(info["cache"], "folder bytes")
    result = warherd(f"run old.toml --ticks 900 --record b.recording --csv b.csv --plot b.png --json {BATTLE}", RESULT)
    has(result["device"], "engine adapter"), has(result["sides"]["red"], COUNTS)
    has(result["herds"]["left"], f"{COUNTS} side kind")
    has(result["kills"][0], "side kind victim_side victim_kind count")
    assert Path("b.csv").read_text().startswith("seconds,herd,side,kind,alive")
    warherd("verify b.recording --device cpu --json", VERDICT)
    picture = "--size 160x90 --quality low"
    warherd(
        f"render old.toml -o b.mp4 --at 1 --duration 0.2 --speed 2 --fps 10 --overlay {picture} --json {BATTLE}", RESULT
    )
    warherd(f"render b.recording --output c.png --camera follow:left --no-overlay {picture}")
    warherd(f"render old.snapshot -o c.png {picture}")
    with window():
        warherd("demo --seed 2 --device cpu --set time_limit=9")
    with window():
        warherd(f"view old.toml --setup --paused --size 640x400 --quality low {BATTLE}")
    found = warherd(f"inspect {model} --clip 0 --time 0.1 --json", "clips guess parts vertices triangles size pose")
    has(found["pose"], "vertices min max centroid"), has(found["guess"], "idle run attack death pain shoot")
    has(found["clips"][0], "index name seconds"), has(found["parts"][0], "name vertices triangles")
    fitting = "--height 2 --forward -z --hide Ear --clip run=0 --color red"
    warherd(f"bake {model} -o sheet.png --output sheet.png --quality low --device gpu {fitting}")
    assert json.loads(Path("sheet.json").read_text())["format"] >= 1
    many = f"--seeds 2 --budget 14 --scheduler {scheduler} --json {BATTLE}"
    swept = warherd(
        f"sweep old.toml --vary kinds.guard.cost=1:3 --samples 2 -o c.csv --output c.csv --report c.html {many}",
        "points notable",
    )
    has(swept["points"][0], POINT)
    has(has(swept["notable"], "closest upset")["typical"], "values seed winner digest command")
    warherd(
        f"balance old.toml --vary kinds.guard.cost=1:3 --side red --share 0.5 {many}",
        "key side share value interval points",
    )
    table = warherd(f"matchups old.toml --kind militia --kind slinger --plot d.png {many}", "budget kinds matchups")
    (
        has(table["kinds"]["militia"], "cost count"),
        has(table["matchups"][0], "kind against runs wins draws interval edge"),
    )
    timed = warherd("bench --soldiers 128 --scene marching --device cpu --rounds 1 --frames --json", "results")
    row = has(timed["results"][0], "scene soldiers device seconds_per_tick passes alive digest frame")
    has(row["frame"], "adapter quality seconds"), has(row["passes"][0], "name seconds")


def long_commands():
    warherd("demo -o demo.mp4 --output demo.mp4")
    checked = warherd("validate --plot e.png --device cpu --json", "passed checks")
    has(checked["checks"][0], "id name expected measured tolerance passed")
