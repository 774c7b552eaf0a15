"""One world's whole state on the host, whatever its slot: how it starts, its named columns, and its digest."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._rules import constants as c
from warherd._rules import layouts
from warherd._scenario.plan import Plan
from warherd._schema.angles import bearing
from warherd._schema.enums import Formation
from warherd._schema.layout import Flags
from warherd._state.quantise import constants_of

TALLIES = ("alive", "dead", "fled", "shaken")  # the first words of a herd's tally
_PACKED: dict[str, Flags] = {flags.name: flags for flags in layouts.FLAGS}
_NOT_STATE = ("herd", "scratch", "motion")


@dataclass
class WorldState:
    tick: int
    busy: int  # the last tick at which anything happened, or is due to
    bodies: NDArray[Any]  # BODY, with herds counted within the world
    minds: NDArray[Any]
    arrows: NDArray[Any]
    herds: NDArray[Any]  # HERD; only the fields in HERD_STATE count
    tallies: NDArray[np.int32]  # [herd, TALLIES]
    kills: NDArray[np.int32]  # [killer's troop, victim's troop]

    @classmethod
    def blank(cls, plan: Plan) -> "WorldState":
        constants = constants_of(plan)
        bodies = layouts.BODY.zeros(plan.soldiers)
        bodies["herd"] = np.repeat(np.arange(len(plan.herds), dtype=np.int32), constants.herds["count"])
        minds, arrows = layouts.MIND.zeros(plan.soldiers), layouts.ARROW.zeros(constants.arrows)
        tallies = np.zeros((len(plan.herds), len(TALLIES)), np.int32)
        kills = np.zeros((len(plan.troops),) * 2, np.int32)
        return cls(0, 0, bodies, minds, arrows, constants.herds.copy(), tallies, kills)

    @classmethod
    def waiting(cls, plan: Plan) -> "WorldState":
        """Every herd drawn up on its spot, and none yet on the field."""
        state = cls.blank(plan)
        for number, herd in enumerate(plan.herds):
            rows = slice(*plan.offsets[number : number + 2])
            bodies, row = state.bodies[rows], state.herds[number]
            places = herd.places()
            bodies["x"], bodies["y"] = herd.positions(places)
            outward = bearing(places.forward, places.left) if herd.formation == Formation.CIRCLE else 0
            bodies["look"] = layouts.LOOK.pack(heading=herd.facing + outward)
            bodies["health"], bodies["timer"] = row["health"], row["windup"]
            row["formation"], row["width"] = herd.formation, herd.width or 0
            row["heading"] = row["goal_heading"] = row["course"] = herd.facing
            row["anchor_x"], row["anchor_y"] = row["centre_x"], row["centre_y"] = herd.at
        return state

    def fields(self) -> Iterator[tuple[str, NDArray[Any], Flags | None]]:
        for table, rows in (("soldier", self.bodies), ("soldier", self.minds), ("arrow", self.arrows)):
            for field in rows.dtype.names or ():
                if field not in _NOT_STATE:
                    yield (
                        (table, rows[field], _PACKED[field])
                        if field in _PACKED
                        else (f"{table}.{field}", rows[field], None)
                    )
        for field in layouts.HERD_STATE:
            yield f"herd.{field}", self.herds[field], None
        for word, name in enumerate(TALLIES):
            yield f"herd.{name}", self.tallies[:, word], None
        yield "troop.kills", self.kills.reshape(-1), None

    def columns(self) -> Iterator[tuple[str, NDArray[np.int32]]]:
        """The state by name, leaving out whatever is all zero: so a rule that is not in use leaves no trace."""
        for name, values, flags in self.fields():
            if not values.any():
                continue
            values = np.ascontiguousarray(values)
            if flags is None:
                yield name, values
                continue
            present = int(np.bitwise_or.reduce(values))
            for field, (shift, mask) in flags.spans.items():
                if present >> shift & mask:
                    yield f"{name}.{field}", flags.read(values, field)

    def digest(self) -> str:
        total = hashlib.sha256(f"{self.tick} {len(self.bodies)}".encode())
        for name, values in sorted(self.columns(), key=lambda column: column[0]):
            total.update(name.encode())
            total.update(values.astype("<i4", copy=False).data)
        return total.hexdigest()[:32]


def is_standing(bodies: NDArray[Any]) -> NDArray[np.bool_]:
    words = bodies["look"]
    on_field = layouts.LOOK.read(words, "presence") == c.ON_FIELD
    return np.asarray(on_field & (layouts.LOOK.read(words, "state") != c.DEATH))


def put(words: NDArray[np.int32], flags: Flags, **values: Any) -> NDArray[np.int32]:
    """The words with some fields replaced."""
    cleared = flags.pack(**dict.fromkeys(values, -1))
    return np.asarray((words.astype(np.uint32) & ~cleared | flags.pack(**values)).view(np.int32))
