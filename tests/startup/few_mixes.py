"""Compiling each mix would be half of a cold run, and a rule that a battle does not use cannot change it."""

PLAIN = {"base", "formations", "manoeuvres"}  # what every battle is compiled with
SWITCH = "WARHERD_TESTS_FEW_MIXES"  # tells each Python that a test starts


def plain_or_every(plan, herds):
    from warherd._rules import layouts

    uses = layouts.uses_of(plan, herds)
    return uses if {part.name for part in uses} <= PLAIN else layouts.EVERY_RULE.uses
