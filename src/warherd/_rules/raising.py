"""Raising the dead. A body stays where it is, among its side's dead, and a row that was kept for it comes to life.

That row is in the raiser's herd of the raised, so a soldier never changes his herd, and nobody writes another's row.
"""

import numpy as np

from warherd._kernel.arithmetic import roll_of
from warherd._kernel.language import atomic_add, kernel
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.base import some_of_herd
from warherd._rules.core.wounds import note_action
from warherd._rules.declaring import Facts, Rule, kept, lookup, of_herds, stored
from warherd._rules.quantities import chance
from warherd._rules.tables import herds, look, soldiers, tables, tallies, worlds
from warherd._scenario.checking import folded
from warherd._scenario.plan import Plan, ticks
from warherd._scenario.risen import raised_by
from warherd._schema import limits
from warherd._schema.angles import Integers
from warherd._schema.errors import InputError

JOINS, DELAY, CHANCE, RAISER_WORDS = range(4)
_LONGEST_WAIT = limits.MAX_DURATION * c.SECOND + c.MUSTER_TICKS


@kept
def _raiser_words(plan: Plan) -> list[tuple[int, int, int]]:
    risen = {(herd.side, folded(plan.kinds[herd.kind].name)): h for h, herd in enumerate(plan.herds) if herd.risen}
    rows = []
    for side, kind in plan.troops:
        raises, joins = plan.kinds[kind].stats.raises, risen.get((side, raised_by(plan.kinds[kind]) or ""))
        rows.append((joins, max(ticks(raises.delay), 1), chance(raises.chance)) if raises and joins else (0, 0, 0))
    return rows


@kept
def _bodies(plan: Plan) -> Integers:
    risen = plan.herds[len(plan.listed_herds) :]
    if not risen:
        return np.zeros(0, np.int64)
    teams = np.repeat(*np.array([(herd.team, herd.count) for herd in plan.listed_herds]).T)
    return np.concatenate([np.flatnonzero(teams != herd.team) for herd in risen])


rule = Rule("raising", revision=1, in_use=lambda plan: plan.herds[-1].risen, allows_rest=True)
STREAM_RAISING = rule.stream(11)
rule.columns(
    herds,
    risen=of_herds("flag", "It is a herd of the raised.", lambda plan, _: [herd.risen for herd in plan.herds]),
    first_risen=of_herds("id", "The first row that is kept for the raised.", lambda plan, _: plan.listed_soldiers),
    raisers=lookup("For each troop: the herd that its victims join, their delay and their chance.", _raiser_words),
    bodies=lookup("For each row that is kept, the id of the body that it is for.", _bodies),
)
rule.columns(
    soldiers,
    rises_at=stored("tick", "The muster by which his body is up, or 0.", lambda facts: (0, facts.tick + _LONGEST_WAIT)),
    rises_in=stored("herd", "The one that it joins.", lambda facts: (0, len(facts.herds) - 1)),
)
rule.columns(tallies, rising=stored("soldiers", "The dead who are about to rise in it.", some_of_herd))


@rule.check
def _the_rising_are_counted(facts: Facts) -> None:
    waiting = facts.column("soldier.rises_in")[facts.column("soldier.rises_at") > facts.tick]
    if (np.bincount(waiting, minlength=len(facts.herds)) != facts.column("herd.rising")).any():
        raise InputError("herd.rising does not agree with the dead")


@rule.runs(hooks.when_killed)
def claim_body(i: int, h: int, killer: int, tick: int) -> None:
    herd = herds[h]
    if herd.raisers == 0 or herd.risen != 0:
        return
    raiser = herd.raisers + killer * RAISER_WORDS
    joins = herd.world_herd + tables[raiser + JOINS]
    is_raised = roll_of(herd.seed, tick, i - herd.world_first, STREAM_RAISING) < tables[raiser + CHANCE]
    if is_raised and herds[joins].team != herd.team:
        # Those who look about them at a muster count on nobody appearing before the next.
        due = (tick + tables[raiser + DELAY]) // c.MUSTER_TICKS * c.MUSTER_TICKS + c.MUSTER_TICKS
        soldiers[i].rises_at = due
        soldiers[i].rises_in = joins - herd.world_herd
        atomic_add(tallies[joins].rising, 1)
        atomic_add(worlds[h].standing[herds[joins].team], 1)
        note_action(h, due - 1)


@kernel
def body_for(i: int, h: int) -> int:
    """The dead man who is to rise as this row, or NONE."""
    herd = herds[h]
    if herd.risen == 0 or soldiers[i].presence != c.UNRAISED:
        return c.NONE
    body = herd.world_first + tables[herd.bodies + i - herd.world_first - herd.first_risen]
    return body if soldiers[body].rises_in == h - herd.world_herd else c.NONE


@rule.runs(hooks.before_acting)
def rise(i: int, h: int, tick: int) -> None:
    if herds[h].risen == 0 or (tick + 1) % c.MUSTER_TICKS != 0:
        return
    body = body_for(i, h)
    if body == c.NONE or soldiers[body].rises_at != tick + 1:
        return
    me = soldiers[i]
    me.x = soldiers[body].x
    me.y = soldiers[body].y
    me.aim_x = me.x
    me.aim_y = me.y
    me.look = look.with_presence(soldiers[body].heading, c.ON_FIELD)
    me.health = herds[h].health
    me.timer = herds[h].windup
    me.since = tick
    me.loose = True
    me.jostled = True
    me.resting = False
    atomic_add(tallies[h].rising, -1)
    atomic_add(tallies[h].alive, 1)
