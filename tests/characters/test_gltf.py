"""Each way that exporters write glTF, against positions worked out by hand."""

import json
import sys

import DracoPy
import meshopt
import numpy as np
import pytest
from characters.modelling import TRIANGLE, Gltf, about, dummy, glb, skinned_strip
from numpy.testing import assert_allclose

from warherd._characters.gltf.container import referenced_files
from warherd._characters.loading import load_model
from warherd._characters.posing import posed_parts


@pytest.fixture
def read(tmp_path):
    return lambda model: load_model(model.save(tmp_path / "model.glb"))


def points(model, time=0.0, clip=0):
    return np.concatenate(posed_parts(model, model.animations[clip] if model.animations else None, time))


def one_triangle(positions=TRIANGLE, **primitive):
    model = Gltf()
    model.node(mesh=model.mesh(positions, **primitive))
    return model


def test_every_container_holds_the_same_model(tmp_path):
    model = one_triangle()
    (tmp_path / "da ta").mkdir()
    (tmp_path / "da ta" / "é.bin").write_bytes(model.binary)
    paths = [model.save(tmp_path / "a.glb"), model.save(tmp_path / "b.gltf")]
    for index, uri in enumerate(["da%20ta/%C3%A9.bin", "./da ta/é.bin", "da ta\\é.bin"]):
        paths.append(model.save(tmp_path / f"{index}.gltf", uri))
        assert referenced_files(paths[-1]) == ["da ta/é.bin"]
    paths[1].write_text(paths[1].read_text(), encoding="utf-8-sig")
    for path in paths:
        assert_allclose(points(load_model(path)), TRIANGLE)
    assert referenced_files(paths[0]) == []


def test_an_image_that_is_never_drawn_may_be_missing(tmp_path):
    model = one_triangle()
    model.add("images", uri="bumps.png")
    model.add("images", uri="gone.png")
    (tmp_path / "bumps.png").write_bytes(b"")
    assert referenced_files(model.save(tmp_path / "a.glb")) == ["bumps.png"]


def test_strided_accessor(read):
    model = Gltf()
    rows = np.hstack([np.full((3, 2), 9), TRIANGLE]).astype("<f4")
    view = model.view(rows.tobytes(), byteStride=20)
    model.node(
        mesh=model.mesh(model.add("accessors", bufferView=view, byteOffset=8, count=3, type="VEC3", componentType=5126))
    )
    assert_allclose(points(read(model)), TRIANGLE)


@pytest.mark.parametrize("backed", [True, False])
def test_sparse_accessor(read, backed):
    model = one_triangle()
    accessor = model.tree["accessors"][0]
    accessor["sparse"] = {
        "count": 1,
        "indices": {"bufferView": model.view(bytes([1])), "componentType": 5121},
        "values": {"bufferView": model.view(np.float32([4, 5, 6]).tobytes())},
    }
    if not backed:
        del accessor["bufferView"]
    assert_allclose(points(read(model)), [(0, 0, 0), (4, 5, 6), (0, 2 * backed, 0)])


@pytest.mark.parametrize(
    ("dtype", "normalized", "stored", "expected"),
    [
        ("int8", True, (-128, -127, 127), (-1, -1, 1)),
        ("uint8", True, (0, 51, 255), (0, 0.2, 1)),
        ("int16", True, (-32768, 0, 32767), (-1, 0, 1)),
        ("uint16", False, (0, 7, 65535), (0, 7, 65535)),
    ],
)
def test_quantised_positions(read, dtype, normalized, stored, expected):
    model = Gltf()
    model.tree["extensionsRequired"] = ["KHR_mesh_quantization"]
    model.node(mesh=model.mesh(model.accessor([stored] * 3, dtype, normalized=normalized)))
    assert_allclose(points(read(model))[0], expected)


@pytest.mark.parametrize(("mode", "expected"), [(5, [[0, 1, 2], [1, 3, 2]]), (6, [[0, 1, 2], [0, 2, 3]]), (1, [])])
def test_strips_fans_and_lines(read, mode, expected):
    assert read(one_triangle([*TRIANGLE, (1, 2, 0)], mode=mode)).parts[0].triangles.tolist() == expected


def test_hierarchy_with_matrices_and_only_the_default_scene(read):
    model = one_triangle()
    model.tree["nodes"][0] |= {"scale": [2, 1, 1], "rotation": about("z", 90)}
    parent = model.node(children=[0], matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1])
    model.add("scenes", nodes=[model.node(mesh=0)])
    model.tree["scene"] = model.add("scenes", nodes=[parent])
    assert_allclose(points(read(model)), [(10, 20, 30), (10, 22, 30), (8, 20, 30)], atol=1e-6)


def test_two_skins_and_a_rigid_part_on_a_joint(read):
    model = Gltf()
    bent, lifted = skinned_strip(model), skinned_strip(model)
    model.tree["nodes"][bent]["children"] = [model.node(mesh=model.mesh())]
    model.animate("move", bent, "rotation", [0, 1], [about("z", 0), about("z", 90)])
    model.animate("move", lifted, "translation", [0, 1], [(0, 1, 0), (0, 4, 0)])
    posed = points(read(model), 1)
    assert_allclose(posed[[2, 5]], [(-1, 1, 0), (0, 5, 0)], atol=1e-6)
    assert_allclose(posed[6:], [(0, 1, 0), (0, 2, 0), (-2, 1, 0)], atol=1e-6)


@pytest.mark.parametrize(
    ("row", "options"), [((0.4, 1.2, 0, 0), {}), ((20, 60, 0, 0), {"dtype": "uint8", "normalized": True})]
)
def test_weights_are_renormalised(read, row, options):
    model = Gltf()
    tip = skinned_strip(model, [(0, 0, 0, 0), row, row], **options)
    model.animate("lift", tip, "translation", [0], [(0, 5, 0)])
    assert_allclose(points(read(model))[:, 1], [0, 3, 5], atol=1e-6)


@pytest.mark.parametrize(
    ("interpolation", "values", "expected"),
    [
        ("STEP", [2, 6], [2, 2, 6]),
        ("LINEAR", [2, 6], [2, 3, 6]),
        # At a quarter: 2 * 27/32 + 6 * 5/32 + 2 s * (4 * 9/64 - 8 * 3/64).
        ("CUBICSPLINE", [99, 2, 4, 8, 6, 99], [2, 3, 6]),
        ("CUBICSPLINE", [99, 2, 0, 0, 6, 99], [2, 2.625, 6]),
    ],
)
def test_interpolations_hold_their_ends(read, interpolation, values, expected):
    model = one_triangle()
    model.animate("slide", 0, "translation", [1, 3], [(x, 0, 0) for x in values], interpolation)
    loaded = read(model)
    assert_allclose([points(loaded, time)[0, 0] for time in (0, 1.5, 9)], expected)


def test_rotation_takes_the_short_way_at_an_even_pace(read):
    model = one_triangle()
    model.animate("turn", 0, "rotation", [0, 1], [about("z", 0), np.negative(about("z", 120))])
    assert_allclose(points(read(model), 0.25)[1], (np.sqrt(3) / 2, 0.5, 0), atol=1e-6)


def test_morphs_by_default_weights_and_by_animation(read):
    model = one_triangle()
    targets = [{"POSITION": model.accessor([offset] * 3)} for offset in ((1, 0, 0), (0, 0, 10))]
    model.tree["meshes"][0]["primitives"][0]["targets"] = targets
    model.tree["meshes"][0]["weights"] = [0.5, 0]
    assert_allclose(points(read(model))[0], (0.5, 0, 0))
    model.animate("swell", 0, "weights", [0, 1], [0, 0, 1, 0.4])
    assert_allclose(points(read(model), 0.5)[0], (0.5, 0, 2))


def test_texture_transform_scales_then_turns_then_shifts(read):
    model = Gltf()
    transform = {"offset": [0.1, 0.2], "rotation": np.pi / 2, "scale": [2, 3], "texCoord": 1}
    use = {"index": model.texture([[(0, 0, 0)]]), "extensions": {"KHR_texture_transform": transform}}
    sets = {"TEXCOORD_0": model.accessor([(9, 9)] * 3), "TEXCOORD_1": model.accessor([(0, 0), (1, 0), (0, 1)])}
    model.node(mesh=model.mesh(TRIANGLE, sets, material=model.material(texture=use)))
    assert_allclose(read(model).parts[0].uv, [(0.1, 0.2), (0.1, -1.8), (3.1, 0.2)], atol=1e-6)


def draco_triangle(stream):
    model = Gltf()
    model.tree["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    position = model.add("accessors", count=3, type="VEC3", componentType=5126)
    compressed = {"bufferView": model.view(stream), "attributes": {"POSITION": 0}}
    model.node(mesh=model.mesh(position, extensions={"KHR_draco_mesh_compression": compressed}))
    return model


def test_draco(read, cli, tmp_path):
    stream = DracoPy.encode(np.float32(TRIANGLE), np.uint32([[0, 1, 2]]), preserve_order=True)
    assert_allclose(points(read(draco_triangle(stream))), TRIANGLE, atol=1e-3)
    outcome = cli("inspect", draco_triangle(stream[:14]).save(tmp_path / "cut.glb"))
    assert outcome.status == 2
    assert "KHR_draco_mesh_compression data cannot be decoded" in outcome.err


def test_inspect_measures_a_pose_in_the_files_own_units(cli, tmp_path):
    path = dummy().save(tmp_path / "dummy.glb")
    by_name, by_index = (
        json.loads(cli("inspect", path, "--clip", clip, "--time", 1, "--json").out) for clip in ("run", 1)
    )
    assert by_name == by_index
    assert by_name["pose"]["vertices"] == 24
    assert_allclose([by_name["pose"]["min"], by_name["pose"]["max"]], [(29, 7, -11), (32, 17, -8)])
    assert_allclose(by_name["pose"]["centroid"], (30.5, 7 + 22 / 3, -9.5))
    assert by_name["size"] == [3, 10, 3]
    assert [part["name"] for part in by_name["parts"]] == ["Trunk", "Nose", "Ear"]
    assert by_name["guess"]["death"] == [3]


def test_inspect_prints_names_as_text(cli, tmp_path):
    model = dummy()
    model.tree["nodes"][0]["name"] = "[red]\x1b[2J\ud800"
    outcome = cli("inspect", model.save(tmp_path / "dummy.glb"))
    assert outcome.status == 0
    assert "[red]\\x1b[2J" in outcome.out
    assert "pain" in outcome.out
    outcome.out.encode()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["archer", "--clip", "shot"], "did you mean 'shoot'"),
        (["archer", "--clip", "99"], "no clip 99"),
        (["archer", "--time", "1"], "needs --clip"),
        (["archer", "--clip", "0", "--time", "nan"], "--time is nan"),
        (["archr"], "did you mean 'archer'"),
    ],
)
def test_inspect_refuses_bad_options(cli, arguments, message):
    outcome = cli("inspect", *arguments)
    assert outcome.status == 2
    assert message in outcome.err


@pytest.mark.parametrize("junk", [np.nan, np.inf])
def test_weights_that_are_not_numbers_are_mended_from_the_nearest_vertex(read, junk):
    model = Gltf()
    tip = skinned_strip(model, [(0, 1, junk, 0), (1, 0, 0, 0), (junk,) * 4])
    model.animate("Lift", tip, "translation", [0, 1], [(0, 1, 0), (0, 1, 5)])
    mended = read(model)
    assert_allclose(points(mended, 1), [(0, 0, 5), (1, 0, 0), (0, 2, 5)])
    assert mended.warnings == ("has weights that are not numbers at 2 of its vertices; they are mended",)


def meshopt_square(tmp_path, extension="EXT_meshopt_compression", **changes):
    """Its data decode into a second buffer, which has no content of its own."""
    model = Gltf()
    corners = meshopt.encode_filter_exp(np.array([(0, 0, 0), (1, 0, 0), (0, 2, 0), (1, 2, 0.5)]), 16)
    streams = [
        (
            corners,
            {"mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "byteStride": 12},
            {"type": "VEC3", "componentType": 5126},
        ),
        (
            np.array([0, 1, 2, 2, 1, 3], np.uint16),
            {"mode": "TRIANGLES", "byteStride": 2},
            {"type": "SCALAR", "componentType": 5123},
        ),
    ]
    for rows, layout, accessor in streams:
        view = model.view(meshopt.encode_gltf_buffer(rows, layout["mode"]))
        stored = model.tree["bufferViews"][view] | layout | {"count": len(rows)} | changes
        size = len(rows) * layout["byteStride"]
        model.tree["bufferViews"][view] = {"buffer": 1, "byteLength": size, "extensions": {extension: stored}}
        model.add("accessors", bufferView=view, count=len(rows), **accessor)
    model.node(mesh=model.mesh(0, indices=1))
    document = model.document() | {"extensionsRequired": [extension]}
    document["buffers"].append({"byteLength": 60, "extensions": {extension: {"fallback": True}}})
    (tmp_path / "packed.glb").write_bytes(glb(document, model.binary))
    return tmp_path / "packed.glb"


@pytest.mark.parametrize("extension", ["EXT_meshopt_compression", "KHR_meshopt_compression"])
def test_meshopt(tmp_path, extension):
    model = load_model(meshopt_square(tmp_path, extension))
    assert_allclose(points(model), [(0, 0, 0), (1, 0, 0), (0, 2, 0), (1, 2, 0.5)])
    assert model.parts[0].triangles.tolist() == [[0, 1, 2], [2, 1, 3]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"byteLength": 9}, "meshopt data of buffer view 0 cannot be decoded"),
        ({"byteStride": 7}, "meshopt data of buffer view 0 cannot be decoded"),
        ({"count": 2**40}, "at most 256 MiB"),
        ({"buffer": 1}, "buffer 1 is missing"),
    ],
)
def test_damaged_meshopt(cli, tmp_path, changes, message):
    outcome = cli("inspect", meshopt_square(tmp_path, **changes))
    assert (outcome.status, message in outcome.err) == (2, True)


def test_meshopt_without_its_package(cli, tmp_path, monkeypatch):
    path = meshopt_square(tmp_path)
    monkeypatch.setitem(sys.modules, "meshopt", None)
    assert "the package `meshopt` is not installed" in cli("inspect", path).err
