"""The log of who killed whom."""

from collections import Counter

import numpy as np
import pytest
from rules.dummies import DUMMY, FIRST_HIT, club, duel, gun, holding
from staging import ENGINES, herd, scenario

import warherd as wh
from warherd._lab.golden.own_rules import all_together, by_rule
from warherd._rules.base import STREAM_KILLER
from warherd._rules.core.blame import DEATHS, HALF
from warherd._rules.layouts import uses_of
from warherd._scenario.scenario import compiled_of
from warherd._schema import limits
from warherd._state.packing import spread
from warherd._state.quantise import constants_of

FRAIL = {"health": 10}
FIRE = {"burning": {"damage": 10, "duration": 5}}


def fought(staged, ticks=None, device="cpu", seed=None):
    with wh.Battle(staged, device=device, seed=seed, log_deaths=True) as battle:
        return battle.run(ticks=ticks), battle.soldiers()


def pairs(staged, **options):
    return fought(staged, **options)[0].deaths[["victim", "killer"]].tolist()


def check_against_the_result(result, soldiers):
    deaths = result.deaths
    troops = [(each["side"], each["kind"]) for each in result.herds.values()]
    logged = Counter((*troops[a], *troops[b]) for a, b in soldiers.herd[deaths[["killer", "victim"]].tolist()])
    assert logged == {tuple(row.values())[:4]: row["count"] for row in result.kills}
    assert sorted(deaths["victim"]) == np.flatnonzero(soldiers.state == wh.State.DEATH).tolist()
    assert deaths["killer"].min() >= 0 and (np.diff(deaths["seconds"]) >= 0).all()
    assert (soldiers.position[deaths["victim"]] == np.stack([deaths["x"], deaths["y"]], axis=1)).all()


def plague():
    """Every red man bears a harmful aura, and red's troops are not in the order of their ids."""
    kinds = {
        "sick": {"damage": 0, "aura": {"effect": "burning", "radius": 6, "on": "enemies"}},
        "frail": {"health": 25},
    }
    herds = herd("red", "sick", 15, (-6, 5)), herd("blue", "frail", 30, (6, 0)), herd("red", "sick", 15, (-6, -5))
    return scenario(*herds, kinds=kinds, effects=FIRE)


@pytest.mark.parametrize("name", ["blasts", "effects", "raising", "together", "plague"])
def test_the_log_agrees_with_the_kills_on_each_engine_and_changes_nothing(name, sized):
    staged = (by_rule() | {"together": all_together(), "plague": plague()})[name]
    result, soldiers = fought(staged, 900)
    assert len(result.deaths) > 15
    check_against_the_result(result, soldiers)
    with wh.Battle(staged, device="cpu") as plain:
        unlogged = plain.run(ticks=900)
    assert unlogged == result and unlogged.deaths is None
    if name in sized(("together", "plague"), (name,)):
        assert np.array_equal(fought(staged, 900, ENGINES[1])[0].deaths, result.deaths)


def test_each_death_has_the_time_and_the_place_at_which_it_is_first_seen():
    seen = {}
    with wh.Battle(all_together(), device="cpu", log_deaths=True) as battle:
        while battle.result is None and battle.tick < 400:
            battle.step()
            soldiers = battle.soldiers()
            for victim in np.flatnonzero(soldiers.state == wh.State.DEATH).tolist():
                seen.setdefault(victim, (battle.seconds, victim, *soldiers.position[victim]))
        assert battle.run(ticks=0).deaths[["seconds", "victim", "x", "y"]].tolist() == list(seen.values())
    assert len(seen) > 15


def test_a_kill_goes_to_the_man_who_struck_and_not_to_another_of_his_troop():
    """Each duel is far from the others, and the troops' herds are mixed."""
    kinds = {"club": club(), "gun": gun(range=5), "frail": DUMMY | FRAIL}
    herds = [
        each
        for n in range(8)
        for each in (holding("red", ("club", "gun")[n % 2], (20 * n, 0)), holding("blue", "frail", (20 * n + 1.2, 0)))
    ]
    assert sorted(pairs(scenario(*herds, kinds=kinds))) == [(n + 1, n) for n in range(0, 16, 2)]


def test_a_shot_is_its_shooters_after_he_has_died():
    kinds = {"slow": gun(range=40, speed=5) | FRAIL, "quick": gun(range=40) | FRAIL}
    herds = holding("red", "slow", (0, 0)), holding("blue", "quick", (20, 0)), holding("red", "dummy", (-90, 0))
    assert pairs(scenario(*herds, kinds=kinds | {"dummy": DUMMY})) == [(0, 1), (1, 0)]


def test_a_last_blast_is_the_dead_mans():
    assert pairs(duel(club() | FRAIL, FRAIL | {"on_death": {"damage": 500}}, apart=1.2)) == [(1, 0), (0, 1)]


def test_a_charger_who_dies_on_a_spear_is_its_holders():
    kinds = {"horse": {"speed": 8, "charge": 5, "mass": 6} | FRAIL, "pike": DUMMY | {"brace": 1}}
    herds = herd("red", "horse", 1, (-40, 0)), holding("blue", "pike", (30, 0)), holding("blue", "pike", (0, 0))
    assert pairs(scenario(*herds, kinds=kinds)) == [(0, 2)]


def test_an_effect_is_its_last_givers_and_a_trait_is_a_mans_own_doing():
    kinds = {"near": gun(0, range=30, inflicts="burning"), "frail": DUMMY | {"health": 40}}
    herds = (
        holding("red", "near", (-10, 0), arrives=1),
        holding("red", "near", (10, 0)),
        holding("blue", "frail", (0, 0)),
    )
    assert pairs(scenario(*herds, kinds=kinds, effects=FIRE)) == [(2, 0)]
    doomed = FRAIL | {"traits": [{"effect": "burning", "health_below": 1}]}
    assert pairs(duel(club(1), doomed, apart=1.2, effects=FIRE)) == [(1, 1)]


def seed_of_a_tie(first, second, tick):
    def scrambled(bits):
        bits = (bits ^ bits >> 16) * np.uint32(0x21F0AAAD)
        bits = (bits ^ bits >> 15) * np.uint32(0x735A2D97)
        return bits ^ bits >> 15

    for start in range(0, 1 << 24, 1 << 18):
        mixed = np.array(spread(np.arange(start, start + (1 << 18))), np.int64).astype(np.uint32)
        key = scrambled(scrambled(mixed ^ STREAM_KILLER << 24) ^ tick)
        if len(ties := np.flatnonzero((scrambled(key ^ first) ^ scrambled(key ^ second)) & 0xFFFFF0 == 0)):
            return start + int(ties[0])
    raise AssertionError("no seed gives a tie")


@pytest.mark.parametrize("device", ENGINES)
def test_claims_that_tie_go_to_the_troop_that_has_the_kill(device):
    """The winner's place has the greater high half, and the loser's the greater low one."""
    kinds = {"frail": DUMMY | FRAIL, "first": gun(range=9), "dummy": DUMMY, "second": gun(range=9)}
    staged = scenario(
        holding("red", "frail", (0, 0)),
        holding("blue", "first", (5, 0)),
        holding("blue", "dummy", (200, 0), HALF - 1),
        holding("blue", "second", (-5, 0)),
        holding("blue", "second", (-200, 0), 3),
        kinds=kinds,
    )
    result, soldiers = fought(staged, 20, device, seed_of_a_tie(1, HALF + 1, FIRST_HIT - 1))
    assert result.deaths[["seconds", "victim", "killer"]].tolist() == [(FIRST_HIT / 20, 0, HALF + 1)]
    check_against_the_result(result, soldiers)


def test_it_is_compiled_only_when_asked_for():
    plan = compiled_of(all_together()).plan
    assert DEATHS not in uses_of(plan, constants_of(plan).herds)
    assert DEATHS in uses_of(plan.with_death_log, constants_of(plan).herds)


def test_what_cannot_be_logged_is_refused(monkeypatch):
    with pytest.raises(wh.InputError, match="log_deaths must be True or False, not 'yes'"):
        wh.Battle(duel(club()), log_deaths="yes")
    assert limits.MAX_LOGGED_SOLDIERS <= (HALF + 1) ** 2
    monkeypatch.setattr(limits, "MAX_LOGGED_SOLDIERS", 1)
    with pytest.raises(wh.InputError, match="log_deaths takes at most 1 soldiers, and there are 2"):
        wh.Battle(duel(club()), log_deaths=True)
