"""A castle on the host: what stands where, and whether its meshes agree."""

import numpy as np
import pytest
from render.castles import BEND, FEATURES, GATE, PLAIN, STAIRS, TOWER, WALL, castle, sections
from render.staging import scenery

from warherd._render import Camera, Ground, Works
from warherd._render.castle.faces import Stuff
from warherd._render.castle.gates import gateway_of
from warherd._render.castle.model import model_of
from warherd._render.castle.states import DUST, WHOLE, states_of
from warherd._render.castle.works import castle_features
from warherd._schema.frame import FRAME_SECTION
from warherd._schema.scenery import Feature


def works_of(built):
    return Works(built, Ground(built))


@pytest.fixture(scope="module")
def flat():
    return works_of(castle())


@pytest.fixture(scope="module")
def hilly():
    return works_of(castle(hilly=True))


def seen_from_above(quads, points):
    """The height of the highest face over each point, and its row."""
    rows = np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])
    a, b, c = (rows["point"].astype(float) @ np.array([1, 1j, 0])).T
    up = (np.conj(b - a) * (c - a)).imag > 1e-6
    rows, a, b, c = rows[up], a[up], b[up], c[up]
    spots = (np.asarray(points) @ np.array([1, 1j]))[:, None]
    weights = np.stack([(np.conj(p - spots) * (q - spots)).imag for p, q in ((b, c), (c, a), (a, b))], axis=2)
    heights = (weights * rows["point"][..., 2]).sum(axis=2) / weights.sum(axis=2)
    heights[(weights < 0).any(axis=2)] = -np.inf
    return heights.max(axis=1), rows[heights.argmax(axis=1), 0]


@pytest.mark.parametrize(
    ("spot", "lift", "top"),
    [
        ((0, 12), 6, 6),
        ((0, 22), 10, 10),  # the tower is over the wall
        ((0, 0), 0, 6),  # the gate cuts through it
        ((6.5, 8), 3, 3),
        ((4, 24), 10, 10),
        ((20, 24), 0, 4),
        ((-9, 0), 0, 0),
    ],
)
def test_men_stand_on_ramparts_and_stairs_only(hilly, spot, lift, top):
    ground = hilly.ground.height(*spot)
    assert (hilly.level(*spot) - ground, hilly.top(*spot) - ground) == pytest.approx((lift, top))


def test_rubble_is_level_with_the_ground(flat):
    assert flat.lift(0, [-12, -20], sections(flat, ((0, -12), {"broken_at": 5}))).tolist() == [0, 6]


@pytest.mark.parametrize(
    ("target", "facing", "pitch", "feature"),
    [
        ((-2, -12, 3), 10, 5, WALL),
        ((0, 22, 10), 200, 60, TOWER),
        ((-3, 0, 1), 0, 10, GATE),
        ((6.5, 8, 3), 180, 30, STAIRS),
        ((20, 23, 2), 90, 20, PLAIN),
        ((13, -32, 6), 90, 90, BEND),
        ((-20, 0, 0), 0, 30, None),
    ],
)
def test_a_pick_meets_faces_and_tops(flat, target, facing, pitch, feature):
    point, hit = flat.pick(Camera.orbit(target, 30, facing=facing, pitch=pitch), (50, 50), (100, 100))
    assert hit == feature and point == pytest.approx(target, abs=0.03)


def test_a_pick_goes_through_a_breach_and_misses_the_sky(flat):
    camera = Camera.orbit((6, -12, 0), 30, facing=0, pitch=10)
    assert flat.pick(camera, (50, 50), (100, 100))[1] == WALL
    assert flat.pick(camera, (50, 50), (100, 100), sections(flat, ((0, -12), {"broken_at": 5})))[1] is None
    assert flat.pick(camera, (50, 0), (100, 100)) is None


@pytest.mark.parametrize("name", ["flat", "hilly"])
def test_wherever_a_man_can_stand_the_mesh_is_under_his_feet_and_falls_with_him(request, name):
    works = request.getfixturevalue(name)
    points = np.random.default_rng(1).uniform((-6, -35), (31, 30), (3000, 2))
    numbers, parts, _ = works.at(points)
    turn = np.arange(16) * np.pi / 8
    around = works.lift(points[:, :1] + 0.25 * np.cos(turn), points[:, 1:] + 0.25 * np.sin(turn))
    stands = works.is_trodden(numbers) & (np.ptp(around, axis=1) < 0.6)
    heights, rows = seen_from_above(model_of(works).quads, points[stands])
    misses = np.abs(heights - works.level(*points[stands].T))
    assert set(numbers[stands]) == {WALL, TOWER, STAIRS, BEND}
    assert (misses < np.where(numbers[stands] == STAIRS, 0.14, 0.02)).all()
    assert np.array_equal(rows["section"], parts[stands])


def test_battlements_stand_on_free_edges_only(flat):
    quads = model_of(flat).quads

    def over_the_walkway(start, end):
        return seen_from_above(quads, np.linspace(start, end, 40))[0] - 6

    assert set(over_the_walkway((-1.9, -20), (-1.9, -5)).round(2)) == {0.5, 1.15}
    assert np.abs(over_the_walkway((1.9, 7.2), (1.9, 9.8))).max() < 1e-3  # where the stairs arrive
    assert np.abs(over_the_walkway((-1.5, -23.9), (1.5, -23.9))).max() < 1e-3  # where two ramparts join


@pytest.mark.parametrize("rect", [[-2, -4, 2, 4], [-9, -2, 9, 2], [-2, -2, 2, 2]])
def test_a_gate_opens_across_its_wall_whatever_its_proportions(rect):
    works = works_of(castle([FEATURES[WALL], {**FEATURES[GATE], "rect": rect}]))
    way = gateway_of(works, 1)
    assert (abs(way.along[1]), way.span, way.depth) == pytest.approx((1, rect[3], rect[2]))
    quads = model_of(works).quads
    middles = quads["point"].mean(axis=1)
    is_in_the_way = (np.abs(middles[:, 1]) < 1.5) & (middles[:, 2] < 2)
    assert set(quads["stuff"][is_in_the_way, 0]) == {Stuff.PLANK, Stuff.SMOOTH}
    assert quads["swing"][is_in_the_way].all()


def test_only_what_breaks_has_debris_and_it_starts_in_its_own_place(flat):
    blocks = model_of(flat).blocks
    assert set(blocks["section"]) == {n for n, section in enumerate(flat.scenery.sections) if section.breaks}
    loose = blocks[blocks["holder"] < 0]
    assert np.array_equal(flat.at(loose["home"][:, :2].astype(float))[1], loose["section"])


def test_walls_with_no_works_are_not_a_castle():
    assert castle_features(castle([FEATURES[PLAIN]])) == []
    assert castle_features(castle([FEATURES[PLAIN], FEATURES[WALL]])) == [0, 1]


@pytest.mark.parametrize(
    ("row", "seconds", "state"),
    [
        ((40, 0, 0, 0), 9, (0.4, 0, WHOLE)),
        ((0, 0, 101, 201), 5.25, (0, 0.5, WHOLE)),
        ((0, 0, 101, 201), 9, (0, 1, WHOLE)),
        ((0, 0, 101, 201), 10.5, (0, 0.5, WHOLE)),
        ((0, 0, 101, 201), 12, (0, 0, WHOLE)),
        ((100, 101, 0, 0), 5.5, (1, 0, 0.5)),
        ((100, 161, 101, 201), 500, (1, 1, DUST)),  # it falls as it stood
    ],
)
def test_a_section_s_state_follows_from_its_row_and_the_time(row, seconds, state):
    assert states_of(np.array([row], FRAME_SECTION.dtype), 1, seconds)[0] == pytest.approx(state)


def test_an_outline_that_crosses_itself_is_paved_wherever_men_stand():
    works = works_of(castle([{"type": "rampart", "polygon": [[0, 0], [30, 0], [30, 9], [8, -9], [8, -14], [0, -14]]}]))
    points = np.random.default_rng(1).uniform((0, -14), (30, 9), (300, 2))
    points = points[works.lift(*points.T) > 0]
    assert len(points) > 50 and seen_from_above(model_of(works).quads, points)[0].min() == pytest.approx(6)


def test_a_longer_wall_has_larger_merlons_and_no_more_of_them():
    def quads(length):
        wall = Feature("rampart", np.array([[0, 0], [length, 0], [length, 4], [0, 4]], float))
        return len(model_of(Works(scenery([], features=[wall]), Ground(scenery([])))).quads)

    assert quads(12_000) < 1.1 * quads(3000)
