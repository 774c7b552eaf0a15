"""The passes over soldiers in stages, for vectors: those who do the same thing are listed, and then do it abreast."""

from collections.abc import Callable
from typing import NamedTuple

from warherd._kernel.language import Words, abreast, entry, kernel, name_of
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.grid import is_standing
from warherd._rules.core.wounds import tick_of
from warherd._rules.schedule import ACT, KEEP_AWAKE, NOTE_STIRRING, SCOUT, SETTLE, Pass
from warherd._rules.tables import herds, soldiers, tallies
from warherd._rules.tick.scouting import scout_alone
from warherd._rules.tick.soldier import (
    STAGE_ENGAGE,
    STAGE_STRIKE,
    STAGE_WALK,
    decide,
    engage,
    finish,
    may_act,
    may_settle,
    settle,
    strike,
)
from warherd._rules.tick.walking import go

MOST_LISTED = 1024  # their rows should stay in the cache from stage to stage
_LIST = MOST_LISTED + 16  # with room for a last vector
_LISTED, _ENGAGING, _STRIKING, _WALKING, THREAD_WORDS = (number * _LIST for number in range(5))
_SAMPLE = 32
_STAGE_SHIFT = 24
_SOLDIER_MASK = (1 << _STAGE_SHIFT) - 1

lists = Words("lists")  # THREAD_WORDS for each thread
Run = Callable[[int, int, int], None]  # takes the first item, the end, and the thread's first word of `lists`


def _for_listed(work: Callable[[int], None]) -> Callable[[int, int], None]:
    @abreast(f"{name_of(work)}_abreast", soldiers, "herd")
    def run(first: int, end: int) -> None:
        for place in range(first, end):
            work(lists[place])

    return run


def _staging_listed(work: Callable[[int], int]) -> Callable[[int, int], None]:
    """It notes each man's next stage beside his number."""

    @kernel
    def staged(i: int) -> int:
        return i | (work(i) << _STAGE_SHIFT)

    @abreast(f"{name_of(work)}_abreast", soldiers, "herd")
    def run(first: int, end: int) -> None:
        for place in range(first, end):
            lists[place] = staged(lists[place])

    return run


_decide_listed, _engage_listed = map(_staging_listed, (decide, engage))
_go_listed, _finish_listed, _strike_listed = map(_for_listed, (go, finish, strike))


class Ends(NamedTuple):
    """Of the lists for the later stages."""

    engaging: int
    striking: int
    walking: int


@kernel
def _hand_on(first: int, end: int, ends: Ends) -> Ends:
    """Add each man to the list for his next stage. It writes to all three, since a branch would be hard to guess."""
    engaging = ends.engaging
    striking = ends.striking
    walking = ends.walking
    for place in range(first, end):
        stage = lists[place] >> _STAGE_SHIFT
        i = lists[place] & _SOLDIER_MASK
        lists[place] = i
        lists[engaging] = i
        lists[striking] = i
        lists[walking] = i
        engaging += int(stage == STAGE_ENGAGE)
        striking += int(stage == STAGE_STRIKE)
        walking += int(stage == STAGE_WALK)
    return Ends(engaging, striking, walking)


@kernel
def _act_listed(own: int, end: int) -> None:
    _decide_listed(own, end)
    ends = _hand_on(own, end, Ends(own + _ENGAGING, own + _STRIKING, own + _WALKING))
    _engage_listed(own + _ENGAGING, ends.engaging)
    ends = _hand_on(own + _ENGAGING, ends.engaging, ends)
    _strike_listed(own + _STRIKING, ends.striking)
    _go_listed(own + _WALKING, ends.walking)
    _finish_listed(own, end)


@kernel
def _list_all(first: int, end: int, place: int) -> int:
    for i in range(first, end):
        lists[place + i - first] = i
    return place + end - first


@kernel
def _nothing(i: int, h: int, tick: int) -> None:
    pass


@kernel
def _lives(i: int) -> bool:
    return is_standing(soldiers[i].look)


@kernel
def _rests(i: int) -> bool:
    return soldiers[i].resting and _lives(i)


@kernel
def _may_change(i: int) -> bool:
    return may_act(i) or _lives(i)


def _herd_by_herd(
    each: Pass,
    is_wanted: Callable[[int], bool],
    run_listed: Callable[[int, int], None],
    for_all: Callable[[int, int, int], None] = _nothing,
) -> Run:
    @kernel
    def list_wanted(first: int, end: int, place: int) -> int:
        for i in range(first, end):
            lists[place] = i
            place += int(is_wanted(i))
        return place

    @kernel
    def run_herd(first: int, end: int, own: int) -> None:
        while first < end:
            stop = min(first + _SAMPLE, end)
            listed = list_wanted(first, stop, own)
            # Where nearly all are wanted, an idle lane now and then costs less than asking each man.
            is_dense = 8 * (listed - own) >= 7 * _SAMPLE
            while stop < end and listed <= own + MOST_LISTED - _SAMPLE:
                first = stop
                stop = min(first + own + MOST_LISTED - listed, end)
                listed = _list_all(first, stop, listed) if is_dense else list_wanted(first, stop, listed)
            run_listed(own, listed)
            first = stop

    @entry(each.name)
    def run(first: int, end: int, own: int) -> None:
        while first < end:
            h = soldiers[first].herd
            tick = tick_of(h)
            stop = min(end, herds[h].first + herds[h].count)
            if tick != c.NONE:
                for i in range(first, stop):
                    for_all(i, h, tick)
                if tallies[h].alive != 0:
                    run_herd(first, stop, own)
            first = stop

    return run


STAGED: dict[Pass, Run] = {
    ACT: _herd_by_herd(ACT, may_act, _act_listed, hooks.before_acting),
    SETTLE: _herd_by_herd(SETTLE, may_settle, _for_listed(settle)),
    SCOUT: _herd_by_herd(SCOUT, _lives, _for_listed(scout_alone)),
    NOTE_STIRRING: _herd_by_herd(NOTE_STIRRING, _may_change, _for_listed(NOTE_STIRRING.kernel)),
    KEEP_AWAKE: _herd_by_herd(KEEP_AWAKE, _rests, _for_listed(KEEP_AWAKE.kernel)),
}
