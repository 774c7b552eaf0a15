"""What generals remember. They think on the host, in `_general`, so the rule has no kernels."""

from warherd._rules.base import FINE, HEADINGS
from warherd._rules.declaring import Facts, Rule, stored
from warherd._rules.tables import herds
from warherd._schema.enums import Scheme, Task


def _so_far(facts: Facts) -> tuple[int, int]:
    return 0, facts.tick


rule = Rule("generals", revision=1, in_use=lambda plan: any(plan.generals), allows_rest=True)
rule.columns(
    herds,
    task=stored("Task", "What its general has it do.", (0, max(Task))),
    task_since=stored("tick", "When it was given that.", _so_far),
    task_foe=stored("herd + 1", "Whom the task is about, or 0.", lambda facts: (0, len(facts.herds))),
    # A side's own memory is in the row of its first herd.
    scheme=stored("Scheme", "How its general means to win.", (0, max(Scheme))),
    scheme_since=stored("tick", "When he chose that or, if he waits, last had cause to.", _so_far),
    stand_x=stored("fine", "The middle of his line.", FINE),
    stand_y=stored("fine", "The middle of his line.", FINE),
    stand_heading=stored("heading", "The way that his line faces.", HEADINGS),
)
