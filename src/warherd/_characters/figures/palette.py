"""The colours of the built-in figures: muted, so that the side's colour is the loudest thing on each."""

from typing import NamedTuple


class Dye(NamedTuple):
    srgb: int
    side: bool = False  # takes the side's colour, as light as this one is
    worn: bool = True  # its facets differ in tone


SIDE = Dye(0xF2F2F2, side=True)
SIDE_DULL = Dye(0x8C8C8C, side=True)
SIDE_DARK = Dye(0x464646, side=True)

BLADE = Dye(0xE4E9EE)
STEEL = Dye(0xA2ABB7)
MAIL = Dye(0x79818C)
IRON = Dye(0x4D535C)
BRASS = Dye(0xD9A93F)
SHADOW = Dye(0x1C1A1D)

LINEN = Dye(0xEFE6CE)
QUILT = Dye(0xC7B287)
QUILT_SEAM = Dye(0xA08A62)
WOOL = Dye(0x4F4A48)
HODDEN = Dye(0x6E6258)
FELT = Dye(0x37333A)
TAN = Dye(0x9C6F43)
LEATHER = Dye(0x6B462B)
DARK_LEATHER = Dye(0x43301F)
ASH = Dye(0xB98F58)
OAK = Dye(0x7A5634)
TIMBER = Dye(0x96703F)
ROPE = Dye(0xCDB684)
HIDE = Dye(0x8A6A4C)
STONE = Dye(0x9A9890)
FLAME = Dye(0xFFD45C, worn=False)

SKIN = Dye(0xE0AC86)
BROWN_HAIR = Dye(0x563722)
FAIR_HAIR = Dye(0xB9803A)
BONE = Dye(0xE6DEC0)
BLOOD = Dye(0x5E1C1A)
