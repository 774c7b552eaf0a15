"""The herds that the raised join. Each has a row for every enemy from the start, so a battle's memory never grows."""

from collections.abc import Mapping, Sequence

from warherd._scenario.checking import dotted, folded
from warherd._scenario.kinds import Kind
from warherd._scenario.plan import HerdPlan, steps
from warherd._schema import limits
from warherd._schema.enums import Formation
from warherd._schema.errors import InputError


def raised_by(kind: Kind) -> str | None:
    """The folded name of the kind that he raises."""
    return folded(kind.stats.raises.kind or kind.name) if kind.stats.raises else None


def risen_herds(
    herds: Sequence[HerdPlan], sides: Sequence[str], kinds: dict[str, Kind], every: Mapping[str, Kind]
) -> list[HerdPlan]:
    """One for each side and each kind that it can raise, in chains too. `kinds`, those in use, gains theirs."""
    risen: dict[tuple[int, str], HerdPlan] = {}
    names, rows, used = {folded(herd.name) for herd in herds}, sum(herd.count for herd in herds), list(kinds.values())
    for first in herds:
        raiser = used[first.kind]
        while (key := raised_by(raiser)) and (first.side, key) not in risen:
            where = dotted(["kinds", raiser.name, "raises"])
            enemies = sum(herd.count for herd in herds if herd.team != first.team)
            if not enemies:
                break
            raiser, rows = kinds.setdefault(key, every[key]), rows + enemies
            if rows > limits.MAX_SOLDIERS or len(herds) + len(risen) == limits.MAX_HERDS:
                raise InputError(
                    f"{where}: each side keeps a herd for each kind that it raises, with room for every enemy; that "
                    f"would pass the limit of {limits.MAX_SOLDIERS:,} soldiers or {limits.MAX_HERDS:,} herds"
                )
            name = f"{sides[first.side][:90]} raised {raiser.name[:90]}"
            if folded(name) in names:
                raise InputError(f"{where}: the raised make up a herd {name!r}, and another has that name")
            names.add(folded(name))
            radius = raiser.stats.radius
            risen[first.side, key] = HerdPlan(
                name=name,
                side=first.side,
                team=first.team,
                kind=list(kinds).index(key),
                count=enemies,
                at=first.at,
                facing=first.facing,
                formation=Formation.MOB,
                width=None,
                half_spacing=steps(1.5 * radius),
                radius=steps(radius),
                arrives=0,
                risen=True,
            )
    return list(risen.values())
