"""Regeneration: the living heal at a steady rate, up to the health that they started with."""

from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.wounds import heal
from warherd._rules.declaring import Rule, of_kind, stored
from warherd._rules.quantities import points
from warherd._rules.tables import herds, soldiers

rule = Rule(
    "regeneration",
    revision=1,
    in_use=lambda plan: any(kind.stats.regeneration for kind in plan.kinds),
    allows_rest=True,
)
rule.columns(herds, regeneration=of_kind("health", "Regained in a second.", lambda stats: points(stats.regeneration)))
rule.columns(
    soldiers,
    mending=stored("health / SECOND", "What he has regained beyond whole steps of health.", (0, c.SECOND - 1)),
)


@rule.runs(hooks.may_rest)
def heal_first(is_still: bool, i: int, h: int) -> bool:
    return is_still and (herds[h].regeneration == 0 or soldiers[i].health == herds[h].health)


@rule.runs(hooks.after_wounds)
def regenerate(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    herd = herds[h]
    if me.health < herd.health:
        owed = me.mending + herd.regeneration
        heal(i, h, owed // c.SECOND)
        me.mending = owed % c.SECOND if me.health < herd.health else 0
