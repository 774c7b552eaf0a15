"""The passes of the base rule, from which the other rules are called."""
