"""Changing release, forward or back, so that an interruption at any point ends in a working device with its data.

Each phase is written down before it begins, and `finish` takes any phase to its end: after a success, after a
failure, and at the next boot after a power cut.
"""

import json
import os
import stat
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import IO, Literal

from eha.deploy.installer import bundle, data, releases, services, system
from eha.deploy.installer.layout import Layout
from eha.deploy.installer.services import Services
from eha.errors import EhaError, InputError

Outcome = Literal["working", "installed", "refused", "rolled back"]


@dataclass(frozen=True)
class Change:
    """A change under way. `outcome` and `message` are what will be reported if it goes no further."""

    before: str
    backward: bool
    phase: Literal["unchanged", "trial", "accepted"] = "unchanged"
    outcome: Outcome = "rolled back"
    message: str = "The change was interrupted, and the device is as it was before. Try again."
    version: int = 1


class Changes:
    """Updates and rollbacks of one device."""

    def __init__(self, layout: Layout, systemd: Services, report: Callable[[str], None]) -> None:
        self._layout = layout
        self._systemd = systemd
        self._report = report

    def update(self) -> None:
        """Install the bundle that was handed in, if it is sound and its release proves healthy."""
        try:
            self._attempt(self._update, backward=False)
        except OSError:
            system.remove(self._layout.inbox)  # or systemd would start this again and again
            raise

    def rollback(self) -> None:
        """Go back to the previous release."""
        self._attempt(self._rollback, backward=True)

    def finish(self) -> None:
        """End the change that is written down, if there is one."""
        layout = self._layout
        if not layout.change.exists():
            return
        change = self._read()
        if change.phase == "trial":
            self._step("Going back")
            self._systemd.stop()
            system.link(layout.current, layout.releases / change.before)
            data.put_back(layout.data)
            self._write(phase="unchanged")
        elif change.phase == "accepted" and change.backward:
            system.remove(layout.previous)
            data.set_newer_aside(layout.data)
        elif change.phase == "accepted":
            system.link(layout.previous, layout.releases / change.before)
            data.keep_older(layout.data)
        data.discard_copy(layout.data)
        releases.prune(layout)
        self._tell(change.outcome, change.message)
        system.remove(layout.change)
        self._systemd.start()

    def _attempt(self, steps: Callable[[Change], str], backward: bool) -> None:
        self.finish()
        change = Change(self._layout.current.readlink().name, backward)
        system.write(self._layout.change, json.dumps(asdict(change)).encode())
        try:
            message = steps(change)
            self._write(phase="accepted", outcome="installed", message=message)
            self._step("Tidying up")
        except (EhaError, OSError) as error:
            if self._read().phase == "trial":
                self._write(message=f"The device went back to {change.before}, because {error}. No data was lost.")
            else:
                self._write(outcome="refused", message=f"Nothing was changed: {error}.")
        self.finish()

    def _update(self, change: Change) -> str:
        layout = self._layout
        with self._take_bundle() as file:
            self._step("Checking the bundle")
            manifest = bundle.read_manifest(file, layout.signers)
            if manifest.release == change.before:
                raise InputError(f"the device already has {manifest.release}")
            if manifest.made_s < releases.manifest_of(layout.current).made_s:  # it may lack a fix, or not read the data
                raise InputError(f"{manifest.release} is older than {change.before}; only a rollback can go back")
            releases.add(layout, file, manifest, self._step)
        must_read = self._stop_and_copy()
        self._try(manifest.release, must_read)
        return f"The device now runs {manifest.release}."

    def _rollback(self, _: Change) -> str:
        if not (previous := releases.named(self._layout.previous)):
            raise InputError("there is no earlier release on this device; send it a bundle")
        must_read = self._stop_and_copy()
        migrated = data.bring_back_older(self._layout.data)
        self._try(previous, must_read)
        aside = (
            " Some data had been converted to a format that it cannot read. That data is now as it was before the"
            f" update, and the converted files are kept in {data.COPIES}."
        )
        return f"The device now runs {previous} again.{aside if migrated else ''}"

    def _take_bundle(self) -> IO[bytes]:
        """The inbox is emptied at once, so that no bundle is tried twice. The pages can put anything there."""
        inbox = self._layout.inbox
        try:
            handle = os.open(inbox, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        finally:
            system.remove(inbox)
        if not stat.S_ISREG(os.fstat(handle).st_mode):
            os.close(handle)
            raise InputError("what was handed in is not a file")
        return os.fdopen(handle, "rb")

    def _stop_and_copy(self) -> bool:
        """Begin the trial. Says whether the camera was being read, so that a missing one fails no release."""
        was_reading = services.is_reading(self._systemd.look()[0])
        self._step("Stopping the services")
        self._systemd.stop()
        self._step("Copying the data")
        data.copy(self._layout.data)
        self._write(phase="trial")
        return was_reading

    def _try(self, release: str, must_read: bool) -> None:
        self._step(f"Switching to {release}")
        system.link(self._layout.current, self._layout.releases / release)
        self._systemd.start()
        self._step("Checking its health")
        if fault := services.fault(self._systemd.watch(), must_read):
            raise EhaError(f"{release} was not healthy: {fault}")

    def _read(self) -> Change:
        return Change(**json.loads(self._layout.change.read_bytes()))

    def _write(self, **fields: str) -> None:
        system.write(self._layout.change, json.dumps(asdict(self._read()) | fields).encode())

    def _step(self, doing: str) -> None:
        self._tell("working", f"{doing}.")

    def _tell(self, outcome: Outcome, message: str) -> None:
        system.write(self._layout.result, json.dumps({"version": 1, "state": outcome, "message": message}).encode())
        self._report(message)
