"""The maps of docs/terrain.md, against the tables that the survey makes for the engines."""

from math import cos, sin, tau
from random import Random

import numpy as np
import pytest
from oracle.arithmetic import METRE, widened
from oracle.lockstep import scenario_of
from oracle.terrain import Ground
from rules.reaching import reachable

from warherd._ground.plots import COST_SHIFT, MAP_HEADER, MAP_WORDS, PLOT, PLOT_INDEX_MASK, WAY_BITS
from warherd._ground.survey import girth_of, survey_of
from warherd._scenario.scenario import compiled_of

RADII = 0.3, 0.695, 0.7, 1.195, 1.2, 2.395, 2.4


def random_shape(dice, x, y, size):
    shape = dice.choice(["circle", "rect", "polygon"])
    if shape == "circle":
        return {"circle": [x, y, dice.uniform(0.2, size)]}
    if shape == "rect":
        # Some lie on the lines of plots' centres, where "strictly" matters.
        snap = dice.choice([8, 1000])
        corners = x, y, x + dice.uniform(0.2, size), y + dice.uniform(0.2, size)
        return {"rect": [round(part * snap) / snap for part in corners]}
    angles = sorted((dice.uniform(0, tau) for _ in range(dice.randint(3, 7))), reverse=dice.random() < 0.5)
    corners = [[x + size * dice.uniform(0.3, 1) * cos(a), y + size * dice.uniform(0.3, 1) * sin(a)] for a in angles]
    return {"polygon": corners + corners[: dice.randint(0, 1)]}


def pen(x, y, side):
    """Its inside is a region to itself."""
    walls = (0, 0, side, 0.3), (0, side, side, side + 0.3), (0, 0, 0.3, side), (side, 0, side + 0.3, side + 0.3)
    return [{"type": "wall", "rect": [x + x0, y + y0, x + x1, y + y1]} for x0, y0, x1, y1 in walls]


def random_field(dice):
    """Features may run off it to the south and west, but leave the north-east corner free."""
    size = [dice.uniform(40, 75), dice.uniform(40, 60)]

    def place():
        return [dice.uniform(-side / 2, side / 2 - 15) for side in size]

    types = ["wall", "rock", "water", "forest"]
    features = [
        {"type": kind} | random_shape(dice, *place(), dice.choice([4, 12])) for kind in dice.choices(types, k=5)
    ]
    field = {"size": size, "features": features + (pen(*place(), dice.uniform(2, 7)) if dice.random() < 0.5 else [])}
    if dice.random() < 0.6:
        columns, rows = dice.randint(1, 7), dice.randint(1, 7)
        field["greys"] = [[dice.randrange(65536) for _ in range(columns)] for _ in range(rows)]
        field |= dice.choice([{}, {"height": dice.uniform(1, 12)}])
    return field


def both_grounds(field):
    herd = {"side": "red", "kind": "swordsman", "count": 1, "at": [side / 2 - 1 for side in field["size"]]}
    plan = compiled_of(scenario_of({"field": field, "herds": [herd]})).plan
    return Ground(field, [round(side / 2 * METRE) >> 8 for side in field["size"]]), survey_of(plan.ground)


def assert_same_plots(land, header, plots):
    corner = land.west << land.k, land.south << land.k
    expected = [*corner, land.k, land.columns, land.rows, land.berth]
    assert [header[name] for name in ("x", "y", "shift", "columns", "rows", "berth")] == expected
    solid = PLOT.read(plots, "solid") == 1
    np.testing.assert_array_equal(np.where(solid, 0, PLOT.read(plots, "room")), land.room)
    np.testing.assert_array_equal(PLOT.read(plots, "forest"), land.forest)
    np.testing.assert_array_equal(np.where(solid, plots & PLOT_INDEX_MASK, np.arange(len(plots))), land.nearest_open)
    homes = [0 if home is None else home + 1 for home in land.homes]
    np.testing.assert_array_equal(np.where(solid, 0, PLOT.read(plots, "waypoint")), homes)


def assert_same_ways(land, count, words):
    assert words[: 3 * count].reshape(count, 3)[:, :2].tolist() == [list(spot) for spot, _ in land.waypoints]
    ways = words[3 * count :].reshape(count, count).T
    joined = [(a, b) for a, b in np.argwhere(ways).tolist()]
    assert {pair: (ways[pair] & 2**WAY_BITS - 1) - 1 for pair in joined} == land.ways[0]
    assert {pair: ways[pair] >> WAY_BITS << COST_SHIFT for pair in joined} == land.ways[1]


def assert_same_goals(land, survey, girth, dice):
    for _ in range(6):
        goal, *men = (tuple(dice.randint(-half, half) for half in land.half) for _ in range(dice.randint(2, 4)))
        found = reachable(widened(goal), list(map(widened, men)), widened(land.half), survey, girth)
        assert found == land.reachable(widened(goal), men)


def assert_same_maps(ground, survey, radius, dice):
    land, surveyed = ground.map_for(round(radius * METRE)), survey.map(girth_of(round(radius * METRE)))
    header = dict(zip(MAP_HEADER, surveyed.words.tolist(), strict=False))
    plots, rest = np.split(surveyed.words[MAP_WORDS:], [header["columns"] * header["rows"]])
    assert_same_plots(land, header, plots)
    if land is ground.first_map:
        np.testing.assert_array_equal(PLOT.read(plots, "sky"), land.room_for_blows)
    assert_same_ways(land, header["waypoints"], rest)
    assert_same_goals(land, survey, girth_of(round(radius * METRE)), dice)


def assert_same_heights(heights, relief):
    west, south, k, columns, rows = relief[:5].tolist()
    assert [k, -west, -south] == [heights.k, *heights.last_samples]
    samples = [heights.sample((west >> k) + i, (south >> k) + j) for j in range(rows) for i in range(columns)]
    assert relief[MAP_WORDS:].tolist() == samples


@pytest.mark.parametrize("seed", range(2 * len(RADII)))
def test_random_ground_is_mapped_as_the_page_says(seed):
    dice = Random(seed)
    field = random_field(dice)
    ground, survey = both_grounds(field)
    if "greys" in field:
        assert_same_heights(ground.heights, survey.relief)
    assert_same_maps(ground, survey, RADII[seed % len(RADII)], dice)


def test_a_map_covers_only_the_part_of_a_wide_field_that_has_features():
    features = [{"type": "water", "circle": [-310, 20, 41]}, {"type": "forest", "circle": [-255, 3, 11]}]
    field = {"size": [1100, 130], "features": features, "greys": [[0, 65535, 900], [40000, 0, 20000]], "height": 60}
    ground, survey = both_grounds(field)
    assert_same_heights(ground.heights, survey.relief)
    assert_same_maps(ground, survey, 1.5, Random(0))


def test_a_region_without_a_corner_gets_a_waypoint():
    ground, survey = both_grounds({"size": [30, 30], "features": pen(-5, -5, 2)})
    assert_same_maps(ground, survey, 0.3, Random(0))
    assert not ground.first_map.is_joined((-1000, -1000), (0, 0))
    assert ground.first_map.home_of((-1000, -1000)) == len(ground.first_map.waypoints) - 1


def test_hills_alone_are_mapped_coarsely_over_the_whole_field():
    ground, survey = both_grounds({"size": [130, 70], "greys": [[0, 65535, 900], [40000, 0, 20000]]})
    assert_same_maps(ground, survey, 0.3, Random(0))
    assert ground.first_map.k == 8


def test_men_under_an_obstacle_have_no_say_in_where_an_order_leads():
    ground, survey = both_grounds({"size": [30, 30], "features": pen(-5, -5, 4)})
    in_the_wall, outside, goal = [(-1250, -1250), (-1250, -800)], (2000, 0), widened((-700, -700))
    for men, stays in ((in_the_wall, True), ([*in_the_wall, outside], False)):
        found = ground.first_map.reachable(goal, men)
        assert reachable(goal, list(map(widened, men)), widened(ground.first_map.half), survey, 0) == found
        assert (found == goal) == stays
