"""`eha run`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from eha.cli.options import Annotate, AudioOut, Json
from eha.cli.terminal import note, progress_bar
from eha.errors import InputError


def run(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A video, a trace, or webcam[:N].")],
    profile: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="The profile to use in place of the selected one.")
    ] = None,
    json: Json = False,
    audio_out: AudioOut = None,
    annotate: Annotate = None,
) -> None:
    """Read a face and give advice.

    A webcam's advice is spoken. A file is read as fast as it can be, and makes no sound.
    """
    from eha import runner
    from eha.face.trace import Trace
    from eha.outputs import Outputs
    from eha.profile import ProfileFollower
    from eha.sources import open_source, webcam_index

    follower = ProfileFollower(profile, note)
    items = open_source(source)
    if annotate and isinstance(items, Trace):
        raise InputError(f"{source} is a trace, which has no pictures to annotate; give the video that it came from")
    live = aloud = webcam_index(source) is not None
    if live:
        from eha.speech import has_sound_card

        if not (aloud := has_sound_card()):
            note("There is no sound card, so advice will not be spoken.")
    outputs = Outputs(json, audio_out, annotate, live, aloud)
    outputs.check(Path(source))
    with nullcontext(lambda _: None) if live else progress_bar("Reading") as show:
        runner.run(items, follower, outputs, note, lambda _: show(items.progress))
