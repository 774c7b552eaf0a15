"""Fonts for users' names: matplotlib's DejaVu, and whichever of the machine's own has the letters that it lacks."""

import functools
import importlib.util
import warnings
from pathlib import Path

from warherd._schema.errors import BattleWarning

_PAST_CYRILLIC = "\u0500"


@functools.cache
def package_folder(name: str) -> Path:
    """Found without importing it, which would take long."""
    package = importlib.util.find_spec(name)
    assert package and package.origin
    return Path(package.origin).parent


def dejavu(face: str = "Sans") -> Path:
    return package_folder("matplotlib") / f"mpl-data/fonts/ttf/DejaVu{face}.ttf"


def further_fonts(text: str) -> tuple[Path, ...]:
    """Those that the text needs besides DejaVu. It warns if the machine has none for some letter."""
    unusual = frozenset(letter for letter in text if letter >= _PAST_CYRILLIC and letter.isprintable())
    fonts, lacking = _fonts_with(unusual) if unusual else ((), unusual)
    if lacking:
        message = f"no font on this machine has {''.join(sorted(lacking)[:8])}, so boxes are drawn in their place"
        warnings.warn(message, BattleWarning, stacklevel=2)
    return fonts


@functools.cache
def _fonts_with(letters: frozenset[str]) -> tuple[tuple[Path, ...], frozenset[str]]:
    from matplotlib.font_manager import findSystemFonts
    from matplotlib.ft2font import FT2Font

    def letters_in(file: Path) -> set[str]:
        try:
            font = FT2Font(str(file))
        except (OSError, RuntimeError):
            return set()
        # Apple's Last Resort has a box for every letter.
        is_usable = font.scalable and "lastresort" not in font.family_name.lower().replace(" ", "")
        return {letter for letter in letters if is_usable and font.get_char_index(ord(letter))}

    chosen, lacking = [], letters - letters_in(dejavu())
    plainest_first = sorted(findSystemFonts() if lacking else (), key=lambda n: ("Serif" in n, "Regular" not in n, n))
    offers = {Path(name): letters_in(Path(name)) for name in plainest_first}
    while any(offer & lacking for offer in offers.values()):
        chosen.append(max(offers, key=lambda file: len(offers[file] & lacking)))
        lacking -= offers[chosen[-1]]
    return tuple(chosen), lacking
