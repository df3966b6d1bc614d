"""A query from the words that a person types."""

import re
from contextlib import suppress
from datetime import date, timedelta
from typing import Any, get_args

from eha.errors import InputError
from eha.index.corrections import known_labels
from eha.index.queries import choices
from eha.index.rows import EventKind, Query
from eha.profile import list_profiles
from eha.profile.checks import show, suggest
from eha.records import Intensity, Valence
from eha.store import clock

_DAYS_AGO = {"today": 0, "yesterday": 1}


def query_from(
    label: str | None,
    kind: str | None,
    intensity: str | None,
    valence: str | None,
    day: str | None,
    since: str | None,
    until: str | None,
    profile: str | None,
    starred: bool,
    checked: bool,
    advised: bool,
) -> Query:
    """A word that can match no event is refused, so that a typing slip is not taken for a quiet day."""
    if day is not None and (since, until) != (None, None):
        raise InputError("--date is one day, and --since and --until are a range; give one or the other")
    first, last = (_day(text if day is None else day) for text in (since, until))
    if first and last and first > last:
        raise InputError(f"--since {first} is after --until {last}; swap them")
    labels = places = []
    if label is not None or profile is not None:
        found = choices()
        labels = [name for _, name in (*found.labels, *known_labels())]
        places = [*found.profiles, *list_profiles()]
    return Query(
        label=_one_of("label", label, labels),
        kind=_one_of("kind", kind, list(get_args(EventKind))),
        intensity=_one_of("intensity", intensity, list(get_args(Intensity))),
        valence=_one_of("valence", valence, list(get_args(Valence))),
        since=first,
        until=last,
        profile=_one_of("place", profile, places),
        starred=starred or None,
        checked=checked or None,
        advised=advised or None,
    )


def _one_of(what: str, typed: str | None, known: list[str]) -> Any:
    if typed is None:
        return None
    spellings = {_plain(name): name for name in reversed(known)}
    if _plain(typed) not in spellings:
        raise InputError(f"there is no {what} called {show(typed)}; {suggest(typed, list(dict.fromkeys(known)))}")
    return spellings[_plain(typed)]


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _day(typed: str | None) -> date | None:
    if typed is None:
        return None
    text = typed.strip().casefold()
    if text in _DAYS_AGO:
        return clock.now().time.date() - timedelta(days=_DAYS_AGO[text])
    if parts := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text):
        with suppress(ValueError):
            return date(*map(int, parts.groups()))
    raise InputError(f"{show(typed)} is not a day that is clear; write the year first, as 2026-03-14, or today")
