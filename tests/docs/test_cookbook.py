"""Each recipe of the cookbook is pasted into the page's own battle, and compared with that battle without it."""

import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
from staging import herd, standing

import warherd as wh

PAGE = (Path(__file__).parents[2] / "docs/cookbook.md").read_text(encoding="utf-8")
SECTIONS = {
    section.partition("\n")[0]: re.findall(r"^```toml\n(.*?)^```", section, re.MULTILINE | re.DOTALL)
    for section in re.split(r"^#+ ", PAGE, flags=re.MULTILINE)[1:]
}
(BATTLE,) = SECTIONS.pop("Cookbook")
RECIPES = {title: text for title, (text,) in SECTIONS.items()}
FULL = 1000
SURE = {"hit_chance": 1, "damage": 20, "health": FULL}
PROPS = {
    "dummy": {"health": FULL, "damage": 0, "speed": 0},
    "sheep": {"health": 20, "damage": 0},
    "striker": SURE | {"speed": 0},
    "biter": SURE | {"speed": 0, "attack_interval": 3600},
    "torch": SURE | {"speed": 0, "damage_type": "fire"},
    "sniper": {"damage": 0, "speed": 0, "ranged": {"damage": 20, "hit_chance": 1, "ammo": 1, "interval": 0.5}},
    "reaper": {"ranged": {"damage": FULL, "hit_chance": 1, "interval": 0.5}},
}
CHECKS = {}


def recipe(check):
    """It checks the recipe whose title it is named after."""
    CHECKS[check.__name__] = check
    return check


def pair(title, *herds, **stats):
    """The scenario with the recipe and without. In both, the recipe's kind has `stats`, and is that of `centre`."""
    cooked, plain = tomllib.loads(BATTLE + RECIPES[title]), tomllib.loads(BATTLE)
    for name, kind in cooked.get("kinds", {}).items():
        plain["kinds"] = {name: {"base": kind["base"]}}
        for data in (cooked, plain):
            data["kinds"][name] |= stats
            data["herds"][0]["kind"] = name
    if herds:
        for data in (cooked, plain):
            data["herds"] = list(herds)
            data["kinds"] |= PROPS
    return wh.Scenario.from_dict(cooked), wh.Scenario.from_dict(plain)


def duel(title, kind, enemy, **stats):
    """One of the recipe's kind, and an enemy in his reach."""
    return pair(title, herd("red", kind, 1, (0, 0)), herd("blue", enemy, 1, (1.2, 0), order="hold"), **stats)


def watch(scenario, seconds, every=1):
    """The soldiers at the start, and then every so many seconds."""
    with wh.Battle(scenario, device="cpu") as battle:
        frames = [battle.soldiers()]
        for _ in range(round(seconds / every)):
            battle.step(round(every * 20))
            frames.append(battle.soldiers())
    return frames


def health(scenario, seconds, every=1):
    """By frame, and then by soldier."""
    return np.array([frame.health for frame in watch(scenario, seconds, every)])


def fight(scenario):
    with wh.Battle(scenario, device="cpu") as battle:
        return battle.run()


def first(truths):
    assert np.any(truths)
    return int(np.argmax(truths))


def dead_at_the_rout(scenario, side):
    with wh.Battle(scenario, device="cpu") as battle:
        while not (soldiers := battle.soldiers()).routing[soldiers.side == side].any():
            assert battle.seconds < 120
            battle.step(10)
    return (soldiers.health[soldiers.side == side] <= 0).sum()


@recipe
def poison(title):
    cooked, plain = (health(each, 10)[:, 1] for each in duel(title, "poisoner", "dummy", **PROPS["biter"]))
    assert plain[-1] == FULL - 20
    assert plain[-1] - cooked[-1] == 24
    assert cooked[3] - cooked[4] == 4


@recipe
def a_healer(title):
    herds = [herd("red", "healer", 2, (-6, 0), order="hold")]
    for y in (0, 30):
        herds += [herd("red", "dummy", 1, (0, y)), herd("blue", "biter", 1, (1.2, y))]
    cooked, plain = (health(each, 4)[:, [2, 4]] for each in pair(title, *herds, ranged=False, damage=0))
    assert (cooked[4] - cooked[2]).tolist() == [6, 0]
    assert plain[4].tolist() == plain[2].tolist() == [FULL - 20] * 2


@recipe
def a_banner_that_inspires(title):
    herds = [herd("red", "bearer", 1, (-18, 0), order="hold")]
    for y in (0, 12):
        herds += [herd("red", "striker", 1, (0, y)), herd("blue", "dummy", 1, (1.2, y))]
    cooked, plain = (health(each, 6)[:, [2, 4]] for each in pair(title, *herds))
    assert ((cooked[2] - cooked[6]) / (plain[2] - plain[6])).tolist() == [1.5, 1]

    herds = (
        herd("red", "swordsman", 100, (0, 0), order="hold", formation="square", facing=180),
        herd("red", "bearer", 1, (-9, 0), order="hold"),
        herd("blue", "reaper", 1, (40, 0), order="hold"),
    )
    cooked, plain = (dead_at_the_rout(each, 0) for each in pair(title, *herds, health=1e6))
    assert cooked - plain == pytest.approx(20, abs=3)


@recipe
def fear(title):
    cooked, plain = (dead_at_the_rout(each, 1) for each in pair(title, morale=False))
    assert cooked < plain - 25


@recipe
def a_berserker(title):
    cooked, plain = (health(each, 40) for each in duel(title, "berserker", "striker", **SURE | {"damage": 10}))
    enraged = first(cooked[:, 0] < FULL / 2)
    assert 30 < enraged < 37
    assert (cooked[:enraged] == plain[:enraged]).all()
    assert cooked[37, 1] - cooked[40, 1] == 2 * (plain[37, 1] - plain[40, 1]) > 0


@recipe
def fatigue(title):
    cooked, plain = (health(each, 44)[:, 1] for each in duel(title, "levy", "dummy", **SURE))
    assert cooked[19] == plain[19] < FULL
    assert 2 * (cooked[24] - cooked[44]) == plain[24] - plain[44] > 0


@recipe
def a_vampire(title):
    cooked, plain = (health(each, 10) for each in duel(title, "vampire", "striker", **SURE))
    assert cooked[10, 0] - cooked[2, 0] - (plain[10, 0] - plain[2, 0]) == (cooked[2, 1] - cooked[10, 1]) / 2 > 0


@recipe
def a_grenadier(title):
    crowd = herd("blue", "swordsman", 100, (20, 0), order="hold", formation="square")
    friend = herd("red", "dummy", 1, (13.5, 0))
    scenarios = pair(title, herd("red", "grenadier", 1, (0, 0), order="hold"), friend, crowd)
    cooked, plain = (watch(each.with_values({"kinds.swordsman.damage": 0}), 16, 0.25) for each in scenarios)
    burst = cooked[first([frame.health[2:].min() < 100 for frame in cooked])]
    hurt = burst.health[2:] < 100
    assert hurt.sum() > 10
    assert np.ptp(cooked[0].position[2:][hurt], axis=0).max() < 8
    assert max(np.abs(frame.position - cooked[0].position).max() for frame in cooked) > 0.3
    assert (cooked[-1].ammo[0], cooked[-1].health[1]) == (0, FULL)
    assert plain[-1].health[2:].min() == 100


@recipe
def a_bomb_that_walks(title):
    crowd = herd("blue", "sheep", 100, (15, 0), order="hold", formation="square")
    cooked, plain = (health(each, 10)[-1] <= 0 for each in pair(title, herd("red", "bomb", 1, (0, 0)), crowd))
    assert cooked[0]
    assert cooked[1:].sum() > 15
    assert not plain[0]
    assert plain[1:].sum() < 3

    shot = herd("blue", "sniper", 1, (4, 0))
    cooked, plain = (health(each, 2)[-1] for each in pair(title, herd("red", "bomb", 1, (0, 0)), shot, health=1))
    assert cooked[0] <= 0
    assert cooked[1] < plain[1] == 100


@recipe
def flat_armour_and_damage_types(title):
    for enemy, share in (("striker", 10 / 20), ("torch", 2), ("sniper", 0.5)):
        herds = (
            herd("red", "knight", 1, (0, 0), order="hold"),
            herd("blue", enemy, 1, (1.2 + 9 * (enemy == "sniper"), 0)),
        )
        stats = {"armor": 0, "shield": 0, "damage": 0, "health": FULL}
        cooked, plain = (FULL - health(each, 3)[-1, 0] for each in pair(title, *herds, **stats))
        assert cooked == share * plain > 0


@recipe
def raising_the_dead(title):
    herds = (
        herd("red", "necromancer", 1, (0, 0)),
        herd("blue", "sheep", 1, (1.2, 0), order="hold"),
        herd("blue", "dummy", 1, (50, 0)),
    )
    cooked, plain = (watch(each, 6, 0.5) for each in pair(title, *herds, **SURE))
    fell = first([frame.health[1] <= 0 for frame in cooked])
    rose = first([standing(frame)[frame.side == 0].sum() == 2 for frame in cooked])
    assert 3 <= (rose - fell) / 2 <= 3.5
    assert cooked[rose].health[cooked[rose].side == 0].tolist()[:2] == [FULL, 70]
    assert standing(plain[-1])[plain[-1].side == 0].sum() == 1


@recipe
def an_ambush(title):
    cooked, plain = pair(title)
    frames = watch(cooked, 20, 0.5)
    met = first([(frame.state[frame.herd == 1] == wh.State.ATTACK).any() for frame in frames])
    sprung = first([standing(frame)[frame.herd == 2].any() for frame in frames])
    assert (sprung - met) / 2 == pytest.approx(5, abs=1)
    x, herds = frames[sprung].position[:, 0], frames[sprung].herd
    assert x[herds == 2].min() > x[herds == 1].max()
    assert fight(cooked).sides["red"]["dead"] < 0.7 * fight(plain).sides["red"]["dead"]


@recipe
def waves(title):
    result = fight(wh.Scenario.from_dict(tomllib.loads(RECIPES[title])))
    present = [np.flatnonzero(result.strength[wave]) for wave in "123"]
    assert present[0][0] == 0
    assert present[1][0] - present[0][-1] in (6, 7)
    assert present[2][0] - present[1][-1] in (6, 7)


@recipe
def a_reserve(title):
    reserve = (
        '[[herds]]\nname = "reserve"\nside = "red"\nkind = "swordsman"\ncount = 50\nat = [-40, 0]\norder = "hold"\n'
    )
    texts = BATTLE + reserve + RECIPES[title], BATTLE + reserve
    cooked, plain = (watch(wh.Scenario.from_dict(tomllib.loads(text)), 30) for text in texts)
    wavers = first([standing(frame)[frame.herd == 0].sum() < 70 for frame in cooked])

    def marched(frame):
        return frame.position[frame.herd == 2, 0].mean() - cooked[0].position[frame.herd == 2, 0].mean()

    assert marched(cooked[wavers - 1]) == marched(plain[-1]) == 0
    assert marched(cooked[wavers + 4]) > 4


@recipe
def allies(title):
    cooked, _ = pair(title)
    allied, apart = fight(cooked), fight(cooked.with_values({"sides.green.team": None}))
    assert allied.winner == "red"
    assert allied.sides["green"]["alive"] > 0
    assert all("blue" in (row["side"], row["victim_side"]) for row in allied.kills)
    assert any({row["side"], row["victim_side"]} == {"red", "green"} for row in apart.kills)


@recipe
def an_objective(title):
    cooked, plain = (
        each.with_values({"herds.centre.order": "hold", "herds.enemy.at": [60, 0]}) for each in pair(title)
    )
    result = fight(cooked)
    assert (result.winner, result.reason) == ("red", "objective")
    assert result.seconds == pytest.approx(10, abs=0.5)
    assert fight(plain).seconds > 30
    assert fight(cooked.with_values({"herds.enemy.at": [-3, 0]})).seconds > 20


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_is_short_and_does_what_the_page_says(title):
    assert len(RECIPES[title].splitlines()) <= 10
    CHECKS[title.lower().replace(" ", "_")](title)


def test_no_recipe_has_gone_from_the_page():
    assert len(RECIPES) == len(CHECKS)
