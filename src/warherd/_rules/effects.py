"""Effects: timed states that harm, heal, multiply a man's stats and move his herd's morale."""

from collections.abc import Callable

from warherd._kernel.arithmetic import scaled, share_of, signed_like
from warherd._kernel.language import atomic_add, atomic_max, atomic_or, kernel, seldom, wrapping
from warherd._rules import constants as c
from warherd._rules import effect_tables as t
from warherd._rules import hooks
from warherd._rules.base import FLAG
from warherd._rules.core.blame import id_at, keeps_log, place_of
from warherd._rules.core.grid import is_standing
from warherd._rules.core.wounds import by_weapon, die, heal, herd_of, note_action
from warherd._rules.declaring import ANY, Column, Herds, Rule, derived, lookup, of_herds, of_kind, stored
from warherd._rules.effect_tables import bit_of, bits_where
from warherd._rules.quantities import beat_at, for_each_herd
from warherd._rules.tables import arrows, herds, inboxes, musters, soldiers, tables, tallies
from warherd._scenario.plan import Plan
from warherd._scenario.spec import KindSpec
from warherd._schema import limits

FEW = 4  # effects, whose timers take two words
KIND_TRAIT_WORDS = limits.MAX_TRAITS * t.TRAIT_WORDS
LONGEST_FIGHT = limits.MAX_DURATION * c.SECOND
_HASTE = (-c.WHOLE, c.MOST_FACTOR - c.WHOLE)
_MOST_CHEER = limits.MAX_EFFECTS * 10 * c.WHOLE


def _dose_of(name: Callable[[KindSpec], str | None]) -> Column:
    return of_herds(
        "bit", "What it inflicts.", lambda plan, _: for_each_herd(plan, lambda kind: bit_of(plan, name(kind.stats)))
    )


def _susceptible(plan: Plan, _: Herds) -> list[int]:
    return for_each_herd(plan, lambda kind: bits_where(plan, lambda effect: effect.affects(kind)))


def _timers(*words: int) -> dict[str, Column]:
    return {f"timers_{word}": stored("pair of ticks", "What is left of two effects.", ANY) for word in words}


rule = Rule("effects", revision=1, in_use=lambda plan: bool(plan.effects), allows_rest=True)
MANY = rule.part("many effects", lambda plan, _: len(plan.effects) > FEW)
LOGGED = rule.part("logged effects", lambda plan, _: plan.effects and plan.logs_deaths)
rule.columns(
    herds,
    effect_count=of_herds("effects", "In the world.", lambda plan, _: len(plan.effects)),
    effect_table=lookup("A row for each effect.", t.effect_words),
    effect_rates=lookup("For each kind and effect, its harm in a second.", t.rate_words),
    trait_table=lookup("Each kind's traits.", t.trait_words),
    traits=of_kind("traits", "How many he has.", lambda stats: len(stats.traits)),
    tires=of_kind(
        "flag", "A trait asks how long he has fought.", lambda s: any(each.after_fighting for each in s.traits)
    ),
    susceptible=of_herds("bits", "The effects that he can have.", _susceptible),
    harmful=of_herds("bits", "The effects that harm.", lambda plan, _: bits_where(plan, lambda e: e.spec.damage > 0)),
    blow_dose=_dose_of(lambda stats: stats.inflicts),
    shot_dose=_dose_of(lambda stats: stats.ranged.inflicts if stats.ranged else None),
    death_dose=_dose_of(lambda stats: stats.on_death.inflicts if stats.on_death else None),
    cheer=stored("morale", "What its men's effects add, as of the last muster.", (-_MOST_CHEER, _MOST_CHEER)),
    haste=stored("1/WHOLE", "What they add to the speed of its anchor.", _HASTE),
)
rule.columns(
    soldiers,
    effects=stored("bits", "Those that he has.", ANY).within("ailments", 16),
    blame=stored(
        "troop + 1", "Who last gave him a harmful one, or 0.", lambda facts: (0, len(facts.plan.troops))
    ).within("ailments", 11),
    harm=stored("health", "What they take in a second.", (0, c.MAX_DAMAGE)),
    balm=stored("health", "What they heal in a second.", (0, c.MAX_DAMAGE)),
    haste=stored("1/WHOLE", "What they add to his speed.", _HASTE),
    tempo=stored(
        "1/TIMER_TICK",
        "What they add to his timer's beat.",
        (beat_at(c.MOST_FACTOR) - c.TIMER_TICK, beat_at(0) - c.TIMER_TICK),
    ),
    fought=stored("ticks", "Of striking or shooting, all told.", (0, LONGEST_FIGHT)),
    **_timers(0, 1),
)
MANY.columns(soldiers, **_timers(2, 3, 4, 5, 6, 7))
rule.columns(
    inboxes,
    struck_with=derived("bits", "The doses that hits gave him in this tick."),
    bathed_in=derived("bits", "The doses that auras gave him."),
    giver=derived("troop + 1", "The last of those who gave him a harmful one."),
)
LOGGED.columns(inboxes, doser=derived("place + 1", "The last soldier of that troop who did so."))
rule.columns(arrows, dosed=stored("flag", "It will hit, and inflict an effect.", FLAG))
rule.columns(musters, having=derived("soldiers", "Those who have each effect.", length=limits.MAX_EFFECTS))


@kernel
def _factor_of(effects: int, h: int, stat: int) -> int:
    herd = herds[h]
    product = c.WHOLE
    for effect in range(herd.effect_count):
        own = tables[herd.effect_table + effect * t.EFFECT_WORDS + stat]
        if own != c.WHOLE and (effects >> effect) & 1 != 0:
            product = min(scaled(product, own), c.MOST_FACTOR)
    return product


@kernel
def _multiplied(amount: int, i: int, h: int, stat: int) -> int:
    effects = soldiers[i].effects
    return scaled(amount, _factor_of(effects, h, stat)) if effects != 0 else amount


@kernel
def hastened(step: int, haste: int) -> int:
    """As `scaled`, which would divide by the factor."""
    if haste == 0:
        return step
    times = c.WHOLE + haste
    return min(step // c.WHOLE * times + step % c.WHOLE * times // c.WHOLE, c.MOST_STEP)


@rule.runs(hooks.his_step)
def hasten(step: int, i: int) -> int:
    return hastened(step, soldiers[i].haste)


@rule.runs(hooks.his_beat)
def quicken(passing: int, i: int) -> int:
    return passing * (c.TIMER_TICK + soldiers[i].tempo) // c.TIMER_TICK


@rule.runs(hooks.his_damage)
def strengthen(damage: int, i: int, h: int) -> int:
    return _multiplied(damage, i, h, t.DAMAGE)


@rule.runs(hooks.his_chance)
def steady(chance: int, i: int, h: int) -> int:
    return _multiplied(chance, i, h, t.HIT_CHANCE)


@rule.runs(hooks.damage_taken)
def expose(damage: int, i: int, h: int) -> int:
    return _multiplied(damage, i, h, t.DAMAGE_TAKEN)


@kernel
def give_dose(h: int, giver: int, victim: int, effect: int, by_aura: bool) -> None:
    """Herd h's `giver` gives a soldier the effect with this bit. Both go by their ids in the world."""
    herd = herds[h]
    if effect & herds[herd_of(h, victim)].susceptible == 0:
        return
    inbox = inboxes[herd.world_first + victim]
    if by_aura:
        atomic_or(inbox.bathed_in, effect)
    else:
        atomic_or(inbox.struck_with, effect)
    if effect & herd.harmful != 0:
        atomic_max(inbox.giver, herd.troop + 1)
        if keeps_log(h):
            atomic_max(inbox.doser, place_of(h, giver) + 1)


@rule.runs(hooks.after_hit)
def inflict(i: int, h: int, victim: int, damage: int, weapon: int) -> None:
    herd = herds[h]
    effect = by_weapon(weapon, herd.blow_dose, herd.shot_dose, herd.death_dose)
    if effect != 0:
        give_dose(h, i - herd.world_first, victim, effect, False)


@kernel
def _part_of(rate: int, tick: int) -> int:
    """This tick's share of so much a second. Any twenty in a row make the whole."""
    rest = rate % c.SECOND
    done = tick % c.SECOND
    return rate // c.SECOND + rest * (done + 1) // c.SECOND - rest * done // c.SECOND


@rule.runs(hooks.lives_on)
def harm_and_heal(lives: bool, i: int, h: int, tick: int) -> bool:
    me = soldiers[i]
    if not lives or (me.harm | me.balm) == 0:
        return lives
    if me.harm - me.balm > herds[h].regeneration:
        note_action(h, tick)
    left = me.health - _part_of(me.harm, tick)
    gain = _part_of(me.balm, tick)
    if left + gain <= 0:
        if keeps_log(h) and me.blame == 0:
            me.blamed = i - herds[h].world_first + 1
        die(i, h, me.blame - 1, tick)
        return False
    me.health = left
    heal(i, h, gain)
    return True


@seldom
def _sum_up_effects(i: int, h: int) -> None:
    """What is needed at every tick is worked out only when they change."""
    me = soldiers[i]
    herd = herds[h]
    effects = me.effects
    harm = 0
    balm = 0
    for effect in range(herd.effect_count):
        rate = tables[herd.effect_rates + herd.kind * herd.effect_count + effect] * ((effects >> effect) & 1)
        harm = min(harm + max(rate, 0), c.MAX_DAMAGE)
        balm = min(balm - min(rate, 0), c.MAX_DAMAGE)
    me.harm = expose(harm, i, h)
    me.balm = balm
    me.haste = _factor_of(effects, h, t.SPEED) - c.WHOLE
    interval = max(_factor_of(effects, h, t.INTERVAL), c.LEAST_INTERVAL_FACTOR)
    me.tempo = c.TIMER_TICK * c.WHOLE // interval - c.TIMER_TICK


@kernel
def _doses_of_traits(i: int, h: int) -> int:
    herd = herds[h]
    doses = 0
    for trait in range(herd.traits):
        row = herd.trait_table + herd.kind * KIND_TRAIT_WORDS + trait * t.TRAIT_WORDS
        if soldiers[i].health < tables[row + t.HEALTH_BELOW] and soldiers[i].fought >= tables[row + t.AFTER_FIGHTING]:
            doses |= tables[row + t.TRAIT_BIT]
    return doses & herd.susceptible


@kernel
def _ticks_left(left: int, effect: int, h: int, struck: int, bathed: int) -> int:
    row = herds[h].effect_table + effect * t.EFFECT_WORDS
    dose = max(
        -((struck >> effect) & 1) & tables[row + t.HIT_TICKS], -((bathed >> effect) & 1) & tables[row + t.AURA_TICKS]
    )
    return max(left - int(left != t.FOR_GOOD), dose)


@kernel
def _run_down(timers: int, word: int, h: int, struck: int, bathed: int) -> int:
    low = _ticks_left(timers & 0xFFFF, 2 * word, h, struck, bathed)
    return low | wrapping(_ticks_left((timers >> 16) & 0xFFFF, 2 * word + 1, h, struck, bathed) << 16)


@kernel
def _running(timers: int, word: int) -> int:
    return (int(timers & 0xFFFF != 0) | (int(timers >> 16 != 0) << 1)) << (2 * word)


@kernel
def _run_down_all(i: int, h: int, struck: int, bathed: int) -> int:
    """It returns the effects that he then has. The words are named one by one, so that vectors can hold them."""
    me = soldiers[i]
    me.timers_0 = _run_down(me.timers_0, 0, h, struck, bathed)
    me.timers_1 = _run_down(me.timers_1, 1, h, struck, bathed)
    effects = _running(me.timers_0, 0) | _running(me.timers_1, 1)
    if MANY and herds[h].effect_count > FEW:
        me.timers_2 = _run_down(me.timers_2, 2, h, struck, bathed)
        me.timers_3 = _run_down(me.timers_3, 3, h, struck, bathed)
        me.timers_4 = _run_down(me.timers_4, 4, h, struck, bathed)
        me.timers_5 = _run_down(me.timers_5, 5, h, struck, bathed)
        me.timers_6 = _run_down(me.timers_6, 6, h, struck, bathed)
        me.timers_7 = _run_down(me.timers_7, 7, h, struck, bathed)
        effects |= _running(me.timers_2, 2) | _running(me.timers_3, 3) | _running(me.timers_4, 4)
        effects |= _running(me.timers_5, 5) | _running(me.timers_6, 6) | _running(me.timers_7, 7)
    return effects


@rule.runs(hooks.after_wounds)
def take_doses(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    herd = herds[h]
    if herd.tires != 0 and (me.engaged or me.shooting):
        me.fought = min(me.fought + 1, LONGEST_FIGHT)
    struck = inboxes[i].struck_with
    bathed = inboxes[i].bathed_in | _doses_of_traits(i, h)
    if (me.effects | struck | bathed) == 0:
        return
    effects = _run_down_all(i, h, struck, bathed)
    giver = inboxes[i].giver
    me.blame = 0 if effects & herd.harmful == 0 else (giver if giver != 0 else me.blame)
    if keeps_log(h) and giver != 0:
        me.blamed = id_at(h, inboxes[i].doser - 1) + 1
    if effects != me.effects:
        me.effects = effects
        _sum_up_effects(i, h)


@rule.runs(hooks.may_rest)
def be_rid_of_effects(is_still: bool, i: int, h: int) -> bool:
    return is_still and (soldiers[i].effects | inboxes[i].bathed_in | _doses_of_traits(i, h)) == 0


@rule.runs(hooks.when_counted)
def count_effects(h: int, first: int, end: int) -> None:
    present = 0
    for i in range(first, end if herds[h].effect_count != 0 else first):
        present |= soldiers[i].effects
    for effect in range(herds[h].effect_count):
        row = herds[h].effect_table + effect * t.EFFECT_WORDS
        if (present >> effect) & 1 != 0 and (tables[row + t.MORALE] != 0 or tables[row + t.SPEED] != c.WHOLE):
            having = 0
            for i in range(first, end):
                having += int(is_standing(soldiers[i].look)) & (soldiers[i].effects >> effect)
            atomic_add(musters[h].having[effect], having)


@rule.runs(hooks.after_count)
def weigh_effects(h: int) -> None:
    herd = herds[h]
    alive = tallies[h].alive
    if alive == 0:
        return
    cheer = 0
    pace = c.WHOLE
    for effect in range(herd.effect_count):
        row = herd.effect_table + effect * t.EFFECT_WORDS
        share = share_of(musters[h].having[effect], alive)
        morale = tables[row + t.MORALE]
        haste = tables[row + t.SPEED] - c.WHOLE
        cheer += signed_like(scaled(abs(morale), share), morale)
        pace = min(scaled(pace, c.WHOLE + signed_like(scaled(abs(haste), share), haste)), c.MOST_FACTOR)
    herd.cheer = cheer
    herd.haste = pace - c.WHOLE


@kernel
def tint_of(i: int, h: int) -> int:
    herd = herds[h]
    for effect in range(herd.effect_count if is_standing(soldiers[i].look) else 0):
        tint = tables[herd.effect_table + effect * t.EFFECT_WORDS + t.TINT]
        if tint != 0 and (soldiers[i].effects >> effect) & 1 != 0:
            return tint
    return 0
