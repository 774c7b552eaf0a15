"""The golden battles, which many tests borrow."""

from warherd._lab.golden.battles import by_rule, hills, melee, mirrored_with_every_rule

__all__ = ["by_rule", "hills", "melee", "mirrored_with_every_rule"]
