"""Whether a state from a file is one that the engines can take: within the bounds that its rules declare."""

from warherd._rules.catalogue import RULES
from warherd._rules.declaring import ANY, Facts
from warherd._scenario.plan import Plan
from warherd._schema.errors import InputError
from warherd._state.state import WorldState, stored_columns


def check_state(plan: Plan, state: WorldState) -> None:
    facts = Facts(plan, state.tick, state.herds, state.bodies["herd"], state.column)
    for name, column in stored_columns(state.layouts).items():
        if column.bounds is ANY:
            continue
        least, most = column.bounds(facts) if callable(column.bounds) else column.bounds
        values = state.column(name)
        wrong = (values < least) | (values > most)
        if wrong.any():
            raise InputError(f"{name} is out of range: row {wrong.argmax():,} holds {values.flat[wrong.argmax()]:,}")
    for rule in RULES:
        for check in rule.checks if rule in state.layouts.uses else ():
            check(facts)
