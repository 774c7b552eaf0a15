"""What the page says there is to know about a herd and a man."""

from dataclasses import dataclass, field

from oracle.arithmetic import METRE, NARROW_METRE, clamped, narrowed, scaled
from oracle.kinds import TICK, Kind

IDLE, RUN, ATTACK, DEATH, PAIN = range(5)
MOST_FACTOR = 200000
CLOSE = 12 * NARROW_METRE
LEFT, RIGHT = 1, -1


def fine(point):
    return round(point[0] * METRE), round(point[1] * METRE)


def heading_of(degrees):
    return round(degrees / 360 * 65536) % 65536


def hastened(step, factor):
    return min(scaled(step, factor), 131072)


@dataclass(eq=False)
class Herd:
    side: str
    team: int  # in the order of their first herds
    troop: int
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
    bodies: list["Man"] | None = None  # in a herd of the raised, whose each row is
    when: object = None  # the condition that it waits for
    order: str | None = None  # until it arrives
    stance: str | None = None  # `skirmish` or `retire`, whose order is then `attack` or `move`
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
    cheer: int = 0
    speed_factor: int = 10000
    chart: object = None

    @property
    def is_of_the_raised(self):
        return self.bodies is not None

    @property
    def will_never_come(self):
        return self.when is not None and self.when.met_at is None and not self.when.can_come_true()

    @property
    def is_gone_for_good(self):
        return all(man.has_arrived for man in self.men) and not self.living()

    @property
    def is_falling_back(self):
        return self.stance == "retire" and not self.loose and self.anchor != self.goal

    def living(self):
        return [man for man in self.men if man.is_on_field]

    def hunted(self):
        return self.target.living() if self.target and not self.routing else []

    def what_bars(self, start, end):
        return self.map.what_bars(self.team, start, end)

    def can_walk(self, start, end):
        return self.what_bars(start, end) is None

    def on_field(self, point):
        return clamped(point[0], self.half_field[0]), clamped(point[1], self.half_field[1])

    def spot_on_field(self, spot):
        return clamped(spot[0], self.half_field[0] >> 8), clamped(spot[1], self.half_field[1] >> 8)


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
    evaded: bool = False  # at the last muster
    shots: int = 0
    momentum: int = 0
    stagger: int = 0
    stagger_heading: int = 0
    routing: bool = False
    fled: bool = False
    mending: int = 0
    healed: int = 0
    effects: dict = field(default_factory=dict)  # the ticks left of each, in the file's order
    fought: int = 0
    poisoner: Herd | None = None
    unraised: bool = False
    rises_at: int | None = None
    storey: int = 0  # as he comes to act
    aloft: int = 0
    falling: int = 0
    felled_by: Herd | None = None
    climbing: bool = False
    descending: bool = False
    at_top: bool = False
    ladder: int = 0  # a heading
    passage: object = None  # a floor
    door_number: int = 0
    by_top: bool = False
    diverted: bool = False
    bombards: bool = False

    @property
    def kind(self):
        return self.herd.kind

    @property
    def team(self):
        return self.herd.team

    @property
    def spot(self):
        return narrowed(self.position)

    @property
    def weight(self):
        return self.kind.mass + (self.kind.mass * self.backing >> 4) if self.kind.step else 131071

    def outweighs(self, other):
        return 4 * self.weight > 5 * other.weight

    def factor(self, stat):
        factor = 10000
        for effect in self.effects:
            factor = min(scaled(factor, effect.multiply[stat]), MOST_FACTOR)
        return factor

    @property
    def beat(self):
        return TICK * 10000 // max(self.factor("attack_interval"), 500)

    @property
    def step(self):
        """With his effects."""
        return hastened(self.kind.step, self.factor("speed"))

    @property
    def dragged_step(self):
        return self.step * (100 - self.drag) // 100

    @property
    def own_step(self):
        return self.dragged_step + (self.dragged_step * self.quirks[0] >> 11)

    @property
    def press(self):
        return max(min(2457, self.step), self.step * min(self.momentum, 16) // 16)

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
        if self.order == "attack":
            return self.is_loose and not self.evades
        return self.order is not None and self.foe is not None

    @property
    def evades(self):
        return self.evaded and self.herd.stance == "skirmish"

    @property
    def gives_ground(self):
        return self.herd.stance == "retire" and not self.herd.routing and self.foe is None

    @property
    def backward_step(self):
        return self.dragged_step * (4 if self.is_loose else 6) >> 3

    @property
    def halt(self):
        return max(self.kind.bow.interval >> 2, self.kind.wind_up)

    @property
    def will_rise(self):
        return self.rises_at is not None

    @property
    def has_arrived(self):
        return bool(self.herd.order) and not self.unraised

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

    @property
    def lift(self):
        return self.herd.map.level_at(self.spot) + self.aloft

    @property
    def is_falling(self):
        return self.aloft > 0 and not self.climbing

    @property
    def is_seen_to_rout(self):
        return self.herd.map.has_works and self.herd.routing

    @property
    def door(self):
        return dict(enumerate(self.passage.doors)).get(self.door_number)

    @property
    def bombarded_spot(self):
        return self.passage.heart if self.kind.bow.arc else self.door.spot

    def is_level_with(self, other):
        return abs(self.storey - other.storey) < 2

    def take_passage(self, floor, door=None, *, by_top=False):
        self.passage, self.by_top = floor, by_top
        if door:
            self.door_number = floor.doors.index(door)

    def leave_ladder(self):
        self.climbing = self.descending = self.at_top = False
        self.ladder, self.passage = 0, None

    def is_enemy_of(self, other):
        return self.team != other.team

    def heal(self, amount):
        """Returns what he gained."""
        gained = min(amount, self.kind.health - self.health)
        self.health += gained
        self.healed += gained
        return gained

    def leave_post(self):
        self.loose, self.post, self.aim = True, self.position, self.position
