"""The army that is raised against a castle."""

import pytest

import warherd as wh
from warherd._general.recruiting import raise_army
from warherd._scenario.kinds import resolve_kinds
from warherd._scenario.scenario import compiled_of

RING = [[-2, -30, 2, 30], [48, -30, 52, 30], [-2, 26, 52, 30], [-2, -30, 52, -26]]


def raised(features, spots, seed=1):
    herds = [{"side": "blue", "kind": "swordsman", "count": 100, "at": at, "facing": 180} for at in spots]
    staged = wh.Scenario.from_dict({"format": 2, "field": {"size": [500, 400], "features": features}, "herds": herds})
    compiled = compiled_of(staged)
    plan, kinds = compiled.plan, resolve_kinds({}, compiled.sources.built_in_kinds)
    return raise_army(plan, plan.herds, plan.herds, list(kinds.values()), 5000, seed)


def engines_of(army):
    return {herd.kind.name for herd in army} & {"ram", "catapult"}


@pytest.mark.parametrize("spots", [[[0, 0], [25, 0]], [[25, 0]]])
def test_it_stands_outside_with_engines_and_ladders(spots):
    army = raised([{"type": "rampart", "rect": rect, "health": 3000} for rect in RING], spots)
    assert engines_of(army) == {"ram", "catapult"} and any(herd.ladders for herd in army)
    assert max(herd.at[0] for herd in army) < -100
    assert 4900 < sum(herd.count * herd.kind.stats.cost for herd in army) <= 5000


def test_walls_that_never_break_call_for_ladders_alone():
    army = raised([{"type": "rampart", "rect": rect} for rect in RING], [[25, 0]])
    assert not engines_of(army) and any(herd.ladders for herd in army)


@pytest.mark.parametrize("features", [[], [{"type": "rampart", "rect": rect, "health": 3000} for rect in RING]])
def test_men_in_the_open_call_for_neither(features):
    for seed in range(3):
        army = raised(features, [[-40, 100]], seed)
        assert not engines_of(army) and not any(herd.ladders for herd in army)
