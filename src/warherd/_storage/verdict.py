"""The public Verdict."""

from dataclasses import asdict, dataclass
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What came of fighting a recording again. The attributes are the keys of `warherd verify --json`."""

    status: Literal["agrees", "diverged", "different_rules"]
    last_agreed_tick: int | None  # the last tick whose digest matched
    first_differing_tick: int | None  # the first whose digest did not
    rules: dict[str, dict[str, int | None]]  # those whose revision has changed, as `recorded` and `current`
    digest: str  # of the new fight, where it stopped
    device: dict[str, str | None]

    @property
    def agrees(self) -> bool:
        return self.status == "agrees"

    def __bool__(self) -> bool:
        return self.agrees

    def to_dict(self) -> dict[str, Any]:
        return {"agrees": self.agrees} | asdict(self)


def explanation_of(verdict: Verdict) -> str:
    engine = verdict.device["adapter"] or "the CPU engine"
    if verdict.first_differing_tick is None:
        despite = ", although under different rules" if verdict.rules else ""
        return f"Agrees: fought again on {engine}, all digests match up to tick {verdict.last_agreed_tick:,}{despite}"
    since = "" if verdict.last_agreed_tick is None else f", having matched at tick {verdict.last_agreed_tick:,}"
    where = f"the battle differs at tick {verdict.first_differing_tick:,}{since}"
    if not verdict.rules:
        return f"Does not agree: diverged under the same rules. On {engine}, {where}"
    changes = ", ".join(f"{rule} {both['recorded']} (now {both['current']})" for rule, both in verdict.rules.items())
    return f"Cannot be reproduced: different rules. It was recorded under {changes}, and {where}"
