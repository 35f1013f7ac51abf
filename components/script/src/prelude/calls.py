"""The functions of a program that take or return more than plain data."""

import datetime as _datetime
from typing import Any as _Any

from .core import _identities, _known, _Layout
from .host import (
    _host_canvas,
    _host_card,
    _host_columns,
    _host_date,
    _host_dialog,
    _host_draw_circle,
    _host_draw_line,
    _host_draw_path,
    _host_draw_rect,
    _host_draw_text,
    _host_expander,
    _host_form,
    _host_grid,
    _host_leave,
    _host_metric,
    _host_multiselect,
    _host_page,
    _host_radio,
    _host_require,
    _host_select,
    _host_sidebar,
    _host_table,
    _host_tabs,
    _host_time,
)


class _Page:
    """A page is entered by the call that names it, so that it also works without `with`."""

    def __init__(self, index: int) -> None:
        self.index = index

    def __enter__(self) -> _Any:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        _host_leave(self.index)


class _Canvas:
    def __init__(self, index: int, kind: str, event: _Any) -> None:
        self.index = index
        self.click = event if kind == "click" else None
        self.right_click = event if kind == "right_click" else None
        self.drag = event if kind == "drag" else None
        self.release = event if kind == "release" else None
        self.key = event if kind == "key" else None

    def __enter__(self) -> _Any:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        pass

    def rect(self, *given: _Any, **named: _Any) -> None:
        _host_draw_rect(*given, _canvas=self.index, **named)

    def circle(self, *given: _Any, **named: _Any) -> None:
        _host_draw_circle(*given, _canvas=self.index, **named)

    def line(self, *given: _Any, **named: _Any) -> None:
        _host_draw_line(*given, _canvas=self.index, **named)

    def path(self, *given: _Any, **named: _Any) -> None:
        _host_draw_path(*given, _canvas=self.index, **named)

    def text(self, *given: _Any, **named: _Any) -> None:
        _host_draw_text(*given, _canvas=self.index, **named)


def _canvas(events: list[str], *given: _Any, **named: _Any) -> _Canvas:
    return _Canvas(*_host_canvas(*given, _events=events, **named))


def _ui_tabs(*given: _Any, **named: _Any) -> list[_Layout]:
    return [_Layout(index) for index in _host_tabs(*given, **named)]


def _ui_columns(*given: _Any, **named: _Any) -> list[_Layout]:
    return [_Layout(index) for index in _host_columns(*given, **named)]


def _ui_card(*given: _Any, **named: _Any) -> _Layout:
    return _Layout(_host_card(*given, **named))


def _ui_grid(*given: _Any, **named: _Any) -> _Layout:
    return _Layout(_host_grid(*given, **named))


def _ui_sidebar(*given: _Any, **named: _Any) -> _Layout:
    return _Layout(_host_sidebar(*given, **named))


def _ui_expander(*given: _Any, **named: _Any) -> _Layout:
    return _Layout(_host_expander(*given, **named))


def _ui_form(*given: _Any, **named: _Any) -> _Layout:
    return _Layout(_host_form(*given, **named))


def _ui_dialog(*given: _Any, **named: _Any) -> _Layout:
    return _Layout(_host_dialog(*given, **named))


def _ui_page(*given: _Any, **named: _Any) -> _Page:
    return _Page(_host_page(*given, **named))


def _chosen(draw: _Any, label: _Any, options: _Any, *given: _Any, **named: _Any) -> _Any:
    choices = list(options)
    return _picked(choices, draw(label, choices, *given, **named))


def _picked(items: list[_Any], positions: _Any) -> _Any:
    """Rust answers with positions, so that the program gets the very objects that it gave."""
    if isinstance(positions, list):
        return [items[position] for position in positions]
    return None if positions is None else items[positions]


def _ui_select(*given: _Any, **named: _Any) -> _Any:
    return _chosen(_host_select, *given, **named)


def _ui_radio(*given: _Any, **named: _Any) -> _Any:
    return _chosen(_host_radio, *given, **named)


def _ui_multiselect(*given: _Any, **named: _Any) -> _Any:
    return _chosen(_host_multiselect, *given, **named)


def _labelled_last(given: tuple[_Any, ...], named: dict[str, _Any]) -> tuple[_Any, ...]:
    """The arguments of a table, with its rows first even if its label was."""
    if "rows" in named:
        given = (*given, named.pop("rows"))
    if len(given) > 1 and isinstance(given[0], str):
        named["label"] = given[0]
        return given[1:]
    return given


def _ui_table(*given: _Any, **named: _Any) -> _Any:
    given = _labelled_last(given, named)
    rows = given[0] if given else None
    picked = _host_table(*given, _identity=id(rows), _identities=_identities(rows), **named)
    return None if picked is None else _picked(list(rows or []), picked)


def _formatted(form: str, value: _Any) -> str:
    if form in ("$", "€", "£", "¥", "₹"):
        digits = 0 if form == "¥" else 2
        return ("-" if round(value, digits) < 0 else "") + form + format(abs(value), f",.{digits}f")
    if form == "%":
        return format(value, ".1%").replace(".0%", "%")
    if "{" not in form:
        return format(value, form)
    has_sign = form[0] in "$€£¥₹" and value < 0
    return "-" + form.format(-value) if has_sign else form.format(value)


def _formatted_metric(
    label: _Any,
    value: _Any,
    unit: _Any = None,
    format: _Any = None,
    change: _Any = None,
    *given: _Any,
    **named: _Any,
) -> None:
    change = named.pop("delta", change)
    for name, number in (("_text", value), ("_change_text", change)):
        if format is not None and number is not None and not isinstance(_known(number), str):
            named[name] = _formatted(format, number)
    _host_metric(label, value, unit, None, change, *given, **named)


def _glance(read: _Any, shows_text: bool) -> _Any:
    """A variable's value for a metric's working, if it is short enough to say."""
    try:
        value = read()
    except NameError:
        return None
    if isinstance(value, str):
        return value[:60] if shows_text else None
    if isinstance(value, (list, dict, set, tuple)):
        return "1 item" if len(value) == 1 else f"{len(value)} items"
    return value if isinstance(value, (int, float, _datetime.date, _datetime.time)) else None


def _ui_require(condition: _Any, message: _Any) -> bool:
    if not _known(condition):
        _host_require(str(message))
    return bool(condition)


def _ui_date(*given: _Any, **named: _Any) -> _Any:
    if "year" in named or (given and isinstance(given[0], int)):
        return _datetime.date(*given, **named)
    return _host_date(*given, _today=_ui_today(), **named)


def _ui_time(*given: _Any, **named: _Any) -> _Any:
    if "hour" in named or (given and isinstance(given[0], int)):
        return _datetime.time(*given, **named)
    return _host_time(*given, **named) if given or named else _ui_now().timestamp()


def _ui_today() -> _datetime.date:
    return _datetime.date.today()


def _ui_now() -> _datetime.datetime:
    return _datetime.datetime.now()
