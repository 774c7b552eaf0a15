"""What a TIFF of elevations needs besides Pillow: the type of its numbers, and its mask."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import TiffImagePlugin as tiff

from warherd._schema.errors import InputError

BIG_ENDIAN_BIGTIFF = b"MM\0+"
SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", BIG_ENDIAN_BIGTIFF, b"II\0*", b"MM*\0")
CONVERT = "to convert it, run: gdal_translate -b 1 -ot Float32 -co COMPRESS=DEFLATE OLD.tif NEW.tif"

_WHITE_IS_ZERO, _MASK = 0, 4  # photometric interpretations
_SUBFILE_TYPE, _FULL_SIZE_MASK = 254, 4
_MOST_PAGES = 64
_UNSIGNED, _SIGNED, _FLOAT = 1, 2, 3
# By sample format and bits: Pillow's raw mode, with a place for the byte order, and the type that is meant.
_NUMBERS = {
    (_SIGNED, 8): ("L", np.int8),
    (_SIGNED, 16): ("I;16{}S", np.int16),
    (_SIGNED, 32): ("I;32{}S", np.int32),
    (_UNSIGNED, 32): ("I;32{}S", np.uint32),
    (_FLOAT, 32): ("F;32{}F", np.float32),
    (_FLOAT, 64): ("F;64{}F", np.float32),
}

# Pillow can unpack all of those, but its table of the TIFFs that it opens lacks doubles and a few more.
for (_format, _bits), (_raw, _) in _NUMBERS.items():
    for _prefix, _order in ((tiff.II, ""), (tiff.MM, "B")):
        tiff.OPEN_INFO.setdefault((_prefix, 1, (_format,), 1, (_bits,), ()), (_raw[0], _raw.format(_order)))
for _prefix in (tiff.II, tiff.MM):
    tiff.OPEN_INFO.setdefault((_prefix, _MASK, (_UNSIGNED,), 1, (1,), ()), ("1", "1"))
tiff.OPEN_INFO.setdefault((tiff.MM, _WHITE_IS_ZERO, (_UNSIGNED,), 1, (16,), ()), ("I;16B", "I;16B"))


def bits_of(image: tiff.TiffImageFile) -> int:
    return int(image.tag_v2.get(tiff.BITSPERSAMPLE, (1,))[0])


def elevations_in(image: tiff.TiffImageFile) -> NDArray[Any] | None:
    """Its float, signed or 32-bit values. None for a picture."""
    tags = image.tag_v2
    if 0 in tags.get(tiff.TILEBYTECOUNTS, tags.get(tiff.STRIPBYTECOUNTS, ())):
        raise InputError(f"is a sparse TIFF, which leaves out some of its blocks; {CONVERT}")
    number = tags.get(tiff.SAMPLEFORMAT, (_UNSIGNED,))[0], bits_of(image)
    if number not in _NUMBERS:
        return None
    raw_mode, dtype = _NUMBERS[number]
    # Pillow's own choice swaps the bytes that libtiff has already put in order, and is cut short for a file in planes.
    order = "N" if image.use_load_libtiff else "B" if tags.prefix == tiff.MM else ""
    # In a file of several planes, each would be drawn over the last.
    tiles: dict[Any, Any] = {tile.extents: tile for tile in reversed(image.tile)}
    image.tile = [tile._replace(args=(raw_mode.format(order), *tile.args[1:])) for tile in tiles.values()]
    return np.asarray(image).astype(dtype, copy=False)


def is_white_zero(image: tiff.TiffImageFile) -> bool:
    return image.tag_v2.get(tiff.PHOTOMETRIC_INTERPRETATION) == _WHITE_IS_ZERO and image.mode != "1"


def masked_in(image: tiff.TiffImageFile) -> NDArray[np.bool_] | None:
    """GDAL may mark the pixels with no data on a later page, among the overviews. It leaves the first page."""
    size = image.size
    for page in range(1, _MOST_PAGES):
        try:
            image.seek(page)
        except EOFError:
            break
        if image.tag_v2.get(_SUBFILE_TYPE) == _FULL_SIZE_MASK and image.size == size:
            return ~np.asarray(image.convert("1"))
    return None
