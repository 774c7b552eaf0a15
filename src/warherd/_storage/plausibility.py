"""Whether a state from a file is one that the engines can take.

Kernels index with these values unchecked, and the CPU engine does so through raw pointers. Whatever becomes an index,
a divisor, the bound of a loop or the size of an array must be bounded here.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._ground.survey import survey_of
from warherd._rules import constants as c
from warherd._rules.layouts import FILE, HERD_STATE, LOOK, ROUTE, TIMING
from warherd._scenario.plan import Plan
from warherd._schema import limits
from warherd._schema.enums import Formation, Order, Presence, State
from warherd._schema.errors import InputError
from warherd._state.state import WorldState, is_standing

_FINE = limits.MAX_FIELD * c.METRE  # twice as far as any field reaches
_NARROW = limits.MAX_FIELD * c.NEAR_METRE
_MOST_ON_ONE_SPOT = 64  # in a cell that is narrower than the smallest soldier


def check_state(plan: Plan, state: WorldState) -> None:
    _check_soldiers(plan, state)
    _check_arrows(plan, state)
    _check_herds(plan, state)
    _check_tallies(plan, state)


def _bound(name: str, values: NDArray[Any], least: Any, most: Any) -> None:
    wrong = (values < least) | (values > most)
    if wrong.any():
        raise InputError(f"{name} is out of range: row {wrong.argmax():,} holds {values[wrong.argmax()]:,}")


def _check_soldiers(plan: Plan, state: WorldState) -> None:
    bodies, minds = state.bodies, state.minds
    herd, standing = bodies["herd"], is_standing(bodies)
    for axis, half in zip("xy", plan.ground.half_size, strict=True):
        _bound(f"soldier.{axis}", bodies[axis], -half, half)
        _bound(f"soldier.aim_{axis}", minds[f"aim_{axis}"], -_FINE, _FINE)
    _bound("soldier.state", LOOK.read(bodies["look"], "state"), 0, max(State))
    _bound("soldier.presence", LOOK.read(bodies["look"], "presence"), 0, max(Presence))
    _bound("soldier.health", bodies["health"], standing, state.herds["health"][herd])
    longest = np.maximum.reduce([state.herds[timer] for timer in ("interval", "shot_interval", "windup")])
    _bound("soldier.timer", bodies["timer"], 0, longest[herd] + c.TIMER_TICK)
    _bound("soldier.since", bodies["since"], 0, state.tick)
    _bound("soldier.drag", ROUTE.read(minds["route"], "drag"), 0, 99)
    ground = survey_of(plan.ground).map
    _bound("soldier.waypoint", ROUTE.read(minds["route"], "waypoint"), 0, ground.words[c.MAP_NODES] if ground else 0)
    ahead = FILE.read(minds["file"], "ahead")
    first, end = plan.offsets[herd], plan.offsets[herd + 1]
    _bound("soldier.ahead", np.where(ahead == 0, end, ahead), first + 1, end)
    # Bodies never overlap, and a heap of them would take each tick for ever.
    spots = (bodies["x"][standing].astype(np.int64) >> 13 << 32) + (bodies["y"][standing] >> 13)
    if len(spots) and np.unique(spots, return_counts=True)[1].max() > _MOST_ON_ONE_SPOT:
        raise InputError("soldier.x: many soldiers stand on one spot")


def _check_arrows(plan: Plan, state: WorldState) -> None:
    arrows = state.arrows
    for axis, half in zip("xy", plan.ground.half_size, strict=True):
        _bound(f"arrow.{axis}", arrows[axis], -half, half)
    _bound("arrow.victim", arrows["victim"], 0, plan.soldiers - 1)
    _bound("arrow.damage", arrows["damage"], 0, c.MAX_DAMAGE)
    flight = TIMING.read(arrows["timing"], "flight")
    _bound("arrow.flown", TIMING.read(arrows["timing"], "flown"), 0, np.maximum(flight - 1, 0))


def _check_herds(plan: Plan, state: WorldState) -> None:
    herds = state.herds
    bounds: dict[str, tuple[Any, Any]] = {
        "order": (0, max(Order)),
        "formation": (0, max(Formation)),
        "quarry": (0, len(herds)),
        "width": (0, limits.MAX_SOLDIERS),
        "extent": (0, 4 * _NARROW),
        "drag": (0, 100),
        "gap": (0, c.FAR),
        "detours": (0, c.FAR),
        "routed_at": (0, state.tick),
        "losses": (0, c.WHOLE),
        "shock": (-c.WHOLE, 1 << 24),
        "noted_span": (0, 4 * _NARROW),
    }
    bounds |= dict.fromkeys(("heading", "goal_heading", "course"), (0, c.TURN - 1))
    bounds |= dict.fromkeys(("marching", "halted", "loose", "detouring"), (0, 1))
    bounds |= dict.fromkeys(("wiped_out", "routing", "was_routing", "at_bay"), (0, 1))
    bounds |= dict.fromkeys(("fighting", "running", "beset"), (0, herds["count"]))
    bounds |= dict.fromkeys(("west", "south", "east", "north"), (-_NARROW, _NARROW))
    bounds |= {f"{spot}_{axis}": (-_FINE, _FINE) for spot in ("goal", "anchor", "centre", "noted") for axis in "xy"}
    for field in filter(bounds.__contains__, HERD_STATE):
        _bound(f"herd.{field}", herds[field], *bounds[field])
    named = np.flatnonzero(herds["quarry"])
    if (herds["side"][herds["quarry"][named] - 1] == herds["side"][named]).any():
        raise InputError("herd.quarry: a herd hunts its own side")


def _check_tallies(plan: Plan, state: WorldState) -> None:
    herd, look = state.bodies["herd"], state.bodies["look"]
    presence, is_dead = LOOK.read(look, "presence"), LOOK.read(look, "state") == State.DEATH
    counted = {
        c.TALLY_ALIVE: ("alive", is_standing(state.bodies)),
        c.TALLY_DEAD: ("dead", is_dead),
        c.TALLY_FLED: ("fled", presence == Presence.FLED),
    }
    for word, (name, soldiers) in counted.items():
        if (np.bincount(herd[soldiers], minlength=len(plan.herds)) != state.tallies[:, word]).any():
            raise InputError(f"herd.{name} does not agree with the soldiers")
    arrived = state.tallies[:, list(counted)].sum(axis=1)
    if ((arrived != 0) & (arrived != state.herds["count"])).any() or (is_dead & (presence != Presence.ON_FIELD)).any():
        raise InputError("soldier.presence: a herd has only partly arrived")
    _bound("herd.shaken", state.tallies[:, c.TALLY_SHAKEN], 0, np.where(arrived, np.iinfo(np.int32).max, 0))
    _bound("troop.kills", state.kills.ravel(), 0, plan.soldiers)
    dead = np.bincount(state.herds["troop"], state.tallies[:, c.TALLY_DEAD], len(plan.troops))
    if (state.kills.sum(axis=0) != dead).any():
        raise InputError("troop.kills does not agree with the dead")
