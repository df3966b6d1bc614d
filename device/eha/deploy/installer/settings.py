"""One device's settings, as `name = value` lines that a technician can edit in any editor."""

import re
from dataclasses import MISSING, dataclass, fields
from typing import Self

from eha.errors import InputError

_MAX_CHARS = 100_000
_KEY = r"(sk-)?(ssh|ecdsa)-[\w@.-]+ [A-Za-z0-9+/]{60,}={0,2}( [^\n]*)?"
_PASSWORD = r"[ -~]{8,63}", "8 to 63 letters, digits or signs, without accents"
_RULES = {
    "name": (r"[a-z0-9]([a-z0-9-]{0,30}[a-z0-9])?", "up to 32 letters, digits and hyphens, such as aid-07"),
    "country": (r"(?!UK)[A-Z]{2}", "the two letters of ISO 3166, such as GB or US"),
    "ssh_key": (rf"{_KEY}(\n{_KEY})*", "the line in your public key's file, such as ~/.ssh/id_ed25519.pub"),
    "hotspot_password": _PASSWORD,
    "setup_code_hash": (r"scrypt:[\w:$]+", "the line that `deploy.sh cards` wrote"),
    "maintenance_network": (r"[^\n]{0,32}", "the Wi-Fi network's name, of up to 32 bytes"),
    "maintenance_password": (rf"({_PASSWORD[0]})?", _PASSWORD[1]),
    "rotation": (r"0|90|180|270", "0, 90, 180 or 270"),
}
_SECRETS = ("ssh_key", "hotspot_password", "setup_code_hash", "maintenance_password")  # never repeated in an error


@dataclass(frozen=True)
class Settings:
    """Checked when it is made. `ssh_key` has one key a line."""

    name: str
    country: str
    ssh_key: str
    hotspot_password: str
    setup_code_hash: str
    maintenance_network: str = ""
    maintenance_password: str = ""
    rotation: str = "0"

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", self.name.lower())
        object.__setattr__(self, "country", self.country.upper())
        for name, (pattern, wanted) in _RULES.items():
            value = getattr(self, name)
            if not re.fullmatch(pattern, value) or not value.replace("\n", "").isprintable():
                shown = "cannot be used" if name in _SECRETS else f"is {value[:40]!r}"
                raise InputError(f"{name} {shown if value else 'is empty'}; give {wanted}")
        if len(self.maintenance_network.encode()) > 32:
            raise InputError("maintenance_network is too long; a Wi-Fi network's name has up to 32 bytes")
        if bool(self.maintenance_network) != bool(self.maintenance_password):
            raise InputError("give both maintenance_network and maintenance_password, or neither")

    @classmethod
    def parse(cls, text: str) -> Self:
        """The settings in a file's text."""
        if len(text) > _MAX_CHARS or "\0" in text:
            raise InputError("the settings are not a short file of plain text; save them as UTF-8")
        values: dict[str, str] = {}
        for number, line in enumerate(map(str.strip, text.removeprefix("\ufeff").splitlines()), 1):
            if not line or line.startswith("#"):
                continue
            name, equals, value = map(str.strip, line.partition("="))
            name = re.sub(r"[\s-]+", "_", name.lower())
            if not equals or name not in _RULES:
                raise InputError(
                    f"line {number} is not a setting; write one of {', '.join(_RULES)}, then = and a value"
                )
            if name in values and name != "ssh_key":
                raise InputError(f"line {number} gives {name} a second time; remove one")
            value = value[1:-1] if re.fullmatch(r'".*"|“.*”', value) else value
            values[name] = f"{values[name]}\n{value}" if name in values else value
        if missing := [field.name for field in fields(cls) if field.default is MISSING and field.name not in values]:
            raise InputError(
                f"the settings lack {', '.join(missing)}; start from the file that `deploy.sh cards` makes"
            )
        return cls(**values)

    def text(self) -> str:
        """What `parse` reads."""
        lines = [f'{name} = "{line}"' for name in _RULES for line in getattr(self, name).split("\n")]
        return "\n".join(["# Emotional Hearing Aid settings, version 1. This file holds passwords.", *lines, ""])
