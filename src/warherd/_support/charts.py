"""Writing a matplotlib figure, with the fonts that its text needs."""

import io
import warnings
from pathlib import Path
from typing import Any

from warherd._support.files import write_files
from warherd._support.fonts import further_fonts


def save_chart(figure: Any, path: Path) -> None:
    from matplotlib import font_manager
    from matplotlib.text import Text

    texts = figure.findobj(Text)
    for file in further_fonts("".join(text.get_text() for text in texts)):
        font_manager.fontManager.addfont(file)
        for text in texts:
            text.set_fontfamily([*text.get_fontfamily(), font_manager.get_font(file).family_name])
    chart = io.BytesIO()  # when a write to a PDF fails, matplotlib raises some other error in its place
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure.savefig(chart, format=path.suffix[1:].lower(), dpi=130)
    write_files({path: chart.getvalue()})
