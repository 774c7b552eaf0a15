"""A plan's effects as integers. Each has a bit, by its place among those in use, and a row of words."""

from collections.abc import Callable

from warherd._rules import constants as c
from warherd._rules.declaring import kept
from warherd._rules.quantities import factor, points, unresisted
from warherd._scenario.checking import folded
from warherd._scenario.effects import Effect
from warherd._scenario.plan import Plan, ticks
from warherd._schema import limits

SPEED, DAMAGE, INTERVAL, HIT_CHANCE, DAMAGE_TAKEN, HIT_TICKS, AURA_TICKS, MORALE, TINT, EFFECT_WORDS = range(10)
STATS = ("speed", "damage", "attack_interval", "hit_chance", "damage_taken")  # in the order of their words
TRAIT_BIT, HEALTH_BELOW, AFTER_FIGHTING, TRAIT_WORDS = range(4)
FOR_GOOD = 0xFFFF  # ticks


def bits_where(plan: Plan, is_wanted: Callable[[Effect], object]) -> int:
    return sum(1 << number for number, effect in enumerate(plan.effects) if is_wanted(effect))


def bit_of(plan: Plan, name: str | None) -> int:
    return bits_where(plan, lambda effect: name is not None and folded(effect.name) == folded(name))


@kept
def effect_words(plan: Plan) -> list[list[int]]:
    """With rows of zeros up to the limit, so that any bit has one."""
    rows, tints = [], 0
    for effect in plan.effects:
        spec = effect.spec
        lasts = FOR_GOOD if spec.duration is None else max(ticks(spec.duration), 1)
        lingers = max(ticks(spec.duration or 0), c.MUSTER_TICKS)
        tints += spec.color is not None
        factors = [factor(getattr(effect.multiply, stat)) for stat in STATS]
        rows.append([*factors, lasts, lingers, round(spec.morale * 100), tints if spec.color else 0])
    return rows + [[0] * EFFECT_WORDS] * (limits.MAX_EFFECTS - len(rows))


@kept
def rate_words(plan: Plan) -> list[int]:
    """For each kind and effect, its harm in a second. Healing is below 0."""
    return [
        min(points(effect.spec.damage) * unresisted(kind, effect.damage_type) // c.WHOLE, c.MAX_DAMAGE)
        if effect.spec.damage > 0
        else -points(-effect.spec.damage)
        for kind in plan.kinds
        for effect in plan.effects
    ]


@kept
def trait_words(plan: Plan) -> list[tuple[int, int, int]]:
    """For each kind, as many rows as any may have."""
    rows = []
    for kind in plan.kinds:
        health, traits = points(kind.stats.health), kind.stats.traits
        for trait in traits:
            below = health + 1 if trait.health_below is None else health * factor(trait.health_below) // c.WHOLE
            rows.append((bit_of(plan, trait.effect), below, ticks(trait.after_fighting or 0)))
        rows += [(0, 0, 0)] * (limits.MAX_TRAITS - len(traits))
    return rows
