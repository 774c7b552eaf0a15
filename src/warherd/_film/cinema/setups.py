"""The lenses, angles and moves for each topic. Those of a topic are taken in turn."""

from dataclasses import replace

from warherd._film.cinema.close import Setup

_PUSH, _PULL, _RISE = (0.04, 0.0, 0.0), (-0.03, 0.01, 0.004), (0.01, -0.015, 0.018)
_LEFT, _RIGHT = (0.01, -0.035, 0.0), (0.01, 0.035, 0.0)

_ALONG_THE_LINE = tuple(range(50, 131, 8))
_FACING = 105, 118, 131, 144, 157
_ROUND_HIM = tuple(range(40, 146, 15))
_LOW = 6, 1, 11, 15, 19, 23

BY_TOPIC = {
    "fall": (
        Setup(0.44, 38, _ALONG_THE_LINE, _LOW, _PUSH),
        Setup(0.38, 28, _ALONG_THE_LINE, _LOW, _LEFT),
        Setup(0.50, 44, _ALONG_THE_LINE, _LOW, _RIGHT),
        Setup(0.32, 42, _ALONG_THE_LINE, _LOW, _PUSH),
        Setup(0.50, 32, _ALONG_THE_LINE, _LOW, _PULL),
    ),
    "blows": (
        Setup(0.45, 34, (60, 75, 90, 105, 120), _LOW, _PUSH),
        Setup(0.26, 44, (45, 60, 120, 135), _LOW, _LEFT),
        Setup(0.55, 28, (40, 55, 125, 140), _LOW, _RIGHT),
    ),
    "charge": (Setup(0.3, 44, tuple(range(66, 115, 6)), _LOW, _PUSH, 0.5, 0.16),),
    "meeting": (Setup(0.27, 44, _ALONG_THE_LINE, _LOW, _PUSH, 0.35),),
    "hero": (
        Setup(0.44, 40, _ROUND_HIM, _LOW, _PUSH),
        Setup(0.25, 42, _ROUND_HIM, (20, 15, 26), _LEFT),
        Setup(0.55, 30, _ROUND_HIM, _LOW, _RIGHT),
        Setup(0.32, 50, _ROUND_HIM, _LOW, _RISE),
    ),
    "line": (
        Setup(0.15, 38, (60, 70, 80, 100, 110, 120), (8, 12, 17), _RISE, 0.2, 0.14),
        Setup(0.24, 34, (60, 70, 80, 100, 110, 120), (6, 10, 15), _PUSH, 0.2, 0.14),
    ),
    "march": (
        Setup(0.33, 40, _FACING, (0, 6, 12, 18), _LEFT),
        Setup(0.19, 28, _FACING, (4, 9, 14), _RISE),
        Setup(0.42, 50, _FACING, (-2, 6, 12, 20), _RIGHT),
    ),
    "volley": (
        Setup(0.34, 44, (75, 90, *_FACING), (-2, 6, 12, 18), _RIGHT),
        Setup(0.19, 46, (20, 35, 50, 65), (8, 13, 18), _RISE, 0.3),
    ),
    "rout": (Setup(0.22, 36, _FACING, (4, 10, 16), _PULL),),
    "ladders": (
        Setup(0.16, 44, (35, 48, 60, 72), (-6, 2, 10, 18), _PUSH),
        Setup(0.24, 40, (45, 58, 70, 80), (12, 2, 20), _RISE),
    ),
    "dead": (Setup(0.26, 44, tuple(range(30, 151, 20)), (10, 16, 22), _LEFT),),
}

OVER_HERO = Setup(0.15, 42, _ROUND_HIM, (24, 30), _RISE)

# Nearness, and the move.
WIDES = (0.55, (0.045, 0.0, -0.005)), (0.28, (0.02, 0.04, 0.0)), (0.8, (0.04, -0.02, 0.0)), (0.34, (0.0, -0.04, 0.005))
FAREWELL = 0.4, (-0.06, 0.0, 0.016)
AT_WALL = _PUSH[0] / 2, 0.01, 0.0


def in_a_press(topic: str, setup: Setup) -> Setup:
    """For one who cannot be seen that way: from higher up and further round.

    A fall is also framed more tightly, since among hundreds of heads nobody notices one go down.
    """
    angles = (min(setup.angles) - 15, *setup.angles, max(setup.angles) + 15)
    pitches = tuple(max(setup.pitches) + each for each in (-3, 2, 7, 12))
    higher = replace(setup, angles=angles, pitches=pitches, headroom=0.0, least_shown=0.9 * setup.least_shown)
    return replace(higher, fill=0.58, fov=setup.fov - 4) if topic == "fall" else higher
