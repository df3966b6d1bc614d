"""The signing key, and the public keys that a device is given."""

import subprocess
from collections.abc import Iterable
from pathlib import Path

import platformdirs

from eha.deploy.installer import system
from eha.deploy.installer.bundle import NAMESPACE
from eha.errors import EhaError, InputError

SIGNING_KEY = Path(platformdirs.user_config_dir("eha"), "signing-key")


def make(path: Path, passphrase: bool) -> None:
    """A new key pair. ssh-keygen asks for the passphrase."""
    if path.exists():
        raise InputError(f"{path} exists, and devices may trust it; give another name with --key")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    command = ["ssh-keygen", "-q", "-t", "ed25519", "-C", NAMESPACE, "-f", str(path)]
    if subprocess.call(command if passphrase else [*command, "-N", ""]):
        raise EhaError("ssh-keygen made no key; try again")


def sign(line: bytes, key: Path) -> bytes:
    """The signature of a manifest, as one line."""
    armoured = system.run("ssh-keygen", "-Y", "sign", "-n", NAMESPACE, "-f", key, given=line.decode())
    return "".join(armoured.splitlines()[1:-1]).encode() + b"\n"


def public(path: Path) -> str:
    """The one line of a key's public half, given either half."""
    path = path.expanduser()
    path = path if path.suffix == ".pub" else Path(f"{path}.pub")
    if not path.is_file():
        raise InputError(f"there is no {path}; name a public key's file")
    line = path.read_text("utf-8-sig", "replace").strip()
    if "\n" in line or not is_public(line):
        raise InputError(f"{path} is not one OpenSSH public key; it should be one line that starts like ssh-ed25519")
    return line


def is_public(line: str) -> bool:
    """Whether OpenSSH can read this key. One that was cut short would lock the technician out."""
    return not subprocess.run(["ssh-keygen", "-lf", "-"], input=line.encode(), capture_output=True).returncode


def login_key(given: Path | None) -> str:
    """The key with which the technician logs in."""
    usual = [path for kind in ("ed25519", "ecdsa", "rsa") if (path := Path.home() / f".ssh/id_{kind}.pub").exists()]
    if not (given or usual):
        raise InputError("you have no SSH key in ~/.ssh; make one with `ssh-keygen`, or name one with --ssh-key")
    return public(given or usual[0])


def allowed_signers(keys: Iterable[Path]) -> bytes:
    """The file by which a device knows a bundle's signer."""
    return "".join(f'{NAMESPACE} namespaces="{NAMESPACE}" {public(key)}\n' for key in keys).encode()
