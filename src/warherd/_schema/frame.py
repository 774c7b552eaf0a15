"""One tick of a battle as it is seen. With `Scenery`, it is all that the renderer knows, live or recorded."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from warherd._schema.layout import Bits, Layout

MOTION_METRE = 8192
ODOMETER_METRE = 256

# The last tick's displacement, two's complement, in 1/MOTION_METRE m: subtract it to interpolate between ticks.
MOTION = Bits("motion", x=16, y=16)
# heading: in 1/TURN. state: a State. presence: a Presence. shooting: his ATTACK is a shot, not a blow.
# tint: of his effects that have a colour, the first, counted from 1 among the scenery's; or 0.
# rising: he is about to get up from the dead. His state is DEATH, and his age counts down to 0, when he stands.
# A body that has risen, or is rising, is shown by the row that it rises as. Its own row's presence is UNRAISED.
# impact: SHOT_DOWN, for one who died of arrows; or the force with which he is being thrown, from SOFTEST_THROW. A throw
# lasts TICKS_PER_FORCE for each unit of it and one more, and meanwhile his `swing` is how far that has come.
LOOK = Bits("look", heading=16, state=3, presence=2, shooting=1, routing=1, tint=5, rising=1, impact=3)
SHOT_DOWN, SOFTEST_THROW, HARDEST_THROW, TICKS_PER_FORCE = 1, 2, 7, 4
RISING_TICKS = 24  # at most
# age: ticks in his state, which stops at 65,535.
BADGE = Bits("badge", herd=16, age=16)
# odometer: distance walked in 1/ODOMETER_METRE m, wrapping, so that feet need not slide.
# swing: how far his next blow or shot has come, from 0 (one just landed) to 65,535 (it lands now).
BEAT = Bits("beat", odometer=16, swing=16)

# Positions are in 1/METRE m. The row is the soldier's id.
FRAME_SOLDIER = Layout("FrameSoldier", x="i32", y="i32", motion="u32", look="u32", badge="u32", beat="u32")

# Only a battle with works has these rows, one for each soldier.
# height: of his feet above the ground, in 1/NEAR_METRE m. rise: what the last tick added to that, two's complement.
LIFT = Bits("lift", height=16, rise=16)
# Of the ladder that he is on, or fell from less than SLIPPING_TICKS ago; or 0.
# top: its lift in 1/COARSE_METRE m. heading: toward the wall, in 1/256 turn. slipped: ticks since he fell.
RUNG = Bits("rung", top=8, heading=8, climbing=1, slipped=4)
SLIPPING_TICKS = 10
FRAME_LIFT = Layout("FrameLift", lift="u32", rung="u32")
COARSE_METRE = 8

# An arrow's `flown`. The lifts of its two ends are in 1/COARSE_METRE m.
FLOWN = Bits("flown", ticks=16, from_lift=8, to_lift=8)
# Its `flight`. projectile: one of PROJECTILES. heavy: an engine's, and not a man's. trace: 0, SMOKE or LADDER.
# blow: it is a blast, and only the force of a blow.
FLIGHT = Bits("flight", ticks=16, projectile=3, arc=1, heavy=1, trace=2, blow=1)
PROJECTILES = ("arrow", "bolt", "stone", "bullet", "fire")
SMOKE, LADDER = 1, 2
# A row is in use while its `flown` has fewer ticks than its `flight`.
# After the arrows' rows comes one for each soldier who can cause a blast, which shows his last. While it is seen, its
# `flight` is negative, with its radius in 1/NEAR_METRE m for ticks; `from` and `to` are its centre, and `flown` counts
# to BLAST_TICKS - 1.
BLAST_TICKS = 20
# Then come the traces. A gun's smoke hangs where it was fired, toward `to`, for SMOKE_TICKS. A ladder is `from` its
# climber's spot `to` a point before him: it goes up in RAISING_TICKS, and `flown` then stands still until he leaves it.
SMOKE_TICKS = 50
STREAK_TICKS = 4  # the flight of a shot that hits at once
# It starts to topple at TOPPLES_AT.
RAISING_TICKS, TOPPLES_AT, LADDER_TICKS = 14, 48, 74
FRAME_ARROW = Layout("FrameArrow", from_x="i32", from_y="i32", to_x="i32", to_y="i32", flown="i32", flight="i32")

# A herd of at most FEW_MEN has a `health`: the sum, over its living, of each one's share of his own in 1/WHOLE.
# It is UNKNOWN_HEALTH for a larger herd, and in a recording that lacks the column.
FEW_MEN, UNKNOWN_HEALTH = 10, -1
FRAME_HERD = Layout(
    "FrameHerd",
    x="i32",  # centre of the living
    y="i32",
    heading="i32",
    alive="i32",  # on the field
    fighting="i32",  # soldiers with an enemy in reach
    order="i32",  # an Order
    goal_x="i32",  # where MOVE or WITHDRAW leads
    goal_y="i32",
    target="i32",  # the herd that ATTACK names, or -1
    morale="i32",  # percent of its full morale; -1 if it never routs
    routing="i32",
    health="i32",
)


# A row for each of the scenery's sections. A tick is 0 until the thing has happened.
FRAME_SECTION = Layout(
    "FrameSection",
    damage="i32",  # percent of its health, rounded down
    broken_at="i32",  # the first tick at which it is rubble
    opened_at="i32",  # of a gate: when it last began to open for its own men
    shuts_at="i32",  # when it will begin to shut again, unless more come
)


@dataclass(frozen=True)
class OnDevice:
    """Rows in a storage buffer of the engine's device, valid until its next frame is taken."""

    buffer: Any
    count: int


@dataclass(frozen=True)
class Frame:
    tick: int
    soldiers: NDArray[Any] | OnDevice  # FRAME_SOLDIER
    arrows: NDArray[Any] | OnDevice  # FRAME_ARROW
    herds: NDArray[Any]  # FRAME_HERD: small, so always on the host
    lifts: NDArray[Any] | OnDevice = field(default_factory=lambda: FRAME_LIFT.zeros(0))  # none: all are on the ground
    # For each timer of the scenery's objectives, the tick from which its condition has held without a break, or 0.
    held_since: tuple[int, ...] = field(default=(), kw_only=True)
    sections: NDArray[Any] | None = field(default=None, kw_only=True)  # FRAME_SECTION. None: all are whole and shut

    @property
    def tables(self) -> tuple[NDArray[Any] | OnDevice, ...]:
        """Those that an engine exports, in a strip's order."""
        return self.soldiers, self.arrows, self.herds, self.lifts


class FrameStrip(NamedTuple):
    """The frames of ticks that follow each other, on the host. Each table is `[frame, row]`."""

    soldiers: NDArray[Any]
    arrows: NDArray[Any]
    herds: NDArray[Any]
    lifts: NDArray[Any]

    @property
    def frames(self) -> int:
        return len(self.herds)

    def part(self, start: int, stop: int) -> "FrameStrip":
        return FrameStrip(*(table[start:stop] for table in self))
