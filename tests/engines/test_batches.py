"""How long a batch is, and what happens when a driver does not finish one."""

import itertools

import pytest
from engines import battles
from staging import ENGINES, herd, scenario
from wgpu.backends.wgpu_native import GPUComputePassEncoder

import warherd as wh
from warherd._api.battle import fight_of
from warherd._battle.many import fight_many
from warherd._engine.pace import Pace
from warherd._rules import works
from warherd._rules.manoeuvres import EVASION
from warherd._rules.schedule import MUSTER_TICK, REGRID, TICK

FIRST_TICK = (*REGRID, *MUSTER_TICK)


def batches_of(battle, monkeypatch, ticks, seconds_of_tick):
    """The ticks in each batch, on a clock by which tick n takes `seconds_of_tick(n)`."""
    engine, sizes, clock = fight_of(battle).arena.engine, [], [0.0]
    run = engine.run

    def timed(passes):
        sizes.append(passes.count(TICK[0]))
        clock[0] += sum(seconds_of_tick(battle.tick + n) for n in range(sizes[-1]))
        run(passes)

    monkeypatch.setattr(engine, "run", timed)
    monkeypatch.setattr("warherd._engine.pace.perf_counter", lambda: clock[0])
    battle.step(ticks)
    return sizes


@pytest.mark.parametrize(
    ("seconds", "ticks", "expected"),
    [(0.5, 4, [1, 1, 1, 1]), (0.007, 15, [1, 2, 4, 4, 4]), (0.0007, 147, [1, 2, 4, 8, 16, 32, 42, 42])],
)
def test_a_gpus_batches_grow_from_one_tick_to_30_ms(monkeypatch, seconds, ticks, expected):
    with wh.Battle(battles.melee(65), device="gpu") as battle:
        assert batches_of(battle, monkeypatch, ticks, lambda _: seconds) == expected


def test_batches_shrink_at_once_when_ticks_grow_dear(monkeypatch):
    with wh.Battle(battles.melee(65), device="gpu") as battle:
        sizes = batches_of(battle, monkeypatch, 33, lambda tick: 0.0001 if tick < 15 else 0.02)
    assert sizes == [1, 2, 4, 8, 16, 1, 1]


def test_batches_start_small_again_when_reinforcements_come(monkeypatch):
    herds = herd("red", "man", 9, (-40, 0)), herd("blue", "man", 9, (40, 0)), herd("red", "man", 9, (0, 40), arrives=1)
    with wh.Battle(scenario(*herds), device="gpu") as battle:
        assert batches_of(battle, monkeypatch, 27, lambda _: 0.0001) == [1, 2, 4, 8, 5, 1, 2, 4]


def fix_batches(monkeypatch, ticks):
    monkeypatch.setattr(Pace, "ticks", property(lambda _: ticks, lambda *_: None), raising=False)


def test_many_battles_come_in_the_same_order_however_long_the_batches(monkeypatch):
    jobs = [(battles.melee(9).with_values({"time_limit": seconds}), 1) for seconds in (3, 1, 2, 1, 0.5)]
    for ticks in (1, 200):
        fix_batches(monkeypatch, ticks)
        assert [index for index, _ in fight_many(jobs, device="cpu")] == [4, 1, 3, 2, 0]


@pytest.mark.parametrize("device", ENGINES)
def test_a_batch_that_stops_at_any_pass_is_an_error(device, monkeypatch):
    fix_batches(monkeypatch, 2)
    for done in range(len(FIRST_TICK) + len(TICK)):
        with wh.Battle(battles.melee(65), device=device) as battle:
            engine = fight_of(battle).arena.engine
            engine.run = lambda passes, run=engine.run, done=done: run(passes[:done]) if done else None
            reached = int(done >= len(FIRST_TICK))
            with pytest.raises(wh.DeviceError, match=f"stopped at tick {reached} on its way to tick 2"):
                battle.step(2)
            with pytest.raises(wh.Error, match="closed"):
                battle.digest()


class Driver:
    """It reports success, whatever share of each dispatch `share_of(number)` lets it run."""

    def __init__(self, monkeypatch):
        self.given = 0
        self.share_of = lambda _: 1
        dispatch = GPUComputePassEncoder.dispatch_workgroups

        def some_of(encoder, columns, rows=1):
            dispatch(encoder, int(columns * self.share_of(self.given)), rows)
            self.given += 1

        monkeypatch.setattr(GPUComputePassEncoder, "dispatch_workgroups", some_of)

    def count(self, work):
        """The dispatches of some work, once it is compiled."""
        for _ in range(2):
            self.given = 0
            work()
        return self.given

    def fail(self, fault, at):
        self.given = 0
        self.share_of = lambda number: FAULTS[fault](number - at)


FAULTS = {
    "stops": lambda past: past < 0,
    "skips one": lambda past: past != 0,
    "does half of one": lambda past: 0.5 if past == 0 else 1,
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_driver_that_drops_any_dispatch_is_an_error(fault, monkeypatch):
    def first_tick():
        with wh.Battle(staged, device="gpu") as battle:
            battle.step(1)

    staged, driver = battles.melee(301), Driver(monkeypatch)
    dispatches = driver.count(first_tick)
    assert dispatches >= len([each for each in FIRST_TICK if each.needs not in (EVASION, works.rule)])  # it has neither
    for at in range(dispatches):
        driver.fail(fault, at)
        with pytest.raises(wh.DeviceError, match="left a tick half done"):
            first_tick()


def test_a_frame_that_is_half_made_is_an_error(monkeypatch):
    driver = Driver(monkeypatch)
    with wh.Battle(battles.melee(65), device="gpu") as battle:
        dispatches = driver.count(fight_of(battle).frame)
    assert dispatches >= 3
    for at in range(dispatches):
        with wh.Battle(battles.melee(65), device="gpu") as battle:
            driver.fail("skips one", at)
            with pytest.raises(wh.DeviceError, match="half done"):
                fight_of(battle).frame()


def test_a_sweep_reports_no_battle_of_a_batch_that_was_cut_short(monkeypatch):
    jobs = list(zip(itertools.repeat(battles.melee(65).with_values({"time_limit": 0.05})), range(4)))
    driver = Driver(monkeypatch)
    driver.fail("skips one", driver.count(lambda: list(fight_many(jobs, device="gpu"))) - 2)
    with pytest.raises(wh.DeviceError, match="half done"):
        next(fight_many(jobs, device="gpu"))
