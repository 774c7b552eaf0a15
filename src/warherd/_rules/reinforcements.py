"""Herds that arrive late. They come as all herds do, by `_state.arrivals`, so the rule has only a revision."""

from warherd._rules.declaring import Rule

rule = Rule(
    "reinforcements", revision=2, in_use=lambda plan: any(herd.arrives for herd in plan.herds), allows_rest=True
)
