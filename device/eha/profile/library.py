"""The profiles that exist, and which of them is selected."""

import os
from pathlib import Path

import msgspec

from eha.errors import InputError
from eha.profile.checks import show, suggest
from eha.profile.reading import ROOT_PROFILE, profiles_in, read_profile
from eha.profile.schema import Profile
from eha.store.files import locked, read_json, refuse_newer, write_json
from eha.store.paths import data_dir, shipped

DEFAULT_PROFILE = ROOT_PROFILE
SELECTION_FILE = "selected-profile.json"
_SELECTION_VERSION = 1
_HOW_TO_SELECT = "on the Place page (or run `eha profile NAME`)"


class Selection(msgspec.Struct):
    """The profile that somebody chose, and when."""

    version: int
    profile: str  # a name, or the absolute path of a file
    unix_s: float | None = None  # None if the clock could not be trusted
    usual: str | None = None  # if it was chosen in place of a timetable's slot, the profile to come back to


def list_profiles() -> dict[str, Path]:
    """Each profile's file, by name. A user's profile takes the place of a shipped one with its name."""
    return dict(sorted((profiles_in(shipped("profiles")) | profiles_in(data_dir() / "profiles")).items()))


def locate(name_or_file: str | Path) -> Path:
    """The file that a profile's name or path stands for."""
    if _name(name_or_file) is not None:
        return list_profiles()[str(name_or_file).casefold()]
    path = Path(name_or_file)
    if path.suffix or len(path.parts) > 1 or os.path.isfile(path):  # noqa: PTH113 - Path's raises on a very long name
        return path.absolute()
    raise InputError(f"there is no profile called {show(str(name_or_file))}; {suggest(str(path), list_profiles())}")


def load_profile(name_or_file: str | Path | None = None) -> Profile:
    """The profile with this name or in this file; by default, the selected one."""
    if name_or_file is not None:
        return read_profile(locate(name_or_file))
    selected = selected_profile()
    try:
        return load_profile(selected)
    except InputError as error:
        raise InputError(f"{error} (it is the selected profile); select another {_HOW_TO_SELECT}") from None


def selection() -> Selection:
    """The last selection."""
    path = data_dir() / SELECTION_FILE
    if not os.path.lexists(path):
        return Selection(_SELECTION_VERSION, DEFAULT_PROFILE)
    return read_json(path, Selection, _SELECTION_VERSION, f"select a profile again {_HOW_TO_SELECT}")


def selected_profile() -> str:
    """The name or path that was last selected."""
    return selection().profile


def select_profile(name_or_file: str | Path, usual: str | None = None) -> Profile:
    """Make a profile the selected one, if it loads."""
    from eha.store import clock  # a file run has no use for time zones

    profile, now = load_profile(name_or_file), clock.now()
    name = _name(name_or_file) or str(profile.path)
    _store(Selection(_SELECTION_VERSION, name, now.time.timestamp() if now.trusted else None, usual))
    return profile


def select_undated(name: str) -> None:
    """Select a profile without overruling the timetable's slot."""
    _store(Selection(_SELECTION_VERSION, name))


def _store(chosen: Selection) -> None:
    with locked(SELECTION_FILE) as path:
        refuse_newer(path, _SELECTION_VERSION)
        write_json(path, chosen)


def _name(name_or_file: str | Path) -> str | None:
    name = str(name_or_file).casefold()
    return name if name in list_profiles() else None
