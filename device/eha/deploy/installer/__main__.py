"""`eha-installer`: what `deploy.sh` runs over SSH, and what the root units run."""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from eha.deploy.installer import bundle, clock, hotspot, identity, releases, setup, system
from eha.deploy.installer.changes import Changes
from eha.deploy.installer.layout import Layout
from eha.deploy.installer.services import Services
from eha.deploy.installer.settings import Settings
from eha.errors import EhaError, InputError


def main(words: list[str], layout: Layout) -> None:
    """Carry out one command."""
    match words:
        case ["setup", kit]:
            _set_up(layout, Path(kit))
        case ["update"]:
            _update(layout, sys.stdin.buffer)
        case ["rollback"]:
            _change(layout, "rollback")
        case ["status"]:
            print(json.dumps(_status(layout)))
        case ["trust"]:
            system.write(layout.signers, sys.stdin.buffer.read())
        case ["renew" | "wipe" as job]:
            print(_renew(layout, json.load(sys.stdin), wipe=job == "wipe").text())
        case ["unit", "hotspot"]:
            hotspot.serve(layout, lambda: identity.stored(layout).country)
        case ["unit", "clock"]:
            clock.follow_phone(layout)
        case ["unit", "update" | "rollback" | "finish" | "boot" as job]:
            _work(layout, job)
        case _:
            raise InputError("this is run by deploy.sh and by systemd; try `eha-installer status`")


def _report(message: str) -> None:
    print(message, flush=True)


@contextmanager
def _alone(layout: Layout) -> Iterator[None]:
    layout.lock.parent.mkdir(parents=True, exist_ok=True)
    with os.fdopen(os.open(layout.lock, os.O_WRONLY | os.O_CREAT, 0o600)) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _work(layout: Layout, job: str) -> None:
    """Changes are made in a unit, so that they go on if the technician's connection drops."""
    changes = Changes(layout, Services(), _report)
    with _alone(layout):
        changes.finish()
        identity.wipe(layout, Services())
        if job == "update" and os.path.lexists(layout.inbox):
            changes.update()
        elif job == "rollback":
            changes.rollback()
        elif job == "boot":
            identity.take_from_boot_partition(layout)


def _renew(layout: Layout, secrets: dict[str, str], wipe: bool) -> Settings:
    with _alone(layout):
        settings = replace(identity.stored(layout), **secrets)
        if not wipe:
            identity.apply(layout, settings)
            return settings
        system.write(layout.wiping, settings.text().encode(), 0o600)
    system.run("systemctl", "start", "eha-installer@finish")
    with suppress(EhaError):  # not every card can discard what was deleted
        system.run("fstrim", layout.root)
    return settings


def _set_up(layout: Layout, kit: Path) -> None:
    with _alone(layout):
        setup.set_up(layout, kit, _report)
    with (kit / "bundle.eha").open("rb") as file:
        if bundle.read_manifest(file, layout.signers).release != releases.named(layout.current):
            file.seek(0)
            _update(layout, file)


def _update(layout: Layout, file: IO[bytes]) -> None:
    if layout.change.exists() or layout.inbox.exists():
        raise EhaError("another change is under way; wait until `deploy.sh status` shows that it has finished")
    draft = layout.change.with_name("draft.eha")
    try:
        with draft.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        _change(layout, "update", draft)
    finally:
        draft.unlink(missing_ok=True)


def _change(layout: Layout, job: str, handed_in: Path | None = None) -> None:
    """Have the unit do the job, and show how it goes."""
    system.remove(layout.result)
    if handed_in:
        handed_in.replace(layout.inbox)
    shown = None
    with subprocess.Popen(["systemctl", "start", f"eha-installer@{job}"]) as unit:
        while unit.poll() is None:
            time.sleep(1)
            if (result := _result(layout)) and result["state"] == "working" and result != shown:
                _report((shown := result)["message"])
    result = _result(layout) or {"state": "", "message": f"see `journalctl -u eha-installer@{job}` on the device"}
    if result["state"] != "installed":
        raise (InputError if result["state"] == "refused" else EhaError)(result["message"])
    _report(result["message"])


def _result(layout: Layout) -> dict[str, str] | None:
    with suppress(FileNotFoundError):
        return dict(json.loads(layout.result.read_bytes()))
    return None


def _status(layout: Layout) -> dict[str, object]:
    return {
        "name": identity.stored(layout).name if layout.settings.exists() else None,
        "release": releases.named(layout.current),
        "previous": releases.named(layout.previous),
        "services": [service._asdict() for service in Services().look()],
        "free_mb": shutil.disk_usage(layout.data).free // 1_000_000,
        "last_change": _result(layout),
    }


if __name__ == "__main__":
    os.umask(0o022)
    try:
        main(sys.argv[1:], Layout())
    except (EhaError, OSError) as failure:
        print(failure, file=sys.stderr)
        sys.exit(failure.status if isinstance(failure, EhaError) else 1)
