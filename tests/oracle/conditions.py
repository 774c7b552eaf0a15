"""The "Conditions" of docs/rules.md."""

from oracle.arithmetic import NARROW_METRE, minus, within
from oracle.kinds import factor_of, ticks

NEED_MEN = ("dead", False), ("routing", True), ("engaged", True)


def narrow(metres):
    return round(metres * NARROW_METRE)


def is_inside(shape, spot):
    x, y = spot
    if "rect" in shape:
        x0, y0, x1, y1 = map(narrow, shape["rect"])
        return min(x0, x1) <= x <= max(x0, x1) and min(y0, y1) <= y <= max(y0, y1)
    if "circle" in shape:
        *centre, radius = map(narrow, shape["circle"])
        return within(minus(spot, centre), radius)
    corners = [(narrow(y), narrow(x)) for x, y in shape["polygon"]]
    edges = map(sorted, zip(corners, corners[1:] + corners[:1], strict=True))
    to_the_east = [y0 <= y < y1 and (x - x0) * (y1 - y0) < (y - y0) * (x1 - x0) for (y0, x0), (y1, x1) in edges]
    return sum(to_the_east) % 2 == 1


class Condition:
    def __init__(self, battle, when):
        self.battle = battle
        (self.key,) = set(when) - {"herd", "side", "seconds"}
        self.value, self.ticks = when[self.key], ticks(when.get("seconds", 0))
        self.parts = [Condition(battle, part) for part in self.value] if self.key in ("all", "any") else []
        self.herds = [
            herd for name, herd in battle.named.items() if name == when.get("herd") or herd.side == when.get("side")
        ]
        self.true_since = self.met_at = None

    def judge(self):
        """After a tick, when the battle's `tick` is the number fought. Returns whether it holds."""
        battle = self.battle
        if not self.is_true():
            battle.events["hold broken"] += self.true_since is not None and self.met_at is None
            self.true_since = None
            return False
        if self.true_since is None:
            self.true_since = battle.tick
        holds = battle.tick - self.true_since >= self.ticks
        if holds and self.met_at is None:
            self.met_at = battle.tick
            battle.events["when " + "not " * (self.value is False) + self.key] += 1
            battle.events["held long enough"] += self.ticks > 0
        return holds

    def is_true(self):
        battle, men = self.battle, [man for herd in self.herds for man in herd.men]
        living, arrived = [man for man in men if man.is_on_field], sum(man.has_arrived for man in men)
        match self.key:
            case "alive_below":
                return len(living) * 10000 < arrived * factor_of(self.value)
            case "dead":
                return self.value == (arrived > 0 and not living and not any(man.will_rise for man in men))
            case "routing":
                return self.value == any(man.herd.routing for man in living)
            case "engaged":
                return self.value == any(man.engaged for man in living)
            case "inside":
                there = [man for man in battle.men if man.is_on_field and is_inside(self.value, man.spot)]
                is_held, is_contested = set(there) & set(living), any(men[0].is_enemy_of(man) for man in there)
                battle.events["contested"] += bool(is_held) and is_contested
                return bool(is_held) and not is_contested
            case "after":
                return battle.tick >= ticks(self.value)
            case "broken":
                return any(section.is_broken for section in self.sections())
        # Every part is judged, so that each keeps its own time.
        held = [part.judge() for part in self.parts]
        return all(held) if self.key == "all" else any(held)

    def sections(self):
        return [each for each in self.battle.ground.sections if each.piece.feature.get("name") == self.value]

    def can_come_true(self):
        if self.parts:
            return (all if self.key == "all" else any)(part.can_come_true() for part in self.parts)
        needs_men = self.key == "inside" or (self.key, self.value) in NEED_MEN
        if self.key == "broken":
            return any(section.health for section in self.sections())
        return not (needs_men and all(herd.is_gone_for_good for herd in self.herds))
