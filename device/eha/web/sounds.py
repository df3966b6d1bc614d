"""The child's own voice, speed and volume, and a rehearsal of every sound."""

from typing import Any

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eha import link
from eha.profile import Profile
from eha.profile.repertoire import Sound, every_sound
from eha.store.switches import VOICES, read_switches
from eha.web import fields
from eha.web.guards import allow
from eha.web.places import current_place, place_called, places
from eha.web.replies import done, said

pages = Blueprint("sounds", __name__)

SAMPLE = "This is how I sound."
PLAYING = "Playing in the earpiece."
QUIETEST_PERCENT = 5
_SPEEDS = {120: "Slow", 150: "Medium", 185: "Fast"}  # words a minute
_GROUPS = {
    "signal": "Sounds that tell you about the device",
    "notice": "Words about the device",
    "tone": "Short tunes, and what each means",
    "phrase": "Words about faces",
}


@pages.get("/sounds")
@allow("carer", "child")
def home() -> ResponseReturnValue:
    profile, switches = _profile(), read_switches()
    voice, speed = switches.voice or profile.voice.name, switches.words_per_minute or profile.voice.words_per_minute
    sounds = every_sound(profile)
    return render_template(
        "sounds.html",
        profile=profile,
        places=places(),
        voice=voice if voice in VOICES else "",
        voices=VOICES,
        speed=min(_SPEEDS, key=lambda offered: abs(offered - speed)),
        speeds=_SPEEDS,
        volume=round(100 * min(switches.volume or profile.voice.volume, switches.volume_cap)),
        limits=(QUIETEST_PERCENT, round(100 * switches.volume_cap)),
        groups={title: [(_key(s), s.meaning) for s in sounds if s.group == group] for group, title in _GROUPS.items()},
    )


@pages.post("/sounds")
@allow("carer", "child")
def save() -> ResponseReturnValue:
    link.switch(**_voice())
    return done(url_for(".home"), "Your voice is saved.")


@pages.post("/sounds/try")
@allow("carer", "child")
def try_voice() -> ResponseReturnValue:
    link.say(link.Say(text=SAMPLE, **_voice()))
    return said(PLAYING, url_for(".home"))


@pages.post("/sounds/play")
@allow("carer", "child")
def play() -> ResponseReturnValue:
    sounds = {_key(sound): sound.say for sound in every_sound(_profile())}
    link.say(sounds[fields.choice("sound", sounds, "a sound")])
    return said(PLAYING, url_for(".home"))


def _profile() -> Profile:
    return place_called(name) if (name := request.values.get("place")) else current_place()


def _key(sound: Sound) -> str:
    return f"{sound.group} {sound.say.signal or sound.say.tone or sound.say.text}"


def _voice() -> dict[str, Any]:
    loudest = round(100 * read_switches().volume_cap)
    return {
        "voice": fields.choice("voice", VOICES, "a voice"),
        "words_per_minute": fields.whole("speed", min(_SPEEDS), max(_SPEEDS), "a speed in words a minute"),
        "volume": fields.whole("volume", QUIETEST_PERCENT, loudest, "a volume") / 100,
    }
