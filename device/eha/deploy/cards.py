"""Each device's own secrets, kept in a folder as its settings file and the card for its carer."""

import secrets
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from eha.deploy.installer import system
from eha.deploy.installer.layout import ADDRESS, BOOT_SETTINGS
from eha.deploy.installer.settings import Settings
from eha.errors import InputError
from eha.store import setup_code

if TYPE_CHECKING:
    from segno import QRCode

CARD = "card.svg"
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that can be misread


def new_secrets() -> tuple[dict[str, str], str]:
    """The two secret settings, and the set-up code itself, which only the card holds."""
    password = "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))
    code = setup_code.new_code()
    return {"hotspot_password": password, "setup_code_hash": setup_code.hash_code(code)}, code


def kept(folder: Path, name: str) -> Settings | None:
    """The settings that `folder` already has for a device."""
    path = folder / name.lower() / BOOT_SETTINGS
    try:
        return Settings.parse(path.read_text("utf-8", "replace"))
    except (OSError, ValueError):  # no such file, or a name that no file can have
        return None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def prepare(folder: Path, chosen: Mapping[str, str]) -> tuple[Settings, str | None]:
    """A device's settings, and its code if it is new. A known one keeps its secrets, as its card may be printed."""
    if old := kept(folder, chosen["name"]):
        return Settings(**chosen, hotspot_password=old.hotspot_password, setup_code_hash=old.setup_code_hash), None
    made, code = new_secrets()
    return Settings(**chosen, **made), code


def save(folder: Path, settings: Settings, code: str | None) -> Path:
    """Write the settings file, and the card if there is a new code. Gives the card's path."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    card = folder / settings.name / CARD
    if code:
        system.write(card, _card(settings, code).encode(), 0o600)
    system.write(card.with_name(BOOT_SETTINGS), settings.text().encode(), 0o600)
    return card


def sheet(folder: Path, names: Iterable[str]) -> Path:
    """A page that prints these devices' cards together."""
    cards = "".join(f'<img src="{name}/{CARD}" alt="The card for {name}">\n' for name in names)
    style = "img { display: block; margin: 0 auto 8mm; break-inside: avoid }"
    page = f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>Cards</title><style>{style}</style>\n{cards}'
    system.write(folder / "cards.html", page.encode(), 0o600)
    return folder / "cards.html"


def _card(settings: Settings, code: str) -> str:
    from segno import helpers, make_qr  # it takes longer to load than all the rest of deploy.sh

    address = f"http://{ADDRESS}/"
    join = helpers.make_wifi(settings.name, settings.hotspot_password, "WPA")
    return f"""<svg xmlns="http://www.w3.org/2000/svg" width="148mm" height="105mm" viewBox="0 0 592 420"
 font-family="Verdana, 'DejaVu Sans', sans-serif" font-size="13">
<rect x="1" y="1" width="590" height="418" rx="12" fill="white" stroke="black"/>
<text x="24" y="42" font-size="21" font-weight="bold">Emotional Hearing Aid</text>
<text x="24" y="74">1. Switch it on. Hold the small sunken button for a second to wake its Wi-Fi.</text>
<text x="24" y="108">2. Scan this, or join the Wi-Fi by hand.</text>
<text x="24" y="126">Stay joined if it says “no internet”.</text>
{_qr(join, 16, 132)}
{_field("Wi-Fi name", settings.name, 24, 296)}
{_field("Wi-Fi password", settings.hotspot_password, 24, 342)}
<text x="344" y="108">3. Scan this, or type the address.</text>
<text x="344" y="126">Then choose your own password.</text>
{_qr(make_qr(address), 336, 132)}
{_field("Address", address, 344, 296)}
{_field("Set-up code", code, 344, 342)}
<text x="24" y="398">Keep this card safe, and away from the device. The code also resets your password.</text>
</svg>
"""


def _field(label: str, value: str, x: int, y: int) -> str:
    size = 20 if len(value) <= 24 else 15
    font = f'font-family="Menlo, Consolas, \'DejaVu Sans Mono\', monospace" font-size="{size}" font-weight="bold"'
    return f'<text x="{x}" y="{y}">{label}</text><text x="{x}" y="{y + 22}" {font}>{escape(value)}</text>'


def _qr(code: "QRCode", x: int, y: int) -> str:
    picture = code.svg_inline(omitsize=True, svgclass=None, lineclass=None)
    return picture.replace("<svg", f'<svg x="{x}" y="{y}" width="148" height="148" shape-rendering="crispEdges"', 1)
