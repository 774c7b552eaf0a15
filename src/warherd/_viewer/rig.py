"""The strategy camera. It orbits a point on the field, and eases toward wherever it is sent."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._render import Camera, Ground
from warherd._render.camera import Size

_EYE_HEIGHT = 1.7
_NEAREST = 3.0
_PITCHES = (0.0, 89.0)
_STEEP = 60
_EASING = 0.09  # seconds
_X, _Y, _DISTANCE, _FACING, _PITCH = range(5)


class Rig:
    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self.following: int | None = None  # a herd
        self._goal = np.array([0, 0, 100, 90, 35], np.float64)
        self.snap()

    @property
    def is_moving(self) -> bool:
        return bool((self._pose != self._goal).any())

    def set_ground(self, ground: Ground) -> None:
        self.ground = ground
        self.track(self._goal[:2])
        self._place()

    def snap(self) -> None:
        self._pose = self._goal.copy()
        self._place()

    def update(self, seconds: float) -> None:
        if not self.is_moving:
            return
        self._pose += (self._goal - self._pose) * -math.expm1(-seconds / _EASING)
        near_enough = np.array([*[self._goal[_DISTANCE] * 5e-4] * 3, 0.03, 0.03])
        if (np.abs(self._goal - self._pose) < near_enough).all():
            self._pose = self._goal.copy()
        self._place()

    def pan(self, right: float, ahead: float) -> None:
        """In distances from the eye to the point it orbits, so that it feels the same from any height."""
        facing, reach = math.radians(self._pose[_FACING]), max(self._pose[_DISTANCE], 12)
        east, north = math.cos(facing), math.sin(facing)
        self.look_at(self._goal[:2] + reach * np.array([ahead * east + right * north, ahead * north - right * east]))

    def look_at(self, point: ArrayLike) -> None:
        self.following = None
        self.track(point)

    def track(self, point: ArrayLike) -> None:
        half = np.array(self.ground.size) / 2
        self._goal[:2] = np.clip(point, -half, half)

    def turn(self, facing: float, pitch: float) -> None:
        self._goal[_FACING] += facing
        self._goal[_PITCH] = np.clip(self._goal[_PITCH] + pitch, *_PITCHES)

    def face(self, degrees: float) -> None:
        """By the shorter way round."""
        self.turn((degrees - self._goal[_FACING] + 180) % 360 - 180, 0)

    def zoom(self, factor: float, toward: ArrayLike | None = None) -> None:
        """Scale the distance. The place `toward` stays where it is in the picture."""
        distance = np.clip(self._goal[_DISTANCE] * factor, _NEAREST, 2.5 * max(*self.ground.size, 40))
        if toward is not None and self.following is None:
            # The pivot is on the same ray, as far above the ground as the point that is orbited.
            place, eye = np.asarray(toward, np.float64), np.array(self.camera.eye)
            drop = max(eye[2] - float(self.ground.height(*place)), _EYE_HEIGHT)
            pivot = place + (eye[:2] - place) * _EYE_HEIGHT / drop
            self.track(pivot + (self._goal[:2] - pivot) * distance / self._goal[_DISTANCE])
        self._goal[_DISTANCE] = distance

    def show(self, points: NDArray[np.float64], size: Size, pitch: float) -> None:
        """Take in (n, 2) points, with room round them for the panels, and from higher up if hills would hide any."""
        spots = np.column_stack([points, self.ground.height(*points.T)])
        while True:
            camera = Camera.framing(spots, size, facing=self._goal[_FACING], pitch=pitch)
            if pitch >= _STEEP or not self._is_hidden(spots[:: len(spots) // 500 + 1], camera):
                break
            pitch += 10
        self.look_at(camera.target[:2])
        self._goal[_DISTANCE], self._goal[_PITCH] = max(1.25 * camera.distance, 25), pitch

    def show_field(self, size: Size) -> None:
        self.show(np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]]) * self.ground.size / 2, size, 55)

    def stand(self) -> None:
        """Come down to a soldier's eyes."""
        self._goal[_DISTANCE], self._goal[_PITCH] = 14, 2

    def _is_hidden(self, spots: NDArray[np.float64], camera: Camera) -> bool:
        along = np.geomspace(0.01, 1, 24)[:, None, None]
        x, y, z = np.moveaxis(spots + along * (camera.eye - spots), 2, 0)
        # The slack allows for rocks, which stand above the ground.
        return bool((self.ground.height(x, y) - spots[:, 2] > 0.6 * (z - spots[:, 2]) + _EYE_HEIGHT).any())

    def _place(self) -> None:
        x, y, distance, facing, pitch = self._pose.tolist()
        target = (x, y, float(self.ground.height(x, y)) + _EYE_HEIGHT)
        east, north, up = Camera.orbit(target, distance, facing=facing, pitch=pitch).eye
        self.camera = Camera((east, north, max(up, float(self.ground.height(east, north)) + _EYE_HEIGHT)), target)
