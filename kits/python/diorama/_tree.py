"""Nested nodes and the actions on them, to and from the flat records of the WIT."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from wit_world.imports import types

from ._values import Value, checked_text, lift, lower


class Node:
    """An element of an interface. Further keywords are its properties, such as a slider's `min`.

    Diorama's docs/tree.md lists the roles. An id is unique in its tree, and has no `=`.
    """

    def __init__(
        self,
        role: str,
        id: str,
        label: str = "",
        value: Value = None,
        children: Iterable["Node"] = (),
        **properties: Value,
    ) -> None:
        self.role = role
        self.id = id
        self.label = label
        self.value: Any = value
        self.children = list(children)
        self.properties: dict[str, Any] = properties

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in reading order."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Action:
    """What is done to the control with the id `target`. A press of a button has no value."""

    target: str
    value: Any = None


def lower_tree(root: Node) -> list[types.Node]:
    flat: list[types.Node] = []

    def add(node: Node, parent: int) -> None:
        index = len(flat)
        properties = node.properties.items()
        flat.append(
            types.Node(
                parent,
                checked_text(node.id, "a node's id"),
                checked_text(node.role, f"the role of `{node.id}`"),
                checked_text(node.label, f"the label of `{node.id}`"),
                lower(node.value),
                [
                    types.Property(checked_text(name, "a property's name"), lower(value))
                    for name, value in properties
                    if value is not None
                ],
            )
        )
        for child in node.children:
            add(child, index)

    add(root, 0)
    return flat


def lift_tree(flat: list[types.Node]) -> Node:
    nodes: list[Node] = []
    for record in flat:
        node = Node(record.role, record.id, record.label, lift(record.value))
        node.properties = {it.name: lift(it.value) for it in record.properties}
        if nodes:
            nodes[record.parent].children.append(node)
        nodes.append(node)
    return nodes[0]


def lower_action(action: Action) -> types.Action:
    value = None if action.value is None else lower(action.value)
    return types.Action(checked_text(action.target, "an action's target"), value)


def lift_action(action: types.Action) -> Action:
    return Action(action.target, None if action.value is None else lift(action.value))
