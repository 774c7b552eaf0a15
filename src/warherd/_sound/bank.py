"""Every sound as it is heard from near and from far. Each is made when it is first wanted."""

import functools
from dataclasses import dataclass, field

import numpy as np

from warherd._sound.grains import GRAINS
from warherd._sound.loops import LOOPS, scattered
from warherd._sound.signals import RATE, Wave, band, burst, dice_for, energy, faded, filtered, hurried, quick_length

RANGES = (14, 45, 140)  # metres, beyond each of which a sound is duller
_HIGHEST = (15_000, 7000, 3600, 1900)  # hertz, in each range
_ECHOES = (0.16, 0.3, 0.45, 0.6)
_SLOWED = (1, 0.84, 0.7)  # pitch in slow motion
_ECHO_SECONDS = 0.07


@dataclass(frozen=True, eq=False)
class Sound:
    variants: tuple[Wave, ...]
    most: float  # heard singly in a second
    loop: str | None = None  # which stands for the rest
    energy: float = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "energy", float(np.mean([energy(wave) for wave in self.variants])))


@functools.cache
def built_in(name: str) -> Sound:
    grain = GRAINS[name]
    variants = tuple(faded(grain.wave(dice_for(name, number)), 1e-4, 0.02) for number in range(grain.variants))
    return Sound(variants, grain.most, name if grain.massed else None)


def slowness_at(speed: float) -> int:
    return int(speed < 0.7) + int(speed < 0.35)


def heard_from(dry: Wave, remoteness: int, slowness: int) -> Wave:
    """Air takes the high notes first, and the field's echoes fade less than the sound itself."""
    if slowness:
        dry = hurried(dry, _SLOWED[slowness])
    echoes = burst(dice_for("echoes", len(dry)), 150, 4000, _ECHO_SECONDS, 0.03)
    echoes *= np.float32(_ECHOES[remoteness] / np.sqrt(6 * np.square(echoes).sum()))
    length = len(dry) + len(echoes)
    padded = quick_length(length)
    response = band(padded, 25, _HIGHEST[remoteness]) * (1 + np.fft.rfft(echoes, padded))
    return faded(np.fft.irfft(np.fft.rfft(dry, padded) * response, padded)[:length].astype(np.float32), 1 / RATE, 0.05)


@functools.cache
def loop_of(name: str) -> tuple[Wave, Wave]:
    """From near, with a power of 1, and from far."""
    if name in LOOPS:
        near = LOOPS[name](dice_for(name))
    else:
        near = scattered(dice_for(name), built_in(name).variants, GRAINS[name].massed, GRAINS[name].beat)
    return near, filtered(near, 25, 2200)
