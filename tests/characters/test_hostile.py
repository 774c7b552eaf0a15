"""Broken and malicious models get exit status 2 and a message that names the cause."""

import random
import struct
import zlib

import numpy as np
import pytest
from characters.modelling import TRIANGLE, Gltf, about, dummy, glb, skinned_strip

from warherd._characters.description import describe
from warherd._characters.fitting import fit_figure
from warherd._characters.loading import load_figure, load_model
from warherd._schema.errors import InputError
from warherd._schema.scenery import ModelSpec


def everything():
    """A model that uses most of the format."""
    model = dummy(["Run", "Attack"])
    tip = skinned_strip(model)
    model.animate("Run", tip, "rotation", [0, 1], [about("z", angle) for angle in range(0, 60, 10)], "CUBICSPLINE")
    texture = {"index": model.texture([[(255, 0, 0, 255)]]), "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}}
    sparse = {
        "count": 1,
        "indices": {"bufferView": model.view(bytes([1])), "componentType": 5121},
        "values": {"bufferView": model.view(bytes(12))},
    }
    attributes = {
        name: model.accessor(np.ones((3, n))) for name, n in (("TEXCOORD_0", 2), ("COLOR_0", 4), ("NORMAL", 3))
    }
    targets = [{"POSITION": model.accessor(TRIANGLE, sparse=sparse)}]
    mesh = model.mesh(TRIANGLE, attributes, targets=targets, material=model.material(texture=texture, alphaMode="MASK"))
    model.animate("Attack", model.node(mesh=mesh), "weights", [0, 1], [0, 1])
    return model


def refusal(cli, path):
    outcome = cli("inspect", path)
    assert outcome.status == 2
    assert path.name in outcome.err
    return outcome.err


def put(tree, path, value):
    for step in path[:-1]:
        tree = tree[step]
    tree[path[-1]] = value


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("nodes", 0, "children"), [4], "cycle of nodes"),
        (("nodes", 4, "children"), [4], "cycle of nodes"),
        (("nodes", 0, "children"), [1], "two parents"),
        (("nodes", 0, "mesh"), 77, "mesh 77, which is out of range"),
        (("nodes", 0, "mesh"), -1, "nodes.0.mesh: must be at least 0, not -1"),
        (("nodes", 0, "scale"), [1, float("nan"), 1], "nodes.0.scale.1"),
        (("nodes",), [{}] * 5000, "limit is 4,096"),
        (("nodes",), [], "no mesh"),
        (("skins", 0, "joints"), [5], "joint index out of range"),
        (("accessors", 1, "count"), 7, "vertex index out of range"),
        (("accessors", 1, "count"), 9, "runs past the end"),
        (("accessors", 1), {"count": 2**40, "type": "VEC3", "componentType": 5126}, "limit is 500,000"),
        (("accessors", 0), {"count": 2**40, "type": "SCALAR", "componentType": 5125}, "the limit"),
        (("bufferViews", 0, "byteLength"), 2**50, "runs past the end"),
        (("buffers", 0, "byteLength"), 2**50, "truncated"),
        (("buffers", 0, "uri"), "gone.bin", "gone.bin: no such buffer"),
        (("buffers", 0, "uri"), "a\0b", "not a usable path"),
        (("images", 0), {"uri": "gone.png"}, "gone.png: no such texture"),
        (("images", 0), {"uri": "https://example.invalid/a.png"}, "nothing is fetched"),
        (("asset", "version"), "1.0", "only 2.0"),
        (
            ("extensionsRequired",),
            ["KHR_texture_basisu"],
            "KHR_texture_basisu, which warherd does not read; to",
        ),
        (("extensionsRequired",), ["ACME_magic"], "ACME_magic"),
    ],
)
def test_faults_in_the_document(cli, tmp_path, path, value, message):
    model = everything()
    document = model.document()
    put(document, path, value)
    (tmp_path / "bad.glb").write_bytes(glb(document, model.binary))
    assert message in refusal(cli, tmp_path / "bad.glb")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.glb", b"", "not glTF"),
        ("list.gltf", b"[]", "not glTF"),
        ("deep.gltf", b"[" * 200_000, "nested too deeply"),
        ("hero.fbx", b"Kaydara FBX Binary", "FBX2glTF"),
        ("renamed.glb", b"Kaydara FBX Binary", "FBX2glTF"),
        ("hero.dae", b"<?xml", "COLLADA; to convert"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_are_not_gltf(cli, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    assert message in refusal(cli, tmp_path / name)


@pytest.mark.parametrize("name", ["cut.glb", "cut.gltf"])
def test_truncated_files(cli, tmp_path, name):
    whole = everything().save(tmp_path / name).read_bytes()
    for length in (5, 19, 100, len(whole) - 1):
        (tmp_path / name).write_bytes(whole[:length])
        assert "truncated" in refusal(cli, tmp_path / name)


def test_nothing_is_read_outside_the_models_folder(cli, tmp_path):
    model, folder, outside = dummy(), tmp_path / "model", tmp_path / "outside.bin"
    folder.mkdir()
    outside.write_bytes(model.binary)
    (folder / "link.bin").symlink_to(outside)
    (folder / "up").symlink_to(tmp_path)
    ways = [
        "../outside.bin",
        "..%2Foutside.bin",
        "..\\outside.bin",
        "a/../../outside.bin",
        "link.bin",
        "up/outside.bin",
    ]
    for uri in [*ways, str(outside)]:
        assert "outside the model's folder" in refusal(cli, model.save(folder / "thief.gltf", uri))
    assert "nothing is fetched" in refusal(cli, model.save(folder / "thief.gltf", outside.as_uri()))


def test_a_texture_of_absurd_size_is_refused_before_it_is_decoded(tmp_path):
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    model = everything()
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 9000, 9000, 8, 6, 0, 0, 0))
    model.tree["images"][0]["bufferView"] = model.view(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b""))
    with pytest.raises(InputError, match="9,000 pixels a side"):
        load_figure(ModelSpec(model.save(tmp_path / "bomb.glb")))


def test_one_mesh_shown_many_times_counts_many_times(cli, tmp_path):
    model = Gltf()
    mesh = model.mesh(model.add("accessors", count=300_000, type="VEC3", componentType=5126))
    model.tree["nodes"] = [{"mesh": mesh}] * 1000
    assert "300,000,000 vertices" in refusal(cli, model.save(tmp_path / "crowd.glb"))


def places(tree, path=()):
    for step, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield (*path, step)
        if isinstance(value, dict | list):
            yield from places(value, (*path, step))


ODDITIES = [0, 1, 2, 3, 5, 9, -1, 2**31, 10**30, 0.5, 1e-30, 1e11, "", "VEC4", "weights", 5121, None, True, [], {}, [0]]


@pytest.mark.filterwarnings("error")
def test_fuzz_gives_a_figure_or_an_input_error(tmp_path, sized):
    model, path = everything(), tmp_path / "fuzzed.glb"
    spots = list(places(model.document()))
    accepted = 0
    rounds = sized(300, 10_000)
    for seed in range(rounds):
        chance = random.Random(seed)
        document, binary = model.document(), bytearray(model.binary)
        # The deepest first, so that one change never removes the place of the next.
        for spot in sorted(chance.sample(spots, chance.choice((0, 1, 1, 2))), key=len, reverse=True):
            put(document, spot, chance.choice(ODDITIES))
        for _ in range(chance.choice((0, 0, 1, 8))):
            binary[chance.randrange(len(binary))] = chance.choice((0, 0x7F, 0xFF, chance.randrange(256)))
        content = bytearray(glb(document, bytes(binary)))
        if seed % 8 == 0:
            content[chance.randrange(chance.choice((24, len(content))))] = chance.randrange(256)
        path.write_bytes(content)
        try:
            loaded = load_model(path)
            describe(loaded, clip="0", time=0.5)
            figure, _ = fit_figure(loaded, ModelSpec(path))
        except InputError:
            continue
        assert np.isfinite(figure.posed(30)).all(), seed
        accepted += 1
    assert 0.1 < accepted / rounds < 0.9
