"""A frame's rows as buffers, wherever they come from."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._gpu.device import Gpu
from warherd._render.store import Store
from warherd._schema import frame as schema
from warherd._schema.enums import Presence
from warherd._schema.frame import FRAME_ARROW, FRAME_LIFT, FRAME_SOLDIER, Frame, OnDevice
from warherd._schema.layout import Bits, Layout, wgsl_constants
from warherd._schema.units import METRE, NEAR_METRE, TICKS_PER_SECOND, TURN


def rows_per_buffer(gpu: Gpu) -> int:
    return gpu.max_binding // FRAME_SOLDIER.dtype.itemsize


def frame_declarations(gpu: Gpu, soldiers: int) -> str:
    constants = {
        "METRE": float(METRE),
        "NEAR_METRE": float(NEAR_METRE),
        "COARSE_METRE": float(schema.COARSE_METRE),
        "TURN": float(TURN),
        "MOTION_METRE": float(schema.MOTION_METRE),
        "ODOMETER_METRE": float(schema.ODOMETER_METRE),
        "TICKS_PER_SECOND": float(TICKS_PER_SECOND),
        "ON_FIELD": Presence.ON_FIELD,
        "WAITING": Presence.WAITING,
        "SHOT_DOWN": schema.SHOT_DOWN,
        "SOFTEST_THROW": schema.SOFTEST_THROW,
        "TICKS_PER_FORCE": float(schema.TICKS_PER_FORCE),
        "UNRAISED": Presence.UNRAISED,
        "RISING_TICKS": float(schema.RISING_TICKS),
        "SMOKE": schema.SMOKE,
        "LADDER": schema.LADDER,
        "RAISING_TICKS": float(schema.RAISING_TICKS),
        "SLIPPING_TICKS": float(schema.SLIPPING_TICKS),
        "TOPPLES_AT": float(schema.TOPPLES_AT),
        "LADDER_TICKS": float(schema.LADDER_TICKS),
        **{name.upper(): number for number, name in enumerate(schema.PROJECTILES)},
        "ROWS_PER_BUFFER": rows_per_buffer(gpu),
        "TWO_BUFFERS": soldiers > rows_per_buffer(gpu),
    }
    layouts: tuple[Layout | Bits, ...] = (FRAME_SOLDIER, FRAME_ARROW, schema.LOOK, schema.BADGE, schema.BEAT)
    layouts += (FRAME_LIFT, schema.LIFT, schema.RUNG, schema.FLOWN, schema.FLIGHT)
    return "".join(layout.wgsl() for layout in layouts) + wgsl_constants(constants)


def one_in_each(herds: NDArray[Any], men: int, most: int, fewest: int) -> NDArray[np.uint32]:
    """The id of one soldier in each run of so many in a herd, or of more if there would be over `most`.

    A herd of less than a run has one all the same, unless it has under `fewest`.
    """
    men = max(men, -(-int(herds["count"].sum()) // most))
    counts = np.maximum(herds["count"].astype(np.intp) // men, herds["count"] >= fewest)
    runs = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    within = np.random.RandomState(0).rand(len(runs))  # or they would line up with the files of a block
    return np.asarray(
        np.repeat(herds["first"], counts) + (runs + within) * np.minimum(np.repeat(herds["count"], counts), men),
        np.uint32,
    )


class Rows:
    """Soldiers take two bindings, since ten million of them pass the 128 MiB that many adapters allow in one."""

    def __init__(self, store: Store, *, blasts: bool, works: bool, shots: bool) -> None:
        """`shots`: whether there may be anything but plain arrows and blasts among the arrows."""
        self._gpu, self._blasts, self._works, self._shots = store.gpu, blasts, works, shots
        self._unused = store.buffer("no rows", 0)
        self._uploads: dict[str, Store] = {}
        self._own: dict[str, Any] = {}
        self._uploaded: Frame | None = None
        self.buffers: dict[str, Any] = {}
        self.soldiers = self.arrows = 0
        self.may_have_blasts = False

    def take(self, frame: Frame) -> None:
        if frame is self._uploaded:
            return
        soldiers, arrows = frame.soldiers, frame.arrows
        if isinstance(soldiers, OnDevice):
            self.buffers = {"soldiers": soldiers.buffer, "more_soldiers": self._unused}
            self.soldiers = soldiers.count
        else:
            split = rows_per_buffer(self._gpu)
            self.buffers = {
                "soldiers": self._upload("soldiers", soldiers[:split]),
                "more_soldiers": self._upload("further soldiers", soldiers[split:]),
            }
            self.soldiers = len(soldiers)
        if isinstance(arrows, OnDevice):
            self.buffers["arrows"], self.arrows = arrows.buffer, arrows.count
            self.may_have_blasts = self._blasts
        else:
            self.buffers["arrows"], self.arrows = self._upload("arrows", arrows), len(arrows)
            self.may_have_blasts = self._blasts and bool(arrows["flight"].min(initial=0) < 0)
        self.buffers["flying"] = self._sized("arrows in flight", 4 * self.arrows)
        if self._shots:
            self.buffers |= {
                name: self._sized(f"shots' {name}", 4 * self.arrows) for name in ("rises", "solids", "clouds")
            }
        if self._works:
            lifts = frame.lifts
            if isinstance(lifts, OnDevice):
                self.buffers["lifts"] = lifts.buffer
            else:
                self.buffers["lifts"] = self._upload("lifts", lifts if len(lifts) else FRAME_LIFT.zeros(self.soldiers))
        self._uploaded = frame

    def close(self) -> None:
        for store in self._uploads.values():
            store.close()
        self._uploaded = None

    def _upload(self, what: str, rows: NDArray[Any]) -> Any:
        buffer = self._sized(what, rows.nbytes)
        self._gpu.write(buffer, rows)
        return buffer

    def _sized(self, what: str, size: int) -> Any:
        if what not in self._own or self._own[what].size < size:
            store = self._uploads.setdefault(what, Store(self._gpu))
            store.close()
            self._own[what] = store.buffer(what, size)
        return self._own[what]
