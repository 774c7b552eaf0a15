"""The log of deaths: which soldier each kill goes to. It bears on no battle.

A kill goes to the troop with the best claim, and in a tie to the later troop. So men are compared by their *place* in
a list of all, sorted by troop: of those who tie, the last in the list is of the troop that has the kill.
"""

import numpy as np

from warherd._kernel.arithmetic import roll_of
from warherd._kernel.language import atomic_max, kernel, seldom
from warherd._rules.base import STREAM_KILLER, rule
from warherd._rules.declaring import Herds, counted, derived, kept, lookup, of_herds
from warherd._rules.tables import herds, inboxes, soldiers, tables
from warherd._scenario.plan import Plan
from warherd._schema.angles import Integers

# A claim leaves room in its word for only half of a place.
HALF_BITS = 11
HALF = (1 << HALF_BITS) - 1


@kept
def _ids_by_place(plan: Plan) -> Integers:
    if not plan.logs_deaths:
        return np.zeros(0, np.int64)
    numbers = {troop: number for number, troop in enumerate(plan.troops)}
    troops = [numbers[herd.side, herd.kind] for herd in plan.herds]
    return np.argsort(np.repeat(troops, np.diff(plan.offsets)), kind="stable")


def _shifts(plan: Plan, rows: Herds) -> Integers:
    order = np.argsort(rows["troop"], kind="stable")
    firsts = np.zeros(len(rows), np.int64)
    firsts[order] = np.cumsum(rows["count"][order]) - rows["count"][order]
    return firsts - plan.offsets[:-1]


DEATHS = rule.part("deaths", lambda plan, _: plan.logs_deaths)
DEATHS.columns(
    herds,
    roll_call=lookup("The id of the soldier at each place, if the world keeps a log of deaths.", _ids_by_place),
    place_shift=of_herds("soldiers", "From the id of one of its men to his place.", _shifts),
)
DEATHS.columns(
    soldiers,
    blamed=counted(
        "id + 1",
        "Who killed him or, while he lives, who last gave him a harmful effect; or 0.",
        lambda facts: (0, facts.plan.soldiers * facts.plan.logs_deaths),
    ),
)
DEATHS.columns(
    inboxes,
    place_high=derived("claim << 11 | half of a place", "Of the best claim to have killed him.", with_wound=True),
    place_low=derived("claim << 11 | half of a place", "Of the best claim to have killed him.", with_wound=True),
)


@kernel
def claim_of(h: int, striker: int, tick: int) -> int:
    """20 random bits."""
    return roll_of(herds[h].seed, tick, striker, STREAM_KILLER) >> 4


@kernel
def keeps_log(h: int) -> bool:
    return herds[h].roll_call != 0


@kernel
def place_of(h: int, number: int) -> int:
    """Of the soldier of herd h with this id."""
    return number + herds[h].place_shift


@kernel
def id_at(h: int, place: int) -> int:
    return tables[herds[h].roll_call + place]


@kernel
def note_claim(h: int, victim: int, striker: int, claim: int) -> None:
    if keeps_log(h):
        inbox = inboxes[herds[h].world_first + victim]
        atomic_max(inbox.place_high, (claim << HALF_BITS) | (place_of(h, striker) >> HALF_BITS))
        atomic_max(inbox.place_low, (claim << HALF_BITS) | (place_of(h, striker) & HALF))


@seldom
def _claimant(h: int, high: int, low: int, troop: int, tick: int) -> int:
    """If claims tied, the low half may be a loser's. Then the others are tried, until one fits the claim."""
    herd = herds[h]
    last = herd.world_herd + herd.world_herds - 1
    places = herds[last].first + herds[last].count - herd.world_first
    number = 0
    for tried in range(HALF + 1):
        number = id_at(h, min(((high & HALF) << HALF_BITS) | ((low - tried) & HALF), places - 1))
        is_of_troop = herds[soldiers[herd.world_first + number].herd].troop == troop
        if is_of_troop and claim_of(h, number, tick) == high >> HALF_BITS:
            break
    return number


@kernel
def blame_striker(i: int, h: int, troop: int, tick: int) -> None:
    """For one who dies of this tick's wounds, at the hands of a troop."""
    if keeps_log(h):
        soldiers[i].blamed = _claimant(h, inboxes[i].place_high, inboxes[i].place_low, troop, tick) + 1
