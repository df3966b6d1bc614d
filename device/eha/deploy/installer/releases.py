"""The releases on the card. Each is a folder that holds its manifest and a link to each of its parts."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import IO

from eha.deploy.installer import bundle, system
from eha.deploy.installer.bundle import Manifest
from eha.deploy.installer.layout import Layout


def named(link: Path) -> str | None:
    """The release that the `current` or `previous` link points at."""
    return link.readlink().name if link.is_symlink() else None


def manifest_of(release: Path) -> Manifest:
    """What an unpacked release was made from."""
    return Manifest.parse((release / "manifest.json").read_bytes())


def add(layout: Layout, file: IO[bytes], manifest: Manifest, report: Callable[[str], None]) -> None:
    """Unpack a bundle beside the running release, which is left alone."""
    bundle.check_python(manifest)
    folder = layout.releases / manifest.release
    layout.parts.mkdir(parents=True, exist_ok=True)
    bundle.unpack(file, manifest, layout.parts, report)
    folder.mkdir(parents=True, exist_ok=True)
    for part in manifest.parts:
        system.link(folder / part.name, layout.parts / part.sha256)
    system.write(folder / "manifest.json", json.dumps(asdict(manifest)).encode())


def prune(layout: Layout) -> None:
    """Delete all but the current and the previous release."""
    kept = {named(layout.current), named(layout.previous)}
    for folder in layout.releases.glob("*"):
        if folder.name not in kept:
            system.remove(folder)
    used = {part.sha256 for folder in layout.releases.glob("*") for part in manifest_of(folder).parts}
    draft = layout.parts / "draft"
    system.remove(draft)
    for part in list(layout.parts.glob("*")):
        if part.name not in used:
            system.rename(part, draft)  # half of a part must never be found under its own name
            system.remove(draft)
