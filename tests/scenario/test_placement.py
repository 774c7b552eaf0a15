import math
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from staging import herd, least_separation, scenario

import warherd as wh
from warherd._scenario.placement import bounding_box, box_of
from warherd._scenario.plan import HerdPlan
from warherd._schema.enums import Formation


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(Formation), st.integers(1, 300), st.none() | st.integers(1, 40), st.integers(0, 65_535))
def test_a_herd_is_measured_exactly_from_its_edges(formation, count, width, facing):
    plan = HerdPlan("a", 0, 0, 0, count, (7, -9), facing, formation, width, 34_406, 22_938, 0)
    assert bounding_box(plan, "a").tolist() == box_of(plan.positions(plan.places())).tolist()


def test_herds_that_arrive_together_on_one_spot_make_room_for_each_other():
    herds = [herd("red", "man", 12, (0, 0), order="hold", arrives=0.05) for _ in range(30)]
    with wh.Battle(scenario(*herds, size=[80, 80]), device="cpu") as battle:
        battle.step()
        soldiers = battle.soldiers()
    assert (soldiers.presence == wh.Presence.ON_FIELD).all()
    assert least_separation(soldiers, np.full(30, 0.35)) > 0.99


@pytest.mark.parametrize("slant", [0, 17, 60])
def test_attackers_with_no_way_to_the_enemy_are_warned_of(slant):
    def opened(gap):
        half = gap / 2 * math.hypot(1, slant / 60)
        banks = (
            [[-9, way * half - 9 * slant / 60], [9, way * half + 9 * slant / 60], [9, 60 * way], [-9, 60 * way]]
            for way in (-1, 1)
        )
        river = [{"type": "water", "polygon": bank} for bank in banks]
        herds = herd("red", "man", 4, (-30, 0)), herd("blue", "archer", 4, (30, 0))
        wh.Battle(scenario(*herds, size=[100, 100], features=river), device="cpu").close()

    with pytest.warns(wh.BattleWarning, match=r"'red-1' has no way to the enemy; a gap needs 0\.75 m") as heard:
        opened(0.1)
    assert len(heard) == 1
    with warnings.catch_warnings(action="error"):
        opened(0.75)
