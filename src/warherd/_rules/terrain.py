"""Terrain: what can be crossed and seen, forest and heights. Positions here are narrowed."""

import numpy as np

from warherd._ground.plots import height_at, is_clear, plot, plot_at, raster_of, room_at
from warherd._ground.survey import ATLAS_WORDS, atlas_of, girth_of, map_for, survey_of
from warherd._kernel.arithmetic import Vec, clamped, length_of, polar, scaled, times_unit
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.grid import spot_of
from warherd._rules.declaring import Facts, Herds, Rule, lookup, of_herds, stored
from warherd._rules.tables import herds, soldiers
from warherd._rules.works import CLEAR, barrier_between, has_works, is_in_sight, level_at, own_map
from warherd._scenario.plan import Plan
from warherd._schema.angles import Integers

SHOULDER = 3 * c.NEAR_METRE // 2
ARC_PIECES = 16
NARROW = 3 * c.NEAR_METRE
FOREST_DRAG = 40
MAX_DRAG = 80
BLOW_PER_HEIGHT = 16  # in 1/WHOLE for each narrowed step


def _waypoints(facts: Facts) -> tuple[int, Integers]:
    maps = (map_for(facts.plan, number) for number in range(len(facts.herds)))
    return 0, np.array([ground.waypoints if ground else 0 for ground in maps])[facts.herd]


def _enemy_maps(_: Plan, rows: Herds) -> Integers:
    by_team = {team: np.bitwise_or.reduce(1 << rows["girth"][rows["team"] != team]) for team in np.unique(rows["team"])}
    return np.array([by_team[team] for team in rows["team"]])


rule = Rule("terrain", revision=3, in_use=lambda plan: plan.ground.key is not None, allows_rest=True)
rule.columns(
    soldiers,
    via=stored("waypoint + 1", "The waypoint that he makes for, or 0.", _waypoints).within("route", 12),
    drag=stored("percent", "The speed that forest and slope take from him.", (0, 99)).within("route", 7),
)
rule.columns(
    herds,
    atlas=lookup("The maps of plots and ways.", atlas_of),
    girth=of_herds("map", "The one for bodies of its size.", lambda plan, _: [girth_of(h.radius) for h in plan.herds]),
    enemy_maps=of_herds("bits", "Those by which its enemies walk.", _enemy_maps),
)
RELIEF = rule.part("relief", lambda plan, _: plan.ground.greys is not None or plan.ground.sections)
RELIEF.columns(herds, relief=lookup("The map of heights.", lambda plan: survey_of(plan.ground).relief))


@kernel
def ground_of(h: int) -> int:
    """The map for its bodies, or 0 if the field is flat and bare."""
    return own_map(h) if herds[h].atlas != 0 else 0


@kernel
def is_open_ground(h: int, start: Vec, end: Vec) -> bool:
    """As `can_walk`, but all works bar the line. It is far less to compile."""
    return herds[h].atlas == 0 or is_clear(ground_of(h), start, end, in_flight=False)


@kernel
def can_walk(h: int, start: Vec, end: Vec) -> bool:
    if has_works(h):
        return barrier_between(h, start, end, c.NONE) == CLEAR
    return is_open_ground(h, start, end)


@kernel
def is_narrow(h: int, spot: Vec) -> bool:
    """Whether an obstacle is near."""
    ground = ground_of(h)
    raster = raster_of(ground)
    return ground != 0 and room_at(raster, spot, False) << raster.shift < NARROW


@kernel
def can_hit(h: int, start: Vec, end: Vec) -> bool:
    """Whether no wall or rock stops a blow or a shot."""
    if has_works(h):
        return is_in_sight(h, start, end)
    return herds[h].atlas == 0 or is_clear(herds[h].atlas + ATLAS_WORDS, start, end, in_flight=True)


@kernel
def can_shoot(h: int, start: Vec, end: Vec) -> bool:
    """Nor may the ground rise above an arc, from shoulder to shoulder, that is a quarter as high as it is long."""
    if herds[h].arc != 0:
        return True
    relief = herds[h].relief
    if relief != 0:
        length = length_of(end.x - start.x, end.y - start.y)
        heights = raster_of(relief)
        first = height_at(heights, start)
        climb = height_at(heights, end) - first
        for piece in range(1, ARC_PIECES):
            part = piece * c.UNIT // ARC_PIECES
            arc = times_unit(length, part * (c.UNIT - part) >> 14) + times_unit(climb, part)
            spot = Vec(start.x + times_unit(end.x - start.x, part), start.y + times_unit(end.y - start.y, part))
            if height_at(heights, spot) > first + SHOULDER + arc:
                return False
    return can_hit(h, start, end)


@kernel
def in_forest(h: int, spot: Vec) -> bool:
    return herds[h].atlas != 0 and plot.forest(plot_at(herds[h].atlas + ATLAS_WORDS, spot))


@kernel
def height_factor(h: int, spot: Vec, offset: Vec, per_step: int, most: int) -> int:
    """How much harder he hits for standing higher than his victim, in 1/WHOLE."""
    relief = herds[h].relief
    there = Vec(spot.x + offset.x, spot.y + offset.y)
    above = level_at(h, spot) - level_at(h, there)
    if relief != 0:
        heights = raster_of(relief)
        above += height_at(heights, spot) - height_at(heights, there)
    return c.WHOLE + clamped(above * per_step, -most, most)


@kernel
def drag_at(h: int, spot: Vec, heading: int) -> int:
    """The percent of speed that forest and slope take. Going down costs a quarter of going up."""
    herd = herds[h]
    pace = 100 - FOREST_DRAG if in_forest(h, spot) else 100
    if herd.relief != 0:
        ahead = polar(c.NEAR_METRE, heading)
        heights = raster_of(herd.relief)
        rise = height_at(heights, Vec(spot.x + ahead.x, spot.y + ahead.y))
        rise -= height_at(heights, Vec(spot.x - ahead.x, spot.y - ahead.y))
        pace = pace * c.NEAR_METRE // (c.NEAR_METRE + (rise if rise > 0 else -rise >> 2))
    return min(100 - pace, MAX_DRAG)


@rule.runs(hooks.when_scouting)
def feel_the_ground(i: int, h: int, tick: int) -> None:
    if herds[h].atlas != 0:
        soldiers[i].drag = drag_at(h, spot_of(i), soldiers[i].heading)


@RELIEF.runs(hooks.blow_lands)
def strike_from_above(damage: int, i: int, h: int, victims: int, offset: Vec, exposure: int) -> int:
    return scaled(damage, height_factor(h, spot_of(i), offset, BLOW_PER_HEIGHT, c.WHOLE // 4))
