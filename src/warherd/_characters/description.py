"""What `warherd inspect` tells of a model, in the model's own units and axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from warherd._characters.attaching import with_animations
from warherd._characters.borrowing import with_borrowed
from warherd._characters.casting import Cast, find_animation, guess_clips
from warherd._characters.character import Action
from warherd._characters.doubts import doubts_of
from warherd._characters.facing import guess_facing
from warherd._characters.model import Floats, Model
from warherd._characters.posing import posed_parts
from warherd._schema.errors import InputError


@dataclass(frozen=True)
class Description:
    facts: dict[str, Any]
    remarks: tuple[str, ...]  # on the guesses
    warnings: tuple[str, ...]


def describe(
    model: Model, *, animations: Sequence[Path] = (), clip: str | None = None, time: float | None = None
) -> Description:
    model = with_animations(model, animations)
    cast = guess_clips(model)
    facing = guess_facing(model, cast)
    parts: dict[str, dict[str, Any]] = {}
    for part in model.parts:
        name = (model.nodes[part.node].name if part.node >= 0 else "") or part.name
        entry = parts.setdefault(name, {"name": name, "vertices": 0, "triangles": 0})
        entry["vertices"] += len(part.positions)
        entry["triangles"] += len(part.triangles)
    at_rest = np.concatenate(posed_parts(model, None if model.height is None else model.animations[0], 0))
    description = {
        "clips": [{"index": i, "name": clip.name, "seconds": clip.end} for i, clip in enumerate(model.animations)],
        "guess": {action.name.lower(): list(indices) for action, indices in cast.items()},
        "forward": facing.forward,
        "parts": list(parts.values()),
        "vertices": len(at_rest),
        "triangles": sum(entry["triangles"] for entry in parts.values()),
        "size": np.ptp(at_rest, axis=0).tolist(),
    }
    if clip is not None or time is not None:
        description["pose"] = _summary(_pose(model, clip, time or 0.0))
    remarks = f"Forward: {facing}", *_lacks(model, cast, facing.forward)
    doubts = *model.warnings, *facing.warnings(), *doubts_of(model, cast, ())
    warnings = tuple(f"{Path(model.name).name} {text}" for text in doubts)
    return Description(description, remarks, warnings)


def _lacks(model: Model, cast: Cast, forward: str) -> list[str]:
    lent = with_borrowed(model, cast, forward, ())[1]
    if borrowed := [action.name.lower() for action in Action if lent[action] != cast[action]]:
        return [f"No clip found for {', '.join(borrowed)}: it is a humanoid, and borrows built-in ones"]
    missing = [action.name.lower() for action in Action if not cast[action] and action is not Action.SHOOT]
    return [f"No clip found for {', '.join(missing)}; a kind's `clips` can name them"] if missing else []


def _pose(model: Model, clip: str | None, time: float) -> Floats:
    if clip is None:
        raise InputError("--time needs --clip to say which clip")
    if not (math.isfinite(time) and time >= 0):
        raise InputError(f"--time is {time}, and must be 0 or more seconds")
    return np.concatenate(posed_parts(model, model.animations[find_animation(model, clip)], time))


def _summary(points: Floats) -> dict[str, Any]:
    extremes = {"min": points.min(0), "max": points.max(0), "centroid": points.mean(0)}
    return {"vertices": len(points)} | {name: value.tolist() for name, value in extremes.items()}
