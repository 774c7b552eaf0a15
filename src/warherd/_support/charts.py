"""Writing a matplotlib figure, with the fonts that its text needs."""

import warnings
from pathlib import Path
from typing import Any

from warherd._support.files import replacing
from warherd._support.fonts import further_fonts


def save_chart(figure: Any, path: Path) -> None:
    from matplotlib import font_manager
    from matplotlib.text import Text

    texts = figure.findobj(Text)
    for file in further_fonts("".join(text.get_text() for text in texts)):
        font_manager.fontManager.addfont(file)
        for text in texts:
            text.set_fontfamily([*text.get_fontfamily(), font_manager.get_font(file).family_name])
    with warnings.catch_warnings(), replacing(path) as temporary:
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure.savefig(temporary, dpi=130)
