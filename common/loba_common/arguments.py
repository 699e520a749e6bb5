"""Errors for a caller's mistakes, each naming the argument.

A `TypeError` or `ValueError` means nonsense. A move that makes sense but breaks a rule is a
`Refusal`.
"""

import operator
import reprlib
from collections.abc import Sequence
from typing import Any, TypeVar

T = TypeVar("T")


def mistake(name: str, wanted: str, value: object, *, right_type: bool = False) -> Exception:
    error = ValueError if right_type else TypeError
    return error(f"{name} must be {wanted}, not {reprlib.repr(value)}")


def instance(name: str, value: object, kind: type[T], wanted: str) -> T:
    if not isinstance(value, kind):
        raise mistake(name, wanted, value)
    return value


def flag(name: str, value: object) -> None:
    if value is not True and value is not False:
        raise mistake(name, "True or False", value)


def whole_number(name: str, value: Any, allowed: range | None = None) -> int:
    """Takes what can be an index, such as numpy's integers, but no bool."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise mistake(name, "a whole number", value)
    number = operator.index(value)
    if allowed is not None and number not in allowed:
        raise mistake(name, f"from {allowed[0]} to {allowed[-1]}", value, right_type=True)
    return number


def one_of(name: str, value: object, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        wanted = f"one of {', '.join(map(repr, choices))}"
        raise mistake(name, wanted, value, right_type=isinstance(value, str))
