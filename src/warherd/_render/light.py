"""The light and the air of a scene, as constants that its shaders are compiled with."""

import functools
from dataclasses import dataclass

import numpy as np

from warherd._render.noise import Floats
from warherd._render.soils import SOILS
from warherd._render.view import VIEWING
from warherd._schema.layout import wgsl_constants
from warherd._schema.scenery import Scene

SUNRISE, SUNSET = 6.0, 20.0
_NOON_ELEVATION = 58.0  # degrees
_SINKING = 10.0  # degrees an hour, below the horizon
_LOWEST_LIGHT = 17.0  # shadows would be too long for their maps
_MOONRISE = -6.0  # the sun's elevation, below which the moon lights the field
_CLEAREST = 20
_TORCH_LIGHTING = 2.0
_AFTERNOON = np.array([-0.60, -0.48, 0.64])
_MOON = np.array([-0.50, -0.58, 0.643])
_TORCHLIGHT = np.array([1.9, 0.8, 0.2])

# By the sun's elevation. Sunlight and skylight are linear; then, as displayed, the haze away from the sun and toward
# it, and the zenith. Night is far brighter than it is in life, so that a battle can be read.
_HOURS = {
    -11: ((0.12, 0.19, 0.36), (0.04, 0.062, 0.135), (0.07, 0.10, 0.18), (0.12, 0.16, 0.27), (0.02, 0.035, 0.1)),
    -3: ((0.5, 0.24, 0.14), (0.13, 0.14, 0.27), (0.27, 0.27, 0.42), (0.74, 0.40, 0.28), (0.09, 0.13, 0.31)),
    4: ((2.0, 0.92, 0.34), (0.25, 0.26, 0.41), (0.58, 0.54, 0.64), (1.0, 0.64, 0.36), (0.19, 0.28, 0.53)),
    16: ((2.1, 1.42, 0.72), (0.30, 0.35, 0.50), (0.74, 0.76, 0.83), (1.0, 0.84, 0.64), (0.24, 0.42, 0.73)),
    34: ((1.55, 1.29, 0.92), (0.31, 0.39, 0.55), (0.73, 0.81, 0.89), (0.92, 0.89, 0.84), (0.25, 0.47, 0.80)),
}


@dataclass(frozen=True)
class Air:
    cloud: float  # the share of the sky that is shut
    veil: float  # and of that which the haze hides
    brightness: float
    sight: float  # metres, from the ground
    clearing: float  # metres more for each that the camera is above it, so that an overview can always be read
    dustiness: float

    def sight_from(self, altitude: float) -> float:
        return self.sight + altitude * min(self.clearing * (1 + altitude / 50), _CLEAREST)


_AIRS = {
    "clear": Air(0, 0, 1, 4200, 20, 1),
    "overcast": Air(1, 0.1, 0.8, 2800, 20, 1),
    "fog": Air(1, 1, 0.85, 80, 3.2, 0.7),
    "rain": Air(1, 0.3, 0.55, 620, 9, 0.6),
    "snow": Air(1, 0.7, 0.85, 400, 8, 0.7),
}


@dataclass(frozen=True, eq=False)
class Light:
    sun: Floats  # a unit vector toward the sun, or the moon
    air: Air
    has_torches: bool
    dim: Floats  # what it does to a displayed colour, against the afternoon
    shaders: tuple[str, ...]  # the start of every shader that draws part of the scene

    @property
    def shadow(self) -> Floats:
        """Where the shadow of a point one metre up falls."""
        return np.asarray(-self.sun[:2] / self.sun[2])


@functools.lru_cache(32)
def light_of(scene: Scene) -> Light:
    air, soil = _AIRS[scene.weather], SOILS[scene.ground]
    elevation, disc, sun = _sun_at(scene.time_of_day)
    table = np.array(list(_HOURS.values()))
    colors = np.apply_along_axis(lambda column: np.interp(elevation, list(_HOURS), column), 0, table)
    sunlight, skylight, away, toward, zenith = _clouded(colors, sun, air)
    afternoon = table[-1, 0] * _AFTERNOON[2] + table[-1, 1]
    level = sunlight * sun[2] + skylight
    gloom = level / afternoon
    # Shadows are kept a little darker than the light makes them, or men would float under cloud.
    shade = np.minimum(0.94 * np.sqrt(skylight / level), (0.74, 0.75, 0.78))
    vectors = {
        "SUN": sun,
        "DISC": disc,
        "SUNLIGHT": sunlight,
        "SKYLIGHT": skylight,
        "BOUNCED_LIGHT": soil.bounce * gloom,
        "GLOOM": gloom,
        "SHADE": shade,
        "HAZE_AWAY_FROM_SUN": away,
        "HAZE_TOWARD_SUN": toward,
        "ZENITH": zenith,
        "TORCHLIGHT": _TORCHLIGHT,
        "TORCH_GAIN": _TORCHLIGHT / level,
        **soil.colors(is_wet=scene.weather == "rain"),
    }
    has_torches = bool(elevation < _TORCH_LIGHTING)
    numbers = {
        "CLOUD_COVER": air.cloud,
        "VEIL": air.veil,
        "NIGHT": float(np.interp(elevation, (-10, -3), (1, 0))),
        "DUSTINESS": air.dustiness * soil.dustiness,
        "GRASSY": soil.grassy,
        "FROST": soil.frost,
    }
    declared = "".join(f"const {name} = vec3f{tuple(np.round(each, 5).tolist())};\n" for name, each in vectors.items())
    declared += "".join(f"const {name} = f32({each:.5f});\n" for name, each in numbers.items())
    declared += wgsl_constants({"THICK_AIR": air.sight < 1000, "TORCHES": has_torches, "BLOOD": scene.blood})
    return Light(sun, air, has_torches, np.sqrt(gloom), (*VIEWING, declared, "light.wgsl"))


def _sun_at(hour: float | None) -> tuple[float, Floats, Floats]:
    """Its elevation in degrees; the way to its disc, or the moon's; and the way that light comes from."""
    if hour is None:
        return 40.0, _AFTERNOON, _AFTERNOON
    day = (hour - SUNRISE) / (SUNSET - SUNRISE)
    if 0 <= day <= 1:
        elevation = _NOON_ELEVATION * float(np.sin(np.pi * day))
    else:
        elevation = -_SINKING * (SUNRISE - hour if day < 0 else hour - SUNSET)
    if elevation < _MOONRISE:
        return elevation, _toward(np.arctan2(_MOON[1], _MOON[0]), 16), _MOON
    # Once the sun is down, its light comes from the glow above it.
    lit_from = float(np.interp(elevation, (_MOONRISE, 0, _LOWEST_LIGHT, 90), (40, _LOWEST_LIGHT, _LOWEST_LIGHT, 90)))
    return elevation, _toward(-np.pi * day, elevation), _toward(-np.pi * day, lit_from)


def _toward(bearing: float, elevation: float) -> Floats:
    up = np.radians(elevation)
    return np.array([np.cos(bearing) * np.cos(up), np.sin(bearing) * np.cos(up), np.sin(up)])


def _clouded(colors: Floats, sun: Floats, air: Air) -> Floats:
    """Cloud turns most of the sun's light into the sky's, and by day takes the colour out of both."""
    if not air.cloud:
        return colors
    sunlight, skylight, away, toward, _ = colors
    darkness = float(np.interp(skylight[1], (0.07, 0.35), (0.75, 0.25)))
    brightness = air.brightness + (1 - air.brightness) * darkness

    def greyed(color: Floats) -> Floats:
        grey = color.mean() * np.array([0.96, 1.0, 1.05])
        return np.asarray(grey + darkness * (color - grey))

    scattered, haze = greyed(skylight + 0.6 * sunlight * sun[2]), greyed(0.6 * away + 0.4 * toward) * brightness**0.8
    return np.array([0.3 * greyed(sunlight) * brightness, scattered * brightness, 0.96 * haze, haze, 0.8 * haze])
