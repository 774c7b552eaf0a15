"""Effects and damage types: which of them a battle uses, and that every name leads somewhere."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from warherd._scenario.checking import dotted, find_name, folded
from warherd._scenario.kinds import Kind, check_label, labels_of
from warherd._scenario.spec import EffectSpec, KindSpec, MultiplySpec
from warherd._schema import limits
from warherd._schema.errors import InputError, slip_for


@dataclass(frozen=True)
class Effect:
    name: str
    spec: EffectSpec

    @property
    def multiply(self) -> MultiplySpec:
        return self.spec.multiply or MultiplySpec.model_construct()

    @property
    def damage_type(self) -> str:
        return self.spec.damage_type or self.name

    def affects(self, kind: Kind) -> bool:
        return self.spec.affects is None or not kind.labels.isdisjoint(map(folded, self.spec.affects))


def effects_given_by(stats: KindSpec) -> Iterator[tuple[str, str]]:
    """Each key that names one, and the name."""
    named = {
        "inflicts": stats.inflicts,
        "ranged.inflicts": stats.ranged and stats.ranged.inflicts,
        "on_death.inflicts": stats.on_death and stats.on_death.inflicts,
        "aura.effect": stats.aura and stats.aura.effect,
    } | {f"traits.{number}.effect": trait.effect for number, trait in enumerate(stats.traits, 1)}
    return ((key, name) for key, name in named.items() if isinstance(name, str))


def damage_types_of(stats: KindSpec) -> tuple[str, str, str]:
    """Of his blows, his shots and his death."""
    shots = stats.ranged.damage_type if stats.ranged else stats.damage_type
    return stats.damage_type, shots, (stats.on_death and stats.on_death.damage_type) or stats.damage_type


def resolve_effects(specs: Mapping[str, EffectSpec], every: Sequence[Kind], used: Sequence[Kind]) -> tuple[Effect, ...]:
    """Those that the kinds in use can give, in the file's order."""
    effects: dict[str, Effect] = {}
    labels = labels_of(every)
    for name, spec in specs.items():
        if folded(name) in effects:
            raise InputError(f"{dotted(['effects', name])}: there are two effects of this name")
        effects[folded(name)] = Effect(name, spec)
        for label in spec.affects or ():
            check_label(label, labels, ["effects", name, "affects"])
    for kind in every:
        for key, name in effects_given_by(kind.stats):
            if folded(name) not in effects:
                find_name(name, specs, "effect", f"{dotted(['kinds', kind.name])}.{key}")
    _check_damage_types(every, used, effects.values())
    given = {folded(name) for kind in used for _, name in effects_given_by(kind.stats)}
    if len(given) > limits.MAX_EFFECTS:
        raise InputError(f"effects: the kinds in use give {len(given)}, and the limit is {limits.MAX_EFFECTS}")
    return tuple(effect for key, effect in effects.items() if key in given)


def _check_damage_types(every: Sequence[Kind], used: Sequence[Kind], effects: Iterable[Effect]) -> None:
    """Any word is a type, so a misspelt one would only protect him from nothing."""
    dealers = {name: ["kinds", kind.name] for kind in every for name in damage_types_of(kind.stats)}
    dealers |= {each.damage_type: ["effects", each.name] for each in effects}
    dealt = set(map(folded, dealers))
    guarded: dict[str, list[object]] = {}
    for kind in used:
        for key, table in (("block", kind.stats.block), ("resist", kind.stats.resist)):
            guarded |= {folded(name): ["kinds", kind.name, key, name] for name in table}
    if len(guarded) > limits.MAX_DAMAGE_TYPES:
        raise InputError(
            f"kinds: `block` and `resist` name {len(guarded)} damage types, and the limit is {limits.MAX_DAMAGE_TYPES}"
        )
    for name, path in guarded.items():
        if name not in dealt and (meant := slip_for(name, dealers)):
            raise InputError(
                f"{dotted(path)}: nothing deals damage of this type; did you mean {meant!r}, "
                f"or is that misspelt in {dotted(dealers[meant])}?"
            )
