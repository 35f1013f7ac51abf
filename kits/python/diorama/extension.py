"""Makes functions into commands, hooks and timers. `count_all` is the command `count-all`.

The host may drop the instance between any two calls, so keep what must last in `own_data`.
These are the events and their details. An interceptor may change the entry with a star.

- `action`: `world`, `target`, `role`, `label`, `value`*
- `request`: `words`*
- `program`: `source`*
- `tool`: `plugin`, `name`, `arguments`*
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypeVar

from wit_world import exports
from wit_world.exports import extension as wit
from wit_world.imports import types

from ._faults import Fault, explain, faulting
from ._functions import name_of
from ._tree import Action, Node, lift_tree, lower_action
from ._values import Atoms, Value, checked_text, lift, lower

__all__ = ["Answer", "Details", "command", "export", "interceptor", "observer", "timer"]


@dataclass(frozen=True)
class Answer:
    """A message for the user, and actions on the open world: all are done, or none."""

    message: str | None = None
    actions: Sequence[Action] = ()


Event: TypeAlias = Literal["action", "request", "program", "tool"]
Details: TypeAlias = dict[str, Any]

Command = TypeVar("Command", bound=Callable[[Node | None], Answer | str | None])
Observer = TypeVar("Observer", bound=Callable[[Details], None])
Interceptor = TypeVar("Interceptor", bound=Callable[[Details], Value])
Timer = TypeVar("Timer", bound=Callable[[], None])
Function = TypeVar("Function", bound=Callable[..., Any])

_contributions = wit.Contributions(commands=[], hooks=[], timers=[], skills=[])
_functions: dict[tuple[str, str], Callable[..., Any]] = {}


def command(title: str) -> Callable[[Command], Command]:
    """Decorates a command. It gets the open world's tree, if any, and may return a message."""

    def decorate(function: Command) -> Command:
        _contributions.commands.append(wit.Command(name_of(function), title))
        return _add("command", name_of(function), function)

    return decorate


def observer(event: Event) -> Callable[[Observer], Observer]:
    """Decorates the function that gets the event's details once it has happened."""
    _contributions.hooks.append(wit.Hook(event, None))
    return lambda function: _add("observer", event, function)


def interceptor(event: Event, order: int = 0) -> Callable[[Interceptor], Interceptor]:
    """Decorates the function that gets the event's details first. The lowest order goes first.

    It returns a new value for the starred entry, or None to leave that. A `Fault` stops the event.
    """
    _contributions.hooks.append(wit.Hook(event, order))
    return lambda function: _add("interceptor", event, function)


def timer(milliseconds: int) -> Callable[[Timer], Timer]:
    """Decorates a function that runs this often while a window is open."""

    def decorate(function: Timer) -> Timer:
        _contributions.timers.append(wit.Timer(name_of(function), milliseconds))
        return _add("timer", name_of(function), function)

    return decorate


def export(skills: Sequence[str] = ()) -> Callable[[], exports.Extension]:
    """What app.py must name `Extension`. Each skill is the text of a skill file."""
    _contributions.skills = list(skills)
    return _Extension


def _add(kind: str, name: str, function: Function) -> Function:
    if (kind, name) in _functions:
        raise ValueError(f"the {kind} `{name}` is defined twice")
    _functions[kind, name] = function
    return function


def _find(kind: str, name: str) -> Callable[..., Any]:
    if (kind, name) not in _functions:
        known = [other for its_kind, other in _functions if its_kind == kind]
        raise Fault(f"there is no {kind} `{name}`; there are {known}")
    return _functions[kind, name]


class _Extension(exports.Extension):
    def start(self) -> wit.Contributions:
        return _contributions

    @faulting
    def run(self, name: str, shown: list[types.Node] | None) -> wit.Answer:
        answer = _find("command", name)(lift_tree(shown) if shown else None)
        if not isinstance(answer, Answer):
            answer = Answer(answer)
        message = None if answer.message is None else checked_text(answer.message, "a message")
        return wit.Answer(message, [lower_action(it) for it in answer.actions])

    @faulting
    def tick(self, name: str) -> None:
        _find("timer", name)()

    def observe(self, event: str, details: Atoms) -> None:
        try:
            _find("observer", event)(lift(details))
        except Exception as error:  # noqa: BLE001
            # An observer has no result, so the log is the only place to say it.
            print(f"the observer of `{event}` failed: {explain(error)}", file=sys.stderr)

    def intercept(self, event: str, details: Atoms) -> wit.Verdict:
        try:
            changed = _find("interceptor", event)(lift(details))
            return wit.Verdict_Proceed() if changed is None else wit.Verdict_Change(lower(changed))
        except Exception as error:  # noqa: BLE001
            return wit.Verdict_Refuse(explain(error))
