"""Shots of men from near by. Many places for the camera are tried against the rehearsal, and the best is taken."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from warherd._film.camera_path import forward_of
from warherd._film.cinema.crowd import MAN, Crowd, Marks
from warherd._film.cinema.shot import Dolly, Shot, filled, fov_for, in_picture, travel_of
from warherd._film.cinema.sight import Posts, cramped, hidden_by_land
from warherd._film.cinema.stage import Stage
from warherd._film.lookahead import thinned
from warherd._render.noise import Floats

_FALL = 0.85  # seconds until he is nearly down
_SUBJECTS = 12  # tried for a shot
_FINALISTS = 3  # of the views of each subject
_MOST_WEIGHED = 200
_OTHER_FALLS = 6
_MOST_CLUTTER = 0.3


@dataclass(frozen=True)
class Setup:
    fill: float  # the share of the picture's height that the subject takes
    fov: float
    angles: tuple[float, ...]  # from his heading: 0 sees his back, 90 his side and 180 his face
    pitches: tuple[float, ...]  # the first is liked best
    dolly: Dolly
    least_shown: float = 0.56  # of him
    headroom: float = 0.08  # how far below the middle of the picture he is, as a share of its height


@dataclass(frozen=True)
class Subject:
    man: int
    glances: NDArray[np.intp]  # at which he must be seen
    track: Floats  # as a Shot's, of his feet
    heading: float  # toward his enemy


def falling(crowd: Crowd, stage: Stage, among: Marks, *, struck: bool = False) -> list[Subject]:
    """Those who fall within the shot: best of all face to face with an enemy, in the open, and with others.

    If `struck`, only those at an enemy's hands, and the camera waits for them where they will fall.
    """
    men = _thinned(np.flatnonzero(among & crowd.central & _falls_in_time(crowd, stage)))
    in_contact = _in_contact(crowd, stage, men)
    men = men[in_contact] if struck or in_contact.sum() >= 3 else men
    subjects = []
    for man in _choice_of(crowd, men, _openness(crowd, men) + _elbow_room(crowd, men)):
        glances = _glances_of_fall(crowd, man)
        track = _track_of(crowd, stage, man, 0 if struck else 1)
        track[0] += (crowd.feet[glances, man] - _along(track, crowd, stage)[glances]).mean(axis=0)
        subjects.append(Subject(man, glances, track, _toward_enemy(crowd, stage, man, glances[0])))
    return subjects


def living(crowd: Crowd, stage: Stage, among: Marks, *, bends: int = 1) -> list[Subject]:
    """Those who are there all through the shot, with few before them."""
    men = np.flatnonzero(
        among & crowd.central & crowd.present.all(axis=0) & (crowd.died > crowd.seconds[len(crowd.seconds) // 2])
    )
    glances = np.unique(np.linspace(0, len(crowd.seconds) - 1, 5).round().astype(np.intp))
    subjects = []
    for man in _choice_of(crowd, men, _openness(crowd, men, ahead=True)):
        heading = np.angle(np.exp(1j * np.radians(crowd.heading[:, man])).sum(), deg=True)
        subjects.append(Subject(man, glances, _track_of(crowd, stage, man, 1 + bends), float(heading)))
    return subjects


def towering(crowd: Crowd, stage: Stage, among: Marks) -> list[Subject]:
    """The tallest of those who fight, since they can be seen from lowest down."""
    fighting = among & crowd.striking.any(axis=0)
    subjects = living(crowd, stage, fighting & (crowd.height >= 0.9 * crowd.height[fighting].max(initial=0)), bends=0)
    return [replace(each, heading=_toward_enemy(crowd, stage, each.man, each.glances[0])) for each in subjects]


def engaging(crowd: Crowd, stage: Stage, among: Marks) -> list[Subject]:
    """Those who come to blows within the shot. The camera waits where they will."""
    men = np.flatnonzero(among & crowd.central & crowd.striking.any(axis=0))
    subjects = []
    for man in _choice_of(crowd, men, _openness(crowd, men)):
        glances = np.flatnonzero(crowd.striking[:, man])[:6:2]
        feet = crowd.feet[glances, man].mean(axis=0, keepdims=True)
        subjects.append(Subject(man, glances, feet, _toward_enemy(crowd, stage, man, glances[0])))
    return subjects


def climbing(crowd: Crowd, stage: Stage) -> list[Subject]:
    """Those who are longest on ladders, and near others. The camera rises a little with them."""
    men = np.flatnonzero(crowd.central & crowd.climbing.any(axis=0))
    subjects = []
    for man in _choice_of(crowd, men, 4 * crowd.climbing[:, _thinned(men)].mean(axis=0) + _company(crowd, men)):
        glances = np.flatnonzero(crowd.climbing[:, man])
        track = _track_of(crowd, stage, man, 1) * (0, 0, 0.5)
        track[0] = crowd.feet[glances, man].mean(axis=0)
        glances = glances[len(glances) // 4 : len(glances) - len(glances) // 4 : 2]
        subjects.append(Subject(man, glances, track, float(crowd.heading[glances[0], man])))
    return subjects


def lying(crowd: Crowd, stage: Stage) -> list[Subject]:
    """The dead, where they are many and the living few."""
    men = np.flatnonzero(crowd.central & crowd.present.all(axis=0) & (crowd.died < crowd.seconds[0] - _FALL))
    glances = np.array([len(crowd.seconds) // 2])
    chosen = _choice_of(crowd, men, _openness(crowd, men) + 2 * _company(crowd, men))
    return [Subject(man, glances, crowd.feet[:1, man], _toward_enemy(crowd, stage, man, 0)) for man in chosen]


def beside(crowd: Crowd, men: Marks) -> Marks:
    """Those who die where one of the men is or has been, give or take a few metres."""
    cells = np.floor(crowd.feet[..., :2] / (2 * MAN)) @ (1, 1j)
    trodden = np.unique(cells[:, men])[:, None] + (0, 1, -1, 1j, -1j)
    return np.isfinite(crowd.died) & np.isin(cells[len(cells) // 2], trodden)


def frame_one(topic: str, setup: Setup, subjects: list[Subject], crowd: Crowd, stage: Stage) -> Shot | None:
    """None if none of them can be seen well from anywhere."""
    if not subjects:
        return None
    everything = Posts.among(crowd, stage.trees_near(np.array([each.track[0] for each in subjects]), 80))
    best, shot = -np.inf, None
    for subject in subjects:
        distance = crowd.height[subject.man] / (2 * setup.fill * np.tan(np.radians(setup.fov / 2)))
        posts = everything.near(_along(subject.track, crowd, stage), 1.2 * distance + 3)
        for merit, view in _views(topic, setup, subject, distance, posts, crowd, stage):
            merit += _worth(view, subject, posts, crowd, stage)
            merit -= sum(0.7 * (np.linalg.norm(each.track[0] - view.track[0]) < 8) for each in stage.earlier[-2:])
            if merit > best:
                best, shot = merit, view
    return shot


def _views(
    topic: str, setup: Setup, subject: Subject, distance: float, posts: Posts, crowd: Crowd, stage: Stage
) -> Iterator[tuple[float, Shot]]:
    """The few from which he is best seen, with their merits so far."""
    man, slot, site, size, height = subject.man, stage.slot, stage.site, stage.site.size, crowd.height[subject.man]
    way = stage.way_of(crowd.herd[man], subject.track[0])
    angles, pitches = (each.ravel() for each in np.meshgrid(setup.angles, setup.pitches))
    facings, fov = subject.heading + way * angles, fov_for(setup.fov, size)
    forward = forward_of(facings, pitches)
    eyes = np.array([0, 0, 0.6 * height]) - distance * forward
    # He has room before him, and the far ranks and the skyline have room above.
    room = 0.75 * setup.headroom * height / setup.fill * min(size[0] / size[1], 1.8)
    target = np.array([0, 0, (0.55 + setup.headroom / setup.fill) * height]) + room * forward_of(
        np.array(subject.heading), np.zeros(())
    )
    travel = travel_of(setup.dolly, forward, distance)
    feet = _along(subject.track, crowd, stage)
    paths = feet + eyes[:, None] + travel[:, None] * (crowd.film - (slot.start + slot.end) / 2)[:, None]

    down = ((crowd.seconds - crowd.died[man]) / _FALL).clip(0, 1)
    shown = np.array(
        [posts.shown(at, paths[:, at], man, crowd.feet[at, man], height, down[at]) for at in subject.glances]
    )
    merits = 5 * shown.mean(axis=0) - 0.1 * np.abs(pitches - setup.pitches[0])
    merits -= 0.25 * stage.site.against_light(facings) + 4 * stage.jumps_to(paths[:, 0], feet[0] + target, fov)
    is_safe = ((crowd.margin(paths) > 3) | (paths[..., 2] - feet[:, 2] > 2.5 * height)).all(axis=1)
    order = np.flatnonzero(is_safe & (shown.mean(axis=0) >= setup.least_shown))
    if len(order):
        order = order[~posts.touch(np.arange(len(feet)), paths[order])]
    if len(order):
        glances = np.unique(np.linspace(0, len(feet) - 1, 6).astype(np.intp))
        clutter = np.array([posts.clutter(at, paths[order, at], feet[at] + target, fov, size) for at in glances])
        merits[order] -= 3 * (clutter.mean(axis=0) + clutter.max(axis=0))
        order = order[clutter.max(axis=0) < _MOST_CLUTTER]
        order = order[np.argsort(-merits[order])]
    if len(order):
        glances = subject.glances[[0, -1]]
        waists = np.tile(crowd.feet[glances, man] + (0, 0, 0.5 * height), (len(order), 1))
        hidden = hidden_by_land(site, paths[order][:, glances].reshape(-1, 3), waists, stage.fallen)
        tight = cramped(site, paths[order][:, [0, len(feet) // 2, -1]].reshape(-1, 3))
        order = order[~hidden.reshape(-1, 2).any(axis=1) & ~tight.reshape(-1, 3).any(axis=1)][: 3 * _FINALISTS]
    if len(order):
        # Nor should a wall or a bank take half the picture.
        aside = travel_of((0, 0.3 * height / setup.fill, 0), forward[order], 1)
        points = feet[len(feet) // 2] + target + np.vstack([aside, -aside])
        hidden = hidden_by_land(site, np.tile(paths[order, len(feet) // 2], (2, 1)), points, stage.fallen)
        merits[order] -= 1.2 * hidden.reshape(2, -1).sum(axis=0)
        order = order[np.argsort(-merits[order])]
    shot = Shot(topic, slot, eyes[0], target, fov, travel[0], subject.track)
    for view in order[:_FINALISTS]:
        yield float(merits[view]), replace(shot, eye=eyes[view], travel=travel[view])


def _worth(shot: Shot, subject: Subject, posts: Posts, crowd: Crowd, stage: Stage) -> float:
    """For a picture that both sides fill, with others falling in it."""
    size, (eyes, targets), glances = stage.site.size, shot.at(crowd.film), subject.glances
    chests = crowd.feet + crowd.height[:, None] * (0, 0, 0.5)
    own = in_picture(chests[glances, subject.man, None], eyes[glances], targets[glances], shot.fov, size)
    if np.abs(own[..., :2]).max() > 0.65:
        return -np.inf
    middle = slice(len(eyes) // 2, len(eyes) // 2 + 1)
    there = crowd.upright[middle][0]
    seen = in_picture(
        np.vstack([chests[middle][0, there], crowd.host[::4]]), eyes[middle], targets[middle], shot.fov, size
    )
    teams = stage.site.scenery.herd_teams
    is_ours = teams[np.append(crowd.herd[there], crowd.host_herds[::4])] == teams[crowd.herd[subject.man]]
    fullness = sum(filled(seen[:, men])[0] ** 0.5 for men in (is_ours, ~is_ours))

    men = np.flatnonzero(_falls_in_time(crowd, stage))
    at = np.searchsorted(crowd.seconds, crowd.died[men] + _FALL / 3).clip(max=len(eyes) - 1)
    seen = in_picture(chests[at, men, None], eyes[at], targets[at], shot.fov, size)[:, 0]
    sizes = (shot.eye @ shot.eye) ** 0.5 / seen[:, 2].clip(1e-3) * (np.abs(seen[:, :2]) < 0.75).all(axis=1)
    falls = 0.0
    for each in np.argsort(-sizes)[: min(_OTHER_FALLS, np.count_nonzero(sizes > 0.6))]:
        man, glance = men[each], at[each]
        falls += posts.shown(glance, eyes[glance, None], man, crowd.feet[glance, man], crowd.height[man], 0.5)[0] ** 2
    return float(1.5 * fullness + 0.9 * falls**0.5)


def _falls_in_time(crowd: Crowd, stage: Stage) -> Marks:
    """Not so soon after the cut that the eye has not found him. In slow motion a fall may outlast the shot."""
    first, last = stage.slot.span
    earliest = first + 0.16 * (last - first) - max(0, 0.5 - (last - first) / 2)
    latest = last - min(_FALL + 0.1, 0.2 + (last - first) / 4)
    return np.asarray((crowd.died >= earliest) & (crowd.died <= latest) & crowd.present[-1])


def _glances_of_fall(crowd: Crowd, man: int) -> NDArray[np.intp]:
    moments = crowd.died[man] + _FALL * np.linspace(0, 1, 4)
    return np.unique(np.abs(crowd.seconds[:, None] - moments).argmin(axis=0))


def _track_of(crowd: Crowd, stage: Stage, man: int, degree: int) -> Floats:
    seconds = crowd.seconds - stage.slot.middle
    return np.asarray(np.polynomial.polynomial.polyfit(seconds, crowd.feet[:, man], min(degree, len(seconds) // 3)))


def _along(track: Floats, crowd: Crowd, stage: Stage) -> Floats:
    return np.asarray((crowd.seconds[:, None] - stage.slot.middle) ** np.arange(len(track)) @ track)


def _places(crowd: Crowd) -> NDArray[np.complex128]:
    return np.asarray(crowd.feet[len(crowd.feet) // 2] @ (1, 1j, 0))


def _thinned(men: NDArray[np.intp]) -> NDArray[np.intp]:
    return thinned(men, _MOST_WEIGHED)


def _openness(crowd: Crowd, men: NDArray[np.intp], *, ahead: bool = False) -> Floats:
    """By how few stand before each, or else on whichever side of him has fewest."""
    men, places, glance = _thinned(men), _places(crowd), len(crowd.feet) // 2
    offsets = (places[crowd.upright[glance]] - places[men, None]) / crowd.height[men, None]
    whose, near = np.nonzero(np.abs(offsets) < 3)
    offsets = offsets[whose, near] * np.exp(-1j * np.radians(crowd.heading[glance, men[whose]]))
    sides = np.exp(1j * np.radians([0] if ahead else [55, 90, 125, -55, -90, -125]))
    counts = [np.bincount(whose, np.abs(offsets - 1.4 * side) < 1.3, len(men)) for side in sides]
    return np.asarray(-np.sqrt(np.min(counts, axis=0)))


def _in_contact(crowd: Crowd, stage: Stage, men: NDArray[np.intp]) -> Marks:
    teams = stage.site.scenery.herd_teams[crowd.herd]
    found = []
    for man in men:
        glance = _glances_of_fall(crowd, man)[0]
        foes = crowd.feet[glance, crowd.upright[glance] & (teams != teams[man])]
        found.append((((foes - crowd.feet[glance, man]) ** 2).sum(axis=1) < (2 * crowd.height[man]) ** 2).any())
    return np.array(found, bool)


def _elbow_room(crowd: Crowd, men: NDArray[np.intp]) -> Floats:
    """By how few stand over each as he comes down."""
    counts = []
    for man in men:
        glance = _glances_of_fall(crowd, man)[-1]
        offsets = crowd.feet[glance, crowd.upright[glance]] - crowd.feet[glance, man]
        counts.append(np.exp(-(offsets**2).sum(axis=1) / (0.55 * crowd.height[man]) ** 2).sum())
    return -np.array(counts)


def _company(crowd: Crowd, men: NDArray[np.intp]) -> Floats:
    places = _places(crowd)
    return np.asarray(np.sqrt((np.abs(places[men] - places[_thinned(men), None]) < 3 * MAN).sum(axis=1)))


def _choice_of(crowd: Crowd, men: NDArray[np.intp], appeal: Floats) -> list[int]:
    """The most appealing, but not side by side."""
    men, places = _thinned(men), _places(crowd)
    chosen = []
    for _ in range(min(_SUBJECTS, len(men))):
        best = appeal.argmax()
        chosen.append(int(men[best]))
        appeal = appeal - (np.abs(places[men] - places[men[best]]) < MAN)
        appeal[best] = -np.inf
    return chosen


def _toward_enemy(crowd: Crowd, stage: Stage, man: int, glance: int) -> float:
    """Square on to the line of contact where he stands. With no enemy near, the way that he faces or fled from."""
    offsets = (crowd.feet[glance] - crowd.feet[glance, man]) @ (1, 1j, 0)
    weights = np.exp(-((np.abs(offsets) / (2.5 * crowd.height[man])) ** 2)) * crowd.upright[glance]
    teams = stage.site.scenery.herd_teams[crowd.herd]
    ours, theirs = weights * (teams == teams[man]), weights * (teams != teams[man])
    if theirs.sum() < 0.2:
        return float(crowd.heading[glance, man] + 180 * crowd.routing[:, man].any())
    return float(np.angle(theirs @ offsets / theirs.sum() - ours @ offsets / (ours.sum() + 1), deg=True))
