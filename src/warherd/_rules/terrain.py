"""Terrain: what can be crossed and seen, the way round the rest, forest and heights. Positions here are narrowed."""

from warherd._ground.plots import height_at, is_clear, maps, next_waypoint, open_spot, plot, plot_at, waypoint_spot
from warherd._ground.survey import survey_of
from warherd._kernel.arithmetic import Vec, bearing, clamped, is_within, polar, scaled, scramble
from warherd._kernel.language import kernel, root
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.grid import spot_of
from warherd._rules.declaring import Facts, Rule, lookup, stored
from warherd._rules.tables import herds, soldiers, tables

WIDEST_LANE = 24  # metres
WAYPOINT_REACHED = c.NEAR_METRE
FOREST_DRAG = 40
MAX_DRAG = 80
BLOW_PER_HEIGHT = 16  # in 1/WHOLE for each narrowed step


def _waypoints(facts: Facts) -> tuple[int, int]:
    ground = survey_of(facts.plan.ground).map
    return 0, ground.waypoints if ground else 0


rule = Rule("terrain", revision=1, in_use=lambda plan: plan.ground.key is not None)
rule.columns(
    soldiers,
    waypoint=stored("waypoint + 1", "The one that he makes for, or 0.", _waypoints).within("route", 12),
    drag=stored("percent", "The speed that forest and slope take from him.", (0, 99)).within("route", 7),
)
FEATURES = rule.part("features", lambda plan, _: plan.ground.features)
FEATURES.columns(herds, ground=lookup("The map of features.", lambda plan: survey_of(plan.ground).plots))
RELIEF = rule.part("relief", lambda plan, _: plan.ground.greys is not None)
RELIEF.columns(herds, relief=lookup("The map of heights.", lambda plan: survey_of(plan.ground).relief))


@kernel
def can_walk(h: int, start: Vec, end: Vec) -> bool:
    ground = herds[h].ground
    return ground == 0 or is_clear(ground, start, end, in_flight=False)


@kernel
def can_hit(h: int, start: Vec, end: Vec) -> bool:
    """Whether no wall or rock stops a blow or a shot."""
    ground = herds[h].ground
    return ground == 0 or is_clear(ground, start, end, in_flight=True)


@kernel
def find_way(ground: int, spot: Vec, goal: Vec, current: int) -> int:
    """The waypoint to walk to, or zero to walk straight. He keeps his `current` one, so he never turns back."""
    if is_clear(ground, spot, goal, False):
        return 0
    last = plot.waypoint(plot_at(ground, goal))
    waypoint = current
    if waypoint == 0 or not is_clear(ground, spot, waypoint_spot(ground, waypoint), False):
        waypoint = plot.waypoint(plot_at(ground, spot))
    if next_waypoint(ground, waypoint, last) == 0:
        return 0
    for _ in range(3):
        here = waypoint_spot(ground, waypoint)
        reached = is_within(here.x - spot.x, here.y - spot.y, WAYPOINT_REACHED)
        if waypoint == last:
            return 0 if reached else waypoint
        onward = next_waypoint(ground, waypoint, last)
        if not reached and not is_clear(ground, spot, waypoint_spot(ground, onward), False):
            break
        waypoint = onward
    return waypoint


@kernel
def lane_spot(h: int, spot: Vec, goal: Vec, waypoint: int, lane: int) -> Vec:
    """A spot some way further out than a waypoint, if that is as good a way; so a crowd rounds a corner abreast."""
    ground = herds[h].ground
    inner = waypoint_spot(ground, waypoint)
    shift = polar(lane, tables[ground + maps[ground].first_waypoint + 3 * waypoint - 1])
    outer = Vec(inner.x + shift.x, inner.y + shift.y)
    last = plot.waypoint(plot_at(ground, goal))
    onward = goal
    if waypoint != last:
        onward = waypoint_spot(ground, next_waypoint(ground, waypoint, last))
    is_there = is_within(outer.x - spot.x, outer.y - spot.y, WAYPOINT_REACHED)
    if is_there or abs(outer.x) >= herds[h].half_x >> 8 or abs(outer.y) >= herds[h].half_y >> 8:
        return inner
    return outer if is_clear(ground, spot, outer, False) and is_clear(ground, outer, onward, False) else inner


@kernel
def way_round(i: int, h: int, goal: Vec) -> Vec:
    """Where to aim for a goal: at it, or at the next waypoint on the way there, which he notes."""
    me = soldiers[i]
    herd = herds[h]
    aim = goal
    waypoint = 0
    if herd.ground != 0 and herd.step != 0:
        spot = spot_of(i)
        aim = open_spot(herd.ground, goal)
        waypoint = find_way(herd.ground, spot, aim, me.waypoint)
        if waypoint != 0:
            lane = (scramble(i - herd.first) & 255) * min(root(herd.count) >> 1, WIDEST_LANE)
            aim = lane_spot(h, spot, aim, waypoint, lane)
            # Far enough past it that he is still walking at the next muster.
            beyond = polar((herd.step * c.MUSTER_TICKS) >> 8, bearing(aim.x - spot.x, aim.y - spot.y))
            aim = Vec(aim.x + beyond.x, aim.y + beyond.y)
    me.waypoint = waypoint
    return aim


@kernel
def in_forest(h: int, spot: Vec) -> bool:
    return herds[h].ground != 0 and plot.forest(plot_at(herds[h].ground, spot))


@kernel
def height_factor(h: int, spot: Vec, offset: Vec, per_step: int, most: int) -> int:
    """How much harder he hits for standing higher than his victim, in 1/WHOLE."""
    relief = herds[h].relief
    if relief == 0:
        return c.WHOLE
    above = height_at(relief, spot) - height_at(relief, Vec(spot.x + offset.x, spot.y + offset.y))
    return c.WHOLE + clamped(above * per_step, -most, most)


@kernel
def drag_at(h: int, spot: Vec, heading: int) -> int:
    """The percent of speed that forest and slope take. Going down costs a quarter of going up."""
    herd = herds[h]
    pace = 100 - FOREST_DRAG if in_forest(h, spot) else 100
    if herd.relief != 0:
        ahead = polar(c.NEAR_METRE, heading)
        rise = height_at(herd.relief, Vec(spot.x + ahead.x, spot.y + ahead.y))
        rise -= height_at(herd.relief, Vec(spot.x - ahead.x, spot.y - ahead.y))
        pace = pace * c.NEAR_METRE // (c.NEAR_METRE + (rise if rise > 0 else -rise >> 2))
    return min(100 - pace, MAX_DRAG)


@rule.runs(hooks.when_scouting)
def feel_the_ground(i: int, h: int, tick: int) -> None:
    if herds[h].ground != 0 or herds[h].relief != 0:
        soldiers[i].drag = drag_at(h, spot_of(i), soldiers[i].heading)


@RELIEF.runs(hooks.blow_lands)
def strike_from_above(damage: int, i: int, h: int, victims: int, offset: Vec, exposure: int) -> int:
    return scaled(damage, height_factor(h, spot_of(i), offset, BLOW_PER_HEIGHT, c.WHOLE // 4))
