"""docs/rules.md and docs/terrain.md in plain Python: every soldier looks at every other, every tick.

It shares no code with the engines. It leaves out the end, who gets a kill and changes of formation. Round herds
(`circle`, `mob`) have no places here, so they only hold, advance or, as a mob, attack.
"""

from collections import Counter, defaultdict
from copy import copy

from oracle.arithmetic import METRE, Dice, minus, mix
from oracle.armies import DEATH, IDLE, PAIN, TICK, Herd, Kind, Man, fine, heading_of
from oracle.blows import attack, victims_of
from oracle.ground import Heights, Plots
from oracle.missiles import is_free_to_shoot, shoot
from oracle.morale import gets_away, waver
from oracle.muster import muster
from oracle.ranks import give_order, march
from oracle.walking import stagger, walk
from oracle.ways import Ways


class AllPairs:
    def __init__(self, data, positions, headings):
        """`data` is a scenario with its defaults written out. How men first stand is taken as given."""
        self.dice = Dice(data["seed"])
        self.tick = 0
        self.events = Counter()
        self.landing = defaultdict(Counter)  # damage, by tick and then by id
        self.mending = Counter()  # by id
        self.men, self.named = [], {}
        half_field = fine([side / 2 for side in data["field"]["size"]])
        half = [part >> 8 for part in half_field]
        self.heights = Heights(data["field"].get("greys"), data["field"].get("height", 0), half)
        self.plots = Plots(data["field"].get("features", []), half)
        self.ways = Ways(self.plots)
        for entry in data["herds"]:
            kind, half_spacing = Kind(entry["kind"], data["kinds"]), round(entry["spacing"] / 2 * METRE)
            shape, heading = (entry["formation"], entry.get("width"), half_spacing), heading_of(entry["facing"])
            herd = Herd(entry["side"], kind, *shape, half_field, fine(entry["at"]), heading, heading, heading)
            for number in range(len(self.men), len(self.men) + entry["count"]):
                herd.men.append(
                    Man(number, herd, tuple(positions[number]), headings[number], kind.health, kind.wind_up)
                )
            self.men += herd.men
            self.named[entry["name"]] = herd
        self.herds = list(self.named.values())
        self.longest_range = max((herd.kind.bow.range for herd in self.herds if herd.kind.bow), default=0)
        self.orders = [
            entry | {"herd": entry["name"], "time": entry["arrives"], "facing": None} for entry in data["herds"]
        ]
        self.orders += data["orders"]
        self.give_orders(positions)

    def give_orders(self, positions):
        """Those that are due. `positions` is read only for men who arrive now."""
        for entry in self.orders:
            if round(entry["time"] * 20) != self.tick:
                continue
            herd = self.named[entry["herd"]]
            if not herd.order:
                herd.order = entry["order"]
                for man in herd.men:
                    man.position, man.since = tuple(positions[man.id]), self.tick
            if not herd.living():
                continue
            self.events["late order"] += self.tick > 0
            self.events["order in a rout"] += herd.routing
            facing = None if entry.get("facing") is None else heading_of(entry["facing"])
            to = self.plots.reachable(fine(entry["to"]), herd.living()) if "to" in entry else None
            self.events["unreachable"] += to is not None and to != fine(entry["to"])
            give_order(
                herd, self.herds, entry["order"], facing=facing, to=to, target=self.named.get(entry.get("target"))
            )

    def step(self):
        for part in (waver, muster) if self.tick % 10 == 0 else ():
            for herd in self.herds:
                part(self, herd)
        for herd in self.herds:
            march(herd)
            self.events["marching"] += herd.moved
        living = [man for herd in self.herds for man in herd.living()]
        before = [(copy(man), man.spot) for man in living]
        self.wounds, self.pushes = self.landing[self.tick], defaultdict(list)
        for man in living:
            here = man.spot
            self.act(man, [(other, minus(spot, here)) for other, spot in before if other.id != man.id])
        for man in living:
            if gets_away(man):
                man.fled = True
                self.events["fled"] += 1
            elif self.wounds[man.id]:
                self.wound(man)
            if not man.fled:
                self.regenerate(man)
        self.tick += 1

    def regenerate(self, man):
        kind = man.herd.kind
        if kind.regeneration and 0 < man.health < kind.health:
            twentieths = min(20 * man.health + self.mending[man.id] + kind.regeneration, 20 * kind.health)
            man.health, self.mending[man.id] = divmod(twentieths, 20)
            self.events["healed" if man.health == kind.health else "healing"] += 1

    def show(self, man, state):
        if man.state != state:
            man.state, man.since = state, self.tick + 1

    def act(self, man, others):
        herd, kind = man.herd, man.herd.kind
        man.pain = max(man.pain - 1, 0)
        man.shooting = man.stepped = False
        man.routing = herd.routing
        if victims := victims_of(self, man, others):
            state = attack(self, man, victims)
        elif is_free_to_shoot(man):
            state = shoot(self, man, others)
        else:
            man.timer = max(man.timer - TICK, kind.wind_up)
            state = stagger(self, man, others) if man.stagger else self.stand_or_walk(man, others)
        if not man.stepped:
            man.momentum = max(man.momentum - 2, 0)
        self.show(man, PAIN if man.pain > 14 else state)

    def stand_or_walk(self, man, others):
        holds = man.herd.kind.step == 0 or man.order == "hold"
        asleep = man.blocked and (self.tick + mix(self.dice.key ^ man.id >> 3)) & 7
        man.settled |= holds
        return IDLE if holds or asleep or man.pain > 14 else walk(self, man, others)

    def wound(self, man):
        man.health = max(man.health - self.wounds[man.id], 0)
        if man.health == 0:
            self.events["death"] += 1
            self.show(man, DEATH)
        elif man.pain == 0:
            man.pain = 20
            self.show(man, PAIN)
        if pushes := self.pushes[man.id]:
            man.stagger, man.stagger_heading = max(pushes)
