"""The wearer's earpiece: finding it, keeping it connected, and sounding in their voice unless they have muted it."""

import os
import threading
import time
from math import inf

import msgspec

from eha.board import bluetooth, sensors
from eha.errors import EhaError, InputError
from eha.link import Say
from eha.live.troubles import Troubles
from eha.profile import Profile, Voice
from eha.speech.repertoire import prepare, samples_of
from eha.speech.speaker import LATE_S, SILENCE, Route, Speaker
from eha.store.switches import Switches

BLUETOOTH_WAKE_S = 1.0
NOTICE_S = 8.0  # a signal or a place's name may wait behind another, and is still true
RETRY_S = 15.0  # calling an earpiece that is away takes the radio from the hotspot, and it usually calls us
JACK = "Headphones"  # ALSA's name for the socket of a Pi 4
USUAL_VOICE = "en"


class Routes:
    """Where sound may go. On the wearable that is never ALSA's default device, nor HDMI."""

    def __init__(self, worn: bool) -> None:
        self._worn = worn
        self._usb_seen = False
        self._called_s = -inf

    def find(self, address: str | None, *, failing: bool = False) -> Route:
        """The earpiece, which may take seconds to connect. When it has gone, nothing else takes its place."""
        if device := os.environ.get("EHA_EARPIECE"):
            return Route(device, BLUETOOTH_WAKE_S if device.startswith("bluealsa") else 0)
        if not self._worn:
            return Route("default")
        if address:
            connected = bluetooth.is_connected(address)
            if (failing or not connected) and time.monotonic() - self._called_s > RETRY_S:
                connected, self._called_s = bluetooth.connect(address) or connected, time.monotonic()
            if not connected:
                raise EhaError("The Bluetooth earpiece is not connected. Turn it on, and keep it close.")
            return Route(f"bluealsa:DEV={address},PROFILE=a2dp", BLUETOOTH_WAKE_S)
        cards = sensors.sound_cards()
        usb = [name for name, on_usb in cards.items() if on_usb]
        self._usb_seen |= bool(usb)
        if names := usb if self._usb_seen else [name for name in cards if name == JACK]:
            return Route(f"plughw:CARD={names[0]}")
        raise EhaError("There is no earpiece. Plug one in, or pair one on the pages.")


def voice_for(profile: Profile, switches: Switches, say: Say = Say()) -> Voice:  # noqa: B008 - frozen
    """The profile's voice, but for what the child has chosen or is trying, and never above the carer's cap."""
    return Voice(
        name=say.voice or switches.voice or profile.voice.name,
        words_per_minute=say.words_per_minute or switches.words_per_minute or profile.voice.words_per_minute,
        volume=min(say.volume or switches.volume or profile.voice.volume, switches.volume_cap),
    )


class Earpiece:
    """Keep `profile` and `switches` up to date, and call `connect` and `rehearse` often, from threads that may wait."""

    def __init__(self, profile: Profile, switches: Switches, routes: Routes, troubles: Troubles) -> None:
        self.profile, self.switches = profile, switches
        self.speaker = Speaker(None)
        self._routes, self._troubles = routes, troubles
        self._voice = voice_for(profile, switches)  # the last that could be rendered
        self.voiceless = False  # no voice at all can say this place's advice
        self._rehearsed: object = None
        self._rehearsed_s = -inf
        self._trying = threading.Lock()

    @property
    def working(self) -> bool:
        """Whether a sound would be heard."""
        return self.speaker.route is not None and self.speaker.working

    def advise(self, say: Say) -> None:
        """Sound advice now, or not at all."""
        self._play(say, LATE_S)

    def announce(self, say: Say) -> None:
        """Make one of the device's own sounds, after any that is under way."""
        self._play(say, NOTICE_S)

    def try_out(self, say: Say) -> None:
        """Sound what the pages ask for, in place of anything else. It waits while a new phrase is rendered."""
        if self.switches.muted:
            raise InputError("The sound is muted. Turn it on to hear this.")
        if not self.working:
            raise InputError("There is no earpiece to play it in. Connect one, and try again.")
        voice = voice_for(self.profile, self.switches, say)
        with self._trying:  # a child who taps and taps must not start an engine for each tap
            samples = samples_of(say, voice)
        self.speaker.hush()
        self.speaker.play(lambda: b"" if self.switches.muted else samples, NOTICE_S)

    def connect(self) -> None:
        """Find the earpiece, and try one that is new or was failing."""
        speaker = self.speaker
        try:
            route = self._routes.find(self.switches.earpiece, failing=bool(speaker.trouble))
        except EhaError as error:
            speaker.route, speaker.working = None, False
            self._troubles.set("earpiece", str(error))
            return
        if route != speaker.route or not speaker.working:
            speaker.route, speaker.working = route, False
            speaker.play(lambda: SILENCE)
            speaker.wait()
        self._troubles.set("earpiece", speaker.trouble and f"Advice is not being spoken: {speaker.trouble}")

    def rehearse(self) -> None:
        """Render a new place's phrases, or a new voice's. Until that is done, the last voice is used."""
        profile, voice = self.profile, voice_for(self.profile, self.switches)
        wanted, now_s = (profile, voice.name, voice.words_per_minute), time.monotonic()
        if wanted == self._rehearsed and not (self.voiceless and now_s - self._rehearsed_s > RETRY_S):
            return
        self._rehearsed, self._rehearsed_s, trouble = wanted, now_s, ""
        usual = msgspec.structs.replace(voice, name=USUAL_VOICE)
        for each in dict.fromkeys([voice, self._voice, usual]):
            try:
                prepare(profile, each)
            except EhaError as error:
                trouble = trouble or f"The chosen voice cannot be used: {error}"
            else:
                self._voice, self.voiceless = each, False
                break
        else:
            self.voiceless = profile.output == "speech"
        self._troubles.set("voice", trouble)

    def _play(self, say: Say, within_s: float) -> None:
        def make() -> bytes:  # at the last moment, so that it obeys a mute or a cap that has come since
            volume = voice_for(self.profile, self.switches).volume
            try:
                samples = samples_of(say, msgspec.structs.replace(self._voice, volume=volume))
            except EhaError as error:
                self._troubles.set("voice", f"A phrase cannot be spoken: {error}")
                self._rehearsed = None
                return b""
            return b"" if self.switches.muted and say.signal not in ("muted", "goodbye") else samples

        if self.working:
            self.speaker.play(make, within_s)
