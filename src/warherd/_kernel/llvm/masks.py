"""Control flow for lanes that disagree. `mask` holds those that are running, and the rest keep what they have."""

from collections.abc import Callable, Sequence

from warherd._kernel.llvm.rows import Memory
from warherd._kernel.llvm.text import Unit
from warherd._kernel.llvm.vectors import INTS, NOBODY, Shape, Value

NEVER_IDLY = 1 << 20  # the cost of what must not be run unless some lane wants it
_WORTH_A_BRANCH = 14  # operations


class Masked(Memory):
    def __init__(self, unit: Unit, mask: str) -> None:
        super().__init__(unit)
        self.cost = 0  # of running what has been written for no lane at all
        self._mask = self.mask_slot(mask)

    def mask_slot(self, mask: str = NOBODY) -> str:
        slot = self.slot(INTS)
        self.lines.append(f"store {INTS} {mask}, ptr {slot}")
        return slot

    def running(self) -> str:
        return self.new(f"load {INTS}, ptr {self._mask}")

    def run_only(self, mask: str) -> None:
        self.lines.append(f"store {INTS} {mask}, ptr {self._mask}")

    def put(self, slot: str, vector: str) -> None:
        """In the running lanes."""
        kept = self.choose(self.running(), vector, self.new(f"load {INTS}, ptr {slot}"))
        self.lines.append(f"store {INTS} {kept}, ptr {slot}")

    def under(self, mask: str, write: Callable[[], Sequence[Value] | None]) -> list[Value]:
        """Write something for some lanes. Unless it is cheap and harmless, it is passed over when there are none."""
        self.run_only(mask)
        wanted, cost = self.anybody(mask), self.cost
        before, body, last, after = self.labels(4)
        self.end(f"br label %{before}", before)
        branch = len(self.lines)
        self.end(f"br label %{body}", body)
        values = list(write() or ())
        if self.cost - cost < _WORTH_A_BRANCH:
            return values
        self.cost = cost + 2
        self.lines[branch] = f"br i1 {wanted}, label %{body}, label %{after}"
        self.end(f"br label %{last}", last)
        self.end(f"br label %{after}", after)
        return [self._either(each, last, each._replace(text=NOBODY), before) for each in values]

    def one_of(self, condition: str, sides: Sequence[Callable[[], Value]]) -> Value:
        """The first side or the second, by a condition on which the lanes agree."""
        starts, ends, (after,) = self.labels(2), self.labels(2), self.labels(1)
        self.lines.append(f"br i1 {condition}, label %{starts[0]}, label %{starts[1]}")
        values = []
        for start, end, side in zip(starts, ends, sides, strict=True):
            self.lines.append(f"{start}:")
            values.append(side())
            self.lines.append(f"br label %{end}")
        varies = any(each.varies for each in values)
        for number, (end, value) in enumerate(zip(ends, values, strict=True)):
            self.lines.append(f"{end}:")
            values[number] = Value(self.spread(value), value.kind, Shape.VARIED) if varies else value
            self.lines.append(f"br label %{after}")
        self.lines.append(f"{after}:")
        return self._either(values[0], ends[0], values[1], ends[1])

    def _either(self, a: Value, from_a: str, b: Value, from_b: str) -> Value:
        text = self.new(f"phi {a.type} [{a.text}, %{from_a}], [{b.text}, %{from_b}]")
        return Value(text, a.kind, Shape.VARIED if a.varies else Shape.SAME)
