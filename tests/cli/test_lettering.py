"""Names in scripts that only the machine's own fonts have."""

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from PIL import Image

from warherd._support.fonts import _fonts_with

NAME = "\u7d05" * 4
COMMANDS = ["run lone.toml --ticks 1 --plot a.png", "render lone.toml --overlay --size 480x270 --quality low -o a.png"]


def slab_font(path):
    """Its one letter is solid ink."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in ((0, 800), (1000, 800), (1000, 0)):
        pen.lineTo(corner)
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "slab"])
    builder.setupCharacterMap({ord(NAME[0]): "slab"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "slab": pen.glyph()})
    builder.setupHorizontalMetrics(dict.fromkeys([".notdef", "slab"], (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Slab", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)
    return str(path)


@pytest.mark.parametrize(("line", "ink"), [(COMMANDS[0], 0), (COMMANDS[1], 255)])
def test_a_font_of_the_machine_is_used_and_the_lack_of_one_is_warned_of(cli, tmp_path, monkeypatch, line, ink):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lone.toml").write_text(
        f'herds = [{{ side = "{NAME}", kind = "zombie", count = 1, at = [0, 0] }}]', encoding="utf-8"
    )
    (tmp_path / "damaged.ttf").write_text("no font")
    inked = []
    for fonts, warnings in (([], 1), ([str(tmp_path / "damaged.ttf"), slab_font(tmp_path / "slab.ttf")], 0)):
        monkeypatch.setattr(font_manager, "findSystemFonts", lambda fonts=fonts: fonts)
        _fonts_with.cache_clear()
        outcome = cli(*line.split(), "--device", "cpu")
        assert (outcome.status, outcome.err.count("no font on this machine")) == (0, warnings)
        with Image.open("a.png") as picture:
            inked.append((np.asarray(picture.convert("L")) == ink).sum())
    _fonts_with.cache_clear()
    assert inked[1] > inked[0] + 150
