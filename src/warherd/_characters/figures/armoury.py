"""What the men carry. Each thing is sculpted with its grip at the origin, pointing along x."""

from warherd._characters.figures import palette
from warherd._characters.figures.palette import Dye
from warherd._characters.figures.sculpting import LENGTHWISE, Ring, Sculpture, placed

_HEATER = [(0, -0.44), (0.15, -0.32), (0.245, -0.11), (0.27, 0.3), (-0.27, 0.3), (-0.245, -0.11), (-0.15, -0.32)]


def sword(clay: Sculpture, length: float, guard: float) -> None:
    clay.begin("sword")
    grip = "right_grip"
    pommel = Ring(-0.14, 0, 0, 0.014, 0.012), Ring(-0.11, 0, 0, 0.033, 0.022)
    handle = Ring(-0.08, 0, 0, 0.017, 0.015, palette.DARK_LEATHER), Ring(0.07, 0, 0, 0.017, 0.015)
    clay.tube(grip, palette.BRASS, *pommel, *handle, sides=4)
    clay.box(grip, palette.BRASS, (0.08, 0, 0), (0.032, 0.04, guard))
    blade = Ring(0.09, 0, 0, 0.013, 0.038), Ring(0.84 * length, 0, 0, 0.01, 0.031), Ring(length, 0, 0, 0, 0)
    clay.tube(grip, palette.BLADE, *blade, sides=6, place=placed((0, 0, 0), (0, 0, 90)))


def polearm(clay: Sculpture, name: str, butt: float, tip: float, shaft: Dye, pennon: float) -> None:
    """A spear or a lance, with a swallow-tailed pennon of the given length."""
    clay.begin(name)
    grip = "right_grip"
    clay.tube(
        grip,
        palette.IRON,
        Ring(butt, 0, 0, 0.012, 0.012),
        Ring(butt + 0.1, 0, 0, 0.021, 0.021, shaft),
        Ring(tip - 0.42, 0, 0, 0.019, 0.019, palette.IRON),
        Ring(tip - 0.32, 0, 0, 0.015, 0.015, palette.BLADE),
        Ring(tip - 0.24, 0, 0, 0.05, 0.018),
        Ring(tip, 0, 0, 0, 0),
        sides=5,
        axis=LENGTHWISE,
    )
    flag = [(0.05, -0.6 * pennon), (0.17, -pennon), (0.11, 0), (-0.11, 0), (-0.02, -pennon)]
    clay.plate(grip, palette.SIDE, flag, 0.008, placed((tip - 0.56, 0, 0), (90, 0, 0)))


def heater_shield(clay: Sculpture, emblem: list[list[tuple[float, float]]], size: float = 1) -> None:
    clay.begin("shield")

    def layer(dye: Dye, outline: list[tuple[float, float]], x: float, thickness: float, scale: float) -> None:
        scaled = [(y * scale * size, (z + 0.03) * scale * size - 0.03) for y, z in outline]
        clay.plate("left_grip", dye, scaled, thickness, placed((x, 0, 0)), back=palette.SIDE_DARK)

    layer(palette.STEEL, _HEATER, 0.055, 0.03, 1)
    layer(palette.SIDE, _HEATER, 0.08, 0.014, 0.88)
    for outline in emblem:
        layer(palette.LINEN, outline, 0.09, 0.01, 0.88)


def round_shield(clay: Sculpture, radius: float) -> None:
    clay.begin("shield")
    clay.tube(
        "left_grip",
        palette.OAK,
        Ring(0.045, 0, 0, radius - 0.03, radius - 0.03, palette.SIDE_DARK),
        Ring(0.05, 0, 0, radius, radius, palette.OAK),
        Ring(0.08, 0, 0, radius, radius, palette.BRASS),
        Ring(0.092, 0, 0, radius - 0.035, radius - 0.035, palette.SIDE),
        Ring(0.135, 0, 0, 0.085, 0.085, palette.STEEL),
        Ring(0.19, 0, 0, 0.04, 0.04),
        sides=12,
        pattern=lambda segment, side: palette.LINEN if segment == 3 and side % 3 == 0 else None,
    )
