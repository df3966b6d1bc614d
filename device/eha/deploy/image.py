"""A flashable image, built by rpi-image-gen around the kit."""

import shutil
import subprocess
from pathlib import Path
from string import Template
from typing import Literal

from eha.deploy import CHECKOUT, kit
from eha.deploy.installer import packages
from eha.errors import EhaError, InputError

Board = Literal["pi4", "pi5", "zero2w"]
_KIT = "/var/tmp/eha-kit"  # inside the image, while it is built


def write_source(folder: Path, board: Board, bundle: Path, signers: bytes) -> None:
    """The configuration, the layer and the kit, as rpi-image-gen's source folder."""
    if folder.exists():
        shutil.rmtree(folder)
    kit.assemble(folder / "kit", bundle, signers)
    values = {
        "board": f"r{board}" if board.startswith("pi") else f"rpi{board}",
        "packages": ", ".join([*packages.ANY_BOARD, *packages.RASPBERRY_PI]),
        "kit": _KIT,
        "setup": kit.setup_command(_KIT),
    }
    for name in ("config", "layer"):
        (folder / name).mkdir()
        text = Template((CHECKOUT / f"image/{name}.yaml").read_text()).safe_substitute(values)
        (folder / name / "eha.yaml").write_text(text)


def build(builder: Path, work: Path, board: Board, bundle: Path, signers: bytes) -> Path:
    """The image. It holds no device's name or secrets, so one serves a whole batch."""
    program = (builder / "rpi-image-gen").resolve()
    if not program.is_file():
        raise InputError(f"{builder} is not a clone of rpi-image-gen; clone it, and name its folder with --builder")
    work = work.resolve()
    source = work / "eha-source"
    write_source(source, board, bundle, signers)
    command: list[str | Path] = [program, "build", "-S", source, "-c", source / "config/eha.yaml", "-B", work]
    built = work / f"image-eha-{board}" / f"eha-{board}.img"
    built.unlink(missing_ok=True)
    overrides = [f"IGconf_image_name=eha-{board}", f"IGconf_eha_kit={source / 'kit'}"]
    if subprocess.call([*command, "--", *overrides]) or not built.exists():
        raise EhaError("rpi-image-gen made no image (its reason is above); check that its install_deps.sh has been run")
    return built
