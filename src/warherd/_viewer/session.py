"""What the window is showing, and what the user has in hand."""

import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from warherd._battle.fight import Fight
from warherd._film.boundaries import Boundaries
from warherd._film.keyframes import Keyframe
from warherd._film.standings import Standings
from warherd._scenario.scenario import Scenario
from warherd._schema.enums import Formation
from warherd._schema.errors import Error
from warherd._schema.units import METRE, TURN
from warherd._viewer import theme
from warherd._viewer.blocks import Block
from warherd._viewer.draft import Draft, in_the_windows_words
from warherd._viewer.lens import Floats, Lens
from warherd._viewer.playback.moment import Moment
from warherd._viewer.playback.reel import Reel
from warherd._viewer.playback.timeline import Timeline
from warherd._viewer.playback.transport import Transport
from warherd._viewer.rig import Rig
from warherd._viewer.stage import Stage
from warherd._viewer.widgets import Box

Dialog = Literal["help", "save", "quit"]
_MOST_NOTICES = 4


@dataclass(frozen=True)
class Notice:
    text: str
    is_trouble: bool
    until: float


@dataclass
class Brush:
    """The herd that a click places."""

    side: str
    kind: str | None
    count: int = 200
    formation: Formation = Formation.LINE
    turn: float = 0  # degrees from facing the enemy
    page: int = 0  # of the kinds on offer


class Session:
    transport: Transport
    moment: Moment
    _empty_field: Moment | None  # shown in its place while the draft has no herds
    lens: Lens  # of the frame being drawn

    def __init__(self, stage: Stage, course: Timeline | Reel, device: str) -> None:
        self.stage, self.fonts = stage, stage.fonts
        self.selected: list[int] = []
        self.hovered: int | None = None
        self.draft: Draft | None = None
        self.brush = Brush("", None)
        self.is_setting_up = False
        self.dialog: Dialog | None = None
        self.shows_panels = True
        self.shows_result = True
        self.is_closing = False
        self.keyframes: list[Keyframe] = []
        self.notices: deque[Notice] = deque(maxlen=_MOST_NOTICES)
        self.chores: deque[Callable[[], object]] = deque()  # too slow to do while a frame is being laid out
        self.frame_seconds = 0.0
        # What the mouse is about to do, and what it can hit.
        self.ghosts: list[tuple[Block, theme.Rgb]] = []
        self.box: Box | None = None
        self.badges: dict[int, Box] = {}

        self.device = device
        self._own_battle: Fight | None = None
        self._begin(course, "Surveying the field")
        self.rig = Rig(stage.renderer.ground)
        self.show_armies()
        self.rig.snap()
        stage.rehearse(self.moment, self.rig.camera, "Surveying the field")

    def close(self) -> None:
        self.transport.close()
        if self._own_battle:
            self._own_battle.close()

    @property
    def timeline(self) -> Timeline | None:
        """None while a recording plays."""
        course = self.transport.course
        return course if isinstance(course, Timeline) else None

    @property
    def takes_orders(self) -> bool:
        return self.timeline is not None and self.moment.result is None and not self.is_setting_up

    def latest(self) -> Moment:
        return self._empty_field or self.transport.moment

    def refresh(self) -> None:
        """Settle on the moment that this frame's panels speak of."""
        if self.moment is not self.latest():
            self.moment, self.stage.window.status = self.latest(), None
        self.shows_result |= self.moment.result is None
        if not self.is_setting_up:
            self.selected = [herd for herd in self.selected if self.moment.alive[herd]]
        if (herd := self.rig.following) is not None:
            if self.moment.alive[herd]:
                self.rig.track(self.moment.centres[herd])
            else:
                self.rig.following = None

    def tell(self, text: object, *, is_trouble: bool = False) -> None:
        """Any thread may call it."""
        self.notices.append(Notice(str(text), is_trouble, time.perf_counter() + (7 if is_trouble else 3.5)))

    def tell_if_refused(self, future: Future[Any]) -> None:
        def check(done: Future[Any]) -> None:
            if error := done.exception():
                self.tell(error, is_trouble=True)

        future.add_done_callback(check)

    def color(self, herd: int) -> theme.Rgb:
        return self.scenery.sides[self.scenery.herds[herd].side].color

    def centre(self, herd: int) -> Floats:
        return self.block(herd).at if self.is_setting_up else self.moment.centres[herd]

    def block(self, herd: int) -> Block:
        """A herd as it would form up where it is. Not for recordings."""
        if self.is_setting_up and self.draft:
            return self.draft.block(herd)
        assert self.moment.herd_rows is not None
        row, count = self.moment.herd_rows[herd], max(1, int(self.moment.alive[herd]))
        spacing, width = 2 * int(row["half_spacing"]) / METRE, int(row["width"]) or None
        facing = int(row["heading"]) * 360 / TURN
        return Block(self.moment.centres[herd], facing, count, spacing, Formation(row["formation"]), width)

    def full_strength(self) -> NDArray[np.int32]:
        """What each herd's living are measured against. The raised have no number to start from."""
        return np.where(self.is_risen, self.moment.alive, self.counts).astype(np.int32)

    def are_enemies(self, herd: int, other: int) -> bool:
        return bool(self.scenery.herd_teams[herd] != self.scenery.herd_teams[other])

    def by_side(self, by_herd: Any) -> Floats:
        """Sums over the last axis."""
        return np.asarray(np.asarray(by_herd) @ self._membership)

    def select(self, herds: Sequence[int], *, adding: bool = False) -> None:
        self.selected = list(dict.fromkeys([*(self.selected if adding else ()), *herds]))

    def select_next(self, step: int) -> None:
        """Go round the herds on the field, and look at each."""
        living = np.flatnonzero(self.moment.alive).tolist()
        if living:
            is_in_round = self.selected and self.selected[0] in living
            self.selected = [living[(living.index(self.selected[0]) + step) % len(living) if is_in_round else 0]]
            self.rig.look_at(self.centre(self.selected[0]))

    def select_side(self) -> None:
        side = self.side_of[self.selected[0]] if self.selected else 0
        self.select(np.flatnonzero((self.side_of == side) & (self.moment.alive > 0)).tolist())

    def toggle_follow(self) -> None:
        if self.selected and self.rig.following != self.selected[0]:
            self.rig.following = self.selected[0]
        else:
            self.rig.following = None

    def show_armies(self) -> None:
        if len(self.moment.crowd.herd):
            self.rig.show(self.moment.crowd.position, self.stage.renderer.size, 30)
        else:
            self.rig.show_field(self.stage.renderer.size)

    def toggle_dialog(self, dialog: Dialog) -> None:
        self.dialog = None if self.dialog == dialog else dialog

    def ask_to_close(self) -> None:
        if self.draft and not self.draft.is_saved and self.dialog != "quit":
            self.dialog = "quit"
        else:
            self.is_closing = True

    def toggle_play(self) -> None:
        if self.moment.result is not None:
            self.restart()
            self.transport.play()
        else:
            self.transport.play(not self.transport.playing)

    def restart(self) -> None:
        self.transport.seek(0)

    def take_command(self) -> None:
        """Turn a recording into a live battle, from the tick on show."""
        course, tick = self.transport.course, self.moment.tick
        assert isinstance(course, Reel)
        self.transport.play(False)

        def fight_again() -> Fight:
            return Fight.resume(course.recording.checkpoint_at(tick, self.device), self.device)

        self._go_live(fight_again, "Fighting the battle again up to here")

    def enter_setup(self) -> None:
        if not self.timeline or self.is_setting_up:
            return
        if self.draft is None:
            self.draft = Draft(self.timeline.battle.scenario, self.timeline.battle.seed)
            self.brush = Brush(next(iter(self.draft.sides)), None)
        self.selected, self.is_setting_up = [], True
        self._show_draft()

    def fight(self) -> None:
        has_armies = self.draft and self.draft.scenario
        if has_armies and (len(self.scenery.teams) > 1 or self.scenery.objectives):
            self.selected, self.is_setting_up = [], False
            self.transport.play()
        elif has_armies and len(self.scenery.sides) > 1:
            self.tell("These sides are allies: place a herd of another", is_trouble=True)
        else:
            self.tell("A battle needs two sides: place a herd of another", is_trouble=True)

    def edit(self, change: Callable[[Draft], None], *, keeps_selection: bool = False) -> None:
        """Change the draft after this frame. A change that cannot stand is refused, with the reason."""

        def chore() -> None:
            assert self.draft
            before = self.draft.set_aside
            change(self.draft)
            self.selected = self.selected if keeps_selection else []
            try:
                with in_the_windows_words():
                    self._show_draft()
            except Error:
                self.draft.undo()
                raise
            if news := list(Counter(self.draft.set_aside) - Counter(before)):
                self.tell(f"Set aside, and left out if you save: {'; '.join(news[:4])}", is_trouble=True)

        self.chores.append(chore)

    def _show_draft(self) -> None:
        assert self.draft
        scenario: Scenario | None = self.draft.scenario
        if scenario:
            self._go_live(lambda: Fight.begin(scenario, device=self.device), "Mustering")
        else:
            self._empty_field = self.moment = self.transport.moment.emptied()
            self.hovered, self.badges = None, {}

    def _go_live(self, open_battle: Callable[[], Fight], title: str) -> None:
        self.transport.play(False)
        timeline = self.stage.work(lambda: Timeline(open_battle()), title)
        old_transport, old_battle = self.transport, self._own_battle
        try:
            self._begin(timeline, title)
        except BaseException:
            timeline.battle.close()
            raise
        self._own_battle, self.rig.following = timeline.battle, None
        self.transport.set_speed(old_transport.speed)
        old_transport.close()
        if old_battle:
            old_battle.close()

    def _begin(self, course: Timeline | Reel, title: str) -> None:
        stage, scenery = self.stage, course.scenery
        stage.set_scenery(scenery, title)
        self.transport = stage.work(lambda: Transport(course, stage.gpu, stage.window.wake), title)
        self.scenery = scenery
        self.side_of = np.array([herd.side for herd in scenery.herds])
        self.counts = np.array([herd.count for herd in scenery.herds])
        self.is_risen = np.array([herd.risen for herd in scenery.herds])
        self.standings, self.boundaries = Standings(scenery), Boundaries(scenery, stage.renderer.ground)
        self._membership = np.eye(len(scenery.sides))[self.side_of]
        radii = np.array([scenery.kinds[herd.kind].radius for herd in scenery.herds])
        self.gaps: Floats = 3.3 * radii * np.sqrt(self.transport.sampler.stride)  # between the crowd's soldiers
        self._empty_field = None
        self.moment = self.transport.moment
        self.hovered, self.badges = None, {}
