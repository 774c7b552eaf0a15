"""How well the generals fight, and what they cost: python benchmarks/generals.py [ladder] [cost] [sieges]"""

import argparse
import functools
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest import mock

from random_battles import GROUNDS, random_battle
from random_sieges import MEANS, random_siege
from targets import verdict

import warherd as wh
from warherd._battle.arena import Arena
from warherd._battle.many import fight_many

LADDER = ("normal", False, 80), ("hard", "normal", 60), ("normal", "easy", 70)  # False: every herd attacks
FIRST = 300_000  # the generals were tuned on battles with lower numbers


def wins(skill, opponent, numbers, folder, **options):
    """Each battle is fought twice, with the sides swapped. Gives each fight's ground, and whether `skill` won it."""
    fights = []
    for number in numbers:
        scenario = random_battle(number, folder, **options)
        for his, other in ("red", "blue"), ("blue", "red"):
            led = scenario.with_values({f"sides.{his}.general": skill, f"sides.{other}.general": opponent})
            fights.append((led, number, his))
    results = fight_many([(led, number) for led, number, _ in fights], device="cpu")
    return [(GROUNDS[fights[n][1] % len(GROUNDS)], result.winner == fights[n][2]) for n, result in results]


def ladder(options):
    numbers = range(options.first, options.first + options.battles // 2)
    with tempfile.TemporaryDirectory() as folder:
        for skill, opponent, least in LADDER:
            fights = wins(skill, opponent, numbers, Path(folder), budget=options.budget, mirrored=not options.unlike)
            fought, won = (
                Counter(ground for ground, _ in fights),
                Counter(ground for ground, is_won in fights if is_won),
            )
            working = ", ".join(f"{ground} {won[ground]} of {fought[ground]}" for ground in GROUNDS)
            share = 100 * won.total() / len(fights)
            verdict(f"{skill} beats {opponent or 'all-attack'}, in percent", share, working, least=least)


def siege_figures(means, led, numbers):
    """Blue's wins and red's, and the mean of each one's dead, with a general for each side that is `led`."""
    generals = {f"sides.{side}.general": "normal" for side in led}
    fights = [(random_siege(number, means).with_values(generals), number) for number in numbers]
    results = [result for _, result in fight_many(fights, device="cpu")]
    wins = Counter(result.winner for result in results)
    dead = (statistics.mean(result.sides[side]["dead"] for result in results) for side in ("blue", "red"))
    return wins["blue"], wins["red"], *dead


def sieges(options):
    for means in MEANS:
        for led in (), ("blue",), ("red",), ("blue", "red"):
            held, taken, ours, theirs = siege_figures(means, led, range(options.first, options.first + 20))
            who = " and ".join(led) or "nobody"
            print(
                f"{means}, {who} led: held {held} and taken {taken} of 20; dead {ours:.0f} within, {theirs:.0f} without"
            )


def ten_thousand(skill):
    """Twelve herds a side."""
    front = ["cavalry", *["swordsman", "spearman"] * 3, "cavalry"]
    army = [(kind, 0, 62 * n - 217) for n, kind in enumerate(front)] + [("archer", 30, 60 * n - 90) for n in range(4)]
    counts = {"cavalry": 100, "swordsman": 600, "spearman": 600, "archer": 300}
    herds = [
        {"side": side, "kind": kind, "count": counts[kind], "at": [sign * (70 + back), left], "facing": 90 + 90 * sign}
        for side, sign in (("red", -1), ("blue", 1))
        for kind, back, left in army
    ]
    return wh.Scenario.from_dict({"herds": herds, "sides": {"red": {"general": skill}}})


def cost(_):
    """Led otherwise, it would be another battle. So the councils, with their orders, are timed within the one."""
    hold_councils, spent = Arena._hold_councils, []  # noqa: SLF001

    @functools.wraps(hold_councils)
    def timed(*arguments):
        start = time.perf_counter()
        hold_councils(*arguments)
        spent.append(time.perf_counter() - start)

    for skill in "easy", "normal", "hard":
        shares = []
        for seed in range(4):
            with mock.patch.object(Arena, "_hold_councils", timed), wh.Battle(ten_thousand(skill), seed=seed) as battle:
                spent.clear()
                start = time.perf_counter()
                battle.run()
                shares.append(100 * sum(spent) / (time.perf_counter() - start - sum(spent)))
        working = f"{1000 * statistics.mean(spent):.2f} ms a council"
        verdict(f"{skill} adds to a battle of 10,000, in percent", statistics.median(shares[1:]), working, most=10)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["ladder", "cost"])
    parser.add_argument("--battles", type=int, default=200)
    parser.add_argument("--first", type=int, default=FIRST, help="the number of the first random battle")
    parser.add_argument("--budget", type=int, default=3000, help="of each army")
    parser.add_argument("--unlike", action="store_true", help="armies of the same cost, and not the same army")
    options = parser.parse_args()
    for name in options.names:
        {"ladder": ladder, "cost": cost, "sieges": sieges}[name](options)
