"""Many orders at once, and the arithmetic that giving them needs beyond 32 bits."""

import math
import warnings
from random import Random

import numpy as np
import pytest
from staging import ENGINES, herd, scenario

import warherd as wh
from warherd._api.battle import fight_of
from warherd._battle import ordering
from warherd._battle.arena import Arena
from warherd._battle.world import World
from warherd._gpu.adapters import adapter_for_simulation
from warherd._kernel.arithmetic import Vec
from warherd._kernel.checker import Checker
from warherd._kernel.language import kernel
from warherd._kernel.native import Program
from warherd._kernel.target import Target
from warherd._rules.schedule import REGRID
from warherd._scenario.compiler import Roster
from warherd._scenario.scenario import compiled_of
from warherd._state.giving import exact
from warherd._state.orders import orders_of_rows, rows_of_orders

NAMES = ("a", "b", "c", "x", "y", "z")


def staged(**more):
    counts = 30, 1, 14, 9, 25, 1
    places = [(side, 8 * way, y) for side, way in (("red", -0.6), ("blue", 0.6)) for y in (-11, 0, 11)]
    herds = [herd(side, "man", n, at, name=name) for name, n, (side, *at) in zip(NAMES, counts, places, strict=True)]
    return scenario(*herds, size=[100, 100], **more)


def random_table(dice):
    name, order = dice.choice(NAMES), dice.choice(["hold", "advance", "attack", "attack", "move", "withdraw", "retire"])
    table = {"herd": name, "order": order}
    if order in ("move", "withdraw", "retire"):
        table["to"] = dice.randint(-9, 9), dice.randint(-20, 20)
    if order == "attack" and dice.random() < 0.5:
        table["target"] = dice.choice(NAMES[3:] if name in NAMES[:3] else NAMES[:3])
    if dice.random() < 0.3:
        table["facing"] = dice.randrange(360)
    if order != "advance" and dice.random() < 0.2:
        table["formation"] = dice.choice(["line", "column", "wedge", "square", "circle", "mob"])
    return table


@pytest.mark.parametrize(("device", "gap"), [("cpu", 0), (ENGINES[1], 0), (ENGINES[1], 1024)])
def test_orders_to_many_worlds_at_once_are_as_each_battles_own(device, gap, monkeypatch):
    monkeypatch.setattr(ordering, "_SHORT_GAP", gap)
    dice, plan = Random(gap), compiled_of(staged()).plan
    arena = Arena(adapter_for_simulation(device), [World.opening(plan, seed) for seed in range(3)])
    battles, roster = (
        [wh.Battle(staged(), seed=seed, device="cpu") for seed in range(3)],
        Roster(plan.herds, plan.ground),
    )
    for ticks in (10, 10, 3, 7, 20, 10, 11):
        rows = []
        for w in dice.sample(range(3), 2):
            tables = [random_table(dice) for _ in range(4)]
            for table in tables:
                battles[w].order(**table)
            plans = roster.live_orders(tables, arena.tick)
            rows.append(rows_of_orders(plans, arena.slots[w].herds.start))
            assert orders_of_rows(rows[-1], arena.tick, arena.slots[w].herds.start) == plans
        arena.give(np.concatenate(rows))
        assert [arena.state(w).busy for w in range(3)] == [fight_of(each).arena.state(0).busy for each in battles]
        end = arena.tick + ticks
        while arena.tick < end:
            arena.advance(end - arena.tick)
        for w, battle in enumerate(battles):
            battle.step(ticks)
            assert arena.state(w).digest() == battle.digest()
    arena.engine.close()


def test_orders_at_a_muster_mend_the_grid_and_the_battle_is_as_if_it_were_rebuilt(monkeypatch):
    dice, passes = Random(1), []
    with wh.Battle(staged(), device="cpu") as mended, wh.Battle(staged(), device="cpu") as rebuilt:
        for battle in (mended, rebuilt):
            battle.step(10)
        engine = fight_of(mended).arena.engine
        monkeypatch.setattr(engine, "run", lambda given, run=engine.run: passes.extend(given) or run(given))
        for _ in range(30):
            tables = [random_table(dice) for _ in range(3)]
            for battle in (mended, rebuilt):
                battle.orders(tables)
            fight_of(rebuilt).go_to(fight_of(rebuilt).checkpoint())
            for battle in (mended, rebuilt):
                battle.step(10)
            assert mended.digest() == rebuilt.digest()
    assert passes and REGRID[0] not in passes


def test_one_order_on_the_shaders_reads_back_only_its_herd(monkeypatch):
    with wh.Battle(staged(), device=ENGINES[1]) as battle:
        engine, reads = fight_of(battle).arena.engine, {}
        monkeypatch.setattr(engine, "read_later", lambda *a, read=engine.read_later: reads.update([a]) or read(*a))
        battle.order("c", "hold")
    assert reads == {"bodies": slice(31, 45), "minds": slice(31, 45), "herds": slice(0, 6)}


HOLD = {"herd": "a", "order": "hold"}


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ([HOLD, {"herd": "q", "order": "hold"}], "orders.2.herd: there is no herd 'q'"),
        ([HOLD, HOLD, {"herd": "a", "order": "move"}], "orders.3.to: is required"),
        ([HOLD, HOLD | {"facng": 3}], "orders.2.facng: unknown key; did you mean 'facing'"),
        ([HOLD, ("a", "hold")], "orders.2: must be a table"),
        ([HOLD, HOLD | {"time": 4}], "orders.2.time: the order is given now, at 0.5 s, and not at 4 s"),
        ([HOLD, HOLD | {"when": {"after": 1}}], "orders.2.when: an order that is given now cannot wait"),
        (HOLD, "orders: must be a list of tables"),
        ("hold", "orders: must be a list of tables"),
        (3, "orders: must be a list of tables"),
    ],
)
def test_if_one_order_is_wrong_none_is_given(tables, message):
    with wh.Battle(staged(), device="cpu") as battle:
        battle.step(10)
        before = battle.digest()
        with pytest.raises(wh.InputError, match=message):
            battle.orders(tables)
        for nothing in (None, []):
            battle.orders(nothing)
        assert battle.digest() == before
        battle.orders(iter([HOLD | {"time": 0.5}]))
        assert battle.digest() != before
        assert len(fight_of(battle).world.live_orders) == 1


def test_a_warning_that_is_raised_leaves_every_order_given():
    rock = staged(features=[{"type": "rock", "circle": [30, 30, 4]}])
    tables = [{"herd": "a", "order": "move", "to": (30, 30)}, {"herd": "x", "order": "hold"}]
    with wh.Battle(rock, device="cpu") as strict, wh.Battle(rock, device="cpu") as lenient:
        with warnings.catch_warnings(action="error"), pytest.raises(wh.BattleWarning, match=r"'a' cannot reach 30\.0"):
            strict.orders(tables)
        with pytest.warns(wh.BattleWarning):
            lenient.orders(tables)
        assert strict.run(ticks=20).digest == lenient.run(ticks=20).digest


@kernel
def _mean(count: int, first: int, rest: int) -> int:
    total = exact.plus(exact.Sum(0, 0), first)
    for _ in range(count - 1):
        total = exact.plus(total, rest)
    return exact.mean_of(total, count)


@kernel
def _is_shorter(x: int, y: int, other_x: int, other_y: int) -> int:
    return int(exact.is_shorter(Vec(x, y), Vec(other_x, other_y)))


def test_means_and_lengths_are_exact_for_the_largest_herd_and_field():
    program, dice = Program([_mean, _is_shorter], Checker(Target([])), checked=True), Random(1)
    edge = 8000 << 16
    cases = [(10_000_000, -edge, edge), (10_000_000, 5_000_000 - edge, -edge), (2, -3, 0), (2, 3, 0), (1, -edge, 0)]
    for count, first, rest in cases + [(dice.randint(1, 999), *dice.sample(range(-edge, edge), 2)) for _ in range(200)]:
        assert program.call(_mean, {}, count, first, rest) == (2 * (first + (count - 1) * rest) + count) // (2 * count)
    for _ in range(2000):
        most = 1 << dice.randint(1, 30)
        x, y, other_x = (dice.randint(-most, most) for _ in range(3))
        other_y = math.isqrt(max(x * x + y * y - other_x**2, 0)) + dice.randint(-1, 1)
        for other in ((other_x, other_y), (y, -x), (other_x >> 2, y >> 2)):
            assert program.call(_is_shorter, {}, x, y, *other) == (x * x + y * y < other[0] ** 2 + other[1] ** 2)
