"""What the page says there is to know about a kind, a herd and a man."""

from dataclasses import dataclass, field
from math import inf

from oracle.arithmetic import METRE, MOST_DAMAGE, NARROW_METRE, clamped, narrowed

IDLE, RUN, ATTACK, DEATH, PAIN = range(5)
TICK = 4096
CLOSE = 12 * NARROW_METRE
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
        self.fine_radius = round(stats["radius"] * METRE)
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
    side: int
    kind: Kind
    formation: str
    width: int | None
    half_spacing: int
    half_field: tuple[int, int]
    map: object  # that it walks by
    centre: tuple[int, int]
    heading: int
    facing: int
    course: int
    men: list["Man"] = field(default_factory=list)
    arrives: int = 0
    order: str | None = None  # until it arrives
    target: "Herd | None" = None
    goal: tuple[int, int] | None = None
    anchor: tuple[int, int] | None = None
    extent: int = 0
    gap: int | None = 0
    pace: int = 100
    loose: bool = False
    halted: bool = False
    moved: bool = False
    wiped_out: bool = False
    box: list[tuple[int, int]] | None = None  # the least and greatest on each axis
    fighters: int = 0
    runners: int = 0
    hurt: bool = False
    beset: int = 0
    shaken: int = 0
    losses: int = 0
    shock: int = 0
    routing: bool = False
    was_routing: bool = False
    routed_at: int = 0
    at_bay: bool = False

    def living(self):
        return [man for man in self.men if man.is_on_field]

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
    quirks: tuple[int, int, int, int]  # of his step, his first blow, his flight and his aim
    state: int = IDLE
    since: int = 0
    pain: int = 0
    engaged: bool = False
    settled: bool = False
    blocked: bool = False
    jostled: bool = False
    loose: bool = False
    favoured: int = RIGHT
    stall: int = 0
    backing: int = 0
    foe: int | None = None  # an id
    aim: tuple[int, int] | None = None
    post: tuple[int, int] | None = None
    place: tuple[int, int] | None = None
    leader: int | None = None  # an id
    drag: int = 0
    waypoint: int | None = None
    cut_off: bool = False
    mark: tuple[int, int] | None = None  # while he is in range
    shooting: bool = False
    shots: int = 0
    momentum: int = 0
    stagger: int = 0
    stagger_heading: int = 0
    routing: bool = False
    fled: bool = False

    @property
    def kind(self):
        return self.herd.kind

    @property
    def side(self):
        return self.herd.side

    @property
    def spot(self):
        return narrowed(self.position)

    @property
    def weight(self):
        return self.kind.mass + (self.kind.mass * self.backing >> 4) if self.kind.step else 131071

    def outweighs(self, other):
        return 4 * self.weight > 5 * other.weight

    @property
    def dragged_step(self):
        return self.kind.step * (100 - self.drag) // 100

    @property
    def own_step(self):
        return self.dragged_step + (self.dragged_step * self.quirks[0] >> 11)

    @property
    def press(self):
        return max(min(2457, self.kind.step), self.kind.step * min(self.momentum, 16) // 16)

    @property
    def order(self):
        """The one that he walks by."""
        return None if self.herd.routing else self.herd.order

    @property
    def is_loose(self):
        return self.loose or self.herd.loose

    @property
    def is_in_ranks(self):
        return self.order in ("attack", "move", "withdraw") and not self.is_loose

    @property
    def is_at_post(self):
        return self.order == "hold" and not self.loose

    @property
    def swings(self):
        return self.is_loose if self.order == "attack" else self.order is not None and self.foe is not None

    @property
    def stands(self):
        """He need not have arrived."""
        return self.health > 0 and not self.fled and not self.herd.routing

    @property
    def is_on_field(self):
        return bool(self.herd.order) and self.health > 0 and not self.fled

    @property
    def is_running(self):
        return self.state == RUN

    @property
    def is_fighting(self):
        return self.state == ATTACK and not self.shooting

    @property
    def is_waiting(self):
        return self.blocked and not self.is_running

    @property
    def has_given_up(self):
        return self.settled and self.blocked

    @property
    def has_shots(self):
        return bool(self.kind.bow) and self.shots < self.kind.bow.ammo

    def is_enemy_of(self, other):
        return self.side != other.side

    def leave_post(self):
        self.loose, self.post, self.aim = True, self.position, self.position
