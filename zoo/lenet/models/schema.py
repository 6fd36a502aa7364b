"""Builds nested dataclasses from parsed JSON, and checks every type on the way."""

import dataclasses
import math
import types
from typing import Any, Literal, TypeVar, cast, get_args, get_origin

T = TypeVar("T")


def parse(kind: type[T], value: object) -> T:
    """Unknown keys are ignored, so that a later release may add some. Raises ValueError."""
    return cast(T, _parse(kind, value, "the top level"))


def _parse(kind: Any, value: object, key: str) -> object:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is types.UnionType:  # Only ever `X | None`.
        return None if value is None else _parse(arguments[0], value, key)
    if isinstance(value, dict) and isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = {}
        for field in dataclasses.fields(kind):
            if field.name in value:
                fields[field.name] = _parse(field.type, value[field.name], field.name)
            elif field.default is field.default_factory is dataclasses.MISSING:
                raise ValueError(f"{field.name} is missing")
        return kind(**fields)
    if origin is dict and isinstance(value, dict):
        return {name: _parse(arguments[1], item, name) for name, item in value.items()}
    if origin is tuple and isinstance(value, list):
        return tuple(_parse(arguments[0], item, key) for item in value)
    if kind is float:
        if type(value) in (int, float) and math.isfinite(cast(float, value)):
            return value
    elif kind is Any or type(value) is kind or (origin is Literal and value in arguments):
        return value
    raise ValueError(f"{key} has a wrong value")
