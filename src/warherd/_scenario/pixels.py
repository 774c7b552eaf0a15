"""What a heightmap's file holds, before any meaning is given to it."""

import io
import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from warherd._scenario import tiff
from warherd._schema.errors import InputError
from warherd._schema.limits import MAX_IMAGE_SIDE

WHITE = 65_535
_PNG = b"\x89PNG"
_PNG_BITS_AT = 24
_RAW_SUFFIXES = (".r16", ".raw")
# Pillow hands on a damaged file's tags in whatever type and number they come.
_DAMAGE = (OSError, ValueError, SyntaxError, TypeError, LookupError, ArithmeticError, struct.error)


@dataclass(frozen=True)
class Pixels:
    """Arrays are [row, column], in the file's order."""

    values: NDArray[Any]  # of a colour picture, its brightness
    colours: NDArray[np.uint8] | None = None
    alpha: NDArray[np.uint8] | None = None
    tags: tiff.GeoTags = tiff.GeoTags()  # noqa: RUF009 - it is frozen
    is_rounded: bool = False  # to 8 bits, from 16

    @property
    def is_picture(self) -> bool:
        """Rather than elevation data."""
        return bool(self.values.dtype.kind == "u" and self.values.dtype.itemsize <= 2)


def read_pixels(content: bytes, name: str) -> Pixels:
    """Only a raw file, which has no header, is known by its name."""
    if name.lower().endswith(_RAW_SUFFIXES) and not content.startswith((_PNG, *tiff.SIGNATURES)):
        return Pixels(_raw(content))
    with _opened(content) as image:
        if image.format == "TIFF":
            tags, numbers = tiff.geo_tags_of(image), tiff.elevations_in(image)
            return _picture(image, tags, tiff.bits_of(image)) if numbers is None else Pixels(numbers, tags=tags)
        if image.mode == "F":
            return Pixels(np.asarray(image))
        if image.format == "PNG":
            return _picture(image, tiff.GeoTags(), content[_PNG_BITS_AT])
        return _picture(image, tiff.GeoTags(metres=_pgm_step(image)), 8)


def as_first_released(content: bytes) -> bytes:
    """The first release took a TIFF for a picture, whatever it held. This is a PNG of the greys that it saw."""
    if not content.startswith(tiff.SIGNATURES):
        return content
    with _opened(content) as image:
        is_deep, png = image.mode.startswith("I"), io.BytesIO()
        greys = np.clip(np.asarray(image), 0, WHITE).astype(np.uint16) if is_deep else np.asarray(image.convert("L"))
    Image.fromarray(greys).save(png, "PNG", compress_level=1)
    return png.getvalue()


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    try:
        # Pillow warns of large pictures, and of tags that do not bear on the pixels.
        with warnings.catch_warnings(action="ignore"):
            # Lossless formats only: JPEG decoders differ, and the battle would with them.
            image = Image.open(io.BytesIO(content), formats=["PNG", "TIFF", "BMP", "PPM"])
            _check_size(*image.size)
            yield image
    except UnidentifiedImageError:
        if content.startswith(tiff.SIGNATURES):
            raise InputError(
                "is a TIFF that is damaged, or whose bands, numbers or compression are of a kind that is not read; "
                + tiff.CONVERT
            ) from None
        raise InputError("is not a PNG, TIFF, BMP or PGM image, nor named .r16 or .raw") from None
    except Image.DecompressionBombError:
        raise InputError(f"has too many pixels; the most is {MAX_IMAGE_SIDE} a side") from None
    except _DAMAGE as error:
        raise InputError(f"is damaged, or cannot be read as an image: {error}") from None


def _picture(image: Image.Image, tags: tiff.GeoTags, bits: int) -> Pixels:
    if image.mode.startswith("I"):
        values, clear = np.asarray(image).astype(np.uint16), image.info.get("transparency")
        return Pixels(values, alpha=None if clear is None else (values != clear) * np.uint8(255), tags=tags)
    return Pixels(
        np.asarray(image.convert("L")),
        colours=None if image.mode in ("1", "L", "LA") else np.asarray(image.convert("RGB")),
        alpha=np.asarray(image.convert("RGBA").getchannel("A")) if image.has_transparency_data else None,
        tags=tags,
        is_rounded=bits > 8,
    )


def _pgm_step(image: Any) -> float:
    """Pillow stretches a PGM's values, so that the greatest that its header allows is white."""
    if image.mode == "1" or not image.tile[0].codec_name.startswith("ppm"):
        return 1
    return float(image.tile[0].args[-1] / (WHITE if image.mode == "I" else 255))


def _raw(content: bytes) -> NDArray[np.uint16]:
    side = math.isqrt(len(content) // 2)
    if not side or 2 * side * side != len(content):
        raise InputError(
            f"a raw heightmap is a square of 16-bit values, and {len(content):,} bytes make none; "
            "export it square at 16 bits, or as a PNG"
        )
    _check_size(side, side)
    little, big = (np.frombuffer(content, order).reshape(side, side) for order in ("<u2", ">u2"))
    # Nothing says which byte comes first, but in the wrong order the ground is noise.
    is_big = np.ptp(big) > 255 and 8 * _roughness(big) < _roughness(little)
    return (big if is_big else little).astype(np.uint16)


def _roughness(values: NDArray[Any]) -> int:
    step = 1 + len(values) // 256
    lines = np.concatenate([values[::step], values[:, ::step].T]).astype(np.int64)
    return int(np.abs(np.diff(lines)).sum())


def _check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_IMAGE_SIDE:
        raise InputError(f"is {width} by {height} pixels; the most is {MAX_IMAGE_SIDE} a side")
