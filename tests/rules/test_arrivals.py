"""Where reinforcements are put, against the rule tried spot by spot; and how many spots that takes."""

import math
from random import Random

import numpy as np
import pytest
from staging import herd, scenario

import warherd as wh
from warherd._battle.world import World
from warherd._ground.survey import map_for
from warherd._scenario.scenario import compiled_of
from warherd._state.crowd import Crowd
from warherd._state.state import WorldState

KINDS = {"imp": {"radius": 0.1}, "ox": {"radius": 0.6}}


def placed(staged):
    """The plan, and everybody's position once all have come, with nobody moving meanwhile."""
    plan = compiled_of(staged).plan
    world, state = World(plan, 1, []), WorldState.waiting(plan)
    for state.tick in sorted({order.tick for order in plan.first_orders}):
        world.apply([order for order in plan.first_orders if order.tick == state.tick], state)
    return plan, np.stack([state.bodies["x"], state.bodies["y"]], axis=1)


def free_of(plan, number, spots, standing):
    own, ground = plan.herds[number], map_for(plan, number)
    free = (np.abs(spots) <= plan.ground.half_size).all(axis=1) & (ground.region_at(*spots.T) != 0)
    for others, radius in standing:
        free &= (((spots[:, None] - others) ** 2).sum(axis=2) >= (own.radius + radius - 256) ** 2).all(axis=1)
    return free


def placed_plainly(plan):
    positions, standing = {}, []
    for number in np.argsort(plan.arrivals, kind="stable"):
        own, ground = plan.herds[number], map_for(plan, number)
        positions[number] = spots = np.stack(own.positions(own.places()), axis=1)
        kept, regions = free_of(plan, number, spots, standing), set(ground.region_at(*spots.T)) - {0}
        standing.append((spots[kept], own.radius))
        half = math.isqrt(own.count) + 2
        while not kept.all():
            offsets = np.mgrid[-half : half + 1, -half : half + 1].reshape(2, -1).T * 2 * own.half_spacing
            square = offsets[np.argsort(((offsets >> 8) ** 2).sum(axis=1), kind="stable")] + own.at
            reachable = np.isin(ground.region_at(*square.T), list(regions)) | (not regions)
            if len(free := square[free_of(plan, number, square, standing) & reachable]) >= (~kept).sum():
                spots[~kept] = free[: (~kept).sum()]
                standing.append((spots[~kept], own.radius))
                break
            half *= 2
    return np.concatenate([positions[number] for number in sorted(positions)])


@pytest.mark.parametrize("seed", range(6))
def test_men_whose_spots_are_taken_get_the_nearest_free_ones(seed, checked_build):
    dice = Random(seed)
    points = [(dice.uniform(-3, 3), dice.uniform(4, 6)) for _ in range(1 + seed)]
    kinds = dice.choices(["man", "man", "man", *KINDS], k=16)
    herds = [
        herd("red", kind, dice.choice([1, 9, 9, 12]), dice.choice(points), arrives=dice.choice([1, 2]), order="hold")
        for kind in kinds
    ]
    ground = [{"type": "water", "rect": [4, -15, 5, 15]}, {"type": "rock", "circle": [-2, 3, 2]}]
    plan, positions = placed(scenario(*herds, kinds=KINDS, size=[40, 30], features=ground))
    np.testing.assert_array_equal(positions, placed_plainly(plan))


def test_a_man_moved_out_of_a_walls_edge_at_the_start_keeps_clear_of_herds_still_to_be_placed():
    at_the_wall, beside = (
        herd("red", "man", 1, (-0.02, 0), order="hold"),
        herd("red", "man", 1, (-1.1, 0), order="hold"),
    )
    _, positions = placed(
        scenario(at_the_wall, beside, size=[30, 30], features=[{"type": "wall", "rect": [0, -9, 2, 9]}])
    )
    assert np.round(positions / 65_536, 2).tolist() == [[-1.07, 1.05], [-1.1, 0]]


def test_a_full_field_has_no_room():
    herds = [herd("red", "man", 25, (0, 0), formation="square", arrives=1, order="hold")] * 6
    with pytest.raises(wh.InputError, match="there is no room for it at 1 s"):
        placed(scenario(*herds, size=[10, 10]))


def test_ten_times_the_herds_at_one_point_and_tick_take_ten_times_the_looking(monkeypatch):
    looks, add, free_in_rings = [], Crowd.add, Crowd.free_in_rings

    def counted(crowd, lattice, first, *rest):
        steps, end = free_in_rings(crowd, lattice, first, *rest)
        looks.append(math.pi * (end**2 - first**2))
        return steps, end

    monkeypatch.setattr(Crowd, "free_in_rings", counted)
    monkeypatch.setattr(
        Crowd, "add", lambda crowd, spots, radius: looks.append(len(spots[0])) or add(crowd, spots, radius)
    )

    def work(count):
        looks.clear()
        placed(scenario(*[herd("red", "man", 25, (0, 0), arrives=1, order="hold")] * count, size=[400, 400]))
        return sum(looks)

    assert work(100) <= 15 * work(10)
