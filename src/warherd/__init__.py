"""Mass battles in compute shaders. The same seed gives the same battle on every device."""

from importlib import import_module
from typing import TYPE_CHECKING

from warherd._schema.version import __version__ as __version__

if TYPE_CHECKING:
    from warherd._api.battle import Battle
    from warherd._api.recording import Recording
    from warherd._api.render import render
    from warherd._api.scenario import Scenario
    from warherd._api.view import view
    from warherd._battle.result import Result
    from warherd._battle.soldiers import Soldiers
    from warherd._lab.summary import SweepResult
    from warherd._lab.sweep import sweep
    from warherd._schema.enums import Presence, State
    from warherd._schema.errors import BattleWarning, DeviceError, Error, InputError
    from warherd._storage.verdict import Verdict

__all__ = [
    "Battle",
    "BattleWarning",
    "DeviceError",
    "Error",
    "InputError",
    "Presence",
    "Recording",
    "Result",
    "Scenario",
    "Soldiers",
    "State",
    "SweepResult",
    "Verdict",
    "render",
    "sweep",
    "view",
]

# Names load on first use, so that `warherd --help` pays for neither NumPy nor LLVM.
_HOMES = {
    "Battle": "_api.battle",
    "BattleWarning": "_schema.errors",
    "DeviceError": "_schema.errors",
    "Error": "_schema.errors",
    "InputError": "_schema.errors",
    "Presence": "_schema.enums",
    "Recording": "_api.recording",
    "Result": "_battle.result",
    "Scenario": "_api.scenario",
    "Soldiers": "_battle.soldiers",
    "State": "_schema.enums",
    "SweepResult": "_lab.summary",
    "Verdict": "_storage.verdict",
    "render": "_api.render",
    "sweep": "_lab.sweep",
    "view": "_api.view",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'warherd' has no attribute {name!r}")
        return getattr(import_module(f"warherd.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
