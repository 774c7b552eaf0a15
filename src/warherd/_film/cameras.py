"""What `--camera` names, and the plain cameras: the overview, and following a herd."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from warherd._film.camera_path import LIFT, ZOOM, smooth_ceiling, smoothed
from warherd._film.director import direct
from warherd._film.keyframes import Keyframe, read_keyframes
from warherd._film.shots import Shooting
from warherd._render.noise import Floats
from warherd._scenario.checking import find_name
from warherd._schema.errors import InputError, did_you_mean
from warherd._schema.scenery import Scenery

Operator = Callable[[Shooting], Floats]  # a pose for each sample of the film

_OVERVIEW_PITCH = 42.0


def is_cinema(camera: object) -> bool:
    """It is no operator, since it also cuts and sets the pace."""
    return isinstance(camera, str) and camera.strip().lower() == "cinema"


def choose_camera(camera: str | os.PathLike[str], scenery: Scenery) -> Operator | Sequence[Keyframe]:
    if not isinstance(camera, str | os.PathLike):
        raise InputError(f"camera: expected a name or a keyframe file, not {type(camera).__name__}")
    if isinstance(camera, str):
        word, colon, herd = camera.strip().partition(":")
        if word.lower() == "follow":
            names = [each.name for each in scenery.herds]
            if not herd.strip():
                raise InputError(f"camera: name the herd to follow, as in follow:{names[0]}")
            return partial(follow, herd=names.index(find_name(herd, names, "herd", "camera")))
        if not colon and word.lower() in ("auto", "overview"):
            return direct if word.lower() == "auto" else overview
        if not Path(camera).suffix and not os.path.exists(camera):  # noqa: PTH110 - it never raises
            hint = did_you_mean(camera, ["auto", "cinema", "overview", "follow:HERD"])
            raise InputError(f"camera: {camera!r} is no camera and no keyframe file; {hint}")
    return read_keyframes(camera)


def overview(shooting: Shooting) -> Floats:
    """Every living soldier: from the south, or from the west if the armies fit the picture much better that way."""
    site, outlines = shooting.site, shooting.lookahead.everyone
    south, west = (np.array([site.framing(each, facing, _OVERVIEW_PITCH) for each in outlines]) for facing in (90, 0))
    framed = west if (south - west)[:, ZOOM].mean() > np.log(1.25) else south
    exact = shooting.sampled(framed, np.arange(len(shooting.film)))
    poses = smoothed(exact, 1.5)
    # A view that lags its subject must stand back to keep it in the picture.
    lag = np.hypot(*(poses - exact)[:, :2].T)
    poses[:, ZOOM] = smooth_ceiling(np.log(np.exp(exact[:, ZOOM]) + 3 * max(1, site.size[1] / site.size[0]) * lag), 2)
    return poses


def follow(shooting: Shooting, herd: int) -> Floats:
    """From behind its right shoulder. Before it arrives the camera waits there, and after its end it stays."""
    track = shooting.lookahead.herds[:, herd]
    living = np.flatnonzero(track["alive"] > 0)
    if len(living):
        track = track[living[np.searchsorted(living, np.arange(len(track))).clip(max=len(living) - 1)]]
    width, height = shooting.site.size
    distance = (9 * shooting.bulk(herd) ** 0.5 + 3 * track["spread"]) * max(1, height / width)
    facing = np.degrees(np.unwrap(track["heading"])) + 25
    columns = track["x"], track["y"], np.log(distance), facing, np.full(len(track), 19.0), track["lift"]
    poses = shooting.sampled(np.stack(columns, axis=1), np.arange(len(shooting.film)))
    return np.hstack([smoothed(poses[:, :2], 0.5), smoothed(poses[:, 2:LIFT], 2), smoothed(poses[:, LIFT:], 0.5)])
