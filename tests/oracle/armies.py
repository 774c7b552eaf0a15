"""What the page says there is to know about a kind, a herd and a man."""

from dataclasses import dataclass, field

from oracle.arithmetic import METRE, NARROW_METRE, clamped, minus, narrow, squared

IDLE, RUN, ATTACK, DEATH, PAIN = range(5)
TICK = 4096
LEFT, RIGHT = 1, -1


def fine(point):
    return round(point[0] * METRE), round(point[1] * METRE)


def heading_of(degrees):
    return round(degrees / 360 * 65536) % 65536


class Kind:
    def __init__(self, *, health, speed, radius, damage, reach, attack_interval, hit_chance, armor):
        self.health = round(health * 1024)
        self.step = round(speed / 20 * METRE)
        self.radius = min(round(radius * NARROW_METRE), 1023)
        self.damage = round(damage * 1024)
        self.reach = max(round(reach * NARROW_METRE), 28)
        self.interval = round(attack_interval * 20 * TICK)
        self.wind_up = min(6 * TICK, self.interval)
        self.hit_chance = round(hit_chance * 2**24)
        self.exposure = 10000 - round(100 * armor)


@dataclass(eq=False)
class Herd:
    side: str
    kind: Kind
    formation: str
    width: int | None
    half_spacing: int
    half_field: tuple[int, int]
    heading: int
    centre: tuple[int, int]
    men: list["Man"] = field(default_factory=list)
    order: str | None = None  # until it arrives
    target: "Herd | None" = None
    goal: tuple[int, int] | None = None
    facing: int = 0
    anchor: tuple[int, int] | None = None
    extent: int = 0
    course: int = 0
    gap: int | None = 0
    pace: int = 100
    detours: int = 0
    loose: bool = False
    halted: bool = False
    moved: bool = False
    wiped_out: bool = False

    def living(self):
        return [man for man in self.men if man.health > 0] if self.order else []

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

    @property
    def spot(self):
        return narrow(self.position[0]), narrow(self.position[1])

    @property
    def is_loose(self):
        return self.loose or self.herd.loose

    def nearest(self, others, dice, tick):
        return min(others, key=lambda other: (squared(minus(other.spot, self.spot)), dice.tie(tick, other.id)))
