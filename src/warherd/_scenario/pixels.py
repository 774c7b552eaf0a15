"""What a heightmap's file holds, before any meaning is given to it."""

import io
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from warherd._scenario import raw, tiff
from warherd._scenario.geo_tags import GeoTags, geo_tags_in
from warherd._schema.errors import InputError
from warherd._schema.limits import MAX_IMAGE_SIDE

WHITE = 65_535
_PNG = b"\x89PNG"
_PNG_BITS_AT = 24
_WEBP_CODEC = re.compile(b"VP8[ L]")  # the name of the chunk that holds the pixels
# Pillow hands on a damaged file's tags in whatever type and number they come.
_DAMAGE = (OSError, ValueError, SyntaxError, TypeError, LookupError, ArithmeticError, struct.error)


@dataclass(frozen=True)
class Pixels:
    """Arrays are [row, column], in the file's order."""

    values: NDArray[Any]  # of a colour picture, its brightness
    colours: NDArray[np.uint8] | None = None
    alpha: NDArray[np.uint8] | None = None
    tags: GeoTags = GeoTags()  # noqa: RUF009 - it is frozen
    is_rounded: bool = False  # to 8 bits, from 16
    masked: NDArray[np.bool_] | None = None
    is_white_zero: bool = False
    bits: int = 16  # of values that are kept in two bytes
    signed: NDArray[np.int16] | None = None  # the values of a raw file that seems to be
    flaw: str | None = None  # what may be amiss, whatever its unit

    @property
    def white(self) -> int:
        return 1 if self.values.dtype.kind == "f" else 255 if self.values.dtype.itemsize == 1 else (1 << self.bits) - 1

    @property
    def is_picture(self) -> bool:
        """Rather than elevation data."""
        return bool(self.values.dtype.kind == "u" and self.values.dtype.itemsize <= 2)


def read_pixels(content: bytes, name: str) -> Pixels:
    """Only a raw file, which has no header, is known by its name."""
    suffix = name[-4:].lower()
    if suffix in (*raw.SUFFIXES, *raw.TYPED) and not content.startswith((_PNG, *tiff.SIGNATURES)):
        return _raw(content, suffix)
    with _opened(content) as image:
        if image.format == "TIFF":
            return _with_mask(_tiff(image), content)
        if image.mode == "F":
            return Pixels(np.asarray(image))
        if _has_exif(content):
            image.load()
            with suppress(*_DAMAGE):  # viewers, too, show it unturned
                ImageOps.exif_transpose(image, in_place=True)
        if image.format == "PNG":
            return _picture(image, GeoTags(), content[_PNG_BITS_AT])
        if image.format == "WEBP":
            if _WEBP_CODEC.findall(content)[:1] != [b"VP8L"]:
                raise InputError("is a lossy WebP, which has lost its exact values; get it lossless, or as a PNG")
            return _picture(image, GeoTags(), 8)
        return _picture(image, GeoTags(metres=_pgm_step(image)), 8)


def as_first_released(content: bytes) -> bytes:
    """The first release took any TIFF for a picture, and turned no PNG. This is a PNG of the greys that it saw."""
    if not content.startswith(tiff.SIGNATURES) and not _has_exif(content):
        return content
    with _opened(content) as image:
        is_deep, png = image.mode.startswith("I"), io.BytesIO()
        greys = np.clip(np.asarray(image), 0, WHITE).astype(np.uint16) if is_deep else np.asarray(image.convert("L"))
    Image.fromarray(greys).save(png, "PNG", compress_level=1)
    return png.getvalue()


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    if content.startswith(tiff.BIG_ENDIAN_BIGTIFF):
        raise InputError(f"is a big-endian BigTIFF, which is not read; {tiff.CONVERT}")
    try:
        # Pillow warns of large pictures, and of tags that do not bear on the pixels.
        with warnings.catch_warnings(action="ignore"):
            # Lossless formats only: JPEG decoders differ, and the battle would with them.
            image = Image.open(io.BytesIO(content), formats=["PNG", "TIFF", "BMP", "PPM", "WEBP"])
            _check_size(*image.size)
            yield image
    except UnidentifiedImageError:
        if content.startswith(tiff.SIGNATURES):
            raise InputError(
                "is a TIFF that is damaged, or whose bands, numbers or compression are of a kind that is not read; "
                + tiff.CONVERT
            ) from None
        raise InputError(
            "is not a PNG, TIFF, BMP, PGM or lossless WebP image, nor named .r16, .raw, .r32 or .hgt; "
            + tiff.CONVERT.replace("OLD.tif", "OLD")
        ) from None
    except Image.DecompressionBombError:
        raise InputError(f"has too many pixels; the most is {MAX_IMAGE_SIDE} a side") from None
    except _DAMAGE as error:
        raise InputError(f"is damaged, or cannot be read as an image: {error}") from None


def _has_exif(content: bytes) -> bool:
    return content.startswith(_PNG) and b"eXIf" in content


def _tiff(image: Any) -> Pixels:
    tags, is_white_zero = geo_tags_in(image.tag_v2), tiff.is_white_zero(image)
    numbers = tiff.elevations_in(image)
    pixels = _picture(image, tags, tiff.bits_of(image)) if numbers is None else Pixels(numbers, tags=tags)
    # Pillow inverts only bytes, and heights and the no-data value are the file's own numbers.
    values = ~pixels.values if is_white_zero and pixels.values.dtype == np.uint8 else pixels.values
    bits = min(tiff.bits_of(image), 16)
    return replace(pixels, values=values, is_white_zero=is_white_zero, bits=bits, flaw=tags.bearings.flaw())


def _with_mask(pixels: Pixels, content: bytes) -> Pixels:
    try:
        with _opened(content) as image:
            return replace(pixels, masked=tiff.masked_in(image))
    except InputError:
        return replace(pixels, flaw=f"has a further page that cannot be read, and may mark its holes; {tiff.CONVERT}")


def _picture(image: Image.Image, tags: GeoTags, bits: int) -> Pixels:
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


def _raw(content: bytes, suffix: str) -> Pixels:
    number = np.dtype(raw.TYPED.get(suffix, "u2"))
    side = raw.side_of(content, number.itemsize)
    _check_size(side, side)
    if suffix in raw.TYPED:
        return Pixels(np.frombuffer(content, number).reshape(side, side))
    values = raw.square_in(content, side)
    signed = raw.as_signed(values)
    is_misshapen = raw.is_misshapen(values if signed is None else signed)
    return Pixels(values, signed=signed, flaw=raw.MISSHAPEN if is_misshapen else None)


def _check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_IMAGE_SIDE:
        raise InputError(f"is {width} by {height} pixels; the most is {MAX_IMAGE_SIDE} a side")
