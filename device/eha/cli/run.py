"""`eha run`."""

import os
import signal
import threading
from pathlib import Path
from typing import Annotated

import typer

from eha.cli.options import Annotate, AudioOut, Json
from eha.cli.terminal import note, progress_bar
from eha.errors import InputError

_LIVE = ("webcam", "picamera", "loop")


def run(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="A video, a trace, webcam[:N], picamera, or loop:FILE to play a file as the camera."
        ),
    ],
    profile: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="The profile to use in place of the selected one.")
    ] = None,
    json: Json = False,
    record: Annotated[bool, typer.Option("--record", help="Keep a file's events, as a camera's always are.")] = False,
    audio_out: AudioOut = None,
    annotate: Annotate = None,
    tethered: Annotated[bool, typer.Option("--tethered", hidden=True)] = False,
) -> None:
    """Read a face and give advice.

    A camera's advice is spoken, and its events are kept. A file is read as fast as it can be, and makes no sound.
    """
    from eha.outputs import Outputs
    from eha.profile import ProfileFollower, load_profile

    if tethered:
        threading.Thread(target=_stop_with_parent, daemon=True).start()
    if source.lower().partition(":")[0] in _LIVE:
        from eha.live import cameras, loop
        from eha.store.system import on_wearable

        camera = cameras.camera_for(source)
        if profile and not on_wearable():
            load_profile(profile)  # somebody has just typed it, and can mend it
        outputs = Outputs(json, audio_out, annotate, live=True, timeline=not on_wearable())  # that would be its log
        outputs.check(camera.file)
        _check_pictures(annotate, camera.file)
        loop.run(camera, profile, outputs, note)
        return

    from eha import runner
    from eha.sources import open_source

    follower = ProfileFollower(profile, note)
    items = open_source(source)
    _check_pictures(annotate, Path(source))
    outputs = Outputs(json, audio_out, annotate, record=record)
    outputs.check(Path(source))
    with progress_bar("Reading") as show:
        runner.run(items, follower, outputs, note, lambda _: show(items.progress))


def _stop_with_parent() -> None:
    """`eha web` holds the other end of standard input, which closes however that process ends."""
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


def _check_pictures(annotate: Path | None, file: Path | None) -> None:
    from eha.face.trace import is_trace

    if annotate and file and is_trace(file):
        raise InputError(f"{file} is a trace, which has no pictures to annotate; give the video that it came from")
