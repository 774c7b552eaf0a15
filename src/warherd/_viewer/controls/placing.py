"""Set-up mode: placing, moving, turning and removing herds."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from warherd._scenario.checking import folded
from warherd._schema.enums import Formation
from warherd._viewer import theme
from warherd._viewer.blocks import Block, along_front, bearing, direction
from warherd._viewer.controls.gesture import LEFT, Gesture, finish_selecting
from warherd._viewer.garrison import carried_to, fitted
from warherd._viewer.herd_tables import can_carry_ladders
from warherd._viewer.lens import Floats, Spot
from warherd._viewer.session import Session

TURN_STEP = 15  # degrees
_HANDLE_REACH = 13  # points


def preview(session: Session, gesture: Gesture | None, spot: Spot | None) -> None:
    if gesture is None:
        is_free = spot is not None and session.hovered is None and not session.selected
        if is_free and spot and session.brush.kind and (place := session.lens.under(spot)) is not None:
            _show_new(session, _new_block(session, place))
    elif (block := _placed(session, gesture)) is not None:
        _show_new(session, block)
    elif blocks := _rearranged(session, gesture):
        about = session.scenery.herds
        session.ghosts = [
            _ghost(session, block, session.scenery.sides[about[herd].side].name, session.color(herd))
            for herd, block in blocks.items()
        ]
    elif gesture.is_drag and gesture.button == LEFT:
        session.box = gesture.box


def finish(session: Session, gesture: Gesture) -> None:
    side, kind = session.brush.side, session.brush.kind
    if kind and (block := _placed(session, gesture)) is not None:
        assert session.draft
        has_ladders = session.brush.has_ladders and can_carry_ladders(session.draft.kinds[kind])
        session.edit(lambda draft: draft.add(side, kind, block, has_ladders=has_ladders))
    elif blocks := _rearranged(session, gesture):
        session.select(list(blocks))
        session.edit(lambda draft: draft.arrange(blocks), keeps_selection=True)
    elif gesture.button == LEFT:
        finish_selecting(session, gesture)
    elif gesture.herd is not None and not gesture.is_drag:
        remove(session, [gesture.herd])


def remove(session: Session, herds: Sequence[int]) -> None:
    if herds:
        session.edit(lambda draft: draft.remove(herds))


def raise_enemy(session: Session) -> None:
    """For the side in hand, if it is an enemy's."""
    draft, match = session.draft, session.match
    assert draft and match
    is_foe = folded(session.brush.side) not in draft.allies_of(match.side)
    side = session.brush.side if is_foe else draft.opponent_of(match.side)
    if side is None:
        session.tell("Every side is your ally", is_trouble=True)
        return
    session.edit(lambda draft: draft.recruit(side, match.side, random.getrandbits(32)))
    session.chores += (session.stand_behind_own, session.show_armies)


def turn(session: Session, degrees: float) -> None:
    """The selected herds, or else the one in hand."""
    if session.selected:
        _change_selected(session, lambda block: replace(block, facing=block.facing + degrees))
    else:
        session.brush.turn += degrees


def form(session: Session, formation: Formation) -> None:
    if session.selected:
        _change_selected(session, lambda block: replace(block, formation=formation, width=None))
    else:
        session.brush.formation = formation


def handle(session: Session, block: Block) -> Floats:
    """The knob that turns a herd. It keeps its distance on the screen, whatever the zoom."""
    return block.at + direction(block.facing) * (block.half_depth + 0.045 * session.lens.camera.distance)


def _change_selected(session: Session, change: Callable[[Block], Block]) -> None:
    herds = session.selected
    session.edit(lambda draft: draft.arrange({h: change(draft.block(h)) for h in herds}), keeps_selection=True)


def _placed(session: Session, gesture: Gesture) -> Block | None:
    """The new herd that this gesture places, if it is one that does."""
    if gesture.button != LEFT or gesture.herd is not None or session.selected or not session.brush.kind:
        return None
    if gesture.place is None:
        return None
    block, line = _new_block(session, gesture.place), gesture.line(session)
    if not (gesture.is_drag and line):
        return block
    assert session.draft
    if session.draft.site.is_rampart(middle := (line[0] + line[1]) / 2):
        return _new_block(session, middle)
    return replace(along_front([block], *line)[0], fits_itself=False)


def _rearranged(session: Session, gesture: Gesture) -> dict[int, Block]:
    line = gesture.line(session) if gesture.is_drag else None
    if line is None:
        return {}
    blocks = {herd: session.block(herd) for herd in session.selected}
    if gesture.button != LEFT:
        return dict(zip(blocks, along_front(list(blocks.values()), *line), strict=True)) if blocks else {}
    for herd, block in blocks.items():
        knob = session.lens.project(handle(session, block), session.lens.lift(block.at))[0, :2]
        if np.hypot(*(knob - gesture.start)) < _HANDLE_REACH:
            return {herd: replace(block, facing=5 * round(bearing(line[1] - block.at) / 5))}
    if gesture.herd is None:
        return {}
    blocks = blocks if gesture.herd in blocks else {gesture.herd: session.block(gesture.herd)}
    assert session.draft
    site = session.draft.site
    # A rampart is narrow, so a herd goes on to the one under the pointer, wherever it was taken hold of.
    shift = line[1] - (blocks[gesture.herd].at if site.is_rampart(line[1]) else line[0])
    return {herd: carried_to(site, block, block.at + shift) for herd, block in blocks.items()}


def _new_block(session: Session, place: Floats) -> Block:
    brush = session.brush
    assert session.draft and brush.kind
    facing = _natural_facing(session, place) + brush.turn
    block = Block(place, facing, brush.count, 3 * session.draft.kinds[brush.kind].stats.radius, brush.formation, None)
    return carried_to(session.draft.site, block, place)


def _natural_facing(session: Session, place: Floats) -> float:
    """In line with the nearest friend, unless that turns its back on the enemy, or on the middle of the field."""
    alive, centres = session.moment.alive, session.moment.centres
    assert session.draft
    allies = session.draft.allies_of(session.brush.side)
    is_friend = np.array([folded(side.name) in allies for side in session.scenery.sides])[session.side_of]
    foes, friends = alive * ~is_friend, np.flatnonzero(alive * is_friend)
    way = (foes @ centres / foes.sum() if foes.any() else 0) - place
    if session.match and not foes.any():
        # The enemy is yet to be raised, and wants room to the north or the south.
        way = np.array([0, session.scenery.size[1] / 4 - place[1]])
    if len(friends):
        facing = session.block(int(friends[np.hypot(*(centres[friends] - place).T).argmin()])).facing
        if direction(facing) @ way > 0:
            return facing
    return 90 * round(bearing(way) / 90)


def _show_new(session: Session, block: Block) -> None:
    assert session.draft
    brush = session.brush
    is_too_dear = brush.kind and block.count > session.draft.affordable(brush.side, brush.kind)
    color = theme.INK if is_too_dear else theme.rgb_of(session.draft.sides[brush.side])
    session.ghosts = [_ghost(session, block, brush.side, color)]


def _ghost(session: Session, block: Block, side: str, color: theme.Rgb) -> tuple[Block, theme.Rgb]:
    """On a rampart, as it would stand there. It is dark if it would not fit."""
    assert session.draft
    standing = fitted(session.draft, block, side) if block.fits_itself else block
    return (standing, color) if standing else (block, theme.INK)
