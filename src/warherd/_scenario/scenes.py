"""A scene changes no battle, so one that has begun can be filmed under another."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from warherd._scenario.checking import checked, plain_data
from warherd._scenario.spec import SceneSpec
from warherd._schema.scenery import Scene

Values = Mapping[str, Any]


def scene_values(values: Values | None) -> tuple[Values, Values | None]:
    """The settings of the scene, by their own keys; and the others."""
    if not isinstance(values, Mapping):
        return {}, values
    keys = {f"scene.{key}": key for key in SceneSpec.model_fields}
    others = {key: value for key, value in values.items() if key not in keys}
    return {keys[key]: value for key, value in values.items() if key in keys}, others


def changed_scene(scene: Scene, values: Values) -> Scene:
    return Scene(**dict(checked(SceneSpec, plain_data({**asdict(scene), **values}), ["scene"])))
