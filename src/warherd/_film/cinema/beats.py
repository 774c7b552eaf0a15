"""The moments that the film is cut round: charges, the first meeting, breaches and a hero's end. And its pace."""

from bisect import bisect, insort
from dataclasses import dataclass
from typing import Literal

import numpy as np

from warherd._film.clock import Clock
from warherd._film.lookahead import Lookahead
from warherd._schema.scenery import Scenery

SLOWED = 0.3
# In seconds of film as it would run without slowing, from the moment.
_RAMP = (-0.55, 1.0), (-0.2, SLOWED), (0.8, SLOWED), (1.25, 1.0)
_APART = 7.0
_BETWEEN_CHARGES = 14.0
_RUN_UP = 2.5

CHARGING_PACE = 3.5  # metres a second


@dataclass(frozen=True)
class Beat:
    topic: Literal["charge", "meeting", "breach", "hero's end"]
    second: float  # of the battle
    weight: float
    spot: tuple[float, float]
    herd: int = 0


def find_beats(scenery: Scenery, lookahead: Lookahead, heroes: list[int], speed: float) -> list[Beat]:
    """The weightiest that there is time to show, in their order."""
    found = [*_meetings(lookahead, heroes, speed), *_breaches(scenery, lookahead), *_ends(lookahead, heroes)]
    first, last = lookahead.seconds[[0, -1]]
    chosen: list[Beat] = []
    taken: list[float] = []
    charges: list[float] = []
    for beat in sorted(found, key=lambda beat: -beat.weight):
        if not first + 0.6 * speed < beat.second < last - 0.5 * speed or _is_near(taken, beat.second, _APART * speed):
            continue
        if beat.topic == "charge":
            if _is_near(charges, beat.second, _BETWEEN_CHARGES * speed):
                continue
            insort(charges, beat.second)
        insort(taken, beat.second)
        chosen.append(beat)
    return sorted(chosen, key=lambda beat: beat.second)


def paced(beats: list[Beat], start: float, speed: float) -> Clock:
    """It slows down for each charge."""
    moments = [beat.second for beat in beats if beat.topic == "charge"]
    return Clock(start, speed, [(each + after * speed, factor, False) for each in moments for after, factor in _RAMP])


def _is_near(seconds: list[float], second: float, reach: float) -> bool:
    at = bisect(seconds, second)
    return any(abs(each - second) < reach for each in seconds[max(at - 1, 0) : at + 1])


def _meetings(lookahead: Lookahead, heroes: list[int], speed: float) -> list[Beat]:
    herds, seconds = lookahead.herds, lookahead.seconds
    engaged = herds["striking"] >= np.clip(0.01 * herds["alive"], 0.5, 4)
    opening = seconds[engaged.any(axis=1).argmax()]
    beats = []
    for preview, herd in (np.argwhere(engaged[1:] & ~engaged[:-1]) + np.array([1, 0])).tolist():
        run_up = slice(min(lookahead.nearest(seconds[preview] - _RUN_UP * speed), preview - 1), preview)
        now, pace = herds[preview, herd], float(herds["pace"][run_up, herd].max())
        is_first = opening > seconds[0] and seconds[preview] < opening + speed
        is_charge = pace > CHARGING_PACE
        if engaged[run_up, herd].any() or not (is_first or is_charge):
            continue
        weight = pace**2 * float(now["alive"]) ** 0.5 * (3 if is_first else 1) * (100 if herd in heroes else 1)
        # Between the first man's blow and that of several.
        earliest = run_up.start + int((herds["striking"][run_up.start : preview + 1, herd] > 0).argmax())
        second, spot = (
            float(seconds[max(earliest - 1, 0) : preview + 1].mean()),
            (float(now["hot_x"]), float(now["hot_y"])),
        )
        beats.append(Beat("charge" if is_charge else "meeting", second, weight, spot, herd))
    return beats


def _breaches(scenery: Scenery, lookahead: Lookahead) -> list[Beat]:
    """Gates first, and then the earliest."""
    beats = []
    for number in np.flatnonzero(np.isfinite(lookahead.falls)):
        section, second = scenery.sections[number], float(lookahead.falls[number])
        is_gate = scenery.features[section.feature].type == "gate"
        beats.append(Beat("breach", second, 1e9 * (1 + is_gate) - second, section.heart))
    return beats


def _ends(lookahead: Lookahead, heroes: list[int]) -> list[Beat]:
    beats = []
    for herd in heroes:
        track = lookahead.herds[:, herd]
        for preview in np.flatnonzero((track["alive"][1:] == 0) & (track["alive"][:-1] > 0) & (track["dying"][1:] > 0)):
            spot = float(track["dying_x"][preview + 1]), float(track["dying_y"][preview + 1])
            beats.append(Beat("hero's end", float(lookahead.seconds[preview + 1]), 1e10, spot, herd))
    return beats
