"""The battles that are timed: built-in kinds, in any number."""

import io
import math
from dataclasses import replace
from typing import Any

import numpy as np

from warherd._scenario.kinds import built_in_kinds
from warherd._scenario.scenario import Scenario, compiled_of

# Ticks to run before timing, so that each scene is what its name says.
SCENES = {"marching": 10, "engaged": 40, "mixed": 10, "melee": 40, "combined": 40, "reserves": 20, "magic": 40}
_DEPTH = 32
_WIDEST_FRONT = 1600
_FRONTS_IN_A_ROW = 40  # the widest field holds no more, and nor does the limit on corners allow more with rocks
_EFFECTS = {
    "inspired": {"multiply": {"damage": 1.2, "attack_interval": 0.9}},
    "afraid": {"multiply": {"hit_chance": 0.9}, "morale": -10},
    "poisoned": {"duration": 6, "damage": 4, "multiply": {"speed": 0.7}},
    "weary": {"damage": 0.1, "multiply": {"speed": 0.95, "damage_taken": 1.05}},
}
_ARMS = {"splash": {"radius": 3}, "inflicts": "poisoned", "traits": [{"effect": "weary"}], "health": 200}
_POWERS: dict[str, dict[str, Any]] = {
    "swordsman": _ARMS | {"aura": {"effect": "inspired", "radius": 12}},
    "spearman": _ARMS | {"aura": {"effect": "afraid", "radius": 12, "on": "enemies"}},
}


def stage(scene: str, soldiers: int, *, field: float | None = None) -> Scenario:
    """Swordsmen against spearmen, 32 ranks deep, on as many fronts as it takes.

    `mixed` interleaves them man by man, with the health to last. `melee` is `engaged` without morale.
    `combined` is `engaged` with the last quarter of the ranks archers, on hills, among rocks and woods.
    `magic` is `melee` with splash, an aura and effects on everyone.
    `reserves` is `mixed` for a tenth of them, while the rest hold their places 100 m away.
    """
    if scene == "reserves":
        return _with_reserves(soldiers)
    data: dict[str, Any] = {"name": scene, "herds": [], "field": {"size": [field, field]} if field else {}}
    kinds = {"red": "swordsman", "blue": "spearman"}
    if scene in ("melee", "magic"):
        powers = _POWERS if scene == "magic" else {kind: {} for kind in kinds.values()}
        data["kinds"] = {f"steady {kind}": built_in_kinds()[kind] | {"morale": None} | powers[kind] for kind in powers}
        data["effects"] = _EFFECTS if scene == "magic" else {}
        kinds = {side: f"steady {kind}" for side, kind in kinds.items()}
    if scene == "mixed":
        data["kinds"] = {kind: {"health": 400} for kind in kinds.values()}
        for (side, kind), count, offset in zip(kinds.items(), _shares(soldiers, 2), (0, 0.75), strict=True):
            width = math.isqrt(soldiers // 2)
            place = {"at": [offset + 0.75 * (-(-count // width) % 2), offset], "facing": 0, "spacing": 1.5}
            data["herds"].append({"side": side, "kind": kind, "count": count, "width": width, **place})
        return Scenario.from_dict(data)

    fronts = -(-soldiers // (2 * _DEPTH * _WIDEST_FRONT))
    # Armies in contact are packed from the start, as they would be after some seconds.
    apart, spacing = (60, 1.05) if scene == "marching" else (1.5, 0.8)
    for front, strength in enumerate(_shares(soldiers, fronts)):
        row, column = divmod(front, _FRONTS_IN_A_ROW)
        middle = (column - (min(fronts, _FRONTS_IN_A_ROW) - 1) / 2) * 380
        north = (row + 1) // 2 * (2000 if row % 2 else -2000)
        width = -(-strength // (2 * _DEPTH))
        for (side, kind), count, way in zip(kinds.items(), _shares(strength, 2), (-1, 1), strict=True):
            archers = count // 4 if scene == "combined" else 0
            start = apart
            for troop, number in ((kind, count - archers), ("archer", archers)):
                depth = -(-number // width) * spacing
                place = {"at": [middle + way * (start + depth / 2), north], "facing": 90 + 90 * way, "width": width}
                data["herds"] += [{"side": side, "kind": troop, "count": number, "spacing": spacing, **place}] * (
                    number > 0
                )
                start += depth
        if scene == "combined" and row == 0:
            features = data["field"].setdefault("features", [])
            for y in np.linspace(-0.3, 0.3, 4) * width:
                features += [{"type": "rock", "circle": [middle, y, 1.2]}]
                features += [{"type": "forest", "circle": [middle, y + 0.1 * width, 0.04 * width]}]
    scenario = Scenario.from_dict(data)
    return _on_hills(scenario) if scene == "combined" else scenario


def _with_reserves(soldiers: int) -> Scenario:
    fighting = max(soldiers // 10, 2)
    data = stage("mixed", fighting).to_dict()
    for herd, count, way in zip(list(data["herds"]), _shares(soldiers - fighting, 2), (-1, 1), strict=True):
        x = way * (100 + 0.75 * (math.isqrt(fighting // 2) + math.isqrt(count)))
        place = {"at": [x, 0], "facing": 90 + 90 * way, "width": max(math.isqrt(count), 1), "order": "hold"}
        data["herds"] += [{"side": herd["side"], "kind": herd["kind"], "count": count, **place}] * (count > 0)
    return Scenario.from_dict(data)


def _shares(total: int, parts: int) -> list[int]:
    return [(total + part) // parts for part in range(parts)]


def _on_hills(scenario: Scenario) -> Scenario:
    from PIL import Image

    image = io.BytesIO()
    Image.fromarray((np.arange(81).reshape(9, 9) * 149 % 256).astype(np.uint8)).save(image, "PNG")
    data = scenario.to_dict()
    data["field"] |= {"heightmap": "hills.png", "height": 4}
    return Scenario(replace(compiled_of(scenario).sources, data=data, heightmap=image.getvalue()))
