"""What each kind sounds like: as its figure does, or by its size and speed if it wears a model."""

from dataclasses import dataclass

from warherd._schema.scenery import ENGINE_FIGURES, SceneryKind


@dataclass(frozen=True)
class Voicing:
    blow: str = "clash"
    step: str | None = "step"
    stride: float = 0.9  # metres from one such sound to the next
    cry: str | None = "roar"


_HORSE, _GIANT = Voicing(step="gallop", stride=3.2), Voicing("slam", "stomp", 2.2)
_FIGURES = {"cavalry": _HORSE, "giant": _GIANT, "zombie": Voicing("thud", cry="moan")}
_FIGURES |= dict.fromkeys(ENGINE_FIGURES, Voicing("slam", None, cry=None))
_HEAVY = 1.0  # metres of radius


def voicing_of(kind: SceneryKind) -> Voicing:
    if isinstance(kind.model.source, str):
        return _FIGURES.get(kind.model.source, Voicing())
    return _GIANT if kind.radius >= _HEAVY else _HORSE if kind.radius >= 0.55 and kind.speed >= 4 else Voicing()


def shot_of(kind: SceneryKind) -> str:
    if kind.projectile == "bullet":
        return "gun"
    return "engine" if kind.radius >= _HEAVY else "bow"
