"""Which of a model's animations plays each action: as the user says, or else guessed from their names."""

import re
from collections.abc import Mapping
from itertools import takewhile

from warherd._characters.character import Action
from warherd._characters.headings import BACKWARD, SIDEWAYS, spelled_out
from warherd._characters.model import Animation, Model
from warherd._characters.names import words_of
from warherd._schema.errors import InputError, did_you_mean

MAX_VARIANTS = 8

Cast = dict[Action, tuple[int, ...]]  # indices of animations; empty where the model has none that fits

# Words that name an action, best first.
_WORDS = {
    Action.IDLE: "idle|idling stand|standing|breathe|breathing survey|wait|waiting|look|rest",
    Action.RUN: "run|running|runs jog|jogging|gallop|canter sprint|sprinting|trot walk|walking|march|marching "
    "move|moving|locomotion|fly|flying|swim|crawl|dash|drive|driving "
    "forward|forwards|fwd",
    Action.ATTACK: "attack|attacking|atk|melee slash|slashing|swing|strike|stab|chop|slice|thrust "
    "punch|punching|bite|biting|claw kick|kicking|headbutt|smash|swipe|swiping|stabbing|boxing fight|fighting",
    Action.DEATH: "death|die|dies|dying dead|killed|defeat|defeated|destroyed knockout|knocked|ko|collapse",
    Action.PAIN: "pain|hurt|hit|flinch|damage|damaged|gethit|hitreact|hitreaction|wounded "
    "impact|stagger|stun|react|reaction",
    Action.SHOOT: "shoot|shot|fire shooting|firing throw|throwing|recoil",
}
# Words that make a clip a special case of its action, fit only where there is nothing plainer.
_SPECIAL = {
    *("air", "back", "backward", "backwards", "block", "blocking", "crouch", "crouching", "dualwield", "end", "jump"),
    *(
        "falling",
        "lie",
        "pose",
        "sit",
        "spin",
        "spinning",
        "spellcast",
        "start",
        "stop",
        "strafe",
        "to",
        "turn",
        "unarmed",
        "wheelchair",
    ),
}
_MANNER = {"stand", "standing", "forward", "forwards", "fwd"}
# What else can be done "forward", which is a run only where nothing else is said.
_NO_GAIT = {
    *("aim", "bend", "block", "bow", "climb", "dive", "dodge", "evade", "fall", "falling", "flip", "jump", "jumping"),
    *("lean", "leap", "look", "point", "push", "reach", "roll", "rolling", "slide", "step"),
}
_CONDITIONS = {"hurt", "wounded", "damaged"}
_CHANGES = {"to", "up"}
_VARIANTS = {Action.ATTACK: 2, Action.DEATH: 2}


def cast_clips(model: Model, chosen: Mapping[str, tuple[str | int, ...]]) -> Cast:
    cast = guess_clips(model)
    states = [action.name.lower() for action in Action]
    for state, references in chosen.items():
        if state not in states:
            raise InputError(f"{model.name}: clips: unknown state {state!r}; {did_you_mean(state, states)}")
        if not 0 < len(references) <= MAX_VARIANTS:
            raise InputError(f"{model.name}: clips: {state} takes from 1 to {MAX_VARIANTS} clips")
        cast[Action[state.upper()]] = tuple(find_animation(model, reference) for reference in references)
    return cast


def parse_choices(choices: list[str]) -> dict[str, tuple[str | int, ...]]:
    """From `STATE=CLIP` as typed. A state given again gains a variant."""
    chosen: dict[str, tuple[str | int, ...]] = {}
    for choice in choices:
        state, equals, clip = choice.partition("=")
        if not equals:
            raise InputError(f"--clip {choice}: write it as STATE=CLIP, as in run=Walk")
        chosen[state.lower()] = (*chosen.get(state.lower(), ()), clip)
    return chosen


def find_animation(model: Model, reference: str | int) -> int:
    """An animation's index, from its name (in any case, with or without `Armature|`), its alias or its index."""
    names = [animation.name for animation in model.animations]
    if isinstance(reference, str):
        if reference in names:
            return names.index(reference)
        for index, name in enumerate(names):
            if reference.casefold() in (name.casefold(), name.rpartition("|")[2].casefold()):
                return index
        for index, animation in enumerate(model.animations):
            if animation.alias and reference.casefold() == animation.alias.casefold():
                return index
        if not re.fullmatch(r"-?[0-9]{1,9}", reference):
            hint = did_you_mean(reference, filter(None, names))
            raise InputError(f"{model.name}: has no clip {reference!r}; {hint}")
    if not 0 <= int(reference) < len(names):
        raise InputError(f"{model.name}: has no clip {reference}; it has {len(names)}, counted from 0")
    return int(reference)


def guess_clips(model: Model) -> Cast:
    animations = model.animations
    if any(animation.action is not None for animation in animations):
        return {action: tuple(i for i, a in enumerate(animations) if a.action is action) for action in Action}
    moving = [index for index, animation in enumerate(animations) if animation.end > animation.start]
    words = _clip_words(model)
    cast: Cast = {}
    for action in Action:
        candidates = range(len(animations)) if action is Action.IDLE else moving
        # Of two that fit equally, the one that the user took the trouble to attach.
        ranked = sorted(
            ((*misfit[:2], not animations[index].attached, *misfit[2:]), index)
            for index in candidates
            if (misfit := _misfit(words[index], action))
        )
        # A second variant must be as good a match as the first, but for the length of its name.
        cast[action] = tuple(i for misfit, i in ranked[: _VARIANTS.get(action, 1)] if misfit[:3] == ranked[0][0][:3])
    if not cast[Action.RUN] and all(animations[index].attached for indices in cast.values() for index in indices):
        # Models with one nameless animation nearly always walk.
        spare = [i for i in moving if animations[i].moves and not (animations[i].attached and any(cast.values()))]
        cast[Action.RUN] = tuple(index for index in spare if _goes_ahead(words[index]))[:1]
    if not any(cast.values()):
        # A clip that only holds a pose is how its author wants it to stand.
        cast[Action.IDLE] = tuple(index for index in moving if not animations[index].moves)[:1]
    return cast


def going_ahead(model: Model) -> list[bool]:
    """For each clip, whether it does so, unless its name says otherwise."""
    return [_goes_ahead(words) for words in _clip_words(model)]


def _goes_ahead(words: list[str]) -> bool:
    return (BACKWARD | SIDEWAYS).isdisjoint(words)


def is_named_run(animation: Animation) -> bool:
    return _misfit(_telling_words(animation), Action.RUN) is not None


def _clip_words(model: Model) -> list[list[str]]:
    names = _without_shared_start([_telling_words(animation) for animation in model.animations])
    gaits = [words for words in names if _rank(words, Action.RUN) is not None]
    return [spelled_out(words, gaits) if words in gaits else words for words in names]


def _without_shared_start(names: list[list[str]]) -> list[list[str]]:
    """`Dead_Knight_Idle` and `Dead_Knight_Run` start with who he is, provided that the rest says what he does."""
    shared = sum(1 for _ in takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False)))
    rests = [words[shared:] for words in names]
    told = {
        action for action in Action for rest in rests if _rank(rest, action) is not None and not _says_how(rest, action)
    }
    return [rest or words for rest, words in zip(rests, names, strict=True)] if len(told) > 1 else names


def _telling_words(animation: Animation) -> list[str]:
    """Those of its name, or of its alias if the name tells of no action."""
    words = words_of(animation.name)
    tells = any(_rank(words, action) is not None for action in Action)
    return words if tells or not animation.alias else words_of(animation.alias)


def _rank(words: list[str], action: Action) -> int | None:
    tiers = _WORDS[action].split()
    return next((rank for rank, tier in enumerate(tiers) if not set(words).isdisjoint(tier.split("|"))), None)


def _says_how(words: list[str], action: Action) -> bool:
    """Whether nothing but a word of manner points to this action."""
    return _rank([word for word in words if word not in _MANNER], action) is None


def _misfit(words: list[str], action: Action) -> tuple[int, int, bool, bool] | None:
    """How badly a name fits an action, or None if it does not. Ties go to the earlier clip."""
    rank = _rank(words, action)
    if rank is None:
        return None
    rivals = {other for other in Action if other is not action and _rank(words, other) is not None}
    # "Standing" and "forward" say how a thing is done, wherever another word says what.
    rivals = {other for other in rivals if not _says_how(words, other)}
    if _says_how(words, action) and (rivals or (action is Action.RUN and _NO_GAIT.intersection(words))):
        return None
    # "Melee_Idle" is a kind of idling and "Running_Death" a kind of death, never the other way round.
    if (action is Action.ATTACK and rivals - {Action.RUN} and "attack" not in words) or (
        action in (Action.IDLE, Action.RUN) and Action.DEATH in rivals
    ):
        return None
    # "Damage_Death" is no flinch, "Walk_Wounded" is a gait, and "Stand_Up" goes from one pose to another.
    if action is Action.PAIN and (Action.DEATH in rivals or (Action.RUN in rivals and words[-1] in _CONDITIONS)):
        return None
    if action is Action.IDLE and _says_how(words, action) and _CHANGES.intersection(words):
        return None
    if action is Action.RUN and BACKWARD.intersection(words):
        return None
    special = _SPECIAL | SIDEWAYS if action is Action.RUN else _SPECIAL
    return len(special.intersection(words)) + len(rivals), rank, "left" in words, len(words) > 2


def clip_name(model: Model, index: int) -> str:
    return model.animations[index].name or f"#{index}"


def describe_cast(model: Model, cast: Cast) -> str:
    return "; ".join(
        f"{action.name.lower()} = {', '.join(clip_name(model, index) for index in indices) or 'none'}"
        for action, indices in cast.items()
        if indices or action is not Action.SHOOT
    )
