"""What playing a side makes of a scenario, and the pursuit, without a window."""

import pytest
from viewer.skirmish import SKIRMISH

import warherd as wh
from warherd._battle.fight import Fight
from warherd._scenario.catalogue import built_in_scenarios
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import Order, Skill
from warherd._viewer.draft import Draft
from warherd._viewer.match import Match, blank_field, check_goes_on
from warherd._viewer.playback.timeline import Timeline

SIDES = ("red", "blue", "green", "grey")
SCRIPTED = {
    "sides": {"Green": {"general": "easy"}, "grey": {"general": False}},
    "herds": [
        {
            "name": side,
            "side": side,
            "kind": "swordsman",
            "count": 4,
            "at": [20 * n, 0],
            "order": "move",
            "to": [0, 300],
        }
        for n, side in enumerate(SIDES)
    ],
    "orders": [{"time": 5, "herd": side, "order": "attack"} for side in SIDES],
}


def plan_of(scenario):
    return compiled_of(scenario).plan


def test_the_player_holds_and_only_scripts_that_the_file_means_are_kept():
    scenario = wh.Scenario.from_dict(SCRIPTED)
    plan = plan_of(Match("red").staged(scenario))
    assert plan.generals == (Skill.NOBODY, Skill.NORMAL, Skill.EASY, Skill.NOBODY)
    assert plan.first_orders[0].order == Order.HOLD
    assert [SIDES[order.herd] for order in plan.orders] == ["green", "grey"]

    plan = plan_of(Match("green", Skill.HARD).staged(scenario))
    assert plan.generals == (Skill.HARD, Skill.HARD, Skill.NOBODY, Skill.HARD)
    assert plan.orders == ()


def test_a_saved_match_loses_no_order():
    scenario = wh.Scenario.from_dict(SCRIPTED | {"orders": SCRIPTED["orders"][:3]})
    plan = plan_of(Match("red", Skill.HARD).written(scenario))
    assert (plan.first_orders, plan.orders) == (plan_of(scenario).first_orders, plan_of(scenario).orders)
    assert plan.generals == (Skill.NOBODY, Skill.NOBODY, Skill.HARD, Skill.HARD)


def test_the_field_keeps_the_size_that_the_dropped_orders_gave_it():
    scenario = wh.Scenario.from_dict({"herds": [SCRIPTED["herds"][0], SKIRMISH["herds"][2]]})
    assert plan_of(Match("red").staged(scenario)).ground.half_size == plan_of(scenario).ground.half_size


@pytest.mark.parametrize("name", built_in_scenarios())
def test_every_built_in_scenario_can_be_played(name):
    scenario = wh.Scenario.load(name)
    plan = plan_of(Match(scenario.sides[-1]).staged(scenario))
    assert plan.herds == plan_of(scenario).herds
    assert all(plan.generals[:-1]) and not plan.generals[-1]


def test_only_a_match_can_be_played_on():
    plan = plan_of(Match("red").staged(wh.Scenario.from_dict(SKIRMISH)))
    check_goes_on(Match("red"), plan)
    for match in (Match("blue"), Match("red", Skill.HARD)):
        with pytest.raises(wh.InputError, match="keeps its generals, and here they lead blue"):
            check_goes_on(match, plan)


def test_a_side_with_a_general_can_leave_the_field_and_come_back():
    draft = Draft(wh.Scenario.from_dict(SKIRMISH | {"sides": {"blue": {"general": "hard"}}}), 1)
    block = draft.block(2)
    draft.remove([2])
    assert draft.scenario.sides == ("red",)
    draft.add("blue", "archer", block)
    assert plan_of(draft.scenario).generals == (Skill.NOBODY, Skill.HARD)


def test_a_blank_field_takes_ground_and_kinds_but_no_herds():
    values = {"field.features": [{"type": "water", "circle": [0, 0, 9]}], "kinds.ogre": {"base": "giant"}}
    draft = Draft(blank_field(values), 1, blank=True)
    assert draft.scenario is None and draft.is_saved and "ogre" in draft.kinds
    with pytest.raises(wh.InputError, match="has no herds yet"):
        blank_field({"herds.red-1.count": 5})


def test_the_pursuit_goes_on_and_a_lent_battle_is_left_where_it_was_decided():
    attack = {f"herds.{herd['name']}.order": "attack" for herd in SKIRMISH["herds"]}
    with Fight.begin(wh.Scenario.from_dict(SKIRMISH).with_values(attack), device="cpu") as battle:
        timeline = Timeline(battle)
        timeline.advance(100_000)
        result = timeline.result
        assert (result.reason, timeline.tick, timeline.at_end) == ("rout", result.ticks + 600, True)
        assert timeline.frame(None).herds["alive"][2] < result.herds["foe"]["alive"]
        timeline.leave_the_pursuit()
        assert (battle.tick, battle.digest(), battle.result) == (result.ticks, result.digest, result)


def test_reasons_follow_a_rewind():
    with Fight.begin(Match("red").staged(wh.Scenario.from_dict(SKIRMISH)), device="cpu") as battle:
        timeline, seen = Timeline(battle), {}
        for tick in (0, 30, 300, 0, 300, 30):
            timeline.jump_toward(tick)
            timeline.advance(tick - timeline.tick)
            reasons = timeline.reasons(timeline.herd_rows(), timeline.frame(None).herds)
            assert reasons == seen.setdefault(tick, reasons) == battle.herds()[["role", "reason"]].tolist()
        assert [bool(reason) for _, reason in seen[0] + seen[30]] == [False] * 5 + [True]


def test_a_battle_opens_with_nobody_on_the_field():
    with wh.Battle(blank_field(None), device="cpu") as battle:
        assert not battle.herds().alive.any()
        battle.step(21)
        assert battle.herds().alive.all()
