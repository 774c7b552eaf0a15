"""The director's shots: where each looks, from how near, and from which side."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._film.camera_path import FACING, LIFT, PITCH, POSE, ZOOM, Path, Site, X, Y, carry, smoothed
from warherd._film.castle_sight import Face
from warherd._film.lookahead import Lookahead
from warherd._render.castle.states import FALL
from warherd._render.noise import Floats

_COMMON_RADIUS = 0.35
_WIDE_ORBIT = 1.2
_FAR = 1e5


@dataclass(frozen=True)
class Framing:
    distance: float  # for men of the common size
    pitch: float
    angles: tuple[float, ...]  # the facings that suit it, to either side of the herd's heading
    push: float  # the change of distance in a second, as a fraction
    orbit: float  # degrees a second


CHARGE = Framing(19, 14, (70, 80, 100, 110), -0.02, 1.5)
CLOSE = Framing(10.5, 24, (60, 80, 100, 120), -0.02, 3.5)
MEDIUM = Framing(22, 16, (20, 50, 70, 110, 130), -0.04, 2.5)
HIGH = Framing(44, 29, (30, 70, 110, 150), 0.03, 2.5)
MARCH = Framing(17, 11, (120, 140, 160), -0.02, 2)
VOLLEY = Framing(24, 12, (20, 30, 50), 0.01, 2)
FLIGHT = Framing(34, 18, (20, 50, 130), 0.02, 2)
FALLEN = Framing(13, 36, (0, 30, 60), 0.1, 3)
FAREWELL = Framing(9.5, 48, (0, 30), 0.45, 4)
# These look at a wall from outside, and their angles are from square on to it.
LADDERS = Framing(19, 11, (30, 40, 50), -0.02, 2)
BATTERING = Framing(20, 16, (20, 30, 40), -0.025, 2)
BREACH = Framing(29, 15, (10, 20, 30), -0.02, 1.5)
WIDE_PITCH = 15.0

Shot = Callable[[NDArray[np.intp]], Floats]  # poses, for some of the film's samples


@dataclass(frozen=True)
class Shooting:
    """A film's battle, sampled at POSES_PER_SECOND."""

    site: Site
    lookahead: Lookahead
    film: Floats  # each sample's second of the film
    battle: Floats  # and of the battle
    facings: list[float] = field(default_factory=list)  # of the shots so far

    def preview_at(self, second: float) -> int:
        return self.lookahead.nearest(float(np.interp(second, self.film, self.battle)))

    def herds_at(self, second: float) -> NDArray[Any]:
        return np.asarray(self.lookahead.herds[self.preview_at(second)])

    def fallen_at(self, second: float) -> NDArray[np.bool_]:
        return np.asarray(self.lookahead.falls <= np.interp(second, self.film, self.battle))

    def carried(self, poses: Floats, fps: float) -> Path:
        """The camera keeps clear of a wall until its last stone is down."""
        return carry(self.site, poses, fps, self.lookahead.falls + FALL <= self.battle[:, None])

    def bulk(self, herd: int) -> float:
        scenery = self.site.scenery
        return scenery.kinds[scenery.herds[herd].kind].radius / _COMMON_RADIUS

    def sampled(self, values: NDArray[Any], samples: NDArray[np.intp]) -> Floats:
        """[preview, column] at some samples."""
        return np.stack([np.interp(self.battle[samples], self.lookahead.seconds, each) for each in values.T], axis=1)

    def wide(self, middle: float, previous: float | None, nearness: float, push: float) -> Shot:
        """The armies, corner on, so that their lines run away into the picture, and leaning to where they meet."""
        herds = self.herds_at(middle)
        foremost = herds[np.argmin(self.gaps(middle) / (1 + herds["heat"]))]
        meeting = np.array([foremost["front_x"], foremost["front_y"]])
        outline = np.vstack([self.lookahead.steadfast[self.preview_at(middle)], meeting])
        offsets = outline - outline.mean(axis=0)
        length = np.linalg.eigh(offsets.T @ offsets)[1][:, -1]
        near = self.site.sun_behind if previous is None else previous
        facings, awkward = _about(np.degrees(np.arctan2(length[1], length[0])), (30, 40, 140, 150), near)
        poses = np.array([self.site.framing(outline, facing, WIDE_PITCH) for facing in facings])
        poses[:, ZOOM] = np.maximum(poses[:, ZOOM] + np.log(nearness), np.log(CLOSE.distance))
        # In fog it comes nearer, and to where they meet.
        beyond = (poses[:, ZOOM] - np.log(self.site.clear_distance)).clip(0)
        poses[:, ZOOM] -= beyond
        poses[:, :2] += (1 - 0.85 * np.exp(-2 * beyond[:, None])) * (meeting - poses[:, :2])
        eyes, targets = self.site.sight_lines(poses)
        targets[:, :2], targets[:, 2] = meeting, self.site.castle.works.level(*meeting) + 2
        hidden = np.minimum(self.site.lift(eyes, targets, self.fallen_at(middle)) / np.exp(poses[:, ZOOM]), 0.5)
        pose = self._best(poses, awkward + 4 * hidden + self.site.against_light(facings), middle, previous, _WIDE_ORBIT)
        if foremost["heat"]:
            pose = self._leaning_to(meeting, pose)
        return lambda samples: self._drifting(pose, samples, middle, push, _WIDE_ORBIT)

    def on_spot(
        self, middle: float, previous: float, framing: Framing, herd: int, spot: str, follows: tuple[float, float]
    ) -> Shot:
        """The herd's "front" or "hot" spot at `middle`. Between the seconds of `follows`, it moves with the herd."""
        preview = self.preview_at(middle)
        track, then = self.lookahead.herds[:, herd], self.lookahead.herds[preview, herd]
        whole = self.site.framing(self.lookahead.steadfast[preview], previous, framing.pitch)[ZOOM]
        zoom = min(np.log(self._distance(framing) * self.bulk(herd) ** 0.4), max(whole, np.log(9)))
        facings, awkward = _about(np.degrees(track["heading"][max(preview - 2, 0)]), framing.angles, previous)
        x, y, lift = (then[f"{spot}_{axis}"] for axis in ("x", "y", "lift"))
        poses = np.array([(x, y, zoom, facing, framing.pitch, lift) for facing in facings])
        pose = self._best(poses, awkward + self._banners_in_the_way(poses, middle), middle, previous, framing.orbit)
        orbit = framing.orbit * (1 if pose[FACING] >= previous else -1)
        shift = np.stack([track[axis] - then[axis] for axis in ("x", "y", "lift")], axis=1)
        if self.site.scenery.herds[herd].risen:
            shift[:] = 0  # the middle of the raised leaps about as more get up
        first, last = np.searchsorted(self.film, follows).clip(max=len(self.film) - 1)

        def shot(samples: NDArray[np.intp]) -> Floats:
            poses = self._drifting(pose, samples, middle, framing.push, orbit)
            poses[:, [X, Y, LIFT]] += smoothed(self.sampled(shift, samples.clip(first, last)), 0.5)
            poses[:, LIFT] = poses[:, LIFT].clip(0)
            return poses

        return shot

    def on_fallen(self, middle: float, previous: float, framing: Framing, herd: int) -> Shot:
        """It dwells on them, and then draws back."""
        x, y, lift = self.herds_at(middle)[["fallen_x", "fallen_y", "fallen_lift"]][herd].tolist()
        zoom, (facings, awkward) = np.log(self._distance(framing)), _about(previous, framing.angles, previous)
        poses = np.array([(x, y, zoom, facing, framing.pitch, lift) for facing in facings])
        pose = self._best(poses, awkward + self._banners_in_the_way(poses, middle), middle, previous, framing.orbit)

        def shot(samples: NDArray[np.intp]) -> Floats:
            poses = self._drifting(pose, samples, middle, 0, framing.orbit)
            drawn_back = framing.push * np.logaddexp(0, 3 * (self.film[samples] - middle)) / 3
            poses[:, ZOOM] += drawn_back
            poses[:, PITCH] = WIDE_PITCH + (framing.pitch - WIDE_PITCH) * np.exp(-1.5 * drawn_back)
            return poses

        return shot

    def on_wall(self, middle: float, previous: float, framing: Framing, face: Face) -> Shot:
        """From its foot to the heads of those on it."""
        zoom = np.log(self._distance(framing) * max(face.height / 6, 0.8))
        facings, awkward = _about(face.facing, framing.angles, previous)
        poses = np.array([(*face.spot, zoom, facing, framing.pitch, 0.4 * face.height) for facing in facings])
        pose = self._best(poses, 8 * awkward + self._banners_in_the_way(poses, middle), middle, previous, framing.orbit)
        # It turns toward square on, where the wall hides least.
        orbit = framing.orbit * np.sign((face.facing - pose[FACING] + 180) % 360 - 180)
        return lambda samples: self._drifting(pose, samples, middle, framing.push, orbit)

    def gaps(self, second: float) -> Floats:
        """From each herd's front to the nearest enemy herd's."""
        herds = self.herds_at(second)
        teams = self.site.scenery.herd_teams
        gaps = np.full(len(herds), _FAR)
        for team in np.unique(teams):
            ours = (teams == team) & (herds["alive"] > 0)
            own, foes = herds[ours], herds[(teams != team) & (herds["alive"] > 0)]
            apart = np.hypot(own["front_x"][:, None] - foes["front_x"], own["front_y"][:, None] - foes["front_y"])
            gaps[ours] = apart.min(axis=1, initial=_FAR / 2)
        return gaps

    def _leaning_to(self, spot: Floats, pose: Floats) -> Floats:
        """The pose, moved toward a spot until that is well inside the picture."""
        point, size = (*spot, float(self.site.ground.height(*spot))), self.site.size
        for share in np.linspace(0, 1, 11):
            leaning = np.concatenate([pose[:2] + share * (spot - pose[:2]), pose[2:]])
            (eye,), (target,) = self.site.sight_lines(leaning[None])
            if (np.abs(self.site.above_ground(eye, target).project(point, size)[:2] / size - 0.5) < 0.22).all():
                break
        return leaning

    def _banners_in_the_way(self, poses: Floats, second: float) -> Floats:
        """A cost for each pose. Banners stand at herds' centres, about as high as a close camera."""
        herds = self.herds_at(second)
        centres = np.stack([herds["x"], herds["y"]], axis=1)[herds["alive"] > 0]
        eyes, targets = self.site.sight_lines(poses)
        offsets = (centres - eyes[:, None, :2]) @ np.array([1, 1j]) * np.exp(-1j * np.radians(poses[:, FACING, None]))
        sizes = (9 / np.hypot(np.abs(offsets), eyes[:, 2:] - targets[:, 2:] - 3).clip(4)) ** 2
        return np.asarray((sizes * np.exp(-((np.angle(offsets) / 0.6) ** 2))).max(axis=1, initial=0))

    def _distance(self, framing: Framing) -> float:
        """Farther in an upright picture, which sees less to either side."""
        width, height = self.site.size
        return float(framing.distance * max(1, height / width) ** 0.5)

    def _best(self, poses: Floats, awkward: Floats, middle: float, previous: float | None, orbit: float) -> Floats:
        """The one with a clear view throughout its orbit, good light, and a fresh angle that is not far to turn to."""
        swung = np.concatenate([poses + np.eye(POSE)[FACING] * orbit * seconds for seconds in (-3, 0, 3)])
        lifts = self.site.lift(*self.site.sight_lines(swung), self.fallen_at(middle - 3))
        blocked = (lifts / np.exp(swung[:, ZOOM])).reshape(3, -1).max(axis=0)
        turn = 0 if previous is None else ((np.abs(poses[:, FACING] - previous) - 25) / 110) ** 2
        apart = (poses[:, FACING, None] - self.facings[-4:] + 180) % 360 - 180
        stale = np.exp(-((apart / 50) ** 2)).sum(axis=1)
        pose = poses[
            np.argmin(10 * blocked + awkward + 0.6 * self.site.against_light(poses[:, FACING]) + turn + 0.6 * stale)
        ]
        self.facings.append(pose[FACING])
        return np.asarray(pose)

    def _drifting(self, pose: Floats, samples: NDArray[np.intp], middle: float, push: float, orbit: float) -> Floats:
        rates = np.zeros(len(pose))
        rates[[ZOOM, FACING]] = push, orbit
        return np.asarray(pose + (self.film[samples, None] - middle) * rates)


def _about(heading: float, angles: tuple[float, ...], near: float) -> tuple[Floats, Floats]:
    """Facings all round, each within half a turn of `near`; and a cost for straying from the angles."""
    offsets = np.arange(-180, 180, 10)
    astray = np.abs(np.abs(offsets)[:, None] - angles).min(axis=1)
    return np.asarray((heading + offsets - near + 180) % 360 - 180 + near), np.asarray(np.minimum(astray / 30, 1.5))
