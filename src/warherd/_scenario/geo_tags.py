"""What the tags that GIS tools add to a TIFF say of its values and its bearings."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

_PIXEL_SCALE, _TIE_POINTS, _TRANSFORMATION, _GEO_KEYS = 33550, 33922, 34264, 34735
_GDAL_METADATA, _GDAL_NODATA = 42112, 42113
_GRID_UNIT, _VERTICAL_SYSTEM, _VERTICAL_UNIT = 3076, 4096, 4099  # among the geo keys
# EPSG's codes: of units, and of all its vertical systems that are not in metres.
_UNIT_CODES = {9001: "m", 9002: "ft", 9003: "ft", 9095: "ft", 1025: "mm", 1033: "cm", 9036: "km"}
_SYSTEMS_IN_FEET = (5614, 5702, 5754, 6130, 6131, 6132, 6358, 6359, 6360, 8050, 8051, 8052, 8053, 8228, 8897, 10919)
_METRES_IN = {
    ".*(ft|foot|feet).*": 0.3048,
    r"(m|met(re|er)s?)\b.*": 1,
    "dm|decimet(re|er)s?": 0.1,
    "cm|centimet(re|er)s?": 0.01,
    "mm|millimet(re|er)s?": 0.001,
    "km|kilomet(re|er)s?": 1000,
}
_ASKEW = 5  # degrees


@dataclass(frozen=True)
class Bearings:
    """Metres east and north in a step along a row, and in one down a column."""

    along: tuple[float, float] = (1, 0)
    down: tuple[float, float] = (0, -1)

    def south_first(self, pixels: NDArray[np.uint16]) -> NDArray[np.uint16]:
        """And west first, to the nearest quarter turn."""
        along, down = self.along, self.down
        if abs(along[1] * down[0]) > abs(along[0] * down[1]):
            pixels, along, down = pixels.T, down, along
        return pixels[:: 1 if down[1] > 0 else -1, :: -1 if along[0] < 0 else 1]

    def flaw(self) -> str | None:
        degrees = abs((math.degrees(math.atan2(self.along[1], self.along[0])) + 45) % 90 - 45)
        if degrees > _ASKEW:
            return (
                f"its grid is turned {degrees:.0f} degrees from the compass, and so is the ground; gdalwarp rights it"
            )
        return None


@dataclass(frozen=True)
class GeoTags:
    no_data: float | None = None
    metres: float = 1  # in one step of a value
    bearings: Bearings = Bearings()
    is_survey: bool = False  # it has a place on the Earth, a scale or a unit
    unit_doubt: str | None = None  # why its values may not be metres, though they are taken so


def geo_tags_in(tags: Mapping[int, Any]) -> GeoTags:
    no_data = str(tags.get(_GDAL_NODATA, "")).strip("\0 ")
    notes = dict(re.findall(r'sample="0" role="(\w+)">([^<]*)<', str(tags.get(_GDAL_METADATA, ""))))
    listed = tags.get(_GEO_KEYS, ())
    keys = dict(zip(listed[4::4], listed[7::4], strict=False))
    unit, doubt = notes.get("unittype", "").strip().lower() or _vertical_unit(keys), None
    metres = next((metres for pattern, metres in _METRES_IN.items() if re.fullmatch(pattern, unit)), None)
    if unit and not metres:
        doubt = f"its unit, {unit[:40]!r}, is not known"
    elif not unit and _UNIT_CODES.get(keys.get(_GRID_UNIT, 0)) == "ft":
        doubt = "its grid is in feet, and it gives no unit for its heights"
    return GeoTags(
        no_data=float(no_data) if no_data else None,
        metres=float(notes.get("scale", 1)) * (metres or 1),
        bearings=_bearings(tags),
        is_survey=bool(unit)
        or "scale" in notes
        or any(t in tags for t in (_PIXEL_SCALE, _TIE_POINTS, _TRANSFORMATION)),
        unit_doubt=doubt,
    )


def _vertical_unit(keys: Mapping[int, int]) -> str:
    if code := keys.get(_VERTICAL_UNIT):
        return _UNIT_CODES.get(code, f"EPSG:{code}")
    if system := keys.get(_VERTICAL_SYSTEM):
        return "ft" if system in _SYSTEMS_IN_FEET else "m"
    return ""


def _bearings(tags: Mapping[int, Any]) -> Bearings:
    if matrix := tags.get(_TRANSFORMATION):
        return Bearings((float(matrix[0]), float(matrix[4])), (float(matrix[1]), float(matrix[5])))
    east, south = tags.get(_PIXEL_SCALE, (1, 1))[:2]
    return Bearings((float(east), 0), (0, -float(south)))
