"""What every shader knows of one picture: the camera, the moment and the air."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._render.camera import Camera, Size
from warherd._render.noise import Floats

_FIELDS = {
    "right": 3,
    "focal": 1,
    "up": 3,
    "near": 1,
    "forward": 3,
    "haze": 1,  # per metre
    "eye": 3,
    "horizon": 1,
    "size": 2,
    "seconds": 1,
    "fraction": 1,
    "marks": 4,  # the offset of that map's corner, and 1 over its side
}
VIEW = np.dtype([(name, "<f4", (width,)) for name, width in _FIELDS.items()])
_MEMBERS = "".join(f"    {name}: {'f32' if width == 1 else f'vec{width}f'},\n" for name, width in _FIELDS.items())

VIEWING = f"struct View {{\n{_MEMBERS}}}\n", "view.wgsl"


class View:
    def __init__(self, camera: Camera, size: Size, altitude: float) -> None:
        self.size = size
        self.eye = np.array(camera.eye)
        self.distance = camera.distance
        self.axes = camera.axes()
        self.focal = camera.focal(size)
        self.altitude = max(altitude, 0.0)
        right, up, forward = self.axes
        edges = [
            side * self.focal * axis + extent / 2 * forward
            for axis, extent in zip((right, up), size, strict=True)
            for side in (-1, 1)
        ]
        self._inward = np.array([edge / np.linalg.norm(edge) for edge in edges]).T

    def sees(self, centres: Floats, radii: Floats | float) -> NDArray[np.bool_]:
        """Which spheres reach into the picture."""
        return np.asarray(((centres - self.eye) @ self._inward).min(axis=1) > -radii)

    def sees_boxes(self, middles: Floats, extents: Floats) -> NDArray[np.bool_]:
        """Which upright boxes may reach into the picture."""
        return np.asarray(((middles - self.eye) @ self._inward + extents @ np.abs(self._inward)).min(axis=1) > 0)

    def steepest_descent(self) -> float:
        """The most that any ray in the picture falls, for each metre along it."""
        lowest = np.arcsin(np.clip(-self.axes[2][2], -1, 1)) + np.arctan(self.size[1] / 2 / self.focal)
        return float(np.sin(np.clip(lowest, 1e-3, np.pi / 2)))

    def sees_beyond(self, half: float, floor: float) -> bool:
        """Whether any ray may miss a level square that reaches `half` each way from the origin, at height `floor`."""
        right, up, forward = self.axes
        corners = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) * self.size / 2
        rays = self.focal * forward + corners @ np.array([right, up])
        if rays[:, 2].max() >= 0 or self.altitude == 0:
            return True
        landings = self.eye[:2] + rays[:, :2] * ((floor - self.eye[2]) / rays[:, 2:])
        return bool(max(np.abs(landings).max(), np.abs(self.eye[:2]).max()) >= half)

    def row(self, seconds: float, fraction: float, horizon: float, sight: float) -> NDArray[Any]:
        """`sight` is how many metres of air hide half of what is behind them."""
        row = np.zeros(1, VIEW)
        row["right"], row["up"], row["forward"] = self.axes
        row["eye"], row["size"], row["focal"] = self.eye, self.size, self.focal
        # OpenGL gains nothing from reversed depth, so the near plane keeps as far off as it can.
        row["near"] = max(0.1, 0.05 * self.altitude)
        row["haze"] = 1 / sight
        row["seconds"], row["fraction"], row["horizon"] = seconds, fraction, horizon
        return row
