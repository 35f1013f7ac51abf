"""State, loops, blocks and errors."""

import datetime as _datetime
from typing import Any as _Any

from .host import (
    _host_declare,
    _host_enter,
    _host_enter_block,
    _host_enter_row,
    _host_failed,
    _host_keep,
    _host_leave,
    _host_leave_block,
    _host_leave_row,
    _host_refuse,
    _host_stored,
    _host_wrote,
)

_declared: set[str] = set()
# Rows are known by `id()`, which a freed row could pass on to a new one.
_held: list[list[_Any]] = []
_raised_in_block: list[BaseException] = []
_watched: dict[str, _Any] = {}

# A program may have an `id` of its own.
_id = id

_CROSSING = (str, int, float, list, dict, tuple, _datetime.date, _datetime.datetime, _datetime.time)
_LOOKALIKES = ("Counter", "defaultdict", "deque", "OrderedDict")


class _Unknown:
    """Stands for what a failed statement would have assigned, so that no stale value shows."""

    def __repr__(self) -> str:
        raise TypeError("_Unknown")

    def __eq__(self, other: object) -> bool:
        raise TypeError("_Unknown")


_UNKNOWN = _Unknown()


class _Layout:
    def __init__(self, index: int) -> None:
        self.index = index

    def __enter__(self) -> _Any:
        _host_enter(self.index)
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        _host_leave(self.index)


class _Row:
    """One turn of a loop. `lists` names what the loop runs over; `items` are its variables."""

    def __init__(self, lists: str, *items: _Any) -> None:
        _host_enter_row(lists, items, [id(item) for item in items])

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        _host_leave_row()


class _Block:
    """The statements under `if button(...)`."""

    def __init__(self, number: int) -> None:
        self.is_pressed = _host_enter_block(number)

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        _host_leave_block()
        if self.is_pressed and error is not None:
            _raised_in_block.append(error)


def _in_row(draw: _Any, lists: str, *items: _Any) -> _Any:
    with _Row(lists, *items):
        return draw()


def _sequences(item: _Any) -> list[_Any]:
    """An item that a loop takes apart, and those of its parts that are taken apart in turn."""
    parts = [item, *item] if isinstance(item, tuple) else [item]
    return [part for part in parts if isinstance(part, (list, tuple))]


def _item_at(items: _Any, index: int) -> _Any:
    is_row = isinstance(items, list) and isinstance(index, int) and 0 <= index < len(items)
    return items[index] if is_row else index


def _failed(line: int, error: Exception) -> None:
    in_block = any(error is raised for raised in _raised_in_block)
    _host_failed(line, type(error).__name__, str(error), in_block)


def _plain(value: _Any) -> _Any:
    """Only plain data reaches Rust whole: ranges, views and iterators become lists."""
    if value is None or value is _UNKNOWN or isinstance(value, _CROSSING):
        return value
    try:
        return list(value)
    except TypeError:
        return value if type(value).__name__ == "Decimal" else str(value)


def _known(value: _Any) -> _Any:
    if value is _UNKNOWN:
        raise TypeError("_Unknown")
    return value


def _identities(value: _Any) -> list[int]:
    return [id(row) for row in value] if isinstance(value, list) else []


def _state(name: str, by_chance: bool, initial: _Any) -> _Any:
    stored = _host_stored(name)
    value = stored[0] if stored else initial()
    _host_declare(name, by_chance, None if stored else value, id(value), _identities(value))
    _declared.add(name)
    if isinstance(value, list):
        _held.append(list(value))
    return value


def _check(name: str, value: _Any) -> None:
    """Monty hands these types to Rust as plain lists and dicts, so they are caught here."""
    kind = type(value).__name__.split(".")[-1]
    if kind in _LOOKALIKES:
        _host_refuse(name, kind)
    elif isinstance(value, (dict, list, tuple)):
        for part in value.values() if isinstance(value, dict) else value:
            _check(name, part)


def _keep(name: str, value: _Any, sparse: _Any = None) -> None:
    """`sparse` is a list with `...` for each row that is known to be as it was."""
    written_rows = _host_keep(name, sparse or value, _identities(value))
    if written_rows is None:
        return
    for part in [value[index] for index in written_rows] if isinstance(value, list) else [value]:
        _check(name, part)


def _watch(statement: int, name: str, value: _Any) -> None:
    current = repr(value)
    if _watched.get(name, current) != current:
        _host_wrote(statement)
    _watched[name] = current


def _watch_length(statement: int, name: str, value: _Any) -> None:
    current = len(value) if isinstance(value, (list, dict)) else 0
    if current < _watched.get(name, 0):
        _host_wrote(statement)
    _watched[name] = current


def _sum(terms: _Any) -> _Any:
    """A sum that is within its own rounding error of a whole number of cents is that number."""
    terms = list(terms)
    total = sum(terms)
    if type(total) is not float or total - total != 0:
        return total
    from math import fsum

    exact = fsum(terms)
    cents = round(exact, 2) + 0.0
    return cents if abs(exact - cents) <= fsum(map(abs, terms)) * 2.0**-52 else exact


def _sum_cells(cells: _Any) -> _Any:
    return _sum([cell for cell in cells if cell is not None])


def _by_key(choose: _Any, items: _Any, key: _Any, **named: _Any) -> _Any:
    """`sorted`, `max` or `min`, with the keys worked out first: a callback cannot call into Rust."""
    items = list(items)
    keys = [key(item) for item in items]
    if not items:
        return choose(items, **named)
    chosen = choose(range(len(items)), key=lambda at: keys[at], **named)
    return [items[at] for at in chosen] if isinstance(chosen, list) else items[chosen]


def _next(items: _Any, *default: _Any) -> _Any:
    """Monty makes a list of a generator expression."""
    return next(iter(items), *default)


def _delete(items: _Any, key: _Any) -> None:
    items.pop(key)


def _remove(items: _Any, item: _Any) -> _Any:
    """Among equal rows, removes the very one that was given."""
    if isinstance(items, list):
        for index, row in enumerate(items):
            if row is item:
                items.pop(index)
                return None
    return items.remove(item)
