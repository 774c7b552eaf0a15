"""A virtual display, and a user at it with a real mouse and keyboard."""

import ctypes
import ctypes.util
import json
import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ImageGrab

PATIENCE = 240  # seconds: the first window on a fresh machine compiles and bakes
LEFT, MIDDLE, RIGHT, WHEEL_UP, WHEEL_DOWN = 1, 2, 3, 4, 5


@contextmanager
def virtual_display(size=(1280, 720)):
    """Yields the name of a free display, which Xvfb chooses itself."""
    screen = f"{size[0]}x{size[1]}x24"
    # On a busy machine a tap can last any time, so keys repeat only after a minute.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset", "-ardelay", "60000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield f":{number}"
        finally:
            server.terminate()


def wait_until(look, what):
    """Any action may set off a compile."""
    deadline = time.monotonic() + PATIENCE
    while not (value := look()):
        assert time.monotonic() < deadline, f"never true: {what}"
        time.sleep(0.01)
    return value


def set_property(display, window, name, kind, content):
    """Stand in for the desktop. `content` is bytes or a list of numbers; a `window` of None is the root."""
    x11 = ctypes.CDLL(ctypes.util.find_library("X11"))
    x11.XOpenDisplay.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(x11.XOpenDisplay(display.encode()))
    atoms = [x11.XInternAtom(connection, text.encode(), False) for text in (name, kind)]
    bits, data = (8, content) if isinstance(content, bytes) else (32, (ctypes.c_long * len(content))(*content))
    target = window or x11.XDefaultRootWindow(connection)
    x11.XChangeProperty(connection, *map(ctypes.c_ulong, (target, *atoms)), bits, 0, data, len(content))
    x11.XCloseDisplay(connection)


def set_dots_per_inch(display, dots):
    set_property(display, None, "RESOURCE_MANAGER", "STRING", f"Xft.dpi: {dots}\n".encode())


class User:
    """Has `warherd view` open. There is no window manager, so the window lies at the screen's corner."""

    def __init__(self, display, folder, *arguments, environment=()):
        self.display, self.folder = display, Path(folder)
        self._environment = os.environ | {"DISPLAY": display} | dict(environment)
        self._environment.pop("WAYLAND_DISPLAY", None)
        self._answers, self.output = queue.Queue(), []
        command = [sys.executable, Path(__file__).with_name("probe.py"), "view", *map(str, arguments)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self._process = subprocess.Popen(command, cwd=folder, env=self._environment, text=True, **pipes)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        try:
            self.ask("'open'")
            self.settle()
            self.window = self.xdotool("search", "--name", " - warherd$").split()[0]
            self.xdotool("windowmove", self.window, 0, 0, "windowfocus", "--sync", self.window)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self._reader.join()
        self._process.__exit__(None, None, None)

    def ask(self, expression):
        self._process.stdin.write(expression + "\n")
        self._process.stdin.flush()
        try:
            answer = self._answers.get(timeout=PATIENCE)
        except queue.Empty:
            raise AssertionError(f"no answer to {expression}:\n" + "".join(self.output)) from None
        assert answer is not None, "the window has gone:\n" + "".join(self.output)
        return json.loads(answer)

    def until(self, expression):
        return wait_until(lambda: self.ask(expression), expression)

    def until_titled(self, start):
        wait_until(lambda: self.xdotool("getwindowname", self.window).startswith(start), f"the title starts {start}")

    def settle(self):
        self.until(
            "not (window.inbox or window.frames_owed or rig.is_moving and rig.following is None or transport.is_busy)"
        )

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self._environment, check=True, capture_output=True, text=True).stdout

    def press(self, *keys):
        self.xdotool("key", *keys)
        self.settle()

    def type(self, text):
        self.xdotool("type", "--delay", 1, "--", text)
        self.settle()

    @contextmanager
    def holding(self, key):
        self.xdotool("keydown", key)
        try:
            yield
        finally:
            self.xdotool("keyup", key)
        self.settle()

    def point(self, pixel):
        self.xdotool("mousemove", *map(round, pixel))
        self.settle()

    def click(self, pixel, button=LEFT):
        self.xdotool("mousemove", *map(round, pixel), "click", button)
        self.settle()

    @contextmanager
    def dragging(self, start, end, button=LEFT):
        self.xdotool("mousemove", *map(round, start), "mousedown", button, "mousemove", *map(round, end))
        try:
            self.settle()
            yield
        finally:
            self.xdotool("mouseup", button)
        self.settle()

    def drag(self, start, end, button=LEFT):
        with self.dragging(start, end, button):
            pass

    def pixel_of(self, x, y, lift=0):
        """Where a place on the ground shows, or a point so far above it."""
        return self.ask(f"session.lens.project([{x}, {y}], {lift})[0, :2] * window.scale")

    def herd(self, index):
        return self.pixel_of(*self.ask(f"moment.centres[{index}]"))

    def widget(self, name, across=0.5, down=0.5):
        left, top, right, bottom = self.until(
            f"{name!r} in widgets and np.multiply(widgets[{name!r}], window.scale).tolist()"
        )
        return left + across * (right - left), top + down * (bottom - top)

    def push(self, name):
        self.click(self.widget(name))

    def set_minimised(self, minimised):
        """As a window manager does it."""
        set_property(self.display, int(self.window), "WM_STATE", "WM_STATE", [3 if minimised else 1, 0])
        self.xdotool("windowunmap" if minimised else "windowmap", "--sync", self.window)
        if not minimised:
            self.xdotool("windowfocus", "--sync", self.window)

    def screen(self):
        """The window's pixels, as the X server has them."""
        return np.asarray(ImageGrab.grab((0, 0, *self.ask("window.pixels")), xdisplay=self.display))

    def quit(self):
        self.xdotool("key", "ctrl+q")
        return self.gone()

    def gone(self):
        status = self._process.wait(PATIENCE / 4)
        self._reader.join()
        assert status == 0, "".join(self.output)
        return "".join(self.output)

    def _read(self):
        for line in self._process.stdout:
            if line.startswith("answer "):
                self._answers.put(line.removeprefix("answer "))
            elif line.strip():
                self.output.append(line)
        self._answers.put(None)
