"""Place: switching profile, the timetable, and the clock that it follows."""

from datetime import time

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eha.errors import InputError
from eha.profile.timetable import DAYS, Slot, load_timetable, place_at, save_timetable, switch_place
from eha.store import clock
from eha.store.files import NewerFormatError
from eha.web import fields
from eha.web.guards import allow
from eha.web.places import places
from eha.web.replies import done
from eha.web.words import titled

pages = Blueprint("place", __name__)


@pages.app_template_filter()
def place_icon(name: str) -> str:
    """Each shipped profile has an icon of its own name."""
    return name if name in ("home", "school", "playground") else "place"


@pages.get("/place")
@allow("carer", "teacher")
def home() -> ResponseReturnValue:
    now = clock.now()
    slots = sorted(_slots(), key=lambda slot: (min(slot.days), slot.start))
    times = [(slot, _key(slot), _days(slot)) for slot in slots]
    return render_template("place.html", places=places(), place=place_at(now), now=now, times=times, days=DAYS)


@pages.post("/place")
@allow("carer", "teacher")
def switch() -> ResponseReturnValue:
    name = fields.choice("place", places(), "a place")
    switch_place(name, clock.now())
    holds = place_at(clock.now()).profile.name.casefold() == name
    return done(
        url_for(".home"), f"{titled(name)} is on." if holds else f"{titled(name)} is chosen, but is not on yet."
    )


@pages.post("/place/times")
@allow("carer")
def add_time() -> ResponseReturnValue:
    start, end = (fields.parsed(name, time.fromisoformat, "both times, such as 08:45") for name in ("start", "end"))
    days = tuple(number for number, day in enumerate(DAYS) if day in request.form.getlist("day"))
    save_timetable([*_slots(), Slot(fields.choice("place", places(), "a place"), days, start, end)])
    return done(url_for(".home"), "The time is added.")


@pages.post("/place/times/remove")
@allow("carer")
def remove_time() -> ResponseReturnValue:
    save_timetable([slot for slot in _slots() if _key(slot) != request.form.get("slot")])
    return done(url_for(".home"), "The time is removed.")


@pages.post("/clock")
@allow("carer")
def set_clock() -> ResponseReturnValue:
    before = clock.now()
    clock.set_clock(fields.parsed("unix_s", float, "the time in seconds"), fields.line("zone"))
    return {"changed": not before.trusted or before.time.utcoffset() != clock.now().time.utcoffset()}


def _slots() -> tuple[Slot, ...]:
    try:
        return load_timetable()
    except NewerFormatError:
        raise
    except InputError:  # the page says that it is damaged, and a new time replaces it
        return ()


def _key(slot: Slot) -> str:
    """Slots never overlap, so this names one, even on a page that is out of date."""
    return f"{min(slot.days)} {slot.start}"


def _days(slot: Slot) -> str:
    days = sorted(slot.days)
    if len(days) > 2 and days[-1] - days[0] == len(days) - 1:
        return f"{DAYS[days[0]]} to {DAYS[days[-1]]}"
    return ", ".join(DAYS[day] for day in days)
