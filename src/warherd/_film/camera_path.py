"""Carrying the camera: from a path of poses to smooth cameras that stay above the land and what stands on it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from warherd._film.castle_sight import CastleSight, Fallen
from warherd._render import Camera, Ground, Works
from warherd._render.camera import Size
from warherd._render.light import light_of
from warherd._render.noise import Floats
from warherd._render.outlines import contains, nearest_on
from warherd._render.scatter import Scatter
from warherd._render.structures import crag_height
from warherd._schema.scenery import Scenery

# A pose is a row of six: the spot looked at, the logarithm of the distance, facing and pitch in degrees, and how far
# above the ground those who are looked at stand.
POSE = 6
X, Y, ZOOM, FACING, PITCH, LIFT = range(POSE)
POSES_PER_SECOND = 10
LOWEST_EYE = 0.5
CHEST_HEIGHT = 1.1
_HEADROOM = 2.6  # over a rider's head
_TREE_TOPS = 11.0
_OVER_THE_SHOULDER = 31.0  # degrees: with the light right behind it, a camera sees no shadows
_CLEAR_IN_FOG = 50.0
# Points that must be in the open, as shares of the way from the target back to the eye, and to its side.
_ALONG = np.concatenate([np.linspace(0.3, 1, 12), np.tile(np.linspace(0.55, 1, 5), 2)])
_ASIDE = np.repeat([0, -1, 1], [12, 5, 5]) * (0.04 + 0.3 * (1 - _ALONG))

Path = Callable[[int], Camera]  # by the film's frame


@dataclass(frozen=True)
class Site:
    scenery: Scenery
    ground: Ground
    size: Size

    @cached_property
    def castle(self) -> CastleSight:
        return CastleSight(Works(self.scenery, self.ground))

    @cached_property
    def trees(self) -> Floats:
        """Rows of x, y, z and height. Boulders are among them."""
        return np.asarray(Scatter(self.scenery, self.ground).rows[:, :4])

    @cached_property
    def sun_behind(self) -> float:
        """The facing that sees soldiers best lit: with the sun or the moon over the camera's shoulder."""
        east, north, _ = light_of(self.scenery.scene).sun
        return float(np.degrees(np.arctan2(-north, -east))) + _OVER_THE_SHOULDER

    @property
    def clear_distance(self) -> float:
        """The farthest that a camera may be from what it is to show plainly."""
        return _CLEAR_IN_FOG if self.scenery.scene.weather == "fog" else np.inf

    def against_light(self, facings: Floats) -> Floats:
        """From 0 to 2."""
        return np.asarray(1 - np.cos(np.radians(facings - self.sun_behind)))

    def framing(self, outline: Floats, facing: float, pitch: float) -> Floats:
        """The pose that sees every soldier within an outline."""
        feet = np.column_stack([outline, self.ground.height(*outline.T)])
        points = np.concatenate([feet + offset for offset in ((-1.5, -1.5, 0), (1.5, 1.5, 0), (0, 0, 3))])
        points[-len(feet) :, 2] += self.castle.works.lift(*outline.T)
        camera = Camera.framing(points, self.size, facing=facing, pitch=pitch)
        x, y, z = camera.target
        aside = abs(z - float(self.ground.height(x, y)) - CHEST_HEIGHT)
        return np.array([x, y, np.log(camera.distance + 3 * aside), facing, pitch, 0])

    def cover(self, points: Floats, *, trees: bool = True) -> Floats:
        """The height of the trees, rocks and lone walls at (n, 2) points."""
        heights = np.zeros(len(points))
        for number, feature in enumerate(self.scenery.features):
            if number in self.castle.features or (feature.type == "forest" and not trees):
                continue
            outline = feature.outline
            near = np.flatnonzero(((points >= outline.min(axis=0)) & (points <= outline.max(axis=0))).all(axis=1))
            near = near[contains(outline, points[near])] if len(near) else near
            if feature.type == "water" or not len(near):
                continue
            if feature.type == "rock":
                # The most that a crag rises at each depth from its foot. On a hillside it juts out as well.
                tall, depth = crag_height(outline), nearest_on(outline, points[near])[1]
                tops = 1.5 * tall * (1 - np.exp(-2.6 * depth / tall)) + (not self.ground.flat) * np.minimum(depth, 16)
            else:
                tops = _TREE_TOPS if feature.type == "forest" else feature.height + 1
            heights[near] = np.maximum(heights[near], tops)
        return heights

    def lift(self, eyes: Floats, targets: Floats, fallen: Fallen = None) -> Floats:
        """How far each eye must rise to see its target, and to either side of it, over whatever lies between."""
        back = eyes - targets
        aside = back[:, [1, 0, 2]] * (1, -1, 0)
        sight = targets[:, None] + back[:, None] * _ALONG[:, None] + aside[:, None] * _ASIDE[:, None]
        cover = self.cover(sight[..., :2].reshape(-1, 2)).reshape(sight.shape[:2])
        headroom = np.maximum(_HEADROOM, 0.16 * np.linalg.norm(aside, axis=1, keepdims=True))
        tops = self.ground.height(sight[..., 0], sight[..., 1]) + cover + headroom * _ALONG
        # The trees that stand round a target in a forest cannot be helped.
        tops -= self.cover(targets[:, :2])[:, None] * (1 - _ALONG)
        lifts = ((tops - sight[..., 2]) / _ALONG).max(axis=1).clip(0)
        return np.asarray(np.maximum(lifts, self.castle.lift(eyes, targets, fallen)))

    def sight_lines(self, poses: Floats, heights: Floats | None = None) -> tuple[Floats, Floats]:
        """Eyes and targets."""
        heights = self.ground.height(poses[:, X], poses[:, Y]) if heights is None else heights
        targets = np.column_stack([poses[:, :2], heights + poses[:, LIFT] + CHEST_HEIGHT])
        forward = forward_of(poses[:, FACING], poses[:, PITCH])
        return targets - forward * np.exp(poses[:, ZOOM, None]), targets

    def above_ground(self, eye: Floats, target: Floats, fov: float = 40.0) -> Camera:
        x, y, z = eye.tolist()
        z = max(z, float(self.ground.height(x, y)) + LOWEST_EYE)
        if np.linalg.norm(target - (x, y, z)) < 1e-3:
            target = target + np.array([0, 0.01, 0])
        return Camera((x, y, z), (target[0], target[1], target[2]), fov)


def forward_of(facings: Floats, pitches: Floats) -> Floats:
    """Unit vectors, from degrees."""
    facing, pitch = np.radians(facings), np.radians(pitches)
    return np.stack([np.cos(facing) * np.cos(pitch), np.sin(facing) * np.cos(pitch), -np.sin(pitch)], axis=-1)


def carry(site: Site, poses: Floats, fps: float, fallen: Fallen = None) -> Path:
    """`poses` come at POSES_PER_SECOND of the film, and `fallen` has a row for each."""
    eyes, targets = site.sight_lines(poses, smoothed(site.ground.height(poses[:, X], poses[:, Y]), 0.4))
    eyes[:, 2] += smooth_ceiling(site.lift(eyes, targets, fallen), 0.6)
    rows = _extended(np.hstack([eyes, targets]), 3)

    def camera(frame: int) -> Camera:
        whole, t = divmod(min(frame / fps * POSES_PER_SECOND, len(poses) - 1), 1)
        # A cubic B-spline, so that the camera's speed does not step from one pose to the next.
        weights = np.array([(1 - t) ** 3, 3 * t**3 - 6 * t**2 + 4, 3 * (t + t**2 - t**3) + 1, t**3]) / 6
        row = weights @ rows[int(whole) + 2 : int(whole) + 6]
        return site.above_ground(row[:3], row[3:])

    return camera


def smoothed(values: NDArray[Any], seconds: float) -> Floats:
    """Blurred along the film. The ends keep their values and their speed."""
    reach = max(1, round(3 * seconds * POSES_PER_SECOND))
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / (seconds * POSES_PER_SECOND)) ** 2)
    return np.asarray(sliding_window_view(_extended(values, reach), len(weights), axis=0) @ (weights / weights.sum()))


def smooth_ceiling(values: Floats, seconds: float) -> Floats:
    """A smooth curve that is nowhere below the values."""
    reach = max(1, round(2 * seconds * POSES_PER_SECOND))
    highest = sliding_window_view(np.pad(values, 2 * reach, "edge"), 2 * reach + 1).max(axis=1)
    weights = np.hanning(2 * reach + 1)
    return np.asarray(sliding_window_view(highest, len(weights)) @ (weights / weights.sum()))


def _extended(values: NDArray[Any], rows: int) -> NDArray[Any]:
    return np.pad(values, [(rows, rows), *[(0, 0)] * (values.ndim - 1)], "reflect", reflect_type="odd")
