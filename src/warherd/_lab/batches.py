"""Battles in parcels that need nothing else, to be fought here or on another machine."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Protocol, cast

from warherd._gpu.adapters import check_device
from warherd._lab.notation import describe
from warherd._lab.points import Point
from warherd._lab.rows import Row
from warherd._scenario.compiled import Sources
from warherd._scenario.scenario import Scenario

if TYPE_CHECKING:
    from warherd._battle.commanders import Commander
    from warherd._battle.world import World

MOST_SOLDIERS = 4_000_000  # twice what `fight_many` gives a GPU at once
_MOST_BATTLES = 20_000
_MOST_GROUND_BYTES = 128 << 20

Fixture = tuple[int, int]  # a point's index, and a seed


@dataclass(frozen=True)
class Batch:
    sources: dict[int, Sources]  # by point
    fixtures: list[Fixture]
    led: "dict[int, tuple[dict[str, Commander], str]]" = field(default_factory=dict)  # commanders and label, by point

    def fight(self, device: str) -> Iterator[Row]:
        from warherd._battle.commanders import Staff
        from warherd._battle.many import fight_many

        def staffing(index: int, world: "World") -> Staff:
            commanders, label = self.led[self.fixtures[index][0]]
            return Staff(commanders, world, label)

        scenarios = {point: Scenario(sources) for point, sources in self.sources.items()}
        battles = [(scenarios[point], seed) for point, seed in self.fixtures]
        for index, result in fight_many(battles, device=device, staffing=staffing if self.led else None):
            yield Row.of(self.fixtures[index][0], result)


class Venue(Protocol):
    """Where battles are fought."""

    def fight(self, points: Sequence[Point], fixtures: Sequence[Fixture]) -> Iterator[Row]:
        """A row for each fixture, once, in the order in which they end."""


class ThisMachine:
    def __init__(self, device: str) -> None:
        check_device(device)
        self._device = device

    def fight(self, points: Sequence[Point], fixtures: Sequence[Fixture]) -> Iterator[Row]:
        for batch in batches_of(points, fixtures, MOST_SOLDIERS):
            yield from batch.fight(self._device)


def batches_of(points: Sequence[Point], fixtures: Iterable[Fixture], most_soldiers: int) -> Iterator[Batch]:
    batch, soldiers, ground = Batch({}, []), 0, 0
    for index, seed in fixtures:
        point = points[index]
        full = soldiers + point.soldiers > most_soldiers or len(batch.fixtures) == _MOST_BATTLES
        if batch.fixtures and (full or (index not in batch.sources and ground > _MOST_GROUND_BYTES)):
            yield batch
            batch, soldiers, ground = Batch({}, []), 0, 0
        if index not in batch.sources:
            # Only drawing needs the folder, and one system's paths cannot be unpickled on another.
            batch.sources[index] = replace(point.sources, folder=cast(Path, PurePosixPath()))
            ground += point.ground_bytes
            if point.commanders:
                batch.led[index] = point.commanders, describe(point.values)
        batch.fixtures.append((index, seed))
        soldiers += point.soldiers
    if batch.fixtures:
        yield batch
