"""The mouse, while it is over the field."""

from imgui_bundle import imgui

from warherd._viewer.controls import commanding, drawing, placing
from warherd._viewer.controls.gesture import LEFT, MIDDLE, RIGHT, Gesture
from warherd._viewer.field.preview import Preview
from warherd._viewer.lens import Spot
from warherd._viewer.session import Session

_DEGREES_PER_POINT = 0.25
_ZOOM_PER_NOTCH = 0.83


class Mouse:
    def __init__(self) -> None:
        self.gesture: Gesture | None = None
        self._orbits = False

    def update(self, session: Session) -> None:
        io = imgui.get_io()
        is_over_field = imgui.is_mouse_pos_valid() and not io.want_capture_mouse and not session.dialog
        spot = (io.mouse_pos.x, io.mouse_pos.y)
        session.ghosts, session.box, session.preview = [], None, Preview()
        session.pointer = spot if is_over_field else None
        session.hovered = _herd_at(session, spot) if is_over_field and not session.is_drawing else None
        if is_over_field:
            _roll_wheel(session, spot)
            self._press(session, spot)
        if self.gesture:
            self._hold(session, self.gesture, spot if imgui.is_mouse_pos_valid() else self.gesture.spot)
        drawing.show_brushwork(session, self.gesture)
        if self._orbits:
            return
        if session.is_drawing:
            drawing.preview(session, self.gesture)
        elif session.is_setting_up:
            placing.preview(session, self.gesture, session.pointer)
        else:
            commanding.preview(session, self.gesture)

    def _press(self, session: Session, spot: Spot) -> None:
        io = imgui.get_io()
        for button in (LEFT, RIGHT, MIDDLE):
            if self.gesture is None and imgui.is_mouse_clicked(button):
                place = session.lens.under(spot)
                self.gesture = Gesture(button, spot, spot, place, session.hovered, io.key_shift, io.key_ctrl)
                in_hand = session.selected if session.is_setting_up else session.commanded
                has_no_orders = not in_hand or session.timeline is None
                self._orbits = button == MIDDLE or io.key_alt or (button == RIGHT and has_no_orders)

    def _hold(self, session: Session, gesture: Gesture, spot: Spot) -> None:
        if self._orbits:
            across, down = spot[0] - gesture.spot[0], spot[1] - gesture.spot[1]
            session.rig.turn(-across * _DEGREES_PER_POINT, down * _DEGREES_PER_POINT)
        gesture.move_to(spot)
        if imgui.is_mouse_down(gesture.button):
            return
        if gesture.button != MIDDLE and not (self._orbits and gesture.is_drag):
            (drawing if session.is_drawing else placing if session.is_setting_up else commanding).finish(
                session, gesture
            )
        self.cancel()

    def cancel(self) -> None:
        self.gesture, self._orbits = None, False


def _herd_at(session: Session, spot: Spot) -> int | None:
    for herd, (left, top, width, height) in reversed(session.badges.items()):
        if left <= spot[0] <= left + width and top <= spot[1] <= top + height:
            return herd
    return session.lens.herd_at(spot, session.moment.crowd, session.gaps)


def _roll_wheel(session: Session, spot: Spot) -> None:
    io = imgui.get_io()
    if session.is_setting_up and io.key_shift:
        # Some desktops turn the wheel sideways under Shift.
        if notches := io.mouse_wheel + io.mouse_wheel_h:
            if session.is_drawing:
                drawing.roll(session, notches)
            else:
                placing.turn(session, placing.TURN_STEP * notches)
    elif io.mouse_wheel:
        session.rig.zoom(_ZOOM_PER_NOTCH**io.mouse_wheel, session.lens.under(spot))
