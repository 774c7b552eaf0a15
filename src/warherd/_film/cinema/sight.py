"""What a low camera has in its way: men, trees and banners, taken as posts; and the land, rocks and masonry."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from warherd._film.camera_path import LOWEST_EYE, Site
from warherd._film.castle_sight import Fallen
from warherd._film.cinema.crowd import Crowd, Marks
from warherd._film.cinema.shot import in_picture
from warherd._render.castle.battlements import WALKWAY
from warherd._render.noise import Floats

_BANNER = 5.2, 1.0  # height and girth. Its place is known only to a metre or so
_CROWN = 0.3  # a tree's girth, as a share of its height
_ARMS_LENGTH = 1.2  # between the eye and a post
_OVERHEAD = 0.8  # and over one, for raised weapons
_ALONG = np.linspace(0.08, 1, 24)[:, None]
_BESIDE = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)])
_OVER_WALLS = 2.0
_STEP = 1.5


@dataclass(frozen=True)
class Posts:
    feet: Floats  # [glance, post, xyz]
    height: Floats  # [glance, post]. 0 when it is not there
    girth: Floats
    man: NDArray[np.intp]  # his number in the crowd, or -1

    @classmethod
    def among(cls, crowd: Crowd, trees: Floats) -> "Posts":
        """`trees` are rows of x, y, z and height."""
        upright, (glances, banners, _) = crowd.upright, crowd.banners.shape
        men = np.flatnonzero(upright.any(axis=0))
        fixed = np.append(np.full(banners, _BANNER[0]), trees[:, 3])
        return cls(
            np.concatenate([crowd.feet[:, men], crowd.banners, np.tile(trees[:, :3], (glances, 1, 1))], axis=1),
            np.hstack([upright[:, men] * crowd.height[men], np.tile(fixed, (glances, 1))]),
            np.concatenate([crowd.girth[men], np.full(banners, _BANNER[1]), _CROWN * trees[:, 3]]),
            np.append(men, np.full(len(fixed), -1)),
        )

    def near(self, places: Floats, reach: float) -> "Posts":
        """Those that come within reach of a place, which has a row for each glance."""
        offsets = self.feet[..., :2] - places[:, None, :2]
        kept = ((offsets**2).sum(axis=-1) < (reach + self.girth) ** 2).any(axis=0)
        return Posts(self.feet[:, kept], self.height[:, kept], self.girth[kept], self.man[kept])

    def shown(self, glance: int, eyes: Floats, man: int, feet: Floats, height: float, down: float = 0.0) -> Floats:
        """For each eye, the share of a man that no post hides. As he goes `down`, to 1, he grows low and long."""
        half, height = height * (0.1 + 0.25 * down), height * (1 - 0.55 * down)
        toward, offsets = eyes[:, :2] - feet[:2], self.feet[glance, :, :2] - feet[:2]
        distance = np.hypot(*toward.T)[:, None].clip(1e-3)
        toward = toward / distance
        along, aside = toward @ offsets.T, (toward[:, ::-1] * (1, -1)) @ offsets.T
        counts = (self.height[glance] > 0) & (self.man != man)
        # Others step into a falling man's place, and hide him even from a little behind it.
        between = (along > -0.5 * down * self.girth) & (along < distance) & (np.abs(aside) < self.girth + half)
        views, posts = np.nonzero(between & counts)
        along, aside = (along[views, posts] / distance[views, 0]).clip(0), aside[views, posts]
        tops = self.feet[glance, posts, 2] + self.height[glance, posts]
        hidden = ((tops - eyes[views, 2] * along) / (1 - along) - feet[2]) / height
        shares = np.zeros((3, len(eyes)))
        for share, stripe in zip(shares, (-half, 0, half), strict=True):
            covers = np.abs(aside - stripe * (1 - along)) < self.girth[posts]
            np.maximum.at(share, views[covers], hidden[covers])
        return np.asarray(1 - shares.clip(0, 1).mean(axis=0))

    def touch(self, glances: NDArray[np.intp], eyes: Floats) -> Marks:
        """For each path of the eye, [path, glance, xyz], whether it comes too near to a post."""
        touched = np.zeros(len(eyes), bool)
        for glance, eye in zip(glances, eyes.swapaxes(0, 1), strict=True):
            feet, height = self.feet[glance], self.height[glance]
            apart = (eye[:, :1] - feet[:, 0]) ** 2 + (eye[:, 1:2] - feet[:, 1]) ** 2
            under = feet[:, 2] + height + _OVERHEAD - eye[:, 2:]
            room = self.girth + _ARMS_LENGTH + under.clip(0, 1)
            touched |= ((apart < room**2) & (under > 0) & (height > 0)).any(axis=1)
        return touched

    def clutter(self, glance: int, eyes: Floats, target: Floats, fov: float, size: tuple[int, int]) -> Floats:
        """For each eye, about what share of the picture is taken by what is much nearer than the target."""
        height, targets = self.height[glance], np.broadcast_to(target, eyes.shape)
        across, up, depth = in_picture(self.feet[glance] + height[:, None] * (0, 0, 1), eyes, targets, fov, size).T
        metre = 1 / (depth.clip(0.3) * np.tan(np.radians(fov / 2)))
        half = self.girth[:, None] * metre * size[1] / size[0]
        width = (across + half).clip(-1, 1) - (across - half).clip(-1, 1)
        areas = width * (up.clip(-1, 1) - (up - height[:, None] * metre).clip(-1, 1)) / 4
        nearness = 1 - depth / np.linalg.norm(targets - eyes, axis=1)
        # A pole or a tree is in the way at a greater distance than a man, who is part of the scene.
        weights = np.where(self.man[:, None] < 0, nearness + 0.3, 2.5 * nearness - 0.4).clip(0, 1.5)
        return np.asarray((areas * weights * (depth > 0.1)).sum(axis=0))


def hidden_by_land(site: Site, eyes: Floats, points: Floats, fallen: Fallen) -> Marks:
    """For each eye, whether the land, a rock or masonry hides its point."""
    line = points[:, None] + (eyes - points)[:, None] * _ALONG
    land, walls = _solid(site, line, fallen)
    # Battlements stand where a wall's top ends.
    edges = np.diff(walls, append=walls[:, -1:]) < -_STEP
    return np.asarray((line[..., 2] < np.maximum(land, walls + WALKWAY.merlon * edges) + 0.1).any(axis=1))


def cramped(site: Site, eyes: Floats) -> Marks:
    """For each eye, whether it is in or hard by those. A breach is full of rubble, and a broken gate has its arch."""
    land, walls = _solid(site, eyes[:, None] + _BESIDE, None)
    return np.asarray((eyes[:, 2:] < np.maximum(land + LOWEST_EYE, walls + _OVER_WALLS)).any(axis=1))


def _solid(site: Site, points: Floats, fallen: Fallen) -> tuple[Floats, Floats]:
    """The tops of the land with its rocks, and of the castle, at [view, point]."""
    places = points[..., :2]
    cover = site.cover(places.reshape(-1, 2), trees=False).reshape(places.shape[:2])
    walls = site.castle.tops(places, fallen) if site.castle.features else np.full(cover.shape, -1e6)
    return site.ground.height(places[..., 0], places[..., 1]) + cover, walls
