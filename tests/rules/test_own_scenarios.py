"""The built-in scenarios that are made of users' own rules each tell their story, and either side can win."""

import collections
import functools
import itertools

import numpy as np
import pytest
from staging import results, standing

import warherd as wh

TEAMS = {
    "outbreak": {"town", "undead"},
    "king-of-the-hill": {"west", "east"},
    "regicide": {"red", "blue"},
    "hero": {"hero", "legion"},
}
EVERY = 2  # seconds between frames


@pytest.fixture
def full_size(sized):
    if sized(True, False):
        pytest.skip("too slow for all but `make acceptance`")


@functools.cache
def watched(name):
    """Its result, its soldiers frame by frame, and the rows of each herd."""
    with wh.Battle(name, device="cpu") as battle:
        frames = [battle.soldiers()]
        while battle.result is None:
            battle.run(ticks=20 * EVERY)
            frames.append(battle.soldiers())
        rows = {herd: frames[0].herd == number for number, herd in enumerate(battle.scenario.herds)}
        return battle.result, frames, rows


def first(truths):
    assert np.any(truths)
    return int(np.argmax(truths))


@pytest.mark.parametrize("name", TEAMS)
def test_it_ends_in_minutes_with_everyone_accounted_for(name):
    result, frames, _ = watched(name)
    assert result.winner in TEAMS[name]
    assert 120 <= result.seconds <= 360
    last = frames[-1]
    for side, counts in enumerate(result.sides.values()):
        own = last.side == side
        seen = {
            "alive": (own & standing(last)).sum(),
            "dead": (own & (last.state == wh.State.DEATH)).sum(),
            "fled": (own & (last.presence == wh.Presence.FLED)).sum(),
            "waiting": (own & (last.presence == wh.Presence.WAITING)).sum(),
        }
        assert seen.items() <= counts.items()
        assert counts["start"] == sum(seen.values()) == (own & (last.presence != wh.Presence.UNRAISED)).sum()
    assert sum(row["count"] for row in result.kills) == (last.state == wh.State.DEATH).sum()
    assert all(any(frame.effects[effect].any() for frame in frames) for effect in last.effects)


@pytest.mark.usefixtures("full_size")
@pytest.mark.parametrize("name", TEAMS)
def test_both_engines_fight_it_alike(name):
    with wh.Battle(name, device="cpu") as on_cpu, wh.Battle(name, device="gpu") as on_gpu:
        assert on_gpu.run().digest == on_cpu.run().digest


def test_the_plague_crosses_the_town_street_by_street():
    result, frames, rows = watched("outbreak")
    assert result.sides["undead"]["raised"] > 1000
    reached = [
        first([frame.effects["bitten"][street].any() for frame in frames])
        for street in (
            rows[f"upper {name} street"] | rows[f"lower {name} street"] for name in ("church", "mill", "tanner")
        )
    ]
    assert np.diff(reached).min() * EVERY >= 30
    turned_out = first([frame.position[rows["north watch"], 0].mean() < 70 for frame in frames])
    assert standing(frames[turned_out])[rows["undead raised zombie"]].sum() > 200
    assert sum(row["count"] for row in result.kills if row["side"] == "watch") > 1000


def test_the_hill_changes_hands_and_is_won_by_holding_it():
    result, frames, _ = watched("king-of-the-hill")
    teams = np.array(["west" if side in ("red", "gold") else "east" for side in result.sides])
    on_top = [set(teams[frame.side[standing(frame) & (np.hypot(*frame.position.T) < 9.9)]]) for frame in frames]
    holders = [team for team, _ in itertools.groupby(min(there) for there in on_top if len(there) == 1)]
    assert holders[:3] == ["west", "east", "west"]
    assert sum(len(there) == 2 for there in on_top) * EVERY > 60
    assert result.reason == "objective"
    assert all(there == {result.winner} for there in on_top[-(44 // EVERY) :])


def test_both_kings_are_set_upon_once_the_reserves_have_gone_in():
    result, frames, rows = watched("regicide")
    loser = "blue" if result.winner == "red" else "red"
    assert result.reason == "objective"
    assert (result.herds[f"{loser} king"]["alive"], result.herds[f"{result.winner} king"]["alive"]) == (0, 1)
    assert result.sides[loser]["alive"] > 200
    for side, killer in (("red", "assassin"), ("blue", "knight")):
        reserve, guard = rows[f"{side} reserve"], rows[f"{side} guard"]
        went_in = first([np.abs(frame.position[reserve, 0]).mean() < 25 for frame in frames])
        set_upon = first([not standing(frame)[guard].all() for frame in frames])
        assert 60 < went_in * EVERY < set_upon * EVERY
        assert sum(row["count"] for row in result.kills if (row["kind"], row["victim_kind"]) == (killer, "guard")) > 15


def test_the_hero_is_beset_from_the_first_seconds_and_his_health_runs_down():
    result, frames, rows = watched("hero")
    health = np.array([frame.health[rows["hero"]].item() for frame in frames])
    near = [(standing(frame) & (np.hypot(*(frame.position - frame.position[0]).T) < 15)).sum() for frame in frames]
    assert first(health < health[0]) * EVERY <= 10
    assert min(near[10 // EVERY : 150 // EVERY]) > 100
    assert (np.diff(health[:: 30 // EVERY]) < 0).all() and health[-1] < 0.15 * health[0]
    assert result.sides["legion"]["dead"] > 2500


@pytest.mark.usefixtures("full_size")
@pytest.mark.parametrize("name", TEAMS)
def test_either_team_can_win(name):
    ends = results(wh.Scenario.load(name), 20)
    wins = collections.Counter(result.winner for result in ends)
    assert min(wins[team] for team in TEAMS[name]) >= 5
    assert sum(result.reason == ("annihilation" if name == "hero" else "objective") for result in ends) >= 15
    assert sum(120 <= result.seconds <= 360 for result in ends) >= 18
