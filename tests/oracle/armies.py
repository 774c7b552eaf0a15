"""What the page says there is to know about a kind, a herd and a man."""

from dataclasses import dataclass, field
from math import inf

from oracle.arithmetic import METRE, MOST_DAMAGE, NARROW_METRE, clamped, narrowed

IDLE, RUN, ATTACK, DEATH, PAIN = range(5)
TICK = 4096
SQUARE = 8 * NARROW_METRE
LEFT, RIGHT = 1, -1


def fine(point):
    return round(point[0] * METRE), round(point[1] * METRE)


def heading_of(degrees):
    return round(degrees / 360 * 65536) % 65536


def points(damage):
    return min(max(round(damage * 1024), damage > 0), MOST_DAMAGE)


class Bow:
    def __init__(self, stats):
        self.range = int(stats["range"] * NARROW_METRE)
        self.damage = points(stats["damage"])
        self.interval = round(stats["interval"] * 20 * TICK)
        self.hit_chance = round(stats["hit_chance"] * 2**24)
        self.ammo = stats.get("ammo", inf)
        self.step = round(stats.get("speed", 0) / 20 * METRE)


class Kind:
    def __init__(self, name, kinds):
        self.lineage, stats = [], {}
        while name:
            self.lineage.append(name)
            name, stats = kinds[name].get("base"), kinds[name] | stats
        self.health = points(stats["health"])
        self.step = round(stats["speed"] / 20 * METRE)
        self.radius = min(round(stats["radius"] * NARROW_METRE), 1023)
        self.damage = points(stats["damage"])
        self.reach = max(round(stats["reach"] * NARROW_METRE), 28)
        self.interval = round(stats["attack_interval"] * 20 * TICK)
        self.hit_chance = round(stats["hit_chance"] * 2**24)
        self.exposure = 10000 - round(100 * stats["armor"])
        self.bow = Bow(stats["ranged"]) if "ranged" in stats else None
        self.wind_up = min(6 * TICK, self.interval, self.bow.interval if self.bow else inf)
        self.regeneration = points(stats.get("regeneration", 0))
        self.shield = round(stats.get("shield", 0) / 100 * 2**24)
        self.facing = {quarter: round(10000 * stats.get(quarter, 1)) for quarter in ("front", "flank", "rear")}
        self.bonus = {name: round(10000 * factor) for name, factor in stats.get("bonus", {}).items()}
        self.cleave = stats.get("cleave", 1)
        self.mass = round(10 * stats.get("mass", 1))
        self.force = points(stats.get("charge", 0) * stats.get("mass", 1) * stats["speed"])
        self.brace = round(10000 * stats.get("brace", 0))
        self.morale = max(round(100 * stats["morale"]), 1) if "morale" in stats else 0


@dataclass(eq=False)
class Herd:
    side: str
    kind: Kind
    formation: str
    width: int | None
    half_spacing: int
    half_field: tuple[int, int]
    centre: tuple[int, int]
    heading: int
    facing: int
    course: int
    men: list["Man"] = field(default_factory=list)
    order: str | None = None  # until it arrives
    target: "Herd | None" = None
    goal: tuple[int, int] | None = None
    anchor: tuple[int, int] | None = None
    extent: int = 0
    gap: int | None = 0
    pace: int = 100
    detours: int = 0
    loose: bool = False
    halted: bool = False
    moved: bool = False
    wiped_out: bool = False
    box: list[tuple[int, int]] | None = None  # the least and greatest on each axis
    runners: int = 0
    beset: int = 0
    shaken: int = 0
    losses: int = 0
    shock: int = 0
    routing: bool = False
    was_routing: bool = False
    routed_at: int = 0
    at_bay: bool = False

    def living(self):
        return [man for man in self.men if man.is_on_field] if self.order else []

    def hunted(self):
        return self.target.living() if self.target and not self.routing else []

    def on_field(self, point):
        return clamped(point[0], self.half_field[0]), clamped(point[1], self.half_field[1])


@dataclass(eq=False)
class Man:
    id: int
    herd: Herd
    position: tuple[int, int]
    heading: int
    health: int
    timer: int
    state: int = IDLE
    since: int = 0
    pain: int = 0
    settled: bool = False
    blocked: bool = False
    loose: bool = False
    favoured: int = RIGHT
    patience: int = 3
    aim: tuple[int, int] | None = None
    place: tuple[int, int] | None = None
    leader: "Man | None" = None
    drag: int = 0
    waypoint: tuple | None = None
    mark: tuple[int, int] | None = None
    shooting: bool = False
    shots: int = 0
    stepped: bool = False
    momentum: int = 0
    stagger: int = 0
    stagger_heading: int = 0
    routing: bool = False
    fled: bool = False

    @property
    def spot(self):
        return narrowed(self.position)

    @property
    def square(self):
        return self.spot[0] // SQUARE, self.spot[1] // SQUARE

    def nearest_spot_in(self, square):
        axes = zip(self.spot, square, strict=True)
        return tuple(min(max(here, part * SQUARE), (part + 1) * SQUARE - 1) for here, part in axes)

    @property
    def is_loose(self):
        return self.loose or self.herd.loose

    @property
    def is_in_ranks(self):
        return self.herd.order in ("attack", "move", "withdraw") and not self.is_loose

    @property
    def is_on_field(self):
        return self.health > 0 and not self.fled

    @property
    def is_fighting(self):
        return self.state == ATTACK and not self.shooting

    @property
    def has_shots(self):
        return bool(self.herd.kind.bow) and self.shots < self.herd.kind.bow.ammo

    @property
    def order(self):
        """The one that he walks by."""
        return "withdraw" if self.herd.routing else self.herd.order
