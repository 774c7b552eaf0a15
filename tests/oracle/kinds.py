"""The keys of a kind and of an effect, in the steps that the "Numbers" of docs/rules.md give them."""

from math import inf

from oracle.arithmetic import METRE, MOST_DAMAGE, NARROW_METRE, like

TICK = 4096
STATS = "speed", "damage", "attack_interval", "hit_chance", "damage_taken"


def points(damage):
    return min(max(round(damage * 1024), damage > 0), MOST_DAMAGE)


def ticks(seconds):
    return round(seconds * 20)


def factor_of(number):
    return round(10000 * number)


def hundredths(number):
    return max(round(100 * number), number > 0)


def chance_of(number):
    return round(number * 2**24)


def words(value):
    return [value] if isinstance(value, str) else value


class Effect:
    def __init__(self, name, stats):
        self.name = name
        self.duration = max(ticks(stats["duration"]), 1) if "duration" in stats else None
        self.damage = like(points(abs(stats.get("damage", 0))), stats.get("damage", 0))
        self.damage_type = stats.get("damage_type", name)
        self.affects = set(words(stats.get("affects", [])))
        self.multiply = {stat: factor_of(stats.get("multiply", {}).get(stat, 1)) for stat in STATS}
        self.morale = round(100 * stats.get("morale", 0))


class Splash:
    def __init__(self, stats):
        self.radius = round(stats.get("radius", 3) * NARROW_METRE)
        self.friendly_fire = stats.get("friendly_fire", False)
        self.knockback = round(stats.get("knockback", 0) * METRE)


class Weapon:
    """What blows, shots and the blast of a death have in common."""

    def __init__(self, stats, damage_type, effects):
        self.damage = points(stats.get("damage", 0))
        self.damage_type = stats.get("damage_type", damage_type)
        self.inflicts = effects.get(stats.get("inflicts"))
        splash = Splash(stats["splash"]) if "splash" in stats else None
        self.splash = splash if splash and splash.radius else None


class Bow(Weapon):
    def __init__(self, stats, effects):
        super().__init__(stats, "missile", effects)
        self.range = int(stats["range"] * NARROW_METRE)
        self.min_range = int(stats.get("min_range", 0) * NARROW_METRE)
        self.focus = stats.get("focus", False)
        self.arc = stats.get("arc", False)
        self.interval = round(stats["interval"] * 20 * TICK)
        self.hit_chance = chance_of(stats["hit_chance"])
        self.ammo = stats.get("ammo", inf)
        self.step = round(stats.get("speed", 0) / 20 * METRE)


class Aura:
    def __init__(self, stats, effects):
        self.effect = effects[stats["effect"]]
        self.radius = round(stats.get("radius", 10) * NARROW_METRE)
        self.on_enemies = stats.get("on") == "enemies"


class Trait:
    def __init__(self, stats, effects):
        self.effect = effects[stats["effect"]]
        self.health_below = factor_of(stats["health_below"]) if "health_below" in stats else None
        self.after_fighting = ticks(stats.get("after_fighting", 0))


class Raising:
    def __init__(self, stats, own_kind):
        self.kind = stats.get("kind", own_kind)
        self.delay = max(ticks(stats.get("delay", 3)), 1)
        self.chance = chance_of(stats.get("chance", 1))


class Kind:
    def __init__(self, name, kinds, effects):
        self.name, self.lineage, stats = name, [], {}
        while name:
            self.lineage.append(name)
            name, stats = kinds[name].get("base"), kinds[name] | stats
        self.health = points(stats["health"])
        self.step = round(stats["speed"] / 20 * METRE)
        self.fine_radius = round(stats["radius"] * METRE)
        self.radius = min(round(stats["radius"] * NARROW_METRE), 1023)
        self.blow = Weapon(stats, "melee", effects)
        self.damage = self.blow.damage
        self.reach = max(round(stats["reach"] * NARROW_METRE), 28)
        self.interval = round(stats["attack_interval"] * 20 * TICK)
        self.hit_chance = chance_of(stats["hit_chance"])
        self.exposure = 10000 - round(100 * stats["armor"])
        self.bow = Bow(stats["ranged"], effects) if "ranged" in stats else None
        self.wind_up = min(6 * TICK, self.interval, self.bow.interval if self.bow else inf)
        self.regeneration = points(stats.get("regeneration", 0))
        self.shield = chance_of(stats.get("shield", 0) / 100)
        self.facing = {quarter: factor_of(stats.get(quarter, 1)) for quarter in ("front", "flank", "rear")}
        self.bonus = stats.get("bonus", {})  # as given, since only a product is rounded
        self.cleave = stats.get("cleave", 1)
        self.mass = round(10 * stats.get("mass", 1))
        self.force = points(stats.get("charge", 0) * stats.get("mass", 1) * stats["speed"])
        self.brace = factor_of(stats.get("brace", 0))
        self.morale = max(round(100 * stats["morale"]), 1) if "morale" in stats else 0
        self.tags = words(stats.get("tags", []))
        self.block = {word: points(amount) for word, amount in stats.get("block", {}).items()}
        self.resist = {word: round(100 * percent) for word, percent in stats.get("resist", {}).items()}
        self.lifesteal = factor_of(stats.get("lifesteal", 0))
        self.aura = Aura(stats["aura"], effects) if "aura" in stats else None
        self.traits = [Trait(trait, effects) for trait in stats.get("traits", [])]
        self.raises = Raising(stats["raises"], self.name) if "raises" in stats else None
        self.read_siege(stats)
        self.on_death = None
        if "on_death" in stats:
            self.on_death = Weapon({"splash": {}} | stats["on_death"], self.blow.damage_type, effects)

    def read_siege(self, stats):
        climbs, siege = stats.get("climbs", 0), stats.get("siege", 0.1)
        self.climb = max(round(climbs * NARROW_METRE / 20), climbs > 0)
        self.siege, self.is_engine = hundredths(siege), siege >= 1
        self.feels_pain = not (self.is_engine and self.mass >= 100)
        self.battering, self.bombarding = points(stats["damage"] * siege / stats["attack_interval"]), 0
        if self.bow:
            bow, siege = stats["ranged"], stats.get("siege", 0.1 if self.bow.splash else 0)
            self.shot_siege = hundredths(siege)
            self.bombarding = points(bow["damage"] * siege * bow["hit_chance"] / bow["interval"]) * (self.bow.ammo > 0)
