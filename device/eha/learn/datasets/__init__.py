"""Datasets, checked and then measured into labelled clips."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import isnan
from pathlib import Path

from eha.errors import InputError
from eha.learn.clips import NONE, OTHER, Clip, Dataset, Span
from eha.learn.datasets.labels import Vocabulary
from eha.learn.datasets.listing import Entry, Notify, read_listing, refuse, tell
from eha.learn.measuring import measure_files
from eha.learn.workers import Progress, no_progress

_OVERHANG_S = 0.5  # how far a span may pass its clip's end, as times read off a player do


def load_datasets(
    paths: Sequence[Path],
    vocabulary: Vocabulary,
    notify: Notify,
    progress: Progress = no_progress,
    *,
    training: bool = False,
) -> list[Dataset]:
    """Read, check and measure datasets. Bad rows end in InputError; they and doubtful ones are told to `notify`."""
    problems: list[str] = []
    notices: list[str] = []
    distinct = {path.resolve(): path for path in paths}.values()
    listings = [read_listing(path, problems, notify) for path in distinct]
    if training and (bare := next((listing for listing in listings if not listing.labelled), None)):
        raise InputError(f"{bare.folder} has no labels to learn from; add a labels.csv, or a subfolder for each label")
    if not problems:  # a bad row may be the one that an option is for
        refuse(vocabulary.unused(listings), notify)
    try:
        labelled = [vocabulary.interpret(listing, problems, notices, training=training) for listing in listings]
    except InputError as error:
        problems.append(str(error))
        labelled = []
    grouped = [_by_file(entries, problems) for _, entries in labelled]
    if training:
        grouped = [{file: rows for file, rows in files.items() if _teaches(rows)} for files in grouped]
    _check_lone_examples(grouped, vocabulary, problems, notices, training)
    refuse(problems, notify)
    tell(notices, notify)

    named = sorted({file for files in grouped for file in files})
    measured = dict(zip(named, measure_files(named, progress), strict=True))
    notices = []
    datasets = []
    for listing, (kind, _), files in zip(listings, labelled, grouped, strict=True):
        clips = [_label(measured[file], rows, problems, notices, training) for file, rows in files.items()]
        datasets.append(Dataset(listing.folder, kind, tuple(clip for clip in clips if clip), listing.table))
    refuse(problems, notify)
    tell(notices, notify)
    return datasets


def _teaches(rows: Sequence[Entry]) -> bool:
    return any(row.label != OTHER for row in rows)


def _by_file(entries: Sequence[Entry], problems: list[str]) -> dict[Path, list[Entry]]:
    files: dict[Path, list[Entry]] = defaultdict(list)
    for entry in {(e.file, e.person, e.label, str(e.start_s), str(e.end_s)): e for e in entries}.values():
        files[entry.file].append(entry)
    for file, rows in files.items():
        named = [row for row in rows if row.person]
        if stranger := next((row for row in named if row.person != named[0].person), None):
            problems.append(f"{stranger.where}: {file.name} is of someone else at {named[0].where}; name one person")
        blank = next((row for row in rows if row.label == NONE and isnan(row.start_s) and isnan(row.end_s)), None)
        if blank and (shown := next((row for row in rows if row.label != NONE), None)):
            problems.append(f"{blank.where}: {file.name} is all {NONE}, but not at {shown.where}; remove one row")
    return dict(sorted(files.items()))


def _check_lone_examples(
    grouped: Sequence[dict[Path, list[Entry]]],
    vocabulary: Vocabulary,
    problems: list[str],
    notices: list[str],
    training: bool,
) -> None:
    examples: dict[str, list[Entry]] = defaultdict(list)
    for entry in (row for files in grouped for rows in files.values() for row in rows):
        examples[entry.label].append(entry)
    for label, (first, *others) in examples.items():
        if others or label in (NONE, OTHER):
            continue
        if label in vocabulary.new_states | vocabulary.new_emotions or (training and not vocabulary.knows(label)):
            new = "state" if label in vocabulary.new_states else "emotion"
            problems.append(f"{first.where}: this is the only example of {label}; a new {new} needs two or more")
        else:
            notices.append(f"{first.where}: this is the only example of {label}, which says little; add more")


def _label(
    clip: Clip | InputError, rows: Sequence[Entry], problems: list[str], notices: list[str], training: bool
) -> Clip | None:
    where = rows[0].where
    if isinstance(clip, InputError):
        problems.append(str(clip) if where in str(clip) else f"{where}: {clip}")
        return None
    first_s, last_s = clip.faces[0].time_s, clip.faces[-1].time_s
    spans = set()
    for row in rows:
        start_s = first_s if isnan(row.start_s) else row.start_s
        end_s = last_s if isnan(row.end_s) else row.end_s
        if not (first_s - _OVERHANG_S <= start_s <= last_s and first_s <= end_s <= last_s + _OVERHANG_S):
            problems.append(
                f"{row.where}: the span {start_s:g} to {end_s:g} s is outside {clip.file.name}, "
                f"which runs from {first_s:g} to {last_s:g} s; give times in seconds within it"
            )
        elif row.label != NONE:
            spans.add(Span(row.label, max(start_s, first_s), min(end_s, last_s)))
    if not clip.readable:
        fate = "is skipped" if training else "counts as showing nothing"
        notices.append(f"{where}: {clip.file.name} has no face that can be read, so it {fate}")
    person = max(row.person for row in rows)
    return replace(clip, person=person, spans=tuple(sorted(spans, key=lambda s: (s.start_s, s.end_s, s.label))))
