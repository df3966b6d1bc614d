"""Holding a file's tables to the schema, with errors that name the key and the fix."""

from collections.abc import Collection, Mapping
from typing import Any, Literal, Union, get_args, get_origin

import msgspec
from msgspec.structs import FieldInfo, fields

from eha.profile.schema import Settings

Table = dict[str, Any]

_SHOWN_CHARACTERS = 50


class Mistake(Exception):
    """Something is wrong in a profile. Whoever knows which file it is turns this into an InputError."""


def show(value: object) -> str:
    """A user's key or value, short and on one line."""
    import json  # here and below, so that a profile with no mistake costs a run no memory

    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"


def suggest(wrong: str, known: Collection[str]) -> str:
    """The fix for a name that is not among `known`."""
    import difflib

    close = difflib.get_close_matches(wrong.casefold(), known, n=1)
    return f"did you mean {close[0]}?" if close else f"use one of {', '.join(known)}"


def check_table(
    table: object, shape: type[msgspec.Struct], names: Mapping[str, Collection[str]], at: str = ""
) -> Table:
    """The keys that `table` gives, each checked against `shape`. `names` has the entries that each section may hold."""
    known = {field.name: field for field in fields(shape)}
    checked: Table = {}
    for key, value in _as_table(table, at).items():
        path = f"{at}.{key}".lstrip(".")
        if key not in known:
            raise Mistake(f"{show(path)} is not a setting; {_fix_for_key(key, known, at)}")
        kind = known[key].type
        if get_origin(kind) is dict:
            checked[key] = _check_section(_as_table(value, path), get_args(kind)[1], names[key], path)
        elif isinstance(kind, type) and issubclass(kind, msgspec.Struct):
            checked[key] = check_table(value, kind, names, path)
        else:
            checked[key] = _check_value(value, kind, path)
    return checked


def _as_table(value: object, at: str) -> Table:
    if not isinstance(value, dict):
        raise Mistake(f"{at} is {show(value)}; make it a table: a line [{at}], with its settings below")
    return value


def _check_section(section: Table, shape: type[msgspec.Struct], known: Collection[str], at: str) -> Table:
    for name in section:
        if name not in known:
            raise Mistake(f"{show(f'{at}.{name}')} is not one of the {at} that have a model; {suggest(name, known)}")
    return {name: check_table(table, shape, {}, f"{at}.{name}") for name, table in section.items()}


def _fix_for_key(key: str, known: Mapping[str, FieldInfo], at: str) -> str:
    # A line added at the end of a file falls into its last table, which is TOML's commonest surprise.
    if key in Settings.__struct_fields__:
        return f"move {key} above the file's first [table], because here it belongs to [{at}]"
    return suggest(key, known)


def _check_value(value: object, kind: Any, at: str) -> object:
    if get_origin(kind) is Union:  # optional, which TOML says by leaving the key out
        kind = get_args(kind)[0]
    if get_origin(kind) is Literal:
        choice = str(value).strip().casefold()
        if choice not in get_args(kind):
            raise Mistake(f"{at} is {show(value)}; {suggest(choice, [show(c) for c in get_args(kind)])}")
        return choice
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        raise Mistake(f"{at} is {show(value)}; use {get_args(kind)[1].description}") from None
