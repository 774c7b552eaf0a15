"""The "Blows" and "Charges" of docs/rules.md. A victim is a copy of a man as he stood before anybody acted."""

from oracle.arithmetic import MOST_DAMAGE, as_seen, bearing, clamped, kept_within, length, minus, scaled, squared, turn
from oracle.blasts import Blast
from oracle.damage import meet, push
from oracle.kinds import TICK

CHANGED = "damage", "hit_chance", "attack_interval"


def quarter_hit(attacker, victim):
    angle = abs(turn(as_seen(victim.heading), bearing(*minus(attacker.spot, victim.spot))))
    return "front" if angle <= 10922 else "flank" if angle <= 21845 else "rear"


def victims_of(battle, man, others):
    herd, kind = man.herd, man.herd.kind
    if not kind.damage or herd.order == "withdraw" or herd.routing or man.stagger or man.evades or man.is_falling:
        return []
    in_reach = [
        (squared(offset), battle.dice.tie(battle.tick, other.id), other)
        for other, offset in others
        if other.is_enemy_of(man) and squared(offset) <= (kind.radius + other.herd.kind.radius + kind.reach) ** 2
    ]
    victims, walled_off = [], 0
    for *_, other in sorted(in_reach):
        if battle.ground.is_clear_for_blows(man.spot, other.spot):
            victims.append(other)
            walled_off = 0
        else:
            walled_off += 1
            battle.events["walled off"] += 1
            if walled_off == 9:
                break
    return victims[: kind.cleave]


def attack(battle, man, victims):
    """Returns whether a blow fell due."""
    charges = man.is_running and man.momentum >= 16
    man.heading = bearing(*minus(victims[0].spot, man.spot))
    man.settled = man.blocked = False
    man.timer = 0 if charges else timer_after_swinging(battle, man, victims[0])
    if man.timer > 0:
        return False
    man.timer = max(man.timer + man.kind.interval, 0)
    hit_chance = scaled(man.kind.hit_chance, man.factor("hit_chance"))
    battle.events.update(f"blow with changed {stat}" for stat in CHANGED if man.factor(stat) != 10000)
    for number, victim in enumerate(victims):
        hits = battle.dice.roll(battle.tick, man.id, 15 + number if number else 2) < hit_chance
        battle.events.update(["hit" if hits else "miss"] + ["cleave"] * number)
        battle.events["blow at bay"] += hits and man.herd.at_bay
        blow = hits * scaled(man.kind.damage, man.factor("damage")) >> man.herd.at_bay
        if hits and number == 0 and man.kind.blow.splash:
            battle.blasts[battle.tick].append(Blast("blow", man, man.kind.blow, victim.spot, blow, victim.id))
        if blow and not victim.backing and man.backing >= 16 and man.weight > victim.weight:
            victim.herd.shaken += 1
            battle.events["thin line shaken"] += bool(victim.kind.morale)
        impact = charge(battle, man, victim) if charges and number == 0 else 0
        if blow + impact and victim.climbing and battle.dice.roll(battle.tick, man.id, 13) < 2**25 // 3:
            battle.toppled.add(victim.id)
            battle.wounds[victim.id].append((man, 1))
            battle.events["toppled"] += 1
        if damage := min(blow + impact, MOST_DAMAGE):
            strike(battle, man, victim, damage)
    return True


def timer_after_swinging(battle, man, target):
    timer, passing = min(man.timer, man.kind.interval), TICK
    if man.order != "advance":
        if not man.engaged and timer == man.kind.wind_up:
            timer += timer * man.quirks[1] >> 8
        if man.jostled and target.kind.step:
            passing = kept_within(TICK * man.weight // target.weight, 512, TICK)
            battle.events["cramped blow"] += passing < TICK
    return timer - (passing * man.beat >> 12)


def stride_in_a_fight(battle, man, target):
    if man.order != "attack":
        return 0
    press = man.press if man.outweighs(target) else 0
    pursuit = 0
    if target.is_running and abs(turn(as_seen(target.heading), bearing(*minus(man.spot, target.spot)))) > 16384:
        slack = length(*minus(target.spot, man.spot)) - man.kind.radius - target.kind.radius - (man.kind.reach >> 1)
        pursuit = min(slack << 8, man.own_step)
    battle.events["press"] += press > 0
    battle.events["pursuit"] += pursuit > press
    return max(press, pursuit)


def strike(battle, man, victim, damage):
    quarter, above = quarter_hit(man, victim), battle.ground.above(man.spot, victim.spot)
    victim.herd.shaken += quarter != "front"
    damage = scaled(scaled(damage, victim.kind.facing[quarter]), 10000 + clamped(16 * above, 2500))
    battle.hits[battle.tick].append(meet(battle, man, victim, damage, man.kind.blow))
    battle.events[quarter] += 1
    battle.events["blow from a height"] += above != 0


def charge(battle, man, target):
    """Returns the impact on the target."""
    kind, other = man.herd.kind, target.herd.kind
    vigour = man.momentum * (100 - man.drag) * 100 // 31
    impact = scaled(kind.force, vigour)
    ticks = min((scaled(kind.step, vigour) * 20 >> 8) * kind.mass // (kind.mass + other.mass) >> 7, 15)
    man.momentum >>= 1
    if other.brace and not target.is_running and quarter_hit(man, target) == "front":
        hit = meet(battle, target, man, scaled(impact, other.brace), other.blow)
        battle.hits[battle.tick].append(hit._replace(inflicts=None, steals=False))
        man.momentum = 0
        battle.events["braced"] += 1
        return 0
    target.herd.shaken += 1
    push(battle, man, target, ticks, as_seen(bearing(*minus(target.spot, man.spot))))
    battle.events["charge"] += 1
    return impact
