"""From a heightmap's pixels to the ground's greys: what its values mean, and what the user should know of that."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._scenario.holes import fill_holes
from warherd._scenario.pixels import WHITE, Pixels, as_first_released, read_pixels
from warherd._scenario.plan import Relief
from warherd._scenario.raw import VOIDS
from warherd._schema.errors import InputError
from warherd._schema.limits import MAX_HEIGHT

Mask = NDArray[np.bool_]
_KEY = "field.heightmap_unit"
_NAME_UNIT = "name their unit in the file, as with: gdal_edit -units ft FILE.tif"
_TINT = 3  # of 255: channels that differ by no more are grey
_NARROW = 0.05
_NORMALISED = 1.5  # noise and filters overshoot 0 to 1, or -1 to 1
_DEEPEST_STEP = 20  # metres from the lowest ground to the next lowest
_DEEPEST_SEA, _HIGHEST_LAND = -11_000, 9000  # metres
_CODINGS = {"terrain-rgb": ("Mapbox", -10_000, 0.1), "terrarium": ("Mapzen", -32_768, 1 / 256)}  # floor and step
_NO_DATA = (-9999, -32_767, -32_768, -99_999, -999_999)  # surveys use these whether or not they say so


# Each point of a sweep, and each change in the window, compiles the scenario again.
@functools.lru_cache(maxsize=1)
def read_heightmap(content: bytes, name: str, unit: str | None) -> Relief:
    pixels = read_pixels(content, name)
    if unit:
        relief = _READERS[unit](pixels)
    elif pixels.is_picture:
        relief = replace(_greys(pixels), doubt=_doubt_of_picture(pixels))
    else:
        relief = _elevations(pixels)
    return replace(relief, doubt=pixels.flaw or relief.doubt)


@functools.lru_cache(maxsize=1)
def is_read_anew(content: bytes, name: str) -> bool:
    """Whether, with no unit given, its ground is not what the first release made of it."""
    relief = read_heightmap(content, name, None)
    if relief.unit != "grey":
        return True
    old = as_first_released(content)
    return old != content and not np.array_equal(_greys(read_pixels(old, name)).greys, relief.greys)


def _elevations(pixels: Pixels) -> Relief:
    missing = _no_data(pixels) | _voids(pixels)
    low, high = _range(pixels.values, missing)
    span = (high - low) * abs(pixels.tags.metres)
    # Some programs keep 16-bit greys in 32 bits, and the first release read those rightly.
    if span > MAX_HEIGHT and pixels.values.dtype.kind != "f":
        doubt = f"its values span {span:,.0f}, more than the {MAX_HEIGHT:,} m allowed, so they are taken as greys"
        return replace(_greys(pixels), doubt=f'{doubt}; crop it, or set {_KEY} = "grey" if that is meant')
    return replace(_metres(pixels), doubt=_doubt_of_elevations(pixels, missing, low, high))


def _doubt_of_elevations(pixels: Pixels, missing: Mask, low: float, high: float) -> str | None:
    if -_NORMALISED <= low < high <= _NORMALISED:
        return (
            f"its values lie between {low:.3g} and {high:.3g}; "
            f'set {_KEY} = "grey" to scale them by field.height, or "metres" if 1 means 1 m'
        )
    if cause := pixels.tags.unit_doubt:
        return f'{cause}, so its values are taken as metres; set {_KEY} = "metres" if they are, or else {_NAME_UNIT}'
    land = pixels.values[~missing & (pixels.values > low)]
    # Ground of a few terraces is all gaps.
    if len(np.unique(land[:: len(land) // 4096 + 1])) >= 32:
        gap = float(land.min()) - low
        if gap > (high - low) / 8 and gap * abs(pixels.tags.metres) > _DEEPEST_STEP:
            return (
                f"its lowest value, {low:g}, is {gap:,.0f} below any other, and makes a pit; if it means no data, "
                f'run: gdal_edit -a_nodata {low:.9g} FILE.tif, or else set {_KEY} = "metres"'
            )
    return None


def _doubt_of_picture(pixels: Pixels) -> str | None:
    if _has_colour(pixels):
        return (
            f'is in colour, and only its brightness is used; set {_KEY} = "terrain-rgb" for Mapbox\'s coding, '
            '"terrarium" for Mapzen\'s, or "grey" if brightness is meant. '
            "A map coloured by height must be exported again in grey"
        )
    if pixels.alpha is not None and np.ptp(pixels.alpha):
        return (
            f'its alpha channel varies, and only its greys are used; set {_KEY} = "alpha" if the heights are in '
            'that channel, or "grey" if they are not'
        )
    if pixels.signed is not None:
        return (
            "leaps between black and white, as signed values do where they pass zero, and a raw file's greys must be "
            f'unsigned; set {_KEY} = "metres" if they are signed heights, or "grey" if the cliffs are meant'
        )
    either = f'set {_KEY} = "metres" if they are heights, or "grey" if that is meant'
    if narrow := _narrow_greys(pixels):
        return f"{narrow}, so the ground is nearly flat; {either}"
    if pixels.tags.is_survey:
        return f"is a GeoTIFF, but its values are unsigned, and so are taken as greys scaled by field.height; {either}"
    if pixels.is_rounded:
        return (
            "has several 16-bit channels, which are read to 8 bits, so its slopes become steps; "
            f'save it as plain grey with no alpha, or set {_KEY} = "grey" if 256 levels will do'
        )
    return None


def _narrow_greys(pixels: Pixels) -> str | None:
    white = pixels.white
    is_used = np.zeros(white + 1, bool)
    is_used[pixels.values[~_no_data(pixels)]] = True
    used = np.flatnonzero(is_used)
    # Voids and spikes are a few of the greys in use, however many pixels they cover.
    core = used[len(used) // 8 : len(used) - len(used) // 8]
    if np.ptp(used) < _NARROW * white:
        but = ""
    elif np.ptp(core) < min(_NARROW * white, np.ptp(used) / 8):
        but, used = "but for a few, which may be voids, ", used[np.abs(used - np.median(core)) <= np.ptp(core)]
    else:
        return None
    return f"{but}its greys, {used[0]:,} to {used[-1]:,}, span only {np.ptp(used) / white:.1%} of black to white"


def _greys(pixels: Pixels) -> Relief:
    """Numbers that go beyond the usual black and white have their own lowest and highest for those."""
    values, missing, white = pixels.values, _no_data(pixels), pixels.white
    low, high = _range(values, missing)
    ends = (low, high) if low < 0 or high > white else (0, white)
    ends = ends[::-1] if pixels.is_white_zero else ends
    return Relief(_levels(pixels, values, missing, *ends), "grey", holes=int(missing.sum()))


def _alpha(pixels: Pixels) -> Relief:
    if pixels.alpha is None:
        raise InputError(f'has no alpha channel, and {_KEY} is "alpha"')
    return Relief(_levels(pixels, pixels.alpha, np.zeros(pixels.alpha.shape, bool), 0, 255), "alpha")


def _metres(pixels: Pixels) -> Relief:
    if _has_colour(pixels):
        raise InputError(f'is in colour, and {_KEY} is "metres"; for Mapbox\'s coding write "terrain-rgb"')
    if pixels.is_rounded:
        raise InputError("has several 16-bit channels, which are read to 8 bits; for metres, save it as plain grey")
    if pixels.signed is not None:
        pixels = replace(pixels, values=pixels.signed)
    missing = _no_data(pixels) | _transparent(pixels) | _voids(pixels)
    return _heights(pixels, pixels.values, missing, pixels.tags.metres, "metres")


def _coded(unit: str, pixels: Pixels) -> Relief:
    """Red, green and blue are the bytes of a count of steps above a floor."""
    if pixels.colours is None:
        raise InputError(f'is not in colour, and {_KEY} is "{unit}"')
    red, green, blue = (pixels.colours[..., channel].astype(np.int32) for channel in range(3))
    values = red << 16 | green << 8 | blue
    missing = (values == 0) | _transparent(pixels) | _no_data(pixels)
    count = _range(values, missing)[1]
    tops = {name: floor + count * step for name, (_, floor, step) in _CODINGS.items()}
    fitting = [name for name, top in tops.items() if _DEEPEST_SEA <= top <= _HIGHEST_LAND]
    author, _, step = _CODINGS[unit]
    if unit not in fitting:
        hint = f'; it may be "{fitting[0]}"' if fitting else ""
        raise InputError(f'is not in {author}\'s coding: as "{unit}" it would rise to {tops[unit]:,.0f} m{hint}')
    return _heights(pixels, values, missing, step, unit)


_READERS: dict[str, Callable[[Pixels], Relief]] = {"grey": _greys, "alpha": _alpha, "metres": _metres}
_READERS |= {unit: functools.partial(_coded, unit) for unit in _CODINGS}


def _heights(pixels: Pixels, values: NDArray[Any], missing: Mask, step: float, unit: str) -> Relief:
    low, high = _range(values, missing)
    span = (high - low) * abs(step)
    if not span <= MAX_HEIGHT:
        raise InputError(
            f"its heights span {span:,.0f} m, from a value of {low:g} to {high:g}, and the limit is {MAX_HEIGHT:,}; "
            f'crop it, or set {_KEY} = "grey" to scale it by field.height'
        )
    ends = (high, low) if step < 0 else (low, high)
    return Relief(_levels(pixels, values, missing, *ends), unit, span, int(missing.sum()))


def _levels(pixels: Pixels, values: NDArray[Any], missing: Mask, black: float, white: float) -> NDArray[np.uint16]:
    # Each step is one operation on doubles, which every platform rounds alike.
    levels = np.full(values.shape, black, np.float64)
    np.copyto(levels, values, where=~missing)
    levels -= black
    levels *= WHITE / (white - black) if white != black else 0
    greys = np.rint(levels, out=levels).astype(np.uint16)
    del levels
    fill_holes(greys, missing)
    greys = pixels.tags.bearings.south_first(greys)
    greys = np.ascontiguousarray(np.tile(greys, [2 if side == 1 else 1 for side in greys.shape]))
    greys.flags.writeable = False  # scenarios share it
    return greys


def _no_data(pixels: Pixels) -> Mask:
    values, missing = pixels.values, np.zeros(pixels.values.shape, bool)
    if pixels.masked is not None:
        missing |= pixels.masked
    with np.errstate(all="ignore"):
        if pixels.tags.no_data is not None and pixels.colours is None:
            missing |= values == pixels.tags.no_data
        if not pixels.is_picture:
            missing |= np.isin(values, _NO_DATA)
            # NaN, and the ends of a type's range
            missing |= ~((values > np.float64(1 - 2**31)) & (values < np.float64(1e30)))
            missing |= np.isin(values, (2**31 - 1, 2**32 - 1))
    return missing


def _voids(pixels: Pixels) -> Mask | bool:
    """If its values are metres."""
    return pixels.values.dtype.itemsize == 2 and pixels.tags.metres == 1 and np.isin(pixels.values, VOIDS)


def _transparent(pixels: Pixels) -> Mask | bool:
    return pixels.alpha is not None and pixels.alpha == 0


def _has_colour(pixels: Pixels) -> bool:
    if pixels.colours is None:
        return False
    red, green, blue = (pixels.colours[..., channel].astype(np.int16) for channel in range(3))
    return bool(max(np.abs(red - green).max(), np.abs(blue - green).max()) > _TINT)


def _range(values: NDArray[Any], missing: Mask) -> tuple[float, float]:
    known = values[~missing] if missing.any() else values
    if not known.size:
        raise InputError("holds no heights: every pixel is marked as having no data")
    return float(known.min()), float(known.max())
