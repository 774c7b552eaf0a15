"""Short ways to write a scenario."""

from collections.abc import Sequence
from typing import Any

from warherd._scenario.scenario import Scenario

Table = dict[str, Any]


def herd(side: str, kind: str, count: int, at: Sequence[float], **more: Any) -> Table:
    return {"side": side, "kind": kind, "count": count, "at": list(at), **more}


def scenario(
    *herds: Table,
    kinds: Table | None = None,
    size: Sequence[float] | None = None,
    features: Sequence[Table] = (),
    **more: Any,
) -> Scenario:
    """The kind `man` has every default."""
    field = {"size": size, "features": list(features)} | more.pop("field", {})
    folder = more.pop("folder", ".")
    data = {"herds": list(herds), "kinds": {"man": {}} | (kinds or {}), "field": field, **more}
    return Scenario.from_dict(data, folder=folder)
