"""`eha events`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from eha.cli.terminal import note, progress_bar
from eha.errors import EhaError, InputError

if TYPE_CHECKING:
    from eha.index import Query

LISTED = 50


def _text(help_text: str, metavar: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text)


def _flag(name: str, help_text: str) -> Any:
    return typer.Option(name, help=help_text)


def events(
    label: Annotated[str | None, _text("Only this state, emotion or display.", "NAME")] = None,
    kind: Annotated[str | None, _text("Only this kind.", "state|emotion|display|moment")] = None,
    intensity: Annotated[str | None, _text("Only this intensity.", "mild|strong")] = None,
    valence: Annotated[str | None, _text("Only this valence.", "positive|neutral|negative")] = None,
    date: Annotated[str | None, _text("Only this day: 2026-03-14, today or yesterday.", "DAY")] = None,
    since: Annotated[str | None, _text("Only this day and later.", "DAY")] = None,
    until: Annotated[str | None, _text("Only this day and earlier.", "DAY")] = None,
    profile: Annotated[
        str | None, typer.Option("--profile", "--place", metavar="NAME", help="Only this place.")
    ] = None,
    starred: Annotated[bool, _flag("--starred", "Only starred events.")] = False,
    checked: Annotated[bool, _flag("--checked", "Only events that a carer confirmed or relabelled.")] = False,
    advised: Annotated[bool, _flag("--advised", "Only events at which advice was given.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help=f"The latest N. A list has {LISTED}.")] = None,
    json: Annotated[bool, _flag("--json", "Print each event as a line of JSON.")] = False,
    week: Annotated[bool, _flag("--week", "Count each label on the seven days up to today, or --until.")] = False,
    export: Annotated[Path | None, _text("Write the events to a file.", "F.csv|F.json")] = None,
    delete: Annotated[list[int] | None, _text("Delete an event for good. May be repeated.", "ID")] = None,
    backup: Annotated[Path | None, _text("Save all that the family has made.", "F.zip")] = None,
    restore: Annotated[Path | None, _text("Add a backup to what is here.", "F.zip")] = None,
    retrain: Annotated[bool, _flag("--retrain", "Learn from the corrections, if that does better.")] = False,
    go_back: Annotated[bool, _flag("--go-back", "Take back what was last learnt.")] = False,
    erase: Annotated[bool, _flag("--erase", "Erase every event, and all that was learnt.")] = False,
    profiles_too: Annotated[bool, _flag("--profiles-too", "With --erase: places and the timetable as well.")] = False,
    yes: Annotated[bool, _flag("--yes", "With --erase: do not ask first.")] = False,
) -> None:
    """List, export, back up or erase what was recorded."""
    from eha.index import Query
    from eha.index.asking import query_from

    query = query_from(label, kind, intensity, valence, date, since, until, profile, starred, checked, advised)
    wholes = {"delete": delete, "backup": backup, "restore": restore, "retrain": retrain, "go-back": go_back}
    wholes |= {"erase": erase}
    asked = [name for name, given in (wholes | {"json": json, "week": week, "export": export}).items() if given]
    if len(asked) > 1:
        raise InputError(f"--{asked[0]} and --{asked[1]} are different jobs; give one of them")
    if asked and asked[0] in wholes and query != Query():
        raise InputError(f"--{asked[0]} takes no filter; give it alone (--delete ID removes single events)")
    if limit and asked not in ([], ["json"]):
        raise InputError(f"--limit shortens a list, not --{asked[0]}; leave it out")
    if (profiles_too or yes) and not erase:
        raise InputError(f"--{'yes' if yes else 'profiles-too'} goes with --erase; add that, or leave it out")

    if erase:
        _erase(profiles_too, yes)
    elif backup:
        _backup(backup)
    elif restore:
        _restore(restore)
    elif retrain or go_back:
        _learn(go_back)
    elif delete:
        _delete(delete)
    elif export:
        _export(query, export)
    else:
        _list(query, limit, json, week)


def _list(query: "Query", limit: int | None, json: bool, week: bool) -> None:
    import msgspec

    from eha import index
    from eha.index.export import record
    from eha.index.queries import batches
    from eha.show.events import event_line, week_table
    from eha.store import clock

    index.tidy()
    if week:
        print(week_table(index.week(query.until or clock.now().time.date(), query)))
    elif json:
        for batch in [index.events(query, limit)[::-1]] if limit else batches(query):
            sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines([{"type": "event"} | record(e) for e in batch]))
    else:
        latest, count = index.events(query, limit or LISTED), index.count(query)
        for event in reversed(latest):
            print(event_line(event))
        if not count:
            note("No event matches." if index.count() else "There are no events yet. A live `eha run` records them.")
        elif count > len(latest):
            note(f"These are the latest {len(latest)} of {count}; --limit shows more.")


def _export(query: "Query", path: Path) -> None:
    from eha import index
    from eha.index.saving import save_stream

    writers = {".csv": index.export_csv, ".json": index.export_json}
    if path.suffix.lower() not in writers:
        raise InputError(f"cannot tell what to write to {path}; end its name with .csv or .json")
    count = index.count(query)
    with progress_bar("Exporting") as show:
        save_stream(path, writers[path.suffix.lower()](query, lambda done: show(done / max(done, count))))
    note(f"Wrote {count} event{'s' * (count != 1)} to {path}.")


def _delete(event_ids: list[int]) -> None:
    from eha import index

    index.delete(*set(event_ids))
    print("Deleted.")


def _backup(path: Path) -> None:
    from eha import family
    from eha.index.saving import save_stream

    if path.suffix.lower() != ".zip":
        raise InputError(f"cannot write a backup to a file named {path}; end its name with .zip")
    with progress_bar("Backing up") as show:
        save_stream(path, family.backup(show))
    note(f"Backed up to {path}. It is not encrypted, so keep it somewhere private.")


def _restore(path: Path) -> None:
    from eha import family
    from eha.store.reading import open_input

    with open_input(path) as file, progress_bar("Restoring") as show:
        done = family.restore(file, show)
    print(done.message)


def _learn(go_back: bool) -> None:
    import time

    from eha.learn import feedback

    if go_back:
        feedback.go_back()
    else:
        feedback.retrain()
        with progress_bar("Learning") as show:
            while (now := feedback.status()).state == "working":
                show(now.progress)
                time.sleep(0.2)
    if (ended := feedback.status()).state == "failed":
        raise EhaError(ended.message)
    print(ended.message)


def _erase(profiles: bool, yes: bool) -> None:
    from eha import family

    what = f"every event and picture, all that was learnt, the trainer's clips{', places and timetable' * profiles}"
    if not yes:
        if not sys.stdin.isatty():
            raise InputError(f"this would erase {what}, for good; add --yes to do that")
        if not typer.confirm(f"Erase {what}, for good?", err=True):
            return note("Nothing was erased.")
    family.erase(profiles=profiles)
    return print(f"Erased {what}.")
