"""docs/rules.md in plain Python: every soldier looks at every other, every tick. It shares no code with the engines.

It covers melee on open ground under every order, with reinforcements. Round herds (`circle`, `mob`) have no places
here, so they only hold, advance or, as a mob, attack.
"""

from collections import Counter
from copy import copy

from oracle.arithmetic import METRE, Dice, bearing, minus, mix, scaled, squared
from oracle.armies import ATTACK, DEATH, IDLE, PAIN, TICK, Herd, Kind, Man, fine, heading_of
from oracle.muster import muster
from oracle.ranks import give_order, march
from oracle.walking import walk


class AllPairs:
    def __init__(self, data, positions, headings):
        """`data` is a scenario with its defaults written out. How men first stand is taken as given."""
        self.dice = Dice(data["seed"])
        self.tick = 0
        self.events = Counter()
        self.men, self.named = [], {}
        half_field = fine([side / 2 for side in data["field"]["size"]])
        for entry in data["herds"]:
            kind, half_spacing = Kind(**data["kinds"][entry["kind"]]), round(entry["spacing"] / 2 * METRE)
            shape = entry["formation"], entry.get("width"), half_spacing
            herd = Herd(entry["side"], kind, *shape, half_field, heading_of(entry["facing"]), fine(entry["at"]))
            for number in range(len(self.men), len(self.men) + entry["count"]):
                herd.men.append(
                    Man(number, herd, tuple(positions[number]), headings[number], kind.health, kind.wind_up)
                )
            self.men += herd.men
            self.named[entry["name"]] = herd
        self.herds = list(self.named.values())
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
            self.events["late order"] += self.tick > 0
            facing = None if entry.get("facing") is None else heading_of(entry["facing"])
            to = fine(entry["to"]) if "to" in entry else None
            give_order(
                herd, self.herds, entry["order"], facing=facing, to=to, target=self.named.get(entry.get("target"))
            )

    def step(self):
        for herd in self.herds:
            if self.tick % 10 == 0:
                muster(self, herd)
            march(herd)
            self.events["marching"] += herd.moved
        living = [man for herd in self.herds for man in herd.living()]
        before = [(copy(man), man.spot) for man in living]
        wounds = Counter()
        for man in living:
            here = man.spot
            self.act(man, [(other, minus(spot, here)) for other, spot in before if other.id != man.id], wounds)
        for man in living:
            if wounds[man.id]:
                self.wound(man, wounds[man.id])
        self.tick += 1

    def show(self, man, state):
        if man.state != state:
            man.state, man.since = state, self.tick + 1

    def act(self, man, others, wounds):
        herd, kind = man.herd, man.herd.kind
        man.pain = max(man.pain - 1, 0)
        in_reach = [
            other
            for other, offset in others
            if other.herd.side != herd.side
            and squared(offset) <= (kind.radius + other.herd.kind.radius + kind.reach) ** 2
        ]
        if in_reach and kind.damage and herd.order != "withdraw":
            state = self.attack(man, man.nearest(in_reach, self.dice, self.tick), wounds)
        else:
            man.timer = max(man.timer - TICK, kind.wind_up)
            holds = kind.step == 0 or herd.order == "hold"
            asleep = man.blocked and (self.tick + mix(self.dice.key ^ man.id >> 3)) & 7
            man.settled |= holds
            state = IDLE if holds or asleep or man.pain > 14 else walk(self, man, others)
        self.show(man, PAIN if man.pain > 14 else state)

    def attack(self, man, target, wounds):
        kind = man.herd.kind
        man.heading = bearing(*minus(target.spot, man.spot))
        man.settled = man.blocked = False
        man.timer = min(man.timer, kind.interval) - TICK
        if man.timer <= 0:
            man.timer += kind.interval
            hits = self.dice.roll(self.tick, man.id, 2) < kind.hit_chance
            wounds[target.id] += hits * scaled(kind.damage, target.herd.kind.exposure)
            self.events["hit" if hits else "miss"] += 1
        return ATTACK

    def wound(self, man, damage):
        man.health = max(man.health - damage, 0)
        if man.health == 0:
            self.events["death"] += 1
            self.show(man, DEATH)
        elif man.pain == 0:
            man.pain = 20
            self.show(man, PAIN)
