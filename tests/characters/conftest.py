import pytest

from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu


@pytest.fixture(scope="session")
def gpu():
    return open_gpu(adapter_for_drawing("gpu"))


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WARHERD_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
