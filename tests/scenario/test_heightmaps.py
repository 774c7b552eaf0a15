"""One slope, 400 m high, in each way that people's files hold it."""

import io
import logging
import random
import re
import warnings

import numpy as np
import pytest
from PIL import Image
from scenario.tiffs import GEO_KEYS, METADATA, NO_DATA, PHOTOMETRIC, PIXEL_SCALE, TRANSFORMATION, tiff, with_mask

import warherd as wh
from warherd._api.recording import file_of
from warherd._scenario.compiled import Compiled
from warherd._scenario.scenario import compiled_of

pytestmark = pytest.mark.filterwarnings("error::warherd.BattleWarning")

SLOPE = np.add.outer(np.arange(21) * 4, np.arange(33) * 10)  # north first, and highest in the south-east
GREYS = np.rint(SLOPE / 400 * 65_535).astype(np.uint16)
BYTES = np.rint(SLOPE / 400 * 255).astype(np.uint8)
HERDS = [{"side": side, "kind": "archer", "count": 4, "at": [x, 0]} for side, x in (("red", -20), ("blue", 20))]
TOML = "herds = [" + ",".join(str(herd).replace("':", "' =") for herd in HERDS) + "]\n[field]\nsize = [2000, 2000]\n"


def picture(pixels, kind="PNG", mode=None, **options):
    file, image = io.BytesIO(), Image.fromarray(pixels)
    (image.convert(mode, palette=Image.Palette.ADAPTIVE) if mode else image).save(file, kind, **options)
    return file.getvalue()


def channels(*planes):
    return np.stack(np.broadcast_arrays(*planes), axis=-1).astype(np.uint8)


def terrain_rgb(metres, *alpha):
    count = (metres + 10_000) * 10
    return picture(channels(count >> 16, count >> 8 & 255, count & 255, *alpha))


def holed(values, mark):
    values = values.copy()
    values[5:9, 10:20] = values[15, 3] = mark
    return values


def in_unit(unit):
    return {METADATA: f'<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">{unit}</Item></GDALMetadata>'}


def geo_key(key, code):
    return {GEO_KEYS: ("H", 1, 1, 0, 1, key, 0, 1, code)}


def stepping(along, down):
    """East and north, along a row and down a column."""
    return {TRANSFORMATION: ("d", along[0], down[0], 0, 0, along[1], down[1], *[0] * 9, 1)}


def twelve_bits(greys):
    bits = np.unpackbits(greys.astype(">u2")[..., None].view("u1"), axis=-1)[..., :12]
    return tiff(np.packbits(bits.reshape(len(greys), -1), axis=1), tags={256: ("I", greys.shape[1]), 258: ("H", 12)})


def exif_turned(greys):
    exif = Image.Exif()
    exif[274] = 6
    return picture(np.rot90(greys), exif=exif)


def hills(width, height):
    """From 0 to 1."""
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    return (2 * x + y + np.sin(np.pi * x) * np.sin(np.pi * y) / 4) / 3


@pytest.fixture
def load(tmp_path):
    def load(content, name="map", **keys):
        (tmp_path / name).write_bytes(content)
        field = {"size": [2000, 2000], "heightmap": name} | keys
        return wh.Scenario.from_dict({"herds": HERDS, "field": field}, folder=tmp_path)

    return load


def assert_ground(scenario, north_first, within=0.01):
    np.testing.assert_allclose(compiled_of(scenario).scenery.heights[::-1], north_first, atol=within)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("number", ["i2", "i4", "u4", "f4", "f8"])
def test_elevation_data_are_metres_above_their_lowest(load, order, number):
    values = (SLOPE + (3000 if number == "u4" else -100)).astype(order + number)
    predictor = 3 if number[0] == "f" else 2
    for layout in ({}, {"tile": 16}, {"planar": True}, {"deflate": True}, {"deflate": True, "predictor": predictor}):
        assert_ground(load(tiff(values, **layout), height=5), SLOPE)


SCALED = '<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.1</Item></GDALMetadata>'
MASKED = with_mask(tiff(holed((SLOPE + 900).astype("f4"), 0)), holed(SLOPE >= 0, False))
TERRARIUM = picture(channels(SLOPE + 32_768 >> 8, SLOPE & 255, 128))
SAME_SLOPE = {
    "lzw": (picture(SLOPE.astype("f4"), "TIFF", compression="tiff_lzw"), None),
    "scaled": (tiff((SLOPE * 10).astype("i2"), tags={METADATA: SCALED}), None),
    "feet": (tiff((SLOPE / 0.3048).astype("f4"), tags=geo_key(4099, 9002)), None),
    "vertical system in feet": (tiff((SLOPE / 0.3048).astype("f4"), tags=geo_key(4096, 6360)), None),
    "vertical system in metres": (tiff(SLOPE.astype("f4"), tags=geo_key(4096, 5703)), None),
    "decimetres": (tiff((SLOPE * 10).astype("f4"), tags=in_unit("dm")), None),
    "millimetres": (tiff((SLOPE * 1000).astype("i4"), tags=in_unit("Millimeters")), None),
    "mask": (MASKED, None),
    "east first": (tiff(SLOPE[:, ::-1].astype("f4"), tags={PIXEL_SCALE: ("d", -1, 1, 0)}), None),
    "transposed": (tiff(SLOPE.T.astype("f4"), tags=stepping((0, -1), (1, 0))), None),
    "quarter turn": (tiff(np.rot90(SLOPE).astype("f4"), tags=stepping((0, -1), (-1, 0))), None),
    "heights where white is zero": (tiff(SLOPE.astype("u2"), tags={PHOTOMETRIC: ("H", 0)}), "metres"),
    "south up": (tiff(SLOPE[::-1].astype("f4"), tags={PIXEL_SCALE: ("d", 1, -1, 0)}), None),
    "unsigned tiff": (tiff((SLOPE + 100).astype(">u2"), deflate=True), "metres"),
    "unsigned png": (picture((SLOPE + 100).astype("u2")), " Meters"),
    "pgm": (b"P5 33 21 1000\n" + SLOPE.astype(">u2").tobytes(), "metres"),
    "terrain-rgb": (terrain_rgb(SLOPE - 50), "terrain-rgb"),
    "terrain-rgb with holes": (terrain_rgb(holed(SLOPE, 0), holed(SLOPE * 0 + 255, 0)), "terrain-rgb"),
    "lossless webp": (
        picture(np.asarray(Image.open(io.BytesIO(terrain_rgb(SLOPE)))), "WEBP", lossless=True),
        "terrain-rgb",
    ),
    "terrarium": (TERRARIUM, "terrarium"),
    "first of two planes": (tiff(SLOPE.astype("f4"), planar=True, under=np.ones(SLOPE.shape, "f4")), None),
    "highest short": (tiff(holed(SLOPE.astype("i2"), 32_767)), None),
    "declared hole": (tiff(holed(SLOPE.astype("f4"), -999.9), tags={NO_DATA: "-999.900000000000006"}), None),
    "declared nan": (tiff(holed(SLOPE.astype("f4"), np.nan), tags={NO_DATA: "nan"}), None),
    "unsigned hole": (tiff(holed(SLOPE.astype("u2"), 65_535)), "metres"),
    **{f"{mark} in floats": (tiff(holed(SLOPE.astype("f4"), mark)), None) for mark in (np.nan, -9999, -3.4e38, 3.4e38)},
    "lowest double": (tiff(holed(SLOPE.astype("f8"), -1.79e308)), None),
    "lowest short": (tiff(holed(SLOPE.astype("i2"), -32_768)), None),
    "lowest int": (tiff(holed(SLOPE.astype("i4"), -(2**31))), None),
    "highest unsigned": (tiff(holed(SLOPE.astype("u4"), 2**32 - 1)), None),
}


@pytest.mark.parametrize("name", SAME_SLOPE)
def test_a_file_that_holds_its_own_heights(load, name):
    content, unit = SAME_SLOPE[name]
    assert_ground(load(content, heightmap_unit=unit), SLOPE, within=0.02)


@pytest.mark.parametrize(
    ("content", "unit", "within"),
    [
        (picture(GREYS), None, 0.01),
        (picture(channels(BYTES, BYTES, BYTES, 255)), None, 0.8),
        (picture(BYTES, mode="P"), None, 0.8),
        (tiff(holed(GREYS, 7), tags={NO_DATA: "7"}), None, 0.02),
        (tiff((SLOPE / 400).astype("f4")), "grey", 0.01),
        (tiff((SLOPE * 20 - 500).astype("f4")), "gray", 0.01),
        (picture(channels(255, 255, 255, BYTES)), "alpha", 0.8),
        (tiff(~BYTES, tags={PHOTOMETRIC: ("H", 0)}), None, 0.8),
        (tiff(~GREYS, tags={PHOTOMETRIC: ("H", 0)}), None, 0.01),
        (tiff((~GREYS).astype(">u2"), tags={PHOTOMETRIC: ("H", 0)}), None, 0.01),
        (exif_turned(GREYS), None, 0.01),
        (picture(GREYS, exif=b"damaged"), None, 0.01),
        (twelve_bits(GREYS), None, 0.1),
    ],
    ids=[
        "16-bit",
        "grey saved as colour",
        "grey palette",
        "hole",
        "0 to 1",
        "scaled",
        "alpha",
        "8-bit negative",
        "16-bit negative",
        "big-endian negative",
        "exif",
        "bad exif",
        "12-bit",
    ],
)
def test_black_to_white_is_the_fields_height(load, content, unit, within):
    assert_ground(load(content, heightmap_unit=unit, height=400), SLOPE, within)


@pytest.mark.parametrize(("name", "order"), [("map.r16", "<"), ("MAP.RAW", ">")])
def test_a_raw_square(load, name, order):
    assert_ground(load(GREYS[:, :21].astype(f"{order}u2").tobytes(), name, height=400), SLOPE[:, :21])


@pytest.mark.parametrize(("name", "number"), [("map.r32", "<f4"), ("N47E008.hgt", ">i2")])
def test_a_raw_square_whose_name_gives_its_numbers(load, name, number):
    assert_ground(load(holed(SLOPE - 30, -32_768)[:, :21].astype(number).tobytes(), name), SLOPE[:, :21])


@pytest.mark.parametrize("order", "<>")
def test_a_signed_raw_file_is_doubted_as_greys_and_read_as_metres(load, order):
    metres = np.rint(hills(64, 64) * 90)
    content = (metres - 30).astype(f"{order}i2").tobytes()
    with pytest.warns(wh.BattleWarning, match='signed.*"metres"'):
        load(content, "map.r16")
    assert_ground(load(content, "map.r16", heightmap_unit="metres"), metres)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    ("width", "height", "number"), [(128, 32, "u2"), (128, 72, "u2"), (32, 128, "u2"), (32, 288, "u2"), (64, 32, "f4")]
)
def test_a_raw_file_that_is_no_square_of_words_gets_a_warning_whatever_its_unit(load, order, width, height, number):
    content = (hills(width, height) * 60_000).astype(order + number).tobytes()
    with pytest.warns(wh.BattleWarning, match="must be a square of 16-bit"):
        load(content, "map.raw", heightmap_unit="grey")


@pytest.mark.parametrize("side", [17, 33, 65, 129, 257])
def test_a_raw_ramp_whose_swapped_bytes_are_a_ramp_too(load, side):
    ramp = np.tile(np.linspace(0, 1, side), (side, 1))
    assert_ground(load((ramp * 65_535).astype("<u2").tobytes(), "map.r16"), ramp * 20)
    ramp[: side // 3] = 0
    assert_ground(load((ramp * 65_535).astype("<u2").tobytes(), "map.r16", heightmap_unit="grey"), ramp * 20)


def test_raw_squares_of_hard_ground_get_no_warning(load):
    smooth, dice = hills(64, 64), np.random.default_rng(1)
    waves = np.tile(np.sin(np.arange(64) * np.pi / 16) / 2 + 0.5, (64, 1))
    for ground in (
        smooth,
        smooth > 0.5,
        np.indices((64, 64))[1] >= 32,
        waves,
        smooth * 0.9 + dice.random((64, 64)) / 10,
    ):
        assert_ground(load((ground * 65_535).astype("<u2").tobytes(), "map.r16"), ground * 20)
    voided = np.where(dice.random((64, 64)) < 0.05, 65_535, smooth * 90 + 500)
    assert_ground(load(voided.astype("<u2").tobytes(), "map.r16", heightmap_unit="metres"), smooth * 90, within=2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(tiff(GREYS, tags=stepping((3**0.5, 1), (1, -(3**0.5)))), "turned 30 degrees"), (MASKED[:-100], "further page")],
    ids=["askew", "mask cut short"],
)
def test_a_tiff_that_is_only_partly_honoured_gets_a_warning_whatever_its_unit(load, content, cause):
    with pytest.warns(wh.BattleWarning, match=cause):
        load(content, heightmap_unit="grey")


def test_a_hole_at_a_corner_is_filled_and_announced(load, caplog):
    values = SLOPE.astype("f4")
    values[-1], values[:, -1] = np.nan, np.nan
    with caplog.at_level(logging.INFO, "warherd"):
        assert_ground(load(tiff(values), height=9), np.pad(SLOPE[:-1, :-1], (0, 1), mode="edge"))
    assert "no data at 53 of its pixels" in caplog.text
    assert re.search("field.height is not used.* 386 m", caplog.text)


COLOURED = channels(BYTES, 255 - BYTES, 9)
DOUBTFUL = {
    "in colour": (picture(COLOURED), np.asarray(Image.fromarray(COLOURED).convert("L")) / 255 * 20),
    "alpha channel": (picture(channels(255, BYTES)), SLOPE * 0 + 20),
    "100 to 500, span only 0.6%": (tiff((SLOPE + 100).astype("u2")), (SLOPE + 100) / 65_535 * 20),
    "span 65,535, more than": (tiff(GREYS.astype("i4")), SLOPE / 20),
    "but for a few.* 100 to 500": (
        tiff(holed((SLOPE + 100).astype("u2"), 65_535)),
        holed(SLOPE + 100, 65_535) / 65_535 * 20,
    ),
    "GeoTIFF.*unsigned": (tiff(GREYS, tags={PIXEL_SCALE: ("d", 1, 1, 0)}), SLOPE / 20),
    "taken as greys scaled": (tiff(GREYS, tags={METADATA: SCALED}), SLOPE / 20),
    "'fathom', is not known": (tiff(SLOPE.astype("f4"), tags=in_unit("fathom")), SLOPE),
    "grid is in feet": (tiff(SLOPE.astype("f4"), tags=geo_key(3076, 9003)), SLOPE),
    "between 0 and 1": (tiff((SLOPE / 400).astype("f4")), SLOPE / 400),
    "between -1.02 and 1.02": (tiff((SLOPE * 0.0051 - 1.02).astype("f4")), SLOPE * 0.0051),
    "-499, is 499 below": (tiff(holed(SLOPE.astype("f4"), -499)), holed(SLOPE + 499, 0)),
    "0, is 250 below": (tiff(holed(SLOPE.astype("i2") + 250, 0)), holed(SLOPE + 250, 0)),
    "16-bit channels": (tiff(GREYS, bands=3, tags={PHOTOMETRIC: ("H", 2)}), (GREYS >> 8) / 255 * 20),
}


@pytest.mark.parametrize("cause", DOUBTFUL)
def test_a_doubtful_file_loads_with_one_warning_until_its_unit_is_set(load, cause):
    content, ground = DOUBTFUL[cause]
    with pytest.warns(wh.BattleWarning, match=f"{cause}.*field.heightmap_unit") as caught:
        scenario = load(content).with_values({"seed": 2})
    assert len(caught) == 1
    assert_ground(scenario, ground)
    load(content, heightmap_unit="grey")


def test_greys_of_a_twentieth_of_the_range_are_not_doubted(load):
    load(picture(np.array([[100, 113]], np.uint8)))
    with pytest.warns(wh.BattleWarning, match="4.7%"):
        load(picture(np.array([[100, 112]], np.uint8)))


@pytest.mark.parametrize(
    ("content", "keys", "cause"),
    [
        (picture(GREYS), {"heightmap_unit": "terrain-rgb"}, "is not in colour"),
        (picture(GREYS), {"heightmap_unit": "alpha"}, "no alpha channel"),
        (picture(GREYS), {"heightmap_unit": "metre"}, "heightmap_unit: .*did you mean 'metres'"),
        (picture(COLOURED), {"heightmap_unit": "metres"}, "is in colour"),
        (picture(COLOURED), {"heightmap_unit": "terrain-rgb"}, "not in Mapbox's coding"),
        (TERRARIUM, {"heightmap_unit": "terrain-rgb"}, 'may be "terrarium"'),
        (terrain_rgb(SLOPE), {"heightmap_unit": "terrarium"}, 'may be "terrain-rgb"'),
        (picture(COLOURED, "WEBP"), {}, "lossy"),
        (tiff((SLOPE * 6).astype("f4")), {}, "span 2,400 m.*limit is 2,000"),
        (tiff(np.full((4, 4), np.nan, "f4")), {}, "holds no heights"),
        (tiff(SLOPE.astype("f4"), bands=3), {}, "bands.*gdal_translate"),
        (tiff(SLOPE.astype("f4"), sparse=True), {}, "sparse.*gdal_translate"),
        (tiff(SLOPE.astype("f4"), tags={256: ("I", 8193)}), {}, "8193 by 21 pixels"),
        (tiff(SLOPE.astype("f4"), tags={256: ("I", 90_000), 257: ("I", 90_000)}), {}, "most is 8192 a side"),
        (GREYS.tobytes(), {"name": "map.r16"}, "1,386 bytes make none"),
        (b"MM\0+\0\x08" + bytes(40), {}, "big-endian BigTIFF.*gdal_translate"),
        (GREYS.tobytes(), {}, "nor named .r16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_ground_is_refused_with_its_cause(load, content, keys, cause):
    with pytest.raises(wh.InputError, match=cause):
        load(content, **keys)


def test_mangled_tiffs_load_or_are_refused(load, sized):
    dice, loaded = random.Random(1), 0
    for _ in range(rounds := sized(60, 5000)):
        content = bytearray(SAME_SLOPE[dice.choice(["lzw", "scaled", "feet", "south up", "declared hole"])][0])
        for _ in range(2):
            content[dice.randrange(-260, 8)] = dice.choice([0, 1, 2, 3, 12, 255, dice.randrange(256)])
        try:
            with warnings.catch_warnings(action="ignore", category=wh.BattleWarning):
                loaded += bool(np.isfinite(compiled_of(load(bytes(content))).scenery.heights).all())
        except wh.InputError:
            continue
    assert 0.1 * rounds < loaded < rounds


@pytest.mark.parametrize("name", ["lowest short", "terrain-rgb", "raw"])
def test_stored_battles_keep_their_ground(load, name, tmp_path):
    content, unit = SAME_SLOPE.get(name, (SLOPE[:, :21].astype("<u2").tobytes(), "metres"))
    scenario = load(content, "map.r16" if name == "raw" else "map", heightmap_unit=unit)
    with wh.Battle(scenario, device="cpu") as battle:
        battle.run(ticks=5, record=tmp_path / "a.recording")
        battle.save(tmp_path / "a.snapshot")
        digest = battle.run(ticks=100).digest
    with wh.Battle.load(tmp_path / "a.snapshot", device="cpu") as battle:
        assert_ground(battle.scenario, SLOPE[:, :21] if name == "raw" else SLOPE)
        assert battle.run(ticks=100).digest == digest
    with wh.Recording.load(tmp_path / "a.recording") as recording:
        np.testing.assert_allclose(file_of(recording).scenery.heights, compiled_of(scenario).scenery.heights, atol=1e-3)


@pytest.mark.parametrize(
    ("content", "once"),
    [
        (exif_turned(GREYS), np.rot90(SLOPE)),
        (tiff(~GREYS, tags={PHOTOMETRIC: ("H", 0)}), 400 - SLOPE),
    ],
    ids=["exif", "negative"],
)
def test_a_recording_keeps_the_ground_of_the_release_that_made_it(load, content, once, tmp_path, monkeypatch):
    for name, ground in (("now", SLOPE), ("first", once)):
        with wh.Battle(load(content, height=400), device="cpu") as battle:
            battle.run(ticks=1, record=tmp_path / f"{name}.recording")
        with wh.Recording.load(tmp_path / f"{name}.recording") as recording:
            np.testing.assert_allclose(file_of(recording).scenery.heights[::-1], ground, atol=0.01)
        monkeypatch.setattr(Compiled, "has_new_ground", lambda _: False)


def test_varying_the_height_of_ground_that_has_its_own_gets_one_warning(load):
    scenario = load(tiff(SLOPE.astype("f4"))).with_values({"time_limit": 0.1})
    with pytest.warns(wh.BattleWarning, match='field.height is not used.*"grey"') as caught:
        wh.sweep(scenario, seeds=1, vary={"field.height": [0, 20, 200]}, device="cpu")
    assert len(caught) == 1
    scenario.with_values({"field.height": 5, "field.heightmap_unit": "grey"})


def test_the_unit_can_be_set_and_varied_and_a_sweep_warns_once(cli, tmp_path):
    (tmp_path / "map.png").write_bytes(picture((SLOPE + 100).astype("u2")))
    (tmp_path / "a.toml").write_text("time_limit = 2\n" + TOML)
    vary = {"field.heightmap": ["map.png"], "field.heightmap_unit": ["grey", "metres"]}
    grey, metres = (row["digest"] for row in wh.sweep(tmp_path / "a.toml", seeds=1, vary=vary, device="cpu").rows)
    settings = "--set", "field.heightmap=map.png", "--set", "field.heightmap_unit=metres"
    assert metres != grey and metres in cli("run", tmp_path / "a.toml", "--json", "--device", "cpu", *settings).out
    with pytest.warns(wh.BattleWarning, match="nearly flat") as caught:
        wh.sweep(tmp_path / "a.toml", seeds=1, vary={"field.heightmap": ["map.png"], "herds.1.count": [3, 4]})
    assert len(caught) == 1


@pytest.mark.filterwarnings("ignore:.*may not repeat today")
def test_a_stored_sweep_takes_no_rows_that_are_fought_on_other_ground(load, tmp_path, monkeypatch):
    assert not compiled_of(load(tiff(GREYS))).has_new_ground()
    scenario = load(tiff(SLOPE.astype("i2"))).with_values({"time_limit": 1})
    with monkeypatch.context() as first_release:
        first_release.setattr(Compiled, "has_new_ground", lambda _: False)
        wh.sweep(scenario, seeds=1, output=tmp_path / "a.csv", device="cpu")
    with pytest.raises(wh.InputError, match="rules"):
        wh.sweep(scenario, seeds=2, output=tmp_path / "a.csv", device="cpu")
