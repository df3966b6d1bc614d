"""What a child or a carer has turned off, which must stay so when older data takes the place of newer.

The installer outlives releases, so every later format must keep the names that are used here.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

SWITCHES = "switches.json"
# As in `eha.store.switches`: what holds until something is switched, and what holds when nobody knows.
USUAL = {"version": 1, "muted": False, "camera_off": False, "volume_cap": 0.7}
CAUTIOUS = {"version": 1, "muted": True, "camera_off": True, "volume_cap": 0.3}


def quieter_switches(older: Path, newer: Path) -> bytes | None:
    """The older switches, with whatever the newer have muted, turned off or lowered. None if they need no change.

    Nothing is ever turned on, since the newer file may be the work of a faulty release.
    """
    was, now = _switches(older), _switches(newer)
    wanted = was | {name: was[name] or now[name] for name in ("muted", "camera_off")}
    wanted["volume_cap"] = min(was["volume_cap"], now["volume_cap"])
    return None if not newer.exists() or wanted == was else json.dumps(wanted).encode()


def without_pictures(older: Path, newer: Path) -> bytes | None:
    """The index's older settings, with pictures off if that choice has changed since. Otherwise None."""
    was, now = _fields(older), _fields(newer)
    if was.get("picture_days") in (None, now.get("picture_days")):
        return None
    return json.dumps(was | {"picture_days": {}}).encode()


def _switches(path: Path) -> dict[str, Any]:
    if not path.exists():
        return USUAL
    found = _fields(path)
    found = (USUAL if found.get("version") == 1 else CAUTIOUS) | found
    cap = found["volume_cap"]
    return found if isinstance(cap, int | float) and 0.05 <= cap <= 1 else found | CAUTIOUS


def _fields(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError, RecursionError):
        return dict(json.loads(path.read_bytes()))
    return {}
