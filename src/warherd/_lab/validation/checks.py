"""Each check fights real battles and sets what it measures beside what a model expects."""

import bisect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from warherd._battle.fight import Fight
from warherd._battle.many import fight_many
from warherd._battle.result import Result
from warherd._gpu.adapters import check_device, list_adapters, those_that_open
from warherd._lab.validation import scenarios, theory
from warherd._lab.validation.theory import Floats
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema.units import TICKS_PER_SECOND
from warherd._support.arguments import Progress

LARGER, SMALLER = 1000, 600
DUELS = ((2, 1), (6, 5), (55, 50))
IWO_JIMA_DAYS = (6, 20)
_LINEAR_LAW_STOP = 200
_MIRROR_SEEDS = 2000
GAPS = (2, 3, 4, 5)
_PLACEMENTS = ((0, 0, 0), (0, 3, 4), (22, 0, 0), (45, -2, 1), (117, 5, -3), (251, -4, -6))
_SLANTS = ((17, 3, 0), (58, -1, 5), (160, 4, -2))
_HORSE = ("cavalry", 12)
# The worst of several shares is judged, so 3 standard errors would miss by chance once in 60 times.
_ERRORS_OF_THE_WORST = 3.5
_PATIENCE = 300  # seconds for a crowd to pass


@dataclass(frozen=True)
class Check:
    id: str  # for programs: it never changes
    name: str
    expected: float
    measured: float
    tolerance: float
    digits: int  # after the point, when shown

    @property
    def passed(self) -> bool:
        return abs(self.measured - self.expected) <= self.tolerance

    def cells(self) -> list[str]:
        figures = (f"{figure:,.{self.digits}f}" for figure in (self.expected, self.measured, self.tolerance))
        return [self.name, *figures, "pass" if self.passed else "MISS"]

    def to_dict(self) -> dict[str, object]:
        return {key: getattr(self, key) for key in ("id", "name", "expected", "measured", "tolerance", "passed")}


@dataclass(frozen=True)
class Finding:
    checks: list[Check]
    curves: dict[str, tuple[Floats, Floats]] = field(default_factory=dict)  # measured x and y, for the figure


def _fight(battles: Sequence[tuple[Scenario, int]], device: str) -> list[Result]:
    return [result for _, result in sorted(fight_many(battles, device=device), key=lambda pair: pair[0])]


def _repeat(scenario: Scenario, seeds: int, device: str) -> list[Result]:
    return _fight([(scenario, seed) for seed in range(1, seeds + 1)], device)


def _red_when_blue_is(results: Sequence[Result], blue_left: Floats) -> Floats:
    """Red's mean strength at the moments when blue is down to so many. A battle that stops short keeps its last."""
    curves = [np.interp(-blue_left, -r.strength["blue-1"], r.strength["red-1"]) for r in results]
    return np.asarray(np.mean(curves, axis=0))


def square_law(device: str, seeds: int = 50) -> Finding:
    results = _repeat(scenarios.firefight(LARGER, SMALLER), seeds, device)
    blue = np.linspace(SMALLER, 0, 13)
    expected = float(theory.square_law(LARGER, SMALLER, blue)[-1])
    measured = float(np.mean([result.sides["red"]["alive"] for result in results]))
    check = Check("square_law", "square law: left of 1,000 against 600", expected, measured, 0.03 * expected, 1)
    return Finding([check], {"red": (blue, _red_when_blue_is(results, blue))})


def linear_law(device: str, seeds: int = 20) -> Finding:
    results = _repeat(scenarios.fixed_front(LARGER, SMALLER), seeds, device)
    blue = np.linspace(SMALLER, _LINEAR_LAW_STOP, 9)
    red = _red_when_blue_is(results, blue)
    expected = float(theory.linear_law(LARGER, SMALLER, blue)[-1])
    check = Check(
        "linear_law", "linear law: left of 1,000 when 600 are 200", expected, float(red[-1]), 0.03 * expected, 1
    )
    return Finding([check], {"red": (blue, red)})


def duels(device: str, seeds: int = 2000) -> Finding:
    checks = []
    for red, blue in DUELS:
        won = sum(result.winner == "red" for result in _repeat(scenarios.firefight(red, blue), seeds, device))
        odds = theory.duel_odds(red, blue)
        error = math.sqrt(odds * (1 - odds) / seeds)
        checks.append(Check(f"duel_{red}_{blue}", f"duel: {red} beat {blue}", odds, won / seeds, 3 * error, 4))
    return Finding(checks)


def iwo_jima(device: str) -> Finding:
    (result,) = _repeat(scenarios.iwo_jima(max(IWO_JIMA_DAYS)), 1, device)
    checks, curves = [], {}
    for number, side in enumerate(("US", "Japan")):
        herds = [result.strength[name] for name, herd in result.herds.items() if herd["side"] == side]
        curves[side] = result.times, np.asarray(np.sum(herds, axis=0), np.float64)
        for day in IWO_JIMA_DAYS:
            expected, measured = theory.iwo_jima(day)[number], float(np.interp(day, *curves[side]))
            tolerance = 0.03 * result.sides[side]["start"]
            names = f"iwo_jima_{side.lower()}_{day}", f"Iwo Jima: {side} after {day} days"
            checks.append(Check(*names, expected, measured, tolerance, 0))
    return Finding(checks, curves)


def mirror_fairness(device: str, seeds: int = _MIRROR_SEEDS) -> Finding:
    """A bias of place shows in red's share, and one of file order in the first herd's."""
    mirrors = scenarios.mirrors()
    results = _fight([(mirrors[seed % len(mirrors)], seed) for seed in range(1, seeds + 1)], device)
    decided = [result for result in results if result.winner]
    wins = {
        ("mirror_place", "mirror: the west or south side wins"): sum(result.winner == "red" for result in decided),
        ("mirror_order", "mirror: the side named first wins"): sum(
            result.winner == next(iter(result.sides)) for result in decided
        ),
    }
    tolerance = 0.035 * math.sqrt(_MIRROR_SEEDS / seeds)  # as many standard errors, whatever the seeds
    checks = [Check(*names, 0.5, won / max(len(decided), 1), tolerance, 4) for names, won in wins.items()]
    return Finding([*checks, Check("mirror_decided", "mirror: battles decided", 1, len(decided) / seeds, 0.05, 4)])


def _red_shares(staged: Sequence[Scenario], seeds: int, device: str) -> Floats:
    """Of each scenario's decided battles. No two share a seed, so that their errors are independent."""
    results = _fight([(staged[n // seeds], n + 1) for n in range(len(staged) * seeds)], device)
    winners = np.array([result.winner or "" for result in results]).reshape(-1, seeds)
    return np.asarray((winners == "red").sum(axis=1) / np.maximum((winners != "").sum(axis=1), 1))


def _furthest(shares: Floats, expected: float) -> float:
    return float(shares[np.abs(shares - expected).argmax()])


def slanted_mirror(device: str, seeds: int = 250) -> Finding:
    """Each slant is judged alone, since a bias at one could cancel that at another."""
    shares = _red_shares([scenarios.meeting(_HORSE, _HORSE, slant) for slant in _SLANTS], seeds, device)
    name, tolerance = "mirror: cavalry off the axes, at worst", _ERRORS_OF_THE_WORST * math.sqrt(0.25 / seeds)
    return Finding([Check("mirror_slanted", name, 0.5, _furthest(shares, 0.5), tolerance, 4)])


def turns_and_shifts(device: str, seeds: int = 150) -> Finding:
    """Only an even fight shows a small bias, and which is even depends on the rules. So it is searched for."""

    def shares_against(foot: int, seeds: int) -> Floats:
        staged = [scenarios.meeting(_HORSE, ("swordsman", foot), placement) for placement in _PLACEMENTS]
        return _red_shares(staged, seeds, device)

    counts = range(_HORSE[1], 6 * _HORSE[1])
    even = counts.start + bisect.bisect(counts, False, key=lambda foot: shares_against(foot, 5).mean() < 0.5)
    shares = shares_against(even, seeds)
    mean = float(shares.mean())
    error = math.sqrt(mean * (1 - mean) / seeds * (1 - 1 / len(shares)))  # each share is part of the mean
    worst, tolerance = _furthest(shares, mean), _ERRORS_OF_THE_WORST * error
    return Finding(
        [
            Check("odds_even", f"odds: {_HORSE[1]} cavalry beat {even} swordsmen", 0.5, mean, 0.35, 4),
            Check("odds_placed", "odds: turned and shifted, at worst", mean, worst, tolerance, 4),
        ]
    )


def _crossings(scenario: Scenario, beyond: float, seed: int, device: str) -> Floats:
    """At each second, the share who are so far past the line x = 0 from where they began."""
    with Fight.begin(scenario, seed=seed, device=device) as fight:
        way, shares = -np.sign(fight.soldiers().position[:, 0]), [0.0]
        while shares[-1] < 1 and fight.seconds < _PATIENCE:
            fight.step(TICKS_PER_SECOND)
            shares.append(float((fight.soldiers().position[:, 0] * way > beyond).mean()))
    return np.array(shares)


def steady_flow(shares: Floats) -> float:
    """The share who cross in a second, from when a fifth have until four fifths have, or else until the end."""
    first, last = (int(np.argmax(np.append(shares[:-1] >= share, True))) for share in (0.2, 0.8))
    return float(shares[last] - shares[first]) / max(last - first, 1)


def gap_flow(device: str) -> Finding:
    checks = []
    for width in GAPS:
        staged = scenarios.bottleneck(width)
        flow = steady_flow(_crossings(staged, 0, 1, device)) * compiled_of(staged).plan.soldiers / width
        checks.append(Check(f"flow_{width}", f"flow: men a metre a second, {width} m gap", 1.6, flow, 0.4, 2))
    return Finding(checks)


def two_way_flow(device: str, seeds: int = 3) -> Finding:
    runs = [(scenarios.counterflow(width), seed) for width in GAPS for seed in range(1, seeds + 1)]
    locked = sum(bool(_crossings(staged, 10, seed, device)[-1] < 1) for staged, seed in runs)
    return Finding([Check("flow_two_way", f"flow: locks in {len(runs)} two-way meetings", 0, locked, 0, 0)])


def equal_digests(_: str) -> Finding:
    """Every device present, whichever the other checks use."""
    devices = ["cpu", *dict.fromkeys(f"gpu:{adapter.label}" for adapter in those_that_open(list_adapters()))]
    digests = {_repeat(scenarios.combined_arms(), 1, device)[0].digest for device in devices}
    where = f"{len(devices)} devices" if len(devices) > 1 else "the CPU engine, the only device"
    return Finding([Check("devices", f"different digests on {where}", 1, len(digests), 0, 0)])


TRIALS: dict[str, Callable[[str], Finding]] = {
    "square law": square_law,
    "linear law": linear_law,
    "duels": duels,
    "Iwo Jima": iwo_jima,
    "mirror": mirror_fairness,
    "slanted mirror": slanted_mirror,
    "turns and shifts": turns_and_shifts,
    "gaps": gap_flow,
    "two-way flow": two_way_flow,
    "devices": equal_digests,
}


def run_trials(device: str, progress: Progress) -> dict[str, Finding]:
    check_device(device)
    findings: dict[str, Finding] = {}
    for name, trial in TRIALS.items():
        progress(len(findings), len(TRIALS))
        findings[name] = trial(device)
    return findings
