"""Playing one profile's advice on a computer's own sound card."""

from contextlib import closing
from types import TracebackType
from typing import Self

from eha.errors import EhaError
from eha.profile import Profile
from eha.records import Advice
from eha.speech.sounds import Sounds
from eha.speech.speaker import SILENCE, Route, Speaker


def has_sound_card(device: str = "default") -> bool:
    """Whether a moment of silence can really be played on this ALSA device."""
    with closing(Speaker(Route(device))) as speaker:
        speaker.play(lambda: SILENCE)
        speaker.wait()
        return speaker.working


class Player:
    """On leaving, it lets the last sound finish. It raises if any was lost, so the run is not taken for a success."""

    def __init__(self, profile: Profile, device: str = "default") -> None:
        self._sounds = Sounds(profile)
        self._speaker = Speaker(Route(device))

    def play(self, advice: Advice) -> None:
        """Sound the advice now, or not at all. It never waits."""
        self._speaker.play(lambda: self._sounds.of(advice))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None) -> None:
        with closing(self._speaker) as speaker:
            if kind is None:
                speaker.wait()
                if speaker.lost:
                    cause = speaker.trouble or "they would have been late; close other programs"
                    raise EhaError(f"{speaker.lost} of the sounds could not be played: {cause}")
