"""A battle of a few seconds whose outcome is in doubt, and ways to read what is written about it."""

import csv
import json
import shlex
from pathlib import Path

SKIRMISH = """
[kinds.man]
health = 50
hit_chance = 0.5
attack_interval = 0.5

[kinds.foe]
base = "man"

[[herds]]
name = "left"
side = "red"
kind = "man"
count = 8
at = [-3, 0]

[[herds]]
name = "right"
side = "blue"
kind = "foe"
count = 8
at = [3, 0]
"""


def read_rows(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def json_of(outcome):
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)


def fought_alone(cli, film_command):
    """The result of the battle that a `warherd render ... -o F` command films."""
    program, verb, *arguments, flag, _ = shlex.split(film_command)
    assert (program, verb, flag) == ("warherd", "render", "-o")
    return json_of(cli("run", *arguments, "--device", "cpu", "--json"))
