"""Sounds of a mass, in which no one man can be told. Each runs on from its end into its start."""

from collections.abc import Callable, Sequence

import numpy as np

from warherd._sound.signals import RATE, Dice, Wave, burst, filtered, hurried, resampled, with_power_one

_THROAT_RATE = 12_000  # samples a second; a shout has little above half that
# The first three formants of open vowels, shouted.
_VOWELS = ((780, 1220, 2600), (700, 1100, 2500), (640, 1020, 2450), (720, 1550, 2550), (540, 900, 2400))


def _add_round(loop: Wave, start: int, wave: Wave) -> None:
    head = min(len(wave), len(loop) - start)
    loop[start : start + head] += wave[:head]
    loop[: len(wave) - head] += wave[head:]


def scattered(dice: Dice, waves: Sequence[Wave], each_second: int, beat: float = 0, seconds: float = 7.5) -> Wave:
    """Many single sounds at many distances, loosely in step if there is a `beat`."""
    loop, count = np.zeros(round(seconds * RATE), np.float32), round(each_second * seconds)
    starts = (np.arange(count) + dice.uniform(0, 8, count)) / each_second
    # The same few notes, again and again, would hum.
    waves = [hurried(wave, dice.uniform(0.85, 1.15)) for wave in waves for _ in range(4)]
    if beat:
        starts = (np.floor(starts * beat) + dice.normal(0, 0.23, count)) / beat
    for start, gain in zip(starts, dice.lognormal(0, 0.5, count).clip(max=2.5).tolist(), strict=True):
        _add_round(loop, round(start * RATE) % len(loop), gain * waves[int(dice.integers(len(waves)))])
    return with_power_one(loop)


def _shout(dice: Dice, pitch: float) -> Wave:
    """What the vocal folds give: a rough sawtooth, whose pitch climbs and then sags with the breath."""
    length = round(dice.uniform(0.6, 1.9) * _THROAT_RATE)
    along = np.linspace(0, 1, length, dtype=np.float32)
    knots = np.linspace(0, 1, length // 150)
    contour = 1 - 0.25 * np.exp(-9 * knots) - dice.uniform(0.05, 0.3) * knots**3 + dice.normal(0, 0.018, len(knots))
    turns = np.cumsum(np.interp(along, knots, contour * pitch * dice.lognormal(0, 0.2) / _THROAT_RATE))
    source = (turns - np.floor(turns) - 0.5).astype(np.float32)
    return np.asarray(source * np.minimum(8 * along, 1) * np.minimum(2.5 * (1 - along), 1), np.float32)


def _voices(dice: Dice, pitch: float, throat: float, seconds: float = 10.24) -> Wave:
    """Some forty at once, through the formants of several vowels and sizes of throat, and blurred by echoes."""
    length, shouts = round(seconds * _THROAT_RATE), 32
    hertz = np.fft.rfftfreq(length, 1 / _THROAT_RATE).astype(np.float32)
    spectrum = np.zeros(len(hertz), np.complex64)
    for vowel in _VOWELS * 2:
        source = 0.06 * dice.standard_normal(length, np.float32)  # breath
        for start in (np.arange(shouts) + dice.random(shouts)) * (length / shouts):
            _add_round(source, int(start), np.float32(min(dice.lognormal(-0.7, 0.6), 1.6)) * _shout(dice, pitch))
        response = np.ones(len(hertz), np.complex64)
        for formant, width in zip(np.array(vowel) * throat * dice.uniform(0.9, 1.1), (170, 200, 280), strict=True):
            response /= 1 - np.square(hertz / float(formant)) + 1j * hertz * float(width / formant**2)
        spectrum += np.fft.rfft(source) * response
    # The lips favour what is high, and so do the formants above the third.
    spectrum *= hertz / (hertz + 2500) * hertz / (hertz + 250) * (1 + np.square(hertz / (1900 * throat))) ** 1.5
    echoes = dice.standard_normal(_THROAT_RATE // 2) * np.exp(np.arange(_THROAT_RATE // 2) / (-0.09 * _THROAT_RATE))
    blurred = np.fft.irfft(spectrum * (1 + np.fft.rfft(echoes / np.hypot.reduce(echoes), length)), length)
    return with_power_one(resampled(blurred, round(seconds * RATE)))


def _air(dice: Dice, low: float, high: float, gusts: float, seconds: float = 10.24) -> Wave:
    length = round(seconds * RATE)
    swell = resampled(dice.standard_normal(9), length)
    return with_power_one(filtered(dice.standard_normal(length, np.float32), low, high) * np.exp(gusts * swell))


def _rain(dice: Dice) -> Wave:
    drops = [burst(dice, pitch, 2 * pitch, 0.002) for pitch in dice.uniform(900, 4500, 12)]
    return with_power_one(_air(dice, 500, 5000, 0.08) + 0.7 * scattered(dice, drops, 200, seconds=10.24))


LOOPS: dict[str, Callable[[Dice], Wave]] = {
    "roar": lambda dice: _voices(dice, 235, 1.0),
    "moan": lambda dice: _voices(dice, 105, 0.72),
    "flight": lambda dice: _air(dice, 2200, 3800, 0.1),
    "rain": _rain,
    "wind": lambda dice: _air(dice, 110, 420, 0.35),
}
