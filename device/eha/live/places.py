"""Keeping a live run's profile and models in step with the selection, the timetable and their files."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from eha.errors import InputError
from eha.profile import load_profile, timetable
from eha.profile.library import SELECTION_FILE
from eha.profile.timetable import Place, fallback, place_at
from eha.store import clock
from eha.store.files import stamp
from eha.store.models import load_models
from eha.store.paths import data_dir, shipped
from eha.tables import Models


class Setting(NamedTuple):
    """A place, and the models to use there."""

    place: Place
    models: Models


class Places:
    """`setting` is replaced whole when something changes. Whatever is broken gives the most cautious profile.

    A profile that is `asked` for by name beats the selection and the timetable, until a new selection is made.
    """

    def __init__(self, asked: str | None) -> None:
        self._asked = asked
        self._selection = stamp(data_dir() / SELECTION_FILE)
        self._watched: list[Path] = []
        self._models: tuple[object, Models] | None = None
        now = clock.now()
        self._signs = self._signs_of_change(now)
        self.setting = self._loaded = self._load(now)

    def step(self) -> None:
        """Look for a change. That is cheap while there is none."""
        now = clock.now()
        if (signs := self._signs_of_change(now)) != self._signs:
            self._signs = signs
            if stamp(data_dir() / SELECTION_FILE) != self._selection:
                self._asked = None
            if (setting := self._load(now)) != self._loaded:
                self.setting = self._loaded = setting

    def refuse(self, error: Exception) -> bool:
        """The setting loads but cannot be used, so fall back until it changes. False if that was the fallback."""
        before, self.setting = self.setting, _cautious(error)
        return (before.place.profile, before.models) != (self.setting.place.profile, self.setting.models)

    def _signs_of_change(self, now: clock.WallTime) -> object:
        root = data_dir()
        files = [root / SELECTION_FILE, root / timetable.FILE, *sorted(root.glob("profiles/*")), *self._watched]
        return [*map(stamp, files)], _model_stamps(), now.trusted, now.time.isoformat(timespec="minutes")

    def _load(self, now: clock.WallTime) -> Setting:
        try:
            place = Place(load_profile(self._asked), "selected") if self._asked else place_at(now)
            if place.why != "broken":
                self._watched = [place.profile.path]
            if not self._models or self._models[0] != _model_stamps():
                self._models = _model_stamps(), load_models()
            return Setting(place, self._models[1])
        except InputError as error:
            return _cautious(error)


def _cautious(error: Exception) -> Setting:
    return Setting(fallback(error), load_models(shipped("models")))


def _model_stamps() -> object:
    """A training is never changed, but models that were put in place by hand may be."""
    link = data_dir() / "models"
    with suppress(OSError):
        return link.readlink(), stamp(link)
    return [stamp(path) for path in sorted(link.glob("**/*.json"))]
