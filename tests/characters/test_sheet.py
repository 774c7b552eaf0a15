"""`warherd bake`, read as docs/models.md tells another engine to read it."""

import json
from pathlib import Path

import numpy as np
import pytest
from characters.modelling import dummy
from PIL import Image

from warherd._characters.quality import QUALITIES, Quality

FROZEN = Path(__file__).parents[1] / "compat" / "sheet" / "dummy.json"
TINY = Quality(24, 4, (0.0, 45.0), (1, 2, 2, 2, 2, 2))


def sprites(index_path):
    """The index, and each sprite as (clip, frame, elevation, direction) -> its layers on a canvas round its pivot."""
    index = json.loads(index_path.read_text())
    images = [Image.open(index_path.with_name(index["images"][role])) for role in ("color", "normal", "side")]
    assert [(image.mode, list(image.size)) for image in images] == [
        (mode, index["size"]) for mode in ("RGBA", "RGB", "L")
    ]
    layers, found = np.dstack(images), {}
    for number, clip in enumerate(index["clips"]):
        frames = np.array(clip["frames"])
        assert frames.shape[1:] == (len(index["elevations"]), index["directions"], 6)
        for place in np.ndindex(frames.shape[:3]):
            x, y, width, height, pivot_x, pivot_y = frames[place]
            canvas = found[number, *place] = np.zeros((160, 160, 8))
            canvas[80 - pivot_y :, 80 - pivot_x :][:height, :width] = layers[y : y + height, x : x + width]
    return index, found


@pytest.fixture
def bake(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(QUALITIES, "low", TINY)
    path = dummy().save(tmp_path / "dummy.glb")
    return lambda *options: cli("bake", path, "-o", tmp_path / "dummy.png", "--quality", "low", *options)


def test_a_fresh_sheet_says_all_that_the_frozen_one_does(bake, tmp_path):
    assert bake().status == 0
    (old, old_sprites), (new, new_sprites) = sprites(FROZEN), sprites(tmp_path / "dummy.json")
    for key in old.keys() - {"size", "clips"}:
        assert new[key] == (pytest.approx(old[key]) if isinstance(old[key], float) else old[key])
    for old_clip, new_clip in zip(old["clips"], new["clips"], strict=True):
        assert {key: new_clip[key] for key in old_clip if key != "frames"} == pytest.approx(
            {key: value for key, value in old_clip.items() if key != "frames"}
        )
    for place, frozen in old_sprites.items():
        solid = frozen[..., 3] == 255
        assert np.abs(new_sprites[place][..., 3] - frozen[..., 3]).sum() < 0.05 * frozen[..., 3].sum()
        assert np.abs(new_sprites[place][solid] - frozen[solid]).mean() < 3


def test_he_stands_on_the_pivot_and_clear_pixels_carry_his_colour(bake, tmp_path):
    outcome = bake("--hide", "Nose", "--hide", "Ear", "--color", "#0000ff", "--height", "3", "--clip", "pain=Attack")
    assert "pain = Attack" in outcome.err
    index, found = sprites(tmp_path / "dummy.json")
    front = found[0, 0, 0, 0]
    rows = np.nonzero(front[:, 80, 3] > 127)[0]
    assert (rows.max(), len(rows)) == (79, round(3 * index["pixels_per_metre"]))
    assert tuple(front[75, 80, 4:7]) == (255, 128, 128)
    band = front[front[..., 7] == 255]
    assert len(band) > 5
    assert (band[:, :2] == 0).all()
    sheet = np.asarray(Image.open(tmp_path / "dummy.png"))
    beside = np.roll(sheet[..., 3], 1, 1) > 0
    assert sheet[beside & (sheet[..., 3] == 0), :3].max(1).min() > 100


def test_a_cached_sheet_is_the_same_under_its_new_name(bake, tmp_path):
    first, second = bake(), bake("-o", tmp_path / "again.png")
    assert "baking" in first.err
    assert second.err.splitlines() == first.err.splitlines()[:1]
    np.testing.assert_equal(sprites(tmp_path / "again.json")[1], sprites(tmp_path / "dummy.json")[1])
    assert json.loads((tmp_path / "again.json").read_text())["images"]["side"] == "again.side.png"
    bake("-o", tmp_path / "again.png", "--color", "red")
    assert (tmp_path / "again.png").read_bytes() != (tmp_path / "dummy.png").read_bytes()


def test_a_built_in_figure_bakes_at_a_real_quality(cli, tmp_path):
    assert cli("bake", "Zombie", "-o", tmp_path / "zombie.png", "--quality", "low").status == 0
    index = json.loads((tmp_path / "zombie.json").read_text())
    assert {clip["state"] for clip in index["clips"]} == {"idle", "run", "attack", "death", "pain", "shoot"}
    coverage = np.asarray(Image.open(tmp_path / "zombie.png"))[..., 3]
    boxes = np.concatenate([np.reshape(clip["frames"], (-1, 6)) for clip in index["clips"]])
    assert all(coverage[y : y + height, x : x + width].mean() > 40 for x, y, width, height, *_ in boxes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "sheet.jpg"], "is a .png file"),
        (["-o", "no/such/sheet.png"], "does not exist"),
        (["--quality", "hihg"], "did you mean 'high'"),
        (["--color", "reddish"], "not a colour"),
        (["--clip", "Run"], "STATE=CLIP"),
    ],
)
def test_bad_options_write_nothing(bake, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    outcome = bake(*options)
    assert outcome.status == 2
    assert message in outcome.err
    assert [path.name for path in tmp_path.iterdir()] == ["dummy.glb"]


def test_the_models_own_texture_is_never_overwritten(cli, tmp_path):
    model = dummy()
    model.add("images", uri="dummy.png")
    (tmp_path / "dummy.png").write_bytes(b"precious")
    outcome = cli("bake", model.save(tmp_path / "dummy.glb"), "-o", tmp_path / "dummy.png")
    assert outcome.status == 2
    assert (tmp_path / "dummy.png").read_bytes() == b"precious"
