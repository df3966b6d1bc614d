"""Through the real eSpeak NG and the real aplay. ALSA's file plugin stands in for the earpiece."""

import itertools
import resource
import subprocess
import sys
import wave
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

from eha.advice.pacing import TONE_S, sounds_for_s
from eha.errors import EhaError, InputError
from eha.link import SIGNALS, Say
from eha.profile import load_profile
from eha.profile.repertoire import every_sound
from eha.records import Advice, Tone
from eha.speech import Player, WavWriter, has_sound_card, phrases, prerender
from eha.speech.levels import PEAK_DB, RATE, SPEECH_DB, level
from eha.speech.repertoire import samples_of
from eha.speech.sounds import Sounds
from profile_files import write_profile

NOD = Advice(2.0, "display", "nod", "Nodding.", "feedback", "mild", "neutral", 0.9, "speech", ("nod",), "rise")
TONE = replace(NOD, output="tone")
NO_DEVICE = "no-such-earpiece"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EHA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def school(lines=""):
    return load_profile(write_profile(f'based_on = "school"\n{lines}'))


def tones_only():
    return school('output = "tone"')


def samples(sound):
    return np.frombuffer(sound, "<i2") / 32768


def decibels(amplitude):
    return 20 * np.log10(amplitude)


def read_wav(path):
    with wave.open(str(path)) as file:
        content = file.readframes(file.getnframes())
        assert len(content) == 2 * file.getnframes()
    return content


def sox_seconds(path):
    return float(subprocess.run(["soxi", "-D", path], capture_output=True, check=True).stdout)


def stand_in_engine(code, tmp_path, monkeypatch):
    (tmp_path / "engine.py").write_text(code)
    monkeypatch.setattr(phrases.engine, "__file__", str(tmp_path / "engine.py"))


@pytest.mark.parametrize("name", ["home", "playground", "school"])
def test_every_phrase_is_equally_loud_capped_and_over_when_the_advisor_expects(name):
    profile = load_profile(name)
    sounds = Sounds(profile)
    for phrase in profile.phrases():
        sound = samples(sounds.of(replace(NOD, text=phrase.text))) / profile.voice.volume
        assert SPEECH_DB - 3 < decibels(sound.std()) < SPEECH_DB + 0.5, phrase
        assert decibels(abs(sound).max()) < PEAK_DB + 0.01, phrase
        assert 0.3 < len(sound) / RATE < sounds_for_s(phrase.text, "speech", profile.voice), phrase


def test_a_click_is_capped_rather_than_levelled():
    click = np.zeros(RATE)
    click[100] = 0.01
    assert decibels(abs(samples(level(click, SPEECH_DB, 1))).max()) == pytest.approx(PEAK_DB, abs=0.01)


def test_tones_and_signals_are_short_soft_and_unlike_each_other():
    pictures = []
    for say in [*(Say(tone=tone) for tone in get_args(Tone)), *(Say(signal=signal) for signal in SIGNALS)]:
        sound = samples(samples_of(say, school().voice))
        assert len(sound) / RATE < (TONE_S if say.tone else 1.5)
        assert decibels(sound.std()) < SPEECH_DB - 3
        assert abs(sound[: RATE // 200]).max() < 0.1 * abs(sound).max()
        spectrogram = abs(np.fft.rfft(np.pad(sound, (0, 2 * RATE - len(sound))).reshape(50, -1))).ravel()
        pictures.append(spectrogram / np.linalg.norm(spectrogram))
    assert max(a @ b for a, b in itertools.combinations(pictures, 2)) < 0.8


def test_markup_in_a_phrase_is_read_out_and_not_obeyed():
    voice = school().voice
    marked = phrases.spoken('One <break time="20s"/> two.', voice)
    assert len(phrases.spoken("One two.", voice)) * 2 < len(marked) < 10 * RATE
    assert len(phrases.spoken("[[h@l'oU]]", voice)) > 1.5 * len(phrases.spoken("hello", voice))


def test_the_voices_settings_are_heard():
    usual, slow, soft = (
        samples(Sounds(school(f"voice.volume = {volume}\nvoice.words_per_minute = {rate}")).of(NOD))
        for volume, rate in [(1, 160), (1, 90), (0.5, 160)]
    )
    assert len(slow) > 1.4 * len(usual)
    assert soft.std() == pytest.approx(usual.std() / 2, rel=0.01)


def test_cached_phrases_and_tones_need_no_engine(tmp_path, monkeypatch):
    first = Sounds(school()).of(NOD)
    stand_in_engine("raise SystemExit(1)", tmp_path, monkeypatch)
    assert Sounds(school()).of(NOD) == first
    assert Sounds(school('output = "tone"\nvoice.name = "fr"')).of(TONE)


def test_a_cached_phrase_that_is_cut_short_is_rendered_again(cache):
    sounds = Sounds(school())
    whole = len(sounds.of(NOD))
    for path in cache.rglob("*.wav"):
        path.write_bytes(path.read_bytes()[:5000])
    assert len(sounds.of(NOD)) == pytest.approx(whole, rel=0.15)


def test_a_voice_that_does_not_exist_is_refused_with_the_file_and_the_key():
    with pytest.raises(InputError, match=r'mine\.toml: voice\.name is "nobody"'):
        Sounds(school('voice.name = "nobody"'))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("", "made no sound"),
        ("raise SystemExit(9)", "stopped with status 9"),
        (
            "import ctypes, runpy; ctypes.cdll.LoadLibrary = lambda name: ctypes.CDLL('absent-' + name);"
            f"runpy.run_path({phrases.engine.__file__!r}, run_name='__main__')",
            "apt install espeak-ng",
        ),
    ],
    ids=["silent", "crashing", "absent"],
)
def test_an_engine_that_fails_is_never_taken_for_success(code, message, tmp_path, monkeypatch):
    stand_in_engine(code, tmp_path, monkeypatch)
    with pytest.raises(EhaError, match=message):
        Sounds(school())


def test_an_engine_that_hangs_is_stopped(tmp_path, monkeypatch):
    stand_in_engine("import signal; signal.pause()", tmp_path, monkeypatch)
    monkeypatch.setattr(phrases, "START_LIMIT_S", 0.1)
    monkeypatch.setattr(phrases, "PHRASE_LIMIT_S", 0)
    with pytest.raises(EhaError, match="did not finish"):
        Sounds(school())


def test_the_speech_engine_is_never_loaded_into_the_cameras_process():
    code = "import sys, eha.profile as p, eha.speech.sounds as s; s.Sounds(p.load_profile()); print(*sys.modules)"
    assert (
        "pyttsx3" not in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    )


def test_the_wav_has_each_sound_at_its_time_and_lasts_as_long_as_the_input(tmp_path):
    profile = school()
    with WavWriter(tmp_path / "heard.wav", profile) as writer:
        writer.play(NOD)
        writer.advance(2.1)
        writer.play(replace(NOD, time_s=5, output="none"))
        writer.play(replace(TONE, time_s=7))
        writer.advance(10)
    speech, tone = Sounds(profile).of(NOD), Sounds(profile).of(TONE)
    second = 2 * RATE
    expected = bytes(2 * second) + speech.ljust(5 * second, b"\0") + tone.ljust(3 * second, b"\0")
    assert read_wav(tmp_path / "heard.wav") == expected
    assert sox_seconds(tmp_path / "heard.wav") == 10


def test_the_wav_is_playable_without_being_closed_and_keeps_its_last_sound_whole(tmp_path):
    with WavWriter(tmp_path / "heard.wav", tones_only()) as writer:
        assert read_wav(tmp_path / "heard.wav") == b""
        writer.play(TONE)
        writer.advance(TONE.time_s + 0.1)
        assert read_wav(tmp_path / "heard.wav").endswith(Sounds(tones_only()).of(TONE))


def test_the_wav_is_playable_after_the_disk_fills(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with WavWriter(tmp_path / "heard.wav", tones_only()) as writer:
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000_001, limits[1]))
        try:
            with pytest.raises(EhaError, match=r"cannot write .*heard\.wav"):
                writer.advance(600)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert len(read_wav(tmp_path / "heard.wav")) / 2 / RATE == sox_seconds(tmp_path / "heard.wav") == 226


def test_a_wav_that_cannot_be_made_or_would_be_too_long_is_refused(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        WavWriter(tmp_path / "absent" / "heard.wav", tones_only())
    with WavWriter(tmp_path / "heard.wav", tones_only()) as writer, pytest.raises(InputError, match="24 hours"):
        writer.advance(1e9)


def earpiece(tmp_path):
    return f"file:FILE={tmp_path / 'ear.raw'},FORMAT=raw"


def test_a_sound_card_is_one_that_can_be_played_on(tmp_path, monkeypatch):
    assert has_sound_card(earpiece(tmp_path))
    assert not has_sound_card(NO_DEVICE)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not has_sound_card("null")


def test_the_player_sends_the_sound_to_alsa(tmp_path):
    with Player(school(), earpiece(tmp_path)) as player:
        player.play(NOD)
    assert (tmp_path / "ear.raw").read_bytes().startswith(Sounds(school()).of(NOD))


def test_a_failing_sound_card_fails_the_run():
    message = f"2 of the sounds could not be played: cannot play on the {NO_DEVICE}"
    with pytest.raises(EhaError, match=message), Player(tones_only(), NO_DEVICE) as player:
        player.play(TONE)
        player.play(TONE)


def test_the_cache_keeps_what_is_in_use_and_does_not_grow_for_ever(cache, monkeypatch):
    monkeypatch.setattr(phrases, "MOST_PHRASES", 3)
    voice = school().voice
    phrases.render(["One.", "Two.", "Three."], voice)
    first = phrases.spoken("One.", voice)
    phrases.render(["One.", "Four.", "Five."], voice)
    assert len(list(cache.rglob("*.wav"))) == 3
    stand_in_engine("raise SystemExit(1)", cache, monkeypatch)
    assert np.array_equal(phrases.spoken("One.", voice), first)


def test_a_new_device_needs_no_engine_for_anything_that_it_can_say(tmp_path, monkeypatch):
    prerender()
    stand_in_engine("raise SystemExit(1)", tmp_path, monkeypatch)
    for profile in map(load_profile, ["home", "playground", "school"]):
        assert all(samples_of(sound.say, profile.voice) for sound in every_sound(profile))
