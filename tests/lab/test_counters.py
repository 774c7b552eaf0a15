"""The nine units of examples/counters.csv counter each other as their arithmetic says."""

import csv
import itertools
import math
from pathlib import Path

from lab.skirmish import json_of

EXAMPLES = Path(__file__).parents[2] / "examples"
BUDGET = 1560
CLEAR = 2  # times the foe's strength. Nearer than that, who can reach whom matters as much


class Unit:
    def __init__(self, row):
        self.row, self.name, self.tags = row, row["name"], row["tags"].split("; ")
        self.count = round(BUDGET / self["cost"])

    def __getitem__(self, key):
        return float(self.row.get(key) or 0)

    def hit(self, foe, damage, damage_type):
        bonus = math.prod(self[f"bonus.{tag}"] or 1 for tag in foe.tags)
        return max(damage * bonus - foe[f"block.{damage_type}"], 1) if damage else 0

    def kills_a_second(self, foe):
        """Of one man. Those with a minimum range cannot shoot at a foe who comes to blows."""
        if not self["ranged.range"] or (self["ranged.min_range"] and not foe["ranged.range"]):
            hit = self.hit(foe, self["damage"], "melee")
            return hit and 1 / (math.ceil(foe["health"] / hit) * self["attack_interval"])
        hit = self.hit(foe, self["ranged.damage"], self.row["ranged.damage_type"])
        kills = 1 / math.ceil(foe["health"] / hit)
        if radius := self["ranged.splash.radius"]:
            # A cone's volume, over the ground that each man has in the ranks.
            kills = hit * (math.pi * radius**2 / 3) / (3 * foe["radius"]) ** 2 / foe["health"]
        return kills * self["ranged.hit_chance"] / self["ranged.interval"]

    def strength(self, foe):
        """Lanchester's square law, for those who live through the arrows that they cannot answer.

        A stone falls where a man was, so it misses those who are still on their way.
        """
        seconds = (
            0 if foe["ranged.splash.radius"] else max(foe["ranged.range"] - self["ranged.range"], 0) / self["speed"]
        )
        return max(self.count - foe.count * foe.kills_a_second(self) * seconds, 0) ** 2 * self.kills_a_second(foe)


def predicted_counters():
    with (EXAMPLES / "counters.csv").open(newline="") as file:
        units = [Unit(row) for row in csv.DictReader(file)]
    assert len(units) == 9
    return {(a.name, b.name) for a, b in itertools.permutations(units, 2) if a.strength(b) > CLEAR * b.strength(a)}


def test_matchups_give_the_counters_that_arithmetic_predicts(cli, sized):
    seeds = sized(10, 100)
    found = json_of(cli("matchups", EXAMPLES / "counters.csv", "--budget", BUDGET, "--seeds", seeds, "--json"))
    wins = {(pair["kind"], pair["against"]): pair["wins"] / seeds for pair in found["matchups"]}
    counters = predicted_counters()
    assert {pair: wins[pair] for pair in counters if wins[pair] < 0.9} == {}
    assert len(counters) == 26
    assert {kind for kind, _ in counters} == {foe for _, foe in counters} == set(found["kinds"])


def test_the_example_is_fought_out(cli):
    assert json_of(cli("run", EXAMPLES / "counters.toml", "--device", "cpu", "--json"))["reason"] == "annihilation"
