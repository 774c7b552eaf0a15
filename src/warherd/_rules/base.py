"""The base rule: standing, walking, blows, wounds and the end. Its kernels are those of `core` and `tick`.

"Fine" is 1/METRE m and "narrow" 1/NEAR_METRE m. Health is in 1/HEALTH_POINT of a point, and a heading in 1/TURN.
"""

from typing import Any

import numpy as np

from warherd._kernel.semantics import MOST
from warherd._rules import constants as c
from warherd._rules import sizes
from warherd._rules.declaring import (
    ANY,
    Facts,
    Herds,
    Rule,
    counted,
    derived,
    kept,
    lookup,
    of_herds,
    of_kind,
    stored,
    stored_flag,
)
from warherd._rules.quantities import chance, extreme_factor, for_each_herd, points, timer
from warherd._rules.tables import herds, inboxes, musters, neighbours, soldiers, tallies, totals, worlds
from warherd._scenario.plan import Plan, steps
from warherd._scenario.spec import KindSpec
from warherd._schema import limits
from warherd._schema.enums import Order, Presence, State
from warherd._schema.errors import InputError

rule = Rule("base", revision=3, in_use=lambda plan: True, allows_rest=True)
BULK = rule.part("bulk", lambda _, rows: rows["bulky"].any())
# Whichever way effects work, so that a sweep of their damage needs one compile.
HEALING = rule.part("healing", lambda plan, rows: plan.effects or (rows["regeneration"] | rows["lifesteal"]).any())
FRIENDLY_FIRE = rule.part("friendly fire", lambda plan, rows: plan.effects or rows["splashes"].any())

STREAM_TIE, STREAM_BLOW, STREAM_KILLER, STREAM_WRIGGLE, STREAM_QUIRK = map(rule.stream, (1, 2, 3, 4, 5))
STREAM_CLEAVE = rule.stream(16, count=7)

HEADINGS, FLAG = (0, c.TURN - 1), (0, 1)
FINE, NARROW = (-c.FINE_LIMIT, c.FINE_LIMIT), (-c.NARROW_LIMIT, c.NARROW_LIMIT)
_SHORTEST_REACH = 28  # the shortest probe, and the margin between the smallest cores
_LEAST_ALARM = 6 * c.NEAR_METRE
_EARSHOT = 3 * c.NEAR_METRE  # beyond the enemy's reach, so that his victim has help
_MOST_ON_ONE_SPOT = 64  # in a cell that is narrower than the smallest soldier


def within_field(facts: Facts, axis: int) -> tuple[int, int]:
    return -facts.plan.ground.half_size[axis], facts.plan.ground.half_size[axis]


def some_of_herd(facts: Facts) -> tuple[int, Any]:
    return 0, facts.herds["count"]


def arrived(facts: Facts) -> Any:
    return facts.column("herd.alive") + facts.column("herd.dead") + facts.column("herd.fled")


def _standing(facts: Facts) -> Any:
    return (facts.column("soldier.presence") == c.ON_FIELD) & (facts.column("soldier.state") != c.DEATH)


def _longest_timer(facts: Facts) -> Any:
    return np.maximum.reduce([facts.of_his_herd(each) for each in ("interval", "shot_interval", "windup")])


def _windup(stats: KindSpec) -> int:
    return timer(min(0.3, stats.attack_interval, stats.ranged.interval if stats.ranged else 1))


def _alarms(_: Plan, rows: Herds) -> Any:
    """No enemy can strike from further off than a man notices."""
    arms = np.where(rows["damage"], rows["radius"] + rows["reach"], 0)
    longest = {team: arms[rows["team"] != team].max(initial=0) for team in np.unique(rows["team"])}
    return np.maximum(rows["radius"] + [longest[team] for team in rows["team"]] + _EARSHOT, _LEAST_ALARM)


def _hastiest(plan: Plan, rows: Herds) -> Any:
    factors = np.array(for_each_herd(plan, lambda kind: extreme_factor(plan, kind, "speed", max)))
    return np.minimum(rows["step"] * factors // c.WHOLE, c.MOST_STEP)


def _troops(plan: Plan) -> list[int]:
    numbers = {troop: number for number, troop in enumerate(plan.troops)}
    return [numbers[herd.side, herd.kind] for herd in plan.herds]


# A soldier is two records in two buffers, so that a pass that needs only the first does not read the second.
rule.columns(
    soldiers,
    "bodies",
    x=stored("fine", "East of the field's centre.", lambda facts: within_field(facts, 0)),
    y=stored("fine", "North of the field's centre.", lambda facts: within_field(facts, 1)),
    herd=derived("h", "His herd, which never changes."),
    # These five are a frame's `look`, bit for bit.
    heading=stored("heading", "The way that he faces.", ANY).within("look", 16),
    state=stored("State", "What he is seen doing.", (0, max(State))).within("look", 3),
    presence=stored("Presence", "Whether he is on the field.", (0, max(Presence))).within("look", 2),
    shooting=stored_flag("look", "His attack is a shot, not a blow."),
    routing=stored_flag("look", "He is seen to run away."),
    stall=stored("ticks", "How long he has run on the spot.", ANY).within("look", 2),
    settled=stored_flag("look", "He stands where he should."),
    blocked=stored_flag("look", "He waits for room."),
    pain=stored("ticks", "Until he can flinch again.", ANY).within("look", 5),
    health=stored("health", "What he has left.", lambda facts: (_standing(facts), facts.of_his_herd("health"))),
    timer=stored(
        "1/TIMER_TICK", "Until his next blow or shot.", lambda facts: (0, 2 * _longest_timer(facts) + c.TIMER_TICK)
    ),
    since=stored("tick", "When the state that he shows began.", lambda facts: (0, facts.tick)),
    seat=derived("count", "His number within his cell of the grid.").within("scratch", 20),
    likely=derived("1/4 m", "How near an enemy is likely to be, or 0. He searches there first.").within("scratch", 4),
    calm=derived("flag", "No enemy can come in reach before the next muster.").within("scratch", 1),
    plain=derived("flag", "No bulky soldier can come near before the next muster.").within("scratch", 1),
    moved=derived("flag", "He took a step in this tick.").within("scratch", 1),
    resting=derived("flag", "The ticks and the grid leave him out: he is at rest, or not standing.").within(
        "scratch", 1
    ),
)
rule.columns(
    soldiers,
    "minds",
    motion=derived(
        "pair of 8 fine", "His last step, for drawing. Between his stages, the stride that a fighter wants."
    ),
    veers_left=stored_flag("route", "The side to which he last stepped."),
    engaged=stored_flag("route", "He had an enemy in reach, whatever he shows."),
    foe=stored("id + 1", "The enemy whom he watches, or 0.", lambda facts: (0, facts.plan.soldiers)).within("grip", 24),
    backing=stored("1/16 of his mass", "What the ranks behind add to his weight.", ANY).within("grip", 7),
    jostled=stored_flag("grip", "He is to give way to those who press on him."),
    odometer=stored("narrow", "How far he has walked, wrapping, for drawing.", ANY).within("wear", 16),
)
rule.columns(
    inboxes,
    blows=derived("OVERKILL | health << 1 | JOSTLED", "The sum of his wounds, and two flags.", with_wound=True),
    killer=derived("claim << 10 | troop", "The best claim to have killed him, or 0 if he is unhurt.", with_wound=True),
)
rule.columns(
    neighbours,
    x_radius=derived("narrow << 10 | narrow", "His x, and his radius; none if he fell in the last tick."),
    team=derived("team", "His team. His narrow y fills the word from bit 10.").within("manner", 4),
    running=derived("flag", "His state is Run.").within("manner", 1),
    settled=derived("flag", "He stands where he should.").within("manner", 1),
    engaged=derived("flag", "He has an enemy in reach.").within("manner", 1),
    backed=derived("flag", "He has some backing.").within("manner", 1),
    blocked=derived("flag", "He waits for room.").within("manner", 1),
    id=derived("id", "Who he is.").within("identity", 24),
    heading=derived("1/256 turn", "The way that he faces.").within("identity", 8),
    weight=derived("1/10 man", "With his backing. The most that fits if he cannot move.").within("build", 17),
    step=derived("narrow", "His kind's, rounded up.").within("build", 10),
)

# A herd's row repeats its kind's and its world's constants, which saves two lookups.
rule.columns(
    herds,
    health=of_kind("health", "At the start.", lambda stats: points(stats.health)),
    step=of_kind("fine", "In a tick.", lambda stats: steps(stats.speed / c.SECOND)),
    radius=of_kind("narrow", "Of a body.", lambda stats: min(round(stats.radius * c.NEAR_METRE), 1023)),
    mass=of_kind("1/10 man", "His own weight in a push.", lambda stats: round(stats.mass * 10)),
    damage=of_kind("health", "Of a blow.", lambda stats: points(stats.damage)),
    reach=of_kind("narrow", "Of a blow.", lambda stats: max(round(stats.reach * c.NEAR_METRE), _SHORTEST_REACH)),
    interval=of_kind("1/TIMER_TICK", "Between blows.", lambda stats: timer(stats.attack_interval)),
    windup=of_kind("1/TIMER_TICK", "Before the first blow or shot.", _windup),
    hit_chance=of_kind("1/CERTAIN", "Of a blow.", lambda stats: chance(stats.hit_chance)),
    unarmored=of_kind("1/WHOLE", "The damage that armour lets by.", lambda stats: c.WHOLE - round(stats.armor * 100)),
    is_stolid=of_kind("flag", "A heavy engine never flinches.", lambda s: (s.siege or 0) >= 1 and s.mass >= 10),
    count=of_herds("soldiers", "At the start.", lambda plan, _: [herd.count for herd in plan.herds]),
    team=of_herds("team", "Its number in the world.", lambda plan, _: [herd.team for herd in plan.herds]),
    hastiest=of_herds("fine", "His step under all the effects that quicken him.", _hastiest),
    kind=of_herds("kind", "Its number in the world.", lambda plan, _: [herd.kind for herd in plan.herds]),
    troop=of_herds("troop", "Its pair of side and kind, by which kills are counted.", lambda plan, _: _troops(plan)),
    world_herds=of_herds("herds", "In the world.", lambda plan, _: len(plan.herds)),
    teams=of_herds("teams", "In the world.", lambda plan, _: len(plan.teams)),
    troops=of_herds("troops", "In the world.", lambda plan, _: len(plan.troops)),
    time_limit=of_herds("tick", "When the battle ends undecided.", lambda plan, _: plan.time_limit),
    half_x=of_herds("fine", "From the centre to the east edge.", lambda plan, _: plan.ground.half_size[0]),
    half_y=of_herds("fine", "From the centre to the north edge.", lambda plan, _: plan.ground.half_size[1]),
)
BULK.columns(herds, bulky=of_herds("flag", "Far larger or faster than most.", lambda _, rows: sizes.bulky_herds(rows)))
rule.columns(
    herds,
    top_step=of_herds("fine", "The most that he moves in a tick, pushed or not.", lambda _, rows: sizes.paces(rows)),
    alarm=of_herds("narrow", "How far off a man who keeps a place notices blows.", _alarms),
    plain_radius=of_herds("narrow", "The most, but for the bulky.", lambda _, r: r["radius"][r["bulky"] == 0].max()),
    bulky_radius=of_herds("narrow", "The most in the world.", lambda _, rows: rows["radius"].max()),
    plain_step=of_herds("fine", "The most, but for the bulky.", lambda _, r: sizes.paces(r)[r["bulky"] == 0].max()),
    bulky_step=of_herds("fine", "The most in the world.", lambda _, rows: sizes.paces(rows).max()),
    cell_shift=of_herds("bits", "A cell of the grid is 1 << this, narrow.", lambda _, rows: sizes.cell_shift(rows)),
    cell_mask=of_herds("cells", "The world's share of the grid, less 1.", lambda plan, _: sizes.cells(plan) - 1),
    cell_spread=of_herds("bits", "From a hash to a chunk.", lambda p, _: 33 - (sizes.cells(p) // c.CHUNK).bit_length()),
    levels=lookup("The levels of the coarse map.", sizes.level_words),
    top_level=of_herds("level", "The coarsest.", lambda plan, _: len(sizes.level_words(plan)) // len(sizes.LEVEL) - 1),
    # These depend on the seed, or on the world's slot, and are set when worlds are packed.
    seed=derived("bits", "The world's seed, scrambled."),
    first=derived("i", "Its first soldier."),
    world_first=derived("i", "The world's first soldier."),
    world_herd=derived("h", "The world's first herd."),
    counts=derived("word of counters", "The world's part of the counts of cells."),
    starts=derived("word of grid", "The world's part of the starts of cells."),
    world=derived("word of counters", "The world's row of `worlds`."),
    tally=derived("word of counters", "Its row of `tallies`."),
    muster=derived("word of counters", "Its row of `musters`."),
    kills=derived("word of counters", "The world's kills, by the killer's troop and then the victim's."),
    clauses=derived("word of counters", "The world's first row of `clauses`."),
    squares=derived("word of counters", "The world's coarse map."),
    sightings=derived("word of counters", "For each of the world's waypoints, a man of each team near it."),
    order=stored("Order", "What it was last told, but for its stance.", (0, Order.WITHDRAW)),
    heading=stored("heading", "The way that it faces.", HEADINGS),
    goal_heading=stored("heading", "The way to face when it gets there.", HEADINGS),
    # What the last muster found.
    centre_x=stored("fine", "The mean of the living.", FINE),
    centre_y=stored("fine", "The mean of the living.", FINE),
    west=stored("narrow", "The box round the living.", NARROW),
    south=stored("narrow", "The box round the living.", NARROW),
    east=stored("narrow", "The box round the living.", NARROW),
    north=stored("narrow", "The box round the living.", NARROW),
    course=stored("heading", "Toward the enemy.", HEADINGS),
    gap=stored("narrow", "To the nearest enemy that any man saw, or FAR.", (0, c.FAR)),
    fighting=stored("soldiers", "Those who had an enemy in reach.", some_of_herd),
    running=stored("soldiers", "Those whose state was Run.", some_of_herd),
    wiped_out=stored("flag", "All are dead or fled.", FLAG),
    noted_x=stored("fine", "Its centre when it last put off a stalemate by moving.", FINE),
    noted_y=stored("fine", "Its centre when it last put off a stalemate by moving.", FINE),
    noted_span=stored("narrow", "Its box's width and depth together, then.", (0, 4 * c.NARROW_LIMIT)),
)
rule.columns(
    tallies,
    alive=stored("soldiers", "Those living on the field.", some_of_herd),
    dead=stored("soldiers", "Those killed.", some_of_herd),
    fled=stored("soldiers", "Those who ran off the field.", some_of_herd),
    history=derived("soldiers", "The living at each of the last whole seconds, in a ring.", length=c.HISTORY_SAMPLES),
)
# The box and the nearness are maxima, so that they can start from zero.
rule.columns(
    musters,
    x=derived("fine", "How far the mean of the living has moved, added up in shares."),
    y=derived("fine", "How far the mean of the living has moved, added up in shares."),
    west=derived("narrow", "FAR less the least x."),
    south=derived("narrow", "FAR less the least y."),
    east=derived("narrow", "FAR plus the most x."),
    north=derived("narrow", "FAR plus the most y."),
    fighting=derived("soldiers", "Those with an enemy in reach."),
    running=derived("soldiers", "Those whose state is Run."),
    sighted=derived("soldiers", "Those who have a foe, and a way to him."),
    roundabout=derived("soldiers", "Those of them whose way is not straight."),
    nearness=derived("narrow", "FAR less the least distance from any man to his enemy."),
    way_x=derived("1/WAY_UNIT", "The sum of the directions from each man to his enemy."),
    way_y=derived("1/WAY_UNIT", "The sum of the directions from each man to his enemy."),
)
rule.columns(
    worlds,
    now=derived("tick", "The one being fought, or NONE while the world is halted on its result."),
    ticks=derived("ticks", "How many have been fought."),
    reason=derived("reason", "Why the battle ended, or UNDECIDED."),
    winner=derived("team + 1", "Who won, or 0."),
    busy=derived("tick", "The last at which anything happened, or is due to."),
    cut_short=derived("flag", "The adapter ended a shader's loops early. Only the first world's is set."),
    standing=derived(
        "soldiers", "For each team, those who live or are yet to come, and do not rout.", length=limits.MAX_SIDES
    ),
)
HEALING.columns(soldiers, healed=counted("health", "All that he has regained, or the most that fits.", (0, MOST)))
FRIENDLY_FIRE.columns(tallies, friendly_fire=counted("soldiers", "Those killed by their own team.", some_of_herd))
FRIENDLY_FIRE.columns(
    herds, troop_teams=lookup("Each troop's team.", kept(lambda plan: [plan.team_of[side] for side, _ in plan.troops]))
)
rule.columns(
    totals,
    soldiers=derived("soldiers", "In all worlds."),
    herds=derived("herds", "In all worlds."),
    worlds=derived("worlds", "That share the buffers."),
    chunks=derived("chunks", "Of the grid, in all worlds."),
    first_herds=derived("word of tables", "A list of each world's first herd."),
    counts=derived("word of counters", "How many soldiers each cell of the grid is to hold."),
    starts=derived("word of grid", "The first neighbour of each cell, and after each chunk the end of its last."),
)


@rule.check
def _bodies_stand_apart(facts: Facts) -> None:
    """A heap of them would take each tick for ever."""
    x, y = (facts.column(f"soldier.{axis}")[_standing(facts)].astype(np.int64) >> 13 for axis in "xy")
    if len(x) and np.unique((x << 32) + y, return_counts=True)[1].max() > _MOST_ON_ONE_SPOT:
        raise InputError("soldier.x: many soldiers stand on one spot")


@rule.check
def _tallies_agree(facts: Facts) -> None:
    presence, is_dead = facts.column("soldier.presence"), facts.column("soldier.state") == c.DEATH
    is_risen = facts.herds["risen"] != 0
    if (presence == np.where(is_risen[facts.herd], c.WAITING, c.UNRAISED)).any():
        raise InputError("soldier.presence is out of range: only a herd of the raised has rows that are kept for them")
    for name, among in {"alive": _standing(facts), "dead": is_dead, "fled": presence == c.FLED}.items():
        if (np.bincount(facts.herd[among], minlength=len(facts.herds)) != facts.column(f"herd.{name}")).any():
            raise InputError(f"herd.{name} does not agree with the soldiers")
    is_partial = (arrived(facts) != 0) & (arrived(facts) != facts.herds["count"]) & ~is_risen
    if is_partial.any() or (is_dead & (presence != c.ON_FIELD)).any():
        raise InputError("soldier.presence: a herd has only partly arrived")
    troops = len(facts.plan.troops)
    kills = facts.column("troop.kills").reshape(troops, troops)
    dead = np.bincount(facts.herds["troop"], facts.column("herd.dead"), troops)
    if (kills < 0).any() or (kills.sum(axis=0) != dead).any():
        raise InputError("troop.kills does not agree with the dead")
