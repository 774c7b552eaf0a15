"""Measuring and mending a clip from where a sample of its vertices goes. Tracks are (poses, points, 3), in metres."""

import numpy as np

from warherd._characters.character import Action
from warherd._characters.model import Floats
from warherd._characters.transforms import affine, rotation_from_angles

# How far the body may stray from where the soldier is, as a share of its size.
_LEASH = {Action.DEATH: 0.45, Action.RUN: 0.06}
_SHORT_LEASH = 0.15
_TRAVEL = 0.2  # a run that ends this far from its start has root motion
_FLIGHT = 0.06  # of his height: as far as a sprinter's feet leave the ground

STAND_INS = {
    Action.IDLE: "stands still",
    Action.RUN: "bobs along",
    Action.ATTACK: "lunges",
    Action.DEATH: "topples",
    Action.PAIN: "flinches",
}


def root_correction(track: Floats, home: Floats, action: Action, size: float) -> Floats:
    """For each pose, the shift that keeps the body near `home` and on the ground."""
    stray = track[..., :2].mean(1) - home[:2]
    offset = np.zeros_like(stray) + stray[0] * (np.linalg.norm(stray[0]) > _SHORT_LEASH * size)
    if action is not Action.DEATH:
        offset += np.linspace(0, 1, len(track))[:, None] * (stray[-1] - stray[0])
    if action is Action.RUN:
        # A run that travels may do so in surges, and the simulation supplies the pace.
        travels = np.linalg.norm(stray[-1] - stray[0]) > _TRAVEL * size
        offset = stray if travels else offset + (stray - offset).mean(0)
    furthest = np.linalg.norm(stray - offset, axis=1).max()
    offset += (stray - offset) * max(0.0, 1 - _LEASH.get(action, _SHORT_LEASH) * size / max(furthest, 1e-9))
    lowest = track[..., 2].min(1)
    if action is Action.DEATH:
        # A body rests on its bulk; a hat or a heel may dig in.
        lowest = lowest + (np.quantile(track[..., 2], 0.04, axis=1) - lowest) * np.linspace(0, 1, len(track))
        hover = max(0.0, float(track[-1, :, 2].min())) * np.linspace(0, 1, len(track)) ** 2
    else:
        hover = np.full(len(track), max(0.0, float(lowest.min())))
    return np.column_stack([-offset, np.maximum(-hover, -lowest)])


def flight_correction(track: Floats, height: float) -> Floats:
    """For each pose, how far to lower him. A toy's bounce would be a leap on longer legs."""
    lowest = np.maximum(track[..., 2].min(1), 0)
    return np.asarray(lowest * max(0.0, 1 - _FLIGHT * height / max(lowest.max(), 1e-9)))


def measure_stride(track: Floats, size: float) -> float:
    """The ground that one cycle covers: as far as the root travels, or as fast as planted feet slide back."""
    travel = float(np.linalg.norm(track[-1, :, :2].mean(0) - track[0, :, :2].mean(0)))
    if travel > _TRAVEL * size:
        return travel
    steps, lowest = np.arange(len(track) - 1), track[:-1, :, 2].argmin(1)
    before, after = track[steps, lowest], track[steps + 1, lowest]
    slide = (before - after)[:, 0] * len(steps)
    backward = slide[(slide > 0.1 * size) & (before[:, 2] <= np.median(before[:, 2]) + 0.01 * size)]
    if len(backward) == 0:
        return size
    return float(np.clip(np.median(backward), 0.5 * size, 3 * size))


def measure_strike(track: Floats) -> float:
    """The phase at which the blow lands: when what moves fastest is also well ahead of him."""
    speed = np.linalg.norm(np.diff(track, axis=0), axis=-1)
    force = (speed * np.maximum(track[1:, :, 0], 0) ** 2).max(1)
    return float(np.argmax(force) + 1) / len(force) % 1 if force.max() > 1e-6 else 0.5


def stand_in(action: Action, poses: int, body: Floats) -> Floats:
    """(poses, 4, 4): a motion of the whole standing body, for an action that the model has no clip for."""
    phase = np.linspace(0, 1, poses)
    length, width, height = np.ptp(body, axis=0)
    angles, shift = np.zeros((poses, 3)), np.zeros((poses, 3))
    if action is Action.RUN:
        angles[:, 2] = 4 * np.sin(2 * np.pi * phase)
    elif action is Action.ATTACK:
        thrust = np.interp(phase, (0, 0.35, 0.5, 0.62, 1), (0, -0.5, 1, 0.8, 0))
        angles[:, 1], shift[:, 0] = 16 * thrust * height / max(height, length), 0.12 * height * thrust
    elif action is Action.PAIN:
        recoil = np.sin(np.pi * phase**0.6)
        angles[:, 1], shift[:, 0] = -10 * recoil * height / max(height, length), -0.04 * height * recoil
    elif action is Action.DEATH:
        fall = np.interp(phase, (0, 0.75, 0.87, 1), (0, 1, 0.96, 1)) ** 2
        # A vehicle overturns, an animal falls on its side, and a man on his back.
        if min(length, width) > 1.1 * height:
            angles[:, 2], shift[:, 1] = 180 * fall, 0.2 * height * fall
        elif length > max(1.5 * width, 0.7 * height):
            angles[:, 2], shift[:, 1] = 90 * fall, 0.4 * height * fall
        else:
            angles[:, 1], shift[:, 0] = -90 * fall, 0.2 * height * fall
    rotations = rotation_from_angles(angles)
    shift[:, 2] = -(rotations[:, 2] @ body.T).min(1) if action is not Action.IDLE else 0
    if action is Action.DEATH:
        bulk = np.quantile(rotations[-1, 2] @ body.T, 0.04) + shift[-1, 2]
        shift[:, 2] -= bulk * phase**2
    return affine(rotations, shift)
