"""Changing the user's profiles from a program. Their comments survive, and nothing is kept that would not load."""

import re
import unicodedata
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit

from eha.errors import InputError
from eha.profile.checks import show
from eha.profile.library import list_profiles, selected_profile
from eha.profile.reading import profiles_in, read_profile
from eha.profile.schema import VERSION, Profile
from eha.profile.timetable import load_timetable
from eha.store.files import locked, write_atomically
from eha.store.paths import data_dir, shipped

MAX_PROFILES = 30
MAX_NAME = 30

_DRAFT = "profiles/.draft.toml"  # hidden, so that it is never listed


def own_profiles() -> dict[str, Path]:
    """The profiles that the user made or changed."""
    return profiles_in(data_dir() / "profiles")


def is_shipped(name: str) -> bool:
    """Whether a profile of this name came with the program."""
    return name in profiles_in(shipped("profiles"))


def change_profile(name: str, changes: Mapping[str, Any]) -> Profile:
    """Set keys, given as nested tables such as {"states": {"bored": {"active": False}}}. None removes a key.

    The first change to a shipped profile makes a small file of the user's, so that the rest still follows updates.
    """
    with locked(_DRAFT) as draft:
        document = _document(name)
        _merge(document, changes)
        if tomlkit.parse(tomlkit.dumps(document)).unwrap() != document.unwrap():
            document = _document(name)  # among dotted keys, a new [table] takes in the lines that follow it
            _merge(document, changes, inline=True)
        return _keep(name, document, draft)


def make_profile(typed_name: str, like: str) -> Profile:
    """A new profile, with the settings that `like` has now."""
    name = " ".join(unicodedata.normalize("NFKC", typed_name).casefold().split())
    if not re.fullmatch(rf"[^\W_][\w '’-]{{0,{MAX_NAME - 1}}}", name):
        raise InputError(f"a place's name is up to {MAX_NAME} letters, numbers and spaces, such as swimming club")
    with locked(_DRAFT) as draft:
        if name in list_profiles():
            raise InputError(f"there is already a place called {show(name)}; choose another name")
        if len(list_profiles()) >= MAX_PROFILES:
            raise InputError(f"there is room for {MAX_PROFILES} places; delete one first")
        document = _document(like)
        _merge(document, {"description": None})
        return _keep(name, document, draft)


def remove_profile(name: str) -> None:
    """Delete the user's file. A shipped profile of that name comes back as it was."""
    if not is_shipped(name):
        if selected_profile() == name:
            raise InputError(f"{name} is the chosen place; choose another first")
        if any(slot.profile == name for slot in load_timetable()):
            raise InputError(f"{name} is in the timetable; remove its times first")
    if path := own_profiles().get(name):
        path.unlink()


def remove_state(state: str) -> None:
    """Take a state out of every profile of the user's that loads. Call it while the state still has its model."""
    for name, path in own_profiles().items():
        try:
            has_it = state in read_profile(path).states
        except InputError:
            continue
        if has_it:
            change_profile(name, {"states": {state: None}})


def _document(name: str) -> tomlkit.TOMLDocument:
    if name not in list_profiles():
        raise InputError(f"there is no place called {show(name)}; choose one from the list")
    profile = read_profile(list_profiles()[name])
    if name in own_profiles():
        return tomlkit.parse(profile.path.read_text(encoding="utf-8-sig"))
    return tomlkit.parse(tomlkit.dumps({"version": VERSION, "based_on": name, "description": profile.description}))


def _merge(table: MutableMapping[str, Any], changes: Mapping[str, Any], inline: bool = False) -> None:
    for key, value in changes.items():
        if isinstance(value, Mapping) and key in table:
            _merge(table[key], value, inline)
        elif (kept := _without_removals(value)) is not None:
            table[key] = tomlkit.item(kept, _parent=tomlkit.inline_table()) if inline else kept
        elif key in table:
            del table[key]


def _without_removals(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    return {key: kept for key in value if (kept := _without_removals(value[key])) is not None} or None


def _keep(name: str, document: tomlkit.TOMLDocument, draft: Path) -> Profile:
    content = tomlkit.dumps(document).encode()
    try:
        write_atomically(draft, content)
        read_profile(draft)
    except InputError as error:
        raise InputError(str(error).replace(str(draft), name)) from None
    finally:
        draft.unlink(missing_ok=True)
    path = own_profiles().get(name, draft.with_name(f"{name}.toml"))
    write_atomically(path, content)
    return read_profile(path)
