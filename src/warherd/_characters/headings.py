"""Which way a gait goes, from the words of its name: `Run_Back`, `Jog_FL`, `Walk_45`."""

BACKWARD = {"back", "backward", "backwards", "backpedal", "bwd", "reverse", "reversing", "retreat"}
SIDEWAYS = {"left", "right", "sideways", "strafe", "strafing", "turn", "turning"}

_AHEAD = {"f", "fw", "fwd", "forward", "forwards", "n"}
_SHORT = {
    **dict.fromkeys(("bl", "br", "lb", "rb", "bk", "bw", "bck", "bkwd", "rev", "se", "sw", "135", "180"), "back"),
    **dict.fromkeys(("l", "r", "lt", "rt", "lft", "rgt", "fl", "fr", "lf", "rf", "ne", "nw", "45", "90"), "sideways"),
    **dict.fromkeys(("side", "sidestep", "diagonal", "diag"), "sideways"),
}
# `Running_B` may be the second of two runs, and `Run_S` one with a sword.
_AMBIGUOUS = {"b": "back", "s": "back", "e": "sideways", "w": "sideways"}


def spelled_out(gait: list[str], gaits: list[list[str]]) -> list[str]:
    """With its heading as a word of BACKWARD or SIDEWAYS. `gaits` are all of the model's, which show how it names them.

    A first word is no heading: Ready Player Me's `F_Run` is a woman's.
    """
    suffixes = {word for words in gaits for word in words[1:]}
    has_variants = any(["a" if word in _AMBIGUOUS else word for word in gait] == other != gait for other in gaits)
    has_headings = not suffixes.isdisjoint(_AHEAD | _SHORT.keys()) or gait[:-1] in gaits
    meanings = _SHORT | _AMBIGUOUS if has_headings and not has_variants else _SHORT
    return gait[:1] + [meanings.get(word, word) for word in gait[1:]]
