"""`eha measure`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from eha.cli.terminal import note, progress_bar
from eha.errors import InputError


def measure(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Videos or still pictures.", readable=False)],
) -> None:
    """Write a trace of pose and action units, as CSV.

    A file that cannot be read is named, the rest are still measured, and the status is 2.
    """
    from eha.face.trace_format import TraceWriter
    from eha.sources import Measurer, is_picture, open_source

    writer = TraceWriter(sys.stdout, files=len(files) > 1 or is_picture(files[0]))
    stills = Measurer()
    failed = False
    with progress_bar("Measuring") as show:
        for done, path in enumerate(files):
            try:
                if is_picture(path):
                    writer.write(stills.still(path), str(path))
                else:
                    source = open_source(path)
                    for face in map(Measurer().step, source):
                        writer.write(face, str(path))
                        show((done + source.progress) / len(files))
            except InputError as error:
                if str(path) not in str(error):  # the fault is not this file's, so the rest would fail too
                    raise
                note(f"eha: {error}")
                failed = True
            show((done + 1) / len(files))
    if failed:
        raise typer.Exit(InputError.status)
