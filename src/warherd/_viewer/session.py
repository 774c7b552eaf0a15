"""What the window is showing, and what the user has in hand."""

import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from warherd._battle.fight import Fight
from warherd._film.boundaries import Boundaries
from warherd._film.keyframes import Keyframe
from warherd._film.standings import Standings
from warherd._scenario.plan import OrderPlan
from warherd._scenario.scenario import Scenario
from warherd._schema.enums import Formation
from warherd._schema.frame import FRAME_HERD
from warherd._schema.scenery import Scenery
from warherd._schema.units import METRE, TURN
from warherd._viewer import theme
from warherd._viewer.blocks import Block, bearing
from warherd._viewer.draft import Draft
from warherd._viewer.field.pen import Pen
from warherd._viewer.field.preview import Preview
from warherd._viewer.garrison import stand_alike
from warherd._viewer.lens import Floats, Lens, Spot
from warherd._viewer.loose_ends import SIDE_OF_A_FEATURE
from warherd._viewer.match import Match
from warherd._viewer.playback.moment import Moment
from warherd._viewer.playback.reel import Reel
from warherd._viewer.playback.timeline import Timeline
from warherd._viewer.playback.transport import Transport
from warherd._viewer.rig import Rig
from warherd._viewer.scenario_file import OwnFiles
from warherd._viewer.speaker import NO_DEVICE, Speaker
from warherd._viewer.stage import Stage
from warherd._viewer.widgets import Box
from warherd._viewer.wording import in_the_windows_words

Dialog = Literal["help", "save", "quit"]
_MOST_NOTICES = 4
_OWN_GROUND = np.array([[-0.15, -0.24], [0.15, -0.24], [0, -0.04]])  # in shares of an empty field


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
    has_ladders: bool = False


class Session:
    transport: Transport
    moment: Moment
    _stand_in: Moment | None  # shown in its place while the draft has no herds, or a field that the battle lacks
    lens: Lens  # of the frame being drawn

    def __init__(
        self,
        stage: Stage,
        speaker: Speaker,
        course: Timeline | Reel,
        device: str,
        match: Match | None,
        draft: Draft | None,
    ) -> None:
        self.stage, self.fonts, self.speaker = stage, stage.fonts, speaker
        self.selected: list[int] = []
        self.hovered: int | None = None
        self.match, self.draft = match, draft
        self.brush = Brush("", None)
        self.pen = Pen()
        self.own_files: OwnFiles = {}
        self.scenario_file: Path | None = None  # that was last saved
        self.is_setting_up = False
        self.dialog: Dialog | None = None
        self.shows_panels = True
        self.shows_result = True
        self.shows_reasons = False
        self.is_closing = False
        self.keyframes: list[Keyframe] = []
        self.notices: deque[Notice] = deque(maxlen=_MOST_NOTICES)
        self.chores: deque[Callable[[], object]] = deque()  # too slow to do while a frame is being laid out
        self.frame_seconds = 0.0
        # What the mouse is about to do, and what it can hit.
        self.ghosts: list[tuple[Block, theme.Rgb]] = []
        self.box: Box | None = None
        self.preview = Preview()
        self.pointer: Spot | None = None  # while it is over the field
        self.badges: dict[int, Box] = {}

        self.device = device
        self._own_battle: Fight | None = None
        # The draft as it was when its battle was last begun, and when it was last drawn.
        self._begun_from: Scenario | None = draft.scenario if draft else None
        self._draft_shown: Scenery | None = draft.scenery if draft else None
        self._begin(course, "Surveying the field")
        self.rig = Rig(stage.renderer.ground)
        self.stand_behind_own()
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

    @property
    def is_drawing(self) -> bool:
        return self.is_setting_up and self.pen.is_in_hand

    @property
    def is_briefing(self) -> bool:
        """A match waits at its start, where its generals can still be changed."""
        return (
            bool(self.match and self.draft) and self.takes_orders and not (self.moment.tick or self.transport.playing)
        )

    @property
    def is_own(self) -> NDArray[np.bool_]:
        """Which herds the user may command."""
        sides = [self.match is None or self.match.is_own(side.name) for side in self.scenery.sides]
        return np.asarray(np.array(sides)[self.side_of])

    @property
    def commanded(self) -> list[int]:
        """Those of the selected who take the user's orders."""
        is_own = self.is_own
        return [herd for herd in self.selected if is_own[herd]]

    def latest(self) -> Moment:
        return self._stand_in or self.transport.moment

    def refresh(self) -> None:
        """Settle on the moment that this frame's panels speak of."""
        if self.moment is not self.latest():
            self._announce_arrivals(self.moment, self.latest())
            self.moment, self.stage.window.status = self.latest(), None
        self.shows_result |= self.moment.result is None
        if not self.is_setting_up:
            self.selected = [herd for herd in self.selected if self.moment.alive[herd]]
        if (herd := self.rig.following) is not None:
            if self.moment.alive[herd]:
                self.rig.track(self.moment.centres[herd])
            else:
                self.rig.following = None

    def _announce_arrivals(self, before: Moment, now: Moment) -> None:
        """A player's reinforcements hold, and would be forgotten."""
        if self.match and self.takes_orders and self.transport.playing and now.tick > before.tick:
            for herd in np.flatnonzero((now.alive > 0) & (before.alive == 0) & self.is_own & ~self.is_risen):
                self.tell(f"{self.scenery.herds[herd].name} has arrived, and waits for your orders")

    def tell(self, text: object, *, is_trouble: bool = False, seconds: float = 3.5) -> None:
        """Any thread may call it."""
        self.notices.append(Notice(str(text), is_trouble, time.perf_counter() + seconds * (1 + is_trouble)))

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
        """Go round the user's herds on the field, and look at each."""
        living = np.flatnonzero(self.moment.alive * (self.is_own | self.is_setting_up)).tolist()
        if living:
            is_in_round = self.selected and self.selected[0] in living
            self.selected = [living[(living.index(self.selected[0]) + step) % len(living) if is_in_round else 0]]
            self.rig.look_at(self.centre(self.selected[0]))

    def select_side(self) -> None:
        side = self.side_of[self.selected[0]] if self.selected else self.side_of[self.is_own.argmax()]
        self.select(np.flatnonzero((self.side_of == side) & (self.moment.alive > 0)).tolist())

    def toggle_follow(self) -> None:
        if self.selected and self.rig.following != self.selected[0]:
            self.rig.following = self.selected[0]
        else:
            self.rig.following = None

    def stand_behind_own(self) -> None:
        """In a match, look at the enemy over the player's army."""
        alive, centres, teams = self.moment.alive, self.moment.centres, np.array(self.scenery.herd_teams)
        own, foes = alive * self.is_own, alive * ~np.isin(teams, teams[self.is_own])
        if self.match and own.any() and foes.any():
            way = foes @ centres / foes.sum() - own @ centres / own.sum()
            self.rig.face(15 * round(bearing(way) / 15))

    def show_armies(self) -> None:
        if len(self.moment.crowd.herd):
            self.rig.show(self.moment.crowd.position, self.stage.renderer.size, 40 if self.match else 30)
        elif self.match:
            self.rig.show(_OWN_GROUND * self.scenery.size, self.stage.renderer.size, 40)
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
        if self.moment.is_end:
            self.restart()
            self.transport.play()
        else:
            self.transport.play(not self.transport.playing)

    def toggle_sound(self) -> None:
        def turn_on() -> None:
            assert self.transport.hearing
            if self.stage.work(self.speaker.open, "Making the sounds"):
                self.stage.work(self.transport.hearing.prepare, "Making the sounds")
                self.speaker.is_on = True
            else:
                self.tell(NO_DEVICE)

        if self.speaker.is_on:
            self.speaker.is_on = False
        else:
            self.chores.append(turn_on)

    def restart(self) -> None:
        self.transport.seek(0)

    def try_again(self) -> None:
        assert self.timeline
        self.transport.play(False)
        self.transport.submit(self.timeline.start_afresh)
        self.selected = []

    def toggle_reasons(self) -> None:
        if self.moment.reasons:
            self.shows_reasons = not self.shows_reasons
        else:
            self.tell("No side has a general" if self.timeline else "A recording holds no reasons: take command")

    def set_match(self, match: Match | None) -> None:
        """Before the first tick. The orders that the player has given so far stand."""

        def chore() -> None:
            assert self.timeline and self.draft
            given = self.stage.wait_for(self.transport.submit(self.timeline.orders_given), "Mustering")
            self.match = match
            self._show_draft(() if self.is_setting_up else given)

        self.chores.append(chore)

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
        if not self.brush.side:
            self.brush = Brush(self.match.side if self.match else next(iter(self.draft.sides)), None)
        self.selected, self.is_setting_up = [], True
        self._show_draft()

    def take_up_pen(self, is_in_hand: bool) -> None:
        self.pen.is_in_hand, self.pen.selected, self.selected = is_in_hand, [], []

    def take_in_hand(self, kind: str | None) -> None:
        """Under a budget, the number changes with the kind: 200 giants are not 200 men."""
        self.brush.kind, self.selected = kind, []
        if kind and self.draft and self.draft.budget:
            self.brush.count = self.draft.usual_count(self.brush.side, kind)

    def fight(self) -> None:
        has_armies = self.draft and self.draft.scenario
        if self.match and not (has_armies and self.is_own.any()):
            self.tell(f"You have no army yet: choose a kind, and place a herd for {self.match.side}", is_trouble=True)
        elif has_armies and (len(self.scenery.teams) > 1 or self.scenery.objectives):
            self.chores.append(self._leave_setup)
        elif self.match:
            self.tell("You have no enemy yet: raise one, or place herds of another side", is_trouble=True)
        elif has_armies and len(self.scenery.sides) > 1:
            self.tell("These sides are allies: place a herd of another", is_trouble=True)
        else:
            self.tell("A battle needs two sides: place a herd of another", is_trouble=True)

    def _leave_setup(self) -> None:
        self.catch_up()
        self.selected, self.pen.selected, self.is_setting_up = [], [], False
        self.transport.play(self.match is None)

    def edit(self, change: Callable[[Draft], object], *, keeps_selection: bool = False) -> None:
        """Change the draft after this frame. A change that cannot stand is refused, with the reason."""

        def chore() -> None:
            assert self.draft
            before = self.draft.set_aside
            with self.draft.unless_refused():
                change(self.draft)
                if self.draft.scenery is not self._draft_shown:
                    places, ground = self.moment.crowd.position, self.stage.renderer.ground
                    with in_the_windows_words():
                        self._show_draft(field_alone=stand_alike(self.draft.scenario, self._begun_from, places, ground))
            if not keeps_selection:
                self.selected, self.pen.selected = [], []
            # A castle is often drawn before its side has any herds.
            news = [text for text in Counter(self.draft.set_aside) - Counter(before) if SIDE_OF_A_FEATURE not in text]
            if news:
                self.tell(f"Set aside, and left out if you save: {'; '.join(news[:4])}", is_trouble=True)

        self.chores.append(chore)

    def catch_up(self) -> None:
        """Begin the draft's own battle, if that was put off. Only this surveys a new field."""
        if self.draft and self.draft.scenario is not self._begun_from:
            with in_the_windows_words():
                self._show_draft()

    def _show_draft(self, orders: Sequence[OrderPlan] = (), *, field_alone: bool = False) -> None:
        assert self.draft
        scenario: Scenario | None = self.draft.scenario
        if scenario and not field_alone:
            staged = self.match.staged(scenario) if self.match else scenario
            self._go_live(lambda: Fight.begin(staged, device=self.device), "Mustering", orders)
            self._begun_from = scenario
        else:
            scenery, moment = self.draft.scenery, self.transport.moment
            self.stage.set_scenery(scenery, "Drawing the field")
            if scenario is None:
                moment, self._begun_from = moment.emptied(), None
                moment = replace(moment, frame=replace(moment.frame, herds=FRAME_HERD.zeros(len(scenery.herds))))
            self._take_on(scenery, replace(moment, frame=replace(moment.frame, sections=None)))
        self._draft_shown, self.pen.unshown = self.draft.scenery, None
        self.rig.set_ground(self.stage.renderer.ground)

    def _go_live(self, open_battle: Callable[[], Fight], title: str, orders: Sequence[OrderPlan] = ()) -> None:
        self.transport.play(False)
        timeline = self.stage.work(lambda: Timeline(open_battle()).with_orders(orders), title)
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
        hearing = stage.work(lambda: self.speaker.hearing(scenery, stage.renderer.ground, stage.gpu), title)
        self.transport = stage.work(lambda: Transport(course, stage.gpu, stage.window.wake, hearing), title)
        self._take_on(scenery, None)

    def _take_on(self, scenery: Scenery, stand_in: Moment | None) -> None:
        self.scenery = scenery
        self.side_of = np.array([herd.side for herd in scenery.herds])
        self.counts = np.array([herd.count for herd in scenery.herds])
        self.is_risen = np.array([herd.risen for herd in scenery.herds])
        self.standings, self.boundaries = Standings(scenery), Boundaries(scenery, self.stage.renderer.ground)
        self._membership = np.eye(len(scenery.sides))[self.side_of]
        radii = np.array([scenery.kinds[herd.kind].radius for herd in scenery.herds])
        self.gaps: Floats = 3.3 * radii * np.sqrt(self.transport.sampler.stride)  # between the crowd's soldiers
        self._stand_in = stand_in
        self.moment = self.latest()
        self.hovered, self.badges = None, {}
