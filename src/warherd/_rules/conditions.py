"""Conditions, judged on the device just before each muster. A world halts when one starts an order, for the host."""

from typing import NamedTuple

from warherd._kernel.arithmetic import scaled
from warherd._kernel.language import kernel
from warherd._rules import condition_tables as t
from warherd._rules import constants as c
from warherd._rules.declaring import Herds, Rule, derived, lookup, of_herds, stored
from warherd._rules.tables import clauses, herds, tables, tallies, worlds
from warherd._rules.works import is_broken
from warherd._scenario.plan import Plan, Test
from warherd._schema import limits

ALIVE_BELOW, DEAD, ROUTING, ENGAGED, INSIDE, AFTER, BROKEN, ALL, ANY_OF = map(int, Test)
# The bits of a verdict: it holds now; time alone would make it hold; it is not yet out of the question.
HOLDS, COMING, POSSIBLE = 1, 2, 4
# The bits of a census, and of who is in a place.
ROUTS, AT_BLOWS, RISING, TO_COME = 1, 2, 4, 8
OURS_IN, THEIRS_IN = 1, 2
_SOME_TEAMS = 0, (1 << limits.MAX_SIDES) - 1


def _waits_for(plan: Plan, _: Herds) -> list[int]:
    return [0 if herd.when is None else herd.when + 1 for herd in plan.herds]


rule = Rule("conditions", revision=2, in_use=lambda plan: bool(plan.clauses), allows_rest=True)
rule.columns(
    herds,
    side=of_herds("side", "Its number in the world.", lambda plan, _: [herd.side for herd in plan.herds]),
    waits_for=of_herds("clause + 1", "What brings it on, or 0.", _waits_for),
    clause_count=of_herds("clauses", "In the world.", lambda plan, _: len(plan.clauses)),
    clause_table=lookup("A row for each clause.", t.clause_words),
    place_count=of_herds(
        "clauses", "Those with a place.", lambda plan, _: sum(bool(each.place) for each in plan.clauses)
    ),
    place_list=lookup("Their numbers.", t.place_words),
    objective_count=of_herds("objectives", "In the world.", lambda plan, _: len(plan.objectives)),
    objective_list=lookup("The clause and the team of each.", t.objective_words),
)
_STATE = {
    "since": stored(
        "tick", "From which it has held without a break, if it has `seconds`; or 0.", lambda facts: (0, facts.tick)
    ),
    "met_at": stored("tick", "When a whole `when` first held, or 0.", lambda facts: (0, facts.tick)),
    "sighted": derived("bits", "Who is in its place."),
    "verdict": derived("bits", "What the last judging made of it."),
}
STATE_WORDS = len(_STATE)
rule.columns(clauses, **_STATE)
rule.columns(
    tallies,
    at_blows=derived("flag", "Somebody was engaged at the end of this tick."),
    fallen_teams=stored("bits", "In a world's first herd: those that had fallen at the last judging.", _SOME_TEAMS),
)
rule.columns(
    worlds,
    side_alive=derived("soldiers", "For each side.", length=limits.MAX_SIDES),
    side_arrived=derived("soldiers", "For each side.", length=limits.MAX_SIDES),
    side_news=derived("bits", "For each side, those of all its herds' censuses.", length=limits.MAX_SIDES),
)


class Census(NamedTuple):
    alive: int
    arrived: int
    news: int


@kernel
def row_of(h: int, number: int) -> int:
    """A clause's first word of `tables`."""
    return herds[h].clause_table + number * t.CLAUSE_WORDS


@kernel
def state_of(h: int, number: int) -> int:
    """A clause's row of `clauses`."""
    return herds[h].clauses + number * STATE_WORDS


@kernel
def _census_of(h: int) -> Census:
    tally = tallies[h]
    alive = tally.alive
    arrived = alive + tally.dead + tally.fled
    news = ROUTS * int(herds[h].routing != 0 and alive != 0) | AT_BLOWS * tally.at_blows
    return Census(alive, arrived, news | RISING * int(tally.rising != 0) | TO_COME * int(arrived < herds[h].count))


@kernel
def _count_sides(first: int) -> None:
    world = worlds[first]
    for side in range(limits.MAX_SIDES):
        world.side_alive[side] = 0
        world.side_arrived[side] = 0
        world.side_news[side] = 0
    for h in range(first, first + herds[first].world_herds):
        census = _census_of(h)
        side = herds[h].side
        world.side_alive[side] += census.alive
        world.side_arrived[side] += census.arrived
        world.side_news[side] |= census.news


@kernel
def _verdict_on_soldiers(first: int, row: int, sighted: int) -> int:
    world = worlds[first]
    side = max(tables[row + t.SIDE], 0)
    census = Census(world.side_alive[side], world.side_arrived[side], world.side_news[side])
    if tables[row + t.HERD] != c.NONE:
        census = _census_of(first + tables[row + t.HERD])
    test = tables[row + t.TEST]
    value = tables[row + t.VALUE]
    if test == ALIVE_BELOW:
        is_below = census.alive < census.arrived - scaled(census.arrived, c.WHOLE - value)
        return POSSIBLE | (HOLDS | COMING) * int(is_below)
    is_so = sighted == OURS_IN
    if test == DEAD:
        is_so = census.arrived != 0 and census.alive == 0 and census.news & RISING == 0
    elif test != INSIDE:
        is_so = census.news & (ROUTS if test == ROUTING else AT_BLOWS) != 0
    if is_so == (value != 0):
        return HOLDS | COMING | POSSIBLE
    return POSSIBLE * int(census.alive != 0 or census.news & (RISING | TO_COME) != 0)


@kernel
def _verdict_on(first: int, number: int, ticks: int) -> int:
    """Before its `seconds` are heeded."""
    row = row_of(first, number)
    test = tables[row + t.TEST]
    if test == AFTER:
        due = tables[row + t.VALUE]
        return POSSIBLE | HOLDS * int(ticks >= due) | COMING * int(due <= herds[first].time_limit)
    if test < AFTER:
        return _verdict_on_soldiers(first, row, clauses[state_of(first, number)].sighted)
    verdict = HOLDS | COMING | POSSIBLE if test == ALL else 0
    parts = herds[first].clause_table + tables[row + t.LIST]
    for part in range(parts, parts + tables[row + t.LENGTH]):
        if test == BROKEN:
            verdict |= POSSIBLE | (HOLDS | COMING) * int(is_broken(first, tables[part]))
            continue
        other = clauses[state_of(first, tables[part])].verdict
        verdict = verdict & other if test == ALL else verdict | other
    return verdict


@kernel
def judge_conditions(first: int, ticks: int) -> bool:
    """Whether any was met that starts an order."""
    herd = herds[first]
    world = worlds[first]
    starts_orders = False
    _count_sides(first)
    for number in range(herd.clause_count):
        row = row_of(first, number)
        clause = clauses[state_of(first, number)]
        verdict = _verdict_on(first, number, ticks)
        wanted = tables[row + t.TICKS]
        if wanted != 0:
            since = clause.since if verdict & HOLDS != 0 and clause.since != 0 else ticks
            clause.since = since if verdict & HOLDS != 0 else 0
            verdict &= ~(HOLDS * int(ticks - since < wanted) | COMING * int(since + wanted > herd.time_limit))
        clause.verdict = verdict
        clause.sighted = 0
        if tables[row + t.ROLE] != 0 and clause.met_at == 0 and verdict & (HOLDS | COMING) != 0:
            if tables[row + t.ROLE] & ~(t.WINS * tallies[first].fallen_teams) != 0:
                world.busy = max(world.busy, ticks)
            if verdict & HOLDS != 0:
                clause.met_at = ticks
                starts_orders = starts_orders or tables[row + t.ROLE] & t.STARTS_ORDERS != 0
    for h in range(first, first + herd.world_herds):
        tallies[h].at_blows = 0
    return starts_orders


@kernel
def teams_with_objectives_met(first: int) -> int:
    """But for those that had fallen before this judging: a last man may still kill the king as he dies."""
    herd = herds[first]
    teams = 0
    for objective in range(herd.objective_count):
        row = herd.objective_list + 2 * objective
        teams |= int(clauses[state_of(first, tables[row])].met_at != 0) << tables[row + 1]
    return teams & ~tallies[first].fallen_teams


@kernel
def teams_with_hope(first: int, is_patient: bool) -> int:
    """Those that stand. A herd whose condition is not met counts only if `is_patient`, and while it may yet be."""
    teams = 0
    for h in range(first, first + herds[first].world_herds):
        herd = herds[h]
        census = _census_of(h)
        is_coming = census.arrived == 0 and herd.risen == 0
        if is_coming and herd.waits_for != 0:
            clause = clauses[state_of(first, herd.waits_for - 1)]
            is_coming = clause.met_at != 0 or (is_patient and clause.verdict & POSSIBLE != 0)
        teams |= int(is_coming or census.news & RISING != 0 or (census.alive != 0 and herd.routing == 0)) << herd.team
    return teams


@kernel
def note_fallen_teams(first: int) -> None:
    """Those that have been on the field, and now stand only by herds that wait for a condition, if at all."""
    came = 0
    for h in range(first, first + herds[first].world_herds):
        came |= int(_census_of(h).arrived != 0) << herds[h].team
    tallies[first].fallen_teams = came & ~teams_with_hope(first, False)
