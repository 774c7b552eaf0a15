"""Lifesteal: a share of the damage that a man deals to his enemies heals him."""

from warherd._kernel.arithmetic import scaled
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.wounds import heal
from warherd._rules.declaring import Rule, derived, of_kind
from warherd._rules.quantities import factor
from warherd._rules.tables import herds, soldiers

rule = Rule(
    "lifesteal", revision=1, in_use=lambda plan: any(kind.stats.lifesteal for kind in plan.kinds), allows_rest=True
)
rule.columns(herds, lifesteal=of_kind("1/WHOLE", "The share that heals him.", lambda stats: factor(stats.lifesteal)))
rule.columns(soldiers, stolen=derived("health", "What his hits have gained him in this tick."))


@rule.runs(hooks.may_rest)
def await_his_arrows(is_still: bool, i: int, h: int) -> bool:
    return is_still and (herds[h].lifesteal == 0 or herds[h].arrow_slots == 0)


@rule.runs(hooks.after_hit)
def steal_life(i: int, h: int, victim: int, damage: int, weapon: int) -> None:
    herd = herds[h]
    him = soldiers[herd.world_first + victim]
    if herd.lifesteal != 0 and herds[him.herd].team != herd.team:
        soldiers[i].stolen = min(soldiers[i].stolen + scaled(min(damage, him.health), herd.lifesteal), c.MAX_DAMAGE)


@rule.runs(hooks.after_wounds)
def take_stolen_life(i: int, h: int, tick: int) -> None:
    if herds[h].lifesteal != 0:
        heal(i, h, soldiers[i].stolen)
        soldiers[i].stolen = 0
