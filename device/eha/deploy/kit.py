"""The folder from which the installer sets a system up. An image and `deploy.sh install` use the same one."""

import shutil
import tempfile
from pathlib import Path

from eha.deploy import CHECKOUT
from eha.deploy.installer.bundle import Manifest, read_manifest
from eha.errors import InputError

LIBRARY = "usr/local/lib/eha"


def check(bundle: Path, signers: bytes) -> Manifest:
    """Refuse now what the device would refuse after a long wait."""
    with bundle.open("rb") as file, tempfile.NamedTemporaryFile() as trusted:
        trusted.write(signers)
        trusted.flush()
        try:
            return read_manifest(file, Path(trusted.name))
        except InputError as error:
            raise InputError(f"{bundle}: {error} (--key names the key to trust)") from None


def assemble(folder: Path, bundle: Path, signers: bytes) -> None:
    """Fill `folder`, which must not exist yet."""
    check(bundle, signers)
    system_files(folder / "root")
    (folder / "allowed_signers").write_bytes(signers)
    shutil.copy(bundle, folder / "bundle.eha")


def system_files(root: Path) -> None:
    """All that stays outside the releases, laid out as it is on the device."""
    shutil.copytree(CHECKOUT / "image/root", root)
    shutil.copytree(CHECKOUT / "systemd", root / "etc/systemd/system", dirs_exist_ok=True)
    source, package = CHECKOUT / "device/eha", root / LIBRARY / "eha"
    shutil.copytree(source / "deploy/installer", package / "deploy/installer", ignore=shutil.ignore_patterns("__pyc*"))
    shutil.copy(source / "errors.py", package)
    for parent in (package, package / "deploy"):
        (parent / "__init__.py").touch()


def setup_command(folder: str) -> str:
    """What to run as root, on the system that has the kit in `folder`."""
    python = f"env LC_ALL=C.UTF-8 PYTHONPATH={folder}/root/{LIBRARY} python3 -B -P -S"
    return f"{python} -m eha.deploy.installer setup {folder}"
