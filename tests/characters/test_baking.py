"""The atlas, on each backend, and its cache."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from characters.modelling import Gltf, dummy
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageDraw

from warherd._characters import cache
from warherd._characters.baking import bake_atlas
from warherd._characters.character import CELL_ALIGNMENT, Action
from warherd._characters.colors import to_linear
from warherd._characters.loading import load_character, load_figure
from warherd._characters.quality import POSES, QUALITIES, Quality
from warherd._characters.thinning import thinned
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._schema.errors import BattleWarning
from warherd._schema.scenery import ModelSpec

SPARSE = Quality(64, 8, (0.0, 60.0), (1, 2, 2, 2, 2, 2))


def picture(atlas, *index):
    """A sprite's colour and coverage, then its normal and side weight, all still multiplied by coverage."""
    sprite = atlas.sprites[index]
    box = np.s_[
        sprite["page"], sprite["y"] : sprite["y"] + sprite["height"], sprite["x"] : sprite["x"] + sprite["width"]
    ]
    color, surface = atlas.color[box], atlas.surface[box]
    return to_linear(color[..., :3]), color[..., 3] / 255, (surface[..., :3] - 128.0) / 127, surface[..., 3] / 255


@pytest.fixture(scope="module")
def swordsman():
    figure = load_figure(ModelSpec("swordsman"))
    devices = [open_gpu(adapter_for_drawing(f"gpu:{backend}")) for backend in ("vulkan", "opengl")]
    return figure, *(bake_atlas(figure, device, SPARSE) for device in devices)


def test_frames_fall_on_poses():
    for quality in QUALITIES.values():
        assert quality.directions >= 8
        assert len(quality.elevations) >= 3
        for action in Action:
            assert (POSES[action] - 1) % (quality.frames[action] - (action in (Action.DEATH, Action.PAIN))) == 0


def test_vulkan_and_opengl_agree(swordsman):
    _, vulkan, opengl = swordsman
    covered = vulkan.color[..., 3] > 0
    assert covered.sum() > 100_000
    for one, other in ((vulkan.color, opengl.color), (vulkan.surface, opengl.surface)):
        assert np.abs(one[covered].astype(int) - other[covered]).mean() < 1


def test_sprites_match_the_mesh_projected_on_the_cpu(swordsman):
    figure, atlas, _ = swordsman
    for clip, (first, count) in zip(figure.clips, atlas.frames, strict=True):
        for level, direction in ((0, 1), (1, 6)):
            points = figure.posed(
                clip.first_pose + (clip.poses - 1) * (count - 1) // (count if clip.loops else count - 1)
            )
            bearing, pitch = np.radians([45 * direction, atlas.elevations[level]])
            near = points[:, 0] * np.cos(bearing) + points[:, 1] * np.sin(bearing)
            right = points[:, 1] * np.cos(bearing) - points[:, 0] * np.sin(bearing)
            up = points[:, 2] * np.cos(pitch) - near * np.sin(pitch)
            sprite = atlas.sprites[first + count - 1, level, direction]
            pixels = np.column_stack([right - sprite["left"], sprite["top"] - up]) * atlas.pixels_per_metre * 16
            canvas = Image.new("L", (int(sprite["width"]) * 16, int(sprite["height"]) * 16))
            for triangle in pixels[figure.triangles]:
                ImageDraw.Draw(canvas).polygon(triangle.ravel().tolist(), fill=255)
            drawn, baked = np.asarray(canvas.reduce(16)) / 255, picture(atlas, first + count - 1, level, direction)[1]
            assert np.minimum(drawn, baked).sum() / np.maximum(drawn, baked).sum() > 0.95, clip.name


def test_sprites_are_cropped_smooth_and_never_share_a_mip_texel(swordsman):
    _, atlas, _ = swordsman
    owners = np.zeros(np.array(atlas.color.shape[:3]) // (1, CELL_ALIGNMENT, CELL_ALIGNMENT), int)
    inside = 0
    for index in np.ndindex(atlas.sprites.shape):
        sprite, coverage = atlas.sprites[index], picture(atlas, *index)[1]
        assert all(edge.any() for edge in (coverage[0], coverage[-1], coverage[:, 0], coverage[:, -1]))
        assert ((coverage > 0) & (coverage < 1)).sum() > 30
        inside += coverage.sum()
        rows, columns = (
            slice((sprite[start] - 2) // CELL_ALIGNMENT, (sprite[start] + sprite[size] + 1) // CELL_ALIGNMENT + 1)
            for start, size in (("y", "height"), ("x", "width"))
        )
        owners[sprite["page"], rows, columns] += 1
    assert owners.max() == 1
    assert inside == pytest.approx(atlas.color[..., 3].sum() / 255)


def test_directions_turn_counter_clockwise_from_his_face(gpu, tmp_path):
    atlas = bake_atlas(load_figure(ModelSpec(dummy().save(tmp_path / "dummy.glb"))), gpu, SPARSE)

    def where(channel, direction):
        """How far to the right of his feet the nose (0) or the left ear (1) is seen, in its own distances."""
        color = picture(atlas, 0, 0, direction)[0]
        columns = np.nonzero((color[..., channel] > 0.6) & (color[..., 2] < 0.1))[1]
        metres = atlas.sprites[0, 0, direction]["left"] + (columns + 0.5) / atlas.pixels_per_metre
        return round(metres.mean() / 0.27) if len(columns) else None

    assert [where(0, direction) for direction in (0, 2, 4, 6)] == [0, -1, None, 1]
    assert [where(1, direction) for direction in (0, 2, 4, 6)] == [1, 0, -1, None]
    for direction, normal in ((0, (1, 0, 0)), (2, (0, 1, 0)), (4, (-1, 0, 0))):
        _, coverage, normals, _ = picture(atlas, 0, 0, direction)
        assert_allclose(normals[coverage == 1] - normal, 0, atol=0.02)


def test_edges_have_no_halo_and_the_side_marks_a_band(gpu, tmp_path):
    atlas = bake_atlas(load_figure(ModelSpec(dummy().save(tmp_path / "dummy.glb"), hide=("Nose", "Ear"))), gpu, SPARSE)
    color, coverage, _, side = picture(atlas, 0, 1, 1)
    assert 0 < coverage[-5:][coverage[-5:] > 0].min() < 0.5
    assert_allclose(color[-5:], coverage[-5:, :, None] * np.full(3, 0.5 * 0.84), atol=0.01)
    assert 0.08 < (side > 0.6).sum() / coverage.sum() < 0.25
    sprite = atlas.sprites[0, 1, 1]
    assert_allclose([sprite["red"], sprite["side"]], np.array([color[..., 0].sum(), side.sum()]) / coverage.sum(), 1e-4)
    assert atlas.sprites[0, 0, 0]["area"] == pytest.approx(1.8 * 0.36, rel=0.03)


@pytest.mark.filterwarnings("ignore:.*has no .* clip")
def test_a_dense_mesh_is_thinned_and_keeps_its_shape(gpu, tmp_path):
    steps = 200
    around, up = np.meshgrid(np.linspace(0, 2 * np.pi, steps), np.linspace(-np.pi / 2, np.pi / 2, steps))
    ball = np.stack([np.cos(up) * np.cos(around), np.sin(up), np.cos(up) * np.sin(around)], -1).reshape(-1, 3)
    quads = np.add.outer(np.arange(steps**2).reshape(steps, steps)[:-1, :-1], (0, steps, 1, 1, steps, steps + 1))
    model = Gltf()
    model.node(mesh=model.mesh(ball, indices=model.accessor(quads.ravel(), "uint32")), scale=[50, 50, 50])
    figure = load_figure(ModelSpec(model.save(tmp_path / "ball.glb"), height=1))
    assert len(thinned(figure, 0.7 / 24).triangles) < len(figure.triangles) / 5
    atlas = bake_atlas(figure, gpu, Quality(24, 1, (0.0,), (1, 1, 1, 2, 2, 1)))
    assert atlas.sprites[0, 0, 0]["area"] == pytest.approx(np.pi / 4, rel=0.02)
    assert (picture(atlas, 0, 0, 0)[1][5:-5, 5:-5] == 1).all()


RED, GREEN, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 255, 0, 0)


@pytest.mark.filterwarnings("ignore:.*has no .* clip")
@pytest.mark.parametrize(
    ("encoding", "wrap", "second", "alpha", "expected"),
    [
        ("PNG", 10497, GREEN, "OPAQUE", "rgrg"),
        ("WEBP", 33071, GREEN, "OPAQUE", "rggg"),
        ("PNG", 33648, CLEAR, "OPAQUE", "rggr"),
        ("PNG", 33648, CLEAR, "MASK", "r..r"),
    ],
)
def test_textures_wrap_cut_out_and_take_vertex_colours(gpu, tmp_path, encoding, wrap, second, alpha, expected):
    model = Gltf()
    for z, pixels in ((-1, [[CLEAR]]), (0, [[RED] * 8 + [second] * 8])):
        attributes = {
            "TEXCOORD_0": model.accessor([(0, 0), (2, 0), (0, 1), (2, 1)]),
            "COLOR_0": model.accessor([(255, 255, 0)] * 4, "uint8", normalized=True),
        }
        texture = {"index": model.texture(pixels, encoding if z == 0 else "PNG", wrapS=wrap)}
        material = model.material((0.5, 0.5, 0.5, 1), texture, alphaMode="BLEND" if z else alpha)
        model.node(mesh=model.mesh([(0, 0, z), (1, 0, z), (0, 1, z), (1, 1, z)], attributes, mode=5, material=material))
    atlas = bake_atlas(load_figure(ModelSpec(model.save(tmp_path / "flag.glb"))), gpu, SPARSE)
    colors = {"r": (0.42, 0, 0), "g": (0, 0.42, 0), ".": (0, 0, 0)}
    assert_allclose(picture(atlas, 0, 0, 0)[0][-3, 8::16], [colors[letter] for letter in expected], atol=0.01)


@pytest.fixture
def load(gpu, tmp_path, monkeypatch):
    """Loads a dummy that lacks one clip. Returns the character, and whether it had to be baked."""
    monkeypatch.setitem(QUALITIES, "low", Quality(16, 8, (0.0,), (1, 1, 1, 2, 2, 1)))
    model = dummy(["Idle", "Run", "Attack", "Death"])
    (tmp_path / "dummy.bin").write_bytes(model.binary)
    path = model.save(tmp_path / "dummy.gltf", "dummy.bin")

    def run(**options):
        said = []
        character = load_character(ModelSpec(path, **options), gpu, quality="low", announce=said.append)
        assert "run = Run" in said[0]
        return character, any("baking" in line for line in said)

    return run


@pytest.mark.filterwarnings("ignore:.*has no pain clip")
class TestCache:
    def test_gives_back_the_same_character_and_warnings(self, load):
        fresh, baked = load()
        with pytest.warns(BattleWarning, match="no pain clip"):
            cached, baked_again = load()
        assert (baked, baked_again) == (True, False)
        for one, other in ((fresh.figure, cached.figure), (fresh.atlas, cached.atlas)):
            np.testing.assert_equal(vars(one), vars(other))

    def test_follows_content_and_options(self, load, tmp_path):
        load()
        assert load(height=2)[1]
        assert load(hide=("Ear",))[1]
        os.utime(tmp_path / "dummy.bin", (0, 0))
        assert not load()[1]
        content = (tmp_path / "dummy.bin").read_bytes()
        (tmp_path / "dummy.bin").write_bytes(content.replace(np.float32(9).tobytes(), np.float32(9.5).tobytes()))
        assert load()[1]

    def test_damage_is_mended(self, load, empty_cache):
        fresh, _ = load()
        [entry] = empty_cache.rglob("*.npz")
        whole = entry.read_bytes()
        middle = len(whole) // 2
        for damaged in (b"", whole[:middle], whole[:middle] + bytes([whole[middle] ^ 255]) + whole[middle + 1 :]):
            entry.write_bytes(damaged)
            again, baked = load()
            assert baked
            assert_array_equal(again.atlas.color, fresh.atlas.color)
        assert not load()[1]

    def test_one_that_cannot_be_written_only_warns(self, load, empty_cache):
        empty_cache.write_text("a file where the folder should be")
        with pytest.warns(BattleWarning, match="cannot be kept"):
            assert load()[0].atlas.color.any()

    def test_is_shared_by_simultaneous_bakes(self, load, empty_cache):
        with ThreadPoolExecutor(2) as pool:
            first, second = pool.map(lambda _: load()[0], range(2))
        assert_array_equal(first.atlas.color, second.atlas.color)
        assert len(list((empty_cache / "sprites").iterdir())) == 1
        assert not load()[1]

    def test_drops_the_oldest_when_full(self, load, empty_cache, monkeypatch):
        load()
        [oldest] = empty_cache.rglob("*.npz")
        os.utime(oldest, (0, 0))
        monkeypatch.setattr(cache, "MOST_BYTES", 1.5 * oldest.stat().st_size)
        load(height=2)
        assert not oldest.exists()
        assert not load(height=2)[1]
