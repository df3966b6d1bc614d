"""What the learner has played so far: their own counts, which only go up, and are compared with nobody's."""

import os
from contextlib import suppress

import msgspec

from eha.errors import EhaError
from eha.store.files import locked, read_json, refuse_newer, write_json
from eha.store.paths import data_dir

VERSION = 1
FILE = "trainer/progress.json"


class Counts(msgspec.Struct):
    """For one emotion."""

    tried: int = 0
    matched: int = 0  # tries that the camera read as this emotion
    spotted: int = 0  # times that the learner named its sample in the game


class _Progress(msgspec.Struct):
    version: int
    emotions: dict[str, Counts]


def progress() -> dict[str, Counts]:
    """The counts of each emotion that has any."""
    path = data_dir() / FILE
    return read_json(path, _Progress, VERSION, "choose Start again").emotions if os.path.lexists(path) else {}


def count(emotion: str, *, tried: bool = False, matched: bool = False, spotted: bool = False) -> None:
    """Add to an emotion's counts. Play goes on if the disk is full, and a file that cannot be read is left alone."""
    with suppress(EhaError), locked(FILE) as path:
        emotions = progress()
        old = emotions.get(emotion, Counts())
        emotions[emotion] = Counts(old.tried + tried, old.matched + matched, old.spotted + spotted)
        write_json(path, _Progress(VERSION, emotions))


def start_again() -> None:
    """Forget every count."""
    with locked(FILE) as path:
        refuse_newer(path, VERSION)
        path.unlink(missing_ok=True)
