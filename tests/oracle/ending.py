"""The "The end" of docs/rules.md, but for stalemate and the time limit."""


def strength_of(battle, team, but=()):
    """How many of it stand."""
    return sum(
        man.will_rise or (man.health > 0 and not man.fled)
        for herd in battle.herds
        if herd.team == team and not herd.routing and herd not in but
        for man in herd.men
    )


def outcome(battle):
    """The winner and the reason, or None."""
    unmet = [herd for herd in battle.herds if herd.when and herd.when.met_at is None]
    if battle.objectives and battle.tick % 10 == 0:
        winners = {team for team, when in battle.objectives if when.met_at is not None} - battle.fallen_teams
        came = {man.herd.team for man in battle.men if man.has_arrived}
        battle.fallen_teams = {team for team in came if not strength_of(battle, team, unmet)}
        if winners:
            return battle.team_names[winners.pop()] if len(winners) == 1 else None, "objective"
    teams = {herd.team for herd in battle.herds}
    lost = [herd for herd in battle.herds if battle.tick % 10 == 0 and herd.will_never_come]
    standing = [team for team in teams if strength_of(battle, team, lost)]
    if len(standing) >= min(len(teams), 2):
        return None
    if battle.objectives and battle.tick % 10:
        battle.events["end put off until a judging"] += 1
        return None
    if any(blast.cause == "death" for blast in battle.blasts[battle.tick]):
        battle.events["end put off by a blast"] += 1
        return None
    beaten_live = any(man.is_on_field or man.fled for man in battle.men if man.herd.team not in standing)
    winners = [team for team in standing if strength_of(battle, team, unmet)]
    return battle.team_names[winners[0]] if winners else None, "rout" if beaten_live else "annihilation"
