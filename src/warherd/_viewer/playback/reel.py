"""A recording being played. It answers to what a Timeline does, but takes no orders."""

from warherd._battle.result import Result, strength_table_of
from warherd._gpu.device import Gpu
from warherd._scenario.plan import OrderPlan
from warherd._schema.frame import Frame
from warherd._storage.recording import RecordingFile
from warherd._viewer.playback.moment import Reasons


class Reel:
    def __init__(self, recording: RecordingFile) -> None:
        self.recording = recording
        self.scenery = recording.scenery
        self.first = self.tick = recording.first_tick
        self.last = recording.last_tick
        self.orders: list[OrderPlan] = []
        self.strength = list(strength_table_of(recording.result)[:-1])

    @property
    def result(self) -> Result | None:
        return self.recording.result if self.tick >= self.recording.result.ticks else None

    @property
    def at_end(self) -> bool:
        return self.tick == self.last

    def frame(self, gpu: Gpu | None) -> Frame:
        return self.recording.frame(self.tick)

    def herd_rows(self) -> None:
        return None

    def reasons(self, herd_rows: object, shown: object) -> Reasons:
        return []

    def advance(self, ticks: int) -> None:
        self.tick = min(self.tick + ticks, self.last)

    def jump_toward(self, tick: int) -> None:
        self.tick = tick
