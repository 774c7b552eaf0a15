"""What sieges and guns add to a Frame: lifts, ladders, smoke, and shots that take no time."""

from warherd._ground.plots import BUILT, raster_of, site, site_on
from warherd._ground.sites import floor_row, floors, top_of
from warherd._ground.survey import ATLAS_WORDS
from warherd._kernel.arithmetic import Vec, narrowed, pair_of, polar, unpaired
from warherd._kernel.language import kernel, wrapping
from warherd._rules import constants as c
from warherd._rules import raising, works
from warherd._rules.blasts import has_splash
from warherd._rules.core.grid import is_standing, spot_of
from warherd._rules.raising import body_for
from warherd._rules.ranged import arrows_of
from warherd._rules.sieges import GRAVITY
from warherd._rules.tables import arrows, frame_arrows, frame_lifts, herds, soldiers, worlds
from warherd._rules.traces import LAST_SHOTS, is_on_ladder, is_well_up, top_before
from warherd._rules.works import has_works, is_broken, level_at, level_on, lift_of, own_map
from warherd._schema.frame import (
    FLIGHT,
    FLOWN,
    LADDER,
    LADDER_TICKS,
    RAISING_TICKS,
    RUNG,
    SLIPPING_TICKS,
    SMOKE,
    SMOKE_TICKS,
    STREAK_TICKS,
    TOPPLES_AT,
)

FROM_SHIFT, TO_SHIFT, TRACE_SHIFT = FLOWN.spans["from_lift"][0], FLOWN.spans["to_lift"][0], FLIGHT.spans["trace"][0]
HEADING_SHIFT, CLIMBING_SHIFT, SLIPPED_SHIFT = (RUNG.spans[field][0] for field in ("heading", "climbing", "slipped"))
LONGEST_RISE = 2 * c.NEAR_METRE  # in a tick. More means that his last spot was taken for the other side of an edge
BATTERED_AT = 2 * c.NEAR_METRE  # the lift at which a flat shot is seen to strike works


@kernel
def _ends_at(first: int, last: int) -> int:
    """Two narrow lifts, as bits of `flown`. They are rounded up, so that nothing is drawn under a walkway."""
    return wrapping(min(first + 31 >> 5, 255) << FROM_SHIFT | min(last + 31 >> 5, 255) << TO_SHIFT)


@kernel
def _show(row: int, start: Vec, end: Vec, flown: int, flight: int) -> None:
    """Or clear the row, if its time is over."""
    is_seen = flown & 0xFFFF < flight & 0xFFFF
    shown = frame_arrows[row]
    shown.from_x = start.x << 8 if is_seen else 0
    shown.from_y = start.y << 8 if is_seen else 0
    shown.to_x = end.x << 8 if is_seen else 0
    shown.to_y = end.y << 8 if is_seen else 0
    shown.flown = flown if is_seen else 0
    shown.flight = flight if is_seen else 0


@kernel
def _landing_lift(h: int, spot: Vec) -> int:
    """A shot that arcs comes down on gates and walls too."""
    if not has_works(h) or herds[h].arc == 0:
        return level_at(h, spot)
    ground = herds[h].atlas + ATLAS_WORDS
    word = site_on(ground, raster_of(ground), spot)
    row = floor_row(ground, site.floor(word))
    return top_of(row, spot) if site.kind(word) == BUILT and not is_broken(h, floors[row].section) else 0


@kernel
def _last_rise(i: int, h: int, lift: int) -> int:
    me = soldiers[i]
    if me.falling != 0:
        return me.aloft - me.was_aloft if me.was_aloft > me.aloft else -GRAVITY * me.falling
    step = unpaired(me.motion if me.moved and is_standing(me.look) else 0)
    before = Vec(narrowed(me.x - (step.x << 3)), narrowed(me.y - (step.y << 3)))
    rise = lift - level_on(h, own_map(h), before) - me.was_aloft
    return rise if abs(rise) < LONGEST_RISE else 0


@kernel
def _show_ladder(i: int, h: int) -> int:
    """It returns his `rung`."""
    me = soldiers[i]
    ticks = worlds[h].ticks
    spot = Vec(me.ladder_x, me.ladder_y)
    heading = me.ladder_heading
    top = me.ladder_top
    left = ticks - me.held_until
    flown = min(me.held_until - me.raised_at, RAISING_TICKS) + left
    flown += TOPPLES_AT - RAISING_TICKS if me.dropped else 0
    if is_on_ladder(i) and (left != 0 or me.held_until == 0):
        spot = spot_of(i)
        heading = me.ladder
        top = top_before(i, h)
        flown = RAISING_TICKS if is_well_up(i) else 0
    flown = min(flown, LADDER_TICKS) if top != 0 else LADDER_TICKS
    ahead = polar(4 * c.NEAR_METRE, heading << 8)
    row = herds[h].ladder_first + i - herds[h].first
    end = Vec(spot.x + ahead.x, spot.y + ahead.y)
    _show(row, spot, end, flown | wrapping(top << TO_SHIFT), LADDER_TICKS | LADDER << TRACE_SHIFT)
    rung = top | heading << HEADING_SHIFT
    if is_on_ladder(i):
        return rung | 1 << CLIMBING_SHIFT
    return rung | left << SLIPPED_SHIFT if me.aloft != 0 and top != 0 and left <= SLIPPING_TICKS else 0


@kernel
def export_lifts(i: int) -> None:
    if works.rule:
        h = soldiers[i].herd
        if has_works(h):
            # One who is about to get up from the dead is shown where his body lies.
            body = body_for(i, h) if raising.rule and soldiers[i].presence == c.UNRAISED else c.NONE
            him = i if body == c.NONE else body
            lift = lift_of(him, soldiers[him].herd)
            frame_lifts[i].lift = pair_of(lift, _last_rise(i, h, lift) if him == i else 0)
            frame_lifts[i].rung = _show_ladder(i, h) if herds[h].climb != 0 else 0


@kernel
def _lift_shots(i: int, h: int) -> None:
    first = arrows_of(i, h)
    for slot in range(first, first + herds[h].arrow_slots):
        arrow = arrows[slot]
        if arrow.timing != 0:
            shown = frame_arrows[slot]
            last = _landing_lift(h, Vec(shown.to_x >> 8, shown.to_y >> 8))
            if arrow.section != 0 and herds[h].arc == 0:
                last = BATTERED_AT if not has_splash(h, c.SHOT) else last
            elif arrow.section == 0 and not has_splash(h, c.SHOT):
                last = lift_of(arrow.victim, soldiers[arrow.victim].herd)
            shown.flown |= _ends_at(level_at(h, Vec(narrowed(arrow.x), narrowed(arrow.y))), last)


@kernel
def export_shot_lifts(i: int) -> None:
    """It adds to the rows of his arrows and his blast."""
    if works.rule:
        me = soldiers[i]
        h = me.herd
        if has_works(h):
            _lift_shots(i, h)
            if me.glow != 0:
                centre = Vec(me.blast_x, me.blast_y)
                lift = _landing_lift(h, centre) if me.blast_weapon == c.SHOT else level_at(h, centre)
                frame_arrows[herds[h].blast_first + i - herds[h].first].flown |= _ends_at(lift, lift)


@kernel
def export_last_shot(i: int) -> None:
    if LAST_SHOTS:
        me = soldiers[i]
        h = me.herd
        herd = herds[h]
        if herd.smokes + herd.streaks != 0:
            row = herd.last_shot_first + (i - herd.first) * (herd.smokes + herd.streaks)
            start = Vec(me.shot_x, me.shot_y)
            end = Vec(unpaired(me.shot_mark).x * c.NEAR_METRE, unpaired(me.shot_mark).y * c.NEAR_METRE)
            flown = min(worlds[h].ticks - me.shot_at, SMOKE_TICKS) if me.shot_at != 0 else SMOKE_TICKS
            if flown < SMOKE_TICKS:
                flown |= _ends_at(level_at(h, start), _landing_lift(h, end))
            if herd.smokes != 0:
                _show(row, start, end, flown, SMOKE_TICKS | herd.shot_style | SMOKE << TRACE_SHIFT)
            if herd.streaks != 0:
                _show(row + herd.smokes, start, end, flown, STREAK_TICKS | herd.shot_style)
