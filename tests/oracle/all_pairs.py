"""docs/rules.md, terrain.md and works.md in plain Python: every soldier looks at every other, every tick.

It shares no code with the engines. It leaves out stalemate, the time limit and changes of formation. Round herds
(`circle`, `mob`) have no places here, so they only hold, advance or, as a mob, attack.
"""

from collections import Counter, defaultdict
from copy import copy

from oracle.arithmetic import METRE, Dice, minus
from oracle.armies import DEATH, PAIN, Herd, Man, fine, heading_of
from oracle.blasts import Blast, go_off
from oracle.breaking import break_sections, harm
from oracle.conditions import Condition
from oracle.damage import land, take_wounds
from oracle.effects import spread_auras, suffer, take_doses
from oracle.ending import outcome
from oracle.healing import heal
from oracle.kinds import Effect, Kind, ticks
from oracle.ladders import mind_the_drop, storm, touch_down
from oracle.morale import gets_away, waver
from oracle.muster import count, muster
from oracle.raising import claim_body, herds_to_raise, name_of_raised, raise_the_dead
from oracle.ranks import give_order, has_order, march
from oracle.soldier import act
from oracle.terrain import Ground


class AllPairs:
    def __init__(self, data, positions, headings):
        """`data` is a scenario with its defaults written out. How men first stand is taken as given."""
        self.dice = Dice(data["seed"])
        self.tick = 0
        self.events = Counter()
        self.hits, self.blasts = defaultdict(list), defaultdict(list)  # by the tick in which they land
        self.shots_at_works = defaultdict(list)  # likewise: the shooter, the section and the damage
        self.kills = Counter()  # by the killer's side and kind, and then the victim's
        self.friendly_fire = Counter()  # by the victim's herd
        self.outcome, self.fallen_teams = None, set()
        self.half_field = fine([side / 2 for side in data["field"]["size"]])
        self.effects = {name: Effect(name, stats) for name, stats in data.get("effects", {}).items()}
        self.kinds = {name: Kind(name, data["kinds"], self.effects) for name in data["kinds"]}
        sides = dict.fromkeys(entry["side"] for entry in data["herds"])
        teams = {side: data.get("sides", {}).get(side, {}).get("team", side) for side in sides}
        self.team_names = list(dict.fromkeys(teams.values()))
        self.teams = {side: self.team_names.index(team) for side, team in teams.items()}
        self.ground = Ground(data["field"], [part >> 8 for part in self.half_field], self.teams)
        self.men, self.named, self.troops = [], {}, {}
        for entry in data["herds"]:
            for man in self.add_herd(entry).men:
                man.position, man.heading = tuple(positions[man.id]), headings[man.id]
        self.add_the_raised(data["herds"])
        self.herds = list(self.named.values())
        self.conditions = []
        self.objectives = [(self.teams[each["side"]], self.watch(each)) for each in data.get("objectives", [])]
        self.orders = []  # still to come, each with its condition
        for entry in data["herds"]:
            when = self.named[entry["name"]].when = self.watch(entry)
            first = {"herd": entry["name"], "time": entry["arrives"], "facing": None}
            self.orders.append((entry | first, when))
        self.orders += [(entry, self.watch(entry)) for entry in sorted(data["orders"], key=lambda entry: entry["time"])]
        self.give_orders(positions)

    def add_herd(self, entry):
        side, kind, heading = entry["side"], self.kinds[entry["kind"]], heading_of(entry["facing"])
        troop = self.troops.setdefault((side, kind), len(self.troops))
        allegiance = side, self.teams[side], troop
        shape = entry["formation"], entry.get("width"), round(entry["spacing"] / 2 * METRE)
        ground = self.half_field, self.ground.map_for(kind.fine_radius)
        herd = Herd(*allegiance, kind, *shape, *ground, fine(entry["at"]), heading, heading, heading)
        for m in range(entry["count"]):
            quirks = tuple(self.quirk(len(self.men), m, entry["count"], k) for k in (0, 8, 16, 24))
            herd.men.append(Man(len(self.men) + m, herd, (0, 0), 0, kind.health, kind.wind_up, quirks))
        self.men += herd.men
        self.named[entry["name"]] = herd
        return herd

    def add_the_raised(self, entries):
        of_the_file = list(self.men)
        for (side, kind), first in herds_to_raise(entries, self.kinds).items():
            if bodies := [man for man in of_the_file if man.herd.team != self.teams[side]]:
                own = {"name": name_of_raised(side, kind), "kind": kind, "count": len(bodies), "formation": "mob"}
                herd = self.add_herd(first | own)
                herd.bodies, herd.order, herd.loose = bodies, "attack", True
                herd.kind = copy(herd.kind)
                herd.kind.morale = 0
                for man in herd.men:
                    man.unraised, man.health = True, 0

    def watch(self, entry):
        if "when" not in entry:
            return None
        self.conditions.append(Condition(self, entry["when"]))
        return self.conditions[-1]

    def quirk(self, first_id, m, count, k):
        if m | 1 >= count:
            return 0
        bits = self.dice.hash(0, first_id + (m | 1), 5) >> k
        return -(bits & 127) if (bits >> 7 ^ m) & 1 else bits & 127

    def give_orders(self, positions):
        """Those that are due. `positions` is read only for men who arrive now."""
        due = [(entry, when) for entry, when in self.orders if self.is_due(entry, when)]
        arriving = [self.named[entry["herd"]] for entry, _ in due if "arrives" in entry]
        for entry, when in due:
            herd, is_new = self.named[entry["herd"]], "arrives" in entry
            if not (is_new or herd.order):
                continue
            self.orders.remove((entry, when))
            self.events["order that waited"] += not is_new and herd in arriving
            self.events["arrival on a condition" if is_new else "order on a condition"] += bool(when)
            if is_new:
                herd.order = entry["order"]
                for man in herd.men:
                    man.position, man.since = tuple(positions[man.id]), self.tick
            if herd.living():
                self.command(herd, entry, arriving, is_new=is_new)

    def is_due(self, entry, when):
        start = when.met_at if when else 0
        return start is not None and start + ticks(entry["time"]) <= self.tick

    def command(self, herd, entry, arriving, *, is_new):
        facing = None if entry.get("facing") is None else heading_of(entry["facing"])
        asked, target = fine(entry["to"]) if "to" in entry else None, self.named.get(entry.get("target"))
        to = asked and herd.map.reachable(asked, [man.spot for man in herd.living()])
        if not is_new and any(has_order(herd, entry["order"], facing, goal, target) for goal in (asked, to)):
            self.events["repeated order"] += 1
            return
        self.events["late order"] += self.tick > 0
        self.events["order in a rout"] += herd.routing
        self.events["unreachable"] += to != asked
        foes = [target] if target else [other for other in self.herds if other.team != herd.team]
        foes = [foe for foe in foes if (foe.order or foe in arriving) and not (foe.wiped_out or foe.is_of_the_raised)]
        give_order(herd, foes, entry["order"], facing, to, target)

    def step(self):
        self.note_storeys()
        # What a soldier knows of any other, he reads from these copies.
        self.seen = [copy(man) for man in self.men]
        self.standing = [man for man in self.seen if man.is_on_field]
        risen = raise_the_dead(self)
        self.wounds, self.pushes, self.doses = defaultdict(list), defaultdict(list), defaultdict(list)  # by id
        self.stolen, self.jostled, self.toppled = Counter(), set(), set()
        self.storming = {}  # the stride of each who climbed or battered
        if self.tick % 10 == 0:
            for part in waver, count, muster:
                for herd in self.herds:
                    part(self, herd)
            spread_auras(self)
        for herd in self.herds:
            march(herd)
            self.events["marching"] += herd.moved
            self.events["marching under an effect"] += herd.moved and herd.speed_factor != 10000
        if self.ground.has_works:
            break_sections(self)
            for man in self.men:
                mind_the_drop(self, man)
                storm(self, man)
            self.note_storeys()
        living = [self.men[man.id] for man in self.standing] + risen
        spots = [(other, other.spot) for other in self.standing]
        for man in living:
            here = man.spot
            state = act(self, man, [(other, minus(spot, here)) for other, spot in spots if other.id != man.id])
            self.show(man, PAIN if man.pain > 14 else state)
        for blast in self.blasts[self.tick]:
            go_off(self, blast)
        for shot in self.shots_at_works[self.tick]:
            harm(self, *shot, "shot")
        for hit in self.hits[self.tick]:
            land(self, hit)
        for man in living:
            self.end_tick(man)
        self.tick += 1
        for condition in self.conditions if self.tick % 10 == 0 else ():
            condition.judge()
        self.outcome = self.outcome or outcome(self)

    def note_storeys(self):
        for man in self.men if self.ground.has_works else ():
            man.storey = min(man.lift >> 8, 30)

    def show(self, man, state):
        if man.state != state:
            man.state, man.since = state, self.tick + 1

    def end_tick(self, man):
        man.jostled |= man.id in self.jostled
        if gets_away(man):
            man.fled, man.effects = True, {}
            self.events["fled"] += 1
        elif killer := take_wounds(self, man):
            self.kill(man, killer)
            self.friendly_fire[man.herd] += killer.team == man.herd.team
        elif killer := suffer(self, man):
            self.kill(man, killer)
            self.friendly_fire[man.herd] += killer.team == man.herd.team and bool(man.poisoner)
        elif killer := touch_down(self, man):
            self.kill(man, killer)
        else:
            if man.pain == 20:
                self.show(man, PAIN)
            take_doses(self, man)
            heal(self, man)

    def kill(self, man, killer):
        """`killer` is a herd of the troop that gets the kill."""
        self.show(man, DEATH)
        man.effects = {}
        self.events["death"] += 1
        self.kills[killer.side, killer.kind.name, man.herd.side, man.kind.name] += 1
        if (weapon := man.kind.on_death) and weapon.splash:
            self.blasts[self.tick + 1].append(Blast("death", man, weapon, man.spot, weapon.damage))
        claim_body(self, man, killer)
