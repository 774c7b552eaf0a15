"""What a TIFF of elevations needs besides Pillow: the type of its numbers, and the tags that GIS tools add."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import TiffImagePlugin as tiff

from warherd._schema.errors import InputError

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+", b"II\0*", b"MM*\0")
CONVERT = "to convert it, run: gdal_translate -b 1 -ot Float32 -co COMPRESS=DEFLATE OLD.tif NEW.tif"

_PIXEL_SCALE, _TRANSFORMATION, _GEO_KEYS, _GDAL_METADATA, _GDAL_NODATA = 33550, 34264, 34735, 42112, 42113
_VERTICAL_UNITS, _FEET = 4099, (9002, 9003)
_FOOT = 0.3048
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


@dataclass(frozen=True)
class GeoTags:
    no_data: float | None = None
    metres: float = 1  # in one step of a value
    is_south_up: bool = False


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
    tiles: list[Any] = image.tile
    image.tile = [tile._replace(args=(raw_mode.format(order), *tile.args[1:])) for tile in tiles]
    return np.asarray(image).astype(dtype, copy=False)


def geo_tags_of(image: tiff.TiffImageFile) -> GeoTags:
    tags = image.tag_v2
    no_data = str(tags.get(_GDAL_NODATA, "")).strip("\0 ")
    notes = dict(re.findall(r'sample="0" role="(\w+)">([^<]*)<', str(tags.get(_GDAL_METADATA, ""))))
    keys = tags.get(_GEO_KEYS, ())
    unit_code = dict(zip(keys[4::4], keys[7::4], strict=False)).get(_VERTICAL_UNITS)
    is_in_feet = unit_code in _FEET or re.search("ft|foot|feet", notes.get("unittype", "").lower())
    return GeoTags(
        no_data=float(no_data) if no_data else None,
        metres=float(notes.get("scale", 1)) * (_FOOT if is_in_feet else 1),
        is_south_up=tags.get(_PIXEL_SCALE, (1, 1))[1] < 0 or tags.get(_TRANSFORMATION, [0] * 16)[5] > 0,
    )
