"""How loud a place is to the camera, and on which side."""

import math

import numpy as np

from warherd._render.camera import Camera
from warherd._render.noise import Floats

_CLOSE = 6.0  # metres, within which nearer is little louder
_FALL = 0.85  # a little less than nature's 1, so that a wide shot is not mute
_WIDTH, _WIDEST = 1.6, 0.85  # the picture's edge is well to the side, but nothing is in one ear alone
_USUAL_LENS = math.tan(math.radians(20))


class Ear:
    def __init__(self, camera: Camera) -> None:
        self.eye, self._right = np.array(camera.eye), camera.axes()[0]
        # A long lens brings the sound nearer too.
        self._zoom = min(max(math.tan(math.radians(camera.fov) / 2) / _USUAL_LENS, 0.35), 1)

    def hears(self, places: Floats) -> tuple[Floats, Floats]:
        """For (n, 3) places: how far each seems, and the (n, 2) share of its power in the left ear and the right."""
        offsets = places - self.eye
        metres = np.sqrt(np.einsum("ij,ij->i", offsets, offsets)) + 1e-6
        side = (_WIDTH / self._zoom * (offsets @ self._right) / (metres + 1)).clip(-_WIDEST, _WIDEST)
        seeming = metres * self._zoom
        power = (_CLOSE / (_CLOSE + seeming)) ** (2 * _FALL)
        right = (1 + np.sin(side * (np.pi / 2))) / 2
        return seeming, np.stack([power * (1 - right), power * right], axis=1)
