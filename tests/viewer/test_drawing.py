"""Drawing the field, without a window."""

import math
import tomllib

import numpy as np
import pytest
from PIL import Image
from viewer.skirmish import SKIRMISH

import warherd as wh
from warherd._render import Ground
from warherd._render.outlines import area, contains
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import Formation, Order
from warherd._viewer import field_edits
from warherd._viewer.blocks import Block
from warherd._viewer.draft import Draft
from warherd._viewer.field.heights import Stroke
from warherd._viewer.field.pen import Nib, Pen
from warherd._viewer.field.sketch import Drag, sketch
from warherd._viewer.garrison import carried_to, fitted, stand_alike
from warherd._viewer.match import blank_field
from warherd._viewer.scenario_file import write_scenario


@pytest.fixture
def draft():
    return Draft(blank_field({"field.size": [200, 160]}), 1, blank=True)


@pytest.fixture
def manned(draft):
    """A rampart along the y axis, with a gate, stairs and archers."""
    draw(draft, "rampart", (0, -20), (0, 20))
    draw(draft, "gate", (0, -10))
    draw(draft, "stairs", (3, 10))
    place(draft, "blue", "archer", 20, (1, 8))
    place(draft, "red", "swordsman", 20, (-60, 0))
    return draft


def draw(draft, tool, *trail, nib=None, is_free=False):
    drag = Drag(np.array(trail, float), is_free=is_free)
    field_edits.add(draft, sketch(tool, nib or Pen().nibs[tool], drag, draft.site, "blue"))
    return draft.features[-1]


def block_at(draft, at, count):
    block = Block(np.array(at, float), 0, count, 1.05, Formation.LINE, None)
    return carried_to(draft.site, block, block.at)


def place(draft, side, kind, count, at, **options):
    draft.add(side, kind, block_at(draft, at, count), **options)


def brush(draft, tool, *trail, size=40, seconds=2):
    stroke = Stroke(draft.scenery, tool, size, 1, np.array(trail[0], float))
    for point in trail:
        stroke.carry_to(np.array(point, float), seconds)
    field_edits.shape_ground(draft, stroke.heights)


def height_at(scenery, x, y):
    """Above the south-west corner."""
    rows, columns = scenery.heights.shape
    row, column = round((y / scenery.size[1] + 0.5) * (rows - 1)), round((x / scenery.size[0] + 0.5) * (columns - 1))
    return float(scenery.heights[row, column] - scenery.heights[0, 0])


def test_a_wall_that_is_nearly_square_is_written_as_a_rect_that_breaks(draft):
    assert draw(draft, "rampart", (0.1, -20.2), (1.3, 19.9)) == {
        "type": "rampart",
        "rect": [-2, -22, 2, 22],
        "height": 6,
        "health": 6000,
    }
    assert "polygon" in draw(draft, "wall", (30.1, -20.2), (31.3, 19.9), is_free=True)


@pytest.mark.parametrize("corners", [3, 5, 8])
def test_corners_close_at_any_angle(draft, corners):
    ring = [(40 * math.cos(angle), 40 * math.sin(angle)) for angle in 0.3 + np.arange(corners) * 2 * math.pi / corners]
    slips = np.random.default_rng(1).uniform(-1, 1, (corners, 2, 2))
    for n in range(corners):
        draw(draft, "wall", ring[n - 1] + slips[n, 0], ring[n] + slips[n, 1])
    assert all(draft.site.touch(n, (n + 1) % corners) for n in range(corners))
    for angle in np.linspace(0, 2 * math.pi, 90):
        ray = np.outer(np.arange(15, 45, 0.5), [math.cos(angle), math.sin(angle)])
        assert any(contains(each.outline, ray).any() for each in draft.scenery.features)


def test_a_tower_takes_a_corner_and_a_wall_meets_another_in_its_middle(draft):
    assert len(sketch("rampart", Nib(4, shape="box"), Drag(np.array([[-20.0, -20], [20, 20]])), draft.site, None)) == 4
    draw(draft, "rampart", (-20, -20), (20, 20), nib=Nib(4, shape="box"))
    assert draw(draft, "tower", (21.2, 18.7))["circle"] == [20, 20, 5]
    assert draw(draft, "wall", (21.5, 3), (50, 3))["rect"] == [19.25, 2.25, 50.75, 3.75]


@pytest.mark.parametrize("degrees", [0, 27, 90, 200])
@pytest.mark.parametrize("along", [0, 21])
def test_a_gate_goes_right_through_its_wall_and_stairs_stand_square(draft, degrees, along):
    way = np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])
    out = np.array([-way[1], way[0]])
    draw(draft, "rampart", -20 * way, 20 * way, is_free=True)
    assert draw(draft, "gate", along * way + 1.5 * out)["side"] == "blue"
    gate = draft.scenery.features[1]
    assert (gate.height, np.ptp(gate.outline @ way)) == pytest.approx((6, 6), abs=0.03)
    assert sorted(gate.outline @ out) == pytest.approx([-2.05, -2.05, 2.05, 2.05], abs=0.02)
    draw(draft, "stairs", -10 * way - 5 * out)
    ramp = draft.scenery.features[2].ramp
    assert np.subtract(ramp.head, ramp.foot) == pytest.approx(7 * out, abs=0.06)


def test_stairs_reach_a_round_tower_from_the_ground_or_from_a_rampart(draft):
    draw(draft, "tower", (0, 0), nib=Nib(10, {"height": 10}, "round"))
    draw(draft, "rampart", (0, 0), (40, 0))
    draw(draft, "stairs", (-4, -6))
    draw(draft, "stairs", (7, 0))
    assert [(each.ramp.low, each.height) for each in draft.scenery.features[2:]] == [(0, 10), (6, 10)]


def test_a_freehand_outline_keeps_its_shape_in_few_corners(draft):
    angles = np.linspace(0, 6.2, 500)
    table = draw(
        draft, "water", *np.column_stack([30 * np.cos(angles), 10 * np.sin(angles)]), nib=Nib(1, {}, "freehand")
    )
    assert 8 < len(table["polygon"]) < 30
    assert abs(area(np.array(table["polygon"]))) == pytest.approx(math.pi * 300, rel=0.04)


@pytest.mark.parametrize(
    ("tool", "trail", "reason"),
    [
        ("wall", [(50, 50)], "Drag from one end of the wall to the other"),
        ("gate", [(50, 50)], "Click a wall or a rampart"),
        ("stairs", [(50, 50)], "Stairs lead up to a rampart"),
        ("water", [(-60, -20), (-60, 20)], "20 soldiers of 'red-1' would stand in the water$"),
    ],
)
def test_a_refusal_says_why_and_loses_nothing(manned, tool, trail, reason):
    draw(manned, "forest", (50, 0))
    manned.undo()
    before = manned.scenario
    with pytest.raises(wh.InputError, match=f"^{reason}"):
        draw(manned, tool, *trail)
    assert manned.scenario is before and manned.can_redo


def test_a_herd_on_a_rampart_lines_it_and_holds_until_it_is_taken_down(manned):
    plan = compiled_of(manned.scenario).plan
    assert (plan.first_orders[0].order, manned.block(0).facing, manned.block(0).width) == (Order.HOLD, 180, 10)
    ghost = fitted(manned, block_at(manned, (1, 8), 20), "blue")
    assert (ghost.facing, ghost.width, *ghost.at) == (180, 10, *manned.block(0).at)
    assert fitted(manned, block_at(manned, (1, 8), 500), "blue") is None
    with pytest.raises(wh.InputError, match=r"^The herd is too big for its rampart: it has 500 .* place fewer,"):
        place(manned, "blue", "archer", 500, (0, -18))
    manned.arrange({0: carried_to(manned.site, manned.block(0), np.array([30.0, 0]))})
    assert not {"order", "width"} & set(manned.scenario.to_dict()["herds"][0])


def test_a_herd_holds_in_a_closed_yard_and_not_beside_a_wall(draft):
    draw(draft, "wall", (-20, -20), (20, 20), nib=Nib(1, shape="box"))
    for x in (0, 30):
        place(draft, "blue", "spearman", 9, (x, 0))
    assert [draft.holds(0), draft.holds(1)] == [True, False]


def test_a_rampart_takes_its_gate_stairs_and_men_along(manned):
    before = [each.outline.mean(axis=0) for each in manned.scenery.features]
    field_edits.move(manned, [0], np.array([30, 5]), 90)
    after = [each.outline.mean(axis=0) for each in manned.scenery.features]
    assert np.array(after) == pytest.approx(np.array(before) @ [[0, 1], [-1, 0]] + [30, 5], abs=0.01)
    assert manned.site.is_rampart(manned.block(0).at) and tuple(manned.block(1).at) == (-60, 0)
    with pytest.raises(wh.InputError, match=r"^These stairs lead nowhere"):
        field_edits.move(manned, [2], np.array([0, 20]))


def test_a_rampart_that_is_removed_takes_its_stairs_and_leaves_its_men(manned):
    before = manned.scenario.to_dict()
    assert field_edits.remove(manned, [0]) == 1
    assert ([table["type"] for table in manned.features], len(manned.scenario.herds)) == (["gate"], 2)
    manned.undo()
    assert manned.scenario.to_dict() == before


def test_the_battle_is_begun_afresh_only_if_its_men_would_stand_otherwise(manned):
    first, places, ground = manned.scenario, manned.block(0).dots(), Ground(manned.scenery)
    draw(manned, "tower", (50, 50))
    assert stand_alike(manned.scenario, first, places, ground)
    for change in (lambda: field_edits.set_keys(manned, [0], {"height": 9}), lambda: manned.hold([1], True)):
        change()
        assert not stand_alike(manned.scenario, first, places, ground)
        manned.undo()


def test_conditions_follow_a_name_and_outlast_their_feature():
    field = SKIRMISH["field"] | {"features": [{"type": "gate", "name": "door", "rect": [0, 20, 2, 26], "health": 9}]}
    objectives = [{"side": "red", "when": {"any": [{"broken": "Door"}]}}]
    draft = Draft(wh.Scenario.from_dict(SKIRMISH | {"field": field, "objectives": objectives}), 1)
    field_edits.set_keys(draft, [0], {"name": "postern"})
    assert draft.scenario.to_dict()["objectives"][0]["when"] == {"any": [{"broken": "postern"}]}
    field_edits.remove(draft, [0])
    assert draft.set_aside == ["an objective that names the breakable feature 'postern'"]
    draft.undo()
    assert len(draft.scenery.objectives) == 1

    herds = [*SKIRMISH["herds"][:2], SKIRMISH["herds"][2] | {"when": {"broken": "door"}}]
    draft = Draft(wh.Scenario.from_dict(SKIRMISH | {"field": field, "herds": herds}), 1)
    with pytest.raises(wh.InputError, match="'foe' comes on a condition about the breakable feature 'door'"):
        field_edits.remove(draft, [0])
    assert draft.is_saved


def test_a_gate_keeps_its_side_until_that_has_herds(draft):
    draw(draft, "gate", (0, -3), (0, 3))
    place(draft, "red", "swordsman", 9, (-30, 0))
    assert draft.set_aside == ["the side of a gate, since 'blue' has no herds"]
    place(draft, "blue", "swordsman", 9, (30, 0))
    assert (draft.set_aside, draft.scenery.features[0].side) == ([], 1)


def test_keys_are_set_on_those_that_have_them(manned):
    field_edits.set_keys(manned, [0, 1, 2], {"height": 9, "health": None, "name": "keep"})
    assert [set(table) - {"type", "rect"} for table in manned.features] == [
        {"height", "name"},
        {"height", "name", "side"},
        {"name"},
    ]
    assert [each.height for each in manned.scenery.features] == [9, 9, 9]


def test_ladders_are_given_and_taken_back(manned):
    place(manned, "red", "spearman", 9, (-60, 30), has_ladders=True)
    manned.give_ladders([1, 2], True)
    plan = compiled_of(manned.scenario).plan
    assert [plan.kinds[herd.kind].stats.climbs for herd in plan.herds] == [0, 0.5, 0.5]
    manned.give_ladders([1], False)
    assert manned.scenario.to_dict()["herds"][1]["kind"] == "swordsman"
    place(manned, "red", "ram", 1, (-60, -30))
    with pytest.raises(wh.InputError, match="Only men on foot"):
        manned.give_ladders([3], True)


def test_a_scenario_of_the_first_format_is_offered_the_later_kinds(draft):
    old = Draft(wh.Scenario.from_dict(SKIRMISH | {"kinds": {"Ram": {"health": 7}}}), 1)
    place(old, "red", "catapult", 1, (-30, 25))
    assert compiled_of(old.scenario).plan.kinds[-1].stats == draft.kinds["catapult"].stats
    assert (old.kinds["Ram"].stats.health, old.kinds["Ram"].stats.siege, "ram" in old.kinds) == (7, None, False)


def test_the_brush_works_under_its_ring_a_stroke_at_a_time(draft):
    brush(draft, "raise", (40, 30))
    brush(draft, "lower", (-40, 0), (-40, 20))
    hill, pit = height_at(draft.scenery, 40, 30), height_at(draft.scenery, -40, 10)
    assert hill == pytest.approx(7.2, abs=0.01) and pit < -2
    assert [height_at(draft.scenery, *place) for place in ((40, -30), (61, 30), (40, 51))] == [0, 0, 0]
    brush(draft, "smooth", (40, 30))
    assert 0 < height_at(draft.scenery, 40, 30) < hill - 1
    brush(draft, "level", (0, 0), (40, 30))
    assert height_at(draft.scenery, 40, 30) == pytest.approx(0, abs=0.01)
    for _ in range(4):
        draft.undo()
    assert draft.scenery.heights is None and draft.is_saved
    draft.redo()
    assert (height_at(draft.scenery, 40, 30), height_at(draft.scenery, -40, 10)) == pytest.approx((hill, 0), abs=0.01)


def test_a_stroke_does_the_same_in_slow_frames_as_in_quick_ones(draft):
    strokes = [Stroke(draft.scenery, "raise", 30, 1, np.array([-50.0, 0])) for _ in range(2)]
    for stroke, frames in zip(strokes, (2, 60), strict=True):
        for x in np.linspace(-50, 50, frames + 1)[1:]:
            stroke.carry_to(np.array([x, 0]), 0.5 / frames)
    assert strokes[0].heights == pytest.approx(strokes[1].heights, abs=0.3) and strokes[0].heights.max() > 2


def test_a_stroke_builds_on_one_that_is_not_shown_yet(draft):
    first = Stroke(draft.scenery, "raise", 40, 1, np.array([-50.0, 0]))
    second = Stroke(draft.scenery, "raise", 20, 1, np.array([50.0, 0]), first)
    assert second.rise(np.array([[-50, 0], [50, 0]])) == pytest.approx([0.8, 0.4])
    assert second.box.tolist() == [[-70, -20], [60, 20]] and first.rise(np.array([[50, 0]])) == 0


def slope_in(unit):
    """It rises by 51 m to the north."""
    steps = np.linspace(255, 0, 18)[:, None].repeat(9, axis=1)
    if unit == "terrain-rgb":
        coded = (100_000 + 2 * steps).astype(int)
        return Image.fromarray(np.dstack([coded >> 16, coded >> 8 & 255, coded & 255]).astype(np.uint8))
    return Image.fromarray((800 + steps / 5).astype(np.float32) if unit == "metres" else steps.astype(np.uint8))


@pytest.mark.parametrize("unit", ["grey", "metres", "terrain-rgb"])
def test_a_heightmap_of_any_unit_is_brushed_and_resized_and_left_as_it_was(unit, tmp_path):
    slope_in(unit).save(image := tmp_path / "slope.tif")
    field = {"size": [100, 80], "heightmap": "slope.tif", "heightmap_unit": unit, "height": 51}
    draft, original = Draft(wh.Scenario.from_dict(SKIRMISH | {"field": field}, folder=tmp_path), 1), image.read_bytes()
    brush(draft, "raise", (30, 20), size=20)
    field_edits.resize(draft, 200, 120)
    write_scenario(tmp_path / "slope.toml", draft.scenario, 1)
    saved = compiled_of(wh.Scenario.load(tmp_path / "slope.toml")).scenery
    heights = [height_at(saved, *place) for place in ((-30, 20), (30, 20), (90, 0), (0, 55))]
    assert heights == pytest.approx([38.25, 38.25 + 3.6, 25.5, 51], abs=0.02)
    assert np.array_equal(saved.heights, draft.scenery.heights) and image.read_bytes() == original


@pytest.mark.parametrize(
    ("size", "reason"), [((100, 100), "some of 'red-1' would stand off"), ((5, 100), "A field is from 10 to 16,000 m")]
)
def test_a_field_that_is_too_small_is_refused(manned, size, reason):
    with pytest.raises(wh.InputError, match=reason):
        field_edits.resize(manned, *size)
    assert manned.scenery.size == (200, 160)


def test_saving_again_replaces_only_the_heightmap_that_it_made(manned, tmp_path):
    path, own = tmp_path / "fort.toml", {}
    (tmp_path / "fort-heights.png").write_bytes(b"mine")

    def brush_and_save():
        brush(manned, "raise", (50, 50))
        write_scenario(path, manned.scenario, 1, own)
        assert np.array_equal(compiled_of(wh.Scenario.load(path)).scenery.heights, manned.scenery.heights)
        return tomllib.loads(path.read_text())["field"]["heightmap"]

    assert [brush_and_save(), brush_and_save()] == ["fort-heights1.png"] * 2
    (tmp_path / "fort-heights1.png").write_bytes(b"retouched")
    assert brush_and_save() == "fort-heights2.png"
    assert [(tmp_path / f"fort-heights{n}.png").read_bytes() for n in ("", 1)] == [b"mine", b"retouched"]
    assert '[[field.features]]\ntype = "rampart"\nrect = [-2, -22, 2, 22]\n' in path.read_text()
