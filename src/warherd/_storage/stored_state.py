"""A battle's orders, state and result in an archive."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._battle.checkpoint import Checkpoint, opening_of
from warherd._battle.deaths import STEPS, UNKNOWN, deaths_from, words_of
from warherd._battle.result import Result, strength_table_of
from warherd._battle.world import Seeds, World
from warherd._rules.catalogue import REVISIONS, revisions_in_use
from warherd._scenario.checking import checked
from warherd._scenario.compiler import Roster
from warherd._scenario.plan import OrderPlan, Plan
from warherd._scenario.scenario import Scenario
from warherd._scenario.spec import OrderSpec
from warherd._schema.errors import InputError
from warherd._schema.units import METRE, TICKS_PER_SECOND, TURN
from warherd._schema.version import __version__
from warherd._state.state import EVERY_COLUMN, WorldState, stored_columns
from warherd._storage.container import Reader, Writer
from warherd._storage.manifest import StoredBattle, StoredResult, StoredState, damage_in
from warherd._storage.migrations import RETIRED_COLUMNS
from warherd._storage.plausibility import check_state
from warherd._support.arguments import whole_number


def store_inputs(world: World) -> dict[str, Any]:
    """With the scenario, all that decides a battle's course."""
    seeds = {"seeds": [{"tick": tick, "seed": seed} for tick, seed in world.seeds]} if world.seeds else {}
    return {
        "written_by": f"warherd {__version__}",
        "seed": world.seed,
        **seeds,
        "orders": [{"tick": order.tick} | table_of(order, world.plan) for order in world.live_orders],
        "rules": revisions_in_use(world.plan, commanded=bool(world.live_orders)),
    } | ({"log_deaths": True} if world.plan.logs_deaths else {})


def revised_since(rules: Mapping[str, int]) -> dict[str, dict[str, int | None]]:
    """Those of a file's rules whose results have changed."""
    revised = (rule for rule, revision in rules.items() if revision != REVISIONS.get(rule))
    return {rule: {"recorded": rules[rule], "current": REVISIONS.get(rule)} for rule in revised}


def table_of(order: OrderPlan, plan: Plan) -> dict[str, Any]:
    """As a scenario would write it, but for its time. Steps are powers of two, so the decimals are exact."""
    table: dict[str, Any] = {
        "herd": plan.herds[order.herd].name,
        "order": order.order.name.lower(),
        "to": order.to and [steps / METRE for steps in order.to],
        "facing": None if order.facing is None else order.facing * 360 / TURN,
        "target": None if order.target is None else plan.herds[order.target].name,
        "formation": None if order.formation is None else order.formation.name.lower(),
        "width": order.width,
    }
    return {key: value for key, value in table.items() if value is not None}


def restore_orders(tables: Sequence[Mapping[str, Any]], plan: Plan, last_tick: int) -> list[OrderPlan]:
    roster = Roster(plan.herds, plan.ground)
    orders: list[OrderPlan] = []
    for number, table in enumerate(tables, 1):
        with damage_in(f"its order {number}"):
            tick = whole_number("tick", table.get("tick"), last_tick)
            if orders and tick < orders[-1].tick:
                raise InputError("tick: it is earlier than the order before")
            spec = checked(OrderSpec, {key: value for key, value in table.items() if key != "tick"})
            orders.append(replace(roster.plan_order(spec, ""), tick=tick))
    return orders


def restore_seeds(manifest: StoredBattle, last_tick: int) -> Seeds:
    ticks = [each.tick for each in manifest.seeds]
    if ticks and (ticks != sorted({0, *ticks}) or ticks[-1] > last_tick or manifest.seeds[-1].seed != manifest.seed):
        raise InputError("is damaged: its seeds do not agree with its length and its last seed")
    return tuple((each.tick, each.seed) for each in manifest.seeds)


def store_result(archive: Writer, folder: str, result: Result) -> dict[str, Any]:
    tables = {"strength": strength_table_of(result)}
    tables |= {} if result.deaths is None else {"deaths": words_of(result.deaths)}
    return result.to_dict() | {name: archive.add_words(folder + name, words) for name, words in tables.items()}


def restore_result(
    archive: Reader, stored: StoredResult, herds: Sequence[str], sides: Sequence[str], teams: Sequence[str], rows: int
) -> Result:
    named = {herd.side for herd in stored.herds.values()}
    is_same = list(stored.herds) == list(herds) and list(stored.sides) == list(sides)
    if not is_same or not named <= set(sides) or stored.winner not in (None, *teams):
        raise InputError("is damaged: its result is of other armies")
    strength = _history(archive, stored.strength, _whole_seconds(stored.ticks) + 1, len(herds))
    keys = {"winner", "reason", "ticks", "seed", "digest", "device", "sides", "herds", "kills"}
    return Result(
        **stored.model_dump(include=keys, exclude_unset=True),
        strength=dict(zip(herds, strength.T, strict=True)),
        deaths=_read_deaths(archive, stored, rows),
    )


def _read_deaths(archive: Reader, stored: StoredResult, rows: int) -> NDArray[Any] | None:
    if stored.deaths is None:
        return None
    dead = min(sum(side.dead for side in stored.sides.values()), rows)
    words = archive.words(stored.deaths, dead * len(STEPS)).reshape(dead, len(STEPS))
    if ((words[:, :3] < (0, 0, UNKNOWN)) | (words[:, :3] > (stored.ticks, rows - 1, rows - 1))).any():
        raise InputError("is damaged: its log of deaths is of another battle")
    return deaths_from(words)


def store_state(archive: Writer, checkpoint: Checkpoint) -> dict[str, Any]:
    world, state = checkpoint.world, checkpoint.state
    return {
        "tick": state.tick,
        "busy": state.busy,
        "given": len(world.live_orders),
        "pending": len(world.pending),
        "columns": {name: archive.add_words(f"state/{name}", values) for name, values in state.columns()},
        "history": archive.add_words("state/history", np.array(world.history, np.int32)),
        "result": world.result and store_result(archive, "state/", world.result),
    }


def restore_state(
    archive: Reader,
    stored: StoredState,
    scenario: Scenario,
    manifest: StoredBattle,
    orders: Sequence[OrderPlan],
    log_deaths: bool,
) -> Checkpoint:
    """`orders` are those given live, of which the state may have had only the first."""
    world = opening_of(scenario, manifest.seed, log_deaths=log_deaths).world
    world.seeds = restore_seeds(manifest, stored.tick)
    plan = world.plan
    state = _read_state(archive, stored, plan)
    world.live_orders = list(orders[: stored.given])
    world.take_note_of(state.clauses, stored.tick)
    # Orders are carried out in the order of this list, so those still pending are its end.
    every = world.timetable()
    done, world.pending = every[: len(every) - stored.pending], every[len(every) - stored.pending :]
    if (
        stored.given > len(orders)
        or stored.pending > len(every)
        or any(order.tick > stored.tick for order in (*done, *world.live_orders))
        or any(order.tick < stored.tick for order in (*world.pending, *orders[stored.given :]))
    ):
        raise InputError("is damaged: its orders do not agree with its tick")
    world.history = list(_history(archive, stored.history, _whole_seconds(stored.tick), len(plan.herds)))
    if stored.result:
        world.result = restore_result(archive, stored.result, scenario.herds, scenario.sides, plan.teams, plan.soldiers)
    if (stored.result.ticks > stored.tick) if stored.result else (stored.tick >= max(plan.time_limit, 1)):
        raise InputError("is damaged: its result does not agree with its tick")
    with damage_in("its state"):
        check_state(plan, state)
    return Checkpoint(scenario, world, state)


def _whole_seconds(ticks: int) -> int:
    return -(-ticks // TICKS_PER_SECOND)


def _history(archive: Reader, member: str, seconds: int, herds: int) -> NDArray[np.int32]:
    return archive.words(member, seconds * herds).reshape(seconds, herds).copy()


def _read_state(archive: Reader, stored: StoredState, plan: Plan) -> WorldState:
    """A column at a time, since all together would take several times the state's own memory."""
    state = WorldState.blank(plan)
    state.tick, state.busy = stored.tick, stored.busy
    names, columns = state.names(), stored_columns(state.layouts)
    for name, member in stored.columns.items():
        if name in RETIRED_COLUMNS:
            continue
        if name in EVERY_COLUMN and name not in names:
            raise InputError(f"is damaged: in its state, {name} belongs to a rule that the battle does not use")
        if name not in names:
            raise InputError(f"has a column, {name[:80]}, that this warherd does not know; upgrade warherd")
        words = state.words_of(name)
        values = archive.words(member, words.size).reshape(words.shape)
        if (column := columns.get(name)) and column.bits:
            if ((values < 0) | (values > column.bits.spans[column.field][1])).any():
                raise InputError(f"is damaged: in its state, {name} is out of range")
            values = column.bits.pack(**{column.field: values}).view(np.int32)
        words |= values
    return state
