"""`deploy.sh`: arguments in, text out."""

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from eha.deploy import CHECKOUT, batch, keys, note
from eha.deploy import cards as card_files
from eha.deploy import image as images
from eha.deploy.installer.settings import Settings
from eha.deploy.remote import Device
from eha.errors import EhaError, InputError

app = typer.Typer(
    help="Make, update and look after Emotional Hearing Aids. docs/technician.md is the guide.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_DIST, _CARDS = CHECKOUT / "dist", Path("cards")

Host = Annotated[str, Argument(metavar="HOST", help="As for ssh, such as aid-07.local.")]
Hosts = Annotated[list[str], Argument(metavar="HOST...", help="As for ssh, such as aid-07.local.")]
Key = Annotated[Path, Option(metavar="FILE", envvar="EHA_SIGNING_KEY", help="The signing key.")]
Trusted = Annotated[
    list[Path] | None,
    Option("--key", metavar="FILE", envvar="EHA_SIGNING_KEY", help="A key to trust; its .pub is enough. Repeatable."),
]
Bundle = Annotated[Path | None, Option("--bundle", metavar="FILE", help="By default, the newest in dist/.")]
Cards = Annotated[Path, Option("--cards", metavar="FOLDER", help="Where settings and cards are kept.")]
SshKey = Annotated[Path | None, Option(metavar="FILE", help="The key to log in with. By default, yours in ~/.ssh.")]


@app.command()
def key(
    key: Key = keys.SIGNING_KEY,
    passphrase: Annotated[bool, Option(help="Ask for a passphrase to protect it.")] = True,
) -> None:
    """Make the key that signs bundles."""
    keys.make(key, passphrase)
    print(key)


@app.command()
def bundle(key: Key = keys.SIGNING_KEY, out: Annotated[Path, Option(metavar="FOLDER")] = _DIST) -> None:
    """Make one signed file with all that a device runs."""
    from eha.deploy import packing

    print(packing.make(out, key))


@app.command()
def image(
    builder: Annotated[Path, Option(metavar="FOLDER", help="A clone of rpi-image-gen.")] = Path("../rpi-image-gen"),
    board: images.Board = "pi4",
    bundle: Bundle = None,
    trusted: Trusted = None,
    out: Annotated[Path, Option(metavar="FOLDER")] = _DIST,
) -> None:
    """Make a flashable image, the same for every device."""
    print(images.build(builder, out, board, _bundle(bundle), _signers(trusted)))


@app.command()
def cards(devices: Annotated[Path, Argument(metavar="CSV")], folder: Cards = _CARDS, ssh_key: SshKey = None) -> None:
    """Make a batch's settings files and cards."""
    print(batch.make_cards(devices, folder, ssh_key))


@app.command()
def install(
    host: Annotated[str, Argument(metavar="HOST", help="USER@HOST, for an account that may use sudo.")],
    name: Annotated[str, Option(help="A new device's name, which is also its Wi-Fi's.")] = "",
    country: Annotated[str, Option(help="A new device's Wi-Fi country, such as GB.")] = "",
    bundle: Bundle = None,
    trusted: Trusted = None,
    folder: Cards = _CARDS,
    ssh_key: SshKey = None,
) -> None:
    """Set up a board that runs Raspberry Pi OS Lite.

    On a device, it renews the installer and the units too, and keeps the data, settings and trusted keys.
    """

    def settings() -> Settings:
        if made := card_files.kept(folder, name):  # by `cards`, or by an installation that failed
            return replace(made, country=country or made.country)
        if not (name and country):
            raise InputError("this is a new device; give its --name, and its Wi-Fi --country")
        made, code = card_files.prepare(folder, {"name": name, "country": country, "ssh_key": keys.login_key(ssh_key)})
        note(f"The carer's card is {card_files.save(folder, made, code)}")
        return made

    file, signers = _bundle(bundle), _signers(trusted)
    _each([host], lambda device: device.install(file, signers, settings), "installed")


@app.command()
def update(hosts: Hosts, bundle: Bundle = None) -> None:
    """Send a bundle. A release that isn't healthy is rolled back."""
    file = _bundle(bundle)
    _each(hosts, lambda device: device.update(file), "updated")


@app.command()
def rollback(host: Host) -> None:
    """Go back to the release before the last update."""
    _each([host], Device.rollback, "rolled back")


@app.command()
def status(hosts: Hosts, as_json: Annotated[bool, Option("--json", help="One object a line.")] = False) -> None:
    """Show each device's release and health."""

    def show(device: Device) -> None:
        state = device.status()
        print(json.dumps({"host": device.host, **state}) if as_json else _described(device.host, state), flush=True)
        if any(service["state"] != "running" for service in state["services"]):
            raise EhaError("a service is not running; see `journalctl -u eha -u eha-web` on the device")

    _each(hosts, show)


@app.command()
def wipe(host: Host, folder: Cards = _CARDS, yes: Annotated[bool, Option("--yes", help="Don't ask.")] = False) -> None:
    """Erase a child's data, and make a card for the next."""

    def erase(device: Device) -> None:
        if not yes:
            name = device.status()["name"]
            if typer.prompt(f"This erases all that {name} holds, for good. Type its name", err=True) != name:
                raise InputError("that is not its name, so nothing was erased")
        print(device.renew(folder, wipe=True))

    _each([host], erase)


@app.command()
def card(host: Host, folder: Cards = _CARDS) -> None:
    """Replace a lost card: a new password and set-up code."""
    _each([host], lambda device: print(device.renew(folder, wipe=False)))


@app.command()
def trust(hosts: Hosts, trusted: Trusted = None) -> None:
    """Make devices accept bundles from these keys alone."""
    signers = _signers(trusted)
    _each(hosts, lambda device: device.trust(signers), "trusts the new keys")


@app.command()
def patch(hosts: Hosts) -> None:
    """Install the system's security updates, and restart."""
    _each(hosts, Device.patch, "patched, and restarting")


def _each(hosts: list[str], act: Callable[[Device], None], done: str = "") -> None:
    """One device that fails does not hold up the rest."""
    failures = {}
    for host in hosts:
        try:
            act(Device(host))
        except EhaError as error:
            note(f"{host}: {error}")
            failures[host] = error.status
        else:
            if done:
                print(f"{host}: {done}", flush=True)
    if failures:
        if len(hosts) > 1:
            note(f"{len(failures)} of {len(hosts)} failed: {' '.join(failures)}")
        raise typer.Exit(min(failures.values()))


def _bundle(given: Path | None) -> Path:
    found = given or max(_DIST.glob("*.eha"), key=lambda path: path.stat().st_mtime, default=None)
    if not (found and found.is_file()):
        raise InputError(f"there is no bundle at {given or _DIST}; make one with `deploy.sh bundle`")
    return found


def _signers(trusted: list[Path] | None) -> bytes:
    if not (trusted or keys.SIGNING_KEY.with_suffix(".pub").exists()):
        raise InputError(f"there is no key at {keys.SIGNING_KEY}; name yours with --key, or run `deploy.sh key`")
    return keys.allowed_signers(trusted or [keys.SIGNING_KEY])


def _described(host: str, state: dict[str, Any]) -> str:
    lines = {"release": state["release"], "previous": state["previous"] or "none", "free": f"{state['free_mb']} MB"}
    for label, service in zip(("aid", "pages"), state["services"], strict=True):
        restarts = f", restarted {service['restarts']} times" if service["restarts"] else ""
        lines[label] = f"{service['status'] or service['state']}{restarts}"
    if state["last_change"]:
        lines["last change"] = state["last_change"]["message"]
    return "\n".join([f"{host} ({state['name']})", *(f"  {label:12}{text}" for label, text in lines.items())])


if __name__ == "__main__":
    try:
        app(prog_name="deploy.sh")
    except (EhaError, OSError) as failure:
        note(f"deploy.sh: {failure}")
        sys.exit(failure.status if isinstance(failure, EhaError) else 1)
