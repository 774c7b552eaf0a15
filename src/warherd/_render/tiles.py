"""Small textures that repeat: the grain of the ground, ripples and clouds."""

import functools

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from warherd._render.noise import Floats, noise_tile, ramp

_SIZE = 512


def _bytes(*channels: Floats) -> NDArray[np.uint8]:
    return np.asarray((np.stack(channels, axis=2).clip(0, 1) * 255).round(), np.uint8)


@functools.cache
def grain_tile() -> NDArray[np.uint8]:
    """Light and dark, dry and lush, stony ground, and the slope of ripples; each about a mean of one half.

    A small tile repeated over an enlarged one holds ten octaves, so one look-up serves from near and far.
    """
    blades = noise_tile(_SIZE, 11, 24, 1.5, 0.7)
    pebbles = ramp(1.5, 2.0, noise_tile(_SIZE, 13, 12, 6))
    stones = 0.6 * noise_tile(_SIZE, 14, 30, 2) + 1.5 * (pebbles - np.roll(pebbles, (2, 2), axis=(0, 1)))
    small = (0.85 * blades, 0.5 * noise_tile(_SIZE, 12, 30, 3) + 0.3 * blades, stones, np.zeros_like(blades))
    bands = ((15, 60, 0.7), (16, 140, 1.0), (17, 100, 0.6), (18, 18, 1.0))
    large = [weight * noise_tile(_SIZE, seed, longest, 3) for seed, longest, weight in bands]
    layers = []
    for fine, coarse in zip(small, large, strict=True):
        padded = Image.fromarray(np.pad(coarse * 38 + 127.5, 2, mode="wrap").astype(np.float32))
        enlarged = padded.resize((4 * _SIZE,) * 2, Image.Resampling.BICUBIC, (2, 2, _SIZE + 2, _SIZE + 2))
        layers.append(
            (np.asarray(enlarged) + np.tile(38 * fine.astype(np.float32), (4, 4))).clip(0, 255).astype(np.uint8)
        )
    return np.stack(layers, axis=2)


@functools.cache
def cloud_tile() -> NDArray[np.uint8]:
    """Heaped cloud: how thick, and how sunlit. Then a thin, high veil."""
    heaps = noise_tile(_SIZE, 21, 130, 3, 1.75)
    soft = noise_tile(_SIZE, 21, 130, 9, 1.75)
    sunlit = soft - np.roll(soft, (3, 4), axis=(0, 1))
    return _bytes(
        0.5 + 0.17 * heaps, 0.5 + 0.3 * sunlit, 0.5 + 0.17 * noise_tile(_SIZE, 22, 400, 5, 1.5), np.ones_like(heaps)
    )
