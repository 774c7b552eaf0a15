"""Runs the command, and between frames answers Python expressions from stdin, so that a test can see inside.

It only looks. Everything that a test does to the window goes through the X server.
"""

import json
import os
import queue
import sys
import threading

import miniaudio
import numpy as np
from imgui_bundle import imgui
from stand_in_device import StandInDevice, no_device

from warherd._cli import main
from warherd._viewer.controls.placing import handle
from warherd._viewer.loop import Loop

questions = queue.Queue()
widgets = {}
turn, new_frame = Loop.turn, imgui.new_frame
windows = []


def listen():
    for line in sys.stdin:
        questions.put(line)
        for window in windows:
            window.wake()


def note_frame():
    widgets.clear()
    new_frame()


def noting(widget):
    def noted(name, *arguments):
        outcome = widget(name, *arguments)
        widgets[name.lstrip("#")] = [*imgui.get_item_rect_min(), *imgui.get_item_rect_max()]
        return outcome

    return noted


def turn_and_answer(loop):
    # A question waits out a whole turn, so that the input sent before it has been taken in.
    session, window = loop.session, loop.session.stage.window
    windows[:] = [window]
    question = None if questions.empty() else questions.get()
    if question:
        window.wake()
    turn(loop)
    if question:
        names = {"session": session, "transport": session.transport, "moment": session.moment, "rig": session.rig}
        names |= {"window": window, "loop": loop, "widgets": widgets, "np": np, "handle": handle}
        answer = json.dumps(eval(question, names), default=lambda value: value.tolist())
        # In one write and on a line of its own, since other threads log to the same pipe.
        sys.stdout.write(f"\nanswer {answer}\n")
        sys.stdout.flush()


if __name__ == "__main__":
    Loop.turn, imgui.new_frame = turn_and_answer, note_frame
    imgui.invisible_button, imgui.input_text_with_hint = map(
        noting, (imgui.invisible_button, imgui.input_text_with_hint)
    )
    miniaudio.PlaybackDevice = StandInDevice if os.environ.get("STAND_IN_AUDIO") else no_device
    threading.Thread(target=listen, daemon=True).start()
    try:
        main(sys.argv[1:])
    finally:
        windows.clear()
