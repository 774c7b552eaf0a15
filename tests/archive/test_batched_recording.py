"""A small battle is recorded many ticks at a time, into the file that one tick at a time would give."""

from collections import Counter

import numpy as np
import pytest
from archive.battles import members_of
from staging import ENGINES, herd, scenario

import warherd as wh
from warherd._engine.cpu import CpuEngine
from warherd._schema.frame import FRAME_ARROW, FRAME_HERD, FRAME_LIFT, FRAME_SOLDIER, LIFT, FrameStrip
from warherd._storage.frame_writer import ChunkWriter
from warherd._storage.frames import TABLES, ChunkReader


def brawl():
    """It has an order in mid-chunk, and is decided between two digests."""
    herds = herd("red", "man", 3, (-2, 0)), herd("blue", "man", 3, (2, 0))
    return scenario(*herds, orders=[{"time": 1.35, "herd": "red-1", "order": "hold"}])


def recorded(path, device="cpu", **options):
    with wh.Battle(brawl(), device=device) as battle:
        battle.step(33)
        battle.order("red-1", "attack")
        battle.run(record=path, **options)
    return {name: content for name, content in members_of(path).items() if name.startswith("frames")}


@pytest.mark.parametrize("device", ENGINES)
def test_batches_give_the_frames_of_single_ticks(device, tmp_path):
    heard = []
    batched = recorded(tmp_path / "batched", device)
    assert len(batched) == 2 and batched == recorded(tmp_path / "single", progress=lambda done, _: heard.append(done))
    assert heard == list(range(103))


def test_a_callers_progress_finds_the_battle_at_each_tick(tmp_path):
    seen = []
    with wh.Battle(brawl(), device="cpu") as battle:
        battle.run(ticks=30, record=tmp_path / "a", progress=lambda done, _: seen.append((done, battle.tick)))
    assert seen == [(tick, tick) for tick in range(31)]


def test_ten_times_the_ticks_of_a_batch_take_no_more_reads_or_packings(tmp_path, monkeypatch):
    calls = Counter()
    for owner, name in ((CpuEngine, "read"), (CpuEngine, "frame"), (ChunkWriter, "add")):
        method = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, method=method: calls.update([method]) or method(*given))

    def work(ticks):
        with wh.Battle(
            scenario(herd("red", "man", 3, (-20, 0)), herd("blue", "man", 3, (20, 0))), device="cpu"
        ) as battle:
            calls.clear()
            battle.run(ticks=ticks, record=tmp_path / "a")
        return dict(calls)

    assert work(70) == work(7)


def test_any_values_are_read_back_to_within_half_a_step(checked_build):
    """The writer and the reader each state the forecasts, and any difference between them would add up."""
    dice, rows = np.random.default_rng(1), (19, 9, 1, 19)
    layouts = FRAME_SOLDIER, FRAME_ARROW, FRAME_HERD, FRAME_LIFT
    strip = FrameStrip(
        *(layout.zeros(12 * count).reshape(12, count) for layout, count in zip(layouts, rows, strict=True))
    )
    for words in (table.view(np.int32) for table in strip):
        words[:] = dice.integers(-(2**30), 2**30, words.shape) >> dice.integers(0, 40, words.shape)
    writer = ChunkWriter(rows)
    writer.add(strip.part(0, 5))
    writer.add(strip.part(5, 12))
    reader = ChunkReader(writer.finish_chunk(), 0, [19], 9, 19)
    for soldiers, arrows, herds, lifts in zip(*strip, strict=True):
        reader.advance()
        halves = soldiers.view(np.uint16).reshape(19, -1).T
        names = "step_x", "step_y", "heading", "manner", "herd", "age", "odometer", "swing"
        shown = dict(zip(names, halves[4:], strict=True)) | {axis: soldiers[axis] for axis in "xy"}
        shown |= {name: shown[name].astype(np.int16) for name in names[:2]}
        words = lifts["lift"].view(np.int32)
        lifted = {"height": LIFT.read(words, "height"), "rise": words >> 16, "rung": lifts["rung"].view(np.int32)}
        for table, read, true in zip(TABLES, reader._now, (shown, arrows, herds, lifted), strict=True):
            for column in (column for column in table if column.name != "swing_rate"):
                error = read[column.name] - true[column.name].astype(np.int64)
                assert np.abs(error.astype(np.int16) if column.wraps else error).max() <= 1 << column.shift >> 1
