import io
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from rich.console import Console

from eha.capture.pictures import read_picture
from eha.capture.video import Video
from eha.errors import EhaError
from eha.pipeline import Moment, Pipeline
from eha.profile import load_profile
from eha.puppet import Scene
from eha.records import Face, Frame, Unreadable
from eha.show import video_file
from eha.show.annotated import AnnotatedVideo
from eha.show.overlay import overlay
from eha.show.screen import render
from eha.show.status import Status, clock
from videos import ffmpeg, playable_length_s


def status_after(faces):
    status = Status()
    for moment in Pipeline(load_profile("home")).run(faces):
        status = status.after(moment)
    return status


def screen(status):
    console = Console(file=io.StringIO(), width=80)
    console.print(render(status, "Advisor"))
    return console.file.getvalue()


def grey(time_s, level=0):
    return Moment(Frame(time_s, np.full((120, 160, 3), level, np.uint8)), Face(time_s), [], [])


def test_the_advisor_screen_has_the_papers_parts_and_fits_a_small_terminal():
    status = status_after(Scene().still(2).shake(3).faces())
    shown = screen(status)
    age = f"at {clock(status.advice.time_s)}, {5 - status.advice.time_s:.0f} s ago"
    assert all(part in shown for part in ("150, at 0:05.0", age, "disagreeing: already said", status.advice.text, "←"))
    assert len(shown.splitlines()) <= 24


def test_the_screen_says_why_a_face_cannot_be_read():
    faces = (replace(face, unreadable=Unreadable.DARK) for face in Scene().still(1).faces())
    assert "too dark" in screen(status_after(faces))


def test_a_carers_phrase_stays_text():
    status = status_after(Scene().still(2).shake(3).faces())
    status = replace(status, advice=replace(status.advice, text="[/bold] Ça va? 你好"))
    assert "[/bold] Ça va? 你好" in screen(status)
    plain = replace(status, advice=replace(status.advice, text="[/bold] Ca va? ??"))
    assert np.array_equal(overlay(grey(0).frame, Face(0), status), overlay(grey(0).frame, Face(0), plain))


def test_points_are_drawn_where_they_were_measured_and_the_frame_is_left_alone():
    frame = Frame(0, np.zeros((720, 960, 3), np.uint8))
    picture = overlay(frame, Face(0, True, points=np.array([[200, 100], [600, 500]], np.float32)), Status())
    assert picture[50, 100, 1] > 200 < picture[250, 300, 1]
    assert not picture[150, 200].any()
    assert not frame.image.any()


@pytest.mark.parametrize("name", ["a.webm", "a.mp4"])
def test_the_annotated_video_keeps_true_time_when_the_rate_varies(tmp_path, name):
    with AnnotatedVideo(tmp_path / name, live=False) as video:
        for time_s in (*np.arange(0, 1, 1 / 60), 1.0, 2.0, 2.2, 2.4, 3.0):
            video.step(grey(time_s, 255 if time_s >= 2 else 0))
    first_white = next(frame for frame in Video(tmp_path / name) if frame.image[100, 200, 0] > 128)
    assert first_white.time_s == pytest.approx(2, abs=0.01)
    assert playable_length_s(tmp_path / name) == pytest.approx(3, abs=0.1)


def test_a_long_webm_has_every_picture_in_order_and_can_be_entered_midway(tmp_path, capfd):
    with AnnotatedVideo(tmp_path / "a.webm", live=False) as video:
        for index in range(250):
            video.step(grey(index / 15, index % 10 * 25))
    assert capfd.readouterr() == ("", "")
    frames = [(frame.time_s, round(frame.image[100, 200, 0] / 25)) for frame in Video(tmp_path / "a.webm")]
    assert frames == [(pytest.approx(index / 15, abs=0.001), index % 10) for index in range(250)]
    ffmpeg("-xerror", "-ss", 12.2, "-i", tmp_path / "a.webm", "-frames:v", 1, tmp_path / "midway.png")
    assert round(read_picture(tmp_path / "midway.png")[100, 200, 0] / 25) == 183 % 10


def test_the_annotated_video_stops_while_there_is_still_room_to_finish_it(tmp_path, monkeypatch):
    usage = video_file.shutil.disk_usage(tmp_path)
    free = count(20_000_000, -1_000_000)
    monkeypatch.setattr(video_file.shutil, "disk_usage", lambda _: usage._replace(free=next(free)))
    with pytest.raises(EhaError, match="the disk is full"), AnnotatedVideo(tmp_path / "a.webm", live=False) as video:
        for index in range(60):
            video.step(grey(index / 15))
    assert playable_length_s(tmp_path / "a.webm") == pytest.approx(1, abs=0.1)
