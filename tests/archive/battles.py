"""A small battle that uses every rule, and tools for tampering with its files."""

import json
import zipfile

import numpy as np
from PIL import Image

import warherd as wh
from warherd._api.battle import fight_of


def herd(name, side, kind, count, x, y, **more):
    return {"name": name, "side": side, "kind": kind, "count": count, "at": [x, y], **more}


def skirmish(folder, model=None):
    """Hills, obstacles, archers, a charge, a reinforcement at 9 s and timed orders."""
    Image.fromarray((np.add.outer(np.arange(8), np.arange(8)) * 16).astype(np.uint8)).save(folder / "hills.png")
    features = [
        {"type": "rock", "circle": [0, 14, 4]},
        {"type": "wall", "rect": [-1, -22, 1, -12]},
        {"type": "forest", "rect": [10, 15, 25, 30]},
    ]
    data = {
        "name": "Skirmish",
        "seed": 3,
        "time_limit": 90,
        "field": {"size": [100, 80], "heightmap": "hills.png", "height": 4, "features": features},
        "kinds": {"guard": {"base": "swordsman", "damage": 60} | ({"model": model} if model else {})},
        "herds": [
            herd("foot", "red", "guard", 24, -8, 0),
            herd("bows", "red", "archer", 16, -32, 0, order="hold"),
            herd("dead", "blue", "zombie", 30, 8, 0),
            herd("horse", "blue", "cavalry", 5, 25, -18, target="bows"),
            herd("late", "blue", "spearman", 8, 35, 20, arrives=9),
        ],
        "orders": [
            {"time": 8, "herd": "bows", "order": "move", "to": [-35, 15]},
            {"time": 15, "herd": "bows", "order": "attack"},
        ],
    }
    return wh.Scenario.from_dict(data, folder=folder)


def command(battle):
    """Orders by hand, one of them to a herd that has yet to arrive. Leaves the battle at tick 95."""
    battle.order("foot", "hold", facing=10.3)
    battle.step(33)
    battle.order("late", "move", to=(-20.25, 30.1), facing=200, formation="wedge")
    battle.order("foot", "attack", target="dead")
    battle.step(62)
    battle.order("dead", "attack", width=5)


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def manifest_of(path):
    return json.loads(members_of(path)["manifest.json"])


def repack(source, target, edit=None, members=()):
    """A copy with valid checksums. `edit` changes the manifest in place; a member given as None is left out."""
    contents, manifest = members_of(source), manifest_of(source)
    if edit:
        edit(manifest)
    contents |= {"manifest.json": json.dumps(manifest)} | dict(members)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in contents.items():
            if content is not None:
                archive.writestr(name, content)
    return target


def with_column(source, target, name, change):
    """A copy of a snapshot in which `change(words)` has altered one column."""
    with wh.Battle.load(source, device="cpu") as battle:
        state = fight_of(battle).checkpoint().state
    words = state.column(name).astype("<i4")
    change(words)
    return repack(
        source, target, lambda m: m["state"]["columns"].update({name: "new.i32"}), {"new.i32": words.tobytes()}
    )
