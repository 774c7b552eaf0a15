"""The pass in which blasts go off. It follows `act`, and sees men where `act` saw them."""

from warherd._kernel.arithmetic import Vec
from warherd._kernel.language import atomic_add, kernel
from warherd._rules import blasts
from warherd._rules import constants as c
from warherd._rules.blasts import explode, has_splash, prime
from warherd._rules.core.grid import spot_of
from warherd._rules.core.wounds import tick_of
from warherd._rules.ranged import arrows_of
from warherd._rules.tables import arrows, herds, soldiers, tallies
from warherd._schema.frame import BLAST_TICKS


@kernel
def _prime_next_landing(i: int, h: int) -> None:
    first = arrows_of(i, h)
    for slot in range(first, first + herds[h].arrow_slots if has_splash(h, c.SHOT) else first):
        arrow = arrows[slot]
        if arrow.timing != 0 and arrow.flown == arrow.flight:
            prime(i, Vec(arrow.landing_x, arrow.landing_y), arrow.damage, c.SHOT, c.NONE)
            arrow.timing = 0
            return


@kernel
def _burst_his(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    if me.glow != 0:
        me.glow -= 1
    if has_splash(h, c.LAST_BLAST) and me.state == c.DEATH and me.since == tick:
        prime(i, spot_of(i), herds[h].death_damage, c.LAST_BLAST, c.NONE)
        atomic_add(tallies[h].fuses, -1)
    while True:
        if me.primed == 0:
            _prime_next_landing(i, h)
        if me.primed == 0:
            break
        explode(i, h, tick)
        me.primed = 0
        me.glow = BLAST_TICKS


@kernel
def burst(i: int) -> None:
    if blasts.rule:
        h = soldiers[i].herd
        tick = tick_of(h)
        if herds[h].splashes != 0 and tick != c.NONE:
            _burst_his(i, h, tick)
