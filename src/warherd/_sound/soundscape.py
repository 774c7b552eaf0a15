"""Frames and a camera, to what the mixer plays. The nearest few are heard singly, and the rest as a mass."""

import functools
import math
from dataclasses import replace

import numpy as np

from warherd._gpu.device import Gpu
from warherd._render.camera import Camera
from warherd._render.ground import Ground
from warherd._render.noise import Floats
from warherd._schema.frame import Frame
from warherd._schema.scenery import Scenery
from warherd._schema.units import TICKS_PER_SECOND
from warherd._sound.bank import RANGES, Sound, built_in, heard_from, loop_of, slowness_at
from warherd._sound.ear import Ear
from warherd._sound.earshot import Ids
from warherd._sound.events import Events, Label, Listener
from warherd._sound.grains import GRAINS
from warherd._sound.loops import LOOPS
from warherd._sound.mixer import Mixer
from warherd._sound.signals import RATE, Wave, dice_for
from warherd._sound.wav import read_sounds

_POWERS = {"roar": 1.4e-3, "moan": 7e-4, "flight": 6e-5}  # of one man or arrow, beside the ear
# The most that a mass can come to, as the root of its power.
_LOUDEST = {"roar": 0.25, "moan": 0.2, "flight": 0.07, "step": 0.06, "thud": 0.035, "gallop": 0.35, "gun": 0.4}
_USUAL_LOUDEST = 0.18
_WEATHER = {"rain": ("rain", 0.012), "snow": ("wind", 0.008)}
_HALF_DULL = 45  # metres
_OWN_GAIN, _OWN_OVERLAP = 0.7, 6  # of a kind's own sound; and how many may be sounding at once
_MOST_AT_ONCE, _MOST_EACH_SECOND = 3, 240  # of one sound in a tick; and of all
_LULL = 0.4  # seconds, after which a sound comes exactly on its tick
_LONGEST_WAIT = 10.0  # seconds
_KEPT_WAVES = 384
_FAINTEST = 1e-7  # share of its power


class Soundscape:
    def __init__(self, scenery: Scenery, ground: Ground, gpu: Gpu, mixer: Mixer) -> None:
        waves = read_sounds(scenery.kinds)
        self._own = {
            (number, event): _own_sound([waves[file] for file in files])
            for number, kind in enumerate(scenery.kinds)
            for event, files in kind.sounds.items()
        }
        self._mixer, self._listener = mixer, Listener(scenery, ground, gpu)
        self._weather = _WEATHER.get(scenery.scene.weather)
        self._dice = dice_for("soundscape")
        self._wave = functools.lru_cache(_KEPT_WAVES)(_wave_of)
        self._tick: int | None = None
        self._now = 0.0  # seconds of sound
        self._last_heard: dict[Label, float] = {}
        self._allowances: dict[Label, tuple[float, float]] = {}  # how many might be played, and when that was
        self._masses: list[Events] = []  # whose weights are powers

    def close(self) -> None:
        self._listener.close()

    def prepare(self) -> None:
        """Make now what would take long enough to be noticed in a window."""
        for name in ("thud", "arrow", "flight", *self._listener.labels, *(self._weather or ())):
            if name in LOOPS or (name in GRAINS and built_in(name).loop):
                loop_of(name)

    def forget(self) -> None:
        """After a seek or a pause."""
        self._tick, self._masses = None, []
        self._listener.forget()

    def hear(self, frame: Frame, camera: Camera, speed: float, delay: float = 0) -> None:
        """For every picture. `speed` seconds of battle pass in one of sound, and the frame's tick is due in `delay`."""
        if self._tick is not None and frame.tick < self._tick:
            self.forget()
        ear = Ear(camera)
        if frame.tick != self._tick:
            ticks = 1 if self._tick is None else frame.tick - self._tick
            seconds = min(ticks / TICKS_PER_SECOND / speed, _LONGEST_WAIT)
            self._tick, self._now, self._masses = frame.tick, self._now + seconds, []
            voices = math.ceil(_MOST_EACH_SECOND * max(seconds, 1 / TICKS_PER_SECOND))
            heard = [(events, *ear.hears(events.places)) for events in self._listener.events(frame, camera, ticks)]
            for events, metres, powers in sorted(heard, key=lambda each: -self._loudness(each[0], each[2])):
                if events.lasting:
                    self._masses.append(replace(events, weights=events.weights * _POWERS[str(events.label)]))
                    continue
                sound = self._sound(events.label)
                count = min(self._allowed(events.label, sound, seconds), len(metres), voices)
                nearest, voices = np.argsort(metres, kind="stable")[:count], voices - count
                wait = min(delay + events.after / speed, _LONGEST_WAIT)
                self._play(events, nearest, metres, powers, wait, seconds, speed)
                if sound.loop:
                    rest = events.weights.copy()
                    rest[nearest] -= 1
                    # A time lapse is no louder than life, and a man is heard only once between two frames.
                    span = max(seconds, min(ticks / TICKS_PER_SECOND, 0.6))
                    self._masses.append(Events(sound.loop, events.places, rest * (sound.energy / span)))
        self._sustain(ear, speed)

    def _sound(self, label: Label) -> Sound:
        return built_in(label) if isinstance(label, str) else self._own[label]

    def _loudness(self, events: Events, powers: Floats) -> float:
        return 0 if events.lasting else float(powers.max()) * self._sound(events.label).energy

    def _allowed(self, label: Label, sound: Sound, seconds: float) -> int:
        left, since = self._allowances.get(label, (_MOST_AT_ONCE, self._now))
        left = min(left + sound.most * (self._now - since), max(_MOST_AT_ONCE, sound.most * seconds))
        self._allowances[label] = left, self._now
        return int(left)

    def _play(
        self,
        events: Events,
        chosen: Ids,
        metres: Floats,
        powers: Floats,
        wait: float,
        seconds: float,
        speed: float,
    ) -> None:
        label, sound, dice = events.label, self._sound(events.label), self._dice
        self._allowances[label] = self._allowances[label][0] - len(chosen), self._now
        for index in chosen:
            # Ticks would be heard as a buzz, so all but the first are spread over the time to the next.
            is_first = self._now - self._last_heard.get(label, -math.inf) > max(_LULL, 1.5 * seconds)
            self._last_heard[label] = self._now
            power = powers[index] * (1 if sound.loop else min(float(events.weights[index]), 3))
            if power.max() > _FAINTEST:
                variant, remoteness = dice.integers(len(sound.variants)), np.searchsorted(RANGES, metres[index])
                wave = self._wave(sound, int(variant), int(remoteness), slowness_at(speed))
                left, right = np.sqrt(power) * dice.uniform(0.6, 1)
                self._mixer.play(wave, wait + (0 if is_first else dice.random() * seconds), left, right)

    def _sustain(self, ear: Ear, speed: float) -> None:
        totals: dict[str, Floats] = {}
        for mass in self._masses:
            metres, powers = ear.hears(mass.places)
            # Slow motion muffles a mass, as distance does.
            near = mass.weights * (min(speed, 1) / (1 + np.square(metres / _HALF_DULL)))
            name = str(mass.label)
            totals[name] = totals.get(name, 0) + np.stack([near, mass.weights - near]) @ powers
        gains = {}
        for name, power in totals.items():
            if (level := math.sqrt(max(power.sum(), 0))) > 1e-5:
                # Ten times as many are louder, but never deafening.
                gains[name] = np.sqrt(power.clip(0)) / (1 + level / _LOUDEST.get(name, _USUAL_LOUDEST))
        if self._weather:
            gains[self._weather[0]] = np.array([[self._weather[1]] * 2, [0, 0]])
        self._mixer.sustain({name: (loop_of(name), each) for name, each in gains.items()})


def _own_sound(waves: list[Wave]) -> Sound:
    seconds = max(map(len, waves)) / RATE
    return Sound(tuple(wave * np.float32(_OWN_GAIN) for wave in waves), min(_OWN_OVERLAP / seconds, 30))


def _wave_of(sound: Sound, variant: int, remoteness: int, slowness: int) -> Wave:
    return heard_from(sound.variants[variant], remoteness, slowness)
