"""Makes functions into tools. The function `count_words` is the tool `count-words`.

Its docstring is the summary, and its annotations are the schema that arguments are checked against.
`Annotated[str, "words"]` describes a parameter.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from wit_world import exports
from wit_world.exports.tool import Description, Effect

from ._faults import Fault, faulting
from ._functions import Parameters, name_of, summary_of
from ._values import Atoms, Value, lift, lower

__all__ = ["export", "irreversible", "read_only", "reversible"]

Function = TypeVar("Function", bound=Callable[..., Value])


@dataclass
class _Entry:
    function: Callable[..., Value]
    parameters: Parameters
    effect: Effect
    reverse: Callable[..., None] | None


_tools: dict[str, _Entry] = {}


def read_only(function: Function) -> Function:
    """Decorates a tool that changes nothing."""
    return _add(function, Effect.READ_ONLY)


def reversible(reverse: Callable[..., None]) -> Callable[[Function], Function]:
    """Decorates a tool whose calls `reverse(returned, **arguments)` takes back."""
    return lambda function: _add(function, Effect.REVERSIBLE, reverse)


def irreversible(function: Function) -> Function:
    """Decorates a tool whose changes cannot be taken back."""
    return _add(function, Effect.IRREVERSIBLE)


def export() -> Callable[[], exports.Tool]:
    """What app.py must name `Tool`."""
    return _Tool


def _add(
    function: Function, effect: Effect, reverse: Callable[..., None] | None = None
) -> Function:
    name = name_of(function)
    if name in _tools:
        raise ValueError(f"there are two tools named `{name}`")
    _tools[name] = _Entry(function, Parameters(function), effect, reverse)
    return function


def _find(name: str) -> _Entry:
    if name not in _tools:
        raise Fault(f"there is no tool `{name}`; there are {list(_tools)}")
    return _tools[name]


class _Tool(exports.Tool):
    def describe(self) -> list[Description]:
        return [
            Description(name, summary_of(it.function), it.parameters.to_json(), it.effect)
            for name, it in _tools.items()
        ]

    @faulting
    def call(self, name: str, arguments: Atoms) -> Atoms:
        tool = _find(name)
        return lower(tool.function(**tool.parameters.check(lift(arguments))))

    @faulting
    def reverse(self, name: str, arguments: Atoms, returned: Atoms) -> None:
        tool = _find(name)
        if tool.reverse is None:
            raise Fault(f"a call of `{name}` cannot be taken back")
        tool.reverse(lift(returned), **(tool.parameters.defaults | lift(arguments)))
