"""Rewinding, and the thread that plays, without a window."""

import errno
import os
import threading
import time

import pytest
from viewer.skirmish import SKIRMISH

import warherd as wh
from warherd._battle.fight import Fight
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._storage.snapshot import write_snapshot
from warherd._viewer.playback.timeline import Timeline
from warherd._viewer.playback.transport import Transport

ORDERS = {
    0: ("left", "move", {"to": (0, 20), "formation": "wedge"}),
    40: ("right", "attack", {}),
    133: ("foe", "withdraw", {"to": (40, -20)}),
}


def skirmish(device="cpu"):
    return Fight.begin(wh.Scenario.from_dict(SKIRMISH), device=device)


def plain_digest(tick, orders):
    """Without a timeline, and before any order of that tick."""
    with skirmish() as battle:
        for at, (herd, order, options) in orders.items():
            if at < tick:
                battle.step(at - battle.tick)
                battle.order(herd, order, **options)
        battle.step(tick - battle.tick)
        return battle.digest()


def commanded(battle, **options):
    timeline = Timeline(battle, **options)
    for at, order in ORDERS.items():
        timeline.advance(at - timeline.tick)
        timeline.order(*order)
    timeline.advance(300 - timeline.tick)
    return timeline


def seek(timeline, tick):
    timeline.jump_toward(tick)
    timeline.advance(tick - timeline.tick)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def transport_of():
    gpu, made = open_gpu(adapter_for_drawing("gpu")), []

    def make(timeline):
        made.append(Transport(timeline, gpu, lambda: None))
        return made[-1]

    yield make
    for transport in made:
        transport.close()


@pytest.mark.parametrize("memory", [1, 30_000, 1 << 30])
def test_any_tick_is_reached_again_with_the_orders_given_before_it(memory):
    with skirmish() as battle:
        timeline = commanded(battle, memory=memory)
        for tick in (134, 0, 300, 133, 41, 40, 1, 299):
            seek(timeline, tick)
            assert battle.digest() == plain_digest(tick, ORDERS), tick


@pytest.mark.parametrize("tick", [0, 25, 40, 133])
def test_a_new_order_replaces_the_future(tick):
    other = ("left", "advance", {})
    with skirmish() as battle:
        timeline = commanded(battle)
        seek(timeline, tick)
        timeline.order(*other)
        assert timeline.last == tick
        timeline.advance(300 - tick)
        seek(timeline, 250)
        kept = {at: order for at, order in ORDERS.items() if at < tick}
        assert battle.digest() == plain_digest(250, kept | {tick: other})


def test_a_refused_order_keeps_the_future():
    with skirmish() as battle:
        timeline = commanded(battle)
        seek(timeline, 10)
        with pytest.raises(wh.InputError, match="off the field"):
            timeline.order("left", "move", {"to": (900, 0)})
        seek(timeline, 300)
        assert battle.digest() == plain_digest(300, ORDERS)


def test_checkpoints_stay_within_their_memory_and_spread_over_the_battle():
    with skirmish() as battle:
        timeline = Timeline(battle, memory=60_000)
        timeline.advance(1100)
        states = [checkpoint.state for checkpoint in timeline.checkpoints]
        assert (
            sum(rows.nbytes for state in states for rows in vars(state).values() if hasattr(rows, "nbytes")) <= 60_000
        )
        assert len(states) >= 4
        assert [state.tick for state in states] == list(range(0, 1101, states[1].tick))


def test_a_battle_under_way_winds_back_to_where_it_was_taken_up(transport_of):
    with skirmish() as battle:
        battle.order("left", "attack")
        battle.step(33)
        digest, transport = battle.digest(), transport_of(Timeline(battle))
        transport.step(50)
        wait_until(lambda: transport.moment.tick == 83)
        transport.seek(0)
        assert transport.submit(lambda: (battle.tick, battle.digest())).result(60) == (33, digest)


def test_play_never_runs_ahead_of_its_speed(transport_of):
    with skirmish() as battle:
        transport, start = transport_of(Timeline(battle)), time.monotonic()
        transport.set_speed(0.5)
        transport.play()
        wait_until(lambda: transport.moment.tick >= 6)
        assert time.monotonic() - start >= 0.4


def test_a_tick_that_hangs_holds_up_nothing_that_the_window_does(transport_of):
    started, release = threading.Event(), threading.Event()

    class Stuck(Timeline):
        def advance(self, ticks):
            started.set()
            assert release.wait(60)
            super().advance(ticks)

    with skirmish() as battle:
        transport = transport_of(Stuck(battle))
        transport.play()
        assert started.wait(60)
        with transport._gpu.guarded():
            transport.play(False)
            answer = transport.submit(lambda: battle.tick)
            assert transport.moment.tick == 0
        assert not answer.done()
        release.set()
        assert answer.result(60) == 1


def test_a_failure_reaches_whoever_waits(transport_of):
    with skirmish() as battle:
        transport = transport_of(Timeline(battle))
        battle.close()
        transport.step(1)
        with pytest.raises(wh.Error, match="closed"):
            transport.submit(lambda: None).result(60)
        assert "closed" in str(transport.failure)


def test_a_full_disk_fails_the_save_and_not_the_battle(transport_of, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with skirmish() as battle:
        transport = transport_of(Timeline(battle))
        with pytest.raises(wh.Error, match="No space left"):
            transport.submit(lambda: write_snapshot(tmp_path / "a.snapshot", battle)).result(30)
        assert transport.submit(battle.digest).result(30) == plain_digest(0, {})
        assert transport.failure is None


def test_a_rewind_meets_conditions_on_the_same_ticks():
    arrived = {"herd": "left", "inside": {"circle": [-16, 16, 3]}, "seconds": 1}
    reserve = {"name": "reserve", "side": "blue", "kind": "swordsman", "count": 4, "at": [0, -30], "when": arrived}
    more = {"herds": [*SKIRMISH["herds"], reserve], "objectives": [{"side": "red", "when": arrived | {"seconds": 60}}]}
    with Fight.begin(wh.Scenario.from_dict(SKIRMISH | more), device="cpu") as battle:
        timeline = Timeline(battle)
        timeline.order("reserve", "hold", {})
        seen = {}
        for tick in range(7, 120, 7):
            timeline.advance(tick - timeline.tick)
            seen[tick] = battle.digest(), timeline.frame(None).held_since
        assert timeline.frame(None).herds["alive"][-1] == 4 and seen[119][1] != (0,)
        for tick in (7, 119, 28, 35, 21, 119):
            seek(timeline, tick)
            assert (battle.digest(), timeline.frame(None).held_since) == seen[tick]
        seek(timeline, 0)
        timeline.order("left", "move", {"to": (-16, -30)})
        timeline.advance(300)
        assert timeline.frame(None).held_since == (0,)
