"""What a scenario's objectives ask of a team: places to hold, enemies to kill, and friends to keep."""

from dataclasses import dataclass, field, replace

from warherd._general.spots import M, Spot, middle
from warherd._scenario.aims import clauses_within
from warherd._scenario.plan import Clause, Place, Plan, Test


@dataclass(frozen=True)
class Prize:
    """A place that wins the battle for somebody."""

    at: Spot
    radius: int
    is_ours: bool  # or else it need only be denied to the enemy
    herd: int | None  # the one that must be in it, if any
    after: frozenset[int] = frozenset()  # enemy herds that must be beaten too
    others: tuple["Prize", ...] = ()  # places that must be held with it


@dataclass
class Aims:
    prizes: list[Prize] = field(default_factory=list)
    quarries: set[int] = field(default_factory=set)  # enemy herds
    wards: set[int] = field(default_factory=set)  # its own, whose fall would lose the battle
    gains_by_waiting: bool = False
    loses_by_waiting: bool = False


def aims_of(plan: Plan, team: int) -> Aims:
    aims = Aims()
    for objective in plan.objectives:
        is_ours = plan.team_of[objective.side] == team
        clauses, known = [plan.clauses[number] for number in clauses_within(plan, objective.clause)], len(aims.prizes)
        needed = [clauses[-1], *(plan.clauses[part] for part in clauses[-1].parts if clauses[-1].test == Test.ALL)]
        if any(max(each.ticks, each.value * (each.test == Test.AFTER)) > plan.time_limit for each in needed):
            continue  # it cannot be met in time
        for clause in clauses:
            _take_in(aims, plan, team, clause, is_ours)
        if is_ours and clauses[-1].test == Test.ALL:
            after = frozenset(h for each in clauses if not each.place for h in _enemies_named(plan, team, each))
            its = aims.prizes[known:]
            others = {prize: tuple(each for each in its if each != prize) for prize in its}
            aims.prizes[known:] = [replace(prize, after=after, others=others[prize]) for prize in its]
    return aims


def _enemies_named(plan: Plan, team: int, clause: Clause) -> list[int]:
    return [
        h for h, herd in enumerate(plan.herds) if herd.team != team and (h == clause.herd or herd.side == clause.side)
    ]


def _take_in(aims: Aims, plan: Plan, team: int, clause: Clause, is_ours: bool) -> None:
    if clause.test == Test.AFTER and clause.value <= plan.time_limit:
        aims.gains_by_waiting |= is_ours
        aims.loses_by_waiting |= not is_ours
    if clause.herd is None and clause.side is None:
        return
    is_about_us = team == (plan.team_of[clause.side or 0] if clause.herd is None else plan.herds[clause.herd].team)
    if clause.place:
        if is_about_us == is_ours:
            aims.prizes.append(Prize(*_disc(clause.place), is_ours, clause.herd if is_ours else None))
    elif clause.herd is not None and clause.test != Test.ENGAGED:
        wants_harm = bool(clause.value) == is_ours
        if wants_harm != is_about_us:
            (aims.wards if is_about_us else aims.quarries).add(clause.herd)


def _disc(place: Place) -> tuple[Spot, int]:
    if place.circle:
        x, y, radius = (value >> 8 for value in place.circle)
        return Spot(x, y), radius
    corners = [Spot(x >> 8, y >> 8) for x, y in place.outline]
    centre = middle((corner, 0) for corner in corners)
    return centre, max(M, *(centre.distance(corner) for corner in corners))
