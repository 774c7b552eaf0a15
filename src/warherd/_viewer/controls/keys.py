"""The keyboard."""

from collections.abc import Callable
from functools import partial

from imgui_bundle import imgui

from warherd._schema.enums import Formation, Order
from warherd._schema.units import TICKS_PER_SECOND
from warherd._viewer import saving
from warherd._viewer.controls import commanding, drawing, placing
from warherd._viewer.controls.mouse import Mouse
from warherd._viewer.draft import Draft
from warherd._viewer.session import Session

Key = imgui.Key
Bindings = dict[Key, Callable[[], object]]

_PAN_RATE = 0.8  # orbit distances a second
_TURN_RATE = 80  # degrees a second
_HASTE = 3
_REPEATING = (Key.period, Key.comma)


def read_keys(session: Session, mouse: Mouse) -> None:
    io = imgui.get_io()
    bindings: Bindings = {Key.escape: partial(_back_out, session, mouse)}
    if session.dialog in (None, "help") and not io.want_text_input:
        if io.key_ctrl:
            bindings |= _with_control(session)
        else:
            _steer(session, min(io.delta_time, 0.25) * (_HASTE if io.key_shift else 1))
            bindings |= _anywhere(session) | (_in_setup(session) if session.is_setting_up else _in_battle(session))
    repeated = session.stage.window.inbox.repeated
    for key, action in bindings.items():
        if imgui.is_key_pressed(key, repeat=False) or (key == repeated and key in _REPEATING):
            action()


def _steer(session: Session, seconds: float) -> None:
    def axis(more: tuple[Key, ...], less: tuple[Key, ...]) -> float:
        return seconds * (any(map(imgui.is_key_down, more)) - any(map(imgui.is_key_down, less)))

    right = axis((Key.d, Key.right_arrow), (Key.a, Key.left_arrow))
    ahead = axis((Key.w, Key.up_arrow), (Key.s, Key.down_arrow))
    if right or ahead:
        session.rig.pan(_PAN_RATE * right, _PAN_RATE * ahead)
    session.rig.turn(_TURN_RATE * axis((Key.q,), (Key.e,)), _TURN_RATE / 2 * axis((Key.page_up,), (Key.page_down,)))
    if outward := axis((Key.x,), (Key.z,)):
        session.rig.zoom(4**outward)


def _back_out(session: Session, mouse: Mouse) -> None:
    if mouse.gesture:
        mouse.cancel()
    elif session.dialog:
        session.dialog = None
    elif not session.shows_panels:
        session.shows_panels = True
    elif session.selected or session.pen.selected:
        session.selected, session.pen.selected = [], []
    elif session.is_drawing:
        session.pen.tool = None
    elif session.is_setting_up:
        session.brush.kind = None
    else:
        session.shows_result = False


def _anywhere(session: Session) -> Bindings:
    return {
        Key.f1: partial(session.toggle_dialog, "help"),
        Key.slash: partial(session.toggle_dialog, "help"),
        Key.f11: partial(session.chores.append, session.stage.window.toggle_full_screen),
        Key.f12: partial(saving.take_screenshot, session),
        Key.p: partial(saving.take_screenshot, session),
        Key.u: lambda: setattr(session, "shows_panels", not session.shows_panels),
        Key.o: session.toggle_sound,
        Key.tab: partial(session.select_next, -1 if imgui.get_io().key_shift else 1),
        Key.f: session.toggle_follow,
        Key.l: session.rig.stand,
        Key.home: session.show_armies,
        Key.m: partial(session.rig.show_field, session.lens.size),
    }


def _with_control(session: Session) -> Bindings:
    bindings: Bindings = {
        Key.s: partial(session.toggle_dialog, "save"),
        Key.a: session.select_side,
        Key.q: session.ask_to_close,
    }
    if session.is_setting_up:
        bindings[Key.z] = partial(session.edit, Draft.redo if imgui.get_io().key_shift else Draft.undo)
        bindings[Key.y] = partial(session.edit, Draft.redo)
    if session.is_drawing:
        bindings[Key.a] = partial(drawing.select_all, session)
    return bindings


def _in_battle(session: Session) -> Bindings:
    transport = session.transport
    stride = TICKS_PER_SECOND if imgui.get_io().key_shift else 1
    bindings: Bindings = {
        Key.space: session.toggle_play,
        Key.period: partial(transport.step, stride),
        Key.comma: partial(transport.step, -stride),
        Key.equal: partial(transport.change_speed, 1),
        Key.minus: partial(transport.change_speed, -1),
        Key.r: session.restart,
        Key.k: partial(saving.add_keyframe, session),
        Key.f2: partial(session.chores.append, session.enter_setup),
        Key.h: partial(commanding.give, session, Order.HOLD),
        Key.v: partial(commanding.give, session, Order.ADVANCE),
        Key.c: partial(commanding.give, session, Order.ATTACK),
        Key.n: partial(commanding.give, session, Order.SKIRMISH),
        Key.b: partial(commanding.give, session, Order.RETIRE),
        Key.g: session.toggle_reasons,
    }
    return bindings | _formations(partial(commanding.form, session))


def _in_setup(session: Session) -> Bindings:
    bindings: Bindings = {
        **dict.fromkeys((Key.enter, Key.space, Key.f2), session.fight),
        Key.f3: partial(session.take_up_pen, not session.is_drawing),
    }
    if session.is_drawing:
        return bindings | {
            **dict.fromkeys((Key.delete, Key.backspace), partial(drawing.remove, session, session.pen.selected)),
            Key.comma: partial(drawing.turn, session, placing.TURN_STEP),
            Key.period: partial(drawing.turn, session, -placing.TURN_STEP),
            Key.tab: partial(session.take_up_pen, False),
        }
    bindings |= {
        **dict.fromkeys((Key.delete, Key.backspace), partial(placing.remove, session, session.selected)),
        Key.comma: partial(placing.turn, session, placing.TURN_STEP),
        Key.period: partial(placing.turn, session, -placing.TURN_STEP),
    }
    return bindings | _formations(partial(placing.form, session))


def _formations(form: Callable[[Formation], None]) -> Bindings:
    return {getattr(Key, f"_{formation + 1}"): partial(form, formation) for formation in Formation}
