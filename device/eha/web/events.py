"""Look back: a day's timeline, a chart of the week, and a search."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta
from typing import Any, get_args

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eha import index
from eha.errors import InputError
from eha.records import Valence
from eha.store import clock
from eha.web import fields
from eha.web.guards import allow
from eha.web.words import INTENSITIES, VALENCES

pages = Blueprint("events", __name__, url_prefix="/look-back")

PAGE = 40
_ONLY = {"advised": "With advice", "starred": "Starred", "checked": "Checked by a carer", "unchecked": "Not checked"}
_A_DATE = "a date, such as 2026-03-31"


@pages.get("")
@allow("carer", "child")
def home() -> ResponseReturnValue:
    today = clock.now().time.date()
    day = _day(today)
    query = replace(asked(), since=day, until=day)
    hours = [_by_valence(counts) for counts in index.hours(day, query)]
    return render_template(
        "day.html",
        day=day,
        today=today,
        earlier=index.day_before(day),
        later=day + timedelta(days=1) if day < today else None,
        hours=hours,
        total=sum(sum(hour.values()) for hour in hours),
        **_page(query),
    )


@pages.get("/week")
@allow("carer", "child")
def week() -> ResponseReturnValue:
    today = clock.now().time.date()
    last = _day(today)
    days = index.week(last)
    labels: dict[tuple[str, str], tuple[int, int]] = {}
    for count in (count for counts in days.values() for count in counts):
        seen, advised = labels.get((count.kind, count.label), (0, 0))
        labels[count.kind, count.label] = seen + count.events, advised + count.advised
    return render_template(
        "week.html",
        today=today,
        earlier=last - timedelta(days=7),
        later=min(last + timedelta(days=7), today) if last < today else None,
        days={day: _by_valence(counts) for day, counts in days.items()},
        labels=sorted(labels.items(), key=lambda item: -item[1][0]),
    )


@pages.get("/find")
@allow("carer", "child")
def find() -> ResponseReturnValue:
    query = asked()
    if query.since and query.until and query.since > query.until:
        raise InputError("From is after Until. Go back, and swap them.")
    return render_template(
        "find.html",
        today=clock.now().time.date(),
        choices=index.choices(),
        only=_ONLY,
        given=_given(),
        total=index.count(query),
        **_page(query),
    )


def asked() -> index.Query:
    """The query in the address."""
    kind, _, label = fields.line("label").partition(":")
    only = fields.choice("only", _ONLY, "which moments") if fields.line("only") else ""
    return index.Query(
        kind=next((each for each in get_args(index.EventKind) if each == kind), None),
        label=(label or kind) or None,
        intensity=fields.choice("intensity", INTENSITIES, "a strength") if fields.line("intensity") else None,
        valence=fields.choice("valence", VALENCES, "a feel") if fields.line("valence") else None,
        since=fields.optional("since", date.fromisoformat, _A_DATE),
        until=fields.optional("until", date.fromisoformat, _A_DATE),
        profile=request.args.get("place") or None,
        advised=only == "advised" or None,
        starred=only == "starred" or None,
        checked={"checked": True, "unchecked": False}.get(only),
    )


def _day(today: date) -> date:
    day = fields.optional("day", date.fromisoformat, _A_DATE) or today
    return max(day, date(1, 2, 1))  # so that there is always a week before it


def _given() -> dict[str, Any]:
    names = ("day", "label", "intensity", "valence", "since", "until", "place", "only")
    return {name: request.args[name] for name in names if request.args.get(name)}


def _page(query: index.Query) -> dict[str, Any]:
    found = index.events(query, PAGE + 1, fields.optional("before", int, "the number of a moment"))
    more = url_for(str(request.endpoint), **_given(), before=found[PAGE - 1].id) if found[PAGE:] else None
    return {"events": found[:PAGE], "more": more}


def _by_valence(counts: Iterable[index.Count]) -> dict[Valence, int]:
    totals = dict.fromkeys(VALENCES, 0)
    for count in counts:
        totals[count.valence] += count.events
    return totals
