"""The samples of anything that the earpiece can say, and rendering it all beforehand."""

from eha.link import Say
from eha.profile import Profile, Voice, load_profile
from eha.profile.reading import profiles_in
from eha.profile.repertoire import every_sound
from eha.records import Advice
from eha.speech.levels import SPEECH_DB, TONE_DB, level
from eha.speech.phrases import render, spoken
from eha.speech.signals import chime
from eha.speech.tones import tune
from eha.store.paths import shipped


def sound_of(advice: Advice) -> Say | None:
    """How a piece of advice sounds, if it does."""
    return {"speech": Say(text=advice.text), "tone": Say(tone=advice.tone)}.get(advice.output)


def samples_of(say: Say, voice: Voice) -> bytes:
    """A phrase, a tone or a signal, ready to play."""
    if say.signal:
        return level(chime(say.signal), TONE_DB, voice.volume)
    if say.tone:
        return level(tune(say.tone), TONE_DB, voice.volume)
    return level(spoken(say.text, voice), SPEECH_DB, voice.volume)


def prepare(profile: Profile, voice: Voice) -> None:
    """Render all that can be said in a place, so that nothing waits for the speech engine."""
    render((sound.say.text for sound in every_sound(profile) if sound.say.text), voice)


def prerender() -> None:
    """Put all that a new device can say in the cache folder."""
    for profile in map(load_profile, profiles_in(shipped("profiles")).values()):
        prepare(profile, profile.voice)
