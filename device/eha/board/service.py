"""Telling systemd that a service is ready and still working, as sd_notify(3) describes."""

import os
import socket
from contextlib import suppress
from math import inf


def notify(*lines: str) -> None:
    """Send lines such as "READY=1". It never waits or raises, and does nothing outside a service."""
    if name := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            address = f"\0{name[1:]}" if name.startswith("@") else name
            channel.sendto("\n".join(lines).encode(), socket.MSG_DONTWAIT, address)


def feed_every_s() -> float:
    """How often to send "WATCHDOG=1": a quarter of its limit, or never if there is none."""
    return float(os.environ.get("WATCHDOG_USEC") or inf) / 4e6


class Service:
    """Call `progress` from the loop that does the work, so that systemd restarts a loop that hangs."""

    def __init__(self) -> None:
        self._every_s = feed_every_s()
        self._fed_s = -inf
        self._status = ""

    def progress(self, now_s: float, status: str) -> None:
        """The loop has turned once more. `status` is shown by systemctl, so it holds nothing about faces."""
        if status != self._status or now_s - self._fed_s >= self._every_s:
            notify(*([] if self._status else ["READY=1"]), "WATCHDOG=1", f"STATUS={status}")
            self._fed_s, self._status = now_s, status
