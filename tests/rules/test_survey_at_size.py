"""The survey's quick methods against the plain ones, at sizes and in corners that the oracle's maps do not reach."""

import numpy as np
import pytest
from rules.reaching import nearest_in_region, reachable
from staging import herd, scenario

from warherd._ground import routes
from warherd._ground.links import links_between
from warherd._ground.plots import COST_SHIFT, MAP_HEADER, NO_WAY, PLOT, TRACE_STEPS, WAY_BITS
from warherd._ground.regions import Regions
from warherd._ground.survey import map_for, survey_of
from warherd._kernel.native import Bound
from warherd._scenario.scenario import compiled_of


def random_links(count, dearest, *, mirrored):
    """Few different costs, so that many ways tie."""
    dice = np.random.default_rng(count)
    links = np.where(
        dice.random((count, count)) < 2 / count, dice.integers(1, 4, (count, count)) * dearest // 3, NO_WAY
    )
    links = np.minimum(links, links.T) if mirrored else links
    np.fill_diagonal(links, 0)
    return links.astype(np.int32)


def floyd_and_warshall(costs):
    onward = np.where(costs < NO_WAY, np.arange(1, len(costs) + 1), 0)
    for via in range(len(costs)):
        through = costs[:, via, None] + costs[via]
        costs, onward = np.minimum(costs, through), np.where(through < costs, onward[:, via, None], onward)
    return np.where(onward, np.minimum(costs >> COST_SHIFT, 2**19 - 1) << WAY_BITS | onward, 0)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(
    ("count", "dearest"), [(1, 900), (64, 900), (129, 900), (290, 900), (140, 1 << 22), (70, 1 << 27)]
)
def test_ways_are_floyd_and_warshalls_with_their_ties(count, dearest, mirrored):
    links = random_links(count, dearest, mirrored=mirrored)
    np.testing.assert_array_equal(routes.cheapest_ways(links.copy()), floyd_and_warshall(links))


def test_the_dearest_ways_overflow_nothing(checked_build):
    links = random_links(9, 1 << 28, mirrored=True)
    np.testing.assert_array_equal(routes.cheapest_ways(links.copy()), floyd_and_warshall(links))


def test_the_table_of_ways_is_swept_once_for_64_waypoints_and_only_half_on_level_ground(monkeypatch):
    calls, call = [], Bound.__call__
    monkeypatch.setattr(Bound, "__call__", lambda bound, *given: calls.append(given) or call(bound, *given))
    routes.cheapest_ways(random_links(640, 900, mirrored=True))
    assert [given[-1] for given in calls if len(given) == 4] == [1] * 10


@pytest.mark.parametrize("way", [1, -1])
def test_a_line_that_takes_too_many_strides_one_way_is_no_link(way):
    """Along a row of plots with little room, which is more at its west end, and so saves a few strides from there."""
    room = np.ones(2 * TRACE_STEPS, np.int32)
    room[0] = 200
    header = dict.fromkeys(MAP_HEADER, 0) | {"shift": 6, "columns": len(room), "rows": 1}
    words = np.concatenate([list(header.values()), PLOT.pack(room=room)]).astype(np.int32)

    def is_linked(plots):
        spots = np.array([[32, 32], [32 + 64 * plots, 32]])[::way]
        return (links_between(words, 0, spots, np.zeros(2)) < NO_WAY)[[0, 1], [1, 0]].tolist()

    assert [is_linked(1900), is_linked(2100)] == [[True, True], [False, False]]


def test_the_nearest_plot_of_a_region_is_the_first_in_map_order():
    dice = np.random.default_rng(1)
    regions = Regions(dice.random((17, 23)) < 0.45)
    header = dict.fromkeys(MAP_HEADER, 0) | {"shift": 6, "columns": 23, "rows": 17}
    words = np.concatenate([list(header.values()), *regions.words()]).astype(np.int32)
    for region in np.unique(regions.labels)[1:]:
        ys, xs = np.argwhere(regions.labels == region).T * 64 + 32
        for x, y in dice.integers(-9, 55, (12, 2)) * 32 + dice.integers(-1, 2, (12, 2)):
            nearest = np.argmin((xs - x) ** 2 + (ys - y) ** 2)
            assert nearest_in_region(words, region, x, y) == (xs[nearest], ys[nearest])


def test_an_order_across_a_river_looks_at_one_run_for_each_row_and_not_at_every_plot():
    staged = scenario(
        herd("red", "man", 1, (-9, 0)), size=[60, 60], features=[{"type": "water", "rect": [-2, -30, 2, 30]}]
    )
    plan = compiled_of(staged).plan
    ground = map_for(plan, 0)
    assert len(ground.regions.runs) == 2 * len(ground.solid)
    found = reachable((9 << 16, 1 << 13), [(-9 << 16, 0)], plan.ground.half_size, survey_of(plan.ground), 0)
    assert found == (round(-2.375 * 65_536), 1 << 13)
