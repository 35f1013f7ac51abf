"""Large lists, which stay with the host, and the helpers that work on lists of any size.

The translation lets a `_Rows` reach only the functions here, and puts `_whole` around any other use.
"""

from typing import Any as _Any

from .calls import _labelled_last, _picked, _ui_table
from .core import _check, _declared, _identities, _keep, _known
from .host import (
    _host_append,
    _host_check_rows,
    _host_compute,
    _host_identify,
    _host_is_under_press,
    _host_keep_rows,
    _host_pick,
    _host_read,
    _host_selection,
    _host_table,
    _host_take_over,
)

_large: dict[str, _Any] = {}
# For each large list, the Python objects of those rows that the program has seen, by row id.
_seen: dict[str, dict[int, _Any]] = {}


class _Rows:
    """A large list or, with a selection, some of its rows."""

    def __init__(self, name: str, selection: _Any) -> None:
        self.name = name
        self.selection = selection
        self.items: _Any = None
        # For a whole list of flat records: its rows as they were read, and a copy of each. While the
        # rows equal their copies, the host's list is still the one to ask, and nothing need go back.
        self.read: _Any = None
        self.copies: _Any = None
        self.is_taken_over = False


def _large_state(name: str) -> _Rows:
    _large[name] = _Rows(name, None)
    _seen[name] = {}
    _declared.add(name)
    return _large[name]  # type: ignore[no-any-return]


def _whole(rows: _Any) -> _Any:
    if not isinstance(rows, _Rows):
        return rows
    if rows.items is None:
        ids, fresh, are_flat = _host_read(rows.name, rows.selection)
        seen = _seen[rows.name]
        rows.items = [seen.setdefault(row_id, row) for row_id, row in zip(ids, fresh)]
        rows.read = list(rows.items)
        _host_identify(rows.name, _identities(rows.items))
        if rows.selection is None and are_flat:
            rows.copies = [row.copy() for row in fresh]
        elif rows.selection is None:
            _take_over(rows)
    return rows.items


def _take_over(rows: _Rows) -> None:
    """From here on, a large list is kept as a small one is."""
    rows.is_taken_over = True
    _host_take_over(rows.name, id(rows.items), _identities(rows.read))


def _is_as_stored(rows: _Rows) -> bool:
    """Whether the host's form of a whole list has all that the program did to it."""
    if rows.items is None:
        seen = _seen[rows.name]
        return not (seen and _host_check_rows(rows.name, list(seen), list(seen.values())))
    if not rows.is_taken_over and rows.items != rows.copies:
        _take_over(rows)
    return not rows.is_taken_over


def _selection(rows: _Any) -> _Any:
    """The host's selection for these rows, unless Python holds a newer form of them."""
    if not isinstance(rows, _Rows) or (rows.selection and rows.items is not None):
        return None
    return (
        (rows.selection or _host_selection(rows.name)) if _is_as_stored(_large[rows.name]) else None
    )


def _keep_large(name: str, value: _Any) -> None:
    rows = _large[name]
    if value is rows and rows.items is None:
        seen = list(_seen[name].values())
        for position in _host_keep_rows(name, list(_seen[name]), seen):
            _check(name, seen[position])
    elif _whole(value) is _whole(rows) and _is_as_stored(rows):
        _host_keep_rows(name, [], [])
    else:
        if not rows.is_taken_over:
            _take_over(rows)
        value = _whole(value)
        same = {id(row) for row, copy in zip(rows.read, rows.copies or []) if row == copy}
        sparse = (
            [... if id(it) in same else it for it in value] if isinstance(value, list) else None
        )
        _keep(name, value, sparse)


def _append(rows: _Any, row: _Any) -> None:
    is_list = isinstance(rows, _Rows) and rows.selection is None
    if is_list and (rows.items is None or (not rows.is_taken_over and _is_flat(row))):
        _check(rows.name, row)
        _seen[rows.name][_host_append(rows.name, row)] = row
        if rows.items is None:
            return
        rows.read.append(row)
        rows.copies.append(row.copy())
    _whole(rows).append(row)


def _is_flat(row: _Any) -> bool:
    return type(row) is dict and not any(
        isinstance(it, (list, dict, set, tuple)) for it in row.values()
    )


def _length(rows: _Any) -> _Any:
    if isinstance(rows, _Rows) and rows.items is None:
        return (rows.selection or _host_selection(rows.name))[1]
    return len(_whole(rows))


def _has_rows(rows: _Any) -> _Any:
    return _length(rows) if isinstance(rows, _Rows) else _known(rows)


def _slice(rows: _Any, start: _Any, end: _Any) -> _Any:
    if _selection(rows) and all(it is None or isinstance(it, int) for it in (start, end)):
        return _select(rows, ["slice", start, end])
    return _whole(rows)[start:end]


def _row_at(rows: _Any, index: _Any) -> _Any:
    if isinstance(rows, _Rows) and rows.items is None and isinstance(index, int):
        count = _length(rows)
        if -count <= index < count:
            selection = rows.selection or _host_selection(rows.name)
            row = _host_pick(selection, ["slice", index % count, index % count + 1])
            return _whole(_Rows(rows.name, row))[0]
    return _whole(rows)[index]


def _select(rows: _Any, query: list[_Any]) -> _Any:
    selection = _selection(rows)
    if selection:
        return _Rows(rows.name, _host_pick(selection, query))
    if isinstance(rows, str):
        raise TypeError("the rows come first, and must be a list")
    items = list(_whole(rows))
    return _picked(items, _host_pick(items, query))


def _compute(rows: _Any, query: list[_Any]) -> _Any:
    return _host_compute(_selection(rows) or list(_whole(rows)), query)


def _pushed(rows: _Any, native: _Any, in_python: _Any) -> _Any:
    """A comprehension, worked out by the host wherever that gives the same result."""
    if _selection(rows):
        try:
            return native(rows)
        except Exception:  # noqa: BLE001 - Python then gives the result, or raises its own error.
            return in_python(_whole(rows))
    return in_python(_whole(rows))


def _large_table(*given: _Any, **named: _Any) -> _Any:
    rows, *others = _labelled_last(given, named)
    selection = None if _host_is_under_press() else _selection(rows)
    fields = selection and _host_compute(selection, ["columns"])
    if not fields:
        return _ui_table(_whole(rows), *others, **named)
    ids = _host_table(None, *others, _list=rows.name, _rows=selection, _fields=fields, **named)
    if ids is None:
        return None
    picked = _whole(_select(rows, ["ids", ids if isinstance(ids, list) else [ids]]))
    return picked if isinstance(ids, list) else (picked[0] if picked else None)


def _ui_where(rows: _Any, *test: _Any, **equal: _Any) -> _Any:
    if len(test) not in (0, 2, 3):
        raise TypeError('write where(rows, "amount", ">", 5) or where(rows, kind="Food")')
    if test:
        rows = _select(rows, ["where", test[0], test[1] if len(test) == 3 else "==", test[-1]])
    for field, value in equal.items():
        rows = _select(rows, ["where", field, "==", value])
    return rows


def _ui_search(rows: _Any, text: _Any) -> _Any:
    return _select(rows, ["search", str(text)])


def _ui_order(rows: _Any, field: str, descending: _Any = False) -> _Any:
    return _select(rows, ["order", field, bool(descending)])


def _measure(how: str, rows: _Any, field: _Any) -> _Any:
    if field is None:
        rows, field = [{"value": number} for number in _whole(rows)], "value"
    return _compute(rows, ["measure", how, field])


def _ui_total(rows: _Any, field: _Any = None) -> _Any:
    return _measure("total", rows, field)


def _ui_average(rows: _Any, field: _Any = None) -> _Any:
    return _measure("average", rows, field)


def _ui_group(
    rows: _Any, by: str, field: _Any = None, how: _Any = None, period: _Any = None
) -> _Any:
    return _compute(rows, ["group", by, period, how, field])


def _ui_column(rows: _Any, field: str) -> _Any:
    return _compute(rows, ["column", field])


def _ui_distinct(rows: _Any, field: str) -> _Any:
    return _compute(rows, ["distinct", field])
