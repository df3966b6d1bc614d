"""The user's trainings, in the data folder.

Each is a folder, `trainings/N`, that is written whole and only ever loses the traces of a deleted event or class.
`models` is a link to the one in use, so adopting a training or undoing it is one rename, which happens entirely or
not at all.
"""

from __future__ import annotations

import fcntl
import io
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import msgspec

from eha.errors import EhaError, InputError
from eha.face.trace import Trace
from eha.face.trace_format import TraceWriter
from eha.index.shredding import destroy
from eha.learn.clips import Clip, LabelKind, Span
from eha.learn.packed import PackedFaces
from eha.learn.progress import counted
from eha.learn.workers import Show
from eha.store.files import read_json, sync_folder, write_atomically, write_json
from eha.store.models import load_models, save_models
from eha.store.paths import data_dir, data_path
from eha.tables import Models

VERSION = 1
_RECORD = "training.json"


class Example(msgspec.Struct, frozen=True):
    """A clip that has been learnt from. Its trace is kept, so that every training can count each clip just once."""

    dataset: str  # the absolute path of its `source`
    kind: LabelKind
    file: str
    person: str
    digest: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")]
    spans: tuple[Span, ...]


class _Record(msgspec.Struct, frozen=True):
    version: int
    previous: int | None  # the training to go back to; None is the shipped models
    examples: tuple[Example, ...]


class History:
    """Get one from `locked_history`."""

    def __init__(self) -> None:
        self._link = data_dir() / "models"
        self._root = data_dir() / "trainings"
        self._fix = f"delete {self._link} to go back to the shipped models"

    def examples(self) -> tuple[Example, ...]:
        """All that the models in use have been taught, but for events that have since been deleted."""
        return _examples(self._link, self._fix)

    def states(self) -> set[str]:
        """The states that the user has models of."""
        return {path.stem for path in self._link.glob("states/*.json")}

    def previous_states(self) -> set[str]:
        """Those that they would have models of after `undo`."""
        previous = _record(self._link, self._fix).previous
        return {path.stem for path in self._root.glob(f"{previous}/states/*.json")}

    def copies(self, example: Example) -> list[Path]:
        """An example's trace, in each training that has it."""
        return [path for folder in self._root.iterdir() if (path := _trace(folder, example)).is_file()]

    def clip(self, example: Example) -> Clip:
        """One of those examples, from its trace."""
        try:
            faces = PackedFaces(Trace(_trace(self._link, example)))
        except InputError as error:
            raise InputError(f"an earlier example is damaged ({error}); train on {example.dataset} again") from error
        return Clip(Path(example.file), example.person, faces, example.spans, example.digest)

    def adopt(
        self, models: Models, kept: Sequence[Example], new: Mapping[Example, Clip], show: Show = lambda share: None
    ) -> None:
        """Put the user's `models` in use, with the examples that they keep and the new ones."""
        with self._draft((*kept, *new)) as draft:
            save_models(models, draft)
            for example, clip in counted(new.items(), show):
                text = io.StringIO()
                writer = TraceWriter(text)
                for face in clip.faces:
                    writer.write(face)
                self._store(draft, example, text.getvalue().encode())
            for example in kept:
                if not _trace(draft, example).exists():
                    _trace(draft, example).hardlink_to(_trace(self._link, example))

    def adopt_copy(self, folder: Path) -> None:
        """Put a copy of a training in use as the next one, if its models load. Its files are moved, not copied."""
        load_models(folder)
        examples = _examples(folder, "make the backup again")
        with self._draft(examples) as draft:
            for path in {*folder.rglob("*.json"), *folder.rglob("*.md"), *(_trace(folder, e) for e in examples)}:
                if path.is_file():
                    write_atomically(draft / path.relative_to(folder), path.read_bytes())
                    path.unlink()

    def undo(self) -> None:
        """Go back to the models before the last training, and destroy what only that training kept."""
        current = self._current()
        if current is None or not (self._link / _RECORD).exists():
            raise InputError("there is no training to undo")
        previous = _record(self._link, self._fix).previous
        if previous is not None and not (self._root / str(previous)).is_dir():
            raise InputError(f"the training before this one is gone from {self._root}; {self._fix}")
        self._point_at(previous)
        destroy(self._root / str(current))

    @contextmanager
    def _draft(self, examples: tuple[Example, ...]) -> Iterator[Path]:
        """A folder to fill, which then becomes the training in use."""
        draft = self._root / "draft"
        try:
            destroy(draft)  # a power cut may have left one
            (draft / "examples").mkdir(parents=True)
            yield draft
            write_json(draft / _RECORD, _Record(VERSION, self._take_over(), examples))
            for folder in (draft, *draft.glob("*/")):
                sync_folder(folder)
            number = self._next_number()
            draft.rename(self._root / str(number))
            self._point_at(number)
        finally:
            with suppress(OSError):  # it must not hide why the training failed
                destroy(draft)

    def _store(self, draft: Path, example: Example, trace: bytes) -> None:
        """Corrections are taught again at each retraining, and take their room only once."""
        ours, earlier = _trace(draft, example), _trace(self._link, example)
        if not ours.exists() and earlier.is_file() and earlier.read_bytes() == trace:
            ours.hardlink_to(earlier)
        else:
            write_atomically(ours, trace)

    def _current(self) -> int | None:
        target = self._link.resolve()
        ours = target.parent == self._root.resolve() and target.name.isdecimal() and target.is_dir()
        return int(target.name) if ours else None

    def _next_number(self) -> int:
        return 1 + max((int(path.name) for path in self._root.iterdir() if path.name.isdecimal()), default=0)

    def _take_over(self) -> int | None:
        """The number of the training in use. Models that the user put in place by hand become one."""
        if self._current() is None and self._link.exists():
            number = self._next_number()
            shutil.copytree(self._link, self._root / str(number))
            try:
                self._link.rename(self._root / f"replaced-by-{number}")  # a link cannot replace a folder
            finally:
                if not self._link.exists():
                    self._point_at(number)
        return self._current()

    def _point_at(self, number: int | None) -> None:
        if number is None:
            self._link.unlink()
        else:
            link = self._root / "link"
            link.unlink(missing_ok=True)
            link.symlink_to(Path(self._root.name, str(number)))  # relative, so that the data folder can be moved
            sync_folder(self._root)
            link.replace(self._link)
        sync_folder(self._link.parent)


@contextmanager
def locked_history() -> Iterator[History]:
    """The history, for one process at a time."""
    with data_path("trainings", "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise EhaError("another training is under way; wait for it to finish") from None
        yield History()


def _trace(folder: Path, example: Example) -> Path:
    return folder / "examples" / f"{example.digest}.csv"


def _record(folder: Path, fix: str) -> _Record:
    path = folder / _RECORD
    return read_json(path, _Record, VERSION, fix) if path.exists() else _Record(VERSION, None, ())


def _examples(folder: Path, fix: str) -> tuple[Example, ...]:
    return tuple(example for example in _record(folder, fix).examples if _trace(folder, example).is_file())
