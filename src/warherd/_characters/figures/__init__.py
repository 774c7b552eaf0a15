"""The built-in figures, authored in figure space: a file for each, with its shape and then its clips."""

import importlib

from warherd._characters.model import Model


def built_in_model(name: str) -> Model:
    model: Model = importlib.import_module(f"{__name__}.{name}").model()
    return model
