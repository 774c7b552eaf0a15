"""Herds on ramparts, and what a user is told when a castle is amiss."""

import math

import numpy as np
import pytest

import warherd as wh
from warherd._scenario.compiler import Roster
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import Formation
from warherd._schema.units import METRE, TURN
from warherd._storage.stored_state import restore_orders, table_of

WALL = {"type": "rampart", "rect": [-2, -30, 2, 30]}
STAIRS = {"type": "stairs", "rect": [2, 8, 10, 11]}
GATE = {"type": "gate", "name": "main gate", "side": "blue", "rect": [-2, -3, 2, 3]}


def blue(count, at, **keys):
    return {"side": "blue", "kind": "archer", "count": count, "at": list(at), "order": "hold"} | keys


def castle(features, *herds, enemy=(-80, 0), **keys):
    red = {"side": "red", "kind": "swordsman", "count": 10, "at": list(enemy)}
    return wh.Scenario.from_dict({"field": {"size": [300, 300], "features": features}, "herds": [*herds, red]} | keys)


def plan_of(*arguments, **keys):
    return compiled_of(castle(*arguments, **keys)).plan


def men(herd):
    return np.stack(herd.positions(herd.places()), axis=1) / METRE


def degrees(herd):
    return round(herd.facing * 360 / TURN)


@pytest.mark.parametrize("angle", [0, 1, 17, 45, 90, 133, 200, 301])
@pytest.mark.parametrize("at", [(0, 0), (1.7, -28)])
def test_a_herd_lines_its_rampart_at_any_angle_and_faces_out(angle, at):
    c, s = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    turn = np.array([[c, s], [-s, c]])
    wall = {"type": "rampart", "polygon": (np.array([[-2, -30], [2, -30], [2, 30], [-2, 30]]) @ turn).tolist()}
    herd = plan_of([wall], blue(220, (at @ turn).tolist()), enemy=((-80, 30) @ turn).tolist()).herds[0]
    assert (np.abs(men(herd) @ turn.T) <= [2 - 0.34, 30 - 0.34]).all()
    assert degrees(herd) == (180 + angle) % 360


def test_a_small_herd_stands_two_deep_just_where_it_was_put():
    herd = plan_of([WALL], blue(40, (0, 5))).herds[0]
    assert (herd.width, herd.at) == (20, (0, 5 * METRE))


def test_touching_ramparts_count_as_one_unless_one_is_much_higher():
    halves = [WALL | {"rect": [-2, -30, 2, 0]}, WALL | {"rect": [-2, 0, 2, 30], "height": 7}]
    assert np.ptp(men(plan_of(halves, blue(200, (0, -5))).herds[0])[:, 1]) > 50
    with pytest.raises(
        wh.InputError, match=r"too big for its rampart \(field.features.1\).* 200 soldiers, and 112 fit"
    ):
        castle([halves[0], halves[1] | {"height": 9}], blue(200, (0, -5)))


def test_a_herd_keeps_off_a_gate():
    assert men(plan_of([WALL, GATE], blue(100, (0, 4))).herds[0])[:, 1].min() > 3.34


@pytest.mark.parametrize("spots", [[(0, -20), (0, -8), (0, 15)], [(-1, 0), (1, 0)]])
def test_herds_share_a_rampart(spots):
    herds = plan_of([WALL], *(blue(60, at) for at in spots)).herds[:-1]
    everybody = np.concatenate(list(map(men, herds)))
    assert (np.abs(everybody) < [1.66, 29.66]).all()
    assert np.sort(np.linalg.norm(everybody[:, None] - everybody, axis=2), axis=1)[:, 1].min() > 0.69


def test_men_on_a_flank_face_out_of_the_yard():
    flanks = [WALL | {"rect": [-2, y, 50, y + 4]} for y in (-30, 26)]
    herds = plan_of([WALL, *flanks], blue(40, (25, 28)), blue(40, (25, -28))).herds
    assert list(map(degrees, herds[:2])) == [90, 270]
    assert degrees(plan_of([WALL, flanks[0]], blue(40, (25, -28))).herds[0]) == 270


def test_a_round_tower_is_filled_with_a_circle():
    herd = plan_of([{"type": "rampart", "circle": [0, 0, 5]}], blue(60, (1, 1))).herds[0]
    assert herd.formation == Formation.CIRCLE and np.hypot(*men(herd).T).max() < 4.66


def test_what_is_given_is_kept():
    wide, turned = (plan_of([WALL], blue(30, (0.5, 0), **keys)).herds[0] for keys in ({"width": 30}, {"facing": 0}))
    assert (wide.width, degrees(wide), wide.at, degrees(turned)) == (30, 180, (METRE // 2, 0), 0)


def test_as_many_fit_as_the_error_says():
    with pytest.raises(wh.InputError, match=r"herds.blue-1.count: .* too big for its rampart .* 229 .* and 228 fit"):
        castle([WALL], blue(229, (0, 0)))
    assert plan_of([WALL], blue(228, (0, 0))).herds[0].width == 57


@pytest.mark.parametrize(
    ("features", "herd", "message"),
    [
        ([WALL], blue(200, (0, 0), width=20), "width: .* too big for its rampart .* 120 of its .* leave out `width`"),
        ([WALL], blue(200, (0, 0), facing=135), "facing: .* too big for its rampart .* all 200 fit, 50 wide"),
        ([WALL], blue(99, (0, 0), formation="wedge"), "formation: .* too big for its rampart .* leave out `formation`"),
        ([WALL], blue(40, (0, 0), kind="giant", spacing=3.5), "too big for its rampart .* and 17 fit"),
        ([WALL], blue(200, (4, 0)), "soldiers stand in the rampart of field.features.1; move it clear or"),
        ([WALL, GATE], blue(4, (0, 0)), "soldiers stand in the gate of field.features.2; move it clear"),
        ([WALL, STAIRS | {"rect": [3, 8, 10, 11]}], blue(1, (20, 0)), r"2: these stairs lead nowhere.* 1\.00 m off"),
        ([WALL | {"type": "wall"}, STAIRS], blue(1, (20, 0)), "stairs lead nowhere.* nobody stands on a wall"),
        ([WALL | {"type": "Towers"}], blue(1, (20, 0)), "'towers' is not known.* a `rampart` with a `circle`"),
        ([GATE | {"side": "bleu"}], blue(1, (20, 0)), "features.1.side: there is no side 'bleu'; did you mean 'blue'"),
    ],
)
def test_what_is_amiss_is_said(features, herd, message):
    with pytest.raises(wh.InputError, match=message):
        castle(features, herd)


@pytest.mark.parametrize("keys", [{}, {"facing": 0}, {"width": 45}, {"order": "retire"}, {"to": [0, 60]}])
def test_a_move_to_a_rampart_fits_it_and_is_stored_as_it_was_given(keys):
    tower = {"type": "rampart", "circle": [0, 60, 6]}
    plan = plan_of([WALL, STAIRS, tower], blue(90, (30, 0)))
    order = Roster(plan.herds, plan.ground).live_order({"herd": "blue-1", "order": "move", "to": [0, 1]} | keys, 7)
    assert order.width == keys.get("width", None if "to" in keys else 23)
    assert "to" in keys or order.facing == (0 if "facing" in keys else TURN // 2)
    assert restore_orders([{"tick": 7} | table_of(order, plan)], plan, 7) == [order]


def test_a_move_to_a_rampart_that_is_too_small_is_warned_of():
    move, message = {"herd": "blue-1", "order": "move", "to": [0, 0]}, "too big for the rampart.* 300 .* and 228 fit"
    with pytest.warns(wh.BattleWarning, match=message):
        plan = plan_of([WALL, STAIRS], blue(300, (40, 0)), orders=[move])
    with pytest.warns(wh.BattleWarning, match=message):
        assert Roster(plan.herds, plan.ground).live_order(move, 0).width == 57


def test_likely_slips_are_warned_of():
    sally = [{"herd": "blue-1", "order": "attack", "when": {"broken": "main gate"}}]
    castle([WALL, GATE | {"health": 100}], blue(1, (20, 0)), orders=sally)
    with pytest.warns(wh.BattleWarning, match="nothing can break 'main gate', which has no `health`"):
        castle([WALL, GATE], blue(1, (20, 0)), orders=sally)
    with pytest.warns(wh.BattleWarning, match="features.2: this gate has no `health`, so nobody can break in"):
        castle([WALL, GATE], blue(1, (20, 0)))
    with pytest.warns(wh.BattleWarning, match="'red-1' has nothing to climb: ladders reach only a `rampart`"):
        castle([WALL | {"type": "wall"}], blue(1, (20, 0)), kinds={"swordsman": {"climbs": 1}})
    with pytest.warns(wh.BattleWarning, match="features.2: this gate is buried in its wall"):
        castle([WALL, GATE | {"rect": [-2, -3, 0, 3]}], blue(1, (20, 0)))


def test_features_are_set_by_name():
    walls = [WALL | {"name": "curtain", "rect": [-2, y, 2, y + 27]} for y in (-30, 3)]
    staged = castle([*walls, GATE], blue(1, (20, 0)))
    changed = staged.with_values({"field.features.curtain.health": 9, "field.features.Main Gate.health": 5})
    assert [each.health for each in compiled_of(changed).plan.ground.features] == [9, 9, 5]
    with pytest.raises(wh.InputError, match="there is no feature 'curtin'; did you mean 'curtain'"):
        staged.with_values({"field.features.curtin.health": 9})
