"""Users' names in matplotlib's charts."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from warherd._schema.errors import BattleWarning

# For the scripts that matplotlib's own font lacks, where the machine has them.
_WIDER_FONTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Hiragino Sans GB", "Arial Unicode MS")


def font_families() -> list[str]:
    from matplotlib.font_manager import fontManager

    installed = {font.name for font in fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _WIDER_FONTS if name in installed)]


@contextmanager
def one_warning_for_missing_letters() -> Iterator[None]:
    """In place of matplotlib's, which come once for each letter."""
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        yield
    others = [each for each in heard if not str(each.message).startswith(("Glyph ", "Matplotlib currently does not"))]
    for each in others:
        warnings.warn(each.message, stacklevel=3)
    if len(others) < len(heard):
        warnings.warn("the chart's fonts lack some letters of a name, which show as boxes", BattleWarning, stacklevel=3)
