"""`eha doctor`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from eha.cli.terminal import note
from eha.errors import InputError


def doctor(
    camera: Annotated[
        str | None, typer.Option(metavar="SOURCE", help="The camera to try; picamera on a Pi, or else webcam.")
    ] = None,
    press: Annotated[bool, typer.Option("--press", help="Ask for each button to be pressed.")] = False,
    support: Annotated[
        Path | None, typer.Option(metavar="F.json", help="Write the results to a file that holds nothing personal.")
    ] = None,
) -> None:
    """Check the camera, sound, buttons, models, disk, power and speed.

    Each failure has a fix beside it, and makes the status 1.
    """
    from eha.live.doctor import Doctor, support_report
    from eha.store.files import write_json

    if support and support.suffix.lower() != ".json":
        raise InputError(f"cannot write the results to a file named {support}; end its name with .json")
    checks = []
    for check in Doctor(camera or os.environ.get("EHA_SOURCE"), note if press else None).examine():
        checks.append(check)
        print(f"{check.verdict:<8} {check.name:<9} {check.finding}{check.fix and ': '}{check.fix}", flush=True)
    if support:
        write_json(support, support_report(checks))
        note(f"Wrote {support}, which holds nothing personal.")
    if any(check.verdict == "FAILED" for check in checks):
        raise typer.Exit(1)
