"""From a scenario's tables to its plan: resolve names, fill defaults, quantise, and check the whole."""

import functools
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from warherd._scenario.checking import checked, dotted, find_name, folded, plain_data
from warherd._scenario.conditions import Conditions
from warherd._scenario.decks import Ramparts
from warherd._scenario.effects import resolve_effects
from warherd._scenario.facing import face_the_enemy
from warherd._scenario.ground import plan_feature
from warherd._scenario.kinds import Kind, find_kind, resolve_kinds
from warherd._scenario.manning import IN_RANKS, man_the_ramparts, nearest_enemy, overflow, sent_up
from warherd._scenario.placement import bounding_box, check_placement
from warherd._scenario.plan import GroundPlan, HerdPlan, Objective, OrderPlan, Plan, Relief, steps, ticks
from warherd._scenario.risen import risen_herds
from warherd._scenario.settings import herd_names
from warherd._scenario.sides import Sides, resolve_sides
from warherd._scenario.spec import FieldSpec, HerdSpec, OrderSpec, ScenarioSpec
from warherd._scenario.works import sections_of, with_works_joined
from warherd._schema import limits
from warherd._schema.angles import Integers, heading_of_degrees
from warherd._schema.enums import Formation, Order
from warherd._schema.errors import BattleWarning, InputError, shown
from warherd._schema.units import METRE, TICKS_PER_SECOND

_FIELD_MARGIN = 50 * METRE
_ORDERS = {each.name.lower(): each for each in Order}
_GOING = (Order.MOVE, Order.WITHDRAW, Order.RETIRE)
_REMEMBERED = 1024  # orders to ramparts, which a commander may give again and again


def compile_scenario(data: dict[str, Any], built_in: dict[str, Any], relief: Relief | None, default_name: str) -> Plan:
    own_kinds = data.get("kinds", {})
    # A kind's table is checked once its bases are merged in, since they may supply required keys.
    unchecked = {name: {} for name in own_kinds} if isinstance(own_kinds, dict) else own_kinds
    spec = checked(ScenarioSpec, data | {"kinds": unchecked})
    all_kinds = resolve_kinds(own_kinds, built_in)
    total = sum(herd.count for herd in spec.herds)
    if total > limits.MAX_SOLDIERS:
        raise InputError(f"herds: {total:,} soldiers is more than the limit of {limits.MAX_SOLDIERS:,}")

    sides = resolve_sides(spec)
    names = herd_names([{"name": herd.name, "side": herd.side} for herd in spec.herds])
    kinds: dict[str, Kind] = {}
    herds: dict[str, HerdPlan] = {}
    for name, herd in zip(names, spec.herds, strict=True):
        if folded(name) in herds:
            raise InputError(f"{dotted(['herds', name, 'name'])}: there are two herds of this name")
        if folded(herd.kind) not in all_kinds:
            find_kind(herd.kind, (kind.name for kind in all_kinds.values()), dotted(["herds", name, "kind"]))
        kind = kinds.setdefault(folded(herd.kind), all_kinds[folded(herd.kind)])
        herds[folded(name)] = _plan_herd(name, herd, sides, list(kinds).index(folded(herd.kind)), kind)
    risen = risen_herds(list(herds.values()), sides.names, kinds, all_kinds)
    if len({(herd.side, herd.kind) for herd in (*herds.values(), *risen)}) > limits.MAX_TROOPS:
        raise InputError(f"herds: at most {limits.MAX_TROOPS:,} pairs of side and kind may be in use")
    effects = resolve_effects(spec.effects, list(all_kinds.values()), list(kinds.values()))
    conditions = Conditions([*names, *(herd.name for herd in risen)], sides, spec.field.features if spec.field else ())
    listed = [
        replace(plan, when=conditions.add(herd.when, dotted(["herds", plan.name, "when"]))) if herd.when else plan
        for plan, herd in zip(herds.values(), spec.herds, strict=True)
    ]
    listed, ground = _deploy(listed, spec, sides, relief)
    risen = risen_herds(listed, sides.names, kinds, all_kinds)  # again, now that their raisers' facings are known

    roster = Roster([*listed, *risen], ground)
    first_orders = tuple(
        roster.plan_order(
            OrderSpec.model_construct(time=herd.arrives, herd=name, order=herd.order, to=herd.to, target=herd.target),
            dotted(["herds", name]) + ".",
            plan.when,
        )
        for name, herd, plan in zip(names, spec.herds, listed, strict=True)
    )
    orders = [
        roster.plan_order(order, f"orders.{n}.", conditions.add(order.when, f"orders.{n}.when") if order.when else None)
        for n, order in enumerate(spec.orders, 1)
    ]
    objectives = tuple(
        Objective(sides.number(each.side, f"objectives.{n}.side"), conditions.add(each.when, f"objectives.{n}.when"))
        for n, each in enumerate(spec.objectives, 1)
    )
    return Plan(
        name=spec.name or default_name,
        seed=spec.seed,
        time_limit=max(1, ticks(spec.time_limit)),
        ground=ground,
        sides=sides.names,
        colors=sides.colors,
        kinds=tuple(kinds.values()),
        herds=(*listed, *risen),
        first_orders=first_orders,
        orders=tuple(sorted(orders, key=lambda order: order.tick)),
        teams=sides.teams,
        team_of=sides.team_of,
        generals=sides.generals,
        effects=effects,
        clauses=conditions.clauses,
        objectives=objectives,
    )


class Roster:
    """Turns orders by name, from the file or given live, into orders by number."""

    def __init__(self, herds: Sequence[HerdPlan], ground: GroundPlan) -> None:
        self._herds = herds
        self._ground = ground
        self._numbers = {folded(herd.name): number for number, herd in enumerate(herds)}
        self._fitting: set[tuple[int, Formation, int | None]] = set()  # the shapes that are known to fit a field
        self._ramparts = Ramparts(ground.features, ground.half_size)
        self._fitted = functools.lru_cache(_REMEMBERED)(self._fit)

    def number(self, name: str, key: str) -> int:
        if (known := folded(name)) not in self._numbers:
            find_name(name, (herd.name for herd in self._herds), "herd", key)
        return self._numbers[known]

    def live_order(self, table: object, tick: int, where: Sequence[object] = ()) -> OrderPlan:
        """From a user's table, with the keys of `[[orders]]`. Errors name the key, after `where`."""
        spec, prefix = checked(OrderSpec, plain_data(table, tuple(where)), where), f"{dotted(where)}." if where else ""
        if spec.when is not None:
            raise InputError(f"{prefix}when: an order that is given now cannot wait for a condition")
        if "time" in spec.model_fields_set and ticks(spec.time) != tick:
            now = f"{tick / TICKS_PER_SECOND:g} s"
            raise InputError(f"{prefix}time: the order is given now, at {now}, and not at {spec.time:g} s")
        order = self.plan_order(spec, prefix, tick=tick)
        if doubt := self.doubt_of(order):
            warnings.warn(doubt, BattleWarning, stacklevel=2)
        return order

    def live_orders(self, tables: object, tick: int) -> list[OrderPlan]:
        """All are checked before any is returned. Errors count them from 1. None is no orders."""
        if tables is None:
            return []
        if isinstance(tables, str | bytes | Mapping) or not isinstance(tables, Iterable):
            example = "{'herd': ..., 'order': ...}"
            given = "one table" if isinstance(tables, Mapping) else shown(tables)
            raise InputError(f"orders: must be a list of tables such as {example}, not {given}")
        return [self.live_order(table, tick, ("orders", number)) for number, table in enumerate(tables, 1)]

    def plan_order(self, spec: OrderSpec, prefix: str, when: int | None = None, tick: int | None = None) -> OrderPlan:
        """`tick` stands for its `time`."""
        herd = self.number(spec.herd, f"{prefix}herd")
        order = _ORDERS[spec.order]
        goes = order in _GOING
        if goes and spec.to is None:
            raise InputError(f"{prefix}to: is required, since {spec.order!r} needs somewhere to go")
        if spec.to is not None and not goes:
            raise InputError(f"{prefix}to: only 'move', 'withdraw' and 'retire' go to a place, not {spec.order!r}")
        if spec.target is not None and order not in (Order.ATTACK, Order.SKIRMISH):
            raise InputError(f"{prefix}target: only 'attack' and 'skirmish' have a target, not {spec.order!r}")
        to = (steps(spec.to[0]), steps(spec.to[1])) if spec.to else None
        if to and (abs(to[0]) > self._ground.half_size[0] or abs(to[1]) > self._ground.half_size[1]):
            width, depth = (2 * half / METRE for half in self._ground.half_size)
            raise InputError(f"{prefix}to: {spec.to} lies off the field of {width:g} by {depth:g} m, centred on 0, 0")
        target = None if spec.target is None else self.number(spec.target, f"{prefix}target")
        if target is not None and self._herds[target].team == self._herds[herd].team:
            shared = "side" if self._herds[target].side == self._herds[herd].side else "team"
            raise InputError(f"{prefix}target: {spec.target!r} is on the same {shared} as {spec.herd!r}")
        facing = None if spec.facing is None else heading_of_degrees(spec.facing)
        formation = Formation[spec.formation.upper()] if spec.formation else None
        if spec.width or formation is not None:
            if order == Order.ADVANCE:
                raise InputError(f"{prefix}order: a herd cannot change its formation under 'advance'; use 'move'")
            shape = self._herds[herd].formation if formation is None else formation
            if (herd, shape, spec.width) not in self._fitting:
                bounding_box(replace(self._herds[herd], formation=shape, width=spec.width), f"{prefix}width")
                self._fitting.add((herd, shape, spec.width))
        tick = ticks(spec.time) if tick is None else tick
        plan = OrderPlan(tick, herd, order, to, facing, target, formation, spec.width, when)
        if to and self._ramparts.numbers:
            return replace(self._fitted(replace(plan, tick=0, when=None))[0], tick=tick, when=when)
        return plan

    def doubt_of(self, order: OrderPlan) -> str | None:
        """If it sends a herd to a rampart that cannot hold it."""
        return self._fitted(replace(order, tick=0, when=None))[1] if order.to and self._ramparts.numbers else None

    def _fit(self, order: OrderPlan) -> tuple[OrderPlan, str | None]:
        """An order to a rampart, with all that it left unsaid. So one that was stored comes back as it is."""
        assert order.to
        if not (deck := self._ramparts.deck_at(order.to)):
            return order, None
        herd, formation = self._herds[order.herd], order.formation
        if formation is None:
            formation = herd.formation if order.width or herd.formation in IN_RANKS else Formation.LINE
        herd = replace(herd, at=order.to, facing=order.facing or 0, formation=formation, width=order.width)
        enemy = nearest_enemy(self._herds, herd)
        herd = sent_up(deck, herd, enemy if order.facing is None else None)
        if not order.width:
            order = replace(order, to=herd.at, formation=herd.formation, width=herd.width)
        return replace(order, facing=herd.facing), overflow(deck, herd, enemy)


def _plan_herd(name: str, herd: HerdSpec, sides: Sides, kind_number: int, kind: Kind) -> HerdPlan:
    radius, side = kind.stats.radius, sides.number(herd.side, "")
    spacing = 3 * radius if herd.spacing is None else herd.spacing
    if spacing < 2 * radius - 1e-9:
        raise InputError(
            f"{dotted(['herds', name, 'spacing'])}: at {spacing:g} m its soldiers overlap; they need {2 * radius:g}"
        )
    return HerdPlan(
        name=name,
        side=side,
        team=sides.team_of[side],
        kind=kind_number,
        count=herd.count,
        at=(steps(herd.at[0]), steps(herd.at[1])),
        facing=heading_of_degrees(herd.facing or 0),
        formation=Formation[herd.formation.upper()],
        width=herd.width,
        half_spacing=steps(spacing / 2),
        radius=steps(radius),
        arrives=ticks(herd.arrives),
    )


def _deploy(
    herds: list[HerdPlan], spec: ScenarioSpec, sides: Sides, relief: Relief | None
) -> tuple[list[HerdPlan], GroundPlan]:
    """The herds with their facings, and ground on which they are known to fit."""
    field = spec.field or checked(FieldSpec, {})
    features = with_works_joined(
        [
            plan_feature(each, None if each.side is None else sides.number(each.side, f"field.features.{n}.side"))
            for n, each in enumerate(field.features, 1)
        ]
    )
    unfaced = [herd.facing is None for herd in spec.herds]
    ramparts = Ramparts(features, (steps(field.size[0] / 2), steps(field.size[1] / 2)) if field.size else None)
    if ramparts.numbers:
        _boxes(herds)  # which refuses any that no field could hold
        manned = man_the_ramparts(herds, unfaced, ramparts)
        herds = [manned.get(number, herd) for number, herd in enumerate(herds)]
        unfaced = [each and number not in manned for number, each in enumerate(unfaced)]
    # Stored battles depend on the field's size, which is that for herds who face everyone, however late he comes.
    facing_all = face_the_enemy(herds, unfaced, [0] * len(herds))
    boxes = _boxes(facing_all)
    height = field.height if relief is None or relief.metres is None else relief.metres
    greys = relief.greys if relief else None
    ground = GroundPlan(_half_size(spec, field, boxes), features, greys, steps(height), sections_of(features))

    facing_present = face_the_enemy(herds, unfaced, [herd.known_arrival for herd in herds])
    if facing_present == facing_all:
        check_placement(facing_all, boxes, ground)
        return facing_all, ground
    try:
        check_placement(facing_present, _boxes(facing_present), ground)
    except InputError as refusal:
        # A file that fits either way must load.
        try:
            check_placement(facing_all, boxes, ground)
        except InputError:
            raise refusal from None
        return facing_all, ground
    return facing_present, ground


def _boxes(herds: Sequence[HerdPlan]) -> Integers:
    return np.array([bounding_box(herd, dotted(["herds", herd.name])) for herd in herds])


def _half_size(spec: ScenarioSpec, field: FieldSpec, boxes: Integers) -> tuple[int, int]:
    if field.size:
        return steps(field.size[0] / 2), steps(field.size[1] / 2)
    extent = np.abs(boxes.reshape(-1, 2)).max(axis=0)
    widest = (boxes[:, 2:] - boxes[:, :2]).max()
    for goal in (*(herd.to for herd in spec.herds), *(order.to for order in spec.orders)):
        if goal:
            extent = np.maximum(extent, [abs(steps(value)) + widest // 2 for value in goal])
    half = -(-(extent + max(_FIELD_MARGIN, extent.max() // 4)) // (10 * METRE)) * 10 * METRE
    half = np.minimum(half, limits.MAX_FIELD * METRE // 2)
    return int(half[0]), int(half[1])
