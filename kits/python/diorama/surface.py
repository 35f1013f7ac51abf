"""The short way to write a surface: a view of one value, and what an action does to that value.

It serves as a widget and as a whole world. Keep nothing between calls but that value: the host
replays old actions and expects the same results.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar

from wit_world import exports
from wit_world.exports.surface import Moment, Outcome, Variable
from wit_world.imports import storage, types

from ._faults import Fault, faulting
from ._functions import Parameters, summary_of
from ._tree import Action, Node, lift_action, lower_tree
from ._values import Value, lift, lower

__all__ = ["Widget", "export"]

SLOT = "state"

State = TypeVar("State", bound=Value)
Slots: TypeAlias = list[tuple[str, storage.Slot]]


class Widget(Protocol[State]):
    """A class whose docstring is the widget's summary, and whose fields are its parameters."""

    def view(self, state: State, /) -> tuple[Sequence[Node], Value]:
        """The nodes to show, each with an id of its own, and what `widget()` returns."""

    def update(self, state: State, action: Action, /) -> State:
        """The state after an action on one of those nodes."""


def export(widget: Callable[..., Widget[State]], initial: Value) -> Callable[[], exports.Surface]:
    """What app.py must name `Surface`. The state is `initial` until the first action."""
    return lambda: _Surface(widget, initial)


class _Surface(exports.Surface):
    def __init__(self, widget: Callable[..., Widget[Any]], initial: Value) -> None:
        self.widget = widget
        self.initial = storage.Slot_Single(lower(initial))
        self.parameters = Parameters(widget)
        if self.parameters.required:
            raise TypeError(f"a widget needs defaults for {self.parameters.required}")

    def describe(self) -> list[types.Function]:
        defaults = ", ".join(
            f"{name}={json.dumps(it, ensure_ascii=False) if isinstance(it, str) else repr(it)}"
            for name, it in self.parameters.defaults.items()
        )
        return [types.Function("Widgets", f"widget({defaults})", summary_of(self.widget))]

    @faulting
    def render(self, program: str, state: Slots, moment: Moment) -> list[types.Node]:
        return _draw(self._widget_for(program), self._stored(state))

    def variables(self, program: str, state: Slots, moment: Moment) -> list[Variable]:
        return [Variable(SLOT, self.initial, fields=[])]

    def adopt(self, program: str, state: Slots, moment: Moment) -> Outcome:
        return Outcome([], self.render(program, state, moment))

    @faulting
    def handle(self, program: str, state: Slots, moment: Moment, action: types.Action) -> Outcome:
        widget = self._widget_for(program)
        atoms = lower(widget.update(self._stored(state), lift_action(action)))
        # Drawn from what is stored, so that the next `render` gives the same tree.
        tree = _draw(widget, lift(atoms))
        return Outcome([storage.Change(SLOT, storage.Operation_Put(atoms))], tree)

    def _widget_for(self, program: str) -> Widget[Any]:
        try:
            arguments = json.loads(program)
        except ValueError:
            arguments = None
        if not isinstance(arguments, dict):
            raise Fault("the program must be a JSON object of arguments")
        return self.widget(**self.parameters.check(arguments))

    def _stored(self, state: Slots) -> Any:
        slot = dict(state).get(SLOT)
        return lift((slot if isinstance(slot, storage.Slot_Single) else self.initial).value)


def _draw(widget: Widget[Any], state: Any) -> list[types.Node]:
    nodes, value = widget.view(state)
    return lower_tree(Node("world", "world", value=value, children=nodes))
