"""The walk over neighbours, against all pairs."""

import dataclasses

import numpy as np
import pytest
from kernel import running
from staging import herd, scenario, standing

import warherd as wh
from warherd._api.battle import fight_of
from warherd._kernel.target import Buffer
from warherd._rules.layouts import BUFFERS

# For each soldier and kind of walk, how many it yields and the sum of their squared ids.
SOURCE = """
from warherd._kernel.arithmetic import Vec
from warherd._rules.core.grid import grid_of, spot_of
from warherd._rules.core.neighbours import ENEMIES, EVERYONE, OTHERS, in_box, near
from warherd._rules.tables import neighbours, soldiers

@kernel
def note(i: int, walk: int, n: int) -> None:
    results[12 * i + 2 * walk] += 1
    results[12 * i + 2 * walk + 1] += neighbours[n].id * neighbours[n].id

@kernel
def start(i: int) -> None:
    grid = grid_of(soldiers[i].herd)
    spot = spot_of(i)
    low = Vec(spot.x - given[i], spot.y - 100)
    high = Vec(spot.x + 300, spot.y + given[i])
    for whom in range(3):
        for other in near(grid, spot, given[i], whom):
            note(i, whom, other.n)
        for other in in_box(grid, spot, low, high, whom):
            note(i, 3 + whom, other.n)
"""


@pytest.mark.parametrize("device", ["checked", "cpu", "gpu:vulkan"])
@pytest.mark.parametrize("sides", [2, 3])
def test_each_neighbour_is_met_exactly_once(device, sides, tmp_path):
    """So few soldiers get a table of 128 cells, which a walk of 20 m goes round more than ten times."""
    spots = [(-5, 0), (5, 0), (-17, 22), (-40, -9)]
    herds = [herd("abc"[n % sides], "man", 24, spot, formation="mob") for n, spot in enumerate(spots)]
    with wh.Battle(scenario(*herds, kinds={"man": {"damage": 100}}), device="cpu") as battle:
        while not (battle.soldiers().state_time[~standing(battle.soldiers())] == 0).any():
            battle.step()  # until the grid holds somebody who has just fallen
        soldiers, arena = battle.soldiers(), fight_of(battle).arena
        layouts = arena.state(0).layouts
        names = "bodies", "herds", "grid_words"
        arrays = {name: arena.engine.read(name, slice(None)).view("i4") for name in names}
    count = len(soldiers)
    spot = (np.rint(soldiers.position * 65_536).astype(int) + 128) >> 8
    dx, dy = (spot[None] - spot[:, None]).transpose(2, 0, 1)
    # Some radii end exactly on a neighbour.
    radii = np.where(np.arange(count) % 3, np.arange(count) ** 2 % 21 * 256, np.abs(dx[:, 5]).clip(0, 5000))
    module = running.module_of(tmp_path, SOURCE)
    target = dataclasses.replace(layouts.target, buffers=[*BUFFERS, Buffer("given", "read"), Buffer("results")])
    arrays |= {"given": radii, "results": np.zeros((count, 6, 2))}
    found = running.run(device, module.start, target, arrays, count)["results"]

    r = radii[:, None]
    shapes = dx**2 + dy**2 <= r**2, (dx >= -r) & (dx <= 300) & (dy >= -100) & (dy <= r)
    whom = True, (dx != 0) | (dy != 0), soldiers.side[None] != soldiers.side[:, None]
    met = np.stack([shape & these & standing(soldiers) for shape in shapes for these in whom], axis=1)
    np.testing.assert_array_equal(found, np.stack([met.sum(axis=2), met @ np.arange(count) ** 2], axis=2))
    assert met.any(axis=(0, 2)).all()
