"""The pieces that sounds are made of. Seconds and hertz."""

import zlib

import numpy as np
from numpy.typing import ArrayLike, NDArray

RATE = 48_000  # samples a second

Wave = NDArray[np.float32]
Dice = np.random.Generator


def dice_for(name: str, variant: int = 0) -> Dice:
    return np.random.default_rng([zlib.crc32(name.encode()), variant])


def times(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE), dtype=np.float32) / np.float32(RATE)


def energy(wave: Wave) -> float:
    """Power times seconds."""
    return float(np.square(wave).sum()) / RATE


def with_power_one(wave: Wave) -> Wave:
    return wave / np.float32(np.sqrt(np.square(wave).mean()))


def quick_length(samples: int) -> int:
    """At least so many, and quick to transform."""
    return min(factor << (-(-samples // factor) - 1).bit_length() for factor in (1, 3, 5))


def band(samples: int, low: float, high: float) -> NDArray[np.complex64]:
    """Butterworth's response, 12 dB an octave on each side. It is causal, so nothing sounds before a hit."""
    turns = (1j * np.fft.rfftfreq(samples, 1 / RATE)).astype(np.complex64)
    over, under = turns / np.float32(low), turns / np.float32(high)
    return np.asarray(over * over / ((over * over + 1.414 * over + 1) * (under * under + 1.414 * under + 1)))


def filtered(loop: Wave, low: float, high: float) -> Wave:
    """Its end runs on into its start."""
    return np.fft.irfft(np.fft.rfft(loop) * band(len(loop), low, high), len(loop)).astype(np.float32)


def noise(dice: Dice, seconds: float, low: float, high: float) -> Wave:
    samples = round(seconds * RATE)
    return with_power_one(filtered(dice.standard_normal(quick_length(samples), np.float32), low, high))[:samples]


def envelope(at: Wave, rise: float, fall: float) -> Wave:
    return np.asarray(-np.expm1(at / np.float32(-rise)) * np.exp(at / np.float32(-fall)), np.float32)


def burst(dice: Dice, low: float, high: float, fall: float, rise: float = 0.0004) -> Wave:
    """Noise that dies away."""
    seconds = 7 * fall
    return noise(dice, seconds, low, high) * envelope(times(seconds), rise, fall)


def ring(dice: Dice, count: int, low: float, high: float, fall: float) -> Wave:
    """A struck body: damped modes that are no harmonics of each other. The higher die sooner."""
    at = times(6 * fall)
    pitches = low * (high / low) ** ((np.arange(count) + dice.random(count)) / count)
    falls = fall * dice.uniform(0.3, 1, count) * (low / pitches) ** 0.25
    sizes = dice.lognormal(0, 0.6, count)
    wave = np.zeros_like(at)
    for pitch, mode_fall, size in zip(pitches.tolist(), falls.tolist(), (sizes / np.hypot.reduce(sizes)), strict=True):
        wave += np.float32(size * dice.choice((-1, 1))) * np.sin(at * (2 * np.pi * pitch)) * np.exp(at / -mode_fall)
    return wave


def thump(pitch: float, fall: float) -> Wave:
    """A low note that sags, as a blow on earth does."""
    at = times(7 * fall)
    turns = pitch * (at + 0.7 * fall * -np.expm1(at / -fall))
    return np.asarray(np.sin(2 * np.pi * turns) * envelope(at, 0.001, fall), np.float32)


def mixed(*parts: tuple[float, float, Wave]) -> Wave:
    """Each part is its start, its gain and its wave."""
    whole = np.zeros(max(round(start * RATE) + len(wave) for start, _, wave in parts), np.float32)
    for start, gain, wave in parts:
        whole[round(start * RATE) :][: len(wave)] += np.float32(gain) * wave
    return whole


def faded(wave: Wave, rise: float, fall: float) -> Wave:
    """Along its first axis."""
    at = np.arange(len(wave), dtype=np.float32) / RATE
    shape = np.minimum(at / rise, at[::-1] / fall).clip(max=1)
    return np.asarray((wave.T * shape).T, np.float32)


def hurried(wave: Wave, factor: float) -> Wave:
    """Higher and shorter, by a factor that is near 1."""
    return np.asarray(np.interp(np.arange(0, len(wave), factor), np.arange(len(wave)), wave), np.float32)


def resampled(wave: ArrayLike, samples: int) -> Wave:
    """As a loop, and with nothing folded down from above the new rate."""
    old = np.asarray(wave, np.float32)
    return (np.fft.irfft(np.fft.rfft(old), samples) * (samples / len(old))).astype(np.float32)
