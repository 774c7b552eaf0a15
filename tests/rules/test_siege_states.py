"""A siege is the same battle wherever it is fought, and neither a damaged state nor extreme keys upset it."""

import random

import numpy as np
import pytest
from archive.battles import manifest_of, members_of, repack
from archive.test_refusals import ODD_WORDS, share_refused, use_snapshot
from staging import ENGINES, herd, scenario

import warherd as wh
from warherd._api.battle import fight_of
from warherd._battle.many import fight_many
from warherd._lab.golden import battles, sieges
from warherd._rules import works
from warherd._schema import limits

FALL_TICKS = 40
STONE = {"range": 80, "damage": 100, "interval": 1, "hit_chance": 1, "speed": 30, "arc": True, "splash": {"radius": 2}}


@pytest.fixture(scope="module")
def collapse():
    """A rampart falls with men on it and on ladders against it, and stones in the air. Then the rest pour in."""
    features = [
        {"type": "rampart", "rect": [-2, -4, 2, 4], "height": 8, "health": 900},
        *({"type": "rampart", "rect": [-2, y, 2, y + 12], "height": 8} for y in (-16, 4)),
        {"type": "gate", "rect": [-2, 9, 2, 12], "side": "blue"},
        {"type": "stairs", "rect": [2, -12, 11, -9]},
    ]
    kinds = sieges.KINDS | {"slow": {"climbs": 0.6, "siege": 0}, "engine": {"damage": 0, "siege": 2, "ranged": STONE}}
    herds = (
        herd("blue", "guard", 10, (0, 0), facing=180, width=5, order="hold"),
        herd("blue", "guard", 8, (14, 0), facing=180, order="hold"),
        herd("red", "slow", 20, (-6, 0), facing=0),
        herd("red", "engine", 1, (-25, 0)),
        herd("red", "guard", 12, (-14, 8)),
    )
    return scenario(*herds, kinds=kinds, size=[60, 32], features=features)


def column(battle, name):
    return fight_of(battle).arena.state(0).column(name)


@pytest.fixture(scope="module")
def fall(collapse):
    """The tick in which the rampart falls."""
    with wh.Battle(collapse, device="cpu") as battle:
        while not column(battle, "section.doomed").any():
            assert battle.tick < 400
            battle.step()
        tick = battle.tick
        assert column(battle, "soldier.climbing").any()
        battle.step(3)
        assert (column(battle, "soldier.falling") > 0).sum() > 5
    return tick


@pytest.mark.parametrize(("first", "second"), [ENGINES, ENGINES[::-1]])
def test_a_snapshot_of_a_falling_wall_resumes_on_the_other_engine(collapse, fall, first, second, tmp_path):
    ticks, end = [fall + later for later in (0, 1, 2, 9)], fall + 2 * FALL_TICKS
    with wh.Battle(collapse, device=first) as battle:
        for tick in ticks:
            battle.step(tick - battle.tick)
            battle.save(tmp_path / str(tick))
        unbroken = battle.run(ticks=end - battle.tick)
    assert unbroken.sides["blue"]["dead"] > 0
    for tick in ticks:
        with wh.Battle.load(tmp_path / str(tick), device=second) as battle:
            resumed = battle.run(ticks=end - tick)
        assert (resumed.digest, resumed.kills) == (unbroken.digest, unbroken.kills), tick - fall


@pytest.mark.parametrize("device", ENGINES)
def test_a_copy_goes_on_alike_and_apart(collapse, fall, device):
    with wh.Battle(collapse, device=device) as battle:
        battle.step(fall)
        with battle.copy() as doomed:
            before = doomed.digest()
            battle.step(4)
            with battle.copy() as falling:
                assert doomed.digest() == before
                for each in (battle, doomed, falling):
                    each.step(fall + 2 * FALL_TICKS - each.tick)
                assert battle.digest() == doomed.digest() == falling.digest()


@pytest.mark.parametrize("device", ENGINES)
def test_a_siege_is_the_same_in_any_slot(collapse, device):
    """Between battles with other works and with none. They end apart, so that the arena is packed again."""
    staged = [battles.melee(9), collapse, *sieges.by_rule().values(), collapse, battles.melee(5), collapse]
    jobs = [(each.with_values({"time_limit": 5 + 3 * n}), n) for n, each in enumerate(staged)]
    together = dict(fight_many(jobs, device=device))
    for number, (each, seed) in enumerate(jobs):
        with wh.Battle(each, seed=seed, device="cpu") as battle:
            assert together[number].digest == battle.run().digest, number


def test_a_damaged_snapshot_is_refused_or_stays_in_bounds(collapse, fall, tmp_path, sized, checked_build):
    with wh.Battle(collapse, device="cpu") as battle:
        battle.step(fall - 1)
        battle.save(tmp_path / "whole")
        state = fight_of(battle).arena.state(0)
    chance, stored = random.Random(5), members_of(tmp_path / "whole")
    own = sorted({f"{each.table.name}.{each.name}" for each in works.rule.declared} & set(state.names()))
    others = [name for name in state.names() if name.startswith(("soldier.", "arrow."))]

    def damaged(turn):
        members, columns = {}, manifest_of(tmp_path / "whole")["state"]["columns"]
        for name in {own[turn % len(own)], *chance.sample(3 * own + others, chance.randint(0, 2))}:
            words = np.frombuffer(stored.get(columns.get(name), bytes(4 * len(state.column(name)))), "<i4").copy()
            odd = chance.choice(ODD_WORDS if chance.random() < 0.4 else range(8))
            words[chance.choice((slice(None), slice(None, None, 2), chance.randrange(len(words))))] = odd
            columns[name] = f"state/{name}.i32"
            members[columns[name]] = words.tobytes()
        return repack(tmp_path / "whole", tmp_path / "fuzzed", lambda m: m["state"].update(columns=columns), members)

    assert len(own) > 15
    assert 0.2 < share_refused(use_snapshot, map(damaged, range(sized(60, 3000)))) < 0.9


def extreme_siege(chance):
    def either(*values):
        return chance.choice(values)

    def health():
        return either({}, {"health": 0.001}, {"health": limits.MAX_HEALTH})

    def kind():
        shot = {"range": either(5, limits.MAX_RANGE), "damage": either(0.001, limits.MAX_HEALTH), "hit_chance": 1}
        shot |= {"interval": either(0.05, limits.MAX_INTERVAL), "arc": either(False, True)}
        shot |= either({}, {"speed": 5000}) | either({}, {"splash": {"radius": either(0.01, 20), "knockback": 10}})
        stats = {"health": either(0.001, limits.MAX_HEALTH), "damage": either(0, 0.001, limits.MAX_HEALTH)}
        stats |= {"speed": either(0.001, limits.MAX_SPEED, limits.MAX_SPEED), "reach": either(0, limits.MAX_REACH)}
        stats |= {"attack_interval": either(0.05, limits.MAX_INTERVAL), "mass": either(0.1, 1000)}
        stats |= {"climbs": either(0, 0.001, limits.MAX_CLIMB), "siege": either(0, 0.001, 1000)}
        return stats | either({}, {"ranged": shot}) | either({}, {"morale": 0.001})

    half = either(40, limits.MAX_FIELD / 2)
    x, y = either(0, half - 30), either(0, 20 - half)
    heights = [either(limits.LOWEST_WORK, limits.HIGHEST_WORK) for _ in range(2)]
    features = [
        {"type": "rampart", "rect": [x - 2, y - 20, x + 2, y + either(20, 100)], "height": heights[0], **health()},
        {"type": "rampart", "circle": [x, y + 14, 4], "height": heights[1], **health()},
        {"type": "gate", "rect": [x - 2, y - 16, x + 2, y - 7], "side": either("red", "blue"), **health()},
        {"type": "stairs", "rect": [x + 2, y + 4, x + either(3.5, 25), y + 7]},
        {"type": "wall", "rect": [x - 20, y + 12, x - 2, y + 12.05], "height": heights[0], **health()},
    ]
    kinds = {name: kind() | {"radius": limits.MIN_RADIUS} for name in "abc"}
    kinds["b"]["radius"] = either(limits.MIN_RADIUS, 0.7, limits.MAX_RADIUS)
    go = either({}, {"order": "move", "to": [x, y]}, {"order": "move", "to": [half - 5, 5 - half]})
    herds = (
        herd("blue", "a", 4, (x, y), facing=180, width=4, order=either("hold", "attack", "skirmish")),
        herd("red", "b", 2, (x - 13, y), facing=0, **go),
        herd("red", "c", 5, either((x - 4, y - 5), (5 - half, half - 5)), facing=0),
    )
    return scenario(*herds, kinds=kinds, size=[2 * half] * 2, features=features, seed=either(0, limits.MAX_SEED))


@pytest.mark.filterwarnings("ignore::warherd.BattleWarning")
def test_extreme_sieges_overflow_nothing(sized, checked_build):
    for seed in range(sized(8, 400)):
        with wh.Battle(extreme_siege(random.Random(seed)), device="cpu") as battle:
            battle.step(sized(120, 400))
            fight_of(battle).frame()
            soldiers = battle.soldiers()
        assert ((soldiers.elevation >= 0) & (soldiers.elevation <= limits.HIGHEST_WORK + 2)).all(), seed
