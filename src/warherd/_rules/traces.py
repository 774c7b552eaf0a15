"""What only drawing remembers: ladders, and the last shots of guns and of weapons with no `speed`.

No rule reads any of it, and none of it is stored. So a battle that is loaded lacks a few seconds' smoke.
"""

import numpy as np

from warherd._kernel.language import kernel, seldom
from warherd._rules import constants as c
from warherd._rules import hooks, ranged, works
from warherd._rules.blasts import blast_rows
from warherd._rules.core.grid import spot_of
from warherd._rules.declaring import Herds, derived, of_herds, of_kind
from warherd._rules.quantities import arrow_rows
from warherd._rules.sieges import wall_held
from warherd._rules.tables import herds, soldiers
from warherd._rules.works import is_falling
from warherd._scenario.plan import Plan
from warherd._scenario.spec import KindSpec
from warherd._schema.angles import Integers
from warherd._schema.frame import FLIGHT, PROJECTILES, RAISING_TICKS

_ENGINE_RADIUS = 0.8  # metres


def _style_of(stats: KindSpec) -> int:
    bow = stats.ranged
    if bow is None or (bow.projectile == "arrow" and not bow.arc):
        return 0
    is_heavy = bow.projectile != "arrow" and (bool(bow.splash and bow.splash.radius) or stats.radius >= _ENGINE_RADIUS)
    return int(FLIGHT.pack(projectile=PROJECTILES.index(bow.projectile), arc=bow.arc, heavy=is_heavy))


def _shot_rows(rows: Herds) -> Integers:
    return rows["count"].astype(np.int64) * (rows["smokes"] + rows["streaks"])


def _ladder_rows(plan: Plan, rows: Herds) -> Integers:
    return np.where((rows["climb"] != 0) & bool(plan.ground.sections), rows["count"], 0).astype(np.int64)


def trace_rows(plan: Plan, rows: Herds) -> int:
    """How many rows of a frame's arrows show traces."""
    return int(_shot_rows(rows).sum() + _ladder_rows(plan, rows).sum())


def _firsts(rows: Herds, each: Integers, before: int = 0) -> Integers:
    return int(arrow_rows(rows).sum() + blast_rows(rows).sum()) + before + np.cumsum(each) - each


ranged.rule.columns(herds, shot_style=of_kind("bits", "Of a frame's `flight`; 0 for a plain arrow.", _style_of))

LAST_SHOTS = ranged.rule.part("last shots", lambda _, rows: _shot_rows(rows).any())
LAST_SHOTS.columns(
    herds,
    smokes=of_kind("flag", "He has a gun.", lambda s: bool(s.ranged and s.ranged.projectile == "bullet")),
    streaks=of_kind(
        "flag",
        "His shot is to be seen, but has no row.",
        lambda s: bool(_style_of(s) and s.ranged and not s.ranged.speed),
    ),
    last_shot_first=of_herds(
        "row of a frame's arrows", "Its first soldier's first.", lambda _, rows: _firsts(rows, _shot_rows(rows))
    ),
)
LAST_SHOTS.columns(
    soldiers,
    shot_at=derived("tick + 1", "Of his last shot, or 0."),
    shot_x=derived("narrow", "Where he stood."),
    shot_y=derived("narrow", "Where he stood."),
    shot_mark=derived("pair of metres", "Where he aimed."),
)

LADDERS = works.rule.part("ladders", lambda plan, _: bool(plan.ground.sections))
LADDERS.columns(
    soldiers,
    was_aloft=derived("narrow", "His `aloft` before this tick.").within("traced", 14),
    ladder_top=derived("1/8 m", "Of his last ladder.").within("traced", 8),
    ladder_heading=derived("1/256 turn", "Of his last ladder.").within("traced", 8),
    dropped=derived("flag", "He fell from it, and so it goes down at once.").within("traced", 1),
    ladder_x=derived("narrow", "Where he climbed."),
    ladder_y=derived("narrow", "Where he climbed."),
    raised_at=derived("tick", "When it began to go up."),
    held_until=derived("tick", "The end of the last tick that he began on it, or 0."),
)
works.rule.columns(
    herds,
    ladder_first=of_herds(
        "row of a frame's arrows",
        "Its first soldier's ladder.",
        lambda plan, rows: _firsts(rows, _ladder_rows(plan, rows), int(_shot_rows(rows).sum())),
    ),
)


@LAST_SHOTS.runs(hooks.after_shot)
def note_shot(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    me.shot_at = tick + 1
    me.shot_x = spot_of(i).x
    me.shot_y = spot_of(i).y
    me.shot_mark = me.mark


@kernel
def top_before(i: int, h: int) -> int:
    """Of the ladder that he is on, in 1/8 m."""
    return min(max(wall_held(i, h), soldiers[i].aloft) + 31 >> 5, 255)


@kernel
def is_on_ladder(i: int) -> bool:
    """One who climbs down is `climbing` from before he steps over the edge."""
    return soldiers[i].climbing and soldiers[i].aloft != 0


@kernel
def is_well_up(i: int) -> bool:
    """With no ladder noted, he must have been loaded so."""
    return soldiers[i].aloft > c.NEAR_METRE and not soldiers[i].descending


@seldom
def _note_ladder(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    me.was_aloft = me.aloft
    is_new = me.held_until != tick or tick == 0
    if is_on_ladder(i):
        me.held_until = tick + 1
        if is_new:
            me.raised_at = tick - (RAISING_TICKS if is_well_up(i) else 0)
            me.dropped = False
            me.ladder_top = top_before(i, h)
            me.ladder_heading = me.ladder
        if is_new or me.descending:
            me.ladder_x = spot_of(i).x
            me.ladder_y = spot_of(i).y
    elif is_falling(i) and not is_new and tick - me.raised_at >= RAISING_TICKS:
        me.dropped = True


@LADDERS.runs(hooks.before_storming)
def note_ladder(i: int, h: int, tick: int) -> None:
    if (soldiers[i].aloft | soldiers[i].was_aloft) != 0:
        _note_ladder(i, h, tick)
