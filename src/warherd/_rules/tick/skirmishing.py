"""The order `skirmish`: when a shooter runs from those who would strike him, and which way."""

from typing import NamedTuple

from warherd._ground.plots import NO_WAY
from warherd._kernel.arithmetic import Vec, bearing, polar, signed_like, turn_between
from warherd._kernel.language import kernel, seldom
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.grid import spot_of
from warherd._rules.core.sighting import is_threat, nearest_threat
from warherd._rules.ranged import halt_to_shoot, has_ammo, is_in_range, take_mark
from warherd._rules.tables import herds, neighbours, soldiers
from warherd._rules.terrain import can_walk
from warherd._rules.tick.foes import nearest_by_walking
from warherd._rules.ways import walking_distance

NOTICE = 96 * c.NEAR_METRE
WARNING_TICKS, LAST_TICKS = 10 * c.SECOND, c.SECOND
MARGIN = c.NEAR_METRE
WAYS, PROBES = 16, 5
FIRST_PROBE = 6 * c.NEAR_METRE


class Danger(NamedTuple):
    """Narrow distances from a threat."""

    arm: int  # he can be struck
    pressed: int  # there is no time for a shot
    near: int  # he starts to run
    safe: int  # he stops


class Run(NamedTuple):
    heading: int
    probes: int  # how many of them are open


@kernel
def _danger_from(h: int, theirs: int, step: int) -> Danger:
    herd = herds[h]
    arm = herd.radius + herds[theirs].radius + herds[theirs].reach + MARGIN
    pressed = arm + (step * (min(halt_to_shoot(h) // c.TIMER_TICK, WARNING_TICKS) + LAST_TICKS) >> 8)
    near = max(min(pressed + (step * WARNING_TICKS >> 8), 5 * herd.shot_range >> 3), herd.min_range + MARGIN)
    return Danger(
        arm, min(pressed, herd.shot_range >> 1), near, max(min(3 * near >> 1, 7 * herd.shot_range >> 3), near)
    )


@kernel
def _open_probes(h: int, spot: Vec, heading: int, arm: int, lead: int, tick: int) -> int:
    """How many spots in a row he would get to before any threat, who covers `lead` 256ths of what he does."""
    herd = herds[h]
    for probe in range(PROBES):
        distance = FIRST_PROBE << probe
        ahead = polar(distance, heading)
        there = Vec(spot.x + ahead.x, spot.y + ahead.y)
        if abs(there.x) > herd.half_x >> 8 or abs(there.y) > herd.half_y >> 8 or not can_walk(h, spot, there):
            return probe
        if nearest_threat(h, there, arm + (distance * lead >> 8), tick).n != c.NONE:
            return probe
    return PROBES


@kernel
def _best_run(i: int, h: int, threat: Vec, arm: int, lead: int, tick: int) -> Run:
    """The longest, so he turns along an edge before he is against it, and leaves a dead end alone."""
    me = soldiers[i]
    spot = spot_of(i)
    away = bearing(spot.x - threat.x, spot.y - threat.y)
    together = herds[h].course + c.TURN // 2
    if abs(turn_between(away, together)) < c.TURN // 8:
        away = together
    # He keeps to the side that he has taken, and at first takes that of the field's middle.
    side = Vec(me.aim_x - me.x, me.aim_y - me.y) if me.evading != 0 else Vec(-me.x, -me.y)
    favoured = signed_like(c.TURN // WAYS, turn_between(away, bearing(side.x, side.y)))
    best = Run(away, 0)
    for way in range(WAYS):
        heading = away + favoured * ((way + 1) >> 1 if (way & 1) != 0 else -(way >> 1))
        probes = _open_probes(h, spot, heading, arm, lead, tick)
        if probes > best.probes:
            best = Run(heading, probes)
        if probes == PROBES:
            break
    return best


@seldom
def evade(i: int, h: int, tick: int) -> bool:
    """Whether he runs until the next muster. If so, he has taken aim."""
    me = soldiers[i]
    herd = herds[h]
    spot = spot_of(i)
    own_step = hooks.his_step(herd.step, i)
    if own_step == 0 or not has_ammo(i, h):
        return False
    found = nearest_threat(h, spot, min(herd.shot_range, NOTICE), tick)
    if found.n == c.NONE:
        return False
    threat = herd.world_first + neighbours[found.n].id
    distance = found.distance
    if not can_walk(h, spot, spot_of(threat)):
        threat = nearest_by_walking(i, h, threat, c.NONE, c.NONE)
        distance = walking_distance(h, spot, spot_of(threat)) if is_threat(soldiers[threat].herd) else NO_WAY
    theirs = soldiers[threat].herd
    step = hooks.his_step(herds[theirs].step, threat)
    danger = _danger_from(h, theirs, step)
    if not me.in_range and distance <= danger.safe + c.CLOSE and is_in_range(h, spot, spot_of(threat)):
        take_mark(i, spot_of(threat))
    is_pressed = distance <= danger.pressed
    if distance > (danger.safe if me.evading != 0 else danger.near) or (
        is_pressed and (8 * own_step <= 9 * step or me.blocked)
    ):
        return False
    run = _best_run(i, h, spot_of(threat), danger.arm, min((step << 8) // own_step, 192), tick)
    if run.probes == 0:
        return False
    ahead = polar(FIRST_PROBE << (run.probes - 1), run.heading)
    me.aim_x = (spot.x + ahead.x) << 8
    me.aim_y = (spot.y + ahead.y) << 8
    me.via = 0
    me.loose = True
    me.in_range = me.in_range and not is_pressed
    return True
