"""Where a rule's kernels can run, in the order of a tick. `i` is a soldier and `h` his herd.

None is called in a halted world. One with a result passes its first argument through each rule in turn. A kernel may
write its own soldier or, in a hook for each herd, its own herd. It reaches others through neighbour records and
atomics, and `races` refuses what would depend on their order.
"""
# mypy: disable-error-code="empty-body"

from warherd._kernel.arithmetic import Vec
from warherd._kernel.language import hook


@hook
def before_muster(h: int, tick: int) -> None:
    """For each herd, every tenth tick."""


@hook
def when_counted(h: int, first: int, end: int) -> None:
    """For a few soldiers of one herd at a time, to add what it wants of them to the herd's muster."""


@hook
def after_count(h: int) -> None:
    """For each herd, once its muster is added up."""


@hook
def when_scouting(i: int, h: int, tick: int) -> None:
    """For each living soldier at a muster, before he chooses where to go."""


@hook
def after_scouting(h: int, alive: int) -> None:
    """For each herd with anybody alive, just before its muster is cleared."""


@hook
def before_tick(h: int, tick: int) -> None:
    """For each herd."""


@hook
def may_rest(is_still: bool, i: int, h: int) -> bool:
    """For each living soldier at a muster: whether the rule can do without him until the next, unless he is wounded.

    Of the hooks that follow, one who rests has only `before_acting`, and no search of the neighbours finds him.
    """


@hook
def before_storming(i: int, h: int, tick: int) -> None:
    """Where there are works: for each soldier, living or not, before anybody climbs or falls."""


@hook
def before_acting(i: int, h: int, tick: int) -> None:
    """For each soldier, living or not."""


@hook
def his_step(step: int, i: int) -> int:
    """How far he can walk in a tick, given his kind's."""


@hook
def his_beat(passing: int, i: int) -> int:
    """How far his timer runs down in a tick, given the usual."""


@hook
def his_damage(damage: int, i: int, h: int) -> int:
    """Of his blow or shot, given his kind's."""


@hook
def his_chance(chance: int, i: int, h: int) -> int:
    """Of his blow or shot, given his kind's."""


@hook
def time_to_blow(timer: int, i: int, h: int) -> int:
    """His timer, when he has an enemy in reach. At 0 or less he strikes."""


@hook
def blow_struck(damage: int, i: int, h: int, n: int, hit: int, tick: int) -> int:
    """The damage of a blow at neighbour `n`, which is 0 for a miss. `hit` counts the victims of one swing."""


@hook
def blow_lands(damage: int, i: int, h: int, victims: int, offset: Vec, exposure: int) -> int:
    """The damage of a blow that hits one of the herd `victims`, at an offset, so far round from his front."""


@hook
def after_shot(i: int, h: int, tick: int) -> None:
    """He has loosed one, at his mark."""


@hook
def before_armor(damage: int, h: int, victims: int, weapon: int) -> int:
    """Any damage that herd `h` does to one of the herd `victims`, with one of WEAPONS."""


@hook
def after_armor(damage: int, h: int, victims: int, weapon: int) -> int:
    """The same, once `armor` has had its share."""


@hook
def damage_taken(damage: int, i: int, h: int) -> int:
    """What a hit does to soldier `i` as it lands. `h` is any herd of his world, and he may only be read."""


@hook
def after_hit(i: int, h: int, victim: int, damage: int, weapon: int) -> None:
    """His hit has landed on the soldier with this id, even if it did no damage. He may be dead by now."""


@hook
def after_step(i: int, h: int, is_full: bool) -> None:
    """He has walked a step of his own: a full one if nothing took more than half of it."""


@hook
def after_acting(stays: bool, i: int, h: int) -> bool:
    """For each living soldier: whether he is still on the field."""


@hook
def when_wounded(i: int, h: int, tick: int) -> None:
    """He has taken this tick's wounds and lives."""


@hook
def lives_on(lives: bool, i: int, h: int, tick: int) -> bool:
    """For each soldier whom this tick's wounds have not killed. A rule that kills him calls `die`."""


@hook
def when_killed(i: int, h: int, killer: int, tick: int) -> None:
    """He has died, at the hands of a troop."""


@hook
def after_wounds(i: int, h: int, tick: int) -> None:
    """For each soldier who lives at the end of a tick, wounded or not. His inbox is cleared next."""
