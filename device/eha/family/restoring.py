"""Adding a backup to what is here. Nothing is changed until all of it has been read, and nothing here is lost."""

import filecmp
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from math import ceil
from pathlib import Path
from typing import IO

from eha import index
from eha.errors import InputError
from eha.family.packing import Manifest
from eha.family.unpacking import Backup
from eha.index.shredding import destroy
from eha.index.transfer import merge
from eha.index.upkeep import KEPT_FREE_BYTES, MB
from eha.learn.feedback import idle
from eha.learn.history import locked_history
from eha.learn.workers import Show
from eha.profile.editing import MAX_PROFILES, own_profiles
from eha.profile.reading import profiles_in, read_profile
from eha.profile.timetable import FILE as TIMETABLE
from eha.profile.timetable import load_timetable, save_timetable
from eha.store.files import NewerFormatError, write_atomically
from eha.store.paths import data_dir
from eha.store.switches import set_switches, stored_switches

STAGE = "restoring"
REPLACED = "replaced"
_ROOM = 1.3  # events take this much more in the index than in a backup


@dataclass(slots=True)
class Restored:
    """What a restore did."""

    events_added: int = 0
    events_already_here: int = 0
    remarks: list[str] = field(default_factory=list)  # what was replaced, and what could not be used

    @property
    def message(self) -> str:
        """The same, for a person to read."""
        here = f" {self.events_already_here} were already here." * bool(self.events_already_here)
        return " ".join([f"Restored {self.events_added} event{'s' * (self.events_added != 1)}.{here}", *self.remarks])


def restore(file: IO[bytes], show: Show = lambda share: None) -> Restored:
    """Restore from a file that can seek. Doing it twice, or again after a power cut, does no harm."""
    backup, done = Backup(file), Restored()
    with idle(), _stage() as stage:
        if shutil.disk_usage(stage).free < backup.size_bytes * _ROOM + min(KEPT_FREE_BYTES, backup.size_bytes):
            raise InputError(f"this backup needs {ceil(backup.size_bytes * _ROOM / MB)} MB; free some space first")
        for _ in backup.batches():
            pass
        backup.extract(stage)
        with _roomy_cap(backup):
            for batch in backup.batches():
                added = merge(batch)
                done.events_added += added
                done.events_already_here += len(batch) - added
                show((done.events_added + done.events_already_here) / max(1, backup.manifest.events))
        _Settings(stage, backup.manifest, done.remarks).restore()
    return done


@contextmanager
def _stage() -> Iterator[Path]:
    stage = data_dir() / STAGE
    destroy(stage)  # a power cut may have left one
    stage.mkdir()
    try:
        yield stage
    finally:
        destroy(stage)  # it may hold the trainer's pictures


@contextmanager
def _roomy_cap(backup: Backup) -> Iterator[None]:
    """Raise the size cap as far as it takes for no event to be pruned on account of the backup's."""
    before = index.usage()
    least_mb = max(before.cap_bytes // MB, min(backup.manifest.cap_mb, index.MOST_CAP_MB))
    if before.size_bytes + backup.size_bytes > index.MOST_CAP_MB * MB:
        raise InputError(f"with this backup the archive could pass {index.MOST_CAP_MB} MB; lower the size cap first")
    index.set_cap(index.MOST_CAP_MB)
    try:
        yield
    finally:
        index.set_cap(min(max(least_mb, ceil(index.usage().size_bytes / MB) + 2), index.MOST_CAP_MB))


class _Settings:
    """Everything but the events. A part that cannot be used is passed over, as it may have been saved broken."""

    def __init__(self, stage: Path, manifest: Manifest, remarks: list[str]) -> None:
        self._stage, self._manifest, self._remarks = stage, manifest, remarks
        self._names: list[str] = []  # of what has been replaced
        folders = (data_dir() / REPLACED / str(number) for number in count(1))
        self._replaced = next(folder for folder in folders if not folder.exists())

    def restore(self) -> None:
        """Models go first, since profiles name them, and profiles before the timetable."""
        self._try("What it had learnt", self._models)
        for name, path in profiles_in(self._stage / "profiles").items():
            self._try(f"The place {name}", lambda: self._profile(name, path))  # noqa: B023 - called at once
        self._try("The timetable", self._timetable)
        self._try("The voice", self._voice)
        for path in self._stage.glob("trainer/**/*.json"):
            if not (target := data_dir() / path.relative_to(self._stage)).exists() and path.is_file():
                write_atomically(target, path.read_bytes())
        if names := ", ".join(self._names):
            self._remarks.append(f"These are as in the backup now: {names}. Their old files are in {self._replaced}.")

    def _try(self, what: str, step: Callable[[], None]) -> None:
        try:
            step()
        except InputError as error:
            self._remarks.append(f"{what} could not be restored: {str(error).replace(f'{self._stage}/', '')}.")

    def _models(self) -> None:
        theirs, ours = self._stage / "models", data_dir() / "models"
        models = [path.relative_to(theirs) for path in theirs.rglob("*.json") if path.name != "training.json"]
        if all((ours / name).is_file() and filecmp.cmp(theirs / name, ours / name, shallow=False) for name in models):
            return
        had_learnt = ours.exists()
        for path in ours.glob("states/*"):  # a class made since the backup stays, for profiles name it
            if not (target := theirs / "states" / path.name).exists():
                write_atomically(target, path.read_bytes())
        with locked_history() as history:
            history.adopt_copy(theirs)
        if had_learnt:
            self._remarks.append("It now reads faces as it did when the backup was made.")

    def _profile(self, name: str, path: Path) -> None:
        read_profile(path)
        target = own_profiles().get(name, data_dir() / "profiles" / path.name)
        if not target.exists() and len(own_profiles()) >= MAX_PROFILES:
            raise InputError(f"there is room for {MAX_PROFILES} places")
        if not target.exists() or not filecmp.cmp(path, target, shallow=False):
            with self._replacing(target, read_profile):
                write_atomically(target, path.read_bytes())

    def _timetable(self) -> None:
        try:
            same = load_timetable() == self._manifest.timetable
        except InputError:
            same = False
        if self._manifest.timetable and not same:
            with self._replacing(data_dir() / TIMETABLE, lambda _: load_timetable()):
                save_timetable(self._manifest.timetable)

    def _voice(self) -> None:
        """The child's later choices stand, and a backup never makes the device louder than a carer allows."""
        if theirs := self._manifest.switches:
            ours = stored_switches()
            chosen = {name: getattr(ours, name) or getattr(theirs, name) for name in ("voice", "words_per_minute")}
            set_switches(
                **chosen, volume=ours.volume or theirs.volume, volume_cap=min(ours.volume_cap, theirs.volume_cap)
            )

    @contextmanager
    def _replacing(self, path: Path, read: Callable[[Path], object]) -> Iterator[None]:
        """Keep a copy of a file that is about to be replaced. A later release's file is refused."""
        if existed := path.exists():
            try:
                read(path)
            except NewerFormatError:
                raise
            except InputError:
                pass  # damaged, and about to be mended
            write_atomically(self._replaced / path.name, path.read_bytes())
        yield
        self._names += [path.stem] * existed
