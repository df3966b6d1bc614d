"""Reading what a form or an address gives. Whatever our own pages could not have sent is refused in words."""

from collections.abc import Callable, Collection
from typing import TypeVar

from flask import request
from werkzeug.datastructures import FileStorage

from eha.errors import InputError

T = TypeVar("T")
Choice = TypeVar("Choice", bound=str)


def line(name: str) -> str:
    """One line of text, with its spacing tidied."""
    return " ".join(request.values.get(name, "").split())


def choice(name: str, known: Collection[Choice], what: str) -> Choice:
    """One of `known`."""
    given = request.values.get(name)
    if (found := next((each for each in known if each == given), None)) is None:
        raise InputError(f"Choose {what} from the list.")
    return found


def parsed(name: str, parse: Callable[[str], T], what: str) -> T:
    """A value that `parse` accepts. `what` describes a good one."""
    try:
        return parse(line(name))
    except (ValueError, OverflowError):
        raise InputError(f"Give {what}.") from None


def optional(name: str, parse: Callable[[str], T], what: str) -> T | None:
    """The same, or None if it was left empty."""
    return parsed(name, parse, what) if line(name) else None


def whole(name: str, least: int, most: int, what: str) -> int:
    """A whole number within limits."""
    what = f"{what}, from {least:,} to {most:,}"
    if not least <= (number := parsed(name, int, what)) <= most:
        raise InputError(f"Give {what}.")
    return number


def file(name: str, what: str) -> FileStorage:
    """An uploaded file. Its own name is never used."""
    if not (given := request.files.get(name)):
        raise InputError(f"Choose {what} first.")
    return given
