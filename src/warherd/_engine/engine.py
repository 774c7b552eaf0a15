"""What the two engines have in common."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from numpy.typing import NDArray

from warherd._engine.pace import Pace
from warherd._gpu.adapters import Adapter
from warherd._gpu.device import Gpu
from warherd._rules.schedule import Pass
from warherd._schema.frame import Frame, FrameStrip
from warherd._state.packing import Packed


class Engine(Protocol):
    """Holds the buffers, and runs passes over them. It knows nothing of what they mean."""

    pace: Pace  # how many ticks to give `run` at once
    on_host: Mapping[str, NDArray[Any]] | None  # the buffers themselves, if the host can change them between runs

    def run(self, passes: Sequence[Pass]) -> None: ...

    def run_filmed(self, ticks: Sequence[Sequence[Pass]]) -> FrameStrip:
        """Run each tick's passes, and take the only world's frame after each."""

    def read(self, buffer: str, rows: slice) -> NDArray[Any]:
        """A copy, once all the passes have run. If any has not, it is a `DeviceError`."""

    def read_later(self, buffer: str, rows: slice) -> Callable[[], NDArray[Any]]:
        """What `read` would give now, without waiting. The first call of any one waits for all, once."""

    def look_at(self, buffers: Sequence[str]) -> dict[str, NDArray[Any]]:
        """Whole buffers, not to be changed or kept: they are copies only if they have to be."""

    def write(self, buffer: str, first_row: int, rows: NDArray[Any]) -> None: ...

    def frame(self, tick: int, gpu: Gpu | None) -> Frame:
        """The only world's frame. Its rows stay on the device if that is `gpu`."""

    def copy(self) -> "Engine":
        """Another on the same device, with buffers of its own."""

    def close(self) -> None: ...


def open_engine(adapter: Adapter | None, packed: Packed) -> Engine:
    if adapter is None:
        from warherd._engine.cpu import CpuEngine

        return CpuEngine(packed)
    from warherd._engine.gpu import GpuEngine

    return GpuEngine(adapter, packed)
