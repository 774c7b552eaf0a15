"""Protection by damage type: points that are blocked before `armor`, and a share that is resisted after it."""

from warherd._kernel.arithmetic import scaled
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.wounds import by_weapon
from warherd._rules.declaring import Column, Herds, Rule, kept, lookup, of_herds
from warherd._rules.quantities import for_each_herd, points, unresisted
from warherd._rules.tables import herds, tables
from warherd._scenario.checking import folded
from warherd._scenario.effects import damage_types_of
from warherd._scenario.plan import Plan

BLOCKED, UNRESISTED, GUARD_WORDS = range(3)


def _types(plan: Plan) -> list[str]:
    """Those that anybody is guarded against. The first stands for all the rest."""
    return ["", *dict.fromkeys(folded(name) for kind in plan.kinds for name in (*kind.stats.block, *kind.stats.resist))]


@kept
def _guards(plan: Plan) -> list[tuple[int, int]]:
    types, rows = _types(plan), list[tuple[int, int]]()
    for kind in plan.kinds:
        block = {folded(name): value for name, value in kind.stats.block.items()}
        rows += [(points(block.get(name, 0)), unresisted(kind, name)) for name in types]
    return rows


def _type_of(weapon: int) -> Column:
    def numbers(plan: Plan, _: Herds) -> list[int]:
        known = {name: number for number, name in enumerate(_types(plan))}
        return for_each_herd(plan, lambda kind: known.get(folded(damage_types_of(kind.stats)[weapon]), 0))

    return of_herds("type", "Its number among those in `guards`.", numbers)


rule = Rule("protection", revision=1, in_use=lambda plan: len(_types(plan)) > 1, allows_rest=True)
rule.columns(
    herds,
    damage_types=of_herds("types", "In `guards`.", lambda plan, _: len(_types(plan))),
    guards=lookup("For each kind and type, the health that is blocked and the factor that is let by.", _guards),
    blow_type=_type_of(c.BLOW),
    shot_type=_type_of(c.SHOT),
    death_type=_type_of(c.LAST_BLAST),
)


@kernel
def _guard_against(h: int, victims: int, weapon: int) -> int:
    """Its first word, or 0 if nobody is guarded against this type."""
    herd = herds[h]
    number = by_weapon(weapon, herd.blow_type, herd.shot_type, herd.death_type)
    return herd.guards + (herds[victims].kind * herd.damage_types + number) * GUARD_WORDS if number != 0 else 0


@rule.runs(hooks.before_armor)
def block_hit(damage: int, h: int, victims: int, weapon: int) -> int:
    guard = _guard_against(h, victims, weapon)
    return max(damage - tables[guard + BLOCKED], min(damage, c.HEALTH_POINT)) if guard != 0 else damage


@rule.runs(hooks.after_armor)
def resist_hit(damage: int, h: int, victims: int, weapon: int) -> int:
    guard = _guard_against(h, victims, weapon)
    return scaled(damage, tables[guard + UNRESISTED]) if guard != 0 else damage
