"""docs/rules.md and docs/terrain.md in plain Python: every soldier looks at every other, every tick.

It shares no code with the engines. It leaves out the end, who gets a kill and changes of formation. Round herds
(`circle`, `mob`) have no places here, so they only hold, advance or, as a mob, attack.
"""

from collections import Counter, defaultdict
from copy import copy

from oracle.arithmetic import METRE, Dice, minus
from oracle.armies import DEATH, PAIN, Herd, Kind, Man, fine, heading_of
from oracle.morale import gets_away, waver
from oracle.muster import muster
from oracle.ranks import give_order, has_order, march
from oracle.soldier import act
from oracle.terrain import Ground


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
        self.ground = Ground(data["field"], [part >> 8 for part in half_field])
        sides = list(dict.fromkeys(entry["side"] for entry in data["herds"]))
        for entry in data["herds"]:
            kind, half_spacing = Kind(entry["kind"], data["kinds"]), round(entry["spacing"] / 2 * METRE)
            shape, heading = (entry["formation"], entry.get("width"), half_spacing), heading_of(entry["facing"])
            ground = half_field, self.ground.map_for(kind.fine_radius)
            herd = Herd(sides.index(entry["side"]), kind, *shape, *ground, fine(entry["at"]), heading, heading, heading)
            for number in range(len(self.men), len(self.men) + entry["count"]):
                stance = tuple(positions[number]), headings[number]
                quirks = tuple(self.quirk(len(self.men), len(herd.men), entry["count"], k) for k in (0, 8, 16, 24))
                herd.men.append(Man(number, herd, *stance, kind.health, kind.wind_up, quirks))
            herd.arrives = round(entry["arrives"] * 20)
            self.men += herd.men
            self.named[entry["name"]] = herd
        self.herds = list(self.named.values())
        self.orders = [
            entry | {"herd": entry["name"], "time": entry["arrives"], "facing": None} for entry in data["herds"]
        ]
        self.orders += data["orders"]
        self.give_orders(positions)

    def quirk(self, first_id, m, count, k):
        if m | 1 >= count:
            return 0
        bits = self.dice.hash(0, first_id + (m | 1), 5) >> k
        return -(bits & 127) if (bits >> 7 ^ m) & 1 else bits & 127

    def give_orders(self, positions):
        """Those that are due. `positions` is read only for men who arrive now."""
        for entry in self.orders:
            herd, tick = self.named[entry["herd"]], round(entry["time"] * 20)
            if max(tick, herd.arrives) != self.tick:
                continue
            self.events["order that waited"] += tick < self.tick
            is_new = not herd.order
            if is_new:
                herd.order = entry["order"]
                for man in herd.men:
                    man.position, man.since = tuple(positions[man.id]), self.tick
            if herd.living():
                self.command(herd, entry, is_new=is_new)

    def command(self, herd, entry, *, is_new):
        facing = None if entry.get("facing") is None else heading_of(entry["facing"])
        asked, target = fine(entry["to"]) if "to" in entry else None, self.named.get(entry.get("target"))
        to = asked and herd.map.reachable(asked, [man.spot for man in herd.living()])
        if not is_new and any(has_order(herd, entry["order"], facing, goal, target) for goal in (asked, to)):
            self.events["repeated order"] += 1
            return
        self.events["late order"] += self.tick > 0
        self.events["order in a rout"] += herd.routing
        self.events["unreachable"] += to != asked
        foes = [target] if target else [other for other in self.herds if other.side != herd.side]
        foes = [foe for foe in foes if foe.arrives <= self.tick and not foe.wiped_out]
        give_order(herd, foes, entry["order"], facing, to, target)

    def step(self):
        # What a soldier knows of any other, he reads from these copies.
        self.seen = [copy(man) for man in self.men]
        self.standing = [man for man in self.seen if man.is_on_field]
        for part in (waver, muster) if self.tick % 10 == 0 else ():
            for herd in self.herds:
                part(self, herd)
        for herd in self.herds:
            march(herd)
            self.events["marching"] += herd.moved
        living = [self.men[man.id] for man in self.standing]
        spots = [(other, other.spot) for other in self.standing]
        self.wounds, self.pushes, self.jostled = self.landing[self.tick], defaultdict(list), set()
        for man in living:
            here = man.spot
            state = act(self, man, [(other, minus(spot, here)) for other, spot in spots if other.id != man.id])
            self.show(man, PAIN if man.pain > 14 else state)
        for man in living:
            man.jostled |= man.id in self.jostled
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
