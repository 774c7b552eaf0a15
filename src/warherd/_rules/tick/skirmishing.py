"""The order `skirmish`: when a shooter runs from those who would strike him, and which way."""

from typing import NamedTuple

from warherd._ground.plots import NO_WAY
from warherd._kernel.arithmetic import Vec, bearing, polar, signed_like, turn_between
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.grid import is_standing, spot_of
from warherd._rules.core.sighting import is_threat, nearest_threat
from warherd._rules.core.wounds import tick_of
from warherd._rules.manoeuvres import EVASION, SKIRMISHING
from warherd._rules.ranged import halt_to_shoot, has_ammo, is_in_range, range_of, take_mark
from warherd._rules.tables import herds, neighbours, soldiers
from warherd._rules.terrain import can_walk
from warherd._rules.tick.foes import nearest_by_walking
from warherd._rules.ways import walking_distance

NOTICE = 96 * c.NEAR_METRE
WARNING_TICKS = 10 * c.SECOND
MARGIN = c.NEAR_METRE
WAYS, PROBES = 16, 5
FIRST_PROBE = 6 * c.NEAR_METRE
MOST_CHASE = 192  # in 256ths. If a faster threat counted in full, no way would be open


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
    """All are within his range, or he would pace to and fro and never shoot."""
    herd = herds[h]
    arm = herd.radius + herds[theirs].radius + herds[theirs].reach + MARGIN
    pressed = arm + (step * (min(halt_to_shoot(h) // c.TIMER_TICK, WARNING_TICKS) + c.SECOND) >> 8)
    near = max(min(pressed + (step * WARNING_TICKS >> 8), 5 * herd.shot_range >> 3), herd.min_range + MARGIN)
    safe = max(min(3 * near >> 1, 7 * herd.shot_range >> 3), near)
    return Danger(arm, min(pressed, herd.shot_range >> 1), near, safe)


@kernel
def _open_probes(h: int, spot: Vec, heading: int, arm: int, chase: int, tick: int) -> int:
    """How many spots in a row he would get to before any threat, who covers `chase` 256ths of what he does."""
    herd = herds[h]
    for probe in range(PROBES):
        distance = FIRST_PROBE << probe
        ahead = polar(distance, heading)
        there = Vec(spot.x + ahead.x, spot.y + ahead.y)
        if abs(there.x) > herd.half_x >> 8 or abs(there.y) > herd.half_y >> 8 or not can_walk(h, spot, there):
            return probe
        if nearest_threat(h, there, arm + (distance * chase >> 8), tick).n != c.NONE:
            return probe
    return PROBES


@kernel
def _first_choice(i: int, h: int, threat: Vec) -> int:
    """Once he runs he keeps his course, or he would be drawn into a file between two threats."""
    me = soldiers[i]
    if me.evading:
        return bearing(me.aim_x - me.x, me.aim_y - me.y)
    away = bearing(spot_of(i).x - threat.x, spot_of(i).y - threat.y)
    together = herds[h].course + c.TURN // 2
    return together if abs(turn_between(away, together)) < c.TURN // 8 else away


@kernel
def _best_run(i: int, h: int, start: int, arm: int, chase: int, tick: int) -> Run:
    """The longest, so he turns along an edge before he is against it, and leaves a dead end alone."""
    inward = bearing(-herds[h].centre_x, -herds[h].centre_y)
    favoured = signed_like(c.TURN // WAYS, turn_between(start, inward))
    best = Run(start, 0)
    way = 0
    while way < WAYS:
        heading = start + favoured * ((way + 1) >> 1 if (way & 1) != 0 else -(way >> 1))
        probes = _open_probes(h, spot_of(i), heading, arm, chase, tick)
        if best.probes == PROBES:
            return Run(heading, probes) if probes == PROBES else best
        if probes > best.probes:
            best = Run(heading, probes)
        if probes == PROBES and way == 0:
            break
        # The first open way only just clears the danger, so he also tries the next on that side.
        way += 2 if probes == PROBES else 1
    return best


@kernel
def _evades(i: int, h: int, tick: int) -> bool:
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
    if distance <= danger.safe + c.CLOSE and is_in_range(h, spot, spot_of(threat), range_of(i, h)):
        me.menace = threat - herd.world_first + 1
    is_pressed = distance <= danger.pressed
    is_caught = is_pressed and (8 * own_step <= 9 * step or me.blocked)
    if is_caught or distance > (danger.safe if me.evading else danger.near):
        return False
    chase = min((step << 8) // own_step, MOST_CHASE)
    run = _best_run(i, h, _first_choice(i, h, spot_of(threat)), danger.arm, chase, tick)
    if run.probes == 0:
        return False
    ahead = polar(FIRST_PROBE << (run.probes - 1), run.heading)
    me.aim_x = (spot.x + ahead.x) << 8
    me.aim_y = (spot.y + ahead.y) << 8
    me.pressed = is_pressed
    return True


@kernel
def mind_threats(i: int) -> None:
    """A pass of its own, before `scout`. As a part of that, it took llvmpipe several times as long to compile."""
    if EVASION:
        me = soldiers[i]
        h = me.herd
        tick = tick_of(h)
        if herds[h].shot_range != 0 and tick != c.NONE and is_standing(me.look):
            me.menace = 0
            me.evading = herds[h].stance == SKIRMISHING and herds[h].routing == 0 and _evades(i, h, tick)


@kernel
def heed_threat(i: int, h: int) -> None:
    """Once he has taken his mark. He shoots at one who bars the way to his target, rather than walk up to him."""
    me = soldiers[i]
    if me.menace != 0 and not me.in_range:
        take_mark(i, spot_of(herds[h].world_first + me.menace - 1))
    if me.evading:
        me.via = 0
        me.loose = True
        me.in_range = me.in_range and not me.pressed
