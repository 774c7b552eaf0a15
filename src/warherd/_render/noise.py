"""Smooth, repeatable noise for the land and its textures."""

import functools

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
_TILE = 256
_TILE_WAVES = 16


def noise_tile(size: int, seed: int, longest: float, shortest: float, slope: float = 1.0) -> Floats:
    """A square that tiles, with mean 0 and deviation 1. Wavelengths are in samples; slope 1 weighs octaves alike."""
    frequency = np.maximum(np.hypot(np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size)), 1e-9)
    weight = frequency**-slope * np.exp(-((frequency * shortest) ** 2)) * (1 - np.exp(-((frequency * longest) ** 4)))
    # The legacy generator, because its stream is frozen: the land stays the same across NumPy versions.
    white = np.random.RandomState(seed).standard_normal((size, size))
    tile = np.fft.irfft2(np.fft.rfft2(white) * weight)
    return np.asarray(tile / tile.std())


@functools.cache
def _rolling_tile() -> Floats:
    tile = noise_tile(_TILE, 1, 2 * _TILE / _TILE_WAVES, 0.7 * _TILE / _TILE_WAVES)
    return np.pad(tile, (0, 1), mode="wrap")


def rolling(x: Floats, y: Floats, wavelength: float, seed: int) -> Floats:
    """One octave, with a deviation near 1, at any points."""
    scale = _TILE / _TILE_WAVES / wavelength
    return bilinear(_rolling_tile(), (x * scale + seed * 61.7) % _TILE, (y * scale + seed * 97.3) % _TILE)


def bilinear(grid: NDArray[np.floating], column: Floats, row: Floats) -> Floats:
    """Values between the samples of a grid of at least 2 by 2, held level past its edges."""
    left, across = cell_and_fraction(column, grid.shape[1] - 1)
    low, up = cell_and_fraction(row, grid.shape[0] - 1)
    south = grid[low, left] * (1 - across) + grid[low, left + 1] * across
    north = grid[low + 1, left] * (1 - across) + grid[low + 1, left + 1] * across
    return np.asarray(south * (1 - up) + north * up)


def cell_and_fraction(coordinate: Floats, cells: int) -> tuple[NDArray[np.intp], Floats]:
    held = np.clip(coordinate, 0, cells)
    cell = np.minimum(held.astype(np.intp), cells - 1)
    return cell, held - cell


def ramp(low: float, high: float, value: Floats) -> Floats:
    """WGSL's smoothstep."""
    part = np.clip((value - low) / (high - low), 0, 1)
    return np.asarray(part * part * (3 - 2 * part))
