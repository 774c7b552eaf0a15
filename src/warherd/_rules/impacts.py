"""What only drawing remembers of a hit: who is thrown by it, and who fell to arrows.

No rule reads any of it, and none of it is stored. So the dead of a battle that is loaded have no arrows in them.
"""

from warherd._kernel.arithmetic import clamped
from warherd._kernel.language import kernel, seldom
from warherd._rules import hooks
from warherd._rules.base import rule
from warherd._rules.declaring import Herds, derived, kept, lookup
from warherd._rules.tables import herds, inboxes, soldiers, tables
from warherd._scenario.plan import Plan
from warherd._scenario.spec import KindSpec
from warherd._schema.frame import HARDEST_THROW, SHOT_DOWN, SOFTEST_THROW, TICKS_PER_FORCE

_GIANTS_MASS = 10
HEAVY = 10 * _GIANTS_MASS  # as the column has it
_KILLING_FORCE = 4  # of a giant's blow or a blast, where the rules give no push
LEAST_PUSH = 3  # ticks. Less is only a stagger
CLOCK_BITS = 24
CLOCK_MASK = (1 << CLOCK_BITS) - 1


def _way_of_killing(stats: KindSpec) -> int:
    bow = stats.ranged
    if stats.splash or stats.on_death or (bow and bow.splash) or stats.mass >= _GIANTS_MASS:
        return _KILLING_FORCE
    return SHOT_DOWN if bow and bow.projectile in ("arrow", "bolt", "fire") else 0


@kept
def _ways_of_killing(plan: Plan) -> list[int]:
    return [_way_of_killing(plan.kinds[kind].stats) for _, kind in plan.troops]


def _is_needed(plan: Plan, rows: Herds) -> bool:
    return bool(rows["pushable"].any()) or any(_way_of_killing(kind.stats) for kind in plan.kinds)


IMPACTS = rule.part("impacts", _is_needed)
IMPACTS.columns(herds, ways_of_killing=lookup("For each troop, the `impact` of its kills.", _ways_of_killing))
IMPACTS.columns(
    soldiers,
    hurled=derived("a frame's `impact`", "Of the last hit that had one.").within("hurling", 3),
    hurled_at=derived("tick", "When it came. It wraps.").within("hurling", CLOCK_BITS),
)


@kernel
def ticks_flown(i: int, tick: int) -> int:
    return (tick - soldiers[i].hurled_at) & CLOCK_MASK


@kernel
def throw_ticks(i: int) -> int:
    return (soldiers[i].hurled + 1) * TICKS_PER_FORCE


@kernel
def is_thrown(i: int, tick: int) -> bool:
    return soldiers[i].hurled >= SOFTEST_THROW and ticks_flown(i, tick) < throw_ticks(i)


@kernel
def _force_of_push(i: int, h: int) -> int:
    ticks = inboxes[i].push >> 8 if herds[h].pushable != 0 else 0
    return 0 if ticks < LEAST_PUSH else clamped(ticks // TICKS_PER_FORCE + 1, SOFTEST_THROW, HARDEST_THROW)


@seldom
def _note_impact(i: int, impact: int, tick: int) -> None:
    """One who is in the air comes down first."""
    if not is_thrown(i, tick):
        soldiers[i].hurled = impact
        soldiers[i].hurled_at = tick & CLOCK_MASK


@IMPACTS.runs(hooks.when_wounded)
def note_push(i: int, h: int, tick: int) -> None:
    force = _force_of_push(i, h)
    if force != 0:
        _note_impact(i, force, tick)


@IMPACTS.runs(hooks.when_killed)
def note_death(i: int, h: int, killer: int, tick: int) -> None:
    way = tables[herds[h].ways_of_killing + killer] if herds[h].ways_of_killing != 0 else 0
    # An archer's knife leaves no arrow, and a giant is too heavy to throw.
    is_plain = soldiers[i].engaged if way == SHOT_DOWN else herds[h].mass >= HEAVY or herds[h].step == 0
    _note_impact(i, max(_force_of_push(i, h), 0 if is_plain else way), tick)
