"""Every sound that the wearer may hear in a place, so that none comes as a surprise."""

from typing import Literal, NamedTuple

from eha.link import SIGNALS, Say
from eha.profile.schema import Profile
from eha.profile.timetable import Place

TOO_SLOW = "I am too slow to read faces now."
ONLY_DESCRIBING = "I will only say what I see."


class Sound(NamedTuple):
    """One sound, and what it means."""

    group: Literal["signal", "notice", "tone", "phrase"]
    meaning: str
    say: Say


def place_words(place: Place) -> str:
    """How the earpiece names a place. A profile that only stands in for another is not where the wearer is."""
    return _named(place.profile) if place.why in ("selected", "timetable") else ONLY_DESCRIBING


def every_sound(profile: Profile) -> list[Sound]:
    """The signals, the device's own notices, and this profile's tones and phrases."""
    sounds = [Sound("signal", meaning, Say(signal=signal)) for signal, meaning in SIGNALS.items()]
    sounds += [Sound("notice", text, Say(text=text)) for text in (_named(profile), ONLY_DESCRIBING, TOO_SLOW)]
    if profile.output != "none":
        for label, rule in profile.rules.items():
            if profile.output == "tone" or rule.valence == "positive":  # good news shrinks to its tone
                sounds.append(Sound("tone", profile.text(label, profile.cues(label)[0], "mild"), Say(tone=rule.tone)))
    if profile.output == "speech":
        texts = dict.fromkeys(phrase.text for phrase in profile.phrases())
        sounds += [Sound("phrase", text, Say(text=text)) for text in texts]
    return sounds


def _named(profile: Profile) -> str:
    return f"Place: {profile.name.replace('_', ' ').replace('-', ' ')}."
