"""Everything that a run's moments go to: the terminal, the earpiece and files."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from eha.errors import InputError
from eha.pipeline import Moment, Pipeline
from eha.profile import Profile
from eha.show.lines import Timeline, print_json

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from eha import index, speech


@dataclass(frozen=True)
class Outputs:
    """What the user asked for."""

    json: bool = False
    audio_out: Path | None = None
    annotate: Path | None = None
    live: bool = False  # moments come in real time
    aloud: bool = False
    record: bool = False
    timeline: bool = True  # where there is neither JSON nor a screen

    def check(self, source: Path | None = None) -> None:
        """Before anything is touched, refuse files that would replace the input, or that cannot be meant."""
        for path in filter(None, (self.audio_out, self.annotate)):
            if source and _same(path, source):
                raise InputError(f"{path} is the input, and would be overwritten; choose another name for the output")
            if not os.path.isdir(path.parent):  # noqa: PTH112 - Path.is_dir raises for a name that is too long
                raise InputError(f"cannot write {path}: there is no folder {path.parent}; make it, or name another")
        if self.annotate:
            from eha.show.video_file import codec_of

            codec_of(self.annotate)
        audio = self.audio_out
        if audio and audio.suffix.lower() != ".wav" and not audio.is_char_device():
            raise InputError(f"cannot write sound to a file named {audio}; end its name with .wav")


class Audience:
    """The outputs, open. They close, in good order, with `stack`."""

    def __init__(self, outputs: Outputs, pipeline: Pipeline, stack: ExitStack, report: Callable[[str], None]) -> None:
        self._views: list[Callable[[Moment], None]] = []
        self._earpieces: list[speech.Player | speech.WavWriter] = []
        self._timeline = None
        self._wav = None
        if outputs.record:
            recorder = stack.enter_context(open_recorder(report))
            self._views.append(lambda moment: recorder.step(moment, pipeline.profile))
        if outputs.annotate:
            from eha.show.annotated import AnnotatedVideo

            self._views.append(stack.enter_context(AnnotatedVideo(outputs.annotate, live=outputs.live)).step)
        if outputs.audio_out:
            from eha.speech import WavWriter

            wav = self._wav = stack.enter_context(WavWriter(outputs.audio_out, pipeline.profile))
            self._earpieces.append(wav)
            self._views.append(lambda moment: wav.advance(moment.face.time_s))
        if outputs.aloud:
            from eha.speech import Player

            self._earpieces.append(stack.enter_context(Player(pipeline.profile)))
        if outputs.json:
            self._views.append(print_json)
        elif outputs.live and sys.stdout.isatty():
            from eha.show.screen import advisor_screen

            self._views.append(stack.enter_context(advisor_screen(lambda: f"Advisor: {pipeline.profile.name}")))
        elif outputs.timeline:
            self._timeline = Timeline()
            self._views.append(self._timeline.step)

    def step(self, moment: Moment, *, heard: bool = True) -> None:
        """Pass a moment on: to the ear first, since that is what must not be late."""
        for advice in moment.advice if heard else ():
            for earpiece in self._earpieces:
                earpiece.play(advice)
        for view in self._views:
            view(moment)

    def follow(self, profile: Profile) -> None:
        """Get another profile's phrases ready."""
        if self._wav:
            self._wav.follow(profile)

    def finish(self) -> None:
        """The source has ended."""
        if self._timeline:
            self._timeline.summarise()


def open_recorder(report: Callable[[str], None]) -> "index.Recorder":
    """The index's recorder, to be entered. It loads OpenCV only if a carer has turned pictures on."""
    from eha.index import Recorder

    def encode(image: "NDArray[np.uint8]") -> bytes:
        from eha.show.jpeg import jpeg

        return jpeg(image)

    return Recorder(report, encode)


def _same(path: Path, other: Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return False
