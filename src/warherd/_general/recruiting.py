"""Buying an army to meet another. It is done before a battle, and leaves a plain scenario, so it may use floats."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from warherd._general.drawing_up import Recruit, draw_up
from warherd._general.forecast import forecast
from warherd._general.odds import breaking_rates
from warherd._general.roles import Role, is_engine, role_of
from warherd._general.sieges.needs import needs_against
from warherd._scenario.kinds import Kind
from warherd._scenario.plan import HerdPlan, Plan
from warherd._schema.errors import InputError
from warherd._schema.limits import MAX_SOLDIERS

_SHARES = {Role.LINE: (0.25, 0.7), Role.SHOOTERS: (0.08, 0.45), Role.FLANKERS: (0.08, 0.6)}  # from least to most
_LARGEST_SHARE = 0.55  # of one kind
_SHORTLIST = 4  # kinds of each role
_DRAWS = 100
_WHIM = 0.08  # his liking for a kind, against a forecast's 1, so that each army is another
_BATCH, _MOST_FOES = 64, 16  # kinds in one forecast
_FEWEST_HERDS, _MOST_HERDS = 7, 16
_SMALLEST_HERD = 4
_MOST_ENGINES = 12
_FOR_ENGINES = 0.2  # of an army's worth, against walls that break

Mix = Sequence[tuple[Kind, float]]  # each kind's share of an army's worth


def raise_army(
    plan: Plan, foes: Sequence[HerdPlan], staying: Sequence[HerdPlan], kinds: Sequence[Kind], worth: float, seed: int
) -> list[Recruit]:
    """Herds of these kinds that cost at most `worth`. They face the `foes`, and keep clear of all who are `staying`."""
    dice, spent = random.Random(seed), Counter[int]()
    for herd in foes:
        spent[herd.kind] += herd.count
    worths = [(plan.kinds[kind], count * plan.kinds[kind].stats.cost) for kind, count in spent.items()]
    worths = sorted(worths, key=lambda each: -each[1])[:_MOST_FOES]
    mix = [(kind, its / sum(each for _, each in worths)) for kind, its in worths]
    needs = needs_against(plan, foes)
    engines = _engines(kinds, worth * _FOR_ENGINES) if needs.engines else []
    worth -= sum(count * kind.stats.cost for kind, count in engines)
    kinds = [kind for kind in kinds if not is_engine(kind)] or kinds
    if needs.walls:
        kinds = [kind for kind in kinds if role_of(kind) != Role.FLANKERS] or kinds
    shares = _choose(_on_offer(kinds, mix, worth), mix, worth, dice)
    herd_worth = worth / min(max(len(foes), _FEWEST_HERDS + dice.randrange(3)), _MOST_HERDS)
    herds = list(engines)
    for kind, count in _buy(shares, worth):
        fewest = 2 if role_of(kind) == Role.FLANKERS else 1  # one for each wing
        parts = min(-(-count // _SMALLEST_HERD), max(fewest, round(count * kind.stats.cost / herd_worth)))
        herds += [(kind, (count + part) // parts) for part in range(parts)]
    if sum(count for _, count in herds) + sum(herd.count for herd in staying) > MAX_SOLDIERS:
        raise InputError(f"an army of that worth would pass the limit of {MAX_SOLDIERS:,} soldiers")
    army = draw_up(plan, herds, foes, staying, dice, needs.walls)
    foot = [number for number, herd in enumerate(army) if needs.ladders and _carries_ladders(herd.kind)]
    climbing = foot[:: 2 if engines else 1]
    return [replace(herd, ladders=number in climbing) for number, herd in enumerate(army)]


def _carries_ladders(kind: Kind) -> bool:
    return role_of(kind) == Role.LINE and kind.stats.radius <= 0.5 and not kind.stats.climbs


def _engines(kinds: Sequence[Kind], worth: float) -> list[tuple[Kind, int]]:
    """One that batters, and as many that shoot as the rest will buy: of each, the best for the price."""
    bought = []
    for shoots in (False, True):
        able = [kind for kind in kinds if is_engine(kind) and kind.stats.speed and kind.stats.cost <= worth]
        if able := [kind for kind in able if breaking_rates(kind)[shoots] and bool(kind.stats.ranged) == shoots]:
            kind = max(able, key=lambda kind: breaking_rates(kind)[bool(kind.stats.ranged)] / kind.stats.cost)
            bought.append((kind, count := min(int(worth / kind.stats.cost), _MOST_ENGINES) if shoots else 1))
            worth -= count * kind.stats.cost
    return bought


def _on_offer(kinds: Sequence[Kind], foes: Mix, worth: float) -> list[Kind]:
    """Those who can come to a fight. One man should not take most of the purse, unless all would."""
    # A kind that nobody has priced costs 1, which is no fair price against those that have one.
    if sum(share for kind, share in foes if _is_priced(kind)) >= 0.5:
        kinds = [kind for kind in kinds if _is_priced(kind)]
    able = [kind for kind in kinds if role_of(kind) != Role.GUARDED and kind.stats.speed and kind.stats.cost <= worth]
    if not able:
        raise InputError(f"no kind that can fight costs as little as {worth:g}; place more herds first")
    return [kind for kind in able if kind.stats.cost <= worth / 4] or able


def _is_priced(kind: Kind) -> bool:
    return "cost" in kind.stats.model_fields_set


def _choose(kinds: Sequence[Kind], foes: Mix, worth: float, dice: random.Random) -> Mix:
    """Of many armies drawn at random, one that does well on paper."""
    theirs = [kind for kind, _ in foes], np.array([share * worth for _, share in foes])
    alone = np.concatenate(
        [
            forecast(some := kinds[first : first + _BATCH], worth * np.eye(len(some)), *theirs)
            for first in range(0, len(kinds), _BATCH)
        ]
    )
    ranked = [kinds[number] for number in np.argsort(-alone)]
    by_role = {role: [kind for kind in ranked if role_of(kind) == role][:_SHORTLIST] for role in _SHARES}
    listed = [kind for group in by_role.values() for kind in group]
    drawn = [_draw(by_role, dice) for _ in range(_DRAWS)]
    shares = np.array([[army.get(kind.name, 0) for kind in listed] for army in drawn])
    tastes = [dice.uniform(-_WHIM, _WHIM) for _ in listed]
    best = shares[(forecast(listed, worth * shares, *theirs) + (shares > 0) @ tastes).argmax()]
    return [(kind, share) for kind, share in zip(listed, best.tolist(), strict=True) if share]


def _draw(by_role: Mapping[Role, Sequence[Kind]], dice: random.Random) -> dict[str, float]:
    """Each kind's share. It has some of every role, and no kind makes up most of it if there is a choice."""
    weights: dict[str, float] = {}
    for role, kinds in by_role.items():
        picked = dice.sample(kinds, min(len(kinds), dice.randint(1, 2) if role == Role.LINE else 1))
        share = dice.uniform(*_SHARES[role])
        weights |= {kind.name: share / len(picked) * dice.uniform(0.8, 1.2) for kind in picked}
    largest = max(weights, key=weights.__getitem__)
    if rest := sum(weights.values()) - weights[largest]:
        weights[largest] = min(weights[largest], rest * _LARGEST_SHARE / (1 - _LARGEST_SHARE))
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def _buy(shares: Mix, worth: float) -> list[tuple[Kind, int]]:
    """The dearest first, so that the cheap can use up the change."""
    bought, left, unspent_share = [], worth, 1.0
    for kind, share in sorted(shares, key=lambda each: -each[0].stats.cost):
        cost = kind.stats.cost
        count = min(round(left * share / unspent_share / cost), math.floor(left / cost + 1e-9))
        left, unspent_share = left - count * cost, unspent_share - share
        bought += [(kind, count)] * (count > 0)
    return bought
