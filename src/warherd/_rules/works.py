"""The rule `sieges`: its state, how high each spot is now, and what the works let by. Positions are narrow.

`sieges` has its hooks, `charts` and `tick.passages` find ways through works, and `tick.storming` climbs and batters.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from warherd._ground.plots import (
    BUILT,
    HARD,
    TRACE_STEPS,
    floor_at,
    plot,
    plot_on,
    raster_of,
    site,
    site_on,
    slope_to,
)
from warherd._ground.sites import GATE, STAIRS, STEP, WALL, floor_row, floors, top_of
from warherd._ground.survey import ATLAS_WORDS, floors_in, map_for
from warherd._kernel.arithmetic import Vec, narrowed, scaled, times_unit
from warherd._kernel.language import atomic_add, atomic_max, atomic_or, kernel, seldom, wrapping
from warherd._rules import constants as c
from warherd._rules.declaring import (
    ANY,
    Facts,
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
from warherd._rules.quantities import points
from warherd._rules.tables import arrows, herds, inboxes, neighbours, sections, soldiers, tables, worlds
from warherd._scenario.plan import Plan
from warherd._scenario.spec import KindSpec
from warherd._schema import limits
from warherd._schema.angles import Integers
from warherd._schema.frame import FRAME_SECTION

HEALTH, OWNERS, KEEPER, HEART_X, HEART_Y, SECTION_WORDS = range(6)  # a section's row of `section_table`
SHUT = 1 << 20  # the level of a wall or a gate that cannot be passed
CLEAR, NO_WORK = 0, -1  # in place of the floor that bars a line
SCRATCH = 0.1  # the `siege` of blows and splash, unless it is given


class Footing(NamedTuple):
    floor: int
    level: int
    cramped: int  # what within his skin is too far above or below it; or CLEAR
    is_step: bool  # from the last floor


@kept
def _section_words(plan: Plan) -> list[tuple[int, int, int, int, int]]:
    rows = []
    for section in plan.ground.sections:
        feature = plan.ground.features[section.feature]
        owners = sum({1 << plan.team_of[side] for side in feature.owners})
        keeper = plan.team_of[feature.side] if feature.type == "gate" and feature.side is not None else c.NONE
        rows.append((points(feature.health or 0), owners, keeper, *section.heart))
    return rows


def shown_sections(plan: Plan, rows: NDArray[Any]) -> NDArray[Any]:
    words, shown = _section_words(plan), FRAME_SECTION.zeros(len(rows))
    assert words is not None
    shown["damage"] = np.clip(100 * rows["damage"].astype(np.int64) // np.maximum(words[::SECTION_WORDS], 1), 0, 100)
    for name in ("broken_at", "opened_at", "shuts_at"):
        shown[name] = rows[name]
    return shown


def siege_of(stats: KindSpec, *, scratches: bool = True) -> float:
    return SCRATCH * scratches if stats.siege is None else stats.siege


def _hundredths(times: float) -> int:
    return max(round(times * 100), int(times > 0))


def _shot_siege(stats: KindSpec) -> float:
    return siege_of(stats, scratches=bool(stats.ranged.splash and stats.ranged.splash.radius)) if stats.ranged else 0


def _bombarding(stats: KindSpec) -> int:
    bow = stats.ranged
    return points(bow.damage * _shot_siege(stats) * bow.hit_chance / bow.interval) if bow and bow.ammo != 0 else 0


def _his_floors(facts: Facts) -> tuple[int, Integers]:
    maps = (map_for(facts.plan, number) for number in range(len(facts.herds)))
    return 0, np.array([ground.floors if ground else 0 for ground in maps])[facts.herd]


def _up_to(most: Callable[[Facts], int]) -> Callable[[Facts], tuple[int, int]]:
    return lambda facts: (0, most(facts))


rule = Rule("sieges", revision=2, in_use=lambda plan: bool(plan.ground.sections), allows_rest=True)
STREAM_TOPPLE = rule.stream(13)
rule.columns(
    herds,
    floors=of_herds("floors", "The most on any of the world's maps; 0 with no works.", lambda plan, _: floors_in(plan)),
    section_count=of_herds("sections", "In the world.", lambda plan, _: len(plan.ground.sections)),
    section_table=lookup("A row for each section.", _section_words),
    climb=of_kind("narrow", "In a tick.", lambda s: max(round(s.climbs * c.NEAR_METRE / c.SECOND), int(s.climbs > 0))),
    siege=of_kind("percent", "Of his blows and blasts, what works take.", lambda stats: _hundredths(siege_of(stats))),
    shot_siege=of_kind("percent", "The same for his shots.", lambda stats: _hundredths(_shot_siege(stats))),
    battering=of_kind(
        "health",
        "What his blows do to works in a second.",
        lambda s: points(s.damage * siege_of(s) / s.attack_interval),
    ),
    bombarding=of_kind("health", "The same for his shots.", _bombarding),
    is_engine=of_kind("flag", "His `siege` is 1 or more.", lambda stats: siege_of(stats) >= 1),
    sections=derived("word of counters", "The world's first row of `sections`."),
    charts=derived("word of counters", "The world's charts of the ways through its works."),
)
rule.columns(
    soldiers,
    passage=stored("floor", "The one that he means to enter or to climb down from, or 0.", _his_floors).within(
        "siege", 8
    ),
    door=stored("0 or 1", "By which of its doors.", (0, 1)).within("siege", 2),
    by_top=stored_flag("siege", "By ladder or stairs, and not at the level of the ground."),
    diverted=stored_flag("siege", "He makes for a door or a floor, and not for his goal."),
    bombards=stored_flag("siege", "His mark is his passage."),
    climbing=stored_flag("siege", "He is on a ladder."),
    descending=stored_flag("siege", "He is on his way down it."),
    at_top=stored_flag("siege", "He has climbed as high as the rampart."),
    ladder=stored("1/256 turn", "From him to the rampart.", ANY).within("siege", 8),
    falling=stored("ticks", "For how long he has.", ANY).within("siege", 6),
    aloft=stored("narrow", "Above what is under him.", (0, limits.HIGHEST_WORK * c.NEAR_METRE)).within("height", 14),
    felled_by=stored(
        "troop + 1", "Who last pushed him, up there; or 0.", _up_to(lambda facts: len(facts.plan.troops))
    ).within("height", 11),
)
rule.columns(
    soldiers,
    afield=derived("flag", "Until the next muster, he can come near no obstacle.").within("scratch", 1),
    lift=derived("narrow", "As `lift_of`, while he lives.").within("siege_notes", 15),
    storms=derived("flag", "He climbs or batters in this tick, and does not walk.").within("siege_notes", 1),
    shuffles=derived("flag", "He steps on to his ladder, or off it.").within("siege_notes", 1),
    # These carry a `Goal` from one part of his scouting to the next.
    lead=derived("Goal.how", "How he is to go there.").within("siege_notes", 3),
    has_shot=derived("flag", "He can shoot at his foe, or walk straight to where he can.").within("siege_notes", 1),
    backs_off=derived("flag", "His foe is too near.").within("siege_notes", 1),
    goal_x=derived("narrow", "Where he is to go."),
    goal_y=derived("narrow", "Where he is to go."),
    scouted=derived("soldier", "The foe that he chose, whom a guard's `foe` may since have replaced."),
)
rule.columns(
    neighbours,
    climbing=derived("flag", "He is on a ladder.").within("manner", 1),
    storey=derived("metres", "His lift, rounded down.").within("build", 5),
)
rule.columns(inboxes, toppled=derived("flag", "A blow has knocked him off his ladder.", with_wound=True))
rule.columns(
    arrows,
    section=stored("section + 1", "What it was shot at, or 0.", _up_to(lambda facts: len(facts.plan.ground.sections))),
)
_STATE = {
    "damage": stored("health", "What it has taken. In its last tick the sum may wrap.", ANY),
    "doomed": stored("flag", "That has reached its health.", (0, 1)),
    "striker": stored("id + 1", "The last of those who harmed it in the last tick.", _up_to(lambda f: f.plan.soldiers)),
    "broken_at": stored("tick", "The first at which it was rubble, or 0.", _up_to(lambda facts: facts.tick)),
    "opened_at": counted("tick", "When a gate last began to open.", ANY),
    "shuts_at": counted("tick", "When it is to shut.", ANY),
    "callers": derived("bits", "Who is astir by a gate, at this muster."),
    "broken_by": derived("id", "In the tick in which it falls."),
}
STATE_WORDS = len(_STATE)
rule.columns(sections, **_STATE)
rule.columns(worlds, crumbles=derived("flag", "A section falls in this tick."))


@kernel
def has_works(h: int) -> bool:
    return herds[h].floors != 0


@kernel
def own_map(h: int) -> int:
    return herds[h].atlas + tables[herds[h].atlas + herds[h].girth]


@kernel
def section_row(h: int, section: int) -> int:
    return herds[h].section_table + section * SECTION_WORDS


@kernel
def section_state(h: int, section: int) -> int:
    return herds[h].sections + section * STATE_WORDS


@kernel
def section_heart(h: int, section: int) -> Vec:
    """Fine."""
    return Vec(tables[section_row(h, section) + HEART_X], tables[section_row(h, section) + HEART_Y])


@kernel
def is_broken(h: int, section: int) -> bool:
    return sections[section_state(h, section)].broken_at != 0


@kernel
def is_open_to(h: int, team: int, section: int) -> bool:
    return is_broken(h, section) or tables[section_row(h, section) + KEEPER] == team


@kernel
def may_harm(h: int, section: int) -> bool:
    row = section_row(h, section)
    is_ours = (tables[row + OWNERS] >> herds[h].team) & 1 != 0
    return tables[row + HEALTH] != 0 and not is_ours and not is_broken(h, section)


@kernel
def _level_of(h: int, ground: int, floor: int, spot: Vec) -> int:
    """For the feet of this herd."""
    row = floor_row(ground, floor)
    if floor == 0 or is_open_to(h, herds[h].team, floors[row].section):
        return 0
    return top_of(row, spot) if floors[row].sort < WALL else SHUT


@kernel
def _top_on(h: int, ground: int, floor: int, spot: Vec) -> int:
    row = floor_row(ground, floor)
    return top_of(row, spot) if floor != 0 and floors[row].sort < WALL and not is_broken(h, floors[row].section) else 0


@kernel
def level_on(h: int, ground: int, spot: Vec) -> int:
    """Of the rampart or stairs at a spot, or 0."""
    return _top_on(h, ground, floor_at(ground, spot), spot)


@kernel
def level_at(h: int, spot: Vec) -> int:
    return level_on(h, herds[h].atlas + ATLAS_WORDS, spot) if has_works(h) else 0


@kernel
def level_under(i: int, h: int) -> int:
    return level_on(h, own_map(h), Vec(narrowed(soldiers[i].x), narrowed(soldiers[i].y))) if has_works(h) else 0


@kernel
def lift_of(i: int, h: int) -> int:
    """How far he is above the ground."""
    return level_under(i, h) + soldiers[i].aloft


@kernel
def is_in_gate(h: int, spot: Vec) -> bool:
    """One that stands."""
    if not has_works(h):
        return False
    floor = floor_at(own_map(h), spot)
    row = floor_row(own_map(h), floor)
    return floor != 0 and floors[row].sort == GATE and not is_broken(h, floors[row].section)


@kernel
def is_falling(i: int) -> bool:
    return soldiers[i].aloft != 0 and not soldiers[i].climbing


@kernel
def storey_of(i: int) -> int:
    return min(soldiers[i].lift >> 8, limits.HIGHEST_WORK)


@kernel
def is_level_with(storey: int, n: int) -> bool:
    """Whether a body on this storey touches a neighbour's."""
    return abs(storey - neighbours[n].storey) < 2


@kernel
def can_touch(i: int, h: int, storey: int, n: int) -> bool:
    """One who has just cleared a wall is off the spot of his own record, so `OTHERS` does not leave it out."""
    return is_level_with(storey, n) and neighbours[n].id != i - herds[h].world_first


@kernel
def _footing_at(h: int, ground: int, word: int, last: int, spot: Vec) -> Footing:
    """In a plot with this site, for one who comes from the floor `last`."""
    floor = site.floor(word) if site.kind(word) == BUILT else 0
    level = 0
    cramped = CLEAR
    is_step = True
    # A loop, so that each of the many places that walk a line has but one copy of `_level_of`.
    for each in range(4):
        other = floor if each == 0 else (last if each == 1 else (site.also(word) if each == 2 else site.beside(word)))
        if other > 0 or (each == 1 and other == 0):
            there = _level_of(h, ground, other, spot)
            level = there if each == 0 else level
            if abs(there - level) > STEP:
                is_step = is_step and each != 1
                cramped = other if each != 1 else cramped
    is_at_edge = site.is_sheer(word) and level > STEP and floors[floor_row(ground, floor)].sort != STAIRS
    if cramped == CLEAR and (site.is_hemmed(word) or is_at_edge):
        cramped = NO_WORK
    return Footing(floor, level, cramped, is_step)


@seldom
def barrier_between(h: int, start: Vec, end: Vec, leaps_from: int) -> int:
    """The floor that stops a walk along a line; NO_WORK if something else does; or CLEAR.

    One who starts in a cramped place may walk out of it. One who leaps from a lift is stopped only by what is higher.
    """
    ground = own_map(h)
    raster = raster_of(ground)
    span = max(abs(end.x - start.x), abs(end.y - start.y))
    slope = slope_to(Vec(end.x - start.x, end.y - start.y))
    spot = start
    last = c.NONE
    is_free = False
    travelled = 0
    for _ in range(TRACE_STEPS):
        underfoot = plot_on(raster, spot)
        room = plot.room(underfoot)
        footing = Footing(0, 0, CLEAR, True)
        if plot.solid(underfoot) or last > 0:
            word = site_on(ground, raster, spot) if plot.solid(underfoot) else 0
            if site.kind(word) == HARD:
                return NO_WORK
            room = site.clearance(word) if plot.solid(underfoot) else room
            footing = _footing_at(h, ground, word, last, spot)
        if footing.level > (SHUT - 1 if leaps_from == c.NONE else leaps_from + STEP):
            return footing.floor
        if leaps_from == c.NONE and is_free and footing.cramped != CLEAR:
            return footing.cramped
        if leaps_from == c.NONE and not footing.is_step:
            return footing.floor if footing.floor != 0 else NO_WORK
        if travelled >= span:
            return CLEAR
        is_free = footing.cramped == CLEAR
        last = footing.floor
        travelled += (room << raster.shift) - 2
        spot = Vec(start.x + times_unit(travelled, slope.x), start.y + times_unit(travelled, slope.y))
        if travelled >= span:
            spot = end
    return NO_WORK


@seldom
def is_in_sight(h: int, start: Vec, end: Vec) -> bool:
    """Nothing that stands between them is higher than the higher of the two, by more than a step.

    A gate is open while one of them is in it.
    """
    ground = herds[h].atlas + ATLAS_WORDS
    raster = raster_of(ground)
    first = 0
    last = 0
    eye = STEP
    for each in range(2):
        first = last
        last = floor_at(ground, start if each == 0 else end)
        eye = max(eye, _top_on(h, ground, last, start if each == 0 else end) + STEP)
    span = max(abs(end.x - start.x), abs(end.y - start.y))
    slope = slope_to(Vec(end.x - start.x, end.y - start.y))
    travelled = 0
    for _ in range(TRACE_STEPS):
        spot = Vec(start.x + times_unit(travelled, slope.x), start.y + times_unit(travelled, slope.y))
        room = plot.sky(plot_on(raster, spot))
        if room == 0:
            word = site_on(ground, raster, spot)
            room = site.clearance(word)
            top = site.beside(word) << 8
            if site.kind(word) == BUILT:
                row = floor_row(ground, site.floor(word))
                is_open = floors[row].sort == GATE and (site.floor(word) == first or site.floor(word) == last)
                top = 0 if is_open or is_broken(h, floors[row].section) else top_of(row, spot)
            if top > eye:
                return False
        travelled += (room << raster.shift) - 2
        if travelled >= span:
            return True
    return False


@kernel
def against_works(damage: int, siege: int) -> int:
    """`siege` is in hundredths, and may be more than `scaled` takes."""
    wholes = siege // 100
    if wholes != 0 and damage > c.MAX_DAMAGE // wholes:
        return c.MAX_DAMAGE
    return min(damage * wholes + scaled(damage, siege % 100 * (c.WHOLE // 100)), c.MAX_DAMAGE)


@kernel
def harm(i: int, h: int, section: int, damage: int, tick: int) -> None:
    """Whoever carries the sum to its health dooms it, so it is doomed in any order."""
    health = tables[section_row(h, section) + HEALTH]
    if damage == 0 or health == 0 or is_broken(h, section):
        return
    state = sections[section_state(h, section)]
    if wrapping(atomic_add(state.damage, damage)) >= health - damage:
        atomic_or(state.doomed, 1)
    atomic_max(state.striker, i - herds[h].world_first + 1)
    atomic_max(worlds[h].busy, tick + 1)


@seldom
def blast_works(i: int, h: int, centre: Vec, radius: int, damage: int, spares_own: bool, tick: int) -> None:
    """It harms the nearest section, as it would a man who stood there."""
    ground = herds[h].atlas + ATLAS_WORDS
    raster = raster_of(ground)
    word = site_on(ground, raster, centre)
    apart = 0 if plot.solid(plot_on(raster, centre)) else (site.beside(word) - 1) << raster.shift
    if site.kind(word) != HARD and site.floor(word) != 0 and apart < radius:
        section = floors[floor_row(ground, site.floor(word))].section
        if may_harm(h, section) or not spares_own:
            share = scaled(damage, (radius - apart) * c.WHOLE // radius)
            harm(i, h, section, against_works(share, herds[h].siege), tick)
