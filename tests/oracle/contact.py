"""The first half of the "Contact" of docs/rules.md: what a man feels of those round him."""

from math import inf, isqrt

from oracle.arithmetic import as_seen, divided, into, like, polar, rounded_up, squared, times, turn
from oracle.armies import LEFT, RIGHT


class Neighbour:
    """Another soldier, as he stands to a man on his way."""

    def __init__(self, man, way, other, offset, *, swings):
        self.other, self.is_friend = other, not other.is_enemy_of(man)
        self.contact, self.apart = man.kind.radius + other.kind.radius, isqrt(squared(offset))
        self.angle = turn(way, as_seen(other.heading))
        self.x, self.y = into(offset, way)
        self.seen_x, self.seen_y = into((self.x, self.y), self.angle)
        self.gap = self.apart - self.contact
        if swings and self.is_friend:
            self.gap -= (2 if other.is_running else 3) * self.contact >> 3


class Feeling:
    def __init__(self, battle, man, others, way, ahead, headway=0, *, walks=False):
        self.events, self.man, self.ahead, self.headway = battle.events, man, ahead, headway
        self.walks, self.swings, self.has_given_up = walks, walks and man.swings, walks and man.has_given_up
        self.room, self.side_room = ahead, {LEFT: ahead, RIGHT: ahead}
        self.lean, self.pace = 0, inf
        self.held = self.wedged = False
        self.push_x = self.push_y = 0
        self.touching = []
        for other, offset in others if man.jostled or ahead else ():
            if not any(offset):
                self.events["on one spot"] += 1
            # Only to save time: nobody further off could count.
            elif squared(offset) <= (2 * (man.kind.radius + other.kind.radius) + ahead + headway) ** 2:
                self.feel(Neighbour(man, way, other, offset, swings=self.swings))

    @property
    def is_pushed(self):
        return abs(self.push_x) + abs(self.push_y) >= 768

    def feel(self, him):
        near = self.ahead - him.gap
        if him.is_friend:
            near = max(near, self.headway - him.apart)
        if near <= 0:
            return
        stops = self.is_stopped_by(him)
        if him.y and abs(him.y) >= abs(him.x):
            side = LEFT if him.y > 0 else RIGHT
            self.side_room[side] = min(self.side_room[side], him.gap)
        if stops and him.x > 0:
            self.feel_ahead(him, near)
        if self.headway and him.is_friend:
            self.feel_wedged(him)
        if him.apart < him.contact:
            self.touching.append(him.other)
            self.feel_push(him, stops)

    def is_stopped_by(self, him):
        man, other = self.man, him.other
        if not him.is_friend or other.engaged or other.kind.step == 0 or self.has_given_up:
            return True
        if man.herd.map.has_works and man.kind.is_engine and 2 * other.weight < man.weight:
            self.events["engine through a crowd"] += 1
            return False
        if other.settled or abs(him.angle) >= 10922 or 8 * (him.x + him.seen_x) <= him.apart:
            return False
        step = rounded_up(other.kind.step)
        overtakes = (other.is_running or not self.swings) and man.kind.step >> 8 > step + (step >> 2)
        self.events["overtaking" if overtakes else "queuing"] += 1
        return not overtakes

    def feel_ahead(self, him, near):
        man, gap = self.man, him.gap
        self.lean -= like(near, him.y)
        if him.is_friend and him.apart < self.headway:
            self.pace = min(self.pace, him.apart**2 // 12)
            self.events["headway"] += 1
        if abs(him.y) < (2 if him.is_friend and self.swings else 1) * him.x:
            if not him.is_friend and man.outweighs(him.other):
                gap = max(gap, rounded_up(man.press))
            self.room = min(self.room, gap)
            self.held |= not him.other.is_running and gap < self.ahead

    def feel_wedged(self, him):
        man, other = self.man, him.other
        if other.settled or 8 * (him.contact - him.apart) <= him.contact or -2 * him.x >= him.apart:
            return
        self.wedged = True
        self.events["wedged"] += 1
        if (other.weight, -other.id) > (man.weight, -man.id) and (other.is_running or abs(him.angle) >= 10922):
            self.room = min(self.room, 0)
            self.events["yielding in a narrow place"] += 1

    def feel_push(self, him, stops):
        other = him.other
        force = (him.contact - him.apart) * ((other.weight << 7) // (other.weight + self.man.weight))
        self.push_x -= times(force, divided(him.x << 14, him.apart))
        self.push_y -= times(force, divided(him.y << 14, him.apart))
        if stops:
            return
        crosses = other.is_running and self.ahead > 0 and abs(him.angle) >= 10922
        if self.ahead > 0 and abs(him.y) < him.x:
            passes_behind = crosses and abs(him.angle) < 21845
            self.push_y -= like(force, him.angle if passes_behind else him.y)
            self.events["passing behind" if passes_behind else "slipping past"] += 1
        if other.is_running and not crosses and abs(him.seen_y) < -him.seen_x:
            c, s = polar(like(force, him.seen_y - 1), him.angle)
            self.push_x += s
            self.push_y -= c
            self.events["giving way"] += 1
