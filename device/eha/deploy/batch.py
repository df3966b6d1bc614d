"""A batch of devices, from a technician's spreadsheet."""

import difflib
import re
from pathlib import Path

from eha.deploy import cards, keys, note
from eha.errors import InputError
from eha.store.table import Row, Table

MAX_DEVICES = 2000
_COLUMNS = ("name", "country", "ssh_key", "maintenance_network", "maintenance_password", "rotation")


def make_cards(path: Path, folder: Path, ssh_key: Path | None) -> Path:
    """Write every device's settings and card, or none if any row is wrong. Gives the sheet to print."""
    table = Table(path, _COLUMNS[:2])
    for column in table.columns.keys() - _COLUMNS:
        for meant in set(difflib.get_close_matches(column, _COLUMNS, 1, 0.8)) - table.columns.keys():
            raise InputError(f"{path} has a column named {column}; name it {meant}, or something quite different")
    rows = [row for row, _ in zip(table, range(MAX_DEVICES + 1), strict=False)]
    if not 0 < len(rows) <= MAX_DEVICES:
        raise InputError(f"{path} must list from 1 to {MAX_DEVICES} devices, one a row under the header")
    devices = {}
    for number, row in enumerate(rows, 1):
        try:
            settings, code = cards.prepare(folder, _chosen(row, ssh_key))
        except InputError as error:
            raise row.error(str(error)) from None
        if settings.name in devices:
            raise row.error(f"there is already a device named {settings.name}; give each its own name")
        devices[settings.name] = settings, code
        if number % 20 == 0:
            note(f"{number} of {len(rows)} devices")
    for settings, code in devices.values():
        cards.save(folder, settings, code)
    return cards.sheet(folder, devices)


def _chosen(row: Row, ssh_key: Path | None) -> dict[str, str]:
    chosen = {column: row.text(column) for column in _COLUMNS}
    for column, text in chosen.items():
        if "\ufffd" in text:
            raise InputError(f"{column} has a letter that was not saved as UTF-8; save the file as CSV UTF-8")
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", text):
            raise InputError(f"the spreadsheet has rounded {column} as a number; format that column as text")
    key = chosen["ssh_key"]
    if not key or key.endswith(".pub"):
        key = keys.login_key(row.table.path.parent / Path(key).expanduser() if key else ssh_key)
    elif not all(map(keys.is_public, key.splitlines())):
        raise InputError(
            "ssh_key is not a whole public key; paste the line from its .pub file, or give that file's name"
        )
    rotation = re.sub(r"[.,]0+$|°$", "", chosen["rotation"]) or "0"
    return chosen | {"ssh_key": "\n".join(key.splitlines()), "rotation": rotation}
