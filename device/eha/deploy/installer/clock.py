"""Passing the time that a carer's phone gave on to the system, and to the clock module if there is one."""

import json
import time

from eha.deploy.installer import system
from eha.deploy.installer.layout import Layout


def phone_time_s(layout: Layout) -> float | None:
    """The time now, by the last visit that `eha.store.clock` noted, if that was since this boot."""
    visit = json.loads((layout.data / "clock.json").read_bytes())
    if visit["boot"] != (layout.root / "proc/sys/kernel/random/boot_id").read_text().strip():
        return None
    return float(visit["unix_s"] + time.monotonic() - visit["uptime_s"])


def follow_phone(layout: Layout) -> None:
    """Set the clocks."""
    if (layout.data / "clock.json").exists() and (now_s := phone_time_s(layout)):
        time.clock_settime(time.CLOCK_REALTIME, now_s)
        if (layout.root / "dev/rtc0").exists():
            system.run("hwclock", "--systohc", "--utc", "--noadjfile")
