"""Events as CSV and JSON, a batch at a time, so that any number of them fits in memory."""

import csv
import io
import re
from collections.abc import Callable, Iterator

import msgspec

from eha.index.queries import batches
from eha.index.rows import EVERYTHING, Event, Query

VERSION = 1
Done = Callable[[int], None]  # is told how many events have been written
_COLUMNS = ("id", "time", *(name for name in Event.__struct_fields__ if name not in ("id", "time_s", "utc_offset_s")))
# Some spreadsheets take the full-width signs too, and in many countries they start a new cell at a semicolon.
_FORMULA = re.compile(r"(^|;)(?=\s*[-=+@\uff0d\uff1d\uff0b\uff20])")


def record(event: Event) -> dict[str, object]:
    """An event as it is exported."""
    time = event.when.isoformat(timespec="milliseconds")
    return {name: time if name == "time" else getattr(event, name) for name in _COLUMNS}


def export_json(query: Query = EVERYTHING, done: Done = lambda count: None) -> Iterator[bytes]:
    """One JSON document, with the events oldest first."""
    lead = opening = b'{"version": %d, "events": [\n' % VERSION
    for batch in _counted(query, done):
        yield lead + b",\n".join(msgspec.json.encode(record(event)) for event in batch)
        lead = b",\n"
    yield (opening if lead is opening else b"\n") + b"]}\n"


def export_csv(query: Query = EVERYTHING, done: Done = lambda count: None) -> Iterator[bytes]:
    """A table, in UTF-8 with the mark that spreadsheets need, with the events oldest first."""
    text = io.StringIO()
    text.write(f"\ufeff{','.join(_COLUMNS)},eha_format\r\n")
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for batch in _counted(query, done):
        writer.writerows([*map(_cell, record(event).values()), VERSION] for event in batch)
        yield text.getvalue().encode()
        text.seek(0)
        text.truncate()
    yield text.getvalue().encode()


def _counted(query: Query, done: Done) -> Iterator[list[Event]]:
    count = 0
    for batch in batches(query):
        yield batch
        done(count := count + len(batch))


def _cell(value: object) -> object:
    if isinstance(value, tuple):
        value = " ".join(value)
    if isinstance(value, str):
        return _FORMULA.sub("\\1'", value) if _FORMULA.search(value) else value
    return ("yes" if value else "no") if isinstance(value, bool) else value
