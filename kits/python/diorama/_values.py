"""Python's plain data, to and from the flat atoms of the WIT."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, TypeAlias

from wit_world.imports import types

from ._faults import Fault

MAX_DEPTH = 32

Atoms: TypeAlias = list[types.Atom]


@dataclass(frozen=True)
class Tagged:
    """A value with a tag that says how to read it. Dates and tuples arrive as Python's own."""

    tag: str
    value: "Value"


Value: TypeAlias = (
    bool | int | float | str | date | Tagged | Sequence["Value"] | Mapping[Any, "Value"] | None
)
"""What can pass between a plugin and the host."""


def checked_text(text: object, what: str) -> str:
    """The bindings end the instance if they are given anything but Unicode text for a string."""
    if not isinstance(text, str):
        raise Fault(f"{what} must be a str, not {type(text).__name__}")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Fault(f"{what} has a lone surrogate, which is not Unicode text") from None
    return text


def lower(value: Value) -> Atoms:
    return list(_atoms(value, 0))


def _atoms(value: Value, depth: int) -> Iterator[types.Atom]:
    if depth > MAX_DEPTH:
        raise Fault(f"a value is nested more than {MAX_DEPTH} deep, or holds itself")
    if isinstance(value, tuple):
        value = Tagged("tuple", list(value))
    elif isinstance(value, date) and not isinstance(value, datetime):
        value = Tagged("date", value.isoformat())

    match value:
        case None:
            yield types.Atom_Nothing()
        case bool():
            yield types.Atom_Boolean(value)
        case int():
            if not -(2**63) <= value < 2**63:
                raise Fault("an integer does not fit in 64 bits; give it as a float or a str")
            yield types.Atom_Integer(value)
        case float():
            yield types.Atom_Real(value)
        case str():
            yield types.Atom_Text(checked_text(value, "a value"))
        case Tagged():
            yield types.Atom_Tagged(checked_text(value.tag, "a tag"))
            yield from _atoms(value.value, depth + 1)
        case Mapping():
            yield types.Atom_Mapping(len(value))
            for key, item in value.items():
                yield from _atoms(key, depth + 1)
                yield from _atoms(item, depth + 1)
        case Sequence():
            yield types.Atom_Sequence(len(value))
            for item in value:
                yield from _atoms(item, depth + 1)
        case _:
            raise Fault(
                f"a {type(value).__name__} cannot go to the host; "
                "use None, bool, int, float, str, date, list, tuple or dict"
            )


def lift(atoms: Atoms) -> Any:
    return _take(iter(atoms))


def _take(atoms: Iterator[types.Atom]) -> Any:
    match atom := next(atoms):
        case types.Atom_Nothing():
            return None
        case types.Atom_Sequence(count):
            return [_take(atoms) for _ in range(count)]
        case types.Atom_Mapping(count):
            return {_take(atoms): _take(atoms) for _ in range(count)}
        case types.Atom_Tagged("date"):
            return date.fromisoformat(_take(atoms))
        case types.Atom_Tagged("tuple"):
            return tuple(_take(atoms))
        case types.Atom_Tagged(tag):
            return Tagged(tag, _take(atoms))
        case _:
            return atom.value
