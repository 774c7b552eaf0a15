"""The start and the end of a tick, and the end of the battle."""

from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.conditions import judge_conditions, note_fallen_teams, teams_with_hope, teams_with_objectives_met
from warherd._rules.core.wounds import tick_of
from warherd._rules.sieges import crumble
from warherd._rules.tables import counters, herds, tables, tallies, totals, worlds
from warherd._rules.works import has_works

STALEMATE_TICKS = 60 * c.SECOND


@kernel
def start_tick(h: int) -> None:
    if h == 0:
        counters[c.CURSOR] = 0
    tick = tick_of(h)
    if tick == c.NONE:
        return
    if tick % c.SECOND == 0:
        tally = tallies[h]
        tally.history[tick // c.SECOND % c.HISTORY_SAMPLES] = tally.alive
    if has_works(h) and h == herds[h].world_herd:
        crumble(h, tick)
    hooks.before_tick(h, tick)


@kernel
def manner_of_defeat(first: int, standing: int) -> int:
    """A rout if any of the beaten got away with their lives. UNDECIDED while a dead man's blast is still to come."""
    reason = c.ANNIHILATION
    for h in range(first, first + herds[first].world_herds):
        tally = tallies[h]
        if tally.fuses > 0:
            return c.UNDECIDED
        if (standing >> herds[h].team) & 1 == 0 and tally.alive + tally.fled != 0:
            reason = c.ROUT
    return reason


@kernel
def _only_one_of(teams: int) -> int:
    """Counted from 1, or 0 if these bits are of no team or of several."""
    winner = 0
    while teams >> winner != 0 and teams & (teams - 1) == 0:
        winner += 1
    return winner


@kernel
def _decide(first: int, ticks: int) -> None:
    herd = herds[first]
    world = worlds[first]
    is_stalemate = ticks - world.busy >= STALEMATE_TICKS
    standing = 0
    for team in range(herd.teams):
        standing |= int(world.standing[team] != 0) << team
    is_last = is_stalemate or ticks >= herd.time_limit
    is_judging = ticks % c.MUSTER_TICKS == 0
    if herd.clause_count != 0 and (is_judging or is_last):
        standing = teams_with_hope(first, not is_last)
    winners = 0
    if herd.objective_count != 0 and is_judging:
        winners = teams_with_objectives_met(first)
        note_fallen_teams(first)
    reason = c.OBJECTIVE if winners != 0 else c.UNDECIDED
    # So that a king's death wins as an objective, even if he was the last of his men.
    may_end = herd.objective_count == 0 or is_judging or is_last
    is_over = standing == 0 or (herd.teams > 1 and standing & (standing - 1) == 0)
    if reason == c.UNDECIDED and is_over and may_end:
        reason = manner_of_defeat(first, standing)
        winners = standing if reason != c.UNDECIDED else 0
        if herd.clause_count != 0:
            winners &= teams_with_hope(first, False)
    if reason == c.UNDECIDED and is_last:
        reason = c.STALEMATE if is_stalemate else c.TIME_LIMIT
    if reason != c.UNDECIDED:
        world.winner = _only_one_of(winners)
        world.reason = reason
        world.now = c.NONE


@kernel
def judge(w: int) -> None:
    """Count the tick. If the host is needed, halt the world, so that it is found there however far the rest ran on."""
    first = tables[totals[0].first_herds + w]
    world = worlds[first]
    if world.now == c.NONE:
        return
    ticks = world.now + 1
    world.now = ticks
    world.ticks = ticks
    if herds[first].clause_count != 0 and ticks % c.MUSTER_TICKS == 0 and judge_conditions(first, ticks):
        world.now = c.NONE
    if world.reason == c.UNDECIDED:
        _decide(first, ticks)
