"""Keeping a running program's profile in step with the selection and with the profile's file."""

from collections.abc import Callable
from math import inf
from pathlib import Path

from eha.errors import InputError
from eha.profile.library import SELECTION_FILE, load_profile, locate, selected_profile
from eha.profile.schema import Profile
from eha.store.files import Stamp, stamp
from eha.store.paths import data_dir

LOOK_EVERY_S = 0.5  # a change must be followed within a second


class ProfileFollower:
    """Starts with the given profile, or else the selected one, and follows edits and later selections.

    A change that cannot be loaded is passed to `report`, once, and the last good profile stays.
    """

    def __init__(self, name_or_file: str | Path | None, report: Callable[[str], None]) -> None:
        self._report = report
        self._looked_s = -inf
        self._selection = stamp(data_dir() / SELECTION_FILE)
        self._wanted = selected_profile() if name_or_file is None else name_or_file
        self._file = self._stamp_wanted()  # before reading it, so that no edit can fall between the two
        self.profile = load_profile(name_or_file)

    def poll(self, now_s: float) -> Profile | None:
        """The new profile, if it has changed. Cheap enough to call for every frame, with a monotonic clock's time."""
        if now_s - self._looked_s < LOOK_EVERY_S:
            return None
        self._looked_s = now_s
        try:
            profile = self._reload()
        except InputError as error:
            self._report(f"{error} (still using {self.profile.name} as it was)")
            return None
        if profile == self.profile:
            return None
        self.profile = profile
        return profile

    def _reload(self) -> Profile:
        selection = stamp(data_dir() / SELECTION_FILE)
        reselected, self._selection = selection != self._selection, selection
        if reselected:
            self._wanted = selected_profile()
        file = self._stamp_wanted()
        edited, self._file = file != self._file, file
        return load_profile(self._wanted) if reselected or edited else self.profile

    def _stamp_wanted(self) -> Stamp:
        try:
            return stamp(locate(self._wanted))
        except InputError:
            return None
