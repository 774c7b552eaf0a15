"""The golden battles, which many tests borrow."""

from warherd._lab.golden.battles import by_rule, hills, melee, mirrored_with_every_rule
from warherd._lab.golden.own_rules import all_together

__all__ = ["all_together", "by_rule", "hills", "melee", "mirrored_with_every_rule"]
