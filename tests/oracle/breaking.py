"""The "Breaking" of docs/works.md."""

from oracle.arithmetic import MOST_DAMAGE, scaled
from oracle.floors import HARD, WALKED_ON


def against_works(damage, siege):
    return min(damage * (siege // 100) + scaled(damage, siege % 100 * 100), MOST_DAMAGE)


def harm(battle, man, section, damage, cause):
    if damage and section.health and not section.is_broken:
        section.damage += damage
        section.strikers.append(man)
        battle.events[f"{cause} on a {section.piece.type}"] += 1


def blast_works(battle, blast):
    land, owner, splash = battle.ground.first_map, blast.owner, blast.weapon.splash
    plot = land.plot_of(blast.centre)
    apart = 0 if land.is_under_obstacle(blast.centre) else land.sites.gap[plot] - 1 << land.k
    if land.sites.kind.flat[plot] == HARD or apart >= splash.radius:
        return
    section = land.sites.numbered(land.sites.nearest_floor[plot]).section
    if splash.friendly_fire or section.may_be_harmed_by(owner.team):
        share = scaled(blast.damage, (splash.radius - apart) * 10000 // splash.radius)
        harm(battle, owner, section, against_works(share, owner.kind.siege), "blast")


def break_sections(battle):
    for section in battle.ground.sections:
        if section.strikers and section.damage >= section.health:
            section.is_broken, section.damage = True, section.health
            battle.events[f"broken {section.piece.type}"] += 1
            if section.piece.type in WALKED_ON:
                drop_those_on(battle, section, max(section.strikers, key=lambda man: man.id))
        section.strikers = []


def drop_those_on(battle, section, breaker):
    for man in battle.men:
        floor = man.herd.map.floor_at(man.spot)
        if man.has_arrived and not man.fled and floor and floor.section is section:
            man.aloft += floor.top_at(man.spot)
            battle.events["dropped alive" if man.health else "dropped dead"] += 1
            if man.health:
                man.felled_by = breaker.herd
                man.leave_ladder()
