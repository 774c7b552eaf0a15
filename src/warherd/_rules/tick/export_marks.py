"""What further rules add to a Frame: tints, impacts, the dead getting up, and blasts.

It is a pass apart, since a shader that exported all of a soldier would need more buffers than it may bind.
"""

from warherd._kernel.language import kernel, wrapping
from warherd._rules import blasts, effects, raising
from warherd._rules import constants as c
from warherd._rules.blasts import RADIUS, splash_of
from warherd._rules.core.wounds import by_weapon
from warherd._rules.effects import tint_of
from warherd._rules.impacts import IMPACTS, is_thrown, throw_ticks, ticks_flown
from warherd._rules.raising import body_for
from warherd._rules.tables import frame_arrows, frame_soldiers, herds, look, soldiers, tables, worlds
from warherd._schema.frame import BLAST_TICKS, LOOK, RISING_TICKS, SHOT_DOWN

TINT_SHIFT, RISING_SHIFT, IMPACT_SHIFT = (LOOK.spans[field][0] for field in ("tint", "rising", "impact"))


@kernel
def _show_impact(i: int, h: int) -> None:
    row = frame_soldiers[i]
    ticks = worlds[h].ticks
    is_flying = is_thrown(i, ticks)
    if is_flying or soldiers[i].hurled == SHOT_DOWN:
        row.look |= wrapping(soldiers[i].hurled << IMPACT_SHIFT)
    if is_flying:
        row.beat = (row.beat & 0xFFFF) | wrapping((ticks_flown(i, ticks) << 16) // throw_ticks(i) << 16)


@kernel
def _ticks_to_stand(body: int, ticks: int) -> int:
    return soldiers[body].rises_at - 1 - ticks


@kernel
def _has_stirred(body: int, ticks: int) -> bool:
    """However short his delay, he is seen to fall for as long as he is seen to get up."""
    him = soldiers[body]
    return him.rises_at != 0 and _ticks_to_stand(body, ticks) <= min(RISING_TICKS, ticks - him.since)


@kernel
def _show_rising(i: int, h: int) -> None:
    row = frame_soldiers[i]
    ticks = worlds[h].ticks
    body = body_for(i, h)
    if _has_stirred(i, ticks):
        row.look = look.with_presence(row.look, c.UNRAISED)
    elif body != c.NONE and _has_stirred(body, ticks):
        row.x = soldiers[body].x
        row.y = soldiers[body].y
        row.look = look.with_presence(look.with_state(soldiers[body].heading, c.DEATH), c.ON_FIELD) | 1 << RISING_SHIFT
        row.badge = h | max(_ticks_to_stand(body, ticks), 0) << 16


@kernel
def _show_blast(i: int, h: int) -> None:
    me = soldiers[i]
    shown = frame_arrows[herds[h].blast_first + i - herds[h].first]
    is_seen = me.glow != 0
    shown.from_x = me.blast_x << 8 if is_seen else 0
    shown.from_y = me.blast_y << 8 if is_seen else 0
    shown.to_x = shown.from_x
    shown.to_y = shown.from_y
    shown.flown = max(BLAST_TICKS - me.glow, 0) if is_seen else 0
    style = by_weapon(me.blast_weapon, herds[h].blow_style, herds[h].shot_style, 0)
    shown.flight = -(tables[splash_of(h, me.blast_weapon) + RADIUS] | style) if is_seen else 0


@kernel
def export_marks(i: int) -> None:
    h = soldiers[i].herd
    if effects.rule:
        frame_soldiers[i].look |= tint_of(i, h) << TINT_SHIFT
    if IMPACTS:
        _show_impact(i, h)
    if raising.rule:
        _show_rising(i, h)
    if blasts.rule and herds[h].splashes != 0:
        _show_blast(i, h)
