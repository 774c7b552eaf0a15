"""A program written against the second release: it uses every name that the first lacks. It runs in an empty folder."""

import os
import warnings
import wave
from pathlib import Path
from unittest import mock

import tomli_w
from compat import program_1

import warherd as wh


def regeneration():
    kinds = {
        "troll": {"damage": 0, "regeneration": 0.5},
        "gun": {"ranged": {"damage": 60, "hit_chance": 1, "ammo": 1}},
    }
    herds = [
        {"side": "red", "kind": "troll", "count": 1, "at": [0, 0], "order": "hold"},
        {"side": "blue", "kind": "gun", "count": 1, "at": [20, 0], "order": "hold"},
    ]
    with wh.Battle(wh.Scenario.from_dict({"kinds": kinds, "herds": herds}), device="cpu") as battle:
        battle.step(100)
        wounded = battle.soldiers().health[0]
        battle.step(200)
        assert battle.soldiers().health[0] == wounded + 5 < 100


def threads():
    for name in ("WARHERD_THREADS", "NUMBA_NUM_THREADS"):
        with mock.patch.dict(os.environ, {name: "1"}), wh.Battle("clash", device="cpu") as battle:
            battle.step()


HERDS = [{"side": side, "kind": "archer", "count": 2, "at": [x, 0]} for side, x in (("red", -9), ("blue", 9))]


def heights():
    """The same slope of 51 m, five ways."""
    Path("grey.r16").write_bytes(b"\0\0\xff\xff" * 2)
    Path("metres.pgm").write_bytes(b"P5 2 2 255\n" + bytes([9, 60] * 2))
    Path("coded.ppm").write_bytes(b"P6 2 2 255\n" + bytes([2, 0, 0, 2, 1, 254] * 2))
    Path("tile.ppm").write_bytes(b"P6 2 2 255\n" + bytes([128, 9, 0, 128, 60, 0] * 2))
    Path("alpha.png").write_bytes(
        bytes.fromhex(
            "89504e470d0a1a0a0000000d4948445200000002000000020804000000d8bfc5af00000012494441"
            "54789c63fccfc0f09f8981818101000f0f02022fbc44410000000049454e44ae426082"
        )
    )
    digests = set()
    units = {"grey.r16": "grey", "metres.pgm": "metres", "coded.ppm": "terrain-rgb", "alpha.png": "alpha"}
    for file, unit in (units | {"tile.ppm": "terrarium"}).items():
        field = {"heightmap": file, "heightmap_unit": unit, "height": 51 if unit in ("grey", "alpha") else 0}
        with wh.Battle(wh.Scenario.from_dict({"field": field, "herds": HERDS}), device="cpu") as battle:
            digests.add(battle.run(ticks=100).digest)
    assert len(digests) == 1


def workbooks(folder):
    for name in ("units-2.xlsx", "units-2.ods"):
        kinds = wh.Scenario.from_dict({"kinds_file": name, "herds": HERDS}, folder=folder).to_dict()["kinds"]
        assert [kind["armor"] for kind in kinds.values()] == [20, 20, 7]


def commands(model):
    """`model` is a .glb file with clips."""
    for marking in ("sash", "tint", "none"):
        kinds = {"archer": {"model": {"file": model, "animations": [model], "marking": marking}}}
        wh.Scenario.from_dict({"kinds": kinds, "herds": HERDS})
    found = program_1.warherd(f"inspect {model} --animations {model} --json", "forward")
    assert found["forward"] in ("+z", "-z", "+x", "-x")
    program_1.warherd(f"bake {model} -o sheet-2.png --quality low --animations {model} --marking none")


def long_commands():
    has, keys = program_1.has, "machine adapter golden sizes overtakes_at verdict error"
    found = program_1.warherd("bench --gpu-check --soldiers 1000 --device gpu --rounds 1 --json", keys)
    has(found["machine"], "system processor threads versions")
    has(found["adapter"], "name backend software type vendor driver limits")
    has(found["golden"][0], "name outcome digest expected cpu_digest error")
    size = has(found["sizes"][0], "soldiers outcome digest cpu_digest passes frame frame_error error")
    has(size, "seconds_per_tick cpu_seconds_per_tick seconds_per_read_back")
    has(size["frame"], "adapter quality seconds"), has(size["passes"][0], "name seconds")


OWN_RULES = """
format = 2
sides.green.team = "red"
field.features = [{ type = "wall", name = "main gate", rect = [-2, 40, 2, 41] }]
herds = [
  { name = "centre", side = "red", kind = "knight", count = 12, at = [-6, 0] },
  { name = "engines", side = "green", kind = "engine", count = 2, at = [-40, 0], order = "hold" },
  { name = "bombs", side = "blue", kind = "bomb", count = 12, at = [6, 0] },
  { side = "blue", kind = "zombie", count = 2, at = [20, 0], when = { herd = "centre", engaged = true } },
  { name = "king", side = "blue", kind = "giant", count = 1, at = [90, 0], order = "hold" },
]
objectives = [
  { side = "blue", when = { herd = "centre", alive_below = 0.01 } },
  { side = "blue", when = { side = "green", dead = true } },
  {side = "red", when = { all = [{after = 20}, { side = "green", inside = { circle = [-40, 0, 9] } }], seconds = 5 } },
]

[[orders]]
herd = "engines"
order = "attack"
when = { any = [{ broken = "main gate" }, { side = "red", routing = true }] }

[kinds.knight]
tags = ["mounted", "living"]
health = 300
damage_type = "slash"
block = { missile = 2 }
resist = { slash = 30, fire = -50 }
lifesteal = 0.2
inflicts = "poisoned"
splash = { radius = 2, friendly_fire = false, knockback = 1 }
aura = { effect = "inspired", radius = 12, on = "allies" }
raises = { kind = "zombie", delay = 3, chance = 1 }
traits = [{ effect = "inspired", health_below = 0.3 }, { effect = "poisoned", after_fighting = 40 }]

[kinds.engine.ranged]
range = 80
min_range = 30
focus = true
damage_type = "stone"
inflicts = "poisoned"
splash = { radius = 3 }

[kinds.bomb]
on_death = { damage = 20, damage_type = "fire", splash = { radius = 4 }, inflicts = "poisoned" }

[effects]
inspired = { morale = 10, color = "#ffd040" }

[effects.poisoned]
duration = 6
damage = 4
damage_type = "poison"
affects = ["living", "bomb"]
multiply = { speed = 0.7, damage = 1, attack_interval = 1, hit_chance = 1, damage_taken = 1 }
"""


def own_rules():
    Path("own.toml").write_text(OWN_RULES)
    with warnings.catch_warnings(action="ignore"), wh.Battle("own.toml", device="cpu") as battle:
        result, soldiers = battle.run(), battle.soldiers()
        rows = wh.sweep("own.toml", seeds=1, device="cpu").rows
    assert (result.winner, result.reason) == ("red", "objective")
    red = program_1.has(result.sides["red"], "raised friendly_fire healed")
    assert red["start"] == 12 + red["raised"] > 12 and result.herds["red raised zombie"]["raised"] == red["raised"]
    assert (soldiers.presence == wh.Presence.UNRAISED).sum() == 15 - red["raised"]
    assert soldiers.effects["inspired"].any() and not soldiers.effects["poisoned"][-1]
    program_1.has(rows[0], "red.raised red.friendly_fire red.healed")


def commanding():
    scenario = wh.Scenario.from_dict({"herds": HERDS, "sides": {"blue": {"general": "hard"}}})
    with wh.Battle(scenario, device="cpu", log_deaths=True) as battle:
        retire = {"herd": "red-1", "order": "retire", "to": [-20, 0]}
        battle.orders(tables=[retire, {"herd": "red-1", "order": "skirmish"}])
        battle.step(20)
        herds = battle.herds()
        columns = "name side team kind alive health centre heading morale order target routing engaged ammo role reason"
        assert {*columns.split(), "seconds"} <= set(herds.dtype.names)
        assert herds.order[0] == "skirmish" and herds["reason"][1] and herds.alive.tolist() == [2, 2]
        with battle.copy() as same, battle.copy(seed=3) as other:
            result = battle.run(record="commanded.recording")
            assert same.run() == result != other.run()
    assert result.deaths.dtype.names == ("seconds", "victim", "killer", "x", "y") and len(result.deaths)
    with wh.Recording.load("commanded.recording") as recording:
        assert len(recording.soldiers(seconds=1)) == 4 and recording.orders[1]["order"] == "skirmish"
        with recording.battle(seconds=1, device="cpu", log_deaths=False) as again:
            assert again.herds().tolist()[0][4] == 2 and again.run() == result
    rows = wh.sweep(scenario, seeds=1, commander={"red": lambda view: [{"herd": view.name[0], "order": "hold"}]}).rows
    program_1.has(rows[0], "kills red.strength")


SIEGE = """
format = 2
field.size = [160, 40]
field.features = [
  { type = "rampart", rect = [-2, -20, 2, 20], height = 4 },
  { type = "gate", name = "main gate", side = "blue", health = 500, rect = [-2, -3, 2, 3] },
  { type = "stairs", rect = [2, 8, 8, 11] },
]
herds = [
  { side = "blue", kind = "musketeer", count = 2, at = [0, 12], order = "hold" },
  { side = "blue", kind = "spearman", count = 2, at = [60, 0], order = "hold" },
  { side = "red", kind = "raider", count = 4, at = [-9, -12] },
  { side = "red", kind = "ram", count = 1, at = [-9, 0] },
  { side = "red", kind = "catapult", count = 1, at = [-70, 0] },
]
objectives = [{ side = "red", when = { broken = "main gate" } }]

[kinds.raider]
climbs = 0.5
siege = 2
ranged = { arc = true, projectile = "fire" }
"""


def sieges():
    Path("siege.toml").write_text(SIEGE)
    with wh.Battle("siege.toml", device="cpu") as battle:
        assert battle.soldiers().elevation[:3].tolist() == [4, 4, 0]
        assert battle.run().reason == "objective"
    for projectile in ("arrow", "bolt", "stone", "bullet", "fire"):
        wh.Scenario.load("siege.toml").with_values({"kinds.raider.ranged.projectile": projectile})


FILM = """
[scene]
time_of_day = 21.5
weather = "rain"
ground = "sand"
blood = true

[kinds.swordsman.sounds]
blow = ["ping.wav", "ping.wav"]
shot = "ping.wav"
step = "ping.wav"
death = []
"""


def films():
    """After the first program has written its files."""
    with wave.open("ping.wav", "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(range(0, 256, 16)) * 50)
    herds = [{"side": side, "kind": "swordsman", "count": 1, "at": [x, 0]} for side, x in (("red", -1), ("blue", 1))]
    Path("film.toml").write_text(tomli_w.dumps({"herds": herds}) + FILM)
    scenario = wh.Scenario.load("film.toml")
    for weather in ("clear", "overcast", "fog", "rain", "snow"):
        scenario.with_values({"scene.weather": weather, "scene.time_of_day": "6:30"})
    for ground in ("grass", "sand", "snow", "mud"):
        scenario.with_values({"scene.ground": ground})
    small = "--size 32x18 --fps 2 --duration 1 --quality low --device cpu"
    program_1.warherd(f"render film.toml -o heard.mp4 {small} --sound --camera cinema")
    program_1.warherd(f"render old.toml -o silent.mp4 {small} --no-sound")
    wh.render("old.toml", "silent.png", size=(32, 18), quality="low", device="cpu", sound=False)


def learning():
    import warherd.env

    def reward(step):
        assert isinstance(step, warherd.env.Step)
        program_1.has(step, "before after ours outcome default")
        program_1.has(step.after, "alive health strength centre morale routing engaged")
        return step.default

    scenario = wh.Scenario.from_dict({"herds": HERDS})
    options = {"opponent": "easy", "vary": {"herds.blue-1.count": [1, 2]}, "reward": reward, "step_seconds": 1}
    options |= {"nearest": 2, "render_mode": "rgb_array", "device": "cpu"}
    for env, action in (
        (warherd.env.parallel_env(scenario=scenario, sides=["red"], **options), {"red-1": 2}),
        (warherd.env.single_env(scenario, side="red", **options), [2]),
        (warherd.env.vector_env(scenario, num_envs=2, side="red", autoreset_mode="SameStep", **options), [[2], [2]]),
    ):
        env.reset(seed=1)
        env.step(action)
        program_1.has(env, "feature_names state_names state state_space render")
        assert env.action_names[2] == "attack" and env.herds().order[0] == "attack"
        env.save_recording("episode.recording")
        env.close()
    program_1.has(env, "herd_names action_masks")


def playing(window):
    """After the first program has written its files."""
    side = wh.Scenario.load("old.toml").sides[0]
    with window():
        assert wh.view("old.toml", play=side, general="easy", size=(640, 400), sound=False) is None
    with window():
        program_1.warherd(f"view old.toml --play {side} --general hard --sound --no-sound")


def main():
    commanding()
    learning()
    own_rules()
    regeneration()
    sieges()
    threads()
    heights()
    workbooks(Path(__file__).with_name("stored"))
