"""The time of day, and whether it can be trusted.

The wearable has no time server and may have no clock module, so after a start its date is only a guess. A carer's
visit ties their phone's time to the time since boot, which needs no privileges and cannot jump.
"""

import os
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

import msgspec

from eha.errors import InputError
from eha.store.files import locked, read_json, refuse_newer, write_json
from eha.store.paths import data_dir
from eha.store.system import on_wearable

VERSION = 1
FILE = "clock.json"
EARLIEST_S = datetime(2025, 1, 1, tzinfo=UTC).timestamp()  # a clock that has lost its power says 1970 or 2000
LATEST_S = datetime(2100, 1, 1, tzinfo=UTC).timestamp()
CLOSE_ENOUGH_S = 30.0  # a timetable is in minutes, and each write wears the card

ROOT = Path("/")


class WallTime(NamedTuple):
    """The best guess at the time, in the carer's zone."""

    time: datetime
    trusted: bool


class _Visit(msgspec.Struct, frozen=True):
    version: int
    zone: str
    unix_s: float
    boot: str
    uptime_s: float


def now() -> WallTime:
    """The time. It never raises, and reads a few small files, so call it for an event and not for a frame."""
    visit, zone = _last_visit(), None
    if visit:
        with suppress(InputError):
            zone = _zone(visit.zone)
    unix_s = _known_s(visit)
    guess_s = max(time.time(), visit.unix_s if visit else 0)
    return WallTime(datetime.fromtimestamp(unix_s or guess_s, UTC).astimezone(zone), unix_s is not None)


def set_clock(unix_s: float, zone: str) -> None:
    """Take the time, and an IANA zone such as "Europe/London", from a carer's phone. Call it on every visit."""
    _zone(zone)
    if not EARLIEST_S <= unix_s < LATEST_S:
        raise InputError("that date cannot be right; check the date on this phone")
    before = _last_visit()
    known_s = _known_s(before)
    if before and before.zone == zone and known_s and abs(known_s - unix_s) < CLOSE_ENOUGH_S:
        return
    with locked(FILE) as path:
        refuse_newer(path, VERSION)
        write_json(path, _Visit(VERSION, zone, unix_s, _boot(), time.monotonic()))


def slowdown() -> float:
    """By how much to lengthen every limit in real time. It is 1, but on an emulated board."""
    return float(os.environ.get("EHA_SLOWDOWN") or 1)


def _known_s(visit: _Visit | None) -> float | None:
    if not on_wearable() or (ROOT / "run/systemd/timesync/synchronized").exists():
        return time.time()
    if visit and visit.boot and visit.boot == _boot():
        return visit.unix_s + time.monotonic() - visit.uptime_s  # the board never suspends
    earliest_s = visit.unix_s - CLOSE_ENOUGH_S if visit else EARLIEST_S
    for module in sorted(ROOT.glob("sys/class/rtc/rtc*/since_epoch")):
        with suppress(OSError, ValueError):  # a module that has stopped refuses to be read
            if earliest_s <= (module_s := int(module.read_text())) < LATEST_S:
                return module_s
    return None


def _last_visit() -> _Visit | None:
    try:
        visit = read_json(data_dir() / FILE, _Visit, VERSION, "")
    except InputError:
        return None
    return visit if EARLIEST_S <= visit.unix_s < LATEST_S else None


def _boot() -> str:
    try:
        return (ROOT / "proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return ""


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError("that time zone is not known; check the date settings on this phone") from None
