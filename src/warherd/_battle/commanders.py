"""Users' functions that lead sides, in battles that are fought many at once."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from warherd._battle.herds import Herds, herds_of
from warherd._battle.world import World
from warherd._rules.constants import MUSTER_TICKS, SECOND
from warherd._scenario.checking import blaming
from warherd._scenario.compiler import Roster
from warherd._scenario.plan import OrderPlan
from warherd._schema.errors import InputError
from warherd._state.records import Rows

TURN_TICKS = MUSTER_TICKS
Function = Callable[[Herds], Iterable[Mapping[str, Any]] | None]
Commander = Function | type[Function]  # a class has an instance for each battle
_NOTE = "It came from the commander of "


class Staff:
    """One battle's commanders."""

    def __init__(self, commanders: Mapping[str, Commander], world: World, label: str) -> None:
        """`commanders` are by side. `label` tells the battle from others of its seed, in errors."""
        self._plan, self._label = world.plan, ", ".join(filter(None, (label, f"seed {world.seed}")))
        self._roster = Roster(world.plan.herds, world.plan.ground)
        self.next_turn = 0
        self._functions: dict[str, Function] = {}
        for side, commander in commanders.items():
            with self._answering_for(side, 0):
                function = commander() if isinstance(commander, type) else commander
                if not callable(function):
                    raise InputError(f"{type(function).__name__} is a class, so it needs a method __call__(self, view)")
                self._functions[side] = function

    def orders(self, view: Rows, tick: int) -> list[OrderPlan]:
        """All see the field as it was before any of them spoke."""
        self.next_turn = tick + TURN_TICKS
        orders = []
        for side, function in self._functions.items():
            with self._answering_for(side, tick):
                given = self._roster.live_orders(function(herds_of(self._plan, view, tick)), tick)
                for number, order in enumerate(given, 1):
                    herd = self._plan.herds[order.herd]
                    if (owner := self._plan.sides[herd.side]) != side:
                        raise InputError(f"orders.{number}.herd: {herd.name!r} belongs to {owner!r}")
            orders += given
        return orders

    @contextmanager
    def _answering_for(self, side: str, tick: int) -> Iterator[None]:
        """The function's own errors keep their type and their traceback."""
        try:
            yield
        except Exception as error:
            who = f"{side!r} ({self._label}, at {tick / SECOND:g} s)"
            if isinstance(error, InputError):
                with blaming(f"the commander of {who}"):
                    raise
            error.add_note(_NOTE + who)
            raise


def is_a_commanders(error: Exception) -> bool:
    return any(note.startswith(_NOTE) for note in getattr(error, "__notes__", ()))
