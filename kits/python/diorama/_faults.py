"""Turns exceptions into errors that the host can show. One that got out would end the instance."""

import functools
import sys
import traceback
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from componentize_py_types import Err
from wit_world.imports import types

LOGGED_FRAMES = 20

P = ParamSpec("P")
T = TypeVar("T")


class Fault(Exception):
    """Raise it to say why something cannot be done. People and models both read the message."""


def explain(error: Exception) -> str:
    """The message for an exception. Any but a `Fault` is a bug, so its traceback is logged too."""
    if isinstance(error, Fault):
        message = str(error)
    else:
        reason = error.value if isinstance(error, Err) else error
        message = f"{type(error).__name__}: {reason}"
        if isinstance(error, ModuleNotFoundError):
            message += "; import it at the top of app.py, so that the build takes it in"
        # `print_exc` would look for the source files, and the host would refuse each one.
        print("Traceback (most recent call last):", file=sys.stderr)
        for frame, line in list(traceback.walk_tb(error.__traceback__))[-LOGGED_FRAMES:]:
            code = frame.f_code
            print(f'  File "{code.co_filename}", line {line}, in {code.co_name}', file=sys.stderr)
        print(message, file=sys.stderr)
    return message.encode(errors="replace").decode()


def failing_with(wrap: Callable[[str], object]) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Decorates an export whose result has the error that `wrap` makes from a message."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @functools.wraps(function)
        def guarded(*arguments: P.args, **named: P.kwargs) -> T:
            try:
                return function(*arguments, **named)
            except Exception as error:
                raise Err(wrap(explain(error))) from error

        return guarded

    return decorate


faulting = failing_with(lambda message: types.Fault(message, line=None))
