"""What lies between two cuts."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from warherd._film.clock import Clock
from warherd._render.noise import Floats

# A move of the camera in a second, as shares of its distance: toward its subject, to the right, and up.
Dolly = tuple[float, float, float]


@dataclass(frozen=True)
class Slot:
    """A shot's place in the film, in its seconds."""

    start: float
    end: float
    clock: Clock

    @property
    def length(self) -> float:
        return self.end - self.start

    @cached_property
    def span(self) -> tuple[float, float]:
        """In the battle's seconds."""
        first, last = self.clock.battle_seconds([self.start, self.end]).tolist()
        return first, last

    @property
    def middle(self) -> float:
        """Of the battle."""
        return float(self.clock.battle_seconds((self.start + self.end) / 2))


@dataclass(frozen=True)
class Shot:
    topic: str
    slot: Slot
    eye: Floats  # half way through, as is the target
    target: Floats
    fov: float
    travel: Floats  # of the eye, in a second of film
    # What carries both along with their subject: a polynomial in the battle's seconds from the middle, as [power, xyz].
    track: Floats = field(default_factory=lambda: np.zeros((1, 3)))

    @property
    def pitch(self) -> float:
        back = self.eye - self.target
        return float(np.degrees(np.arctan2(back[2], np.hypot(*back[:2]))))

    def at(self, film: ArrayLike) -> tuple[Floats, Floats]:
        """Eyes and targets."""
        seconds, slot = np.asarray(film, np.float64)[..., None], self.slot
        carried = (slot.clock.battle_seconds(seconds) - slot.middle) ** np.arange(len(self.track)) @ self.track
        return self.eye + carried + self.travel * (seconds - (slot.start + slot.end) / 2), self.target + carried

    def jumps_to(self, eyes: Floats, targets: Floats, fov: float) -> Floats:
        """For each view, from 0 to 1: how much a cut to it would look like a jolt of this one."""
        eye, target = self.at(self.slot.end)
        old, new = target - eye, targets - eyes
        old_size = np.linalg.norm(old) * np.tan(np.radians(self.fov / 2))
        sizes = np.linalg.norm(new, axis=-1) * np.tan(np.radians(fov / 2))
        turn = np.abs(np.angle((new[..., 0] + 1j * new[..., 1]) / complex(*old[:2]), deg=True))
        change = np.maximum(turn / 32, np.abs(np.log(sizes / old_size)) / np.log(1.7))
        elsewhere = np.linalg.norm(targets - target, axis=-1) / (3 * old_size)
        return np.asarray(np.where(np.maximum(change, elsewhere) < 1, 1, 0.12 * (1.6 - change).clip(0)))


def travel_of(dolly: Dolly, forward: Floats, distance: float | Floats) -> Floats:
    level = forward * (1, 1, 0)
    return np.asarray(distance * (dolly[0] * level + dolly[1] * level[..., [1, 0, 2]] * (1, -1, 0) + (0, 0, dolly[2])))


def fov_for(fov: float, size: tuple[int, int]) -> float:
    """Wider in an upright picture, which would otherwise see too little to either side."""
    return float(
        min(2 * np.degrees(np.arctan(np.tan(np.radians(fov / 2)) * max(1, 1.3 * size[1] / size[0]) ** 0.6)), 90)
    )


def in_picture(points: Floats, eyes: Floats, targets: Floats, fov: float, size: tuple[int, int]) -> Floats:
    """[view, point, 3]: across and up, which are from -1 to 1 within the picture, and depth."""
    forward = targets - eyes
    forward = forward / np.linalg.norm(forward, axis=-1, keepdims=True)
    right = forward[:, [1, 0, 2]] * (1, -1, 0)
    right /= np.linalg.norm(right, axis=-1, keepdims=True)
    seen = (points - eyes[:, None]) @ np.stack([right, np.cross(right, forward), forward], axis=-1)
    slope = np.tan(np.radians(fov / 2)) * np.array([size[0] / size[1], 1])
    seen[..., :2] /= slope * np.maximum(seen[..., 2:], 1e-3)
    return np.asarray(seen)


def filled(seen: Floats) -> Floats:
    """For each view, the share of the picture's parts that have one of the points in them."""
    inside = (np.abs(seen[..., :2]) < 1).all(axis=-1)
    cells = ((seen[..., :2].clip(-1, 0.999) + 1) * (6, 4)).astype(np.intp) @ (1, 12)
    taken = np.zeros((len(seen), 97), bool)
    np.put_along_axis(taken, np.where(inside, cells, 96), True, axis=1)
    return np.asarray(taken[:, :96].mean(axis=1))
