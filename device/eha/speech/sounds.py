"""What each piece of advice sounds like under one profile."""

from eha.errors import InputError
from eha.profile import Profile
from eha.records import Advice
from eha.speech.phrases import render
from eha.speech.repertoire import samples_of, sound_of


class Sounds:
    """Making one renders all that the profile can say, so that no advice waits for the speech engine."""

    def __init__(self, profile: Profile) -> None:
        self._voice = profile.voice
        if profile.output == "speech":
            try:
                render((phrase.text for phrase in profile.phrases()), profile.voice)
            except InputError as error:
                raise InputError(f"{profile.path}: {error}") from None

    def of(self, advice: Advice) -> bytes:
        """The samples to play, which are none for advice that has no output."""
        say = sound_of(advice)
        return samples_of(say, self._voice) if say else b""
