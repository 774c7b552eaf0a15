"""All that programs and scenarios can lean on, as flat facts. `python -m compat.surface` prints them, to be frozen."""

import dataclasses
import enum
import hashlib
import inspect
import json
import tomllib

import typer
from pydantic import BaseModel

import warherd as wh
from warherd import env
from warherd._cli import build_app
from warherd._scenario import spec
from warherd._scenario.catalogue import built_in_scenarios
from warherd._scenario.kinds import built_in_kinds
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import Formation


def parameters(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name != "self":
            default = "required" if each.default is each.empty else repr(each.default)
            yield f"{name}({each.name})", default if each.kind is each.KEYWORD_ONLY else f"{default}, at {place}"


def python_names():
    offered = {name: getattr(wh, name) for name in wh.__all__}
    for name, thing in (offered | {f"env.{name}": getattr(env, name) for name in env.__all__}).items():
        yield name, "exists"
        if inspect.isfunction(thing) or thing is wh.Battle:
            yield from parameters(name, thing)
        if isinstance(thing, enum.EnumType):
            yield from ((f"{name}.{member.name}", member.value) for member in thing)
        elif inspect.isclass(thing):
            fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
            for member in (member for member in (*fields, *vars(thing)) if not member.startswith("_")):
                yield f"{name}.{member}", "exists"
                if callable(method := getattr(thing, member, None)):
                    yield from parameters(f"{name}.{member}", method)


def flags():
    group = typer.main.get_command(build_app())
    for name, command in {"": group, **group.commands}.items():
        for each in command.params:
            for flag in (*each.opts, *each.secondary_opts):
                if flag.startswith("-"):
                    yield f"{name} {flag}".strip(), "required" if each.required else repr(each.default)


def scenario_keys():
    for table in vars(spec).values():
        if inspect.isclass(table) and issubclass(table, BaseModel):
            for key, field in table.model_fields.items():
                name = table.__name__.removesuffix("Spec").lower()
                yield f"{name}.{key}", "required" if field.is_required() else repr(field.default)


def short_hash(*contents):
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]


def format_1():
    """What a scenario gets without saying so."""
    yield "kinds", sorted(built_in_kinds())
    yield "kinds of format 2", sorted(built_in_kinds(2))
    yield from ((f"kind {name}", stats) for name, stats in built_in_kinds(2).items())
    for name, path in built_in_scenarios().items():
        tables = json.dumps(tomllib.loads(path.read_text(encoding="utf-8")), sort_keys=True).encode()
        yield f"scenario {name}", short_hash(tables, *(image.read_bytes() for image in path.parent.glob(f"{name}.png")))
    for formation in (each.name.lower() for each in Formation):
        herds = [
            {"side": side, "kind": "zombie", "count": 45, "at": at, "formation": formation}
            for side, at in (("red", [-30, 4]), ("blue", [25, 17]))
        ]
        scenario = wh.Scenario.from_dict({"herds": herds})
        with wh.Battle(scenario, device="cpu") as battle:
            drawn_up = short_hash(battle.soldiers().position.astype("<f8").tobytes())
        yield f"formation {formation}", [drawn_up, *compiled_of(scenario).plan.ground.half_size, *scenario.herds]


def surface():
    return {part.__name__: dict(part()) for part in (python_names, flags, scenario_keys, format_1)}


if __name__ == "__main__":
    print(json.dumps(surface(), indent=1))
