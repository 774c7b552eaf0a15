"""What a model shows of having been exported, or guessed at, wrongly."""

from collections.abc import Collection, Iterator

from warherd._characters.casting import Cast, clip_name, is_named_run
from warherd._characters.character import Action
from warherd._characters.facing import has_gait
from warherd._characters.model import Model
from warherd._characters.skeleton import find_humanoid


def doubts_of(model: Model, cast: Cast, chosen: Collection[str]) -> Iterator[str]:
    """`chosen` are the states that the user has cast."""
    if model.height is not None:
        return
    if _lies_along_z(model, next(iter(cast[Action.IDLE] + cast[Action.RUN]), None)):
        yield "is a humanoid who lies flat, as if z were up in his file; export him again with +y up"
    for index in () if "run" in chosen else cast[Action.RUN]:
        if not is_named_run(model.animations[index]) and not has_gait(model, model.animations[index]):
            yield (
                f"runs with {clip_name(model, index)!r}, though neither its name nor its motion is a run's; "
                "`clips` can name another, and a clip that holds several actions must be split first"
            )


def _lies_along_z(model: Model, stance: int | None) -> bool:
    lying = (find_humanoid(model, stance, (0, 0, way)) for way in (1, -1))
    return not find_humanoid(model) and not find_humanoid(model, stance) and any(man and man.named for man in lying)
