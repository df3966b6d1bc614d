"""Recorded events as text for a terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date

from eha.advice import Hold
from eha.index import Count, Event
from eha.show.status import printable

_REASONS = {hold.value: hold.reason for hold in Hold}


def event_line(event: Event) -> str:
    """One event. A ? after the time means that the clock was not trusted, and control characters become spaces."""
    outcome = f'"{event.advice}"' if event.advice else event.held and f"({_REASONS.get(event.held, event.held)})"
    remarks = {
        "starred": event.starred,
        f"was {event.inferred_label}" if event.relabelled else "confirmed": event.checked,
        "helpful" if event.helpful else "not helpful": event.helpful is not None,
        f"note: {event.note}": event.note,
    }
    line = (
        f"{event.id}  {event.when:%Y-%m-%d %H:%M:%S}{' ' if event.time_trusted else '?'} {event.length_s:4.1f} s  "
        f"{event.profile:<10} {event.label:<13} {event.intensity:<6} {event.confidence:4.0%}  {outcome} "
        + " ".join(f"[{text}]" for text, shown in remarks.items() if shown)
    )
    return "".join(char if char.isprintable() else " " for char in line).rstrip()


def week_table(days: Mapping[date, Sequence[Count]]) -> str:
    """A row for each label, and a column for each day."""
    counts: dict[str, Counter[date]] = {}
    for day, found in days.items():
        for count in found:
            name = printable(f"{count.label} ({count.kind})")
            counts.setdefault(name, Counter())[day] += count.events
    rows = [[name, *(str(each[day]) for day in days)] for name, each in sorted(counts.items())]
    head = ["", *(f"{day:%a %d}" for day in days)]
    width = max(len(row[0]) for row in (head, *rows))
    return "\n".join(row[0].ljust(width) + "".join(cell.rjust(8) for cell in row[1:]) for row in (head, *rows))
