"""The times of the week at which a profile turns on by itself, and so which place holds now."""

import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, time, timedelta
from typing import Literal, NamedTuple

import msgspec

from eha.errors import InputError
from eha.profile.library import Selection, list_profiles, load_profile, select_profile, select_undated, selection
from eha.profile.schema import Profile
from eha.store.clock import WallTime
from eha.store.files import locked, read_json, refuse_newer, write_json
from eha.store.paths import data_dir, shipped

VERSION = 1
FILE = "timetable.json"
MAX_SLOTS = 200
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
CAUTIOUS_PROFILE = "school"  # of the shipped profiles, it claims least

Why = Literal["selected", "timetable", "no_clock", "broken"]


class Slot(msgspec.Struct, frozen=True):
    """From `start` until `end` on each of `days` (0 is Monday), in the carer's time zone."""

    profile: str
    days: tuple[int, ...]
    start: time
    end: time


class Place(NamedTuple):
    """The profile that holds, and why."""

    profile: Profile
    why: Why
    trouble: str = ""  # for the carer


class _Timetable(msgspec.Struct):
    version: int
    slots: tuple[Slot, ...]


def load_timetable() -> tuple[Slot, ...]:
    """The stored slots."""
    path = data_dir() / FILE
    return read_json(path, _Timetable, VERSION, "set the timetable again").slots if os.path.lexists(path) else ()


def save_timetable(slots: Sequence[Slot]) -> None:
    """Replace the timetable, if every slot makes sense and no two overlap."""
    if len(slots) > MAX_SLOTS:
        raise InputError(f"a timetable holds up to {MAX_SLOTS} times; remove one, or give one several days")
    new = set(slots)
    with suppress(InputError):
        new -= set(load_timetable())  # a place that has broken since must not keep its own times from being removed
    for name in {slot.profile for slot in new}:
        load_profile(name)
    for number, slot in enumerate(slots):
        if not slot.days or not set(slot.days) <= set(range(len(DAYS))):
            raise InputError(f"the time for {slot.profile} has no day of the week; choose at least one")
        if slot.start.tzinfo or slot.end.tzinfo or slot.end <= slot.start:
            raise InputError(f"the time for {slot.profile} must end after it starts, on the same day; change its end")
        for other in slots[:number]:
            if (shared := set(slot.days) & set(other.days)) and slot.start < other.end and other.start < slot.end:
                when = f"{DAYS[min(shared)]} at {max(slot.start, other.start):%H:%M}"
                raise InputError(f"{slot.profile} and {other.profile} would both be on, on {when}; change one of them")
    with locked(FILE) as path:
        refuse_newer(path, VERSION)
        write_json(path, _Timetable(VERSION, tuple(slots)))


def slot_at(slots: Sequence[Slot], moment: datetime) -> Slot | None:
    """The slot that covers a moment."""
    return next((s for s in slots if moment.weekday() in s.days and s.start <= moment.time() < s.end), None)


def switch_place(name: str, now: WallTime) -> None:
    """Select a place by hand. During a slot, that is an exception, after which the usual place comes back.

    So a tap during school hours does not decide the place for every evening and weekend from then on.
    """
    slot = usual = None
    with suppress(InputError):  # a new selection mends a damaged one
        chosen = selection()
        usual = next((each for each in (chosen.usual, chosen.profile) if each in list_profiles()), None)
        load_profile(usual or name)
        slot = slot_at(load_timetable(), now.time) if now.trusted else None
    if slot and usual and slot.profile == name:
        select_undated(usual)
    else:
        select_profile(name, usual if slot else None)


def place_at(now: WallTime) -> Place:
    """The timetable's profile, unless somebody has selected one since its slot began; otherwise, the selected one.

    It never raises: whatever is broken gives the most cautious profile.
    """
    try:
        slots, chosen = load_timetable(), selection()
        if not now.trusted:
            profiles = map(load_profile, dict.fromkeys(slot.profile for slot in slots))
            if school := next((profile for profile in profiles if profile.describe_only), None):
                trouble = "The time is not known, so it only describes faces. A carer's visit to the pages sets it."
                return Place(school, "no_clock", trouble)
        elif slot := slot_at(slots, now.time):
            began = datetime.combine(now.time.date(), slot.start, now.time.tzinfo)
            latest = now.time + timedelta(minutes=1)  # a later selection was made under a wrong clock
            if chosen.unix_s is None or not began.timestamp() <= chosen.unix_s <= latest.timestamp():
                return Place(load_profile(slot.profile), "timetable")
        elif chosen.usual in list_profiles() and _a_slot_has_begun_since(chosen, slots, now.time):
            return Place(load_profile(chosen.usual), "selected")
        return Place(load_profile(chosen.profile), "selected")
    except InputError as error:
        return fallback(error)


def fallback(error: Exception) -> Place:
    """The most cautious shipped profile, which no file of the user's can break."""
    profile = load_profile(shipped("profiles") / f"{CAUTIOUS_PROFILE}.toml")
    return Place(profile, "broken", f"It only describes faces until this is mended: {error}")


def _a_slot_has_begun_since(chosen: Selection, slots: Sequence[Slot], moment: datetime) -> bool:
    days = [moment.date() - timedelta(days=ago) for ago in range(len(DAYS) + 1)]
    starts = (datetime.combine(day, s.start, moment.tzinfo) for day in days for s in slots if day.weekday() in s.days)
    return any((chosen.unix_s or 0) < start.timestamp() <= moment.timestamp() for start in starts)
