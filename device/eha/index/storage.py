"""What a carer has chosen to keep: the size cap, and which profiles keep pictures."""

import os
from typing import Annotated

import msgspec
from msgspec import Meta

from eha.errors import InputError
from eha.index.database import FOLDER, folder
from eha.store.files import NewerFormatError, read_json, refuse_newer, write_json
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
    """The settings. If they cannot be read, those that do least harm: no pictures, and no event pruned early.

    A later release's are refused, since to guess at them would destroy pictures that a carer chose to keep.
    """
    path = folder() / _FILE
    try:
        return read_json(path, Settings, VERSION, "") if os.path.lexists(path) else Settings()
    except NewerFormatError:
        raise
    except InputError:
        return Settings(cap_mb=MOST_CAP_MB)


def save(chosen: Settings) -> None:
    """Store the settings, unless a later release wrote those that are there."""
    path = data_path(FOLDER, _FILE)
    refuse_newer(path, VERSION)
    write_json(path, chosen)
