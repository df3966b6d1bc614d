"""The profiles as the pages list them. A file is parsed again only when it changes."""

from functools import lru_cache
from pathlib import Path

from flask import abort

from eha.errors import InputError
from eha.profile import Profile, list_profiles, load_profile
from eha.profile.editing import MAX_PROFILES
from eha.profile.timetable import place_at
from eha.store import clock
from eha.store.files import Stamp, stamp
from eha.store.paths import data_dir


def places() -> dict[str, Profile]:
    """Each profile that loads, by name."""
    return {name: loaded for name, loaded in _everything().items() if isinstance(loaded, Profile)}


def broken_places() -> dict[str, str]:
    """What is wrong with each of the others."""
    return {name: loaded for name, loaded in _everything().items() if isinstance(loaded, str)}


def place_called(name: str) -> Profile:
    """The profile that an address names. A name is never taken as a path."""
    if name not in list_profiles():
        abort(404, "There is no such place. It may have been deleted.")
    return load_profile(name)


def current_place() -> Profile:
    """The profile that holds now."""
    return place_at(clock.now()).profile


def _everything() -> dict[str, Profile | str]:
    models = stamp(data_dir() / "models")  # which classes a profile may name
    return {name: _load(path, stamp(path), models) for name, path in list_profiles().items()}


@lru_cache(2 * MAX_PROFILES)
def _load(path: Path, *_: Stamp) -> Profile | str:
    try:
        return load_profile(path)
    except InputError as error:
        return str(error).replace(f"{path}: ", "")
