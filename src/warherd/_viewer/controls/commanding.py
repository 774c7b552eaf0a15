"""Orders to the selected herds."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from warherd._schema.enums import Formation, Order
from warherd._schema.units import METRE, TURN
from warherd._viewer import theme
from warherd._viewer.blocks import Block, along_front, moved_together
from warherd._viewer.controls.gesture import LEFT, Gesture, finish_selecting, on_field
from warherd._viewer.lens import Floats
from warherd._viewer.session import Session


def preview(session: Session, gesture: Gesture | None) -> None:
    if gesture is None or not gesture.is_drag:
        return
    if gesture.button == LEFT:
        session.box = gesture.box
    elif session.takes_orders:
        session.ghosts = [(block, theme.FROST if gesture.shift else theme.WHITE) for block in _front(session, gesture)]


def finish(session: Session, gesture: Gesture) -> None:
    if gesture.button == LEFT:
        finish_selecting(session, gesture)
        return
    if not _may_order(session):
        return
    march, target = "withdraw" if gesture.shift else "move", gesture.herd
    foes = [] if target is None else [h for h in session.selected if session.are_enemies(h, target)]
    if gesture.is_drag:
        for herd, block in zip(session.selected, _front(session, gesture), strict=False):
            shape = {"formation": block.formation.name.lower(), "width": block.width}
            _give(session, herd, march, to=on_field(session, block.at), facing=block.facing, **shape)
    elif foes and target is not None and not gesture.shift:
        for herd in foes:
            _give(session, herd, "attack", target=session.scenery.herds[target].name)
    elif gesture.place is not None:
        march_to(session, gesture.place, march)


def march_to(session: Session, place: Floats, order: str = "move") -> None:
    if _may_order(session):
        for herd, block in zip(session.selected, moved_together(_blocks(session), place), strict=True):
            _give(session, herd, order, to=on_field(session, block.at))


def give_plain(session: Session, order: Order) -> None:
    """Hold, advance, or attack the nearest enemy."""
    if _may_order(session):
        for herd in session.selected:
            _give(session, herd, order.name.lower())


def form(session: Session, formation: Formation) -> None:
    """Change shape, and carry on with the same order. A herd that was advancing halts to do it."""
    if not _may_order(session):
        return
    assert session.moment.herd_rows is not None
    for herd in session.selected:
        row = session.moment.frame.herds[herd]
        order, options = Order(row["order"]), dict[str, Any](formation=formation.name.lower())
        if order in (Order.MOVE, Order.WITHDRAW):
            options["to"] = on_field(session, np.array([row["goal_x"], row["goal_y"]]) / METRE)
            options["facing"] = int(session.moment.herd_rows["goal_heading"][herd]) * 360 / TURN
        elif order == Order.ATTACK and row["target"] >= 0:
            options["target"] = session.scenery.herds[row["target"]].name
        _give(session, herd, "hold" if order == Order.ADVANCE else order.name.lower(), **options)


def _may_order(session: Session) -> bool:
    if session.selected and not session.takes_orders and not session.is_setting_up:
        recorded = "This is a recording: take command to give orders"
        session.tell("The battle is over: drag the timeline back to try again" if session.timeline else recorded)
    return bool(session.selected) and session.takes_orders


def _give(session: Session, herd: int, order: str, **options: Any) -> None:
    assert session.timeline
    job = partial(session.timeline.order, session.scenery.herds[herd].name, order, options)
    session.tell_if_refused(session.transport.submit(job))


def _blocks(session: Session) -> list[Block]:
    return [session.block(herd) for herd in session.selected]


def _front(session: Session, gesture: Gesture) -> Sequence[Block]:
    line = gesture.line(session)
    return along_front(_blocks(session), *line) if line and session.selected else []
