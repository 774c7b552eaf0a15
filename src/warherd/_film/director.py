"""`--camera auto`: one unbroken take. It knows the whole battle beforehand, so it arrives before the charge does."""

from dataclasses import dataclass
from itertools import cycle, pairwise

import numpy as np

from warherd._film import shots
from warherd._film.camera_path import FACING, PITCH, POSE, POSES_PER_SECOND, ZOOM, X, Y, smooth_ceiling, smoothed
from warherd._film.shots import Shooting, Shot
from warherd._render.noise import Floats, ramp

# Seconds of film.
_OPENING = 4.0
_SHOT = 6.5
_SHORTEST_SHOT = 4.5
_FAREWELL = 5.0
_MOVE = 3.6  # from one shot to the next
_BEFORE_IMPACT, _AFTER_IMPACT = 3.0, 3.5
_DUST_SETTLES = 1.5
_SHORTEST_WITH_FAREWELL = 14.0

_MOST_BREACHES = 6
_PLAINLY_DEAD = 0.7
_CHARGING_PACE = 3.5  # metres a second
_SWEEP = 1.2  # the least time, in seconds, that the view may take to travel its own distance


@dataclass(frozen=True)
class Impact:
    second: float  # of the film
    force: float
    spot: tuple[float, float]
    herd: int | None  # None: a wall falls there


def direct(shooting: Shooting) -> Floats:
    """A pose for each sample of the film."""
    return _Director(shooting).poses()


def find_impacts(shooting: Shooting) -> list[Impact]:
    """Where a moving herd meets the enemy, in a charge or in a new fight: the hardest that there is time to show.

    The fall of a gate or a wall comes before any of those.
    """
    herds, seconds = shooting.lookahead.herds, shooting.lookahead.seconds
    engaged = herds["striking"] >= np.clip(0.01 * herds["alive"], 0.5, 20)
    found = []
    for preview, herd in (np.argwhere(engaged[1:] & ~engaged[:-1]) + np.array([1, 0])).tolist():
        lead_up, now = slice(max(preview - 5, 0), preview), herds[preview, herd]
        pace = float(herds["pace"][lead_up, herd].max())
        second = float(np.interp(seconds[preview], shooting.battle, shooting.film))
        if pace < 0.5 or engaged[lead_up, herd].any() or not _BEFORE_IMPACT < second < shooting.film[-1] - 1:
            continue
        fights = herds[lead_up.start][engaged[lead_up.start]]
        is_new = (np.hypot(fights["x"] - now["hot_x"], fights["y"] - now["hot_y"]) > 30 + 2 * fights["spread"]).all()
        if pace > _CHARGING_PACE or is_new:
            force = pace**2 * shooting.bulk(herd) * float(now["alive"]) ** 0.5
            force *= 1 if engaged[: preview - 1].any() else 3
            found.append(Impact(second, force, (float(now["hot_x"]), float(now["hot_y"])), herd))
    chosen: list[Impact] = []
    for each in [*_find_breaches(shooting), *sorted(found, key=lambda each: -each.force)]:
        if all(abs(each.second - other.second) > _BEFORE_IMPACT + _AFTER_IMPACT + 2 for other in chosen):
            chosen.append(each)
    return sorted(chosen, key=lambda each: each.second)


def _find_breaches(shooting: Shooting) -> list[Impact]:
    """Gates first, and then the earliest."""
    scenery, falls = shooting.site.scenery, shooting.lookahead.falls
    found = []
    for section in np.argsort(falls).tolist():
        second = float(np.interp(falls[section], shooting.battle, shooting.film))
        if _BEFORE_IMPACT < second < shooting.film[-1] - 1:
            is_gate = scenery.features[scenery.sections[section].feature].type == "gate"
            found.append(Impact(second, is_gate, scenery.sections[section].heart, None))
    return sorted(found, key=lambda each: -each.force)[:_MOST_BREACHES]


class _Director:
    def __init__(self, shooting: Shooting) -> None:
        self._shooting = shooting
        self._length = float(shooting.film[-1])
        self._shots: list[tuple[float, Shot]] = []
        self._sizes = cycle((shots.CLOSE, shots.HIGH, shots.MEDIUM, None, shots.FALLEN))
        self._shown = dict.fromkeys(
            (shots.CLOSE, shots.VOLLEY, shots.FLIGHT, shots.MARCH, shots.LADDERS, shots.BATTERING), 0.0
        )
        self._staleness = np.zeros(len(shooting.site.scenery.herds))

    def poses(self) -> Floats:
        shooting, impacts = self._shooting, find_impacts(self._shooting)
        self._shots.append((0, shooting.wide(0, None, 0.8, -0.05)))
        free = _OPENING
        for impact in impacts:
            # A long way to go takes an earlier start.
            way = np.hypot(*(impact.spot - self._pose_at(free)[[X, Y]]))
            start = impact.second - _BEFORE_IMPACT
            start = max(start - np.clip(start - free, 0, min(way / 80, 1.5)), _MOVE / 2)
            self._fill(free, start)
            lead_up = impact.second - _BEFORE_IMPACT - _MOVE, impact.second
            free = impact.second + _AFTER_IMPACT
            if impact.herd is None:
                self._add_wall(start, impact.second, shots.BREACH, impact.spot)
                free += _DUST_SETTLES
            else:
                self._add(start, impact.second, shots.CHARGE, impact.herd, "hot", lead_up)
        farewell = max(free, self._length - _FAREWELL)
        if self._length < _SHORTEST_WITH_FAREWELL or farewell > self._length - _MOVE / 2:
            farewell = np.inf
        self._fill(free, min(farewell, self._length))
        if farewell < self._length:
            self._take_leave(farewell)
        return self._joined()

    def _fill(self, start: float, end: float) -> None:
        if end - start >= _SHORTEST_SHOT:
            for begin, finish in pairwise(np.linspace(start, end, max(1, round((end - start) / _SHOT)) + 1)):
                self._find_something(begin, finish)

    def _find_something(self, start: float, end: float) -> None:
        """Mostly the thickest fighting; for a change, ladders, a battered wall, archers, a rout or a march."""
        shooting, middle = self._shooting, (start + end) / 2
        herds, here = shooting.herds_at(middle), self._pose_at(start)
        appeal = 1 / (1 + self._staleness) / (1 + np.hypot(herds["x"] - here[X], herds["y"] - here[Y]) / 150)
        lasting = np.sqrt(herds["heat"] * (1 + shooting.herds_at(end - 1)["heat"]))
        marching = herds["alive"] ** 0.25 * (1 + herds["pace"]) * 30 / (15 + shooting.gaps(middle))
        choices = {
            shots.CLOSE: lasting,
            shots.VOLLEY: herds["shooting"],
            shots.FLIGHT: herds["alive"] * herds["routing"],
            shots.MARCH: marching * (herds["routing"] == 0),
            shots.LADDERS: herds["climbing"],
        }
        best = {framing: int((scores * appeal).argmax()) for framing, scores in choices.items()}
        choices[shots.BATTERING] = battered = self._battered(start, end)
        interest = {
            shots.CLOSE: float(np.clip(lasting.max(), 5, 12)) / (1 + self._shown[shots.CLOSE]),
            shots.VOLLEY: 3 / (1 + 3 * self._shown[shots.VOLLEY]),
            shots.FLIGHT: 2.5 / (1 + 3 * self._shown[shots.FLIGHT]),
            shots.MARCH: (0.2 + herds["pace"][best[shots.MARCH]] / 2.5) / (1 + 2 * self._shown[shots.MARCH]),
            shots.LADDERS: float(np.clip(2 * herds["climbing"].max(), 5, 13)) / (1 + 3 * self._shown[shots.LADDERS]),
            shots.BATTERING: float(np.clip(battered.max(initial=0), 2, 13)) / (1 + 4 * self._shown[shots.BATTERING]),
        }
        framing = max(choices, key=lambda framing: interest[framing] * choices[framing].any())
        self._shown = {each: 0.6 * shown + (each is framing) for each, shown in self._shown.items()}
        if framing is shots.BATTERING:
            return self._add_wall(start, middle, framing, shooting.site.scenery.sections[battered.argmax()].heart)
        herd = best[framing]
        if framing is shots.LADDERS:
            return self._add_wall(start, middle, framing, herds[["ladder_x", "ladder_y"]][herd].tolist())
        size = next(self._sizes)
        mourned, bodies = self._find_fallen(start, middle, 100)
        if size is shots.FALLEN and bodies < _PLAINLY_DEAD:
            size = next(self._sizes)
        if size is shots.FALLEN:
            self._shots.append((start, shooting.on_fallen(middle, here[FACING], shots.FALLEN, mourned)))
        elif size is None or not choices[framing][herd]:
            self._shots.append((start, shooting.wide(middle, here[FACING], 0.6, -0.03)))
        elif framing is shots.CLOSE:
            chase = herds["pace"][herd] > 1.2
            self._add(start, middle, size, herd, "hot", (start - _MOVE, end + _MOVE) if chase else (middle, middle))
        else:
            framing = size if size is shots.HIGH and framing is shots.MARCH else framing
            self._add(start, middle, framing, herd, "front", (start - _MOVE, end + _MOVE))

    def _battered(self, start: float, end: float) -> Floats:
        """For each section that still stands, the percent of its health that it loses. That counts for more as the
        damage begins to show, and double for a gate.
        """
        shooting, scenery = self._shooting, self._shooting.site.scenery
        before, after = shooting.lookahead.sections[[shooting.preview_at(start), shooting.preview_at(end)]]
        gates = [
            n for n, each in enumerate(scenery.sections[: len(after)]) if scenery.features[each.feature].type == "gate"
        ]
        lost = (after["damage"] - before["damage"]) * (after["broken_at"] == 0) * (0.1 + after["damage"] / 100)
        lost[gates] *= 2
        return np.asarray(lost, float)

    def _add_wall(self, start: float, middle: float, framing: shots.Framing, spot: tuple[float, float]) -> None:
        face = self._shooting.site.castle.face_near(spot)
        self._shots.append((start, self._shooting.on_wall(middle, self._pose_at(start)[FACING], framing, face)))

    def _take_leave(self, start: float) -> None:
        """Draw back from the dead near by, or else from the whole field."""
        shooting, middle = self._shooting, (start + self._length) / 2
        facing, (herd, bodies) = self._pose_at(start)[FACING], self._find_fallen(start, middle, 10)
        if bodies:
            self._shots.append((start, shooting.on_fallen(middle, facing, shots.FAREWELL, herd)))
        else:
            self._shots.append((start, shooting.wide(middle, facing, 0.6, 0.06)))

    def _find_fallen(self, start: float, middle: float, near: float) -> tuple[int, float]:
        """The herd whose dead are best seen, for little more than `near` metres' travel, and how well."""
        herds, here = self._shooting.herds_at(middle), self._pose_at(start)
        way = np.hypot(herds["fallen_x"] - here[X], herds["fallen_y"] - here[Y])
        herd = int((np.sqrt(herds["bodies"]) / (near + way)).argmax())
        return herd, float(herds["bodies"][herd])

    def _add(
        self, start: float, middle: float, framing: shots.Framing, herd: int, spot: str, follows: tuple[float, float]
    ) -> None:
        shot = self._shooting.on_spot(middle, self._pose_at(start)[FACING], framing, herd, spot, follows)
        self._shots.append((start, shot))
        self._staleness *= 0.6
        self._staleness[herd] += 1

    def _pose_at(self, second: float) -> Floats:
        sample = min(round(second * POSES_PER_SECOND), len(self._shooting.film) - 1)
        return np.asarray(self._shots[-1][1](np.array([sample]))[0])

    def _joined(self) -> Floats:
        film = self._shooting.film
        poses = np.zeros((len(film), POSE))
        ends = [start for start, _ in self._shots[1:]] + [self._length]
        for (start, shot), end in zip(self._shots, ends, strict=True):
            samples = np.arange(*np.searchsorted(film, (start - _MOVE, end + _MOVE)))
            new = shot(samples)
            if start:
                # A long turn gets more time, so that it is no faster.
                turn = np.abs(new[:, FACING] - poses[samples, FACING])[film[samples] <= start][-1]
                reach = min(_MOVE / 2 * np.clip(turn / 90, 1, 1.6), start)
                new = _between(poses[samples], new, ramp(start - reach, start + reach, film[samples]))
            poses[samples] = new
        if len(film) > 1:
            # Rise when travelling far, so that the ground never races through the picture.
            pace = np.hypot(*np.gradient(poses[:, [X, Y]], axis=0).T) * POSES_PER_SECOND
            rise = smooth_ceiling((np.log(_SWEEP * pace + 1e-9) - poses[:, ZOOM]).clip(0), 0.5)
            poses[:, ZOOM] += rise
            poses[:, PITCH] += 7 * rise
        return smoothed(poses, 0.25)


def _between(old: Floats, new: Floats, share: Floats) -> Floats:
    poses = old + (new - old) * share[:, None]
    # Most of the way is covered while the camera is far off, so that what it closes on stays in the picture.
    change = new[:, ZOOM] - old[:, ZOOM]
    change = np.where(np.abs(change) < 1e-6, 1e-6, change)
    travelled = np.expm1(change * share) / np.expm1(change)
    poses[:, :2] = old[:, :2] + (new - old)[:, :2] * travelled[:, None]
    return np.asarray(poses)
