"""What tells one general's skill from another's. None is given any help by the rules."""

from dataclasses import dataclass, replace

from warherd._schema.enums import Skill


@dataclass(frozen=True, kw_only=True)
class Talents:
    reads_ground: bool  # he looks for heights and gaps
    picks_targets: bool  # or else each herd goes for whoever is nearest
    handles_horse: bool  # or else it charges as soon as it can
    handles_shooters: bool  # he keeps them out of reach
    reserve_share: int  # he keeps back one herd of the line in so many
    caution: int  # the odds, in percent, that horse needs to charge men who are free to meet it
    bombards_for: int = 0  # seconds for which engines shoot at a garrison once there is a way in
    weighs_marks: bool = False  # shooters take the soft, the wavering and the unshielded, and not just the nearest
    times_his_blow: bool = False  # he waits while he wins the shooting, and then the whole line goes in at once
    breaks_off: bool = False  # horse draws back to charge again, and foot gives ground until help comes


_NORMAL = Talents(
    reads_ground=True,
    picks_targets=True,
    handles_horse=True,
    handles_shooters=True,
    reserve_share=4,
    caution=150,
    bombards_for=90,
)
TALENTS = {
    Skill.EASY: Talents(
        reads_ground=False, picks_targets=False, handles_horse=False, handles_shooters=False, reserve_share=2, caution=0
    ),
    Skill.NORMAL: _NORMAL,
    Skill.HARD: replace(
        _NORMAL, reserve_share=6, caution=300, bombards_for=180, weighs_marks=True, times_his_blow=True, breaks_off=True
    ),
}
