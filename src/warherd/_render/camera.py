"""Where the picture is taken from. Metres and degrees; pixels count from the top left corner."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._schema.errors import InputError

Point = tuple[float, float, float]
Size = tuple[int, int]

FARTHEST = 1e6


@dataclass(frozen=True)
class Camera:
    """An eye that looks at a target, upright. Looking straight down, north is up."""

    eye: Point
    target: Point
    fov: float = 40.0  # from the top of the picture to the bottom

    def __post_init__(self) -> None:
        for name in ("eye", "target"):
            point = tuple(float(value) for value in getattr(self, name))
            if len(point) != 3 or not all(abs(value) <= FARTHEST for value in point):
                raise InputError(f"a camera's {name} must be three numbers within {FARTHEST:,.0f} m, not {point}")
            object.__setattr__(self, name, point)
        if self.distance < 1e-6:
            raise InputError("a camera's eye and target must differ")
        if not 1 <= self.fov <= 150:
            raise InputError(f"a camera's fov must be from 1 to 150 degrees, not {self.fov}")

    @classmethod
    def orbit(cls, target: Point, distance: float, *, facing: float, pitch: float, fov: float = 40.0) -> "Camera":
        """Looking at `target` from `distance`, toward `facing` (0 east, 90 north) and `pitch` degrees downward."""
        across, down = math.radians(facing), math.radians(pitch)
        back = distance * math.cos(down)
        x, y, z = target
        return cls(
            (x - back * math.cos(across), y - back * math.sin(across), z + distance * math.sin(down)), target, fov
        )

    @classmethod
    def framing(
        cls, points: ArrayLike, size: Size, *, facing: float = 90.0, pitch: float = 35.0, fov: float = 40.0
    ) -> "Camera":
        """The nearest camera that looks at the middle of (n, 3) points and sees them all, with a small margin."""
        cloud = np.asarray(points, np.float64).reshape(-1, 3)
        middle = (cloud.min(axis=0) + cloud.max(axis=0)) / 2
        target = (middle[0], middle[1], middle[2])
        seen = (cloud - middle) @ cls.orbit(target, 1, facing=facing, pitch=pitch).axes().T
        slope = 0.92 * math.tan(math.radians(fov) / 2) * np.array([size[0] / size[1], 1])
        distance = float((np.abs(seen[:, :2]) / slope - seen[:, 2:]).max())
        return cls.orbit(target, max(distance, 5.0), facing=facing, pitch=pitch, fov=fov)

    @property
    def distance(self) -> float:
        return math.dist(self.eye, self.target)

    def axes(self) -> NDArray[np.float64]:
        """Rows: right, up and forward."""
        x, y, z = ((to - start) / self.distance for start, to in zip(self.eye, self.target, strict=True))
        level = math.hypot(x, y)
        east, north = (x / level, y / level) if level > 1e-9 else (0.0, 1.0)
        return np.array([[north, -east, 0.0], [-z * east, -z * north, level], [x, y, z]])

    def focal(self, size: Size) -> float:
        """Pixels that one metre spans at a depth of one metre."""
        return size[1] / 2 / math.tan(math.radians(self.fov) / 2)

    def project(self, points: ArrayLike, size: Size) -> NDArray[np.float64]:
        """(..., 3) points to pixel x, pixel y and depth. Where the depth is not above 0, the pixel is NaN."""
        seen = (np.asarray(points, np.float64) - self.eye) @ self.axes().T
        depth = seen[..., 2]
        scale = self.focal(size) / np.where(depth > 0, depth, np.nan)
        return np.stack([size[0] / 2 + seen[..., 0] * scale, size[1] / 2 - seen[..., 1] * scale, depth], axis=-1)

    def ray(self, pixel: tuple[float, float], size: Size) -> NDArray[np.float64]:
        """The unit vector from the eye through a pixel."""
        direction = np.array([pixel[0] - size[0] / 2, size[1] / 2 - pixel[1], self.focal(size)]) @ self.axes()
        return np.asarray(direction / np.linalg.norm(direction))
