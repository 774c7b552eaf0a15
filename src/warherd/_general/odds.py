"""How fast one kind wears another down: rough arithmetic on their stats, in whole steps of health a second."""

from warherd._rules import constants as c
from warherd._rules.charges import bonus_against
from warherd._rules.quantities import chance, points, timer, unresisted
from warherd._scenario.checking import folded
from warherd._scenario.kinds import Kind
from warherd._scenario.plan import steps
from warherd._scenario.spec import SplashSpec

_MOST_CAUGHT = 12  # by one blast


def _hit(attacker: Kind, victim: Kind | None, damage: float, damage_type: str) -> int:
    dealt = points(damage)
    if victim is None:
        return dealt
    bonus = {folded(name): times for name, times in attacker.stats.bonus.items()}
    dealt = dealt * bonus_against(bonus, victim) // c.WHOLE
    block = next((points(each) for name, each in victim.stats.block.items() if folded(name) == folded(damage_type)), 0)
    dealt = max(dealt - block, min(dealt, c.HEALTH_POINT))
    dealt = dealt * (c.WHOLE - round(victim.stats.armor * 100)) * unresisted(victim, folded(damage_type)) // c.WHOLE**2
    return min(dealt, points(victim.stats.health))


def _caught(splash: SplashSpec | None) -> int:
    """Full hits that a blast among men in ranks is worth."""
    return min(steps(splash.radius) ** 2 // (2 * c.METRE**2), _MOST_CAUGHT) if splash else 0


def _each_second(hit: int, odds: int, interval: float) -> int:
    return hit * odds * c.SECOND * c.TIMER_TICK // (c.CERTAIN * timer(interval))


def blow_rate(attacker: Kind, victim: Kind | None = None) -> int:
    """Of one man at blows, from the front. With no victim, before any protection."""
    stats = attacker.stats
    hits = (stats.cleave + 1) // 2 + _caught(stats.splash)
    hit = _hit(attacker, victim, stats.damage, stats.damage_type)
    return _each_second(hit * hits, chance(stats.hit_chance), stats.attack_interval)


def breaking_rates(kind: Kind) -> tuple[int, int]:
    """Of one man against a wall: with blows, and with shots."""
    stats, bow = kind.stats, kind.stats.ranged
    share = None if stats.siege is None else round(stats.siege * 100)
    blows = _each_second(points(stats.damage), c.CERTAIN, stats.attack_interval)
    shots = _each_second(points(bow.damage), (chance(bow.hit_chance) + c.CERTAIN) // 2, bow.interval) if bow else 0
    return blows * (10 if share is None else share) // 100, shots * (share or 0) // 100


def shot_rate(attacker: Kind, victim: Kind | None = None) -> int:
    """Of one man shooting, at a victim who faces him."""
    bow = attacker.stats.ranged
    if not bow or bow.ammo == 0:
        return 0
    hit, odds = _hit(attacker, victim, bow.damage, bow.damage_type), chance(bow.hit_chance)
    if bow.splash and bow.splash.radius:
        hit, odds = hit * max(_caught(bow.splash), 1), (odds + c.CERTAIN) // 2
    elif victim:
        odds = odds * (c.CERTAIN - chance(victim.stats.shield / 100)) // c.CERTAIN
    return _each_second(hit, odds, bow.interval)
