"""A counter, to draw with `widget()` or as a whole world."""

from dataclasses import dataclass

from diorama import Action, Node, Value, surface


@dataclass
class Counter:
    """A count, and a button that adds to it. Returns the count."""

    # The arguments of `widget()`.
    label: str = "Count"
    step: float = 1

    def view(self, count: float) -> tuple[list[Node], Value]:
        nodes = [
            Node("metric", id="count", label=self.label, value=count),
            Node("button", id="add", label="Add"),
        ]
        return nodes, count

    def update(self, count: float, action: Action) -> float:
        if action.target == "add":
            return count + self.step
        return count


Surface = surface.export(Counter, initial=0)
