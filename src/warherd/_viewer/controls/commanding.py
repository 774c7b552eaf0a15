"""Orders to the selected herds."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from warherd._schema.enums import Formation, Order
from warherd._schema.units import METRE, TURN
from warherd._viewer import theme
from warherd._viewer.blocks import Block, along_front, direction, moved_together
from warherd._viewer.controls.gesture import LEFT, Gesture, finish_selecting, on_field
from warherd._viewer.lens import Floats
from warherd._viewer.session import Session

MARCH_COLORS = {Order.MOVE: theme.WHITE, Order.WITHDRAW: theme.FROST, Order.RETIRE: theme.AMBER}
_GROUND_GIVEN = 20  # metres


def preview(session: Session, gesture: Gesture | None) -> None:
    if gesture is None or not gesture.is_drag:
        return
    if gesture.button == LEFT:
        session.box = gesture.box
    elif session.takes_orders:
        session.ghosts = [(block, MARCH_COLORS[_march(gesture)]) for block in _front(session, gesture)]


def finish(session: Session, gesture: Gesture) -> None:
    if gesture.button == LEFT:
        finish_selecting(session, gesture)
        return
    if not _may_order(session):
        return
    march, target = _march(gesture).name.lower(), gesture.herd
    foes = [] if target is None else [h for h in session.commanded if session.are_enemies(h, target)]
    if gesture.is_drag:
        for herd, block in zip(session.commanded, _front(session, gesture), strict=False):
            shape = {"formation": block.formation.name.lower(), "width": block.width}
            _give(session, herd, march, to=on_field(session, block.at), facing=block.facing, **shape)
    elif foes and target is not None and march == "retire":
        _skirmish(session, target=session.scenery.herds[target].name)
    elif foes and target is not None and march == "move":
        for herd in foes:
            _give(session, herd, "attack", target=session.scenery.herds[target].name)
    elif gesture.place is not None:
        march_to(session, gesture.place, march)


def march_to(session: Session, place: Floats, order: str = "move") -> None:
    if _may_order(session):
        for herd, block in zip(session.commanded, moved_together(_blocks(session), place), strict=True):
            _give(session, herd, order, to=on_field(session, block.at))


def give(session: Session, order: Order) -> None:
    """By a key or a button, so with no place or herd pointed at."""
    if order == Order.SKIRMISH:
        _skirmish(session)
    elif order == Order.RETIRE:
        _give_ground(session)
    elif _may_order(session):
        for herd in session.commanded:
            _give(session, herd, order.name.lower())


def shooters(session: Session) -> list[int]:
    kinds, herds = session.scenery.kinds, session.scenery.herds
    return [herd for herd in session.commanded if kinds[herds[herd].kind].shot_interval is not None]


def _skirmish(session: Session, target: str | None = None) -> None:
    """The others carry on as they were."""
    if _may_order(session):
        for herd in (able := shooters(session)):
            _give(session, herd, "skirmish", target=target)
        if not able:
            session.tell("Only herds that shoot can skirmish")


def _give_ground(session: Session) -> None:
    """Retire a little way, straight back."""
    if _may_order(session):
        for herd, block in zip(session.commanded, _blocks(session), strict=True):
            behind = block.at - _GROUND_GIVEN * direction(block.facing)
            _give(session, herd, "retire", to=on_field(session, behind), facing=block.facing)


def form(session: Session, formation: Formation) -> None:
    """Change shape, and carry on with the same order. A herd that was advancing halts to do it."""
    if not _may_order(session):
        return
    assert session.moment.herd_rows is not None
    for herd in session.commanded:
        row = session.moment.frame.herds[herd]
        order, options = Order(row["order"]), dict[str, Any](formation=formation.name.lower())
        if order in MARCH_COLORS:
            options["to"] = on_field(session, np.array([row["goal_x"], row["goal_y"]]) / METRE)
            options["facing"] = int(session.moment.herd_rows["goal_heading"][herd]) * 360 / TURN
        elif order in (Order.ATTACK, Order.SKIRMISH) and row["target"] >= 0:
            options["target"] = session.scenery.herds[row["target"]].name
        _give(session, herd, "hold" if order == Order.ADVANCE else order.name.lower(), **options)


def _may_order(session: Session) -> bool:
    if session.selected and not session.takes_orders and not session.is_setting_up:
        recorded = "This is a recording: take command to give orders"
        session.tell("The battle is over: drag the timeline back to try again" if session.timeline else recorded)
    elif session.match and session.selected and not session.commanded and session.takes_orders:
        session.tell(f"That is not your herd: you command {session.match.side}")
    return bool(session.commanded) and session.takes_orders


def _march(gesture: Gesture) -> Order:
    return Order.WITHDRAW if gesture.shift else Order.RETIRE if gesture.ctrl else Order.MOVE


def _give(session: Session, herd: int, order: str, **options: Any) -> None:
    assert session.timeline
    job = partial(session.timeline.order, session.scenery.herds[herd].name, order, options)
    session.tell_if_refused(session.transport.submit(job))


def _blocks(session: Session) -> list[Block]:
    return [session.block(herd) for herd in session.commanded]


def _front(session: Session, gesture: Gesture) -> Sequence[Block]:
    line = gesture.line(session)
    return along_front(_blocks(session), *line) if line and session.commanded else []
