"""What a translated program runs on. Names that start with `_host_` are calls into Rust."""

import datetime as _datetime
from typing import Any as _Any

# The state variables whose final values this pass should report.
_wanted: list[str]

_host_card: _Any
_host_columns: _Any
_host_date: _Any
_host_declare: _Any
_host_enter: _Any
_host_enter_block: _Any
_host_enter_row: _Any
_host_failed: _Any
_host_keep: _Any
_host_leave: _Any
_host_leave_block: _Any
_host_leave_row: _Any
_host_refuse: _Any
_host_select: _Any
_host_stored: _Any
_host_tabs: _Any
_host_wrote: _Any

_declared: set[str] = set()
# Rows are known by `id()`, which a freed row could pass on to a new one.
_held: list[list[_Any]] = []
_raised_in_block: list[BaseException] = []
_watched: dict[str, _Any] = {}

_CROSSING = (str, int, float, list, dict, tuple, _datetime.date, _datetime.datetime)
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
        _host_leave()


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
    _host_declare(name, by_chance, None if stored else value, _identities(value))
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


def _keep(name: str, value: _Any) -> None:
    written_rows = _host_keep(name, value, _identities(value))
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


def _ui_tabs(*given: _Any, **named: _Any) -> list[_Layout]:
    return [_Layout(index) for index in _host_tabs(*given, **named)]


def _ui_columns(*given: _Any, **named: _Any) -> list[_Layout]:
    return [_Layout(index) for index in _host_columns(*given, **named)]


def _ui_card(*given: _Any, **named: _Any) -> _Layout:
    return _Layout(_host_card(*given, **named))


def _ui_select(label: _Any, options: _Any, *given: _Any, **named: _Any) -> _Any:
    choices = list(options)
    index = _host_select(label, choices, *given, **named)
    return None if index is None else choices[index]


def _ui_date(*given: _Any, **named: _Any) -> _Any:
    if "year" in named or (given and isinstance(given[0], int)):
        return _datetime.date(*given, **named)
    return _host_date(*given, _today=_ui_today(), **named)


def _ui_today() -> _datetime.date:
    return _datetime.date.today()


def _ui_now() -> _datetime.datetime:
    return _datetime.datetime.now()
