"""Blasts: the splash of a blow, a shot or a death. All of a tick's go off in one pass, `tick.bursting`."""

import numpy as np
from numpy.typing import NDArray

from warherd._kernel.arithmetic import Vec, bearing, divided, hash_of, polar, scaled
from warherd._kernel.language import atomic_add, kernel, root
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.base import NARROW, some_of_herd
from warherd._rules.charges import push_back
from warherd._rules.core.grid import grid_of, spot_on_field
from warherd._rules.core.neighbours import ENEMIES, EVERYONE, near
from warherd._rules.core.wounds import against, herd_of, land_hit
from warherd._rules.declaring import ANY, Herds, Rule, derived, kept, lookup, of_herds, of_kind, stored
from warherd._rules.quantities import arrow_rows, narrow, points
from warherd._rules.tables import arrows, herds, neighbours, soldiers, tables, tallies
from warherd._rules.terrain import can_hit
from warherd._rules.works import blast_works, has_works, level_at
from warherd._scenario.checking import folded
from warherd._scenario.plan import Plan, steps
from warherd._scenario.spec import KindSpec, SplashSpec
from warherd._schema.angles import Integers
from warherd._schema.frame import FLIGHT

RADIUS, WHOM, KNOCKBACK, SPLASH_WORDS = range(4)
KIND_WORDS = len(c.WEAPONS) * SPLASH_WORDS
LEAST_STRAY, STRAY_DIVISOR = c.NEAR_METRE, 10
ONE_MAN = 10  # of mass


def _splashes_of(stats: KindSpec) -> list[SplashSpec | None]:
    """For each of WEAPONS."""
    of_death = (stats.on_death.splash or SplashSpec.model_construct()) if stats.on_death else None
    given = stats.splash, stats.ranged.splash if stats.ranged else None, of_death
    return [splash if splash and narrow(splash.radius) else None for splash in given]


def _weapon_bits(stats: KindSpec) -> int:
    return sum(1 << weapon for weapon, splash in enumerate(_splashes_of(stats)) if splash)


@kept
def _splash_words(plan: Plan) -> list[tuple[int, int, int]]:
    return [
        (narrow(each.radius), EVERYONE if each.friendly_fire else ENEMIES, steps(each.knockback)) if each else (0, 0, 0)
        for kind in plan.kinds
        for each in _splashes_of(kind.stats)
    ]


def blast_rows(rows: Herds) -> Integers:
    """How many rows of a frame show each herd's blasts."""
    return np.where(rows["splashes"], rows["count"], 0).astype(np.int64)


def _first_rows(_: Plan, rows: Herds) -> Integers:
    return int(arrow_rows(rows).sum()) + np.cumsum(blast_rows(rows)) - blast_rows(rows)


def _within_blasts(plan: Plan, rows: Herds) -> NDArray[np.bool_]:
    is_careless = any(each and each.friendly_fire for kind in plan.kinds for each in _splashes_of(kind.stats))
    teams = np.unique(rows["team"][rows["splashes"] != 0])
    return np.asarray((len(teams) > np.isin(rows["team"], teams)) | is_careless)


rule = Rule(
    "blasts", revision=1, in_use=lambda plan: any(_weapon_bits(kind.stats) for kind in plan.kinds), allows_rest=True
)
STREAM_STRAY = rule.stream(10)
rule.columns(
    herds,
    splashes=of_kind("bits", "Which of his WEAPONS have splash.", _weapon_bits),
    throws=of_kind(
        "flag",
        "Some splash of his has knock-back.",
        lambda stats: any(each and each.knockback for each in _splashes_of(stats)),
    ),
    death_damage=of_kind(
        "health", "Of his last blast.", lambda stats: points(stats.on_death.damage) if stats.on_death else 0
    ),
    splash_table=lookup("For each kind and weapon: its radius, whom it catches, and its knock-back.", _splash_words),
    fears_blasts=of_herds("flag", "Somebody's splash could catch him.", _within_blasts),
    blow_style=of_kind(
        "bits", "Of a frame's `flight`.", lambda stats: int(FLIGHT.pack(blow=folded(stats.damage_type) != "fire"))
    ),
    blast_first=of_herds("row of a frame's arrows", "Its first soldier's, which shows his last blast.", _first_rows),
)
rule.columns(
    soldiers,
    blast_x=stored("narrow", "The centre of his last blast.", NARROW),
    blast_y=stored("narrow", "The centre of his last blast.", NARROW),
    blast_weapon=stored("weapon", "What it came from.", (0, max(c.WEAPONS))).within("blast", 2),
    glow=stored("ticks", "For how much longer it is seen.", ANY).within("blast", 5),
    thrown=stored("ticks", "How much longer he staggers, beyond his `push_ticks`.", ANY).within("blast", 8),
    primed=derived("health + 1", "The damage of a blast that is to go off in this tick, or 0."),
    spared=derived("id", "The target of the blow that it comes from, or NONE."),
)
rule.columns(
    arrows,
    landing_x=stored("narrow", "Where a shot with splash comes down.", NARROW),
    landing_y=stored("narrow", "Where a shot with splash comes down.", NARROW),
)
rule.columns(tallies, fuses=stored("soldiers", "The dead whose blast is still to come.", some_of_herd))


@kernel
def has_splash(h: int, weapon: int) -> bool:
    return (herds[h].splashes & (1 << weapon)) != 0


@kernel
def splash_of(h: int, weapon: int) -> int:
    return herds[h].splash_table + herds[h].kind * KIND_WORDS + weapon * SPLASH_WORDS


@rule.runs(hooks.may_rest)
def stay_in_the_grid(is_still: bool, i: int, h: int) -> bool:
    """A stone that was long in the air, or a chain of bombs, can reach anybody."""
    return is_still and herds[h].fears_blasts == 0


@rule.runs(hooks.when_killed)
def light_fuse(i: int, h: int, killer: int, tick: int) -> None:
    if has_splash(h, c.LAST_BLAST):
        atomic_add(tallies[h].fuses, 1)


@kernel
def prime(i: int, centre: Vec, damage: int, weapon: int, spared: int) -> None:
    me = soldiers[i]
    me.blast_x = centre.x
    me.blast_y = centre.y
    me.blast_weapon = weapon
    me.primed = damage + 1
    me.spared = spared


@kernel
def stray_from(i: int, h: int, spot: Vec, distance: int, tick: int) -> Vec:
    """Where a shot at a spot so far off comes down, if it is not true."""
    toss = hash_of(herds[h].seed, tick, i - herds[h].world_first, STREAM_STRAY)
    miss = polar(LEAST_STRAY + (((toss >> 16) & 255) * (distance // STRAY_DIVISOR) >> 8), toss & 0xFFFF)
    return spot_on_field(h, Vec(spot.x + miss.x, spot.y + miss.y))


@kernel
def explode(i: int, h: int, tick: int) -> None:
    """The blast that he has primed."""
    me = soldiers[i]
    centre = Vec(me.blast_x, me.blast_y)
    weapon = me.blast_weapon
    damage = me.primed - 1
    spared = me.spared
    striker = i - herds[h].world_first if weapon == c.BLOW else c.NONE
    splash = splash_of(h, weapon)
    radius = tables[splash + RADIUS]
    knockback = tables[splash + KNOCKBACK]
    storey = level_at(h, centre) >> 8
    if has_works(h):
        blast_works(i, h, centre, radius, damage, tables[splash + WHOM] == ENEMIES, tick)
    for other in near(grid_of(h), centre, radius, tables[splash + WHOM]):
        victim = neighbours[other.n].id
        above = (neighbours[other.n].storey - storey) << 8
        apart = root(other.x * other.x + other.y * other.y + above * above)
        if apart >= radius or victim == striker or not can_hit(h, centre, Vec(centre.x + other.x, centre.y + other.y)):
            continue
        victims = herd_of(h, victim)
        share = (radius - apart) * c.WHOLE // radius
        if victim != spared:
            land_hit(i, h, victim, against(h, victims, scaled(damage, share), weapon), weapon, tick)
        if knockback != 0:
            ticks = divided(scaled(knockback, share) * ONE_MAN // max(herds[victims].mass, ONE_MAN), c.SHOVE_STEP)
            push_back(i, h, victim, ticks, bearing(other.x, other.y) if apart != 0 else me.heading, tick)
