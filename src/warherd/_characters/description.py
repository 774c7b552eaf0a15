"""What `warherd inspect` tells of a model, in the model's own units and axes."""

import math
from typing import Any

import numpy as np

from warherd._characters.casting import find_animation, guess_clips
from warherd._characters.model import Floats, Model
from warherd._characters.posing import posed_parts
from warherd._schema.errors import InputError


def describe(model: Model, *, clip: str | None = None, time: float | None = None) -> dict[str, Any]:
    parts: dict[str, dict[str, Any]] = {}
    for part in model.parts:
        name = (model.nodes[part.node].name if part.node >= 0 else "") or part.name
        entry = parts.setdefault(name, {"name": name, "vertices": 0, "triangles": 0})
        entry["vertices"] += len(part.positions)
        entry["triangles"] += len(part.triangles)
    at_rest = np.concatenate(posed_parts(model, None if model.height is None else model.animations[0], 0))
    description = {
        "clips": [{"index": i, "name": clip.name, "seconds": clip.end} for i, clip in enumerate(model.animations)],
        "guess": {action.name.lower(): list(indices) for action, indices in guess_clips(model).items()},
        "parts": list(parts.values()),
        "vertices": len(at_rest),
        "triangles": sum(entry["triangles"] for entry in parts.values()),
        "size": np.ptp(at_rest, axis=0).tolist(),
    }
    if clip is not None or time is not None:
        description["pose"] = _summary(_pose(model, clip, time or 0.0))
    return description


def _pose(model: Model, clip: str | None, time: float) -> Floats:
    if clip is None:
        raise InputError("--time needs --clip to say which clip")
    if not (math.isfinite(time) and time >= 0):
        raise InputError(f"--time is {time}, and must be 0 or more seconds")
    return np.concatenate(posed_parts(model, model.animations[find_animation(model, clip)], time))


def _summary(points: Floats) -> dict[str, Any]:
    extremes = {"min": points.min(0), "max": points.max(0), "centroid": points.mean(0)}
    return {"vertices": len(points)} | {name: value.tolist() for name, value in extremes.items()}
