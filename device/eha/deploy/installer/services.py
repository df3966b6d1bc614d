"""The two services: stopping them, starting them, and judging their health from what they tell systemd."""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eha.deploy.installer import system

AID, PAGES = "eha.service", "eha-web.service"
PROBATION_S = 30  # of feeding the watchdog, which is longer than the watchdog takes to notice a hang
CAMERA_LIMIT_S = 120


class Service(NamedTuple):
    """A service as systemd sees it."""

    name: str
    state: str
    restarts: int
    status: str  # in its own words
    working_s: float  # from when it was ready to when it last fed its watchdog


class Services:
    """systemd."""

    def stop(self) -> None:
        """Stop both, and every process that they started."""
        system.run("systemctl", "stop", AID, PAGES)

    def start(self) -> None:
        """Start both, without waiting: at boot they are themselves waiting for the installer."""
        system.run("systemctl", "start", "--no-block", AID, PAGES)

    def look(self) -> list[Service]:
        """The aid, then the pages."""
        wanted = "Id,SubState,NRestarts,StatusText,ActiveEnterTimestampMonotonic,WatchdogTimestampMonotonic"
        blocks = system.run("systemctl", "show", f"--property={wanted}", AID, PAGES).strip().split("\n\n")
        return [_service(dict(line.split("=", 1) for line in block.splitlines())) for block in blocks]

    def watch(self) -> Iterator[list[Service]]:
        """A look every few seconds."""
        while True:
            time.sleep(3)
            yield self.look()


def is_reading(aid: Service) -> bool:
    """Whether frames are going through the pipeline."""
    return aid.state == "running" and aid.status.startswith("reading")


def fault(looks: Iterable[list[Service]], must_read: bool) -> str | None:
    """Why services that were just started are not healthy, or None once they have shown that they are.

    The units' own time limits end the wait for one that never gets ready, or hangs.
    """
    for waited, (aid, pages) in enumerate(looks):
        for service in (aid, pages):
            starting = service.state.startswith("start") or (service.state == "dead" and waited < 20)
            if service.restarts or not (starting or service.state == "running"):
                return f"{service.name} stopped working"
        must_read = must_read and not is_reading(aid) and not aid.status.startswith("camera off")
        if must_read and aid.working_s > CAMERA_LIMIT_S:
            return "it could not read from the camera"
        if not must_read and min(aid.working_s, pages.working_s) > PROBATION_S:
            break
    return None


def _service(shown: dict[str, str]) -> Service:
    working_us = int(shown["WatchdogTimestampMonotonic"]) - int(shown["ActiveEnterTimestampMonotonic"])
    working_s = working_us / 1e6 if shown["SubState"] == "running" else 0.0
    return Service(shown["Id"], shown["SubState"], int(shown["NRestarts"]), shown["StatusText"], working_s)
