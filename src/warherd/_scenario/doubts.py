"""Rules of a user's own that are allowed, but most likely slips: most can never do anything. They are warned of."""

import difflib
from collections.abc import Iterator
from typing import Any

import numpy as np

from warherd._scenario.checking import dotted, folded
from warherd._scenario.compiler import Roster
from warherd._scenario.effects import damage_types_of
from warherd._scenario.outlines import edges_of, holds, inward
from warherd._scenario.plan import Clause, Plan, Test
from warherd._scenario.settings import effects_named_in
from warherd._schema.enums import Order
from warherd._schema.errors import shortlisting, slip_for
from warherd._schema.units import METRE, TICKS_PER_SECOND

# A stat sheet may have these filled in for every row, whether or not it has the weapon.
_QUALIFIERS = {"ranged": {"damage_type", "focus", "min_range", "inflicts"}, "splash": {"friendly_fire"}}


def doubts_of(plan: Plan, data: dict[str, Any]) -> list[str]:
    """`data` is the checked scenario's tables."""
    doubts = [
        *_of_kinds(plan),
        *_of_traits(plan),
        *_of_tags(plan),
        *_of_guards(plan),
        *_of_effects(plan, data),
        *_of_conditions(plan),
        *_of_gates(plan),
        *_of_ways_in(plan),
        *_of_orders(plan),
    ]
    if len(plan.teams) == 1 < len(plan.sides):
        doubts.append(f"sides: all are in the team {plan.teams[0]!r}, so nobody has an enemy")
    return list(dict.fromkeys(doubts))


def _of_kinds(plan: Plan) -> Iterator[str]:
    for kind in plan.kinds:
        stats, key = kind.stats, dotted(["kinds", kind.name])
        for name in ("inflicts", "splash"):
            if getattr(stats, name) and not stats.damage:
                hint = f"write ranged.{name} for his shots" if stats.ranged else "give him a little, such as 0.01"
                yield f"{key}.{name}: it goes with his blows, and with a damage of 0 he never strikes; {hint}"
        for name, qualifiers in _QUALIFIERS.items():
            if (table := getattr(stats, name)) and set() < table.model_fields_set <= qualifiers:
                given = min(table.model_fields_set)
                yield f"{key}.{name}.{given}: this alone gives him the default `{name}`; leave it out if he has none"
        if stats.raises and stats.raises.model_fields_set == {"delay"} and not stats.raises.delay:
            yield f"{key}.raises.delay: this alone makes him raise the dead; if he should, name the `kind` too"
        for name, splash in (("splash", stats.splash), ("ranged.splash", stats.ranged and stats.ranged.splash)):
            if splash and splash.knockback and not splash.radius:
                yield f"{key}.{name}.knockback: a splash with no radius throws nobody; for one man, give it 0.1"
        if (death := stats.on_death) and not (
            death.damage or death.inflicts or (death.splash and death.splash.knockback)
        ):
            yield f"{key}.on_death: it has no damage, inflicts nothing and throws nobody"


def _of_traits(plan: Plan) -> Iterator[str]:
    for kind in plan.kinds:
        for number, trait in enumerate(kind.stats.traits, 1):
            key = dotted(["kinds", kind.name, "traits", number])
            if trait.health_below == 0:
                yield f"{key}.health_below: no living man is below 0, so it never holds; leave it out for any health"
            if trait.after_fighting and not (kind.stats.damage or kind.stats.ranged):
                yield f"{key}.after_fighting: with a damage of 0 he never fights; give him a little, such as 0.01"


def _of_tags(plan: Plan) -> Iterator[str]:
    """Any word is a tag, so a misspelt one would only leave him out."""
    bonuses = [label for kind in plan.kinds for label in kind.stats.bonus]
    named = {folded(label): label for label in bonuses + [x for each in plan.effects for x in each.spec.affects or ()]}
    like = shortlisting(named.values())
    for kind in plan.kinds:
        for tag in kind.stats.tags:
            missed = (label for label in like(tag) if folded(label) not in kind.labels)
            if folded(tag) not in named and (meant := slip_for(tag, missed)):
                key = dotted(["kinds", kind.name, "tags"])
                yield f"{key}: no `bonus` or `affects` here names {tag!r}; did you mean {meant!r}?"


def _of_guards(plan: Plan) -> Iterator[str]:
    """A kind may well be guarded against what is not in this battle, so only a type that is like one in it counts."""
    of_hits = {folded(name) for kind in plan.kinds for name in damage_types_of(kind.stats)}
    dealt = of_hits | {folded(effect.damage_type) for effect in plan.effects if effect.spec.damage > 0}
    for kind in plan.kinds:
        for table, names in (("block", kind.stats.block), ("resist", kind.stats.resist)):
            for name in names:
                key = dotted(["kinds", kind.name, table, name])
                if folded(name) not in dealt and (near := difflib.get_close_matches(folded(name), dealt, 1, 0.75)):
                    yield f"{key}: nothing here deals damage of this type; did you mean {near[0]!r}?"
                elif table == "block" and folded(name) in dealt - of_hits:
                    yield f"{key}: only effects deal this type, and `block` is for hits; use `resist`"


def _of_effects(plan: Plan, data: dict[str, Any]) -> Iterator[str]:
    given = {folded(name) for name in effects_named_in(data.get("kinds", {})) if isinstance(name, str)}
    for name in data.get("effects", ()):
        if folded(name) not in given:
            yield f"{dotted(['effects', name])}: no kind gives it, by `inflicts`, an `aura` or a trait"
    for effect in plan.effects:
        if not any(map(effect.affects, plan.kinds)):
            key = dotted(["effects", effect.name, "affects"])
            yield f"{key}: it affects nobody in this battle; built-in kinds have no tags"


def _of_conditions(plan: Plan) -> Iterator[str]:
    half = np.array(plan.ground.half_size)
    breakable = {folded(each.name) for each in plan.ground.features if each.name and each.health}
    for clause in plan.clauses:
        if clause.feature and folded(clause.feature) not in breakable:
            yield f"nothing can break {clause.feature!r}, which has no `health`, so that condition is never met"
        if (ticks := clause.ticks + clause.value * (clause.test == Test.AFTER)) > plan.time_limit:
            seconds, limit = ticks / TICKS_PER_SECOND, plan.time_limit / TICKS_PER_SECOND
            yield f"a condition needs {seconds:g} s, and the time_limit is {limit:g}, so it is never met"
        if clause.test == Test.ROUTING and clause.value and not _may_rout(plan, clause):
            name = plan.sides[clause.side] if clause.side is not None else plan.herds[clause.herd or 0].name
            yield f"{name!r} has no `morale` and never routs, so that condition is never met"
        corners = np.array(clause.place.outline if clause.place else [(0, 0)])
        if (corners.min(axis=0) > half).any() or (corners.max(axis=0) < -half).any():
            yield "a condition's `inside` lies off the field, so it is never met; set field.size"
    for number, herd in enumerate(plan.herds):
        awaited = None if herd.when is None else plan.clauses[herd.when]
        if awaited and awaited.herd == number and awaited.value:
            yield f"{dotted(['herds', herd.name, 'when'])}: it waits for itself, so it never arrives"


def _of_gates(plan: Plan) -> Iterator[str]:
    """A gate cuts through only what it covers. One that does is open on two opposite sides."""
    walls = [each.outline for each in plan.ground.features if each.type in ("wall", "rampart")]
    for number, gate in enumerate(plan.ground.features, 1):
        if gate.type != "gate":
            continue
        starts, runs = edges_of(gate.outline)
        ways = inward(runs)
        outside, is_open = starts + runs / 2 - ways * METRE / 10, np.ones(len(runs), bool)
        for wall in walls:
            is_open &= ~holds(wall, outside)
        if not (ways[is_open] @ ways[is_open].T < -0.5).any():
            yield f"field.features.{number}: this gate is buried in its wall, so nobody can pass; make it as thick"


def _of_ways_in(plan: Plan) -> Iterator[str]:
    features, types = plan.ground.features, {each.type for each in plan.ground.features}
    climbers = [herd for herd in plan.herds if plan.kinds[herd.kind].stats.climbs]
    if climbers and "wall" in types and "rampart" not in types:
        yield f"{climbers[0].name!r} has nothing to climb: ladders reach only a `rampart`, and not a `wall`"
    if any(each.health for each in features):
        return
    attackers = {plan.herds[order.herd].team for order in plan.first_orders if order.order == Order.ATTACK}
    attackers -= {herd.team for herd in climbers}
    for number, gate in enumerate(features, 1):
        if gate.type == "gate" and gate.side is not None and attackers - {plan.team_of[gate.side]}:
            yield f"field.features.{number}: this gate has no `health`, so nobody can break in, and no enemy `climbs`"
            return


def _of_orders(plan: Plan) -> Iterator[str]:
    yield from filter(None, map(Roster(plan.herds, plan.ground).doubt_of, (*plan.first_orders, *plan.orders)))


def _may_rout(plan: Plan, clause: Clause) -> bool:
    meant = plan.herds if clause.herd is None else [plan.herds[clause.herd]]
    return any(
        plan.kinds[herd.kind].stats.morale and not herd.risen for herd in meant if clause.side in (None, herd.side)
    )
