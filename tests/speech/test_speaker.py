"""Through the real aplay. ALSA's file plugin stands in for the earpiece."""

import os
from contextlib import closing

import numpy as np

from eha.speech.levels import RATE
from eha.speech.speaker import Route, Speaker

SOUND = np.full(RATE // 10, 3000, "<i2").tobytes()


def into(path, wake_s=0.0):
    return Route(f"file:FILE={path},FORMAT=raw", wake_s)


def test_a_sound_that_would_be_late_is_dropped(tmp_path):
    with closing(Speaker(into(tmp_path / "ear"), clock=iter([0, 1.5]).__next__)) as speaker:
        speaker.play(lambda: SOUND)
        speaker.wait()
    assert speaker.lost == 1
    assert not (tmp_path / "ear").exists()


def test_a_hush_cuts_a_sound_short_and_forgets_those_that_wait(tmp_path):
    os.mkfifo(tmp_path / "ear")  # the sound goes no faster than it is read
    with closing(Speaker(into(tmp_path / "ear"), clock=lambda: 0)) as speaker:
        speaker.play(lambda: SOUND * 100)
        speaker.play(lambda: SOUND)
        with (tmp_path / "ear").open("rb") as ear:
            ear.read(100)
            speaker.hush()
            speaker.wait()
            assert len(ear.read()) < len(SOUND) * 20
    assert (speaker.lost, speaker.trouble) == (0, "")


def test_a_sleeping_earpiece_is_woken_inaudibly_first_and_one_that_is_awake_is_not(tmp_path):
    now_s, starts = 0, []
    with closing(Speaker(into(tmp_path / "ear", wake_s=1), clock=lambda: now_s)) as speaker:
        for now_s in (0, 1, 60):  # noqa: B007 - the clock reads it
            speaker.play(lambda: SOUND)
            speaker.wait()
            heard = np.fromfile(tmp_path / "ear", "<i2")
            starts.append(np.argmax(abs(heard) > 10) / RATE)
    assert starts == [1, 0, 1]
    assert heard[:RATE].any()
