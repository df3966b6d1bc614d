"""`eha measure`."""

import sys
from contextlib import closing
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
    from eha.learn.measuring import stream_faces
    from eha.sources import is_picture

    writer = TraceWriter(sys.stdout, files=len(files) > 1 or is_picture(files[0]))
    failed = False
    with progress_bar("Measuring") as show, closing(stream_faces(files, show)) as faces:
        for file, face in faces:
            if isinstance(face, InputError):
                note(f"eha: {face}")
                failed = True
            else:
                writer.write(face, str(file))
    if failed:
        raise typer.Exit(InputError.status)
