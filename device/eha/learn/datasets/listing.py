"""What a dataset's folder says it holds, from its labels.csv or its subfolders, before anything is measured."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, product
from math import nan
from pathlib import Path

from eha.errors import InputError
from eha.learn.clips import NONE
from eha.sources import is_picture
from eha.store.table import Row, Table

Notify = Callable[[str], None]

MAX_ENTRIES = 200_000
_MAX_LINES_SHOWN = 20
_LABELS_FILE = "labels.csv"
_TABLE_SUFFIXES = frozenset({".csv", ".tsv"})
_TIME_COLUMNS = {
    ours: re.compile(rf"({words})(time|frame|sec|m?s?(?![a-z]))")
    for ours, words in {"start_s": "start|begin|onset", "end_s": "end|stop|offset"}.items()
}
_VIDEO_SUFFIX = re.compile(r"\.(3gp|avi|flv|h264|m2?ts|m4v|mkv|mov|mp4|mpe?g|ogv|webm|wmv)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Entry:
    """One label for one file. A time that is NaN is that end of the clip."""

    where: str  # the row of labels.csv, or else the file, for messages
    file: Path
    person: str = ""
    label: str = NONE
    start_s: float = nan
    end_s: float = nan


@dataclass(frozen=True, slots=True)
class Listing:
    """A dataset's entries."""

    folder: Path
    labelled: bool
    entries: tuple[Entry, ...]
    table: Path | None = None  # as a Dataset's


def plain_label(text: str) -> str:
    """`Brow raise` and `brow-raise` are `brow_raise`."""
    return re.sub(r"[\s-]+", "_", text.strip().lower())


def tell(lines: Sequence[str], notify: Notify) -> None:
    """Pass on as many lines as anyone will read, and a count of the rest."""
    for line in lines[:_MAX_LINES_SHOWN]:
        notify(line)
    if len(lines) > _MAX_LINES_SHOWN:
        notify(f"and {len(lines) - _MAX_LINES_SHOWN:,} more")


def refuse(problems: Sequence[str], notify: Notify) -> None:
    """Stop if there are problems, naming them all so that they can be put right at once. The error is the last."""
    if len(problems) > _MAX_LINES_SHOWN:
        tell(problems, notify)
        raise InputError(f"there are {len(problems):,} problems; put those above right, and try again")
    if problems:
        tell(problems[:-1], notify)
        raise InputError(problems[-1])


def read_listing(path: Path, problems: list[str], notify: Notify) -> Listing:
    """The dataset at `path`, a folder or its table of labels. Bad rows are left out, and added to `problems`."""
    try:
        if path.is_file() and path.suffix.lower() in _TABLE_SUFFIXES and not _is_clip(path):
            return _from_table(path, problems)
        if not path.is_dir():
            what = "is not a folder" if path.exists() else "does not exist"
            raise InputError(f"{path} {what}; name a folder with a {_LABELS_FILE}, or with a subfolder for each label")
        tables = sorted(file for file in path.iterdir() if file.name.lower() == _LABELS_FILE)
        return _from_table(tables[0], problems) if tables else _from_folders(path, notify)
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}; check its name and permissions") from error


def _from_table(path: Path, problems: list[str]) -> Listing:
    table = Table(path, ["file", "label"])
    for column, (ours, alike) in product(table.columns, _TIME_COLUMNS.items()):
        # Ignoring such a column would quietly spread each label over its whole clip.
        if alike.match(column) and ours not in table.columns:
            raise InputError(f"{path} has a column {column[:40]!r}; name it {ours}, and give times in seconds")
    names = cache(lambda folder: {file.name.lower(): file for file in folder.glob("*")})
    entries, rows = [], 0
    for rows, row in enumerate(table, 1):
        _check_count(path, rows)
        try:
            entries.append(_entry(row, names))
        except InputError as error:
            problems.append(str(error))
    if not rows:
        raise InputError(f"{path} has a header but no rows; add a row for each clip")
    return Listing(path.parent, True, tuple(entries), None if path.name.lower() == _LABELS_FILE else path)


def _entry(row: Row, names: Callable[[Path], dict[str, Path]]) -> Entry:
    name, label = row.text("file"), plain_label(row.text("label"))
    if not name:
        raise row.error("file is blank; name the clip on every row")
    if not label:
        raise row.error(f"label is blank; write {NONE} for a clip that shows nothing")
    file = row.table.path.parent / name.replace("\\", "/")
    if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        # Windows and macOS ignore letter case, so a table written there may too.
        known = names(file.parent) if os.path.isdir(file.parent) else {}  # noqa: PTH112
        if file.name.lower() not in known:
            raise row.error(f"there is no file {name[:200]!r} in {row.table.path.parent}; correct or remove the row")
        file = known[file.name.lower()]
    start_s, end_s = row.number("start_s"), row.number("end_s")
    if end_s <= start_s:
        raise row.error(f"the span ends at {end_s:g} s, which is not after its start at {start_s:g} s; correct it")
    where = f"{row.table.path}, line {row.line}"
    return Entry(where, Path(os.path.normpath(file)), row.text("person").lower(), label, start_s, end_s)


def _from_folders(folder: Path, notify: Notify) -> Listing:
    files = list(islice(_files_under(folder), MAX_ENTRIES + 1))
    _check_count(folder, len(files))
    if inner := next((file for file in files if file.name.lower() == _LABELS_FILE), None):
        raise InputError(f"{folder} holds datasets, and is not one; name those inside it, such as {inner.parent}")
    clips = [file for file in files if _is_clip(file)]
    if not clips:
        raise InputError(f"{folder} holds no video, picture or trace; put the clips in it, with a {_LABELS_FILE}")
    entries = []
    for file in clips:
        *folders, _ = file.relative_to(folder).parts
        if folders:
            entries.append(Entry(str(file), file, "/".join(folders[1:2]).lower(), plain_label(folders[0])))
    if not entries:
        return Listing(folder, False, tuple(Entry(str(file), file) for file in clips))
    if unused := sorted(set(files) - {entry.file for entry in entries}):
        notify(f"{folder}: left out {len(unused)} of its files, not being clips in a label's folder: {unused[0]} first")
    return Listing(folder, True, tuple(entries))


def _files_under(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    seen = set()
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        if (real := Path(parent).resolve()) in seen:  # a link back up the tree
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _is_clip(file: Path) -> bool:
    if file.suffix.lower() not in _TABLE_SUFFIXES:
        return is_picture(file) or bool(_VIDEO_SUFFIX.fullmatch(file.suffix))
    try:
        Table(file, ["timestamp"])
    except InputError:
        return False
    return True


def _check_count(path: Path, count: int) -> None:
    if count > MAX_ENTRIES:
        raise InputError(f"{path} has over {MAX_ENTRIES:,} entries; split it into smaller datasets")
