"""Keeping what is written from taking the place of what a scenario is made from."""

import os
from collections.abc import Iterable
from contextlib import suppress

from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema.errors import InputError
from warherd._support.files import check_outputs


def check_outputs_of(scenario: Scenario, outputs: Iterable[str | os.PathLike[str] | None]) -> None:
    """As `check_outputs`, with the scenario's file, stat sheet, heightmap, models and textures as the inputs."""
    paths = [path for path in outputs if path is not None]
    inputs = compiled_of(scenario).files()
    check_outputs(paths, inputs=inputs)
    if not any(map(os.path.exists, paths)):
        return
    for model in compiled_of(scenario).model_files():
        from warherd._characters.gltf.container import referenced_files

        with suppress(InputError):  # a battle can be fought with a model that cannot be read
            inputs += (model.parent / name for name in referenced_files(model))
    check_outputs(paths, inputs=inputs)
