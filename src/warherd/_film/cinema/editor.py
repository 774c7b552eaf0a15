"""Where the cuts fall, and what each shot is of."""

from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._film.camera_path import Path, Site
from warherd._film.cinema import close, setups, wide
from warherd._film.cinema.beats import CHARGING_PACE, Beat
from warherd._film.cinema.crowd import MAN, Crowd, builds_of, rehearse
from warherd._film.cinema.shot import Shot, Slot
from warherd._film.cinema.stage import Stage
from warherd._film.clock import Clock
from warherd._film.footage import Footage
from warherd._film.lookahead import Lookahead
from warherd._render import Camera
from warherd._render.noise import Floats

# Seconds of film.
_LENGTHS = 3.6, 2.8, 3.3, 2.5, 4.0, 3.0, 2.6
_SHORTEST = 1.8
_AROUND = {"charge": (0.9, 1.6), "meeting": (1.0, 2.8), "breach": (2.0, 2.6), "hero's end": (1.6, 2.2)}  # if not slowed
_RUN_UP = 2.8
_FAREWELL = 4.0
_SHORTEST_WITH_OPENING, _SHORTEST_WITH_FAREWELL = 6.0, 15.0
# How long the film may go without each, while there is fighting to show.
_PATIENCE = {"wide": 15, "line": 14, "ladders": 7, "battering": 16, "volley": 19, "rout": 13, "march": 32, "dead": 60}
_FIGHTING = "fall", "hero", "blows", "charge"
_TIME_LAPSE = 3.0  # at a greater speed, a fall is over before it is seen
_HOST = 50_000  # men. Of more, their number is the sight
_SPOTS_TRIED = 3
_SKIRMISH = 40  # men. Among more, a close shot waits until somebody falls


def path_through(shots: list[Shot], site: Site, fps: float) -> Path:
    starts = [shot.slot.start for shot in shots]

    def camera(frame: int) -> Camera:
        shot = shots[bisect(starts, frame / fps) - 1]
        return site.above_ground(*shot.at(frame / fps), shot.fov)

    return camera


class Editor:
    def __init__(self, footage: Footage, site: Site, lookahead: Lookahead, clock: Clock, heroes: list[int]) -> None:
        self._footage, self._site, self._lookahead, self._clock, self._heroes = footage, site, lookahead, clock, heroes
        self._builds = builds_of(site.scenery)
        self._hand = _hand_for(site, lookahead)
        self._shots: list[Shot] = []
        self._lengths = cycle(_LENGTHS)
        self._setups = {topic: cycle(each) for topic, each in setups.BY_TOPIC.items()}
        self._wides = cycle(setups.WIDES)
        self._last_shown = dict.fromkeys(_PATIENCE, -5.0) | {"wide": -20.0}
        self._length = 0.0
        self._staleness = np.zeros(len(site.scenery.herds))

    def cut(self, beats: list[Beat], length: float, speed: float, progress: Callable[[float], None]) -> list[Shot]:
        """The whole film. The footage is run through once more."""
        self._length = length
        for slot, topic, beat in self._slots(beats, length, speed):
            stage = Stage(self._site, self._lookahead, slot, self._shots[-12:], self._hand)
            shot = self._shoot_beat(topic, beat, stage) if beat else self._shoot(topic or self._topic_for(stage), stage)
            self._shots.append(shot)
            self._last_shown[shot.topic] = slot.end
            progress(slot.end / max(length, 1e-9))
        return self._shots

    def _slots(self, beats: list[Beat], length: float, speed: float) -> Iterator[tuple[Slot, str, Beat | None]]:
        """With their topics, where those are settled."""
        clock, free = self._clock, 0.0
        for beat in beats:
            before, after = _AROUND[beat.topic]
            start, moment, end = (clock.film_seconds(beat.second + each * speed) for each in (-before, 0, after))
            if moment > length - 0.5:
                break
            start, end = start if start > free + _SHORTEST else free, end if end < length - _SHORTEST else length
            run_up = start
            # The opening is not cut short for men who only walk up.
            if start > free and (beat.topic == "charge" or (beat.topic == "meeting" and start > _RUN_UP + _FAREWELL)):
                run_up = max(start - _RUN_UP, free + _SHORTEST) if start > free + 2 * _SHORTEST else free
            if run_up < start:
                self._last_shown["march"] = run_up  # so that no other comes just before it
            yield from self._filling(free, run_up, length)
            if run_up < start:
                yield Slot(run_up, start, clock), "march" if run_up else "wide", beat if run_up else None
            yield Slot(start, end, clock), beat.topic, beat
            free = end
        farewell = length - _FAREWELL if length - _FAREWELL > free + _SHORTEST else free
        if length >= _SHORTEST_WITH_FAREWELL and farewell < length and not self._ends_in_falls(farewell):
            yield from self._filling(free, farewell, length)
            yield Slot(farewell, length, clock), "farewell", None
        elif free < length:
            yield from self._filling(free, length, length)
        elif not length:
            yield Slot(0, 0, clock), "", None

    def _filling(self, start: float, end: float, length: float) -> Iterator[tuple[Slot, str, None]]:
        while start < end:
            cut = start + next(self._lengths)
            if cut > end - _SHORTEST:
                cut = end if end - start < 5 else (start + end) / 2
            # The only fall for a while is not cut in two.
            if self._deaths(cut - 1.1, cut + 0.9) and not self._deaths(start + 0.9, cut - 1.1):
                cut = cut + 2.2 if cut + 2.2 < end - _SHORTEST else end
            yield Slot(start, cut, self._clock), "wide" if not start and length >= _SHORTEST_WITH_OPENING else "", None
            start = cut

    def _deaths(self, start: float, end: float) -> float:
        first, last = np.searchsorted(self._lookahead.seconds, self._clock.battle_seconds([start, end]), "right")
        return float(self._lookahead.herds["dying"][first:last].sum())

    def _ends_in_falls(self, start: float) -> bool:
        """Whether the last seconds hold the only falls for a while, which a last wide shot would miss."""
        return bool(self._deaths(start, start + _FAREWELL)) and not self._deaths(start - 8, start)

    def _topic_for(self, stage: Stage) -> str:
        """Mostly the fighting. Between two shots of it, whatever has waited longest."""
        first, last = stage.slot.span
        if last - first > _TIME_LAPSE * stage.slot.length + 1e-6:
            return "wide"
        hero = self._hero_at(stage)
        main = "hero" if hero is not None else "fall"
        due = {
            topic: (stage.slot.start - self._last_shown[topic]) / patience / (1.6 if main == "hero" else 1)
            for topic, patience in _PATIENCE.items()
            if topic == "wide" or self._appeal(topic, stage).any()
        }
        if hero is None and stage.herds["alive"].sum() > _HOST:
            due["wide"] *= 2.5
        if self._length >= _SHORTEST_WITH_FAREWELL:
            # The last shot is a wide one.
            for far, room in ("wide", 2 * _FAREWELL), ("line", _FAREWELL + 1):
                if far in due and stage.slot.end > self._length - room:
                    due[far] = 0
        topic = max(due, key=lambda topic: due[topic])
        # It turns away after two shots of the fighting, or after one for what is long overdue.
        run = [shot.topic in _FIGHTING for shot in self._shots[-2:]]
        may_turn = bool(run) and run[-1] and due[topic] >= (1 if all(run) else 1.5)
        # A shot from over the heads of a press is not followed by another, if there is anything else to show.
        may_turn |= bool(run) and self._shots[-1].topic == "fall" and self._shots[-1].pitch > 24 and due[topic] > 0.45
        if hero is None and not self._inner(stage)["dying"].any():
            is_skirmish = (stage.herds["alive"].sum() <= _SKIRMISH or stage.slot.length <= 0.5) and "line" in due
            return "blows" if is_skirmish and not may_turn else topic
        # Where few fall, none is missed.
        is_rare = hero is None and self._deaths(stage.slot.start - 6, stage.slot.end + 6) < 4
        return topic if may_turn and not is_rare else main

    def _hero_at(self, stage: Stage) -> int | None:
        """One who is fighting, or else one who has nobody else fighting to take the film from him."""
        during = self._lookahead.herds[stage.previews]
        there = [herd for herd in self._heroes if during["alive"][:, herd].all()]
        busy = [herd for herd in there if (during["striking"] + during["shooting"])[:, herd].any()]
        if not busy and (during["striking"].any() or (stage.earlier and stage.earlier[-1].topic == "hero")):
            near = np.hypot(*(during[f"hot_{axis}"][0] - during[axis][0, there, None] for axis in "xy")) < 10
            busy = [herd for herd, row in zip(there, near, strict=True) if (row & during["striking"].any(0)).any()]
            there = []
        return min(busy or there, key=lambda herd: self._staleness[herd], default=None)

    def _appeal(self, topic: str, stage: Stage) -> Floats:
        """Of each herd as the topic's subject; for battering, of each section."""
        herds, during = stage.herds, self._lookahead.herds[stage.previews]
        match topic:
            case "line" | "blows":
                return np.asarray(during["heat"].mean(axis=0), float)
            case "ladders":
                return np.asarray(during["climbing"].mean(axis=0), float)
            case "volley":
                return np.asarray(during["shooting"].mean(axis=0) ** 0.5, float)
            case "rout":
                return np.asarray((during["alive"] * during["routing"]).min(axis=0) ** 0.5, float)
            case "dead":
                return np.asarray(herds["bodies"] * (herds["bodies"] > 0.5 * herds["striking"].any()), float)
            case "battering":
                before, after = self._lookahead.sections[stage.previews][[0, -1]]
                return np.asarray(
                    (after["damage"] - before["damage"]) * (after["broken_at"] == 0) * after["damage"], float
                )
        free = (during["alive"].min(axis=0) > 0) & (herds["routing"] == 0) & (herds["striking"] == 0)
        free &= (herds["pace"] > 1) | ~herds["striking"].any()
        size = herds["alive"] ** 0.25 * self._builds[:, 0] * (1 + herds["pace"])
        return np.asarray(free * size * 40 / (40 + _from_enemies(herds, self._site.scenery.herd_teams)), float)

    def _shoot(self, topic: str, stage: Stage) -> Shot:
        herds = stage.herds
        if topic in ("wide", "farewell"):
            herd, spot = self._heart(stage)
            return self._wide(herd, spot, self._rehearse(stage, np.zeros((0, 2)), herd), stage, topic == "farewell")
        if topic == "battering":
            heart = self._site.scenery.sections[self._appeal(topic, stage).argmax()].heart
            return self._wall(topic, heart, stage)
        hero = self._hero_at(stage) if topic in ("hero", "line") else None
        if topic == "fall":
            herd, spots = self._falls(stage)
        else:
            herd = int((self._appeal(topic, stage) / (1 + self._staleness)).argmax()) if hero is None else hero
            spots = self._spots(topic, herd, stage)
        crowd = self._rehearse(stage, spots, herd)
        shot = self._close(topic, herd, crowd, stage)
        if not shot and topic == "fall":
            # In a still picture a blow does as well as a fall.
            shot = self._close("line" if stage.slot.length > 0.5 else "blows", herd, crowd, stage)
        self._last_shown[topic] = stage.slot.end
        if shot:
            self._staleness *= 0.7
            target = shot.at(stage.slot.end)[1]
            self._staleness += np.hypot(herds["hot_x"] - target[0], herds["hot_y"] - target[1]) < 25
        return shot or self._wide(herd, spots[0], crowd, stage, nearness=0.2)

    def _shoot_beat(self, topic: str, beat: Beat, stage: Stage) -> Shot:
        first, last = stage.slot.span
        if topic == "breach":
            return self._wall(topic, beat.spot, stage)
        spots = self._spots(topic, beat.herd, stage) if topic == "march" else np.array([beat.spot])
        if topic == "charge":
            # Others may strike home at the same moment, where they are better seen.
            after = stage.herds_at(last)
            others = np.argsort(-(force := after["heat"] * _charging(stage)))[:2]
            others = others[force[others] > 0]
            spots = np.vstack([spots, *after[["hot_x", "hot_y"]][others].tolist(), _ends_of(after[beat.herd])])
        crowd, shot = self._rehearse(stage, spots, beat.herd), None
        if last - first <= _TIME_LAPSE * stage.slot.length:
            heroes = [herd for herd in self._heroes if (crowd.herd == herd).any()] if topic != "hero's end" else []
            if heroes and topic != "march":
                shot = self._close("hero", heroes[0], crowd, stage)
            shot = shot or self._close(topic, beat.herd, crowd, stage)
        return shot or self._wide(beat.herd, spots[0], crowd, stage, nearness=0.3)

    def _close(self, topic: str, herd: int, crowd: Crowd, stage: Stage) -> Shot | None:
        own, everyone = crowd.herd == herd, np.ones(len(crowd.herd), bool)
        match topic:
            case "fall":
                subjects = close.falling(crowd, stage, everyone)
            case "charge" | "meeting":
                chargers = own | _charging(stage)[crowd.herd]
                among = close.beside(crowd, chargers) if topic == "charge" else everyone
                subjects = close.falling(crowd, stage, among, struck=True)
                # Thrown men rise over the heads, so a view of the riders beats one from over a press.
                if topic == "charge":
                    for name, men in (topic, subjects), ("meeting", close.engaging(crowd, stage, chargers)):
                        if shot := close.frame_one(name, setups.BY_TOPIC[topic][0], men, crowd, stage):
                            return shot
                if not subjects:
                    topic, subjects = "meeting", close.engaging(crowd, stage, own)
            case "hero's end":
                topic, subjects = "fall", close.falling(crowd, stage, own)
            case "hero":
                subjects = close.living(crowd, stage, own, bends=2)
            case "line":
                subjects = close.towering(crowd, stage, own if herd in self._heroes else everyone)
            case "blows":
                subjects = close.living(crowd, stage, everyone & crowd.striking.any(axis=0))
            case "volley":
                subjects = close.living(crowd, stage, own & crowd.shooting.any(axis=0))
            case "ladders":
                subjects = close.climbing(crowd, stage)
            case "dead":
                subjects = close.lying(crowd, stage)
            case _:
                subjects = close.living(crowd, stage, own)
        setup = setups.OVER_HERO if topic == "line" and herd in self._heroes else next(self._setups[topic])
        if topic == "rout":
            setup = replace(setup, angles=tuple(-angle for angle in setup.angles))
        return close.frame_one(topic, setup, subjects, crowd, stage) or close.frame_one(
            topic, setups.in_a_press(topic, setup), subjects, crowd, stage
        )

    def _wide(
        self, herd: int, spot: Floats, crowd: Crowd, stage: Stage, leaving: bool = False, nearness: float | None = None
    ) -> Shot:
        usual, dolly = setups.FAREWELL if leaving else next(self._wides)
        if self._heroes and stage.herds["alive"][self._heroes].any():
            usual *= 0.45  # so that he can still be made out
        return wide.of_armies(nearness or usual, dolly, herd, spot, crowd, stage, self._builds[:, 0].max())

    def _wall(self, topic: str, spot: tuple[float, float], stage: Stage) -> Shot:
        crowd = self._rehearse(stage, np.zeros((0, 2)), 0)
        return wide.of_wall(topic, spot, setups.AT_WALL, crowd, stage, self._builds[:, 0].max())

    def _rehearse(self, stage: Stage, spots: Floats, herd: int) -> Crowd:
        return rehearse(self._footage, self._site, self._builds, stage.slot, spots, max(self._builds[herd, 0] / MAN, 1))

    def _inner(self, stage: Stage) -> NDArray[Any]:
        """The previews that tell of deaths which are neither too early in the shot nor too late."""
        during = self._lookahead.herds[stage.previews]
        return during[len(during) // 6 + 1 : len(during) - len(during) // 4] if len(during) > 2 else during

    def _falls(self, stage: Stage) -> tuple[int, Floats]:
        """A herd that loses men, and a few spots, well apart, where men fall in the open or at close quarters."""
        inner = self._inner(stage)
        appeal = (inner["plainness"] * (1 + 3 * (inner["heat"] > 0)) / (1 + self._staleness)).ravel()
        places = (inner["dying_x"] + 1j * inner["dying_y"]).ravel()
        herd = int(appeal.argmax()) % inner.shape[1]
        spots: list[complex] = []
        while len(spots) < _SPOTS_TRIED and appeal.any():
            spots.append(places[appeal.argmax()])
            appeal[np.abs(places - spots[-1]) < 25] = 0
        hottest = inner[:, herd][inner["heat"][:, herd].argmax()]
        spots += [complex(hottest["hot_x"], hottest["hot_y"])] * bool(hottest["heat"])
        ends = _ends_of(hottest)[: 2 * bool(hottest["heat"])]
        return herd, np.vstack([np.column_stack([np.real(spots), np.imag(spots)]), ends]).astype(float)

    def _spots(self, topic: str, herd: int, stage: Stage) -> Floats:
        """Where to look for the topic's subject."""
        during = self._lookahead.herds[stage.previews, herd]
        name, count = {"ladders": ("ladder", "climbing"), "dead": ("fallen", "bodies")}.get(topic, ("front", "alive"))
        if topic in ("line", "blows", "hero") and during["heat"].any():
            name, count = "hot", "heat"
        during = during[during[count] > 0] if during[count].any() else during
        return np.array(during[[f"{name}_x", f"{name}_y"]][[len(during) // 2, 0, -1]].tolist())

    def _heart(self, stage: Stage) -> tuple[int, Floats]:
        """The herd and the spot that matter most: a hero, the fighting, or where it will be."""
        herds = stage.herds
        for hero in self._heroes:
            if herds["alive"][hero]:
                return hero, np.array([herds["front_x"][hero], herds["front_y"][hero]], float)
        apart = _from_enemies(herds, self._site.scenery.herd_teams)
        for name, appeal in (
            ("hot", herds["heat"] ** 0.5 * herds["striking"] ** 0.5),
            ("dying", herds["dying"]),
            ("fallen", herds["bodies"] * (len(set(self._site.scenery.herd_teams[herds["alive"] > 0])) < 2)),
            ("front", herds["alive"] ** 0.25),
        ):
            if appeal.any():
                herd = int((appeal / (30 + apart)).argmax())
                return herd, np.array([herds[f"{name}_x"][herd], herds[f"{name}_y"][herd]], float)
        return 0, self._lookahead.everyone[self._lookahead.nearest(stage.slot.middle)].mean(axis=0)


def _ends_of(herd: np.void) -> Floats:
    """About where its fighting line ends on either hand. There a camera can stand low, in the open."""
    hot, across = herd["hot_x"] + 1j * herd["hot_y"], 1j * np.exp(1j * herd["heading"])
    middle = ((herd["x"] + 1j * herd["y"] - hot) / across).real
    ends = hot + across * (middle + np.array([-1.6, 1.6]) * herd["spread"])
    return np.column_stack([ends.real, ends.imag]).astype(float)


def _charging(stage: Stage) -> NDArray[np.bool_]:
    return np.asarray(stage.herds_at(stage.slot.span[0])["pace"] > CHARGING_PACE)


def _from_enemies(herds: NDArray[Any], teams: NDArray[np.intp]) -> Floats:
    """From each herd to the middle of all its enemies."""
    weights, places = herds["alive"] + 1e-6, herds["x"] + 1j * herds["y"]
    own = np.bincount(teams, weights * places.real) + 1j * np.bincount(teams, weights * places.imag)
    others = (weights.sum() - np.bincount(teams, weights)).clip(1e-6)
    return np.asarray(np.abs(((own.sum() - own) / others)[teams] - places))


def _hand_for(site: Site, lookahead: Lookahead) -> int:
    """The side of the line from which the first fighting is better lit."""
    herds, teams = lookahead.herds[lookahead.herds["striking"].any(axis=1).argmax()], site.scenery.herd_teams
    ways = herds["alive"] * np.exp(1j * herds["heading"]) * np.where(teams == teams.min(), 1, -1)
    left, right = site.against_light(np.angle(ways.sum(), deg=True) + np.array([90, -90]))
    return 1 if left <= right else -1
