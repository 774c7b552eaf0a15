"""Auras: at each muster, a dose of an effect for all who are near a bearer.

A rare aura is given by its bearers. A common one would be given many times over, so instead each man looks for a
bearer, and stops at the first. The result is the same.
"""

import numpy as np

from warherd._kernel.arithmetic import Vec
from warherd._kernel.language import kernel, root, seldom
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.grid import grid_of, spot_of
from warherd._rules.core.neighbours import ENEMIES, EVERYONE, in_box, near
from warherd._rules.core.squares import (
    AURA_BIT,
    any_square_near,
    corner_of,
    holds,
    level_about,
    map_origin,
    offset_to_node,
)
from warherd._rules.core.wounds import herd_of
from warherd._rules.declaring import Herds, Rule, of_herds, of_kind
from warherd._rules.effect_tables import bit_of
from warherd._rules.effects import give_dose
from warherd._rules.quantities import for_each_herd, narrow
from warherd._rules.tables import herds, manner, neighbours
from warherd._scenario.kinds import Kind
from warherd._scenario.plan import Plan
from warherd._schema.angles import Integers

COMMON = 16  # an aura is, if more than one man in so many bears it


def _effects(plan: Plan, _: Herds) -> list[int]:
    def effect_of(kind: Kind) -> int:
        aura = kind.stats.aura
        return bit_of(plan, aura.effect) if aura and narrow(aura.radius) else 0

    return for_each_herd(plan, effect_of)


def _reaches(rows: Herds, team: int) -> Integers:
    """The effect that each herd's aura has for a team."""
    return np.where((rows["team"] != team) == (rows["aura_on_enemies"] != 0), rows["aura"], 0)


def _marks(plan: Plan, rows: Herds) -> Integers:
    marks = np.zeros(len(rows), np.int64)
    for effect in set(rows["aura"].tolist()) - {0}:
        givers = (set(rows["troop"][_reaches(rows, team) == effect].tolist()) for team in range(len(plan.teams)))
        # A kill is somebody's, and which bearer a man finds first differs between devices.
        is_contested = effect & rows["harmful"][0] and (plan.logs_deaths or any(len(troops) > 1 for troops in givers))
        if COMMON * int(rows["count"][rows["aura"] == effect].sum()) > plan.soldiers and not is_contested:
            marks[rows["aura"] == effect] = AURA_BIT
    return marks


def _searches(plan: Plan, rows: Herds) -> Integers:
    """For each herd: the effects that its men look for, their bearers' teams, and how far."""
    searches = np.zeros((len(rows), 3), np.int64)
    for team in range(len(plan.teams)) if rows["aura_mark"].any() else ():
        offered = np.where(rows["aura_mark"], _reaches(rows, team), 0)
        for effect in set(offered.tolist()) - {0}:
            bearers = rows[offered == effect]
            seeks = (rows["team"] == team) & (rows["susceptible"] & effect != 0) & (offered != effect)
            searches[seeks, :2] |= effect, np.bitwise_or.reduce(1 << bearers["team"])
            searches[seeks, 2] = np.maximum(searches[seeks, 2], bearers["aura_radius"].max())
    return searches


rule = Rule("auras", revision=1, in_use=lambda plan: any(kind.stats.aura for kind in plan.kinds), allows_rest=True)
rule.columns(
    herds,
    aura_radius=of_kind("narrow", "Of his aura.", lambda stats: narrow(stats.aura.radius) if stats.aura else 0),
    aura_on_enemies=of_kind(
        "flag", "Or else on allies.", lambda stats: bool(stats.aura and stats.aura.on == "enemies")
    ),
    aura=of_herds("bit", "Its effect, or 0.", _effects),
    aura_mark=of_herds("bit", "What he adds to the coarse map: AURA_BIT if his aura is a common one.", _marks),
    sought_auras=of_herds("bits", "Common ones, of other herds.", lambda plan, rows: _searches(plan, rows)[:, 0]),
    sought_teams=of_herds("bits", "Their bearers'.", lambda plan, rows: _searches(plan, rows)[:, 1]),
    sought_radius=of_herds("narrow", "The widest of them.", lambda plan, rows: _searches(plan, rows)[:, 2]),
)


@seldom
def shed_aura(i: int, h: int) -> None:
    herd = herds[h]
    on_enemies = herd.aura_on_enemies != 0
    for other in near(grid_of(h), spot_of(i), herd.aura_radius, ENEMIES if on_enemies else EVERYONE):
        if on_enemies or manner.team(other.manner) == herd.team:
            give_dose(h, i - herd.world_first, neighbours[other.n].id, herd.aura, True)


@kernel
def _seek_in(i: int, h: int, low: Vec, high: Vec, missing: int) -> int:
    """It returns the effects that he still lacks."""
    herd = herds[h]
    whom = EVERYONE if (herd.sought_teams >> herd.team) & 1 != 0 else ENEMIES
    for other in in_box(grid_of(h), spot_of(i), low, high, whom):
        bearers = herd_of(h, neighbours[other.n].id)
        his = herds[bearers]
        is_near = other.x * other.x + other.y * other.y <= his.aura_radius * his.aura_radius
        if his.aura & missing != 0 and is_near and (his.team != herd.team) == (his.aura_on_enemies != 0):
            give_dose(bearers, neighbours[other.n].id, i - herd.world_first, his.aura, True)
            missing ^= his.aura
            if missing == 0:
                return 0
    return missing


@seldom
def seek_auras(i: int, h: int, tick: int) -> None:
    """In those parts of the coarse map's squares that are near enough, and hold bearers."""
    herd = herds[h]
    spot = spot_of(i)
    radius = herd.sought_radius
    missing = herd.sought_auras
    origin = map_origin(h)
    for node in level_about(h, spot, radius, 0):
        gap = offset_to_node(origin, node, spot)
        is_near = gap.x * gap.x + gap.y * gap.y <= radius * radius
        if is_near and holds(h, node, herd.sought_teams, tick) and holds(h, node, AURA_BIT, tick):
            corner = corner_of(origin, node)
            span = Vec(root(radius * radius - gap.y * gap.y), root(radius * radius - gap.x * gap.x))
            low = Vec(max(corner.x, spot.x - span.x), max(corner.y, spot.y - span.y))
            high = Vec(min(corner.x + c.SQUARE - 1, spot.x + span.x), min(corner.y + c.SQUARE - 1, spot.y + span.y))
            missing = _seek_in(i, h, low, high, missing)
            if missing == 0:
                return


@rule.runs(hooks.when_scouting)
def spread_auras(i: int, h: int, tick: int) -> None:
    herd = herds[h]
    if herd.aura != 0 and herd.aura_mark == 0:
        shed_aura(i, h)
    elif herd.aura != 0 and herd.aura_on_enemies == 0:
        give_dose(h, i - herd.world_first, i - herd.world_first, herd.aura, True)
    if herd.sought_auras != 0 and any_square_near(h, spot_of(i), herd.sought_teams, herd.sought_radius, tick):
        seek_auras(i, h, tick)
