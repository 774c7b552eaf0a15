"""Morale belongs to the herd: losses wear it down for good, and shock for a while."""

from warherd._rules import constants as c
from warherd._rules.core.arithmetic import share_of
from warherd._rules.core.wounds import tick_of
from warherd._rules.jit import Buffers, atomic_add, twin


@twin
def sees_friends_run(s: Buffers, h: int) -> bool:
    herd = s.herds[h]
    for other in range(herd.world_herd, herd.world_herd + herd.world_herds):
        friends = s.herds[other]
        if friends.was_routing == 0 or friends.side != herd.side or other == h:
            continue
        across = max(friends.west - herd.east, herd.west - friends.east)
        if max(across, max(friends.south - herd.north, herd.south - friends.north)) <= c.PANIC_DISTANCE:
            return True
    return False


@twin
def update_morale(s: Buffers, h: int) -> None:
    herd = s.herds[h]
    tick = tick_of(s, h)
    alive = s.counters[herd.tally + c.TALLY_ALIVE]
    if herd.morale == 0 or tick == c.NONE or alive == 0:
        return
    losses = share_of(herd.count - alive, herd.count)
    shaken = share_of(min(s.counters[herd.tally + c.TALLY_SHAKEN], herd.count), herd.count)
    s.counters[herd.tally + c.TALLY_SHAKEN] = 0
    herd.shock += ((losses - herd.losses) >> 1) + (shaken >> 1) - ((herd.shock + 31) >> 5)
    herd.shock += share_of(herd.beset, herd.count) // c.BESET_DIVISOR
    herd.losses = losses
    # A herd has neither a gap nor a box before its first muster.
    if herd.routing == 0 and herd.gap != 0 and sees_friends_run(s, h):
        herd.shock += c.PANIC_SHOCK
    spirit = herd.morale - losses - herd.shock
    is_safe = herd.gap > c.RALLY_DISTANCE and tick - herd.routed_at >= c.RALLY_TICKS
    standing = herd.world_tally + c.WORLD_STANDING + herd.side
    # Men who cannot get away would otherwise stand for ever, and plug the gap that they fill.
    is_cornered = 3 * herd.running < alive and tick - herd.routed_at >= c.CORNERED_TICKS
    if herd.routing == 0 and spirit <= 0 and herd.at_bay == 0:
        herd.routing = 1
        herd.routed_at = tick
        herd.loose = 1
        herd.course = (herd.course + c.TURN // 2) & 0xFFFF
        atomic_add(s.counters, standing, -alive)
    elif herd.routing != 0 and (is_cornered or (is_safe and 4 * spirit >= herd.morale)):
        herd.at_bay = int(is_cornered)
        herd.routing = 0
        atomic_add(s.counters, standing, alive)
