"""What a carer has chosen to keep: the size cap, and which profiles keep pictures."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from eha.errors import InputError
from eha.index.database import FOLDER, folder
from eha.store.files import NewerFormatError, read_json, write_json
from eha.store.paths import data_path

VERSION = 1
LEAST_CAP_MB, MOST_CAP_MB = 5, 4000
MOST_PICTURE_DAYS = 30
_FILE = "settings.json"


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """The index's settings."""

    version: int = VERSION
    cap_mb: Annotated[int, Meta(ge=LEAST_CAP_MB, le=MOST_CAP_MB)] = 500
    picture_days: dict[str, Annotated[int, Meta(ge=1, le=MOST_PICTURE_DAYS)]] = {}  # by profile, in lower case

    def days(self, profile: str) -> int:
        """How long the pictures taken under a profile are kept. At 0, none is taken."""
        return self.picture_days.get(profile.casefold(), 0)


def settings() -> Settings:
    """The settings. If they cannot be read, those that do least harm: no pictures, and no event pruned early."""
    try:
        return _read(folder() / _FILE)
    except InputError:
        return Settings(cap_mb=MOST_CAP_MB)


def save(chosen: Settings) -> None:
    """Store the settings, unless a later release wrote those that are there."""
    path = data_path(FOLDER, _FILE)
    try:
        _read(path)
    except NewerFormatError:
        raise
    except InputError:
        pass  # damaged, and about to be mended
    write_json(path, chosen)


def _read(path: Path) -> Settings:
    with suppress(OSError):
        if not path.exists():
            return Settings()
    return read_json(path, Settings, VERSION, "set the size cap again")
