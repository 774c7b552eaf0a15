"""A disk that fills during a film."""

import errno
import os
import sys
import tempfile
from contextlib import contextmanager

import numpy as np
import pytest

import warherd as wh
from warherd._film import encoder
from warherd._support.files import replacing

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
FULL = os.strerror(errno.ENOSPC)


def film(path):
    with pytest.raises(wh.Error) as refusal, encoder.encoding(path, (64, 36), 20, hurried=True) as write:
        write(np.zeros((36, 64, 4), np.uint8))
    return str(refusal.value)


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "a.png"])
def test_a_full_disk_names_the_film_and_not_its_temporary_file(tmp_path, monkeypatch, name):
    @contextmanager
    def on_a_full_disk(path):
        with replacing(path) as temporary:
            temporary.symlink_to("/dev/full")
            yield temporary

    monkeypatch.setattr(encoder, "replacing", on_a_full_disk)
    message = film(tmp_path / name)
    assert message.startswith(f"{tmp_path / name}: ") and message.endswith(f": {FULL}") and ".part" not in message
    assert not list(tmp_path.iterdir())


def test_a_gif_says_when_it_is_the_temporary_folder_that_is_full(tmp_path, monkeypatch):
    (scratch := tmp_path / "other disk" / "frames").mkdir(parents=True)
    (scratch / "frames.nut").symlink_to("/dev/full")
    monkeypatch.setattr(tempfile, "mkdtemp", lambda *_, **__: str(scratch))
    path = tmp_path / "a.gif"
    assert film(path) == f"{path}: ffmpeg could not write its frames in {scratch.parent}: {FULL}"
    assert not path.exists()
