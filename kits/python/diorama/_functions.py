"""Reads a function's name, summary and parameters, so that a plugin says each only once."""

import inspect
import json
from collections.abc import Callable
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from ._faults import Fault
from ._values import Value

JSON_TYPES = {
    NoneType: "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}


def name_of(function: Callable[..., object]) -> str:
    return function.__name__.replace("_", "-")


def summary_of(function: Callable[..., object]) -> str:
    return " ".join((function.__doc__ or "").split())


class Parameters:
    """The parameters of a function or a class, as a JSON Schema made from their annotations."""

    def __init__(self, function: Callable[..., object]) -> None:
        parameters = inspect.signature(function, eval_str=True).parameters.values()
        self.defaults = {it.name: it.default for it in parameters if it.default is not it.empty}
        self.required = [it.name for it in parameters if it.default is it.empty]
        self.schemas = {it.name: _schema(it.annotation) for it in parameters}
        for name, default in self.defaults.items():
            self.schemas[name]["default"] = default

    def to_json(self) -> str:
        schema = {"type": "object", "properties": self.schemas, "required": self.required}
        return json.dumps(schema | {"additionalProperties": False}, default=str)

    def check(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Returns the arguments if they fit."""
        for name in self.required:
            if name not in arguments:
                raise Fault(f"the argument `{name}` is missing")
        for name, value in arguments.items():
            if name not in self.schemas:
                raise Fault(f"there is no parameter `{name}`; there are {list(self.schemas)}")
            if not _fits(value, self.schemas[name]):
                raise Fault(f"`{name}` must be {_in_words(self.schemas[name])}, not {value!r:.80}")
        return arguments


def _schema(annotation: Any) -> dict[str, Any]:
    origin, inner = get_origin(annotation) or annotation, get_args(annotation)
    if annotation in (Any, Value, inspect.Parameter.empty):
        return {}
    if origin is Annotated:
        return _schema(inner[0]) | {"description": str(inner[1])}
    if origin is Literal:
        return {"enum": list(inner)}
    if origin in (Union, UnionType):
        return {"anyOf": [_schema(it) for it in inner]}
    if origin is list and inner:
        return {"type": "array", "items": _schema(inner[0])}
    if origin in JSON_TYPES:
        return {"type": JSON_TYPES[origin]}
    raise TypeError(
        f"a parameter cannot be a {annotation!r}; "
        "use bool, int, float, str, list, dict, Literal, Any or a union of these"
    )


def _fits(value: Any, schema: dict[str, Any]) -> bool:
    found = JSON_TYPES.get(type(value))
    match schema:
        case {"enum": options}:
            return value in options
        case {"anyOf": options}:
            return any(_fits(value, it) for it in options)
        case {"items": items}:
            return found == "array" and all(_fits(it, items) for it in value)
        case {"type": wanted}:
            return found == wanted or (found, wanted) == ("integer", "number")
    return True


def _in_words(schema: dict[str, Any]) -> str:
    match schema:
        case {"enum": options}:
            return f"one of {options}"
        case {"anyOf": options}:
            return " or ".join(map(_in_words, options))
        case {"items": items}:
            return f"an array with each item {_in_words(items)}"
        case {"type": "null"}:
            return "null"
        case {"type": name}:
            return f"an {name}" if name[0] in "aio" else f"a {name}"
    return "anything"
